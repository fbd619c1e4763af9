"""Every bit generator class that the package ships; the contract's tests run over each."""

import nnbitgen
from nnbitgen.networks import combine, copies, maximal, orthogonal, permuted, shift_register

CORE = permuted(maximal(9), [3, 7, 0, 8, 2, 6, 1, 4, 5])
CLASSES = [
    nnbitgen.NeuralBitGen,
    nnbitgen.PermutedMaximal37,
    nnbitgen.CombinedShiftRegister75,
    nnbitgen.XorParity40,
    nnbitgen.Orthogonal66,
    nnbitgen.ManyVisible1184,
    # With seven visible neurons, most words end in the middle of a tick.
    nnbitgen.bit_generator(orthogonal(64, 0, precision=12).with_visible(range(7))),
    # This one runs on the families' kernels.
    nnbitgen.bit_generator(copies(combine(shift_register(41, 3), CORE), 3)),
]
