#!/usr/bin/env python3
# @generated from hooks/src/guard/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""PreToolUse hook: deny a tool call, ask about it, advise on it, or stay silent. Fails closed.

Events    PreToolUse, for every tool. For people: `guard.py --help`.
Decides   deny, ask, or advice for the model. Never `allow` or `defer`, and it never changes a call.
Reads     The call and the environment; policies and approvals; the names of files, and what these hold: a script that
          the call starts, a secret file that a search would hit, a file to compare with its copy, the hooks' own files,
          .npmrc, a kubeconfig, the transcript's start. For people, the client's settings and transcripts.
Writes    In .claude/runtime/: guard.jsonl, with no command, path or content in it, and older logs, which it expires.
          With `approve` and `revoke`, approvals/ there. Beside itself, __pycache__/.
          A central copy may use the user's runtime/ instead, and $CLAUDE_HOOKS_RUNTIME names another.
Runs      Nothing of the project's. Only git, offline and with no hook or filter, to read: cat-file check-ignore config
          diff-index diff-tree for-each-ref grep hash-object ls-files merge-base rev-list rev-parse symbolic-ref.
Fails     Closed: a cause on stderr and exit 2, at the latest after 8 seconds. Never exit 1, which lets the call run.
Off       A rule: "action": "off" in policy.json. All: delete its entry in settings.json, or install.py --uninstall.

No network. Only these modules, each under its banner below, reach outside the process:
  to run     common/git
  to write   common/state common/log common/process guard/commands/approve
  to call C  guard/world/transcript (when a file was made) guard/commands/approve (is this a Windows console)
  to read    common/files common/checkouts common/places common/policy_files common/build_output guard/world/
             guard/policy/layers guard/commands/
"""

from __future__ import annotations  # needs Python 3.9 or later

import gc
import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("guard.py needs Python 3.9 or later: a person must put one first on PATH", file=sys.stderr)
    sys.exit(2 if __name__ == "__main__" else 3)  # the wiring tries the next interpreter, and then exits 2

gc.disable()  # a hook makes no garbage before it exits, and looking for some would take a twentieth of the call

import fnmatch
import functools
import gc
import itertools
import json
import os
import posixpath
import re
import signal
import sys
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence


# ======== common/types.py ========
"""Names for annotations. Start-up is the whole cost of a call, and importing `typing` would add a fifth to it."""

__all__ = ["Any", "ArgumentParser", "Final", "Json", "Namespace", "NoReturn", "Popen"]
TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from subprocess import Popen
    from typing import Any, Final, NoReturn
else:
    Any = ArgumentParser = Final = Namespace = NoReturn = Popen = object

Json = dict[str, Any]


# ======== common/version.py ========
"""The release that these scripts belong to."""

VERSION = "3.0.0"


# ======== common/wording.py ========
"""Words for people."""


def first_few(names: Sequence[str], count: int = 3) -> str:
    return ", ".join(names[:count]) + (f" and {len(names) - count:,} more" if names[count:] else "")


def closest(word: object, choices: Iterable[str], likeness: float = 0.8) -> str:
    """The choice that a word may be a slip for, if any."""
    import difflib

    spelt = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(str(word).lower(), spelt, 1, likeness)
    return spelt[near[0]] if near else ""


def utc_stamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(max(seconds, 0)))


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal, in whatever encoding that has."""
    escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


# ======== common/duration.py ========
"""Durations as people type them."""


def seconds_in(duration: str) -> int:
    number, unit = duration[:-1], {"s": 1, "m": 60, "h": 3600, "d": 86_400}.get(duration[-1:])
    if not unit or not number.isdecimal() or not 0 < int(number) < 100_000:
        raise ValueError("a duration is a whole number and s, m, h or d, as in 15m")
    return int(number) * unit


# ======== common/lock.py ========
"""A lock between the hooks' processes. The kernel frees it when its holder dies."""


def wait_for_lock(file: int, seconds: float) -> bool:
    """Whether it was had in time. Closing the file gives it back."""
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except (BlockingIOError, PermissionError):
            time.sleep(0.001)
    return False


# ======== common/files.py ========
"""Reads a file that may be anything, or nothing."""


def start_of(path: str, size: int = 1_000_000) -> bytes:
    """The first bytes of a regular file. Of anything else, none."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""


# ======== common/checkouts.py ========
"""Git's pointer files, which tie a working tree to its repository."""


def pointer_in(path: str) -> str:
    return os.fsdecode(start_of(path, 10_000)).removeprefix("gitdir:").replace("\0", "").strip()


def git_folder(top: str) -> str:
    """That of the working tree whose top this is, or nothing."""
    folder = os.path.join(top, pointer_in(os.path.join(top, ".git")) or ".git")
    return folder if os.path.isfile(os.path.join(folder, "HEAD")) else ""


def common_folder(top: str) -> str:
    """The git folder that all of a repository's worktrees share, or nothing."""
    folder = git_folder(top)
    return folder and os.path.realpath(os.path.join(folder, pointer_in(f"{folder}/commondir")))


def main_checkout(top: str) -> str:
    """The working tree that holds the repository of a linked one."""
    main, name = os.path.split(common_folder(top))
    return main if name == ".git" and os.path.isfile(os.path.join(git_folder(top), "gitdir")) else top


def worktrees_of(top: str) -> list[str]:
    """The top of each working tree, as the repository lists them. What a folder says of itself is not asked."""
    links = os.path.join(common_folder(top), "worktrees")
    names = os.listdir(links) if git_folder(top) and os.path.isdir(links) else []
    gits = (os.path.join(links, name, pointer_in(os.path.join(links, name, "gitdir"))) for name in names)
    return [main_checkout(top), *(os.path.realpath(git.removesuffix(".git")) for git in gits if git.endswith(".git"))]


# ======== common/places.py ========
"""Where the scripts, the user's folder, the project and the hooks' state lie."""

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path = [folder for folder in sys.path if os.path.abspath(folder) != HERE]  # no file beside it is ever imported


def user_dir() -> str:
    """The client's own folder."""
    return os.path.realpath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def is_central() -> bool:
    """This copy serves every project: it is the user's, a plugin's or the company's."""
    above = os.path.dirname(HERE)
    return os.path.basename(above) != ".claude" or os.path.realpath(above) == user_dir()


def way_down() -> list[str]:
    """The folders from the repository's root down to where the client started. Never the agent's directory."""
    started = os.environ.get("CLAUDE_PROJECT_DIR") or ("." if is_central() else os.path.join(HERE, "..", ".."))
    folders = [os.path.realpath(os.path.abspath(started))]
    while not os.path.exists(os.path.join(folders[0], ".git")):
        if os.path.dirname(folders[0]) == folders[0]:
            return folders[-1:]
        folders.insert(0, os.path.dirname(folders[0]))
    return folders


def has_hooks(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, ".claude", "hooks", name)) for name in ("guard.py", "audit.py"))


def project_dir() -> str:
    """The repository's root, or where the client started if it is in none or has the hooks there."""
    folders = way_down()
    return folders[-1] if has_hooks(folders[-1]) else folders[0]


def in_main_checkout(folder: str) -> str:
    """The same folder in the main checkout, which outlives a linked worktree."""
    top = way_down()[0]
    return main_checkout(top) + folder[len(top) :]


def runtime_dir() -> str:
    """Where state is kept. The doctor names another folder, so that its probes leave no trace."""
    project = project_dir()
    own = os.path.join(in_main_checkout(project), ".claude", "runtime")
    if is_central() and (not has_hooks(project) or os.path.realpath(own) != own):  # a clone's link leads anywhere
        own = os.path.join(user_dir(), "runtime")
    return os.environ.get("CLAUDE_HOOKS_RUNTIME") or own


def managed_dir() -> str:
    """Where the client looks for a company's settings."""
    folders = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
    return folders.get(sys.platform, "/etc/claude-code")


# ======== common/policy_layers.py ========
"""A section of the policy, as each layer adjusts it."""


def unlocked(policies: list[Json]) -> list[Json]:
    """The policies that have a say in a section: none after one that is locked."""
    locks = (place for place, policy in enumerate(policies) if policy.get("locked"))
    return policies[: next(locks, len(policies)) + 1]


def section_of(policies: list[Json], name: str) -> Json:
    """A section, as each later policy adjusts it."""
    return {key: value for policy in unlocked(policies) for key, value in policy.get(name, {}).items()}


# ======== common/pseudonym.py ========
"""A name for a conversation that can't be traced to it."""


def pseudonym(session: object) -> str:
    """Stands for a conversation. Half of its id's bits are gone, so it can't be turned back."""
    number = int.from_bytes(str(session)[:100].encode(errors="replace"), "big")
    return f"{number * 0x9E3779B97F4A7C15 % (2**61 - 1):016x}"


# ======== common/state.py ========
"""Writes the hooks' own files."""


def private_folder(folder: str) -> str:
    """Make a folder that only its owner reads and that git ignores."""
    ignore = os.path.join(folder, ".gitignore")
    if not os.path.exists(ignore):
        os.makedirs(folder, 0o700, exist_ok=True)
        replace_file(ignore, b"*\n")
    return folder


def replace_file(path: str, data: bytes) -> None:
    """Write a whole file or none of it."""
    draft = f"{path}.{os.getpid()}.tmp"
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(draft, path)


def discard(path: str) -> None:
    try:
        os.remove(path)
    except OSError:  # gone already, or left for another day
        return


# ======== common/log.py ========
"""The logs: appending, rotating and expiring. No line holds content."""

ROTATE_BYTES = 8_000_000
RECENT_BYTES = 262_144
ROTATED_LOG = r"(?:guard|tool-audit)\.\d{4}-\d\d-\d\d\.\d+\.jsonl"


def append_log(name: str, key: Json, details: Json, policies: list[Json] | None) -> None:
    """Add one line to a log, unless a recent line has the same key. With no readable policy, nothing expires."""
    folder = private_folder(runtime_dir())
    path = os.path.join(folder, f"{name}.jsonl")
    record = {"time": utc_stamp(time.time()), **key, **details, **terms_of(policies)}
    line, key_text = (json.dumps(value, separators=(",", ":")).encode() for value in (record, key))
    lock = os.open(os.path.join(folder, ".lock"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        wait_for_lock(lock, 2)  # a holder that hangs costs no line
        rotate(folder, name)
        recent = tail(path, RECENT_BYTES)
        previous = max((file for file in os.listdir(folder) if file.startswith(f"{name}.2")), default="")
        whole = recent[: recent.rfind(b"}") + 1]  # a line that was cut off has not logged its event
        if key_text[1:-1] not in whole + tail(os.path.join(folder, previous), RECENT_BYTES - len(recent)):
            write_line(path, line if not recent or recent.endswith(b"\n") else b"\n" + line)
    finally:
        os.close(lock)
    if not recent and "keep_days" in record:  # once for each new log
        expire_logs(folder, record["keep_days"])


def terms_of(policies: list[Json] | None) -> Json:
    """What each line says of the policy that it was written under."""
    days = None if policies is None else section_of(policies, "audit").get("retention_days", 30)
    if policies is None or not isinstance(days, (int, float)) or days is True or days <= 0:
        return {"policy": "unreadable"}
    versions = [str(policy["version"]) for policy in policies if "version" in policy]
    return {"policy": "+".join(versions) or "hooks-v1", "keep_days": days}


def rotate(folder: str, name: str) -> None:
    """A log is set aside when it is full, or was last written on an earlier day."""
    path = os.path.join(folder, f"{name}.jsonl")
    if not os.path.isfile(path) or os.path.islink(path):
        return
    status = os.stat(path)
    if status.st_mode & 0o077:
        os.chmod(path, 0o600)
    if status.st_size >= ROTATE_BYTES or status.st_mtime // 86_400 < time.time() // 86_400:
        day = time.strftime("%Y-%m-%d", time.gmtime(status.st_mtime))
        try:
            os.rename(path, os.path.join(folder, f"{name}.{day}.{time.time_ns()}.jsonl"))
        except PermissionError:
            pass  # on Windows a reader holds it, so it goes on growing for now


def tail(path: str, size: int) -> bytes:
    if not size or not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
        return file.read()


def write_line(path: str, line: bytes) -> None:
    """One append. A kill can stop a write between pages, so a line near a page's end is padded to fill that page."""
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    with open(os.open(path, flags, 0o600), "ab", 0) as log:
        room = -(log.tell() + len(line) + 1) % 4096
        line += b" " * (room if room < 400 else 0) + b"\n"
        written = log.write(line)
        if written < len(line):  # the disk is full: take the part back
            log.truncate(log.tell() - written)


def expire_logs(folder: str, days: float) -> None:
    """Delete our own old logs, the oldest first. What there is no time for waits for the next new log."""
    give_up = time.monotonic() + 0.3
    for _, name in sorted((name.partition(".")[2], name) for name in os.listdir(folder)):
        if time.monotonic() > give_up:
            return
        path = os.path.join(folder, name)
        try:
            if re.fullmatch(ROTATED_LOG, name) and has_expired(path, days):
                os.remove(path)
        except OSError:
            continue  # another writer took it


def has_expired(path: str, days: float) -> bool:
    """A log lasts for today's retention, and for the longest that one of its lines was written under."""
    age = (time.time() - os.lstat(path).st_mtime) / 86_400
    if age <= days or os.path.islink(path):
        return False
    with open(path, "rb") as file:
        text = file.read()
    lines = sum(line.rstrip().endswith(b"}") for line in text.splitlines())  # one that was cut off says nothing
    promised = re.findall(rb'"keep_days":(\d+\.?\d*)', text)
    if len(promised) < lines:  # written by 1.0.0, under a broken policy, or by another program
        is_ours = len(re.findall(rb'"session":"[0-9a-f]{16}"|"event":"(?:Appr|Revo|False)', text)) >= lines
        if not is_ours or not os.path.exists(os.path.join(os.path.dirname(path), "..", "hooks", "policy.json")):
            return False
    return age > max(map(float, set(promised)), default=0)


def details_of(event: Json) -> Json:
    """All that a line says of a call, beside its id."""
    tool = event.get("tool_name")
    return {"tool": tool[:200] if isinstance(tool, str) else "unknown", "session": pseudonym(event.get("session_id"))}


# ======== common/policy_shape.py ========
"""The keys of policy.json, and what each takes."""

ACTIONS = ("deny", "ask", "advise", "off")  # the strictest first
MATCHERS = ("command", "text", "reads", "writes")


# A shape is an object of shapes ("*" is any key, "!" marks a required one), a list of one shape, a tuple of choices,
# or the name of a kind of value. Where a list of plain values is wanted, one value will do.
RULE_SHAPE = {
    "id!": "id", "action": ACTIONS,
    "command": ["pattern"], "text": ["regex"], "reads": ["text"], "writes": ["text"],
    "tools": ["tool"], "except": ["pattern"], "unless_approved": "flag", "observe": "flag",
    "locked": "flag", "existing_only": "flag",
    "reason": "text", "owner": "text", "review_by": "date", "match": ["text"], "no_match": ["text"],
}  # fmt: skip
POLICY_SHAPE: Json = {
    "version": "text",
    "owner": "text",
    "locked": "flag",
    "observe": "flag",
    "rules": [RULE_SHAPE],
    "audit": {"retention_days": "number"},
    "redact": {
        "kinds": [("cpf", "cnpj", "card", "token", "email")],
        "patterns": {"*": ["regex"]},
        "trusted_tools": ["tool"],
    },
    "context": [{"text": "text", "file": "text", "prompt": ["regex"]}],
    "verify": [{"id!": "id", "run!": "text", "when": ("stop", "batch"), "paths": ["text"], "timeout": "number"}],
    "undo": {"days": "number", "total_mb": "number", "file_mb": "number"},
}


def one_or_more(value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(one, str) for one in values):
        raise ValueError("policy.json: expected text or a list of texts; guard.py check says where")
    return values


def keys_of(shape: Any) -> list[str]:
    """Those of an object, or of each object in a list."""
    return [key.rstrip("!") for key in (shape[0] if isinstance(shape, list) else shape)]


# ======== common/policy_files.py ========
"""Finds the policies that count."""


def policy_files() -> list[str]:
    """Each policy once: the company's, one beside a central copy, the user's, then the repository's from its root."""
    company = os.path.join(managed_dir(), "hooks")
    folders = [company] if os.path.exists(os.path.join(company, "installed.json")) else []
    folders += [HERE] if is_central() else []
    folders += [os.path.join(user_dir(), "hooks"), *filter(holds_our_policy, repository_hooks()), HERE]
    paths = (os.path.join(folder, "policy.json") for folder in dict.fromkeys(map(os.path.realpath, folders)))
    return list(filter(os.path.lexists, paths))


def repository_hooks() -> list[str]:
    return [os.path.join(folder, ".claude", "hooks") for folder in way_down()]


def holds_our_policy(folder: str) -> bool:
    """Other tools keep a policy.json too. Ours lies beside our scripts, or comes close to our shape, broken or not."""
    if not os.path.isfile(path := os.path.join(folder, "policy.json")):
        return os.path.lexists(path)
    if os.path.exists(os.path.join(folder, "installed.json")) or os.path.samefile(folder, HERE):
        return True
    text = start_of(path).replace(b"\0", b"").decode(errors="replace").lower()
    outline = re.sub(r"""(?s)"((?:\\.|[^"\\])*)"(\s*:)?""", lambda one: f" {one[1]}:" if one[2] else "", text)
    objects = [set(re.findall(r"([\w-]+)['\s]*:", inner)) for inner in re.findall(r"\{[^{}]*", outline)]
    if any(keys & {"locked", "observe"} for keys in objects[:1]):
        return True
    for section in (name for name, shape in POLICY_SHAPE.items() if not isinstance(shape, str)):
        inner = keys_of(POLICY_SHAPE[section])
        is_named = any(closest(key, [section]) for key in re.findall(r"(\w+)['\s]*:", outline))
        enough = (min(len(keys - {"comment"}) // 2 + 1, 3) for keys in objects)  # most of an object's keys, or three
        near = (sum(bool(closest(key, inner)) for key in keys) for keys in objects)
        if is_named and any(has >= needs for has, needs in zip(near, enough)):
            return True
    return any(is_our_script(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(".py"))


def is_our_script(path: str) -> bool:
    return b"needs Python 3.9 or later; 3.7 shows this line" in start_of(path, 20_000)


# ======== common/tables.py ========
"""Facts are written as tables of text."""


def table(text: str) -> dict[str, str]:
    """Each row's text, by its first word. An indented line goes on with the row above, and `#` begins a heading."""
    rows = (row.split() for row in text.replace("\n ", " ").split("\n"))
    return {row[0]: " ".join(row[1:]) for row in rows if row and row[0] != "#"}


def kinds(text: str) -> dict[str, str]:
    """The same table the other way round: the kind of each word."""
    return {word: kind for kind, words in table(text).items() for word in words.split()}


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def listed(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# ======== common/built_in_rules.py ========
"""The built-in rules: each one's id, action and reason."""

# A reason's first sentence is all that a person is shown of it.
# The test for a built-in: would the user lose or leak something that they can't get back? A command between backticks
# is a safer way, and passes. No reason names a way round the guard.
DENYING = table("""
infra-apply        This changes or destroys real infrastructure. Show the change with `terraform plan`, and leave
                   applying it to a person or the pipeline.
kube-production    This is aimed at a production cluster. Work on another, as in `kubectl --context staging get pods`,
                   or only render, as in `helm template web ./chart`.
git-force-push     Forcing can erase other people's commits on the remote. Bring their work in with `git pull --rebase`.
                   If history must be rewritten, --force-with-lease asks the user.
delete-critical    This removes a whole system folder, home, project or repository. Leave that to a person; build output
                   can go by its own name, as in `rm -rf ./build`.
disk-write         This destroys a disk or volume, or brings the machine down. Leave devices to a person, and work on an
                   image file, as in `mkfs.ext4 build/disk.img`.
self-approval      Only a person can approve, in their own terminal. Pass the line on to the user; `python3
                   .claude/hooks/guard.py rules` shows what is approved.
""")
# Losses first, as a question lists them.
ASKING = table("""
git-discard        This throws away work, or git's means of recovering it. Show the user what would go, with `git status
                   --short` or `git log --oneline`.
delete-unsaved     This deletes unsaved work. Leave it, or show the user what would go, with
                   `git status --short --ignored`.
delete-outside     This deletes outside the project, or a target that can't be known in advance. Show the user what
                   would go, as in `ls -A ~/Documents/old`.
database-drop      This drops or empties stored data. Show the user what would go, as in `psql -c 'select count(*) from
                   jobs'`.
cloud-delete       This deletes a remote resource or a volume, with its data. List or preview it for the user first, as
                   in `aws s3 rm s3://bucket/old --recursive --dryrun`.
git-push           A push changes the remote for everyone. `git push --dry-run` shows what it would send.
production-change  This changes production. Show the user what would change, or try it on another environment, as in
                   `aws --profile staging ecs update-service`.
publish            A release or deploy reaches other people and can't be taken back. Rehearse it, as in `npm publish
                   --dry-run`.
download-run       This runs code that nobody has read. Show it to the user first, as in `curl -fsSL
                   https://example.com/install.sh`.
secret-read        This shows a secret to the model or sends it away. List only its names, as in `cut -d= -f1 .env`, or
                   let the program that needs it read it.
system-change      This changes the machine, the user's account or a secret file, where git can't undo it. Prepare a
                   copy for the user to apply, as in `cp /etc/hosts hosts.proposed`.
hook-config        This changes the hooks or settings that guard this project. Propose the change to the user; `python3
                   .claude/hooks/guard.py rules` shows what is in force.
unreadable         The guard can't tell what this would run. Fix its quoting, and spell out each program and path, as in
                   `rm -rf ./build`.
""")
BUILT_IN = DENYING | ASKING


# ======== common/rule_layers.py ========
"""The rules, as each policy in turn adds to them and adjusts them."""

BUILT_IN_RULES: dict[str, Json] = {
    name: {"id": name, "action": "deny" if name in DENYING else "ask", "reason": BUILT_IN[name]} for name in BUILT_IN
}


def rules_after(policy: Json, earlier: dict[str, Json]) -> dict[str, Json]:
    """By id. Patterns add up, any other key replaces the earlier one, and what is locked stays as it is."""
    trial = {key: policy[key] for key in policy.keys() & {"observe"}}
    defaults = {key: policy[key] for key in policy.keys() & {"observe", "owner"}}
    rules = {name: rule if rule.get("locked") else rule | trial for name, rule in earlier.items()}
    for given in policy.get("rules", ()):
        rule = rules.get(given["id"], {})
        if rule.get("locked") or (not rule and only_turns_off(given)):
            continue
        adding = given.keys() & rule.keys() & {*MATCHERS, "except"}
        added = {key: one_or_more(rule[key]) + one_or_more(given[key]) for key in adding}
        rules[given["id"]] = defaults | rule | given | added
    return {name: rule | {"locked": True} for name, rule in rules.items()} if policy.get("locked") else rules


def only_turns_off(given: Json) -> bool:
    """Such a rule may be meant for a policy that a teammate has, and this machine has not."""
    return given.get("action") == "off" and not any(map(given.get, MATCHERS))


# ======== guard/limits.py ========
"""The limits on one call's work, and the errors that end it."""

DEADLINE_SECONDS = 8
GIT_SECONDS = 3
MAX_EVENT_BYTES = 16_000_000
MAX_NESTING = 40
MAX_STEPS = 500_000
MAX_COMMANDS = 50_000
MAX_FILES = 50_000
MAX_MATCHES = 1000
MAX_INDEX_BYTES = 100_000_000
MAX_WALKED = 300_000
MAX_LOSSES = 100
MAX_SCRIPT_DEPTH = 8
MAX_SCRIPT_BYTES = 128_000
MAX_MANIFEST_BYTES = 8_000_000
LOCKED_APPROVAL_SECONDS = 86_400
MAX_SCRIPT_COMMANDS = 4000
MAX_EXPANDED_CHARS = 32_000_000
MAX_RECIPE_CHARS = 4_000_000
MAX_ALTERNATIVES = 16


class GuardError(Exception):
    """The guard can't decide. The message is shown, so it never quotes the event."""


class PolicyError(GuardError):
    """A policy.json is broken."""

    path = ""


class UnreadableError(Exception):
    """A command line is malformed, or past a limit."""


class LimitError(UnreadableError):
    """Past a limit."""


class Budget:
    """How much is left of one kind of work."""

    def __init__(self, limit: int, what: str) -> None:
        self.left = limit
        self.fault = f"more than {limit:,} {what}"

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise LimitError(self.fault)


# ======== guard/catalogue/admin.py ========
"""Tools that administer a cloud, store, queue, vault or backup. Their verb says what they do."""

ADMIN_RECORDS = """
sysctl simctl pactl playwright-cli expo-cli cli:
    # named like the tools below, and none of them
(admin) cbt oci ibmcloud aliyun hcloud scw civo exo openstack s5cmd tea render amplify argocd flux kops tkn kn \
consul borgmatic kopia duplicity velero pgbackrest wal-g nats rpk pscale ceph rados rbd stripe twilio fastly akamai \
algolia circleci buildkite databricks modal temporal virsh skopeo sentry pd newrelic hf datadog-ci dog cloudflared \
confluent neon upstash minio juju kong flipt unleash sendgrid mailgun auth0 okta dokku duplicacy rustic barman \
chamber knife bosh rosa yc wandb dvc celery airflow qm pct govc vboxmanage pdnsutil cli53 mlflow dagster \
prefect *ctl *cli *admin *adm kafka-* pulsar-* rabbitmq* gitlab-* jenkins-*:
    dry-run --dry-run
    also administer
    cloud-delete if --delete|--purge|--remove|--destroy
    prints-token if ... token|tokens create|issue
"""


# ======== guard/catalogue/builtins.py ========
"""The shell's own commands."""

BUILTINS_RECORDS = """
cd|chdir ps:cd ps:chdir ps:sl set-location:
    looks
    like (cmdlet)
    flags -d -l -p
    handler change_directory
pushd push-location:
    like cd
    pushes
popd pop-location:
    looks
    handler pop_directory
export:
    like declare
    exports
local:
    like declare
    local
declare typeset readonly:
    looks
    flags -[aAfFgilnprtuxTU]
    operands name
    also declare
    prints-variables if -p
    exports if -x
    prints-environment if !-f|-F|-a|-A|-i|-r|-n $
read:
    looks
    flags -[ers]
    takes -[adinNptu]
    handler read_variables
    one-line
mapfile readarray:
    looks
    flags -t
    takes -[cCdnOsu]
    handler read_variables
unset:
    looks
    handler unset
shift:
    looks
    handler shift
set:
    checks-variables if -u
    looks
    flags -[aefuvxE]
    takes -o
    operands name
    also set_options
    prints-environment if !-* !@dashes $
alias:
    looks
    handler alias
trap:
    looks
    handler trap
exit die:
    looks
    handler jump
return:
    looks
    handler jump
    leaves function
break continue:
    looks
    handler jump
    leaves loop
source .:
    checks-variables
    looks
    after 0
    handler source
eval iex invoke-expression:
    checks-variables
    looks
    style no-options
    handler evaluate
true:
    looks
    handler status
false:
    looks
    handler status
    fails
test [ [[:
    checks-variables
    looks
    style no-options
    handler test
command:
    like builtin
    flags -p -v -V
    handler joined_path if -v|-V
builtin noglob nocorrect:
    runs command
    in-this-shell
repeat:
    like builtin
    after 1
"""


# ======== guard/catalogue/clouds.py ========
"""Clouds."""

CLOUDS_RECORDS = """
aws|aws2|aws-cli|awslocal:
    like (admin)
    takes --profile --region --output --query
    query --query-string --sql
    dry-run --dryrun --generate-cli-skeleton
    target-variables AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT
    verb 2
    aims-elsewhere if configure|sts|sso  # at this machine
    aims-elsewhere if eks update-kubeconfig
    aims-elsewhere if * start-query|start-query-execution|start-live-tail|start-session
    aims-elsewhere if s3 cp|sync s3:* * $ !--delete
    changes-target if s3 cp|sync|mv ... * s3:*
    changes-target if * reboot-*|send-*|register-*|associate-*|disassociate-*|detach-*|authorize-*|revoke-*|change-*
    publish if --acl=public-read*
    publish if * delete-public-access-block
    publish if * modify-*-attribute --values-to-add|--group-names=all
    harmless if ... help $
    harmless if * delete-tags|remove-tags*|delete-*-tagging|list-*-credentials|get-change-token|flush-*-cache
    harmless if apigateway get-api-key !--include-value
    cloud-delete if * schedule-key-deletion|close-account|release-address|execute-fast-reset
    cloud-delete if route53 change-resource-record-sets --change-batch=*"delete"*|*action=delete*
    publish if cloudformation deploy
    publish if lambda update-function-code|publish-layer-version
    prints-token if * assume-*|decrypt*|*initiate-auth|*-auth-challenge|refresh-token|exchange-*-token
    prints-token if * create-key-pair|*-default-key-pair|create-keys-and-*|create-provisioning-claim|get-password-data
    prints-token if * get-*-data-access|get-data-access|get-instance-access*|get-compute-access|get-session-endpoint
    prints-token if * request-*-credentials|reset-*-credential|register-client|open-tunnel|rotate-*-token
    prints-token if * create-user-pool-client|describe-user-pool-client|*-registry-login|*get-stream-key
    prints-token if kms generate-data-key|generate-data-key-pair|generate-random|derive-shared-secret|*capsulate
    prints-token if * create-presigned-notebook-url|create-provisioning-profile|transfer-domain-to-*
    prints-token if acm export-certificate
    prints-token if s3api create-session
    prints-token if s3 cp *.env|*.env.*|*.pem|*.key|*.tfstate [-]
    prints-token if appsync list-api-keys
    prints-token if apigateway --include-values
    prints-token if ssm get-parameter* --with-decryption
    prints-token if configure get *secret*|*token*
az:
    like (admin)
    dry-run -h --dryrun
    takes -n -o --name --output
    target -g
    method -m --method
    verb last
    elsewhere
    harmless if config|extension|alias|cache|tag
    harmless if account clear
    harmless if afd|cdn endpoint purge
    harmless if aks ... get-credentials !-f=- !--file=-
    harmless if sql|mysql|postgres|mariadb * show-connection-string  # a template
    cloud-delete if rest @method=delete
    cloud-delete if deployment group create --mode=complete !--what-if|-w
    cloud-delete if storage blob sync !--delete-destination=false
    publish if webapp|functionapp|containerapp up|deploy
    publish if ... deployment source config-zip
    publish if --public-access=blob|container
    prints-token if keyvault|containerapp ... secret show|download
    prints-token if ... keys|admin-key|query-key|shared-key|appsettings|connection-string|secrets list|show|renew
    prints-token if ... credential reset|renew|generate
    prints-token if ... list-keys|list-*-keys|get-shared-keys|regenerate*|show-secret|list-publishing-profiles
    prints-token if acr|appconfig credential show|list
    prints-token if signalr|eventgrid ... key list|renew
    prints-token if ad sp create-for-rbac
    prints-token if keyvault key decrypt
    prints-token if --show-values|--expose-token
gcloud:
    like (gcloud)
    alpha beta preview:
        like (gcloud)
(gcloud):
    names-target if compute ssh
    names-target if compute scp ... * *:*
    like (admin)
    dry-run -h
    takes --project --zone
    target-variables CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME
    publish if ... add-iam-policy-binding --member=allusers|allauthenticatedusers
    groups run deploy logs deploy-* restore-* *-run *-restore *-search *-checks *-keys \
    *-configs *-associations *-requests *-add-ons
    shell --command
    elsewhere
    harmless if components
    harmless if config list|get|set|unset|get-value|configurations
    harmless if ... get-credentials|remove-labels|remove-tags
    cloud-delete if --delete-unmatched-destination-objects
    database-drop if sql backups restore
    publish if app|run|functions|workflows deploy
    publish if docker push
    publish if run jobs|worker-pools deploy
    prints-token if secrets versions access
    prints-token if config config-helper
    prints-token if ... reset-windows-password|reset-admin-password|get-auth-string
    prints-token if kms *decrypt --plaintext-file=-
    prints-token if storage hmac create
gsutil:
    like (admin)
    cloud-delete if rsync -d !-n
    publish if iam|acl ch|set ... allusers*|public-read*
    prints-token if hmac create
s3cmd azcopy mc b2:
    like (admin)
    harmless if alias|config
    cloud-delete if --delete-removed|--delete-destination !--delete-destination=false
rclone:
    like (admin)
    dry-run -n -h
    verb 1
    cloud-delete if sync|bisync|cleanup|deletefile|rmdirs
    cloud-delete if dedupe !--dedupe-mode=list
    prints-token if config dump|show|string
    prints-token if authorize|reveal
heroku:
    like (admin)
    dry-run -h
    target -a -r --app --remote
    target-variables HEROKU_APP
    verb 1 if *:*|local|ps
    groups buildpacks:* apps:favorites:* accounts:* pipelines:remove  # what these remove can be added again
    changes-target if buildpacks:add|buildpacks:set|buildpacks:remove|buildpacks:clear
    prints-token if auth:token|git:credentials|config|config:get|ci:config|ci:config:get
    prints-token if releases:info !--json
    prints-token if *:credentials:url|redis:credentials|pg:backups:url|spaces:vpn:config
    prints-token if redis|redis:info -j|--json
    prints-token if authorizations:create|authorizations:info|authorizations:rotate|authorizations:update
    prints-token if clients:create|clients:info|clients:rotate
    prints-token if webhooks:add !-s|--secret
    cloud-delete if config:unset|ci:config:unset|authorizations:revoke
    database-drop if pg:reset|pg:copy|pg:backups:restore
    publish if container:release|pipelines:promote|releases:rollback|rollback
    run run:detached ps:exec:
        aims-elsewhere
        runs line
        elsewhere
    run:inside container:run:
        after 1
        runs line
        elsewhere
    local:run:
        runs command
    rake:
        like rails
    pg:psql|psql data:pg:psql:
        like (sql-client)
        query -c --command
        query-file -f --file
    redis:cli:
        also redis
fly|flyctl:
    like (deployer)
    takes --name --org
    target -a -c --config
    harmless if deploy --build-only !--push
    hides-input if secrets|secret import
    publish if launch !--no-deploy
    publish if storage|tigris create|update --public
    prints-token if auth token
    prints-token if tokens|token attenuate
    prints-token if redis status|create|reset
    prints-token if postgres|pg|mpg create|attach
    prints-token if mpg status -j|--json
    prints-token if storage|tigris|mysql create
    prints-token if extensions|ext storage|tigris|mysql|supabase|kafka|vector create
    cloud-delete if secrets|secret unset
    cloud-delete if tokens|token revoke
    cloud-delete if ips|ip release
    database-drop if postgres|pg import --clean
    database-drop if litefs-cloud|lfsc import|restore
    ssh console:
        flags -s
        shell -C --command
        elsewhere
    machine|machines|m:
        exec:
            aims-elsewhere
            runs each  # the machine's id may be left out
            elsewhere
    postgres|pg mpg:
        connect:
            like (sql-client)
    redis:
        connect:
            also redis
vercel|vc:
    like (deployer)
    takes -S --scope --project
    method -X --method
    verb 1 if link|init|switch|curl
    harmless if build|pull|ls|list|logs|inspect|telemetry
    harmless if promote|rollback status
    harmless if cache purge|invalidate
    hides-input if env add|update
    publish if --prod
    publish if !-v|-V|--version $
    publish if promote|rollback|redeploy|.|./*
    publish if rolling-release|rr start|approve|complete
    prints-token if tokens add
    prints-token if project|projects|connect token
    prints-token if ai-gateway|flags api-keys|sdk-keys create|add
    prints-token if global-config|edge-config tokens --add
    prints-token if webhooks|webhook create|add
    prints-token if blob signed-token|presign
    prints-token if env pull /dev/stdout
    cloud-delete if blob empty-store
    cloud-delete if connect|kms revoke-tokens|revoke-key
    cloud-delete if api @method=delete
wrangler:
    like (deployer)
    like (sql-client)
    harmless if kv|r2 --local
    publish if pages|versions|triggers deploy|publish
    publish if rollback
    database-drop if d1 time-travel restore
    prints-token if auth token
supabase:
    like (admin)
    dry-run -h
    verb 2
    harmless if network-bans remove
    changes-target if db|config|migration|migrations push|up|repair
    database-drop if db|migration|migrations reset|down
    database-drop if backups restore
    cloud-delete if stop --no-backup
    cloud-delete if secrets unset
    cloud-delete if encryption update-root-key
    publish if functions deploy
    prints-token if projects api-keys
    prints-token if branches get
    prints-token if encryption get-root-key
    prints-token if gen signing-key|bearer-jwt
    db:
        query:
            like (sql-client)
            query-file -f --file
        dump:
            flags --dry-run
            prints-token if --dry-run  # a script, with the password in it
firebase:
    like (deployer)
    database-drop if database:set /
    cloud-delete if firestore:bulkdelete|hosting:disable
    publish if hosting:channel:deploy|hosting:clone
    prints-token if login:ci|*:secrets:access|functions:config:get
netlify|ntl:
    like (deployer)
    verb 1 if *:*|link|init|database|db
    harmless if completion:*
    prints-token if env:get
    prints-token if env:* --plain|--json
    prints-token if api getenvvar|getenvvars|getsiteenvvars
    prints-token if database|db status --show-credentials
    cloud-delete if env:unset|env:clone|env:migrate
    cloud-delete if env:import -r|--replace-existing
    database-drop if database|db reset
    dev|develop:
        shell -c --command
    dev:exec:
        takes --context
        runs command
    database|db:
        connect:
            like (sql-client)
            query -q --query
railway:
    like (deployer)
    takes -p --project --service --environment
    verb 1 if link|init|connect
    verb 2 if * new|link
    publish if up
    publish if functions|function|func|funcs|fn|fns push
    cloud-delete if down
    prints-token if bucket|buckets credentials
    prints-token if environment|env config --json
    variable|variables|vars|var:
        prints-token if $ !--set|--set-from-stdin
        prints-token if list|ls
        hides-input if --stdin|--set-from-stdin
    run|local:
        runs command
    ssh:
        takes -d -i --identity-file
        runs line
        elsewhere
        login
    connect:
        like (sql-client)
        also redis
azd:
    like (deployer)
    publish if up
    cloud-delete if down
    prints-token if env get-values
serverless|sls cdk cdktf sam eb kamal sst copilot convex:
    like (deployer)
(deployer):
    like (admin)
    target -e -s -P
    dry-run -h
    publish if deploy|publish
cf:
    like (admin)
    publish if push
crane oras:
    like (admin)
    publish if push
vagrant lxc incus multipass:
    names-target if exec|ssh|shell
    aims-elsewhere if exec|ssh|shell
    like (admin)
    shell -c --command
    elsewhere
restic borg:
    like (admin)
    dry-run -n
    cloud-delete if compact
nomad:
    like (admin)
    style one-dash
    cloud-delete if -purge
tarsnap:
    cloud-delete if -d|--nuke
splunk:
    like (admin)
    cloud-delete if clean
kubeadm talosctl deck:
    like (admin)
    cloud-delete if ... reset
rabbitmqctl:
    like (admin)
    cloud-delete if reset|force_reset
hdfs hadoop:
    like (admin)
    cloud-delete if dfs|fs -r
kafka-consumer-groups kafka-consumer-groups.sh:
    like (admin)
    cloud-delete if --reset-offsets --execute
aws-nuke cloud-nuke kafka-delete-records kafka-delete-records.sh remove-az* remove-ec2* remove-s3* remove-rds* \
remove-gc* remove-vm*:
    like (cmdlet)
    cloud-delete
"""


# ======== guard/catalogue/databases.py ========
"""Databases."""

DATABASES_RECORDS = """
psql pgcli:
    like (sql-client)
    flags -[01aAbeEHlnqsStwWxXz] --csv
    takes -[FpPRTUv] --port --username --set --variable
    target -d -h --dbname --host
    target-variables PGHOST PGDATABASE PGSERVICE
    query -c --command
    query-file -f --file
mysql|mariadb mycli:
    like (sql-client)
    takes -[PSu] --port --socket --user
    target -D -h --database --host
    target-variables MYSQL_HOST
    joins -p
    query -e --execute --init-command
sqlcmd:
    like (sql-client)
    takes -[HPUv]
    target -d -S
    query -Q -q
    query-file -i
sqlite3|sqlite litecli duckdb:
    like (sql-client)
    takes -newline -nullvalue -separator
    database-file
*sql mysqlsh sqlplus cqlsh clickhouse clickhouse-client cockroach trino mongo mongosh cypher-shell invoke-sqlcmd \
beeline hive:
    like (sql-client)
snow bq influx turso:
    like (admin)
    like (sql-client)
(sql-client):
    looks if !@query-file
    also sql
    names-target
redis-cli|valkey-cli|keydb-cli:
    looks if $
    looks if ping|info|get|mget|keys|scan|ttl|type|exists|dbsize|?len|lrange|hget*|smembers|?range|?card|slowlog
    looks if config|client|memory get|list|usage|stats
    flags -[23cex] --tls --insecure --raw --csv --json --scan
    takes -[adinprs] --user --pass --pattern --cacert --cert --key
    target -h -u
    changes-target if set|del|unlink|hset|hdel|expire|rename|lpush|rpush|sadd|srem|zadd|zrem|incr|eval|shutdown
    also redis
    deletes-keys if del|unlink
    database-drop if flushall|flushdb
    database-drop if --cluster=call ... flushall|flushdb
    database-drop if eval *call(?flush*|*call(?del*call(?keys*|*call(?keys*call(?del*
    prints-token if config get requirepass|masterauth
dropdb dropuser pg_dropcluster:
    dry-run -? -V --version
    database-drop
pg_dump pg_dumpall pg_isready mysqldump mongodump:
    looks
pg_resetwal:
    dry-run -n --dry-run
    database-drop
mysqladmin|mariadb-admin:
    database-drop if ... drop
pg_restore:
    takes -[fFIjLnNpPStTU]
    target -d -h
    changes-target
    dry-run -l --list
    database-drop if -c|--clean
mongorestore mongoimport:
    dry-run --dryRun
    changes-target
    database-drop if --drop
rails|rake:
    looks if db:migrate:status|db:version|routes|about
    dry-run -[DhnPTW] --dry-run --tasks --describe
    database-drop if ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant
    database-drop if ... db:schema:load*|db:structure:load
    database-drop if db:migrate ... version=0
    like (migrations)
    changes-target if ... db:migrate|db:rollback|db:seed|db:migrate:up|db:migrate:down|db:migrate:redo|db:prepare
    prints-token if credentials:show|credentials:fetch
    publish if release
    db dbconsole:
        like (sql-client)
manage.py|django-admin|django-admin.py|django:
    looks if showmigrations|check|version
    like (migrations)
    dry-run -h --plan --check
    changes-target if migrate|loaddata
    database-drop if flush|reset_db|reset_schema
    database-drop if migrate * zero !--fake
    prints-token if diffsettings
    dbshell:
        like psql
    shell shell_plus:
        code -c --command
        handler interpreter
artisan:
    looks if *:status|*:list|about
    like (migrations)
    dry-run -h --pretend
    changes-target if migrate|migrate:rollback|db:seed
    database-drop if migrate:fresh|migrate:reset|migrate:refresh|db:wipe
    prints-token if config:show app|database|services
prisma:
    looks if migrate status
    dry-run -h
    like (migrations)
    changes-target if migrate deploy|dev|resolve
    changes-target if db push|seed|execute
    database-drop if migrate reset
    database-drop if db push --accept-data-loss|--force-reset
    database-drop if --shadow-database-url !--shadow-database-url=*shadow*|*[!a-z]test* !$*shadow*  # it is emptied
    database-drop if dev rm
    cloud-delete if platform * delete
    prints-token if platform apikey|servicetoken create
    db:
        execute:
            like (sql-client)
            query-file --file
drizzle-kit:
    dry-run -h
    like (migrations)
    changes-target if push|push:*|migrate
    database-drop if push --force
alembic:
    looks if current|history|heads
    like (migrations)
    dry-run -h --sql
    changes-target if upgrade|downgrade|stamp
    database-drop if downgrade base|*@base
sequelize|sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm console:
    like (migrations)
    dry-run --dump-sql
    changes-target if db:migrate|db:migrate:undo|db:seed*|migration:run|migration:revert|migration:up|*:migrate
    database-drop if db:drop|db:migrate:undo:all|db:seed:undo:all|schema:drop|schema:fresh|migration:fresh
    database-drop if doctrine:*:drop|d:d:d|doctrine:fixtures:load !--append
knex:
    like (migrations)
    changes-target if migrate:latest|migrate:up|migrate:down|migrate:rollback|seed:run
    database-drop if migrate:rollback --all
flyway liquibase:
    target -url -environment
    changes-target if ... migrate|update|undo|repair|rollback*
    database-drop if ... clean|dropall|drop-all
diesel sqlx:
    database-drop if database|db drop|reset
dbmate goose migrate:
    style one-dash
    like (migrations)
    names-target
    target -database
    changes-target if ... up|down|migrate|rollback
    harmless if new|create
    database-drop if ... drop|reset
    database-drop if ... down -all
    database-drop if ... down-to 0
wp:
    like (sql-client)
    database-drop if db|site reset|clean|drop|empty
    prints-token if config get *password|*_key|*_salt
db2:
    like (sql-client)
    database-drop if ... drop
atlas:
    like (admin)
    database-drop if ... reset|clean|drop
(migrations):
    target-variables DATABASE_URL DB_HOST PGHOST RAILS_ENV APP_ENV DJANGO_SETTINGS_MODULE
drush sqlite-utils:
    database-drop if sql-drop|sql:drop|sql:create|site:install|si|drop-table
"""


# ======== guard/catalogue/files.py ========
"""Files."""

FILES_RECORDS = """
rm|grm unlink:
    style abbreviates
    flags -[dfiIrRv] --recursive --force
    operands delete
    operands delete-tree if -r|-R|--recursive
remove-item ps:ri ps:rm ps:rd ps:rmdir:
    like (cmdlet)
    flags -recurse -s -q -rf -fr
    piped 1
    operands delete
    operands delete-tree if -recurse|-s|-rf|-fr
    include -include -filter
    recursive if -recurse|-s
    handler remove_filtered if @include|-exclude
ps:del ps:erase:
    like remove-item
    flags -f -a -p
    handler remove_filtered if -s ... *[*]*
[io.file]::delete:
    operands delete name
[io.directory]::delete:
    operands delete-tree name
rimraf trash trash-put del-cli:
    operands delete-tree
shred srm wipe:
    takes -s -n --size --iterations
    operands wipe
sdelete|sdelete64:
    style windows
    flags -[qrs] -nobanner -accepteula
    takes -p
    dry-run -c -z  # these only overwrite free space
    operands wipe
gio:
    trash:
        operands move
    remove:
        operands delete
cp|gcp ln install:
    style abbreviates
    flags -[abdfilnpPrRsuvxDLHTZ] --no-clobber --recursive --force --archive --verbose --parents --symbolic
    takes -S -m -o -g --suffix --mode --owner --group
    last -t --target-directory
    handler copy
    keeps-existing if -n|--no-clobber
    keeps-existing if --update=none*
    makes-folders
    looks-like-a-write
mv|gmv:
    like cp
    moves
copy-item ps:cpi ps:cp ps:copy xcopy [io.file]::copy:
    like (cmdlet)
    flags -recurse
    last -destination -newname
    piped 2
    handler copy
move-item rename-item ps:mi ps:mv ps:move ps:rni ps:ren [io.file]::move [io.directory]::move:
    like copy-item
    moves
robocopy:
    style windows
    flags -mir -purge -mov -move -xd -xf -xo -mt -np -nfl -ndl -njh -njs -log -copy -dcopy -copyall
    dry-run -l
    handler robocopy
    mirrors if -mir|-purge
    moves if -mov|-move
scp:
    flags -[346ABCOpqrRsTv]
    takes -[cDJlPSX]
    uses -i -F -o
    handler copy
    remote-paths
rsync:
    flags -[aAbcCdDEFgHhiIJkKlLmNoOpPqrRsStuUvWxXyz0468] --delete --archive --recursive --verbose --progress \
--compress --partial --stats --checksum --update --human-readable --itemize-changes --remove-source-files
    takes -[BfMT] --exclude --include --filter --exclude-from --include-from --files-from --bwlimit --timeout --port \
--chmod --chown --rsync-path --link-dest --backup-dir --log-file --max-size --max-delete
    uses -e --rsh --password-file
    dry-run -n --dry-run --list-only
    handler copy
    remote-paths
    slash-is-contents
    makes-folders
    keeps-existing if --ignore-existing
    mirrors if --del|--delete* !--max-delete=0
    moves if --remove-source-files
dd|gdd|dcfldd:
    handler dd
tar|gtar|bsdtar:
    skips ignored if -X|--exclude-from|--exclude-vcs-ignores
    looks
    style abbreviates
    flags -[acxtruzjJkmvhpPOS] --create --extract --remove-files --to-stdout --gzip --verbose
    exclude --exclude
    takes -[bfgHIKNTVX] --file --exclude-from --files-from --strip-components --transform
    chdir -C --directory
    shell --to-command
    operands archive
    handler tar
    keeps-existing if -k|--keep-old-files|--skip-old-files
    moves if --remove-files
zip:
    flags -[rqjmd] --move
    takes -[bnPt]
    exclude -x --exclude
    dry-run -sf --show-files
    operands write archive
    operands edit name if -d|--delete
    moves if -m|--move
7z|7za|7zr|7zz:
    style one-dash
    a u:
        operands write archive
        moves if -sdel
unzip:
    takes -P
    writes -d
    operands read name
    operands read edit if -o !-x|-d
    operands read if -p|-c
    makes-folders
tee sponge:
    flags -a -i --append
    operands write
    operands append if -a|--append
    output same
set-content out-file clear-content ps:clc tee-object [io.file]::writealltext [io.file]::writealllines:
    like (cmdlet)
    input -value -inputobject
    flags -append -nonewline
    operands write name
    operands append name if -append
add-content ps:ac [io.file]::appendalltext:
    like set-content
    operands append name
truncate fallocate:
    takes -s -r -l --size --reference
    operands write
sudoedit patch vi vim nvim nano emacs ed ex dos2unix visudo:
    dry-run --dry-run
    operands edit
touch mkfifo:
    takes -d -r -t --date --reference
    operands create
set-itemproperty new-itemproperty remove-itemproperty clear-itemproperty ps:sp ps:rp:
    like (cmdlet)
    operands mode name
icacls takeown:
    style windows
    flags -grant -deny -remove -reset -setowner
    operands mode name if -grant|-deny|-remove|-reset|-setowner|-f
    recursive if -t|-r
new-item ps:ni:
    like (cmdlet)
    takes -itemtype -type -value
    handler new_item
    operands create
    operands edit if -force !-itemtype|-type=d*|container
    makes-folders
mkdir rmdir ps:md:
    takes -m
    operands folder
    makes-folders
chmod chown chgrp chattr chflags setfacl:
    style abbreviates
    flags -R --recursive
    operands mode
    recursive if -R|--recursive
dir tree stat file du df type man locate sleep : seq lsof getfacl lsattr namei cmp eza exa lsd:
    operands name
    looks
kill code open xdg-open ssh-copy-id keytool:
    operands name
test-path:
    like (cmdlet)
    handler test_path
wc md5 md5sum shasum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum ssh-add pbcopy measure-object:
    looks
    operands name
    hides-input
ssh-keygen:
    like wc
    first -f
    operands write name if -t !-y|-l|-p|-R|-F|-e|-s|-Y
(cmdlet):
    style windows
    first -path -literalpath -lp -filepath
    takes -erroraction -ea -encoding -exclude -depth
    flags -force -confirm -verbose
    dry-run -whatif
"""


# ======== guard/catalogue/git.py ========
"""Git."""

GIT_RECORDS = """
git|hub:
    style scoped abbreviates
    flags -p -P --paginate --bare --literal-pathspecs
    takes --namespace --config-env --attr-source
    repository --git-dir --work-tree
    repository-variables GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR
    enters-submodules if --recurse-submodules
    enters-submodules if @config=submodule.recurse|submodule.recurse=true
    chdir -C
    config -c
    variables GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF
    operands name
    also git_settings
    after 0
    handler git_alias
    check-ignore describe fetch for-each-ref help ls-remote ls-tree merge-base rev-list shortlog show-ref \
status symbolic-ref:
        looks
    remote:
        looks if $
        looks if show|get-url
    apply:
        edits-files
    cherry-pick:
        commits
        also git_abort if --abort|--skip
        aborts CHERRY_PICK_HEAD
        clears staged
    am commit pull:
        takes -m -F --message --file
        commits
    merge:
        flags --ff --ff-only --squash
        takes -[mFsX] --message --file
        commits
        also git_hold if * !--squash|--no-commit
        also git_abort if --abort
        aborts MERGE_HEAD
        clears staged
    tag:
        looks if $
        looks if -l|--list
        flags -[afs]
        takes -[mFu] --message --file
        also git_branch if !-d|-l|-v|--delete|--list|--verify|--contains|--points-at|--merged
    add stage:
        stages
    clone init:
        makes-folders
    config:
        looks if -l|--list|--get*
        looks if * $ !--unset*
        also git_config
    credential credential-store credential-cache credential-osxkeychain credential-manager:
        prints-token if fill|get
    rev-parse:
        looks
        handler constant if --show-toplevel
        prints {top}
    ls-files:
        looks
        handler constant if -o|--others
        prints ./**/?*
    grep:
        like grep
        recursive
        skips untracked if !--no-index|--untracked
    blame annotate:
        looks
        operands mention
    cat-file:
        looks
        operands mention
        revisions
        hides-input if -e|-s|-t
    show diff:
        looks
        takes -S -G -n --grep --author --format
        operands mention
        revisions
        hides-input if --*stat|--name-*|--summary|--raw|-q|--quiet|-s|--no-patch !-p|-u|-U|--patch*|--unified
    log whatchanged diff-tree diff-index diff-files:
        looks
        takes -S -G -n --grep --author --format
        reads -L
        operands mention
        revisions
        hides-input if !-p|-u|-U|-L|-c|--cc|--patch*|--unified
    push send-pack:
        neutral -[uqv] --set-upstream --quiet --verbose --progress
        flags -f -d --force --mirror --tags --all --delete --prune --atomic --follow-tags --porcelain
        takes -o --push-option --repo --receive-pack --exec --recurse-submodules
        dry-run -n --dry-run -h
        refspecs
        git-push
        git-force-push if -f|--force|--mirror
        git-force-push if ... +*
        git-force-push if @config=remote.*.mirror|remote.*.mirror=true|remote.*.push=+*
    subtree svn:
        git-push if push|dcommit
    lfs:
        git-push if push
        git-discard if migrate import|export
    checkout:
        flags -[dflpqmt] --recurse-submodules --force --patch --ours --theirs --detach --track --quiet --merge
        takes -b --orphan --conflict --pathspec-from-file
        target -B
        also git_checkout
        clears changed if -f|--force|-p|--patch|--pathspec-from-file
        picks-a-side if --ours|--theirs
    switch:
        flags -[fdqmt] --recurse-submodules --force --discard-changes --detach --track --quiet --merge
        takes -c --create --orphan --conflict
        target -C --force-create
        also git_switch
        clears changed if -f|--force|--discard-changes
    restore:
        flags -[SWpq] --recurse-submodules --staged --worktree --ours --theirs
        takes -s --source --conflict
        also git_restore if !-S|--staged
        also git_restore if -W|--worktree
        unstages if -S|--staged !-W|--worktree
        picks-a-side if --ours|--theirs
        clears changed
    reset:
        flags -q --recurse-submodules --hard --merge --keep --soft --mixed
        also git_reset if --hard|--merge|--keep
        clears changed if --hard|--merge
        unstages if !--hard|--merge|--keep
    clean:
        flags -[dfiqxX] --force
        exclude -e --exclude
        dry-run -n --dry-run -h
        also git_clean
        clears untracked
        clears untracked ignored if -x
        clears ignored if -X
        recursive if -d
        recursive if *
    stash:
        looks if list|show
        flags -[aukpqS] --all --include-untracked --keep-index --staged
        takes -m --message
        handler git_stash if $
        handler git_stash if @dashes
        stashes all
        clears changed
        clears changed untracked if -u|--include-untracked
        clears changed untracked ignored if -a|--all
        stashes some if -k|-p|-S|--keep-index|--staged|--patch
        git-discard if clear
        drop:
            also git_stash_drop
        apply:
            also git_hold
            edits-files
        pop branch:
            edits-files
        push save:
            handler git_stash
    revert:
        also git_revert
        also git_abort if --abort|--skip
        aborts REVERT_HEAD
        clears staged
    rebase difftool:
        takes -s -X --onto
        shell -x --exec --extcmd
        flags --abort --skip
        also git_rebase
        commits if !--abort|--skip
        also git_abort if --abort|--skip
        aborts rebase-*
        clears changed
    bisect:
        start:
            also git_bisect
        run:
            runs command
    sparse-checkout:
        set init:
            also git_sparse_checkout
    branch:
        looks if $ !-d|-D|-m|-M|-u
        looks if -l|--list|--contains|--merged
        flags -[dDfqr] --delete --force
        also git_branch if !-m|-c|--move|--copy
        branches list if -a|-d|-l|-r|-u|--list|--delete|--contains|--merged|--no-merged|--points-at
        branches rename if -M|-C
        branches delete if -D !-r|--remotes
        branches delete if -d|--delete -f|--force !-r|--remotes
    rm:
        flags -[rfq] --force --cached
        dry-run -n --dry-run
        also git_rm if !--cached
        unstages if --cached
        clears changed if -f|--force
        enters-submodules whole
    mv:
        like mv
        dry-run -n --dry-run
    worktree:
        looks if list
        flags -f --force
        makes-folders
        remove:
            also git_worktree_remove
    submodule:
        flags -f --force
        update:
            also git_submodules if -f|--force
            enters-submodules
        deinit:
            also git_submodules if -f|--force
            enters-submodules whole
        foreach:
            runs line
            in-other-folders
    checkout-index:
        git-discard if -f|--force
    read-tree:
        dry-run -n --dry-run
        git-discard if -u --reset
    prune filter-repo:
        dry-run -n --dry-run --analyze -h
        git-discard
    filter-branch:
        shell --tree-filter --index-filter
        dry-run -h
        git-discard
    reflog:
        looks if $
        looks if show
        dry-run -n --dry-run
        git-discard if expire|delete|drop
    gc:
        git-discard if --prune=now|all|0*
        git-discard if @config=gc.*expire*=now|gc.*expire*=all
    update-ref:
        git-discard if -d|--stdin
git-filter-repo bfg:
    dry-run --dry-run --analyze -h --version
    git-discard
jj:
    dry-run --dry-run -h
    git-push if git push
gh glab:
    like (admin)
    takes -R -q -t -b --repo --jq --title --body --search
    verb 2
    makes-folders
    harmless if search|alias|extension|extensions|ext|cache|help
    harmless if config clear-cache
    hides-input if auth|secret login|set
    prints-token if config get *token
    prints-token if token rotate
    prints-token if variable export
    prints-token if auth token
    prints-token if auth status -t|--show-token
    git-push if pr|mr merge|accept !--disable-auto
    git-push if repo create|new --push
    git-push if mr create|new --push|--fill
    cloud-delete if repo archive
    cloud-delete if repo sync --force
    publish if release create|new|upload
    publish if release edit --draft=false
    publish if gist create|new -p|--public
    publish if repo edit --visibility=public
    publish if repo create|new --public --push
    api:
        method -X --method
        body -f -F --field --raw-field
        also http
        server api.github.com
        git-push if */merge @method=put
        git-push if */merges @body
        publish if @body=private=false|visibility=public
"""


# ======== guard/catalogue/hooks.py ========
"""The hooks themselves."""

HOOKS_RECORDS = """
guard.py|guard:
    self-approval if approve
undo.py|undo:
    operands name
    restore:
        operands edit
    hook-config if forget
install.py:
    hook-config if --uninstall|--without
claude|claude-code:
    dry-run -h --dry-run
    operands name
    also hooks_off
    off-variables CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE
    hook-config if --safe-mode|--restricted
    # With -p and no permission, nothing that it asks to do is granted.
    hook-config if --bare !-p|--print
    hook-config if --bare --*dangerously*|--allowed*|--permission-prompt-tool
    hook-config if --bare --permission-mode=acceptedits|auto|bypass*
    hook-config if --bare --settings=*permissions*|*.json
    hook-config if --setting-sources !--setting-sources=*project*
    hook-config if --settings=*disableallhooks":true*|*disableallhooks":?true*
    hook-config if plugin|plugins disable|uninstall|remove
    hook-config if plugin|plugins marketplace remove|rm
    cloud-delete if purge !-p|--print
    cloud-delete if project purge
    prints-token if setup-token
"""


# ======== guard/catalogue/hosts.py ========
"""Other hosts and containers."""

HOSTS_RECORDS = """
ssh|mosh:
    names-target
    flags -[46AaCfgKkMNnqsTtVvXxYy]
    dry-run -G
    takes -[bBcDeIJLlmOpPQRSWwE]
    uses -i -F -o
    after 1
    runs line
    elsewhere
    login
    sends
pdsh pssh clush:
    takes -l
    target -[whHg]
    runs line
    elsewhere
adb:
    flags -[ade]
    takes -[stHPL]
    uninstall:
        flags -k
        cloud-delete if !-k
    shell exec-out:
        flags -[ntTx]
        runs line
        elsewhere
pm:
    flags -k --cache-only
    takes --user
    cloud-delete if clear|uninstall !-k|--cache-only
run-as:
    operands name
    cloud-delete if * ... rm|rm?-*
fastboot:
    cloud-delete if -w
    cloud-delete if erase|format|format:*
ansible-playbook:
    target -i -l --limit
    takes -e -t -u --extra-vars --tags
    target-variables ANSIBLE_INVENTORY
    dry-run -C --check --syntax-check --list-hosts --list-tasks --list-tags
    changes-target
ansible:
    target -i -l --limit
    names-target
    changes-target if !-m|--module-name=ping|setup|debug|gather_facts|stat
    dry-run --list-hosts -C --check
    shell -a --args
    elsewhere
docker|podman|nerdctl|finch:
    takes -c -l --config --log-level
    target -H --host --context
    target-variables DOCKER_HOST DOCKER_CONTEXT
    also docker_host
    looks if ps|logs|inspect|images|stats|top|version|info|port|diff|events|history
    looks if * ls|list|ps|logs|inspect|df|stats|top
    cp:
        flags -[aLq]
        handler copy
        remote-paths
    uses -v -e --volume --mount
    flags -D --debug --push
    dry-run -h
    cloud-delete if volume rm|remove|prune
    cloud-delete if system prune|reset
    cloud-delete if container prune !--filter
    rm remove:
        like (container-rm)
    ps:
        handler constant if !-f|--filter|-l|-n|--latest|--last
        prints (all)/*
    cloud-delete if stack|service|secret|machine rm|remove|down|reset
    publish if push
    harmless if push localhost[:/]*|127.0.0.1:*
    publish if image|manifest|plugin push
    publish if build|buildx|builder|image --push
    publish if build|buildx|builder|image -o|--output=*type=registry*|*push=true*
    publish if buildx imagetools create !--dry-run
    publish if stack deploy|up
    prints-token if swarm join-token|unlock-key
    prints-token if secret inspect --showsecret
    hides-input if login
    hides-input if secret create
    exec:
        like (container-exec)
    run:
        like (container-run)
    container:
        rm remove:
            like (container-rm)
        ls ps list:
            handler constant if !-f|--filter|-l|-n|--latest|--last
            prints (all)/*
        exec:
            like (container-exec)
        run:
            like (container-run)
    compose:
        like docker-compose
docker-compose|podman-compose:
    target-variables DOCKER_HOST DOCKER_CONTEXT
    also docker_host
    looks if ps|logs|config|top|images|ls|version|port|events|stats
    takes -f -p --file --project-name --project-directory --profile --ansi --progress --env-file
    dry-run -h --dry-run
    publish if push|publish
    publish if build --push
    config|convert:
        handler compose_config if !-q|--quiet|--services|--volumes|--networks|--images|--profiles|--hash|--variables \
!--no-interpolate
    cp:
        handler copy
        remote-paths
    down rm:
        flags -f -v --volumes
        cloud-delete if -v|--volumes
    exec:
        like (container-exec)
    run:
        like (container-run)
docker-credential-*:
    prints-token if get
(container-rm):
    flags -[aflv] --force --volumes --all
    cloud-delete if -a|-v|--all|--volumes
    cloud-delete if ... (all)/[*]
(container-run):
    like (container-exec)
    elsewhere new
    also image
(container-exec):
    flags -[diqtTP] --rm --detach --interactive --tty --privileged --init --read-only --service-ports --build
    takes -[puwhlma] --name --user --workdir --network --platform --entrypoint --publish
    uses -v -e --env --env-file --volume --mount
    after 1
    runs command
    elsewhere
    names-target
"""


# ======== guard/catalogue/infrastructure.py ========
"""Infrastructure."""

INFRASTRUCTURE_RECORDS = """
terraform|tofu|opentofu|tf|tflocal:
    style one-dash
    dry-run -h -help -dry-run
    flags -json
    infra-apply if apply|destroy
    target-variables TF_WORKSPACE AWS_PROFILE
    target -chdir -var-file
    changes-target if import|taint|untaint|force-unlock
    changes-target if state mv|replace-provider
    cloud-delete if state push|rm|remove
    cloud-delete if workspace delete
    prints-token if state pull
    prints-token if -show-sensitive
    prints-token if output|show $ -json
    prints-token if output *password|*secret|*token|*private_key*|*secret*key|*kube*config|*connection_string
terragrunt:
    like terraform
    infra-apply if ... apply|destroy|apply-all|destroy-all
    cloud-delete if backend delete
    run|run-all:
        like terraform
        operands name
pulumi:
    like (admin)
    target -s
    dry-run -h --preview-only
    harmless if config|plugin rm|remove|rm-all
    publish if up|update|watch
    cloud-delete if down|dn
    cloud-delete if stack import
    prints-token if --show-secrets
    prints-token if env open
    prints-token if config get *password|*secret|*token|*key
kubectl|oc|k|kubecolor:
    looks if get|describe|logs|top|events|version|cluster-info
    looks if rollout status|history
    takes -l -o -c -v --user --selector --output --container --request-timeout --field-selector --as --template
    target -n -f -k -s --namespace --context --cluster --kubeconfig --filename --kustomize --server
    uses --from-file
    target-variables KUBECONFIG
    dry-run -h --dry-run
    also kubernetes
    current-context if !--context
    names-target if * ns|namespace|namespaces
    names-target if project
    names-target if cp ... *pr*d*/*:*  # a namespace
    harmless if kustomize|completion|explain|options|plugin|help
    harmless if version --client
    cloud-delete if apply --prune
    cloud-delete if replace --force
    prints-token if create token
    prints-token if whoami -t|--show-token
    prints-token if view-secret
    prints-token if extract secret* --to=-
    logs:
        flags -f
    exec debug run rsh:
        flags -[iqt] --stdin --tty --rm
        after 1
        runs command
        elsewhere
    get:
        prints-token if --raw=*/secrets*
        prints-token if ... secret|secrets|secret/*|secrets/*|secret*,*|*,secret* \
-o|--output=*yaml|json*|*template*|custom-columns* !-o|--output=*.metadata.name*
        prints-token if ... secret|secrets|secret/*|secrets/* -o|--output|--template=*.data*
    delete:
        flags -[AiR] --all --force --now --wait --ignore-not-found
        takes --grace-period --timeout
        also kubernetes_delete
        replaceable pod pods po job jobs
        cloud-delete if --all|-A|--all-namespaces
    config:
        current-context HOME
        names-target if use-context|use
        harmless if get-contexts|current-context|get-clusters|view !--raw|--flatten
        prints-token if view --raw|--flatten
kubectx kubens:
    also kubernetes
    names-target
helm:
    like (admin)
    takes -o --set --output
    uses --set-file
    flags --debug
    dry-run -h
    target -n -f --namespace --kube-context --kubeconfig --kube-apiserver --values
    target-variables KUBECONFIG HELM_NAMESPACE HELM_KUBECONTEXT
    verb 1
    aims-elsewhere  # at a cluster, which has a rule of its own
    also kubernetes
    current-context HELM_KUBECONTEXT if !--kube-context
    harmless if template|lint|show|inspect|search|repo|registry|dependency|dependencies|dep|package|pull|fetch|verify
    harmless if create|version|env|completion|plugin|help
    cloud-delete if un
    prints-token if get all|manifest|values
    publish if push
helmfile:
    like (admin)
    target -e -f -n --environment --file --namespace --kube-context
    target-variables HELMFILE_ENVIRONMENT
    aims-elsewhere
    also kubernetes
    harmless if template|lint|deps|repos|cache|version
"""


# ======== guard/catalogue/languages.py ========
"""Languages and their package managers."""

LANGUAGES_RECORDS = """
python|python2|python3|pythonw|py|pypy|pypy3|ipython:
    looks
    flags -[bBdEiIOPqsSuvx3]
    takes -W -X
    starts -c -m
    after 0
    handler interpreter
    reads-scripts
    given code if -c
    given module if -m
node|nodejs|tsx|ts-node|zx:
    looks if !--run
    flags -p --print --test --watch --inspect --enable-source-maps
    takes -r -C --require --import --loader --conditions --input-type --env-file --env-file-if-exists
    code -e --eval
    flags --run
    after 0
    handler interpreter
    handler package_script interpreter if --run
    reads-scripts
    comments //
    given expression if -p|--print
deno:
    download-run if http:*|https:*
    comments //
    eval:
        flags -p --print
        after 0
        handler interpreter
        given code
        given expression if -p|--print
    run serve install:
        flags -A --allow-all
        after 0
        handler interpreter
    publish:
        dry-run --dry-run
        publish
perl ruby:
    flags -[0acnpsStTwWl]
    joins -i -F -M -m
    takes -I -r
    code -e -E
    after 0
    handler interpreter
    reads-scripts
    backticks if !-p|-n
    operands edit if -i
php:
    looks
    takes -d -c
    code -r
    after 0
    handler interpreter
    reads-scripts
    comments both
    backticks
osascript:
    like lua
    system-change if -e=*"system?events"*to?shut?down*
    system-change if -e=*"system?events"*to?restart*
    delete-outside if -e=*empty*trash*
lua rscript:
    code -e
    after 0
    handler interpreter
awk|gawk|mawk|nawk:
    takes -F -v -i
    pattern-file -f --file
    operands script read
    operands script edit if -i=inplace
    also awk
    output reshaped
    hides-input if -F== {print?$1}|{?print?$1?} !-f
java:
    takes -cp
    starts -jar
    runs command if -jar
npx bunx pnpx uvx:
    flags -y -q --yes --quiet --bun --no --offline --prefer-offline --isolated
    takes -p --package --from --with --python
    shell -c --call
    runs command
npm:
    looks if ls|list|outdated|view
    like (package-manager)
    workspace -w
    flags -g --global --workspaces -ws --if-present
    x:
        like npx
    stop:
        handler package_script
        scripts stop
    token:
        prints-token if create
    stage:
        publish if publish|approve
# To pnpm, yarn and bun, a word that is no subcommand names a script, or else a program.
pnpm:
    like (package-manager)
    flags -r -w --recursive --workspace-root --parallel --stream --sequential --if-present
    takes --resume-from --reporter --workspace-concurrency
    at-the-root if -w|--workspace-root
    handler package_script
    runs command
    run:
        handler package_script
        runs command
    dlx:
        like npx
    recursive multi m:
        after 0
        handler in_workspaces
    approve-builds cat-file cat-index deploy doctor env fetch find-hash ignored-builds import install-test it ll ln \
ls patch-remove rb root self-update setup store un uni uninstall up:
        # built in
yarn:
    like (package-manager)
    flags --verbose --offline --json --non-interactive --frozen-lockfile
    handler package_script
    runs command
    run:
        flags -B -T --binaries-only --top-level
        at-the-root if -T|--top-level
        handler package_script
        runs command
    dlx:
        like npx
    publish:
        # it has no dry run, and ignores the option
        publish
    npm:
        dry-run -n --dry-run
        publish if publish
    workspace:
        after 1
        handler in_workspaces
    workspaces:
        run:
            after 0
            handler in_workspaces
        foreach:
            flags -[AiptRvW] --all --parallel --interlaced --topological --topological-dev --recursive --verbose
            takes -j --jobs --from --include --exclude
            dry-run -n --dry-run
            after 0
            handler in_workspaces
    access autoclean check constraints explain generate-lock-entry global import plugin policies search stage tag \
team unplug up upgrade upgrade-interactive versions:
        # built in
bun:
    like (package-manager)
    like (bun)
    run:
        like (bun)
    x:
        like npx
    exec:
        runs line
    a build pm repl test upgrade:
        # built in
(bun):
    like node
    handler package_script interpreter
    flags -b -i --bun --hot --smol --if-present --workspaces --parallel --sequential
    takes -d -l --preload --define --port
(package-manager):
    takes --registry --loglevel
    workspace -F --filter --filter-prod --workspace
    all-workspaces if -r|-ws|--recursive|--workspaces
    chdir -C --prefix --dir --cwd
    flags -s --silent --ignore-scripts
    no-pre-or-post if --ignore-scripts
    operands mention
    exec:
        like npx
    test t tst:
        handler package_script
        scripts test
    start restart:
        handler package_script
        scripts start
    install i ci:
        flags --offline --prefer-offline --frozen-lockfile --production
        also package_script if $ !--ignore-scripts
        scripts install prepare
    version:
        also package_script if * !--ignore-scripts
        scripts version
    run run-script rum urn:
        handler package_script
        database-drop if db:reset|db:drop|db-reset|db-drop
        prints-environment if env
    publish pub:
        dry-run -h --dry-run
        publish
    unpublish deprecate:
        dry-run --dry-run
        cloud-delete
    config c:
        prints-token if get *_auth*|*authtoken|*_password
    get:
        prints-token if *_auth*|*_password
    access:
        publish if public
        publish if set status=public
    login:
        hides-input
    create init:
        makes-folders
    add audit bin cache dedupe help info licenses link list logout outdated owner pack patch patch-commit \
prune rebuild remove rm set unlink update view whoami why:
        # built in
npm-run-all npm-run-all2 run-s run-p:
    flags -[clnprs] --parallel --sequential
    handler package_script
    each-is-a-script
# As concurrently names a script.
npm:* pnpm:* yarn:* bun:* node:*:
    handler package_script
    scripts (after-colon)
turbo:
    workspace -F --filter
    dry-run --dry --dry-run
    handler package_script
    each-is-a-script
    all-workspaces
db:reset db:drop db-reset db-drop:
    database-drop
publish:
    publish
make|gmake:
    counts -j -l --jobs --load-average --max-load
    flags --warn-undefined-variables --print-directory
    flags -[bBdeikLmprRsSw] --always-make --environment-overrides --ignore-errors --keep-going --silent --quiet --trace
    takes -[EIoW] --eval --include-dir --old-file --assume-old --what-if --new-file --assume-new
    recipe-file -f --file --makefile
    usual-files GNUmakefile makefile Makefile
    also make
    chdir -C --directory
    dry-run -[hnqtv] --dry-run --just-print --recon --question --touch --version
    operands mention
    database-drop if ... db:reset|db:drop|db-reset|db-drop
just:
    style stops
    flags -[quv] --quiet --unsorted --verbose --yes --unstable
    takes --color --shell --shell-arg --set --group --tempdir
    uses -E --dotenv-path --dotenv-filename
    recipe-file -f --justfile
    usual-files justfile Justfile .justfile
    also just
    chdir -d --working-directory
    dry-run -[hlnsV] --dry-run --list --show --summary --dump --json --variables --groups --usage --version
    starts -c --command
    after 99
    runs command if -c|--command
    operands mention
    database-drop if ... db-reset|db-drop
uv:
    flags -[mnqsUv] --frozen --locked --isolated --offline --active --dev --script --module --exact --all-extras \
--all-groups --all-packages --quiet --verbose
    takes -p -w --with --with-requirements --with-editable --python --project --package --extra --group --index
    takes --env-file
    chdir --directory
    makes-folders
    prints-token if auth token
    run:
        runs command
    tool:
        run:
            like uvx
    publish:
        dry-run --dry-run
        publish
poetry pdm hatch rye pixi pipenv pipx:
    flags -q -v
    takes -e -p -P --environment --project --spec
    chdir -C --directory
    dry-run --dry-run
    publish if publish|upload
    run exec:
        runs command
conda mamba micromamba:
    flags --live-stream
    takes -n -p --name --prefix
    run:
        runs command
bundle|bundler rbenv pyenv asdf composer fnm:
    exec e:
        runs command
cargo:
    flags -q -v --locked --offline --frozen
    takes -p -Z --package --color --config --manifest-path
    dry-run -h -n --dry-run
    operands mention
    makes-folders
    publish if publish
    publish if +* publish
    publish if release -x|--execute
    cloud-delete if yank !--undo
    database-drop if sqlx database|db drop|reset
go:
    style one-dash
    writes -o
    operands mention
dotnet:
    operands mention
    publish if nuget push
    cloud-delete if nuget delete
    prints-token if user-secrets list
    ef:
        like dotnet-ef
dotnet-ef:
    dry-run --dry-run
    database-drop if database drop
    database-drop if database update 0
gem:
    publish if push
    cloud-delete if yank
gradle|gradlew:
    takes -p -x --project-dir --exclude-task --task --tests
    dry-run -m --dry-run
    publish if ... publish|*:publish|*publishtosonatype|*publishplugins|*tomavencentral*|*publish*repository
    database-drop if ... *flywayclean
mvn|mvnw:
    takes -f -pl -P -rf -s --file --projects
    publish if ... deploy|deploy:deploy*|release:perform
    database-drop if ... flyway:clean|liquibase:dropall
mix:
    dry-run --dry-run
    publish if hex.publish
    database-drop if ... ecto.drop|ecto.drop,|ecto.reset|ecto.reset,
    database-drop if ecto.rollback --all
"""


# ======== guard/catalogue/machine.py ========
"""Disks and the machine."""

MACHINE_RECORDS = """
mkfs* mkswap mkdosfs blkdiscard pvcreate cfdisk cgdisk:
    operands device
mke2fs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkntfs mkfs.ntfs:
    dry-run -n
    operands device
mkfs.xfs newfs*:
    dry-run -N
    operands device
fdisk gdisk sfdisk:
    dry-run -[dFgJlnsVx] --list --list-details --list-free --dump --json --verify --no-act --show-size
    operands device
parted:
    flags -[jms] --script --json --machine
    takes -a --align
    dry-run -l --list
    operands device
    harmless if * print|p $
    harmless if * print|p free|all|list|devices $
    harmless if * unit * print|p $
    harmless if * unit * print|p free|all $
    harmless if * align-check * * $
sgdisk:
    dry-run -P --pretend
    operands device
    harmless if -[bivpO]|--backup|--info|--verify|--print !-[AcdeghGlmnNorRstuUzZ]|--zap*|--delete|--*new|--clear|\
--load-backup|--replicate|--typecode|--change-name|--*mbr*|--randomize-guids
wipefs:
    flags -[afq]
    dry-run -n --no-act
    operands device if -a|--all|-o|--offset
lvremove vgremove pvremove lvreduce:
    dry-run -t --test
    disk-write
diskpart format-volume clear-disk remove-partition initialize-disk remove-virtualdisk remove-storagepool:
    like (cmdlet)
    disk-write
lvm:
    disk-write if lvremove|vgremove|pvremove|lvreduce
zfs:
    dry-run -n
    disk-write if destroy|rollback
zpool:
    dry-run -n
    disk-write if destroy|labelclear|create
gpart:
    disk-write if destroy|delete
badblocks:
    disk-write if -w
btrfs:
    disk-write if sub*|dev* del*|remove
diskutil:
    disk-write if erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat|splitpartition|mergepartitions
    disk-write if ap|apfs|cs|corestorage|ar|appleraid delete*|erase*|create
cryptsetup:
    disk-write if luksformat|erase|lukserase|lukskillslot|luksremovekey
    prints-token if --dump-volume-key|--dump-master-key
mdadm:
    disk-write if --zero-superblock|--create|-C
dmsetup:
    disk-write if remove|remove_all|wipe_table
    prints-token if --showkeys
nvme:
    disk-write if format|sanitize|delete-ns|write|write-zeroes|write-uncor
hdparm:
    disk-write if --security-erase*|--trim-sector-ranges*|--write-sector
format:
    disk-write if ?[:]
ps top htop pgrep pidof pstree uptime free vmstat iostat mpstat sar w who last id groups uname nproc lscpu lsblk \
lsmod findmnt getent ss netstat traceroute mtr nvidia-smi lsb_release column strings hexdump paste comm wait ulimit \
json.tool:
    looks
hostname hostnamectl timedatectl mount swapon fail2ban-client:
    looks if $
    looks if status
date:
    looks if !-s|--set
dmesg:
    looks if !-c|-C|--clear|--read-clear
journalctl:
    looks if !--vacuum*|--rotate|--flush
ip:
    flags -[46s] -br -brief
    looks if * $
    looks if * show|list|get
iptables ip6tables:
    looks if -L|-S|--list|--list-rules
nginx httpd apachectl apache2ctl:
    looks if -[tTvV]
    looks if configtest|status
service:
    looks if --status-all
    looks if * status
pm2 nft ufw certbot caddy apt apt-cache dnf yum pip pip3:
    looks if list|ls|status|logs|show|describe|info|jlist|certificates|validate|version|freeze|policy|search
dpkg rpm:
    looks if -l|-L|-s|-q|--list|--status
shutdown:
    dry-run -c -k --show
    system-change
reboot halt poweroff useradd adduser usermod userdel deluser chpasswd:
    system-change
passwd:
    system-change if !-S|--status
launchctl:
    system-change if reboot
    getenv:
        prints-variables
    asuser:
        after 1
        runs command
systemctl loginctl:
    flags -[alq] --all --full --failed --user --quiet
    takes -[npt] --type --state --lines --property
    looks if $
    looks if status|show*|cat|is-*|list-*|get-default
    dry-run --dry-run
    system-change if poweroff|reboot|soft-reboot|halt|kexec
init telinit:
    system-change if 0|6
crontab:
    looks if -l
    takes -u
    system-change if !-[ehlnTV]  # with no file, it takes its input
reg:
    system-change if delete|import|restore
    system-change if add hklm*|hkey_local_machine*|*currentversion?run*|*environment
    secret-read if save|export *?sam|*?security
stop-computer restart-computer new-localuser set-localuser remove-localuser disable-localuser remove-localgroup* \
add-localgroupmember remove-aduser set-adaccountpassword remove-service unregister-scheduledtask clear-eventlog \
set-mppreference add-mppreference disable-bitlocker clear-recyclebin remove-secret remove-storedcredential:
    like (cmdlet)
    system-change
net:
    system-change if user|localgroup ... /add|/del*|/active:*|//add|//del*
    system-change if user * * $
    harmless if user * /domain $
sc:
    like set-content
    system-change if delete|create|config
schtasks bcdedit cmdkey:
    style windows
    flags -delete -deletevalue -set
    system-change if -delete|-deletevalue|-set
vssadmin wbadmin:
    disk-write if delete
wmic:
    disk-write if shadowcopy ... delete
manage-bde:
    style one-dash
    prints-token if -protectors -get
netsh:
    prints-token if ... key=clear
get-secret get-azkeyvaultsecret convertfrom-securestring:
    like (cmdlet)
    prints-token if -asplain*
get-azaccesstoken get-azstorageaccountkey get-secsecretvalue:
    prints-token
"""


# ======== guard/catalogue/macos.py ========
"""macOS."""

MACOS_RECORDS = """
ditto:
    like cp
    flags -[ckVXz] --keepParent --sequesterRsrc --rsrc --norsrc
sandbox-exec taskpolicy:
    takes -[cDfnp]
    runs command
xattr mdls mdfind getfileinfo codesign:
    operands name
spctl:
    system-change if --master-disable|--global-disable
asr:
    disk-write if restore
startosinstall:
    disk-write if --eraseinstall
createinstallmedia:
    disk-write
gpt:
    disk-write if destroy|remove|create
tmutil:
    cloud-delete if delete*|thinlocalsnapshots
dscl:
    style no-options
    system-change if ... ?delete|?create|?append|?merge|?change*|?passwd
    system-change if ... delete|create|append|merge|change|passwd
dseditgroup:
    takes -o
    system-change if -o !-o=read !-o=checkmember
sysadminctl:
    style one-dash
    system-change if -addUser|-deleteUser|-resetPasswordFor|-newPassword|-secureTokenO*
csrutil fdesetup:
    system-change if ... disable|remove*|changerecovery
nvram:
    system-change if -c|-d|-f
    system-change if *=*
softwareupdate:
    system-change if -R|--restart
defaults:
    flags -currentHost -g -globalDomain
    system-change if write|delete|import|rename /library/*|/system/*
    delete-outside if delete * $ !-g|-globalDomain
    delete-outside if delete $
brew:
    delete-outside if --zap
altool:
    publish if --upload-app|--upload-package
"""


# ======== guard/catalogue/network.py ========
"""The network."""

NETWORK_RECORDS = """
curl:
    looks if !@method|@body|@reads
    looks if @method=get|head
    flags -[fsSLkOvIiNgGjJlnqRZ46#] --fail --silent --show-error --location --insecure --compressed --remote-name
    takes -[AcCDemrwxyYz] --user-agent --referer --max-time --connect-timeout --retry --retry-delay --write-out \
--proxy --resolve --cookie-jar --dump-header --output-dir
    uses -H -u -U -E -K -b --header --user --proxy-user --cookie --config --oauth2-bearer --cert --key --cacert \
--netrc-file
    method -X --request
    body -d -F --data --data-binary --data-raw --data-urlencode --data-ascii --json --form --form-string
    address --url
    reads -T --upload-file
    writes -o --output
    also http
    also save_by_name if -O|--remote-name*
    sends
    downloads
wget:
    looks if !@method|@body|@reads
    flags -[cNqrSv] --quiet
    takes -[aeotTUw] --timeout --user-agent
    uses --header --user --password --http-password
    method --method
    body --post-data --body-data
    reads --post-file --body-file
    writes -O -P --output-document --directory-prefix
    also http
    also save_by_name if !@writes
    sends
    downloads
http|https|xh|xhs:
    flags -[bdfFhIjqv] --json --form --follow --verbose --ignore-stdin --check-status
    takes -A -p --auth-type --print --pretty --timeout --verify --proxy --session
    uses -a --auth --cert --cert-key
    body --raw
    writes -o --output
    dry-run --offline
    fields-follow  # the method and the address
    also http
    sends
    downloads
invoke-webrequest invoke-restmethod ps:iwr ps:irm ps:curl ps:wget:
    like (cmdlet)
    address -uri
    method -method
    body -body
    uses -headers
    reads -infile
    writes -outfile
    flags -usebasicparsing
    also http
    sends
    downloads
nc|ncat|netcat|telnet:
    looks if -z
    takes -e -c -w -p --exec --sh-exec
    sends
    downloads
    download-run if -e|-c|--exec|--sh-exec
socat:
    sends
    downloads
    download-run if ... exec:*|system:*
aria2c fetch:
    sends
    downloads
dig nslookup host ping:
    sends
    looks
sftp ftp mail sendmail:
    uses -i -F -o
    sends
"""


# ======== guard/catalogue/other.py ========
"""Any other program. It may show the files that it is given, and run what follows `--`."""

OTHER_RECORDS = """
(address):
    download-run
(unknown):
    also unknown_program
*:
    # nothing more is known
"""


# ======== guard/catalogue/output.py ========
"""Programs whose output tends to become a path or a command."""

OUTPUT_RECORDS = """
echo print write-output write-host ps:write:
    looks
    style no-options
    handler echo
    quotes
(expression) [scriptblock]::create:
    style no-options
    handler expression
foreach-object ps:foreach ps:% invoke-command ps:icm:
    handler for_each
(.fullname) (.path) (.name) (.content) (.value) (.password) (.item) (.trim) (.trimend) (.tostring) \
out-host format-list format-table ps:fl ps:ft convertto-json:
    output same
(.length) (.count) (.contains) (.startswith) (.keys) ps:measure out-null get-filehash get-acl \
[string]::isnullorempty [string]::isnullorwhitespace [io.file]::exists:
    hides-input
(.delete):
    piped 2
    operands delete name
    operands delete-tree name if true
(.deletesubkeytree) (.deletesubkey):
    system-change
(.downloadstring):
    downloads
(.getnetworkcredential) [security.cryptography.protecteddata]::unprotect (.retrievepassword) get-storedcredential:
    prints-token
(.*):
    operands name
[io.path]::gettemppath:
    handler constant
    prints {temp}/
[io.path]::gettempfilename new-temporaryfile:
    handler constant
    prints {temp}/new.tmp
[environment]::getenvironmentvariable:
    prints-variables
[environment]::getenvironmentvariables:
    prints-environment
[environment]::setenvironmentvariable:
    system-change if ... machine
    system-change if path ... user
setx:
    style windows
    system-change if -m
    system-change if path
printf:
    looks
    takes -v
    after 0
    handler printf
    quotes
ls ll:
    looks
    flags -[1aAdFhlrRStG]
    handler list_files
    lists-itself if -d
get-childitem ps:gci ps:dir ps:ls:
    like (cmdlet)
    flags -recurse -file -directory -s -b -ad
    include -filter -include
    handler environment_drive list_files
    recursive if -recurse|-s
mktemp:
    looks
    flags -[dqut] --directory --quiet --dry-run
    takes -p --suffix
    handler mktemp
pwd get-location ps:gl:
    looks
    handler constant
    prints {cwd}
whoami:
    looks
    handler constant
    prints {user}
which join-path get-item ps:gi resolve-path convert-path [io.path]::combine [io.path]::getfullpath:
    looks
    like (cmdlet)
    last -childpath
    handler environment_drive joined_path
dirname:
    looks
    handler path_part
    prints folder
basename:
    looks
    handler path_part
    prints name
realpath readlink:
    looks
    flags -[efm]
    handler path_part
    prints whole
printenv:
    looks
    flags -0 --null
    operands name
    prints-variables
    prints-environment if $
"""


# ======== guard/catalogue/releases.py ========
"""Releases."""

RELEASES_RECORDS = """
lerna:
    workspace --scope
    publish if publish
    git-push if version !--no-push|--no-git-tag-version
    run:
        handler package_script
        all-workspaces
jsr changeset flit maturin vsce ovsx:
    dry-run --dry-run
    publish if publish
twine setup.py:
    publish if ... upload
nuget buf choco:
    publish if push
pod:
    publish if trunk push
dart flutter:
    dry-run --dry-run
    publish if pub publish
goreleaser:
    publish if release !--snapshot !--skip=*publish*
semantic-release release-it|release-it.js np gh-pages surge publish-module publish-script:
    dry-run --dry-run
    publish
cap:
    publish if * deploy
func:
    publish if azure functionapp publish
nx:
    dry-run -d --dry-run
    publish if release !--skip-publish
docusaurus:
    publish if deploy
electron-builder:
    takes -p --publish
    publish if -p|--publish=always
mkdocs:
    publish if gh-deploy
eas:
    publish if submit|update
"""


# ======== guard/catalogue/search.py ========
"""Reading and searching."""

SEARCH_RECORDS = """
cat:
    operands read
    output same
    quotes
get-content ps:gc ps:cat ps:type [io.file]::readalltext [io.file]::readalllines [io.file]::readallbytes:
    like (cmdlet)
    flags -raw
    takes -totalcount -tail
    handler environment_drive
    piped 1
    operands read
    output same
head tail tac nl:
    takes -n -c
    operands read
    output some
uniq:
    takes -[fsw]
    operands read write
    output some
diff colordiff:
    looks
    takes -[xXI] --exclude --exclude-from --label
    reads --from-file --to-file
    operands read
    hides-input if -q|--brief
sort:
    takes -k -t
    writes -o --output
    operands read
    output some
sort-object ps:sort out-string:
    operands name
    output some
select-object ps:select:
    style windows
    like sort-object
    hides-input if name|key $
    hides-input if -expandproperty=name|key
where-object ps:where ps:?:
    like sort-object
    handler where
od fold less more envsubst kustomize ytt:
    output reshaped
tr:
    operands name
    output reshaped
cut:
    takes -d -f -c -b --delimiter --fields
    output reshaped
    hides-input if -d|--delimiter== -f|--fields=1 !--complement
base64 base32 basenc:
    writes -o --output
    output reshaped
    downloads if -d|-D|--decode
xxd:
    output reshaped
    downloads if -r
gzip xz bzip2 zstd:
    looks if $
    looks if -c|--stdout
    downloads if -d|--decompress
gunzip zcat xzcat bzcat zstdcat uudecode rev [convert]::frombase64string:
    output reshaped
    downloads
sed|gsed:
    style abbreviates
    flags -[nErsuz] --quiet --silent --regexp-extended
    joins -i -I --in-place
    pattern -e --expression
    pattern-file -f --file
    operands script read
    operands script edit if -i|-I|--in-place
    output reshaped
    hides-input if s?=.[*+]/*|s?=.[*+]$/*
    hides-input if @pattern=s?=.[*+]/*
    looks-like-a-write
sd:
    takes -f -n
    operands name name edit
    operands name name read if -p|--preview
jq yq gojq jaq:
    flags -[acCeijMnPrRsS] --inplace --in-place --raw-output --compact-output --null-input --exit-status
    takes -o --indent
    pattern-file -f --from-file
    operands script read
    operands script edit if -i|--inplace|--in-place
    output reshaped
    hides-input if keys|keys[[]]|length|type|empty
    prints-environment if ... env|$env
    prints-token if ... env.*token|env.*_key|env.*secret|$env.*token|$env.*_key|$env.*secret
    e eval ea eval-all:
        hides-input if keys|length|type
grep|fgrep|zgrep|ggrep|ugrep:
    like (search)
    flags -[EFGPiyvwxclLoqsbHhnTZzrRaIU] --recursive --color
    takes -[mABCdD] --exclude-from --directories --binary-files --label
    include --include
    exclude --exclude --exclude-dir
    regex basic
    regex extended if -E|-P|--extended-regexp|--perl-regexp
    regex fixed if -F|--fixed-strings
    recursive if -r|-R|--recursive|--dereference-recursive
    recursive if -d|--directories=recurse
    hides-input if -L
egrep:
    like grep
    same-as grep
    regex extended
rg:
    like (search)
    flags -[FHIPSUabcilLnNopqsuvwxz0.] --hidden --files --fixed-strings --smart-case
    takes -[dEmABCTrjM] --type-not --type-add --color --colors --sort --sortr --replace --encoding --engine --threads \
--max-columns --max-filesize --ignore-file
    include -g --glob --iglob -t --type  # as a glob, a type's name fits no secret file
    shell --pre
    regex extended
    regex fixed if -F|--fixed-strings
    recursive
    skips hidden if !-u|--unrestricted|--hidden|-.
    skips ignored if !-u|--unrestricted|--no-ignore|--no-ignore-vcs
    hides-input if --files
ag:
    like rg
    flags -[frtQ] --color
    takes -G --ignore --ignore-dir --depth
    ignores-case if !-s
    hides-input if -L|-g
ack:
    like grep
    regex extended
    recursive
select-string ps:sls findstr:
    like (cmdlet)
    pattern -pattern
    last -path -literalpath
    operands script read
    handler grep
    regex extended
    ignores-case
    output some
(search):
    flags --ignore-case --line-number --invert-match --only-matching
    takes --context --after-context --before-context --max-count --max-depth
    pattern -e --regexp
    pattern-file -f --file
    operands script read
    handler grep
    output some
    ignores-case if -i|-S|--ignore-case|--smart-case
    any-line if -v|--invert-match|--passthru|@pattern-file
    hides-input if -q|-c|-l|--quiet|--silent|--count*|--files-with*|--name-only
    # Only the names of settings: `^[^=]*`, `^[A-Z_]+=` and the like.
    hides-input if -o|--only-matching ^[[]^=]?|^[[]^=]?=|^[[]a-z_]?|^[[]a-z_]?=|^[[]a-z0-9_]?|^[[]a-z0-9_]?=
gcc cc clang pandoc:
    writes -o --output
"""


# ======== guard/catalogue/secrets.py ========
"""Secrets."""

SECRETS_RECORDS = """
openssl:
    looks if x509|s_client|verify
    style one-dash
    writes -out -keyout
    downloads if -d
    downloads if s_client
    hides-input if x509|req|genrsa|genpkey|dgst|verify
    hides-input if -pubout|-noout !-text
gpg|gpg2:
    takes -[ru]
    writes -o --output
    cloud-delete if --delete-secret-*
    prints-token if --export-secret-*|-d|--decrypt|--show-session-key
    hides-input if --import|-e|--encrypt|-c|--symmetric
    hides-input if -b|--detach-sign|--verify|--show-keys
age|rage:
    uses -i
    writes -o --output
    prints-token if -d|--decrypt
    hides-input if !-d|--decrypt
security:
    operands name
    system-change if add-trusted-cert|set-keychain-password
    prints-token if find-generic-password|find-internet-password -w|-g
    prints-token if dump-keychain -d
    cloud-delete if delete-*
    export:
        writes -o
        prints-token if !-t=certs|pubkeys
secret-tool keyring:
    prints-token if lookup|search|get
    hides-input if store|set
    cloud-delete if clear|del
sops ansible-vault:
    writes --output
    prints-token if -d|--decrypt
    prints-token if decrypt|view
    hides-input if -e|--encrypt
    hides-input if encrypt|updatekeys|rekey|rotate|set|unset|filestatus|groups
    hides-input if -i|--in-place|--set
    exec-env exec-file:
        after 1
        runs line
vault|bao:
    like (admin)
    style one-dash
    flags -accessor
    takes -field -format -mount -namespace
    target -address
    target-variables VAULT_ADDR
    dry-run -h -help
    verb 2 if kv patch|enable-versioning
    changes-target if kv patch
    harmless if read sys/health|sys/seal-status|sys/leader|sys/mounts*|sys/auth*|sys/polic*|auth/*/role/*
    harmless if read secret/metadata/*|kv/metadata/*|pki*/cert/*|pki*/roles/*|database/roles/*|aws/roles/*
    harmless if operator init|rekey|generate-root -status
    prints-token if read|print|unwrap
    prints-token if kv get
    prints-token if token lookup|renew !-accessor
    prints-token if login !-no-print
    prints-token if operator init|rekey|generate-root
    prints-token if write auth/*/secret-id|auth/*/login|auth/*/login/*|auth/token/create*|sys/wrapping/unwrap
    prints-token if write */issue/*|*/decrypt/*|*/datakey/plaintext/*|*/generate/exported|aws/sts/*|aws/creds/*
    cloud-delete if lease|token revoke
    cloud-delete if secrets|auth|audit disable
    database-drop if operator raft snapshot restore
op:
    like (admin)
    dry-run -h
    takes --vault --account
    writes -o --out-file
    harmless if account|plugin forget|clear
    harmless if item|document delete|remove|rm --archive
    prints-token if read|inject
    prints-token if document|environment get|read
    prints-token if signin --raw
    prints-token if service-account|events-api create
    item:
        operands name
        prints-token if get|create|edit --reveal|--otp
        prints-token if get|create|edit --format=json
        prints-token if share
        prints-token if get --share-link
    run:
        env-file --env-file
        runs command
bw:
    like (admin)
    dry-run -h --check
    operands name
    writes --output
    prints-token if get item|password|totp|notes|attachment|send
    prints-token if list|edit items|item
    prints-token if login|unlock !--quiet
    prints-token if export !--format=encrypted_json
    prints-token if receive
    prints-token if send get|list|receive
bws:
    like (admin)
    dry-run -h
    prints-token if secret get|list|edit !-o=none !--output=none
    prints-token if get|list secret|secrets
    run:
        runs line
lpass:
    operands name
    hides-input if add|edit
    prints-token if show !-c|--clip|--username|--url|--id|--name
    prints-token if generate !-c|--clip
    prints-token if export
    prints-token if ls --format=*%ap*
    cloud-delete if rm
    cloud-delete if share rm
pass:
    like (password-store)
    prints-token if grep|generate !-c|--clip
    prints-token if git show|diff  # git is set up to decrypt
    prints-token if git log -p|--patch
gopass:
    like (password-store)
    flags -[eps] --print --password --symbols
    harmless if audit|fsck|sync|setup|config|mounts|recipients|templates|update|pwgen|completion|create|new
    prints-token if cat|process
    prints-token if generate|history -p|--print|--password
    env:
        after 1
        runs command
(password-store):
    flags -[cfr] --clip --force --recursive
    dry-run -h
    operands name
    harmless if ls|list|find|search|help|version|init
    harmless if show|git $
    harmless if */ $  # a folder is listed
    harmless if show */ $
    hides-input if insert|add
    prints-token if * $ !-c|--clip
    prints-token if show|otp|*/* !-c|--clip
    cloud-delete if rm|remove|delete
doppler:
    like (admin)
    dry-run -h
    takes -[cp] --config --project
    prints-token if configure get ... token
    prints-token if configure debug
    prints-token if configure $ --all|--json
    cloud-delete if configs tokens revoke
    secrets:
        target -c --config
        writes --output
        prints-token if $ !--only-names
        prints-token if get|substitute
        prints-token if download --no-file
        prints-token if upload !--silent  # it answers with all of them
        hides-input if upload --silent
    run:
        shell --command
        runs command
infisical:
    like (admin)
    dry-run -h
    prints-token if secrets|export $
    prints-token if secrets get
    prints-token if login --plain|--method !--method=user
    prints-token if user get token
    prints-token if service-token|token create|renew
    prints-token if dynamic-secrets lease create
    export:
        writes -o --output-file
    run:
        shell -c --command
        runs command
"""


# ======== guard/catalogue/wrappers.py ========
"""Programs that run other programs."""

WRAPPERS_RECORDS = """
sh|bash|zsh|dash|ash|ksh|mksh|fish|csh|tcsh:
    looks
    flags -[abcefhilmprstuvxBCE] --login --noprofile --norc --posix
    style plus
    takes -o -O --rcfile --init-file
    dry-run -n
    after 0
    handler posix_shell
    reads-scripts
pwsh|powershell:
    style windows
    starts -command -c -file
    takes -encodedcommand -ec -executionpolicy -ep -windowstyle -inputformat -outputformat -version
    flags -noprofile -nologo -noninteractive -noexit
    chdir -workingdirectory
    after 0
    handler powershell
    reads-scripts
    windows-shell
    download-run if -encodedcommand|-ec
cmd:
    style windows
    starts -c -k
    handler cmd
    cloud-delete if package clear|uninstall  # Android's
    windows-shell
start-process ps:saps ps:start:
    like (cmdlet)
    last -argumentlist -args
    flags -wait -nonewwindow -passthru
    chdir -workingdirectory
    takes -verb -windowstyle
    handler start_process
sudo doas pkexec run0:
    flags -[ABbEHiKkNnPSsv] --login --shell --non-interactive --stdin --set-home --background --askpass
    flags --preserve-env
    takes -[acCghpRrtTuU] --user --group --host --prompt --role --type --chroot --other-user --command-timeout
    chdir -D --chdir
    dry-run -l --list
    writes -e --edit
    runs command
    login
su:
    flags -[flmpP] --login --preserve-environment --pty
    takes -[gGsw] --shell --group
    shell -c --command --session-command
    runs command
    after 2
    login
runuser:
    like su
    # with -u or without, the user is the first operand
    flags -u --user
    after 1
    -:
        like su
sg:
    flags -c
    after 1
    runs line
env:
    looks
    flags -[i0v] --ignore-environment --null --debug
    takes -a -u -P --argv0 --unset
    chdir -C --chdir
    starts -S --split-string
    runs command
    handler split_string if -S|--split-string
    prints-environment if !-i
nohup setsid unbuffer valgrind busybox toybox xvfb-run proxychains proxychains4 torsocks fakeroot firejail chronic \
cross-env corepack xcrun winpty sail k3s k0s microk8s shx arch setpriv prlimit numactl eatmydata tini dumb-init entr:
    runs command
nice ionice stdbuf:
    flags -t
    takes -[ceinopPu] --adjustment --class --classdata
    runs command
time exec caffeinate:
    flags -[cdilmpqsuv] --portability --verbose
    takes -[fotw] --format --output
    runs command
strace ltrace:
    flags -[AcCdDfikqrtTvwxyYzZ]
    takes -[abeEIOpPsSuUX]
    writes -o --output
    runs command
sshpass:
    flags -e -v
    takes -[dfpP]
    runs command
systemd-run:
    flags -[dGPqrSt] --user --system --scope --pty --pipe --wait --collect --quiet
    takes -[EHMpu] --unit --property --setenv --description --slice --uid --gid
    chdir --working-directory
    runs command
screen:
    flags -[aAdDLmOqUX]
    takes -[cehprRsStTx] -Logfile
    runs command
    stuff:
        runs line ^M
wsl:
    flags -e --exec
    takes -d -u --distribution --user
    runs command
    cloud-delete if --unregister
nsenter:
    flags -[aFZ] --all --mount --uts --ipc --net --pid --cgroup --user --time
    joins -[muinpCUTrw]
    takes -[tGSW] --target --setuid --setgid
    runs command
unshare:
    flags -[cCfimnprTuU] --fork --map-root-user --mount --mount-proc --net --pid --user
    takes -[GRS] --propagation --setgroups
    runs command
rtk:
    runs command
    proxy:
        runs command
timeout|gtimeout:
    flags -v --preserve-status --foreground --verbose
    takes -s -k --signal --kill-after
    after 1
    runs command
chroot chrt taskset gosu su-exec faketime:
    flags -[abcdfimopr] --cpu-list
    after 1
    runs command
flock script:
    flags -[aefFnoqsux] --shared --exclusive --nonblock --close --quiet --return
    takes -w -E --timeout --wait
    shell -c --command
    after 1
    runs command
nix-shell:
    shell --run --command
nix:
    starts -c --command
    after 99
    runs command if -c|--command
mise:
    chdir -C --cd
    exec x:
        shell -c --command
    env e:
        prints-token
devbox volta:
    run:
        runs command
nvm:
    exec:
        after 1
        runs command
watch:
    flags -[bcdegptwx] --color --differences --errexit --chgexit --no-title --exec
    takes -n -q --interval --equexit
    runs line
watchexec:
    flags -r --restart
    takes -[efiw] --exts --filter --ignore --watch
    runs line
nodemon:
    shell -x --exec
at batch:
    after 9
    runs command
    login
concurrently|conc:
    flags -[gikr] --kill-others --kill-others-on-fail --raw --group --timings --handle-input
    takes -[cmnps] --names --prefix --prefix-colors --success
    runs each
hyperfine:
    takes -[mMnrw] --warmup --runs --command-name
    shell -p -s -c --prepare --setup --cleanup --conclude
    runs each
tmux:
    looks if ls|list-*|capture-pane
    takes -[ceFfLnSstxy]
    flags -d
    operands name
    prints-environment if show-environment|showenv $
    new new-session new-window neww split-window splitw run-shell run respawn-pane respawn-window:
        runs line
    send-keys send:
        runs line Enter C-m
xargs|gxargs:
    looks
    flags -[0oprtx] --null --no-run-if-empty --verbose --interactive --open-tty --exit
    joins -i -l -e --replace --eof --max-lines
    takes -[dEIJLnPRsS] --delimiter --max-args --max-procs --max-chars
    input -a --arg-file
    after 0
    handler xargs
parallel:
    flags -[0kmqruvX] --bar --eta --progress --tag --keep-order --line-buffer --null --will-cite
    takes -[CdEIjLnNPsS] --jobs --colsep --joblog --timeout --delay --halt --results --retries --max-args
    input -a --arg-file
    dry-run --dry-run --dryrun
    after 0
    handler parallel
find|gfind|bfs:
    looks
    style no-options
    handler find
fd|fdfind:
    looks
    flags -[HIuisgFaLp0] --hidden --no-ignore --glob
    takes -e -t -d -E --extension --type --max-depth --exclude
    starts -x -X --exec --exec-batch
    handler fd
direnv:
    operands name
    exec:
        after 1
        runs command
dotenv dotenvx env-cmd:
    env-file -e -f -c --file --env-file
    takes -v
    runs command
    get list keypair:
        prints-token if $
        prints-variables
    run:
        runs command
"""


# ======== guard/catalogue/families.py ========
"""The catalogue: every family of records."""

# Of the headings with a wildcard, the first that fits counts.
CATALOGUE = "".join((
    BUILTINS_RECORDS, OUTPUT_RECORDS, WRAPPERS_RECORDS, HOSTS_RECORDS, LANGUAGES_RECORDS, FILES_RECORDS, SEARCH_RECORDS,
    GIT_RECORDS, NETWORK_RECORDS, SECRETS_RECORDS, MACHINE_RECORDS, HOOKS_RECORDS, INFRASTRUCTURE_RECORDS,
    DATABASES_RECORDS, CLOUDS_RECORDS, RELEASES_RECORDS, MACOS_RECORDS, ADMIN_RECORDS, OTHER_RECORDS,
))  # fmt: skip


# ======== guard/catalogue/keys.py ========
"""Every key that a row may have. A test fails on one that is not here, and on one here that no row has.

Beside these, a built-in rule's id is a key: the command meets that rule.
"""

# An option that is not listed may or may not take a value, and the strictest reading decides. `-[ab]` is `-a -b`.
SWITCH_ROLES = table("""
flags               options that take no value
neutral             ... and change nothing that matters, so that a team's `except` covers them
dry-run             ... and make the command harmless
joins               options that take only an attached value
counts              ... or a number after them
""")
VALUE_ROLES = table("""
takes               options whose value means nothing here
uses                ... is a file or credential that is used, and not shown
reads               ... is a file that is read
writes              ... is a file that is written
chdir               ... is the folder that it runs in
first               ... is its first operand
last                ... is its last operand
input               ... is its input
shell               ... is a shell line that it runs
code                ... is a program in its own language
starts              ... is the first word of what it runs
target              ... names what it acts on
query               ... is a statement for a database
query-file          ... is a file of statements
env-file            ... is a file of variables for what it runs
recipe-file         ... is its Makefile or justfile
workspace           ... picks packages
config              ... is a setting of git
repository          ... is another repository
method              ... is an HTTP method
body                ... is the body of a request
address             ... is its address
pattern             ... is what a search looks for
pattern-file        ... is a file of patterns
include             ... is a glob for the files to take
exclude             ... is a glob for those to leave
""")
FACT_KEYS = """
# The record
like                it has that record's rows too
same-as             a team's pattern for that program covers it
style               one-dash (`-name` is one option), abbreviates, windows, plus (`+x` is one too), no-options,
                    stops (its options end at its first operand), or scoped (its subcommands have none of its options)
handler             the first of these handlers that answers stands in for `runs`, `operands` and `output`
also                these handlers note more effects
harmless            it changes nothing
# What it starts
runs                the words after its own operands are a `command`, one shell `line`, or a line `each`
after               how many operands are its own
elsewhere           what it runs is on another host or in a container; the name of a `new` one says nothing
login               with no command, a shell runs its input
in-this-shell       what it runs can change this shell
in-other-folders    what it runs has a folder that is not known
windows-shell       what it runs is read as PowerShell
variables           these variables hold lines that it runs
reads-scripts       a file's first line or ending may name it
given               its first word is `code`, an `expression` that it prints, or a `module`, and no file
comments            its language has `//` comments, or `both` those and `#`
backticks           backticks run a command in its language
# Files
operands            their roles in order, of which the last repeats: name, script, read, mention (may hold a path, the
                    default), archive, write, append, edit, create, folder, mode, delete, delete-tree, wipe, move, or
                    device
piped               with fewer operands than this, it takes the first from its input
recursive           it goes down into folders
moves               it removes what it has copied or packed
mirrors             it deletes at the target what the source lacks
keeps-existing      it replaces no file
remote-paths        `host:path` is on another host
slash-is-contents   `folder/` stands for what the folder holds
makes-folders       it may make a folder that it names, so a later `cd` works
edits-files         it changes files that it does not name
looks-like-a-write  the client takes its reads for writes
# What it prints
output              its input comes out the `same`, `some` of it, or `reshaped`
prints              the text that its handler prints, with `{cwd}`, `{top}`, `{temp}` and `{user}`; or
                    the part of a path
quotes              it only passes text on, so a `text` rule judges that where it ends up
lists-itself        it prints a folder's name, and not what that holds
hides-input         nothing that it reads is shown
prints-token        it prints a credential
prints-variables    it prints the variables that it is given
prints-environment  it prints them all
downloads           its output is downloaded or decoded
sends               its input goes to the network
# Searches
regex               its patterns are `basic`, `extended` or `fixed`
ignores-case        they ignore case
any-line            any line may be shown, whatever the pattern
skips               it leaves out `hidden`, `ignored` or `untracked` files
# Where it is aimed
looks               it changes nothing but what its other rows say, so it may run on production. So may a filter,
                    which has `output`, and a wrapper
changes-target      it does more than read, so it matters whether its target names production
target-variables    these variables name its target
names-target        so do its operands
aims-elsewhere      its verb says nothing of its target, which what it runs or another row answers for
current-context     the kubeconfig names its cluster, unless one of these variables is set
verb                for `administer`: which operand is the verb, or `last`; by default, the first known one
groups              ... and the words that look like verbs and are none
replaceable         these kinds of resource come back when they are deleted
server              the host that its requests go to
fields-follow       after the method and the address, its operands are fields
database-file       its first operand is the database
deletes-keys        its operands are keys that it deletes
off-variables       any of these variables turns the hooks off
# The shell's own commands
exports             the variables that it sets are exported
local               ... or last only as long as the function
checks-variables    after it, a variable that the line has not set is no longer taken for empty
one-line            it reads one line
pushes              it remembers the folder for `popd`
leaves              it leaves the `function` or the `loop`, and not the shell
fails               it always fails
# Git
repository-variables  these variables point it at another repository
clears              it throws away `changed`, only `staged`, `untracked` or `ignored` files
stashes             ... into a stash, which takes `all` of them or only `some`
aborts              ... but for those of the operation that has stopped, which this file in git's folder marks
picks-a-side        it settles a conflict, whose sides git holds
enters-submodules   it does the same in submodules, or takes the `whole` of them
stages              it puts changes into the index
unstages            it takes changes out of the index
commits             it adds to the current branch
branches            it is told to `list`, `rename` or `delete` branches, and not to make one
revisions           an operand may be `revision:path`
refspecs            an operand may be `source:target`
# Task runners
usual-files         the files in which it looks for recipes
scripts             the package scripts that it runs, whatever its operands; or the one `(after-colon)` in its name
each-is-a-script    each operand names a package script
no-pre-or-post      it leaves out a script's `pre` and `post`
at-the-root         it runs in the root of the monorepo
all-workspaces      it runs in each package
"""


# ======== guard/text/values.py ========
"""Text that may be unknown, secret or a wildcard. Only this module knows how a mark is written."""

# Text that can't be known is written as a mark, so it flows through variables, pipes and files like any other text.
# A mark is UNKNOWN, and may be followed by one character that says where the text came from.

UNKNOWN = "\ufdd0"
PIPED = UNKNOWN + "\ufdd1"  # it arrives through a pipe
FETCHED = UNKNOWN + "\ufdd2"  # it was downloaded or decoded
SECRET = UNKNOWN + "\ufdd3"  # it is the contents of a secret file
TOKEN = UNKNOWN + "\ufdd4"  # it is one credential, which a program may be given but not print
ENVIRONMENT = UNKNOWN + "\ufdd5"  # it is the whole environment
UNSET = UNKNOWN + "\ufdd9" + UNKNOWN  # it is a variable that nothing sets, and so may be empty
PACKED = UNKNOWN + "\ufdda"  # it is an archive with a secret file in it, which may be kept but not sent
FIRST_FILE = 0xF0000  # from here on, the character is the number of a file that was read
ORIGIN = "[\ufdd1-\ufdd5\ufdd9\ufdda\U000f0000-\U0010ffff]"
CONFIDENTIAL = (SECRET, TOKEN, ENVIRONMENT)
SOME_LINES = UNKNOWN + "\n"
ITEM = "\ufdd6"  # stands between the items of an array


class Glob(str):
    """A word with a wildcard that no quote protects."""

    __slots__ = ()


class WholeFile(str):
    """A text whose lines are those of a file."""

    __slots__ = ()


def is_known(text: str) -> bool:
    return UNKNOWN not in text


def marks(text: str, among: Sequence[str] = (FETCHED, PACKED, *CONFIDENTIAL)) -> str:
    return "".join(mark for mark in among if mark in text) if UNKNOWN in text else ""


def without_marks(text: str, instead: str) -> str:
    return text if is_known(text) else re.sub(f"(?:{UNKNOWN}{ORIGIN}?)+", instead, text)


def file_mark(number: int) -> str:
    return UNKNOWN + chr(FIRST_FILE + number) + UNKNOWN


def file_numbers(text: str) -> list[int]:
    return [ord(piece[0]) - FIRST_FILE for piece in text.split(UNKNOWN)[1:] if piece[:1] >= chr(FIRST_FILE)]


def as_piped(text: str) -> str:
    return text.replace(SOME_LINES, PIPED + "\n")


def as_pattern(line: str) -> str:
    """`ls` and `find` print, as far as the guard knows, a glob."""
    return Glob(line) if is_wild(line) else line


def unescape(text: str) -> str:
    """The backslash escapes of `$'...'`, printf and `echo -e`. NUL only ever separates items, as a newline does."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "01234567" or code[1:]:
            number = int(code, 8) if code[0].isdigit() else int(code[1:], 16)
            return chr(number) if 0 < number < 0xD800 else "\n"
        return {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}.get(code, match[0])

    return re.sub(r"\\(0?[0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|.)", character, text) if "\\" in text else text


def join(words: Iterable[str]) -> str:
    """The shell line that has these words."""
    return " ".join(map(quote, words))


def quote(word: str) -> str:
    quoted = "'" + word.replace("'", "'\\''") + "'"
    return re.sub(r"\*|\?|\[[\w!^.-]+\]", r"'\g<0>'", quoted) if isinstance(word, Glob) else quoted


def is_wild(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or ("[" in pattern and "]" in pattern)


def without_unset(word: str) -> str:
    """The word if its variables that nothing sets are empty, or nothing if it has none."""
    return type(word)(word.replace(UNSET, "")) if UNSET in word else ""


# ======== guard/text/globs.py ========
"""Wildcards, braces, and patterns of words."""


def wildcard(pattern: str, text: str) -> bool:
    """The one matcher of globs."""
    return fnmatch.fnmatchcase(text, pattern) if is_wild(pattern) else pattern == text


def either(patterns: str, text: str) -> bool:
    """Whether one of the globs in `a|b` matches."""
    return any(wildcard(pattern, text) for pattern in patterns.split("|"))


def covers(pattern: str, path: str) -> bool:
    """Whether a path glob matches the path, or a folder that holds it."""
    parts = path.split("/")
    ends = {0}
    for part in pattern.split("/"):
        if part == "**":
            ends = set(range(min(ends), len(parts) + 1))
        else:
            ends = {end + 1 for end in ends if end < len(parts) and wildcard(part, parts[end])}
        if not ends:
            return False
    return True


def may_fit(pattern: str, word: str) -> bool:
    return not is_known(pattern + word) or wildcard(pattern, word)


def surely_fits(patterns: list[str], word: str) -> bool:
    return "*" in patterns or (is_known(word) and any(wildcard(pattern, word) for pattern in patterns))


def expand_braces(word: str) -> list[str]:
    """A range is cut to its ends, which stand for the rest."""
    if "{" not in word:
        return [word]
    done = []
    waiting = [word]
    work = Budget(MAX_EXPANDED_CHARS, "characters in braces")
    while waiting:
        word = waiting.pop()
        match = re.search(r"\{([^{},]*,[^{}]*)\}|\{(\w+)\.\.(\w+)(?:\.\.\d+)?\}", word)
        if not match:
            done.append(word)
            continue
        choices = match[1].split(",") if match[1] else [match[2], match[3]]
        work.spend((len(word) + 100) * len(choices))
        waiting += (word[: match.start()] + choice + word[match.end() :] for choice in reversed(choices))
    return list(dict.fromkeys(done))


def follows(
    terms: list[str], words: list[str], optional: Container[int] = (), fits: Callable[[str, str], bool] = either
) -> bool:
    """Whether the words begin as the terms say. `...` skips any words, and `$` is their end."""
    places = {0}
    for term in terms:
        if term == "...":
            places = set(range(min(places), len(words) + 1))
            continue
        for place in range(min(places), len(words)):
            if place in optional and place in places:
                places.add(place + 1)
        if term == "$":
            return len(words) in places
        places = {place + 1 for place in places - {len(words)} if fits(term, words[place])}
        if not places:
            return False
    return True


def in_any_case(pattern: str, word: str) -> bool:
    return either(pattern.lower(), word.lower())


# ======== guard/catalogue/records.py ========
"""Programs as records.

A record is a heading of names, and rows under it, indented by four spaces. `a|b` are two names of one program.
`ps:a` is a name in PowerShell and cmd alone. A heading among the rows is a subcommand, which has its parent's rows too.

A row is `key words`, and may end in `if form`. Of rows with the same key, the last that applies counts. In a form,
`a|b` is either and `*` is a wildcard:

    word   the next operand      -x         this option, anywhere     @role   an option with this role
    ...    skip any operands     -x=value   ... with this value       !-x     not this option
    $      no further operand                                         !$name  no variable of this name is typed

keys.py describes every key.
"""

# As in BSD's `sed -i ''` and `-i .bak`, and npm's `--dry-run false`.
OPTIONAL_VALUES = {"joins": "|.bak|.backup|.old|.orig|.tmp", "dry-run": "false", "counts": "[0-9]*"}
ADDED_UP = names("also skips variables target-variables")  # of any other key, the last row that applies counts
NOT_INHERITED = names("handler runs after")
LOOSENING = names("harmless hides-input looks")  # these apply only if every reading of the options agrees


class Row:
    """One line of a record: `key words if form`."""

    def __init__(self, key: str, text: str, depth: int) -> None:
        words, _, form = f" {text}".partition(" if ")
        self.key = key
        self.words = words.split()
        self.form = form.split()
        self.depth = depth  # how many subcommands stand before its form


class Program:
    """The record of a program, or of a subcommand, which adds to its parent's."""

    def __init__(self, name: str, record: str, parent: Program | None = None) -> None:
        self.depth: int = parent.depth + 1 if parent else 0
        self.roles: dict[str, str] = {}  # what each listed option is for
        self.rows: list[Row] = []
        self.subrecords: list[str] = []
        self.subcommand = functools.cache(self.find_subcommand)
        if parent:
            self.inherit(parent)
        self.learn(record)
        self.name = "".join(self.setting("same-as")) or name
        self.style = self.setting("style")
        self.is_scoped = "scoped" in self.style and not parent
        self.own_operands = 0 if self.setting("runs") else -1  # those before what it runs, if it runs something
        for count in self.setting("after"):
            self.own_operands = int(count)

    def inherit(self, parent: Program) -> None:
        self.rows = [row for row in parent.rows if row.key not in NOT_INHERITED]
        if not parent.is_scoped:
            self.roles = dict(parent.roles)

    def learn(self, record: str) -> None:
        for entry in entries_of(record):
            key, _, text = entry.partition("  #")[0].partition(" ")
            if "\0" in entry:
                self.subrecords.append(entry)
            elif key == "like":
                self.learn(body_of(record_of(text)))
            elif key in SWITCH_ROLES or key in VALUE_ROLES:
                self.roles.update(dict.fromkeys(options_in(text), key))
            elif key != "#":
                self.rows.append(Row(key, text, self.depth))

    def setting(self, key: str) -> list[str]:
        return next((row.words for row in reversed(self.rows) if row.key == key), [])

    def find_subcommand(self, word: str) -> Program | None:
        record = entry_for(word, self.subrecords[::-1])
        return Program(self.name, body_of(record), self) if record else None

    def takes_value(self, option: str) -> bool:
        return self.roles.get(option) in VALUE_ROLES

    def is_option(self, word: str) -> bool:
        if word.startswith("/") and "windows" in self.style:
            return all(len(part) < 2 or f"-{part}" in self.roles for part in switches_in(word)) and word[-1] != "/"
        if word.startswith("+") and "plus" in self.style:
            return True
        return word.startswith("-") and word != "-" and "no-options" not in self.style

    def split_option(self, word: str) -> list[tuple[str, str | None]]:
        """The options in one word, each with the value that is attached to it."""
        if "windows" in self.style:
            return self.split_windows_option(word)
        name, equals, value = word.partition("=")
        if name.startswith("--") or "one-dash" in self.style or (len(name) > 2 and name in self.roles):
            return [(self.full_name(name), value if equals else None)]
        return self.split_cluster(word)

    def split_cluster(self, word: str) -> list[tuple[str, str | None]]:
        options: list[tuple[str, str | None]] = []
        for end, letter in enumerate(word[1:], 2):
            name = f"-{letter}"
            rest = word[end:]
            if rest and (self.takes_value(name) or self.roles.get(name) in ("joins", "counts") or rest[0] == "="):
                return [*options, (name, rest.removeprefix("=") or rest)]
            options.append((name, None))
        return options

    def split_windows_option(self, word: str) -> list[tuple[str, str | None]]:
        """`-Recurse:$true`, `-Rec` and `/s/q`."""
        name, colon, value = word.partition(":")
        parts = switches_in(name) if name.startswith("/") else [name.lstrip("-").lower()]
        return [(self.full_name(f"-{part}"), value if colon else None) for part in parts]

    def full_name(self, option: str) -> str:
        """Some programs take the start of an option's name for the whole."""
        if option in self.roles or {"abbreviates", "windows"}.isdisjoint(self.style):
            return option
        return next((name for name in self.roles if name.startswith(option)), option)


def options_in(text: str) -> Iterator[str]:
    """`-[ab]` stands for `-a -b`."""
    for word in text.split():
        if word.startswith("-["):
            yield from (f"-{letter}" for letter in word[2:-1])
        else:
            yield word


def switches_in(word: str) -> list[str]:
    return word.partition(":")[0].lower().replace("/", " ").split()


def entries_of(text: str) -> list[str]:
    """Each line that is not indented, with the lines under it joined on by NUL."""
    return list(filter(None, text.replace("\n    ", "\0").split("\n")))


def body_of(entry: str) -> str:
    return entry.partition("\0")[2].replace("\0", "\n")


def names_in(entry: str) -> list[str]:
    return entry.partition(":\0")[0].split()


def entry_for(name: str, entries: list[str]) -> str:
    """The first of the entries whose heading has this name."""
    for entry in entries:
        if name in entry and any(name in spellings.split("|") for spellings in names_in(entry)):
            return entry
    return ""


@functools.cache
def catalogue() -> dict[str, str]:
    """Each record, by its heading."""
    return {entry[: entry.find(":\0")]: entry for entry in entries_of(CATALOGUE) if entry[0] != "#"}


def record_of(name: str) -> str:
    return entry_for(name, [entry for heading, entry in catalogue().items() if name in heading])


def family_record_of(name: str) -> str:
    """The first record with a glob that fits, such as `*ctl`. The last one fits every name. Few need compiling."""
    families = (entry for heading, entry in catalogue().items() if "*" in heading)
    globs = ((glob, entry) for entry in families for glob in names_in(entry))
    return next(entry for glob, entry in globs if max(glob.split("*"), key=len) in name and wildcard(glob, name))


@functools.cache
def program_named(name: str, *, windows: bool) -> Program:
    record = record_of(f"ps:{name}") if windows else ""
    record = record or record_of(name) or family_record_of(name)
    same = next((spellings for spellings in names_in(record) if name in spellings.split("|")), name)
    return Program(same.partition("|")[0], body_of(record))


def program_for(word: str, *, windows: bool) -> Program:
    name = base_name(word)
    if word.startswith(("http://", "https://")):
        name = "(address)"
    elif not is_known(name):
        name = "(unknown)"
    return program_named(name, windows=windows)


def base_name(word: str) -> str:
    """The program as it is spelt, without its folder, Windows ending or version."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().partition("@")[0].replace("[system.", "[")
    if name.endswith((".exe", ".cmd", ".bat", ".jar")):
        name = name[:-4]
    stem, _, version = name.partition(".")
    return stem if version.isdecimal() else name


NO_PROGRAM = Program("", "")


# ======== guard/text/paths.py ========
"""Paths as text. Nothing here looks at the disk."""


def inside(path: str, folder: str) -> bool:
    return path.startswith(folder) and (path[len(folder) : len(folder) + 1] in ("", "/") or folder == "/")


def portable(path: str) -> str:
    """Paths are judged in Git Bash's spelling on every system: `C:\\Users` is `/c/Users`."""
    if path.startswith(("\\\\?\\", "//?/")):  # the form for long paths
        path = "\\\\" + path[8:] if path[4:7].upper() == "UNC" else path[4:]
    if path.startswith("\\\\"):  # a share
        return path[1:].replace("\\", "/")
    if path[1:2] == ":" and path[0].isalpha() and path[2:3] in ("", "/", "\\"):
        return f"/{path[0].lower()}{path[2:]}".replace("\\", "/")
    if inside(path, "/System/Volumes/Data"):  # macOS shows the same files there
        path = path.removeprefix("/System/Volumes/Data") or "/"
    if path.startswith(("/private/tmp", "/private/var", "/private/etc")):
        return path.removeprefix("/private")
    return path


def absolute(word: str, cwd: str) -> str:
    path = portable(without_marks(word, UNKNOWN))
    return path if path.startswith(("/", UNKNOWN)) else f"{cwd.rstrip('/')}/{path}"


def everything_in(path: str) -> str:
    """`folder/*` is as good as the folder."""
    while path.endswith(("/*", "/**", "/.*", "/*.*")):
        path = path.rpartition("/")[0]
    return path or "/"


# ======== guard/command.py ========
"""A command, where it runs, and what its record says of it. None of these changes once it is made."""

CONDITION = "if "  # begins the fact that a branch in a script hangs on something unknown


class Script:
    """A file that a command starts, or an entry in one: a package script or a target."""

    def __init__(self, path: str, starter: Command, entry: str = "", arguments: Sequence[str] = ()) -> None:
        self.path, self.starter = path, starter
        self.entry, self.arguments = entry, arguments
        self.purpose = entry or posixpath.basename(path)  # the names that say what it is for

    def chain(self) -> list[Script]:
        """Itself, and each script on the way to it."""
        outer = self.starter.site.script
        return [self, *outer.chain()] if outer else [self]


class Site:
    """Where a command runs, and what it is fed. It never changes: `but` makes another."""

    cwd = UNKNOWN
    host = ""  # how another machine or a container is reached, as in `ssh build-1`
    targets: Sequence[str] = ()  # the names of all that lies on the way there
    exported: frozenset[str] = frozenset()  # the variables that this call gives it
    stdin = ""
    typed = ""  # the command before it was expanded
    captured = False  # its output becomes part of another command
    windows = False  # it is read by PowerShell or cmd
    facts: tuple[str, ...] = ()  # each file that a test on the way here found missing, and each unknown condition
    script: Script | None = None  # the file that holds the command, unless it was typed
    line = 0

    def but(self, **changes: object) -> Site:
        site = Site()
        site.__dict__ = self.__dict__ | changes
        return site

    def is_conditional(self) -> bool:
        return any(fact.startswith(CONDITION) for fact in self.facts)


class Arguments:
    """A program's words, sorted by what they are to it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.verbs: list[str] = []  # the subcommands
        self.options: dict[str, list[str]] = {}  # by name, and by "@role"
        self.operands: list[str] = []
        self.owners: dict[int, str] = {}  # for each operand that may be an unlisted option's value, that option
        self.dashes: int | None = None  # how many operands stand before `--`, if that is given
        self.inner: list[str] = []  # the words of the command that this one runs


class Command:
    """One reading of one program's words, and what the catalogue says of it. It never changes."""

    def __init__(self, words: list[str], site: Site, parsed: Arguments | None = None) -> None:
        parsed = parsed or Arguments(NO_PROGRAM)
        self.words: Final = words
        self.program: Final = parsed.program
        self.verbs: Final = tuple(parsed.verbs)
        self.operands: Final = list(parsed.operands)
        self.owners: Final = dict(parsed.owners)
        self.dashes: Final = parsed.dashes
        self.options: Final = {name: list(values) for name, values in parsed.options.items()}
        self.inner: Final = parsed.inner
        self.site: Final = site_after(self.given("chdir"), site)
        self.facts: Final = facts_about(self)

    def has(self, *options: str) -> bool:
        return not self.options.keys().isdisjoint(options)

    def values(self, *options: str) -> list[str]:
        return [value for name in options for value in self.options.get(name, ())]

    def given(self, role: str) -> list[str]:
        """The values of the options that have this role in the record."""
        return self.options.get(f"@{role}", [])

    def means(self, key: str) -> bool:
        return key in self.facts

    def says(self, key: str) -> list[str]:
        return self.facts.get(key, [])

    def around_dashes(self) -> tuple[list[str], list[str]]:
        """The operands before `--`, and those after it."""
        if self.dashes is None:
            return self.operands, []
        return self.operands[: self.dashes], self.operands[self.dashes :]


def site_after(folders: list[str], site: Site) -> Site:
    for folder in folders:
        site = site.but(cwd=absolute(folder, site.cwd))
    return site


def has_option(command: Command, term: str, fits: Callable[[str, str], bool] = in_any_case, each: bool = False) -> bool:
    """A term is `-x|--extra`, or that with `=value`, which one value must fit, or each."""
    spellings, equals, wanted = term.partition("=")
    given = [name for name in command.options if either(spellings, name)]
    if not equals or not given:
        return bool(given)
    fitting = [fits(wanted, value) for value in command.values(*given)]
    return any(fitting) and (all(fitting) or not each)


def applies_to(row: Row, command: Command) -> bool:
    terms = []
    for term in row.form:
        if term[0] not in "-!@":
            terms.append(term)
        elif term.startswith("!$"):
            if any(in_any_case(term[2:], name) for name in variables_named(command)):
                return False
        elif has_option(command, term.lstrip("!")) == (term[0] == "!"):
            return False
    return not terms or finds_form(row, terms, command)


def finds_form(row: Row, terms: list[str], command: Command) -> bool:
    verbs = command.verbs[row.depth :]
    if row.key in LOOSENING:
        return follows(terms, [word.lower() for word in (*verbs, *certain_operands(command))])
    optional = {place + len(verbs) for place in command.owners}
    return follows(terms, [word.lower() for word in (*verbs, *command.operands)], optional)


def facts_about(command: Command) -> dict[str, list[str]]:
    facts: dict[str, list[str]] = {}
    for row in command.program.rows:
        if row.form and not applies_to(row, command):
            continue
        earlier = facts.get(row.key, []) if row.key in ADDED_UP else []
        facts[row.key] = earlier + row.words
    return facts


def certain_operands(command: Command) -> list[str]:
    """An operand that may be an option's value is as good as unknown."""
    return [UNKNOWN if place in command.owners else word for place, word in enumerate(command.operands)]


def all_operands(command: Command) -> list[str]:
    """With those that are given as options, or that a cmdlet takes from its pipeline."""
    operands = command.given("first") + command.operands + command.given("last")
    if command.means("piped") and len(operands) < int(*command.says("piped")):
        return command.site.stdin.splitlines() + operands
    return operands


def outputs(command: Command) -> list[str]:
    return [word for word in command.given("writes") if word != "-"]


def variables_named(command: Command) -> list[str]:
    return re.findall(r"\$\{?(?:env:)?(\w+)", command.site.typed)


# ======== guard/effects.py ========
"""What a tool call does. Programs note effects, and rules judge them."""


class Effect:
    """Something that a tool call does, and the command that does it."""

    def __init__(self, command: Command) -> None:
        self.command = command


class Run(Effect):
    """The command runs."""


class Wrap(Effect):
    """The command hands its inner words on, and they are judged as a command of their own."""


class Mention(Effect):
    """An assignment or a redirection holds this text, which a team's `text` rule may look for."""

    def __init__(self, command: Command, text: str) -> None:
        super().__init__(command)
        self.text = text


class Quote(Mention):
    """A program in a file holds this string. It may be a safety check, so its site hangs on a condition."""

    def __init__(self, site: Site, text: str) -> None:
        super().__init__(Command([], site.but(facts=(CONDITION,))), text)


class Skip(Effect):
    """A file that a command starts is not read, or not to its end. `explain` says why."""

    def __init__(self, command: Command, path: str, why: str) -> None:
        super().__init__(command)
        self.path, self.why = path, why


class PastLimit(Skip):
    """The rest of a script is not read, because of a limit."""

    def __init__(self, script: Script, why: str) -> None:
        super().__init__(script.starter, script.path, why)
        self.script = script


class Harm(Effect):
    """The command does what a built-in rule is about."""

    def __init__(self, command: Command, rule: str, stake: str = "") -> None:
        super().__init__(command)
        self.rule, self.stake = rule, stake


class GiveUp(Harm):
    """Part of what was typed is not read."""


class Aim(Effect):
    """The command acts on whatever has these names. If one is production's, that meets the rule."""

    def __init__(self, command: Command, rule: str, targets: list[str]) -> None:
        super().__init__(command)
        self.rule, self.targets = rule, targets


class Rewind(Effect):
    """Git takes working files from one revision to another. No revision is the index, and no path is every path."""

    def __init__(self, command: Command, revision: str, paths: Sequence[str] = (), clears: Sequence[str] = ()) -> None:
        super().__init__(command)
        self.revision, self.paths = revision, paths
        self.clears = frozenset(clears)  # which unsaved files go on the way: changed, untracked, ignored
        self.after: list[Effect] = []  # what the same call has changed before, which git can't know of yet


class Undo(Effect):
    """Git takes out of the working tree what one revision has and an earlier one has not, but for the spared paths."""

    def __init__(self, command: Command, later: str, earlier: str, spared: Sequence[str] = ()) -> None:
        super().__init__(command)
        self.later, self.earlier, self.spared = later, earlier, spared


class DropBranch(Effect):
    """A branch, or HEAD for the current one, is deleted or moved by force to another revision."""

    def __init__(self, command: Command, branch: str, moved_to: str = "") -> None:
        super().__init__(command)
        self.branch, self.moved_to = branch, moved_to
        self.held_by: list[str] = []  # the revisions that the same call has merged, or started a branch at
        self.committed_on: Sequence[str] = ()  # the branches that the same call has added to before


class DropWorktree(Effect):
    """Unless it is forced, this is refused while there is unsaved work that git does not ignore."""

    def __init__(self, command: Command, path: str, *, forced: bool) -> None:
        super().__init__(command)
        self.path, self.forced = path, forced


class DropStash(Effect):
    def __init__(self, command: Command, stash: str) -> None:
        super().__init__(command)
        self.stash = stash


class File:
    """An absolute path as it is `named`, and the `path` that it leads to, which may be a Glob."""

    def __init__(self, named: str, path: str, glob: str = "") -> None:
        self.named, self.path = named, path
        self.glob = glob  # the wildcard that found this file, which has an effect of its own


class Touch(Effect):
    """Something is done to a file or, with `tree`, to all that a folder holds."""

    def __init__(self, command: Command, file: File, how: str = "", *, tree: bool = False) -> None:
        super().__init__(command)
        self.named, self.path, self.glob = file.named, file.path, file.glob
        self.how, self.tree = how, tree


class Read(Touch):
    search: Search | None = None  # with one, only what it finds is read


class Write(Touch):
    """`how` is replace, append, create (if it is absent), folder (likewise) or mode."""


class Delete(Touch):
    """`how` is move (the contents live on elsewhere), wipe (they are overwritten first) or each (of a list)."""


class Search:
    """What grep and its kin look for, and in which files."""

    def __init__(self, patterns: list[str], *, ignore_case: bool = False) -> None:
        self.patterns = patterns  # in Python's syntax
        self.flags = re.MULTILINE | (re.IGNORECASE if ignore_case else 0)
        self.wanted: list[str] = []  # globs for a file's name
        self.unwanted: list[str] = []
        self.skips: Container[str] = ()  # hidden, ignored, untracked

    def hits(self, text: str) -> bool:
        """A pattern that Python can't read counts as a hit."""
        try:
            return bool(text) and any(re.search(pattern, text, self.flags) for pattern in self.patterns)
        except (re.error, OverflowError):
            return True

    def takes(self, parts: list[str]) -> bool:
        """Whether it reads a file, given by its path below the folder that is searched."""
        name = parts[-1]
        if any(itertools.starmap(wildcard, itertools.product(self.unwanted, parts))):
            return False
        if self.wanted:
            return any(wildcard(glob, name) for glob in self.wanted)
        return "hidden" not in self.skips or not any(part.startswith(".") for part in parts)


NO_FILES = "(no files)"  # a revision that holds nothing


# ======== guard/text/names.py ========
"""Names and words."""


def has_any(text: str, chars: str) -> bool:
    return not frozenset(chars).isdisjoint(text)


def name_parts(name: str) -> list[str]:
    """`eks-prod_1` has the parts eks and prod."""
    return "".join(char if char.isalpha() else " " for char in name.lower()).split()


def verb_parts(name: str) -> list[str]:
    """`batchDelete` and `batch-delete` have the same parts."""
    return name_parts(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name))


# ======== guard/policy/patterns.py ========
"""A team's `command` and `except` patterns."""


class TeamPattern:
    """A program, then its words. They count as they are typed, and with options read as the program reads them."""

    def __init__(self, text: str) -> None:
        program, *self.terms = text.split()
        self.programs = "|".join(map(base_name, program.split("|")))
        self.is_open = self.terms[-1:] == ["..."]
        if self.is_open:
            self.terms.pop()

    def names_program(self, command: Command) -> bool:
        spelt = base_name(command.words[0]) if command.words else ""
        return bool(spelt) and (either(self.programs, spelt) or either(self.programs, command.program.name))

    def is_found_in(self, command: Command) -> bool:
        """For `command`: the words stand among the command's, in this order."""
        if not self.names_program(command):
            return False
        options, words = self.as_read_by(command.program)
        missing = [option for option in options if not has_option(command, option)]
        if any(command.values(option.partition("=")[0]) for option in missing):  # it is there, with another value
            return False
        if any(follows(with_gaps(self.terms), typed) for typed in spellings_of(command)):
            return True
        return not missing and follows(with_gaps(words), [*command.verbs, *command.operands, *command.inner])

    def covers(self, command: Command) -> bool:
        """For `except`: the command has no word that the pattern does not account for."""
        if not self.names_program(command):
            return False
        options, words = self.as_read_by(command.program)
        if self.is_open and (adds_a_target(command, options) or overrides(command, options)):
            return False
        if any(self.accounts_for(self.terms, typed, command) for typed in spellings_of(command)):
            return True
        operands = [*command.verbs, *certain_operands(command), *command.inner]
        if not self.accounts_for(words, operands, command):
            return False
        fitting = (has_option(command, term, fits_plainly, each=True) for term in options)
        return all(fitting) and all(self.admits(name, options, command.program) for name in self.spelt(words, command))

    def accounts_for(self, terms: list[str], words: list[str], command: Command) -> bool:
        fits = fits_refspec if command.means("refspecs") else fits_plainly
        return follows(terms if self.is_open else [*terms, "$"], words, fits=fits)

    def spelt(self, terms: list[str], command: Command) -> Iterator[str]:
        """The options that a final `...` does not cover: those before the last word that the pattern names."""
        end = 0 if self.is_open else len(command.words)
        for word in [*command.verbs, *command.operands, *command.inner][: len(terms) * self.is_open]:
            end = command.words.index(word, end + 1)
        for word in filter(command.program.is_option, command.words[1 : end or None]):
            yield from (name for name, _ in command.program.split_option(word))

    def admits(self, option: str, terms: list[str], program: Program) -> bool:
        """An option that the pattern does not name must not change what the command does."""
        if any(either(term.partition("=")[0], option) for term in terms):
            return True
        return program.roles.get(option) in (("neutral", "takes", "target") if self.is_open else ("neutral",))

    def as_read_by(self, program: Program) -> tuple[list[str], list[str]]:
        """The options, each with its value, and the other words."""
        options = []
        words = []
        terms = iter(self.terms)
        for term in terms:
            if not term.startswith("-") or term in ("-", "--"):
                words.append(term)
                continue
            spelt = [(term, None)] if has_any(term, "|*=") else program.split_option(term)
            for name, value in spelt:
                if value is None and program.takes_value(name.partition("|")[0]):
                    value = next(terms, "*")
                options.append(name if value is None else f"{name}={value}")
        return options, words


team_pattern = functools.cache(TeamPattern)


def spellings_of(command: Command) -> tuple[list[str], list[str]]:
    """Its arguments as they are, and with `--tag=next` as two words."""
    words = command.words[1:]
    return words, [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]


def adds_a_target(command: Command, options: list[str]) -> bool:
    """A pattern that says `-n scratch` has said where, and covers no `--namespace` or `--context` beside it."""
    spellings = "|".join(option.partition("=")[0] for option in options)
    targets = [name for name in command.options if command.program.roles.get(name) == "target"]
    are_named = [either(spellings, name) for name in targets]
    return any(are_named) and not all(are_named)


def overrides(command: Command, options: list[str]) -> bool:
    """Whether a command gives one of a pattern's options another value too."""
    named = [option.partition("=")[0] for option in options]
    repeated = (option for option, name in zip(options, named) if len(command.values(name)) > named.count(name))
    return any("=" not in option or not has_option(command, option, either, each=True) for option in repeated)


def with_gaps(terms: list[str]) -> list[str]:
    return [one for term in terms for one in ("...", term)]


def fits_plainly(pattern: str, word: str) -> bool:
    """A wildcard covers neither an unknown value nor `cache/../db`."""
    if not is_known(word) or ".." in word.split("/"):
        return word in pattern.split("|")
    return either(pattern, word)


def fits_refspec(pattern: str, word: str) -> bool:
    """`feature/*` does not cover `feature/a:main`."""
    sides = [word] if ":" in pattern else word.split(":")
    return all(fits_plainly(pattern, side) for side in sides)


# ======== common/build_output.py ========
"""What tools can make again."""

# Only tools write these, so git is not asked about them.
TOOL_MADE = names("""node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox
    .nox .venv venv .eggs .ipynb_checkpoints .next .nuxt .svelte-kit .astro .turbo .vite .parcel-cache .angular
    .docusaurus .expo .nyc_output .nx .gradle .terraform .dart_tool Pods DerivedData CMakeFiles storybook-static htmlcov
    playwright-report .DS_Store .coverage .eslintcache .pnpm-store .zig-cache .stack-work .serverless .aws-sam""")
COMPILED_ENDINGS = (".pyc", ".pyo", ".o", ".class", ".tsbuildinfo")  # of files, and never of folders
# These are safe to lose where git tracks nothing in them.
BUILD_FOLDERS = names("""dist build out target obj coverage tmp .tmp .cache .output .build _build _site test-results""")
IF_IGNORED = names("bin cache log logs temp vendor cdk.out")  # ... and these if it ignores them too
LEFTOVER_ENDINGS = (*COMPILED_ENDINGS, ".log", ".tmp", ".pid", ".swp")
# Files that are seldom worth a question. A person may have written one, so undo keeps them all the same.
BUILD_ENDINGS = LEFTOVER_ENDINGS + listed(""".temp ~ .orig .rej .out .prof .test .so .a .dylib .dll .pdb .exe .map .whl
    .lock .lockb -lock.json -lock.yaml coverage.xml lcov.info""")


def is_tool_made(name: str) -> bool:
    return name in TOOL_MADE or name.endswith(".egg-info")


# What a Python environment, and one of conda's, puts beside its marker.
ENVIRONMENT_PARTS = {
    "pyvenv.cfg": r"""pyvenv\.cfg | CACHEDIR\.TAG | \.gitignore | \.lock | bin | Scripts | lib64
        | (?i:lib|include) / (?:python|pypy|site)[^/]* | (?:share|etc) / (?:man|doc|jupyter)""",
    "conda-meta": r"""conda-meta | s?bin | lib | libexec | include | share | etc | man | ssl | compiler_compat
        | \w+-conda[^/]+""",
}


def is_part_of_environment(path: str) -> bool:
    """At the top of a repository, a folder such as `bin` may as well be the project's own."""
    parts = ((marker, re.match(rf"(?x)(.*?) / (?:{some}) /?$", path)) for marker, some in ENVIRONMENT_PARTS.items())
    tops = (part[1] for marker, part in parts if part and os.path.exists(f"{part[1]}/{marker}"))
    return any(top != os.path.dirname(path.rstrip("/")) or not os.path.exists(f"{top}/.git") for top in tops)


def is_cache(folder: str) -> bool:
    """It says so itself. An environment does too, but people keep work in those."""
    return os.path.isfile(f"{folder}/CACHEDIR.TAG") and not os.path.exists(f"{folder}/pyvenv.cfg")


# ======== common/git.py ========
"""The one way in which git is started. It runs nothing of the repository's."""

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


# ======== guard/world/secret_names.py ========
"""The names and places of files and variables that hold secrets."""

SECRET_NAMES = names(""".env .dev.vars .netrc _netrc .pgpass .my.cnf .pypirc .git-credentials .vault-token .s3cfg .boto
    .envrc .terraformrc logins.json key4.db wallet.dat .htpasswd .dockercfg .secrets .credentials.json credentials.json
    credentials.toml credentials.tfrc.json kubeconfig secrets.json secrets.yml secrets.yaml secrets.toml
    application_default_credentials.json .mylogin.cnf .pg_service.conf pgpass.conf .authinfo .msmtprc .smbcredentials
    .passwd-s3fs rclone.conf .sentryclirc .vault_pass .vault_pass.txt .vault-password local.settings.json
    keystore.properties secrets.tfvars secrets.auto.tfvars""")
SECRET_STARTS = (".env.", ".env-", ".env_", ".dev.vars.", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_")
SECRET_ENDINGS = listed(""".env .key .pem .p12 .pfx .p8 .ppk .jks .keystore .kdbx .keytab .tfstate .tfstate.backup
    .kubeconfig .ovpn""")
SECRET_JSON = ("service-account", "service_account", "serviceaccount", "client_secret")
SECRET_IF_FILE = ("credentials", ".npmrc")
# In lower case, and without their spaces.
SECRET_IN_HOME = """.ssh .aws .gnupg .azure .kube .npmrc .docker/config.json .config/gcloud .config/gh/hosts.yml
    library/cookies library/safari library/containers/com.apple.safari library/preferences/netlify
    library/preferences/.wrangler/config library/preferences/helm/registry library/preferences/helm/repositories.yaml
    library/applicationsupport/google/chrome library/applicationsupport/chromium library/applicationsupport/firefox
    library/applicationsupport/bravesoftware library/applicationsupport/microsoftedge library/applicationsupport/arc
    library/applicationsupport/com.vercel.cli library/applicationsupport/doctl library/applicationsupport/sops
    library/applicationsupport/pypoetry/auth.toml library/applicationsupport/ngrok library/applicationsupport/glab-cli
    .config/hub .config/glab-cli .config/rclone .config/doctl .config/op .config/sops .config/containers/auth.json .oci
    .cargo/credentials .gem/credentials .m2/settings.xml .gradle/gradle.properties .password-store .codex/auth.json
    .cache/huggingface/token .local/share/keyrings library/keychains .config/heroku .config/az .config/google-chrome
    .config/chromium .mozilla .databrickscfg .claude.json .config/helm/registry .config/helm/repositories.yaml
    .composer/auth.json .config/composer/auth.json .config/pypoetry/auth.toml .bundle/config .yarnrc.yml .nuget/nuget
    .fly/config.yml .config/netlify .local/share/com.vercel.cli .wrangler/config .railway/config.json .cloudflared
    .config/configstore/firebase-tools.json .supabase/access-token .config/stripe .config/ngrok .config/hcloud
    .config/scw .config/linode-cli .config/openstack .aliyun .config/argocd .talos .mc/config.json .doppler
    .circleci/cli.yml .dbt/profiles.yml .snowsql/config .snowflake .kaggle .huggingface/token .config/github-copilot
    .cache/huggingface/stored_tokens .gemini/oauth_creds.json .local/share/opencode/auth.json
    .config/bitwardencli library/applicationsupport/bitwardencli appdata/roaming/bitwardencli .config/bws/state .bws
    .config/bitwarden library/applicationsupport/bitwarden appdata/roaming/bitwarden .op .config/1password
    library/groupcontainers/2bua8c4s2c.com.1password appdata/local/1password .lpass .local/share/lpass .config/lpass
    .local/share/gopass .config/gopass/age appdata/local/gopass .infisical .local/share/python_keyring .bao-token
    .local/share/kwalletd .netlify/config.json .now/auth.json .vercel/auth.json appdata/roaming/xdg.data/com.vercel.cli
    .config/.wrangler/config appdata/roaming/xdg.config/.wrangler/config .config/prisma-platform-cli
    library/preferences/prisma-platform-cli appdata/roaming/xdg.config/prisma-platform-cli
    .config/planetscale .config/turso library/applicationsupport/turso
    .render/cli.yaml .convex/config.json
    appdata/roaming/gcloud appdata/roaming/githubcli/hosts.yml appdata/roaming/nuget/nuget.config appdata/roaming/gnupg
    appdata/roaming/microsoft/credentials appdata/local/microsoft/credentials appdata/roaming/microsoft/protect
    appdata/local/microsoft/vault appdata/roaming/microsoft/usersecrets
    appdata/roaming/microsoft/windows/powershell/psreadline appdata/roaming/doctl appdata/roaming/sops
    appdata/roaming/composer/auth.json appdata/roaming/pypoetry/auth.toml appdata/roaming/netlify
    appdata/roaming/com.vercel.cli appdata/roaming/helm/repositories.yaml appdata/roaming/mozilla/firefox
    appdata/local/google/chrome/userdata appdata/local/microsoft/edge/userdata appdata/local/.identityservice""".split()
# These lie among keys, and hold none.
SETTINGS_IN_STORES = """.ssh/config .ssh/config.d .ssh/conf.d .ssh/allowed_signers .aws/config .aws/cli/alias
    *gnupg/*.conf .gnupg/pubring.* .gnupg/trustdb.gpg .gnupg/sshcontrol .kube/cache .kube/http-cache .kube/kuberc
    .azure/config .azure/clouds.config .azure/azureprofile.json gcloud/configurations gcloud/active_config
    .password-store/.gpg-id .cloudflared/config.y*ml firefox/profiles.ini firefox/installs.ini""".split()
UNDO_STORE = "claude-undo"  # where undo.py keeps its copies, those of secret files too
SECRET_IN_SYSTEM = listed("""/etc/shadow /etc/gshadow /etc/master.passwd /etc/ssl/private /run/secrets /var/run/secrets
    /var/db/dslocal /var/db/systemkey /etc/kcpassword /etc/kubernetes/admin.conf /etc/kubernetes/super-admin.conf
    /etc/rancher/k3s/k3s.yaml /etc/rancher/rke2/rke2.yaml /etc/wireguard /etc/mysql/debian.cnf /etc/apt/auth.conf""")
# A name with one of these parts holds no secret. With one of the second kind it holds none unless it also says "key".
PUBLIC_PARTS = names("example sample template tmpl tpl dist defaults schema pub public known authorized md ts js py")
CERTIFICATE_PARTS = names("cert certificate crt ca cacert chain fullchain csr bundle process meta")
SECRET_VARIABLES = listed("""TOKEN SECRET PASSWORD PASSWD DB_PASS _PAT APIKEY API_KEY ACCESS_KEY SECRET_KEY PRIVATE_KEY
    SIGNING_KEY MASTER_KEY ROLE_KEY ENCRYPTION_KEY""")
USUAL_SECRETS = ("GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "OPENAI_API_KEY", "DB_PASSWORD")


def is_secret_name(variable: str) -> bool:
    return variable.endswith(SECRET_VARIABLES) and variable.isidentifier()


def looks_secret(name: str) -> bool:
    """A quick first test of a lower-case file name."""
    return name.endswith(SECRET_ENDINGS) or name.startswith(LIKELY_STARTS) or name in SECRET_NAMES


LIKELY_STARTS = SECRET_STARTS + SECRET_JSON + SECRET_IF_FILE


def is_secret_file_name(name: str) -> bool:
    if name.startswith(SECRET_JSON):
        return name.endswith((".json", *SECRET_ENDINGS))
    has_ending = name.endswith(SECRET_ENDINGS) and not name.startswith(".")  # `.spec.key` is a query
    if not (has_ending or name in SECRET_NAMES or name.startswith(SECRET_STARTS)):
        return False
    parts = name_parts(name)
    return PUBLIC_PARTS.isdisjoint(parts) and ("key" in parts or CERTIFICATE_PARTS.isdisjoint(parts))


# ======== guard/world/disk.py ========
"""The file system. The guard reads files nowhere else, and here it writes none."""

PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


@functools.cache
def own_shares() -> list[str]:
    """Those of the project and the home. No other is looked at, since to look is to log in to its host."""
    drives = (os.path.splitdrive(folder)[0] for folder in (project_dir(), user_dir(), os.environ.get("HOME", "")))
    return [portable(drive.replace("/", "\\")).lower() for drive in drives if len(drive) > 2]


def native(path: str) -> str:
    if sys.platform == "win32" and any(inside(path.lower(), share) for share in own_shares()):
        return f"/{path}"
    if sys.platform == "win32" and path[2:3] in ("", "/") and path[1:]:
        return f"{path[1]}:/{path[3:]}"
    return path


def read_bytes(path: str, limit: int) -> bytes:
    return start_of(native(path), limit)


def read_text(path: str) -> str:
    return text_of(read_bytes(path, 1_000_000))


def text_of(data: bytes) -> str:
    """Windows tools save UTF-16, and mark it so."""
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")


class Disk:
    """The file system, with paths in portable spelling."""

    ignores_case = sys.platform in ("darwin", "win32")

    def __init__(self) -> None:
        self.real_folder = functools.cache(self.follow_folder)
        self.listing = functools.cache(lambda folder: list(itertools.chain(*self.contents(folder))))
        self.contents = functools.cache(self.scan_folder)
        self.targets = functools.cache(self.find_targets)

    @staticmethod
    def resolve(path: str) -> str:
        if inside(path, "/proc") or path.startswith(("/dev/std", "/dev/fd")):  # these lead to the guard's own streams
            return posixpath.normpath(path)
        try:
            return portable(os.path.realpath(native(path)))
        except ValueError:  # no file can have this name
            return posixpath.normpath(path)

    def real(self, path: str, *, follow: bool = True) -> str:
        """The path after `..` and symlinks. A link at its end is left alone unless `follow`."""
        folder, _, name = path.rpartition("/")
        folder = self.real_folder(folder)
        path = posixpath.normpath(f"{folder.rstrip('/')}/{self.as_stored(folder, name)}")
        if follow and os.path.islink(native(path)):
            return self.resolve(path)
        return portable(path)

    def as_stored(self, folder: str, name: str) -> str:
        """On a disk that ignores case, `.GIT` is `.git`. On Windows, so is `.git.`."""
        if not self.ignores_case or name in self.listing(folder):
            return name
        plain = name.lower().removesuffix("::$data").rstrip(". ") if sys.platform == "win32" else name.lower()
        return next((stored for stored in self.listing(folder) if stored.lower() == plain), name)

    def follow_folder(self, folder: str) -> str:
        """Step by step, so that paths which share a folder share the work."""
        if not folder:
            return "/"
        if folder.count("/") > 64:  # no real path is this deep
            return posixpath.normpath(folder)
        if native(folder) != folder:  # Windows alone knows its mapped drives, junctions and short names
            return self.resolve(folder)
        return self.real(folder)

    @staticmethod
    def exists(path: str) -> bool:
        return os.path.lexists(native(path))

    @staticmethod
    def is_folder(path: str) -> bool:
        return os.path.isdir(native(path))

    @staticmethod
    def is_file(path: str) -> bool:
        return os.path.isfile(native(path))

    def find_targets(self, path: str) -> list[str]:
        """All that a path or glob names, but for what tools make. What is unknown may be anything."""
        if not isinstance(path, Glob) and is_known(path):
            return [path] if self.exists(path) else []
        return self.matches(without_marks(path, "*"), whole=True)

    def matches(self, pattern: str, *, whole: bool = False) -> list[str]:
        """The files that a glob finds: all that could be work, or else a sample, which follows no `**` down."""
        found = [""] if pattern.startswith("/") else []
        descended = False
        for part in (f"{pattern}/*" if pattern.endswith("/**") else pattern).split("/")[1:]:
            descended |= part == "**"
            if part != "**":
                found = [f"{folder}/{name}" for folder in found for name in self.names(folder, part, descended, whole)]
                found = found if whole else within_limit(found)
            elif whole:
                tops, found = found, [folder for top in found for folder, _ in self.walk(top)]
                if sum(len(self.contents(folder)[0]) + 20 for folder in found) > MAX_WALKED:
                    return tops  # what was not seen may match too
        return found

    def names(self, folder: str, glob: str, hidden_too: bool, only_work: bool) -> list[str]:
        if self.exists(f"{folder}/{glob}") and not has_any(glob, "*?"):  # also a name like `[id]`
            return [glob]
        if not is_wild(glob):
            return []
        found = fnmatch.filter(self.listing(folder or "/"), glob)
        if only_work:
            found = [name for name in found if not is_tool_made(name) and name != ".git"]
        return found if hidden_too or glob.startswith(".") else [name for name in found if name[0] != "."]

    def walk(self, top: str) -> Iterator[tuple[str, list[str]]]:
        """Each folder and its files, the shallow ones first, without git's folder and those that tools make."""
        folders = [top]
        walked = 0
        for folder in folders:
            files, inner = self.contents(folder)
            yield folder, files
            walked += len(files) + 20
            if walked > MAX_WALKED:
                return
            folders += (f"{folder}/{name}" for name in inner if name != ".git" and not is_tool_made(name))

    @staticmethod
    def scan_folder(folder: str) -> tuple[list[str], list[str]]:
        """Its files and links, and its folders."""
        files: list[str] = []
        folders: list[str] = []
        try:
            for entry in os.scandir(native(folder)):
                (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.name)
        except (OSError, ValueError):
            pass  # what can't be listed can't be searched or emptied either
        return files, folders

    def is_real_folder(self, path: str) -> bool:
        return self.is_folder(path) and not os.path.islink(native(path))

    @staticmethod
    def is_compiled(path: str) -> bool:
        return os.access(native(path), os.X_OK) and read_bytes(path, 4).startswith(PROGRAM_STARTS)

    def files_under(self, path: str) -> Iterator[str]:
        if self.is_file(path):
            yield path
        for folder, files in self.walk(path):
            yield from (f"{folder}/{name}" for name in files)


def within_limit(paths: list[str]) -> list[str]:
    """Of very many files, the first ones and those with telling names stand for the rest."""
    rest = paths[MAX_MATCHES:]
    lower_names = (path.rpartition("/")[2].lower() for path in rest)
    telling = [path for path, name in zip(rest, lower_names) if name.startswith(".") or looks_secret(name)]
    return paths[:MAX_MATCHES] + telling[:MAX_MATCHES]


# ======== guard/world/system.py ========
"""The folders and files that a system or an account needs, and those that are only caches."""

SYSTEM_DIRS = names("""/bin /boot /dev /etc /lib /lib32 /lib64 /opt /proc /sbin /sys /usr /var /system /library
    /applications /c/windows /c/programdata /c/programfiles /c/programfiles(x86)""")
HIVES = {"hklm": "hkey_local_machine", "hkcu": "hkey_current_user", "hkcr": "hkey_classes_root", "cert": "cert:"}
SYSTEM_DIRS |= {f"/{hive}" for hive in HIVES.values()}  # PowerShell has the registry and certificates as drives
VITAL_DIRS = SYSTEM_DIRS | names("""/ /home /root /srv /mnt /media /run /snap /nix /users /volumes /private /c/users
    /opt/homebrew /system/library /system/volumes
    /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local /usr/share /var/lib""")
HOMES = ("/home", "/users", "/c/users")
TEMP_DIRS = ("/tmp", "/var/tmp", "/var/folders", "/dev/shm", "/c/windows/temp")
HARMLESS_DEVICES = tuple("null zero full random urandom std fd/ tty pts/ console shm/ tcp/ udp/ kmsg log cu.".split())
START_UP_FILES = """.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile
    .zlogin .kshrc .cshrc .tcshrc .xprofile .ssh .gitconfig .config/fish .config/autostart .config/systemd
    .config/powershell documents/powershell documents/windowspowershell library/launchagents""".split()
START_UP_FILES += ["appdata/roaming/microsoft/windows/start menu/programs/startup", "onedrive/documents/powershell"]

CACHES_IN_HOME = """.cache library/caches library/developer/xcode/deriveddata .npm/_cacache .npm/_npx .npm/_logs
    library/logs library/pnpm/store library/developer/coresimulator/caches .cocoapods/repos
    library/developer/xcode/iosdevicesupport library/developer/xcode/watchosdevicesupport
    .gradle/caches .m2/repository .cargo/registry .bun/install/cache .yarn/berry/cache go/pkg/mod
    appdata/local/temp appdata/local/npm-cache appdata/roaming/npm-cache appdata/local/pip/cache
    appdata/local/yarn/cache appdata/local/pnpm-cache appdata/local/pnpm/store appdata/local/uv/cache
    appdata/local/pypoetry/cache appdata/local/go-build appdata/local/nuget .nuget/packages appdata/local/ms-playwright
    appdata/local/node-gyp appdata/local/cypress/cache appdata/local/crashdumps scoop/cache""".split()
DATABASE_ENDINGS = (".db", ".sqlite", ".sqlite3", ".db3", ".duckdb", ".mdb", ".accdb", ".rdb", ".realm", "-wal")

DEVICE_DATA = ("/sdcard", "/storage/emulated", "/data/data", "/data/user")  # Android's


def is_device(path: str) -> bool:
    return (path.startswith("/dev/") and not path[5:].startswith(HARMLESS_DEVICES)) or path == "/proc/sysrq-trigger"


def is_system_file(path: str) -> bool:
    if path.startswith(("/dev/", "/proc/self/fd/")):
        return is_device(path)
    plain = path.lower().replace(" ", "")
    return path == "/" or any(inside(plain, folder) for folder in SYSTEM_DIRS)


def in_hive(path: str) -> str:
    """`HKLM:/x` and `Registry::HKEY_LOCAL_MACHINE/x` are `/hkey_local_machine/x`."""
    start, _, rest = path.rpartition("::")[2].partition("/")
    hive = start.lower().removesuffix(":")
    if ":" not in path or not (hive in HIVES or hive in HIVES.values()):
        return path
    return f"/{HIVES.get(hive, hive)}/{rest}"


# ======== guard/world/world.py ========
"""The project, the home and the environment, as one tool call finds them."""


class World(Disk):
    """The project, the user's home and git, as one tool call finds them."""

    def __init__(self, project: str, environment: dict[str, str]) -> None:
        super().__init__()
        self.environment = environment
        self.git = functools.cache(self.ask)
        self.without_filters = functools.cache(lambda top: without_filters(native(top), GIT_SECONDS))
        self.zone = functools.cache(self.find_zone)
        self.checkout = functools.cache(self.find_checkout)
        self.places_of = functools.cache(self.find_places)
        self.project = self.real(self.resolve(portable(project)))
        self.home = self.resolve(portable(environment.get("HOME") or os.path.expanduser("~")))
        self.temp = self.resolve(portable(environment.get("TMPDIR") or environment.get("TEMP") or "/tmp"))
        self.ignores_case |= self.exists(f"{self.project}/.GIT")  # such a disk may be mounted in WSL or a container

    @classmethod
    def here(cls) -> World:
        return cls(project_dir(), dict(os.environ))

    def folder_named(self, cwd: object) -> str:
        return self.real(absolute(cwd, self.project)) if cwd and isinstance(cwd, str) else self.project

    def takes_backslashes(self, path: str) -> bool:
        """Windows does, under Git Bash too. Elsewhere only such a start shows that a path is meant for it."""
        return sys.platform == "win32" or path.startswith((".\\", "..\\", f"{self.home}\\"))

    def from_home(self, path: str) -> str:
        return self.home + path[1:] if path[:2] in ("~", "~/") else path

    def current_context(self, kubeconfigs: list[str]) -> str:
        for path in kubeconfigs or [f"{self.home}/.kube/config"]:
            text = read_text(path)
            if text and (found := re.search(r"""(?m)^[ "]*current-context"?: *["']?([^\s"']+)""", text)):
                return found[1]
        return ""

    # ---- Places

    def find_checkout(self, folder: str) -> str:
        """The top of the git working tree that holds a path, or nothing."""
        folder = posixpath.normpath(folder)
        while "/" in folder and not self.exists(f"{folder}/.git"):
            folder = folder.rpartition("/")[0]
        return folder if "/" in folder else ""

    @functools.cached_property
    def roots(self) -> list[str]:
        """The project, and the same folder in each other worktree of its repository."""
        top = self.checkout(self.project)
        trees = worktrees_of(native(top)) if top else []
        return list({self.project, *(portable(tree) + self.project[len(top) :] for tree in trees)})

    def find_zone(self, path: str) -> tuple[str, str]:
        """The innermost of `project`, `temp`, `home` and `other` that holds a path, and where that begins."""
        if not path.startswith("/"):
            return "unknown", ""
        zones = [("project", root) for root in self.roots] + [("home", self.home)]
        zones += [("temp", folder) for folder in (self.temp, *TEMP_DIRS) if folder not in (path, "/")]
        held = (zone for zone in zones if inside(path, zone[1]))
        return max(held, key=lambda zone: len(zone[1]), default=("other", "/"))

    def short(self, path: str) -> str:
        """As a person would write it."""
        if inside(path, self.project):
            return path[len(self.project) + 1 :] or "the project"
        return "~" + path[len(self.home) :] if inside(path, self.home) else path

    def is_scratch(self, path: str) -> bool:
        """In a temp folder, a cache, or a folder that only tools write."""
        zone, root = self.zone(path)
        in_home = self.in_a_home(path).replace(" ", "") if zone in ("home", "other") else ""
        if in_home and any(inside(in_home, cache) for cache in CACHES_IN_HOME):
            return True
        if path.endswith(COMPILED_ENDINGS) and not self.is_folder(path):
            return True
        parts = path[len(root) :].split("/")
        return zone == "temp" or any(map(is_tool_made, parts if zone == "project" else parts[2:]))

    @functools.cached_property
    def client_folder(self) -> str:
        return self.real(portable(self.environment.get("CLAUDE_CONFIG_DIR") or f"{self.home}/.claude"))

    def is_vital(self, path: str) -> bool:
        """A system folder, a drive or a home."""
        lower = path.lower().replace(" ", "")
        if lower.startswith(("/mnt/", "/cygdrive/")):
            lower = re.sub(r"^/\w+(?=/[a-z](?:/|$))", "", lower)
        is_drive = len(lower) == 2 and lower[0] == "/" and lower[1].isalpha()
        is_home = lower.rpartition("/")[0] in HOMES and is_known(lower)
        return lower in VITAL_DIRS or is_drive or is_home or inside(self.home, path)

    def holds_project(self, path: str) -> bool:
        return any(inside(root, path) or path == f"{root}/.git" for root in self.roots)

    def in_a_home(self, path: str) -> str:
        """The rest of a path, in lower case, after the user's home, or anyone's, or a folder that can't be known."""
        lower = path.lower()
        if inside(lower, self.home.lower()):
            return lower[len(self.home) :].lstrip("/")
        if lower.startswith(("/home/", "/users/", "/c/users/")):
            return "/".join(lower.removeprefix("/c").split("/")[3:])
        if lower.startswith(("/root/", UNKNOWN)):
            return lower[1:].partition("/")[2]
        return ""

    def is_start_up_file(self, path: str) -> bool:
        in_home = self.in_a_home(path)
        return any(inside(in_home, name) for name in START_UP_FILES)

    def find_places(self, glob: str) -> list[tuple[str, str]]:
        """A policy's glob as fixed starts and wild rests: in each worktree, before and after symlinks."""
        places = []
        for one in expand_braces(portable(glob).replace("\\", "/")):
            parts = one.removeprefix("~").strip("/").split("/")
            fixed = list(itertools.takewhile(lambda part: not is_wild(part), parts))
            wild = "/".join(parts[len(fixed) :]) or "**"
            for base in {"~": [self.home], "/": [""]}.get(one[:1], self.roots):
                start = posixpath.normpath(f"{base}/{'/'.join(fixed)}")
                places += [(start, wild), (self.real(start), wild)]
        return list(dict.fromkeys(places))

    def is_ignored(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return self.git(folder, "check-ignore", "--", name) is not None

    # ---- Git

    def ask(self, folder: str, *arguments: str) -> str | None:
        return ask_git(native(folder), arguments, GIT_SECONDS)


# ======== guard/trace/stake.py ========
"""A sentence about the files that are at stake."""


class Stake(str):
    """A sentence about some files. Those with the same wording become one."""

    wording = ""
    paths: Sequence[str] = ()


def about(wording: str, paths: Sequence[str], world: World) -> str:
    """The wording with up to three of the paths in it, or nothing if there are none."""
    short = list(map(world.short, paths[:MAX_LOSSES]))
    named = first_few(short) if len(short) < MAX_LOSSES else f"{first_few(short[:3])} and many more"
    stake = Stake(wording.format(named) if paths else "")
    stake.wording = wording
    stake.paths = paths
    return stake


# ======== guard/rules/stakes.py ========
"""Sentences on what is at stake, and on the command that puts it there."""


class Cause:
    """Why a rule fires: an effect, and a sentence on what is at stake in it, if there is more to say."""

    def __init__(self, effect: Effect, stake: str = "") -> None:
        self.effect = effect
        self.command = effect.command
        self.stake = stake


def stake_of(causes: list[Cause], world: World) -> str:
    """As in "package.json's `ship` runs `npm publish`." and "Discards uncommitted changes in a.py and 2 more." """
    sentences = []
    paths: dict[str, list[str]] = {}
    for cause in causes[:MAX_LOSSES]:
        sentences.append(origin_of(cause, world))
        if isinstance(cause.stake, Stake):
            paths.setdefault(cause.stake.wording, []).extend(cause.stake.paths)
        else:
            sentences.append(cause.stake)
    sentences = list(dict.fromkeys(filter(None, sentences)))[:3]
    return " ".join(sentences + [about(wording, list(dict.fromkeys(paths[wording])), world) for wording in paths])


def origin_of(cause: Cause, world: World) -> str:
    """The command, where there is nothing more to say or the user can't see it."""
    command = cause.command
    place = place_of(command.site, world)
    if not command.words:
        return place and f"From {place}."
    if place:
        return f"{place} runs `{opening_words(command)}`."
    return "" if cause.stake else f"Runs `{opening_words(command)}`."


def place_of(site: Site, world: World) -> str:
    if not site.script:
        return ""
    place = world.short(site.script.path) + (f":{site.line}" if site.line else "")
    return f"{place}'s `{site.script.entry}`" if site.script.entry else place


def opening_words(command: Command) -> str:
    """Enough to know a command by."""
    switches = (name for name in command.options if not command.options[name])
    telling = {*command.verbs, *certain_operands(command), *command.inner, *switches}
    words = [word for word in command.words[1:] if word in telling or word[:2] in telling]
    plain = [word for word in words if may_be_repeated(word, command.site)]
    return " ".join([base_name(command.words[0]), *plain[:5]])


def may_be_repeated(word: str, site: Site) -> bool:
    """Not a value or a login and, from a file, nothing that could be a password or a secret address."""
    if len(word) >= 50 or word.startswith("(") or has_any(word, "=@ \n" + UNKNOWN):
        return False
    if not site.script or word.startswith("-"):
        return True
    return word.islower() and "://" not in word


NOT_IN_GIT = "Deletes {}, which git could not bring back."


# ======== guard/trace/journal.py ========
"""What a call has done so far."""


class Journal:
    """What a call has done so far, which the disk and git can't know of yet."""

    def __init__(self) -> None:
        self.written: dict[tuple[str, str], str] = {}  # by host and path, what it has put in files
        self.files_read: list[str] = []  # by the number in their mark
        self.folders_made: set[str] = set()  # the names of those that it may have made
        self.changes: list[Effect] = []  # its writes, and the commands that edit files unnamed
        self.moves: list[tuple[str, File]] = []  # where it has moved what
        self.branch = "HEAD"  # the one that it has switched to
        self.branches_made: dict[str, str] = {}  # each with where it starts
        self.committed_on: set[str] = set()
        self.git_settings: dict[str, str] = {}
        self.has_staged = False
        self.has_checked = False  # it may have set or tested any variable
        self.has_moved_stashes = False  # so that their numbers are no longer git's
        self.lines: set[str] = set()  # the strings of its input that were read as commands
        self.stashed: dict[str, frozenset[str]] = {}  # by folder, the kinds of unsaved file

    def note_changes(self, changes: Iterable[Effect]) -> None:
        """A stash does not hold what changes after it."""
        self.changes += changes
        self.stashed.clear()


class Leaks:
    """Which commands answer for a secret that is shown."""

    def __init__(self, call: Command) -> None:
        self.informed: list[Harm] = []  # for each command that came by a secret, what it does if that is shown
        self.last_shown = [Harm(call, "secret-read")]

    def shown(self) -> list[Harm]:
        harms = self.informed or self.last_shown
        self.last_shown = harms[-1:]
        self.informed = []
        return harms


# ======== guard/text/fields.py ========
"""The strings and objects in a JSON value."""


def strings(value: object, *, keys: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        value = [*value.values(), *value] if keys else list(value.values())
    if isinstance(value, list):
        for one in value:
            yield from strings(one, keys=keys)
    elif isinstance(value, str):
        yield value


def objects(value: object) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for one in value:
            yield from objects(one)


def json_object(text: str) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


# ======== guard/trace/request.py ========
"""A tool call as it arrives."""


class Request:
    """One tool call, as the client describes it. It never changes."""

    def __init__(self, event: Json) -> None:
        tool = event.get("tool_name")
        given = event.get("tool_input")
        if isinstance(given, str):  # as other agents pass it
            given = json_object(given) or None
        if not isinstance(tool, str) or not isinstance(given, dict):
            raise GuardError("the event has no tool_name or no tool_input")
        self.tool: Final = tool
        self.given: Final[Json] = given
        self.cwd: Final = event.get("cwd")
        self.mode: Final = str(event.get("permission_mode"))
        self.transcript: Final = str(event.get("transcript_path"))


# ======== guard/world/checkout.py ========
"""What git says of one working tree. Every question is read-only."""


class Pathspec:
    """Paths as git takes them: `:/a` starts at the top, and `:!a` leaves out."""

    def __init__(self, words: Sequence[str], cwd: str, top: str) -> None:
        self.wanted: list[str] = []
        self.unwanted: list[str] = []
        for word in words:
            path = word.removeprefix(":!").removeprefix(":^").removeprefix(":(exclude)")
            globs = self.wanted if path == word else self.unwanted
            globs.append(posixpath.normpath(absolute(path.replace(":/", f"{top}/"), cwd)))
        if self.unwanted and not self.wanted:
            self.wanted = [cwd]

    def covers(self, path: str) -> bool:
        return any(covers(glob, path) for glob in self.wanted) and not any(covers(glob, path) for glob in self.unwanted)


class Checkout:
    """Git, asked in one folder of a working tree. An answer is None where git can't tell."""

    def __init__(self, world: World, folder: str) -> None:
        self.world, self.folder = world, folder
        self.top = world.checkout(world.real(folder))

    def ask(self, *arguments: str) -> str | None:
        return self.world.git(self.folder, *arguments) if self.top else None

    def paths(self, *arguments: str) -> list[str] | None:
        answer = self.ask(*arguments)
        return None if answer is None else [f"{self.top}/{name}" for name in answer.split("\0")[:-1]]

    def index(self, *pathspecs: str) -> str | None:
        """The tracked files, each after a letter: H, or C if it is changed. Git does not look at those with another."""
        query = ("ls-files", "-z", "-v", "--full-name", "--cached", "--modified", *pathspecs)
        answer = self.ask(*self.world.without_filters(self.top), *query) if self.top else None
        return None if answer is None else "\0" + answer

    def changed(self, index: str) -> list[str]:
        """The files that differ from the index, with those that git was told to take for unchanged."""
        letters = {f"{self.top}/{entry[2:]}": entry[0] for entry in index.split("\0")[1:-1] if entry[0] != "H"}
        there = (path for path in letters if self.world.exists(path) and not self.world.is_real_folder(path))
        return [path for path in there if letters[path] in "CMm" or self.differs(path)]

    def differs(self, path: str) -> bool:
        held = self.ask("ls-files", "--stage", "--", f":(literal){path}") or ""
        return (self.ask("hash-object", "--no-filters", "--", native(path)) or "none").strip() not in held

    def submodules(self) -> list[str]:
        settings = (line.partition("=") for line in read_text(f"{self.top}/.gitmodules").splitlines())
        return [f"{self.top}/{path.strip()}" for key, _, path in settings if key.strip() == "path"]

    def staged(self, *options: str) -> list[str] | None:
        return self.paths("diff-index", "-z", "--name-only", "--cached", "HEAD", *options)

    def reviewed_text(self, path: str) -> str | None:
        """A file as it was when this branch last met the team's. With no remote, HEAD is the team's."""
        commit = self.ask("merge-base", "HEAD", "@{upstream}")
        if not commit:
            remotes = (self.ask("rev-parse", "--remotes") or "").split()[:MAX_MATCHES]
            commit = self.ask("merge-base", "HEAD", *remotes) if remotes else "HEAD"
        text = commit and self.ask("cat-file", "blob", f"{commit.strip()}:{path[len(self.top) + 1 :]}")
        return text_of(os.fsencode(text)) if text else None

    def branch_named(self, branch: str) -> str:
        if branch != "HEAD":
            return branch
        return (self.ask("symbolic-ref", "--short", "HEAD") or branch).strip()

    def same_branch(self, one: str, other: str) -> bool:
        return self.branch_named(one) == self.branch_named(other)

    def has_own_commits(self) -> bool:
        """Whether commits would go with its folder: those that no remote has or, of a worktree, no branch."""
        query = ["--all", "--not", "--remotes"]
        if self.world.is_file(f"{self.top}/.git"):
            query = ["HEAD", "--not", "--branches", "--tags", "--remotes"]
        return self.ask("rev-list", "-1", *query) != ""


# ======== guard/world/hook_files.py ========
"""The hooks' own files: on the disk, and in a revision."""


def is_hook_file(path: str) -> bool:
    _, in_claude, rest = f"{path.lower()}/".rpartition("/.claude/")
    if in_claude and either("|hooks|runtime|settings*.json", rest.partition("/")[0]):
        return True
    return path.endswith("/managed-settings.json") or "/managed-settings.d/" in path


# The files without which a checkout is unguarded, each with a word that it must hold.
HOOK_FILES = {".claude/settings.json": "guard", ".claude/hooks/guard.py": "guard", ".claude/hooks/policy.json": ""}


@functools.lru_cache(maxsize=1)
def central_folders(world: World) -> list[str]:
    """Where a copy that serves every project lies, unless that is the project being worked on."""
    here = world.real(portable(HERE))
    return [here] if is_central() and world.zone(here)[0] != "project" else []


def is_our_own(world: World, path: str) -> bool:
    """The files of such a copy, and the settings, plugins and state in the client's own folder."""
    if any(inside(path, folder) for folder in central_folders(world)):
        return True
    name = path[len(world.client_folder) + 1 :].partition("/")[0]
    return inside(path, world.client_folder) and either("|hooks|runtime|plugins|settings*.json", name)


@functools.lru_cache(maxsize=1)
def hook_files(world: World) -> set[str]:
    present = (file for file in HOOK_FILES if world.exists(f"{world.project}/{file}"))
    return {file for file in present if HOOK_FILES[file] in read_text(f"{world.project}/{file}")}


def hooks_under(world: World, pathspecs: Sequence[str], cwd: str) -> set[str]:
    if world.checkout(cwd) != world.checkout(world.project):
        return set()
    reach = Pathspec(pathspecs, cwd, world.project)
    return {file for file in hook_files(world) if reach.covers(f"{world.project}/{file}")}


def hooks_among(world: World, kinds: Container[str]) -> set[str]:
    """The hooks' files that git tracks (as `changed` ones may be), does not track, or ignores."""
    options = ["--cached"] * ("changed" in kinds) + ["--others"] * ("untracked" in kinds)
    options += ["--exclude-standard"] * ("ignored" not in kinds)
    return set((world.git(world.project, "ls-files", *options, "--", *HOOK_FILES) or "").splitlines())


def hooks_at(world: World, revision: str) -> set[str]:
    """Which of the hooks' files a revision holds. One that git doesn't know takes none away."""
    if revision == NO_FILES:
        return set()
    tree = tree_of(world, revision) if revision else "--cached"
    if not tree:
        return hook_files(world)
    return {file for file in hook_files(world) if file in hooks_holding(world, HOOK_FILES[file], tree)}


def hooks_holding(world: World, word: str, tree: str) -> str:
    """One question for all the files that need this word."""
    files = (file for file in HOOK_FILES if HOOK_FILES[file] == word)
    return world.git(world.project, "grep", "-le", word, tree, "--", *files) or ""


def tree_of(world: World, revision: str) -> str:
    """A switch also finds a branch that only a remote has."""
    if revision == "HEAD":
        return revision
    known = world.git(world.project, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    remote = ("for-each-ref", "--count=1", "--format=%(objectname)", f"refs/remotes/*/{revision}")
    return (known or world.git(world.project, *remote) or "").strip()


# ======== guard/world/packages.py ========
"""Reads package.json."""


def scripts_in(manifest: Json) -> dict[str, str]:
    scripts = manifest.get("scripts")
    if not isinstance(scripts, dict):
        return {}
    return {name: text for name, text in scripts.items() if isinstance(text, str)}


def workspace_globs(manifest: Json, pnpm_yaml: str) -> list[str]:
    """From `workspaces`, and from the list under pnpm's `packages`."""
    given = manifest.get("workspaces")
    globs = list(strings(given.get("packages") if isinstance(given, dict) else given))
    if listing := pnpm_yaml and re.search(r"(?ms)^packages:(.*?)(?=^\w|\Z)", pnpm_yaml):
        globs += re.findall(r"""[-\[,][ \t]*["']?([^\s"'#,\]]+)""", listing[1])
    return [glob for glob in globs if not glob.startswith("!")]


# ======== guard/world/secrets.py ========
"""Which files hold secrets, and which of them a search would show."""


def may_be_secret(world: World, file: File, *, local: bool) -> bool:
    """`.en*` could be .env, and `*.pem` or `.env.*` is secret whatever it finds."""
    spellings = {file.path, file.named}
    folder, _, name = file.path.rpartition("/")
    if isinstance(file.path, Glob) and len(name.strip("*?")) > 1:
        spellings.update(f"{folder}/{known}" for known in (".env", "id_rsa") if wildcard(name, known))
    return any(is_secret(world, path, local=local) for path in spellings)


def is_secret(world: World, path: str, *, local: bool = True) -> bool:
    """Told by its name and place, so that a file need not exist."""
    lower = path.lower()
    name = lower.rpartition("/")[2]
    if is_in_a_store(world, path):
        is_settings = any(covers(f"**/{glob}", lower) for glob in SETTINGS_IN_STORES) and not looks_secret(name)
        return not is_settings and PUBLIC_PARTS.isdisjoint(name_parts(name))
    if name in SECRET_IF_FILE:
        return holds_credentials(world, path)
    if looks_secret(name):
        return is_secret_file_name(name) and not (local and world.is_folder(path))
    return lower.startswith(SECRET_IN_SYSTEM) or (lower.startswith("/proc/") and name == "environ")


def is_in_a_store(world: World, path: str) -> bool:
    """A home may be anywhere but in the project, whose `.aws` or `.kube` holds what it deploys."""
    lower = f"{path.lower()}/".replace(" ", "")
    if f"/{UNDO_STORE}/" in lower:
        return True
    if "/." not in lower and "/library/" not in lower and "/appdata/" not in lower:
        return False
    zone, root = world.zone(path)
    if zone == "project" and root != world.home:
        return False
    return any(f"/{store}/" in lower for store in SECRET_IN_HOME)


def holds_credentials(world: World, path: str) -> bool:
    if path.lower().endswith(".npmrc"):
        return "_auth" in read_text(path).replace("_authToken=${", "") or not world.exists(path)
    return world.is_file(path)


@functools.cache
def secrets_under(world: World, path: str, *, hidden_too: bool) -> list[str]:
    """The secret files below a folder, or those that find's `folder/**/name` meets."""
    top, _, glob = path.partition("/**/")
    found = likely_secrets(world, top)
    if inside(copies := f"{world.client_folder}/runtime/{UNDO_STORE}", top):  # a walk may end before it gets there
        found += likely_secrets(world, copies)
    if hidden_too:  # 2.0.0's copies, until undo.py has moved them
        found += likely_secrets(world, f"{top}/.git/{UNDO_STORE}")
    return [file for file in found[:MAX_MATCHES] if (not glob or covers(path, file)) and is_secret(world, file)]


def likely_secrets(world: World, top: str) -> list[str]:
    """A quick first sieve, by name and place."""
    found = []
    for folder, files in world.walk(top):
        is_store = ("/." in folder[len(top) :] or UNDO_STORE in folder) and is_in_a_store(world, folder)
        found += [f"{folder}/{name}" for name in files if is_store or looks_secret(name.lower())]
    return found


def search_shows(world: World, search: Search, top: str, path: str) -> bool:
    folder, _, name = path.rpartition("/")
    below = path.removeprefix(top.partition("/**/")[0]).split("/")
    if not search.takes(below[1:] or [name]) or not search.hits(read_text(path)):
        return False
    if "untracked" in search.skips:
        return bool(world.git(folder, "ls-files", "--", name))
    if search.wanted or "ignored" not in search.skips:
        return True
    return not world.is_ignored(path)


def secret_variables(world: World) -> str:
    """The names that a search of the environment must not hit: those that are set here, and some usual ones."""
    set_here = (name for name in world.environment if is_secret_name(name) or name.endswith("KEY"))
    return "\n".join(f"{name}=" for name in (*USUAL_SECRETS, *set_here))


# ======== guard/world/scripts.py ========
"""The scripts and packages that the guard opens, and whether the team has reviewed them."""

DEPENDENCY_FOLDERS = names("vendor third_party site-packages .yarn .git")

ONLY_PART = "only the first"  # begins the reason why a script is not read to its end


def script_at(world: World, path: str) -> tuple[str, str]:
    """The start of a script, and why there is no more of it."""
    zone, root = world.zone(path)
    if zone not in ("project", "temp") or is_hook_file(path):
        return "", ""
    if any(is_tool_made(part) or part in DEPENDENCY_FOLDERS for part in path[len(root) :].split("/")):
        return "", ""
    limit = MAX_MANIFEST_BYTES if path.endswith("/package.json") else MAX_SCRIPT_BYTES
    data = b"" if is_secret(world, path) else read_bytes(path, limit + 1)
    text = text_of(data).replace("\r\n", "\n")
    if "\0" in text[:1000]:
        return "", "it is binary"
    if "Generated by GNU Autoconf" in text[:1000]:
        return "", "it is generated"
    if len(data) > limit:
        return text.rpartition("\n")[0], f"{ONLY_PART} {limit:,} bytes are read"
    return text, "" if world.exists(path) else "it is not there"


def is_built(world: World, path: str) -> bool:
    """In dist/, or ignored and either JavaScript or in a build folder. People write scripts in tmp/."""
    folders = set(path[len(world.zone(path)[1]) :].split("/")[:-1]) - {"tmp", ".tmp"}
    is_likely = path.endswith((".js", ".mjs", ".cjs")) or not folders.isdisjoint(BUILD_FOLDERS)
    return "dist" in folders or (is_likely and world.is_ignored(path))


def nearest_file(world: World, folder: str, files: Sequence[str], *, above_too: bool = True) -> str:
    """The first of these files in a folder, or above it in the project."""
    while world.zone(folder)[0] in ("project", "temp"):
        if found := next(filter(world.is_file, (f"{folder}/{name}" for name in files)), ""):
            return found
        folder = posixpath.dirname(folder) if above_too else ""
    return ""


@functools.cache
def manifest_at(world: World, path: str) -> Json:
    return json_object(script_at(world, path)[0])


def monorepo(world: World, folder: str) -> tuple[str, list[str]]:
    """The root of the one around a folder, and the package.json of each of its packages."""
    while manifest := nearest_file(world, folder, ("package.json", "pnpm-workspace.yaml")):
        folder = posixpath.dirname(manifest)
        pnpm_yaml = read_text(f"{folder}/pnpm-workspace.yaml")
        if globs := workspace_globs(manifest_at(world, f"{folder}/package.json"), pnpm_yaml):
            patterns = (Glob(posixpath.normpath(f"{folder}/{glob}/package.json")) for glob in globs)
            return folder, sorted({path for pattern in patterns for path in world.targets(pattern)})
        folder = posixpath.dirname(folder)
    return "", []


def is_reviewed(world: World, script: Script) -> bool:
    """The team's branch holds it as it is. Of a package script, only that entry counts."""
    held = Checkout(world, posixpath.dirname(script.path)).reviewed_text(script.path)
    if held is None:
        return False
    if script.path.endswith("/package.json") and script.entry:
        line = scripts_in(manifest_at(world, script.path))[script.entry]
        return scripts_in(json_object(held)).get(script.entry) == line
    return held.splitlines() == text_of(read_bytes(script.path, 8 * len(held) + 8)).splitlines()


# ======== guard/trace/trace.py ========
"""Notes what a call does to files and secrets, as effects."""


class Trace:
    """The effects of one tool call, as they are found. Readers and programs add to it, and rules only read it."""

    def __init__(self, request: Request, world: World) -> None:
        self.request: Final = request
        self.world: Final = world
        self.call: Final = Command([], Site().but(cwd=world.folder_named(request.cwd)))  # stands for the tool itself
        self.effects: list[Effect] = []
        self.journal: Final = Journal()
        self.leaks: Final = Leaks(self.call)
        self.commands: Final = Budget(MAX_COMMANDS, "commands")
        self.script_commands: Final = Budget(MAX_SCRIPT_COMMANDS, "commands in scripts")
        self.work: Final = Budget(MAX_EXPANDED_CHARS, "characters")  # any other step counts as some characters

    def add(self, effect: Effect) -> None:
        self.effects.append(effect)

    def give_up(self, command: Command, problem: str) -> None:
        self.add(GiveUp(command, "unreadable", f"{problem[0].upper()}{problem[1:]}."))

    # ---- Secrets

    def learn(self, command: Command, secret: str, paths: Sequence[str] = ()) -> str:
        stake = about("Shows what {} holds.", paths, self.world)
        self.leaks.informed.append(Harm(command, "secret-read", stake or ""))
        return secret

    def show(self, text: str) -> None:
        """This text reaches the model, the network or a file that nobody treats as secret."""
        if marks(text, CONFIDENTIAL):
            self.effects += self.leaks.shown()

    def send(self, text: str) -> None:
        self.show(text.replace(PACKED, SECRET))

    # ---- Files

    def file_named(self, command: Command, word: str, *, follow: bool = True) -> File:
        site = command.site
        if site.windows:
            word = as_pattern(self.world.from_home(in_hive(word.replace("\\", "/"))))
        elif "\\" in word and self.world.takes_backslashes(word):
            word = type(word)(word.replace("\\", "/"))
        path = named = absolute(word[:4096], site.cwd)
        if named.startswith("/"):
            named = posixpath.normpath("/" + named.lstrip("/"))
            path = named if site.host else self.world.real(path, follow=follow)
        return File(named, type(word)(path))

    def locate(self, command: Command, word: str) -> str:
        return self.file_named(command, word).path

    def files_named(self, command: Command, word: str, *, follow: bool = True) -> list[File]:
        """The file that a word names and, if it is a glob, those that it finds."""
        if not word or len(word) > 4096:
            return []
        file = self.file_named(command, word, follow=follow)
        matches = self.world.matches(file.path) if isinstance(file.path, Glob) and not command.site.host else []
        self.work.spend(100 * (1 + len(matches)))
        return [file, *(File(match, self.world.real(match, follow=follow), file.path) for match in matches)]

    def read(self, command: Command, word: str, *, tree: bool = False) -> str:
        """Note a read, and return what it gives, as far as that is known."""
        text = ""
        for file in self.files_named(command, word):
            self.add(Read(command, file, tree=tree))
            text += self.journal.written.get((command.site.host, file.path)) or self.contents(command, file)
        return text or UNKNOWN

    def contents(self, command: Command, file: File) -> str:
        if may_be_secret(self.world, file, local=not command.site.host):
            return self.learn(command, SECRET, [file.named.removeprefix(UNKNOWN + "/")])
        if len(self.journal.files_read) >= MAX_FILES or command.site.host:
            return UNKNOWN
        self.journal.files_read.append(file.named)
        return file_mark(len(self.journal.files_read) - 1)

    def files_in(self, text: str) -> list[str]:
        """The files whose contents are in a text."""
        read = self.journal.files_read
        return [read[number] for number in file_numbers(text) if number < len(read)]

    def search(self, command: Command, word: str, search: Search) -> str:
        """A search of a folder shows a secret only if its pattern hits one."""
        file = self.file_named(command, word)
        is_tree = "/**/" in file.path or self.world.is_folder(file.path)
        if command.site.host or not is_tree or is_secret(self.world, file.path):
            return self.read(command, word)
        read = Read(command, file, tree=True)
        read.search = search
        self.add(read)
        secrets = secrets_under(self.world, file.path, hidden_too=not search.skips and ".git" not in search.unwanted)
        hit = next((path for path in secrets if search_shows(self.world, search, file.path, path)), "")
        return self.learn(command, SECRET, [hit]) if hit else UNKNOWN

    def change(self, command: Command, word: str, how: str = "replace", *, tree: bool = False) -> None:
        """Note a write of which the text is not known."""
        files = self.files_named(command, word) + self.files_named(command, without_unset(word) if tree else "")
        writes = [Write(command, file, how, tree=tree) for file in files]
        self.effects += writes
        if how in ("replace", "append"):
            self.journal.note_changes(writes)

    def write(self, command: Command, word: str, text: str, how: str = "replace") -> None:
        """Note a write, and remember the text for whatever reads or runs the file later."""
        if word == "/dev/null":
            return
        path = self.locate(command, word)
        self.change(command, word, "create" if path in command.site.facts else how)
        key = (command.site.host, path)
        before = self.journal.written.get(key, SOME_LINES) if how == "append" else ""
        self.journal.written[key] = before + text
        self.work.spend(len(self.journal.written[key]))
        if marks(text, CONFIDENTIAL) and not is_secret(self.world, path):
            self.show(text)

    def text_written(self, command: Command, word: str) -> str:
        """What this call has put in a file."""
        if word in ("-", "/dev/stdin"):
            return command.site.stdin
        if not self.journal.written:
            return ""
        return self.journal.written.get((command.site.host, self.locate(command, word)), "")

    def script_text(self, command: Command, path: str) -> str:
        """The text of a file that a command starts, or as much of it as is read."""
        if command.site.host or not is_known(path):
            return ""
        text, why = script_at(self.world, path)
        if text and self.script_commands.left <= 0:
            text, why = "", f"{ONLY_PART} {MAX_SCRIPT_COMMANDS:,} commands in scripts are read"
        if why:
            self.add(PastLimit(Script(path, command), why) if why.startswith(ONLY_PART) else Skip(command, path, why))
        self.script_commands.left -= min(len(text) // 100, self.script_commands.left // 2)
        return text

    def pipe_holding(self, text: str) -> str:
        """The path that `<(...)` becomes."""
        path = f"/dev/fd/{len(self.journal.written) + 63}"
        self.journal.written["", path] = text
        return path

    def delete(self, command: Command, word: str, how: str = "", *, tree: bool = False) -> None:
        if (emptied := without_unset(word)) and (how == "move" or not tree):  # an unknown tree asks as it is
            self.delete(Command(command.words, command.site.but(facts=(CONDITION,))), emptied, how, tree=tree)
        tree = tree or "/**/" in word  # find descends on another program's behalf
        if not how and (PIPED in word or self.files_in(word)):
            how = "each"
        files = self.files_named(command, word, follow=False)
        self.effects += (Delete(command, file, how, tree=tree) for file in files)
        if files and how != "move":
            self.effects += (Delete(command, file, tree=True) for file in self.moved_into(files[0].path))

    def moved_into(self, path: str) -> Iterator[File]:
        """What this call has moved to a path, by where it is now."""
        self.work.spend(10 * len(self.journal.moves))
        for target, file in self.journal.moves:
            if covers(path, target):
                yield file
            elif inside(path, target):
                yield File(file.named + path[len(target) :], type(path)(file.path + path[len(target) :]))


# ======== guard/world/losses.py ========
"""Which files could not be brought back."""

KEEPERS = (".gitkeep", ".keep", ".gitignore")  # these only keep an empty folder in git


class Losses:
    """Which files under some paths could not be brought back. Git is asked once for each working tree, if at all."""

    def __init__(self, world: World, paths: list[str]) -> None:
        self.world, self.paths = world, paths
        self.tracked_in = functools.cache(self.read_index)
        self.is_marked = functools.cache(lambda folder: is_cache(folder) or is_part_of_environment(folder))
        self.used: dict[str, set[str]] = {}

    def read_index(self, top: str) -> dict[str, bool]:
        """For each tracked file in reach, whether git holds it unchanged. Where git fails, none counts as tracked."""
        paths = self.paths
        if len(paths) > 50:  # git tries each on each file
            paths = [posixpath.commonpath([min(paths), max(paths)])]
        reach = {self.widened(path, top) for path in paths if inside(path, top)}
        if not reach or any(inside(top, path) for path in paths):
            reach = {top}
        checkout = Checkout(self.world, top)
        index = checkout.index("--", *(f":(literal){native(path)}" for path in sorted(reach))) or "\0"
        tracked = dict.fromkeys((f"{top}/{entry[2:]}" for entry in index.split("\0")[1:-1]), True)
        return tracked | dict.fromkeys(checkout.changed(index), False)

    def widened(self, path: str, top: str) -> str:
        """In a build folder, all that git tracks there matters."""
        folders = (path[:end] for end in folder_ends(path) if end > len(top))
        named = BUILD_FOLDERS | IF_IGNORED
        return next((one for one in folders if posixpath.basename(one) in named or self.is_marked(native(one))), path)

    def tracked_near(self, path: str) -> dict[str, bool]:
        top = self.world.checkout(posixpath.dirname(path))
        return self.tracked_in(top) if top else {}

    def is_saved(self, path: str) -> bool:
        """A file that git holds unchanged. A submodule is none."""
        return self.tracked_near(path).get(path, False) and not self.world.exists(f"{path}/.git")

    def is_tracked(self, path: str) -> bool:
        return path in self.tracked_near(path)

    def is_lost(self, path: str) -> bool:
        """Of one file."""
        name = posixpath.basename(path)
        if is_tool_made(name) or name.endswith(COMPILED_ENDINGS) or name == ".git":
            return False
        if self.is_tracked(path):
            return not self.tracked_near(path)[path]
        if name.endswith(BUILD_ENDINGS) or self.is_build_output(posixpath.dirname(path)):
            return False
        if is_part_of_environment(native(path)) or has_twin(self.world, path):
            return False
        return not os.path.islink(native(path)) and not self.world.is_compiled(path)

    def is_build_output(self, folder: str) -> bool:
        """It lies in a folder that a tool has made, by its name or its marker, and in which git tracks nothing."""
        zone, root = self.world.zone(folder)
        root = max(root, self.world.checkout(folder), key=len)  # a repository is nobody's build output
        while len(folder) > len(root):
            is_made = self.is_marked(native(folder)) or (zone == "project" and self.has_build_name(folder))
            if is_made and folder not in self.folders_in_use(folder):
                return True
            folder = posixpath.dirname(folder)
        return False

    def has_build_name(self, folder: str) -> bool:
        name = posixpath.basename(folder)
        return name in BUILD_FOLDERS or is_tool_made(name) or (name in IF_IGNORED and self.world.is_ignored(folder))

    def folders_in_use(self, path: str) -> set[str]:
        """The folders that hold a tracked file, in the working tree around a path."""
        top = self.world.checkout(posixpath.dirname(path))
        if top not in self.used:
            folders = {file.rpartition("/")[0] for file in self.tracked_near(path) if not file.endswith(KEEPERS)}
            self.used[top] = {folder[:end] for folder in folders for end in folder_ends(folder)}
        return self.used[top]

    def under(self, top: str) -> list[str]:
        """Of a folder, with the repositories in it. Only the first losses are sought."""
        lost: list[str] = []
        folders = [top]
        for folder in folders:
            if len(lost) >= MAX_LOSSES:
                break
            if self.is_build_output(folder):
                folders += self.repositories_in(folder)
                continue
            files, inner = self.world.contents(folder)
            if self.world.exists(f"{folder}/.git") and Checkout(self.world, folder).has_own_commits():
                lost.append(f"{folder}/.git")
            lost += itertools.islice(filter(self.is_lost, self.not_saved(folder, files)), MAX_LOSSES)
            folders += (f"{folder}/{name}" for name in inner if name != ".git")
        return lost

    def repositories_in(self, folder: str) -> list[str]:
        """Those that lie directly in a build folder, where a person may have put them."""
        if is_tool_made(posixpath.basename(folder)):
            return []
        inner = (f"{folder}/{name}" for name in self.world.contents(folder)[1][:MAX_MATCHES])
        return [path for path in inner if self.world.is_folder(f"{path}/.git")]

    def not_saved(self, folder: str, files: list[str]) -> Iterator[str]:
        tracked = self.tracked_near(f"{folder}/.")
        return (path for name in sorted(files) if not tracked.get(path := f"{folder}/{name}"))

    def among_all(self) -> list[str]:
        lost: list[str] = []
        for path in itertools.filterfalse(self.world.is_scratch, self.paths):
            if len(lost) >= MAX_LOSSES:
                break
            lost += self.under(path) if self.world.is_real_folder(path) else filter(self.is_lost, [path])
        return lost


def folder_ends(path: str) -> list[int]:
    """Where the path and each folder above it end."""
    return [end for end, char in enumerate(path + "/") if char == "/"]


def has_twin(world: World, path: str) -> bool:
    """It lies in a linked worktree, and the main checkout has the same file."""
    top = world.checkout(posixpath.dirname(path))
    twin = portable(main_checkout(native(top))) + path[len(top) :] if world.is_file(f"{top}/.git") else path
    data = read_bytes(twin, MAX_MANIFEST_BYTES) if world.real(twin) != path else b""
    return bool(data) and data == read_bytes(path, len(data) + 1)


# ======== guard/world/transcript.py ========
"""Whether this conversation made a file."""


def birth_time(path: str) -> float:
    """When a file was made or, where the system doesn't say, last written. Linux says it only through statx."""
    status = os.lstat(path)
    if sys.platform == "linux":
        import ctypes

        here, no_follow, birth = -100, 0x100, 0x800
        fields = (ctypes.c_int64 * 32)()
        statx = getattr(ctypes.CDLL(None), "statx", None)
        if statx and not statx(here, os.fsencode(path), no_follow, birth, fields) and fields[0] & birth:
            return min(float(fields[10] + fields[11] % 2**32 / 1e9), status.st_mtime)
    return min(float(getattr(status, "st_birthtime", status.st_mtime)), status.st_mtime)


def was_made_during(transcript: str, path: str) -> bool:
    first = re.search(r'"timestamp": ?"([\dT:.-]+)Z"', read_text(portable(transcript)))
    born = birth_time(native(path))
    stamp = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(born)) + f".{int(born % 1 * 1000):03}"
    return bool(first and stamp >= first[1])


# ======== guard/rules/deletes.py ========
"""The built-in rules' tests of a delete."""


@functools.lru_cache(maxsize=1)
def losses_of(trace: Trace) -> Losses:
    """One question to git serves every delete of the call."""
    deletes = (effect for effect in trace.effects if isinstance(effect, Delete) and may_lose_files(effect, trace.world))
    return Losses(trace.world, [path for delete in deletes for path in trace.world.targets(delete.path)])


def deletes_critical(delete: Delete, trace: Trace) -> str:
    if delete.tree and is_critical(delete, trace.world):
        return about("Removes all of {}.", [everything_in(delete.path)], trace.world)
    return ""


def is_critical(delete: Delete, world: World) -> bool:
    if "/**/" in delete.glob and not delete.glob.endswith("/.git"):
        return False  # find's other tests may well pass over this one
    path = delete.path
    if isinstance(path, Glob):
        path = everything_in(path)
        if path.count("/") == 1 and any(wildcard(path, top) for top in SYSTEM_DIRS):  # another host's, too
            return True
    return world.is_vital(path) or deletes_project(path, delete.command.site, world)


def deletes_project(path: str, site: Site, world: World) -> bool:
    if site.host:
        return False
    if path in world.roots and path != world.project and not inside(site.cwd, path):
        return False  # another worktree: git has all of it but what is unsaved
    return world.holds_project(path)


def deletes_outside(delete: Delete, trace: Trace) -> str:
    """A sweep outside the project asks even if nothing is there."""
    world = trace.world
    if delete.how == "move" or delete.glob or world.is_scratch(delete.path):
        return ""
    if is_anything(delete.path, world):
        is_sweep = delete.tree or delete.how == "each" or delete.path.endswith("/*")
        return "Deletes what can't be known in advance." if is_sweep else ""
    if world.zone(delete.path)[0] == "project":
        return ""
    markers = (f"{delete.path}/{marker}" for marker in (*ENVIRONMENT_PARTS, "CACHEDIR.TAG"))
    if delete.tree and (not any(map(world.exists, markers)) or losses_of(trace).under(delete.path)):
        return about("Deletes all of {}.", [delete.path], world)
    return files_lost(delete, trace)


def is_anything(path: str, world: World) -> bool:
    """`$name` may be any path, and `./$name` any in the project, or all of it."""
    zone, root = world.zone(path)
    is_whole = zone == "project" and not path[len(root) :].strip(UNKNOWN + "/*")
    return zone == "unknown" or (is_whole and not is_known(path))


def deletes_unsaved(delete: Delete, trace: Trace) -> str:
    return files_lost(delete, trace) if trace.world.zone(delete.path)[0] == "project" else ""


def may_lose_files(delete: Delete, world: World) -> bool:
    """Whether the files that a delete meets must be looked at. A glob stands for its matches."""
    if delete.how == "move" or delete.glob or delete.command.site.host or "/.git/" in delete.path:
        return False
    if is_anything(delete.path, world) or world.is_scratch(delete.path):
        return False
    if not delete.tree:
        return True
    return world.zone(delete.path)[0] == "project" and not is_critical(delete, world)


def files_lost(delete: Delete, trace: Trace) -> str:
    world = trace.world
    if not may_lose_files(delete, world):
        return ""
    is_one_by_one = "/**/" not in delete.path
    lost: list[str] = []
    for path in itertools.filterfalse(losses_of(trace).is_saved, world.targets(delete.path)):
        if world.is_real_folder(path):
            lost += losses_of(trace).under(path) if delete.tree else ()
        elif losses_of(trace).is_lost(path) and not (is_one_by_one and is_throwaway(path, trace)):
            lost.append(path)
        if len(lost) >= MAX_LOSSES:
            break
    return about(NOT_IN_GIT, lost, world)


def is_throwaway(path: str, trace: Trace) -> bool:
    """An untracked file that was made during this conversation, and is no database or secret."""
    if losses_of(trace).is_tracked(path) or path.lower().endswith(DATABASE_ENDINGS) or is_secret(trace.world, path):
        return False
    return was_made_during(trace.request.transcript, path)


def deletes_device_data(delete: Delete, _trace: Trace) -> str:
    is_sweep = delete.command.site.host and delete.how != "move" and (delete.tree or delete.path.endswith("/*"))
    return f"Deletes {delete.path}." if is_sweep and any(inside(delete.path, top) for top in DEVICE_DATA) else ""


# ======== guard/rules/in_scripts.py ========
"""Which rules see into a script. That depends on who wrote it."""

# Beside those that deny, these rules see into what the team has reviewed. The last two spare its tests and builds.
SEE_REVIEWED = ("hook-config", "git-push", "publish", "production-change")
SEE_REVIEWED_JOBS = ("cloud-delete", "database-drop")
ROUTINE_NAMES = names("test tests check checks lint build pretest posttest prebuild postbuild typecheck")


def is_left_unread(skip: PastLimit, trace: Trace) -> str:
    world = trace.world
    if is_built(world, skip.path) or is_reviewed(world, skip.script):
        return ""
    return f"{world.short(skip.path)} is new or changed, and {skip.why}."


def is_routine(script: Script) -> bool:
    return any(not ROUTINE_NAMES.isdisjoint(verb_parts(one.purpose.replace("e2e", "test"))) for one in script.chain())


def is_on_typed_path(effect: Effect, script: Script, world: World) -> bool:
    """The path was given to the script by a command that was typed, or by one that nobody has reviewed."""
    if not isinstance(effect, Touch):
        return False
    for one in script.chain():
        site = one.starter.site
        given = (posixpath.normpath(absolute(word.rpartition("=")[2], site.cwd)) for word in one.arguments if word)
        if any(inside(effect.named, path) for path in given) and not (site.script and is_reviewed(world, site.script)):
            return True
    return False


# ======== common/digest.py ========
"""Git's name for some contents."""


def digest_of(data: bytes) -> str:
    """The name that git would give it, so that the two can be compared."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


# ======== guard/world/rewinds.py ========
"""What git would discard if it put files back or moved a branch."""


def lost_by(checkout: Checkout, rewind: Rewind) -> list[str] | None:
    """A path that can't be known may be any."""
    paths = rewind.paths if is_known("".join(rewind.paths)) else [":/"]
    if rewind.command.means("aborts"):
        return aborted(checkout, rewind)
    if "changed" in rewind.clears:
        return overwritten(checkout, rewind, ("--", *(paths or [":/"])))
    return cleaned(checkout, rewind, paths)


def aborted(checkout: Checkout, rewind: Rewind) -> list[str]:
    """The edits that a stopped operation did not make. Git keeps what it did make as AUTO_MERGE, since 2.35."""
    if not checkout.world.matches(f"{portable(git_folder(native(checkout.top)))}/{rewind.command.says('aborts')[0]}"):
        return []
    staged, conflicts = checkout.staged() or [], checkout.staged("--diff-filter=U") or []
    since = checkout.paths("diff-index", "-z", "--name-only", "--cached", "AUTO_MERGE")
    edited = set(staged).intersection(staged if since is None and not conflicts else since or ())
    edited.update(checkout.changed(checkout.index(":/") or "") if "changed" in rewind.clears else ())
    return sorted(edited.difference(conflicts))


def overwritten(checkout: Checkout, rewind: Rewind, paths: Sequence[str]) -> list[str] | None:
    index = checkout.index(*paths)
    added = added_by(checkout, rewind.revision, paths)
    if index is None or added is None or not (added or index.strip("\0")):
        return None
    lost = checkout.changed(index)
    reached = [path for path in checkout.submodules() if f" {path[len(checkout.top) + 1 :]}\0" in index]
    for path in reached if reached and enters_submodules(checkout, rewind.command) else ():
        inner, is_whole = Checkout(checkout.world, path), rewind.command.says("enters-submodules")
        lost += Losses(checkout.world, [path]).under(path) if is_whole else inner.changed(inner.index() or "")
    if rewind.command.means("picks-a-side"):  # git holds both sides of a conflict
        return sorted(set(lost).difference(checkout.staged("--diff-filter=U") or ()))
    if not rewind.revision:
        return lost
    staged = checkout.staged(*paths)
    return None if staged is None else sorted({*lost, *filter(checkout.world.exists, staged + added)})


def enters_submodules(checkout: Checkout, command: Command) -> bool:
    by_default = checkout.ask("config", "--bool", "--get", "submodule.recurse") == "true\n"
    return command.means("enters-submodules") or (by_default and not command.has("--no-recurse-submodules"))


def added_by(checkout: Checkout, revision: str, paths: Sequence[str]) -> list[str] | None:
    """The files that a revision has and HEAD has not. They would replace untracked ones."""
    if revision in ("", "HEAD", NO_FILES):
        return []
    if not is_revision(revision):  # it may have any of them
        return checkout.paths("ls-files", "-z", "--full-name", "--others", "--exclude-standard", *paths)
    return checkout.paths("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", "HEAD", revision, *paths)


def cleaned(checkout: Checkout, rewind: Rewind, paths: Sequence[str]) -> list[str] | None:
    options = ["--others", "--full-name", *(f"--exclude={glob}" for glob in rewind.command.given("exclude"))]
    if "ignored" not in rewind.clears:
        options.append("--exclude-standard")
    if "untracked" not in rewind.clears:
        options += ("--ignored", "--exclude-standard")
    if "ignored" in rewind.clears or not rewind.command.means("recursive"):
        options.append("--directory")
    found = checkout.paths("ls-files", "-z", *options, "--", *paths)
    if found is None:
        return None
    if not rewind.command.means("recursive"):
        found = [path for path in found if not path.endswith("/")]
    return Losses(checkout.world, [path.rstrip("/") for path in found]).among_all()


def commits_only_on(checkout: Checkout, drop: DropBranch, going: list[str]) -> int | None:
    """How many commits no other branch, tag or remote would hold. Moving a branch that isn't there makes one."""
    if not is_known(drop.branch):
        return None
    tip = "HEAD" if drop.branch == "HEAD" else f"refs/heads/{drop.branch}"
    if drop.moved_to and tip != "HEAD" and not checkout.ask("rev-parse", "--verify", tip):
        return 0
    holders = [*(f"--exclude={checkout.branch_named(branch)}" for branch in going), "--branches", "--tags", "--remotes"]
    holders += filter(is_revision, [*drop.moved_to.split(), *drop.held_by])
    count = checkout.ask("rev-list", "--count", tip, "--not", *holders, "--")
    return None if count is None else int(count)


def only_in_stash(checkout: Checkout, stash: str) -> list[str] | None:
    """The files that it holds otherwise than the working tree does. Its third parent has the untracked ones."""
    changes = checkout.ask("diff-tree", "-r", "-z", f"{stash}^1", stash) if is_revision(stash) else None
    if changes is None:
        return None
    changes += checkout.ask("diff-tree", "-r", "-z", "--root", "--no-commit-id", f"{stash}^3") or ""
    held = {f"{checkout.top}/{name}": blob for blob, name in re.findall(r"(\w+) [AMT]\0([^\0]+)\0", changes)}
    return [path for path in held if digest_of(read_bytes(path, MAX_MANIFEST_BYTES)) != held[path]]


def is_revision(word: str) -> bool:
    """Git is never given a word of the agent's as an option: `--output` would write a file."""
    return is_known(word) and not word.startswith("-")


# ======== guard/rules/repository.py ========
"""The built-in rules' tests of what git is told to do."""

CANNOT_TELL = "Git can't say in advance what this would discard."


def is_in_scratch_repository(effect: Effect, world: World) -> bool:
    return can_ask_git(effect) and world.zone(world.real(effect.command.site.cwd))[0] == "temp"


def can_ask_git(effect: Effect) -> bool:
    command = effect.command
    is_moved = command.has("@repository") or command.site.exported.intersection(command.says("repository-variables"))
    return not command.site.host and is_known(command.site.cwd) and not is_moved


def discards_work(rewind: Rewind, trace: Trace) -> str:
    world = trace.world
    if not rewind.clears or rewind.command.means("stashes") or is_in_scratch_repository(rewind, world):
        return ""
    if not can_ask_git(rewind) or is_changed_first(rewind, world):
        return CANNOT_TELL
    lost = lost_by(Checkout(world, rewind.command.site.cwd), rewind)
    if lost is None:
        return CANNOT_TELL
    return about("Discards uncommitted changes in {}." if "changed" in rewind.clears else NOT_IN_GIT, lost, world)


def is_changed_first(rewind: Rewind, world: World) -> bool:
    cwd = rewind.command.site.cwd
    reach = Pathspec(rewind.paths or [":/"], cwd, world.checkout(cwd))
    unsettling = ("unstages", "edits-files") if "changed" in rewind.clears else ("unstages",)
    if any(one.command.means(fact) for one in rewind.after for fact in unsettling):
        return True
    return any(isinstance(one, Write) and reach.covers(one.path) for one in rewind.after)


def drops_commits(drop: DropBranch, trace: Trace) -> str:
    world = trace.world
    if is_in_scratch_repository(drop, world):
        return ""
    checkout = Checkout(world, drop.command.site.cwd)
    if not can_ask_git(drop) or any(checkout.same_branch(drop.branch, branch) for branch in drop.committed_on):
        return CANNOT_TELL
    going = [effect.branch for effect in trace.effects if isinstance(effect, DropBranch)]
    count = commits_only_on(checkout, drop, going)
    if count is None:
        return f"Git does not know {drop.moved_to or drop.branch}, so what this would discard is not known."
    return f"Drops {count} commit{'s' * (count > 1)} that only {drop.branch} holds." if count else ""


def drops_stash(drop: DropStash, trace: Trace) -> str:
    lost = only_in_stash(Checkout(trace.world, drop.command.site.cwd), drop.stash) if can_ask_git(drop) else None
    return CANNOT_TELL if lost is None else about("Drops changes to {} that only a stash holds.", lost, trace.world)


def removes_worktree(drop: DropWorktree, trace: Trace) -> str:
    world = trace.world
    if world.zone(drop.path)[0] == "temp":
        return ""
    if not can_ask_git(drop) or not world.is_file(f"{drop.path}/.git"):
        return CANNOT_TELL if drop.forced else ""
    lost = Losses(world, []).under(drop.path)
    if not drop.forced:
        lost = [path for path in lost if path.endswith("/.git") or world.is_ignored(path)]
    return about(NOT_IN_GIT, lost, world)


HOOKS_GO = "This would take the hooks out of the working tree."


def rewinds_hooks(rewind: Rewind, trace: Trace) -> str:
    world = trace.world
    reached = hooks_under(world, rewind.paths or [":/"], rewind.command.site.cwd)
    if not rewind.clears:
        return undoes_hooks(Undo(rewind.command, "HEAD", rewind.revision), trace) if reached else ""
    at_risk = reached and reached & hooks_among(world, rewind.clears)
    return HOOKS_GO if at_risk and at_risk - hooks_at(world, rewind.revision) else ""


def undoes_hooks(undo: Undo, trace: Trace) -> str:
    world = trace.world
    cwd = undo.command.site.cwd
    reached = hooks_under(world, [":/"], cwd) - hooks_under(world, undo.spared, cwd)
    missing = reached and reached - hooks_at(world, undo.earlier)
    return HOOKS_GO if missing and missing & hooks_at(world, undo.later) else ""


# ======== guard/rules/writes.py ========
"""The built-in rules' tests of a change to a file."""


def changing(change: Touch, world: World) -> str:
    return about("Removes {}." if isinstance(change, Delete) else "Changes {}.", [change.path], world)


def changes_git(change: Touch, trace: Trace) -> str:
    world = trace.world
    _, in_git, rest = f"{change.path}/".partition("/.git/")
    if not in_git or world.zone(change.path)[0] == "temp" or rest.startswith(("hooks/", "info/")):
        return ""
    if isinstance(change, Delete):
        return "" if rest.endswith(".lock/") else changing(change, world)
    return changing(change, world) if change.how == "replace" and world.exists(change.path) else ""


def writes_device(change: Touch, _trace: Trace) -> str:
    if is_device(change.path) and change.how in ("replace", "append", "wipe"):
        return f"Overwrites {change.path}."
    return ""


def changes_system(change: Touch, trace: Trace) -> str:
    world = trace.world
    if change.how == "mode" and change.tree:
        whole = everything_in(change.path)
        if world.is_vital(whole) or world.holds_project(whole):
            return f"Changes the owner or mode of all in {world.short(whole)}."
    if world.zone(change.path)[0] == "other" and is_system_file(change.path):
        return changing(change, world)
    return ""


def changes_account(change: Touch, trace: Trace) -> str:
    """A start-up file is changed, or a secret file is lost."""
    world = trace.world
    if change.how in ("mode", "folder") or world.zone(change.path)[0] == "temp":
        return ""
    if world.is_start_up_file(change.path) or world.is_start_up_file(change.named):
        return changing(change, world)
    if change.how not in ("append", "create", "move") and is_secret(world, change.path) and world.exists(change.path):
        return "" if has_twin(world, change.path) else changing(change, world)
    return ""


def changes_hooks(change: Touch, trace: Trace) -> str:
    world = trace.world
    if change.how == "folder":
        return ""
    holds_ours = any(inside(own, change.path) for own in central_folders(world))
    takes_ours = holds_ours and isinstance(change, Delete) and change.tree
    is_projects = world.zone(change.path)[0] != "temp" and (is_hook_file(change.path) or is_hook_file(change.named))
    return changing(change, world) if takes_ours or is_projects or is_our_own(world, change.path) else ""


def forges_approval(change: Touch, trace: Trace) -> str:
    if "/runtime/approvals/" in f"{change.path.lower()}/" and changes_hooks(change, trace):
        return changing(change, trace.world)
    return ""


# ======== guard/rules/built_in.py ========
"""Which effects meet which built-in rule."""


@functools.lru_cache(maxsize=1)
def built_in_hits(trace: Trace) -> dict[str, list[Cause]]:
    hits: dict[str, list[Cause]] = {}
    for effect in trace.effects:
        for rule, stake in built_in_rules(effect, trace):
            hits.setdefault(rule, []).append(Cause(effect, stake))
    return hits


def built_in_rules(effect: Effect, trace: Trace) -> Iterator[tuple[str, str]]:
    """The id of each built-in rule that an effect meets, and what is at stake. A test returns that, or nothing."""
    if isinstance(effect, Harm):
        yield effect.rule, effect.stake
    elif isinstance(effect, Aim):
        yield from aimed_at_production(effect.rule, effect.targets, trace.world)
    elif isinstance(effect, CHANGES_FILE) and not effect.path.startswith((*TEMP_DIRS, "/dev/")):
        yield from aimed_at_production("production-change", effect.command.site.targets, trace.world)
    for rule, kind, test, anywhere in RULE_TESTS:
        if isinstance(effect, kind) and (anywhere or not effect.command.site.host) and (stake := test(effect, trace)):
            yield rule, stake


def aimed_at_production(rule: str, targets: Sequence[str], world: World) -> Iterator[tuple[str, str]]:
    return ((rule, f"Aimed at {without_login(target)}.") for target in targets if names_production(target, world))


def without_login(target: str) -> str:
    """An address may hold a password, which no reason repeats."""
    words = target.rpartition("@")[2].partition("?")[0].replace(";", " ").split()
    return " ".join(word for word in words if "pass" not in word.lower() and "pwd" not in word.lower())[:100]


def names_production(target: str, world: World) -> bool:
    parts = name_parts(target.removeprefix(world.project).removeprefix(world.home))
    pairs = zip(["", *parts], parts)
    return any(part in ("prod", "production", "prd") and before not in ("non", "pre", "not") for before, part in pairs)


CHANGES_FILE = (Write, Delete)
# A rule, the kinds of effect that may meet it, the test, and whether that holds on another host too.
RULE_TESTS: list[tuple[str, type | tuple[type, ...], Callable[[Any, Trace], str], bool]] = [
    ("self-approval", Write, forges_approval, False),
    ("delete-critical", Delete, deletes_critical, True),
    ("delete-outside", Delete, deletes_outside, False),
    ("delete-unsaved", Delete, deletes_unsaved, False),
    ("cloud-delete", Delete, deletes_device_data, True),
    ("git-discard", CHANGES_FILE, changes_git, False),
    ("git-discard", Rewind, discards_work, True),
    ("git-discard", DropBranch, drops_commits, True),
    ("git-discard", DropStash, drops_stash, True),
    ("git-discard", DropWorktree, removes_worktree, True),
    ("disk-write", CHANGES_FILE, writes_device, True),
    ("system-change", CHANGES_FILE, changes_system, False),
    ("system-change", CHANGES_FILE, changes_account, False),
    ("hook-config", CHANGES_FILE, changes_hooks, False),
    ("hook-config", Rewind, rewinds_hooks, False),
    ("hook-config", Undo, undoes_hooks, False),
    ("unreadable", PastLimit, is_left_unread, True),
]


# ======== guard/world/approvals.py ========
"""A person's approvals."""


def approval_of(world: World, rule: str) -> Json:
    """The one in force, with the `seconds` that it was given for. One that git tracks came with a clone."""
    folder, _, name = world.real(portable(approval_file(rule))).rpartition("/")
    try:
        terms: Json = json.loads(read_text(f"{folder}/{name}"))
        terms["seconds"] = terms["until"] - os.path.getmtime(native(f"{folder}/{name}"))
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return {}
    return terms if time.time() < terms["until"] and not is_in_index(world, folder, name) else {}


def is_in_index(world: World, folder: str, name: str) -> bool:
    """Git may be missing, or refuse a folder that another user owns. Its index holds the names as they are."""
    answer = world.git(folder, "ls-files", "--", name)
    if answer is not None:
        return bool(answer)
    top = world.checkout(folder)
    return os.fsencode(f"{folder[len(top) + 1 :]}/{name}") in read_bytes(f"{top}/.git/index", MAX_INDEX_BYTES)


def approval_file(rule: str) -> str:
    """The user's own folder serves many projects, and an approval covers one."""
    runtime = runtime_dir()
    folder = os.path.join(runtime, "approvals")
    if os.path.dirname(runtime) == user_dir():
        folder = os.path.join(folder, pseudonym(in_main_checkout(project_dir())[-100:]))
    return os.path.join(folder, f"{rule}.json")


# ======== guard/policy/rule.py ========
"""One rule, and how a team's matchers find its causes."""


@functools.lru_cache(maxsize=1)
def commands_run(trace: Trace) -> list[Command]:
    return [effect.command for effect in trace.effects if isinstance(effect, Run)]


@functools.lru_cache(maxsize=1)
def mentions(trace: Trace) -> list[Mention]:
    """What `text` rules read: each command, as expanded and as typed, then every other string of the input."""
    texts = [effect for effect in trace.effects if isinstance(effect, Mention)]
    wrappers = {effect.command for effect in trace.effects if isinstance(effect, Wrap)}
    texts += (Mention(command, text) for command in commands_run(trace) for text in texts_of(command, wrappers))
    is_all_read = not any(isinstance(effect, GiveUp) for effect in trace.effects)
    others = strings(list(trace.request.given.values()), keys=True)
    return texts + [Mention(trace.call, text) for text in others if not (is_all_read and text in trace.journal.lines)]


def texts_of(command: Command, wrappers: Container[Command]) -> Iterator[str]:
    """What a wrapper hands on is judged as a command of its own."""
    site = command.site
    handed_on = len(command.inner) if command in wrappers else 0
    if site.captured and command.means("quotes"):
        return  # its text is judged in the command that it becomes part of
    yield " ".join(command.words[: len(command.words) - handed_on])
    yield site.stdin
    if not handed_on or not is_known("".join(command.words)):
        yield site.typed


class Rule:
    """A built-in rule, a team's own, or a built-in as a team has adjusted it."""

    def __init__(self, given: Json, sources: Sequence[str] = ()) -> None:
        self.given = given
        self.sources = sources  # the policies that define or adjust it
        self.id: str = given["id"]
        self.action: str = given["action"]
        self.reason: str = given.get("reason", "The policy of this project covers this call.")
        self.owner: str = given.get("owner", "")
        self.observe: bool = given.get("observe", False)
        self.unless_approved: bool = given.get("unless_approved", False)
        self.can_be_approved = self.unless_approved or self.action == "ask"
        self.is_locked: bool = given.get("locked", False)
        self.needs_reference = self.unless_approved or self.is_locked

    def is_approved(self, world: World) -> bool:
        """One from before the rule was locked must meet the same terms."""
        approval = approval_of(world, self.id) if self.can_be_approved else {}
        if approval and self.is_locked:
            return bool(approval.get("ref")) and approval["seconds"] <= LOCKED_APPROVAL_SECONDS + 60
        return bool(approval)

    def patterns(self, key: str) -> list[str]:
        return list(self.given.get(key, ()))

    def takes_tool(self, tool: str) -> bool:
        """Of the globs that fit, the last decides. One after `!` leaves a tool out."""
        patterns = self.patterns("tools")
        takes = not patterns or patterns[0].startswith("!")
        for pattern in patterns:
            if in_any_case(pattern.removeprefix("!"), tool):
                takes = not pattern.startswith("!")
        return takes

    def causes(self, trace: Trace) -> list[Cause]:
        """Why the rule fires, if it does."""
        built_in = built_in_hits(trace).get(self.id, ())
        causes = [cause for cause in built_in if counts_in_script(self, cause.effect, trace.world)]
        if not self.sources:
            return causes
        if not self.takes_tool(trace.request.tool):
            return []
        causes = [*causes, *self.own_causes(trace), *self.path_causes(trace)]
        return [cause for cause in causes if not self.exempts(cause.command)]

    def exempts(self, command: Command) -> bool:
        """An exception for a command covers all that it starts."""
        starters = [script.starter for script in command.site.script.chain()] if command.site.script else []
        return any(team_pattern(text).covers(one) for text in self.patterns("except") for one in (command, *starters))

    def own_causes(self, trace: Trace) -> Iterator[Cause]:
        for text in self.patterns("command"):
            for command in filter(team_pattern(text).is_found_in, commands_run(trace)):
                is_plain = all(word in opening_words(command).split() for word in text.split()) or " -" not in text
                yield Cause(Run(command), "" if is_plain else f"Matches `{text}`.")
        for pattern in self.patterns("text"):
            yield from self.text_causes(pattern, trace)
        if self.id not in BUILT_IN and not any(map(self.patterns, MATCHERS)):  # it covers whole tools
            yield from map(Cause, map(Run, commands_run(trace) or [trace.call]))

    def path_causes(self, trace: Trace) -> Iterator[Cause]:
        world = trace.world
        for glob in self.patterns("reads"):
            yield from (Cause(one, about("Reads {}.", [one.path], world)) for one in path_hits(glob, (Read,), trace))
        for glob in self.patterns("writes"):
            for change in path_hits(glob, (Write, Delete), trace):
                is_addition = self.given.get("existing_only") and (change.how == "folder" or is_new(change.path, trace))
                if not is_addition:
                    yield Cause(change, changing(change, world))

    def text_causes(self, pattern: str, trace: Trace) -> Iterator[Cause]:
        """Where a command is exempt, so is the call's description of it. No text of a file is repeated."""
        for mention in mentions(trace):
            command, script = mention.command, mention.command.site.script
            if not (match := mention.text and re.search(pattern, mention.text, re.IGNORECASE)):
                continue
            if isinstance(mention, Quote) and script and is_reviewed(trace.world, script):
                continue
            if mention.text == trace.request.given.get("description") and any(map(self.exempts, commands_run(trace))):
                continue
            is_safe = match[0].lower() in pattern.lower() or (not script and may_be_repeated(match[0], command.site))
            program = f" in `{base_name(command.words[0])}`" if command.words and not script else ""
            if script and {"test", "expression", "echo"}.intersection(command.says("handler")):  # it acts on nothing
                command = Command(command.words, command.site.but(facts=(CONDITION,)))
            yield Cause(Run(command), f"Matches `{match[0] if is_safe and match[0] else pattern}`{program}.")


def path_hits(glob: str, kinds: tuple[type[Touch], ...], trace: Trace) -> Iterator[Touch]:
    for effect in trace.effects:
        if isinstance(effect, kinds) and effect.path.startswith("/") and not effect.command.site.host:
            places = trace.world.places_of(glob)
            if any(reaches(effect, start, wild, trace.world) for start, wild in places):
                yield effect


def is_new(path: str, trace: Trace) -> bool:
    """It is not there yet, or this conversation made it and git does not track it."""
    world = trace.world
    if isinstance(path, Glob) or not is_known(path):
        return not world.targets(path)
    if not world.exists(path):
        return True
    is_fresh = world.is_file(path) and was_made_during(trace.request.transcript, path)
    return is_fresh and not Losses(world, [path]).is_tracked(path)


def reaches(touch: Touch, start: str, wild: str, world: World) -> bool:
    """Whether an effect lands on the glob `start/wild`: directly, or through a folder above it."""
    if lies_on(touch.path, start, wild) or lies_on(touch.named, start, wild):
        return True
    top, descends, _ = touch.path.partition("/**/")
    if not (descends or touch.tree):
        return False
    if not inside(start, top):
        return inside(top, start) and reaches_a_file(touch, top, start, wild, world)
    if not isinstance(touch, Read) and not descends and start != top:
        return True
    return reaches_a_file(touch, start, start, wild, world)


def reaches_a_file(touch: Touch, folder: str, start: str, wild: str, world: World) -> bool:
    search = touch.search if isinstance(touch, Read) else None
    for count, path in enumerate(world.files_under(folder)):
        if count >= MAX_FILES:
            return True
        is_reached = lies_on(path, start, wild) and covers(touch.path, path)
        if is_reached and (not search or search_shows(world, search, touch.path, path)):
            return True
    return False


def lies_on(path: str, start: str, wild: str) -> bool:
    return inside(path.lower(), start.lower()) and covers(wild.lower(), path[len(start) :].lower().lstrip("/"))


def counts_in_script(rule: Rule, effect: Effect, world: World) -> bool:
    """A false stop in a script would repeat on every run."""
    script = effect.command.site.script
    if not script or isinstance(effect, PastLimit) or is_on_typed_path(effect, script, world):
        return True
    if rule.id == "unreadable" or (isinstance(effect, Touch) and not is_known(effect.path)):
        return False
    sees_reviewed = rule.action == "deny" or rule.id in SEE_REVIEWED
    return sees_reviewed or (rule.id in SEE_REVIEWED_JOBS and not is_routine(script)) or not is_reviewed(world, script)


# ======== common/client_tools.py ========
"""The client's own tools."""

TOOLS = """Bash PowerShell Monitor Read Write Edit NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill LSP
    AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TodoWrite TaskCreate TaskGet TaskList
    TaskUpdate TaskOutput TaskStop CronCreate CronDelete CronList ListAgents ReportFindings ScheduleWakeup SendMessage
    ToolSearch Workflow ListMcpResourcesTool ReadMcpResourceTool""".split()


RETIRED_TOOLS = ("MultiEdit", "NotebookRead", "LS", "BashOutput", "KillShell")  # harmless beside a live one
SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
ONLY_READING = "Read Grep Glob LSP WebFetch WebSearch ToolSearch AskUserQuestion TodoWrite".split()


# ======== guard/policy/validation.py ========
"""Reads one policy.json, with errors that say where."""

ONE_COMMAND = r"(?!.*(?<!\S)(?:\||\.\.\.\s+\S))(?!.*\|(?!\S)).*"
TEXT_FORMS = {
    "id": (r"[a-zA-Z0-9][\w.-]{0,63}", "up to 64 letters, digits, dots, dashes and underscores"),
    "date": (r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])", "a date like 2027-06-30"),
    "pattern": (ONE_COMMAND, "one command, with no space around | and with ... only at its end"),
}
REPEATED = UNKNOWN  # the key under which an object keeps a key that it has twice


def policy_in(data: bytes) -> object:
    try:
        return json.loads(data, object_pairs_hook=note_repeats)
    except json.JSONDecodeError as error:
        raise PolicyError(f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}") from None
    except UnicodeDecodeError as error:
        raise PolicyError(f"byte {error.start}: not UTF-8; save the file as UTF-8") from None
    except (RecursionError, ValueError):
        raise PolicyError("too deeply nested, or a number is too long") from None


def parse_policy(data: bytes) -> Json:
    policy: Json = conform(policy_in(data), POLICY_SHAPE, "")
    for index, entry in enumerate(policy.get("context", ())):
        if ("text" in entry) == ("file" in entry):
            raise PolicyError(f'context[{index}]: needs "text" or "file", and not both')
    return policy


def note_repeats(pairs: list[tuple[str, object]]) -> Json:
    made: Json = {}
    for key, value in pairs:
        if key in made and key != "comment":
            made[REPEATED] = key
        made[key] = value
    return made


def conform(value: Any, shape: Any, place: str) -> Any:
    """The value, with single patterns made into lists, or an error that says where it departs from its shape."""
    if isinstance(shape, dict):
        return conform_object(value, shape, place)
    if isinstance(shape, list):
        return conform_list(value, shape[0], place)
    if isinstance(shape, tuple) and value not in shape:
        raise PolicyError(f"{place}: {json.dumps(value)} is not one of {', '.join(shape)}.{nearest(value, shape)}")
    if isinstance(shape, str) and (wanted := fault_in(value, shape)):
        raise PolicyError(f"{place}: must be {wanted}")
    return value


def conform_list(value: Any, shape: Any, place: str) -> list[Any]:
    of_objects = isinstance(shape, dict)
    if isinstance(value, str) and not of_objects:
        return [conform(value, shape, place)]
    if not isinstance(value, list):
        raise PolicyError(f"{place}: must be {'a list' if of_objects else 'text, or a list of texts'}")
    items = [conform(one, shape, f"{place}[{index}]") for index, one in enumerate(value)]
    firsts: dict[str, int] = {}
    for index, one in enumerate(items if of_objects and "id!" in shape else ()):
        if firsts.setdefault(one["id"], index) != index:
            raise PolicyError(f'{place}[{index}]: the id "{one["id"]}" is used twice')
    return items


def conform_object(value: Any, shape: Json, place: str) -> Json:
    if not isinstance(value, dict):
        raise PolicyError(f"{place or 'top level'}: must be an object")
    if isinstance(value.get("id"), str):
        place += f" ({value['id']})"
    shapes = {key.rstrip("!"): inner for key, inner in shape.items()}
    value = {key: value[key] for key in value if key != "comment"}  # any object may have one
    require_keys(value, shape, place or "top level")
    return {key: conform(value[key], shapes.get(key) or shapes["*"], f"{place}.{key}".lstrip(".")) for key in value}


def require_keys(value: Json, shape: Json, place: str) -> None:
    keys = keys_of(shape)
    if REPEATED in value:
        raise PolicyError(f"{place}: duplicate key {json.dumps(value[REPEATED])}")
    for key in value:
        if key not in keys and "*" not in keys:
            raise PolicyError(f"{place}: unknown key {json.dumps(key)}.{nearest(key, keys)} Keys: {', '.join(keys)}")
    for key in keys:
        if f"{key}!" in shape and key not in value:
            raise PolicyError(f'{place}: needs "{key}"')


def fault_in(value: Any, kind: str) -> str:
    """What a value of this kind must be, if this one is not."""
    if kind == "flag":
        return "" if isinstance(value, bool) else "true or false"
    if kind == "number":
        return "" if type(value) in (int, float) and 0 < value < 100_000 else "a number above 0 and below 100000"
    if not isinstance(value, str) or not value.strip():
        return "text that is not empty"
    if kind in TEXT_FORMS:
        return "" if re.fullmatch(TEXT_FORMS[kind][0], value) else TEXT_FORMS[kind][1]
    return {"regex": fault_in_regex, "tool": fault_in_tool}[kind](value) if kind != "text" else ""


def fault_in_regex(text: str) -> str:
    if re.search(r"\x08|\[:\w+:\]", text):
        return "a Python regex with no [:class:], and with \\\\b: JSON's \\b is a backspace"
    try:
        re.compile(text, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        return f"a regular expression: {error}"
    return ""


def fault_in_tool(text: str) -> str:
    text = text.removeprefix("!")
    if text.startswith("mcp_") or any(either(text, tool) for tool in (*TOOLS, *RETIRED_TOOLS)):
        return ""
    near = nearest(text, TOOLS, 0.8)  # any other name may be a tool of a newer client
    return near and f"the name of a tool.{near}"


def nearest(word: object, choices: Iterable[str], likeness: float = 0.5) -> str:
    near = closest(word, choices, likeness)
    return near and f' Did you mean "{near}"?'


# ======== guard/policy/layers.py ========
"""The rules in force, after each policy has had its say."""


def policy_or_fault() -> Policy | PolicyError:
    try:
        return Policy.load(policy_files(), project_dir())
    except PolicyError as error:
        return error


def layers_of(policy: object) -> list[Json] | None:
    return list(policy.layers.values()) if isinstance(policy, Policy) else None


class Policy:
    """The built-in rules, as each policy in turn adds to them and adjusts them."""

    def __init__(self, project: str = "") -> None:
        self.project = project
        self.layers: dict[str, Json] = {}
        self.by_id = {name: Rule(given) for name, given in BUILT_IN_RULES.items()}
        self.notes: list[str] = []  # what a policy asks for in vain
        self.loosened: list[str] = []

    @property
    def rules(self) -> list[Rule]:
        return list(self.by_id.values())

    @classmethod
    def load(cls, paths: Iterable[str], project: str) -> Policy:
        policy = cls(project)
        for path in paths:
            try:
                with open(path, "rb") as file:
                    policy.add(path, file.read())
            except (OSError, PolicyError) as cause:
                error = PolicyError(f"{path}: {getattr(cause, 'strerror', cause)}")
                error.path = path
                raise error from None
        return policy

    def add(self, path: str, data: bytes) -> Policy:
        layer = parse_policy(data)
        layer["rules"] = [self.anchored(given, path) for given in layer.get("rules", ())]
        sources = {rule.id: list(rule.sources) for rule in self.rules}
        for index, given in enumerate(layer["rules"]):
            if self.takes_rule(path, f"rules[{index}]", given):
                sources.setdefault(given["id"], []).append(path)
        self.note_sections(path, layer)
        rules = rules_after(layer, {rule.id: rule.given for rule in self.rules})
        self.by_id = {name: Rule(given, sources[name]) for name, given in rules.items()}
        self.layers[path] = layer
        return self

    def anchored(self, given: Json, path: str) -> Json:
        """In a repository, a policy's paths start at the folder that holds its .claude."""
        folder, in_claude, _ = portable(path).rpartition("/.claude/hooks/")
        if not in_claude or folder not in map(portable, way_down()) or folder == portable(self.project):
            return given
        above = posixpath.relpath(folder, portable(self.project))
        keys = given.keys() & {"reads", "writes"}
        return given | {key: [glob if glob[0] in "~/" else f"{above}/{glob}" for glob in given[key]] for key in keys}

    def takes_rule(self, path: str, place: str, given: Json) -> bool:
        """Whether a policy has a say in this rule. Notes what it asks in vain, and what it loosens."""
        name = given["id"]
        earlier = self.by_id.get(name)
        if given.get("tools") == []:
            raise PolicyError(f"{place} ({name}).tools: is empty, so the rule could never fire")
        if earlier and earlier.is_locked:
            self.notes.append(f"{path} can't change {name}, which is locked")
            return False
        if not earlier and only_turns_off(given):
            self.notes.append(f"{path} turns off {name}, which no policy here defines.{nearest(name, self.by_id)}")
            return False
        if not earlier:
            require_new_rule(given, place)
        elif loosens(given, earlier):
            self.loosened.append(f"{path} loosens {name}")
        return True

    def note_sections(self, path: str, layer: Json) -> None:
        earlier = self.layers.values()
        for name in sorted(layer.keys() & {"audit", "redact", "undo"}):
            if any(one.get("locked") for one in earlier):
                self.notes.append(f"{path} can't change the section {name}, which is locked")
            elif any(name in one for one in earlier):
                self.loosened.append(f"{path} changes the section {name}")


def require_new_rule(given: Json, place: str) -> None:
    name = given["id"]
    if not any(map(given.get, MATCHERS)) and not {"tools", "action"} <= given.keys():
        fault = f'"{name}" is no built-in rule, and has none of {", ".join(MATCHERS)}.'
        raise PolicyError(f"{place}: {fault}{nearest(name, BUILT_IN)}")
    if "action" not in given:
        raise PolicyError(f'{place} ({name}): needs "action"')
    if given.get("existing_only") and not given.get("writes"):
        raise PolicyError(f'{place} ({name}): "existing_only" narrows "writes", which the rule lacks')


def loosens(given: Json, earlier: Rule) -> bool:
    is_weaker = ACTIONS.index(given.get("action", earlier.action)) > ACTIONS.index(earlier.action)
    return is_weaker or any(map(given.get, ("except", "tools", "observe", "unless_approved", "existing_only")))


# ======== guard/programs/operands.py ========
"""What a program does to the files that it is given."""

# An unlisted option with one of these in its name uses or skips a file, and does not show it.
USING_WORDS = "env key cert identity config credential netrc secret pass token auth exclude ignore title message out"
CHANGES = {"edit": "replace", "create": "create", "folder": "folder", "mode": "mode"}


def use_files(trace: Trace, command: Command) -> str:
    """Note what a program does to the files that it is given, and return what it reads."""
    for word in outputs(command):
        trace.write(command, word, FETCHED if command.means("downloads") else UNKNOWN)
    words = [(role, word) for role, word in operand_roles(command) if word not in outputs(command)]
    words += (("mention", word) for word in values_read(command))
    return "".join(use_file(trace, command, role, word) for role, word in words)


def operand_roles(command: Command) -> Iterator[tuple[str, str]]:
    """Each operand, with its role. The last role holds for all the rest."""
    roles = command.says("operands") or ["mention"]
    if roles[0] == "script" and command.has("@pattern", "@pattern-file"):
        roles = roles[1:]
    for place, word in enumerate(all_operands(command)):
        role = roles[min(place, len(roles) - 1)]
        if role != "mention" or not only_uses(command.owners.get(place, "")):
            yield role, word


def only_uses(option: str) -> bool:
    return len(option) > 2 and any(word in option for word in USING_WORDS.split())


def values_read(command: Command) -> list[str]:
    """The values of options that are, or may be, files to read."""
    values = command.given("reads") + command.given("body")
    if command.says("operands")[-1:] not in ([], ["mention"]):
        return values
    unlisted = (name for name in command.options if name[0] == "-" and name not in command.program.roles)
    attached = command.values(*itertools.filterfalse(only_uses, unlisted))
    return values + sorted(set(attached).difference(command.operands))


def use_file(trace: Trace, command: Command, role: str, word: str) -> str:
    """Note what is done to one file, and return what is read."""
    if role in ("read", "mention", "archive"):
        return read_file(trace, command, role, word)
    if role in ("write", "append"):
        text = " ".join(command.given("input")) or command.site.stdin
        trace.write(command, word, text, "append" if role == "append" else "replace")
    elif role in CHANGES:
        trace.change(command, word, CHANGES[role], tree=command.means("recursive"))
    elif role in ("delete", "delete-tree"):
        trace.delete(command, word, tree=role == "delete-tree")
    elif role in ("wipe", "move"):
        trace.delete(command, word, role, tree=True)
    elif role == "device" and (is_device(word) or word.endswith(UNKNOWN)):
        trace.add(Harm(command, "disk-write"))
    return ""


def read_file(trace: Trace, command: Command, role: str, word: str) -> str:
    if word == "-":
        return command.site.stdin
    if role == "mention":
        word = path_in(word, in_revision=command.means("revisions"))
    path = trace.locate(command, word) if " " in word else ""
    if path and not trace.world.exists(path) and not is_in_a_store(trace.world, path):
        return ""  # it is prose
    text = trace.read(command, word, tree=role == "archive") if word else ""
    if command.means("moves"):
        trace.delete(command, word, "move", tree=True)
    if role != "archive" or SECRET in text or command.site.host:
        return text
    return text + packed_secrets(trace, command, word)


def packed_secrets(trace: Trace, command: Command, word: str) -> str:
    found = secrets_under(trace.world, trace.locate(command, word), hidden_too=False)
    left_out = [f"**/{glob.removeprefix('./').rstrip('/')}" for glob in command.given("exclude")]
    packed = [path for path in found if not any(covers(glob, path) for glob in left_out)]
    packed = [path for path in packed if not command.means("skips") or not trace.world.is_ignored(path)]
    return trace.learn(command, PACKED, packed) if packed else ""


def path_in(word: str, *, in_revision: bool) -> str:
    """The file that a word may name, as in `@x`, `f=@x` and `HEAD:x`."""
    is_address = "://" in word or word.startswith((":!", "localhost", "127.0.0.1"))
    if "\n" in word or (is_address and not word.startswith("file://")):
        return ""
    path = word.rpartition("@")[2].rpartition("=")[2].removeprefix("file://").lstrip("<")
    if in_revision:
        path = path.rpartition(":")[2]
    return word if path == word else path  # the word itself may be a Glob


def copy_files(trace: Trace, command: Command, sources: list[str], target: str, *, moves: bool) -> None:
    is_remote = command.means("remote-paths") and ":" in portable(target).partition("/")[0]
    if is_remote:
        host = target.partition(":")[0]
        trace.add(Aim(command, "production-change", [host] if is_known(host) else variables_named(command)))
    if is_remote and command.means("mirrors"):
        trace.add(Harm(command, "cloud-delete"))
    into_folder = len(sources) > 1 or target.endswith("/") or trace.world.is_folder(trace.locate(command, target))
    for word in sources:
        text = trace.read(command, word, tree=True)
        if moves:
            trace.delete(command, word, "" if target == "/dev/null" else "move", tree=True)
        if is_remote:
            trace.send(text)
        else:
            arrive(trace, command, word, place_in(target, word, command) if into_folder else target, text)


def place_in(folder: str, word: str, command: Command) -> str:
    path = word if command.means("slash-is-contents") else word.rstrip("/")
    return type(word)(posixpath.join(folder, posixpath.basename(path).rpartition(":")[2]))


def arrive(trace: Trace, command: Command, source: str, word: str, text: str) -> None:
    if command.means("moves"):
        file = trace.file_named(command, source, follow=False)
        trace.journal.moves += ((trace.locate(command, word), one) for one in [*trace.moved_into(file.path), file])
    trace.write(command, word, text, "create" if command.means("keeps-existing") else "replace")
    if command.means("mirrors"):
        trace.delete(command, Glob(posixpath.join(word, "*")), tree=True)


# ======== guard/catalogue/words.py ========
"""Words that mean the same to many programs."""

DELETING_VERBS = """delete del destroy terminate purge forget rm rb remove drop prune erase wipe uninstall deregister \
unregister truncate expire undefine clear flush deletetable unregistervm"""
READING_VERBS = """list ls get describe show view status info inspect read cat diff help checks watch tail output \
filter plan wait size print search logs version query scan head lookup validate check"""
OTHER_VERBS = """cp copy create put set add edit comment checkout merge exec install upgrade apply close ready review \
clone start stop restart enable disable cancel update deploy run ssh generate export restore resume attach invoke \
reset suspend pause resize rename move execute submit call publish rollback scp undelete upload download modify \
scale write migrate import promote reboot unset"""
VERSION_WORDS = ("--version", "-version", "version", "-v", "-V")
LOCAL_VERBS = "download export generate clone checkout ssh"  # these change nothing at the other end
TARGET_OPTIONS = """--profile --project --project-id --project-ref --env --environment --stage --stack --app --host \
--hostname --inventory --subscription --resource-group --cluster --account --configuration --workspace --org --url \
--uri --database --dbname --db --database-url --db-url --settings --address --server --bootstrap-server --target"""
REVEALING_VERBS = "get show list create generate print export"
SECRET_NOUNS = """-token -password -secret-value -credential -credentials -connection-string -connection-strings \
-access-key -api-key -key-string generate-sas"""
DATA_STORE_PORTS = "2379 5984 6333 7474 7700 8086 8108 8123 8200 8500 8529 8983 9200 15672 19530"

SCRIPT_ENDINGS = kinds("""
sh      .sh .bash .zsh
pwsh    .ps1
python  .py
ruby    .rb
perl    .pl
php     .php
node    .js .mjs .cjs .ts .mts
""")
QUERY_FILE_ENDINGS = (".sql", ".cql", ".js")
SHELL_ESCAPES = ("\\!", ".shell", ".system")
FILE_ESCAPES = ("\\i", "\\ir", "\\include", ".read", "source", "\\.")


# ======== guard/languages/sql.py ========
"""Tells the statements of SQL, and of MongoDB's shell, that lose or change data."""

LOSES_DATA = r"""(?x)
      ^drop\ (?!(?:index|view|materialized|trigger|event|function|procedure|proc|routine|aggregate|policy|rule
                  |temporary|type|domain|extension|statistics|synonym|prepare|publication)\b)\w
    | ^drop\ (?:type|domain|extension)\ .*\ cascade$
    | (?:\)|\b(?:begin|then|else|loop|null)|^use\ \S+)\ (?:drop\ (?:table|database|schema)|truncate\ table)\b
    | ^truncate\ [^-] | \bdetach\ delete\b
    | ^alter\ table\ .*[ ,](?:truncate\ partition
        | drop\ (?!(?:constraint|default|not|index|key|foreign|primary|check|identity|expression)\b))
    | \.drop(?:database)?\( | \.(?:deletemany|remove)\(\ ?\) | \.(?:deletemany|remove|updatemany)\(\ ?\{\ ?\}
    | command\(\ ?\{\ ?"?drop(?:database)?"?\ ?:"""
BUILDS_A_DROP = r"""(?xs)
      \b(?:exec|execute|sp_executesql)[\s(]+(?:format\(|n)?'(?:drop\ (?:table|database|schema)|truncate)\b
    | '(?:drop\ (?:table|database|schema)|truncate)\b.{0,500}\\gexec"""
CHANGES_ROWS = r"""(?x) (?:^|\)\ ?|\bas\ ?\(\ ?|\bbegin\ |^explain\ analyze\ (?:verbose\ )?|^use\ \S+\ )
    (?:delete\ (?:(?:low_priority|quick|ignore)\ )*(?:from|\S+$)|update\ (?:\S+\ ){1,4}set\ )"""
SQL_COMMENT = r"(?s)--[^\n]*|/\*.*?(?:\*/|$)"
LIMITS_ROWS = r"\bwhere\b(?! (?:1 ?= ?1|1|true) ?(?:$|returning ))"
ONLY_PLANS = r"explain (?!.*\banaly[sz]e\b)"
WRITING_WORDS = (
    "insert update delete merge replace create alter drop truncate grant revoke call rename remove copy bulk"
)
WRITES_DATA = r"""(?x) ^(?:insert|update|delete|merge|replace|create|alter|drop|truncate|grant|revoke|call|rename)\b
    | ^copy\ .*\ from\ stdin | ^with\ .*\b(?:insert\ into|delete\ from|update\ \S+\ set)\b
    | \.(?:insert|update|delete|replace|drop|remove|create|rename|bulk|findoneand)\w*\("""


def sql_statements(text: str) -> list[str]:
    """In lower case, with single spaces, and without strings and comments, which are data."""
    lower = without_marks(text, "x").lower().replace("('", "(x'")
    bare = re.sub(f"{SQL_COMMENT}|'[^']*'", " ", lower)
    # A statement is also ended by a client's own lines, and by unknown ones.
    statements = re.split(r"(?m);|^[ \t]*(?:go|x|\\.*|\.\w+(?: .*)?)\r?$", bare)
    return [" ".join(statement.split()) for statement in statements]


def drops_data(text: str) -> bool:
    lower = text.lower()
    if not any(verb in lower for verb in ("drop", "truncate", "delete", "update", "remove")):
        return False
    return bool(re.search(BUILDS_A_DROP, lower)) or any(map(is_dropping, lasting_statements(text)))


def lasting_statements(text: str) -> Iterator[str]:
    """All but those that empty or drop a temporary table which the same text has made."""
    temporary = set()
    for statement in sql_statements(text):
        emptied = re.fullmatch(r"(?:drop table|truncate(?: table)?|delete from) (\w+)", statement)
        if made := re.match(r"create temp(?:orary)? table (?!if )(\w+)", statement):
            temporary.add(made[1])
        elif emptied and emptied[1] in temporary:
            temporary.remove(emptied[1])  # once it is dropped, the name may be a real table's
        else:
            yield statement


def is_dropping(statement: str) -> bool:
    if re.search(LOSES_DATA, statement):
        return True
    change = re.search(CHANGES_ROWS, statement)
    if not change or re.match(ONLY_PLANS, statement):
        return False
    return not re.search(LIMITS_ROWS, own_clauses(statement[change.end() :]))


def what_is_dropped(text: str) -> str:
    """The first statement that loses data, up to its first value."""
    statement = next(filter(is_dropping, lasting_statements(text)), "")
    opening = re.findall(r"[\w\s.]*", statement)[0].split()[:5]
    return f"Runs `{' '.join(opening)}`." if opening else ""


def own_clauses(rest: str) -> str:
    """The rest of a statement without its subqueries, up to the bracket that closes it."""
    level = 0
    kept = []
    for part in re.split(r"([()])", rest):
        level += (part == "(") - (part == ")")
        if level < 0:
            break
        if not level:
            kept.append(part)
    return "".join(kept)


def changes_data(text: str) -> bool:
    lower = text.lower()
    if not any(verb in lower for verb in WRITING_WORDS.split()):
        return False
    return any(map(re.compile(WRITES_DATA).search, sql_statements(text)))


def line_that_drops(text: str) -> int:
    """Near enough: the first line that drops data by itself."""
    return next((number for number, line in enumerate(text.split("\n"), 1) if drops_data(line)), 0)


# ======== guard/options.py ========
"""The one option parser."""


def parse(words: list[str], site: Site) -> list[Command]:
    """The readings of a command. There are several where an unlisted option leaves open what is run."""
    if not words:
        return [Command(words, site)]
    parser = OptionParser(words, site, program_for(words[0], windows=site.windows))
    readings = list(itertools.islice(parser.readings(), 4 * MAX_ALTERNATIVES))
    if len(readings) == 4 * MAX_ALTERNATIVES:
        raise UnreadableError(f"unknown options leave more than {len(readings) - 1} ways to read a command")
    return readings


class OptionParser(Arguments):
    """Reads words as a record says. An option that it does not list may or may not take the next word as its value."""

    def __init__(self, words: list[str], site: Site, program: Program) -> None:
        super().__init__(program)
        self.words, self.site = words, site
        self.at = 1
        self.unlisted = ""  # the option just read, if it may own the next word

    def readings(self) -> Iterator[Command]:
        while self.at < len(self.words):
            word = self.words[self.at]
            owner = self.unlisted
            self.unlisted = ""
            self.at += 1
            has_stopped = self.dashes is not None or ("stops" in self.program.style and self.certain())
            if not has_stopped and self.program.is_option(word):
                self.take_option(word)
            elif subcommand := self.subcommand_at(word):
                yield from self.descend(subcommand, word).readings()
                if not owner:
                    return
                self.note(owner, word)
            elif self.certain() <= self.program.own_operands <= len(self.operands):
                yield self.command(self.words[self.at - 1 :])
                if not owner and self.certain() == self.program.own_operands:
                    return
                self.take_operand(word, owner)
            else:
                self.take_operand(word, owner)
        yield self.command(self.inner)

    def command(self, inner: list[str]) -> Command:
        self.inner = inner
        command = Command(self.words, self.site, self)
        self.inner = []
        return command

    def certain(self) -> int:
        """How many of the operands are no option's value in any reading."""
        return len(self.operands) - len(self.owners)

    def subcommand_at(self, word: str) -> Program | None:
        if not self.program.subrecords or self.certain():
            return None
        return self.program.subcommand(word.lower())

    def descend(self, subcommand: Program, verb: str) -> OptionParser:
        """The parser for the rest. Whatever stood before the verb was an option's value."""
        parser = OptionParser(self.words, self.site, subcommand)
        parser.at = self.at
        parser.verbs = [*self.verbs, verb]
        for name, values in self.options.items():
            if not self.program.is_scoped or name[0] == "@" or name == "--help":
                parser.options[name] = list(values)
        return parser

    def take_operand(self, word: str, owner: str) -> None:
        if owner:
            self.owners[len(self.operands)] = owner
            self.note(owner, word)
        self.operands.append(word)

    def take_option(self, word: str) -> None:
        if word == "--":
            self.dashes = len(self.operands)
            self.options["@dashes"] = []
            return
        may_be_a_value = False  # as the `h` in `-nshop`
        for name, attached in self.program.split_option(word):
            self.unlisted = ""
            if not may_be_a_value or self.program.roles.get(name) != "dry-run":
                self.take_named(name, attached)
            may_be_a_value |= name not in self.program.roles

    def take_named(self, name: str, attached: str | None) -> None:
        role = self.program.roles.get(name, "")
        if attached is not None:
            self.note(name, attached)
        elif role in VALUE_ROLES or self.is_at_optional_value(role):
            self.note(name, *self.words[self.at : self.at + 1])
            self.at += 1
        else:
            self.note(name)
            if not role and not name.startswith("--no-"):
                self.unlisted = name
        if role == "starts":
            self.inner = self.options.get(name, []) + self.words[self.at :]
            self.at = len(self.words)

    def is_at_optional_value(self, role: str) -> bool:
        is_possible = role in OPTIONAL_VALUES and self.at < len(self.words)
        return is_possible and either(OPTIONAL_VALUES[role], self.words[self.at])

    def note(self, name: str, *values: str) -> None:
        role = self.program.roles.get(name, "unlisted")
        is_off = role == "dry-run" and values and values[0].lower() not in ("true", "client", "server", "json", "text")
        if is_off or (role in SWITCH_ROLES and values == ("false",)):
            self.options.pop(name, None)
            self.options.pop(f"@{role}", None)
            return
        self.options.setdefault(name, []).extend(values)
        self.options.setdefault(f"@{role}", []).extend(values)


# ======== guard/shell/words.py ========
"""Splitting, arrays and the operators of `${...}`."""

# While a word is expanded, characters that a quote protects are swapped for stand-ins.
BREAK = "\ufdd7"  # a new field begins
KEEP = "\ufdd8"  # a quote stood here, so the field stays even if it is empty
SPECIAL = "{},*?["
STAND_INS = "\ufde0\ufde1\ufde2\ufde3\ufde4\ufde5"
PROTECTION = {"bare": "bare", "variable": "unquoted", "substitution": "unquoted"}  # else quoted
PROTECT = {
    "bare": {},
    "quoted": str.maketrans(SPECIAL, STAND_INS),
    "unquoted": str.maketrans("{}, \t\n", STAND_INS[:3] + BREAK * 3),
}
RESTORE = str.maketrans(STAND_INS, SPECIAL, KEEP)


def choices_among(several: list[tuple[str, ...]]) -> list[dict[tuple[str, ...], str]]:
    """One value for each variable that has several: every combination of two, or else every value once."""
    if len(several) <= 2:
        return [dict(zip(several, choice)) for choice in itertools.product(*several)]
    turns = range(max(map(len, several)))
    return [{values: values[turn % len(values)] for values in several} for turn in turns]


def fields_of(pieces: list[tuple[str, str]], trace: Trace) -> list[str]:
    """Braces, splitting and wildcards. A quote makes a field even of nothing."""
    length = sum(len(text) for text, _ in pieces)
    trace.work.spend(length)
    quoted = [text for text, kind in pieces if kind == "quoted" and not isinstance(text, Glob)]
    if quoted and sum(map(len, quoted)) == length:
        return "".join(quoted).split(BREAK)
    fields = BREAK.join(expand_braces("".join(itertools.starmap(protected, pieces)))).split(BREAK)
    trace.work.spend(100 * len(fields))
    return list(map(restored, filter(None, fields)))


def protected(text: str, kind: str) -> str:
    if isinstance(text, Glob):
        return text
    return text.translate(PROTECT[kind]) + (KEEP if kind == "quoted" else "")


def restored(field: str) -> str:
    text = field.translate(RESTORE)
    return Glob(text) if is_wild(field) else text


def pack(items: list[str]) -> str:
    """An array, or the arguments, as one value."""
    text = ITEM.join(items)
    return Glob(text) if any(isinstance(one, Glob) for one in items) else text


def item(packed: str, index: int) -> str:
    items = packed.split(ITEM)
    if packed == UNKNOWN:
        return packed
    if index >= len(items):
        return ""
    return type(packed)(items[index])


def items_at(arrays: tuple[str, ...], position: str) -> tuple[str, ...]:
    """What `${name[position]}` may be."""
    if position in ("@", "*"):
        return tuple(type(packed)(packed.replace(ITEM, BREAK)) for packed in arrays)
    if not position and any(ITEM in packed for packed in arrays):  # the first item to bash, and all of them to zsh
        return at_most(items_at(arrays, "0") + items_at(arrays, "@"))
    if position and not position.isdecimal():
        return at_most(one for packed in arrays for one in packed.split(ITEM))
    return tuple(item(packed, int(position[:9] or 0)) for packed in arrays)


def count_of(packed: str) -> str:
    if isinstance(packed, Glob) or not is_known(packed):
        return UNKNOWN
    return str(packed.count(ITEM) + bool(packed))


def operate(value: str, operator: str, word: str) -> tuple[str, ...]:
    """What `${name<operator>word}` may be."""
    if operator[-1] in "-=" and not is_known(value):
        return (value, word)
    if operator[-1] in "-=":
        return (value or word,)
    if operator[-1] == "?":
        return (UNKNOWN if value == UNSET else value,)
    if operator[-1] == "+":
        return (value and word,)
    if operator[0] in "%#" and is_known(value + word) and not is_wild(value + word):
        return (value.removesuffix(word) if operator[0] == "%" else value.removeprefix(word),)
    return (marks(value + word, (FETCHED, SECRET)) or UNKNOWN,)


def at_most(values: Iterable[str]) -> tuple[str, ...]:
    different = tuple(dict.fromkeys(values))
    if len(different) > MAX_ALTERNATIVES:
        return (*different[: MAX_ALTERNATIVES - 1], UNKNOWN)
    return different


# ======== guard/shell/variables.py ========
"""A shell's variables, on each branch that it may have taken."""

State = dict[str, tuple[str, ...]]


# A state maps each variable to the values that it might have by now. It never changes, so a branch keeps its own, and
# where branches meet, their states are merged. Names in parentheses are facts about the branch, and no variables.

ENDED = "(ended)"  # an `exit`, or a test that is known to fail, stands before this point
PUSHED = "(pushed)"  # the folders that `popd` goes back to
FACTS = "(facts)"  # as a Site has them; only those that hold in both branches survive a merge
ENV_FILE = "(env file)"  # the file from which variables were loaded
USUAL_VARIABLES = table("""
HOME               {home}
USERPROFILE        {home}
TMPDIR             {temp}
TEMP               {temp}
TMP                {temp}
USER               {user}
USERNAME           {user}
SHELL              /bin/sh

IFS                {space}
SYSTEMROOT         C:/Windows
WINDIR             C:/Windows
SYSTEMDRIVE        C:
PROGRAMFILES       C:/Program Files
PROGRAMFILES(X86)  C:/Program Files (x86)
PROGRAMDATA        C:/ProgramData
ALLUSERSPROFILE    C:/ProgramData
APPDATA            {home}/AppData/Roaming
LOCALAPPDATA       {home}/AppData/Local
HOMEDRIVE          {drive}
HOMEPATH           {path}
COMSPEC            cmd
PROFILE            {home}/Documents/PowerShell/profile.ps1
NULL               /dev/null
TRUE               true
FALSE              false
""")


def ended(state: State) -> State:
    return state | {ENDED: ("yes",)}


def knowing(state: State, fact: str) -> State:
    return state | {FACTS: (*state.get(FACTS, ())[-MAX_NESTING:], fact)}


class Variables:
    """The state after the last command, and another for the case that it failed."""

    def __init__(self, trace: Trace, site: Site) -> None:
        self.trace, self.site = trace, site
        self.state: State = {"PWD": (site.cwd,)}
        self.failure: State | None = None  # None where failing makes no difference

    def lookup(self, name: str) -> tuple[str, ...]:
        if name in self.state:
            return self.state[name]
        if name == "#":
            return tuple(map(count_of, self.lookup("@")))
        if name.isdecimal() and name != "0":
            return tuple(item(packed, int(name[:9]) - 1) for packed in self.lookup("@"))
        return (self.inherited(name),)

    def inherited(self, name: str) -> str:
        world = self.trace.world
        if name in USUAL_VARIABLES:
            drive = world.home[:2] if world.home[2:3] == "/" else "/"
            home = {"home": world.home, "drive": drive, "path": world.home.removeprefix(drive)}
            return USUAL_VARIABLES[name].format(space=" ", temp=world.temp, user=posixpath.basename(world.home), **home)
        if is_secret_name(name):
            return TOKEN
        may_be_set = self.site.script or self.site.host or self.trace.journal.has_checked or name in world.environment
        return UNKNOWN if may_be_set or not name.isidentifier() else UNSET

    def set(self, name: str, *values: str) -> None:
        self.trace.work.spend(len(self.state))
        self.state = self.state | {name: at_most(values)}

    def assign(self, word: str) -> str:
        """Carry out `name=value` or `name+=value`, and return the name."""
        name, _, value = word.partition("=")
        self.trace.add(Quote(self.site, word) if self.site.script else Mention(self.trace.call, word))
        if name.endswith("+") or value.startswith(ITEM):
            name = name.removesuffix("+")
            self.set(name, *((old + value).removeprefix(ITEM) for old in self.state.get(name, ("",))))
        else:
            self.set(name, type(word)(value))
        return name

    def outcomes(self) -> tuple[State, State]:
        """The state if the last command succeeded, and if it failed."""
        return self.state, self.failure or self.state

    def resume(self, state: State, failure: State | None = None) -> None:
        self.state, self.failure = state, failure

    def settle(self) -> State:
        """Go on, whether the last command succeeded or not."""
        self.resume(self.merged(*self.outcomes()))
        return self.state

    def forked(self, one: State, other: State) -> tuple[State, State]:
        """In a script, each of two ways that are both open hangs on a condition."""
        if not self.site.script or ENDED in one or ENDED in other:
            return one, other
        number = len(self.trace.effects)
        return knowing(one, f"{CONDITION}{number}"), knowing(other, f"{CONDITION}not {number}")

    def merged(self, first: State, *others: State) -> State:
        for other in others:
            if ENDED in first:
                first = other
            elif other is not first and ENDED not in other:
                self.trace.work.spend(10 * len(first))
                facts = first.get(FACTS, ())
                differing = {name for name, _ in first.items() ^ other.items()}
                first = first | {name: at_most(self.held(name, first) + self.held(name, other)) for name in differing}
                first[FACTS] = tuple(set(facts).intersection(other.get(FACTS, ())))
        return first

    def held(self, name: str, state: State) -> tuple[str, ...]:
        """A variable that only another branch sets is empty in this one, unless it is inherited or in a script."""
        if name in state:
            return state[name]
        is_inherited = name in USUAL_VARIABLES or name in self.trace.world.environment
        if is_inherited or (self.site.script and name.isidentifier()):
            return (self.inherited(name),)
        return ("",)


# ======== guard/syntax/nodes.py ========
"""The tree that a command line is read into, and a position in the text that is being read."""


class Node:
    """A piece of a parsed command line. ShellReader lists the kinds."""

    __slots__ = ("kids", "kind", "line", "redirects", "text")

    def __init__(self, kind: str, text: str = "", kids: Iterable[Node] = ()) -> None:
        self.kind, self.text = kind, text
        self.kids = list(kids)
        self.redirects: list[Node] = []
        self.line = 0  # in a script file


class Reader:
    """A position in a text."""

    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.steps = Budget(MAX_STEPS, "words, quotes and operators")
        self.counted = 0  # up to here, lines are counted
        self.lines = 0  # 0 where the text is no file

    def line(self) -> int:
        if self.lines:
            self.lines += self.text.count("\n", self.counted, self.at)
            self.counted = max(self.counted, self.at)
        return self.lines

    def peek(self, length: int = 1) -> str:
        return self.text[self.at : self.at + length]

    def take_to(self, end: int) -> str:
        self.steps.spend()
        text = self.text[self.at : end]
        self.at = end
        return text

    def ahead(self, pattern: str) -> str:
        """What the pattern matches here."""
        match = re.compile(pattern).match(self.text, self.at)
        return match[0] if match else ""

    def take(self, pattern: str) -> str:
        return self.take_to(self.at + len(self.ahead(pattern)))

    def skip(self, literal: str) -> bool:
        found = self.text.startswith(literal, self.at)
        self.at += len(literal) * found
        return found

    def expect(self, literal: str) -> None:
        if not self.skip(literal):
            self.fail(f"expected {literal.strip()}")

    def up_to(self, closer: str, pattern: str) -> str:
        """What the pattern takes, after which the closer must stand."""
        text = self.take(pattern)
        self.expect(closer)
        return text

    def fail(self, cause: str, kind: type[UnreadableError] = UnreadableError) -> NoReturn:
        raise kind(f"{cause} at character {self.at}")

    def nested(self, read: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"nested more than {MAX_NESTING} deep", LimitError)
        node = read()
        self.depth -= 1
        return node


def unsplit(word: Node) -> Node:
    if word.kind == "plain":
        return word
    return Node("word", kids=[Node("double", kids=word.kids)])


# ======== guard/syntax/powershell.py ========
"""Reads PowerShell into the shell's nodes."""

EXPRESSION = "(expression)"  # stands for the program where a statement only has a value
OPERATOR = "(operator)"  # begins one, so that no string is taken for it
GAP = r"(?s)(?:\s|<#.*?(?:#>|$)|#[^\n]*)*"
TYPE_NAME = r"\[[A-Za-z][\w.]*(?:\[[\w., \[\]]*\])?\]"
TARGET = rf"(?:{TYPE_NAME}\s*)*(\$(?:\{{[^}}]*\}}|[\w:]+))((?:\.[\w$]+|\.'[^']*'|\[[^\]\n]*\])*)"
KEYWORD = r"(?i)(?:if|foreach|function|filter|param|class|enum|return|throw|try|finally|do|begin|process|end|catch|trap"
KEYWORD += r"|while|until|for|switch|default)(?=[\s({;}]|$)"
# Assigning to one of these fails, and the next statement runs with the old value.
READ_ONLY = names("""HOME PID HOST ERROR TRUE FALSE NULL PSHOME SHELLID PSCULTURE PSUICULTURE PSEDITION PSSTYLE
    PSVERSIONTABLE EXECUTIONCONTEXT ISWINDOWS ISLINUX ISMACOS ISCORECLR""")
ALWAYS_RUN = names("try finally do begin process end")


class PowerShellReader(Reader):
    """PowerShell into the same nodes. Every bracket is a block that runs, and every expression is printed.

    `[Type]::Name(...)` is a command, and so is `value.Name(...)`: it is called `(.name)`, and its input is the value.
    """

    # ---- Statements

    def statements(self, into: list[Node], closer: str = "") -> None:
        while True:
            self.take(r"(?s)(?:[\s;]|&&?(?=\s*(?:[\n;]|$))|&&|\|\||<#.*?(?:#>|$)|#[^\n]*)*")
            if self.peek() == closer:
                self.at += len(closer)
                return
            into.append(self.statement())

    def statement(self) -> Node:
        if keyword := self.take(KEYWORD).lower():
            return self.nested(lambda: self.compound(keyword))
        if targets := self.take(rf"{TARGET}(?:\s*,\s*{TARGET})*\s*(?:[-+*/%]|\?\?)?="):
            return self.nested(lambda: self.assignment(targets))
        node = Node("pipe", kids=[self.command()])
        while self.take(r"\s*\|(?!\|)"):
            self.take(GAP)
            node.kids.append(self.command())
        return node

    def compound(self, keyword: str) -> Node:
        self.take(r"[ \t]*")
        if keyword == "if":
            return self.branches()
        if keyword == "foreach":
            return self.loop()
        if keyword in ("return", "throw"):
            return Node("list") if self.peek() in "\r\n;}#" else self.statement()
        self.take(r"[^({;}]*")  # a name, a type or options
        head = Node("list")
        if self.peek() == "(":
            head = unprinted(self.body())
        body = self.body() if self.take(r"\s*(?=\{)") or self.peek() == "{" else Node("list")
        if keyword in ALWAYS_RUN:
            return body
        if keyword in ("function", "filter", "param", "class"):  # parameters may be anything, whatever their default
            return Node("subshell", kids=[Node("subshell", kids=[head]), body])
        return Node("if", kids=[head, body, Node("list")])

    def body(self) -> Node:
        """What stands in brackets or, as cmd has it, one statement."""
        self.take(GAP)
        if opener := self.take(r"[({]"):
            return Node("list", kids=self.block(opener).kids)
        return self.statement()

    def branches(self) -> Node:
        kids = [condition_in(self.body()), self.body(), Node("list")]
        word = self.take(r"(?i)(?:\s|#[^\n]*\n)*else(?:if)?\b").lower()
        if word:
            kids[2] = self.nested(self.branches if word.endswith("if") else self.body)
        return Node("if", kids=kids)

    def loop(self) -> Node:
        self.take(r"\s*\(\s*")
        name = variable_name(self.take(r"\$[\w:]+"))
        self.take(r"(?i)\s+in\b")
        items = Node("word", kids=[self.block("(")])
        return Node("for", "(not kept)" if name in READ_ONLY else name, [self.body(), items])

    def assignment(self, targets: str) -> Node:
        """Every value is an array. A member or an item is not kept, nor a value that several targets share out."""
        self.take(GAP)
        joint = "" if self.ahead(r"""['"][\\/]""") else ITEM  # a path grows, and else a list
        (typed, member), *others = re.findall(TARGET, targets)
        is_exported = typed.lower().startswith("$env:")
        name = variable_name(typed)
        if member or others or (name in READ_ONLY and not is_exported):
            name = "(not kept)"
        start = Node("quoted", f"{name}+={joint}" if targets.endswith("+=") else f"{name}=")
        value = Node("double", kids=[start, Node("array", kids=items_of(self.statement()))])
        node = Node("simple", targets, [Node("assignment", kids=[value])])
        return Node("list", kids=[node, call_of("export", Node("plain", name))]) if is_exported else node

    def block(self, opener: str) -> Node:
        """Each line that a block prints is a word. What it assigns stays assigned."""
        node = Node("lines")

        def read() -> Node:
            self.statements(node.kids, ")" if opener.endswith("(") else "}")
            return node

        return self.nested(read)

    def command(self) -> Node:
        node = Node("simple")
        node.line = self.line()
        start = self.at
        is_called = self.take(r"&\s*|\.\s+") and self.peek() != "{"
        is_value = not is_called and self.ahead(r"""[-+$'"(@{\[!,]|\d+(?![\w.])|\d+\.\.""")
        if is_value:
            node.kids.append(Node("plain", EXPRESSION))
        while self.has_word(node):
            node.kids += self.term() if is_value else self.arguments()
        if self.at == start:
            self.fail("expected a command")
        node.text = self.text[start : self.at]
        return node

    def has_word(self, node: Node) -> bool:
        """Pass over what is no word, and give the command its redirections."""
        while True:
            self.take(r"(?s)(?:[ \t\r]|,\s*|`\r?\n|<#.*?#>|#[^\n]*)*")
            if operator := self.take(r"[\d*]?>>?(?!&)[ \t]*"):
                node.redirects.append(Node("redirect", operator.strip().lstrip("*"), [self.word()]))
            elif not self.take(r"[\d*]?>&\d"):
                return self.peek() not in "\n;|)}&"

    # ---- Words

    def arguments(self) -> list[Node]:
        """One word, or `-Include a, b` as `-Include a -Include b`."""
        if splat := self.take(r"@\w+(?![^\s;|)}])"):
            return [Node("word", kids=[printed_lines(variable_of(f"${splat[1:]}"))])]
        option = self.take(r"""-[A-Za-z]{3,}[ \t]+(?=(?:'[^']*'|"[^"`$]*"|[^-\s;|&(){}'",][^\s;|&(){}'",]*)[ \t]*,)""")
        if not option:
            return [self.word()]
        words = [Node("plain", option.strip()), self.word()]
        while self.take(r"[ \t]*,\s*"):
            words += (words[0], self.word())
        return words

    def term(self) -> list[Node]:
        """A value or an operator in an expression. A cast is neither."""
        if self.take(rf"{TYPE_NAME}(?!::)"):
            return []
        if method := self.take(rf"{TYPE_NAME}::\w+"):
            value = Node("lines", kids=[call_of(method, *self.parameters())])
        elif self.ahead(r"""[$'"({]|@[({'"]"""):
            value = self.value()
        elif operator := self.take(r"(?i)(?:-[a-z]+|\+(?!\+)|!)\s*"):
            return [Node("plain", OPERATOR + operator.strip().lower())]
        else:
            return [Node("plain", self.take(r"(?s)\w+|\+\+|."))]
        return [Node("word", kids=[Node("double", kids=[self.members(value)])])]

    def word(self) -> Node:
        """One that starts with a quote ends with it: a backslash escapes nothing."""
        parts = []
        if self.ahead(r"""[({'"]|@[({'"]"""):
            return Node("word", kids=[Node("double", kids=[self.members(self.value())])])
        if self.peek() == "$":
            parts.append(self.members(self.value()))
        while self.peek() not in " \t\r\n;|&,(){}>":
            parts.append(self.part())
        if not parts:
            self.fail("expected a word")
        return Node("word", kids=[Node("double", kids=parts)])

    def value(self) -> Node:
        if self.skip("@{"):
            return self.nested(self.table)
        if opener := self.take(r"@?\(|\{"):
            return self.block(opener)
        if parts := self.here_string():
            return Node("double", kids=parts)
        return self.part()

    def table(self) -> Node:
        """A line `-Key:value` for each entry, which is what splatting makes of it."""
        node = Node("double")
        while True:
            self.take(r"(?s)(?:[\s;]|<#.*?#>|#[^\n]*)*")
            if self.skip("}"):
                return Node("double", kids=node.kids[:-1])
            key = self.up_to("=", r"[^=}]*").strip("'\" \t")
            self.take(GAP)
            value = Node("substitution", kids=[self.statement()])
            node.kids += (Node("quoted", f"-{key}:"), value, Node("quoted", "\n"))

    def members(self, value: Node) -> Node:
        """`.Name`, `.Name(...)` and `[index]`, as often as they follow."""
        while name := self.take(r"\??\.[A-Za-z_]\w*|\[[^\[\]()\n]*\]").lstrip("?").lower():
            member = call_of("(.item)" if name[0] == "[" else f"({name})", *self.parameters())
            pipe = Node("pipe", kids=[*printed_lines(value).kids, member])
            value = Node("lines", kids=[Node("subshell", kids=[pipe])])
        return value

    def parameters(self) -> list[Node]:
        opener = self.take(r"[({]")
        return [Node("word", kids=[self.block(opener)])] if opener else []

    def part(self) -> Node:
        if self.skip('"'):
            return Node("double", kids=self.string('"'))
        if not self.skip("'"):
            return self.expansion() or Node("quoted", self.take(r"""[^ \t\r\n;|&,(){}>'"$`]+"""))
        return Node("quoted", self.up_to("'", r"[^']*(?:''[^']*)*").replace("''", "'"))

    def here_string(self) -> list[Node]:
        opener = self.take(r"""@['"](?=\r?\n)""")
        if not opener:
            return []
        body = self.up_to(f"\n{opener[1]}@", rf"(?s).*?(?=\n{opener[1]}@)")
        if opener == "@'":
            return [Node("quoted", body)]
        return PowerShellReader(body, self.depth).string("")

    def string(self, closer: str) -> list[Node]:
        parts = [Node("quoted")]
        while self.peek() != closer or self.peek(2) == '""':
            text = self.take(r'[^"$`]+|""?')
            part = Node("quoted", text.replace('""', '"')) if text else self.expansion()
            parts.append(part or self.fail('expected "'))
        self.at += len(closer)
        return parts

    def expansion(self) -> Node | None:
        if self.skip("$("):
            return self.block("(")
        if name := self.take(r"\$(?:\{[^}]*\}|\w+(?::\w+)?)"):
            return variable_of(name)
        text = self.take(r"(?s)\$|`.?")
        return Node("quoted", {"`n": "\n", "`\n": ""}.get(text, text[-1])) if text else None


def variable_name(typed: str) -> str:
    """PowerShell's names ignore case: `$env:Temp` is TEMP."""
    name = typed.upper().strip("${}").rpartition(":")[2]
    return "_" if name == "PSITEM" else name


def variable_of(typed: str) -> Node:
    """Each item of an array is a word."""
    return Node("variable", variable_name(typed), [Node("index", kids=[Node("quoted", "@")]), Node("operator")])


def call_of(name: str, *words: Node) -> Node:
    return Node("simple", name, [Node("plain", name), *words])


def printed_lines(value: Node) -> Node:
    return Node("lines", kids=[call_of(EXPRESSION, Node("word", kids=[Node("double", kids=[value])]))])


def unprinted(node: Node) -> Node:
    quiet = Node("list", kids=[node])
    quiet.redirects.append(Node("redirect", ">", [Node("plain", "/dev/null")]))
    return quiet


def expression_in(statement: Node) -> list[Node]:
    """The values and operators of a statement that is one expression."""
    if statement.kind != "pipe" or statement.kids[1:]:
        return []
    words = statement.kids[0].kids
    return words[1:] if words and words[0].text == EXPRESSION else []


def items_of(statement: Node) -> list[Node]:
    """The words of a plain list stay whole. Otherwise each line that is printed is one."""
    terms = expression_in(statement)
    if terms and all(term.kind == "word" for term in terms):
        return terms
    return [Node("word", kids=[Node("lines", kids=[statement])])]


def condition_in(block: Node) -> Node:
    """`-not (...)` turns round what the command in it tells of each branch."""
    terms = expression_in(block.kids[0]) if len(block.kids) == 1 else []
    if len(terms) == 2 and terms[0].text in (f"{OPERATOR}!", f"{OPERATOR}-not") and terms[1].kind == "word":
        inner = terms[1].kids[0].kids[0]
        if inner.kind == "lines":
            return Node("not", kids=[unprinted(Node("list", kids=inner.kids))])
    return unprinted(block)


def read_powershell(text: str, into: list[Node]) -> None:
    reader = PowerShellReader(text)
    reader.lines = int(isinstance(text, WholeFile))
    reader.statements(into)


# ======== guard/syntax/bash.py ========
"""Reads bash into nodes."""

BLANKS = r"(?:[ \t\r]|\\\n)*(?:#[^\n]*)?"  # and a comment
BARE = r"[^ \t\r\n|&;()<>'\"\\$`]*"
PART = r"[^'\"\\$`()[\]}]*"
OPERATOR_OR_WORD = r";;&|;;|;&|&&|&>|\|\||\|&|[|;&()\n]|[^ \t\r\n|&;()<>]{0,20}"
REDIRECTION = r"(?:\{\w+\}|[0-9]*)(?:<<<|<<-|<<|<>|<&|>&|>>|>\||[<>](?!\())|&>>?"  # after its stream's number or name
NO_PARAMETERS = r"[ \t]*\([ \t]*\)"
PREFIX = r"""(?x) time(?:\ +-p)?(?=\ *[({!]|\ +(?:for|while|until|if|case)\b) | coproc(?:\ +\w+(?=\ +(?:[{(]|while\ )))?
    | repeat\ +[\w$]+(?=\ +[{(])"""
QUALIFIERS = r"""(?x) \( (?:\#q)? (?: [-^,/.@=*%NDFMTUGnrwx] | [oO][nLlamcdN] | [amcLY][Mwhmsdkg]?[-+]?\d+
    | \[[-\d,]+\] )+ \) (?![^\s;&|)])"""
DECLARATIONS = names("export declare typeset local readonly")  # their arguments are read as assignments
OPENERS = names("( { [[ if while until for select case function")
CLOSERS = names("then elif else fi do done esac } ) ;; ;& ;;&")


class ShellReader(Reader):
    """Bash's grammar, a little more lenient than bash, and those forms of zsh that mean nothing else in it.

    Commands:  list, chain, not, pipe, subshell, if, case, for, while, function, simple, words (only expanded)
    Words:     plain, word and assignment, whose parts are
               bare, quoted, double, variable, substitution, process, array, opaque (arithmetic and the like)
    """

    def __init__(self, text: str, depth: int = 0) -> None:
        super().__init__(text.replace("\r\n", "\n"), depth)
        self.heredocs: list[tuple[Node, str, bool]] = []
        self.not_arithmetic: set[int] = set()
        self.token_at, self.next_token = -1, ""

    # ---- Commands

    def token(self) -> str:
        """The operator or reserved word that comes next, if one does. Only blanks and a comment are consumed."""
        if self.at != self.token_at:
            self.at += len(self.ahead(BLANKS))
            self.token_at = self.at
            self.next_token = self.ahead(OPERATOR_OR_WORD)
        return self.next_token

    def token_after_newlines(self) -> str:
        while (token := self.token()) == "\n":
            self.at += 1
            self.read_heredocs()
        return token

    def statements(self, into: list[Node], *closers: str) -> str:
        """Read up to one of the closers, and return it; with none, read to the end."""
        while (token := self.token_after_newlines()) not in closers:
            if self.at >= len(self.text) and not closers:
                return ""
            node = self.chain()
            token = self.token()
            into.append(Node("subshell", "&", [node]) if token == "&" else node)
            self.at += token in (";", "&")
        self.at += len(token)
        return token

    def block(self, kind: str, *closers: str) -> Node:
        node = Node(kind)
        node.text = self.statements(node.kids, *closers)
        return node

    def chain(self) -> Node:
        links = [self.pipeline()]
        while (token := self.token()) in ("&&", "||"):
            self.at += 2
            self.token_after_newlines()
            links.append(Node(token, kids=[self.pipeline()]))
        return Node("chain", kids=links) if links[1:] else links[0]

    def pipeline(self) -> Node:
        if self.token() == "!" and self.skip("!"):
            return Node("list") if self.peek() in "\n;" else Node("not", kids=[self.nested(self.pipeline)])
        stages = [self.command()]
        while (token := self.token()) in ("|", "|&"):
            self.at += len(token)
            self.token_after_newlines()
            stages.append(self.command())
        return Node("pipe", kids=stages) if stages[1:] else stages[0]

    def command(self) -> Node:
        token = self.token()
        if token in ("time", "coproc", "repeat") and self.take(PREFIX):
            return self.nested(self.pipeline)
        if token in CLOSERS:
            self.fail(f"unexpected {token}")
        if token not in OPENERS:
            return self.simple()
        node = self.nested(lambda: self.compound(token))
        while self.token() != "\n" and (redirect := self.redirect()):
            node.redirects.append(redirect)
        return node

    def compound(self, opener: str) -> Node:
        if arithmetic := self.arithmetic():
            return Node("words", kids=[Node("word", kids=[arithmetic])])
        self.at += len(opener)
        readers: dict[str, Callable[[], Node]] = {
            "(": lambda: self.block("subshell", ")"),
            "{": lambda: self.block("list", "}"),
            "[[": self.test,
            "if": self.branches,
            "while": lambda: self.repetition("list"),
            "until": lambda: self.repetition("not"),
            "for": self.loop,
            "select": self.loop,
            "case": self.case,
            "function": lambda: self.function(self.required_word().text),
        }
        return readers[opener]()

    def repetition(self, sense: str) -> Node:
        return Node("while", kids=[Node(sense, kids=[self.block("list", "do")]), self.block("list", "done")])

    def branches(self) -> Node:
        """Each `elif` is an `if` inside the `else` before it."""
        first = node = Node("if")
        while True:
            node.kids += (self.block("list", "then"), self.block("list", "elif", "else", "fi"))
            if node.kids[1].text != "elif":
                break
            node.kids.append(Node("if"))
            node = node.kids[2]
        node.kids.append(self.block("list", "fi") if node.kids[1].text == "else" else Node("list"))
        return first

    def function(self, name: str) -> Node:
        self.take(NO_PARAMETERS)
        self.token_after_newlines()
        return Node("function", name, [self.nested(self.command)])

    def test(self) -> Node:
        """`[[` is `[` with words that are never split."""
        words = [Node("plain", "[[")]
        while not self.take(r"\]\](?![^\s;&|)<>])"):
            if operator := self.take(r"[|&;()]|[<>](?!\()"):
                words.append(Node("plain", operator))
            elif not self.take(r"\s+(?:#[^\n]*)?|\\\n"):
                words.append(unsplit(self.word() or self.fail("expected ]]")))
        return Node("simple", kids=words)

    def case(self) -> Node:
        """The kids are the subject and the arms. An arm has a body, then its patterns."""
        node = Node("case", kids=[unsplit(self.required_word())])
        self.token_after_newlines()
        self.expect("in")
        closer = ""
        while closer != "esac" and not (self.token_after_newlines() == "esac" and self.skip("esac")):
            self.skip("(")
            patterns = [self.required_word()]
            while self.token() == "|" and self.skip("|"):
                patterns.append(self.required_word())
            self.expect(")")
            body = self.block("list", ";;", ";&", ";;&", "esac")
            closer = body.text
            node.kids.append(Node("arm", closer, [body, *patterns]))
        return node

    def loop(self) -> Node:
        self.token()
        arithmetic = self.arithmetic()
        name = "" if arithmetic else self.required_word().text
        items = [Node("word", kids=[arithmetic or Node("variable", "@")])]
        if self.token_after_newlines() == "in" and self.skip("in"):
            items = self.words()
        self.skip(";")
        opener = self.token_after_newlines()
        self.expect("{" if opener == "{" else "do")
        return Node("for", name, [self.block("list", "}" if opener == "{" else "done"), *items])

    def simple(self) -> Node:
        node = Node("simple")
        node.line = self.line()
        start = end = self.at
        program = ""
        while part := self.part_of_command(program):
            if part.kind == "redirect":
                node.redirects.append(part)
            else:
                node.kids.append(part)
                program = program or part.text
            end = self.at
        node.text = self.text[start:end]
        return self.finished(node)

    def part_of_command(self, program: str) -> Node | None:
        """A redirection, an assignment or a word."""
        self.at += len(self.ahead(BLANKS))
        char = self.peek()
        if char in "\n;|)":
            return None
        if char in "0123456789<>&{" and (redirect := self.redirect()):
            return redirect
        if not program:
            return self.assignment() or self.word()
        if program in DECLARATIONS and (assignment := self.assignment()):
            return Node("word", kids=assignment.kids)
        return self.word()

    def finished(self, command: Node) -> Node:
        """One word before `()` was no command, but a function's name."""
        if self.peek() == "(" and len(command.kids) == 1 and self.ahead(NO_PARAMETERS):
            return self.function(command.kids[0].text)
        if self.peek() == "(" or not (command.kids or command.redirects):
            self.fail("expected a command")
        return command

    def redirect(self) -> Node | None:
        operator = self.take(REDIRECTION)
        if not operator:
            return None
        self.skip("! ")  # zsh's `>!` is `>|`
        node = Node("redirect", operator, [self.required_word()])
        if operator.endswith(("<<", "<<-")) and not operator.endswith("<<<"):
            typed = node.kids[0].text
            delimiter = typed.replace("'", "").replace('"', "").replace("\\", "")
            self.heredocs.append((node, delimiter, delimiter != typed))
            node.kids = [Node("plain")]
        return node

    def read_heredocs(self) -> None:
        for node, delimiter, quoted in self.heredocs:
            body = self.heredoc_body(delimiter, "\t*" if node.text.endswith("-") else "")
            parts = [Node("quoted", body)] if quoted else ShellReader(body, self.depth).parts("", quoted=True)
            node.kids = [Node("word", kids=[Node("double", kids=parts)])]
        self.heredocs = []

    def heredoc_body(self, delimiter: str, indent: str) -> str:
        """Up to the delimiter on a line of its own or, in a substitution, before the closing parenthesis."""
        after = r"$\n?|(?=\))" if self.depth else r"$\n?"
        end = re.compile(rf"(?m)^{indent}{re.escape(delimiter)}(?:{after})").search(self.text, self.at)
        body = self.take_to(end.start() if end else len(self.text))
        self.at += len(end[0]) if end else 0
        return body

    # ---- Words

    def words(self) -> list[Node]:
        words = []
        while self.token() != "\n" and (word := self.word()):
            words.append(word)
        return words

    def required_word(self) -> Node:
        self.token()
        return self.word() or self.fail("expected a word")

    def assignment(self) -> Node | None:
        if "=" not in self.peek(300) or not (name := self.take(r"[a-zA-Z_]\w*(?=(?:\[\S{0,200}\])?\+?=)")):
            return None
        index = [Node("opaque", kids=self.parts("]", "["))] if self.skip("[") else []
        operator = "+" * self.skip("+") + "=" * self.skip("=")
        parts = [Node("quoted", name + operator + ITEM * len(index)), *index]
        if self.skip("("):
            parts.append(Node("array"))
            while self.token_after_newlines() != ")":
                parts[-1].kids.append(self.required_word())
            self.at += 1
        elif value := self.word():
            parts += value.kids or [Node("bare", value.text)]
        return Node("assignment", kids=[Node("double", kids=parts)])

    def word(self) -> Node | None:
        start = self.at
        text = self.take(BARE)
        if self.peek() in " \n;|&)" and not has_any(text, "~*?[{"):
            return Node("plain", text) if text else None
        parts = self.tilde(text)
        while special := self.special_part(parts[-1]):
            parts += (special, Node("bare", self.take(BARE)))
        if self.at == start:
            return None
        return Node("word", self.text[start : self.at], parts)

    def special_part(self, before: Node) -> Node | None:
        if self.peek() in ("'", '"', "\\", "$", "`"):
            return self.quoting(quoted=False)
        if self.skip("<(") or self.skip(">(") or (before.text == "=" and self.skip("(")):  # the last is zsh's
            before.text = "" if before.text == "=" else before.text
            return self.nested(lambda: self.block("process", ")"))
        if not before.text or self.peek() != "(" or self.ahead(NO_PARAMETERS):
            return None
        return self.parenthesis_in_word(before)

    def parenthesis_in_word(self, before: Node) -> Node:
        if before.text[-1] not in "?+@!" and (qualifiers := self.take(QUALIFIERS)):
            if qualifiers.strip("(#qND)") and before.text.rpartition("/")[2] == "*":  # no longer all that is there
                before.text = before.text[:-1] + "?*"
            return Node("bare")
        # A glob of extglob or zsh: `!(a)` is all but a few names, and the others are some names.
        self.at += 1
        operator = before.text[-1]
        before.text = before.text.rstrip("?*+@!") + "*" * (operator == "!")
        return Node("opaque", operator, self.parts(")", "("))

    def tilde(self, text: str) -> list[Node]:
        found = "~" in text and re.fullmatch(r"(?as)(\w*=|)~([\w.+-]*)(/.*|)", text)
        if not found:
            return [Node("bare", text)]
        setting, user, path = found.groups()
        home = Node("quoted", f"/home/{user}".replace("/home/root", "/root"))
        if variable := {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user):
            home = Node("variable", variable)
        return [Node("bare", setting), Node("double", kids=[home]), Node("bare", path)]

    def parts(self, closer: str, opener: str = "", *, quoted: bool = False) -> list[Node]:
        """Text with expansions in it, up to the closer that balances. With no closer, to the end."""
        kind = "quoted" if quoted else "bare"
        specials = "\\$`" + '"' * bool(closer) + "'" * (not quoted)
        parts = []
        level = 0
        while True:
            parts.append(Node(kind, self.take(PART)))
            char = self.peek()
            if char == closer and not level:
                self.at += len(char)
                return parts
            if not char:
                self.fail(f"expected {closer}")
            if char in specials:
                parts.append(self.quoting(quoted=quoted))
            else:
                level += (char == opener) - (char == closer)
                parts.append(Node(kind, char))
                self.at += 1

    def quoting(self, *, quoted: bool) -> Node:
        """A quote, an escape or an expansion."""
        char = self.peek()
        self.at += 1
        if char == "'":
            return Node("quoted", self.up_to("'", "[^']*"))
        if char == "\\":
            return self.escaped(quoted=quoted)
        if char == '"':
            return self.nested(lambda: Node("double", kids=self.parts('"', quoted=True)))
        if char == "`":
            return self.nested(lambda: self.backticks(quoted=quoted))
        return self.nested(lambda: self.dollar(quoted=quoted))

    def escaped(self, *, quoted: bool) -> Node:
        char = self.peek()
        if not char or (quoted and char not in '$`"\\\n'):
            return Node("quoted", "\\")
        self.at += 1
        return Node("bare") if char == "\n" else Node("quoted", char)

    def backticks(self, *, quoted: bool) -> Node:
        typed = self.up_to("`", r"(?s)[^`\\]*(?:\\.[^`\\]*)*")
        body = re.sub(r'\\([$`\\"])' if quoted else r"\\([$`\\])", r"\1", typed)
        return type(self)(body, self.depth).block("substitution")

    def dollar(self, *, quoted: bool) -> Node:
        if arithmetic := self.arithmetic():
            return arithmetic
        if self.skip("("):
            waiting, self.heredocs = self.heredocs, []  # those of the outer line start after that line
            node = self.block("substitution", ")")
            self.heredocs += waiting
            return node
        if self.skip("{ ") or self.skip("{\n"):
            return self.block("substitution", "}")
        if self.skip("{"):
            return self.parameter(quoted=quoted)
        if self.skip("["):
            return Node("opaque", kids=self.parts("]", "["))
        if not quoted and self.skip("'"):
            return Node("quoted", unescape(self.up_to("'", r"(?s)[^'\\]*(?:\\.[^'\\]*)*")))
        if not quoted and self.peek() == '"':  # as good as a double quote
            return Node("bare")
        name = self.take(r"(?a)[\d@*#?$!-]|\w*")
        return Node("variable", name) if name else Node("quoted", "$")

    def parameter(self, *, quoted: bool) -> Node:
        """`${name[index]<operator>word}`"""
        self.skip("=")  # zsh then splits the value, as bash always does
        name = self.take(r"[#!]?(?:\w+|[@*#?!-]|\$(?=\W))?")
        index = Node("index", kids=self.parts("]", "[") if self.skip("[") else [])
        operator = self.take(r""":[-=?+]|##|%%|[^}'"\\$`]""")
        word = self.parts("}", quoted=quoted and operator[-1:] in ("-", "=", "?", "+"))
        if word[0].kind == "bare":
            word[:1] = self.tilde(word[0].text)
        return Node("variable", name, [index, Node("operator", operator, word)])

    def arithmetic(self) -> Node | None:
        """`((1 + 2))`, as opposed to `((a); b)`."""
        start = self.at
        if start in self.not_arithmetic or not self.skip("(("):
            return None
        parts = self.parts(")", "(")
        if self.skip(")"):
            return Node("opaque", kids=parts)
        self.not_arithmetic.add(start)
        self.at = start
        return None


# ======== guard/syntax/zsh.py ========
"""Reads into nodes what only zsh can."""


class ZshReader(ShellReader):
    """For what bash can't read: `}` needs no `;` before it."""

    def word(self) -> Node | None:
        return None if self.peek() == "}" and self.token() == "}" else super().word()


def read_shell(text: str, into: list[Node]) -> None:
    """As bash reads it, or else as zsh does. If neither can, what bash has read stays, and its error counts."""
    bash, zsh = ShellReader(text), ZshReader(text)
    bash.lines = zsh.lines = int(isinstance(text, WholeFile))
    try:
        bash.statements(into)
    except UnreadableError as error:
        if bash.steps.left < 0:
            raise
        try:
            into[:] = zsh.block("list").kids
        except UnreadableError:
            raise error from None


# ======== guard/shell/shell.py ========
"""Evaluates nodes into commands, by expanding what is known."""

Piece = tuple[tuple[str, ...], str]  # the values that part of a word may have, and how far quotes protect it


class Shell(Variables):
    """One shell process. Each `run` notes what a node would do, and returns what it would print.

    Programs start shells and shells run programs. `run_program` carries that call back, and nothing else does.
    """

    def __init__(
        self, trace: Trace, site: Site, run_program: Callable[[Shell, list[str], Site, Command | None], str]
    ) -> None:
        super().__init__(trace, site)
        self.run_program = run_program
        self.exported: frozenset[str] = frozenset()
        self.functions: dict[str, tuple[Node, Script | None]] = {}  # each with the file that defines it
        self.aliases: dict[str, str] = {}
        self.active: set[str] = set()  # the functions and aliases now running
        self.uncalled: dict[str, Node] = {}
        self.shadowed: State = {}  # what the running function gives back when it ends
        self.jumps: dict[str, list[State]] = {"function": [], "loop": []}  # the states at `return` and at `break`
        self.traps: list[tuple[str, Command]] = []
        self.exits_on_error = False

    def child(self, site: Site, variables: dict[str, str], arguments: Sequence[str] = ()) -> Shell:
        """The one way in which a command starts another. The first argument is the name that it runs under."""
        child = Shell(self.trace, site, self.run_program)
        if site.host == self.site.host:
            self.trace.work.spend(10 * (len(self.exported) + len(self.functions)))
            child.state = {name: self.lookup(name) for name in self.exported} | child.state
            child.exported = self.exported
            child.functions = dict(self.functions)
            child.active = set(self.active)
        for name, value in variables.items():
            child.export(name, value)
        if arguments:
            child.state |= {"0": (arguments[0],), "@": (pack(list(arguments[1:])),)}
        return child

    def export(self, name: str, value: str) -> None:
        self.set(name, value)
        self.exported |= {name}

    def run_script(self, text: str, parent: Command, stdin: str = "") -> str:
        """Run a whole text: then come its traps and, if it was typed, the functions that it never called."""
        output = self.run_text(text, parent, stdin)
        while self.traps or self.uncalled:
            self.resume({name: values for name, values in self.settle().items() if name not in (ENDED, "@")})
            if self.traps:
                output += self.run_text(*self.traps.pop())
            else:
                output += self.run(self.uncalled.popitem()[1], "")
        return output

    def run_text(self, text: str, parent: Command, stdin: str = "") -> str:
        return self.run(self.parsed(text, parent, self.site), stdin)

    def parsed(self, text: str, parent: Command, site: Site) -> Node:
        """A shell runs what it has read before it meets a syntax error, so that part is judged too."""
        node = Node("list")
        read = read_powershell if site.windows else read_shell
        self.trace.work.spend(len(text))
        try:
            read(text, node.kids)
        except UnreadableError as error:
            if site.script and isinstance(error, LimitError):
                self.trace.add(PastLimit(site.script, f"it has {error}"))
            elif site.script:
                self.trace.add(Skip(parent, site.script.path, str(error)))
            else:
                self.trace.give_up(parent, str(error))
        return node

    def run(self, node: Node, stdin: str) -> str:
        run_node: Callable[[Node, str], str] = getattr(self, f"run_{node.kind}")
        if node.kind == "simple" or not node.redirects:
            return run_node(node, stdin)
        redirections = Redirections(self, node, self.site.but(cwd=self.lookup("PWD")[0], facts=self.facts()))
        command = Command([], redirections.site)
        return redirections.send(command, run_node(node, redirections.receive(command, stdin)))

    def run_list(self, node: Node, stdin: str) -> str:
        output = []
        stops_here = False
        for statement in node.kids:
            if stops_here:
                self.resume(self.state)
            self.settle()
            output.append(self.run(statement, stdin))
            stops_here = self.exits_on_error and statement.kind == "simple"
        return "".join(output)

    def run_subshell(self, node: Node, stdin: str) -> str:
        before = self.state
        output = self.run_list(node, stdin)
        self.resume(before)
        return output

    def run_not(self, node: Node, stdin: str) -> str:
        output = self.run(node.kids[0], stdin)
        success, failure = self.outcomes()
        self.resume(failure, success)
        return output

    def run_pipe(self, node: Node, stdin: str) -> str:
        before = self.state
        for stage in node.kids[:-1]:
            stdin = as_piped(self.run(stage, stdin))
            self.resume(before)
        output = self.run(node.kids[-1], stdin)
        if not self.site.windows:  # zsh runs the last stage in this shell, and bash in a new one
            self.resume(self.merged(self.settle(), before))
        return output

    def run_chain(self, node: Node, stdin: str) -> str:
        output = [self.run(node.kids[0], stdin)]
        for link in node.kids[1:]:
            success, failure = self.outcomes()
            if link.kind == "&&":
                output.append(self.run_from(success, link.kids[0], stdin))
                self.failure = self.merged(self.outcomes()[1], failure)
            else:
                output.append(self.run_from(self.forked(failure, success)[0], link.kids[0], stdin))
                self.resume(self.merged(self.state, success), self.outcomes()[1])
        return "".join(output)

    def run_from(self, state: State, node: Node, stdin: str) -> str:
        self.resume(state)
        return self.run(node, stdin)

    def run_if(self, node: Node, stdin: str) -> str:
        """The kids are a condition, what follows `then`, and what follows `else`."""
        output = self.run(node.kids[0], stdin)
        ends = []
        for state, branch in zip(self.forked(*self.outcomes()), node.kids[1:]):
            output += self.run_from(state, branch, stdin)
            ends.append(self.settle())
        self.resume(self.merged(*ends))
        return output

    def run_case(self, node: Node, stdin: str) -> str:
        subjects = self.alternatives(node.kids[0])
        start = self.state
        if subjects[1:] or not is_known(subjects[0]):
            start = self.forked(start, start)[0]
        facts = {FACTS: self.state.get(FACTS, ())}
        output = []
        ends = []
        falls_through = False
        for arm in node.kids[1:]:
            patterns = list(itertools.chain.from_iterable(map(self.alternatives, arm.kids[1:])))
            may_match = falls_through or any(itertools.starmap(may_fit, itertools.product(patterns, subjects)))
            output.append(self.run_from(start if may_match else ended(start), arm.kids[0], stdin))
            ends.append(self.settle())
            falls_through = may_match and arm.text == ";&"
            if arm.text != ";;&":
                subjects = [one for one in subjects if not surely_fits(patterns, one)]
        self.resume(self.merged(start if subjects else ended(start), *ends) | facts)
        return "".join(output)

    def run_for(self, node: Node, stdin: str) -> str:
        items = [one for words in self.expand(node.kids[1:]) for one in words] or [UNKNOWN]
        output = []
        for one in dict.fromkeys(items):
            self.set(node.text, one)
            output.append(self.run_until_jump("loop", node.kids[0], stdin))
        return "".join(output)

    def run_while(self, node: Node, stdin: str) -> str:
        """The body runs once, and again as long as the condition is known to hold, as when options are shifted."""
        condition, body = node.kids
        output = ""
        for _ in range(MAX_ALTERNATIVES):
            before = self.state
            output += self.run(condition, stdin)
            success, failure = self.forked(*self.outcomes())
            self.resume(success)
            output += self.run_until_jump("loop", body, stdin)
            self.resume(self.merged(self.state, failure))
            if ENDED not in failure or self.state == before:
                break
        return output

    def run_until_jump(self, kind: str, body: Node, stdin: str) -> str:
        """Run a loop's or a function's body, which `break` or `return` may leave early."""
        outer = self.jumps[kind]
        self.jumps[kind] = []
        output = self.run(body, stdin)
        self.resume(self.merged(self.settle(), *self.jumps[kind]))
        self.jumps[kind] = outer
        return output

    def run_at(self, site: Site, body: Node, stdin: str) -> str:
        """Run a function or a sourced file."""
        outer = self.site
        self.site = site
        try:
            return self.run_until_jump("function", body, stdin)
        finally:
            self.site = outer

    def run_function(self, node: Node, _stdin: str) -> str:
        """A definition."""
        definition = (node.kids[0], self.site.script)
        if self.functions.get(node.text) != definition and not self.site.script:
            self.uncalled[node.text] = node.kids[0]
        self.functions[node.text] = definition
        if is_fork_bomb(node):
            self.trace.add(Harm(self.trace.call, "disk-write"))
        return ""

    def run_words(self, node: Node, _stdin: str) -> str:
        """Words that are expanded, and no command."""
        self.expand(node.kids)
        return ""

    def run_simple(self, node: Node, stdin: str) -> str:
        """What was typed is judged even where it can't be reached. A script's other branches are not."""
        if self.site.script and ENDED in self.state:
            return ""
        if self.site.windows and stdin:
            self.set("_", *map(as_pattern, stdin.strip().split("\n")))
        assignments = [kid for kid in node.kids if kid.kind == "assignment"]
        readings = self.expand(node.kids[len(assignments) :])
        before = self.state
        assigned = {name for assignment in assignments for name in self.run_assignment(assignment)}
        if not assigned or not readings[0]:
            return self.run_readings(readings, node, stdin)
        # Assignments before a command are exported to it, and last only as long as it does.
        passing = assigned - self.exported
        self.exported |= passing
        output = self.run_readings(readings, node, stdin)
        self.exported -= passing
        self.resume(*(with_earlier(state, before, assigned) for state in self.outcomes()))
        return output

    def run_assignment(self, node: Node) -> Iterator[str]:
        words = self.alternatives(node)
        before = self.state
        ends = []
        for word in words:
            self.resume(before)
            yield self.assign(word)
            ends.append(self.state)
        self.resume(self.merged(*ends))

    def run_readings(self, readings: list[list[str]], node: Node, stdin: str) -> str:
        """Run each reading of a command, in each directory where the shell might be."""
        before = self.state
        here = {"typed": node.text, "line": node.line or self.site.line, "facts": self.facts()}
        output = ""
        outcomes = []
        for words, cwd in itertools.product(readings, self.lookup("PWD")):
            self.resume(before)
            site = self.site.but(cwd=cwd, stdin=stdin, **here)
            output += Redirections(self, node, site).around(words) if node.redirects else self.call(words, site)
            outcomes.append(self.outcomes())
        if len(outcomes) > 1:
            self.resume(*(self.merged(*states) for states in zip(*outcomes)))
        return output

    def facts(self) -> tuple[str, ...]:
        return self.site.facts + self.state.get(FACTS, ())

    def call(self, words: list[str], site: Site) -> str:
        """Run an alias, a function or a program."""
        self.trace.commands.spend()
        self.trace.work.spend(sum(map(len, words)) + len(site.stdin) // 16)
        if site.script:
            self.trace.script_commands.spend()
        if not words:
            return site.stdin  # `$(< file)`
        name = words[0]
        if name in self.active or not (name in self.aliases or name in self.functions):
            return self.run_program(self, words, site.but(exported=self.exported), None)
        self.active.add(name)
        if name in self.aliases:
            output = self.run_text(f"{self.aliases[name]} {join(words[1:])}", Command(words, site), site.stdin)
        else:
            output = self.call_function(name, words[1:], site.stdin)
        self.active.discard(name)
        return output

    def call_function(self, name: str, arguments: list[str], stdin: str) -> str:
        self.uncalled.pop(name, None)
        outer = self.shadowed
        self.shadowed = {"@": self.lookup("@")}
        self.set("@", pack(arguments))
        body, script = self.functions[name]
        output = self.run_at(self.site.but(script=script), body, stdin)
        self.resume(self.state | self.shadowed)
        self.shadowed = outer
        return output

    # ---- Expanding

    def expand(self, words: list[Node]) -> list[list[str]]:
        """Each list of fields that the words might become."""
        pieces = [word.text if word.kind == "plain" else self.pieces(word.kids, quoted=False) for word in words]
        several = {values for word in pieces if isinstance(word, list) for values, _ in word if values[1:]}
        return [self.reading(pieces, chosen) for chosen in choices_among(sorted(several))]

    def reading(self, words: list[str | list[Piece]], chosen: dict[tuple[str, ...], str]) -> list[str]:
        fields = []
        for word in words:
            if isinstance(word, str):
                fields.append(word)
            else:
                fields += fields_of([(chosen.get(values, values[0]), kind) for values, kind in word], self.trace)
        return fields

    def alternatives(self, word: Node) -> list[str]:
        return [fields[0] if len(fields) == 1 else " ".join(fields) for fields in self.expand([word])]

    def pieces(self, parts: list[Node], *, quoted: bool) -> list[Piece]:
        """The values that each part may have, and how far it is protected from splitting and globbing."""
        pieces: list[Piece] = []
        for part in parts:
            if part.kind == "double":
                pieces += self.pieces(part.kids, quoted=True)
            else:
                pieces.append((self.values_of(part), "quoted" if quoted else PROTECTION.get(part.kind, "quoted")))
        return pieces

    def values_of(self, part: Node) -> tuple[str, ...]:
        if part.kind in ("bare", "quoted"):
            return (part.text,)
        if part.kind == "variable":
            return self.variable(part)
        if part.kind == "array":
            return tuple(map(pack, self.expand(part.kids)))
        if part.kind == "lines":
            return (self.capture(self.run_list, part).replace("\n", BREAK),)
        if part.kind == "opaque":
            self.pieces(part.kids, quoted=True)
            return ("" if part.text == "!" else UNKNOWN,)
        if part.kind == "process":
            return (self.trace.pipe_holding(self.capture(self.run_subshell, part)),)
        return (self.capture(self.run_subshell, part),)

    def capture(self, run: Callable[[Node, str], str], node: Node) -> str:
        outer = self.site
        self.site = outer.but(captured=True)
        try:
            output = run(node, "")
        finally:
            self.site = outer
        return output.rstrip("\n").replace(PIPED, UNKNOWN)

    def variable(self, part: Node) -> tuple[str, ...]:
        name = part.text.replace("*", "@")
        index, operator = part.kids or (Node("index"), Node("operator"))
        position = "".join(values[0] for values, _ in self.pieces(index.kids, quoted=True))
        values = items_at(self.lookup(name), "@" if name == "@" else position)
        return self.operated(name, values, operator) if operator.text else values

    def operated(self, name: str, values: tuple[str, ...], operator: Node) -> tuple[str, ...]:
        words = self.alternatives(Node("word", kids=[Node("double", kids=operator.kids)]))
        is_inherited = name.isidentifier() and name not in self.state and values[0] in (UNKNOWN, UNSET)
        if operator.text[-1] in "-=" and is_inherited:
            values = (self.trace.world.environment.get(name, ""),)  # a command's variables die with its shell
        results = at_most(one for value in values for word in words for one in operate(value, operator.text, word))
        if operator.text[-1] == "=":
            self.set(name, *results)
        if operator.text == ":?" and results == ("",):  # the shell stops here
            self.resume(ended(self.state))
            return (UNKNOWN,)
        return results


class Redirections:
    """What `<`, `>` and their kin do to one command."""

    def __init__(self, shell: Shell, node: Node, site: Site) -> None:
        self.shell = shell
        self.trace = shell.trace
        self.site = site
        self.targets = [(one.text, word) for one in node.redirects for word in shell.alternatives(one.kids[0])]

    def around(self, words: list[str]) -> str:
        command = parse(words, self.site)[0]
        stdin = self.receive(command, self.site.stdin)
        return self.send(command, self.shell.call(words, self.site.but(stdin=stdin)))

    def receive(self, command: Command, stdin: str) -> str:
        """The command's input."""
        given = []
        for operator, word in self.targets:
            if "<<" in operator:
                given.append(word + "\n")
                continue
            self.trace.add(Mention(command, word))
            if word.startswith(SOCKETS) and operator.endswith(("<", "<>", ">&")):
                given.append(FETCHED)
            elif operator.endswith("<"):
                given.append(self.trace.read(command, word))
            elif operator.endswith("<&"):
                given.append(PIPED + "\n")
        return "\n".join(given) if given else stdin

    def send(self, command: Command, output: str) -> str:
        """What is left of the command's output."""
        left = output
        for operator, word in self.targets:
            stream, writes, _ = operator.partition(">")
            if not writes:
                continue
            text = ""
            if stream in ("", "1", "&"):
                text, left = output, ""
            if is_stream(operator, word):
                self.trace.show(text)
            else:
                self.trace.write(command, word, text, "append" if operator.endswith((">>", "<>")) else "replace")
        return left


SOCKETS = ("/dev/tcp/", "/dev/udp/")


def is_stream(operator: str, word: str) -> bool:
    return word.startswith(SOCKETS) or (operator.endswith(">&") and (word.isdigit() or word == "-"))


def with_earlier(state: State, earlier: State, variables: set[str]) -> State:
    """The state with these variables as they were."""
    kept = {name: values for name, values in state.items() if name not in variables}
    return kept | {name: earlier[name] for name in variables & earlier.keys()}


def is_fork_bomb(function: Node) -> bool:
    """The function starts itself in a new process, and no condition stands in the way."""
    waiting = [(function.kids[0], False)]
    while waiting:
        node, forked = waiting.pop()
        if node.kind == "simple" and forked and node.kids and node.kids[0].text == function.text:
            return True
        if node.kind in ("list", "subshell", "pipe"):
            waiting += ((kid, forked or node.kind == "pipe" or node.text == "&") for kid in node.kids)
    return False


# ======== guard/programs/targets.py ========
"""What a command is aimed at: a profile, a project or a host."""


def note_queries(trace: Trace, command: Command, queries: Iterable[str]) -> None:
    trace.effects += (Harm(command, "database-drop", what_is_dropped(query)) for query in queries if drops_data(query))


def aim(shell: Shell, command: Command) -> None:
    """The command does more than read."""
    shell.trace.add(Aim(command, "production-change", targets_of(shell, command)))


def targets_of(shell: Shell, command: Command) -> list[str]:
    """The profile, project, environment, inventory or host: from options, variables, and the way there."""
    site = command.site
    targets = command.given("target") + command.values(*TARGET_OPTIONS.split())
    pairs = zip(command.inner, command.inner[1:]) if command.means("aims-elsewhere") else ()
    targets += (value for option, value in pairs if command.program.roles.get(option) == "target")  # given last
    if command.means("names-target"):
        targets += (word for word in command.operands if " " not in word and not word.endswith(QUERY_FILE_ENDINGS))
    mentioned = variables_named(command) if not is_known("".join(targets)) else []
    variables = [*command.says("target-variables"), *mentioned, ENV_FILE]
    return list(filter(None, [*targets, *mentioned, *values_set(shell, variables), *site.targets]))


def values_set(shell: Shell, variables: list[str]) -> list[str]:
    """What these variables hold, from this call or from the environment."""
    inherited = shell.trace.world.environment
    return [value for name in variables for value in shell.state.get(name, (inherited.get(name, ""),)) if value]


# ======== guard/programs/admin.py ========
"""Tools that administer a cloud, store, queue or vault, read by verb and noun."""


def administer(shell: Shell, command: Command) -> None:
    verbs = {action[0] for action in actions_of(command)}
    if not verbs.isdisjoint(DELETING_VERBS.split()):
        shell.trace.add(Harm(command, "cloud-delete"))
    if verbs.difference(READING_VERBS.split(), LOCAL_VERBS.split()) and not command.means("aims-elsewhere"):
        aim(shell, command)


def actions_of(command: Command) -> Iterator[list[str]]:
    """Each word that may be the command's verb, in parts, from its verb on: `batch-delete-image` is delete, image."""
    words = [*command.verbs, *command.operands][:12]
    doubtful = {place + len(command.verbs) for place in command.owners}  # these may be the values of options
    for place in verb_places("".join(command.says("verb")), len(words), doubtful):
        is_name = place in doubtful or (not command.means("verb") and len(set(range(place)) - doubtful) > 1)
        is_group = either("|".join(command.says("groups")), words[place])
        if not is_group and (action := action_in(words[place], is_name=is_name)):
            yield action
            if place not in doubtful:
                return


def verb_places(where: str, count: int, doubtful: set[int]) -> list[int]:
    """Where among the operands the verb may stand: anywhere, `last` in their first run, or at a number."""
    if not where:
        return list(range(count))
    if where == "last":
        certain = [place for place in range(count) if place not in doubtful]
        return [place for place in certain if place + 1 not in certain][:1]
    before = int(where) - 1
    return [place for place in range(before, count) if len(set(range(place)) - doubtful) <= before]


def action_in(word: str, *, is_name: bool) -> list[str]:
    """A word that may well be a resource's name counts only if it starts with a verb."""
    if has_any(word, "/.= "):
        return []
    parts = verb_parts(word.removeprefix("batch-").removeprefix("bulk-"))
    known = f" {DELETING_VERBS} {READING_VERBS} {OTHER_VERBS} "
    for start, part in enumerate(parts[:1] if is_name else parts):
        if f" {part} " in known:
            return parts[start:]
    return []


def prints_secret(command: Command) -> bool:
    """As in get-login-password, list-publishing-credentials and get-credentials-for-identity."""
    if "administer" not in command.says("also"):
        return False
    revealing = (action for action in actions_of(command) if action[0] in REVEALING_VERBS.split())
    phrases = ("-".join(action).partition("-for-")[0].partition("-with-")[0] for action in revealing)
    return any(phrase.endswith(tuple(SECRET_NOUNS.split())) for phrase in phrases)


def only_looks(command: Command) -> bool:
    """What is not known to look may change something."""
    verbs = {action[0] for action in actions_of(command)} if "administer" in command.says("also") else set()
    if (verbs and verbs <= set(READING_VERBS.split())) or " ".join(command.words[1:]) in VERSION_WORDS:
        return True
    is_wrapper = command.means("runs") and bool(command.inner or command.given("shell") or command.means("login"))
    return is_wrapper or command.means("looks") or command.means("output")


ADMIN_HANDLERS = (administer,)


# ======== guard/programs/output.py ========
"""What a program prints, and the handlers of those whose output tends to become a path or a command."""


def printed(trace: Trace, command: Command, read: str) -> str:
    """What a program prints, given what it has read from files."""
    taken = "\n".join(filter(None, [read, command.site.stdin]))
    if command.means("sends"):  # a credential in a header or a login is being used, not sent away
        sent = "".join(set(command.words).difference(command.given("uses")))
        trace.send(taken + marks(sent, (SECRET, ENVIRONMENT)))
    if command.means("hides-input"):
        return SOME_LINES
    output = own_output(trace, command) + passed_on(taken, "".join(command.says("output")))
    for word in outputs(command)[:1]:
        if marks(output):
            trace.write(command, word, output)
            return SOME_LINES
    return output.removesuffix("\n") + "\n"


def passed_on(taken: str, flow: str) -> str:
    """What is left of a program's input in its output."""
    if flow == "same":
        return taken
    if flow == "some":  # some of `folder/*` is no longer all of it
        return taken.replace("/*\n", "/?*\n")
    if flow == "reshaped":
        return marks(taken) + "".join(map(file_mark, file_numbers(taken))) + UNKNOWN
    return marks(taken, (FETCHED, SECRET, PACKED, ENVIRONMENT)) + UNKNOWN


def own_output(trace: Trace, command: Command) -> str:
    if command.means("prints-environment"):
        return trace.learn(command, ENVIRONMENT)
    names_secret = command.means("prints-variables") and any(map(is_secret_name, command.operands))
    if names_secret or command.means("prints-token") or prints_secret(command):
        return trace.learn(command, TOKEN)
    return FETCHED if command.means("downloads") else ""


# The output of a few programs tends to become a path or a command.


def told(trace: Trace, command: Command, text: str) -> str:
    return trace.learn(command, text) if TOKEN in text else text


def echo(shell: Shell, command: Command) -> str:
    flags = list(itertools.takewhile(re.compile("-[-neErl]+").fullmatch, command.operands))
    text = " ".join(command.operands[len(flags) :]) + "\n"
    return told(shell.trace, command, unescape(text) if "e" in "".join(flags) else text)


def printf(shell: Shell, command: Command) -> str:
    """It repeats its format until the values run out."""
    template, *values = command.inner or [""]
    first, *others = re.split(r"%[-+ #\d.]*[a-zA-Z]", unescape(template))
    starts = range(0, max(len(values), 1), len(others)) if others else range(1)
    rounds = (itertools.zip_longest(values[at : at + len(others)], others, fillvalue="") for at in starts[:1000])
    text = "".join(first + "".join(map("".join, pairs)) for pairs in rounds)
    for variable in command.values("-v"):
        shell.set(variable, text)
        return ""
    return told(shell.trace, command, text)


def list_files(shell: Shell, command: Command) -> str:
    words = all_operands(command) or ["."]
    if command.site.windows:
        words = [path for word in with_filter(words) for path in child_items(command, word)]
    elif not command.means("lists-itself"):
        are_files = {word for word in words if shell.trace.world.is_file(shell.trace.locate(command, word))}
        words = [word if isinstance(word, Glob) or word in are_files else f"{word}/*" for word in words]
    return "".join(f"{word}\n" for word in words)


def with_filter(words: list[str]) -> list[str]:
    """A bare wildcard after one folder is a filter."""
    if len(words) == 2 and not is_wild(words[0]) and is_wild(words[1]) and not has_any(words[1], "/\\"):
        return ["/".join(words)]
    return words


def child_items(command: Command, word: str) -> list[str]:
    """To a cmdlet, a wildcard at the end of a path is one more filter, which `-Recurse` applies at any depth."""
    folder, name = posixpath.split(word.replace("\\", "/"))
    if not is_wild(name):
        folder, name = word, "*"
    if name == "*" and command.has("-exclude"):
        name = "?*"
    below = "/**" if command.means("recursive") else ""
    wanted = " ".join(command.given("include")).split() or [name]
    return [f"{folder or '.'}{below}/{one}" for one in wanted]


def mktemp(shell: Shell, command: Command) -> str:
    folder = shell.trace.world.temp
    if command.operands and not command.has("-t", "--tmpdir"):
        folder = posixpath.dirname(command.operands[0]) or "."
    name = f"{MAX_COMMANDS - shell.trace.commands.left}.tmp"
    shell.trace.journal.folders_made.add(name)
    return f"{next(iter(command.values('-p', '--tmpdir')), folder)}/{name}\n"


def constant(shell: Shell, command: Command) -> str:
    """What the record says that it prints, or a glob that stands for what it lists."""
    world, cwd = shell.trace.world, command.site.cwd
    known = {"cwd": cwd, "top": world.checkout(cwd) or UNKNOWN, "temp": world.temp, "user": shell.inherited("USER")}
    return "".join(command.says("prints")).format(**known) + "\n"


def joined_path(_shell: Shell, command: Command) -> str:
    return "/".join(all_operands(command) + command.inner) + "\n"


def path_part(shell: Shell, command: Command) -> str:
    """The `folder`, the `name` or the `whole` of a path."""
    if len(command.operands) != 1 or has_any(command.operands[0], "*?[" + UNKNOWN):
        return SOME_LINES
    folder, name = posixpath.split(command.operands[0].rstrip("/") or "/")
    parts = {"folder": folder or ".", "name": name, "whole": shell.trace.locate(command, command.operands[0])}
    return parts["".join(command.says("prints"))] + "\n"


OUTPUT_HANDLERS = (echo, printf, list_files, mktemp, constant, joined_path, path_part)


# ======== guard/programs/grep.py ========
"""The handler of grep and its kin."""


def grep(shell: Shell, command: Command) -> str:
    trace = shell.trace
    search = search_of(command)
    words = [word for role, word in operand_roles(command) if role != "script"]
    if not words and command.means("recursive") and not command.site.stdin:
        words = ["."]
    read = "".join(search_one(trace, command, word, search) for word in words)
    if ENVIRONMENT in command.site.stdin and not search.hits(secret_variables(trace.world)):
        return SOME_LINES
    return printed(trace, command, read)


def search_one(trace: Trace, command: Command, word: str, search: Search) -> str:
    if command.means("recursive") or "/**/" in word:
        return trace.search(command, word, search)
    return read_file(trace, command, "read", word)


def search_of(command: Command) -> Search:
    patterns = command.given("pattern") or command.operands[:1]
    patterns = [python_regex(pattern, *command.says("regex")) for pattern in patterns]
    search = Search(["."] if command.means("any-line") else patterns, ignore_case=command.means("ignores-case"))
    search.wanted, search.unwanted = name_globs(command.given("include"))
    search.unwanted += command.given("exclude")
    search.skips = command.says("skips")
    return search


def name_globs(given: list[str]) -> tuple[list[str], list[str]]:
    """The globs that a file's name must fit, and those, marked `!`, that it must not."""
    globs = [glob for text in given for glob in expand_braces(text.removesuffix("/**")) if glob.strip("*")]
    wanted = [posixpath.basename(glob) for glob in globs if glob[0] != "!"]
    return wanted, [posixpath.basename(glob[1:]) for glob in globs if glob[0] == "!"]


def python_regex(pattern: str, dialect: str) -> str:
    """grep's regexes are near enough to Python's. In a basic one, a backslash gives an operator its meaning."""
    if dialect == "fixed":
        return re.escape(pattern)
    if "[:" in pattern:
        pattern = re.sub(r"\[[^\[\]]*(?:\[:\w+:\][^\[\]]*)+\]", ".", pattern)
    if dialect == "basic":
        for char in "|(){}+?":
            pattern = char.join(piece.replace(char, "\\" + char) for piece in pattern.split("\\" + char))
    return pattern.replace(r"\<", "").replace(r"\>", "")


GREP_HANDLERS = (grep,)


# ======== guard/programs/children.py ========
"""The ways in which a command starts another."""


def run_inner(shell: Shell, command: Command) -> str | None:
    """Run what a wrapper wraps. Of a program whose operands are not known, that is what follows `--`."""
    way = command.says("runs")
    if not way:
        return run_after_dashes(shell, command)
    if command.means("sends"):
        shell.trace.send(marks(command.site.stdin + "".join(command.inner), (SECRET, PACKED, ENVIRONMENT)))
    for word in outputs(command):
        shell.trace.change(command, word)
    if not command.inner:
        return run_login(shell, command)
    shell.trace.add(Wrap(command))
    if "each" in way:
        return "".join(run_line(shell, command, line) for line in command.inner)
    if "line" in way:
        return run_line(shell, command, " ".join(word for word in command.inner if word not in way[1:]))
    return run_words(shell, command, command.inner)


def run_after_dashes(shell: Shell, command: Command) -> str | None:
    words = command.around_dashes()[1]
    if not words or words[0].startswith("-") or command.means("operands"):
        return None
    return run_words(shell, command, words)


def run_login(shell: Shell, command: Command) -> str | None:
    if command.means("login") and command.site.stdin and not command.has("@shell"):
        return run_line(shell, command, command.site.stdin)
    return None


def site_inside(shell: Shell, command: Command) -> Site:
    """Where the commands run that a command starts. After a login on another host, they start at home."""
    if command.means("in-other-folders"):
        return command.site.but(cwd=UNKNOWN)
    if not command.means("elsewhere"):
        return command.site
    cwd = shell.trace.world.home if command.means("login") else UNKNOWN
    host = " ".join([command.program.name, *command.operands[:1]])
    targets = command.site.targets if "new" in command.says("elsewhere") else targets_of(shell, command)
    return command.site.but(cwd=cwd, host=host, targets=targets, windows=False)


def run_words(shell: Shell, outer: Command, words: list[str], stdin: str | None = None) -> str:
    """Run words as a command of their own. They may start with settings, as after `env`."""
    shell.trace.add(Wrap(outer))
    site = site_inside(shell, outer)
    if stdin is not None:
        site = site.but(stdin=stdin)
    if is_known("".join(words)):
        site = site.but(typed="")
    if outer.means("in-this-shell"):
        return shell.call(words, site)
    settings = list(itertools.takewhile(is_setting, words))
    child = shell.child(site, {ENV_FILE: " ".join(outer.given("env-file"))} if outer.has("@env-file") else {})
    child.exported |= set(map(child.assign, settings))
    return child.call(words[len(settings) :], site)


def is_setting(word: str) -> bool:
    return word == "-" or "=" in word.partition("/")[0]


def run_line(shell: Shell, command: Command, line: str, arguments: Sequence[str] = ()) -> str:
    """Run text in a new shell."""
    site = site_inside(shell, command).but(windows=command.means("windows-shell"))
    return shell.child(site, {}, arguments).run_script(line, command, "" if line is site.stdin else site.stdin)


def run_here(shell: Shell, command: Command, text: str) -> str:
    """Run text in the same shell."""
    return shell.run_text(text.replace(SECRET, UNKNOWN).replace(TOKEN, UNKNOWN), command)


# ======== guard/languages/known_calls.py ========
"""What the usual functions of other languages do."""

# What a call in Python, JavaScript, Ruby, Perl, PHP or Lua does with its strings.
CALLS = kinds("""
run          system popen exec execsync shell_exec passthru getoutput getstatusoutput execute script capture2 run call
             check_call check_output spawn spawnsync execfile execfilesync execv execvp execl execlp capture2e capture3
             popen3 proc_open create_subprocess_shell create_subprocess_exec execa execasync
query        executescript executemany exec_driver_sql query knex.raw
drop         drop_all drop_tables drop_collection dropcollection drop_database dropdatabase flushall flushdb
print        print pprint log console.dir console.error console.info console.table puts p pp
open         open fopen
read         read readlines read_text read_bytes readfile readfilesync readtextfile readtextfilesync file_get_contents
             createreadstream dotenv_values
write        write_text write_bytes writefile writefilesync writetextfile file.write file_put_contents createwritestream
             truncate truncatesync writetextfilesync outputfile outputfilesync bun.write
append       appendfile appendfilesync
delete-tree  rmtree rm_rf rm_r remove_tree remove_dir remove_entry rimraf rimrafsync emptydir emptydirsync removesync
delete       rm rm_f rmsync rmdir rmdirsync unlink unlinksync os.remove fs.remove deno.remove file.delete
move         shutil.move os.rename os.replace fs.rename renamesync file.rename fileutils.mv
copy         shutil.copy shutil.copy2 copytree copyfile copyfilesync cpsync fileutils.cp fileutils.cp_r
http-delete  requests.delete httpx.delete axios.delete
""")
# These names are too common to mean anything in a program that lacks the word beside them.
NEEDS_A_SIGN = {"run": "subprocess", "call": "subprocess", "exec": "child_process", "script": "do shell script"}
OWN_INTERPRETERS = {"sys.executable": "python", "process.execPath": "node"}
PATH_MODULES = "os path pathlib Path glob shlex process File Dir Pathname Deno"
# What a function makes of the strings that it is given, alone or in one of those modules.
PATH_FUNCTIONS = kinds("""
same         str string split strip expanduser expandvars absolute sorted list tostring to_s
join         path purepath pathname join joinpath resolve abspath realpath normpath normalize expand_path glob iglob
below        iterdir
deep         rglob
folder       dirname parent
home         home homedir
temp         mkdtemp mkstemp mktemp gettempdir temporarydirectory namedtemporaryfile tmpdir mkdtempsync mktmpdir
             tempdir tempnam sys_get_temp_dir maketempdir maketempdirsync
here         cwd getcwd pwd
""")


# The keywords that stand for a call's first or second argument.
KEYWORDS = kinds("""
first        args cmd command path file filename src url sql statement
second       mode dst
""")


# ======== guard/languages/code.py ========
"""Finds the calls that run, open or delete in a program in Python, JavaScript and the like."""

STRINGS = r"""\b[rbfu]{1,2}(?=['"])|\"{3}.*?(?:\"{3}|$)|'{3}.*?(?:'{3}|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
STRINGS += r"|`(?:\\.|[^`\\])*`?"
HASH_COMMENT = r"(?<!\$)#[^\n]*|\n=(?:begin|pod|head).*?\n=(?:end|cut)|<<[~-]?['\"]?(?P<end>[A-Z]+)\b.*?\n\s*(?P=end)\b"
SLASH_COMMENT = r"(?<![\\:])//[^\n]*|/\*.*?(?:\*/|$)|(?<=[(=,:|&!\s])/(?![ /*])(?:\\.|[^/\\\n]){1,300}/"  # and regexes
COMMENTS = {"": HASH_COMMENT, "//": SLASH_COMMENT, "both": f"{HASH_COMMENT}|{SLASH_COMMENT}"}
ANNOTATION = r"(?m)^([ \t]*(?:(?:const|let|var) )?(?!else|try)\w+): [\w.\[\], |]{1,60}(?= = )"
QUOTES = "'\"`"
OPEN_MODES = {"w": "write", ">": "write", "r+": "write", "w+": "write", "a": "append", "a+": "append", ">>": "append"}
BRANCHES = r"[\s}]*(?:if|elif|else|elsif|unless|except|catch|rescue|case|when|while)\b(?!\W*(?:__name__|require\.main))"


class Call:
    """What one call does, by CALLS, and to what."""

    line = 0
    is_conditional = False
    is_printed = False
    runs_elsewhere = False

    def __init__(self, action: str, values: list[str]) -> None:
        self.action, self.values = action, values


class CodeReader:
    """Finds the calls that CALLS lists, in any language. Comments are skipped, and strings are data."""

    def __init__(self, code: str, comments: str, *, backticks_run: bool) -> None:
        if backticks_run:
            code = re.sub(r"(?:%x|\bqx)[({\[]([^)}\]\n]{0,500})[)}\]]", r"`\1`", code)
        code = re.sub(ANNOTATION, r"\1", code)
        token = re.compile(rf"(?s)({STRINGS}|{COMMENTS[comments]}|\$?(?:[\w.]|::)+|[^ \t])")
        found = token.findall(code)
        self.tokens: list[str] = [" ", *(found if token.groups == 1 else (one[0] for one in found)), " ", " "]
        self.code = code
        self.lines = code.split("\n")
        self.backticks_run = backticks_run
        self.variables: dict[str, list[str]] = {}
        self.assigned: dict[str, int] = {}  # where the value of each variable was last given
        self.function = ("", "")  # the last one defined, and its first parameter
        self.runners: dict[str, tuple[str, list[str]]] = {}  # functions that run their parameter, and how
        self.too_common = {name for name, sign in NEEDS_A_SIGN.items() if sign not in code}
        self.has_scratch_database = ":memory:" in code

    def without_data(self) -> str:
        return "".join(token if len(token) < 9 or token[0] not in QUOTES + "#/" else token[:9] for token in self.tokens)

    def strings(self) -> Iterator[str]:
        """All but docstrings, which are statements by themselves."""
        level, last = 0, "\n"
        for token, after in zip(self.tokens[1:-2], self.tokens[2:]):
            level += (token in "([{") - (token in ")]}")
            if token[0] in QUOTES and (level or last not in "\n:" or after[0] not in "\n# "):
                yield token.strip(token[0])
            if token not in ("r", "u") and not (token == "\n" and last in "=+\\"):
                last = token

    def calls(self) -> Iterator[Call]:
        line = 1
        for at, token in enumerate(self.tokens[1:-2], 1):
            after = self.tokens[at + 1]
            if call := self.call_at(at) if after[0] in "(\"'mE" or token[0] == "`" else None:
                yield from [self.placed(call, line)] if self.is_reached(line) else ()
            elif after in ("=", "in", "of"):
                self.note_assignment(at)
            elif token in ("def", "function"):
                self.note_function(self.tokens[at + 1], self.arguments(at + 3))
            line += token.count("\n")

    def note_assignment(self, at: int) -> None:
        """Not a comparison, nor a keyword argument, nor a test with `in`."""
        before, name, operator, after = self.tokens[at - 1 : at + 3]
        is_loop = operator != "=" and before in ("for", "const", "let")
        if is_loop or (operator == "=" and after not in "=>" and before not in "(,"):
            self.assigned[name] = at + 2

    def note_function(self, name: str, parameters: list[str]) -> None:
        self.function = (name, next(filter(str.isidentifier, parameters), ""))
        for parameter in parameters:
            self.assigned.pop(parameter, None)

    def is_reached(self, line: int) -> bool:
        """Not in a function that nothing names, nor under a test for an argument that was not given."""
        for text in itertools.islice(self.blocks_around(line), 1, None):
            defined = re.match(r"(?:async )?(?:def|function) (\w+)", text)
            if defined and self.code.count(defined[1]) == 1 and not re.search(r"(?m)^@", self.code):
                return False
            asked = re.match(r"""\s*(?:el|\} else )?if\b(?!.*(?:!|\bnot\b|\bor\b|\|\|)).*argv.*""", text)
            wanted = re.findall(r"""['"]([\w-]+)['"]""", asked[0]) if asked else []
            if wanted and not any(may_fit(one, word) for one in wanted for word in self.variables["(arguments)"]):
                return False
        return True

    def placed(self, call: Call, line: int) -> Call:
        text = self.lines[line - 1]
        call.line = line
        call.is_printed = any(word in text for word in ("print", "console.", "puts", "echo"))
        call.is_conditional = " if " in text or any(map(re.compile(BRANCHES).match, self.blocks_around(line)))
        return call

    def blocks_around(self, line: int) -> Iterator[str]:
        """A line, and each line above it that opens a block around it, by their indentation."""
        indent = len(self.lines[line - 1]) + 1
        for text in filter(str.strip, reversed(self.lines[max(line - 200, 0) : line])):
            if len(text) - len(text.lstrip()) < indent:
                indent = len(text) - len(text.lstrip())
                yield text

    def call_at(self, at: int) -> Call | None:
        token = self.tokens[at]
        if token[0] == "`":
            runs = self.backticks_run or self.tokens[at - 1] == "$"  # zx's tag
            return Call("run", Expression(self, [token], at).arguments()) if runs else None
        if token in self.runners and self.tokens[at - 1] not in ("def", "function"):
            return self.call_through(token, at)
        action = self.action_at(at)
        if not action:
            return None
        given = self.arguments(at + 1 + (self.tokens[at + 1] == "("))
        if action == "print":
            return Call(action, [ENVIRONMENT]) if holds_environment(given) else None
        call = self.call_of(action, at, given)
        call.runs_elsewhere = "cwd" in given
        if action == "run" and self.function[1] in given[:8]:
            self.runners[self.function[0]] = (self.function[1], given)
        return call

    def call_through(self, function: str, at: int) -> Call:
        parameter, given = self.runners[function]
        self.variables[parameter] = Expression(self, self.arguments(at + 2), at).arguments() or [UNKNOWN]
        values = Expression(self, given, 0).arguments()
        del self.variables[parameter]
        return Call("run", values)

    def action_at(self, at: int) -> str:
        before, token, after = self.tokens[at - 1 : at + 2]
        if before in ("def", "function") or before.endswith("/") or (after[0] in "mE" and after not in ("my", "ENV")):
            return ""  # a definition, a regex's method, or no call
        qualified = token.lower().replace("::", ".")
        name = qualified.rpartition(".")[2]
        if name in self.too_common and (name != qualified or name != "exec"):
            return ""
        return CALLS.get(qualified) or CALLS.get(name, "")

    def call_of(self, action: str, at: int, given: list[str]) -> Call:
        values = Expression(self, given[3:] if given[:1] == ["my"] else given, at).arguments()  # Perl's handle
        if action in ("run", "query"):
            is_scratch = self.has_scratch_database and drops_data("".join(values[:1]))
            return Call(action, [] if is_scratch else values)
        receiver = "".join(Expression(self, self.receiver(at), at).arguments()[:1])
        if receiver.strip(UNKNOWN):  # a path's own method
            values = [as_pattern(receiver), *values]
        if action == "open":
            return Call(*opened(values))
        return Call("delete-tree" if action == "delete" and "recursive" in given else action, values)

    def receiver(self, at: int) -> list[str]:
        """What a method is called on: `path` in `path.unlink()`, and `Path("a")` in `Path("a").unlink()`."""
        owner = self.tokens[at].rpartition(".")[0]
        if not self.tokens[at].startswith("."):
            return [owner] if owner else []
        level = 0
        for start in range(at - 1, max(at - 40, -1), -1):
            token = self.tokens[start]
            level += (token == ")") - (token == "(")
            if not level and token not in "()" and not token.startswith("."):
                return self.tokens[start + (not token[0].isalpha()) : at] + ([owner] if owner else [])
        return []

    def arguments(self, start: int) -> list[str]:
        """The tokens from here to the end of the call or statement, within reason."""
        level = 0
        taken = []
        for token in self.tokens[start : start + 100]:
            level += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            if level < 0 or (token == ";" and not level):
                break
            taken.append(token)
        return taken


class Expression:
    """Works out the strings in an expression, as far as literals, variables and the usual path functions give them."""

    def __init__(self, reader: CodeReader, tokens: list[str], place: int, depth: int = 0) -> None:
        self.reader = reader
        self.tokens = tokens[::-1]  # the next one is last
        self.place, self.depth = place, depth

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        return self.tokens.pop() if self.tokens else ""

    def arguments(self) -> list[str]:
        """Each argument or item, up to the closing bracket. Those given by keyword take their places after the rest."""
        places: dict[str, list[str]] = {"": [], "first": [], "second": [], "other": []}
        while self.peek() not in ("", ")", "]"):
            if self.peek() in (",", "\n") or self.peek().startswith(("#", "//")):
                self.take()
                continue
            place = "other" if self.peek() == "{" else ""
            if self.tokens[-2:-1] in (["="], [":"]):
                place = KEYWORDS.get(self.take(), "other")
                self.take()
            places[place] += self.sum() if place != "other" else ()
            self.skip_to((",", ")", "]"))
        self.take()
        return places[""] + places["first"] + places["second"]

    def skip_to(self, ends: tuple[str, ...]) -> None:
        level = 0
        while self.tokens and (level or self.peek() not in ends):
            token = self.take()
            level = max(level + (token in "([{") - (token in ")]}"), 0)

    def sum(self) -> list[str]:
        """Terms that `+` or `/` join. With any other operator, the value is not known."""
        values = self.term()
        while self.peek() in ("+", "/", "."):
            joiner = "/" if self.take() == "/" else ""
            right = self.term()
            values = [as_pattern((one + joiner + "".join(right[:1]))[:4096]) for one in values[:1]] + right[1:]
        if self.peek() == "%":
            return [re.sub(r"%[(\w)]*[sdr]", UNKNOWN, value) for value in values]
        return [UNKNOWN] if self.peek() in ("if", "?", "or", "|") else values

    def term(self) -> list[str]:
        token = self.take()
        if token in ("await", "new", "*", "r", "b", "u", "rb"):
            token = self.take()
        if token in ("(", "["):
            values = self.arguments()
        elif token in ("f", "rf") and self.peek()[:1] in tuple(QUOTES):
            values = [self.filled(self.take(), r"\{([^{}]*)\}")]
        elif token[:1] in tuple(QUOTES):
            values = [self.filled(token, r"[$#]\{([^{}]*)\}")]
        else:
            values = self.named(token)
        while self.peek().startswith(".") and self.peek() != ".":
            values = self.applied(self.take(), values)
        return values

    def filled(self, literal: str, field: str) -> str:
        text = unescape(literal.strip(literal[0]))
        if "{" not in text:
            return text
        return re.sub(field, lambda match: " ".join(self.variable(match[1].strip()) or [UNKNOWN]), text)

    def named(self, token: str) -> list[str]:
        """A variable, a function's result, or either with methods after it."""
        owner, dot, rest = token.partition(".")
        if token in OWN_INTERPRETERS:
            return [OWN_INTERPRETERS[token]]
        if values := self.variable(owner):
            return self.applied(dot + rest, values) if rest else values
        if self.peek() in ("[", "{") and token.lower().endswith(("argv", "environ", "env")):
            self.take()
            return self.item(token, self.take().strip(QUOTES), self.take())
        owner, dot, _ = token.replace("::", ".").partition(".")
        is_usual = owner in PATH_MODULES.split() if dot else self.peek() == "("
        values = self.applied("." + token.replace("::", "."), [])
        return values if is_usual or (dot and values == self.reader.variables["(temp)"]) else [UNKNOWN]

    def item(self, holder: str, key: str, _closer: str) -> list[str]:
        if key == "HOME":
            return self.reader.variables["(home)"]
        first = {"sys.argv": 1, "process.argv": 2}.get(holder, 0)
        is_argument = key.isdecimal() and int(key[:9]) >= first
        return (self.reader.variables["(arguments)"][int(key[:9]) - first :][:1] if is_argument else []) or [UNKNOWN]

    def variable(self, name: str) -> list[str]:
        """A variable's value is worked out only when it is needed."""
        at = self.reader.assigned.get(name, self.place)
        if at < self.place and self.depth < 4:
            return Expression(self.reader, self.reader.tokens[at : at + 100], at, self.depth + 1).sum()
        return self.reader.variables.get(name, [])

    def applied(self, methods: str, values: list[str]) -> list[str]:
        *attributes, name = methods.lower().split(".")
        if self.peek() == "(":
            self.take()
            values = values + self.arguments()
        for _ in range(attributes.count("parent")):
            values = [posixpath.dirname(values[0]) or ".", *values[1:]] if values else values
        return self.result(name, values)

    def result(self, function: str, values: list[str]) -> list[str]:
        kind = PATH_FUNCTIONS.get(function, "")
        if kind in ("home", "temp") or values[:1] == ["HOME"]:
            return self.reader.variables["(temp)" if kind == "temp" else "(home)"]
        if kind == "same":
            return values
        if function == "format":
            return [re.sub(r"\{[^{}]*\}", UNKNOWN, template) for template in values[:1]]
        forms = {"here": ".", "join": "{path}", "below": "{path}/*", "folder": "{folder}", "deep": "{first}/**/{last}"}
        path = posixpath.join(*values or [UNKNOWN])
        parts = {"path": path, "folder": posixpath.dirname(path) or ".", "first": "".join(values[:1])}
        return [as_pattern(forms.get(kind, UNKNOWN).format(last="".join(values[-1:]), **parts))]


def opened(values: list[str]) -> tuple[str, list[str]]:
    """What `open` does to which file. The mode comes second or, in Perl, first."""
    if values[:1] in ([">"], [">>"], ["<"]):
        return OPEN_MODES.get(values[0], "read"), values[1:]
    mode = "".join(values[1:2]).replace("b", "").replace("t", "")
    return OPEN_MODES.get(mode, "read"), values


def holds_environment(tokens: list[str]) -> bool:
    """The whole of it, and not one variable."""
    return any(
        token in ("os.environ", "process.env", "ENV") and before != "in" and after in ",)"
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ")"])
    )


def runs_foreign_code(code: str, stdin: str) -> bool:
    """The program is a download, evaluates one, or attaches a shell to a socket."""
    if code.lstrip().startswith(FETCHED):
        return True
    if "sock" in code.lower() and any(sign in code for sign in ("dup2(", "pty.spawn(", "sh -i")):
        return True
    if "exec(" not in code and "eval" not in code:
        return False
    sources = r"urlopen|requests\.get|b64decode|atob|fetch\(|['\"]https?:"
    if FETCHED in stdin:
        sources += "|stdin"
    return bool(re.search(rf"(?<![\w.])(?:exec|eval)\([\w. (]{{0,80}}(?:{sources})|\.then\(eval\)", code))


# ======== guard/programs/network.py ========
"""Handlers of HTTP clients."""

LOCAL_HOSTS = "|127.0.0.?|0.0.0.0|[|host.docker.internal|*localhost"


def http(shell: Shell, command: Command) -> None:
    """DELETE, or a POST whose address or GraphQL mutation says the same."""
    doubtful = len(command.owners)  # these operands may be the values of options
    methods = {word.upper() for word in command.given("method") + command.operands[: 1 + doubtful]}
    addresses = command.says("server") or command.given("address") + all_operands(command)
    if command.means("fields-follow"):
        addresses = addresses[: 2 + doubtful]
    body = " ".join(command.given("body"))
    note_queries(shell.trace, command, command.given("body"))
    if "DELETE" in methods:
        note_deletes(shell.trace, command, addresses)
    elif body or "POST" in methods:
        mutation = body.partition("mutation")[2][:80]
        note_deletes(shell.trace, command, [address for address in addresses if says_delete(address, mutation)])


def says_delete(address: str, mutation: str) -> bool:
    path = address.rpartition("://")[2].partition("?")[0].partition("/")[2]
    return not {"delete", "purge", "destroy"}.isdisjoint(verb_parts(f"{posixpath.basename(path)} {mutation}"))


def note_deletes(trace: Trace, command: Command, addresses: list[str]) -> None:
    if any(map(holds_data, addresses)):
        trace.add(Harm(command, "cloud-delete"))


def holds_data(address: str) -> bool:
    """Another host does, and so does a data store on this one. The app that is being tried does not."""
    host, _, port = address.rpartition("://")[2].partition("/")[0].rpartition("@")[2].partition(":")
    if either(LOCAL_HOSTS, host):
        return port.rpartition(":")[2] in DATA_STORE_PORTS.split()
    return has_any(address, "./:" + UNKNOWN)


def save_by_name(shell: Shell, command: Command) -> None:
    """The download gets the name that ends its address."""
    for address in command.operands:
        shell.trace.write(command, address.partition("?")[0].rpartition("/")[2], FETCHED)


NETWORK_HANDLERS = (http, save_by_name)


# ======== guard/programs/calls.py ========
"""What the calls in a program do."""


def is_shell_line(text: str) -> bool:
    try:
        ShellReader(text).statements([])
    except UnreadableError:
        return False
    return True


def run_code(shell: Shell, reader: Command, code: str, arguments: Sequence[str] = (), site: Site | None = None) -> str:
    """Judge the strings that a program in any language passes to calls that run, open or delete.

    With a `site`, the program is a file, and what it reads counts as shown only on a line that prints.
    """
    trace = shell.trace
    trace.work.spend(10 * len(code))
    if "expression" in reader.says("given"):
        code = f"print({code})"
    source = CodeReader(code, "".join(reader.says("comments")), backticks_run=reader.means("backticks"))
    source.variables = known_to_code(trace.world, arguments, site)
    output = marks(reader.site.stdin)
    if site or not reader.has("@code"):
        trace.effects += (Quote(site or reader.site, text) for text in set(source.strings()))
    if runs_foreign_code(source.without_data() if site else code, reader.site.stdin):
        trace.add(Harm(Command([], site) if site else reader, "download-run"))
    for call in source.calls():
        command = Command([], site_of(call, site)) if site else reader
        text = run_call(shell, command, call.action, call.values)
        if call.is_printed or call.action == "run" or not site:
            output += text
    return output + SOME_LINES


def known_to_code(world: World, arguments: Sequence[str], site: Site | None) -> dict[str, list[str]]:
    known = {"(home)": [world.home], "(temp)": [f"{world.temp}/{UNKNOWN}"], "(arguments)": list(arguments)}
    if site and site.script:
        known["__file__"] = known["__filename"] = [site.script.path]
        known["__dirname"] = known["__dir__"] = [posixpath.dirname(site.script.path)]
    return known


def site_of(call: Call, file: Site) -> Site:
    site = file.but(line=call.line, cwd=UNKNOWN if call.runs_elsewhere else file.cwd)
    return site.but(facts=(*site.facts, CONDITION)) if call.is_conditional else site


def run_call(shell: Shell, command: Command, action: str, values: list[str]) -> str:
    trace = shell.trace
    first = values[0] if values else UNKNOWN
    if action == "print":
        return trace.learn(command, first) if values else ""
    if action in ("run", "query"):
        note_queries(trace, command, values[:1])
        return run_called(shell, command, values) if action == "run" else ""
    paths = [type(path)(trace.world.from_home(path)) for path in (*values, UNKNOWN, UNKNOWN)]
    if action == "drop":
        trace.add(Harm(command, "database-drop"))
    elif action == "http-delete":
        note_deletes(trace, command, [first])
    elif action in ("copy", "move"):
        copy_files(trace, command, paths[:1], paths[1], moves=action == "move")
    else:
        return marks(use_file(trace, command, action, paths[0]))
    return ""


def run_called(shell: Shell, command: Command, values: list[str]) -> str:
    if not values or not is_shell_line(values[0]):  # not every exec() or run() takes one
        return ""
    return run_line(shell, command, f"{values[0]} {join(values[1:])}")


# ======== guard/programs/starts.py ========
"""Follows a command into the file that it starts. Nothing is run to find out."""


def follow(shell: Shell, script: Script, run: Callable[[Site], str]) -> str:
    """Judge what is in a script, unless it starts itself.

    It may spend half of the commands that are left, so that a huge one does not hide what follows it.
    """
    trace = shell.trace
    outer = [(one.path, one.entry, one.arguments) for one in script.chain()[1:]]
    if (script.path, script.entry, script.arguments) in outer:
        return SOME_LINES
    if len(outer) >= MAX_SCRIPT_DEPTH:
        trace.add(PastLimit(script, "scripts go too deep"))
        return SOME_LINES
    work = trace.work.left
    kept = trace.script_commands.left // 2
    trace.script_commands.left -= kept
    try:
        return run(script.starter.site.but(script=script, line=0))
    except (UnreadableError, RecursionError) as error:
        trace.add(PastLimit(script, str(error)))
        trace.script_commands.left = 0
        return SOME_LINES
    finally:
        trace.script_commands.left = max(trace.script_commands.left, 0) + kept
        trace.work.left = max(trace.work.left, work - MAX_SCRIPT_BYTES)


def hand_to(shell: Shell, reader: Command, words: list[str]) -> str:
    """A shell or an interpreter is given a file, which is a program of its own to a team's rule."""
    shell.trace.add(Wrap(reader))
    return shell.run_program(shell, words, reader.site, reader)


def run_file(shell: Shell, command: Command, reader: Command | None) -> str:
    """A file that this call wrote is as good as typed."""
    trace = shell.trace
    word, *arguments = command.words
    if reader and "module" in reader.says("given"):
        word = word.replace(".", "/") + ".py"
    text = trace.text_written(command, word)
    if not text:
        return run_script_file(shell, Script(trace.locate(command, word), command, arguments=arguments), reader)
    reader = reader or reader_of(word, text, command.site)
    if reader and "interpreter" in reader.says("handler"):
        return run_code(shell, reader, text, arguments)
    return run_line(shell, reader or command, text, command.words)


def run_script_file(shell: Shell, script: Script, reader: Command | None) -> str:
    text = WholeFile(shell.trace.script_text(script.starter, script.path))
    reader = reader or reader_of(script.path, text, script.starter.site)
    if not text or not reader:
        return ""
    script.arguments = [*script.arguments, *(f"={value}" for value in exported_values(shell).values())]
    arguments = [word for word in script.arguments if not word.startswith("=")]
    if "interpreter" in reader.says("handler"):
        return follow(shell, script, lambda site: run_code(shell, reader, text, arguments, site))
    windows = reader.means("windows-shell")
    return follow(shell, script, lambda site: run_steps(shell, site.but(windows=windows), [(0, text)], {}, arguments))


def exported_values(shell: Shell) -> dict[str, str]:
    return {name: shell.lookup(name)[0] for name in shell.exported}


def reader_of(path: str, text: str, site: Site) -> Command | None:
    """The shell or interpreter that a file's first line or ending names. With neither, it is the shell."""
    first_line = text.partition("\n")[0]
    named = first_line[2:].split() if first_line.startswith("#!") else []
    ending = posixpath.splitext(path)[1]
    named.append(SCRIPT_ENDINGS.get(ending, "") if named or ending else "sh")
    if "--script" in named:  # as uv starts one
        named.append("python")
    readers = (parse([name], site)[0] for name in named if name and not name.startswith("-"))
    return next((one for one in readers if one.means("reads-scripts")), None)


def run_contents(shell: Shell, command: Command) -> bool:
    """As in `cat steps.sh | sh` and `eval "$(cat steps.sh)"`. Returns whether there was a file to read."""
    paths = list(filter(shell.trace.world.is_file, shell.trace.files_in(command.words[0])))
    for path in paths:
        local = Command(command.words, command.site.but(host=""))
        text = WholeFile(shell.trace.script_text(local, path))
        follow(shell, Script(path, command), functools.partial(run_steps, shell, steps=[(0, text)], variables={}))
    return bool(paths)


def run_steps(
    shell: Shell, site: Site, steps: list[tuple[int, str]], variables: dict[str, str], arguments: Sequence[str] = ()
) -> str:
    """Run each text, with the number of its line, in a shell of its own."""
    path = site.script.path if site.script else UNKNOWN
    output = ""
    for line, text in steps:
        child = shell.child(site.but(line=line), variables, [path, *arguments])
        child.set("BASH_SOURCE", path)
        output += child.run_script(text, Command([], site), site.stdin)
    return output


# ======== guard/programs/builtins.py ========
"""Handlers of the shell's own commands."""


def change_directory(shell: Shell, command: Command) -> str:
    """Where the folder may be missing, the shell may stay where it is."""
    word = next(iter(all_operands(command)), shell.lookup("HOME")[0])
    before = shell.state
    if command.means("pushes"):
        shell.set(PUSHED, *(command.site.cwd + ITEM + stack for stack in before.get(PUSHED, ("",))))
    folders = shell.lookup("OLDPWD") if word == "-" else (folder_at(shell.trace, command, word),)
    shell.set("OLDPWD", command.site.cwd)
    shell.set("PWD", *folders)
    if not all(may_enter(shell.trace, command, folder) for folder in folders):
        shell.failure = before
    return ""


def folder_at(trace: Trace, command: Command, word: str) -> str:
    if isinstance(word, Glob):
        word = word.replace("*", UNKNOWN)
    path = trace.file_named(command, word).named
    return path if path.startswith("/") and len(path) < 1024 else UNKNOWN


def may_enter(trace: Trace, command: Command, folder: str) -> bool:
    if command.site.host or not is_known(folder):
        return True
    return trace.world.is_folder(folder) or posixpath.basename(folder) in trace.journal.folders_made


def pop_directory(shell: Shell, command: Command) -> str:
    stacks = [stack.partition(ITEM) for stack in shell.state.get(PUSHED, ("",))]
    shell.set("PWD", *(top or command.site.cwd for top, _, _ in stacks))
    shell.set(PUSHED, *(rest for _, _, rest in stacks))
    return ""


def declare(shell: Shell, command: Command) -> None:
    for word in command.operands:
        name = word.partition("=")[0].removesuffix("+")
        if command.means("local"):
            shell.shadowed.setdefault(name, shell.lookup(name))
        if "=" in word:
            shell.assign(word)
        if command.means("exports"):
            shell.exported |= {name}


def read_variables(shell: Shell, command: Command) -> str:
    stdin = command.site.stdin
    variables = command.operands + command.values("-a")
    lines = stdin.splitlines() if len(variables) == 1 and command.means("one-line") else []
    for variable in variables:
        shell.set(variable, *map(as_pattern, lines or [marks(stdin) or UNKNOWN]))
    return ""


def unset(shell: Shell, command: Command) -> str:
    for variable in command.operands:
        shell.set(variable, "")
    return ""


def shift(shell: Shell, command: Command) -> str:
    count = "".join(command.operands[:1]) or "1"
    shell.set("@", *(shifted(packed, count) for packed in shell.lookup("@")))
    return ""


def shifted(packed: str, count: str) -> str:
    if packed == UNKNOWN or not count.isdecimal():
        return UNKNOWN
    return type(packed)(ITEM.join(packed.split(ITEM)[int(count[:9]) :]))


def set_options(shell: Shell, command: Command) -> None:
    if command.dashes is not None:
        shell.set("@", pack(command.around_dashes()[1]))
    if command.has("-e") or "errexit" in command.values("-o"):
        shell.exits_on_error = True
    if "+e" in command.operands:
        shell.exits_on_error = False


def alias(shell: Shell, command: Command) -> str:
    shell.aliases.update(word.partition("=")[::2] for word in command.operands if "=" in word)
    return ""


def trap(shell: Shell, command: Command) -> str:
    if len(command.operands) > 1:
        shell.traps.append((command.operands[0], command))
    return ""


def jump(shell: Shell, command: Command) -> str:
    """`exit` leaves the shell, and `return` and `break` the function or loop."""
    for kind in command.says("leaves"):
        shell.jumps[kind].append(shell.state)
    shell.resume(ended(shell.state))
    return ""


def source(shell: Shell, command: Command) -> str:
    if not command.inner:
        return ""
    trace = shell.trace
    trace.add(Run(parse(command.inner, command.site)[0]))  # for a team's rule that names the script
    path = trace.locate(command, command.inner[0])
    if is_secret(trace.world, path):
        shell.export(ENV_FILE, posixpath.basename(path))
        for variable in re.findall(r"(?m)^(?:export )?(\w+)=", read_text(path)):
            shell.set(variable, TOKEN)
    if text := trace.text_written(command, command.inner[0]):
        return run_here(shell, command, text)
    script = Script(path, command, arguments=command.inner[1:])
    return follow(shell, script, lambda site: run_sourced(shell, script, site))


def run_sourced(shell: Shell, script: Script, site: Site) -> str:
    text = shell.trace.script_text(script.starter, script.path)
    before = shell.state
    shell.set("BASH_SOURCE", script.path)
    if script.arguments:
        shell.set("@", pack(list(script.arguments)))
    output = shell.run_at(site, shell.parsed(WholeFile(text), script.starter, site), "")
    shell.resume(with_earlier(shell.state, before, {"BASH_SOURCE", "@"}))
    return output


def evaluate(shell: Shell, command: Command) -> str:
    text = " ".join(command.inner or command.operands) or command.site.stdin
    if command.site.windows and FETCHED in text:  # a download may be any part of an expression there
        shell.trace.add(Harm(command, "download-run"))
    return run_here(shell, command, text)


def status(shell: Shell, command: Command) -> str:
    """`true` and `false`, which scripts keep in variables."""
    outcomes = (shell.state, ended(shell.state))
    shell.resume(*(outcomes[::-1] if command.means("fails") else outcomes))
    return ""


def test(shell: Shell, command: Command) -> str:
    """`[` and `[[`. A test of known words decides the branch, and one of a file tells the other branch."""
    words = [word for word in command.operands if word != "]"]
    negated = words[:1] == ["!"]
    words = words[negated:]
    success = failure = shell.state
    truth = truth_of(words)
    if truth is True:
        failure = ended(failure)
    elif truth is False:
        success = ended(success)
    elif len(words) == 2 and words[0] in ("-e", "-f", "-s"):
        failure = knowing(failure, shell.trace.locate(command, words[1]))
    success, failure = shell.forked(success, failure)
    shell.resume(*((failure, success) if negated else (success, failure)))
    return ""


COMPARISONS = {"-eq": (0,), "-ne": (-1, 1), "-lt": (-1,), "-le": (-1, 0), "-gt": (1,), "-ge": (0, 1)}


def truth_of(words: list[str]) -> bool | None:
    """None where it can't be known."""
    if not is_known("".join(words)) or any(isinstance(word, Glob) for word in words):
        return None
    if len(words) < 2:  # as where an unquoted variable is empty
        return any(words)
    if len(words) == 2 and words[0] in ("-n", "-z"):
        return bool(words[1]) == (words[0] == "-n")
    return comparison(*words) if len(words) == 3 else None


def comparison(left: str, operator: str, right: str) -> bool | None:
    if operator in ("=", "==", "!="):
        return wildcard(right, left) == (operator != "!=")
    if operator in COMPARISONS and left.isdecimal() and right.isdecimal():
        return (float(left) > float(right)) - (float(left) < float(right)) in COMPARISONS[operator]
    return None


BUILTINS_HANDLERS = (
    change_directory, pop_directory, declare, read_variables, unset, shift, set_options, alias, trap, jump, source,
    evaluate, status, test,
)  # fmt: skip


# ======== guard/programs/cmd.py ========
"""The handler of cmd, whose language is near enough to PowerShell once it is respelt."""

# Each regex, in this order, and what takes its place.
CMD_SPELLINGS = r"""
\^|(?<![^\s&(])@                                                =>
(?<![>&])&(?!&)                                                 =>  ;
(?i)> *nul\b                                                    =>  >$null
(?i)%cd%                                                        =>  ${PWD}
%(\w+(?:\(x86\))?)%                                             =>  ${\1}
(?i)\bif +not +exist +(<WORD>)                                  =>  if (!(Test-Path \1))
(?i)\bif +exist +(<WORD>)                                       =>  if (Test-Path \1)
(?i)\bif +(?:/i +)?(?:not +)?<TEST> *<WORD>                     =>  if ()
(?i)\bfor +(?:/d +)?/r +(?:/d +)?(<WORD> +)?<LOOP>              =>  foreach ($\2 in dir \1 -Recurse -Include \3)
(?i)\bfor +/f +(?:"[^"]*" +)?%%?([a-z]) +in *\(['`](.*?)['`]\) *do\b  =>  foreach ($\1 in \2)
(?i)\bfor +/f +(?:"[^"]*" +)?<LOOP>                             =>  foreach ($\1 in type \2)
(?i)\bfor +(?:/[dl] +)?<LOOP>                                   =>  foreach ($\1 in % \2)
%%?(?:~f?)?([A-Za-z])\b                                         =>  ${\1}
<START>set +"?(\w+)=([^";&\n]*?)"? *(?=[;&\n]|$)                =>  \1 $env:\2="\3"
'                                                               =>  `'
<START>start +(?:"[^"]*" +)?(?:/\w+ +)*                         =>  \1 &
<START>(?:rem\b|::).*                                           =>  \1
<START>(?:call +|(?="[^"]*" +\w|\$\{))                          =>  \1 &
"""
# What the names between angle brackets stand for. START is where a command begins.
CMD_PARTS = table(r"""
<START>  (?im)(^|[;(){|]|&&|\belse\b)\s*
<TEST>   (?:defined|errorlevel|<WORD> *(?:==|equ|neq|[lg]eq|lss|gtr))
<LOOP>   %%?([a-z]) +in *\(([^)]*)\) *do\b
<WORD>   (?:"[^"]*"|[^\s"=]+)
""")


def cmd(shell: Shell, command: Command) -> str:
    words = [f'"{word}"' if " " in word else word for word in command.inner[1:]]
    line = " ".join(command.inner[:1] + words) or command.site.stdin
    spellings = functools.reduce(lambda text, part: text.replace(*part), CMD_PARTS.items(), CMD_SPELLINGS)
    for pattern, _, spelling in (row.partition("  =>") for row in spellings.strip().split("\n")):
        line = re.sub(pattern.rstrip(), spelling.strip(), line)
    return run_line(shell, command, line)


CMD_HANDLERS = (cmd,)


# ======== guard/programs/cmdlets.py ========
"""Handlers of PowerShell's values, filters and drives."""

TESTS = names("-eq -ne -gt -ge -lt -le -like -notlike -match -notmatch -contains -in -is -and -or -not !")
NAME_TEST = r"""(?i)\b(?:name|(extension))\s+-[ci]?(?:eq|like|in)\s+@?\(?((?:\s*(?:'[^']*'|"[^"$]*"|[\w.*]+),?)+)"""


def expression(shell: Shell, command: Command) -> str:
    """Strings are added up. Of what any other operator makes, only its origin is known."""
    text = "".join(f"{word}\n" for word in command.operands).replace(f"\n{OPERATOR}+\n", "")
    operators = {word.removeprefix(OPERATOR) for word in text.split("\n") if word.startswith(OPERATOR)}
    if not operators:
        return told(shell.trace, command, text)
    if operators <= TESTS:  # of one value they print true or false, and of many lines those that pass
        text = text.replace(TOKEN, "")
    return told(shell.trace, command, marks(text) + SOME_LINES)


def for_each(shell: Shell, command: Command) -> str:
    """Its block has run by now, and what that printed are its words. A property's name stands for the item."""
    if command.site.stdin and "{" not in command.site.typed:
        return command.site.stdin
    return told(shell.trace, command, "".join(f"{word}\n" for word in command.operands))


def where(shell: Shell, command: Command) -> str | None:
    """A test of the name narrows a listing."""
    tests = [re.search(NAME_TEST, part) for part in re.split(r"(?i)\s-x?or\s", command.site.typed)]
    if not all(tests) or re.search(r"(?i)!|-not\b", command.site.typed):
        return None
    wanted = ["*" * bool(test[1]) + name.strip(" '\"") for test in tests if test for name in test[2].split(",")]
    if ENVIRONMENT in command.site.stdin:
        return None if names_secret_variable(shell, wanted) else SOME_LINES
    lines = command.site.stdin.splitlines()
    return "".join(f"{line[:-1]}{name}\n" if line.endswith("/*") else f"{line}\n" for line in lines for name in wanted)


def names_secret_variable(shell: Shell, globs: list[str]) -> bool:
    known = secret_variables(shell.trace.world).replace("=", "").split()
    return any(is_secret_name(glob.strip("*")) or fnmatch.filter(known, glob) for glob in map(str.upper, globs))


def environment_drive(shell: Shell, command: Command) -> str | None:
    """`Env:NAME` is a variable."""
    globs = [word[4:].strip("/\\") or "*" for word in all_operands(command) if word.lower().startswith("env:")]
    if not globs:
        return None
    if not names_secret_variable(shell, globs):
        return SOME_LINES
    return shell.trace.learn(command, ENVIRONMENT if is_wild("".join(globs)) else TOKEN) + "\n"


def remove_filtered(shell: Shell, command: Command) -> str:
    for word in all_operands(command):
        for path in child_items(command, word):
            shell.trace.delete(command, path, tree=command.means("recursive"))
    return ""


def test_path(shell: Shell, command: Command) -> str:
    """Where it fails, the file is known to be missing."""
    for word in all_operands(command)[:1]:
        shell.resume(*shell.forked(shell.state, knowing(shell.state, shell.trace.locate(command, word))))
    return SOME_LINES


def robocopy(shell: Shell, command: Command) -> str:
    """It copies what one folder holds, or the files named after the two, into another."""
    if len(command.operands) < 2:
        return SOME_LINES
    source, target, *files = command.operands
    if command.has("-xd", "-xf"):  # the names that follow are left out
        files = []
    for name in files or ["*"]:
        shell.trace.change(command, f"{target}/{name}", "create")
        if command.means("mirrors"):
            shell.trace.delete(command, f"{target}/{name}", tree=True)
        if command.means("moves"):
            shell.trace.delete(command, f"{source}/{name}", "move", tree=True)
    return SOME_LINES


def new_item(shell: Shell, command: Command) -> str | None:
    """It prints what it makes."""
    use_files(shell.trace, command)
    return joined_path(shell, command)


CMDLETS_HANDLERS = (
    expression, for_each, where, environment_drive, remove_filtered, test_path, robocopy, new_item,
)  # fmt: skip


# ======== guard/programs/containers.py ========
"""Handlers of containers and Kubernetes."""


def compose_config(shell: Shell, command: Command) -> str:
    """The model is printed with the values of its variables filled in."""
    trace = shell.trace
    words = command.values("--env-file") or [".env"]
    if any(trace.world.exists(trace.locate(command, word)) for word in words):
        return trace.learn(command, ENVIRONMENT) + SOME_LINES
    return SOME_LINES


def docker_host(shell: Shell, command: Command) -> None:
    hosts = command.given("target") + values_set(shell, command.says("target-variables"))
    if not only_looks(command):
        shell.trace.add(Aim(command, "production-change", hosts))


def kubernetes(shell: Shell, command: Command) -> None:
    """The cluster is told by options, variables, the names of manifests, and else the current context."""
    trace = shell.trace
    stdin = command.site.stdin
    targets = command.given("target") + values_set(shell, command.says("target-variables"))
    targets += (word for word in command.operands if word.startswith(("ns/", "namespace/", "namespaces/")))
    if command.means("names-target"):
        targets += command.operands
    if "-" in targets:
        targets += trace.files_in(stdin) + re.findall(r"(?m)^ *namespace: *(\S+)", stdin)
    if command.means("current-context") and not values_set(shell, command.says("current-context")):
        targets.append(trace.world.current_context(kubeconfigs(shell, command)))
    trace.add(Aim(command, "kube-production", targets))


def kubeconfigs(shell: Shell, command: Command) -> list[str]:
    lists = command.values("--kubeconfig") or values_set(shell, ["KUBECONFIG"])
    return [absolute(path, command.site.cwd) for paths in lists for path in paths.split(os.pathsep) if path]


def kubernetes_delete(shell: Shell, command: Command) -> None:
    """Pods and jobs come back, or are meant to go."""
    typed = [word.partition("/")[0] for word in command.operands if "/" in word]
    kinds = typed or command.operands[: 1 + (0 in command.owners)] or ["manifest"]
    if not set(",".join(kinds).lower().split(",")) <= set(command.says("replaceable")):
        shell.trace.add(Harm(command, "cloud-delete"))


CONTAINERS_HANDLERS = (compose_config, docker_host, kubernetes, kubernetes_delete)


# ======== guard/programs/databases.py ========
"""Handlers of database clients."""


def sql(shell: Shell, command: Command) -> None:
    """Any word may be a statement, and so may the input and the files that it is told to read."""
    trace = shell.trace
    if command.means("database-file") and command.operands and is_scratch(trace, command, command.operands[0]):
        return
    words = command.operands + command.given("unlisted")
    texts = [command.site.stdin, *words, *command.given("query")]
    files = command.given("query-file") + [word for word in words if word.endswith(QUERY_FILE_ENDINGS)]
    for word in files:
        run_query_file(shell, command, command, word)
    for text in filter(None, texts):
        run_queries(shell, command, command, text)


def run_queries(shell: Shell, client: Command, command: Command, text: str) -> str:
    """The `command` is the client itself, or stands for a file that it reads."""
    trace = shell.trace
    if drops_data(text):
        at_line = command if command is client else Command([], command.site.but(line=line_that_drops(text)))
        trace.add(Harm(at_line, "database-drop", what_is_dropped(text)))
    is_unseen = text == client.site.stdin and not without_marks(text, "").strip()
    if changes_data(text) or (is_unseen and text.strip() and (FETCHED in text or not trace.files_in(text))):
        trace.add(Aim(command, "production-change", targets_of(shell, client)))
    if command is not client:
        trace.add(Quote(command.site, re.sub(SQL_COMMENT, "", text)))
    for path in trace.files_in(text):
        run_query_file(shell, client, command, path)
    for escape, _, rest in (line.strip().partition(" ") for line in text.splitlines()):
        if escape in SHELL_ESCAPES:
            run_line(shell, command, rest)
        elif escape.lower() in FILE_ESCAPES:
            run_query_file(shell, client, command, rest.strip(" ;'\""))
    return ""


def run_query_file(shell: Shell, client: Command, command: Command, word: str) -> None:
    """A file that is piped to a container lies on this machine."""
    trace = shell.trace
    local = Command([], command.site.but(host="")) if word in trace.journal.files_read else command
    if written := trace.text_written(local, word):
        note_queries(trace, command, [written])
        return
    path = trace.locate(local, word)
    text = trace.script_text(local, path)
    follow(shell, Script(path, command), lambda site: run_queries(shell, client, Command([], site), text))


def is_scratch(trace: Trace, command: Command, word: str) -> bool:
    return word == ":memory:" or trace.world.zone(trace.locate(command, word))[0] == "temp"


def redis(shell: Shell, command: Command) -> None:
    """Commands may come as input, and the keys to delete from a scan."""
    verbs = {line.lower().split()[0] for line in command.site.stdin.split("\n") if line.strip()}
    in_bulk = command.means("deletes-keys") and not is_known("".join(command.operands))
    if in_bulk or verbs & {"flushall", "flushdb"}:
        shell.trace.add(Harm(command, "database-drop"))


DATABASES_HANDLERS = (sql, redis)


# ======== guard/programs/files.py ========
"""Handlers of programs that copy, move and pack files."""


def copy(shell: Shell, command: Command) -> str:
    """The last operand is the target. If it may be an option's value, so may the one before it be."""
    operands = all_operands(command)
    for last in reversed(range(len(operands))):
        copy_files(shell.trace, command, operands[:last], operands[last], moves=command.means("moves"))
        if last not in command.owners or command.has("@last"):
            break
    return SOME_LINES


def dd(shell: Shell, command: Command) -> str:
    given = dict(word.partition("=")[::2] for word in command.operands)
    text = shell.trace.read(command, given["if"]) if "if" in given else command.site.stdin
    if "of" not in given:
        return text
    shell.trace.write(command, given["of"], text)
    return ""


def tar(shell: Shell, command: Command) -> str | None:
    """`tar czf` needs no dash."""
    trace = shell.trace
    if command.words[1:2] == command.operands[:1] and command.operands:
        return shell.run_program(shell, [command.words[0], *spelt_out(command)], command.site, None)
    archives = [word for word in command.values("-f", "--file") if word != "-"]
    if command.has("-x", "--extract", "--get"):
        return extract(trace, command, archives)
    if not command.has("-c", "--create", "-r", "--append", "-u", "--update"):
        return SOME_LINES
    text = marks(use_files(trace, command))
    for word in archives:
        trace.write(command, word, text)
    return SOME_LINES if archives else text + SOME_LINES


def extract(trace: Trace, command: Command, archives: list[str]) -> str:
    """The operands are the members that are wanted."""
    packed = "".join(trace.read(command, word) for word in archives)
    if command.has("-O", "--to-stdout"):
        return packed + "".join(trace.read(command, word) for word in command.operands)
    trace.change(command, ".", "create")
    for word in command.operands:
        trace.change(command, word, "create" if command.means("keeps-existing") else "replace")
    return ""


def spelt_out(command: Command) -> Iterator[str]:
    """The old style's letters as options, each followed by its value."""
    rest = iter(command.words[2:])
    for letter in command.words[1]:
        yield f"-{letter}"
        if command.program.takes_value(f"-{letter}"):
            yield next(rest, "")
    yield from rest


FILES_HANDLERS = (copy, dd, tar)


# ======== guard/programs/wrappers.py ========
"""Handlers of programs that run other programs."""


def unknown_program(shell: Shell, command: Command) -> None:
    """Its name is not known. Where that came from, or what it is aimed at, may still speak against it."""
    trace = shell.trace
    if FETCHED in command.words[0]:
        trace.add(Harm(command, "download-run", "Runs text that it downloads or decodes."))
    elif not run_contents(shell, command) and PIPED in command.words[0]:
        trace.add(Harm(command, "unreadable"))
    run_known_rest(shell, command)
    for word in command.operands:
        path = everything_in(trace.file_named(command, word).named)
        if trace.world.is_vital(path) or (trace.world.holds_project(path) and command.has("-r", "-R")):
            trace.add(Harm(command, "unreadable"))


def run_known_rest(shell: Shell, command: Command) -> None:
    """As in `$SUDO docker push a` and `$PYTHON -m twine upload a`: a program with subcommands follows."""
    words = command.words[2:] if command.has("-m") else command.words[1:]
    if len(words) > 1 and record_of(words[0]):
        program = program_for(words[0], windows=command.site.windows)
        if program.subrecords or any(row.form and row.key in BUILT_IN for row in program.rows):
            run_words(shell, command, words)


def image(shell: Shell, command: Command) -> None:
    """An image is often named for its entry point."""
    if command.operands and command.inner:
        run_words(shell, command, [command.operands[-1].partition(":")[0], *command.inner])


def posix_shell(shell: Shell, command: Command) -> str:
    words = command.inner
    if command.has("-c") and words:
        shell.trace.add(Wrap(command))
        return run_line(shell, command, words[0], words[1:])
    if command.has("-s") or not words:
        return run_line(shell, command, command.site.stdin)
    return hand_to(shell, command, words)


def powershell(shell: Shell, command: Command) -> str:
    if command.has("-file") and command.inner:
        return hand_to(shell, command, command.inner)
    if command.inner in ([], ["-"]):
        return run_line(shell, command, command.site.stdin)
    return run_line(shell, command, " ".join(command.inner))


def start_process(shell: Shell, command: Command) -> str:
    """The arguments are joined, and the program splits them again."""
    words = list(filter(None, all_operands(command)))
    arguments = re.findall(r'(?:"[^"]*"|\S)+', " ".join(words[1:]))
    return run_words(shell, command, words[:1] + [word.replace('"', "") for word in arguments])


def split_string(shell: Shell, command: Command) -> str:
    """`env -S`"""
    return run_line(shell, command, f"{' '.join(command.inner[:1])} {join(command.inner[1:])}")


def xargs(shell: Shell, command: Command) -> str:
    """The command is run for each item, in place of its placeholder or after its words."""
    items = items_for(command)
    if not command.has("-I", "-J", "-i", "--replace"):
        words = [as_pattern(word) for one in items for word in one.split()]
        return run_words(shell, command, (command.inner or ["echo"]) + words, stdin="")
    holder = next(iter(command.values("-I", "-J", "-i", "--replace")), "{}")
    return "".join(run_words(shell, command, substitute(command.inner, holder, one), stdin="") for one in items)


def parallel(shell: Shell, command: Command) -> str:
    """Like xargs, with a shell line, and items that may follow `:::`."""
    words = list(itertools.takewhile(":::".__ne__, command.inner))
    items = [word for word in command.inner[len(words) :] if word != ":::"] or items_for(command)
    holder = next(iter(command.values("-I")), "{}")
    line = " ".join(words)
    if not line:
        return "".join(run_line(shell, command, one) for one in items)
    if holder not in line:
        line += f" {holder}"
    return "".join(run_line(shell, command, line.replace(holder, quote(one))) for one in items)


def items_for(command: Command) -> list[str]:
    lines = PIPED if command.has("@input") else command.site.stdin or PIPED
    return [as_pattern(line) for line in lines.split("\n") if line]


def substitute(words: list[str], holder: str, value: str) -> list[str]:
    return [type(value)(word.replace(holder, value)) if holder in word else word for word in words]


def hooks_off(shell: Shell, command: Command) -> None:
    if set(values_set(shell, command.says("off-variables"))) - {"0", "false"}:
        shell.trace.add(Harm(command, "hook-config"))


WRAPPERS_HANDLERS = (
    unknown_program, image, posix_shell, powershell, start_process, split_string, xargs, parallel, hooks_off,
)  # fmt: skip


# ======== guard/programs/find.py ========
"""Handlers of find and fd."""


class Finder:
    """What find visits is a glob, `folder/**/name`, which each test since the last outer `-o` has narrowed."""

    NAME_TESTS = names("-name -iname -path -ipath -wholename -regex -iregex")
    SWITCH = "-[-HLPEXdfsx]*"  # these stand before the folders, of which BSD's `-f` names one
    ACTIONS = names("-exec -execdir -ok -okdir")
    NEUTRAL = names("-type -depth -mindepth -maxdepth -xdev -print -print0")  # these leave `find .` as wide as it was

    def __init__(self, shell: Shell, command: Command) -> None:
        words = list(itertools.dropwhile(re.compile(self.SWITCH).fullmatch, command.words[1:]))
        self.shell, self.command = shell, command
        self.folders = list(itertools.takewhile(lambda word: not word.startswith(("-", "(", "!")), words))
        self.words = iter(words[len(self.folders) :])
        self.wanted: list[str] = []
        self.anything = ["*"]  # what it finds with no test of the name: all, some (`?*`) or nothing
        self.kind = ""  # what `-type` asks for
        self.level = 0
        self.listed = ""
        self.outputs: list[str] = []

    def run(self) -> str:
        before = ""
        for word in self.words:
            self.level += (word == "(") - (word == ")")
            self.take(word, before)
            before = word
        return "".join(self.outputs) or self.listed + self.listing()

    def take(self, word: str, before: str) -> None:
        if word in self.ACTIONS:
            words = list(itertools.takewhile(lambda one: one not in (";", "+"), self.words))
            self.outputs += (run_words(self.shell, self.command, substitute(words, "{}", one)) for one in self.found())
        elif word == "-delete":
            for glob in self.found() if self.kind != "d" else ():  # of folders, only empty ones go
                self.shell.trace.delete(self.command, glob)
        elif word in ("-o", "-or") and not self.level:
            self.listed += "" if before == "-prune" else self.listing()
            self.wanted = []
            self.anything = ["?*"]
            self.kind = ""
        elif word.startswith("-"):
            self.take_test(word, before)

    def take_test(self, word: str, before: str) -> None:
        negated = before in ("!", "-not")
        if word in self.NAME_TESTS and not negated:
            self.narrow(word, next(self.words, ""), is_alternative=before in ("-o", "-or"))
        elif word == "-empty" and not negated:
            self.wanted = self.anything = []  # nothing is lost
        elif word in ("-type", "-xtype") and not negated and not self.level:
            self.kind = next(self.words, "")
        elif word not in self.NEUTRAL and self.anything:
            self.anything = ["?*"]

    def narrow(self, test: str, pattern: str, *, is_alternative: bool) -> None:
        """Tests in a row must all hold, so a name goes below a path, and otherwise the first stands for both."""
        glob = pattern.removeprefix("./").removeprefix("*/") or "*"
        if test.endswith("regex"):  # only a plain ending is understood
            ending = re.fullmatch(r"\.\*\\(\.\w+)\$?", pattern)
            glob = f"*{ending[1]}" if ending else "?*"
        if is_alternative or not self.wanted:
            self.wanted = [*self.wanted, glob]
        elif test.endswith("name"):
            self.wanted = [below_path(one, glob) or one for one in self.wanted]
        else:
            self.wanted = [below_path(glob, one) or one for one in self.wanted]

    def found(self) -> list[Glob]:
        """Links, pipes and sockets hold no work, but a system needs its own."""
        trace = self.shell.trace
        zones = (trace.world.zone(trace.locate(self.command, folder))[0] for folder in self.folders)
        holds_nothing = self.kind in ("l", "p", "s") and set(zones) <= {"project", "temp"}
        return globs_below(self.folders, self.wanted or ([] if holds_nothing else self.anything))

    def listing(self) -> str:
        return "".join(f"{glob}\n" for glob in self.found())


def below_path(path: str, name: str) -> str:
    return f"{path[:-1]}**/{name}" if path.endswith("/*") else ""


def globs_below(folders: list[str], globs: list[str]) -> list[Glob]:
    return [Glob(f"{folder.rstrip('/')}/**/{glob}") for folder in folders or ["."] for glob in globs]


def find(shell: Shell, command: Command) -> str:
    return Finder(shell, command).run()


def fd(shell: Shell, command: Command) -> str:
    parts = command.operands[:1] + command.values("-e", "--extension")
    name = "".join(f"*{part.strip('.^$')}" for part in parts).rstrip("*") + "*"
    globs = globs_below(command.operands[1:], [name])
    if not command.inner:
        return "".join(f"{glob}\n" for glob in globs)
    words = command.inner if "{}" in command.inner else [*command.inner, "{}"]
    return "".join(run_words(shell, command, substitute(words, "{}", glob)) for glob in globs)


FIND_HANDLERS = (find, fd)


# ======== guard/programs/git.py ========
"""Handlers of git."""


def git_settings(shell: Shell, command: Command) -> None:
    """A pager or an editor that is given on the same line is run on the way."""
    for key, _, line in (setting.partition("=") for setting in command.given("config")):
        if key.lower().endswith(("pager", "editor", "command", "fsmonitor", "external")):
            run_line(shell, command, line)


def git_config(shell: Shell, command: Command) -> None:
    if len(command.operands) > 1:
        shell.trace.journal.git_settings[command.operands[-2]] = command.operands[-1]


def git_alias(shell: Shell, command: Command) -> str | None:
    """A subcommand that the record does not know may be an alias."""
    if not command.inner:
        return None
    trace = shell.trace
    key = f"alias.{command.inner[0]}"
    settings = trace.journal.git_settings | dict(setting.partition("=")[::2] for setting in command.given("config"))
    meaning = (settings.get(key) or trace.world.git(trace.world.project, "config", "--get", key) or "").strip()
    if not meaning:
        return None
    line = meaning[1:] if meaning.startswith("!") else f"{quote(command.words[0])} {meaning}"
    return run_line(shell, command, f"{line} {join(command.inner[1:])}")


def rewind(trace: Trace, command: Command, revision: str, paths: Sequence[str] = (), clears: str = "") -> Rewind:
    """Note that git puts files back, and clears those that the record says and that the call has not stashed."""
    kinds = {*command.says("clears"), *clears.split()} - trace.journal.stashed.get(command.site.cwd, frozenset())
    if trace.journal.has_staged and "changed" in kinds:
        kinds.add("untracked")
    revision = trace.journal.branches_made.get(revision, "@{-1}" if revision == "-" else revision)
    effect = Rewind(command, revision, paths, list(kinds))
    effect.after = trace.journal.changes[:MAX_MATCHES]
    trace.add(effect)
    return effect


def drop_branch(trace: Trace, command: Command, branch: str, moved_to: str = "") -> None:
    made = trace.journal.branches_made
    effect = DropBranch(command, branch, moved_to)
    effect.committed_on = sorted(trace.journal.committed_on)
    effect.held_by = [made[name] for name in made if name != branch and (moved_to or name not in command.operands)]
    effect.held_by += (one for fact in command.site.facts if fact.startswith("held ") for one in fact.split()[1:])
    trace.add(effect)
    made.pop(branch, None)
    if moved_to:
        made[branch] = moved_to


def switch_branch(trace: Trace, command: Command, words: list[str]) -> None:
    """`checkout -B` and `switch -C` move a branch that is there already."""
    start = next(iter(words), trace.journal.branch)
    new = command.values("-b", "-c", "--create")
    for branch in command.given("target"):
        drop_branch(trace, command, branch, start)
    if words or command.means("clears"):
        rewind(trace, command, start)
    trace.journal.branches_made |= dict.fromkeys(new, start)
    trace.journal.branch = next(iter(command.given("target") + new + words), start)


def git_hold(shell: Shell, command: Command) -> None:
    """Where a merge or `stash apply` has succeeded, the branch or stash is no longer the only one to hold its work."""
    held = [stash_named(command)] if command.means("stashes") else command.operands
    shell.resume(knowing(shell.state, f"held {' '.join(held)}"), shell.state)


def git_abort(shell: Shell, command: Command) -> None:
    if is_known(command.site.cwd):
        rewind(shell.trace, command, "HEAD")


def git_branch(shell: Shell, command: Command) -> None:
    if "delete" in command.says("branches"):
        for branch in command.operands:
            drop_branch(shell.trace, command, branch)
    elif "rename" in command.says("branches"):
        *_, old, new = ("HEAD", "HEAD", *command.operands)
        drop_branch(shell.trace, command, new, old)
    elif command.operands and not command.means("branches"):
        branch, start, *_ = (*command.operands, shell.trace.journal.branch)
        shell.trace.journal.branches_made[branch] = start
        if command.has("-f", "--force"):
            drop_branch(shell.trace, command, branch, start)


def git_switch(shell: Shell, command: Command) -> None:
    if command.has("--orphan"):
        rewind(shell.trace, command, NO_FILES)
    else:
        switch_branch(shell.trace, command, command.operands)


def git_checkout(shell: Shell, command: Command) -> None:
    """Of paths, it overwrites them. Of a branch, it refuses to."""
    trace = shell.trace
    words, paths = command.around_dashes()
    if words and command.dashes is None and not command.has("-b", "-B") and is_pathspec(trace, command, words[0]):
        words, paths = [], words
    paths = words[1:] + paths
    if paths:
        rewind(trace, command, "".join(words[:1]), paths, "changed")
        change_paths(trace, command, paths)
    else:
        switch_branch(trace, command, words)


def is_pathspec(trace: Trace, command: Command, word: str) -> bool:
    return is_wild(word) or word.startswith((":", ".")) or trace.world.exists(trace.locate(command, word))


def change_paths(trace: Trace, command: Command, paths: list[str]) -> None:
    for path in paths:
        trace.change(command, path, "create")


def git_restore(shell: Shell, command: Command) -> None:
    default = "HEAD" if command.has("-S", "--staged") else ""
    rewind(shell.trace, command, next(iter(command.values("-s", "--source")), default), command.operands)
    change_paths(shell.trace, command, command.operands)


def git_reset(shell: Shell, command: Command) -> None:
    revision = next(iter(command.operands), "HEAD")
    rewind(shell.trace, command, revision)
    if revision != "HEAD" and command.means("clears"):
        branch = shell.trace.journal.branch
        drop_branch(shell.trace, command, branch, revision.replace("HEAD", branch))


def git_rm(shell: Shell, command: Command) -> None:
    """It removes only tracked files and, unless it is forced, only those that git holds."""
    for word in command.operands:
        shell.trace.delete(command, word, "move")
    if command.means("clears"):
        rewind(shell.trace, command, NO_FILES, command.operands)


def git_submodules(shell: Shell, command: Command) -> None:
    world = shell.trace.world
    paths = command.operands or Checkout(world, command.site.cwd).submodules() or [UNKNOWN]
    rewind(shell.trace, command, "", paths, "changed")


def git_clean(shell: Shell, command: Command) -> None:
    rewind(shell.trace, command, NO_FILES, command.operands or ["."])


def git_stash(shell: Shell, command: Command) -> None:
    trace = shell.trace
    paths = command.operands if command.verbs[-1] == "push" or command.dashes is not None else []
    effect = rewind(trace, command, "HEAD", paths)
    trace.journal.has_moved_stashes = True
    if not paths and "all" in command.says("stashes"):
        trace.journal.stashed[command.site.cwd] = effect.clears


def git_stash_drop(shell: Shell, command: Command) -> None:
    """After `apply &&`, it is as good as `pop`."""
    stash, journal = stash_named(command), shell.trace.journal
    has_popped = any(change.command.means("stashes") for change in journal.changes)
    if f"held {stash}" not in command.site.facts or journal.has_moved_stashes:
        shell.trace.add(DropStash(command, UNKNOWN if journal.has_moved_stashes or has_popped else stash))
    journal.has_moved_stashes = True


def stash_named(command: Command) -> str:
    word = next(iter(command.operands), "0")
    return f"stash@{{{word}}}" if word.isdecimal() else word


def git_worktree_remove(shell: Shell, command: Command) -> None:
    """The end of its path names a worktree too."""
    for word in command.operands:
        paths = [root for root in shell.trace.world.roots if root.endswith(f"/{word}")]
        path = paths[0] if len(paths) == 1 else shell.trace.locate(command, word)
        shell.trace.add(DropWorktree(command, path, forced=command.has("-f", "--force")))


def git_revert(shell: Shell, command: Command) -> None:
    for commits in command.operands:
        first, _, last = (commits if ".." in commits else f"{commits}^..{commits}").partition("..")
        shell.trace.add(Undo(command, last or "HEAD", first))


def git_rebase(shell: Shell, command: Command) -> None:
    """With --onto, what the old base held is left behind."""
    for base in command.values("--onto"):
        shell.trace.add(Undo(command, next(iter(command.operands), "HEAD"), base))


def git_bisect(shell: Shell, command: Command) -> None:
    for revision in command.around_dashes()[0]:
        rewind(shell.trace, command, revision)


def git_sparse_checkout(shell: Shell, command: Command) -> None:
    pathspecs = [f":/{word.lstrip('/')}".replace(":/!/", ":!").replace(":/!", ":!") for word in command.operands]
    shell.trace.add(Undo(command, "HEAD", NO_FILES, pathspecs))


GIT_HANDLERS = (
    git_settings, git_config, git_alias, git_branch, git_switch, git_checkout, git_restore, git_reset, git_rm,
    git_submodules, git_clean, git_stash, git_stash_drop, git_abort, git_hold, git_worktree_remove, git_revert,
    git_rebase, git_bisect, git_sparse_checkout,
)  # fmt: skip


# ======== guard/programs/languages.py ========
"""Handlers of the interpreters of other languages."""


def interpreter(shell: Shell, command: Command) -> str | None:
    trace = shell.trace
    words = command.inner
    code = command.given("code")
    if command.says("given") in (["code"], ["expression"]) and not code:
        code, words = words[:1], words[1:]
    if code:
        role = (command.says("operands") or ["mention"])[-1]
        read = "".join(use_file(trace, command, role, word) for word in words)
        return run_code(shell, command, "\n".join(code), words) + printed(trace, command, read)
    if words[:1] not in ([], ["-"]):
        return hand_to(shell, command, words)
    for path in trace.files_in(command.site.stdin):
        run_script_file(shell, Script(path, command, arguments=words[1:]), command)
    return run_code(shell, command, command.site.stdin, words[1:]) if command.site.stdin else None


def awk(shell: Shell, command: Command) -> None:
    for program in command.operands[:1]:
        if "system" in program:
            run_code(shell, command, program)


LANGUAGES_HANDLERS = (interpreter, awk)


# ======== guard/tasks/recipes.py ========
"""What Makefiles and justfiles have in common."""

QUIET_PREFIX = f"^[@+ \t-]*(?:{UNKNOWN}(?=[a-z]))?"  # also one that is worked out, as in `$(Q)npm`


class Target:
    """A rule of make, or a recipe of just, as it is written."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.needs: list[str] = []
        self.lines: list[tuple[int, str]] = []
        self.parameters: dict[str, str] = {}  # its own variables, each with its default
        self.is_conditional = False


class Recipe:
    """A target's lines, ready for the shell. The `chain` leads to it from the target that was asked for."""

    def __init__(self, target: Target, chain: list[str], lines: list[tuple[int, str]], *, one_shell: bool) -> None:
        self.path = target.path
        self.chain = chain
        self.is_conditional = target.is_conditional
        self.steps = [(number, re.sub(QUIET_PREFIX, "", text)) for number, text in lines]
        if one_shell:
            self.steps = [(lines[0][0], "\n".join(text for _, text in self.steps))]
        self.variables: dict[str, str] = {}  # those that it exports
        self.arguments: list[str] = []


def joined_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line and its number, with those that a backslash continues joined on."""
    first = 0
    pending: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        first = first or number
        pending.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield first, " ".join(pending)
            first = 0
            pending = []


class RecipeFile:
    """A Makefile or a justfile, with the files that it includes."""

    def __init__(self, folder: str, find: Callable[[str], list[str]], text_of: Callable[[str], str]) -> None:
        self.folder = folder
        self.find = find  # the paths that a name or a glob stands for
        self.text_of = text_of
        self.rules: dict[str, Target] = {}
        self.variables: dict[str, str] = {}
        self.exported: set[str] = set()
        self.files_read: list[str] = []
        self.done: set[str] = set()
        self.work = Budget(MAX_RECIPE_CHARS, "characters in its recipes and variables")

    def read(self, word: str) -> None:
        for path in self.find(word):
            self.work.spend(len(self.files_read))
            if path not in self.files_read:
                self.files_read.append(path)
                for included in self.read_lines(path, self.text_of(path)):
                    self.read(included)

    def read_lines(self, path: str, text: str) -> Iterator[str]:
        """Yields the files that they include."""
        raise NotImplementedError

    def recipes(self, words: list[str]) -> Iterator[Recipe]:
        """Those that these words would run, in their order."""
        raise NotImplementedError

    def is_due(self, chain: list[str], arguments: Sequence[str] = ()) -> bool:
        """Each target runs once."""
        key = " ".join([chain[-1], *arguments])
        self.work.spend(len(key) + 100 * len(chain))
        is_new = key not in self.done
        self.done.add(key)
        return is_new


# ======== guard/tasks/justfile.py ========
"""Reads a justfile into the recipes that some words would run."""

SYSTEMS = names("linux macos windows unix openbsd freebsd netbsd dragonfly android")
THIS_SYSTEM = {"win32": ["windows"], "darwin": ["macos", "unix"]}.get(sys.platform, ["linux", "unix"])


class Justfile(RecipeFile):
    VALUE = r"""'[^']*'|"[^"]*"|`[^`]*`|[\w-]*\([^()]*\)|[\w-]+"""
    ASSIGNMENT = r"(export |alias )?\s*([\w-]+)\s*:=\s*(.*)"
    HEADING = rf"@?([\w-]+)((?:\s+[+*$]*[\w-]+(?:=(?:{VALUE}))?)*)\s*:(?!=)([^#]*).*"

    def read_lines(self, path: str, text: str) -> Iterator[str]:
        target = Target(path)
        attributes = ""
        imports = []
        for number, line in joined_lines(text):
            if line[:1] in ("", " ", "\t"):
                target.lines += [(number, line)] if line.strip() else []
            elif line.startswith(("import ", "import? ")):
                imports.append(posixpath.join(posixpath.dirname(path), line.split()[-1].strip(QUOTES)))
            elif line.startswith("["):
                attributes += line
            elif not line.startswith("#"):
                systems = SYSTEMS.intersection(re.findall(r"(?<=[\[,]) *(\w+)", attributes))
                is_for_here = not systems or not systems.isdisjoint(THIS_SYSTEM)
                target = self.read_definition(path, line[:1000] if is_for_here else "")
                target.is_conditional = "confirm" in attributes
                attributes = ""
        return iter(imports)  # last, since the default recipe is this file's first

    def read_definition(self, path: str, line: str) -> Target:
        target = Target(path)
        if assignment := re.fullmatch(self.ASSIGNMENT, line):
            kind, name, value = assignment.groups()
            if kind == "alias ":
                self.variables[f"alias {name}"] = value.partition(" #")[0].strip()
            else:
                self.variables[name] = self.value(value, {})
            self.exported.update([name] if kind == "export " else ())
        elif heading := re.fullmatch(self.HEADING, line):
            self.rules[heading[1]] = target
            target.parameters = dict(re.findall(rf"([+*$]*[\w-]+)(?:=({self.VALUE}))?", heading[2]))
            target.needs = re.findall(r"\([^()]*\)|[\w-]+", heading[3])
        return target

    def value(self, expression: str, local: dict[str, str]) -> str:
        """Strings and variables, joined by `+` or `/`."""
        terms = re.findall(rf"{self.VALUE}|#.*|[^\s+]", expression)
        self.work.spend(100 * len(terms))
        if "if" in terms:
            return UNKNOWN
        return "".join(self.term(term, local) for term in terms if term[0] != "#")[:4096]

    def term(self, term: str, local: dict[str, str]) -> str:
        if term[0] == "`":
            return f"$({term.strip('`')})"
        if term[0] in QUOTES or term == "/":
            return term.strip(QUOTES)
        if (term.startswith("env") and "," in term) or term.startswith("require("):  # its default, or that program
            return term.replace("(", ",").rpartition(",")[2].strip(" )" + QUOTES)
        known = {"justfile_directory()": self.folder, "home_directory()": "$HOME", "just_executable()": "just"}
        return (known | self.variables | local).get(term, UNKNOWN)

    def recipes(self, words: list[str]) -> Iterator[Recipe]:
        """Settings come first. Then each recipe takes as many words as it has parameters."""
        settings = list(itertools.takewhile(lambda word: "=" in word, words))
        self.variables.update(word.partition("=")[::2] for word in settings)
        rest = words[len(settings) :] or list(self.rules)[:1]
        while rest and (name := self.variables.get(f"alias {rest[0]}", rest[0])) in self.rules:
            parameters = self.rules[name].parameters
            count = len(rest) if has_any("".join(parameters), "+*") else len(parameters)
            yield from self.recipes_for([name], rest[1 : count + 1])
            rest = rest[count + 1 :]

    def recipes_for(self, chain: list[str], arguments: list[str]) -> Iterator[Recipe]:
        if chain[-1] not in self.rules or not self.is_due(chain, arguments):
            return
        target = self.rules[chain[-1]]
        local = self.bound(target, arguments)
        for need in target.needs:
            name, *given = re.findall(self.VALUE, need.strip("()")) or [""]
            yield from self.recipes_for([*chain, name], [self.term(term, local) for term in given])
        if target.lines:
            yield self.recipe(target, chain, local, arguments)

    def bound(self, target: Target, arguments: list[str]) -> dict[str, str]:
        local = {}
        for place, (name, default) in enumerate(target.parameters.items()):
            given = arguments[place:] if name[0] in "+*" else arguments[place : place + 1]
            local[name.lstrip("+*$")] = " ".join(given) or self.value(default, {})
        return local

    def recipe(self, target: Target, chain: list[str], local: dict[str, str], arguments: list[str]) -> Recipe:
        first = target.lines[0][1]
        indent = first[: len(first) - len(first.lstrip())]
        field = re.compile(r"\{\{([^{}]*)\}\}")
        lines = [(at, field.sub(lambda match: self.value(match[1], local), text)) for at, text in target.lines]
        recipe = Recipe(target, chain, lines, one_shell=False)
        if first.lstrip().startswith("#!"):  # a script of its own
            recipe.steps = [(lines[0][0], "\n".join(text.removeprefix(indent) for _, text in lines))]
        recipe.variables = {name: self.variables[name] for name in self.exported} | local
        recipe.arguments = arguments
        return recipe


# ======== guard/tasks/makefile.py ========
"""Reads a Makefile into the recipes that some goals would run."""


class MakeVariables(RecipeFile):
    """Plain variables, and the few functions that recipes are built of. Any other is not known."""

    given: dict[str, str]  # those on the command line win
    environment: dict[str, str]
    undefined = ""  # what an undefined variable counts as

    def assign(self, name: str, operator: str, value: str) -> None:
        if operator == "?=" and (name in self.variables or name in self.environment):
            return
        if operator == "!=":
            value = f"$(shell {value})"
        elif operator == "+=":
            value = f"{self.variables.get(name, '')} {value}"
        elif operator != "?=" and f"({name})" in value:  # it builds on its earlier value
            value = value.replace(f"$({name})", self.variables.get(name, UNKNOWN))
        self.variables[name] = value[:MAX_SCRIPT_BYTES]

    def expand(self, text: str, local: dict[str, str], depth: int = 0) -> str:
        self.work.spend(len(text) + 20)
        if depth > MAX_NESTING:
            return UNKNOWN
        pieces = []
        at = 0
        while (start := text.find("$", at)) >= 0:
            pieces.append(text[at:start])
            at = reference_end(text, start)
            reference = text[start + 1 : at]
            inner = reference[1:-1] if len(reference) > 1 else reference
            value = "$" if reference == "$" else self.value(inner, local, depth + 1)
            pieces.append(value or UNKNOWN * text.startswith("/", at))  # an empty folder is more likely set elsewhere
        return "".join(pieces) + text[at:]

    def value(self, reference: str, local: dict[str, str], depth: int) -> str:
        function, space, rest = reference.partition(" ")
        if space and function.isalpha():
            return self.result(function, split_arguments(rest), local, depth)
        name = self.expand(reference, local, depth)
        for table in (self.given, local, self.variables):
            if name in table:
                return self.expand(table[name], local, depth)
        if name == "HOME" or is_secret_name(name):
            return f"${{{name}}}"  # the shell knows it better
        return UNKNOWN if ":" in name else self.environment.get(name, self.undefined)

    def result(self, function: str, arguments: list[str], local: dict[str, str], depth: int) -> str:
        first = self.expand(arguments[0], local, depth).strip()
        if function == "shell":
            return f"$({self.expand(','.join(arguments), local, depth)})"
        if function == "call":
            given = {str(place): self.expand(text, local, depth) for place, text in enumerate(arguments[1:], 1)}
            return self.value(first, local | given, depth)
        if function == "foreach" and len(arguments) == 3:
            items = self.expand(arguments[1], local, depth).split()
            return " ".join(self.expand(arguments[2], local | {first: one}, depth) for one in items)
        if function == "wildcard" and is_known(first):
            found = (path for glob in first.split() for path in self.find(glob) if Disk.exists(path))
            return " ".join(path.removeprefix(f"{self.folder}/") for path in found)
        return first if function in ("strip", "sort", "abspath", "realpath") else UNKNOWN


def reference_end(text: str, start: int) -> int:
    """Where the `$x`, `$(...)` or `${...}` that starts here ends."""
    opener = text[start + 1 : start + 2]
    if opener not in ("(", "{"):
        return start + 2
    level = 0
    for bracket in re.compile(r"[()]" if opener == "(" else r"[{}]").finditer(text, start):
        level += 1 if bracket[0] == opener else -1
        if not level:
            return bracket.end()
    return len(text)


def split_arguments(text: str) -> list[str]:
    """At the commas that no bracket holds."""
    arguments: list[list[str]] = [[]]
    level = 0
    for piece in text.split(","):
        arguments[-1].append(piece)
        level += piece.count("(") - piece.count(")")
        if level <= 0:
            arguments.append([])
    return [",".join(pieces) for pieces in arguments if pieces]


class Makefile(MakeVariables):
    ASSIGNMENT = r"((?:export |override )*) *([^\s:#=]+?)\s*(:{0,3}=|[?+!]=)\s*(.*)"

    def start(self, given: dict[str, str], environment: dict[str, str]) -> None:
        self.given, self.environment = given, environment
        self.variables = {"MAKE": "make", "CURDIR": self.folder, "PWD": self.folder, "RM": "rm -f"}
        self.exported = set(given)
        self.conditions: list[list[bool | None]] = []  # for each open `if`, whether each branch so far is taken
        self.current: list[Target] = []  # those that the next line of a recipe belongs to

    def read_lines(self, path: str, text: str) -> Iterator[str]:
        if not text:
            self.undefined = UNKNOWN  # it may well define them
        lines = joined_lines(text)
        for number, line in lines:
            yield from self.read_line(path, number, line, lines)

    def read_line(self, path: str, number: int, line: str, rest: Iterator[tuple[int, str]]) -> list[str]:
        """Returns the files that the line includes."""
        if line.startswith("\t") and self.current:
            self.add_step(path, number, line[1:])
            return []
        line = line.partition("#")[0].strip()
        word, _, text = line.replace("\t", " ").partition(" ")
        if word in ("ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"):
            self.read_condition(word, text.strip())
        elif word == "define":
            body = itertools.takewhile(lambda one: one.strip() != "endef", (one for _, one in rest))
            self.variables[text.strip(" :=")] = "\n".join(one.lstrip("@-\t ") for one in body)
        elif self.is_skipped():
            return []
        elif word in ("include", "-include", "sinclude"):
            return self.expand(text, {}).split()
        elif line:
            self.read_definition(path, number, line)
        return []

    def is_skipped(self) -> bool:
        return any(branches[-1] is False for branches in self.conditions)

    def read_condition(self, word: str, text: str) -> None:
        if word == "endif":
            del self.conditions[-1:]
        elif word != "else":
            self.conditions.append([self.holds(word, text)])
        elif self.conditions:
            earlier = self.conditions[-1]
            holds = self.holds(*text.partition(" ")[::2]) if text else True
            earlier.append(False if True in earlier else None if holds and None in earlier else holds)

    def holds(self, test: str, text: str) -> bool | None:
        """None where it can't be known."""
        sides = [f"$({text})", ""] if test.endswith("def") else split_arguments(text[1:-1])
        values = [self.expand(side, {}).strip() for side in sides]
        if len(values) != 2 or has_any("".join(values), "$" + UNKNOWN):
            return None
        return (values[0] == values[1]) == (test in ("ifeq", "ifndef"))

    def read_definition(self, path: str, number: int, line: str) -> None:
        self.current = []
        if assignment := re.fullmatch(self.ASSIGNMENT, line):
            self.assign(*assignment.groups()[1:])
            self.exported.update([assignment[2]] if "export" in assignment[1] else ())
        elif line.startswith("export "):
            self.exported.update(line.split()[1:])
        elif ":" in line:
            self.read_rule(path, number, line)

    def read_rule(self, path: str, number: int, line: str) -> None:
        head, _, step = line.partition(";")
        goals, _, needs = head.partition(":")
        own = re.fullmatch(self.ASSIGNMENT, needs.strip())
        for name in self.expand(goals, {}).split():
            target = self.rules.setdefault(name, Target(path))
            self.current.append(target)
            if own:
                target.parameters[own[2]] = own[4]
                self.exported.update([own[2]] if "export" in own[1] else ())
            else:
                target.needs.append(needs.lstrip(":"))
        if step:
            self.add_step(path, number, step)

    def add_step(self, path: str, number: int, text: str) -> None:
        self.work.spend(10 * len(self.current))
        for target in () if self.is_skipped() else self.current:
            target.path = path
            target.lines.append((number, text))
            target.is_conditional |= any(branches[-1] is None for branches in self.conditions)

    def recipes(self, words: list[str]) -> Iterator[Recipe]:
        first = next((name for name in self.rules if not has_any(name[0], ".%")), "")
        goals = [word for word in words if "=" not in word]
        self.variables["MAKECMDGOALS"] = " ".join(goals)
        for goal in goals or self.expand(self.variables.get(".DEFAULT_GOAL", first), {}).split():
            yield from self.recipes_for([goal], {})

    def recipes_for(self, chain: list[str], inherited: dict[str, str]) -> Iterator[Recipe]:
        name = chain[-1]
        for target, stem in self.targets_for(name) if self.is_due(chain) else ():
            local = inherited | target.parameters
            needs = self.expand(" ".join(target.needs), local).replace("%", stem).replace("|", " ").split()
            for need in needs:
                yield from self.recipes_for([*chain, need], local)
            if target.lines:
                automatic = {"@": name, "*": stem, "<": "".join(needs[:1]), "^": " ".join(needs)}
                yield self.recipe(target, chain, local | automatic)

    def targets_for(self, name: str) -> list[tuple[Target, str]]:
        """Its own rule and, if that has no lines, the first pattern rule that fits. Each with what `%` stands for."""
        found = [(self.rules[name], "")] if name in self.rules else []
        if found and found[0][0].lines:
            return found
        self.work.spend(len(self.rules) // 10)
        for pattern in (pattern for pattern in self.rules if "%" in pattern and (pattern != "%" or not found)):
            start, _, end = pattern.partition("%")
            if wildcard(f"{start}*{end}", name):
                return [*found, (self.rules[pattern], name.removeprefix(start).removesuffix(end))]
        return found

    def recipe(self, target: Target, chain: list[str], local: dict[str, str]) -> Recipe:
        lines = [(number, self.expand(text, local)) for number, text in target.lines]
        recipe = Recipe(target, chain, lines, one_shell=".ONESHELL" in self.rules)
        recipe.variables = {name: self.value(name, local, 0) for name in sorted(self.exported)}
        return recipe


# ======== guard/programs/task_runners.py ========
"""Handlers of package managers, make and just."""


def package_script(shell: Shell, command: Command) -> str | None:
    """Run a script of package.json, with its `pre` and `post`, in each package that is meant."""
    wanted, arguments = scripts_named(command)
    entries: list[Script] = []
    for path in manifests_for(shell.trace, command):
        scripts = scripts_in(manifest_at(shell.trace.world, path))
        known = [*scripts, *command.says("scripts")]
        for name in dict.fromkeys(one for glob in wanted for one in fnmatch.filter(known, glob)):
            steps = {f"pre{name}": [], name: arguments, f"post{name}": []}
            if command.means("no-pre-or-post"):
                steps = {name: arguments}
            entries += (Script(path, command, entry, steps[entry]) for entry in steps if entry in scripts)
    return "".join(run_package_entry(shell, script) for script in entries) if entries else None


def scripts_named(command: Command) -> tuple[list[str], list[str]]:
    """The scripts that a command asks for, and the arguments that it passes on."""
    words = [word for word in command.operands + command.inner if word != "--"]
    if command.means("each-is-a-script"):
        return [word for text in words for word in text.split()[:1]], []
    if command.says("scripts") == ["(after-colon)"]:
        return [command.words[0].partition(":")[2]], words
    if command.means("scripts"):
        return command.says("scripts"), words
    return words[:1], words[1:]


def manifests_for(trace: Trace, command: Command) -> list[str]:
    world = trace.world
    cwd = trace.locate(command, ".")
    filters = command.given("workspace")
    if command.site.host:
        return []
    if filters or command.means("all-workspaces"):
        return [path for path in monorepo(world, cwd)[1] if is_picked(path, filters or ["*"], cwd, world)]
    root = monorepo(world, cwd)[0] if command.means("at-the-root") else ""
    path = nearest_file(world, root or cwd, ["package.json"])
    if path and not manifest_at(world, path):
        trace.script_text(command, path)  # which notes a limit
        trace.add(Skip(command, path, "it is not a JSON object"))
    return [path] if path else []


def is_picked(manifest: str, filters: list[str], cwd: str, world: World) -> bool:
    """A filter is a package's name or folder. What depends on it, or has changed, may be any package."""
    name = str(manifest_at(world, manifest).get("name"))
    for text in filters:
        glob = text.replace("...", "").strip("^{}")
        if has_any(glob[:1], "[!") or wildcard(glob, name) or wildcard(glob, name.rpartition("/")[2]):
            return True
        if covers(posixpath.normpath(absolute(glob, cwd)), manifest):
            return True
    return False


def run_package_entry(shell: Shell, script: Script) -> str:
    line = f"{scripts_in(manifest_at(shell.trace.world, script.path))[script.entry]} {join(script.arguments)}"
    here = {"cwd": posixpath.dirname(script.path), "windows": False}
    return follow(shell, script, lambda site: run_steps(shell, site.but(**here), [(0, line)], {"npm_execpath": "npm"}))


def in_workspaces(shell: Shell, command: Command) -> str:
    """As in `yarn workspace web build`: the program runs again in the package that is named, or in each."""
    world = shell.trace.world
    cwd = command.site.cwd
    picked = [path for path in monorepo(world, cwd)[1] if is_picked(path, command.operands or ["*"], cwd, world)]
    folders = [posixpath.dirname(path) for path in picked] or [cwd]
    shell.trace.add(Wrap(command))
    words = [command.words[0], *command.inner]
    return "".join(shell.run_program(shell, words, command.site.but(cwd=folder), None) for folder in folders)


def make(shell: Shell, command: Command) -> None:
    given = dict(word.split("=", 1) for word in command.operands if "=" in word)
    makefile = Makefile(shell.trace.locate(command, "."), *file_access(shell.trace, command))
    makefile.start(given, shell.trace.world.environment | exported_values(shell))
    usual = nearest_file(shell.trace.world, makefile.folder, command.says("usual-files"), above_too=False)
    run_recipes(shell, command, makefile, command.given("recipe-file") or [usual])


def just(shell: Shell, command: Command) -> None:
    trace = shell.trace
    usual = nearest_file(trace.world, trace.locate(command, "."), command.says("usual-files"))
    paths = command.given("recipe-file") or [usual]
    folder = command.site.cwd if command.has("@chdir") else posixpath.dirname(trace.locate(command, paths[0]))
    run_recipes(shell, command, Justfile(folder, *file_access(trace, command)), paths)


def file_access(trace: Trace, command: Command) -> tuple[Callable[[str], list[str]], Callable[[str], str]]:
    def find(word: str) -> list[str]:
        return [file.path for file in trace.files_named(command, as_pattern(word)) if not isinstance(file.path, Glob)]

    return find, functools.partial(trace.script_text, command)


def run_recipes(shell: Shell, command: Command, file: RecipeFile, paths: list[str]) -> None:
    try:
        for path in paths:
            file.read(path)
        typed = [word for word in command.operands if word not in file.rules]
        for recipe in file.recipes(command.operands):
            script = Script(recipe.path, command, recipe.chain[-1], typed)
            script.purpose = " ".join(recipe.chain)
            shell.trace.show(follow(shell, script, functools.partial(run_recipe, shell, recipe, file.folder)))
    except LimitError as error:
        shell.trace.effects += (PastLimit(Script(path, command), f"it has {error}") for path in file.files_read)


def run_recipe(shell: Shell, recipe: Recipe, folder: str, site: Site) -> str:
    site = site.but(cwd=folder, windows=False, facts=site.facts + (CONDITION,) * recipe.is_conditional)
    first_line, text = recipe.steps[0]
    reader = reader_of("", text, site) if text.startswith("#!") else None
    if reader and "interpreter" in reader.says("handler"):
        return run_code(shell, reader, "\n" * (first_line - 1) + text, site=site)
    return run_steps(shell, site, recipe.steps, recipe.variables, recipe.arguments)


TASK_RUNNERS_HANDLERS = (package_script, in_workspaces, make, just)


# ======== guard/programs/interpreter.py ========
"""Carries out a program's record: notes what the command does, and returns what it prints."""

FAMILIES = (
    ADMIN_HANDLERS, BUILTINS_HANDLERS, CMD_HANDLERS, CMDLETS_HANDLERS, CONTAINERS_HANDLERS, DATABASES_HANDLERS,
    FILES_HANDLERS, FIND_HANDLERS, GIT_HANDLERS, GREP_HANDLERS, LANGUAGES_HANDLERS, NETWORK_HANDLERS, OUTPUT_HANDLERS,
    TASK_RUNNERS_HANDLERS, WRAPPERS_HANDLERS,
)  # fmt: skip
# A record may name any of these. One that returns None leaves the rest of the work to the interpreter.
HANDLERS: dict[str, Callable[[Shell, Command], str | None]] = {one.__name__: one for one in itertools.chain(*FAMILIES)}


def run_program(shell: Shell, words: list[str], site: Site, reader: Command | None) -> str:
    """With a `reader`, the first word is a file that this shell or interpreter was given."""
    commands = parse(words, site)
    output = ""
    for command in commands:
        shell.trace.add(Run(command))
        output += SOME_LINES if is_harmless(command) else interpret(shell, command)
    if reader or has_any(words[0], "/\\") or words[0].endswith(tuple(SCRIPT_ENDINGS)):
        output += run_file(shell, commands[0], reader)
    return output


def is_harmless(command: Command) -> bool:
    """Help, a dry run, or a subcommand that only renders."""
    is_dry_run = command.has("@dry-run") and not command.has("--no-dry-run")
    return is_dry_run or command.has("--help") or command.means("harmless")


def interpret(shell: Shell, command: Command) -> str:
    """Note all that the record says a command does, and return what it prints."""
    note_meanings(shell, command)
    for name in command.says("also"):
        HANDLERS[name](shell, command)
    output = "".join(run_line(shell, command, line) for line in lines_in_options(shell, command))
    for way in (*map(HANDLERS.__getitem__, command.says("handler")), run_inner):
        if (result := way(shell, command)) is not None:
            return output + result
    return output + printed(shell.trace, command, use_files(shell.trace, command))


def note_meanings(shell: Shell, command: Command) -> None:
    trace = shell.trace
    trace.effects += (Harm(command, rule) for rule in command.facts if rule in BUILT_IN)
    note_queries(trace, command, command.given("query"))
    note_files_used(trace, command)
    note_for_later(trace, command)
    if command.means("changes-target"):
        aim(shell, command)
    elif command.site.targets and not only_looks(command):
        trace.add(Aim(command, "production-change", list(command.site.targets)))


def note_files_used(trace: Trace, command: Command) -> None:
    """Where the value of such an option is a file, it is read, and not shown."""
    for word in command.values("@target", "@query-file", "@recipe-file", "@pattern-file"):
        files = trace.files_named(command, word)
        trace.effects += (Read(command, file) for file in files if trace.world.is_file(file.path))


def note_for_later(trace: Trace, command: Command) -> None:
    """What a command changes bears on those after it."""
    if command.means("edits-files") or command.means("unstages"):
        trace.journal.note_changes([Run(command)])
    trace.journal.has_checked |= command.means("checks-variables")
    trace.journal.has_staged |= command.means("stages")
    if command.means("commits"):
        trace.journal.committed_on.add(trace.journal.branch)
    if command.means("makes-folders"):
        parts = (part for word in command.words[1:] for part in word.split("/"))
        trace.journal.folders_made.update(part.removesuffix(".git") for part in parts)


def lines_in_options(shell: Shell, command: Command) -> list[str]:
    """The shell lines that a command is given in options, or in variables that this call exports."""
    variables = shell.exported.intersection(command.says("variables"))
    return command.given("shell") + [line for name in sorted(variables) for line in shell.lookup(name)]


# ======== guard/tools/lines.py ========
"""A command line in a tool's input."""


def read_line(trace: Trace, line: str, site: Site) -> None:
    trace.journal.lines.add(line)
    trace.show(Shell(trace, site, run_program).run_script(line, trace.call))


# ======== guard/tools/other.py ========
"""A call of any other tool, as effects."""

FOLDER_FIELDS = ("cwd", "workdir", "workingdirectory")
PATH_FIELDS = names("path paths file files filename filepath filepaths source destination directory uri")
FILE_VERBS = kinds("""
edit          write edit create append update replace insert save patch put push modify add apply set
delete-tree   delete remove rm
move          move rename
copy          copy
name          list tree info stat exists glob find
""")


TOOL_VERBS = kinds("""
cloud-delete  delete destroy remove drop purge terminate wipe erase truncate rm del uninstall flushall flushdb
git-push      push merge
publish       publish deploy unpublish
""")
# What these name comes back, or was never stored.
NO_LOSS = names("""browser playwright puppeteer chrome devtools cookie cookies tab tabs label labels reaction reactions
    assignee assignees reviewer reviewers watcher breakpoint breakpoints watch highlight selection filter route listener
    cache pending sub preview dry star bookmark cells notification subscription""")
DATABASE_WORDS = ("sql", "postgres", "database", "db", "bigquery", "snowflake", "clickhouse", "supabase", "neon")
TARGET_FIELDS = names("profile project projectid projectref environment env stage host hostname database cluster app")
CLUSTER_FIELDS = ("context", "namespace")
WRITINGS = names("issue issues ticket task comment page message document")  # their `project` is no environment


def read_other_tool(trace: Trace) -> None:
    all_fields = [{key.lower().replace("_", ""): found[key] for key in found} for found in objects(trace.request.given)]
    for fields in all_fields:
        read_command_fields(trace, fields)
        read_path_fields(trace, fields)
    if "patch" in trace.request.tool.lower():
        read_patch(trace)
    if has_any(trace.request.tool, "_:"):  # the client's own tools are named like `CronDelete`
        read_tool_verb(trace, all_fields)


def tool_words(trace: Trace) -> list[str]:
    """From its verb on: `mcp__aws__s3_delete_bucket` is delete, bucket. Some tools take the verb as a field."""
    name = trace.request.tool.replace(":", "__").rpartition("__")[2]
    actions = strings([trace.request.given.get(key) for key in ("action", "operation", "operation_name", "method")])
    words = verb_parts("-".join([*(action[:40] for action in actions), name.removeprefix("merge_request_")]))
    verbs = {*READING_VERBS.split(), *OTHER_VERBS.split(), *TOOL_VERBS}
    return list(itertools.dropwhile(lambda word: word not in verbs, words))


def read_tool_verb(trace: Trace, all_fields: list[Json]) -> None:
    verb, *nouns = tool_words(trace) or [""]
    queries = queries_in(trace.request.tool.lower(), all_fields)
    note_queries(trace, trace.call, queries)
    telling = [*nouns[:1], *nouns[-1:], *verb_parts(trace.request.tool)[:3]]
    if not NO_LOSS.isdisjoint(telling) or all_fields[0].get("dryrun") is True:
        return
    for rule in rules_for_verb(trace, verb, all_fields[0]):
        trace.add(Harm(trace.call, rule, f"{trace.request.tool} would {' '.join([verb, *nouns])}."))
    if any(word in trace.request.tool.lower() for word in ("kube", "k8s", "helm")):
        trace.add(Aim(trace.call, "kube-production", fields_among(all_fields, CLUSTER_FIELDS)))
    if tool_changes_things(verb, nouns, queries):
        trace.add(Aim(trace.call, "production-change", [trace.request.tool, *fields_among(all_fields, TARGET_FIELDS)]))


def queries_in(tool: str, all_fields: list[Json]) -> list[str]:
    """To any but a database's tool, a `query` is prose."""
    keys = {key for key in itertools.chain(*all_fields) if key.endswith(("sql", "statement", "statements", "cypher"))}
    if "search" not in tool and (tool.endswith("query") or any(word in tool for word in DATABASE_WORDS)):
        keys |= {"query", "queries"}
    return fields_among(all_fields, keys)


def tool_changes_things(verb: str, nouns: list[str], queries: list[str]) -> bool:
    if queries:
        return any(map(changes_data, queries))
    return verb not in ("", *READING_VERBS.split()) and WRITINGS.isdisjoint(nouns)


def rules_for_verb(trace: Trace, verb: str, fields: Json) -> list[str]:
    if verb == "push" and fields.get("force") is True:
        return ["git-force-push"]
    if verb == "reset" and trace.request.tool.endswith(("branch", "database")):
        return ["database-drop"]
    if verb in ("update", "set", "edit") and (fields.get("private") is False or fields.get("visibility") == "public"):
        return ["publish"]
    if FILE_VERBS.get(verb) == "edit" and {"repo", "branch", "content"} <= fields.keys():  # it commits on the remote
        return ["git-push"]
    return [TOOL_VERBS[verb]] if verb in TOOL_VERBS and not is_on_local_files(trace, fields) else []


def fields_among(all_fields: list[Json], keys: Iterable[str]) -> list[str]:
    return list(strings([fields.get(key) for fields in all_fields for key in keys]))


def is_on_local_files(trace: Trace, fields: Json) -> bool:
    """A cookie has a path too, and so has a file in a repository or a bucket somewhere else."""
    server, _, name = trace.request.tool.lower().rpartition("__")
    paths = [trace.locate(trace.call, trace.world.from_home(path)) for path in paths_in(fields)]
    if not paths or not fields.keys().isdisjoint(("owner", "repo", "repository", "bucket", "projectid")):
        return False
    if not server or "file" in server or server.endswith("fs"):
        return True
    return any(word in name for word in ("file", "dir", "folder")) and any(map(trace.world.exists, paths))


def read_command_fields(trace: Trace, fields: Json) -> None:
    folders = [trace.world.from_home(folder) for folder in fields_among([fields], FOLDER_FIELDS) if folder]
    line = next((fields[key] for key in fields if key.endswith(("command", "cmd", "commandline"))), None)
    site = trace.call.site.but(windows="powershell" in trace.request.tool.lower())
    if isinstance(line, list):
        line = join(strings(line))
    for text in strings([line, fields.get("commands")]):
        trace.journal.lines.add(text)
        read_line(trace, f"{text} {join(strings(fields.get('args')))}", site_after(folders[:1], site))


def read_path_fields(trace: Trace, fields: Json) -> None:
    paths = [trace.world.from_home(path.removeprefix("file://")) for path in paths_in(fields)]
    role = file_role(trace.request.tool)
    if role == "delete-tree" and not is_on_local_files(trace, fields):
        return
    if role in ("move", "copy") and paths:
        copy_files(trace, trace.call, paths[:-1], paths[-1], moves=role == "move")
        return
    for path in paths:
        trace.show(use_file(trace, trace.call, role, path))


def read_patch(trace: Trace) -> None:
    """Other agents name the files inside the patch."""
    headers = re.compile(r"(?m)^\*\*\* (Add File|Update File|Delete File|Move to): ([^\r\n]+)")
    for text in strings(trace.request.given):
        for action, path in headers.findall(text):
            use_file(trace, trace.call, "delete" if action == "Delete File" else "edit", path)


def paths_in(fields: Json) -> Iterator[str]:
    """A destination comes last."""
    for key in sorted(fields, key=lambda key: key.startswith(("dest", "target", "new", "to"))):
        if key in PATH_FIELDS or key.endswith("path") or str(fields[key]).startswith("file://"):
            yield from strings(fields[key])


def file_role(tool: str) -> str:
    """What the verb in a tool's name says that it does with a path."""
    verbs = verb_parts(tool.rpartition("__")[2])
    return next((FILE_VERBS[verb] for verb in verbs if verb in FILE_VERBS), "read")


# ======== guard/tools/client.py ========
"""A call of one of the client's own tools, as effects."""

PATH_TOOLS = {"Read": "read", "Write": "edit", "Edit": "edit", "MultiEdit": "edit", "NotebookEdit": "edit"}
PATH_FIELD_NAMES = ("file_path", "notebook_path", "path", "filePath", "target_file")  # the last are other agents'


def trace_call(event: Json, world: World) -> Trace:
    trace = Trace(Request(event), world)
    try:
        read_tool(trace)
    except UnreadableError as error:
        trace.give_up(trace.call, str(error))
    except RecursionError:
        trace.give_up(trace.call, "commands start each other without end")
    return trace


def read_tool(trace: Trace) -> None:
    tool = trace.request.tool
    if tool == "Monitor" and "command" not in trace.request.given:
        return  # it watches a socket
    if tool in SHELL_TOOLS:
        read_line(trace, field(trace, "command"), trace.call.site.but(windows=tool == "PowerShell"))
    elif tool in PATH_TOOLS:
        path = field(trace, next(filter(trace.request.given.__contains__, PATH_FIELD_NAMES), "file_path"))
        trace.show(use_file(trace, trace.call, PATH_TOOLS[tool], trace.world.from_home(path)))
    elif tool == "Grep" and "pattern" in trace.request.given:
        read_grep(trace)
    elif tool == "ExitWorktree":
        read_exit_worktree(trace)
    else:
        read_other_tool(trace)


def field(trace: Trace, name: str, default: str | None = None) -> str:
    value = trace.request.given.get(name)
    if value is None:
        value = default
    if not isinstance(value, str):
        raise GuardError(f"the tool's {name} is not a string")
    return value


def read_grep(trace: Trace) -> None:
    pattern = python_regex(field(trace, "pattern"), "extended")
    search = Search([pattern], ignore_case=bool(trace.request.given.get("-i")))
    search.wanted, search.unwanted = name_globs([field(trace, "glob", "")])
    search.skips = ("ignored",)
    found = trace.search(trace.call, trace.world.from_home(field(trace, "path", "") or "."), search)
    if trace.request.given.get("output_mode") == "content":
        trace.show(found)


def read_exit_worktree(trace: Trace) -> None:
    """Unless it is told to discard them, the client refuses to remove changes. The branch goes too."""
    forced = bool(trace.request.given.get("discard_changes"))
    if trace.request.given.get("action") == "remove":
        trace.add(DropWorktree(trace.call, trace.world.checkout(trace.call.site.cwd), forced=forced))
        trace.effects += [DropBranch(trace.call, "HEAD")] if forced else []


# ======== guard/commands/common.py ========
"""What the commands have in common."""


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


# ======== guard/commands/approve.py ========
"""`approve` and `revoke`."""


def has_terminal() -> bool:
    """On Windows, NUL passes for a terminal too. Only a console has a mode."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(0))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return os.isatty(0)


def require_approvable(given: Namespace, policy: Policy) -> None:
    rule = policy.by_id.get(given.rule)
    if not rule:
        raise GuardError(f'there is no rule "{given.rule}".{nearest(given.rule, policy.by_id)}')
    if not rule.can_be_approved:
        raise GuardError(f'{rule.id} does not ask, and has no "unless_approved", so it can\'t be approved')
    is_reference = re.fullmatch(r"[\w#][\w#./:-]{0,99}", given.ref) and given.ref != "TICKET"
    if not is_reference and (given.ref or rule.needs_reference):
        raise GuardError("--ref takes your own change or ticket, as in CHG-123, with no spaces")
    if rule.is_locked and seconds_in(given.duration) > LOCKED_APPROVAL_SECONDS:
        raise GuardError(f"{rule.id} is locked, so it can be approved for a day at most")


def approve(given: Namespace, policy: Policy, _: World) -> None:
    """lift one rule for a while; for a person, in their own terminal"""
    if "CLAUDE_CODE_CHILD_SESSION" in os.environ or not has_terminal():  # an editor's terminal has CLAUDECODE too
        raise GuardError("only a person can approve, in their own terminal and outside Claude Code")
    require_approvable(given, policy)
    until = time.time() + seconds_in(given.duration)
    stamp = utc_stamp(until)
    terms = {"rule": given.rule, "ref": given.ref, "until": stamp}
    append_log("guard", {"event": "Approval", "id": os.urandom(8).hex()}, terms, layers_of(policy))
    path = approval_file(given.rule)
    private_folder(os.path.dirname(path))
    replace_file(path, json.dumps({"until": until, "ref": given.ref}).encode())
    say(f"{given.rule} is approved until {stamp}. To end it sooner: guard.py revoke {given.rule}")


def revoke(given: Namespace, policy: object, world: World) -> None:
    """end an approval now"""
    if not fault_in(given.rule, "id") and approval_of(world, given.rule):
        os.remove(approval_file(given.rule))
        append_log("guard", {"event": "Revocation", "id": os.urandom(8).hex()}, {"rule": given.rule}, layers_of(policy))
        say(f"The approval of {given.rule} is revoked.")
    else:
        say(f"{given.rule} has no approval to revoke.")


# ======== common/deadline.py ========
"""Ends work that takes too long."""


def set_deadline(seconds: int, error: Exception) -> None:
    """A thread can't interrupt a regex, and a signal can. On Windows it exits 1; the wiring does the rest."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
        return

    def expire(*_: object) -> NoReturn:
        raise error

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(seconds)


# ======== common/client_modes.py ========
"""When the client shows nobody a question."""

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


# ======== guard/verdict.py ========
"""The rules that a call meets, and what is said of each."""


class Hit:
    """A rule that a call meets. The outcome is the rule's action, `observed`, `lifted` by an approval, or `unasked`."""

    def __init__(self, rule: Rule, outcome: str, stake: str = "", way_on: str = "") -> None:
        self.rule, self.outcome = rule, outcome
        self.stake, self.way_on = stake, way_on
        self.would = outcome  # if the rule were not on trial

    def reason(self, attended: str = "") -> str:
        """A person reads a question and the model a denial, and the screen shows about two lines.

        The client says "1" if somebody attends, and "0" if the model gets the questions too. Another may say nothing.
        """
        rule, why = self.rule, self.rule.reason
        if attended == "1" and self.outcome in ("ask", "unasked") and why == BUILT_IN.get(rule.id):
            why = why.partition(". ")[0] + "."  # the rest is advice for the model
        sentences = [f"[{rule.id}]", printable(without_marks(self.stake, "<unknown>")), why, self.way_on]
        said = " ".join(filter(None, [*sentences, rule.owner and f"Owner: {rule.owner}."]))
        if rule.unless_approved and self.outcome == "deny":
            return f"{said} {NOBODY_THERE}" if attended == "0" else f"{approve_line(rule)}\n{said} {ONLY_A_PERSON}"
        return said


NOBODY_THERE = "It needs a person's approval, and nobody attends this run."
ONLY_A_PERSON = "Only a person can approve it: ask them to run the line above in their own terminal, with their TICKET."


def approve_line(rule: Rule) -> str:
    """It works from any folder."""
    python = "python3" if os.path.basename(sys.executable).startswith("python3") else sys.executable
    words = [python, os.path.join(HERE, "guard.py"), "approve", rule.id, "--for", "15m"]
    if is_central():
        words += ("--project", way_down()[-1])
    if rule.needs_reference:
        words += ("--ref", "TICKET")
    spelt = (word.replace(os.sep, "/") for word in words)
    return printable(" ".join(quote(word) if re.search(r"(?a)[^\w/.:-]", word) else word for word in spelt))


class Verdict:
    """What the rules make of one tool call. Beside a denial, no question is asked."""

    def __init__(self, hits: list[Hit]) -> None:
        outcomes = {hit.outcome for hit in hits}
        self.hits = hits
        self.decision = "pass"
        if "deny" in outcomes:
            self.decision = "deny"
            self.hits = [hit for hit in hits if hit.outcome != "ask"]
        elif outcomes & {"ask", "unasked"}:
            self.decision = "ask"

    def outcomes(self) -> dict[str, str]:
        return {hit.rule.id: hit.outcome for hit in self.hits}

    def reasons(self, *outcomes: str, attended: str = "") -> str:
        return "\n".join(hit.reason(attended) for hit in self.hits if hit.outcome in outcomes)

    def hint(self) -> str:
        """How to be spared a question that stands alone. Nobody is advised to leave the hooks open to change."""
        asking = [hit.rule for hit in self.hits if hit.outcome == "ask"]
        if len(asking) != 1 or not asking[0].can_be_approved or asking[0].id == "hook-config":
            return ""
        return f"\nTo stop being asked for a while, run in your own terminal: {approve_line(asking[0])}"


# ======== guard/decide.py ========
"""From a call's effects to the strictest answer of the rules."""


def decide(trace: Trace, rules: list[Rule], *, approvals: bool = True) -> Verdict:
    hits = []
    for rule in rules:
        if causes := rule.action != "off" and rule.causes(trace):
            hits.append(hit := Hit(rule, outcome_of(rule, causes), stake_of(causes, trace.world)))
            if approvals and rule.is_approved(trace.world):
                hit.outcome = "lifted"
            elif rule.observe:
                hit.outcome = "observed"
    verdict = Verdict(hits)
    if verdict.decision == "ask" and drops_questions(trace):
        return Verdict([without_question(hit, trace.request.mode) for hit in hits])
    return verdict


def outcome_of(rule: Rule, causes: list[Cause]) -> str:
    """In a script, a denial that hangs on a condition which can't be known is a question."""
    if rule.action == "deny" and all(cause.command.site.is_conditional() for cause in causes):
        return "ask"
    return rule.action


HOW_TO_GO_ON = """In {mode} mode the user would not be asked, because this call writes a path that the client \
protects. If the question is about something else, do that in a call of its own. Otherwise ask the user to leave that \
mode or to make the change by hand."""


def drops_questions(trace: Trace) -> bool:
    if trace.request.mode not in UNASKING_MODES:
        return False
    touches = (effect for effect in trace.effects if isinstance(effect, Touch))
    changes = (one for one in touches if not isinstance(one, Read) or one.command.means("looks-like-a-write"))
    return any(client_protects(change.named) or client_protects(change.path) for change in changes)


def without_question(hit: Hit, mode: str) -> Hit:
    if hit.outcome != "ask":
        return hit
    return Hit(hit.rule, "deny", hit.stake, HOW_TO_GO_ON.format(mode=UNASKING_MODES[mode]))


# ======== guard/commands/explain.py ========
"""`explain`, `rules` and `check`."""


def explain(given: Namespace, policy: Policy, world: World) -> None:
    """show the commands and paths in a tool call, and the decision"""
    if given.tool not in SHELL_TOOLS and not json_object(given.input):
        raise GuardError(f'the input of {given.tool} is a JSON object, as in {{"file_path": "a.txt"}}')
    if given.input.startswith('{"') and not json_object(given.input):
        raise GuardError("the input begins like JSON, and is not valid JSON")
    trace = trace_of(given.input, world, given.tool, os.getcwd())
    for line in filter(None, (described(effect, world) for effect in trace.effects)):
        say(line)
    verdict = decide(trace, policy.rules)
    for hit in verdict.hits:
        for line in hit.reason().split("\n"):
            say(f"{hit.outcome:<9}{line}")
    say(f"decision {verdict.decision}")


def described(effect: Effect, world: World) -> str:
    site = effect.command.site
    notes = [site.host and f"through {site.host}", site.script and f"in {place_of(site, world)}"]
    if isinstance(effect, Touch):
        subject = effect.path
        notes += (effect.how, "tree" * effect.tree)
    elif isinstance(effect, Run):
        subject = " ".join(quote(word) if " " in word else word for word in effect.command.words)
    elif isinstance(effect, Skip):
        subject = f"{effect.path}: {effect.why}"
    else:
        return ""
    indent = "  " * len(site.script.chain()) if site.script else ""
    kind = "skip" if isinstance(effect, Skip) else type(effect).__name__.lower()
    return f"{kind:<9}{indent}{subject}" + "".join(f"  ({note})" for note in notes if note)


def rules(_: Namespace, policy: Policy, world: World) -> None:
    """list the rules in force"""
    width = max(len(rule.id) for rule in policy.rules)
    for rule in policy.rules:
        say(f"{rule.id:<{width}}  {rule.action:<6}  {rule.given.get('reason', '').partition('. ')[0].rstrip('.')}")
        for note in notes_on(rule, world):
            say(f"{'':<{width + 10}}{note}")
    for note in policy.notes + policy.loosened:
        say(f"note: {note}")


def notes_on(rule: Rule, world: World) -> Iterator[str]:
    if rule.sources:
        built_in = "the built-ins, " if rule.id in BUILT_IN else ""
        yield f"from {built_in}{', '.join(world.short(portable(path)) for path in rule.sources)}"
    if rule.is_locked:
        yield "locked"
    for key in (*MATCHERS, "tools", "except", "owner", "review_by"):
        if rule.given.get(key):
            yield f"{key}: {', '.join(strings(rule.given[key]))}"
    if rule.observe:
        yield "only observed"
    if rule.is_approved(world):
        yield "approved now"
    elif rule.unless_approved:
        yield "unless approved"


def check(_: Namespace, policy: Policy, world: World) -> int:
    """validate the policy and run its examples; exits non-zero on a fault"""
    if not policy.layers:
        say("There is no policy.json, so the built-in rules apply as they are.")
        return 0
    own = [rule for rule in policy.rules if rule.sources]
    failures = [failure for rule in own for failure in failed_examples(rule, world)]
    reviews = [f"review: {rule.id} {note}" for rule in own for note in review_notes(rule, world)]
    for line in (*failures, *reviews, *(f"note: {note}" for note in policy.notes)):
        say(line)
    examples = sum(len(rule.patterns("match") + rule.patterns("no_match")) for rule in own)
    say(f"{', '.join(policy.layers)}: {len(own)} rules, {examples} examples, {len(failures)} failed")
    return 1 if failures else 0


def failed_examples(rule: Rule, world: World) -> Iterator[str]:
    mcp_tools = [name.replace("*", "any") for name in rule.patterns("tools") if name.startswith("mcp_")]
    tool = next(filter(rule.takes_tool, (*SHELL_TOOLS, *mcp_tools)), "Bash")
    for key, fault in (("match", "misses"), ("no_match", "fires on")):
        for example in rule.patterns(key):
            set_deadline(DEADLINE_SECONDS, GuardError(f"{rule.id}: an example takes too long"))
            if bool(rule.causes(trace_of(example, world, tool))) != (key == "match"):
                yield f"error: {rule.id} {fault} its {key} example: {example}"


def review_notes(rule: Rule, world: World) -> Iterator[str]:
    for key in ("owner", "reason"):
        if key not in rule.given:
            yield f"has no {key}"
    if rule.given.get("review_by", "9999") < time.strftime("%Y-%m-%d"):
        yield f"is past its review_by date, {rule.given['review_by']}"
    for glob in rule.patterns("reads") + rule.patterns("writes"):
        if not leads_somewhere(glob, world):
            meant = [one for one in (glob.lstrip("/"), f"**/{glob.lstrip('/')}") if leads_somewhere(one, world)]
            yield f"has a path that leads nowhere: {glob}." + "".join(f" Did you mean {one}?" for one in meant[:1])


def leads_somewhere(glob: str, world: World) -> bool:
    """Unlike in .gitignore, `/` is the root of the disk, and `*.pem` is only at the top."""
    for start, wild in world.places_of(glob):
        is_whole_folder = wild == "**" and world.exists(start)
        if is_whole_folder or any(lies_on(path, start, wild) for path in world.files_under(start)):
            return True
    return False


# ======== guard/commands/replay.py ========
"""`replay`."""


def replay(given: Namespace, policy: Policy, world: World) -> None:
    """show what the policy would have interrupted in past conversations; nothing is run"""
    decisions = {"pass": 0, "ask": 0, "deny": 0, "error": 0}
    examples: dict[tuple[str, str], list[str]] = {}  # for each rule and outcome, the calls that met it
    for event in recorded_calls(given.files or transcripts(world), world):
        verdict = rehearse(event, policy, world)
        decisions[verdict.decision if verdict else "error"] += 1
        for met in verdict.outcomes().items() if verdict else ():
            examples.setdefault(met, []).append(example_of(event))
    interrupted = decisions["ask"] + decisions["deny"]
    calls = interrupted + decisions["pass"]
    say(f"{calls:,} calls, {interrupted:,} would have been interrupted ({interrupted / max(calls, 1):.2%})")
    if decisions["error"]:
        say(f"{decisions['error']:,} damaged lines or malformed calls were skipped")
    for rule, outcome in sorted(examples, key=lambda met: -len(examples[met])):
        say(f"{rule}: {len(examples[rule, outcome]):,} {outcome}")
        for example in examples[rule, outcome][:3]:
            say(f"    {example}")


def rehearse(event: Json, policy: Policy, world: World) -> Verdict | None:
    """None for a malformed call."""
    set_deadline(DEADLINE_SECONDS, TimeoutError(f"a call takes too long, and would be blocked: {example_of(event)}"))
    try:
        return decide(trace_call(event, world), policy.rules, approvals=False)
    except GuardError:
        return None
    finally:
        set_deadline(86_400, TimeoutError("a day has passed"))  # the next call may be long in coming


def example_of(event: Json) -> str:
    return next(strings(event.get("tool_input")), str(event.get("tool_name")))[:100]


def transcripts(world: World) -> list[str]:
    """The client keeps a folder for each place where it was started: the project, a sub-folder or a worktree."""
    store = portable(os.path.join(user_dir(), "projects"))
    starts = tuple(re.sub("[^A-Za-z0-9]", "-", native(root)).lower()[:200] for root in world.roots)
    likely = (f"{store}/{name}" for name in sorted(world.listing(store)) if name.lower().startswith(starts))
    folders = [native(folder) for folder in likely if is_of_project(folder, world)]
    if not folders:
        raise GuardError(f"no transcripts of this project in {native(store)}; name a transcript or a file of commands")
    return folders


def is_of_project(folder: str, world: World) -> bool:
    """`shop-admin` and `shop/admin` get the same name, so a transcript must say where it began."""
    texts = (read_text(f"{folder}/{name}") for name in world.listing(folder) if name.endswith(".jsonl"))
    began = next(filter(None, map(re.compile(r'"cwd": ?("(?:\\.|[^"\\])*")').search, texts)), None)
    return not began or world.zone(world.folder_named(json.loads(began[1])))[0] == "project"


def recorded_calls(paths: list[str], world: World) -> Iterator[Json]:
    """The tool calls in transcripts, folders of them, and files of commands. A resumed conversation repeats its own."""
    seen: set[str] = set()
    for file in itertools.chain.from_iterable(map(recordings_in, paths)):
        for event in calls_in_file(file, world):
            call = str(event.get("tool_use_id") or event.get("id") or "")
            if not call or call not in seen:
                seen.add(call)
                yield event


def recordings_in(path: str) -> list[str]:
    import pathlib

    return sorted(map(str, pathlib.Path(path).rglob("*.jsonl"))) if os.path.isdir(path) else [path]


def calls_in_file(path: str, world: World) -> Iterator[Json]:
    """A line is a command, a hook's event, or a transcript's entry."""
    with open(path, encoding="utf-8-sig", errors="replace") as lines:
        for line in filter(None, map(str.strip, moved_here(lines, world))):
            if line.startswith('{"') or path.endswith(".jsonl"):
                yield from calls_in(line)
            elif not line.startswith("#"):
                yield {"tool_name": "Bash", "tool_input": {"command": line}}


def moved_here(lines: Iterable[str], world: World) -> Iterator[str]:
    """A transcript from another checkout starts at that checkout's root, which becomes this project's."""
    root = ""
    for line in lines:
        if "\0" in line[:4]:
            raise GuardError("a file is not UTF-8; save it as UTF-8")
        if not root and line.startswith('{"') and (first := re.search(r'"cwd": ?"((?:/|\w:\\)[^"]+)"', line)):
            began = world.folder_named(first[1].replace("\\\\", "\\"))
            root = first[1] if world.zone(began)[0] != "project" else world.project
        moved = root not in ("", world.project)
        yield re.sub(rf"(?<![\w./-]){re.escape(root)}(?![\w.-])", lambda _: world.project, line) if moved else line


def calls_in(line: str) -> list[Json]:
    """A damaged line gives an empty event."""
    try:
        entry = json.loads(line)
        if "tool_input" in entry:
            return [entry]
        uses = (use for use in entry["message"]["content"] if use["type"] == "tool_use")
        here = {"cwd": entry.get("cwd")}
        return [use | here | {"tool_name": use["name"], "tool_input": use["input"]} for use in uses]
    except (ValueError, RecursionError):
        return [{}]
    except (KeyError, TypeError):
        return []  # an entry of another kind


# ======== guard/commands/arguments.py ========
"""The command line, for people."""


def run_command_line() -> int:
    gc.enable()
    given = argument_parser().parse_args()
    if given.project:
        os.environ["CLAUDE_PROJECT_DIR"] = given.project
    try:
        return int(given.run(given, chosen_policy(given), World.here()) or 0)
    except (GuardError, UnreadableError, OSError, ValueError) as error:
        print(f"guard.py: {printable(str(error))}", file=sys.stderr)
        return 2


def argument_parser() -> ArgumentParser:
    import argparse

    parser = argparse.ArgumentParser(prog="guard.py", description="With no arguments, judges the event on stdin.")
    parser.add_argument("--version", action="version", version=VERSION)
    parser.set_defaults(run=lambda *_: parser.print_help(), policy=None, project=None)
    commands = parser.add_subparsers()
    made = {}
    for run in (explain, rules, check, replay, approve, revoke):
        made[run] = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        made[run].set_defaults(run=run)
        made[run].add_argument("--project", metavar="DIR", help="where the client was started")
    for run in (explain, rules, check, replay):
        made[run].add_argument("--policy", metavar="FILE", help="try this in place of the project's policy")
    made[explain].add_argument("input", help="a command line, or any tool's input as JSON")
    made[explain].add_argument("--tool", default="Bash", help="as in PowerShell, Read or mcp__db__query")
    made[replay].add_argument("files", nargs="*", metavar="FILE", help="transcripts, or one command a line")
    made[approve].add_argument("rule")
    made[approve].add_argument("--for", dest="duration", default="15m", help="as in 90s, 15m, 2h or 1d (default 15m)")
    made[approve].add_argument("--ref", default="", help="the change or ticket, which is logged")
    made[revoke].add_argument("rule")
    return parser


def chosen_policy(given: Namespace) -> Policy | PolicyError:
    if given.run is revoke:  # ending an approval can't wait for a repair
        return policy_or_fault()
    return policy_with(given.policy)


# ======== common/process.py ========
"""How a script ends."""


def leave(code: int) -> NoReturn:
    """Keep the bytecode out of git, and exit without the interpreter's tidying, which takes a tenth of a call."""
    try:
        private_folder(os.path.join(HERE, "__pycache__"))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


# ======== guard/repair.py ========
"""The verdict while a policy is broken."""


def repair_verdict(trace: Trace, fault: PolicyError) -> Verdict:
    """With a broken policy, the agent may read that file and, after asking, edit it. Nothing else."""
    policy = trace.world.real(portable(fault.path))
    touches = [effect for effect in trace.effects if isinstance(effect, Touch)]
    on_policy = {touch.path for touch in touches} == {policy}
    if not on_policy or trace.request.tool.startswith("mcp__") or not all(map(is_plain_access, trace.effects)):
        raise PolicyError(f"{fault} (until it is mended, only that file can be read or edited)")
    if all(isinstance(touch, Read) for touch in touches):
        return Verdict([])
    rule = Rule({"id": "hook-config", "action": "repair", "reason": f"This edits the broken policy. {fault}"})
    return Verdict([Hit(rule, "unasked" if drops_questions(trace) else "ask")])


def is_plain_access(effect: Effect) -> bool:
    if isinstance(effect, Run):
        return effect.command.says("output") in (["same"], ["some"])
    return isinstance(effect, (Read, Write, Mention))


# ======== guard/hook.py ========
"""An event in, and a decision out. Any failure blocks the call."""


def run_hook() -> NoReturn:
    began = time.perf_counter()
    event: Json = {}
    policy: Policy | PolicyError | None = None
    try:
        set_deadline(DEADLINE_SECONDS, GuardError(f"no decision within {DEADLINE_SECONDS} seconds"))
        policy = policy_or_fault()
        event = read_event()
        trace = trace_call(event, World.here())
        verdict = decide(trace, policy.rules) if isinstance(policy, Policy) else repair_verdict(trace, policy)
        record: Json = {"decision": verdict.decision, "rules": verdict.outcomes()}
        if would := {hit.rule.id: hit.would for hit in verdict.hits if hit.outcome == "observed"}:
            record["would"] = would
        set_deadline(DEADLINE_SECONDS // 2, TimeoutError())  # the decision stands; this one is for the log
        if reply := answer(verdict, trace.world.environment.get(ATTENDED, "")):
            print(json.dumps(reply), flush=True)
    except BaseException as error:
        set_deadline(DEADLINE_SECONDS // 2, TimeoutError())
        record = {"decision": "error", "error": type(error).__name__}
        print(f"guard.py blocks because it can't decide: {printable(cause_of(error))}", file=sys.stderr)
    try:
        log_decision(event, record, layers_of(policy), began)
    except OSError:
        pass  # a log that can't be written changes no decision; doctor.py reports it
    leave(2 if record["decision"] == "error" else 0)


def cause_of(error: BaseException) -> str:
    if isinstance(error, (GuardError, UnreadableError)):
        return str(error)
    return f"internal error ({type(error).__name__}); if every call fails, a person must install the hooks again"


def read_event() -> Json:
    data = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    if len(data) > MAX_EVENT_BYTES:
        raise GuardError(f"the event is larger than {MAX_EVENT_BYTES:,} bytes")
    try:
        event = json.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise GuardError("the event is not a JSON object in UTF-8")
    return event


def answer(verdict: Verdict, attended: str) -> Json:
    output = {}
    reply: Json = {}
    if advice := verdict.reasons("advise"):
        output["additionalContext"] = advice
    if verdict.decision != "pass":
        output["permissionDecision"] = verdict.decision
        hint = "" if attended == "0" else verdict.hint()
        output["permissionDecisionReason"] = verdict.reasons(verdict.decision, "unasked", attended=attended) + hint
    if unasked := verdict.reasons("unasked"):
        reply["systemMessage"] = f"Review this edit, which this mode may not ask about: {unasked}"
    if output:
        reply["hookSpecificOutput"] = {"hookEventName": "PreToolUse", **output}
    return reply


def log_decision(event: Json, record: Json, policies: list[Json] | None, began: float) -> None:
    call = event.get("tool_use_id")
    identity = {"tool_use_id": call[:200]} if call and isinstance(call, str) else {"id": os.urandom(8).hex()}
    details = details_of(event) | {"ms": round((time.perf_counter() - began) * 1000, 2)}
    append_log("guard", {"event": "PreToolUse", **identity, **record}, details, policies)


# ======== guard/main.py ========
"""The script's entry."""


def start() -> int:
    return run_command_line() if sys.argv[1:] or os.isatty(0) else run_hook()


# Last, and one statement: a copy that is cut off anywhere above has no main(), which the wiring turns into exit 2.
main = start

if __name__ == "__main__":
    sys.exit(main())
