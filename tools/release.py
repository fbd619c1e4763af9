"""Builds an sdist and a Linux wheel into wheelhouse/, and tries them outside the checkout."""

import re
import shutil
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

import emulation
import environment
from environment import PYTHON, ROOT, VALUE_TESTS, pip, pytest, python_in, run
from numpy_range import OLDEST_NUMPY

WHEELHOUSE = ROOT / "wheelhouse"
LAST_NUMPY_WITH_A_PLAIN_LOCK = "2.3.*"
IS_INSTALLED = "'site-packages' in nnbitgen.__file__"


def main(arguments: list[str]) -> None:
    environment.install_groups("release")
    shutil.rmtree(WHEELHOUSE, ignore_errors=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(PYTHON, "-m", "build", "--outdir", folder)  # builds the wheel from the sdist
        run(PYTHON, "-m", "auditwheel", "repair", "-w", WHEELHOUSE, *folder.glob("*.whl"))
        shutil.copy(next(folder.glob("*.tar.gz")), WHEELHOUSE)
        (wheel,) = WHEELHOUSE.glob("*.whl")
        check_contents(wheel)

        python = install_and_try(str(wheel), folder / "from-wheel")
        tests = arguments or [VALUE_TESTS, "tests/test_contract.py", "tests/test_threads.py"]
        for version in (OLDEST_NUMPY, LAST_NUMPY_WITH_A_PLAIN_LOCK):
            pip(f"numpy=={version}", *environment.requirements("values"), "cffi", python=python)
            pytest([python], IS_INSTALLED, *tests)
        pip(*environment.BUILD_REQUIREMENTS, python=python)
        pytest([python], IS_INSTALLED, "tests/compiled/test_examples.py")
        if shutil.which("qemu-x86_64"):
            emulation.without_avx(python, "tests/test_neural_stream.py")

        install_and_try(f"git+{ROOT.as_uri()}", folder / "from-git")


def check_contents(wheel: Path) -> None:
    """The wheel holds each file of the package, with a module in place of each ``.pyx``."""
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
    found = {re.sub(r"\.[^./]+\.so$", ".pyx", name) for name in names if ".dist-info" not in name}
    sources = [path for path in ROOT.glob("nnbitgen/**/*.*") if path.suffix not in (".so", ".pyc")]
    if different := found ^ {path.relative_to(ROOT).as_posix() for path in sources}:
        sys.exit(f"Only in the wheel, or only in the checkout: {sorted(different)}")


def install_and_try(source: str, folder: Path) -> Path:
    """Run the README's examples in a new environment, from an empty folder and from a clone."""
    venv.create(folder / "venv", with_pip=True)
    python = python_in(folder / "venv")
    pip(source, python=python)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```python\n(.*?)```", readme, flags=re.DOTALL))
    if "import numba" in examples:
        pip("numba", python=python)
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    for place in (folder, folder / "clone"):
        run(python, "-c", examples, cwd=place)
    run(python.with_name("nnbitgen"), "list", cwd=folder)
    return python
