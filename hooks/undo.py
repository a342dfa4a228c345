#!/usr/bin/env python3
# @generated from hooks/src/undo/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""Opt-in hook: keep copies of unsaved work, say when some has gone, and bring it back. Fails open, visibly.

    undo.py list                    what is kept, the newest last
    undo.py restore [ID] [PATH...]  bring back the last loss or that one, or what these were before their last change
    undo.py forget                  erase this repository's copies

Events    PreToolUse, PostToolUse and PostToolUseFailure, for each tool that may write. It judges no commands.
Decides   Nothing. It tells the user and the model of a loss.
Reads     The call; the policies; all unsaved files in the repository, SECRETS TOO; its branches and stashes.
Writes    Unencrypted copies of those in ~/.claude/runtime/claude-undo/, which it expires, and to which it moves any in
          .git/claude-undo/. Also .git/claude-undo-id, marks in .claude/runtime/ and, beside itself, __pycache__/.
          Only `restore` writes the project's files and refs: it first keeps what it replaces, and replaces unsaved work
          only at a PATH that it is given.
          $CLAUDE_CONFIG_DIR and $CLAUDE_HOOKS_RUNTIME name other folders for these.
Runs      Only git, offline and with no hook or filter, to read: cat-file config for-each-ref log ls-files ls-tree
          pack-objects rev-list rev-parse status. With `restore`, also to write: unpack-objects update-ref.
Fails     Open: a message to the user, and exit 0.
Off       install.py --without undo, or delete its entries in settings.json. The copies stay until `forget`.

No network. Only these modules, each under its banner below, reach outside the process:
  to run     common/git
  to write   common/state common/process undo/store undo/look undo/tidy undo/inherit undo/hook undo/restore
  to read    common/files common/checkouts common/places common/policy_files common/policies common/build_output undo/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("undo.py needs Python 3.9 or later")  # not exit 2, which would hold up the work

import itertools
import json
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress


# ======== common/version.py ========
"""The release that these scripts belong to."""

VERSION = "3.0.0"


# ======== common/describe.py ========
"""What a script says to a person who starts it by hand."""


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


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


# ======== common/digest.py ========
"""Git's name for some contents."""


def digest_of(data: bytes) -> str:
    """The name that git would give it, so that the two can be compared."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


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


# ======== undo/disk.py ========
"""Files as they are on the disk."""

Parts = dict[str, os.stat_result]

JOURNALS = ("-wal", "-journal")  # SQLite's, which hold part of the database


def status_of(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def stamp_of(*statuses: os.stat_result | None) -> str:
    """While this stays the same, so do the files. Empty if one more write could leave the clock where it is."""
    stamp = ""
    for status in filter(None, statuses):
        tick = 0.03 if status.st_ctime_ns % 10**9 else 2
        if min(abs(time.time() - status.st_ctime), abs(time.time() - status.st_mtime)) < tick:
            return ""
        stamp += f" {status.st_mode} {status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
    return stamp[1:]


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def database_of(path: str) -> str:
    return path.rpartition("-")[0] if path.endswith(JOURNALS) else path


def is_journal(path: str) -> bool:
    """A person's travel-journal starts with text."""
    return path.endswith("-wal") or (path.endswith("-journal") and b"\0" in (start_of(path, 28) or b"\0"))


def parts_of(path: str, journals: Iterable[str] = JOURNALS) -> Parts:
    """The status of a file or link under "", and that of each of its journals under its ending."""
    status = status_of(path)
    if not status or stat.S_IFMT(status.st_mode) not in (stat.S_IFREG, stat.S_IFLNK):
        return {}
    beside = {ending: status_of(path + ending) for ending in journals if is_journal(path + ending)}
    return {"": status} | {ending: journal for ending, journal in beside.items() if journal and journal.st_size}


def size_of(parts: Parts) -> int:
    return sum(status.st_size for status in parts.values())


def times_of(parts: Parts) -> list[int]:
    return [status.st_mtime_ns for status in parts.values()]


def read_version(path: str, parts: Parts) -> tuple[str, bytes]:
    mode = parts[""].st_mode
    contents = os.fsencode(os.readlink(path)) if stat.S_ISLNK(mode) else read_bytes(path)
    journals = {ending: read_bytes(path + ending) for ending in parts if ending}
    data = b"".join([contents, *journals.values()])
    lengths = "".join(f" {ending}={len(journal)}" for ending, journal in journals.items())
    return f"{mode:o} {digest_of(data)} {len(data)}{lengths}", data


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


# ======== undo/repository.py ========
"""What undo asks of git."""

OLDEST_GIT = "2.18"

GIT_SECONDS = 10


def git(folder: str, *arguments: str) -> str:
    """Git's answer, or nothing if it has none."""
    return ask_git(folder, arguments, GIT_SECONDS) or ""


def listing(folder: str, *arguments: str) -> list[str]:
    """For a question whose failure must not read as an empty list."""
    output = ask_git(folder, arguments, GIT_SECONDS)
    if output is None:
        raise ValueError(f"git fails, is older than {OLDEST_GIT} or is too slow in {folder}")
    return output.replace("\0\n", "\0").split("\0")[:-1]


def feed_git(folder: str, data: bytes, *arguments: str, may_write: bool = False) -> bytes:
    output = run_git(folder, arguments, GIT_SECONDS, data, may_write)
    if output is None:
        raise ValueError(f"git {arguments[0]} failed")
    return output


def top_of(folder: str) -> str:
    """The top of the working tree that holds a folder, or nothing."""
    folder = os.path.realpath(folder)
    while not git_folder(folder):
        folder, name = os.path.split(folder)
        if not name:
            return ""
    return folder


def name_in(path: str) -> str:
    """The letters and digits that are a file's first line."""
    name = start_of(path).partition(b"\n")[0].strip()
    return name.decode() if name.isalnum() else ""


def written_by(folder: str, *revisions: str) -> Iterator[tuple[str, str]]:
    """The path and digest of each file that some commits add or change."""
    options = ("--format=", "--raw", "-z", "-c", "--root", "--no-abbrev", "--no-renames", "--no-show-signature")
    fields = filter(None, git(folder, "log", "--ignore-missing", *options, *revisions, "--").split("\0"))
    for summary, path in zip(fields, fields):
        if (digest := summary.split()[-2]).strip("0"):
            yield path, digest


def origin_of(top: str) -> Json:
    """What another clone of a repository would share with it: the remote's host and path, and one of some commits."""
    url = git(top, "config", "--get", "remote.origin.url").strip().rstrip("/").removesuffix(".git")
    remote = url.rpartition("://")[2].rpartition("@")[2].replace(":", "/")
    commits = git(top, "rev-list", "--no-walk", "--ignore-missing", "HEAD", "--remotes=origin", "--").split()
    return {"remote": remote, "commits": commits[-100:]}


def is_clone_of(origin: Json, top: str) -> bool:
    """Two repositories from one template share a commit. With no remote, only a local clone at that one counts."""
    remote = origin_of(top)["remote"]
    if not origin["remote"]:
        return os.path.isabs(remote) and git(top, "rev-parse", "HEAD").split() == origin["commits"]
    return remote == origin["remote"] and bool(
        git(top, "rev-list", "--no-walk", "--ignore-missing", *origin["commits"])
    )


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


# ======== common/policy_layers.py ========
"""A section of the policy, as each layer adjusts it."""


def unlocked(policies: list[Json]) -> list[Json]:
    """The policies that have a say in a section: none after one that is locked."""
    locks = (place for place, policy in enumerate(policies) if policy.get("locked"))
    return policies[: next(locks, len(policies)) + 1]


def section_of(policies: list[Json], name: str) -> Json:
    """A section, as each later policy adjusts it."""
    return {key: value for policy in unlocked(policies) for key, value in policy.get(name, {}).items()}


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


# ======== undo/versions.py ========
"""Paths and versions, as the store writes them."""

# A path runs from the top of a working tree, with forward slashes. A repository in that tree is its prefix: "" or
# "sub/". Its tips have paths too, which no file can have: .git/HEAD, .git/branch/NAME and .git/stash/COMMIT.
# .git/HEAD/merge is the tree that git wrote when it stopped at a conflict.
# A version is "MODE DIGEST SIZE" for a file, and "COMMIT DIGEST SIZE TITLE" for a tip. DIGEST names the copy, or starts
# with "-" if there is none. A database's copy ends with its journals, and its version with their lengths: "-wal=4152".

NO_COPY = "- 0"


def digest_in(version: str) -> str:
    return version.split()[1]


def size_in(version: str) -> int:
    return int(version.split()[2])


def commit_in(version: str) -> str:
    return version.split()[0]


def has_copy(version: str) -> bool:
    return not digest_in(version).startswith("-")


def tip_in(path: str) -> tuple[str, str, str]:
    """A tip's repository, kind and name. A file has no kind."""
    repository, found, rest = f"/{path}".partition("/.git/")
    kind, _, name = rest.partition("/")
    return (repository + found[:1])[1:], kind, name


