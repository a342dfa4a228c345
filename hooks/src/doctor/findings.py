"""What the doctor finds, and the hooks that it finds it in."""

from __future__ import annotations

import re
import shlex
from typing import NamedTuple

from common.our_lines import is_in_repository, our_line
from common.places import is_central
from common.types import Json
from doctor.client import TOOL_EVENTS

REINSTALL = "run install.py again"
COVER_SUB_FOLDERS = "start the client at the repository's root, or cover every folder with make install DEST=~"

# For each of our scripts: the events that it needs, and tools that its matchers must take.
NEEDS = {
    "guard": {"PreToolUse": "Bash PowerShell Monitor Read Write Edit NotebookEdit Grep mcp__a__b"},
    "audit": {"PostToolUse": "Bash Write Edit", "PostToolUseFailure": "Bash"},
    "redact": {"PreToolUse": "Bash Monitor Write Edit WebFetch mcp__a__b", "PostToolUse": "Bash Read Grep mcp__a__b"},
    "context": {"SessionStart": "startup resume clear compact", "SubagentStart": "Explore", "UserPromptSubmit": "-"},
    "verify": {"SessionStart": "startup", "Stop": "-"},
    "undo": dict.fromkeys(TOOL_EVENTS[:3], "Bash PowerShell Monitor Write Edit NotebookEdit mcp__a__b"),
}


class Finding(NamedTuple):
    level: str  # error or advice
    place: str
    problem: str  # with its consequence
    fix: str
    fatal: bool = False  # the guard protects nothing


class Hook(NamedTuple):
    place: str
    event: str
    matcher: str
    entry: Json
    scope: str = "project"
    plugin_root: str = ""

    @property
    def command(self) -> str:
        return (
            shlex.join([self.entry["command"], *self.entry["args"]]) if "args" in self.entry else self.entry["command"]
        )

    @property
    def script(self) -> str:
        """Which of our scripts it runs, if any."""
        match = our_line(self.command)
        return match["script"] if match and match["script"] in NEEDS else ""

    @property
    def fails_closed(self) -> bool:
        return self.entry.get("onFailure") == "block" or self.exits_2_on_failure

    @property
    def exits_2_on_failure(self) -> bool:
        if self.script and " && exit" in self.command:
            return set(re.findall(r"\bexit (\d+)", self.command)) == {"2"}
        return bool(re.search(r"\|\|\s*exit 2\s*$", self.command))

    @property
    def is_repositorys(self) -> bool:
        """It is wired by the repository, or runs the repository's script."""
        return self.scope in ("project", "local") or self.runs_repositorys_script

    @property
    def runs_repositorys_script(self) -> bool:
        line = our_line(self.command)
        return line is not None and is_in_repository(line)

    @property
    def may_run(self) -> bool:
        """Whoever runs a repository's doctor trusts that repository. A central copy may be run in any clone."""
        return bool(self.script) and not (is_central() and self.is_repositorys)
