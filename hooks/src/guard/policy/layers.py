"""The rules in force, after each policy has had its say."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from common.built_in_rules import BUILT_IN
from common.places import project_dir, way_down
from common.policy_files import policy_files
from common.policy_shape import ACTIONS, MATCHERS
from common.rule_layers import BUILT_IN_RULES, only_turns_off, rules_after
from common.types import Json
from guard.limits import PolicyError
from guard.policy.rule import Rule
from guard.policy.validation import nearest, parse_policy
from guard.text.paths import portable


def policy_or_fault() -> Policy | PolicyError:
    try:
        return Policy.load(policy_files(), project_dir())
    except PolicyError as error:
        return error


def layers_of(policy: object) -> list[Json] | None:
    return list(policy.layers.values()) if isinstance(policy, Policy) else None


class Policy:
    """The built-in rules, as each policy in turn adds to them and adjusts them."""

    def __init__(self, project: str = "") -> None:
        self.project = project
        self.layers: dict[str, Json] = {}
        self.by_id = {name: Rule(given) for name, given in BUILT_IN_RULES.items()}
        self.notes: list[str] = []  # what a policy asks for in vain
        self.loosened: list[str] = []

    @property
    def rules(self) -> list[Rule]:
        return list(self.by_id.values())

    @classmethod
    def load(cls, paths: Iterable[str], project: str) -> Policy:
        policy = cls(project)
        for path in paths:
            try:
                with open(path, "rb") as file:
                    policy.add(path, file.read())
            except (OSError, PolicyError) as cause:
                error = PolicyError(f"{path}: {getattr(cause, 'strerror', cause)}")
                error.path = path
                raise error from None
        return policy

    def add(self, path: str, data: bytes) -> Policy:
        layer = parse_policy(data)
        layer["rules"] = [self.anchored(given, path) for given in layer.get("rules", ())]
        sources = {rule.id: list(rule.sources) for rule in self.rules}
        for index, given in enumerate(layer["rules"]):
            if self.takes_rule(path, f"rules[{index}]", given):
                sources.setdefault(given["id"], []).append(path)
        self.note_sections(path, layer)
        rules = rules_after(layer, {rule.id: rule.given for rule in self.rules})
        self.by_id = {name: Rule(given, sources[name]) for name, given in rules.items()}
        self.layers[path] = layer
        return self

    def anchored(self, given: Json, path: str) -> Json:
        """In a repository, a policy's paths start at the folder that holds its .claude."""
        folder, in_claude, _ = portable(path).rpartition("/.claude/hooks/")
        if not in_claude or folder not in map(portable, way_down()) or folder == portable(self.project):
            return given
        above = posixpath.relpath(folder, portable(self.project))
        keys = given.keys() & {"reads", "writes"}
        return given | {key: [glob if glob[0] in "~/" else f"{above}/{glob}" for glob in given[key]] for key in keys}

    def takes_rule(self, path: str, place: str, given: Json) -> bool:
        """Whether a policy has a say in this rule. Notes what it asks in vain, and what it loosens."""
        name = given["id"]
        earlier = self.by_id.get(name)
        if given.get("tools") == []:
            raise PolicyError(f"{place} ({name}).tools: is empty, so the rule could never fire")
        if earlier and earlier.is_locked:
            self.notes.append(f"{path} can't change {name}, which is locked")
            return False
        if not earlier and only_turns_off(given):
            self.notes.append(f"{path} turns off {name}, which no policy here defines.{nearest(name, self.by_id)}")
            return False
        if not earlier:
            require_new_rule(given, place)
        elif loosens(given, earlier):
            self.loosened.append(f"{path} loosens {name}")
        return True

    def note_sections(self, path: str, layer: Json) -> None:
        earlier = self.layers.values()
        for name in sorted(layer.keys() & {"audit", "redact", "undo"}):
            if any(one.get("locked") for one in earlier):
                self.notes.append(f"{path} can't change the section {name}, which is locked")
            elif any(name in one for one in earlier):
                self.loosened.append(f"{path} changes the section {name}")


def require_new_rule(given: Json, place: str) -> None:
    name = given["id"]
    if not any(map(given.get, MATCHERS)) and not {"tools", "action"} <= given.keys():
        fault = f'"{name}" is no built-in rule, and has none of {", ".join(MATCHERS)}.'
        raise PolicyError(f"{place}: {fault}{nearest(name, BUILT_IN)}")
    if "action" not in given:
        raise PolicyError(f'{place} ({name}): needs "action"')
    if given.get("existing_only") and not given.get("writes"):
        raise PolicyError(f'{place} ({name}): "existing_only" narrows "writes", which the rule lacks')


def loosens(given: Json, earlier: Rule) -> bool:
    is_weaker = ACTIONS.index(given.get("action", earlier.action)) > ACTIONS.index(earlier.action)
    return is_weaker or any(map(given.get, ("except", "tools", "observe", "unless_approved", "existing_only")))
