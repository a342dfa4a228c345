#!/usr/bin/env python3
# @generated from hooks/src/redact/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""Opt-in hook: replace personal data and secrets with placeholders. Fails closed where the client lets it.

Events    PreToolUse, PostToolUse, and PostToolUseFailure, where it can only tell the user what the model saw.
Decides   It rewrites what the model is shown, and prose that leaves for outside services, and says so. It asks about
          other data that leaves. It denies Monitor, and storing a placeholder. Never `allow` or `defer`.
Reads     The input and output of calls; the policies' "redact"; a file that a call is about to overwrite.
Writes    In .claude/runtime/: guard.jsonl, with the kinds and numbers of what was replaced, and its older logs, which
          it expires. Beside itself, __pycache__/.
          A central copy may use the user's runtime/ instead, and $CLAUDE_HOOKS_RUNTIME names another.
Runs      Nothing.
Fails     Closed: before a call, a cause on stderr and exit 2; after one, the output is withheld. Never exit 1.
Off       install.py --without redact, or delete its entries in settings.json.

No network. Only these modules, each under its banner below, reach outside the process:
  to write   common/state common/log common/process
  to read    common/files common/checkouts common/places common/policy_files common/policies redact/before redact/main
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("redact.py needs Python 3.9 or later: a person must put one first on PATH", file=sys.stderr)
    sys.exit(2 if __name__ == "__main__" else 3)  # the wiring tries the next interpreter, and then exits 2

import fnmatch
import json
import operator
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence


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


# ======== common/version.py ========
"""The release that these scripts belong to."""

VERSION = "3.0.0"


# ======== common/describe.py ========
"""What a script says to a person who starts it by hand."""


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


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


# ======== redact/numbers.py ========
"""Finds CPFs, CNPJs and cards."""

Span = tuple[int, int, str]  # start, end, kind


# Each pattern starts with a plain text or class, which `re` finds fast, and no failing match looks far ahead.
ESCAPE = r"\\[nrt]|%(?:0A|2[027CF]|3[AD])|\x1b\[[0-9;]{0,20}[mK]"  # these end a word, as a space does
NUMBER = r"""(?x) [0-9A-Z] (?<![0-9A-Za-z].) (?<![0-9]\..) (?:
      [0-9A-Z]{10,18}                                                               # bare
    | [0-9]{2} \.? [0-9]{3} \.? [0-9]{3} - [0-9]{2}                                 # CPF
    | [0-9A-Z] \.? [0-9A-Z]{3} \.? [0-9A-Z]{3} / [0-9A-Z]{4} -? [0-9]{2}            # CNPJ
    | (?<=[2-6]) [0-9]{3} ([ +-])                                                   # card
      (?: [0-9]{4} \1 [0-9]{4} \1 [0-9]{4} (?P<tail> \1 [0-9]{3} )? | [0-9]{6} \1 [0-9]{4,5} )
) (?! [0-9A-Za-z] | \.0?[1-9] | -[0-9a-f]{12} )                                     # not in a word, fraction or UUID"""
CARD = r"(?:2[2-7]|35|4\d|5[0-5]|6[02-5])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:35|4\d|5[06-8]|6[02-7])\d{17}"
# Chance gives valid check digits to one in 100 ids of 11 digits, and to one in 10 of 19. What stands before tells.
ID_LENGTHS = (11, 19)
AFTER_A_NAME = r"""[\s\\"'`:=#/-]{0,12}(?:[\[(]["']?(?:[0-9]{1,19}["', ]{1,4}){0,12})?$"""
PERSONAL_NAME = r"(?i)(?:cpf|tax|fiscal|national|document|contribuinte|card|cartao|\bpan\b)[a-z_-]{0,12}" + AFTER_A_NAME
ID_NAME = (
    r"(?:(?<![A-Za-z])(?i:ids?|run(?: view| watch| rerun| cancel| download)?|job|build|size|bytes|offset|seed|serial"
    r"|timestamp)|[a-z]I[dD]s?)" + AFTER_A_NAME
)
ADDRESS = r"""(?:://|(?<![\w.])/[\w.-]{1,60}/|\w\.[a-z]{2,6}/|/[a-z_-]{1,30}s/)[^\s"'<>,;|]*$"""
TIMESTAMP = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])[0-2]\d[0-5]\d[0-5]\d"
DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")
DISTANCES = bytes((code - ord("0")) % 256 for code in range(256))


def without_escapes(text: str) -> str:
    """The same length, so that places agree."""
    has_any = "\\" in text or "%" in text or "\x1b" in text
    return re.sub(ESCAPE, lambda match: " " * len(match[0]), text) if has_any else text


def find_numbers(text: str) -> Iterator[Span]:
    search, at = re.compile(NUMBER).search, 0
    while match := search(text, at):
        start, at = match.span()
        kind = kind_of_number(match[0])
        if match["tail"] and not kind:  # a card of 16 digits, and then its security code
            at = match.start("tail")
            kind = kind_of_number(text[start:at])
        if kind and not is_an_id(text, start, at):
            yield start, at, kind
        else:
            at = start + 1  # a card may begin at the next group of digits


