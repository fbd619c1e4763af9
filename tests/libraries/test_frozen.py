"""A program that PyInstaller has frozen, with no option but the hook that we ship."""

import subprocess
import sys
from pathlib import Path

PROGRAM = """
import pickle, sys
import numpy as np
import nnbitgen

for name in nnbitgen.__all__:
    item = getattr(nnbitgen, name)
    if isinstance(item, type) and issubclass(item, np.random.BitGenerator):
        rng = pickle.loads(pickle.dumps(nnbitgen.Generator(getattr(np.random, name)(1))))
        print(name, rng.normal(size=3), rng.poisson(40, 3))
print(nnbitgen.default_rng(1, threads=2).random(10**6).sum(), nnbitgen.fast_paths())
print(nnbitgen.RandomState(1).randn(3))
print(len(nnbitgen.networks.maximal(6)))
print(bool(nnbitgen.distinguish(np.random.default_rng(1).random(600) < 0.5, 5)))
with open(sys.argv[1], "rb") as old:
    print(pickle.load(old).random())
"""
OLD_PICKLE = Path(__file__).parents[1] / "data/0.1.0/Orthogonal66.pickle"


def test_a_frozen_program_prints_what_its_source_does(tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    (tmp_path / "program.py").write_text(PROGRAM)
    run(sys.executable, "-m", "PyInstaller", "--log-level=WARN", "program.py")
    printed = run(tmp_path / "dist/program/program", OLD_PICKLE)
    assert printed == run(sys.executable, "program.py", OLD_PICKLE)
    assert "Orthogonal66" in printed
    frozen = {path.name for path in (tmp_path / "dist/program/_internal").iterdir()}
    assert "numpy" in frozen
    assert not frozen & {"matplotlib", "scipy", "numba", "llvmlite"}
