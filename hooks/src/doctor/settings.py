"""Reads the settings as the client does."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from common.places import in_main_checkout, managed_dir, user_dir, way_down
from common.settings_file import read_settings_file
from common.types import Json
from common.wording import closest
from doctor.client import BLOCKING_EVENTS, HOOK_FIELDS, OTHER_EVENTS
from doctor.findings import Finding, Hook
from doctor.places import shown, start_dir

MANAGED_SWITCHES = ("allowManagedHooksOnly", "strictPluginOnlyCustomization")  # ignored in any other file
SPARED_SCOPES = {  # whose hooks still run when a switch is set
    "allowManagedHooksOnly": ("managed",),
    "strictPluginOnlyCustomization": ("managed", "plugin"),
    "disableAllHooks": ("managed",),
}
MODES_WITHOUT_HOOKS = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")  # variables for --bare and --safe-mode


class Switch(NamedTuple):
    """A setting or variable that can turn hooks off."""

    key: str
    place: str
    scope: str
    is_on: bool

    @property
    def spared_scopes(self) -> tuple[str, ...]:
        if (self.key, self.scope) == ("disableAllHooks", "managed"):
            return ()
        return SPARED_SCOPES.get(self.key, ())


def settings_files() -> dict[Path, str]:
    """Each file and its scope, the strongest last."""
    user, project = Path(user_dir()), Path(start_dir(), ".claude")
    managed = Path(managed_dir())
    files = {user / "settings.json": "user"}
    if project.resolve() != user:
        files[project / "settings.json"] = "project"
    files[project / "settings.local.json"] = "local"
    files[Path(in_main_checkout(way_down()[0]), ".claude", "settings.local.json")] = "local"
    files |= dict.fromkeys(
        [managed / "managed-settings.json", *sorted(managed.glob("managed-settings.d/*.json"))], "managed"
    )
    return {path: scope for path, scope in files.items() if path.exists()}


def read_settings(findings: list[Finding]) -> list[Hook]:
    """The command hooks that the client would load."""
    hooks: list[Hook] = []
    plugins: Json = {}
    switches = {name: Switch(name, "the environment", "", is_set(os.environ.get(name))) for name in MODES_WITHOUT_HOOKS}
    for path, scope in settings_files().items():
        settings, wired = read_one_file(path, scope, findings)
        hooks += wired
        switches |= {key: Switch(key, shown(path), scope, is_on) for key, is_on in switches_in(settings, scope)}
        if isinstance(settings.get("enabledPlugins"), dict):
            plugins |= settings["enabledPlugins"]
    if "managed" in settings_files().values():
        problem = "settings from a server or from MDM, which the doctor can't see, would replace these whole"
        findings.append(Finding("advice", managed_dir(), problem, "see /status in the client for the source in force"))
    for name in filter(plugins.get, plugins):
        hooks += plugin_hooks(name)
    for switch in switches.values():
        if switch.is_on:
            hooks = switched_off(hooks, switch, findings)
    return hooks


def read_one_file(path: Path, scope: str, findings: list[Finding]) -> tuple[Json, list[Hook]]:
    try:
        settings = read_settings_file(path)
        return settings, [hook._replace(scope=scope) for hook in hooks_in(settings, shown(path), findings)]
    except (OSError, ValueError, RecursionError) as error:
        problem = f"{error}. The client drops hooks in such a file"
        fix = "correct the file first; other errors may follow from it"
        findings.append(Finding("error", shown(path), problem, fix))
        return {}, []


def switched_off(hooks: list[Hook], switch: Switch, findings: list[Finding]) -> list[Hook]:
    """The hooks that are left to examine. A switch that spares a guard is no error."""
    spared = [hook for hook in hooks if hook.scope in switch.spared_scopes]
    if any(hook.script == "guard" for hook in spared):
        return spared
    problem = f"{switch.key} is set, so no hook here runs"
    findings.append(Finding("error", switch.place, problem, f"remove {switch.key}", fatal=True))
    return hooks


def plugin_hooks(name: str) -> list[Hook]:
    """Our own hooks in an enabled plugin. One that is not installed for this folder, or can't be read, has none."""
    try:
        installs = read_settings_file(Path(user_dir(), "plugins", "installed_plugins.json"))["plugins"][name]
        root = next(one["installPath"] for one in installs if one.get("projectPath", start_dir()) in way_down())
        hooks = list(hooks_in(read_settings_file(Path(root, "hooks", "hooks.json")), f"plugin {name}", []))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, StopIteration):
        return []
    return [hook._replace(scope="plugin", plugin_root=root) for hook in hooks if hook.script]


