"""The team's rules, in words for the model."""

from __future__ import annotations

import json
from collections.abc import Iterator

from common.policy_shape import MATCHERS
from common.rule_layers import BUILT_IN_RULES, rules_after
from common.types import Json

VERBS = {"deny": "denied", "ask": "asks the user first", "advise": "advice"}


def layered_rules(policies: list[Json]) -> Iterator[tuple[str, str]]:
    """A name and a line for each rule that acts, and of which a policy says what or why."""
    rules = BUILT_IN_RULES
    for policy in policies:
        rules = rules_after(policy, rules)
    said = {one["id"] for policy in policies for one in policy.get("rules", ()) if one.keys() & {"action", "reason"}}
    for name, rule in rules.items():
        is_teams = name in said and rule | {"locked": True} != BUILT_IN_RULES.get(name, {}) | {"locked": True}
        if is_teams and rule.get("action") != "off" and not rule.get("observe"):
            yield f"rule {name}", describe_rule(rule)


def describe_rule(rule: Json) -> str:
    effect = VERBS.get(rule.get("action", ""), "built in")
    if rule.get("unless_approved"):
        effect += ", unless a person approves"
    matchers = {key: rule[key] for key in (*MATCHERS, "tools") if key in rule}
    line = f"Project rule {rule['id']} ({effect}): {rule.get('reason') or json.dumps(matchers)}"
    return f"{line} Owner: {rule['owner']}." if "owner" in rule else line
