"""What `Network.cycle` and `Network.cycles` find."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen.networks import _walks
from nnbitgen.networks._family import Family
from nnbitgen.networks._inputs import Bits, bits_of, number_of
from nnbitgen.networks._progress import reporter
from nnbitgen.networks._tick import Kernel

MAX_CYCLES = 1 << 26
NO_LIMIT = 1 << 62
# A search with a lower limit ends sooner than a network's family can be found.
FAMILY_TICKS = 1 << 14


class Orbit(NamedTuple):
    """The ticks before a state reaches its cycle, and the length of that cycle."""

    transient: int
    period: int


class Cycle(NamedTuple):
    """The length of a cycle, and one state on it."""

    period: int
    state: Bits


class Census(Sequence[Cycle]):
    """All the cycles of a network, the longest first: a sequence of `Cycle`.

    Attributes
    ----------
    periods : ndarray of int64
        The length of each cycle.
    """

    def __init__(self, neurons: int, periods: NDArray[np.int64], states: NDArray[np.uint32]):
        self._neurons = neurons
        self._states = states
        self.periods = periods
        periods.flags.writeable = False

    def __len__(self) -> int:
        return len(self.periods)

    @overload
    def __getitem__(self, index: int) -> Cycle: ...
    @overload
    def __getitem__(self, index: slice) -> "Census": ...
    def __getitem__(self, index: int | slice) -> "Cycle | Census":
        if isinstance(index, slice):
            return Census(self._neurons, self.periods[index], self._states[index])
        return Cycle(int(self.periods[index]), bits_of(int(self._states[index]), self._neurons))

    def __repr__(self) -> str:
        periods = ", ".join(map(str, self.periods[:8])) + (", ..." if len(self) > 8 else "")
        return f"<Census of {len(self):,}, with periods {periods}>"


def cycle(
    kernel: Kernel,
    find_family: Callable[[], Family | None],
    x: Bits,
    max_ticks: int | None,
    progress: bool,
) -> Orbit | None:
    wanted = None if max_ticks is None else integer(max_ticks, "max_ticks", 0)
    limit = NO_LIMIT if wanted is None else min(wanted, NO_LIMIT)
    with reporter(progress, "cycle", "ticks") as report:
        if limit >= FAMILY_TICKS and (family := find_family()) is not None:
            found = family.cycle(number_of(x), wanted, report)
        else:
            found = _walks.find_cycle(kernel, kernel.pack(x), limit, report)
    return None if found is None else Orbit(*found)


def census(kernel: Kernel, progress: bool) -> Census:
    with reporter(progress, "census", "states", 1 << kernel.neurons) as report:
        rows = _walks.census(kernel, MAX_CYCLES, report)
        if rows is None:
            raise ValueError(f"a census lists at most {MAX_CYCLES:,} cycles, and there are more")
    periods = rows[:, 0].astype(np.int64)
    order = np.argsort(-periods, kind="stable")
    return Census(kernel.neurons, periods[order], rows[order, 1])