def is_an_id(text: str, start: int, end: int) -> bool:
    if end - start not in ID_LENGTHS or not text[start:end].isdigit():
        return False
    before = text[max(start - 200, 0) : start].rpartition("\n")[2]
    nearby, word = before[-60:], before.rpartition(" ")[2]
    if not nearby.strip("0123456789,; ") or re.search(PERSONAL_NAME, nearby):
        return False
    return bool(re.search(ID_NAME, nearby) or ("/" in word and re.search(ADDRESS, word)))


def kind_of_number(number: str) -> str:
    plain = number.encode().translate(None, b" ./+-")
    if not plain.strip(plain[:1]) or plain in b"012345678901234567890":
        return ""
    if len(plain) == 11:
        return "cpf" if plain.isdigit() and has_check_digits(plain, (11, 10, 9, 8, 7, 6, 5, 4, 3, 2)) else ""
    if len(plain) == 14 and has_check_digits(plain, (6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2)):
        return "" if re.fullmatch(TIMESTAMP, number) else "cnpj"
    return "card" if is_a_card(plain) else ""


def is_a_card(plain: bytes) -> bool:
    luhn = sum(plain[-1::-2]) + sum(plain[-2::-2].translate(DOUBLED)) - ord("0") * len(plain)
    return luhn % 10 == 0 and re.fullmatch(CARD, plain.decode()) is not None


def has_check_digits(plain: bytes, weights: tuple[int, ...]) -> bool:
    """Modulo 11, twice. A character counts as its distance from "0", which covers the alphanumeric CNPJ too."""
    values = plain.translate(DISTANCES)
    for used in (weights[1:], weights):
        if sum(map(operator.mul, values, used)) * 10 % 11 % 10 != values[len(used)]:
            return False
    return True


# ======== redact/secrets.py ========
"""Finds tokens, passwords and keys."""

# How tokens begin, and what follows. A pattern is compiled only if its beginning is in the text.
TOKENS = {
    "ghp_ gho_ ghu_ ghr_ npm_ hf_ sk- gsk_ xai- pplx- r8_ ntn_ lin_api_ sbp_ dapi": r"[A-Za-z0-9]{30,255}",
    "dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ rubygems_ sntryu_": r"[A-Za-z0-9]{30,255}",
    "sk-None- glsa_ figd_ pscale_pw_ pscale_tkn_ nvapi- xkeysib- xsmtpsib- PMAK- APP_USR-": r"[\w-]{30,255}",
    "tskey-auth- tskey-api- tskey-client- sq0atp- sq0csp- AGE-SECRET-KEY-1": r"[\w-]{22,255}",
    "ATATT3 ATCTT3 sntrys_eyJ glc_eyJ ops_eyJ ABSK": r"[\w+/=-]{100,2000}",
    "dp.pt. dp.st. dp.sa. dp.ct.": r"(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,60}",
    "cfut_ cfat_ cfk_ nfp_ nfc_ nfo_ nfu_ nfb_": r"[A-Za-z0-9]{36,255}",
    "HRKU- fo1_ sha256~": r"[\w-]{36,255}",
    "fm2_ fm1r_ fm1a_": r"[\w+/=-]{100,20000}",
    "pul-": r"[0-9a-f]{40}\b",
    "atlasv1.": r"[\w=-]{60,100}",
    "ghs_": r"(?:\w{1,40}_eyJ[\w.-]{30,4000}[\w-]|[A-Za-z0-9]{30,255})",
    "github_pat_ sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or- GOCSPX- dckr_pat_ dckr_oat_": r"[\w-]{20,255}",
    "sk_live_ sk_test_ sk_org_ rk_live_ rk_test_ whsec_ sb_secret_ hvs. hvb. hvr.": r"[\w-]{20,1000}",
    "glpat- gldt- glrt- glcbt- glptt- gloas- glft- glagent-": r"[\w-]{20,400}(?:\.[0-9a-z]{2}\.[0-9a-z]{9})?",
    "xoxb- xoxp- xoxa- xoxs- xoxe- xoxe.xoxb- xoxe.xoxp- xapp- xwfp-": r"[A-Za-z0-9-]{20,500}",
    "AKIA ASIA": r"[A-Z0-9]{16}\b",
    "AIza pypi-AgE 1//0": r"[\w-]{35,2000}",
    "ya29.": r"[\w.-]{35,4000}[\w-]",
    "SG.": r"[\w-]{22}\.[\w-]{43}",
    "hooks.slack.com/services/ hooks.slack.com/triggers/ hooks.slack.com/workflows/": r"[\w/-]{30,120}",
    "discord.com/api/webhooks/": r"[\w/-]{30,120}",
    "eyJ": r"(?<![\w-]eyJ)[\w-]{10,2000}\.eyJ[\w-]{10,20000}\.[\w-]{10,2000}",
}
ENTRA_SECRET = r"(?<![\w~.-])[\w~.-]{3}[0-9]Q~[\w~.-]{31,34}"  # its mark stands after its start
AWS_KEY_ID = r"A[KS]IA[A-Z0-9]{16}\b"
AWS_SECRET = r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40}(?![A-Za-z0-9+/=])"
AWS_REACH = 250  # characters between a key's id and its secret

