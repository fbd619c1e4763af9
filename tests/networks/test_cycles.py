import _thread
import hashlib
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnbitgen import networks as nn
from nnbitgen.generators._permuted_maximal import cores_at, walk
from nnbitgen.networks import _cycles, _draws, _progress, thesis
from nnbitgen.networks._inputs import bits_of


def lasso(transient, period):
    """A network whose visible state, from zero, has this transient and period."""
    table = np.zeros(64, int)
    table[: transient + period] = [*range(1, transient + period), transient]
    network = nn.embed(table)
    return network, network.start_from([0] * 6)


@given(st.integers(0, 33), st.integers(1, 31))
def test_cycle_finds_transient_and_period(transient, period):
    network, x = lasso(transient, period)
    assert network.cycle(x) == (transient, period)
    assert network.cycle(x, max_ticks=transient + period) == (transient, period)
    assert network.cycle(x, max_ticks=transient + period - 1) is None


def test_cycle_gives_up_on_a_long_one():
    assert nn.maximal(100).cycle([0] * 100, max_ticks=1000) is None


@pytest.mark.parametrize("n", [1, 2, 5, 6, 7, 10])
@pytest.mark.parametrize("family", ["orthogonal", "permuted", "huge"])
def test_census_agrees_with_following_every_state(n, family):
    rng = np.random.default_rng(n)
    network = nn.orthogonal(n, rng)
    if family == "permuted":
        network = nn.permuted(nn.maximal(n), rng.permutation(n))
    elif family == "huge":
        network = nn.Network(network.weights.astype(object) << 90, [0] * n)
    expected = {}
    for x in np.ndindex((2,) * n):
        transient, period = network.cycle(x)
        if transient == 0:
            expected[x] = period
    census = network.cycles()
    listed = [(tuple(s), c.period) for c in census for s in network.run(c.state, c.period).tolist()]
    assert sorted(listed) == sorted(expected.items())
    assert census.periods.tolist() == sorted((c.period for c in census), reverse=True)


def test_a_census_is_a_sequence():
    census = nn.Network(np.eye(4), [1] * 4).cycles()
    assert len(census) == 16
    assert len(census[2:5]) == 3
    assert census[-1].state.tolist() == [1, 1, 1, 1]
    assert repr(census[:2]) == "<Census of 2, with periods 1, 1>"


@pytest.mark.parametrize(("n", "m"), nn.primitive_trinomials(15))
def test_primitive_shift_registers_have_full_period(n, m):
    network = nn.shift_register(n, m)
    assert network.cycle(network.start(0)) == (0, 2**n - 1)


def test_a_combined_period_is_the_least_common_multiple():
    network = nn.combine(nn.shift_register(4, 1), nn.shift_register(6, 1))
    assert network.cycle(network.start(0)) == (0, 315)


def test_the_cycles_of_the_40_neuron_core():
    periods = nn.permuted(nn.maximal(20), thesis.PERMUTATION_20).cycles().periods.tolist()
    assert (len(periods), sum(periods), periods.count(106_651)) == (59, 2**20, 2)
    assert {133_664, 122_037, 115_291, 49_544} <= set(periods)


@pytest.mark.parametrize(
    ("state", "period"), [(12, 26_787_622), (54, 11_306_357), (90, 5_584_416), (153_667_213, 11)]
)
def test_short_cycles_of_the_37_neuron_network(state, period):
    network = thesis.permuted_maximal_37()
    assert network.cycle(network.start_from(state >> np.arange(31) & 1)) == (0, period)


def test_the_long_cycle_of_the_37_neuron_network():
    # The bit generator's kernel walks 64 stretches at once; they must join up, from all zeros.
    half = 2_021_490_384 // 2
    stride = half // 63
    marks = cores_at(np.arange(64) * stride)
    assert marks[0] == 0
    assert np.array_equal(walk(marks, stride)[:-1], marks[1:])
    # Half way round, the state is the complement of the start. The period then divides the
    # whole way, and is less only if the complement also comes at half / p, for an odd prime p.
    core = nn.permuted(nn.maximal(31), thesis.PERMUTATION_31)
    odd_primes = [3, 53, 727, 1093]
    assert half == 8 * np.prod(odd_primes)
    for tick in [half, *(half // p for p in odd_primes)]:
        x = core.step(bits_of(int(marks[tick // stride]), 31), tick % stride)
        assert x.all() == (tick == half)


def test_random_starts_of_the_named_networks_avoid_the_bad_cycles():
    core = nn.permuted(nn.maximal(20), thesis.PERMUTATION_20)
    for x in map(thesis.xor_parity_40().start, range(30)):
        assert core.cycle(x[17:37]) == (0, 106_651)
    network = thesis.permuted_maximal_37()
    for seed in range(100):
        tick = _draws.below(np.random.PCG64(seed), 2_021_490_384)
        assert network.start(seed)[6:] @ (1 << np.arange(31)) == cores_at([tick + 2])[0]


def test_seeds_start_the_named_networks_as_in_the_first_release():
    many, forty = thesis.many_visible_1184(), thesis.xor_parity_40()
    states = b"".join(net.start(seed).tobytes() for net in (many, forty) for seed in range(20))
    assert hashlib.sha256(states).hexdigest().startswith("8fa567c755e62a1b")


@pytest.mark.parametrize(
    "work",
    [
        lambda: nn.maximal(64).cycle([0] * 64),
        lambda: nn.maximal(64).step([0] * 64, 2**62),
        lambda: nn.maximal(31).cycles(),
        lambda: nn.permuted_periods([60]),
    ],
)
def test_ctrl_c_stops_long_work(work):
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        work()


def test_only_long_work_shows_progress(monkeypatch, capsys):
    network = nn.maximal(22)
    nn.maximal(10).cycles()
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    network.cycles(progress=False)
    assert capsys.readouterr() == ("", "")
    network.cycles()
    assert "census: 4,194,304 of 4,194,304 states (100%)" in capsys.readouterr().err
    network.cycle([0] * 22)
    assert "ticks" in capsys.readouterr().err


def test_a_census_too_large_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="at most 31 neurons, not 32"):
        nn.maximal(32).cycles()
    monkeypatch.setattr(_cycles, "MAX_CYCLES", 15)
    with pytest.raises(ValueError, match="at most 15 cycles"):
        nn.Network(np.eye(4), [1] * 4).cycles()


def test_surveys():
    permuted = nn.permuted_periods([1, 12], 20, seed=0)
    assert permuted[0].tolist() == [2] * 20
    assert np.array_equal(permuted, nn.permuted_periods([1, 12], 20, seed=0))
    assert np.median(permuted[1]) > 4 * np.median(nn.orthogonal_periods([12], 20, seed=0))
    assert nn.perceptron_periods(64, 1, [0.1], seed=0, max_ticks=5).tolist() == [0]
