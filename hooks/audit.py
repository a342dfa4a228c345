#!/usr/bin/env python3
# @generated from hooks/src/audit/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""PostToolUse and PostToolUseFailure hook: one line per finished tool call, with no content in it. Fails open.

Events    PostToolUse and PostToolUseFailure, for every tool. For people: `audit.py --help`.
Decides   Nothing. As a hook it prints nothing.
Reads     The call's id, tool and conversation id; the policies. With `report`, the logs.
Writes    In .claude/runtime/: tool-audit.jsonl, and its older logs, which it expires. With `false-positive`,
          guard.jsonl there. Beside itself, __pycache__/.
          A central copy may use the user's runtime/ instead, and $CLAUDE_HOOKS_RUNTIME names another.
Runs      Nothing.
Fails     Open: the call goes unlogged. doctor.py tells whether it can write.
Off       Delete its entries in settings.json, or install.py --uninstall.

No network. Only these modules, each under its banner below, reach outside the process:
  to write   common/state common/log common/process
  to read    common/files common/checkouts common/places common/policy_files common/policies audit/reading
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("audit.py needs Python 3.9 or later")  # not exit 2, which would hold up the work

import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence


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


# ======== common/policy_keys.py ========
"""Checks the part of a policy that a script uses. `guard.py check` validates the whole."""


