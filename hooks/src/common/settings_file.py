"""Reads one of the client's settings files."""

from __future__ import annotations

import json
from pathlib import Path

from common.types import Any, Json


def no_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice in one object, and only the last counts")
    return dict(pairs)


def read_settings_file(path: Path) -> Json:
    """As the client reads it: JSON in UTF-8."""
    text = path.read_text("utf-8-sig").strip() if path.exists() else ""
    value = json.loads(text or "{}", object_pairs_hook=no_repeats, parse_constant=int)
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value