def label(path: str) -> str:
    repository, kind, name = tip_in(path)
    return f"{kind} {name[:8] if kind == 'stash' else name} in {repository}".removesuffix(" in ") if kind else path


def some(paths: Iterable[str]) -> str:
    return first_few(sorted(map(label, paths)))


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder between the top and these."""
    parents = {path.rpartition("/")[0] for path in paths} - {""}
    return parents | folders_of(parents) if parents else parents


def is_within(path: str, places: Container[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return path in places


def is_hooks_own(path: str) -> bool:
    """The hooks, their settings and their state. To bring back an old one would be a way round the guard."""
    _, found, inside = f"/{path.lower()}/".rpartition("/.claude/")
    name = inside.partition("/")[0]
    is_settings = name.startswith("settings") and name.endswith(".json")
    return bool(found) and (is_settings or name in ("hooks", "runtime"))


def name_for(text: str) -> str:
    """A short file name. Unlike a digest, it needs no import."""
    return f"{int.from_bytes(text.encode(errors='backslashreplace'), 'big') % 0xC96C5795D7870F43:016x}"


# ======== undo/store.py ========
"""The store of copies and records."""

DEFAULT_BOUNDS = {"days": 7, "total_mb": 1000, "file_mb": 50}

LOCK_SECONDS = 10


def read_bounds() -> dict[str, float]:
    policies = list(read_policies().values())
    for policy in policies:
        known_keys(policy.get("undo", {}), POLICY_SHAPE["undo"], "undo")
    bounds = {key: section_of(policies, "undo").get(key, default) for key, default in DEFAULT_BOUNDS.items()}
    if not all(type(value) in (int, float) and value > 0 for value in bounds.values()):
        raise ValueError("policy.json: each value in undo is a number above 0")
    return bounds


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Nothing here is safe without it."""
    try:
        lock = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError:  # the client's sandbox may only read the store
        lock = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
    with open(lock, "rb"):
        if not wait_for_lock(lock, LOCK_SECONDS):
            raise ValueError("another call holds the copies for too long")
        yield


class Store:
    """The copies of one clone at one place. A file is written whole. The caller holds the lock.

    copies/DIGEST   contents
    trees/NAME      for each working tree, the versions that the last look found
    changes/ID      the versions that one look found gone or replaced, and what became of them
    marks/NAME      calls under way, and things that were said
    ledger          the last ID, the bytes in use, the bounds, and the repository's origin
    due             by its time, when to tidy; and by its size, room for records when the disk is full
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.fault = ""  # why a record could not be written
        self.unwritten: dict[str, Json] = {}  # that record and all later ones, which hold until the script ends
        self.ledger: Json = {"id": 0, "bytes": 0, "bounds": DEFAULT_BOUNDS} | self.read("ledger")

    def names(self, part: str) -> list[str]:
        written = os.listdir(f"{self.folder}/{part}") if os.path.isdir(f"{self.folder}/{part}") else []
        return [*{f"{part}/{name}" for name in written} | {name for name in self.unwritten if name.startswith(part)}]

    def ids(self) -> list[int]:
        return sorted(int(name) for name in map(os.path.basename, self.names("changes")) if name.isdecimal())

    def changes(self) -> Iterator[tuple[int, Json]]:
        """The newest first."""
        return ((number, change) for number in reversed(self.ids()) if (change := self.read(f"changes/{number}")))

    def read(self, name: str) -> Json:
        try:
            return dict(self.unwritten.get(name) or json.loads(read_bytes(f"{self.folder}/{name}")))
        except (FileNotFoundError, ValueError, TypeError):  # a damaged record is as good as none
            return {}

    def write(self, name: str, record: Json) -> None:
        try:
            if not self.fault:
                self.write_bytes(name, json.dumps(record).encode())
        except OSError as error:
            self.fault = error.strerror or type(error).__name__
            with suppress(OSError):
                os.remove(f"{self.folder}/due")
                self.write_bytes(name, json.dumps(record).encode())
                self.fault = ""
        if self.fault:
            self.unwritten[name] = record

    def write_bytes(self, name: str, data: bytes) -> None:
        try:
            replace_file(f"{self.folder}/{name}", data)
        except OSError:  # a full disk gets its room back
            discard(f"{self.folder}/{name}.{os.getpid()}.tmp")
            raise

    def record(self, change: Json, wanted_id: int = 0) -> int:
        number = self.ledger["id"] = max(wanted_id, max([self.ledger["id"], *self.ids()]) + 1)
        self.write(f"changes/{number}", {"time": time.time(), "lost": []} | change)
        self.write("ledger", self.ledger)
        return int(number)

    def copy_path(self, version: str) -> str:
        return f"{self.folder}/copies/{digest_in(version)}"

    def keep(self, version: str, data: bytes) -> str:
        if start_of(self.copy_path(version), len(data) + 1) != data:
            self.write_bytes(f"copies/{digest_in(version)}", data)
            self.ledger["bytes"] += len(data)
        return version

    def copy_of(self, version: str) -> bytes:
        data = start_of(self.copy_path(version), size_in(version))
        if digest_of(data) == digest_in(version):
            return data
        if not os.path.exists(self.copy_path(version)):
            raise ValueError("no copy of it is kept; undo.py list shows any older one")
        discard(self.copy_path(version))  # so that the next look copies it anew, if the work is still there
        raise ValueError("its copy is damaged")

    def room(self) -> float:
        """The copies leave at least as much of the disk free as they take."""
        if sys.platform == "win32":
            import shutil

            free = shutil.disk_usage(self.folder).free
        else:
            disk = os.statvfs(self.folder)
            free = disk.f_bavail * disk.f_frsize
        return float(min(self.ledger["bounds"]["total_mb"] * 1e6, max((free + self.ledger["bytes"]) / 2, 1e6)))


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


# ======== undo/survey.py ========
"""Finds the unsaved work."""

Batches = Iterator[list[str]]

MAX_FILES = 5000  # in one working tree, and as many again of those that git ignores
MAX_FOLDER_ENTRIES = 1000
MAX_DEPTH = 100

SEARCH_SECONDS = 0.3


def in_turns(walks: Iterable[Batches]) -> Batches:
    """The walk that has had the fewest files goes next, so that no folder crowds out another."""
    import heapq

    turns = [(0, place, walk) for place, walk in enumerate(walks)]
    while turns:
        had, place, walk = heapq.heappop(turns)
        if (batch := next(walk, None)) is not None:
            yield batch
            heapq.heappush(turns, (had + len(batch) + 1, place, walk))


class Survey:
    """The paths of the unsaved work in a working tree and in the repositories inside it. A folder's ends in a slash."""

    def __init__(self, top: str, indexes: dict[str, str]) -> None:
        self.top, self.earlier_indexes = top, indexes
        self.files: list[str] = []
        self.changed: dict[str, str] = {}  # tracked files, with the staged digest if the file has gone on from that
        self.hidden: set[str] = set()  # tracked files that are kept even if git sees no change
        self.skipped: set[str] = set()  # files and folders that the search has met and not taken
        self.tips: dict[str, str] = {}  # each with its commit and title
        self.indexes: dict[str, str] = {}  # for each repository, its index's stamp and what that hides from status
        self.worktrees: list[str] = []  # the tops of this repository's other working trees that lie in this one
        self.ignored: set[str] = set()
        self.waiting: list[str] | None = []  # ignored paths, until their turn comes

    def search(self) -> None:
        self.take(self.walk("", self.add_repository("") if git_folder(self.top) else []))
        ignored, self.waiting = self.waiting or [], None
        self.take(self.walk("", ignored))
        skipped = {path.rstrip("/") for path in self.skipped}
        while len(skipped) > MAX_FOLDER_ENTRIES and any("/" in path for path in skipped):
            skipped = {path.rpartition("/")[0] or path for path in skipped}
        self.skipped = skipped

    def take(self, batches: Batches) -> None:
        enough, give_up = len(self.files) + MAX_FILES, time.monotonic() + SEARCH_SECONDS
        for batch in batches:
            self.files += batch
            self.skipped.difference_update(batch)
            if len(self.files) >= enough or time.monotonic() > give_up:
                return

    def walk(self, folder: str, paths: list[str]) -> Batches:
        """The files at and under some paths, which lie at any depth in one folder."""
        self.skipped.update(paths)
        groups: dict[str, list[str]] = {}
        for path in paths:
            groups.setdefault(path[: path.find("/", len(folder)) + 1], []).append(path)
        files = [path for path in groups.pop("", []) if not self.must_wait(path)]
        walks: list[Batches] = [(files[start : start + 100] for start in range(0, len(files), 100))]
        for inner, group in groups.items():
            if inner not in group:
                walks.append(self.walk(inner, group))
            elif not self.must_wait(inner):
                self.skipped.difference_update(set(group) - {inner})
                walks.append(self.walk_folder(inner))
        return in_turns(walks)

    def must_wait(self, path: str) -> bool:
        if self.waiting is None or path not in self.ignored:
            return False
        self.waiting.append(path)
        return True

    def walk_folder(self, folder: str) -> Batches:
        yield []  # a turn of its own, so that the clock is read between two folders
        with suppress(OSError, ValueError):  # a folder that can't be searched stays skipped
            paths = self.paths_in(folder)
            self.skipped.discard(folder)
            yield from self.walk(folder, paths)

    def paths_in(self, folder: str) -> list[str]:
        if common := common_folder(f"{self.top}/{folder}"):
            if common != common_folder(self.top):
                return self.add_repository(folder)
            self.worktrees.append(os.path.normpath(f"{self.top}/{folder}"))
            return []
        with os.scandir(f"{self.top}/{folder}") as found:
            entries = [entry for _, entry in zip(range(MAX_FOLDER_ENTRIES + 1), found)]
        names = sorted(entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in entries)
        if is_cache(f"{self.top}/{folder}"):
            return []
        if len(names) > MAX_FOLDER_ENTRIES or folder.count("/") > MAX_DEPTH:
            raise ValueError("beyond the bounds")
        return [folder + name for name in names if self.may_be_work(folder + name)]

    def may_be_work(self, path: str) -> bool:
        """Of what git does not track."""
        folder, _, name = f"{self.top}/{path}".rstrip("/").rpartition("/")
        if name == ".git" or is_part_of_environment(f"{self.top}/{path}"):
            return False
        if not path.endswith("/"):
            return not is_tool_made(name) and not name.endswith((*LEFTOVER_ENDINGS, "-shm"))  # SQLite's
        if name == "venv":  # people keep work there too, and its marker tells the rest
            return True
        if name in BUILD_FOLDERS or is_tool_made(name) or (name in IF_IGNORED and path in self.ignored):
            return bool(git_folder(f"{folder}/{name}"))
        return not is_hooks_own(path) and not (name == "runtime" and os.path.normpath(folder) == user_dir())

    def add_repository(self, prefix: str) -> list[str]:
        """Its unsaved paths. Git names a folder in which it tracks nothing, and not the files inside."""
        folder, changed, others, has_conflicts = f"{self.top}/{prefix}", {}, [], False
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules")
        for line in listing(folder, *without_filters(folder, GIT_SECONDS), "status", "-unormal", "--ignored", *options):
            if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
                self.tips[f"{prefix}.git/HEAD"] = line.split()[2]
            elif count := {"1": 8, "u": 10}.get(line[0]):
                fields = line.split(" ", count)
                changed[prefix + fields[-1]] = fields[7] if fields[1] in ("MM", "AM") else ""
                has_conflicts |= line[0] == "u"
            elif line[0] in "?!":
                others.append(prefix + line[2:])
                self.ignored.update(others[-1:] if line[0] == "!" else ())
        self.changed |= changed
        hidden = self.add_hidden(prefix)
        self.add_tips(prefix)
        self.add_unfinished(prefix, has_conflicts)
        return [*changed, *hidden, *filter(self.may_be_work, others)]

    def add_hidden(self, prefix: str) -> list[str]:
        stamp = stamp_of(status_of(os.path.join(git_folder(f"{self.top}/{prefix}"), "index")))
        earlier_stamp, *paths = self.earlier_indexes.get(prefix, "").split("\0")
        if not stamp or stamp != earlier_stamp:
            paths = self.hidden_by_index(prefix)
        self.indexes[prefix] = "\0".join([stamp, *paths])
        self.hidden.update(prefix + path for path in paths)
        return [prefix + path for path in paths]

    def hidden_by_index(self, prefix: str) -> list[str]:
        """Submodules, files that git is told not to check, and all files of a repository that goes with its folder."""
        folder, paths = f"{self.top}/{prefix}", []
        is_nested = prefix and os.path.isdir(f"{folder}.git")
        goes_with_folder = is_nested and git(folder, "rev-list", "--max-count=1", "HEAD", "--not", "--remotes", "--")
        for line in listing(folder, "ls-files", "-z", "-v", "--stage"):
            if line.startswith("160000", 2):
                paths.append(line.partition("\t")[2] + "/")
            elif goes_with_folder or line[0] in "hsS":
                paths.append(line.partition("\t")[2])
        return [path for path in paths[:MAX_FILES] if os.path.lexists(folder + path)]

    def add_tips(self, prefix: str) -> None:
        folder = f"{self.top}/{prefix}"
        for line in listing(folder, "for-each-ref", "--format=%(objectname) %(refname)%00", "refs/heads", "refs/stash"):
            commit, _, ref = line.partition(" ")
            if ref != "refs/stash":
                self.tips[f"{prefix}.git/branch/{ref.removeprefix('refs/heads/')}"] = commit
                continue
            for stash in listing(folder, "log", "-g", "-z", "--no-show-signature", "--format=%H %gs", ref, "--"):
                self.tips[f"{prefix}.git/stash/{commit_in(stash)}"] = stash

    def add_unfinished(self, prefix: str, has_conflicts: bool) -> None:
        """What a merge or a rebase that has stopped holds outside the refs. A popped stash leaves AUTO_MERGE too."""
        folder = git_folder(f"{self.top}/{prefix}")
        heads = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD") if has_conflicts else ("MERGE_HEAD",)
        if any(name_in(f"{folder}/{head}") for head in heads) and (tree := name_in(f"{folder}/AUTO_MERGE")):
            self.tips[f"{prefix}.git/HEAD/merge"] = tree
        for name in ("MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"):
            if commit := name_in(f"{folder}/{name}"):
                self.tips[f"{prefix}.git/stash/{commit}"] = f"{commit} autostash"


