"""Runs three simulations on NumPy's default generator and on nnbitgen's, changing nothing else."""

import time

import bandit
import epidemic
import interest_rates
import numpy as np

import nnbitgen

PROGRAMS = {
    "Share infected in an epidemic": epidemic,
    "Reward of a trained bandit": bandit,
    "Price of a ten-year bond": interest_rates,
}


def main() -> None:
    print(f"nnbitgen {nnbitgen.__version__} on {nnbitgen.backend()}, NumPy {np.__version__}\n")
    print(f"{'':32}{'theory':>7}{'NumPy':>20}{'nnbitgen':>20}{'speed-up':>10}")
    for name, program in PROGRAMS.items():
        results, seconds = {}, {}
        for make in [np.random.default_rng, nnbitgen.default_rng] * 3:
            start = time.perf_counter()
            results[make] = program.simulate(make(1))
            seconds[make] = min(seconds.get(make, np.inf), time.perf_counter() - start)
        cells = [f"{results[make]:.4f} in {1e3 * seconds[make]:3.0f} ms" for make in results]
        gain = seconds[np.random.default_rng] / seconds[nnbitgen.default_rng]
        print(f"{name:32}{program.theory():7.4f}{cells[0]:>20}{cells[1]:>20}{gain:9.1f}x")

        numpys_samplers = np.random.Generator(nnbitgen.NeuralBitGen(1))
        if program.simulate(numpys_samplers) != results[nnbitgen.default_rng]:
            raise SystemExit("NumPy's own samplers give another result from the same bits.")
    print("\nFrom the same bits, NumPy's own samplers gave exactly nnbitgen's results.")
    print("These are among the programs that gain most: docs/benchmarks.md has more.")


if __name__ == "__main__":
    main()
