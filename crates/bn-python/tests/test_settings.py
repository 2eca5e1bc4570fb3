"""Keywords, beliefs and config files."""

import json
import runpy
import tomllib
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import bninfer
from bninfer import ClassLinks, Edges, Feature, InDegree, Network, NetworkFile, ScaleFree

CONFIG = """
data = { path = "chain.csv", exclude = ["d"] }
score.kind = "bge"
prior = { base = "fair", forbid = ["c -> a"] }
classes.late = ["b", "c"]
queries = { z = "a ~> c", y = "a -> late" }
belief = [
    { kind = "edges", unlikely = ["late -> *"], except = ["b -> c"], strength = 5 },
    { kind = "network", edges = ["a -> b"], name = "known" },
    { kind = "class-links", links = ["a -> late"] },
    { kind = "scale-free" },
    { kind = "in-degree", limit = 1 },
    { kind = "feature", holds = "a ~> c" },
]
"""


def test_the_types_are_those_of_the_program(bn):
    writer = runpy.run_path(Path(__file__).parents[1] / "write_settings.py")
    written = Path(bninfer.settings.__file__).read_text("utf-8")
    assert written == writer["module"](json.loads(bn("schema"))), writer["__doc__"]


def test_keywords_mean_what_the_config_means(chain):
    Path("model.toml").write_text(CONFIG)
    beliefs = [
        Edges(unlikely=["late -> *"], except_=["b -> c"], strength=np.float32(5)),
        {"kind": "network", "edges": ("a -> b",), "name": "known"},
        ClassLinks(["a -> late"]),
        ScaleFree(),
        InDegree(np.int64(1)),
        Feature("a ~> c"),
    ]
    fit = bninfer.infer(
        Path("chain.csv"),
        exclude={"d"},
        score="bge",
        base_prior="fair",
        forbid=["c -> a"],
        classes={"late": chain.columns[1:3]},
        queries={"z": "a ~> c", "y": "a -> late"},
        beliefs=beliefs,
        max_parents=None,
    )
    same = bninfer.infer(config="model.toml")
    assert fit.config == same.config
    assert_frame_equal(fit.edges, same.edges)
    assert list(fit.queries["name"]) == ["z", "y"]


def test_keywords_override_a_config_file(chain):
    Path("model.toml").write_text(CONFIG)
    for data in (chain, "chain.csv"):
        fit = bninfer.infer(data, config="model.toml", max_parents=1, queries={"x": "a -> b"})
        config = tomllib.loads(fit.config)
        assert config["queries"] == {"x": "a -> b"}
        assert (config["prior"]["max_parents"], config["prior"]["base"]) == (1, "fair")
        assert config["data"]["exclude"] == ["d"]


EDGES = {"from": ["a", "b"], "to": ["b", "c"]}
GRAPH = nx.DiGraph([("a", "b"), ("b", "c")])


@pytest.mark.parametrize(
    ("file", "weights"),
    [
        (GRAPH, {"a -> b": 1, "b -> c": 1}),
        (pd.DataFrame(EDGES), {"a -> b": 1, "b -> c": 1}),
        (pl.DataFrame(EDGES), {"a -> b": 1, "b -> c": 1}),
        (nx.to_pandas_adjacency(GRAPH), {"a -> b": 1, "b -> c": 1}),
        (NetworkFile(pd.DataFrame(EDGES), from_="to", to="from"), {"b -> a": 1, "c -> b": 1}),
        (NetworkFile(nx.DiGraph([("x", "b")]), names={"x": ["a"]}), {"a -> b": 1}),
        (nx.Graph([("a", "d")]), {"a -> d": 1, "d -> a": 1}),
        (NetworkFile(nx.DiGraph([("a", "b", {"weight": 0.5})]), numbers="weight"), {"a -> b": 0.5}),
        (NetworkFile(nx.DiGraph([("a", "b", {"w": -2})]), weight="w"), {"a -> b": -2}),
    ],
)
def test_a_network_may_be_a_frame_or_a_graph(file, weights, chain):
    fit = bninfer.infer(chain, beliefs=[Edges(file=file, strength=9)], out="run")
    listed = bninfer.infer(chain, beliefs=[Edges(weights=weights, strength=9)])
    assert_frame_equal(fit.matrix, listed.matrix)
    assert bninfer.load("run").query("a ~> c") == fit.query("a ~> c")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"max_parent": 2}, "did you mean `max_parents`"),
        ({"score": "bgee"}, "score: .*did you mean `bge`"),
        ({"seed": "one"}, "seed: invalid type"),
        ({"seed": 10**30}, "seed"),
        ({"precision": float("nan")}, "precision"),
        ({"exclude": "a"}, "exclude: .*write a list"),
        ({"forbid": ["a -> e"]}, 'prior.*"e"'),
        ({"tiers": object()}, "tiers: .*object"),
        ({"title": "\ud800"}, "Unicode"),
        ({"beliefs": [{"kind": "edges", "likly": []}]}, "did you mean `likely`"),
        ({"beliefs": [Edges(likely=["a -> b"], strength=0)]}, "strength"),
        ({"beliefs": [Network(file=nx.DiGraph())]}, "belief.0.file"),
        ({"config": "absent.toml"}, "absent.toml"),
        ({"threads": -1}, "threads"),
        ({"frames": "arrow"}, "frames"),
    ],
)
def test_a_bad_setting_is_a_config_error(settings, words, chain):
    with pytest.raises(bninfer.ConfigError, match=words):
        bninfer.infer(chain, **settings)


def test_an_error_has_the_message_of_the_command(chain, bn):
    Path("model.toml").write_text(CONFIG.replace("c -> a", "c -> e"))
    with pytest.raises(bninfer.ConfigError, match=r"model\.toml:4") as caught:
        bninfer.infer(config="model.toml")
    assert bn("infer", "--config", "model.toml", status=2) == f"error: {caught.value}\n"
