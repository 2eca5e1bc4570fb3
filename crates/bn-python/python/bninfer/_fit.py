"""The result of a run."""

from __future__ import annotations

import html
import json
import logging
import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, cast

from . import _columns, _effects, _frames, _keywords, _native, _progress
from ._answers import Answer, Odds
from ._effects import Effect
from .errors import AnalysisWarning, FolderError, UnfinishedWarning

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from ._types import StrPath, Table

MOST_TABLES = 1_000_000


def warn(
    messages: Iterable[str], category: type[Warning] = AnalysisWarning, depth: int = 1
) -> None:
    """Blames the user's line, which is `depth` calls above the caller."""
    for message in messages:
        warnings.warn(message, category, stacklevel=depth + 2)


def _note(notes: Iterable[str]) -> None:
    """Worth knowing but no cause for doubt. By default logging prints them, as the command does."""
    for note in notes:
        logging.getLogger("bninfer").warning("note: %s", note)


class Fit:
    """A posterior over networks, from `infer` or `load`.

    Each table has the rows and columns of its file in a run's folder, and is a new pandas or
    polars frame each time.
    """

    def __init__(self, run: _native.Run, frames: _frames.Kind) -> None:
        self._run, self._frames = run, frames
        self._refresh()

    @property
    def converged(self) -> bool:
        """Whether the result is exact or has met its precision. That is no test of the model."""
        return self._status["shortfall"] is None

    @property
    def verdict(self) -> str:
        """In words: that the result is exact or has converged, or else what fell short."""
        if not self.converged:
            return f"Unfinished. {self._status['shortfall']} Continue with `resume()`."
        if self._status["is_exact"]:
            return "The edge probabilities are exact."
        return f"Converged, with errors of at most {self._status['largest_mcse']:.4f}."

    @property
    def warnings(self) -> list[str]:
        """Reasons to distrust the table or the findings, apart from the run's being unfinished."""
        return self._status["input_warnings"] + self._status["warnings"]

    @property
    def summary(self) -> dict[str, Any]:
        """summary.json: the method, the diagnostics and what was read."""
        summary: dict[str, Any] = json.loads(self._run.file("summary.json"))
        return summary

    @property
    def config(self) -> str:
        """Every setting, as the text of a config file."""
        return self._run.file("config.toml")

    @property
    def edges(self) -> Any:
        """edges.csv: a row for each possible edge, with its probability and error."""
        return self._table("edges.csv")

    @property
    def matrix(self) -> Any:
        """The probabilities of the edges, with a column for each child.

        The rows are the parents, in the same order. In pandas they are the index.
        """
        matrix = _frames.frame(self._frames, self._run.matrix(), self.converged)
        if self._frames == "pandas":
            matrix.index = matrix.columns.rename("from")
        return matrix

    @property
    def queries(self) -> Any:
        """queries.csv: the probability of each expression in the setting `queries`."""
        return self._table("queries.csv")

    @property
    def beliefs(self) -> Any:
        """beliefs.csv: the evidence for each belief. It has no rows unless they were checked."""
        return self._table("beliefs.csv")

    @property
    def belief_edges(self) -> Any:
        """belief-edges.csv: the edges that overrule a belief, or rest on belief alone."""
        return self._table("belief-edges.csv")

    @property
    def sweep(self) -> Any:
        """sweep.csv, after `check`: the answers at other strengths of each belief."""
        return self._table("sweep.csv")

    @property
    def shuffled(self) -> Any:
        """shuffled.csv, after `check`: what the same analysis finds in noise."""
        return self._table("shuffled.csv")

    @property
    def graphs(self) -> Any:
        """graphs.csv: the best single graphs, with a row for each edge."""
        return self._table("graphs.csv")

    @property
    def draws(self) -> Any:
        """draws.csv.gz: about 1,000 graphs from the posterior, with a row for each edge."""
        return self._table("draws.csv")

    @property
    def traces(self) -> Any:
        """traces.csv: the log score and the number of edges of every draw."""
        return self._table("traces.csv")

    def query(self, expression: str) -> Answer:
        """The probability of an expression, such as "RAF -> MEK and not EGFR ~> ERK"."""
        return Answer(expression, *self._run.query(expression), self.converged)

    def odds(self, expression: str, over: str) -> Odds:
        """The posterior odds of one expression over another."""
        return Odds(*self._run.odds(expression, over), self.converged)

    def effect(
        self,
        cause: str,
        outcome: str,
        *,
        from_: float | str | None = None,
        to: float | str | None = None,
        level: float | str | None = None,
        steps: int | None = None,
    ) -> Effect:
        """The effect of setting one variable on another, averaged over graphs and parameters.

        It assumes that no common cause is hidden, and the score's form of dependence.

        Args:
            cause: The variable that is set.
            outcome: The variable that responds.
            from_: The cause's value for reference. Default: its lower quartile or lowest level.
            to: The value that it is set to instead. Default: its upper quartile or highest level.
            level: The level of the outcome whose probability is wanted. Default: its highest.
            steps: In a time course, for how many steps the cause is held. Default: 1.
        """
        return self._effects(cause, outcome, from_, to, level, steps)[0]

    def effects(
        self,
        cause: str | None = None,
        *,
        from_: float | str | None = None,
        to: float | str | None = None,
        steps: int | None = None,
    ) -> Any:
        """A frame of the effects of `cause` on every variable, or else of the setting `effects`.

        The arguments are those of `effect`.
        """
        if (cause, from_, to, steps) == (None, None, None, None):
            found = _effects.parse(self._run.effects([]))
        else:
            found = self._effects(cause, None, from_, to, None, steps)
        columns = [_frames.column(*column) for column in _effects.columns(found).items()]
        return _frames.frame(self._frames, columns, self.converged)

    def predict(self, data: Table | StrPath, *, names: Sequence[str] | None = None) -> Any:
        """A frame of new rows, with their empty cells and absent columns filled.

        Each column that had a gap is followed by its uncertainty, as `NAME_sd` or
        `NAME_probability`. The last is the `log_likelihood` of the cells that were present. A
        pandas frame keeps its index. The arguments are those of `infer`.
        """
        rows = data if isinstance(data, str | os.PathLike) else _columns.of_table(data, names)
        columns, input_rows, notes = self._run.predict(rows)
        _note(notes)
        filled = _frames.frame(self._frames, columns, self.converged)
        if self._frames == "pandas" and _columns.is_a(data, "pandas", "DataFrame"):
            filled.index = cast("pd.DataFrame", data).index[input_rows]
        return filled

    def export(self, format: Literal["bif", "bnlearn", "dagitty"]) -> str:
        """The best graph, as text for another program. BIF has the fitted probabilities too."""
        text, notes = self._run.export(format)
        _note(notes)
        return text

    def consensus(self) -> nx.DiGraph[str]:
        """The links of probability 0.5 or more, each once and in its more probable direction.

        An edge's `probability` counts both directions, and `undecided` says if that is in doubt.
        """
        return self._graph("consensus.graphml")

    def best_graph(self) -> nx.DiGraph[str]:
        """The first of `graphs`, with each edge's `probability`."""
        return self._graph("best-graph.graphml")

    def resume(
        self,
        *,
        precision: float | None = None,
        max_time: float | None = None,
        iterations: int | None = None,
        check: bool = True,
        progress: bool | None = None,
    ) -> Self:
        """Goes on in memory, after a stop or to a tighter precision, and returns this fit.

        The limits that ended the run are lifted. The arguments are those of `infer`.
        """
        limits = {"precision": precision, "max_time": max_time, "iterations": iterations}
        if warning := self._run.prepare_to_resume(_keywords.lines(limits)):
            warn([warning])
        with _progress.bar(progress) as show:
            self._run.compute(show, bool(check), None, False)
        self._refresh()
        return self._announce()

    def check(
        self,
        *,
        shuffles: int | None = None,
        resamples: int | None = None,
        max_time: float | None = None,
        progress: bool | None = None,
    ) -> Self:
        """Tests the model as `bn check` does, and returns this fit.

        It fills `beliefs`, `belief_edges`, `sweep`, `shuffled` and the column `stable` of `edges`.

        Args:
            shuffles: How many tables with shuffled columns to analyse. Default: 5.
            resamples: How many random parts of the table to analyse. Default: 20.
            max_time: The limit in seconds. Default: 120.
            progress: Whether to show a bar. Default: in a terminal or a notebook.
        """
        shuffles = _keywords.count("shuffles", shuffles, 0, MOST_TABLES)
        resamples = _keywords.count("resamples", resamples, 0, MOST_TABLES)
        with _progress.bar(progress) as show:
            is_settled = self._run.check(show, shuffles, resamples, max_time)
        self._refresh()
        if not is_settled:
            warn(["The check is unfinished; raise `max_time` for a full one."], UnfinishedWarning)
        return self._announce()

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Writes a run folder, which `load` and the `bn` command open.

        The folder must be new or empty. With `force`, an earlier run there is replaced, but never
        a file that a run did not write.
        """
        self._run.save(Path(path).absolute(), bool(force))

    def html(self) -> str:
        """The whole report, as a page that needs no other file."""
        return self._run.file("report.html")

    def report(self, path: StrPath, *, force: bool = False) -> None:
        """Writes the report to a file, which must not exist unless `force` is set."""
        page = self.html().encode()
        try:
            with Path(path).open("wb" if force else "xb") as file:
                file.write(page)
        except FileExistsError:
            raise FolderError(f"{path} exists already; replace it with `force=True`") from None
        except OSError as error:
            raise FolderError(f"cannot write {path}: {error.strerror}") from error

    def __repr__(self) -> str:
        lines = [f"bninfer.Fit: {self.verdict}", *self._status["warnings"], *self._status["input"]]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        def paragraph(text: str) -> str:
            return f"<p>{html.escape(text)}</p>"

        lines = map(paragraph, self._status["warnings"] + self._status["input"])
        figure = self._run.file("network.svg") if self._status["has_result"] else ""
        # The classes keep Jupyter from typesetting what lies between two dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><strong>{paragraph(self.verdict)}</strong>'
            f'{"".join(lines)}<div style="overflow:auto">{figure}</div></div>'
        )

    def _refresh(self) -> None:
        self._status = self._run.status()
        self._tables: dict[str, list[_native._Column]] = {}

    def _announce(self) -> Self:
        warn(self._status["warnings"], depth=2)
        if not self.converged:
            warn([self.verdict], UnfinishedWarning, depth=2)
        return self

    def _effects(self, *question: Any) -> list[Effect]:
        """`question` has the arguments of `effect`, in their order."""
        keys = ("cause", "outcome", "from", "to", "level", "steps")
        values = (_columns.cell(value) for value in question)
        lines = _keywords.lines({"effects": [dict(zip(keys, values, strict=True))]})
        return _effects.parse(self._run.effects(lines))

    def _table(self, name: str) -> Any:
        if name not in self._tables:
            self._tables[name] = self._run.table(name)
        return _frames.frame(self._frames, self._tables[name], self.converged)

    def _graph(self, name: str) -> nx.DiGraph[str]:
        import networkx as nx

        graph = cast("nx.DiGraph[str]", nx.parse_graphml(self._run.file(name)))
        graph.graph["converged"] = self.converged
        return graph
