"""Reads the policies, as far as the scripts other than the guard need them."""

from __future__ import annotations

import json

from common.policy_files import policy_files
from common.policy_keys import known_keys
from common.types import Json


def read_policies() -> dict[str, Json]:
    """Each policy, by its path. `guard.py check` is what validates the whole of one."""
    policies = {}
    for path in policy_files():
        with open(path, "rb") as file:
            try:
                policy = json.loads(file.read())
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{path} is not JSON in UTF-8: {error}") from None
        keys = "version owner locked observe rules audit redact context verify undo"
        policies[path] = known_keys(policy, keys, "the top level")
    return policies
