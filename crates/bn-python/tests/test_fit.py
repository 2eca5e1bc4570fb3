"""What comes out: tables, answers, graphs, pages and folders."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import bninfer

BELIEFS = [bninfer.Edges(likely=["a -> b", "a -> d"], strength=20)]


def test_each_table_is_its_file(chain):
    fit = bninfer.infer(chain, beliefs=BELIEFS, queries={"path": "a ~> c"})
    fit.check(shuffles=2, resamples=2).save("run")
    for name in ["edges", "queries", "beliefs", "belief_edges", "sweep", "shuffled", "graphs"]:
        table = getattr(fit, name)
        assert len(table) > 0
        assert_frame_equal(table, pd.read_csv(f"run/{name.replace('_', '-')}.csv"))
    assert_frame_equal(fit.traces, pd.read_csv("run/traces.csv"))
    assert_frame_equal(fit.draws, pd.read_csv("run/draws.csv.gz"))
    assert_frame_equal(fit.matrix, pd.read_csv("run/matrix.csv", index_col=0), atol=1e-11)
    assert fit.summary == json.loads(Path("run/summary.json").read_text())


def test_changing_a_frame_changes_no_later_one(chain):
    fit = bninfer.infer(chain)
    edges = fit.edges
    edges.loc[0, "probability"] = 7
    assert fit.edges["probability"].max() <= 1


def test_answers_are_those_of_the_command(chain, bn):
    fit = bninfer.infer(chain, beliefs=BELIEFS, out="run")
    said = json.loads(bn("query", "run", "a -> b", "--over", "b -> a", "--json"))
    assert fit.query("a -> b").probability == said["probability"]
    assert fit.odds("a -> b", "b -> a").estimate == said["odds"]["estimate"] > 1
    assert fit.export("dagitty") == bn("export", "run", "--format", "dagitty")
    with pytest.raises(bninfer.ExpressionError, match='"e"'):
        fit.query("a -> e")


def test_an_effect_is_near_the_truth_and_is_that_of_the_command(chain, bn):
    named = [bninfer.NamedEffect("a", outcome="c", from_=0, to=1)]
    fit = bninfer.infer(chain, score="bge", tiers=[["a"], ["b"], ["c"]], effects=named, out="run")
    effect = fit.effect("a", "c", from_=0, to=1)
    said = json.loads(bn("effect", "run", "a", "c", "--from", "0", "--to", "1", "--json"))
    assert effect.mean == said["mean"] == pytest.approx(1, abs=0.25)
    assert effect.given_path == bninfer.Size(**said["given_path"])
    assert list(fit.effects()["mean"]) == [effect.mean]
    assert sorted(fit.effects("a")["outcome"]) == ["b", "c", "d"]
    with pytest.raises(bninfer.InputError, match='"e"'):
        fit.effect("a", "e")


def test_an_effect_takes_booleans(chain):
    fit = bninfer.infer(chain > 0, tiers=[["a"], ["b"], ["c"]])
    assert fit.effect("a", "b", from_=np.True_, to=False, level=True).upper < 0


def test_predictions_fill_gaps_and_keep_the_index(chain, bn, caplog):
    fit = bninfer.infer(chain[:150], out="run")
    new = chain[150:].drop(columns="c")
    filled = fit.predict(new)
    assert filled["c"].corr(chain["c"][150:]) > 0.7
    assert '"c"' in caplog.text
    new.to_csv("new.csv", index=False)
    bn("predict", "run", "new.csv", "--out", "filled.csv")
    assert_frame_equal(fit.predict("new.csv"), pd.read_csv("filled.csv"))
    assert_frame_equal(filled.reset_index(drop=True), pd.read_csv("filled.csv"))


def test_graphs_have_every_variable_and_the_links(chain):
    fit = bninfer.infer(chain, forbid=["* -> a", "c -> b"])
    for graph in (fit.consensus(), fit.best_graph()):
        assert isinstance(graph, nx.DiGraph)
        assert list(graph) == list("abcd")
        assert set(graph.edges) == {("a", "b"), ("b", "c")}
        assert graph.edges["a", "b"]["probability"] > 0.9


def test_names_stay_text(chain):
    chain.columns = ["=1+1", "007", "<script>x</script>", 'a "b", é']
    fit = bninfer.infer(chain.assign(**{"<img src=x>": [f"id{row}" for row in range(200)]}))
    assert list(fit.edges["from"].unique()) == list(fit.matrix) == list(chain.columns)
    assert list(fit.consensus()) == list(chain.columns)
    shown = fit._repr_html_()
    assert all(part in shown for part in ["are exact", "<svg", "&lt;script&gt;", "&lt;img"])
    assert not any(tag in shown for tag in ["<script", "<img"])


def test_folders_pass_both_ways(chain, bn):
    settings = ["--method", "gibbs", "--precision", "0.05"]
    bn("infer", "chain.csv", *settings, "--out", "theirs")
    ours = bninfer.infer(chain, method="gibbs", precision=0.05)
    assert_frame_equal(bninfer.load("theirs").edges, ours.edges)

    ours.save("ours")
    bn("resume", "ours", "--precision", "0.001")
    resumed = bninfer.load("theirs").resume(precision=0.001)
    assert resumed.summary["largest_mcse"] <= 0.001 < ours.summary["largest_mcse"]
    assert_frame_equal(resumed.edges, pd.read_csv("ours/edges.csv"))


def test_nothing_of_the_user_is_replaced(chain):
    fit = bninfer.infer(chain)
    Path("mine").mkdir()
    Path("mine/edges.csv").write_text("mine")
    for force in (False, True):
        with pytest.raises(bninfer.FolderError):
            fit.save("mine", force=force)
    with pytest.raises(bninfer.FolderError, match="exists already"):
        fit.report("mine/edges.csv")
    with pytest.raises(bninfer.FolderError, match="not a run folder"):
        bninfer.load("mine")
    assert Path("mine/edges.csv").read_text() == "mine"


def test_force_replaces_a_run_or_a_report(chain):
    for title in ("First", "Second"):
        fit = bninfer.infer(chain, title=title)
        fit.save("run", force=True)
        fit.report("report.html", force=True)
    assert "Second" in Path("report.html").read_text("utf-8")
    assert "Second" in bninfer.load("run").html()


def test_an_unfinished_result_warns_and_is_marked(chain):
    with pytest.warns(bninfer.UnfinishedWarning, match="resume") as caught:
        fit = bninfer.infer(chain, method="mc3", iterations=200, out="run")
    assert caught[0].filename == __file__
    assert not any([fit.converged, fit.query("a -> b").converged, fit.edges.attrs["converged"]])
    assert all("Unfinished" in text for text in (repr(fit), fit._repr_html_(), fit.html()))
    with pytest.warns(bninfer.UnfinishedWarning):
        bninfer.load("run")
    with pytest.raises(bninfer.InputError, match="precision"):
        fit.resume(precision=-1)
    assert fit.resume(precision=0.05).converged


def test_a_run_without_a_result_has_no_numbers(chain):
    with pytest.warns(bninfer.UnfinishedWarning, match="no result"):
        fit = bninfer.infer(chain, max_time=1e-9)
    assert "no result" in fit._repr_html_()
    with pytest.raises(bninfer.NoResultError):
        _ = fit.edges
    assert_frame_equal(fit.resume().edges, bninfer.infer(chain).edges)
