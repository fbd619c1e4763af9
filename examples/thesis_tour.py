"""A tour of Goldsmith's thesis and the perceptron letter, in a few seconds."""

import numpy as np

import nnbitgen
from nnbitgen import networks as nn


def text(bits):
    return "".join(map(str, bits))


print("Section 2.2: one neuron can compute few of the Boolean functions.")
print("  ", ", ".join(f"{nn.count_threshold_functions(n):,} of {2**2**n:,}" for n in range(1, 6)))

print("Section 3.1: a network can pass through every one of its states.")
print("  ", " ".join(text(x) for x in nn.maximal(4).run([0, 0, 0, 0], 16)))
print("   Arimoto's is the same in disguise:", nn.isomorphism(nn.maximal(8), nn.arimoto(8)))
later = nn.maximal(100).step(nn.unrank(10**30, 100), 1000)
print("   With 100 neurons, 1,000 ticks after tick 10**30 is tick", nn.rank(later))

print("Section 3.2: long periods with less pattern.")
n, m = nn.primitive_trinomials(20)[-1]
for name, network in [
    (f"shift register ({n}, {m})", nn.shift_register(n, m)),
    ("permuted maximal", nn.permuted(nn.maximal(20), nn.thesis.PERMUTATION_20)),
    ("orthogonal", nn.orthogonal(20, seed=1)),
]:
    print(f"   {name}: {network.cycles()}")

print("Section 4.1: a network that shows all its neurons gives itself away.")
network = nn.orthogonal(30, seed=1)
bits = network.run(network.start(1), 200).ravel()
print("   Is it a network?", nnbitgen.distinguish(bits, 30).is_network)

print("Section 4.2: one that hides 36 of its 37 neurons does not.")
network = nn.thesis.permuted_maximal_37()
bits = network.run(network.start(1), 6000).ravel()
print("  ", text(bits[:72]))
print("   Is it a network of 37 visible neurons?", nnbitgen.distinguish(bits, 37).is_network)
rng = np.random.Generator(nnbitgen.bit_generator(network)(1))
print("   NumPy can draw from it:", rng.standard_normal(3))

print("The letter: a perceptron with one mode locks into a cycle of at most 2N.")
for phi in (0.1, 0.2, 0.3):
    perceptron = nn.Perceptron.single_mode(1024, 27, phi)
    start = perceptron.start(1)
    period, frequency = perceptron.cycle(start).period, perceptron.spectrum(start).peak
    print(f"   N = 1024, q = 27, phi = {phi}: L = {period}, frequency {float(frequency):.3f}")
    frequency = nn.perceptron_branch(27, phi)
    period = nn.locked_period(1024, frequency)
    print(f"      by its formulas: L = {period}, frequency {float(frequency):.3f}")
