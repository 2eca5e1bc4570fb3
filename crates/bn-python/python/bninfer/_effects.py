"""Effects, from their JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple


class Size(NamedTuple):
    """A posterior mean and its central 95% interval."""

    mean: float
    lower: float
    upper: float


class AdjustmentSet(NamedTuple):
    """Variables that remove confounding, and the share of the graphs with a path that have them."""

    variables: list[str]
    probability: float


@dataclass(frozen=True)
class Effect:
    """What setting `cause` to `to`, in place of `from_`, does to `outcome`.

    Attributes:
        level: The level of the outcome whose probability changes, or None if its mean does.
        steps: In a time course, for how long the cause is held.
        mean: The change, averaged over all graphs, those in which it is zero included.
        lower: The low end of its 95% interval.
        upper: The high end.
        probability_nonzero: The probability of a directed path from the cause to the outcome.
        mcse: The Monte Carlo standard error of the mean.
        given_path: The change in the graphs that have such a path, if any was drawn.
        probability_reversed: The probability of a path the other way.
        adjustment_sets: The most probable sets to adjust for.
        converged: Whether the run had finished. If not, do not rely on this yet.
        notes: The defaults that were taken, and reasons for care.
    """

    cause: str
    outcome: str
    from_: float | str
    to: float | str
    level: str | None
    steps: int | None
    mean: float
    lower: float
    upper: float
    probability_nonzero: float
    mcse: float
    given_path: Size | None
    probability_reversed: float
    adjustment_sets: list[AdjustmentSet]
    converged: bool
    notes: list[str]


def parse(text: str) -> list[Effect]:
    def effect(found: dict[str, Any]) -> Effect:
        found["given_path"] = found["given_path"] and Size(**found["given_path"])
        found["adjustment_sets"] = [AdjustmentSet(**one) for one in found["adjustment_sets"]]
        return Effect(*(found[field.name.rstrip("_")] for field in fields(Effect)))

    return [effect(found) for found in json.loads(text)]


def columns(effects: Sequence[Effect]) -> dict[str, list[Any]]:
    """A row for each effect. The sets to adjust for are no part of it."""
    flat = [f.name for f in fields(Effect) if f.name not in ("given_path", "adjustment_sets")]
    table = {name.rstrip("_"): [getattr(effect, name) for effect in effects] for name in flat}
    for name in Size._fields:
        table[f"{name}_given_path"] = [getattr(one.given_path, name, None) for one in effects]
    table["notes"] = ["; ".join(notes) for notes in table.pop("notes")]
    return table
