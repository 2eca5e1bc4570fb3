"""What goes in: frames, arrays and files."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import bninfer

LEVELS = ["low", "medium", "high"]


@pytest.fixture
def mixed():
    rng = np.random.default_rng(2)
    dose = rng.normal(size=150)
    grade = np.digitize(dose + rng.normal(size=150) / 2, [-0.5, 0.5])
    return pd.DataFrame(
        {
            "dose": dose.round(3),
            "grade": np.array(LEVELS)[grade],
            "ill": grade + rng.normal(size=150) > 1,
            "visits": rng.poisson(20 + 10 * grade),
        }
    )


def as_polars(frame):
    return pl.DataFrame(frame.astype(object).where(frame.notna(), None).to_dict("list"))


def variables(fit):
    return {one["name"]: one for one in fit.summary["data"]["variables"]}


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame,
        pd.DataFrame.convert_dtypes,
        lambda frame: frame.astype(object),
        lambda frame: frame.to_dict("list"),
        lambda frame: frame.to_records(index=False),
        as_polars,
        lambda frame: as_polars(frame).lazy(),
        lambda frame: "mixed.csv",
    ],
)
def test_a_frame_and_its_csv_give_the_same_edges(form, mixed, bn):
    mixed.to_csv("mixed.csv", index=False)
    bn("infer", "mixed.csv", "--out", "run")
    edges = bninfer.infer(form(mixed), frames="pandas").edges
    assert_frame_equal(edges, pd.read_csv("run/edges.csv"), atol=1e-9)


@pytest.mark.parametrize("form", [lambda frame: frame, as_polars])
def test_a_null_of_any_type_is_a_missing_cell(form, mixed):
    gappy = mixed.convert_dtypes()
    for row in range(4):
        gappy.iloc[row, row] = None
    fit = bninfer.infer(form(gappy), missing_cells="drop", frames="pandas")
    assert fit.summary["rows"] == 146
    assert_frame_equal(fit.edges, bninfer.infer(mixed[4:]).edges, atol=1e-9)


def test_a_masked_cell_is_missing(chain):
    masked = np.ma.masked_greater(chain.to_numpy(), 3)
    fit = bninfer.infer(masked, names=chain.columns, missing_cells="drop")
    assert fit.summary["rows"] == (chain <= 3).all(axis=1).sum() < 200


def test_an_array_takes_names(chain):
    fit = bninfer.infer(chain.to_numpy(), names=list("abcd"))
    assert_frame_equal(fit.edges, bninfer.infer(chain).edges)


@pytest.mark.parametrize("kind", ["pandas", "polars"])
def test_categories_are_taken_as_declared(kind, mixed):
    # Neither the alphabet nor the words give this order, and the codes would pass for counts.
    order = ["w", "z", "x"]
    mixed["grade"] = mixed["grade"].map(dict(zip(LEVELS, order, strict=True)))
    mixed["visits"] //= 4
    if kind == "pandas":
        frame = mixed.astype({"grade": pd.CategoricalDtype(order, True), "visits": "category"})
    else:
        visits = pl.col("visits").cast(pl.String).cast(pl.Categorical)
        frame = as_polars(mixed).with_columns(visits, pl.col("grade").cast(pl.Enum(order)))
    fit = bninfer.infer(frame, frames="pandas")
    assert variables(fit)["grade"]["levels"] == order
    assert len(variables(fit)["visits"]["levels"]) == mixed["visits"].nunique()
    assert variables(fit)["ill"]["levels"] == ["false", "true"]
    assert fit.edges.set_index(["from", "to"]).loc[("dose", "grade"), "sign"] > 0.9


@pytest.mark.parametrize("form", [lambda frame: frame, as_polars])
@pytest.mark.parametrize("start", [pd.Timestamp("2020-01-01"), pd.Timedelta(0)])
def test_dates_and_durations_order_a_time_course(form, start, chain):
    course = chain.assign(d=chain["a"].shift(fill_value=0) + chain["d"] / 4)
    course["day"] = start + pd.to_timedelta(range(200), "D")
    fit = bninfer.infer(form(course.sample(frac=1, random_state=1)), time="day")
    assert fit.summary["dynamic"]
    assert fit.query("a -> d").probability > 0.9


def test_results_are_the_same_kind_of_frame(chain):
    ours, theirs = bninfer.infer(chain), bninfer.infer(as_polars(chain))
    assert isinstance(ours.edges, pd.DataFrame)
    assert isinstance(theirs.edges, pl.DataFrame)
    assert theirs.edges.equals(as_polars(ours.edges))
    assert np.array_equal(theirs.matrix.to_numpy(), ours.matrix.to_numpy())


def test_an_excluded_column_may_hold_anything(chain):
    fit = bninfer.infer(chain.assign(lists=[[1, 2]] * 200), exclude=["lists"])
    assert list(variables(fit)) == list("abcd")


def test_what_the_reader_doubts_is_a_warning(chain):
    with pytest.warns(bninfer.AnalysisWarning, match="copy") as caught:
        fit = bninfer.infer(chain.assign(copy=chain["a"]))
    assert caught[0].filename == __file__
    assert str(caught[0].message) in fit.warnings


@pytest.mark.parametrize(
    ("data", "names", "words"),
    [
        (None, None, "no table"),
        (3, None, "not int"),
        ("absent.csv", None, "absent.csv"),
        (pd.DataFrame(), None, "0 usable rows"),
        (pd.DataFrame([[1, 2], [2, 1]], columns=["a", "a"]), None, '"a"'),
        (pd.DataFrame({"a": [1.5, np.inf, 2], "b": [1.5, 0, 3]}), None, '"a"'),
        ({"a": [1, 2], "b": [1]}, None, '"b"'),
        ({"a": 1}, None, "one value in each row"),
        (np.ones((3, 2)), None, "2 columns"),
        (np.ones(3), ["a"], "shape"),
        ("chain.csv", ["a"], "only for a NumPy array"),
    ],
)
def test_a_bad_table_is_a_table_error(data, names, words):
    with pytest.raises(bninfer.TableError, match=words):
        bninfer.infer(data, names=names)
