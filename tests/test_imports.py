"""Imports run one way. Lazy ones, those for type checkers and Cython's cimports all count."""

import ast
import graphlib
import importlib.util
import itertools
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = [ROOT / "nnbitgen", ROOT / "testu01_harness/src/testu01_harness"]

# A part of nnbitgen may import itself and the layers before its own. The rest comes last.
LAYERS = [
    {"_checks"},
    {"_stream"},
    {"_samplers", "_separability"},
    {"networks"},
    {"generators", "distinguisher"},
    {"_methods"},
]
CYTHON_IMPORT = re.compile(
    r"^[ \t]*((?:from[ \t]+[\w.]+[ \t]+)?c?import[ \t]+(?:\([^)]*\)|[\w., \t*]+$))", re.MULTILINE
)


def syntax_of(path):
    """The file's tree, or for Cython a tree of just its imports."""
    text = path.read_text("utf-8")
    if path.suffix in (".py", ".pyi"):
        return ast.parse(text)
    text = re.sub(r'"""(?s:.*?)"""|#.*', "", text)
    statements = CYTHON_IMPORT.findall(text)
    statements += re.findall(r'\bimport_module\("[\w.]+"\)', text)
    return ast.parse(re.sub(r"\bcimport\b", "import", "\n".join(statements)))


def names_in(tree, package):
    """The full dotted name of everything that the tree imports."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                home = importlib.util.resolve_name("." * level + (module or ""), package)
                yield from (f"{home}.{each.name}" for each in names)
            case ast.Call(
                func=ast.Attribute(attr="import_module") | ast.Name(id="import_module"),
                args=[ast.Constant(value=name), *_],
            ):
                yield importlib.util.resolve_name(name, package)


def read_imports(packages):
    """For each module, the names that it imports. A .pyx and its .pxd are one module."""
    found = {}
    for package in packages:
        for path in sorted(package.rglob("*.p*")):
            if path.suffix in (".py", ".pyi", ".pyx", ".pxd"):
                *folders, stem = path.relative_to(package.parent).with_suffix("").parts
                module = ".".join(folders if stem == "__init__" else [*folders, stem])
                found.setdefault(module, set()).update(names_in(syntax_of(path), ".".join(folders)))
    return found


def module_graph(imports):
    def module_of(name):
        while name and name not in imports:
            name = name.rpartition(".")[0]
        return name

    return {module: set(map(module_of, names)) - {"", module} for module, names in imports.items()}


def find_circle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return None


def may_import(module, imported):
    (package, part, *_), (other_package, other, *_) = (
        f"{m}.".split(".") for m in (module, imported)
    )
    if "testu01_harness" in (package, other_package):
        return package == "testu01_harness"
    if not any(part in layer for layer in LAYERS):
        return True
    below = itertools.takewhile(lambda layer: part not in layer, LAYERS)
    return other in {part}.union(*below)


def upward_imports(graph):
    pairs = [(module, imported) for module in graph for imported in graph[module]]
    return sorted(pair for pair in pairs if not may_import(*pair))


def private_imports(imports):
    return sorted(
        (module, name)
        for module, names in imports.items()
        for name in names
        if module.startswith("testu01_harness") and re.match(r"nnbitgen(\.\w+)*\._(?!_)", name)
    )


@pytest.fixture(scope="module")
def imports():
    return read_imports(PACKAGES)


def test_no_imports_form_a_circle(imports):
    circle = find_circle(module_graph(imports))
    assert circle is None, " imports ".join(circle)


def test_each_folder_imports_only_what_lies_below_it(imports):
    assert upward_imports(module_graph(imports)) == []


def test_the_harness_imports_only_public_names(imports):
    assert "testu01_harness" in imports
    assert private_imports(imports) == []


def test_each_folder_says_what_it_may_import():
    for path in PACKAGES[0].glob("*/__init__.py"):
        assert "import" in (ast.get_docstring(syntax_of(path)) or ""), path


def test_the_checks_see_every_way_to_import(tmp_path):
    files = {
        "nnbitgen/__init__.py": "import importlib\nimportlib.import_module('nnbitgen.networks.a')",
        "nnbitgen/networks/a.py": "def lazy():\n    from . import b",
        "nnbitgen/networks/b.pxd": "from nnbitgen._stream.c cimport (\n    x,  # (why)\n    y\n)",
        "nnbitgen/_stream/c.pyx": '"""\nimport testu01_harness\n"""\ncimport nnbitgen.cli as d',
        "nnbitgen/cli.py": "if TYPE_CHECKING:\n    from nnbitgen import Generator",
        "nnbitgen/views.py": "import testu01_harness",
        "nnbitgen/generators/e.py": "from ..distinguisher import f",
        "nnbitgen/distinguisher/__init__.py": "",
        "testu01_harness/__init__.py": "from nnbitgen.views import View, _hidden, __doc__",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    imports = read_imports(tmp_path.iterdir())
    graph = module_graph(imports)
    assert upward_imports(graph) == [
        ("nnbitgen._stream.c", "nnbitgen.cli"),
        ("nnbitgen.generators.e", "nnbitgen.distinguisher"),
        ("nnbitgen.views", "testu01_harness"),
    ]
    assert private_imports(imports) == [("testu01_harness", "nnbitgen.views._hidden")]
    del graph["nnbitgen.views"]
    assert len(find_circle(graph)) == 6
