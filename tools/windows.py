"""Builds for Windows with mingw-w64, and runs the tests under Wine.

The Python is conda-forge's for Windows, with Microsoft's C runtime, and NumPy is its own wheel.
"""

import subprocess
import tempfile
from pathlib import Path

import environment
from environment import BUILD, OLDEST_PYTHON, pytest, run

COMPILER = "x86_64-w64-mingw32-gcc"
FOLDER = BUILD / "windows"
# Under Wine, Python does not start if a standard stream is a file, a socket or closed.
WINE = ["bash", "-o", "pipefail", "-c", 'wine "$@" </dev/null 2>&1 | cat', "wine"]
# These need a compiler or other libraries, or only repeat the rest on other back ends.
LEFT_OUT = ["test_backends.py", "test_docs.py", "test_ecosystem.py", "compiled"]
# mingw-w64 brings its own of these, which round otherwise than the ones that NumPy calls.
MATHEMATICS = [
    name + precision
    for name in "acos cos exp exp2 expm1 fma fmod lgamma log log1p log2 pow sin sqrt tan".split()  # noqa: SIM905
    for precision in ("", "f")
]


def main(arguments: list[str]) -> None:
    environment.require(**{COMPILER: "gcc-mingw-w64-x86-64-win32", "wine": "wine wine64"})
    environment.install_groups()
    system = environment.from_conda_forge(
        FOLDER / "python", f"python={OLDEST_PYTHON}", platform="win-64"
    )
    packages = environment.unpack_wheels(
        FOLDER / "packages",
        # pip reads markers for the platform that it runs on, and so misses pytest's colorama.
        *("numpy", "colorama", *environment.requirements("test")),
        platforms=("win_amd64",),
    )
    site = build(system, packages)
    # Unlike PYTHONPATH, this survives the tests that set that variable.
    paths = "".join(f"Z:{path}\n" for path in (site, packages))
    (system / "Lib/site-packages/nnbitgen.pth").write_text(paths, encoding="utf-8")

    tests = arguments or [f"--ignore=tests/{name}" for name in LEFT_OUT]
    # Wine's folder links to the root, which would mislead whatever walks the checkout.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as prefix:
        pytest(
            [*WINE, system / "python.exe"],
            "sys.platform == 'win32' and all(nnbitgen.fast_paths().values())",
            *tests,
            WINEPREFIX=prefix,
            WINEDEBUG="-all",
            # No dialogues; and Microsoft's C runtime, since NumPy crashes on Wine's own.
            WINEDLLOVERRIDES="mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b",
        )


def build(system: Path, packages: Path) -> Path:
    specs, exports, mathematics = FOLDER / "specs", FOLDER / "math.def", FOLDER / "libmath.a"
    usual = subprocess.check_output([COMPILER, "-dumpspecs"], text=True)
    specs.write_text(usual.replace("-lmsvcrt", "-lucrt"))
    library = "LIBRARY api-ms-win-crt-math-l1-1-0.dll"
    exports.write_text("\n".join([library, "EXPORTS", *MATHEMATICS, ""]))
    run(COMPILER.replace("gcc", "dlltool"), "--input-def", exports, "--output-lib", mathematics)
    python = system / f"python{OLDEST_PYTHON.replace('.', '')}.dll"
    headers = f"-I{system}/include -I{packages}/numpy/_core/include"
    return environment.build_apart(
        FOLDER,
        f"--link-objects={mathematics} {python}",
        CC=COMPILER,
        LDSHARED=f"{COMPILER} -shared -static-libgcc -specs={specs}",
        # The last stops the headers from making powf of pow, which rounds otherwise.
        CFLAGS=f"-DNDEBUG -DMS_WIN64 -D_UCRT -D__CRT__NO_INLINE {headers}",
        NNBITGEN_CFLAGS="-O1 -g0",
        SETUPTOOLS_EXT_SUFFIX=".pyd",
    )