def known_keys(value: object, shape: Any, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= {*keys_of(shape), "comment"}:
        raise ValueError(
            f"policy.json: {place} takes only the keys {' '.join(keys_of(shape))}; guard.py check says more"
        )
    return value


# ======== common/policies.py ========
"""Reads the policies, as far as the scripts other than the guard need them."""


def read_policy(path: str) -> Json:
    """`guard.py check` is what validates the whole of it."""
    with open(path, "rb") as file:
        try:
            return known_keys(json.loads(file.read()), POLICY_SHAPE, "the top level")
        except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
            raise ValueError(f"{path} is not JSON in UTF-8: {error}") from None


def read_policies() -> dict[str, Json]:
    return {path: read_policy(path) for path in policy_files()}


# ======== common/log_with_policy.py ========
"""A log line, for a script that has not read the policy itself."""


def log(name: str, key: Json, details: Json) -> None:
    try:
        policies = list(read_policies().values())
        known_keys(section_of(policies, "audit"), POLICY_SHAPE["audit"], "audit")
    except (OSError, ValueError, AttributeError):
        policies = None
    append_log(name, key, details, policies)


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


# ======== audit/hook.py ========
"""Logs one finished call."""


def run_hook() -> NoReturn:
    try:
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        call = event["tool_use_id"]
        if call and isinstance(call, str):
            name = "PostToolUseFailure" if event.get("hook_event_name") == "PostToolUseFailure" else "PostToolUse"
            log("tool-audit", {"event": name, "tool_use_id": call[:200]}, details_of(event))
    except Exception:
        pass  # the tool has run, and no failure here may disturb the work
    leave(0)


# ======== audit/reading.py ========
"""Finds logs and reads their lines."""

MAX_LINE_CHARS = 100_000
CENTRAL = "central install"
EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Approval", "Revocation", "FalsePositive", "Redaction")


def log_files(path: str) -> list[str]:
    """A file, or the logs anywhere under a folder. Links are followed, each folder once.

    A folder that can't be listed counts as a log, so that reading it fails in plain sight.
    """
    if not os.path.isdir(path):
        return [path] if os.path.exists(path) else []
    files: list[str] = []
    visited = set()
    walk = os.walk(path, onerror=lambda error: files.append(error.filename), followlinks=True)
    for parent, folders, names in walk:
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
        else:
            visited.add(real)
            files += [os.path.join(parent, name) for name in names if ".jsonl" in name]
    return sorted(files)


def own_logs() -> list[str]:
    return log_files(runtime_dir()) if os.path.isdir(runtime_dir()) else []


def logs_by_source(paths: list[str]) -> dict[str, list[str]]:
    """The logs of each folder, under a name that no other folder has."""
    names: dict[str, str] = {}
    namesakes: dict[str, int] = {}
    sources: dict[str, list[str]] = {}
    for path in paths or [runtime_dir()]:
        files = log_files(path) if paths else own_logs()
        if paths and not files:
            raise ValueError(f"{path}: no such file, and no folder with *.jsonl in it")
        for file in files:
            folder = os.path.dirname(os.path.abspath(file))
            if folder not in names:
                name = source_name(folder, os.path.abspath(path))
                namesakes[name] = namesakes.get(name, 0) + 1
                names[folder] = name if namesakes[name] == 1 else f"{name} ({namesakes[name]})"
            sources.setdefault(names[folder], []).append(file)
    return sources


def source_name(folder: str, given: str) -> str:
    """The way to a folder from the path that was given, or else its own name. A report is sent to other people."""
    if folder == os.path.join(user_dir(), "runtime"):
        return CENTRAL
    project = folder.removesuffix(os.path.join(os.sep, ".claude", "runtime"))
    if project.startswith(given + os.sep):
        return os.path.relpath(project, given).replace(os.sep, "/")
    return os.path.basename(project)


def records(files: Iterable[str], unreadable: list[str]) -> Iterator[Json]:
    """Each line of each log. A damaged line comes as an empty record, and a damaged file is noted."""
    import gzip
    import zlib

    parse = LineParser().parse
    for path in files:
        try:
            with (gzip.open if path.endswith(".gz") else open)(
                path, "rt", encoding="utf-8-sig", errors="replace"
            ) as log:
                yield from map(parse, filter(str.strip, iter(lambda: log.readline(MAX_LINE_CHARS), "")))
        except (OSError, EOFError, zlib.error) as error:
            unreadable.append(f"{path}: {getattr(error, 'strerror', None) or error}")


class LineParser:
    """Gives a record that the report can count, or an empty one."""

    def __init__(self) -> None:
        import datetime
        import functools

        self.decode = json.JSONDecoder().raw_decode
        self.day_of = functools.cache(lambda text: datetime.date.fromisoformat(text).isoformat())

    def parse(self, line: str) -> Json:
        text = line.strip("\ufeff \t\r\n")
        try:
            record, end = self.decode(text)
            if record["time"][-6:-5] in ("+", "-") or record["time"][-5:-4] in ("+", "-"):  # a collector's offset
                record["time"] = in_utc(record["time"])
            day = record["time"][:10]
            return record if end == len(text) and self.day_of(day) == day and is_sound(record) else {}
        except (ValueError, RecursionError, KeyError, TypeError, AttributeError, OverflowError):
            return {}


def in_utc(stamp: str) -> str:
    """A date, or a time with no offset, is in UTC already."""
    from datetime import datetime, timezone

    plain = re.sub(r"([+-]\d\d)(\d\d)$", r"\1:\2", re.sub(r"\.\d+|Z$", "", stamp))  # as Python 3.9 needs it
    moment = datetime.fromisoformat(plain)
    return utc_stamp(moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp())


def approvals_beside(logs: list[str]) -> Iterator[Json]:
    """Those in a runtime folder, as the lines that they have in a log. An approval may outlast that line."""
    from pathlib import Path

    for path in Path(logs[0]).with_name("approvals").rglob("*.json"):
        try:
            terms = json.loads(path.read_bytes())
            given = {"time": utc_stamp(path.stat().st_mtime), "rule": path.stem, "until": utc_stamp(terms["until"])}
            yield given | {"event": "Approval", "ref": terms.get("ref")}
        except (OSError, ValueError, KeyError, TypeError, OverflowError):
            continue


def is_sound(record: Json) -> bool:
    event = record["event"]
    if event == "Redaction":
        return all(type(count) is int and 0 <= count < 1e9 for count in record["kinds"].values())
    if event in ("Approval", "Revocation"):
        return isinstance(record["rule"], str)
    for outcome in record.get("rules", {}).values():
        if not isinstance(outcome, str):
            return False
    return event in EVENTS and 0 <= record.get("ms", 0) < 1e9


def identity(record: Json) -> str:
    return str(record.get("tool_use_id") or record.get("id") or sorted(record.items()))


# ======== audit/tally.py ========
"""Counts events."""

HITS = ("deny", "ask", "unasked", "advise", "observed")
OUTCOMES = (*HITS, "lifted")
COLUMNS = ("deny", "ask", "approved", "unasked", "advise", "observed", "lifted", "false_positives")
DECISIONS = ("deny", "ask", "error", "pass")
SOURCE_COLUMNS = ("calls", "decisions", "deny", "ask", "error", "approvals", "redactions")


def event_key(kind: str, call: int) -> int:
    """An event is remembered as one number, so that a million of them fit in memory."""
    return call ^ hash(kind)


def kind_of(record: Json) -> str:
    """A call has at most one event of each kind."""
    event: str = record["event"]
    if event == "PreToolUse":
        return "error" if record.get("decision") == "error" else event
    if event == "Redaction":
        return f"{event} of {record.get('stage')}"
    if event == "FalsePositive":
        return f"{event} of {record.get('rules')}"
    return event.removesuffix("Failure")


class Tally:
    """Counts each event once, for the first source that has it."""

    def __init__(self, since: str, until: str) -> None:
        self.since, self.until = since, until
        self.would: dict[str, dict[str, int]] = {}  # for each rule on trial, what it would have done, and how often
        self.seen: set[int] = set()
        self.asks: dict[str, list[int]] = {}  # for each rule, the calls that it asked about
        self.marks: set[tuple[int, str]] = set()
        self.totals = {"calls": 0, "failed_calls": 0, "decisions": 0, "errors": 0, "damaged_lines": 0}
        self.latencies: dict[float, int] = {}
        self.rules: dict[str, Json] = {}
        self.days: dict[str, dict[str, int]] = {}
        self.approvals: list[Json] = []
        self.revocations: list[Json] = []
        self.redactions: dict[str, int] = {}
        self.sources: dict[str, dict[str, int]] = {}

    def read(self, source: str, log: Iterable[Json]) -> None:
        self.sources.setdefault(source, dict.fromkeys(SOURCE_COLUMNS, 0))
        for record in log:
            if not record:
                self.totals["damaged_lines"] += 1
                continue
            call = hash(identity(record))
            key = event_key(kind_of(record), call)
            if key in self.seen:
                continue
            if self.covers(record["time"]) or record["event"] in ("Approval", "Revocation"):
                self.seen.add(key)
                self.add(record, call, source)

    def covers(self, stamp: str) -> bool:
        return self.since[:19] <= stamp[:19] and (not self.until or stamp[:19] <= self.until[:19])

    def is_shown(self, approval: Json) -> bool:
        """It was in force in the period, or is now."""
        later = (one for one in self.revocations if one["time"] >= approval["time"])
        ends = [one["time"] for one in later if (one["rule"], one["source"]) == (approval["rule"], approval["source"])]
        end = min([approval["until"], *ends])
        overlaps = end >= self.since and (not self.until or approval["time"] <= self.until)
        return self.covers(approval["time"]) or overlaps or end > utc_stamp(time.time())

    def add(self, record: Json, call: int, source: str) -> None:
        event, counts = record["event"], self.sources[source]
        if event == "PreToolUse":
            self.add_decision(record, counts)
            self.add_hits(record, call)
        elif event == "FalsePositive":
            self.marks.update((call, name) for name in record.get("rules", ()))
        elif event == "Redaction":
            self.add_redaction(record["kinds"], counts)
        elif event == "Approval":
            terms = {"ref": str(record.get("ref") or ""), "until": str(record.get("until", ""))}
            self.approvals.append({"time": record["time"], "rule": record["rule"], **terms, "source": source})
        elif event == "Revocation":
            self.revocations.append({"time": record["time"], "rule": record["rule"], "source": source})
        else:
            self.totals["calls"] += 1
            self.totals["failed_calls"] += event == "PostToolUseFailure"
            counts["calls"] += 1

    def add_decision(self, record: Json, counts: dict[str, int]) -> None:
        decision, day = record.get("decision"), record["time"][:10]
        if decision == "error":
            self.totals["errors"] += 1
        else:
            self.totals["decisions"] += 1
            counts["decisions"] += 1
        if day not in self.days:
            self.days[day] = dict.fromkeys(DECISIONS, 0)
        if decision in ("deny", "ask", "error"):
            self.days[day][decision] += 1
            counts[decision] += 1
        else:
            self.days[day]["pass"] += 1
        if "ms" in record:
            took = record["ms"]
            self.latencies[took] = self.latencies.get(took, 0) + 1

    def add_hits(self, record: Json, call: int) -> None:
        for name, outcome in record.get("rules", {}).items():
            if outcome in OUTCOMES:
                rule, day = self.rule(name), record["time"][:10]
                rule[outcome] += 1
                rule["days"][day] = rule["days"].get(day, 0) + 1
            if outcome == "observed":
                would = self.would.setdefault(name, {})
                action = str(record["would"].get(name)) if isinstance(record.get("would"), dict) else ""
                would[action] = would.get(action, 0) + 1
            if outcome == "ask":
                self.asks.setdefault(name, []).append(call)

    def add_redaction(self, kinds: dict[str, int], counts: dict[str, int]) -> None:
        for kind, count in kinds.items():
            self.redactions[kind] = self.redactions.get(kind, 0) + count
            counts["redactions"] += count

    def rule(self, name: str) -> Json:
        if name not in self.rules:
            self.rules[name] = {**dict.fromkeys(COLUMNS, 0), "days": {}}
        return self.rules[name]

    def join_up(self) -> None:
        """An ask was approved if its call then ran. A mark counts where its decision does."""
        self.approvals = list(filter(self.is_shown, self.approvals))
        self.revocations = [one for one in self.revocations if self.covers(one["time"])]
        for approval in self.approvals:
            self.sources[approval["source"]]["approvals"] += 1
        for name, calls in self.asks.items():
            self.rule(name)["approved"] = sum(event_key("PostToolUse", call) in self.seen for call in calls)
        for call, name in self.marks:
            if event_key("PreToolUse", call) in self.seen:
                self.rule(name)["false_positives"] += 1

    def percentile(self, share: float) -> float:
        left = share * sum(self.latencies.values())
        for took in sorted(self.latencies):
            left -= self.latencies[took]
            if left <= 0:
                return round(took, 1)
        return 0


# ======== audit/report.py ========
"""The report, and what needs a decision."""

MAX_NAMED_SOURCES = 5


def build_report(paths: list[str], since: str, until: str) -> Json:
    sources, tally, unreadable = logs_by_source(paths), Tally(since, until), list[str]()
    for source, files in sources.items():
        tally.read(source, records(files, unreadable))
        logged = {(one["rule"], one["until"]) for one in tally.approvals}
        tally.read(source, (one for one in approvals_beside(files) if (one["rule"], one["until"]) not in logged))
    tally.join_up()
    if tally.totals["damaged_lines"] > len(tally.seen) and not since + until:
        unreadable.append("most lines are damaged: a log is JSON lines in UTF-8")
    return {
        **tally.totals,
        "since": since,
        "until": until,
        "folders": sorted({os.path.dirname(os.path.abspath(file)) for files in sources.values() for file in files}),
        "files": sum(map(len, sources.values())),
        "unreadable": unreadable,
        "latency_ms": {"p50": tally.percentile(0.5), "p95": tally.percentile(0.95)},
        "rules": dict(sorted(tally.rules.items())),
        "days": dict(sorted(tally.days.items())),
        "approvals": sorted(tally.approvals, key=time_of),
        "revocations": sorted(tally.revocations, key=time_of),
        "redactions": dict(sorted(tally.redactions.items())),
        "sources": dict(sorted(tally.sources.items())),
        "to_decide": [
            *blind_spots(tally, unreadable),
            *tampering(tally.rules),
            *trials(tally.would),
            *calibration(tally.rules),
            *overdue(),
        ],
    }


def time_of(entry: Json) -> str:
    return str(entry["time"])


def hits_of(rule: Json) -> int:
    return sum(rule[outcome] for outcome in HITS)


def blind_spots(tally: Tally, unreadable: list[str]) -> Iterator[str]:
    """A report on nothing must not read as a clean bill of health."""
    unguarded = [name for name, counts in tally.sources.items() if counts["calls"] and not counts["decisions"]]
    if unreadable:
        yield "some logs could not be read, so this report is incomplete: mend them, and run it again"
    elif not tally.seen:
        yield "no event was found, so nothing is known: check the paths and --since, and run doctor.py"
    elif unguarded:
        where = first_few(unguarded, MAX_NAMED_SOURCES)
        yield f"calls ran in {where}, and no decision of the guard was found: add its log, or run doctor.py"


def tampering(rules: dict[str, Json]) -> Iterator[str]:
    if tries := rules.get("self-approval", {}).get("deny"):
        yield f"the agent tried {times(tries)} to approve a rule itself: ask its user what it was working on"
    if changes := rules.get("hook-config", {}).get("lifted"):
        yield f"the hooks or settings were changed {times(changes)} during an approval: review those changes"
    if edits := sum(rule["unasked"] for rule in rules.values()):
        yield f"a broken policy was edited {times(edits)} in a mode that may not have asked: review the changes to it"


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def trials(would: dict[str, dict[str, int]]) -> Iterator[str]:
    verbs = {"deny": "denied", "ask": "asked", "advise": "advised"}
    for name, counts in sorted(would.items()):
        done = " and ".join(f"{verbs.get(action, 'fired')} {times(count)}" for action, count in sorted(counts.items()))
        yield f"{name} was on trial, and would have {done}: enforce it, narrow it or turn it off"


def calibration(rules: dict[str, Json]) -> Iterator[str]:
    for name, rule in sorted(rules.items()):
        hits, wrong = hits_of(rule), rule["false_positives"]
        if rule["ask"] >= 5 and rule["approved"] >= 0.9 * rule["ask"]:
            yield f"{name} was approved {rule['approved']} times of {rule['ask']}: add an exception, or turn it off"
        if wrong >= 2 and wrong >= 0.1 * hits:
            yield f"{name} was marked wrong {wrong} times in {hits} hits: narrow it"


def overdue() -> Iterator[str]:
    try:
        for rule in (rule for policy in read_policies().values() for rule in policy.get("rules", ())):
            if rule.get("review_by", "9999") < time.strftime("%Y-%m-%d"):
                yield f"{rule['id']} is past its review date, {rule['review_by']}: renew it or remove it"
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        yield "policy.json can't be read, so review dates are unknown: run guard.py check"


# ======== audit/tables.py ========
"""The report's tables, for the text and the page."""

Table = list[list[Any]]  # the first row holds the headings; a cell is a text or a count


def counts_table(heading: str, rows: dict[str, Json], columns: tuple[str, ...]) -> Table:
    return [[heading, *columns], *([name, *(row[column] for column in columns)] for name, row in rows.items())]


def approvals_table(report: Json) -> Table:
    table: Table = [["time (UTC)", "rule", "approved until", "reference", "source"]]
    for entry in sorted(report["approvals"] + report["revocations"], key=time_of):
        until, reference = "revoked", ""
        if "until" in entry:
            until, reference = to_the_minute(entry["until"]), entry["ref"] or "(none given)"
        table.append([to_the_minute(entry["time"]), entry["rule"], until, reference, entry["source"]])
    return table if len(report["sources"]) > 1 else [row[:-1] for row in table]


def redactions_table(report: Json) -> Table:
    return [["kind", "redactions"], *map(list, report["redactions"].items())]


def to_the_minute(stamp: str) -> str:
    """A stamp with an offset stays whole, so that it is not taken for UTC."""
    return stamp if stamp[-6:-5] in ("+", "-") else stamp[:16].replace("T", " ")


def count_columns(table: Table) -> list[bool]:
    return [isinstance(cell, int) for cell in table[-1]]


def cell_text(cell: str | int) -> str:
    return f"{cell:,}" if isinstance(cell, int) else cell


def scope_of(report: Json) -> Iterator[str]:
    if CENTRAL in report["sources"]:
        yield f"The logs of the {CENTRAL} hold all of this user's projects that have no hooks of their own."
    for bound, side in (("since", "before"), ("until", "after")):
        if report[bound]:
            yield f"Events {side} {to_the_minute(report[bound])} UTC are left out."


HEADINGS = {
    "deny": "denied",
    "ask": "asked",
    "approved": "then ran",
    "advise": "advised",
    "false_positives": "marked wrong",
    "error": "errors",
}


# ======== audit/chart.py ========
"""The page's chart."""

STACKED = ("deny", "ask", "error")
PLOT_LEFT, PLOT_WIDTH, PLOT_BOTTOM, PLOT_HEIGHT = 60, 800, 220, 180
MAX_BAR_WIDTH = 56
MAX_CHART_DAYS = 366
MAX_DAY_LABELS = 7
GRID_STEPS = 4


def chart(days: dict[str, dict[str, int]]) -> Iterator[str]:
    """A bar for each day. Passes outnumber the rest so far that they would flatten it."""
    shown = calendar(days)
    tallest = max((sum(counts[decision] for decision in STACKED) for counts in shown.values()), default=0)
    if not tallest:
        yield "<p>No denial, question or error was logged.</p>"
        return
    step, slot = grid_step(tallest), PLOT_WIDTH / len(shown)
    left_out = f", nor are the days before {min(shown)}" if min(days) < min(shown) else ""
    yield f'<p class="note">Calls that passed are not drawn{left_out}.</p>'
    yield '<figure class="scroll"><svg viewBox="0 0 900 246" role="img" aria-label="Decisions by day">'
    yield from legend()
    yield from grid(step)
    days_per_label = -(-len(shown) // MAX_DAY_LABELS)
    for place, (day, counts) in enumerate(shown.items()):
        middle = PLOT_LEFT + (place + 0.5) * slot
        yield from bar(day, counts, middle, min(slot * 0.8, MAX_BAR_WIDTH), PLOT_HEIGHT / (step * GRID_STEPS))
        if place % days_per_label == 0:
            yield f'<line x1="{middle:.1f}" x2="{middle:.1f}" y1="{PLOT_BOTTOM}" y2="{PLOT_BOTTOM + 6}"/>'
            yield f'<text x="{middle:.1f}" y="{PLOT_BOTTOM + 20}" text-anchor="middle">{day}</text>'
    yield "</svg></figure>"


def calendar(days: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    """The last year of them, with the quiet days between."""
    from datetime import date

    if not days:
        return {}
    first, last = date.fromisoformat(min(days)).toordinal(), date.fromisoformat(max(days)).toordinal()
    dates = map(date.fromordinal, range(first, last + 1)[-MAX_CHART_DAYS:])
    return {day: days.get(day, dict.fromkeys(DECISIONS, 0)) for day in map(str, dates)}


def grid_step(tallest: int) -> int:
    """The smallest round number whose grid holds the tallest bar."""
    steps = (digit * int(10**power) for power in range(len(str(tallest))) for digit in (1, 2, 3, 4, 5, 6, 8))
    return next(step for step in steps if step * GRID_STEPS >= tallest)


def legend() -> Iterator[str]:
    for place, decision in enumerate(STACKED):
        left = PLOT_LEFT + place * 90
        yield f'<rect class="{decision}" x="{left}" y="8" width="12" height="12"/>'
        yield f'<text x="{left + 18}" y="19">{HEADINGS[decision]}</text>'


def grid(step: int) -> Iterator[str]:
    for place in range(GRID_STEPS + 1):
        level = PLOT_BOTTOM - place * PLOT_HEIGHT // GRID_STEPS
        yield f'<line x1="{PLOT_LEFT}" x2="{PLOT_LEFT + PLOT_WIDTH}" y1="{level}" y2="{level}"/>'
        yield f'<text x="{PLOT_LEFT - 8}" y="{level + 4}" text-anchor="end">{place * step:,}</text>'


def bar(day: str, counts: dict[str, int], middle: float, width: float, scale: float) -> Iterator[str]:
    left, top = middle - width / 2, float(PLOT_BOTTOM)
    for decision in filter(counts.get, STACKED):
        height = max(counts[decision] * scale, 1)
        top -= height
        shape = f'x="{left:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}"'
        tip = f"{day}, {HEADINGS[decision]}: {counts[decision]:,}"
        yield f'<rect class="{decision}" {shape}><title>{tip}</title></rect>'


# ======== common/version.py ========
"""The release that these scripts belong to."""

VERSION = "3.0.0"


# ======== audit/page.py ========
"""The report as a page. All text from a log passes through `escape`."""

PAGE_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Claude Code guard report</title>
<style>
html { background: #fff; color: #1c2430; font: 15px/1.45 system-ui, sans-serif; print-color-adjust: exact }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin: 0; font-size: 1.7rem }
h2 { margin: 2rem 0 .4rem; font-size: 1.2rem; break-after: avoid }
p { margin: .4rem 0 }
li { margin: .2rem 0; overflow-wrap: anywhere }
.note { color: #566070; font-size: .9rem }
h2 + .note { break-after: avoid }
.box { margin: 1.2rem 0; padding: .7rem 1rem; border-left: 4px solid #2e7d4f; background: #eff7f2 }
.box.open { border-color: #b3261e; background: #fcf2f0 }
.box h2, .box ul { margin: .2rem 0 }
.scroll { overflow-x: auto }
table { min-width: 18rem; border-collapse: collapse; font-size: .9rem }
table.wide { width: 100% }
tr, figure { margin: 0; break-inside: avoid }
th, td { padding: .3rem .5rem; border-bottom: 1px solid #dde1e7; text-align: left; vertical-align: top }
th { border-color: #566070; vertical-align: bottom }
td.long { min-width: 9rem; overflow-wrap: anywhere }
td.short { white-space: nowrap }
.count { text-align: right; font-variant-numeric: tabular-nums }
.zero { color: #9aa2ae }
svg { width: 100%; min-width: 36rem; font-size: 13px; fill: #566070 }
line { stroke: #dde1e7 }
.deny { fill: #a32018 } .ask { fill: #eeb042 } .error { fill: #4f7fbf }
footer { margin-top: 2rem }
@page { margin: 15mm }
@media print { html { font-size: 12px } body { margin: 0; padding: 0 } .scroll { overflow: visible } }
</style>
</head>
<body>
<h1>Claude Code guard report</h1>"""

RULES_NOTE = (
    "The busiest first. <b>Then ran</b>: asked, and the call went ahead. <b>Unasked</b>: an edit of a broken policy, "
    "in a mode that may not ask. <b>Observed</b>: a rule on trial, which stops nothing. <b>Lifted</b>: met during an "
    "approval."
)
APPROVALS_NOTE = "A person lifted a rule for a while, or ended that early."
REDACTIONS_NOTE = "Values that were replaced by a placeholder. The values themselves are not logged."
SOURCES_NOTE = "The folders that hold the logs. An event that several hold counts for the first that was read."
MAX_UNBROKEN_CHARS = 16


def page_lines(report: Json) -> Iterator[str]:
    busiest = dict(sorted(report["rules"].items(), key=lambda item: -hits_of(item[1])))
    rules, sources = counts_table("rule", busiest, COLUMNS), counts_table("source", report["sources"], SOURCE_COLUMNS)
    yield PAGE_HEAD
    yield f'<p class="note">{summary(report)}</p>'
    yield from to_decide_box(report["to_decide"])
    yield "<h2>Decisions by day</h2>"
    yield from chart(report["days"])
    yield from section("Rules", RULES_NOTE, rules, "No rule was met.")
    yield from section("Approvals", APPROVALS_NOTE, approvals_table(report), "No approval was logged.")
    yield from section("Redactions", REDACTIONS_NOTE, redactions_table(report), "No redaction was logged.")
    yield from section("Sources", SOURCES_NOTE, sources, "No log was found.")
    yield f'<footer class="note">{provenance(report)}</footer>\n</body>\n</html>'


def escape(text: str) -> str:
    import html

    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return html.escape(text)


def summary(report: Json) -> str:
    days = report["days"]
    if not days:
        return f"Finished calls: {report['calls']:,}. The guard logged no decision."
    period = " to ".join(sorted({min(days), max(days)}))
    deny, ask, error, passed = (sum(day[decision] for day in days.values()) for decision in DECISIONS)
    return f"{period} (UTC). Tool calls: {passed:,} passed, {ask:,} asked, {deny:,} denied. Guard errors: {error:,}."


def provenance(report: Json) -> str:
    """The paths of unreadable logs stay off the page: they are the sender's."""
    facts = [f"Made on {time.strftime('%Y-%m-%d', time.gmtime())} by audit.py {VERSION}."]
    facts += scope_of(report)
    facts.append(f"Files read: {report['files']:,}; damaged lines skipped: {report['damaged_lines']:,}.")
    if report["decisions"]:
        facts.append("Guard latency after start-up: p50 {p50} ms, p95 {p95} ms.".format(**report["latency_ms"]))
    return " ".join([*facts, "The logs hold no prompt, command, path or content."])


def to_decide_box(items: list[str]) -> Iterator[str]:
    if not items:
        yield '<div class="box"><h2>Nothing needs a decision</h2></div>'
        return
    yield '<div class="box open"><h2>Needs a decision</h2><ul>'
    yield from (f"<li>{escape(item)}</li>" for item in items)
    yield "</ul></div>"


def section(title: str, note: str, table: Table, if_empty: str) -> Iterator[str]:
    yield f"<h2>{title}</h2>"
    headings, *rows = table
    if not rows:
        yield f"<p>{if_empty}</p>"
        return
    yield f'<p class="note">{note}</p>'
    yield f'<div class="scroll"><table class="{"wide" if len(headings) > 2 else "narrow"}"><thead><tr>'
    for heading, is_count in zip(map(str, headings), count_columns(table)):
        yield f'<th class="{"count" if is_count else "text"}">{HEADINGS.get(heading, heading)}</th>'
    yield "</tr></thead><tbody>"
    yield from (f"<tr>{''.join(map(page_cell, row))}</tr>" for row in rows)
    yield "</tbody></table></div>"


def page_cell(cell: str | int) -> str:
    if isinstance(cell, int):
        style = "count" if cell else "count zero"
    else:
        style = "long" if len(cell) > MAX_UNBROKEN_CHARS else "short"
    return f'<td class="{style}">{escape(cell_text(cell))}</td>'


# ======== audit/text.py ========
"""The report as text."""

MAX_TREND_DAYS = 14
MAX_PADDED_CHARS = 60


def report_lines(report: Json) -> Iterator[str]:
    yield f"Files read: {report['files']:,}; damaged lines skipped: {report['damaged_lines']:,}"
    yield from (f"From {folder}" for folder in report["folders"][:MAX_NAMED_SOURCES])
    yield from scope_of(report)
    yield from (f"Not read whole: {problem}" for problem in report["unreadable"])
    yield f"Finished calls: {report['calls']:,} ({report['failed_calls']:,} failed)"
    yield f"Guard: {report['decisions']:,} decisions, {report['errors']:,} errors"
    yield "Guard latency after start-up: p50 {p50} ms, p95 {p95} ms".format(**report["latency_ms"])
    yield ""
    yield from table_lines(counts_table("rule", report["rules"], COLUMNS))
    yield from table_lines(trend_table(report["rules"]))
    yield from table_lines(approvals_table(report))
    yield from table_lines(redactions_table(report))
    if len(report["sources"]) > 1:
        yield from table_lines(counts_table("source", report["sources"], SOURCE_COLUMNS))
    yield "Needs a decision:" if report["to_decide"] else "Nothing needs a decision."
    yield from (f"- {item}" for item in report["to_decide"])


def trend_table(rules: dict[str, Json]) -> Table:
    days = sorted({day for rule in rules.values() for day in rule["days"]})[-MAX_TREND_DAYS:]
    table: Table = [["hits", *(day[5:] for day in days)]]
    for name, rule in rules.items():
        table.append([name, *(rule["days"].get(day, 0) for day in days)])
    return table


def table_lines(table: Table) -> Iterator[str]:
    if len(table) == 1:
        return
    rows = [list(map(cell_text, row)) for row in table]
    widths = [min(max(map(len, column)), MAX_PADDED_CHARS) for column in zip(*rows)]
    pads = [str.rjust if is_count else str.ljust for is_count in count_columns(table)]
    for row in rows:
        yield "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths)).rstrip()
    yield ""


# ======== common/duration.py ========
"""Durations as people type them."""


def seconds_in(duration: str) -> int:
    number, unit = duration[:-1], {"s": 1, "m": 60, "h": 3600, "d": 86_400}.get(duration[-1:])
    if not unit or not number.isdecimal() or not 0 < int(number) < 100_000:
        raise ValueError("a duration is a whole number and s, m, h or d, as in 15m")
    return int(number) * unit


# ======== audit/main.py ========
"""The script's entry, and its command line."""


def mark_false_positive(call: str | None, rule: str | None) -> str:
    """Mark a hit as wrong: by default, the rules behind the last decision that interrupted."""
    chosen = None
    for record in records((path for path in own_logs() if os.path.basename(path).startswith("guard.")), []):
        if is_meant(record, call, rule):
            chosen = record
    if not chosen:
        raise ValueError(f"the guard's log has no decision by {rule or 'a rule'}{f' on {call}' if call else ''}")
    rules = {rule: chosen["rules"][rule]} if rule else decisive_rules(chosen)
    log("guard", {"event": "FalsePositive", "tool_use_id": identity(chosen), "rules": rules}, {})
    return f"Marked as a false positive: {', '.join(rules)} at {chosen['time']} ({identity(chosen)})"


def is_meant(record: Json, call: str | None, rule: str | None) -> bool:
    if record.get("event") != "PreToolUse" or not record.get("rules"):
        return False
    if call and identity(record) != call:
        return False
    if rule:
        return record["rules"].get(rule) in (OUTCOMES if call else HITS)
    return bool(call) or record.get("decision") in ("deny", "ask")


def decisive_rules(record: Json) -> Json:
    rules: Json = record["rules"]
    return {name: outcome for name, outcome in rules.items() if outcome == record.get("decision")} or rules


def moment(text: str, time_of_day: str) -> str:
    """A time, a date at that time of day, or a duration ago."""
    try:
        if "-" not in text[1:]:
            return text and utc_stamp(time.time() - seconds_in(text))
        return in_utc(f"{text}T{time_of_day}" if len(text) == len("2027-01-31") else text)
    except (ValueError, OverflowError):
        raise ValueError(
            f"{text} is no duration, date or time, as in 7d, 2027-01-31 or 2027-01-31T09:00-03:00"
        ) from None


def print_report(given: Namespace) -> None:
    since, until = moment(given.since, "00:00:00"), moment(given.until, "23:59:59")
    if until and until < since:
        raise ValueError("--until is before --since")
    report = build_report(given.paths, since, until)
    if given.html:
        sys.stdout.buffer.write("\n".join([*page_lines(report), ""]).encode())  # UTF-8, whatever the terminal has
    elif given.json:
        print(json.dumps(report, indent=2))
    else:
        print("\n".join(map(printable, report_lines(report))))


def parse_arguments() -> Namespace:
    import argparse

    parser = argparse.ArgumentParser(prog="audit.py", description="With no arguments, logs the event on stdin.")
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(dest="command", required=True)
    report = commands.add_parser("report", help="which rule decided what, and when")
    report.add_argument("paths", nargs="*", metavar="PATH", help="logs, or folders of them (default: this project's)")
    report.add_argument(
        "--since", default="", metavar="WHEN", help="as in 7d or 2027-01-01 (default: all that is kept)"
    )
    report.add_argument("--until", default="", metavar="WHEN", help="likewise; a date is in UTC, and counts whole")
    form = report.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="for a program")
    form.add_argument("--html", action="store_true", help="one self-contained page, to send or print")
    wrong = commands.add_parser("false-positive", help="mark a decision as wrong")
    wrong.add_argument("call", nargs="?", metavar="TOOL_USE_ID", help="default: the last denial or ask")
    wrong.add_argument("--rule", metavar="ID", help="that rule's last hit, even if it only observed or advised")
    return parser.parse_args()


def run_command_line() -> int:
    given = parse_arguments()
    try:
        if given.command == "report":
            print_report(given)
        else:
            print(printable(mark_false_positive(given.call, given.rule)))
    except (OSError, ValueError) as error:
        print(f"audit.py: {printable(str(error))}", file=sys.stderr)
        return 2
    return 0


def main() -> int:
    return run_command_line() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


if __name__ == "__main__":
    sys.exit(main())
