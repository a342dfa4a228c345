"""Checks how our own hooks are wired."""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from common.places import HERE, project_dir, user_dir, way_down
from common.policy_files import holds_our_policy, policy_files, repository_hooks
from common.types import Json
from common.wording import first_few
from doctor.findings import COVER_SUB_FOLDERS, NEEDS, REINSTALL, Finding, Hook
from doctor.places import run, shown, start_dir
from doctor.probes import Prober, scripts_folder
from doctor.settings import takes


def check_ours(prober: Prober) -> Iterator[Finding]:
    policy = policy_sections()
    for script in NEEDS:
        if any(hook.script == script for hook in prober.hooks):
            yield from check_wiring(prober, script, NEEDS[script])
        elif script in ("guard", "audit") or script in policy.keys() - {"verify"}:
            yield unwired(script, has_section=script in policy)
    for path in policy_files():
        yield from check_checks(Path(path), [hook for hook in prober.hooks if hook.script == "verify"])


def check_checks(policy: Path, hooks: list[Hook]) -> Iterator[Finding]:
    """Does one of these lines of verify.py run this policy's checks?"""
    checks = sections_in(policy).get("verify")
    if not checks:
        return
    events = {hook.event for hook in hooks if runs_checks_in(hook, policy.parent)}
    if not events:
        yield checks_left_out(policy, has_verify=bool(hooks))
    elif '"when": "batch"' in json.dumps(checks) and "PostToolBatch" not in events:
        yield Finding("error", shown(policy.with_name("verify.py")), "verify.py never sees PostToolBatch", REINSTALL)


def runs_checks_in(hook: Hook, folder: Path) -> bool:
    """Each copy runs the checks beside it. A central one runs the user's too, if the user has no copy."""
    if Path(scripts_folder(hook)).resolve() == folder:
        return True
    is_users = folder == Path(user_dir(), "hooks").resolve()
    return is_users and not hook.is_repositorys and not (folder / "verify.py").exists()


def checks_left_out(policy: Path, *, has_verify: bool) -> Finding:
    owner = policy.parent.parent.parent
    if str(owner) in way_down()[:-1] and policy.with_name("verify.py").exists():
        problem = "its checks do not run in a client started here, because only its own wiring runs them"
        return Finding("advice", shown(policy), problem, f"start the client in {owner}")
    problem = "verify.py is not wired beside this policy, so its checks do not run"
    fix = f"run install.py with --with verify, for {policy.parent}"
    return Finding("advice" if has_verify else "error", shown(policy), problem, fix)


def unwired(script: str, *, has_section: bool) -> Finding:
    place, problem = f".claude/hooks/{script}.py", f"{script}.py is not wired"
    if script == "guard":
        fix = COVER_SUB_FOLDERS if start_dir() != project_dir() else "run install.py on this repository, or on ~"
        return Finding("error", start_dir(), f"{problem}, so nothing is guarded in a client started here", fix, True)
    if script == "audit":
        return Finding("error" if has_section else "advice", place, f"{problem}, so no call is logged", REINSTALL)
    fix = f"{REINSTALL}, with --with {script}"
    if start_dir() != project_dir():  # the repository's own wiring is not loaded here
        fix = f"{COVER_SUB_FOLDERS} WITH={script}"
    return Finding("error", place, f"{problem}, so its policy section does nothing", fix)


def check_wiring(prober: Prober, script: str, needs: dict[str, str]) -> Iterator[Finding]:
    for event, subjects in needs.items():
        hooks = prober.wired(script, event)
        if missed := [name for name in subjects.split() if not any(takes(hook.matcher, name) for hook in hooks)]:
            what = f"{event} for {', '.join(missed)}" if hooks else event
            problem = f"{script}.py never sees {what}"
            yield Finding("error", f".claude/hooks/{script}.py", problem, REINSTALL, script == "guard")
    for hook in prober.hooks:
        if hook.script == script:
            yield from check_entry(hook)
    for hook in prober.wired(script, next(iter(needs))):
        yield from check_script(prober, hook)


