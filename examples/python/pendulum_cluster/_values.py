"""Python's values as the engine's JSON, and back. src/bridge/values.ts is the other end."""

import json
import os
import re
from collections.abc import Mapping

import numpy as np

from ._records import Record


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    raise TypeError(f"{value!r} is of type {type(value).__name__}; it must be a number, text, a list or a dict")


_to_json = json.JSONEncoder(allow_nan=False, default=_plain, separators=(",", ":")).encode
_from_json = json.JSONDecoder(object_hook=Record).raw_decode


def to_text(value: object) -> str:
    """As a file would have it."""
    return json.dumps(value, default=_plain, ensure_ascii=False)


def encode(value: object) -> bytes:
    try:
        return _to_json(value).encode()
    except ValueError:
        # The engine knows where a number that is not finite may stand, and names the field where it may not.
        named = json.loads(to_text(value), parse_constant=lambda name: {"$number": name})
        return _to_json(named).encode()


# A key, which no quote within a text can be mistaken for the end of, and a whole number.
_WHOLE = re.compile(rb'(?<![\\:,\[{])":-?\d+(?=[,}])')
_COUNTED = tuple(
    b'"id "sample "tick "pendulum Pendulum "parent "number "run "seed "priority "count Count Cycles Revision'.split()
)


def with_floats(text: bytes) -> bytes:
    """JSON writes 0.0 as 0. Left so, a state at rest would make an array of integers, which cuts what is put in it."""
    return _WHOLE.sub(lambda whole: whole[0] + (b"" if text.endswith(_COUNTED, 0, whole.start()) else b".0"), text)


def decode(text: bytes, doubles: bytes) -> object:
    if b'{"$' not in text:
        return _from_json(text.decode())[0]
    numbers = np.frombuffer(doubles)

    def revive(fields: dict[str, object]) -> object:
        match fields:
            case {"$doubles": [int(start), int(end)]}:
                return numbers[start:end].copy()
            case {"$number": str(name)}:
                return float(name)
        return Record(fields)

    return json.loads(text, object_hook=revive)
