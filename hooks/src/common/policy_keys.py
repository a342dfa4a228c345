"""Checks the part of a policy that a script uses. `guard.py check` validates the whole."""

from __future__ import annotations

from common.policy_shape import keys_of
from common.types import Any, Json


def known_keys(value: object, shape: Any, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= {*keys_of(shape), "comment"}:
        raise ValueError(
            f"policy.json: {place} takes only the keys {' '.join(keys_of(shape))}; guard.py check says more"
        )
    return value
