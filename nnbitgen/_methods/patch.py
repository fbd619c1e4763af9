"""Points the functions of ``np.random`` at a `RandomState` of ours, and back."""

import gc
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from nnbitgen._methods.random_state import RandomState
from nnbitgen._methods.stand_in import StandIn

if TYPE_CHECKING:
    from nnbitgen._stream.base import _Seed

_MTRAND: dict[str, Any] = vars(np.random.mtrand)
_FUNCTIONS: dict[str, Any] = vars(np.random)
# NumPy's own global generator. Functions that were imported before a patch stay bound to it.
_ORIGINAL: np.random.RandomState = _MTRAND["_rand"]
# The other functions, such as `ranf`, look `_rand` up at each call.
_NAMES = [n for n in _MTRAND["__all__"] if hasattr(np.random.RandomState, n)]


def _share_stream(bit_generator: np.random.BitGenerator) -> None:
    """Make NumPy's own global generator draw from this, with an empty cache."""
    np.random.RandomState.__init__(_ORIGINAL, bit_generator)


def _make_global(new: np.random.RandomState) -> None:
    old, _MTRAND["_rand"] = _MTRAND["_rand"], new
    if "scipy.stats" not in sys.modules:
        return
    # Each of SciPy's distributions keeps the generator that was global when it was made.
    for holder in gc.get_referrers(old):
        if type(holder) is dict:
            attributes = holder
        elif any(cls.__module__.startswith("scipy.stats") for cls in type(holder).__mro__):
            attributes = getattr(holder, "__dict__", {})
        else:
            continue
        if attributes.get("_random_state") is old:
            attributes["_random_state"] = new


class Patch:
    """A patch that is in force. A ``with`` block gives its generator, and then undoes it."""

    def __init__(self, random_state: RandomState) -> None:
        self.random_state = random_state
        self._functions = {name: _FUNCTIONS[name] for name in _NAMES}
        self._global = _MTRAND["_rand"]
        self._source = _ORIGINAL._bit_generator
        position = _ORIGINAL.get_state(legacy=False)
        self._cache = {"has_gauss": position["has_gauss"], "gauss": position["gauss"]}

        def seed(seed: Any = None) -> None:
            random_state.seed(seed)
            _share_stream(random_state._bit_generator)

        def set_state(state: Any) -> None:
            random_state.set_state(state)
            _share_stream(random_state._bit_generator)

        _make_global(random_state)
        _share_stream(random_state._bit_generator)
        functions = {name: getattr(random_state, name) for name in _NAMES}
        for name, function in (functions | {"seed": seed, "set_state": set_state}).items():
            _FUNCTIONS[name] = StandIn(function, _MTRAND[name], random_state)

    def __enter__(self) -> RandomState:
        return self.random_state

    def __exit__(self, *_: object) -> None:
        _FUNCTIONS.update(self._functions)
        _make_global(self._global)
        _share_stream(self._source)
        state: Any = {**self._source.state, **self._cache}
        _ORIGINAL.set_state(state)


def patch_numpy_random(seed: "_Seed | np.random.BitGenerator | RandomState" = None) -> Patch:
    """Make ``np.random.rand`` and the like the methods of one `RandomState`.

    ``np.random.seed``, ``get_state`` and ``set_state`` then act on it. SciPy and scikit-learn draw
    from it when they are given no generator. The patch holds for every thread.

    Parameters
    ----------
    seed : None, int, array_like of ints, SeedSequence, BitGenerator or RandomState
        As for `RandomState`. One of our `RandomState` objects is used as it is.

    Returns
    -------
    context manager
        The patch holds from the call on. A ``with`` block gives the `RandomState`, and at its end
        restores the functions and the generator that were there before.

    Examples
    --------
    >>> with nnbitgen.patch_numpy_random(0):
    ...     np.random.rand()
    0.9893786600078359
    """
    return Patch(seed if isinstance(seed, RandomState) else RandomState(seed))


patch_numpy_random.__module__ = "nnbitgen"
