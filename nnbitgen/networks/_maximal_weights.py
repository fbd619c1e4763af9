"""The numbers of the maximal network Φ (§3.1.3), for code that lies below `Network`."""

from collections.abc import Iterable, Sequence


def maximal_rows(n: int) -> list[list[int]]:
    """The weights of Φ, by the closed form of Lemma 3.4's recursion."""
    fibonacci = [0, 1]
    while len(fibonacci) <= n:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    later = [-fibonacci[n - j] for j in range(n)]
    rows = []
    for i in range(n):
        size = fibonacci[n - i]
        earlier = ([-size, size] * i)[i:]
        rows.append([*earlier, (i - 1) * size + fibonacci[n - i - 1], *later[i + 1 :]])
    return rows


def self_dual_thresholds(rows: Iterable[Sequence[int]]) -> list[int]:
    """The thresholds that make integer rows, whose sums are odd, commute with complement."""
    return [(sum(row) + 1) // 2 for row in rows]
