"""A bit generator class for any network."""

import copyreg
import hashlib
import threading
import weakref
from typing import Any

import numpy as np

from nnbitgen.generators._simulated import NetworkBitGenerator
from nnbitgen.networks._inputs import Bits
from nnbitgen.networks._network import Network, check_network


class NetworkClass(type):
    """The type of the classes that `bit_generator` makes, through which they pickle."""


class NetworkBitGen(NetworkBitGenerator):
    """A bit generator whose words are the visible neurons of a network: see `bit_generator`."""

    __slots__ = ()

    def to_network(self) -> tuple[Network, Bits]:
        """Return the threshold network, and the state from which it gives the next words.

        Returns
        -------
        network : nnbitgen.networks.Network
            If the last word ended in the middle of a tick, this has one more neuron for each
            visible one that is still to be read, which shows it a tick late.
        x : ndarray
            The bits of ``network.run(x, ticks)`` fill the words tick by tick, from bit 0 up.
        """
        fields = self.state["state"]
        network, unread = self._network, fields["unread"]
        x = np.array(fields["neurons"] + [0] * unread, np.int8)
        if not unread:
            return network, x
        targets, sources, weights = network.synapses
        relays, ones = np.arange(len(network), len(x)), np.ones(unread, np.int64)
        delayed = Network.from_synapses(
            np.append(targets, relays),
            np.append(sources, network.visible[-unread:]),
            np.append(weights, ones),
            np.append(network.thresholds, ones),
            np.append(relays, network.visible[:-unread]),
        )
        return delayed, x


# Networks that are equal may still start differently, which their parts say.
CLASSES: weakref.WeakValueDictionary[Any, type[NetworkBitGen]] = weakref.WeakValueDictionary()
CLASSES_LOCK = threading.Lock()


def class_name(network: Network) -> str:
    """Saved states hold this name, so it must never change for a network."""
    digest = hashlib.sha256()
    for numbers in (*network.synapses, network.thresholds, network.visible):
        ratios = (number.as_integer_ratio() for number in numbers.tolist())
        digest.update("".join(f"{top:x}/{bottom:x} " for top, bottom in ratios).encode() + b"\n")
    return f"Network{len(network)}_{digest.hexdigest()[:12]}"


def bit_generator(network: Network) -> type[NetworkBitGen]:
    """Return a `numpy.random.BitGenerator` class whose words are a network's visible neurons.

    For study: it is only as good as the network. The class takes a seed, as
    `numpy.random.PCG64` does, and starts from ``network.start(seed)``. The visible neurons at
    ticks 1, 2, … fill its 64-bit words from bit 0 up. It and its instances pickle, and these
    spawn and have ``to_network()``.

    Shift registers, permuted maximal networks of up to 64 neurons, and their `parity`, `combine`
    and `copies` are recognised by their weights, and run on much faster kernels.

    Parameters
    ----------
    network : nnbitgen.networks.Network

    Returns
    -------
    type
        The same class each time, for the same network.

    Raises
    ------
    ValueError
        If a neuron's sum may not fit 64 bits. The class raises it for a seed whose output turns
        periodic within 65,536 ticks. Later, a draw that goes past the network's cycle, or past
        2,048 equal words, raises `RuntimeError`.

    Examples
    --------
    >>> from nnbitgen.networks import parity, shift_register
    >>> Register = bit_generator(parity(shift_register(89, 38), [0, 5, 40]))
    >>> rng = np.random.Generator(Register(0))
    """
    key = check_network(network), network._parts
    with CLASSES_LOCK:
        if (made := CLASSES.get(key)) is not None:
            return made
    if not network._kernel.fits_word:
        raise ValueError(
            "the network's weights are too large for a bit generator: in whole numbers, a "
            "neuron's sum less its threshold must fit 64 bits. Network.run has no such limit"
        )
    attributes = {"_network": network, "__doc__": NetworkBitGen.__doc__, "__slots__": ()}
    new: Any = NetworkClass(class_name(network), (NetworkBitGen,), attributes)
    with CLASSES_LOCK:
        return CLASSES.setdefault(key, new)


bit_generator.__module__ = "nnbitgen"  # pickles name it


def reduce_class(cls: Any) -> Any:
    # A user's subclass is found by its name, as usual.
    return (bit_generator, (cls._network,)) if "_network" in vars(cls) else cls.__qualname__


copyreg.pickle(NetworkClass, reduce_class)