# A long, random value after one of these names is a token too, in any letter case. A page's token is only a cursor.
VALUE = r"""([^\s"'`\\,;&<>(){}\[\]]{20,4000})(?![\w(\[])"""
VARIANT = r"(?i:_?[0-9]{1,2}|_(?:prod(?:uction)?|prd|live|staging|stg|dev|test|qa|ci|local|admin|root|r[ow]|old|new))?"
ASSIGNED = r"(?:[_-]?(?:access|key|base|data)){0,2}" + VARIANT + r"""\\?["']?\]? {0,20}[=:] {0,20}\\?["']?"""
NAMED = dict.fromkeys(("token", "secret", "password", "passwd", "key"), ASSIGNED + VALUE) | {
    "bearer ": VALUE,
    "authorization": r"""\\?["']?: {0,20}\\?["']?(?:basic|token|api-?key|bot) ([\w+/=.-]{12,1000})""",
    '"auth": "': r'([\w+/=]{20,1000})"',  # a container registry's login
    "&sig=": r"([\w%+/=]{40,200})",  # a signed address
}
KEY_KINDS = tuple("api app access secret private account client master signing encryption auth license".split())
OPEN_KEYS = tuple("pub public publishable site cache idempotency partition sort primary object s3 gpg".split())
CURSORS = ("page", "next", "continuation", "sync", "cursor")

# After one of these names a short value is a secret too, unless it is code or a sample.
PASSWORD_NAMES = "password passwd passphrase pass pwd _pw senha secret secret_key api_key app_key api_token auth_token"
SIGN = r"""(?P<sign> \\?["']? \]? (?: = | [ ]{1,20}=>?[ ]{0,20} | [ ]{0,20}(?:=>|:)[ ]{0,20} )
    | (?P<loose> ["']?[,\s]{1,40}["']?[vV]alue["']?[:=][ ]? | ["'],[ ]?(?=["']) | [ ] ) )"""
SETTING = (
    rf"""(?x) {VARIANT} (?: >(?P<element> [^\s<]{{3,200}} )</ | {SIGN}"""
    + r""" (?:
      \\?["'] (?P<quoted> [^\s"'\\] [^\n"'\\]{2,200} ) \\?["']
    | (?P<bare> [^\s"'`\\=:;>] [^\s"'`\\;]{2,200} ) (?= [\s;"'`] | \\[nr] | $ )
) )"""
)
BEFORE_A_SPACE = r"(?:(?:^|\s)--[\w-]+|\bENV \w+|\blogin \S+\s+password)$"  # an option, a Dockerfile, a .netrc
OTHER_NAME = r"(?i:(?:by|com|sur|over|ask|mini|multi)pass|oldpwd)$|^(?:PASS|PWD)$|^@"
NAME_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-@"
NOT_A_PASSWORD = r"""(?xi) true|false|yes|off|null|nil|none|undefined|any|str(?:ing)?|required|optional|final
    | change.?me.* | (?:your|enter)[_ -].* | pass(?:word)?[0-9] | pass(?:ed|ing) | \.+
    | bytes | int | number | bool(?:ean)? | secretstr(?:ing)? | base64 | %\w+% | !(?:ref|sub|getatt|vault|secret|env)
    | [a-z\ ]+\ pass(?:word|phrase)[?:.]?
    | u?int[0-9]+(?:array)? | 0x[0-9a-f]+u?l* | (?: [~.]{0,2}/ | \$[a-z_] | \[REDACTED: ).*"""
ARGUMENT = r"[A-Za-z_.]+[,)]+|[\w.]+[(\[](?:.*[)\]],?)?|(?:[\w.]+\.)?[A-Z]+(?:_[A-Z]+)+"
CODE = r"[\w.?*&!]+[(\[<].*|[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+|.*[,)}\]]"
IDENTIFIER = r"[A-Za-z][A-Za-z0-9]*(?:[_.:/ -]+[A-Za-z][A-Za-z0-9]*)+[.:]? ?|[A-Z_]+"
MIXED = r"(?=.*[A-Za-z])(?=.*[0-9!@#$%^&*])\S{6,}"

URL_PASSWORD = r"""://([^\s:/"'?#]{0,100}):(?![0-9]{0,5}[/?#])([^\s"'`]{1,200}?)@(?![^\s/"'@]{0,100}@)[\w\[]"""
SAMPLE_PASSWORD = (
    r"(?i)pass(?:word|wd)?|pwd?|secret|token|changeme|example|bar|test|x+|\*+|\$\w+|[$#]?[{<\[(].*|%[s(].*|.*//.*"
)
KEY_GAP, KEY_LINE = r"(?:(?!-----)[\s\S]){0,120}?", r"[A-Za-z0-9+/=]{40,}"
KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----"
PRIVATE_KEY = rf"-----BEGIN {KEY_LABEL}(?:{KEY_GAP}{KEY_LINE})+(?:{KEY_GAP}-----END {KEY_LABEL})?"


