"""Tells whether a client that starts in a sub-folder is guarded."""

from __future__ import annotations

from pathlib import Path

from common.our_lines import is_in_repository, our_line
from common.places import managed_dir, user_dir
from common.settings_file import read_settings_file
from common.wording import printable
from install.wiring import hooks_in, script_of

PLUGIN = "guard-hooks"


def guards_every_project(path: Path) -> bool:
    """Whether these settings wire a central guard, or enable the plugin."""
    try:
        settings = read_settings_file(path)
        plugins = [name.partition("@")[0] for name, is_on in settings.get("enabledPlugins", {}).items() if is_on]
        lines = [our_line(hook["command"]) for hook in hooks_in(settings) if script_of(hook) == "guard"]
    except (OSError, ValueError, RecursionError, AttributeError, KeyError, TypeError):
        return False
    return PLUGIN in plugins or not all(map(is_in_repository, filter(None, lines)))


def turns_on(path: Path, switch: str) -> bool:
    try:
        return bool(read_settings_file(path).get(switch))
    except (OSError, ValueError, RecursionError):
        return False


def coverage() -> str:
    """The client loads a repository's hooks only when it starts at the root."""
    managed = Path(managed_dir())
    company = [managed / "managed-settings.json", *managed.glob("managed-settings.d/*.json")]
    user = Path(user_dir(), "settings.json")
    switches = [(path, "disableAllHooks") for path in company]
    if not any(map(guards_every_project, company)):  # only the company's own hooks outlast these
        switches += [(path, "allowManagedHooksOnly") for path in company]
        switches.append((user, "disableAllHooks"))
    for path, switch in switches:
        if turns_on(path, switch):
            return printable(f"Sub-folders are not covered on this machine, because {path} sets {switch}.")
    if any(map(guards_every_project, [user, *company])):
        return "Sub-folders are covered on this machine, by its central install."
    return "Sub-folders are not covered on this machine. To guard a client that starts in one: make install DEST=~"
