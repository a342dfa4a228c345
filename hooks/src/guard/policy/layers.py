"""The rules in force, after each policy has had its say."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from common.places import project_dir, way_down
from common.policy_files import policy_files
from common.policy_shape import ACTIONS, MATCHERS
from common.types import Json
from guard.limits import PolicyError
from guard.policy.rule import Rule
from guard.policy.validation import nearest, parse_policy
from guard.rules.reasons import ASKING, BUILT_IN, DENYING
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
        self.by_id = {name: Rule({"id": name, "action": "ask", "reason": ASKING[name]}) for name in ASKING}
        self.by_id = {
            name: Rule({"id": name, "action": "deny", "reason": DENYING[name]}) for name in DENYING
        } | self.by_id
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
        defaults = {"owner": layer["owner"]} if "owner" in layer else {}
        if "observe" in layer:
            defaults["observe"] = layer["observe"]
            self.set_on_all("observe", layer["observe"])
        for index, given in enumerate(layer.get("rules", ())):
            self.add_rule(path, f"rules[{index}]", defaults, self.anchored(given, path))
        self.note_sections(path, layer)
        if layer.get("locked"):
            self.set_on_all("locked", True)
        self.layers[path] = layer
        return self

    def set_on_all(self, key: str, value: bool) -> None:
        for rule in self.rules:
            if not rule.is_locked:
                self.by_id[rule.id] = Rule(rule.given | {key: value}, rule.sources)

    def anchored(self, given: Json, path: str) -> Json:
        """In a repository, a policy's paths start at the folder that holds its .claude."""
        folder, in_claude, _ = portable(path).rpartition("/.claude/hooks/")
        if not in_claude or folder not in map(portable, way_down()) or folder == portable(self.project):
            return given
        above = posixpath.relpath(folder, portable(self.project))
        keys = given.keys() & {"reads", "writes"}
        return given | {key: [glob if glob[0] in "~/" else f"{above}/{glob}" for glob in given[key]] for key in keys}

    def add_rule(self, path: str, place: str, defaults: Json, given: Json) -> None:
        name = given["id"]
        if given.get("tools") == []:
            raise PolicyError(f"{place} ({name}).tools: is empty, so the rule could never fire")
        if name in self.by_id and self.by_id[name].is_locked:
            self.notes.append(f"{path} can't change {name}, which is locked")
        elif name in self.by_id:
            self.adjust(self.by_id[name], path, defaults, given)
        elif given.get("action") == "off" and not any(map(given.get, MATCHERS)):  # a teammate may lack that policy
            self.notes.append(f"{path} turns off {name}, which no policy here defines.{nearest(name, self.by_id)}")
        else:
            require_new_rule(given, place)
            self.by_id[name] = Rule(defaults | given, [path])

    def adjust(self, earlier: Rule, path: str, defaults: Json, given: Json) -> None:
        added = {key: earlier.patterns(key) + given[key] for key in given.keys() & {*MATCHERS, "except"}}
        rule = Rule(defaults | earlier.given | given | added, [*earlier.sources, path])
        self.by_id[rule.id] = rule
        is_weaker = ACTIONS.index(rule.action) > ACTIONS.index(earlier.action)
        if is_weaker or any(map(given.get, ("except", "tools", "observe", "unless_approved", "existing_only"))):
            self.loosened.append(f"{path} loosens {rule.id}")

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
