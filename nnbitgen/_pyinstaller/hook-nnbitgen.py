"""PyInstaller cannot see the imports of compiled modules, nor those made on first use."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

# What the Cython files import from outside the package; tests/test_packaging.py checks this.
IMPORTED_BY_CYTHON = [
    "collections",
    "copy",
    "copyreg",
    "ctypes",
    "functools",
    "hashlib",
    "math",
    "operator",
    "os",
    "re",
    "sys",
    "time",
    "types",
]

hiddenimports = IMPORTED_BY_CYTHON + collect_submodules(
    "nnbitgen", filter=lambda name: "_pyinstaller" not in name
)
# The metadata holds the entry point by which Numba finds us, and the licences.
datas = collect_data_files("nnbitgen", includes=["**/*.npy", "**/*.json"])
datas += copy_metadata("nnbitgen")
# These are large and optional, so they are frozen only if the program itself imports them.
excludedimports = ["llvmlite", "matplotlib", "numba", "scipy"]