# ======== undo/look.py ========
"""One look at a working tree."""

COPY_SECONDS = 0.4  # what is left waits for the next look


class Look:
    """Compares a working tree with the last look at it, and keeps what is new."""

    def __init__(self, store: Store, top: str, ended: Json | None = None) -> None:
        self.store, self.top, self.name = store, top, f"trees/{name_for(top)}"
        self.ended = ended or {}  # the call that has just run, if any
        self.state = store.read(self.name)
        self.last_looked = status.st_mtime if (status := status_of(f"{store.folder}/{self.name}")) else 0
        self.earlier: dict[str, str] = self.state.get("versions", {})
        self.versions: dict[str, str] = {}
        self.stamps: dict[str, str] = {}
        self.made: dict[str, str] = dict(self.state.get("made", {}))  # the agent's files, each with its conversation
        self.untold: list[str] = list(self.state.get("untold", []))  # the IDs of losses that nobody was told of
        self.not_kept: dict[str, list[str]] = {}  # by the reason, which ends a sentence for the user
        self.survey = Survey(top, self.state.get("indexes", {}))

    def changed_files(self) -> dict[str, Parts]:
        """A file that has a copy stays watched when its folder outgrows the bounds."""
        paths, skipped, changed = set(self.survey.files), self.survey.skipped, {}
        paths.update(path for path in self.state.get("stamps", ()) if skipped and is_within(path, skipped))
        journals = {path for path in paths if path.endswith(JOURNALS) and is_journal(f"{self.top}/{path}")}
        databases = set(map(database_of, journals))
        for path in paths - journals | databases:
            if is_hooks_own(path) or not (parts := parts_of(f"{self.top}/{path}", JOURNALS * (path in databases))):
                continue
            stamp = stamp_of(*parts.values())
            if stamp and stamp == self.state.get("stamps", {}).get(path) and self.is_intact(self.earlier[path]):
                self.versions[path], self.stamps[path] = self.earlier[path], stamp
            else:
                changed[path] = parts
        return changed

    def is_intact(self, version: str) -> bool:
        """Nothing has touched its copy since the last look."""
        if not has_copy(version) or not size_in(version):
            return True
        copy = status_of(self.store.copy_path(version))
        return bool(copy and copy.st_size == size_in(version) and max(copy.st_mtime, copy.st_ctime) < self.last_looked)

    def keep_files(self, changed: dict[str, Parts]) -> None:
        """The smallest first. The work as it is now gets half of the room, and its past the rest."""
        room = self.store.room() / 2 - sum(map(size_in, self.versions.values()))
        largest, give_up = self.store.ledger["bounds"]["file_mb"], time.monotonic() + COPY_SECONDS
        for path, parts in sorted(changed.items(), key=lambda item: size_of(item[1])):
            if size_of(parts) > largest * 1e6:
                self.pass_over(path, parts[""], f"over {largest:g} MB (undo.file_mb)")
            elif size_of(parts) > max(room, 0) and not self.is_untouched(path):
                self.pass_over(path, parts[""], "beyond the room for copies (undo.total_mb, or half of the free disk)")
            elif time.monotonic() > give_up and not self.is_untouched(path):
                self.pass_over(path, parts[""], "waiting for a later call, as there is much to copy")
            else:
                self.keep_file(path, parts)
                room -= size_of(parts)

    def keep_file(self, path: str, parts: Parts) -> None:
        target, stamp = f"{self.top}/{path}", stamp_of(*parts.values())  # first, so that a write in between shows
        try:
            version, data = read_version(target, parts)
            if len(parts) > 1 and times_of(parts_of(target)) != times_of(parts):
                self.pass_over(path, parts[""], "a database that is being written")
            else:
                self.versions[path], self.stamps[path] = self.store.keep(version, data), stamp
        except FileNotFoundError:  # a call that runs beside this one has just deleted it
            return
        except OSError as error:
            self.pass_over(path, parts[""], f"can't be copied ({error.strerror})")

    def pass_over(self, path: str, status: os.stat_result, reason: str) -> None:
        self.not_kept.setdefault(reason, []).append(path)
        self.versions[path] = self.without_copy(path, status)

    def without_copy(self, path: str, status: os.stat_result) -> str:
        """A version that stays the same through a move. A folder's size counts itself and its entries."""
        version, size = f"{status.st_mode:o} -{status.st_ino}.{status.st_mtime_ns} ", status.st_size
        if self.earlier.get(path, "").startswith(version):
            return self.earlier[path]
        with suppress(OSError):
            size = 1 + len(os.listdir(f"{self.top}/{path}")) if stat.S_ISDIR(status.st_mode) else size
        return f"{version}{size}"

    def is_untouched(self, path: str) -> bool:
        """It has a copy, and has not changed since that was made."""
        stamp = stamp_of(*parts_of(f"{self.top}/{path}").values())
        return bool(stamp) and stamp == self.state.get("stamps", {}).get(path)

    def keep_tips(self) -> None:
        """A stash is packed at once: nothing holds a dropped one, so the same call could have git prune it."""
        give_up = time.monotonic() + COPY_SECONDS
        for path, tip in self.survey.tips.items():
            commit, _, title = tip.partition(" ")
            if self.earlier.get(path, "").startswith(commit) and self.is_intact(self.earlier[path]):
                self.versions[path] = self.earlier[path]
            elif tip_in(path)[1] == "stash" and time.monotonic() < give_up:
                self.versions[path] = f"{self.pack(path, commit, f'{commit}^')} {title}"
            else:
                self.versions[path] = f"{commit} {NO_COPY} {title}"

    def pack(self, path: str, commit: str, others: str) -> str:
        """A version with a copy of what a commit holds and the others don't, if that is small enough."""
        folder = f"{self.top}/{tip_in(path)[0]}"
        objects = os.fsencode(git(folder, "rev-list", "--objects", commit, "--not", others, "--"))
        with suppress(OSError, ValueError):
            lines = feed_git(folder, objects, "cat-file", "--batch-check=%(objectsize:disk) %(rest)").splitlines()
            size = sum(int(line.split()[0]) for line in lines)
            if 0 < size <= min(self.store.ledger["bounds"]["file_mb"] * 1e6, self.store.room() / 10):
                data = feed_git(folder, objects, "pack-objects", "--stdout", "--quiet", "--window=0")
                return self.store.keep(f"{commit} {digest_of(data)} {len(data)}", data)
        return f"{commit} {NO_COPY}"

    def is_agents(self, path: str) -> bool:
        return bool(self.ended) and self.made.get(path) == name_for(str(self.ended.get("session_id")))

    def save(self) -> None:
        statuses = {folder: status_of(f"{self.top}/{folder}") for folder in folders_of(self.stamps)}
        config = stamp_of(status_of(f"{common_folder(self.top)}/config"))
        state = {
            "versions": self.versions,
            "stamps": self.stamps,
            "folders": {folder: stat.S_IMODE(status.st_mode) for folder, status in statuses.items() if status},
            "made": self.made,
            "untold": list(self.untold),
            "indexes": self.survey.indexes,
            "changed": self.survey.changed,
            "origin": f"{self.versions.get('.git/HEAD')} {config}",  # while this stays the same, so does the origin
        }
        if git_folder(self.top) and (state["origin"] != self.state.get("origin") or "origin" not in self.store.ledger):
            self.store.ledger["origin"] = origin_of(self.top)
        if self.store.ledger != self.store.read("ledger"):
            self.store.write("ledger", self.store.ledger)
        if state != self.state:
            self.store.write(self.name, state)
        self.state = state
        with suppress(OSError):
            os.utime(f"{self.store.folder}/{self.name}")

    def is_unsaved(self, path: str) -> bool:
        """Git does not have it as it is."""
        is_nested = any(prefix and path.startswith(prefix) for prefix in self.survey.indexes)
        if is_nested and path in self.survey.hidden and path not in self.survey.changed:
            return False
        return is_within(path, self.versions) or not git_folder(self.top)