def check_script(prober: Prober, hook: Hook) -> Iterator[Finding]:
    name, fatal = f"{hook.script}.py", hook.script == "guard"
    path = Path(scripts_folder(hook), name)
    if hook.script in ("guard", "redact") and not blocks_on_failure(hook):
        problem = "it needs exit 2 on every failure, onFailure block and 10 s or more"
        yield Finding("error", hook.place, f"{name} can fail open: {problem}", REINSTALL, fatal)
    if hook.may_run:
        probe = getattr(prober, f"probe_{hook.script}", prober.probe_start)
        if problem := probe(hook):
            fix = f"mend that, or {REINSTALL}"
            yield Finding("error", shown(path), f"{name} does not work as wired: {problem}", fix, fatal)
    elif not path.is_file():
        yield Finding("error", shown(path), f"{name} is wired and missing", REINSTALL, fatal)
    else:
        problem = "the repository's scripts were not run, so they are not known to work"
        yield Finding("advice", shown(path.parent), problem, "if you trust it, run its own doctor.py")


def check_entry(hook: Hook) -> Iterator[Finding]:
    """What a probe can't show, because it lies in how the client runs the line."""
    name, fatal = f"{hook.script}.py", hook.script == "guard"
    for key in ("async", "asyncRewake"):
        if hook.entry.get(key):
            problem = f'"{key}" is set, so the client does not wait for {name}'
            yield Finding("error", hook.place, problem, f'remove "{key}"', fatal)
    if "if" in hook.entry:
        yield Finding("error", hook.place, f'"if" is set, so {name} misses calls', 'remove "if"', fatal)
    if hook.entry.get("shell", "bash") != "bash":
        yield Finding("error", hook.place, f"the line of {name} needs a POSIX shell", 'remove "shell"', fatal)
    if hook.script == "undo" and hook.fails_closed:
        yield Finding("error", hook.place, f"a failure of {name} would block calls", REINSTALL)
    if hook.scope == "user" and hook.runs_repositorys_script:
        problem = f"{name} is wired for every project, and fails in each that lacks it"
        yield Finding("error", hook.place, problem, "run install.py on your home folder")


def blocks_on_failure(hook: Hook) -> bool:
    entry = hook.entry
    in_time = entry.get("timeout", 600) >= 10
    return in_time and hook.exits_2_on_failure and entry.get("onFailure") == "block"


def hand_over_bytecode() -> None:
    """What root's probes leave goes to the hooks' owner, who could otherwise neither use nor delete it."""
    cache = Path(HERE, "__pycache__")
    if sys.platform == "win32" or os.geteuid() != 0 or cache.is_symlink():
        return
    owner = os.stat(HERE)
    bytecode = [path for script in NEEDS for path in cache.glob(f"{script}.*.pyc")]
    for path in (cache, cache / ".gitignore", *bytecode):
        with contextlib.suppress(OSError):  # not there, or read-only
            if path.lstat().st_uid == 0:
                os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def sections_in(policy: Path) -> Json:
    """A broken policy shows in the guard's probe."""
    try:
        return {**json.loads(policy.read_bytes())}
    except (OSError, ValueError, TypeError, RecursionError):
        return {}


def policy_sections() -> Json:
    return {name: section for path in policy_files() for name, section in sections_in(Path(path)).items()}


def check_loosened(hooks: list[Hook]) -> Iterator[Finding]:
    """What a repository's policy takes from the rules before it, as a guard that may be run tells it."""
    folders = [scripts_folder(hook) for hook in hooks if hook.script == "guard" and hook.may_run]
    guard = os.path.join(next(iter(folders), HERE), "guard.py")
    loosened: dict[str, list[str]] = {}
    said = run([sys.executable, "-IS", guard, "rules"]).stdout
    for path, rule in re.findall(r"(?m)^note: (.+) loosens (\S+)$", said):
        loosened.setdefault(path, []).append(rule)
    for path, rules in loosened.items():
        yield Finding("advice", path, f"it loosens {', '.join(rules)}", "lock a rule that must hold in every project")
    if on_trial := re.findall(r"(?m)^(\S+) .*\n(?: .*\n)*? +only observed$", said):
        problem = f"on trial, and so only observed: {first_few(on_trial)}"
        yield Finding("advice", "policy.json", problem, 'read audit.py report, and then remove "observe"')


def check_foreign_policies() -> Iterator[Finding]:
    for folder in repository_hooks():
        if Path(folder, "policy.json").exists() and not holds_our_policy(folder):
            problem = "it is taken for another tool's, and is not read"
            yield Finding(
                "advice", shown(Path(folder, "policy.json")), problem, "if it is ours, see guard.py check --policy"
            )
