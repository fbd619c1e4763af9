"""Lays a network out for the compiled tick, in the narrowest fields that its sums provably fit."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnbitgen.networks._inputs import Indices, Numbers

LINE_WORDS = 8

# These mirror the structs of src/network_kernels.h and _tick.pxd.
MOVE = np.dtype([("mask", "u8"), ("word", "u4"), ("rotation", "u4")], align=True)
SPAN = np.dtype([("mask", "u8"), ("word", "u4"), ("shift", "u4"), ("count", "u4")], align=True)


class Layout(NamedTuple):
    neurons: int
    field_bits: int
    digit_bits: int  # 0 where one digit holds any sum
    spans: NDArray[Any]
    moves: NDArray[Any]
    word_ends: NDArray[np.uint32]
    # One item for each digit of each block.
    shifts: NDArray[np.int64]
    biases: NDArray[np.uint64]  # a line each
    digit_ends: NDArray[np.int64]
    # One item for each digit of each weight, in the order of the above.
    places: Indices  # the word of the line
    sources: Indices
    values: NDArray[np.uint64]  # shifted to the field


def row_sums(values: Numbers, fan_in: NDArray[np.intp]) -> Numbers:
    """Each neuron's sum of `values`, without overflow."""
    if values.dtype != object and len(values):
        largest = max(-int(values.min()), int(values.max()))
        if largest * int(fan_in.max()) >= 1 << 61:
            values = values.astype(object)
    sums = np.zeros(len(fan_in), values.dtype)
    fed = fan_in > 0
    sums[fed] = np.add.reduceat(values, (np.cumsum(fan_in) - fan_in)[fed])
    return sums


