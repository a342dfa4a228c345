"""The strings and objects in a JSON value."""

from __future__ import annotations

import json
from collections.abc import Iterator

from common.types import Json


def strings(value: object, *, keys: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        value = [*value.values(), *value] if keys else list(value.values())
    if isinstance(value, list):
        for one in value:
            yield from strings(one, keys=keys)
    elif isinstance(value, str):
        yield value


def objects(value: object) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for one in value:
            yield from objects(one)


def json_object(text: str) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
