"""Every setting and belief of the config, as typed Python."""

# Written by write_settings.py from the definitions in Rust. Do not edit.
# ruff: noqa: E501
# fmt: off

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from ._types import NetworkSource


@dataclass(frozen=True)
class NetworkFile:
    """A file of edges and how to read it.

    Attributes:
        decimal: The decimal mark. Default: guessed.
            ".": 1.5
            ",": 1,5
        delimiter: The mark between cells. Default: guessed.
        encoding: The encoding of the text. Default: UTF-8, or the byte-order mark's.
        format: The layout. Default: guessed.
            "edges": One edge a line; STRING and OmniPath exports are of this kind.
            "sif": A source, a relation and targets on each line.
            "matrix": An adjacency matrix whose rows are parents.
            "eda": Edge scores, on lines such as `A (1) B = 0.95`.
            "tetrad": Tetrad's text form of a graph.
        from_: An edge list's column of parents.
        names: The variables that the file's names stand for.
        numbers: What the file's numbers mean.
            "ignore": Nothing: each listed edge has weight 1.
            "presence": 0 is no edge, and any other number an edge of weight 1.
            "sign": Activation or inhibition: each listed edge has weight 1.
            "probability": The weight is the probability.
            "p-value": Smaller is stronger: the weight rises from 0 at 0.37 to 1 at 0.
            "score": The weight rises from 0 to 1 along `scale`.
            "weight": The number is the weight, and a negative one speaks against the edge.
            "gcastle": gCastle's prior knowledge: 1 is an edge, 0 speaks against one, and -1 is
                unknown.
        path: The file.
        scale: For scores: the one that is no evidence for an edge, and the one that is the
            strongest.
        sheet: The sheet of a workbook.
        to: An edge list's column of children.
        undirected: Whether every edge counts both ways. Default: those that the source marks as
            undirected.
        weight: An edge list's column of numbers, which are weights unless `numbers` or `scale` is
            set.
    """

    path: NetworkSource
    _: KW_ONLY
    decimal: Literal[".", ","] | None = None
    delimiter: str | None = None
    encoding: str | None = None
    format: Literal["edges", "sif", "matrix", "eda", "tetrad"] | None = None
    from_: str | None = None
    names: Mapping[str, Sequence[str]] | str | None = None
    numbers: Literal["ignore", "presence", "sign", "probability", "p-value", "score", "weight", "gcastle"] | None = None
    scale: Sequence[float] | None = None
    sheet: str | None = None
    to: str | None = None
    undirected: bool | None = None
    weight: str | None = None


@dataclass(frozen=True)
class Edges:
    """Some edges are likely and some are unlikely.

    Attributes:
        except_: Edges taken out of `unlikely`.
        file: A file of edges that each add their weight.
        likely: Edges that each add 1.
        unlikely: Edges that each take 1 away.
        weights: Edges that each add a weight of their own.
        name: The name under which the belief is reported; by default its kind.
        strength: How strongly it is held; by default e.
            "auto": The strength with the highest evidence.
    """

    _: KW_ONLY
    except_: Sequence[str] | None = None
    file: NetworkSource | NetworkFile | Mapping[str, Any] | None = None
    kind: str = field(default="edges", init=False)
    likely: Sequence[str] | None = None
    unlikely: Sequence[str] | None = None
    weights: Mapping[str, float] | None = None
    name: str | None = None
    strength: Literal["auto"] | float | None = None


@dataclass(frozen=True)
class Network:
    """The graph resembles a network: its edges add 1 and all others take 1 away.

    Attributes:
        edges: Edges of the network.
        file: A file of edges of the network.
        name: The name under which the belief is reported; by default its kind.
        strength: How strongly it is held; by default e.
            "auto": The strength with the highest evidence.
    """

    _: KW_ONLY
    edges: Sequence[str] | None = None
    file: NetworkSource | NetworkFile | Mapping[str, Any] | None = None
    kind: str = field(default="network", init=False)
    name: str | None = None
    strength: Literal["auto"] | float | None = None


@dataclass(frozen=True)
class ClassLinks:
    """At least one edge leads from one class to another.

    Attributes:
        links: Pairs of classes, each written as an edge.
        name: The name under which the belief is reported; by default its kind.
        strength: How strongly it is held; by default e.
            "auto": The strength with the highest evidence.
    """

    links: Sequence[str]
    _: KW_ONLY
    kind: str = field(default="class-links", init=False)
    name: str | None = None
    strength: Literal["auto"] | float | None = None


