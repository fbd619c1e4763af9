"""Times the thesis's five generators, and `bit_generator` over each family of networks."""

import argparse
import itertools

import numpy as np

import nnbitgen
from nnbitgen.networks import combine, maximal, parity, permuted, shift_register, thesis
from timing import figure, machine, print_table, race, timer, times

CLASSES = [
    np.random.PCG64,
    nnbitgen.NeuralBitGen,
    nnbitgen.PermutedMaximal37,
    nnbitgen.CombinedShiftRegister75,
    nnbitgen.XorParity40,
    nnbitgen.Orthogonal66,
    nnbitgen.ManyVisible1184,
]
# Whole blocks of every generator, so that no call lives off what an earlier one computed.
WORDS = 1 << 16


def registers(*trinomials: tuple[int, int]) -> nnbitgen.networks.Network:
    return combine(*itertools.starmap(shift_register, trinomials))


def core_parity(n: int) -> nnbitgen.networks.Network:
    return parity(permuted(maximal(n), np.random.default_rng(n).permutation(n)), range(5))


def the_five(rounds: int) -> None:
    statements = ["bg.random_raw(n)", "rng.random(n)", "cls(next(seeds)).random_raw()"]
    timers = {
        (cls, statement): timer(
            statement,
            cls=cls,
            bg=cls(0),
            rng=np.random.Generator(cls(0)),
            n=WORDS,
            seeds=itertools.count(),
        )
        for cls in CLASSES
        for statement in statements
    }
    seconds = race(timers, rounds)
    units = [1e9 / WORDS, 1e9 / WORDS, 1e6]
    rows = [
        [f"`{cls.__name__}`"]
        + [figure(seconds[cls, way] * unit) for way, unit in zip(statements, units, strict=True)]
        for cls in CLASSES
    ]
    print_table(machine(), ["class", "ns a word", "ns a double", "µs to start"], rows)


def any_network(rounds: int) -> None:
    # Each with the words in one call.
    networks = {
        "registers (11, 2), (25, 3), (29, 2)": (thesis.combined_shift_register_75(), WORDS),
        "registers (89, 38), (127, 126), (521, 32)": (
            registers((89, 38), (127, 126), (521, 32)),
            WORDS,
        ),
        "the 37 neurons": (thesis.permuted_maximal_37(), WORDS // 16),
        "the parity of a permuted core of 64": (core_parity(64), WORDS // 16),
        "32 copies of the 37 neurons": (thesis.many_visible_1184(), WORDS // 16),
        "the 66 neurons, on the general tick": (nnbitgen.Orthogonal66(0).to_network()[0], 256),
    }
    timers = {
        name: timer("bg.random_raw(n)", bg=nnbitgen.bit_generator(network)(0), n=words)
        for name, (network, words) in networks.items()
    }
    pcg64 = timer("bg.random_raw(n)", bg=np.random.PCG64(0), n=WORDS)
    seconds = race({**timers, "PCG64": pcg64}, rounds)
    ns = {name: 1e9 * seconds[name] / words for name, (_, words) in networks.items()}
    yardstick = 1e9 * seconds["PCG64"] / WORDS
    rows = [[name, figure(each), times(each / yardstick)] for name, each in ns.items()]
    print_table(machine(), ["network", "ns a word", "of `PCG64`'s time"], rows)


def main() -> None:
    tables = {"five": the_five, "networks": any_network}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables, help="default: both")
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    for name, table in tables.items():
        if arguments.table in (None, name):
            table(arguments.rounds)


if __name__ == "__main__":
    main()
