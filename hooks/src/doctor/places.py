"""Where the client would start, and how a program is run there."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from common.checkouts import worktrees_of
from common.places import project_dir, way_down


def folder_to_judge() -> str:
    """The one that the doctor is run in. A repository's copy that is run from outside judges that repository."""
    if os.environ.get("CLAUDE_PROJECT_DIR"):
        return start_dir()
    here = Path.cwd().resolve()
    top = way_down()[0]
    if any(map(here.is_relative_to, {start_dir()} | (set(worktrees_of(top)) - {top}))):
        return str(here)
    return start_dir()


def start_dir() -> str:
    """Where the client starts. It loads the project's shared settings from there alone."""
    return way_down()[-1]


def find_shell(name: str = "sh") -> str:
    """On Windows the client uses Git Bash, which lies beside git and is seldom on PATH. Empty if it is missing."""
    if sys.platform != "win32":
        return name
    above_git = Path(shutil.which("git") or "/").parents
    places = [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *(str(path / "bin" / "bash.exe") for path in above_git)]
    return next(filter(os.path.isfile, places), "")


def run(argv: list[str], stdin: str = "", timeout: float = 30, **environment: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "CLAUDE_PROJECT_DIR": start_dir(), **environment}
    try:
        return subprocess.run(argv, input=stdin, env=environment, cwd=start_dir(), timeout=timeout,
                              capture_output=True, encoding="utf-8", errors="replace", check=False)  # fmt: skip
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(argv, 127, "", type(error).__name__)


def shown(path: Path) -> str:
    return str(path.relative_to(project_dir()) if path.is_relative_to(project_dir()) else path)
