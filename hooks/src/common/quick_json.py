"""JSON."""

from __future__ import annotations

import _json
from collections.abc import Callable

from common.types import Any, Json


class JsonOptions:
    """Those of json.loads."""

    strict = True
    object_pairs_hook: Callable[[list[tuple[str, Any]]], Json] | None = None
    parse_float = parse_constant = float
    parse_int = int

    def __getattr__(self, hook: str) -> None:
        """Every other hook is unset, also one that a later Python adds, as 3.15 did with `array_hook`."""


def from_json(text: str, options: JsonOptions | None = None) -> Any:
    """json.loads, by its own scanner: the package around that imports `re`, and so takes a third of a call."""
    text = text.removeprefix("\ufeff").strip(" \t\r\n")
    try:
        value, end = _json.make_scanner(options or JsonOptions())(text, 0)  # type: ignore[arg-type]
    except (StopIteration, SystemError, RecursionError):  # it has no better errors until the package is imported
        end = -1
    if end != len(text):
        raise ValueError("not JSON")
    return value


def to_json(value: object) -> str:
    """json.dumps, of objects, strings and numbers."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{to_json(key)}:{to_json(value[key])}" for key in value) + "}"
    return _json.encode_basestring_ascii(value) if isinstance(value, str) else repr(value)
