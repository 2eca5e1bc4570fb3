"""Starting a run, or opening one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from . import _columns, _keywords, _native, _progress
from ._fit import Fit, warn
from .errors import ConfigError, TableError
from .settings import Settings

if TYPE_CHECKING:
    from ._frames import Kind
    from ._types import Data, StrPath

MOST_THREADS = 1024


def infer(
    data: Data | None = None,
    *,
    names: Sequence[str] | None = None,
    config: StrPath | None = None,
    frames: Kind | None = None,
    out: StrPath | None = None,
    force: bool = False,
    check: bool = True,
    threads: int | None = None,
    progress: bool | None = None,
    **settings: Unpack[Settings],
) -> Fit:
    """Computes the posterior probability of every edge and query.

    Ctrl-C, or a limit, ends the run early. It then returns what it has, with an
    `UnfinishedWarning`, and `Fit.resume` goes on from there.

    Args:
        data: The table, with a row for each sample: a pandas or polars frame, a NumPy array, a
            dict of columns, or the paths of files. Default: the config's. An index is not read.
        names: The names of an array's columns.
        config: A TOML file of settings, which the keywords override.
        frames: "pandas" or "polars", for the results. Default: as `data` is, or else pandas.
        out: A folder to keep the run in as it goes, with checkpoints. Default: memory alone.
        force: Replace the run that is in that folder.
        check: Check the beliefs against the data, once the run has finished.
        threads: It changes no result. Default: one for each core.
        progress: Whether to show a bar. Default: in a terminal or a notebook.
        **settings: Any setting of a config, such as `beliefs`, `tiers`, `precision` or `seed`.
            `help(bninfer.Settings)` lists them all.
    """
    if data is None and config is None:
        raise TableError("there is no table: pass a frame or a path, or a `config` that names one")
    kind = _kind(frames or ("polars" if _columns.is_polars(data) else "pandas"))
    is_in_files = names is None and (data is None or _is_paths(data))
    request = _keywords.request(config, data if is_in_files else None, settings)
    table = None if is_in_files else _columns.of_table(data, names)
    run = _native.Run(request, table, _threads(threads))
    warn(run.status()["input_warnings"])
    with _progress.bar(progress) as show:
        run.compute(show, bool(check), None if out is None else Path(out).absolute(), bool(force))
    return Fit(run, kind)._announce()


def load(path: StrPath, *, frames: Kind = "pandas", threads: int | None = None) -> Fit:
    """Opens a folder that `Fit.save` or the `bn` command wrote, and leaves it as it is.

    Args:
        path: The run's folder.
        frames: "pandas" or "polars", for the results.
        threads: It changes no result. Default: one for each core.
    """
    run = _native.Run.read(Path(path).absolute(), _threads(threads))
    return Fit(run, _kind(frames))._announce()


def _is_paths(data: object) -> bool:
    listed = data if isinstance(data, list | tuple) else [data]
    return bool(listed) and all(isinstance(item, str | os.PathLike) for item in listed)


def _kind(frames: Kind) -> Kind:
    if frames not in ("pandas", "polars"):
        raise ConfigError(f'frames: expected "pandas" or "polars", not {frames!r}')
    return frames


def _threads(threads: int | None) -> int:
    return _keywords.count("threads", threads, 1, MOST_THREADS) or 0
