"""Checks the part of a policy that a script uses. `guard.py check` validates the whole."""

from __future__ import annotations

from common.types import Json


def known_keys(value: object, keys: str, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= {*keys.split(), "comment"}:
        raise ValueError(f"policy.json: {place} takes only the keys {keys}; guard.py check says more")
    return value


def one_or_more(value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(one, str) for one in values):
        raise ValueError("policy.json: expected text or a list of texts; guard.py check says where")
    return values
