from nnbitgen._samplers.table import Entry

SAMPLERS: dict[str, Entry]
