"""Simulated tables, a scratch folder, and the installed command."""

import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def chain():
    """a -> b -> c, each with a slope of 1, and d apart. It is also in chain.csv."""
    a, b, c, d = np.random.default_rng(1).normal(size=(4, 200))
    frame = pd.DataFrame({"a": a, "b": a + b, "c": a + b + c, "d": d}).round(4)
    frame.to_csv("chain.csv", index=False)
    return frame


@pytest.fixture
def program():
    return Path(sysconfig.get_path("scripts")) / "bn"


@pytest.fixture
def bn(program):
    def run(*arguments, status=0):
        done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    return run