def find_tokens(text: str) -> Iterator[Span]:
    for start, rest in ((start, rest) for starts, rest in TOKENS.items() for start in starts.split() if start in text):
        for match in re.finditer(re.escape(start) + rest, text):
            in_a_word = text[match.start() - 1 : match.start()].isalnum()
            if not in_a_word and len(set(match[0].removeprefix(start))) > 4:  # ghp_xxxx... is a sample
                yield *match.span(), "token"
    if "Q~" in text:
        yield from ((*match.span(), "token") for match in re.finditer(ENTRA_SECRET, text))


def find_aws_secrets(text: str) -> Iterator[Span]:
    """The secret has no prefix, and in a table or a call no name either."""
    if "AKIA" not in text and "ASIA" not in text:
        return
    for key_id in re.finditer(AWS_KEY_ID, text):
        for match in re.compile(AWS_SECRET).finditer(
            text, max(key_id.start() - AWS_REACH, 0), key_id.end() + AWS_REACH
        ):
            if match[0] != match[0].lower() and looks_random(match[0]):  # a commit's hash has no capitals
                yield *match.span(), "token"


def in_lower_case(text: str) -> str:
    return text.replace("\u0130", "I").lower()  # that one letter would change the length


def name_before(text: str, end: int) -> str:
    before = text[max(end - 60, 0) : end]
    return before[len(before.rstrip(NAME_CHARACTERS)) :]


def find_named_values(text: str) -> Iterator[Span]:
    lower = in_lower_case(text)
    for name in (name for name in NAMED if name in lower):
        for match in re.finditer(name + NAMED[name], lower):
            is_secret = names_a_secret(name_before(text, match.start()), name)
            if is_secret and looks_random(text[match.start(1) : match.end(1)]):
                yield *match.span(1), "token"


def names_a_secret(prefix: str, name: str) -> bool:
    kind = prefix.lower().rstrip("_-")
    if name != "key":
        return not kind.endswith(CURSORS)
    if prefix.isupper() and prefix.endswith("_"):
        return not kind.endswith(OPEN_KEYS)
    return kind.endswith(KEY_KINDS)


def find_passwords(text: str) -> Iterator[Span]:
    lower = in_lower_case(text)
    for word in PASSWORD_NAMES.split():
        at = lower.find(word)
        while at >= 0:
            end = at + len(word)
            match = not lower[end : end + 1].isalpha() and re.compile(SETTING).match(text, end)
            if match and is_a_password(name_before(text, end), match):
                yield *match.span(match.lastgroup or 0), "token"
            at = lower.find(word, end)


def is_a_password(name: str, setting: re.Match[str]) -> bool:
    """The more a line could be code, the more its value has to look like a password."""
    value = setting["quoted"] or setting["bare"] or setting["element"]
    if re.search(OTHER_NAME, name) or is_a_sample(value):
        return False
    if setting["element"] or setting["loose"]:
        return is_paired(name, value, setting)
    if name.isupper() and setting["sign"] == "=":  # the environment
        return not re.fullmatch(ARGUMENT, value)
    if setting["bare"] and re.fullmatch(CODE, value):
        return False
    if re.fullmatch(IDENTIFIER, value):
        return False
    return is_configuration(name, setting) or re.fullmatch(MIXED, value) is not None


def is_paired(name: str, value: str, setting: re.Match[str]) -> bool:
    """With no `=` or `:`, a name and a value may be mere neighbours, in a sentence or a list."""
    before = setting.string[max(setting.start() - 100, 0) : setting.start()]
    if setting["loose"] == " " and not re.search(BEFORE_A_SPACE, before):
        return False
    if setting["element"] and not before.endswith(f"<{name}"):
        return False
    if setting["loose"] and setting["loose"].strip("\"' ") == "," and not (name.isupper() and "_" in name):
        return False
    return not re.fullmatch(f"{IDENTIFIER}|{CODE}", value) and re.fullmatch(MIXED, value) is not None


def is_configuration(name: str, setting: re.Match[str]) -> bool:
    """A constant with a text, a variable in YAML, or a line of a properties file."""
    if name.isupper():
        return bool(setting["quoted"]) or ":" in setting["sign"]
    return "." in name and setting["sign"] == "=" and not name.startswith((".", "this.", "self."))


def is_a_sample(value: str) -> bool:
    return bool(re.fullmatch(SAMPLE_PASSWORD, value) or re.fullmatch(NOT_A_PASSWORD, value))


def looks_random(value: str) -> bool:
    """A random value changes between digits, capitals and small letters far more often than names and paths do."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", value[:100])
    return len(runs) >= 0.3 * len("".join(runs)) > 0 and value.count(".") < 3 and "://" not in value


def find_url_passwords(text: str) -> Iterator[Span]:
    for match in re.finditer(URL_PASSWORD, text) if "://" in text and "@" in text else ():
        if match[2] != match[1] and not re.fullmatch(SAMPLE_PASSWORD, match[2]):
            yield *match.span(2), "token"


def find_private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text:
        return
    yield from ((*match.span(), "token") for match in re.finditer(PRIVATE_KEY, text))
    first = re.search(f"-----(BEGIN|END) {KEY_LABEL}", text)
    if (
        first
        and first[1] == "END"
        and (line := re.compile(KEY_LINE).search(text, max(first.start() - 4000, 0), first.start()))
    ):
        yield line.start(), first.end(), "token"  # the text begins inside a key


# ======== redact/redactor.py ========
"""Replaces what is found, as the policy's section says."""

