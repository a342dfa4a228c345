"""The one way in which git is started. It runs nothing of the repository's."""

from __future__ import annotations

import os
from collections.abc import Sequence

# No lock and no fresh index, no file monitor and no hooks.
GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")


def run_git(folder: str, arguments: Sequence[str], seconds: float, data: bytes = b"") -> bytes | None:
    """What git prints, or None if it fails or takes too long."""
    import subprocess

    argv = [*GIT, "-C", folder, *arguments]
    try:
        return subprocess.run(argv, input=data, capture_output=True, timeout=seconds, check=True).stdout
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


def ask_git(folder: str, arguments: Sequence[str], seconds: float) -> str | None:
    answer = run_git(folder, arguments, seconds)
    return None if answer is None else os.fsdecode(answer)


def without_filters(folder: str, seconds: float) -> list[str]:
    """Options that keep git from running the repository's filter programs when it compares files."""
    keys = ask_git(folder, ["config", "--name-only", "--get-regexp", r"^filter\."], seconds) or ""
    if "=" in keys:  # `-c` can't name such a filter, so git is made to refuse the question
        return ["--a-filter-cannot-be-turned-off"]
    return [option for key in keys.splitlines() for option in ("-c", f"{key}=")]
