"""Run TestU01's batteries on any bit generator, network or stream of bytes, and search by them.

`runner` runs one battery, and `searching` runs many through it. Both use only the public names
of nnbitgen, which never imports this package.
"""

from nnbitgen.views import View
from testu01_harness.findings import Candidate, Findings, Trial
from testu01_harness.results import HarnessError, Result, Statistic
from testu01_harness.runner import run
from testu01_harness.searching import search

__all__ = [
    "Candidate",
    "Findings",
    "HarnessError",
    "Result",
    "Statistic",
    "Trial",
    "View",
    "run",
    "search",
]
