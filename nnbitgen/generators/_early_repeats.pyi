from nnbitgen.networks import Network
from nnbitgen.networks._inputs import Bits

def check_start(network: Network, x: Bits) -> None: ...
