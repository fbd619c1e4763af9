"""The project's own virtual environment, in .venv, and builds of the package."""

import hashlib
import os
import shlex
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
VENV = ROOT / ".venv"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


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


def pip(*arguments: str | Path, python: Path = PYTHON) -> None:
    run(python, "-m", "pip", "install", "--quiet", *arguments)


def install_groups(*groups: str) -> None:
    """Make .venv, with the build's requirements and these dependency groups."""
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    wanted = [name for group in groups for name in PROJECT["dependency-groups"][group]]
    pip(*PROJECT["build-system"]["requires"], *wanted)


def install_editable(folder: Path) -> None:
    """Build a package in place, unless that has been done for the sources as they are."""
    sources = [*folder.glob("*.py"), folder / "pyproject.toml"]
    for pattern in ("*.pyx", "*.pxd", "*.c", "*.h"):
        sources += [*(folder / "src").rglob(pattern), *(folder / "nnbitgen").rglob(pattern)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()
    stamp = VENV / f"built-{folder.name}"
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Compiling {folder}; this takes about a minute.")
        pip("--no-build-isolation", "--no-deps", "--editable", folder)
        stamp.write_text(digest)


def build_apart(name: str, **variables: str) -> Path:
    """Build with another compiler or flags, and return the folder to put on the import path."""
    site, objects = BUILD / name / "site", BUILD / name / "objects"
    options = ["--build-lib", site, "--build-temp", objects]
    run(PYTHON, "setup.py", "--quiet", "build", *options, cwd=ROOT, **variables)
    return site
