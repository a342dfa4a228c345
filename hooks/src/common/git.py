"""The one way in which git is started. It runs nothing of the repository's."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Sequence

# No lock and no fresh index, no file monitor and no hooks.
GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
OFFLINE = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}  # a partial clone would fetch what it lacks
# Any other question is refused. Of a command that can also write, only the form that reads is here.
QUESTIONS = r"""(?xs) (?:--literal-pathspecs\ )? (?!(?:(?!\ --\ ).)*\ --output) (?:
      (?: cat-file | check-ignore | diff-files | diff-index | diff-tree | for-each-ref | grep\ -le | log | ls-files
        | ls-tree | merge-base | rev-list | rev-parse | status ) \ .*
    | config\ (?:--bool\ |--name-only\ )?--get.* | hash-object\ (?:--no-filters\ )?--\ .* | pack-objects\ --stdout\ .*
    | symbolic-ref\ --short\ HEAD )"""


def run_git(top: str, words: Sequence[str], seconds: float, data: bytes = b"", may_write: bool = False) -> bytes | None:
    """What git prints, or None if it fails or takes too long."""
    import subprocess

    question = itertools.dropwhile(lambda word: word == "-c" or "=" in word, words)  # after its settings
    if not may_write and not re.fullmatch(QUESTIONS, " ".join(question)):
        return None
    argv, env = [*GIT, "-C", top, *words], os.environ | OFFLINE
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
