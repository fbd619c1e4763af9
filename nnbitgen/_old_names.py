"""The private modules that pickles of release 0.1.0 name. Each is made when a pickle asks for it.

Later pickles name only public modules, so this list only grows when one of 0.1.0's files moves.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each module that is gone, and the one that has its names now.
HOMES = {
    "_backend": "",
    "_combined": "",
    "_cyclic": ".generators._positioned",
    "_engine": "",
    "_generator": "",
    "_many_visible": "",
    "_network_run": ".generators",
    "_neural": "",
    "_orthogonal": "",
    "_permuted_maximal": "",
    "_xor_parity": "",
    "distinguisher._certificates": ".distinguisher",
    "distinguisher._separate": ".distinguisher",
    "generators._from_network": ".generators._class_factory",
    "networks._files": ".networks._saving",
}


def forward(module: ModuleType, home: str, names: tuple[str, ...] | None = None) -> None:
    """Let `module` lend the names of `home`: these ones, or all."""

    def borrowed(name: str) -> Any:
        if name.startswith("__") or (names is not None and name not in names):
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"nnbitgen{home}"), name)

    vars(module)["__getattr__"] = borrowed


class OldNames:
    """A finder and loader for `sys.meta_path`, where it comes last: a real module always wins."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, rest = name.partition(".")
        loader: Any = self  # not an importlib.abc.Loader, which is slow to import
        return ModuleSpec(name, loader) if package == "nnbitgen" and rest in HOMES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        forward(module, HOMES[module.__name__.removeprefix("nnbitgen.")])


def install() -> None:
    sys.meta_path.append(OldNames())
    # This was a module, and is now a package.
    bases = ("BufferedBitGenerator", "SkippingBitGenerator")
    forward(importlib.import_module("nnbitgen._stream"), "._stream.base", bases)
