"""When the client shows nobody a question."""

from __future__ import annotations

import re

# In these modes, the client shows nobody a hook's question about a call that writes one of the paths below.
UNASKING_MODES = {"bypassPermissions": "bypass", "auto": "auto", "plan": "plan"}


CLIENT_PROTECTS = """.git .config/git .vscode .idea .husky .cargo .devcontainer .yarn .mvn .claude .bashrc .bash_*
    .profile .zshrc .zshenv .zprofile .zlogin .zlogout .envrc .gitconfig .gitmodules .npmrc .yarnrc* .pnp.*
    .pnpmfile.cjs bunfig.toml .bunfig.toml .bazel* .pre-commit-config.yaml lefthook.y*ml .lefthook.y*ml
    *-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json .mcp.json .claude.json"""


def client_protects(text: str) -> bool:
    """Whether a path, or a command, names one of those."""
    names = "|".join(map(re.escape, CLIENT_PROTECTS.split())).replace(r"\*", r"[\w.-]*")
    return bool(re.search(rf"(?<![\w.-])(?:{names})(?![\w.-])(?!(?<=\.claude)/worktrees/)", text.lower()))
