"""Each claim of docs/libraries.md about a library that is too heavy for the other tests."""

import subprocess
import sys

import arch.bootstrap
import dynesty
import emcee
import gymnasium
import mesa
import networkx as nx
import numpy as np
import pymc as pm
import pytest
import qutip

import nnbitgen
from nnbitgen import NeuralBitGen

METHODS = set(nnbitgen.fast_paths())


class Watched(nnbitgen.Generator):
    """Counts the look-ups of its samplers, which a library that rebuilds it would pass by."""

    uses = 0

    def __getattribute__(self, name):
        Watched.uses += name in METHODS
        return super().__getattribute__(name)


def check(job, *, keeps_our_samplers):
    """Return the job's result, having checked that it depends on the seed and not on the class."""
    Watched.uses = 0
    result = job(Watched(NeuralBitGen(1)))
    assert (Watched.uses > 0) == keeps_our_samplers
    np.testing.assert_array_equal(result, job(nnbitgen.default_rng(1)))
    np.testing.assert_array_equal(result, job(np.random.Generator(NeuralBitGen(1))))
    assert not np.array_equal(result, job(nnbitgen.default_rng(2)))
    return result


def posterior(rng):
    with pm.Model():
        pm.Normal("y", pm.Normal("mean", 0, 10), 1, observed=np.full(100, 3.0))
        trace = pm.sample(200, tune=200, chains=2, cores=1, random_seed=rng, progressbar=False)
    return trace.posterior["mean"].values


def test_pymc_samples_a_posterior():
    draws = check(posterior, keeps_our_samplers=False)
    assert draws.mean() == pytest.approx(3, abs=0.05)
    assert posterior(np.random.Generator(nnbitgen.XorParity40(1))).shape == draws.shape


IN_WORKERS = """
import nnbitgen, pymc as pm

def draws(**options):
    with pm.Model():
        pm.Normal("x")
        rng = nnbitgen.default_rng(1)
        trace = pm.sample(50, tune=50, chains=2, random_seed=rng, progressbar=False, **options)
    return trace.posterior["x"].values.tolist()

if __name__ == "__main__":
    assert draws(cores=2, mp_ctx="spawn") == draws(cores=2, mp_ctx="fork")
"""


def test_pymc_in_worker_processes(tmp_path):
    (tmp_path / "script.py").write_text(IN_WORKERS)
    subprocess.run([sys.executable, tmp_path / "script.py"], check=True)


def test_mesa_keeps_our_generator():
    def order(rng):
        model = mesa.Model(rng=rng)
        assert model.rng is rng
        agents = mesa.Agent.create_agents(model, 20)
        return [*agents.shuffle().get("unique_id"), *model.rng.normal(size=5)]

    check(order, keeps_our_samplers=True)


@pytest.mark.parametrize("cls", [NeuralBitGen, nnbitgen.Orthogonal66])
def test_mesa_resets_to_the_same_stream_with_numpys_samplers(cls):
    model = mesa.Model(rng=nnbitgen.Generator(cls(1)))
    model.rng.random(7)
    model.reset_rng()
    assert type(model.rng) is np.random.Generator
    assert model.rng.random(9).tolist() == nnbitgen.Generator(cls(1)).random(9).tolist()


def test_networkx():
    def edges(rng):
        return list(nx.barabasi_albert_graph(40, 2, seed=rng).edges)

    check(edges, keeps_our_samplers=True)


def test_gymnasium():
    def episode(rng):
        environment = gymnasium.make("CartPole-v1")
        environment.np_random = rng
        actions = gymnasium.spaces.Discrete(2, seed=rng)
        start, _ = environment.reset()
        return [start, *(environment.step(actions.sample())[0] for _ in range(5))]

    check(episode, keeps_our_samplers=True)


def test_arch_bootstraps_and_resets():
    def interval(rng):
        bootstrap = arch.bootstrap.StationaryBootstrap(5, np.arange(100.0), seed=rng)
        first = bootstrap.conf_int(np.mean, 200)
        bootstrap.reset()
        np.testing.assert_array_equal(bootstrap.conf_int(np.mean, 200), first)
        return first.ravel()

    low, high = check(interval, keeps_our_samplers=True)
    assert low < 49.5 < high


def test_dynesty():
    def evidence(rng):
        likelihood, prior = (lambda x: -0.5 * x @ x), (lambda u: 10 * u - 5)
        sampler = dynesty.NestedSampler(likelihood, prior, 2, nlive=100, rstate=rng)
        sampler.run_nested(dlogz=0.5, print_progress=False)
        return sampler.results.logz[-1]

    assert check(evidence, keeps_our_samplers=True) == pytest.approx(np.log(np.pi / 50), abs=0.6)


def test_qutip_takes_our_bit_generator_by_name():
    system = (qutip.sigmaz(), qutip.basis(2, 0), [0, 50], [qutip.sigmam()])
    options = {"bitgenerator": "NeuralBitGen", "progress_bar": False}
    result = qutip.mcsolve(*system, ntraj=1, seeds=1, options=options)
    # A jump comes when the norm, exp(-t), falls to the trajectory's first uniform value.
    expected = -np.log(nnbitgen.default_rng(result.seeds[0]).random())
    assert result.col_times[0][0] == pytest.approx(expected, rel=1e-3)


def test_emcee_needs_numpys_own_global_state():
    with nnbitgen.patch_numpy_random(), pytest.raises(ValueError, match="MT19937"):
        emcee.EnsembleSampler(8, 2, np.sum)
