"""Builds both examples: ``python setup.py build_ext --inplace``."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

import nnbitgen

folders = [nnbitgen.get_include()]
in_cython = Extension("escape_cython", ["escape_cython.pyx"], include_dirs=folders)
in_c = Extension("escape_c", ["escape_c.c"], include_dirs=folders)
# Cython finds an installed nnbitgen by itself, but not an editable one.
home = str(Path(nnbitgen.__file__).parents[1])
setup(name="escape", ext_modules=[*cythonize(in_cython, include_path=[home]), in_c])
