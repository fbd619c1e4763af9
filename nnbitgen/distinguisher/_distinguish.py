"""The test of the thesis's Theorems 4.1 and 4.2, on every neuron that the data shows."""

import textwrap
from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from nnbitgen._separability import Bits, PointSet, Separation, as_bits, as_neuron_count

from ._cover import SIGNIFICANCE, points_needed, separable_chance
from ._noise import noise_chance


@dataclass(frozen=True, kw_only=True)
class Verdict(Separation):
    """What `distinguish` found. ``print`` gives it in words.

    Attributes
    ----------
    is_network : bool or None
        False if the data is not separable, which proves that no fully visible network of `n`
        neurons made it. True if it is separable and `chance` is at most 0.001. None if it is
        separable, but noise might be too.
    separable : bool
        Whether every neuron that the data shows is a threshold function of the state before.
    neuron : int
        The first neuron that is not, counting from 0. It is 0 if all are.
    weights, threshold, overlap
        As in `Separation`, for that neuron. Indices count samples.
    chance : float
        An upper bound on the chance that noise would be separable on these states. The noise may
        be biased or slow to change: each bit may depend on any one earlier bit of its own state
        or of the state before.
    n : int
        The number of neurons.
    form : {"sequence", "rows"}
        The form in which the bits came.
    samples : int
        How many states the data gives, each with the bit that follows it.
    distinct : int
        How many of those states differ.
    distinct_needed : int
        The fewest distinct states that can bring `chance` down to 0.001. The more predictable
        the bits are, the more it takes.
    bits_needed : int
        How many bits, in that form, hold that many states if none repeats.
    """

    is_network: bool | None
    chance: float
    n: int
    form: Literal["sequence", "rows"]
    samples: int
    distinct: int
    distinct_needed: int
    bits_needed: int
    neuron: int = 0

    def to_dict(self) -> dict[str, Any]:
        """Return the attributes in JSON's types."""
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "weights": self.weights and list(self.weights),
            "overlap": self.overlap and self.overlap.to_dict(),
        }

    def __str__(self) -> str:
        network = f"fully visible network of {self.n} neuron{'s' * (self.n > 1)}"
        is_sequence = self.form == "sequence"
        fitted = "every neuron" if is_sequence else "the first neuron"
        headline = {
            True: f"A network: {fitted} of a {network} fits the data.",
            False: f"Not a network: no {network} gives this data.",
            None: f"Undecided: a threshold function fits {fitted}, but {self._remedy()}.",
        }[self.is_network]
        details = {
            "read as": "one sequence" if is_sequence else f"rows of {self.n + 1} bits",
            "samples": f"{self.samples:,}, with {self.distinct:,} distinct states",
            "chance": f"{self.chance:.3g} at most, that such noise would be separable",
            "neuron": str(self.neuron),
        }
        if self.weights is not None:
            details["weights"] = " ".join(map(str, self.weights))
            details["threshold"] = str(self.threshold)
        if self.overlap is not None:
            details["proof"] = "the convex hulls of these samples meet (counting from 0)"
            details["next is 1"] = " ".join(map(str, self.overlap.ones.indices))
            details["next is 0"] = " ".join(map(str, self.overlap.zeros.indices))
        lines = [textwrap.fill(headline, 100)] + [
            textwrap.fill(text, 100, initial_indent=f"  {name:<11}", subsequent_indent=" " * 13)
            for name, text in details.items()
        ]
        return "\n".join(lines)

    def _remedy(self) -> str:
        need = f"a verdict needs at least {self.distinct_needed:,} distinct states"
        if self.distinct_needed > 2**self.n:
            return f"{need}, and only {2**self.n} exist"
        if self.distinct < self.distinct_needed:
            need += f" ({self.bits_needed:,} bits)"
        else:
            need = "so might noise that is as biased or as predictable from one earlier bit"
            if self.distinct == 2**self.n:
                return f"{need}, and there are no more states to try"
            need += ": a verdict needs more states, or more varied ones"
        if self.distinct == self.samples:
            return need
        return f"{need}. States repeat here: if a run has entered a cycle, give rows from many runs"


def distinguish(bits: ArrayLike, n: int) -> Verdict:
    """Test whether bits came from a threshold network of `n` neurons, none of them hidden.

    In such a network each bit of a state is a threshold function of the state before. In more
    than about 2n random samples it almost never is (Goldsmith's Theorems 4.1 and 4.2). Every
    neuron that the data shows is tried: all n in a sequence, and the first in rows. There is always
    a verdict on whether they fit, and its proof has been checked in exact arithmetic.

    Parameters
    ----------
    bits : array_like of 0 and 1
        Either one sequence, which is successive states end to end and may stop anywhere, or an
        array of shape ``(m, n + 1)``, each row a state and then the first bit of the next.
    n : int
        The number of neurons, up to 512.

    Returns
    -------
    Verdict
        `is_network`, `separable`, the proof, and the chance that noise would be separable.

    See Also
    --------
    recover : Gives the weights of every neuron.

    Examples
    --------
    >>> import numpy as np
    >>> distinguish(np.random.default_rng(1).integers(0, 2, 2000), 20).is_network
    False
    """
    n = as_neuron_count(n)
    bits = as_bits(bits, "bits")
    needed = points_needed(n)
    if bits.ndim == 1:
        columns = [bits[n + neuron :: n] for neuron in range(n)]
        points = bits[: len(columns[0]) * n].reshape(-1, n)
        bits_needed = needed * n + 1
    elif bits.shape[1:] == (n + 1,):
        points, columns = bits[:, :n], [bits[:, n]]
        bits_needed = needed * (n + 1)
    else:
        hint = "; for the states of one run, pass bits.ravel()" * (bits.shape[1:] == (n,))
        raise ValueError(
            f"bits must be one sequence or rows of n + 1 = {n + 1} bits, "
            f"not of shape {bits.shape}{hint}"
        )
    if not len(points):
        raise ValueError(
            f"too few bits ({bits.size}): one sample takes n + 1 = {n + 1}, "
            f"and a verdict needs at least {bits_needed:,}"
        )

    states = PointSet(points)
    neuron, separation = _fit(states, columns)
    distinct = len(states.distinct)
    # A sequence may stop inside its last state.
    whole = states.distinct[states.distinct < len(columns[-1])]
    successors = np.column_stack([labels[whole] for labels in columns])
    chance = max(separable_chance(distinct, n), noise_chance(points[whole], successors))
    undecided = separation.separable and chance > SIGNIFICANCE
    return Verdict(
        **vars(separation),
        is_network=None if undecided else separation.separable,
        chance=chance,
        n=n,
        form="sequence" if bits.ndim == 1 else "rows",
        samples=len(points),
        distinct=distinct,
        distinct_needed=needed,
        bits_needed=bits_needed,
        neuron=neuron,
    )


def _fit(states: PointSet, columns: list[Bits]) -> tuple[int, Separation]:
    """Return the first neuron that does not fit, or else neuron 0, with its proof."""
    first = states.separate(columns[0])
    if first.separable:
        for neuron, labels in enumerate(columns[1:], 1):
            if len(labels) < len(states.points):
                states = PointSet(states.points[: len(labels)])
            if not (other := states.separate_quickly(labels)).separable:
                return neuron, other
    return 0, first
