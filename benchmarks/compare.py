"""Prints nnbitgen beside NumPy and the peers, as ratios measured in one run.

distributions   38 rows beside every peer
basics          uniform, normal, exponential and integers beside every peer
arrays          array parameters
singles         one draw a call
shapes          odd shapes, strides and types
sweep           every branch of every method's algorithm, at every size
programs        whole simulations
bit-generator   NeuralBitGen by itself
"""

import argparse
import os
import secrets
from pathlib import Path

# One core for every library. They read these as they load.
os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", OMP_NUM_THREADS="1")

import bit_generator
import calls
import peers
import programs
import sweep
from timing import machine


def distributions(options: argparse.Namespace) -> None:
    for n in options.sizes or [30_000]:
        results = peers.compare(list(peers.DISTRIBUTIONS), n, options.names)
        if options.chart and results:
            import chart

            chart.draw(results, n, options.chart)


def basics(options: argparse.Namespace) -> None:
    for n in options.sizes or [30_000]:
        peers.compare(list(peers.BASICS), n, options.names)


PARTS = {
    "distributions": distributions,
    "basics": basics,
    "arrays": lambda o: calls.compare_arrays(o.names),
    "singles": lambda o: calls.compare_singles(o.names),
    "shapes": lambda o: calls.compare_shapes(o.names, o.worst),
    "sweep": lambda o: sweep.compare(o.names, o.sizes or sweep.SIZES, o.seed, o.worst),
    "programs": lambda o: (programs.profile if o.profile else programs.compare)(o.names),
    "bit-generator": lambda o: bit_generator.compare(),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("part", nargs="?", choices=[*PARTS, "all"], default="all", metavar="part")
    add("names", nargs="*", default=[], help="only the rows that hold one of these words")
    add("--sizes", nargs="+", type=int, help="values in a call: distributions, basics and sweep")
    add("--worst", type=int, help="show only this many rows of shapes and sweep")
    add("--seed", type=int, default=secrets.randbelow(10**4), help="of the sweep's parameters")
    add("--profile", action="store_true", help="show where the programs' time goes")
    add("--chart", type=Path, help="draw the distributions to this file")
    options = parser.parse_args()
    print(machine())
    for part in PARTS if options.part == "all" else [options.part]:
        PARTS[part](options)


if __name__ == "__main__":
    main()
