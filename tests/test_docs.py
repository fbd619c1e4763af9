"""The manual's examples, the docstrings' and the example programs all run."""

import doctest
import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import nnbitgen

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [*filter(python_blocks, PAGES)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path):
    code = "\n".join(python_blocks(page))
    if "testu01_harness" in code and not importlib.util.find_spec("testu01_harness._testu01"):
        pytest.skip("needs the harness")
    (tmp_path / "page.py").write_text(code, "utf-8")
    subprocess.run([sys.executable, "page.py"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_reference_is_up_to_date():
    written = subprocess.check_output([sys.executable, ROOT / "tools/reference.py", "--print"])
    assert written.decode() == (ROOT / "docs/reference.md").read_text("utf-8")


def test_the_docstrings_examples_give_what_they_show():
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    names = {"np": np, "nnbitgen": nnbitgen}
    for package in (nnbitgen, nnbitgen.networks):
        names |= {name: getattr(package, name) for name in package.__all__}
    for name, item in names.items():
        if callable(item) and item.__doc__:
            runner.run(doctest.DocTestParser().get_doctest(item.__doc__, dict(names), name, "", 0))
    assert runner.tries > 0
    assert runner.failures == 0


EXAMPLES = ["bandit", "bootstrap", "epidemic", "interest_rates", "ising", "option_pricing"]


@pytest.mark.parametrize("name", [*EXAMPLES, "thesis_tour"])
def test_an_example_program_runs(name, tmp_path):
    """Each checks its own result, and exits with an error if that is wrong."""
    subprocess.run([sys.executable, ROOT / f"examples/{name}.py"], cwd=tmp_path, check=True)