@dataclass(frozen=True)
class ScaleFree:
    """Degrees follow a power law.

    Attributes:
        name: The name under which the belief is reported; by default its kind.
        strength: How strongly it is held; by default e.
            "auto": The strength with the highest evidence.
    """

    _: KW_ONLY
    kind: str = field(default="scale-free", init=False)
    name: str | None = None
    strength: Literal["auto"] | float | None = None


@dataclass(frozen=True)
class InDegree:
    """No variable has many parents.

    Attributes:
        limit: The largest number of parents that costs nothing.
        name: The name under which the belief is reported; by default its kind.
        strength: How strongly it is held; by default e.
            "auto": The strength with the highest evidence.
    """

    limit: int
    _: KW_ONLY
    kind: str = field(default="in-degree", init=False)
    name: str | None = None
    strength: Literal["auto"] | float | None = None


@dataclass(frozen=True)
class Feature:
    """An expression is true.

    Attributes:
        holds: The expression.
        name: The name under which the belief is reported; by default its kind.
        strength: How strongly it is held; by default e.
            "auto": The strength with the highest evidence.
    """

    holds: str
    _: KW_ONLY
    kind: str = field(default="feature", init=False)
    name: str | None = None
    strength: Literal["auto"] | float | None = None


@dataclass(frozen=True)
class NamedEffect:
    """Which effect is wanted. It is also an `[[effect]]` of a config.

    Attributes:
        cause: The variable that is set.
        from_: The cause's value for reference. Default: its lower quartile, or its lowest level.
        level: The level of the outcome whose probability is wanted. Default: its highest, or the
            mean if it has more than two levels and they are numbers.
        outcome: The variable that responds. Default: each of the others.
        steps: In a time course, for how many steps the cause is held before the outcome is read.
            Default: 1.
        to: The value that it is set to instead. Default: its upper quartile, or its highest level.
    """

    cause: str
    _: KW_ONLY
    from_: str | float | None = None
    level: str | float | None = None
    outcome: str | None = None
    steps: int | None = None
    to: str | float | None = None


