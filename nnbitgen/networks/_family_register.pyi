from nnbitgen.networks._family_kernel import Source

class Register(Source):
    def __init__(self, first: int, n: int, m: int) -> None: ...
