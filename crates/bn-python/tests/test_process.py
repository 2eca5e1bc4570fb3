"""Living in Python's process: Ctrl-C, threads, forks and memory."""

import gc
import io
import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import bninfer

# Only an interrupt ends such a run before its limit.
ENDLESS = {"method": "mc3", "precision": 1e-9, "max_time": 120}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses fork, signals or /proc")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_ctrl_c_from_another_thread_keeps_the_result_that_the_bar_showed(chain, monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)

    def interrupt():
        while "largest error" not in terminal.getvalue():
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.warns(bninfer.UnfinishedWarning):
        fit = bninfer.infer(chain, **ENDLESS)
    assert "largest error" in terminal.getvalue()
    assert fit.query("a -> b or b -> a").probability > 0.9
    assert fit.resume(precision=0.05).converged


@on_linux
def test_ctrl_c_stops_the_command_as_unfinished(chain, program):
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in ENDLESS.items()]
    command = [program, "infer", "chain.csv", "--out", "run", "-v", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "worst_mcse" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 3


def test_the_command_starts_without_numpy():
    code = "import sys, bninfer.__main__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def probability(threads):
    fit = bninfer.infer("chain.csv", method="gibbs", precision=0.05, threads=threads)
    return fit.query("a -> b").probability


def test_threads_change_no_result(chain):
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(probability, [1, 2, 3]))) == 1


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_infer(chain):
    before = probability(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(probability, [2]).get(timeout=120) == before


@on_linux
def test_repeated_calls_leak_nothing(chain):
    def usage_after(calls):
        for _ in range(calls):
            assert len(bninfer.infer(chain, threads=1).edges) == 12
        gc.collect()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages, len(gc.get_objects()), len(list(Path("/proc/self/task").iterdir()))

    before, after = usage_after(20), usage_after(100)
    pages, objects, threads = (new - old for old, new in zip(before, after, strict=True))
    assert pages < 500
    assert objects < 100
    assert threads < 10
