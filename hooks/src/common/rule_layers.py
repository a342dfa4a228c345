"""The rules, as each policy in turn adds to them and adjusts them."""

from __future__ import annotations

from common.built_in_rules import BUILT_IN, DENYING
from common.policy_shape import MATCHERS, one_or_more
from common.types import Json

BUILT_IN_RULES: dict[str, Json] = {
    name: {"id": name, "action": "deny" if name in DENYING else "ask", "reason": BUILT_IN[name]} for name in BUILT_IN
}


def rules_after(policy: Json, earlier: dict[str, Json]) -> dict[str, Json]:
    """By id. Patterns add up, any other key replaces the earlier one, and what is locked stays as it is."""
    trial = {key: policy[key] for key in policy.keys() & {"observe"}}
    defaults = {key: policy[key] for key in policy.keys() & {"observe", "owner"}}
    rules = {name: rule if rule.get("locked") else rule | trial for name, rule in earlier.items()}
    for given in policy.get("rules", ()):
        rule = rules.get(given["id"], {})
        if rule.get("locked") or (not rule and only_turns_off(given)):
            continue
        adding = given.keys() & rule.keys() & {*MATCHERS, "except"}
        added = {key: one_or_more(rule[key]) + one_or_more(given[key]) for key in adding}
        rules[given["id"]] = defaults | rule | given | added
    return {name: rule | {"locked": True} for name, rule in rules.items()} if policy.get("locked") else rules


def only_turns_off(given: Json) -> bool:
    """Such a rule may be meant for a policy that a teammate has, and this machine has not."""
    return given.get("action") == "off" and not any(map(given.get, MATCHERS))