def whole_numbers(
    values: Numbers, thresholds: Numbers, fan_in: NDArray[np.intp]
) -> tuple[Numbers, Numbers]:
    """Integer weights and thresholds under which every neuron fires as before."""
    if values.dtype == object and set(map(type, values)) != {int}:
        values, thresholds = values.copy(), thresholds.astype(object)
        for neuron, row in enumerate(np.split(values, np.cumsum(fan_in)[:-1])):
            ratios = [value.as_integer_ratio() for value in row]
            scale = math.lcm(*{bottom for _, bottom in ratios})
            row[:] = [top * (scale // bottom) for top, bottom in ratios]
            thresholds[neuron] *= scale
    if thresholds.dtype == object:
        thresholds = np.array([math.ceil(threshold) for threshold in thresholds], object)
    return values, thresholds


def split_digits(
    values: Numbers, digit_bits: int
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.int64]]:
    """The signed digits of `values`, each with the index of its value and its place."""
    size = digit_bits // 8
    sizes = [abs(value) for value in values.tolist()]
    counts = [value.bit_length() // digit_bits + 1 for value in sizes]
    octets = b"".join([v.to_bytes(c * size, "little") for v, c in zip(sizes, counts, strict=True)])
    padded = np.zeros((len(octets) // size, 8), np.uint8)
    padded[:, :size] = np.frombuffer(octets, np.uint8).reshape(-1, size)
    owners = np.repeat(np.arange(len(counts)), counts)
    places = np.arange(len(owners)) - (np.cumsum(counts, dtype=np.intp) - counts)[owners]
    return owners, places, padded.view("<i8")[:, 0] * np.where(values < 0, -1, 1)[owners]


def word_moves(targets: Indices, sources: Indices) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """The masked rotations that copy `sources` to `targets`, after the word that each writes."""
    to, origin = targets.astype(np.int64), sources.astype(np.int64)
    keys, move_of = np.unique(
        (to >> 6) << 32 | (origin >> 6) << 6 | (to - origin) & 63, return_inverse=True
    )
    moves = np.zeros(len(keys), MOVE)
    moves["word"], moves["rotation"] = (keys & 0xFFFFFFFF) >> 6, keys & 63
    np.bitwise_or.at(moves["mask"], move_of, np.uint64(1) << (to & 63).astype(np.uint64))
    return keys >> 32, moves


def visible_spans(visible: Indices) -> NDArray[Any]:
    firsts = np.flatnonzero((np.diff(visible, prepend=-2) != 1) | (visible % 64 == 0))
    spans = np.zeros(len(firsts), SPAN)
    spans["word"], spans["shift"] = np.divmod(visible[firsts], 64)
    spans["count"] = np.diff(firsts, append=len(visible))
    spans["mask"] = ~np.uint64(0) >> (64 - spans["count"])
    return spans


def lay_out(
    targets: Indices, sources: Indices, values: Numbers, thresholds: Numbers, visible: Indices
) -> Layout:
    """The layout of a network whose synapses are sorted by target."""
    neurons = len(thresholds)
    fan_in = np.bincount(targets, minlength=neurons)
    values, thresholds = whole_numbers(values, thresholds, fan_in)
    highest = row_sums(np.maximum(values, 0), fan_in)
    lowest = row_sums(np.minimum(values, 0), fan_in)
    # A threshold out of reach acts like one just out of reach, which may need fewer bits.
    thresholds = np.minimum(np.maximum(thresholds, lowest), highest + 1)

    is_relay = (fan_in == 1) & (thresholds > 0) & (thresholds <= highest)
    relayed = is_relay[targets]
    move_words, moves = word_moves(targets[relayed], sources[relayed])
    if len(moves):
        targets, sources, values = targets[~relayed], sources[~relayed], values[~relayed]
    summed = np.flatnonzero(~is_relay)
    thresholds = thresholds[summed]

    # The fields hold sum - threshold, whose sign is the answer.
    reach = np.maximum(highest[summed] - thresholds, thresholds - lowest[summed] - 1)
    needed = int(reach.max(initial=0)).bit_length() + 1
    field_bits = next((size for size in (16, 32) if needed <= size), 64)
    width = LINE_WORDS * 64 // field_bits
    digit_counts = np.zeros(-(-neurons // width), np.intp)
    if needed <= 64:
        digit_bits = 0
        digit_counts[summed // width] = 1
        values, thresholds = wrapped(values), wrapped(thresholds)
        places = threshold_places = np.zeros(1, np.intp)
    else:
        digit_bits = (62 - (int(fan_in.max()) + 1).bit_length()) // 8 * 8
        owners, places, values = split_digits(values, digit_bits)
        targets, sources = targets[owners], sources[owners]
        owners, threshold_places, thresholds = split_digits(thresholds, digit_bits)
        summed = summed[owners]
        np.maximum.at(digit_counts, targets // width, places + 1)
        np.maximum.at(digit_counts, summed // width, threshold_places + 1)

    first_digit = np.cumsum(digit_counts) - digit_counts
    digits = first_digit[targets // width] + places
    if digit_bits:
        order = np.argsort(digits, kind="stable")
        targets, sources, values = targets[order], sources[order], values[order]
    first_neuron = np.repeat(np.arange(len(digit_counts)) * width, digit_counts)
    is_top = np.diff(first_neuron, append=-1) != 0
    # Relays and the fields past the last neuron stay negative, so they never fire here.
    biases = np.zeros((len(first_neuron), width), np.int64)
    biases[first_digit[digit_counts > 0]] = -1
    biases[first_digit[summed // width] + threshold_places, summed % width] = -thresholds
    field_shifts = (np.arange(width) // LINE_WORDS * field_bits).astype(np.uint64)
    # This offset leaves each finished field positive, so that it borrows nothing from the next.
    fields = biases.view(np.uint64) + np.uint64(1 << field_bits - 1) << field_shifts

    words = np.arange(-(-neurons // 64))
    word_ends = [np.searchsorted(each, words, "right") for each in (move_words, first_neuron // 64)]
    return Layout(
        neurons=neurons,
        field_bits=field_bits,
        digit_bits=digit_bits,
        spans=visible_spans(visible),
        moves=moves,
        word_ends=np.column_stack(word_ends).astype(np.uint32),
        shifts=np.where(is_top, first_neuron % 64, -1),
        biases=fields.reshape(-1, 64 // field_bits, LINE_WORDS).sum(axis=1),
        digit_ends=np.cumsum(np.bincount(digits, minlength=len(biases)), dtype=np.int64),
        places=targets & (LINE_WORDS - 1),
        sources=sources,
        values=values.view(np.uint64) << field_shifts[targets & (width - 1)],
    )


def wrapped(values: Numbers) -> NDArray[np.int64]:
    """`values` modulo 2**64."""
    if values.dtype != object:
        return values
    return np.asarray(values & (1 << 64) - 1).astype(np.uint64).view(np.int64)