MAX_SCANNED_CHARS = 32_000_000
KINDS: tuple[str, ...] = POLICY_SHAPE["redact"]["kinds"][0]
DEFAULT_KINDS = ["cpf", "cnpj", "card", "token"]  # an address is often the recipient

UTF_16 = r"(?:[^\0]\0){8,}"  # as `cat` prints it
EMAIL = r"(?<![\w.+%-])(?!git@)[\w.+%-]{1,64}@(?![0-9]x\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b"


def find_built_in(text: str, kinds: set[str]) -> Iterator[Span]:
    if len(text) < 11:
        return
    plain = without_escapes(text)
    yield from find_numbers(plain)
    if "token" in kinds:
        yield from find_tokens(plain)
        yield from find_aws_secrets(plain)
        yield from find_named_values(text)
        yield from find_passwords(text)
        yield from find_url_passwords(text)
        yield from find_private_keys(text)


def find_in_field(text: str, field: str, kinds: set[str]) -> Iterator[Span]:
    """A field's name says as much about a one-line value as a name in the text does."""
    if not field or "\n" in text:
        yield from find_built_in(text, kinds)
        return
    label = f'"{field[-60:]}": "'
    for start, end, kind in find_built_in(f'{label}{text}"', kinds):
        if start >= len(label):
            yield start - len(label), end - len(label), kind


def layered_section(policies: list[Json]) -> Json:
    """After a locked policy, a later one may still add patterns under new names."""
    sections = [known_keys(policy.get("redact", {}), POLICY_SHAPE["redact"], "redact") for policy in policies]
    section = section_of(policies, "redact")
    for later in sections[len(unlocked(policies)) :]:
        section["patterns"] = later.get("patterns", {}) | section.get("patterns", {})
    return section


class Redactor:
    def __init__(self, section: object) -> None:
        given = known_keys(section, POLICY_SHAPE["redact"], "redact")
        self.kinds = set(one_or_more(given.get("kinds", DEFAULT_KINDS)))
        if unknown := self.kinds.difference(KINDS):
            raise ValueError(f"policy.json: redact.kinds has {min(unknown)}, which is not one of {', '.join(KINDS)}")
        patterns = {**given.get("patterns", {})}
        patterns.pop("comment", None)
        self.patterns = [
            (name, re.compile(one, re.MULTILINE)) for name in patterns for one in one_or_more(patterns[name])
        ]
        self.trusted_tools = one_or_more(given.get("trusted_tools", []))
        self.found: dict[str, int] = {}
        self.scanned = 0

    def spans(self, text: str, field: str) -> list[Span]:
        self.scanned += len(text)
        if self.scanned > MAX_SCANNED_CHARS:
            raise ValueError(f"there are more than {MAX_SCANNED_CHARS:,} characters to scan")
        spans = [
            (*match.span(), name) for name, pattern in self.patterns for match in pattern.finditer(text) if match[0]
        ]
        if "email" in self.kinds and "@" in text:
            spans += ((*match.span(), "email") for match in re.finditer(EMAIL, text))
        return spans + [span for span in find_in_field(text, field, self.kinds) if span[2] in self.kinds]

    def redact(self, text: str, field: str = "") -> str:
        """Lines keep their numbers, and spans that overlap become one placeholder."""
        joined = re.sub(UTF_16, lambda match: match[0][::2], text) if "\0" in text else text
        pieces: list[str] = []
        done = 0
        for start, end, kind in sorted(self.spans(joined, field)):
            if start >= done:
                self.found[kind] = self.found.get(kind, 0) + 1
                pieces += (joined[done:start], f"[REDACTED:{kind}]", "\n" * joined.count("\n", start, end))
            done = max(done, end)
        return "".join(pieces) + joined[done:] if pieces else text

    def finds(self, text: str) -> bool:
        return self.redact(text) != text

    def placeholders(self, text: str) -> set[str]:
        """Only those that this hook makes: other text in that shape stands for no value."""
        kinds = (*KINDS, *(name for name, _ in self.patterns))
        return {kind for kind in kinds if f"[REDACTED:{kind}]" in text}

    def trusts(self, tool: str) -> bool:
        if not self.trusted_tools:
            return False
        from fnmatch import fnmatchcase

        return any(fnmatchcase(tool, glob) for glob in self.trusted_tools)

    def summary(self) -> str:
        return ", ".join(f"{count} {kind}" for kind, count in sorted(self.found.items()))


def is_media(fields: Json, key: str) -> bool:
    return key in ("data", "base64") and fields.get("type") in ("image", "audio", "pdf", "base64")


def rewrite(value: Any, change: Callable[[str], str], kept: tuple[str, ...] = ()) -> Any:
    """A copy of the client's own output with each string changed, but those under a kept key."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [rewrite(item, change, kept) for item in value]
    if not isinstance(value, dict):
        return value
    keys = [key for key in value if key not in kept and not is_media(value, key)]
    return value | {key: rewrite(value[key], change, kept) for key in keys}


def rewrite_data(value: Any, redactor: Redactor, field: str = "") -> Any:
    """A redacted copy of a server's data, in which keys and numbers may be personal too."""
    if isinstance(value, str):
        return redactor.redact(value, field)
    if isinstance(value, list):
        return [rewrite_data(item, redactor, field) for item in value]
    if isinstance(value, dict):
        return rewrite_fields(value, redactor)
    if type(value) is int and (changed := redactor.redact(str(value), field)) != str(value):
        return changed
    return value


