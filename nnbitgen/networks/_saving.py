"""Networks as JSON files."""

import json
import os
import secrets
import shutil
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NoReturn

from nnbitgen.networks._document import read_document
from nnbitgen.networks._inputs import exact
from nnbitgen.networks._network import Network, check_network


def from_document(document: Any) -> Network:
    return Network._assemble(*read_document(document))


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a network to a JSON file, which every later release can `load`.

    The file keeps every number exactly, and what `Network.start` needs to know. A file that
    is already there is replaced only once the new one is complete.
    """
    document = check_network(network).__getstate__()
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in document.items()]
    content = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    target = Path(path)
    if not target.is_file():
        target.write_bytes(content)
        return
    target = target.resolve()
    # Renaming would replace a file that we may not write to.
    target.open("ab").close()
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.touch(0o600)
        draft.write_bytes(content)
        shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"its numbers must be finite, not {name}")


def refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"it has the key {key!r:.40} twice")
        found[key] = value
    return found


def load(path: str | os.PathLike[str]) -> Network:
    """Read a network that `save` wrote.

    Raises
    ------
    ValueError
        If the file is damaged, holds something else, or comes from a later release.
    """
    content = Path(path).read_bytes()
    try:
        document = json.loads(
            content,
            parse_float=lambda text: exact(Decimal(text), "its numbers"),
            parse_constant=refuse_constant,
            object_pairs_hook=refuse_repeats,
        )
        return from_document(document)
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ValueError(f"cannot load {path}: it is not valid JSON ({error})") from error
    except InvalidOperation as error:
        raise ValueError(f"cannot load {path}: a number's exponent is out of range") from error
    except (TypeError, ValueError) as error:
        raise ValueError(f"cannot load {path}: {error}") from error
