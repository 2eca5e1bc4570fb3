"""The tables of a run as pandas or polars frames."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from ._native import _Column

Kind = Literal["pandas", "polars"]


def frame(kind: Kind, columns: list[_Column], converged: bool) -> Any:
    """A new frame, which shares no memory with `columns`."""
    import numpy as np

    if kind == "polars":
        import polars as pl

        return pl.DataFrame(
            [
                pl.Series(name, cells, pl.String)
                if dtype == "str"
                else pl.Series(name, np.frombuffer(cells, dtype).copy(), nan_to_null=True)
                for name, dtype, cells in columns
            ]
        )
    import pandas as pd

    made = pd.DataFrame(
        {
            name: np.array(cells, object) if dtype == "str" else np.frombuffer(cells, dtype)
            for name, dtype, cells in columns
        },
        copy=True,
    )
    made.attrs["converged"] = converged
    return made


def column(name: str, cells: list[Any]) -> _Column:
    """From Python's own values, with None for a gap. Any text makes all of it text."""
    import numpy as np

    if any(isinstance(cell, str) for cell in cells):
        return name, "str", [None if cell is None else str(cell) for cell in cells]
    dtype = "bool" if cells and isinstance(cells[0], bool) else "float64"
    return name, dtype, np.array(cells, dtype).tobytes()
