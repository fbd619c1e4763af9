"""Compiles for macOS, on both architectures, with Zig's clang. Nothing is linked or run.

The headers are those of conda-forge's Python and of NumPy's wheel, for each architecture.
"""

import environment
from environment import BUILD, OLDEST_PYTHON, PYTHON, ROOT

# As Zig, conda-forge and wheels name them.
ARCHITECTURES = [("aarch64", "osx-arm64", "arm64"), ("x86_64", "osx-64", "x86_64")]


def main(arguments: list[str]) -> None:
    environment.install_groups("macos")
    for target, platform, machine in ARCHITECTURES:
        folder = BUILD / f"macos-{machine}"
        system = environment.from_conda_forge(
            folder / "python", f"python={OLDEST_PYTHON}", "--no-deps", platform=platform
        )
        packages = environment.unpack_wheels(
            folder / "packages", "numpy", platforms=(f"macosx_14_0_{machine}",)
        )
        compiler = f"{PYTHON} -m ziglang cc -target {target}-macos"
        headers = f"-I{system}/include/python{OLDEST_PYTHON} -I{packages}/numpy/_core/include"
        environment.build_apart(
            folder,
            *arguments,
            CC=compiler,
            LDSHARED="true",  # Zig's linker fails now and then, and would find no missing symbol
            CFLAGS=f"-DNDEBUG -Werror {headers}",
            NNBITGEN_CFLAGS="-O0 -g0",
        )
    (ROOT / "a.o").unlink(missing_ok=True)  # which `zig cc --version` leaves
