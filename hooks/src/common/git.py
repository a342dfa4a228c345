"""The one way in which git is started. It runs nothing of the repository's."""

from __future__ import annotations

import os
from collections.abc import Sequence

from common.tables import names

# No lock and no fresh index, no file monitor and no hooks.
GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
OFFLINE = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}  # a partial clone would fetch what it lacks
# Any other is refused. Those of them that can also write are called only in their forms that read.
READING_COMMANDS = names("""cat-file check-ignore config diff-files diff-index diff-tree for-each-ref grep hash-object
    log ls-files ls-tree merge-base pack-objects rev-list rev-parse status symbolic-ref""")


def run_git(folder: str, words: Sequence[str], seconds: float, data: bytes = b"", *, also: str = "") -> bytes | None:
    """What git prints, or None if it fails or takes too long. `also` names one more command that may run."""
    import subprocess

    if next(word for word in words if word[0] != "-" and "=" not in word) not in (*READING_COMMANDS, also):
        raise RuntimeError("git may only be asked")
    argv, env = [*GIT, "-C", folder, *words], os.environ | OFFLINE
    try:
        return subprocess.run(argv, input=data, env=env, capture_output=True, timeout=seconds, check=True).stdout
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
