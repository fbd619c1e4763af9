from typing import ClassVar

from nnbitgen._stream.base import BufferedBitGenerator
from nnbitgen.networks import Network
from nnbitgen.networks._family import Family

class NetworkBitGenerator(BufferedBitGenerator):
    _network: ClassVar[Network]
    _family: ClassVar[Family | None]
