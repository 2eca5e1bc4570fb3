"""Posterior probabilities of the edges of a Bayesian network, from a table and beliefs.

fit = bninfer.infer(frame, beliefs=[bninfer.Edges(likely=["RAF -> MEK"], strength=10)])
fit.edges
fit.query("EGF ~> ERK").probability
"""

# The `bn` command starts by importing this package. So that it starts quickly, NumPy, pandas,
# networkx and tqdm are imported only by the functions that use them.

from . import _native
from ._answers import Answer, Odds
from ._effects import AdjustmentSet, Effect, Size
from ._fit import Fit
from ._infer import infer, load
from .errors import (
    AnalysisWarning,
    ConfigError,
    Error,
    ExpressionError,
    FolderError,
    InputError,
    NoResultError,
    TableError,
    UnfinishedWarning,
)
from .settings import (
    ClassLinks,
    Edges,
    Feature,
    InDegree,
    NamedEffect,
    Network,
    NetworkFile,
    ScaleFree,
    Settings,
)

__version__ = _native.VERSION
__all__ = [
    "AdjustmentSet",
    "AnalysisWarning",
    "Answer",
    "ClassLinks",
    "ConfigError",
    "Edges",
    "Effect",
    "Error",
    "ExpressionError",
    "Feature",
    "Fit",
    "FolderError",
    "InDegree",
    "InputError",
    "NamedEffect",
    "Network",
    "NetworkFile",
    "NoResultError",
    "Odds",
    "ScaleFree",
    "Settings",
    "Size",
    "TableError",
    "UnfinishedWarning",
    "infer",
    "load",
]