def rewrite_fields(fields: Json, redactor: Redactor) -> Json:
    made: Json = {}
    for key, item in fields.items():
        name = redactor.redact(key)
        if name in made:
            name += f" {len(made)}"
        made[name] = item if is_media(fields, key) else rewrite_data(item, redactor, key)
    return made


# ======== redact/after.py ========
"""After a call: what the model is shown."""

STRUCTURE = ("type", "mode", "filePath", "filenames", "persistedOutputPath", "backgroundTaskId")

NOT_A_VALUE = "A [REDACTED:kind] placeholder is not the value. Never store it or send it in place of one."


def after_call(tool: str, response: object, redactor: Redactor) -> Json:
    if tool.startswith("mcp__"):
        changed = rewrite_data(response, redactor)
    else:
        changed = rewrite(response, redactor.redact, STRUCTURE)
    return told(redactor, f"the output of {tool}", {"updatedToolOutput": changed})


def after_failure(tool: str, error: object, redactor: Redactor) -> Json:
    rewrite(error, redactor.redact)
    if not redactor.found:
        return {}
    return {
        "systemMessage": f"redact: the model saw {redactor.summary()}: a failed {tool} call can't be redacted.",
        "hookSpecificOutput": {"additionalContext": "That error holds personal data or a secret. Do not repeat it."},
    }


def told(redactor: Redactor, where: str, output: Json) -> Json:
    if not redactor.found:
        return {}
    said = f"redact: replaced {redactor.summary()} in {where}."
    return {"systemMessage": said, "hookSpecificOutput": output | {"additionalContext": f"{said} {NOT_A_VALUE}"}}


def withheld(tool: str, response: object, cause: str) -> Json:
    """The client ignores a replacement in another shape, so the shape stays and the strings go."""
    said = f"redact.py withheld this output, because it could not scan it: {cause}"
    is_mcp = tool.startswith("mcp__")
    blank = [{"type": "text", "text": said}] if is_mcp else rewrite(response, lambda _: said, STRUCTURE)
    return {"systemMessage": said, "hookSpecificOutput": {"updatedToolOutput": blank}}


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


# ======== redact/prose.py ========
"""Tells prose, in which a placeholder does no harm, from data."""

# What the words in a tool's name say that it does.
READING = set("get list read search find fetch grep lookup".split())
SEARCHING = set("search websearch research ask".split())
OVERWRITING = set("update replace set write edit put patch save upsert".split())
STORING = set("insert upload store import append prepend modify delete remove execute exec run".split())
CREATING = set("create add push".split())
RECORDS = set(
    """file record row document object item entity entities table cell sheet page contact customer secret variable
    memory gist blob db database sql queue sqs sns kafka pubsub rabbit rabbitmq amqp mqtt nats servicebus
    http api rest fetch graphql webhook terminal tmux shell""".split()
)
TALKING = set(
    """send post reply notify message comment chat mail email draft issue ticket pull merge review discussion
    tweet""".split()
)
FOR_PROGRAMS = set("key input command query transaction event".split())  # these are sent too, but to no reader

# Fields that hold prose, by the last word of their name.
HEADINGS = set("message title subject comment".split())
BODIES = HEADINGS | set("text body content description summary note caption markdown html".split())
SEARCHES = set("query queries q search term keyword question prompt text".split())
RECORD_FIELDS = set("data record row value properties payload metadata variable file attachment".split())

# Text for a program, whatever its field is called.
DATA_TEXT = r"""(?isx) \s* (?: (?:\[\s*)?\{\s*["']                          # JSON
    | <\?xml | <(?! (?:html|head|body|div|span|table|[uo]l|h\d|[pbia]|strong|em|pre|code|details) \b )
      ([\w:]+) [^>]{0,500} > .* </\1> \s*$                                    # XML, but no HTML
    | [\w.\[\]]+ = \S* \s*$                                                  # a form
    | update \s+ \S+ \s+ set \s+ \S+ \s* = | insert \s+ into \b | delete \s+ from \s+ \S+ \s+ where \b )"""
QUERY_LANGUAGE = r"""(?isx) \s* (?: [{(\[] | -- | /\* | (?:query|mutation|subscription|fragment|find)\b[^{]{0,300}\{
    | (?:select|with|explain)\b.{0,2000}?\bfrom\b | update\b.{0,200}?\bset\b | (?:match|merge|create|call)[\s\w]{0,60}\(
    | (?:insert|replace|merge|upsert)\s+into\b | delete\s+from\b | (?:create|alter)\s+(?:table|user|role)\b )"""


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def is_about(words: list[str], topic: set[str]) -> bool:
    return any(word in topic or word.removesuffix("s") in topic for word in words)


