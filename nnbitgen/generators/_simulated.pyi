from typing import ClassVar

from nnbitgen._stream.base import BufferedBitGenerator
from nnbitgen.networks import Network

class NetworkBitGenerator(BufferedBitGenerator):
    _network: ClassVar[Network]
