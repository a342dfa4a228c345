"""A log line, for a script that has not read the policy itself."""

from __future__ import annotations

from common.log import append_log
from common.policies import read_policies
from common.policy_keys import known_keys
from common.policy_layers import section_of
from common.policy_shape import POLICY_SHAPE
from common.types import Json


def log(name: str, key: Json, details: Json) -> None:
    try:
        policies = list(read_policies().values())
        known_keys(section_of(policies, "audit"), POLICY_SHAPE["audit"], "audit")
    except (OSError, ValueError, AttributeError):
        policies = None
    append_log(name, key, details, policies)
