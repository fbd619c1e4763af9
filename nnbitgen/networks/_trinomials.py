"""Primitive trinomials over GF(2). Bit i of an integer is the coefficient of z**i."""

from functools import cache

from nnbitgen._checks import integer

MAX_DEGREE = 256
# Where z**(2**n - 1) is 1, z has a lower order only if it lacks a prime factor of 2**n - 1. Up to
# MAX_DEGREE, every such order lacks one of these. The tests hold the result to all the factors.
LACKING_PRIMES = (
    *(3, 5, 7, 11, 19, 23, 29, 31, 41, 43, 47, 71, 101, 127, 151, 163, 311),
    *(87_211, 4_432_676_798_593),
)


def power_of_z(exponent: int, n: int, m: int) -> int:
    """z**exponent modulo z**n + z**m + 1."""
    low = (1 << n) - 1
    value = 1
    for bit in f"{exponent:b}":
        # Reading binary digits in base 4 spreads them out, which squares the polynomial.
        value = int(f"{value:b}", 4) << (bit == "1")
        while high := value >> n:
            value = value & low ^ high ^ high << m
    return value


def swan_allows(n: int, m: int) -> bool:
    """Whether the trinomial has an odd number of irreducible factors, by Swan's theorem."""
    if n % 2 == 0:
        return m % 2 == 1 and (n == 2 * m or n * m // 2 % 4 > 1)
    even = m if m % 2 == 0 else n - m
    return (2 * n % even == 0) == (n % 8 in (3, 5))


def is_primitive(n: int, m: int) -> bool:
    """Whether z has the order 2**n - 1."""
    order = (1 << n) - 1
    return (
        swan_allows(n, m)
        and power_of_z(order, n, m) == 1
        and all(power_of_z(order // p, n, m) != 1 for p in LACKING_PRIMES if order % p == 0)
    )


@cache
def middle_terms(n: int) -> tuple[int, ...]:
    # A trinomial is primitive just when its reciprocal is.
    lower = [m for m in range(1, n // 2 + 1) if is_primitive(n, m)]
    return tuple(sorted({*lower, *(n - m for m in lower)}))


def primitive_trinomials(max_degree: int) -> list[tuple[int, int]]:
    """Every (n, m) for which z**n + z**m + 1 is primitive over GF(2), in order.

    For these, ``shift_register(n, m)`` has the period ``2**n - 1``.

    Parameters
    ----------
    max_degree : int
        The largest n, itself included. At most 256, as the test needs the factors of 2**n - 1.

    Examples
    --------
    >>> primitive_trinomials(4)
    [(2, 1), (3, 1), (3, 2), (4, 1), (4, 3)]
    """
    max_degree = integer(max_degree, "max_degree", 0, MAX_DEGREE)
    return [(n, m) for n in range(2, max_degree + 1) for m in middle_terms(n)]