class Settings(TypedDict, total=False):
    """The keywords of `infer`. None leaves a setting as it is.

    Attributes:
        beliefs: Beliefs, each of which multiplies the prior by its strength to the power of its
            concordance.
        classes: Named groups of variables, each a list of variables, `*` patterns and earlier
            classes.
        categorical: Columns that hold categories, as names or `*` patterns.
        columns: The variables, as names or `*` patterns. Default: all.
        continuous: Columns that hold measurements, as names or `*` patterns.
        counts: The column that says how many cases each row stands for.
        decimal: The decimal mark. Default: guessed.
            ".": 1.5
            ",": 1,5
        delimiter: The mark between cells. Default: guessed.
        encoding: The encoding of the text, such as "windows-1252". Default: UTF-8, or the byte-
            order mark's.
        exclude: Columns to leave out, as names or `*` patterns.
        exclude_rows: Rows to leave out, as labels or `*` patterns.
        file_column: The name of a further column, which holds each row's file name.
        floor_zeros: Raise each zero to 1/100 of its column's smallest positive value. Default:
            False.
        header_row: The line of the names, from 1; 0 if there is none. Default: the first below any
            titles. Of a list of lines, the last that names a column counts.
        integers: What other columns of integers hold. Default: what the chosen score needs, or else
            a guess.
            "categorical": Categories.
            "continuous": Measurements.
        interventions: The column that names the variables that were forced in each row.
        keep_summaries: Whether rows that hold the sums or means of other rows are samples all the
            same. Default: False.
        label_fields: Makes columns of fields in the row labels, as in "{dose}ng ({minutes} min)*".
        levels: All the levels of a column (a name or `*` pattern), including any that no row takes.
        log: Take natural logarithms. Default: False.
        max_missing: A column with a greater share of missing cells is left out. Default: 0.5.
        max_step: The longest time between the rows of a transition. Default: one step of a regular
            course.
        median_split: Code values above their column's median as "high", and the rest as "low".
            Default: False.
        missing: Marks of a missing value, besides an empty cell, NA, NaN, N/A, NULL and spreadsheet
            errors.
        missing_cells: What becomes of a row that has a missing cell. Default: 'integrate'.
            "integrate": It is kept, and its missing cells are integrated out.
            "drop": It is left out.
        not_missing: Values that look like such marks, but are real.
        ordered: The same for levels that rise, from the lowest to the highest.
        row_labels: The column that names the rows. Default: the first, where labels are needed.
        rows: The rows to use, as labels or `*` patterns. Default: all.
        series: The columns that tell one time course from another.
        shared_baseline: The columns of `series` across which the rows of the earliest time are
            shared.
        sheet: The sheet of a workbook. Default: the only one that holds a table.
        skip_lines: Lines to pass over, such as one of units.
        targets: For a value of that column, the variables that it forces. Both can be `*` patterns.
        time: The column of times. It makes the network dynamic.
        time_format: The form of dates that are not ISO 8601, such as "%d/%m/%Y".
        variables_in_rows: Whether each line is a variable, named in its first cell. The other keys
            then speak of the table turned round. Default: False.
        where: Use only the rows that have one of these values or `*` patterns in each of these
            columns.
        effects: Effects to show in the report.
        adjust_for: Variables that are parents of all others, and no part of the findings.
        base_prior: The prior before any belief. Default: 'sparse'.
            "sparse": Each edge costs a factor: the expected number of edges over the possible
                number.
            "fair": Each number of parents has the same total weight.
            "flat": Every graph has the same weight.
        expected_edges: For the sparse base prior; by default the number of variables. It is counted
            before cycles are ruled out, so graphs have fewer.
        forbid: Edges that no graph has.
        max_parents: A hard limit on each variable's parents; by default there is none.
        require: Edges that every graph has.
        tiers: Groups of variables, earliest first. No edge leads to an earlier one.
        queries: Named expressions whose probabilities are wanted.
        skip_report: Leave out the page, the figures and the exports, which `bn report` writes
            later. Default: False.
        stamp: A mark for the page and every figure, such as "Simulated data".
        title: The page's heading. Default: the table's file name.
        always_temper: For `gibbs`: temper from the start, without waiting for the chains to
            disagree. Default: False.
        chains: The number of independent chains. Default: 4.
        iterations: The limit on each chain's iterations; by default there is none.
        max_time: The limit in seconds. Default: 600.0.
        method: How to compute the posterior. Default: 'auto'.
            "auto": `exact` where that is cheap or `gibbs` proves slower, and otherwise `gibbs`.
            "exact": Sums over all graphs.
            "gibbs": Block Gibbs sampling with single-edge moves, tempered if the chains disagree.
            "mc3": Single-edge Metropolis-Hastings.
        precision: The largest Monte Carlo standard error of any edge or query in a finished run.
            Default: 0.01.
        proposal_strength: For `mc3`: how strongly proposals favour graphs with a higher prior.
        seed: Fixes every random choice. Default: 1.
        swap_probability: With `temperatures`: the chance of proposing a swap in each iteration.
            Default: 0.1.
        temperatures: Fixed temperatures for parallel tempering, rising from 1. By default `gibbs`
            tempers when it needs to, and `mc3` does not.
        alpha_mu: The pseudo-rows behind the prior mean of `bge` and `mixed`. Default: 1.0.
        alpha_w: The Wishart degrees of freedom of `bge` and `mixed`: by default the number of
            continuous columns plus 2.
        ess: The equivalent sample size of `bdeu` and `mixed`. Default: 1.0.
        score: By default `mixed`.
            "bdeu": Categorical columns, with `ess` pseudo-rows spread evenly over each table of
                counts.
            "k2": Categorical columns, with one pseudo-row in every cell.
            "bge": Continuous columns, linear and Gaussian.
            "regression": Continuous columns: a g-prior regression on all products of the parents.
            "mixed": Any mix of columns: counts for categories, and a Gaussian model on the ranks of
                measurements.
            "none": Ignores the values, which shows what the prior alone implies.
        prior_mean: The prior mean of `bge` and `mixed`. It matters only without `standardise`.
            Default: 'zero'.
            "zero": At zero.
            "sample": At the column's own mean.
        ranks: Whether `mixed` takes the ranks of measurements. If not, they stay on their own
            scale. Default: True.
        standardise: Whether `bge`, and `mixed` without `ranks`, scale each continuous column to
            mean 0 and deviation 1. Default: True.
    """

    beliefs: Sequence[Edges | Network | ClassLinks | ScaleFree | InDegree | Feature | Mapping[str, Any]] | None
    classes: Mapping[str, Sequence[str]] | None
    categorical: Sequence[str] | None
    columns: Sequence[str] | None
    continuous: Sequence[str] | None
    counts: str | None
    decimal: Literal[".", ","] | None
    delimiter: str | None
    encoding: str | None
    exclude: Sequence[str] | None
    exclude_rows: Sequence[str] | None
    file_column: str | None
    floor_zeros: bool | Sequence[str] | None
    header_row: int | Sequence[int] | None
    integers: Literal["categorical", "continuous"] | None
    interventions: str | None
    keep_summaries: bool | None
    label_fields: str | None
    levels: Mapping[str, Sequence[str | float]] | None
    log: bool | Sequence[str] | None
    max_missing: float | None
    max_step: str | float | None
    median_split: bool | Sequence[str] | None
    missing: Sequence[str | float] | None
    missing_cells: Literal["integrate", "drop"] | None
    not_missing: Sequence[str | float] | None
    ordered: Mapping[str, Sequence[str | float]] | None
    row_labels: str | None
    rows: Sequence[str] | None
    series: Sequence[str] | None
    shared_baseline: Sequence[str] | None
    sheet: str | None
    skip_lines: Sequence[int] | None
    targets: Mapping[str, Sequence[str]] | None
    time: str | None
    time_format: str | None
    variables_in_rows: bool | None
    where: Mapping[str, Sequence[str | float]] | None
    effects: Sequence[NamedEffect | Mapping[str, Any]] | None
    adjust_for: Sequence[str] | None
    base_prior: Literal["sparse", "fair", "flat"] | None
    expected_edges: float | None
    forbid: Sequence[str] | None
    max_parents: int | None
    require: Sequence[str] | None
    tiers: Sequence[Sequence[str]] | None
    queries: Mapping[str, str] | None
    skip_report: bool | None
    stamp: str | None
    title: str | None
    always_temper: bool | None
    chains: int | None
    iterations: int | None
    max_time: float | None
    method: Literal["auto", "exact", "gibbs", "mc3"] | None
    precision: float | None
    proposal_strength: float | None
    seed: int | None
    swap_probability: float | None
    temperatures: Sequence[float] | None
    alpha_mu: float | None
    alpha_w: float | None
    ess: float | None
    score: Literal["bdeu", "k2", "bge", "regression", "mixed", "none"] | None
    prior_mean: Literal["zero", "sample"] | None
    ranks: bool | None
    standardise: bool | None


