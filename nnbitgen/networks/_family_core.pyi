from collections.abc import Sequence

from nnbitgen.networks._family_kernel import Source

class Core(Source):
    def __init__(self, first: int, permutation: Sequence[int]) -> None: ...
