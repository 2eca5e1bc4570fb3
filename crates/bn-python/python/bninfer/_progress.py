"""The progress bar."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# A run shorter than this many seconds shows no bar.
QUIET = 0.2


@contextmanager
def bar(wanted: bool | None) -> Iterator[Callable[[float, str], None]]:
    """Gives the function that shows the share that is done. None is: if someone is watching."""
    if wanted is None:
        wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    start, shown = time.monotonic(), None

    def show(done: float, words: str) -> None:
        nonlocal shown
        if not wanted or time.monotonic() - start < QUIET:
            return
        if shown is None:
            shown = _new_bar()
        shown.set_description_str(words, refresh=False)
        shown.update(min(done, 0.99) - shown.n)

    try:
        yield show
    finally:
        if shown is not None:
            shown.close()


def _new_bar() -> Any:
    # A notebook without widgets gets a bar of text, and needs no warning of that.
    with warnings.catch_warnings(action="ignore"):
        from tqdm.auto import tqdm

    return tqdm(total=1.0, bar_format="{elapsed} {bar} {desc}", miniters=0, leave=False)