# The place of each keyword in a config file.
KEYS = {
    "beliefs": "belief",
    "classes": "classes",
    "categorical": "data.categorical",
    "columns": "data.columns",
    "continuous": "data.continuous",
    "counts": "data.counts",
    "decimal": "data.decimal",
    "delimiter": "data.delimiter",
    "encoding": "data.encoding",
    "exclude": "data.exclude",
    "exclude_rows": "data.exclude_rows",
    "file_column": "data.file_column",
    "floor_zeros": "data.floor_zeros",
    "header_row": "data.header_row",
    "integers": "data.integers",
    "interventions": "data.interventions",
    "keep_summaries": "data.keep_summaries",
    "label_fields": "data.label_fields",
    "levels": "data.levels",
    "log": "data.log",
    "max_missing": "data.max_missing",
    "max_step": "data.max_step",
    "median_split": "data.median_split",
    "missing": "data.missing",
    "missing_cells": "data.missing_cells",
    "not_missing": "data.not_missing",
    "ordered": "data.ordered",
    "row_labels": "data.row_labels",
    "rows": "data.rows",
    "series": "data.series",
    "shared_baseline": "data.shared_baseline",
    "sheet": "data.sheet",
    "skip_lines": "data.skip_lines",
    "targets": "data.targets",
    "time": "data.time",
    "time_format": "data.time_format",
    "variables_in_rows": "data.variables_in_rows",
    "where": "data.where",
    "effects": "effect",
    "adjust_for": "prior.adjust_for",
    "base_prior": "prior.base",
    "expected_edges": "prior.expected_edges",
    "forbid": "prior.forbid",
    "max_parents": "prior.max_parents",
    "require": "prior.require",
    "tiers": "prior.tiers",
    "queries": "queries",
    "skip_report": "report.skip",
    "stamp": "report.stamp",
    "title": "report.title",
    "always_temper": "sampler.always_temper",
    "chains": "sampler.chains",
    "iterations": "sampler.iterations",
    "max_time": "sampler.max_time",
    "method": "sampler.method",
    "precision": "sampler.precision",
    "proposal_strength": "sampler.proposal_strength",
    "seed": "sampler.seed",
    "swap_probability": "sampler.swap_probability",
    "temperatures": "sampler.temperatures",
    "alpha_mu": "score.alpha_mu",
    "alpha_w": "score.alpha_w",
    "ess": "score.ess",
    "score": "score.kind",
    "prior_mean": "score.prior_mean",
    "ranks": "score.ranks",
    "standardise": "score.standardise",
}
