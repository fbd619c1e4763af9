"""Never run: `mypy --strict` reads it. What checks with NumPy's names must check with ours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import nnbitgen
from nnbitgen import Generator, NeuralBitGen, default_rng


def simulate(rngs: list[np.random.Generator]) -> None: ...


def seeds(words: NDArray[np.uint32], either: int | np.random.Generator | None) -> None:
    default_rng((np.uint32(1), np.uint32(2)))
    default_rng([words, words])
    default_rng([[1, 2], [3, 4]])
    default_rng(range(3))
    default_rng(np.bool_(True))
    default_rng(seed=either)
    default_rng(np.random.SeedSequence(1))
    default_rng(np.random.PCG64(1))
    default_rng(np.random.RandomState(1))
    NeuralBitGen((np.uint32(1), np.uint32(2)))
    NeuralBitGen(seed=[words, words])
    nnbitgen.XorParity40([np.int8(1)])


def lists(sequences: Sequence[np.random.SeedSequence]) -> None:
    children = default_rng(1).spawn(2)
    simulate(children)
    simulate(Generator(NeuralBitGen(1)).spawn(2))
    children.append(np.random.default_rng(1))
    made = [default_rng(sequence) for sequence in sequences]
    simulate(made)


def ours_stay_ours() -> tuple[list[Generator], Generator, int]:
    return default_rng(1).spawn(2), default_rng(1), default_rng(1).spawn(2)[0].threads


def given_another(other: np.random.Generator) -> float:
    rng = default_rng(1)
    rng = other
    return rng.random()


def arrays() -> NDArray[np.float64]:
    return np.sqrt(default_rng(1).random(3) * default_rng(2).exponential(2.0, 3))


def bit_generators() -> np.random.BitGenerator:
    cls: type[np.random.BitGenerator] = NeuralBitGen
    bg = NeuralBitGen(1)
    bg.state = bg.jumped(jumps=2).advance(delta=3).state
    np.random.Generator(bg.spawn(n_children=1)[0])
    return cls(1)


class Mine(Generator):
    def spawn(self, n_children: int) -> list[np.random.Generator]:
        return super().spawn(n_children)


def mistakes() -> None:
    """--strict reports an ignore that is not needed."""
    default_rng(1.5)  # type: ignore[call-overload]
    default_rng(1).no_such_method()  # type: ignore[union-attr]
    default_rng(1).spawn(2)[0].bytes("many")  # type: ignore[arg-type]


def patched_style(
    words: NDArray[np.uint32], either: int | None, stock: np.random.RandomState
) -> list[np.random.RandomState]:
    rs: np.random.RandomState = nnbitgen.RandomState(np.random.PCG64(1))
    for each in (nnbitgen.RandomState(words), nnbitgen.RandomState(seed=either)):
        each.seed((np.uint32(1), np.uint32(2)))
        each.set_state(stock.get_state(legacy=False))
    with nnbitgen.patch_numpy_random([1, 2]) as patched:
        np.sqrt(patched.rand(3))
        patched.no_such_method()  # type: ignore[attr-defined]
    nnbitgen.RandomState(1.5)  # type: ignore[arg-type]
    return [rs, stock, patched]
