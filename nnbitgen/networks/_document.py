"""A network as versioned plain data, which is what a file or a pickle holds."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, get_args

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import MAX_NEURONS, Exact, Indices, Numbers
from nnbitgen.networks._parts import LEG_TICKS, MAX_EMBEDDED_BITS, Kind, Part

FORMAT = "nnbitgen.network"
VERSION = 1
LISTS = ("thresholds", "visible", "parts", "targets", "sources", "weights")
PART_KEYS = ("kind", "n", "m", "warm_up")
MAX_WARM_UP = 10_000
PART_SIZES = {"embedding": (1, MAX_EMBEDDED_BITS), "core_20": (20, 20), "core_31": (31, 31)}

# Many readers of JSON round the integers that a double cannot hold, so those are strings.
SAFE_INTEGER = 1 << 53
# Python may refuse to convert more than 640 decimal digits, so longer numbers are hexadecimal.
DECIMAL_BITS = 2000
NUMBER = re.compile(r"(-?(?:0x[0-9a-fA-F]+|[0-9]+))(?:/(0x[0-9a-fA-F]+|[0-9]+))?")


def encode(values: Numbers) -> list[int | str]:
    def text(value: Exact) -> str:
        terms = [value] if isinstance(value, int) else value.as_integer_ratio()
        return "/".join(str(t) if t.bit_length() <= DECIMAL_BITS else hex(t) for t in terms)

    return [v if type(v) is int and abs(v) < SAFE_INTEGER else text(v) for v in values.tolist()]


def decode(items: list[Any], name: str) -> list[Any]:
    def number(item: Any) -> Exact:
        if isinstance(item, Fraction):
            return item
        match = NUMBER.fullmatch(item) if isinstance(item, str) else None
        if match is None:
            raise ValueError(f"{name} must hold numbers, not {item!r:.40}")
        top, bottom = (int(term, 16 if "x" in term else 10) for term in match.groups("1"))
        if bottom == 0:
            raise ValueError(f"{name} holds a fraction whose denominator is zero")
        return top if bottom == 1 else Fraction(top, bottom)

    return [item if type(item) is int else number(item) for item in items]


def encode_part(part: Part) -> dict[str, Any]:
    fields = {key: getattr(part, key) for key in PART_KEYS}
    if part.kind == "cycle":
        fields |= {"period": part.period, "waypoints": encode(np.array(part.waypoints, object))}
    return fields


def decode_part(fields: Any) -> Part:
    is_cycle = isinstance(fields, dict) and fields.get("kind") == "cycle"
    keys = Part._fields if is_cycle else PART_KEYS
    if not isinstance(fields, dict) or fields.keys() != set(keys):
        raise ValueError(f"each of the parts must have just the keys {', '.join(keys)}")
    kind = fields["kind"]
    if kind not in get_args(Kind):
        raise ValueError(f"a part has the unknown kind {kind!r:.40}")
    n = integer(fields["n"], "a part's n", *PART_SIZES.get(kind, (1, MAX_NEURONS)))
    m = integer(fields["m"], "a part's m", *((1, n - 1) if kind == "register" else (0, 0)))
    part = Part(kind, n, m, integer(fields["warm_up"], "a part's warm_up", 0, MAX_WARM_UP))
    if not is_cycle:
        return part
    period, listed = integer(fields["period"], "a part's period", 1), fields["waypoints"]
    if not isinstance(listed, list) or len(listed) != -(-period // LEG_TICKS):
        raise ValueError(f"a part must list a waypoint for every {LEG_TICKS:,} ticks of its period")
    waypoints = tuple(integer(state, "a waypoint", 0) for state in decode(listed, "waypoints"))
    if max(waypoints).bit_length() > n:
        raise ValueError(f"a waypoint has more bits than its part's {n:,} neurons")
    return part._replace(period=period, waypoints=waypoints)


def write_document(
    targets: Indices,
    sources: Indices,
    weights: Numbers,
    thresholds: Numbers,
    visible: Indices,
    parts: Iterable[Part],
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "thresholds": encode(thresholds),
        "visible": visible.tolist(),
        "parts": [encode_part(part) for part in parts],
        "targets": targets.tolist(),
        "sources": sources.tolist(),
        "weights": encode(weights),
    }


def read_document(document: Any) -> tuple[Any, Any, Any, Any, Any, list[Part]]:
    """What `write_document` was given. `Network` checks the numbers."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f'it does not say "format": "{FORMAT}"')
    version = document.get("version")
    if type(version) is not int or version != VERSION:
        raise ValueError(f"it has version {version!r:.40}, and this release reads only {VERSION}")
    for key in LISTS:
        if not isinstance(document.get(key), list):
            raise ValueError(f'it has no list "{key}"')
    if unknown := document.keys() - {"format", "version", *LISTS}:
        raise ValueError(f"it has the unknown key {min(unknown)!r:.40}")
    parts = [decode_part(fields) for fields in document["parts"]]
    neurons = len(document["thresholds"])
    if (covered := sum(part.neurons for part in parts)) != neurons:
        raise ValueError(f"its parts have {covered} neurons, but it has {neurons} thresholds")
    return (
        document["targets"],
        document["sources"],
        decode(document["weights"], "weights"),
        decode(document["thresholds"], "thresholds"),
        document["visible"],
        parts,
    )