def covers(outer: str, state: Json, top: str) -> bool:
    """A look at the outer working tree takes in the one with this top."""
    return any(os.path.normpath(f"{outer}/{prefix}") == top for prefix in state.get("indexes", ()))


# ======== undo/fates.py ========
"""What became of the versions that have gone."""

RECENT_COMMITS = 100  # searched for contents that seem lost

PASSING_ENDINGS = ("-wal", ".lock", ".orig", ".rej", ".coverage", "~")  # these come and go
EDITORS = ("Edit", "Write", "NotebookEdit")


class Holdings:
    """What one repository and its files still hold, after a look that found something gone."""

    def __init__(self, look: Look, prefix: str) -> None:
        self.look, self.prefix, self.folder = look, prefix, f"{look.top}/{prefix}"
        self.digests = set(map(digest_in, look.versions.values()))
        self.saved: set[str] = set()  # paths that were just committed or stashed, perhaps after an edit or a filter

    def lacks(self, missing: list[str]) -> list[str]:
        earlier, versions, prefix = self.look.earlier, self.look.versions, self.prefix
        before = self.commits(earlier)
        if made := self.commits(versions) - before:
            recent = written_by(self.folder, f"--max-age={int(self.look.last_looked) - 1}", *made, "--not", *before)
            staged = self.look.state.get("changed", {})  # to commit only that saves none of the later work
            self.saved = {prefix + path for path, digest in recent if digest != staged.get(prefix + path)}
        heads = {tips.get(f"{prefix}.git/HEAD") for tips in (earlier, versions)}
        named = [path.removeprefix(prefix) for path in missing] if len(missing) < 200 else []
        for head in filter(None, [*heads, earlier.get(f"{prefix}.git/HEAD/merge")]):
            entries = git(self.folder, "--literal-pathspecs", "ls-tree", "-rz", commit_in(head), "--", *named)
            self.digests.update(entry.split()[2] for entry in entries.split("\0")[:-1])
        if missing := [path for path in missing if not self.holds(path)]:
            history = written_by(self.folder, f"--max-count={RECENT_COMMITS}", "--all", *made)
            self.digests.update(digest for _, digest in history)
        return [path for path in missing if not self.holds(path)]

    def commits(self, versions: dict[str, str]) -> set[str]:
        tips = [path for path in versions if path.startswith(f"{self.prefix}.git/")]
        return {commit_in(versions[path]) for path in tips if path != f"{self.prefix}.git/HEAD/merge"}

    def holds(self, path: str) -> bool:
        kind, commit = tip_in(path)[1], commit_in(self.look.earlier[path])
        if not kind:
            return path in self.saved or digest_in(self.look.earlier[path]) in self.digests
        if not git(self.folder, "rev-parse", "--quiet", "--verify", f"{commit}^{{commit}}"):
            return False
        if kind == "stash":
            return all(self.was_applied(*file) for file in written_by(self.folder, commit, "--not", f"{commit}^"))
        return not git(self.folder, "rev-list", "--max-count=1", commit, "--not", "--all", "--")

    def was_applied(self, name: str, digest: str) -> bool:
        path = self.prefix + name
        is_changed = self.look.versions.get(path) not in (None, self.look.earlier.get(path))
        return is_changed or path in self.saved or digest in self.digests


def words_in(text: bytes) -> set[bytes]:
    """What a formatter leaves as it is."""
    return set(re.findall(rb"[\w\x80-\xff]+", text.lower()))


def has_twin(path: str, contents: bytes) -> bool:
    """As after `cp .env.example .env`."""
    others = [entry for entry in os.scandir(os.path.dirname(path)) if entry.name != os.path.basename(path)]
    alike = [
        entry for entry in others[:MAX_FOLDER_ENTRIES] if entry.is_file() and entry.stat().st_size == len(contents)
    ]
    return any(start_of(entry.path) == contents for entry in alike)


def names_to_delete(command: str) -> set[str]:
    """The words after a program that deletes or moves. A pattern or a variable matches no file, and so names none."""
    names = set()
    for operands in re.findall(
        r"(?i)(?<![\w.-])(?:rm|unlink|mv|trash|del|remove-item) ((?:\\\n|[^;&|\n)>])*)", command
    ):
        names |= {"".join(word) for word in re.findall(r""""([^"]*)"|'([^']*)'|([^\s,]+)""", operands)}
    return {re.sub(r".*(?:\.\.|PWD\}?)/", "", os.path.normpath(name).replace("\\", "/")).strip("/") for name in names}


