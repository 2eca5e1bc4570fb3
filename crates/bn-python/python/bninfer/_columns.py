"""The columns of frames, arrays and graphs, in the one form that Rust takes."""

from __future__ import annotations

import datetime
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .errors import TableError

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    from numpy.typing import NDArray


class Column(NamedTuple):
    """Numbers are float64, with NaN for a gap. All else is int32 codes of `texts`, with -1."""

    name: str
    kind: Literal["numbers", "booleans", "text", "categories", "ordered"]
    values: NDArray[Any]
    texts: Sequence[str] = ()


def is_a(value: object, package: str, *classes: str) -> bool:
    """`isinstance`, without importing a package that the caller does not use."""
    module = sys.modules.get(package)
    return module is not None and isinstance(value, tuple(getattr(module, c) for c in classes))


def is_polars(value: object) -> bool:
    return is_a(value, "polars", "DataFrame", "LazyFrame")


def cell(value: object) -> object:
    """A value of a column as a setting names it: booleans are the levels "false" and "true"."""
    is_boolean = isinstance(value, bool) or is_a(value, "numpy", "bool_")
    return str(value).lower() if is_boolean else value


def of_table(table: Any, names: Sequence[str] | None = None) -> Iterator[Column]:
    """The columns of a frame, an array or a dict, each converted only when it is asked for."""
    is_plain_array = is_a(table, "numpy", "ndarray") and table.dtype.names is None
    if names is not None and not is_plain_array:
        raise TableError("`names` is only for a NumPy array whose columns have none")
    if is_polars(table):
        frame = table.collect() if is_a(table, "polars", "LazyFrame") else table
        return map(_of_polars, frame.get_columns())
    if is_a(table, "pandas", "DataFrame") or isinstance(table, Mapping):
        return (_of_values(name, values) for name, values in table.items())
    if is_plain_array:
        if table.ndim != 2:
            raise TableError(f"an array needs rows and columns, and this has shape {table.shape}")
        if names is None or isinstance(names, str) or len(names) != table.shape[1]:
            raise TableError(f"the array has {table.shape[1]} columns: list as many in `names`")
        return map(_of_values, names, table.T)
    if is_a(table, "numpy", "ndarray"):
        return (_of_values(name, table[name]) for name in table.dtype.names)
    raise TableError(
        "a table is a pandas or polars frame, a NumPy array, a dict of columns or a path, "
        f"not {type(table).__name__}"
    )


def of_network(network: Any, weight: str | None) -> list[Column]:
    """An edge list or an adjacency matrix. `weight` names the attribute of a graph's edges."""
    if is_a(network, "networkx", "Graph"):
        edges = list(network.edges(data=weight or "weight"))
        parents, children, weights = ([edge[at] for edge in edges] for at in range(3))
        columns = [_of_objects("from", parents), _of_objects("to", children)]
        if any(value is not None for value in weights):
            columns.append(_of_objects(weight or "weight", weights))
        return columns
    columns = list(of_table(network))
    if is_a(network, "pandas", "DataFrame") and network.index.inferred_type == "string":
        columns.insert(0, _of_objects("", network.index))
    return columns


def _of_values(label: object, values: Any) -> Column:
    import numpy as np
    import pandas as pd

    name = str(label)
    if is_a(values, "polars", "Series"):
        return _of_polars(values.alias(name))
    if np.ndim(values) != 1:
        raise TableError(f"column {name!r} must have one value in each row")
    return _of_pandas(name, values if isinstance(values, pd.Series) else pd.Series(values))


def _of_pandas(name: str, series: pd.Series[Any]) -> Column:
    import numpy as np
    import pandas as pd

    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy(np.int32)
        levels = [_text(level) for level in dtype.categories]
        return Column(name, "ordered" if dtype.ordered else "categories", codes, levels)
    if dtype.kind == "b":
        return Column(name, "booleans", series.astype("Int32").to_numpy(np.int32, na_value=-1))
    if dtype.kind in "iuf":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        return Column(name, "numbers", np.require(numbers, requirements="A"))
    try:
        found, distinct = series.factorize()
    except (TypeError, NotImplementedError):  # Such as lists, which may yet be excluded.
        return _of_objects(name, series)
    return Column(name, "text", found.astype(np.int32), [_text(value) for value in distinct])


def _of_polars(series: pl.Series) -> Column:
    import polars as pl

    def codes(coded: pl.Series) -> NDArray[Any]:
        return coded.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()

    name, dtype = series.name, series.dtype
    if isinstance(dtype, pl.Enum):
        return Column(name, "ordered", codes(series), dtype.categories.to_list())
    if dtype == pl.Boolean:
        return Column(name, "booleans", codes(series))
    if dtype.is_numeric():
        return Column(name, "numbers", series.cast(pl.Float64).to_numpy())
    if dtype not in (pl.String, pl.Categorical):
        return _of_objects(name, series.to_list())
    # The codes of a Categorical are shared with other columns, so only its texts are its own.
    texts = series.unique().drop_nulls().cast(pl.String).sort()
    coded = codes(series.cast(pl.Enum(texts)))
    return Column(name, "text" if dtype == pl.String else "categories", coded, texts.to_list())


def _of_objects(name: str, values: Iterable[object]) -> Column:
    import numpy as np

    texts: dict[str, int] = {}
    codes = [-1 if one is None else texts.setdefault(_text(one), len(texts)) for one in values]
    return Column(name, "text", np.array(codes, np.int32), list(texts))


def _text(value: object) -> str:
    """A cell as a CSV file would have it, with times in ISO 8601."""
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        seconds = value.total_seconds()
        return f"{'-' * (seconds < 0)}PT{abs(seconds):f}S"
    return str(value)