def is_set(variable: object) -> bool:
    return str(variable).strip().lower() in ("1", "true", "yes", "on")


def switches_in(settings: Json, scope: str) -> Iterator[tuple[str, bool]]:
    """Each setting here that decides whether hooks run, and whether it turns them off."""
    for key, value in settings.items():
        if key == "env" and isinstance(value, dict) and scope in ("user", "managed"):  # a project may not set these
            yield from ((name, is_set(value[name])) for name in MODES_WITHOUT_HOOKS if name in value)
        elif key == "disableAllHooks" or (key in MANAGED_SWITCHES and scope == "managed"):
            if not isinstance(value, list):
                yield key, bool(value)
            elif "hooks" in value:  # lists add up, so one without it lifts nothing
                yield key, True


def hooks_in(settings: Json, file: str, findings: list[Finding]) -> Iterator[Hook]:
    events = settings.get("hooks", {})
    if not isinstance(events, dict):
        raise ValueError('"hooks" must be an object')
    for event, groups in events.items():
        if event not in BLOCKING_EVENTS + OTHER_EVENTS:
            problem = f"{event} is not an event, so its hooks never run; an older client drops every hook in the file"
            fix = f"use {closest(event, BLOCKING_EVENTS + OTHER_EVENTS, 0.5) or 'an event that the client has'}"
            findings.append(Finding("error", f"{file}: {event}", problem, fix))
            continue
        if not isinstance(groups, list) or not all(map(is_group, groups)):
            raise ValueError(f'{event} must be a list of {{"matcher": "...", "hooks": [...]}}')
        for index, group in enumerate(groups):
            place = f"{file}: {event}[{index}]"
            if "onFailure" in group:
                problem = "onFailure is ignored on a matcher group, so a failing hook lets the call run"
                findings.append(Finding("error", place, problem, 'move it beside "command"'))
            for entry in group["hooks"]:
                if fault := fault_in_entry(entry):
                    raise ValueError(f"{event}[{index}] {fault}")
                if entry["type"] == "command":
                    yield Hook(place, event, group.get("matcher", ""), entry)


def is_group(group: object) -> bool:
    return (
        isinstance(group, dict) and isinstance(group.get("hooks"), list) and isinstance(group.get("matcher", ""), str)
    )


def fault_in_entry(entry: object) -> str:
    if not isinstance(entry, dict) or str(entry.get("type")) not in HOOK_FIELDS:
        return f'needs a "type": {", ".join(HOOK_FIELDS)}'
    if not isinstance(entry.get(HOOK_FIELDS[entry["type"]]), str):
        return f'needs a "{HOOK_FIELDS[entry["type"]]}"'
    if entry.get("onFailure", "block") not in ("block", "continue"):
        return 'has an "onFailure" that is neither "block" nor "continue"'
    if type(entry.get("timeout", 1)) not in (int, float) or entry.get("timeout", 1) <= 0:
        return 'has a "timeout" that is not a number of seconds'
    if not isinstance(entry.get("args", []), list) or not all(isinstance(word, str) for word in entry.get("args", [])):
        return 'has "args" that are not a list of strings'
    return ""


def listed_names(matcher: str) -> list[str]:
    """A matcher of plain words is a list of exact names. Any other is a regex."""
    return re.split(r"\s*[|,]\s*", matcher.strip()) if re.fullmatch(r"[\w\-, |]+", matcher) else []


def takes(matcher: str, name: str) -> bool:
    if matcher in ("", "*") or name == "-":
        return True
    try:
        return name in listed_names(matcher) if listed_names(matcher) else bool(re.search(matcher, name))
    except re.error:
        return False
