"""The client, the interpreter, the repository and the log."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from common.git import run_git
from common.our_lines import our_line
from common.places import runtime_dir
from doctor.findings import REINSTALL, Finding, Hook
from doctor.places import find_shell, run, shown, start_dir

OLDEST_CLIENT = "2.1.227"

OUR_STATE = r"\.claude/runtime/(?:(?:guard|tool-audit)(?:\.[\d.-]+)?\.jsonl(?:\.gz)?|approvals/[^/]+\.json)"
SHARED_SETTINGS = ".claude/settings.json"


def check_client() -> Iterator[Finding]:
    def numbers(version: str) -> list[int]:
        return [int(part) for part in version.split(".")]

    found = re.search(r"\d+\.\d+\.\d+", run([shutil.which("claude") or "claude", "--version"]).stdout)
    if found and numbers(found[0]) < numbers(OLDEST_CLIENT):
        problem = (
            f"version {found[0]} is older than {OLDEST_CLIENT}, and may ignore an ask, a redaction or a whole file"
        )
        yield Finding("error", "claude", problem, "update Claude Code")


def first_working(python: str) -> str:
    """The interpreter that a line ends up with, when it tries this one first."""
    test = "cd / && {} -IS -c 'import sys; sys.exit(sys.version_info < (3, 9))'"
    names = (python, "python3", "python", "py")
    return next((name for name in names if not run([find_shell(), "-c", test.format(name)]).returncode), "")


def check_interpreter(hooks: list[Hook]) -> Iterator[Finding]:
    def start_up(python: str) -> tuple[float, str]:
        began, output = time.perf_counter(), run([find_shell(), "-c", f"cd / && {python} -IS -c pass"]).stdout
        return (time.perf_counter() - began) * 1000, output

    lines = filter(None, (our_line(hook.command) for hook in hooks if hook.may_run))
    working = {named: first_working(named) for named in {line["python"] for line in lines}}
    for named, python in working.items():
        if "/" in named and python not in ("", named):
            problem = f"it no longer runs, so the hooks depend on the {python} on the client's PATH"
            yield Finding("advice", named, problem, REINSTALL)
    for python in filter(None, set(working.values())):
        (wired, output), (direct, _) = (
            min(start_up(name) for _ in range(3)) for name in (python, shlex.quote(sys.executable))
        )
        fix = f"put a real {python} before the version manager's shim on PATH"
        if output:
            yield Finding(
                "error", python, "it prints to stdout as it starts, which voids every decision", fix, fatal=True
            )
        elif wired > 2 * direct + 20:
            yield Finding(
                "advice", python, f"it starts in {wired:.0f} ms, not {direct:.0f}, which slows every call", fix
            )


def git(*arguments: str, stdin: str = "") -> str:
    """Outside a repository there is no answer."""
    return os.fsdecode(run_git(start_dir(), arguments, 30, os.fsencode(stdin)) or b"")


def git_paths(command: str, *arguments: str, stdin: str = "") -> list[str]:
    return git(command, "-z", *arguments, stdin=stdin).split("\0")[:-1]


def check_clones(hooks: list[Hook]) -> Iterator[Finding]:
    """Does a clone get both the wiring and the scripts? Wiring in settings.local.json is meant for one person."""
    scripts = sorted({f".claude/hooks/{hook.script}.py" for hook in hooks if hook.script and hook.scope == "project"})
    if not scripts:
        return
    ignored = git_paths("check-ignore", "--stdin", stdin="\0".join([SHARED_SETTINGS, *scripts]))
    fix = "stop ignoring it (git check-ignore -v shows the rule), and commit it"
    if SHARED_SETTINGS in ignored:
        yield Finding("error", SHARED_SETTINGS, "git ignores it, so nobody who clones is guarded", fix)
        return
    for path in ignored:
        problem = "git ignores it, so everyone who clones gets wiring that fails without it"
        yield Finding("error", path, problem, fix, fatal=path.endswith("/guard.py"))
    committed = git("cat-file", "blob", f"HEAD:./{SHARED_SETTINGS}")
    tracked = git_paths("ls-files", *scripts)
    for path in sorted(set(scripts) - {*tracked, *ignored}):
        if re.search(rf"(?:echo|from|import) {Path(path).stem}\b", committed):
            problem = "its wiring is committed and it is not, so that fails for everyone who clones"
            yield Finding("error", path, problem, f"git add {path}")


def check_runtime() -> Iterator[Finding]:
    folder = Path(runtime_dir())
    for path in git_paths("ls-files", ".claude/runtime"):
        if re.fullmatch(OUR_STATE, path):
            problem = "git tracks it, so this log or approval reaches everyone who clones"
            yield Finding("error", path, problem, f"git rm --cached {shlex.quote(path)}")
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    writable = all(os.access(path, os.W_OK) for path in (existing, *folder.glob("*.jsonl")))
    if not (existing.is_dir() and writable and shutil.disk_usage(existing).free):
        yield Finding(
            "error",
            shown(folder),
            "it can't be written, so nothing is logged",
            "make it a folder that you can write to",
        )


def last_real_run() -> str | None:
    for log in sorted(Path(runtime_dir()).glob("guard*.jsonl"), reverse=True):
        text = log.read_text("utf-8", "replace") if os.access(log, os.R_OK) else ""
        if times := re.findall(r'"time":"([\dTZ:-]+)","event":"PreToolUse"', text):
            return str(times[-1])
    return None
