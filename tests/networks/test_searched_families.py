"""The two constructions of our own, in which the records were found."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnbitgen import networks as nn


def cells_of(x, n, taps):
    cells = x[:n].tolist()
    cells[n - 1] -= int(x[n])
    cells[1] += int(sum(x[tap - 1] for tap in taps) - 2 * x[n + 1 :].sum())
    return cells


def tick(cells, taps, inverted):
    voters = range(1 + len(cells) % 2, len(cells))
    after = [*cells[1:], cells[0]]
    after[1] ^= sum(cells[tap] for tap in taps) % 2
    after[-1] ^= 2 * sum(cells[i] ^ (i in inverted) for i in voters) > len(voters)
    return after


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(4, 12), st.data())
def test_a_majority_register_follows_its_rule_from_any_bits(n, data):
    taps = data.draw(st.lists(st.integers(3, n - 1), unique=True))
    inverted = data.draw(st.lists(st.integers(1 + n % 2, n - 1), unique=True))
    network = nn.majority_register(n, taps, inverted)
    assert len(network) == n + 1 + (len(taps) + 1) // 2
    x = network.start(data.draw(st.integers(0, 1000)))
    assert network.cycle(x).transient == 0
    cells, shown = cells_of(x, n, taps), []
    for _ in range(60):
        cells = tick(cells, taps, inverted)
        shown.append([cells[0]])
    assert network.run(x, 60).tolist() == shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((3, [], []), "n must be at least 4"),
        ((8, [2], []), "taps must be cells from 3 to 7"),
        ((8, [8], []), "taps"),
        ((9, [3], [1]), "inverted must be cells from 2 to 8"),
    ],
)
def test_a_majority_register_refuses_cells_that_would_spoil_the_bijection(arguments, message):
    with pytest.raises(ValueError, match=message):
        nn.majority_register(*arguments)


def autocorrelation(network):
    """The root mean square, over the lags of two ticks, for the states end to end."""
    signs = 2 * network.run(network.start(1), 20_000).ravel().astype(np.float32) - 1
    sums = [np.mean(signs[lag:] * signs[:-lag]) for lag in range(1, 2 * len(network), 3)]
    return np.sqrt(np.mean(np.square(sums)))


def test_whitening_removes_the_autocorrelation_and_keeps_the_matrix_orthogonal():
    network = nn.whitened(47, 1)
    assert autocorrelation(network) < autocorrelation(nn.orthogonal(47, 1)) / 5
    matrix = network.weights / 2**10
    assert np.allclose(matrix @ matrix.T, np.eye(47), atol=0.01)
    assert len(network.visible) == 47


def test_the_visible_record_is_the_whitened_network_that_it_names():
    record = nn.records.all_visible_79()
    assert len(record.visible) == len(record) == 79
    assert np.abs(record.weights - nn.whitened(79, 0).weights).max() <= 2  # rounding aside
