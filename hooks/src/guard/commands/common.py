"""What the commands have in common."""

from __future__ import annotations

import os

from common.places import managed_dir, project_dir, user_dir
from common.policy_files import is_our_script, policy_files
from common.wording import printable
from guard.policy.layers import Policy
from guard.text.fields import json_object
from guard.text.paths import portable
from guard.text.values import without_marks
from guard.tools.client import trace_call
from guard.trace.trace import Trace
from guard.world.disk import read_text
from guard.world.world import World


def policy_with(draft: str | None) -> Policy:
    """A draft stands in for the project's own policy."""
    paths = policy_files()
    first = sum(path.startswith(os.path.realpath(managed_dir())) for path in paths)
    paths[first:first] = [path for path in plugin_policies() if path not in paths]
    if draft:
        own = os.path.realpath(os.path.join(project_dir(), ".claude", "hooks"))
        paths = [*(path for path in paths if os.path.dirname(path) != own), draft]
    return Policy.load(paths, project_dir())


def plugin_policies() -> list[str]:
    """Those that a company ships in its fork of the plugin, whose own copy of the guard reads them."""
    enabled = json_object(read_text(portable(os.path.join(user_dir(), "settings.json")))).get("enabledPlugins", {})
    installed = json_object(read_text(portable(os.path.join(user_dir(), "plugins", "installed_plugins.json"))))
    installs = [one for name, some in installed.get("plugins", {}).items() if enabled.get(name) for one in some]
    folders = [os.path.realpath(os.path.join(one["installPath"], "hooks")) for one in installs]
    ours = (folder for folder in folders if is_our_script(os.path.join(folder, "guard.py")))
    return list(filter(os.path.isfile, (os.path.join(folder, "policy.json") for folder in ours)))


def say(text: str) -> None:
    """Print a line that may quote a command or a policy."""
    print(printable(without_marks(text, "<unknown>")))


def trace_of(text: str, world: World, tool: str = "Bash", cwd: str = "") -> Trace:
    """The text is the tool's input as JSON, or else its command."""
    given = json_object(text) or {"command": text}
    return trace_call({"tool_name": tool, "tool_input": given, "cwd": cwd}, world)
