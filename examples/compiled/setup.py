"""Builds both examples: ``python setup.py build_ext --inplace``."""

from Cython.Build import cythonize
from setuptools import Extension, setup

import nnbitgen

folders = [nnbitgen.get_include()]
in_cython = Extension("escape_cython", ["escape_cython.pyx"], include_dirs=folders)
in_c = Extension("escape_c", ["escape_c.c"], include_dirs=folders)
setup(name="escape", ext_modules=[*cythonize(in_cython), in_c])
