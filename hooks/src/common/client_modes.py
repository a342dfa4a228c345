"""When the client shows nobody a question."""

from __future__ import annotations

import fnmatch

ATTENDED = "CLAUDE_CODE_SESSION_ATTENDED"  # 1, or 0 where nobody can answer a question
# In these modes, the client shows nobody a hook's question about a call that writes one of the paths below.
UNASKING_MODES = {"bypassPermissions": "bypass", "auto": "auto", "plan": "plan"}


CLIENT_PROTECTS = """.git .config/git .vscode .idea .husky .cargo .devcontainer .yarn .mvn .claude .bashrc .bash_*
    .profile .zshrc .zshenv .zprofile .zlogin .zlogout .envrc .gitconfig .gitmodules .npmrc .yarnrc* .pnp.*
    .pnpmfile.cjs bunfig.toml .bunfig.toml .bazel* .pre-commit-config.yaml lefthook.y*ml .lefthook.y*ml
    *-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json .mcp.json .claude.json"""


def client_protects(path: str) -> bool:
    parts = f"/{path.lower()}/".replace("/.claude/worktrees/", "/")
    likely = (name for name in CLIENT_PROTECTS.split() if name.partition("*")[0] in parts)  # few need compiling
    return any(fnmatch.fnmatchcase(parts, f"*/{name}/*") for name in likely)
