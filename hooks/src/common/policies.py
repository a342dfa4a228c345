"""Reads the policies, as far as the scripts other than the guard need them."""

from __future__ import annotations

import json

from common.policy_files import policy_files
from common.policy_keys import known_keys
from common.policy_shape import POLICY_SHAPE
from common.types import Json


def read_policy(path: str) -> Json:
    """`guard.py check` is what validates the whole of it."""
    with open(path, "rb") as file:
        try:
            return known_keys(json.loads(file.read()), POLICY_SHAPE, "the top level")
        except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
            raise ValueError(f"{path} is not JSON in UTF-8: {error}") from None


def read_policies() -> dict[str, Json]:
    return {path: read_policy(path) for path in policy_files()}
