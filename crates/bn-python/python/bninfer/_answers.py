"""What a fit says to a question."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    """The posterior probability of an expression.

    Attributes:
        mcse: Its Monte Carlo standard error.
        exact: Whether it is a sum over all graphs, with no sampling.
        converged: Whether the run had finished. If not, do not rely on this yet.
    """

    expression: str
    probability: float
    mcse: float
    exact: bool
    converged: bool


@dataclass(frozen=True)
class Odds:
    """The posterior odds of one expression over another.

    Attributes:
        estimate: None if no graph had one of the two.
        lower: The low end of a 95% interval for the Monte Carlo error.
        upper: Its high end, or None if nothing bounds the odds.
        converged: Whether the run had finished. If not, do not rely on this yet.
    """

    estimate: float | None
    lower: float
    upper: float | None
    converged: bool