class Fates:
    """What became of the versions that a look no longer finds."""

    def __init__(self, look: Look) -> None:
        self.look, self.earlier, self.versions = look, look.earlier, look.versions
        self.command = str(look.ended.get("tool_input", {}).get("command"))

    def of(self, past: list[str]) -> Json:
        """Work is `lost` unless it was moved, committed, stashed, applied, or the agent's own and deleted by name."""
        gone = set(filter(self.is_gone, past))
        overwritten = {path for path in past if path not in gone and self.is_written_over(path)}
        lost, saved = self.lacking([*filter(self.is_missed, gone), *overwritten])
        absent = {path for path in gone if not tip_in(path)[1] and not os.path.lexists(f"{self.look.top}/{path}")}
        arrived = {self.identity(path, self.versions) for path in self.versions.keys() - self.earlier.keys()}
        untracked = absent - saved - self.look.state.get("changed", {}).keys()
        deleted = {path for path in untracked if self.identity(path, self.earlier) not in arrived}
        meant = self.named(filter(self.look.is_agents, deleted))
        if lost := lost - meant:
            lost |= deleted - meant  # a package needs its empty __init__.py back
        kinds = {"lost": lost, "deleted": deleted, "saved": gone - lost - absent}
        left = {path: self.versions[path] for path in overwritten & lost}
        return {"overwritten": left} | {kind: sorted(paths) for kind, paths in kinds.items()}

    def identity(self, path: str, versions: dict[str, str]) -> str:
        return digest_in(versions[path]) if size_in(versions[path]) else os.path.basename(path)

    def lacking(self, missing: list[str]) -> tuple[set[str], set[str]]:
        """Those that nothing holds, and the paths that git has just saved."""
        places: dict[str, list[str]] = {}
        for path in missing:
            prefix = max(filter(path.startswith, self.look.survey.indexes), key=len, default="")
            places.setdefault(prefix, []).append(path)
        holdings = {prefix: Holdings(self.look, prefix) for prefix in places}
        lost = {path for prefix, paths in places.items() for path in holdings[prefix].lacks(paths)}
        return lost, {path for one in holdings.values() for path in one.saved}

    def is_gone(self, path: str) -> bool:
        """Not just edited: deleted, emptied, or now as git has it."""
        if path not in self.versions or size_in(self.versions[path]) == 0:
            return True
        if stat.S_ISDIR(int(self.versions[path].split()[0], 8)):  # one with no copy, which has lost entries
            return True
        was_changed = path in self.look.state.get("changed", {})
        return was_changed and path in self.look.survey.hidden and path not in self.look.survey.changed

    def is_missed(self, path: str) -> bool:
        is_slight = size_in(self.earlier[path]) == 0 or path.endswith(PASSING_ENDINGS)
        return bool(tip_in(path)[1]) or not (is_slight or self.look.is_untouched(path))

    def is_written_over(self, path: str) -> bool:
        """A command has left little of a file that was the user's."""
        before, target = self.earlier[path], f"{self.look.top}/{path}"
        if self.look.ended.get("tool_name", EDITORS[0]) in EDITORS or self.look.is_agents(path):
            return False
        if not before.startswith("100") or not self.is_missed(path):
            return False
        old, new = start_of(self.look.store.copy_path(before)), start_of(target)
        if not old or b"\0" in old:  # with no text to compare: it has shrunk, or is another kind of file
            has_shrunk = 2 * size_in(self.versions[path]) < size_in(before)
            if "-wal=" in before:  # a checkpoint shrinks a database too
                has_shrunk = "-wal" in self.command and "-wal=" not in self.versions[path]
            return has_shrunk or not new.startswith(old[:4])
        words, left = words_in(old), words_in(new)
        dropped = sum(map(len, words - left))
        if 2 * dropped > sum(map(len, words)):
            return True
        return dropped > 0 and (has_twin(target, new) or self.is_rewound(path, words, left))

    def is_rewound(self, path: str, words: set[bytes], left: set[bytes]) -> bool:
        """It is now as git has it in some revision, and nothing is left of what was unsaved."""
        folder, name = os.path.split(f"{self.look.top}/{path}")
        if "git" not in self.command or not git(folder, "cat-file", "-t", digest_in(self.versions[path])):
            return False
        unsaved = words - words_in(os.fsencode(git(folder, "cat-file", "blob", f"HEAD:./{name}")))
        return bool(unsaved) and unsaved.isdisjoint(left)

    def named(self, paths: Iterable[str]) -> set[str]:
        """Those that the call named for deletion, by themselves or by a folder that has gone."""
        names, top = names_to_delete(self.command), self.look.top
        endings, paths = tuple(f"/{name}" for name in names), set(paths)
        places = {path for path in paths | folders_of(paths) if f"/{top}/{path}".replace("\\", "/").endswith(endings)}
        places = {path for path in places if not os.path.lexists(f"{top}/{path}")}
        return {path for path in paths if is_within(path, places)}


# ======== undo/ownership.py ========
"""Whose store it is: one clone's, at one place."""

STORES = "claude-undo"  # the guard takes all that lies in a folder of this name for a secret
FORMAT = "v2"  # a folder in that one, so that no release misreads another's copies
CLONE_FILE = "claude-undo-id"  # in the git folder: a random name for this clone


def stores_dir() -> str:
    """Outside every project, so that nothing that packs, searches or deletes one takes the copies along."""
    return os.path.join(os.environ.get("CLAUDE_HOOKS_RUNTIME") or os.path.join(user_dir(), "runtime"), STORES, FORMAT)


def all_stores() -> list[str]:
    return [os.path.join(stores_dir(), name) for name in os.listdir(stores_dir())]


def store_folder(top: str) -> str:
    """Named for the place and the clone, since containers put different repositories at one path."""
    common = common_folder(top)
    return os.path.join(stores_dir(), f"{name_for(common)}-{name_in(f'{common}/{CLONE_FILE}')}")


# ======== undo/tidy.py ========
"""Keeps the stores within their bounds."""

RESERVE_BYTES = 65_536


def by_worth(changes: list[Json]) -> list[str]:
    """Each version, the last to give up first: a path's last loss, and then those whose path has taken least room.

    So a database that changes on every call pushes out its own past, and nothing else.
    """
    taken: dict[str, int] = {}
    lost_later: set[str] = set()
    ranked = []
    for age, change in enumerate(changes):
        last_losses = set(change["lost"]) - lost_later
        lost_later |= last_losses
        for path, version in change["versions"].items():
            taken[path] = taken.get(path, 0) + size_in(version)
            ranked.append((path not in last_losses, taken[path], age, version))
    return [version for *_, version in sorted(ranked)]


def tidy(store: Store) -> None:
    """Drop what is too old, and then what is worth least, until a fifth of the room is free.

    The work as it is now stays, and so does the last loss. A change outlives its copies, to say what is not kept.
    """
    lifetime = store.ledger["bounds"]["days"] * 86_400
    for name in (*store.names("trees"), *store.names("changes"), *store.names("marks")):
        status = status_of(f"{store.folder}/{name}")
        if status and (status.st_mtime < time.time() - lifetime or name.endswith(".tmp")):
            discard(f"{store.folder}/{name}")
    sizes = {entry.name: entry.stat().st_size for entry in os.scandir(f"{store.folder}/copies")}
    changes = [change for _, change in store.changes()]
    last_loss = next(
        ([change["versions"][path] for path in change["lost"]] for change in changes if change["lost"]), []
    )
    present = [version for name in store.names("trees") for version in store.read(name).get("versions", {}).values()]
    kept = sizes.keys() & map(digest_in, present + last_loss)
    store.ledger["bytes"] = sum(sizes.values())
    room = 0.8 * store.room() - sum(sizes[digest] for digest in kept)
    for digest in map(digest_in, by_worth(changes)):
        if digest in sizes and digest not in kept and sizes[digest] <= room:
            kept.add(digest)
            room -= sizes[digest]
    for digest in sizes.keys() - kept:
        discard(f"{store.folder}/copies/{digest}")
    store.ledger["bytes"] = sum(sizes[digest] for digest in kept)
    store.write("ledger", store.ledger)
    with suppress(OSError):
        store.write_bytes("due", bytes(RESERVE_BYTES if store.room() > 1e6 else 0))
        os.utime(f"{store.folder}/due", (time.time() + min(lifetime / 10, 86_400),) * 2)


def is_due(folder: str) -> bool:
    status = status_of(f"{folder}/due")
    return not status or not 0 < status.st_mtime - time.time() <= 86_400


def tidy_other_stores() -> None:
    """Each by its own bounds, so that the copies of a project that nobody opens again expire too."""
    give_up = time.monotonic() + SEARCH_SECONDS
    for folder in filter(is_due, all_stores()):
        with suppress(OSError, ValueError), locked(f"{folder}/lock"):
            if os.path.exists(f"{folder}/ledger") and time.monotonic() < give_up:  # without one, it is being made
                tidy(store := Store(folder))
                if store.ledger.get("origin") and not store.names("trees") and not store.names("changes"):
                    erase(folder)


def erase(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)  # Windows keeps the lock file


# ======== undo/changes.py ========
"""Takes a look, and records how it differs from the last one."""


def take_look(store: Store, top: str, ended: Json | None = None) -> Look:
    look = Look(store, top, ended)
    look.survey.search()
    look.keep_files(look.changed_files())
    for path in sorted(look.survey.skipped - look.versions.keys())[:MAX_FOLDER_ENTRIES]:
        if status := status_of(f"{look.top}/{path}"):
            look.pass_over(path, status, "among too many files, or can't be searched")
    look.keep_tips()
    note_makers(look, record_changes(look))
    look.save()
    if is_due(look.store.folder) or look.store.ledger["bytes"] > look.store.room():
        tidy(look.store)
    return look


