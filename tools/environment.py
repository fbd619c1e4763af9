"""What the jobs share: the environment in .venv, other Pythons, and builds of the package."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
VENV = ROOT / ".venv"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
BUILD_REQUIREMENTS: list[str] = PROJECT["build-system"]["requires"]
OLDEST_PYTHON = PROJECT["project"]["requires-python"].removeprefix(">=")
# An argument for pytest: the file that lists the tests whose results a platform could change.
VALUE_TESTS = "@tests/of_values.txt"
# For builds where another library is on trial, and not the optimiser.
QUICK_BUILD = {"CFLAGS": "-DNDEBUG", "NNBITGEN_CFLAGS": "-O1"}


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


PYTHON = python_in(VENV)


def run(*command: object, cwd: Path = ROOT, **variables: str) -> None:
    """Run a command with extra environment variables, and exit if it fails."""
    words = [str(word) for word in command]
    print("$", shlex.join(words), flush=True)
    variables["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ['PATH']}"
    if status := subprocess.run(words, cwd=cwd, env=os.environ | variables).returncode:
        sys.exit(status)


def require(**packages: str) -> None:
    """Exit unless each program is installed, naming the Debian package that has it."""
    missing = {package for program, package in packages.items() if not shutil.which(program)}
    if missing:
        sys.exit(f"This job needs Debian's packages: {' '.join(sorted(missing))}")


def pip(*arguments: str | Path, python: Path = PYTHON, **variables: str) -> None:
    quietly = ["--quiet", "--disable-pip-version-check"]
    run(python, "-m", "pip", "install", *quietly, *arguments, cwd=ROOT, **variables)


def requirements(*groups: str) -> list[str]:
    return [name for group in groups for name in PROJECT["dependency-groups"][group]]


def install_groups(*groups: str) -> None:
    """Make .venv, with the build's requirements and these dependency groups."""
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    pip(*BUILD_REQUIREMENTS, *requirements(*groups))


def install_editable(folder: Path) -> None:
    """Build a package in place, unless that has been done for the sources as they are."""
    sources = [*folder.glob("*.py"), folder / "pyproject.toml"]
    for pattern in ("*.pyx", "*.px[di]", "*.c", "*.h"):
        sources += [*(folder / "src").rglob(pattern), *(folder / "nnbitgen").rglob(pattern)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()
    stamp = VENV / f"built-{folder.name}"
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Compiling {folder}; this takes a minute or two.")
        pip("--no-build-isolation", "--no-deps", "--editable", folder)
        stamp.write_text(digest)


def from_conda_forge(folder: Path, *packages: str, platform: str = "") -> Path:
    """Install packages into a new folder, for this platform or another; once."""
    stamp, wanted = folder / "installed", " ".join(packages)
    if not stamp.exists() or stamp.read_text() != wanted:
        if not shutil.which("micromamba"):
            sys.exit(f"This job needs micromamba, to install {wanted} from conda-forge.")
        shutil.rmtree(folder, ignore_errors=True)
        options = ["--quiet", "--yes", "--override-channels", "--channel=conda-forge"]
        options += [f"--platform={platform}"] if platform else []
        create = ["micromamba", "create", "--prefix", folder, *options, *packages]
        run(*create, CONDA_OVERRIDE_OSX="14.0")  # which macOS to assume, when it is not this one
        stamp.write_text(wanted)
    return folder


def other_python(folder: Path, version: str, *groups: str) -> Path:
    """Return conda-forge's Python, with the newest of the build's requirements and these groups."""
    python = python_in(from_conda_forge(folder / "python", f"python={version}", "pip"))
    wanted = [*BUILD_REQUIREMENTS, *requirements(*groups)]
    pip("--upgrade", "--root-user-action=ignore", *wanted, python=python)
    return python


def unpack_wheels(folder: Path, *names: str, platforms: tuple[str, ...] = ()) -> Path:
    """Install into a new folder, for this Python or for the oldest on other platforms; once."""
    stamp, wanted = folder / "installed", " ".join(names)
    if not stamp.exists() or stamp.read_text() != wanted:
        shutil.rmtree(folder, ignore_errors=True)
        options = [f"--platform={platform}" for platform in platforms]
        options += [f"--python-version={OLDEST_PYTHON}"] if platforms else []
        pip("--only-binary=:all:", "--no-warn-conflicts", "--target", folder, *options, *names)
        stamp.write_text(wanted)
    return folder


def build_apart(folder: Path, *options: object, python: Path = PYTHON, **variables: str) -> Path:
    """Build with another Python, compiler or flags, and return the folder for the import path.

    The options go to ``build_ext``.
    """
    site = folder / "site"
    build = ["build", "--build-lib", site, "--build-temp", folder / "objects"]
    run(python, "setup.py", "--quiet", *build, "build_ext", *options, cwd=ROOT, **variables)
    return site


def pytest(python: list[object], condition: str, *arguments: str, **variables: str) -> None:
    """Run pytest with this command for Python, having checked that it tests what is meant."""
    script = f"import sys, numpy, nnbitgen, pytest; assert {condition}; sys.exit(pytest.main())"
    variables["PYTHONSAFEPATH"] = "1"  # or the checkout would come first on the import path
    run(*python, "-c", script, "-q", *arguments, cwd=ROOT, **variables)
