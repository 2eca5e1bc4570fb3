"""The Python in the manual runs, from the top of each page, in a folder with the example."""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("crates/*/README.md")]


def code(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


@pytest.mark.parametrize(
    "page", [str(page.relative_to(ROOT)) for page in PAGES if "import bninfer" in code(page)]
)
def test_the_examples_run(page):
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy("examples/egfr-simulated.csv", "table.csv")
    names = {}
    exec(compile(code(ROOT / page), page, "exec"), names)
    assert names["fit"].converged