def record_changes(look: Look) -> Json:
    past = {
        path: old
        for path, old in look.earlier.items()
        if look.versions.get(path) != old and is_worth_recording(look, path)
    }
    if not past:
        return {}
    change = Fates(look).of(list(past))
    for path in change["lost"]:
        if tip_in(path)[1] == "branch":  # before a later gc can take its commits
            past[path] = f"{look.pack(path, commit_in(past[path]), '--all')} "
    modes = look.state.get("folders", {})
    folders = {folder: modes[folder] for folder in folders_of(past) & modes.keys()}
    number = look.store.record(change | {"top": look.top, "versions": past, "folders": folders})
    if change["lost"]:
        look.untold = [*look.untold, str(number)][-100:]
    return change


def is_worth_recording(look: Look, path: str) -> bool:
    """Git's reflog has the earlier places of a tip that only moved, and another worktree may have seen it go."""
    repository, kind, _ = tip_in(path)
    if not kind and has_copy(look.earlier[path]):
        return True
    if not kind:
        return has_changed_uncopied(look, path)
    if kind == "HEAD" or path in look.versions or repository not in look.survey.indexes:
        return False
    last = look.store.read(f"changes/{look.store.ledger['id']}")
    return last.get("top") == look.top or path not in last.get("versions", ())


def has_changed_uncopied(look: Look, path: str) -> bool:
    """A folder has, if it holds fewer entries."""
    if not (status := status_of(f"{look.top}/{path}")):
        return True
    now = look.without_copy(path, status)
    return size_in(now) < size_in(look.earlier[path]) if stat.S_ISDIR(status.st_mode) else now != look.earlier[path]


def note_makers(look: Look, change: Json) -> None:
    """New contents that a call brings are the agent's, until someone else changes them.

    The user's work has a copy from before, and so stays theirs through a move, a stash or a reset.
    """
    changed = {path for path, version in look.versions.items() if version != look.earlier.get(path)}
    agents = {path: digest_in(look.earlier[path]) for path in look.made.keys() & look.earlier if look.is_agents(path)}
    look.made = {path: look.made[path] for path in look.made.keys() & look.versions if path not in changed}
    if not look.ended or not look.state:
        return
    for path in changed & look.stamps.keys():
        copy = status_of(look.store.copy_path(look.versions[path]))
        is_new = not copy or copy.st_mtime >= look.last_looked or digest_in(look.versions[path]) in agents.values()
        if path in agents or (is_new and (path not in look.earlier or path in change.get("overwritten", ()))):
            look.made[path] = name_for(str(look.ended.get("session_id")))


# ======== undo/choice.py ========
"""Which versions a restore is asked for."""


def path_in(top: str, given: str) -> str:
    """A path as it was typed, from the top. A link at its end stands for itself."""
    folder, name = os.path.split(os.path.abspath(given))
    path = os.path.relpath(os.path.join(os.path.realpath(folder), name), top).replace(os.sep, "/")
    return "" if path == "." else path


def files_under(change: Json, given: str) -> dict[str, str]:
    place = path_in(change["top"], given)
    return {path: old for path, old in change["versions"].items() if is_within(path, (place, database_of(place)))}


def before_last_change(look: Look, given: str, folders: dict[str, int]) -> dict[str, str]:
    """What the last change to a path replaced, and what calls took from under it that has not come back.

    Where something was taken, an edit in a later call is not what the user asks about, and stays.
    """
    last: dict[str, str] = {}
    taken: dict[str, str] = {}
    seen: set[str] = set()
    for _, change in look.store.changes():
        files = files_under(change, given) if change["top"] == look.top else {}
        gone = {*change["lost"], *(path for path in change.get("deleted", ()) if not path.endswith(PASSING_ENDINGS))}
        taken |= {path: files[path] for path in files.keys() & gone - seen if is_still_gone(look, path, change)}
        if not last:
            last = {path: version for path, version in files.items() if not is_in_place(look.top, path, version)}
            saved = last.keys() & change.get("saved", ())
        seen |= files.keys()
        folders |= {name: mode for name, mode in change.get("folders", {}).items() if files and name not in folders}
    if not last:
        raise ValueError(f"no earlier version of {given} is kept; if it was committed, git has it")
    if taken and taken.keys().isdisjoint(last):
        return taken
    for path in saved:
        check_not_overtaken(look, path, last[path])
    return taken | last


def is_still_gone(look: Look, path: str, change: Json) -> bool:
    present = look.versions.get(path)
    if tip_in(path)[1] or present == change["versions"][path]:
        return False
    return not present or not size_in(present) or present == change.get("overwritten", {}).get(path)


def check_not_overtaken(look: Look, path: str, version: str) -> None:
    """A file that changed after git took it over was last as git has it, and that may be newer than the copy."""
    folder, name = os.path.split(f"{look.top}/{path}")
    if path in look.survey.changed and git(folder, "rev-parse", f"HEAD:./{name}").strip() != digest_in(version):
        raise ValueError(f"git has what {path} was before its last change; undo.py list shows older versions")


def is_in_place(top: str, path: str, version: str) -> bool:
    parts = parts_of(f"{top}/{path}")
    return bool(parts) and size_of(parts) == size_in(version) and read_version(f"{top}/{path}", parts)[0] == version


def chosen_change(look: Look, words: list[str]) -> Json:
    """With no ID, the last loss in this working tree, in one inside it, or in one that is gone.

    With no paths, what the change lost, so that the edits of the same call stay. If it lost nothing, all of it.
    """
    near = (look.top, *look.survey.worktrees)
    changes = (change for _, change in look.store.changes() if change["top"] in near or not git_folder(change["top"]))
    change = look.store.read(f"changes/{words[0]}") if words else next((one for one in changes if one["lost"]), {})
    if not change and not words:
        raise ValueError("no loss is known; undo.py list shows the earlier versions")
    if not change:
        raise ValueError(f"nothing is kept under {words[0]}; for a file of that name, write ./{words[0]}")
    versions = {} if words[1:] else {path: change["versions"][path] for path in change["lost"] or change["versions"]}
    for given in words[1:]:
        if not (found := files_under(change, given)):
            raise ValueError(f"that ID has no version of {given}")
        versions |= found
    return change | {"versions": versions}


def look_at(top: str, look: Look) -> Look:
    """Another working tree of the same repository, or the place where one stood."""
    if common_folder(top) not in ("", common_folder(look.top)):
        raise ValueError(f"that was kept for {top}, which is now another repository")
    is_linked = os.path.isfile(f"{git_folder(look.top)}/commondir")
    if top != look.top and is_linked and git_folder(top) in ("", git_folder(look.top)):  # it was moved or copied here
        raise ValueError(f"that was kept for {top}; to bring it back there, run this in the main checkout")
    return look if top == look.top else take_look(look.store, top)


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


# ======== undo/inherit.py ========
"""Takes over the copies of 2.0.0's store, or of an earlier clone."""


@contextmanager
def opened(top: str) -> Iterator[Store]:
    """The store of a working tree's repository, locked."""
    if not start_of(clone_file := f"{common_folder(top)}/{CLONE_FILE}"):
        with open(clone_file, "a") as file:  # of two calls at once, the first line wins
            file.write(f"{os.urandom(8).hex()}\n")
    folder = store_folder(top)
    if not os.path.isdir(f"{folder}/marks"):
        for level in (os.path.dirname(os.path.dirname(stores_dir())), os.path.dirname(stores_dir())):
            private_folder(level)
        for part in (stores_dir(), folder, *(f"{folder}/{name}" for name in ("copies", "trees", "changes", "marks"))):
            os.makedirs(part, 0o700, exist_ok=True)
    with locked(f"{folder}/lock"):
        store = Store(folder)
        store.ledger["bounds"] = read_bounds()
        move_in_old_store(store, top)
        for earlier in earlier_clones(store, top)[-1:] if "origin" not in store.ledger else ():
            with locked(f"{earlier}/lock"):
                take_over(store, Store(earlier))
        yield store


def earlier_clones(store: Store, top: str) -> list[str]:
    """The stores of other clones of this repository that stood in this place, the latest last."""
    found, place = [], store.folder.rpartition("-")[0]
    for folder in all_stores():
        origin = Store(folder).ledger.get("origin") if folder.startswith(place) and folder != store.folder else None
        if origin and is_clone_of(origin, top):
            found.append(folder)
    return sorted(found, key=lambda folder: os.path.getmtime(f"{folder}/ledger"))