class Tool:
    """An outside tool, known by its name alone. What is not known to be prose is data."""

    def __init__(self, name: str) -> None:
        self.name = name
        action = words_in(name.rpartition("__")[2])
        self.overwrites = not OVERWRITING.isdisjoint(action)
        stores = self.overwrites or not STORING.isdisjoint(action)
        does_more = stores or not CREATING.isdisjoint(action) or "or" in action  # as in get_or_make
        self.reads = not does_more and not READING.isdisjoint(action)
        self.searches = name == "WebFetch" or (not stores and not SEARCHING.isdisjoint(action))
        self.talks = is_about(action, TALKING)
        self.keeps_records = is_about(words_in(name), RECORDS) or (stores and not self.talks)
        if is_about(action[-1:], {"comment"}):  # on a page, a record or a file
            self.keeps_records = False
        if self.overwrites or is_about(action[-1:], FOR_PROGRAMS):  # what is overwritten may hold the real value
            self.keeps_records = True

    def is_prose(self, path: tuple[str, ...], text: str) -> bool:
        field = words_in(path[-1])[-1:]
        if re.match(DATA_TEXT, text) or is_about(words_in(" ".join(path[:-1])), RECORD_FIELDS):
            return False
        if self.searches and is_about(field, SEARCHES):
            return not self.name.startswith("mcp__") or not re.match(QUERY_LANGUAGE, text)
        if self.keeps_records:
            return False
        if self.talks:
            return is_about(field, BODIES)
        return len(path) == 1 and is_about(field, HEADINGS)

    def change_prose(self, value: Any, change: Callable[[str], str], path: tuple[str, ...] = ()) -> Any:
        """A copy of the input in which only prose is changed."""
        if isinstance(value, dict):
            return {key: self.change_prose(item, change, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self.change_prose(item, change, path) for item in value]
        if isinstance(value, str) and self.is_prose(path, value):
            return change(value)
        return value


def addresses_in(prose: str) -> str:
    """An address is data wherever it stands: with a placeholder in it, it leads somewhere else."""
    return " ".join(word for word in prose.split() if "://" in word)


# ======== redact/before.py ========
"""Before a call: what may leave, and what may be stored."""

WRITTEN_FIELDS = {"Write": "content", "Edit": "new_string", "NotebookEdit": "new_source"}
PATH_FIELD = r"(?:.*_)?paths?|.*[a-z]Paths?|file(?:_?[nN]ame|path)?"

SENDING_METHODS = ("POST", "PUT", "PATCH")
LOOKING = r"\s*(?:cd|grep|rg|echo|head|tail|wc|cut|git (?:grep|log|commit))\b[^>`$]*"
QUOTED_MESSAGE = r"""(?s)"\$\(cat <<'(\w+)'\n(?:(?!\n\1\n).)*\n\1\n\s*\)\""""  # how the client writes a commit's

UNSEEN_OUTPUT = (
    "What Monitor prints reaches you unredacted. Run the command with Bash and run_in_background, and read its output"
    " file with Read."
)
STORED_PLACEHOLDER = (
    "This would store a placeholder in place of real data. Edit around the redacted values, or move them with a"
    " program that reads them from the file itself. If the placeholder itself is meant, ask the user to add it."
)


def decision(verdict: str, reason: str) -> Json:
    return {"hookSpecificOutput": {"permissionDecision": verdict, "permissionDecisionReason": f"[redact] {reason}"}}


def before_call(event: Json, redactor: Redactor) -> Json:
    name, given = event["tool_name"], event["tool_input"]
    if redactor.placeholders(json.dumps(given, ensure_ascii=False)) and stores_placeholder(event, redactor):
        return decision("deny", STORED_PLACEHOLDER)
    if name == "Monitor" and not redactor.trusts(name):
        return decision("deny", UNSEEN_OUTPUT)
    if not name.startswith(("WebFetch", "WebSearch", "mcp__")) or redactor.trusts(name):
        return {}
    rewrite_data(given, redactor)
    if not redactor.found:
        return {}
    carried, tool = redactor.summary(), Tool(name)
    if fields := personal_fields(tool.change_prose(given, addresses_in), redactor):
        return question(event, f"This gives {carried} to {name} unchanged, in {', '.join(fields[:3])}.")
    redactor.found.clear()
    changed = tool.change_prose(given, redactor.redact)
    if not redactor.found:  # only the field's name gave it away
        return question(event, f"This gives {carried} to {name} unchanged.")
    return told(redactor, f"the input of {name}", {"updatedInput": changed})


def personal_fields(data: Json, redactor: Redactor) -> list[str]:
    fields = [key for key, value in data.items() if rewrite_fields({key: value}, redactor) != {key: value}]
    return [printable(redactor.redact(key)) for key in fields]


def question(event: Json, stake: str) -> Json:
    given = event["tool_input"]
    named = " ".join([*paths_in(given), str(given.get("command"))]).replace("\\", "/")
    if event.get("permission_mode") in UNASKING_MODES and any(map(client_protects, re.findall(r"[\w./-]+", named))):
        return decision(
            "deny", f"{stake} Nobody may be asked in this mode: have the user leave it, or do this by hand."
        )
    way_on = "Leave the data out." if os.environ.get(ATTENDED) == "0" else "Agree if this tool may have the data."
    return decision("ask", f"{stake} A placeholder there would change the call. {way_on}")


def paths_in(fields: Json) -> Iterator[str]:
    for key, value in fields.items():
        is_path = re.fullmatch(PATH_FIELD, key) or (key == "destination" and "source" in fields)
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from paths_in(item)
            elif is_path and isinstance(item, str):
                yield item


def locate(path: str, event: Json) -> str:
    """The hook's own folder says nothing of the agent's."""
    folder = event.get("cwd") or os.environ.get("CLAUDE_PROJECT_DIR", "")
    return os.path.join(folder, os.path.expanduser(path))


def stores_placeholder(event: Json, redactor: Redactor) -> bool:
    def placeholders(value: object) -> set[str]:
        return redactor.placeholders(json.dumps(value, ensure_ascii=False))

    name, given = event["tool_name"], event["tool_input"]
    paths = [locate(path, event) for path in paths_in(given)]
    if placeholders(given.get("command")):  # where a command writes can't be known
        return not only_looks(str(given["command"]))
    if name in WRITTEN_FIELDS:
        written = placeholders(given.get(WRITTEN_FIELDS[name]))
        return bool(written) and not may_hold(paths, written, given.get("old_string"), redactor)
    tool = Tool(name)
    if not name.startswith("mcp__") or (tool.reads and str(given.get("method")).upper() not in SENDING_METHODS):
        return False
    stored = given if tool.overwrites else tool.change_prose(given, addresses_in)
    return bool(placeholders(stored)) and not may_hold(paths, placeholders(stored), None, redactor)


def only_looks(command: str) -> bool:
    bare = re.sub(r"""'[^']*'|"[^"`$]*"|2>&1|2> ?/dev/null""", "", re.sub(QUOTED_MESSAGE, "", command))
    return all(re.fullmatch(LOOKING, part) for part in re.split(r"[|;&\n]+", bare.strip()))


def may_hold(paths: list[str], placeholders: set[str], replaced: str | None, redactor: Redactor) -> bool:
    """Each file has these placeholders already, as a manual or a test does, and loses no real data."""
    for path in paths:
        if not os.path.isfile(path):
            return False
        with open(path, encoding="utf-8", errors="replace") as file:
            text = file.read(MAX_SCANNED_CHARS + 1)
        if not placeholders <= redactor.placeholders(text) or redactor.finds(replaced or text):
            return False
    return bool(paths)


# ======== redact/main.py ========
"""The script's entry: an event in, and an answer out."""

DEADLINE_SECONDS = 8


def is_a_policy(path: str) -> bool:
    """By its name too, since a clone's policy may be a link to any file."""
    return os.path.basename(path) == "policy.json" and os.path.realpath(path) in map(os.path.realpath, policy_files())


def log_redaction(event: Json, stage: str, kinds: dict[str, int]) -> None:
    """Only for a call of the agent's: verify.py names none, and the doctor's probes name another folder."""
    call = event.get("tool_use_id")
    if not call or not isinstance(call, str) or os.environ.get("CLAUDE_HOOKS_RUNTIME"):
        return
    details = details_of(event) | {"kinds": kinds}
    try:
        log("guard", {"event": "Redaction", "tool_use_id": call[:200], "stage": stage}, details)
    except Exception:
        return  # the answer stands without its line


def answer(event: Json, name: str) -> Json:
    tool, given = event["tool_name"], event["tool_input"]
    repairs = is_a_policy(locate(str(given.get("file_path")), event))  # a broken policy must stay within reach
    redactor = Redactor({} if repairs else layered_section(list(read_policies().values())))
    if name == "PostToolUseFailure":
        return after_failure(tool, event.get("error"), redactor)
    if name == "PostToolUse":
        stage, output = "output", after_call(tool, event["tool_response"], redactor)
    else:
        stage, output = "input", before_call(event, redactor)
    if output.get("hookSpecificOutput", {}).keys() & {"updatedInput", "updatedToolOutput"}:
        log_redaction(event, stage, redactor.found)
    return output


def run_hook() -> NoReturn:
    event: Json = {}
    name = "PreToolUse"
    try:
        set_deadline(DEADLINE_SECONDS, ValueError(f"the scan took more than {DEADLINE_SECONDS} seconds"))
        event = {**json.loads(sys.stdin.buffer.read().decode(errors="replace"))}
        name = event.get("hook_event_name") or ("PostToolUse" if "tool_response" in event else name)
        output = answer(event, name)
    except Exception as error:
        cause = printable(str(error) if isinstance(error, (ValueError, re.error)) else type(error).__name__)
        if "tool_response" not in event:
            print(f"redact.py blocks because it can't scan: {cause}", file=sys.stderr)
            leave(2)
        output = withheld(str(event.get("tool_name")), event["tool_response"], cause)
    if output:
        output["hookSpecificOutput"]["hookEventName"] = name
        print(json.dumps(output))
    leave(0)


def start() -> int:
    return describe_script() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


# Last, and one statement: a copy that is cut off anywhere above has no main(), which the wiring turns into exit 2.
main = start

if __name__ == "__main__":
    sys.exit(main())
