"""Names for the types of arguments. Only type checkers import this."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import networkx as nx
import numpy.typing as npt
import pandas as pd
import polars as pl

StrPath: TypeAlias = str | os.PathLike[str]
Frame: TypeAlias = pd.DataFrame | pl.DataFrame | pl.LazyFrame
Table: TypeAlias = Frame | npt.NDArray[Any] | Mapping[str, npt.ArrayLike]
Data: TypeAlias = Table | StrPath | Sequence[StrPath]
NetworkSource: TypeAlias = StrPath | Frame | nx.Graph[Any]