def move_in_old_store(store: Store, top: str) -> None:
    """That of 2.0.0, in the git folder. If it has never seen this place, the project was moved or copied here."""
    common = common_folder(top)
    if not os.path.isdir(home := f"{common}/{STORES}"):
        return
    import shutil

    with locked(f"{home}/lock"):
        old, main = Store(f"{home}/v1"), top_of(os.path.dirname(common)) if common.endswith(".git") else top
        has_moved = not old.read(f"trees/{name_for(main)}")
        later = {name: old.read(name).get("versions", {}) for name in old.names("trees")}
        for name, versions in later.items():
            old.unwritten[name] = with_journals(old.read(name), versions, old, store)
        for number, change in list(old.changes()):
            name = f"trees/{name_for(change['top'])}"
            later[name] = later.get(name, {}) | change["versions"]
            if has_moved and common_folder(change["top"]) != common:
                change["top"] = main or top
            old.unwritten[f"changes/{number}"] = with_journals(change, later[name], old, store)
        take_over(store, old)
    shutil.rmtree(home, ignore_errors=sys.platform == "win32")


def with_journals(record: Json, then: dict[str, str], old: Store, store: Store) -> Json:
    """2.0.0 kept a write-ahead log as a file of its own. It joins its database, as that was `then`."""
    versions, lost = dict(record.get("versions", {})), set(record.get("lost", ()))
    for log in [path for path in versions if path.endswith("-wal")]:
        database, version = database_of(log), versions.pop(log)
        if log in lost:
            lost = lost - {log} | {database}
        try:
            data = old.copy_of(then[database]) + old.copy_of(version)
        except (KeyError, ValueError):
            versions[database] = f"100644 - {size_in(version)}"
            continue
        length = f" -wal={size_in(version)}" if size_in(version) else ""
        versions[database] = store.keep(f"{version.split()[0]} {digest_of(data)} {len(data)}{length}", data)
    return record | {"versions": versions, "lost": sorted(lost)}


def take_over(store: Store, source: Store) -> None:
    """Adds what another store holds, which stays whole. After a kill, it goes on where it stopped."""
    store.write("ledger", store.ledger)
    known = {change["time"] for _, change in store.changes()}
    for number, change in reversed(list(source.changes())):
        if change["time"] not in known:
            path = f"{store.folder}/changes/{store.record(change, number)}"
            with suppress(FileNotFoundError):
                os.utime(path, (change["time"], change["time"]))  # it expires as it would have
    for name in set(source.names("trees")) - set(store.names("trees")):
        store.write(name, source.read(name))
    if store.fault:
        raise ValueError(f"the earlier copies can't be moved ({store.fault})")
    for name in set(source.names("copies")) - set(store.names("copies")):
        try:
            os.link(f"{source.folder}/{name}", f"{store.folder}/{name}")
        except OSError:  # another disk
            store.write_bytes(name, read_bytes(f"{source.folder}/{name}"))
    discard(f"{store.folder}/due")


# ======== undo/hook.py ========
"""An event in, and a notice out."""


class Call:
    """One event of a tool call, and what there is to say about it."""

    def __init__(self, event: Json) -> None:
        self.event, self.cwd = event, event.get("cwd") or project_dir()
        self.ended = event if event["hook_event_name"] != "PreToolUse" else {}
        self.mark = f"marks/{name_for(str(event.get('tool_use_id')))}"
        self.tops = list(dict.fromkeys(filter(None, map(top_of, (project_dir(), self.cwd)))))
        self.looks: dict[str, Look] = {}
        self.losses: list[str] = []  # for the user and the model
        self.notes: list[str] = []  # for the user

    def watch(self) -> None:
        if not self.tops:
            raise ValueError("this folder is in no git repository")
        for top in self.tops:
            if not any(covers(outer, look.state, top) for outer, look in self.looks.items()):
                with opened(top) as store:
                    self.visit(store, top)
        for look in self.looks.values():
            for reason, paths in look.not_kept.items():
                self.name_once(reason, paths)
            if look.store.fault:
                self.fail(look.store.fault)
        tidy_other_stores()

    def visit(self, store: Store, top: str) -> None:
        """A call answers for the losses that were recorded between its two events, by whichever look."""
        began, last_id = store.read(self.mark), int(store.ledger["id"])
        tops = [top, *began]  # a worktree that the call left or removed is among these
        for one in tops:
            if one not in self.looks:
                look = self.looks[one] = take_look(store, one, self.ended)
                tops += look.survey.worktrees
                if self.ended and self.event.get("tool_name") not in EDITORS:
                    self.tell(look, began.get(one, last_id))
        if self.ended:
            discard(f"{store.folder}/{self.mark}")
        else:
            store.write(self.mark, dict.fromkeys(tops, store.ledger["id"]))

    def tell(self, look: Look, last_id: int) -> None:
        """A loss that could not be recorded is found again by each look, and is told once."""
        for number in [number for number in look.untold if int(number) > last_id]:
            look.untold.remove(number)
            change = look.store.read(f"changes/{number}")
            if change and (not look.store.fault or self.is_news(" ".join(change["lost"]))):
                self.losses.append(self.notice(look, number, change))
            look.save()

    def notice(self, look: Look, number: str, change: Json) -> str:
        import shlex

        unheld = {path for path in change["lost"] if not tip_in(path)[1]}
        for path in list(unheld):
            with suppress(ValueError):
                look.store.copy_of(change["versions"][path])
                unheld.remove(path)
        gone = f"unsaved work has gone: {some(change['lost'])}"
        if len(unheld) == len(change["lost"]):
            return f"{gone}. No copy of it is kept"
        script = os.path.join(HERE, "undo.py")
        command = f"python3 {shlex.quote(script.removeprefix(os.path.join(self.cwd, '')).replace(os.sep, '/'))}"
        if store_folder(watcher_of(self.cwd)) != look.store.folder:  # each repository has its own IDs
            folder, script = (shlex.quote(path.replace(os.sep, "/")) for path in (self.tops[0], script))
            command = f"cd {folder} && python3 {script}"
        offer = f"No copy is kept of {some(unheld)}. To bring back the rest" if unheld else "To bring it back"
        if look.store.fault:
            gone += " (its copy may be older, as nothing can be written)"
        return f"{gone}. {offer}: {command} restore {number}"

    def name_once(self, reason: str, paths: list[str]) -> None:
        """A file that is too big is news in itself. For the rest, the reason is."""
        news = list(filter(self.is_news, paths[:100])) if "file_mb" in reason else paths * self.is_news(reason)
        if news:
            self.notes.append(f"no copy is kept of {some(news)}: {reason}")

    def is_news(self, cause: str) -> bool:
        """True once in a conversation, or once for good where there is no store to expire the mark."""
        try:
            if self.tops and os.access(marks := f"{store_folder(self.tops[0])}/marks", os.W_OK):
                path = os.path.join(marks, name_for(f"{self.event.get('session_id')} {cause}"))
            else:
                path = os.path.join(private_folder(runtime_dir()), f"undo-{name_for(cause + project_dir())}")
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))  # empty, so that a full disk has room for it
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def fail(self, cause: str) -> None:
        if self.is_news(cause):
            self.notes.append(f"it is off, and keeps no copies: {cause}")

    def answer(self) -> Json:
        output: Json = {}
        if self.losses or self.notes:
            output["systemMessage"] = printable(f"undo.py: {'; '.join(self.losses + self.notes)}")
        if self.losses:
            advice = "If that loss was not meant, bring back what is kept and tell the user."
            context = printable(f"During this call, {'; '.join(self.losses)}") + f"\n{advice}"
            output["hookSpecificOutput"] = {
                "hookEventName": self.event["hook_event_name"],
                "additionalContext": context,
            }
        return output


def watcher_of(folder: str) -> str:
    """The working tree whose looks take in a folder: a submodule's are those of the tree around it."""
    outer = top = top_of(folder) or top_of(project_dir())
    while outer and os.path.dirname(outer) != outer and (outer := top_of(os.path.dirname(outer))):
        if covers(outer, Store(store_folder(outer)).read(f"trees/{name_for(outer)}"), top):
            return outer
    return top


def answer(event: Json) -> Json:
    call = Call(event)
    try:
        call.watch()
    except OSError as error:
        call.fail(error.strerror or type(error).__name__)
    except ValueError as error:
        call.fail(str(error))
    except Exception as error:
        call.fail(f"{type(error).__name__}; if its copies are damaged, undo.py forget starts afresh")
    return call.answer()


def run_hook() -> NoReturn:
    try:
        output = answer(json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace")))
    except Exception as error:
        output = {"systemMessage": f"undo.py: this call was not watched ({type(error).__name__})"}
    if output:
        print(json.dumps(output))
    leave(0)


# ======== undo/restore.py ========
"""Puts versions back."""


def place_for(top: str, path: str, hooks_own: tuple[str, ...]) -> str:
    """Where a file goes back to, if it may."""
    target = os.path.normpath(os.path.join(top, path))
    folder = os.path.dirname(target)
    if os.path.realpath(folder) != folder or not target.startswith(os.path.join(top, "")):
        raise ValueError("a link now stands in the place of its folder")
    if is_hooks_own(path) or os.path.basename(path).lower() == ".claude" or (target + os.sep).startswith(hooks_own):
        raise ValueError("it belongs to the hooks")
    if os.path.lexists(target) and not parts_of(target):
        raise ValueError("a folder stands in its place; move that away first")
    while not os.path.lexists(folder):
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder):
        raise ValueError(f"the file {folder} stands in the place of its folder; move that away first")
    return target


