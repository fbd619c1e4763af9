"""Measures again every table of docs/benchmarks.md and its like, and writes it there.

In a page, what a command prints stands between `<!-- python benchmarks/NAME.py ... -->` and
`<!-- end -->`.
"""

import argparse
import re
import shlex
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from peers import PEERS
from timing import machine, wanted

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"<!-- python (benchmarks/[^\n]*?) -->\n(.*?)<!-- end -->", re.DOTALL)


def output(command: str) -> str:
    arguments = [sys.executable, "-X", "utf8", *shlex.split(command)]
    printed = subprocess.check_output(arguments, cwd=ROOT, encoding="utf-8")
    return printed.removeprefix(machine()).strip()


def rewrite(page: Path, command: str) -> None:
    opening, measured = f"<!-- python {command} -->\n", output(command)
    before, rest = page.read_text("utf-8").split(opening)
    text = f"{before}{opening}{measured}\n{rest[rest.index('<!-- end -->') :]}"
    if page.name == "benchmarks.md":
        text = re.sub(r"(?m)^Measured on .*", describe_machine, text)
    page.write_text(text, "utf-8")


def describe_machine(_: re.Match[str]) -> str:
    peers = [f"{d.name} {d.version}" for d in distributions() if d.name in PEERS]
    return f"Measured on {machine()}, {', '.join(sorted(peers))}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the commands that hold one of these words")
    names = parser.parse_args().names
    for page in sorted(ROOT.glob("docs/*.md")):
        for command, _ in BLOCK.findall(page.read_text("utf-8")):
            if wanted(command, names):
                print(command, flush=True)
                rewrite(page, command)


if __name__ == "__main__":
    main()
