"""The team's rules, in words for the model."""

from __future__ import annotations

import json
from collections.abc import Iterator

from common.policy_keys import one_or_more
from common.policy_shape import MATCHERS
from common.types import Json

VERBS = {"deny": "denied", "ask": "asks the user first", "advise": "advice"}


def layered_rules(policies: list[Json]) -> list[Json]:
    """The rules as the guard sees them: a later policy adjusts all but what is locked."""
    by_id: dict[str, Json] = {}
    locked: set[str] = set()
    built_ins_locked = False
    for policy in policies:
        trial = {"observe": policy["observe"]} if "observe" in policy else {}
        by_id |= {name: by_id[name] | trial for name in by_id.keys() - locked}
        for given in policy.get("rules", ()):
            name = given["id"]
            is_built_in = name not in by_id and given.keys().isdisjoint((*MATCHERS, "tools"))
            if name in locked or (is_built_in and built_ins_locked):
                continue
            by_id[name] = {"owner": policy.get("owner")} | trial | adjusted(by_id.get(name, {}), given)
        locked.update(name for name in by_id if policy.get("locked") or by_id[name].get("locked"))
        built_ins_locked |= bool(policy.get("locked"))
    return list(by_id.values())


def adjusted(earlier: Json, given: Json) -> Json:
    """Patterns add up, and any other key replaces the earlier one."""
    in_both = earlier.keys() & given.keys() & set(MATCHERS)
    return earlier | given | {key: one_or_more(earlier[key]) + one_or_more(given[key]) for key in in_both}


def rules(policies: list[Json]) -> Iterator[tuple[str, str]]:
    """A name and a line for each rule that acts. One that is off or only observed is no rule to the model."""
    for rule in layered_rules(policies):
        if rule.get("action") == "off" or rule.get("observe"):
            continue
        if "action" in rule or "reason" in rule:
            yield f"rule {rule['id']}", describe_rule(rule)


def describe_rule(rule: Json) -> str:
    effect = VERBS.get(rule.get("action", ""), "built in")
    if rule.get("unless_approved"):
        effect += ", unless a person approves"
    matchers = {key: rule[key] for key in (*MATCHERS, "tools") if key in rule}
    line = f"Project rule {rule['id']} ({effect}): {rule.get('reason') or json.dumps(matchers)}"
    return f"{line} Owner: {rule['owner']}." if rule["owner"] else line