def put_file(target: str, version: str, data: bytes) -> None:
    """Whole or not at all, and never through a link. A database never lies beside a journal that is not its own."""
    mode, _, _, *journals = version.split()
    drafts = {}
    try:
        for ending, _, length in (part.partition("=") for part in [*reversed(journals), ""]):
            draft = drafts[ending] = os.path.join(os.path.dirname(target), f".undo-{os.urandom(6).hex()}.tmp")
            start = len(data) - int(length or len(data))
            if stat.S_ISLNK(int(mode, 8)) and not ending:
                os.symlink(os.fsdecode(data), draft)
                continue
            replace_file(draft, data[start:])
            os.chmod(draft, stat.S_IMODE(int(mode, 8)))
            data = data[:start]
        for path in (f"{target}-shm", *filter(is_journal, (target + ending for ending in JOURNALS))):
            with suppress(FileNotFoundError):
                os.remove(path)
        for ending, draft in sorted(drafts.items()):
            os.replace(draft, target + ending)
    finally:
        for draft in drafts.values():
            discard(draft)
            discard(f"{draft}.{os.getpid()}.tmp")


def put_tip(store: Store, top: str, path: str, version: str) -> str:
    """What it came back as. A branch whose name is taken gets another."""
    repository, kind, name = tip_in(path)
    folder, (commit, _, _, title) = f"{top}/{repository}", version.split(" ", 3)
    with suppress(ValueError):  # git may still have the commits
        change_git(folder, store.copy_of(version), "unpack-objects", "-q")
    if not git(folder, "rev-list", "--objects", "--count", commit, "--not", "--all", "--"):
        raise ValueError("git no longer has its commits, and no sound copy is kept")
    if kind == "stash":
        if commit not in git(folder, "rev-list", "--walk-reflogs", "refs/stash", "--"):
            change_git(folder, b"", "update-ref", "--create-reflog", "-m", title or "restored", "refs/stash", commit)
        return label(path)
    if git(folder, "rev-parse", "--quiet", "--verify", f"refs/heads/{name}").strip() not in ("", commit):
        name += f"-restored-{commit[:8]}"
    if not git(folder, "rev-parse", "--quiet", "--verify", f"refs/heads/{name}"):
        change_git(folder, b"", "update-ref", f"refs/heads/{name}", commit, "")
    return label(f"{repository}.git/branch/{name}")


class Restore:
    """Puts a change's versions back, after it has recorded what they replace."""

    def __init__(self, look: Look, change: Json, is_named: bool) -> None:
        self.look, self.change, self.is_named = look, change, is_named
        settings = [os.path.join(project_dir(), ".claude", name) for name in ("settings.json", "settings.local.json")]
        self.hooks_own = tuple(os.path.realpath(place) + os.sep for place in (HERE, runtime_dir(), *settings))
        self.left: dict[str, str] = dict(change["versions"])  # those that have not failed
        self.replaced: dict[str, str] = {}
        self.new_folders: list[str] = []

    def run(self) -> bool:
        look, modes = self.look, self.change.get("folders", {})
        self.attempt(self.keep_present)
        number = look.store.record({"top": look.top, "versions": self.replaced}) if self.replaced else 0
        self.attempt(self.put_back)
        for folder in reversed(self.new_folders):
            if folder in modes:
                os.chmod(f"{look.top}/{folder}", modes[folder])
        if number and not look.store.fault:
            print(f"What this replaced is kept: undo.py restore {number} PATH...")
        look.versions |= self.left  # what it replaced is recorded already, and is no loss
        look.stamps |= {path: "" for path in self.left if not tip_in(path)[1]}
        look.made = {path: maker for path, maker in look.made.items() if path not in self.left}
        look.save()
        if stale := self.left.keys() & self.change.get("stale", ()):
            print(printable(f"undo.py: only an older copy was kept of {some(stale)}"), file=sys.stderr)
        return len(self.left) - len(stale) == len(self.change["versions"])

    def attempt(self, step: Callable[[str, str], None]) -> None:
        for path, version in sorted(self.left.items()):
            try:
                step(path, version)
            except (OSError, ValueError) as error:
                del self.left[path]
                print(printable(f"undo.py: {label(path)} is not restored: {error}"), file=sys.stderr)

    def keep_present(self, path: str, version: str) -> None:
        """The guard sees only the paths that are named, so no other unsaved work is replaced."""
        store = self.look.store
        if tip_in(path)[1]:
            return
        store.copy_of(version)
        target = place_for(self.look.top, path, self.hooks_own)
        for ending in ("",) if os.path.lexists(target) else [end for end in JOURNALS if is_journal(target + end)]:
            if not (parts := parts_of(target + ending)):
                continue
            if size_of(parts) > store.ledger["bounds"]["file_mb"] * 1e6:
                raise ValueError("the file in its place is too big to keep; move that away first")
            present, data = read_version(target + ending, parts)
            is_work = bool(data) and self.look.is_unsaved(path + ending)
            if is_work and not self.is_named and present not in (version, self.change.get("overwritten", {}).get(path)):
                raise ValueError("newer unsaved work is in its place; to replace that, add its path to the command")
            if is_work and present != version:
                self.replaced[path + ending] = store.keep(present, data)

    def put_back(self, path: str, version: str) -> None:
        top, store = self.look.top, self.look.store
        if tip_in(path)[1]:
            print(printable(f"restored {put_tip(store, top, path, version)}"))
            return
        if store.fault and path in self.replaced:
            raise ValueError(f"the work in its place can't be kept first ({store.fault}); move that away first")
        target = place_for(top, path, self.hooks_own)
        for folder in sorted(folders_of([path])):
            if not os.path.isdir(f"{top}/{folder}"):
                os.makedirs(f"{top}/{folder}", 0o700 if folder in self.change.get("folders", ()) else 0o777)
                self.new_folders.append(folder)
        os.makedirs(top, exist_ok=True)
        put_file(target, version, store.copy_of(version))
        print(printable(f"restored {path}"))


def change_git(folder: str, data: bytes, command: str, *arguments: str) -> None:
    """The only way in which any script writes to a repository."""
    feed_git(folder, data, command, *arguments, may_write=True)


# ======== undo/main.py ========
"""The script's entry, and its command line."""


def restore(look: Look, words: list[str]) -> int:
    if not words or words[0].isdecimal():
        change = chosen_change(look, words)
        return 0 if Restore(look_at(change["top"], look), change, bool(words[1:])).run() else 2
    tops = {look.top, *look.survey.worktrees, *(change["top"] for _, change in look.store.changes())}
    around = [top for top in tops if path_in(top, words[0]).split("/")[0] != ".."]
    look = look_at(max(around, key=len, default=look.top), look)
    change = {"versions": {}, "folders": {}}
    for given in words:
        change["versions"] |= before_last_change(look, given, change["folders"])
    return 0 if Restore(look, change, is_named=True).run() else 2


def show(look: Look) -> int:
    for number, change in reversed(list(look.store.changes())):
        when, lost = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(change["time"])), set(change["lost"])
        elsewhere = "" if change["top"] == look.top else f"  (in {change['top']})"
        for path, version in sorted(change["versions"].items()):
            is_kept = tip_in(path)[1] or not size_in(version) or os.path.exists(look.store.copy_path(version))
            if is_kept or path in lost:
                fate, remark = "lost" if path in lost else "earlier", "" if is_kept else "  (no copy)"
                print(printable(f"{number:>5}  {when}  {fate:<7}  {label(path)}{elsewhere}{remark}"))
    for reason, paths in look.not_kept.items():
        print(printable(f"No copy is kept of {some(paths)}: {reason}"))
    megabytes = look.store.ledger["bytes"] / 1e6
    print(printable(f"{len(look.stamps):,} unsaved files are watched; {megabytes:.1f} MB in {look.store.folder}"))
    return 0


def forget(store: Store, top: str) -> int:
    for folder in (*earlier_clones(store, top), store.folder):
        erase(folder)
        if os.path.exists(f"{folder}/copies"):
            raise ValueError(f"the copies in {folder} can't be erased from here")
    print(printable(f"erased the copies in {store.folder}"))
    return 0


def run_command(command: str, words: list[str]) -> int:
    if command != "restore" and (words or command not in ("list", "forget")):
        raise ValueError("the commands are: list, restore [ID] [PATH...], forget")
    if not (top := watcher_of(os.getcwd())):
        raise ValueError("this folder is in no git repository")
    with opened(top) as store:
        if command == "forget":
            return forget(store, top)
        look = take_look(store, top)
        return show(look) if command == "list" else restore(look, [word for word in words if word != "--"])


def main() -> int:
    if not sys.argv[1:]:
        return describe_script() if sys.stdin.isatty() else run_hook()
    if sys.argv[1] in ("--version", "-h") or "--help" in sys.argv:
        return describe_script()
    try:
        return run_command(sys.argv[1], sys.argv[2:])
    except (OSError, ValueError) as error:
        print(f"undo.py: {printable(str(error))}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
