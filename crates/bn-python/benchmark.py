"""Times `infer` beside the command, in CPU seconds: `python benchmark.py PROGRAM TABLE.csv...`.

Each side starts from its usual input, a file or a frame, and ends with the edges in a run folder
that has its report. The figures are medians.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import bninfer


def cpu_seconds(work: Callable[[Path], object]) -> float:
    """Of this process and its children, for work that is given a new folder."""

    def now() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    with tempfile.TemporaryDirectory() as folder:
        start = now()
        work(Path(folder))
        return now() - start


def command(program: Path, table: Path, out: Path) -> None:
    subprocess.run([program, "infer", table, "--out", out], check=True, capture_output=True)


def call(frame: pd.DataFrame | pl.DataFrame, out: Path) -> object:
    return bninfer.infer(frame, out=out, progress=False).edges


def compare(program: Path, table: Path, repeats: int) -> None:
    sides: dict[str, Callable[[Path], object]] = {
        "bn": partial(command, program, table),
        "pandas": partial(call, pd.read_csv(table)),
        "polars": partial(call, pl.read_csv(table)),
    }
    # The sides take turns, so that a change in the machine's load falls on all alike.
    rounds = [{side: cpu_seconds(work) for side, work in sides.items()} for _ in range(repeats)]
    medians = {side: statistics.median(times[side] for times in rounds) for side in sides}
    for side, median in medians.items():
        print(f"{table.name}, {side}: {median:.3f} s ({median / medians['bn'] - 1:+.0%})")


def small() -> None:
    chain = np.random.default_rng(1).normal(size=(200, 5)).cumsum(axis=1)
    frame = pd.DataFrame(chain, columns=list("abcde"))
    works = {
        "infer": lambda _: bninfer.infer(frame),
        "infer and edges": lambda _: bninfer.infer(frame).edges,
    }
    for name, work in works.items():
        median = statistics.median(cpu_seconds(work) for _ in range(200))
        print(f"5 simulated variables, 200 rows, {name}: {1000 * median:.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a release build of bn")
    parser.add_argument("tables", type=Path, nargs="*")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    small()
    for table in arguments.tables:
        compare(arguments.program, table, arguments.repeats)
