#!/usr/bin/env python3
"""Opt-in hook: keep copies of unsaved work, say when some has gone, and bring it back. Fails open, visibly.

    undo.py list                    what is kept, the newest last
    undo.py restore                 bring back the last loss
    undo.py restore PATH...         bring back what these were before their last change
    undo.py restore ID [PATH...]    bring back an older version
    undo.py forget                  erase this repository's copies

A restore first keeps what it replaces, and replaces unsaved work only at a PATH that it is given.

It reads no commands: it looks at the working tree before and after each call. The copies lie in claude-undo/ in the
repository's git folder. An answer is one JSON object and exit 0. Its own failure is a message to the user, and exit 0.
"""

from __future__ import annotations  # needs Python 3.9 or later

import _json
import os
import stat
import sys
import time

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("undo.py needs Python 3.9 or later")  # not exit 2, which would hold up the work

TYPE_CHECKING = False  # Start-up is the whole cost, so a module is imported only on the path that needs it.
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Iterator, Sequence
    from typing import Any, NoReturn

    Json = dict[str, Any]

VERSION = "2.0.0"
HERE = os.path.dirname(os.path.abspath(__file__))

FORMAT = "v1"  # a folder in the store, so that no release misreads another's copies
DEFAULT_BOUNDS = {"days": 7, "total_mb": 1000, "file_mb": 50}
MAX_FILES = 5000  # in one working tree, the shallowest first
MAX_FOLDER_ENTRIES = 1000
SEARCH_SECONDS = 0.3
COPY_SECONDS = 0.4  # what is left waits for the next look
GIT_SECONDS = 10
LOCK_SECONDS = 10
RECENT_COMMITS = 100  # searched for contents that seem lost
MAX_COMPARED = 20  # new files that a missing one may have become

# Where git tracks nothing in these, a tool can make them again.
BUILD_FOLDERS = {
    *"""dist build out target obj coverage htmlcov tmp .tmp .cache .output .build _build _site test-results node_modules
    bower_components __pycache__ .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache .hypothesis .next .nuxt .turbo
    .svelte-kit .parcel-cache .angular .gradle .terraform .dart_tool Pods DerivedData""".split()
}
IF_IGNORED = {"bin", "cache", "log", "logs", "temp", "vendor", "cdk.out"}
BUILD_MARKERS = {"pyvenv.cfg", "CACHEDIR.TAG"}
BUILD_ENDINGS = (".log", ".tmp", ".pid", ".swp", ".pyc", ".o", ".class", ".tsbuildinfo", ".DS_Store", "-shm")
PASSING_ENDINGS = ("-wal", "-journal", ".lock", ".orig", ".rej", ".coverage", "~")  # these come and go
EDITORS = ("Edit", "Write", "NotebookEdit")


# ======================================================================================================================
# Plumbing, the same in each script that has it
# ======================================================================================================================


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
    try:
        with open(os.path.join(top, ".git"), "rb") as file:
            pointer = os.fsdecode(file.read()).removeprefix("gitdir:").strip()
    except OSError:
        return folder
    main, is_linked, _ = pointer.rpartition("/.git/worktrees/")
    is_there = is_linked and os.path.isfile(os.path.join(top, pointer, "gitdir"))
    return os.path.realpath(os.path.join(top, main)) + folder[len(top) :] if is_there else folder


def runtime_dir() -> str:
    """Where state is kept. The doctor names another folder, so that its probes leave no trace."""
    project = project_dir()
    own = os.path.join(in_main_checkout(project), ".claude", "runtime")
    if is_central() and (not has_hooks(project) or os.path.realpath(own) != own):  # a clone's link leads anywhere
        own = os.path.join(user_dir(), "runtime")
    return os.environ.get("CLAUDE_HOOKS_RUNTIME") or own


def policy_files() -> list[str]:
    """Each policy once: beside a central copy, the user's, then the repository's from its root down."""
    central = [HERE] if is_central() else []
    in_repository = [os.path.join(folder, ".claude", "hooks") for folder in way_down()]
    folders = map(os.path.realpath, [*central, os.path.join(user_dir(), "hooks"), *in_repository, HERE])
    return list(filter(os.path.lexists, (os.path.join(folder, "policy.json") for folder in dict.fromkeys(folders))))


def unlocked(policies: list[Json]) -> list[Json]:
    """The policies that have a say in a section: none after one that is locked."""
    locks = (place for place, policy in enumerate(policies) if policy.get("locked"))
    return policies[: next(locks, len(policies)) + 1]


def section_of(policies: list[Json], name: str) -> Json:
    """A section, as each later policy adjusts it."""
    return {key: value for policy in unlocked(policies) for key, value in policy.get(name, {}).items()}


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


def leave(code: int) -> NoReturn:
    """Keep the bytecode out of git, and exit without the interpreter's tidying, which takes a tenth of a call."""
    try:
        private_folder(os.path.join(HERE, "__pycache__"))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal, in whatever encoding that has."""
    escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


class JsonOptions:
    """Those of json.loads."""

    strict = True
    object_pairs_hook: Callable[[list[tuple[str, Any]]], Json] | None = None
    parse_float = parse_constant = float
    parse_int = int

    def __getattr__(self, hook: str) -> None:
        """Every other hook is unset, also one that a later Python adds, as 3.15 did with `array_hook`."""


def from_json(text: str, options: JsonOptions | None = None) -> Any:
    """json.loads, by its own scanner: the package around that imports `re`, and so takes a third of a call."""
    text = text.removeprefix("\ufeff").strip(" \t\r\n")
    try:
        value, end = _json.make_scanner(options or JsonOptions())(text, 0)  # type: ignore[arg-type]
    except (StopIteration, SystemError, RecursionError):  # it has no better errors until the package is imported
        end = -1
    if end != len(text):
        raise ValueError("not JSON")
    return value


def to_json(value: object) -> str:
    """json.dumps, of objects, strings and numbers."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{to_json(key)}:{to_json(value[key])}" for key in value) + "}"
    return _json.encode_basestring_ascii(value) if isinstance(value, str) else repr(value)


def known_keys(value: object, keys: str, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= {*keys.split(), "comment"}:
        raise ValueError(f"policy.json: {place} takes only the keys {keys}; guard.py check says more")
    return value


def ask_git(folder: str, arguments: Sequence[str], seconds: float) -> str | None:
    """Git's answer, or None if it fails or says nothing in time."""
    argv = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    if sys.platform == "win32":
        import subprocess

        try:
            return os.fsdecode(subprocess.run(argv, capture_output=True, timeout=seconds, check=True).stdout)
        except (OSError, ValueError, subprocess.SubprocessError):
            return None
    import select  # subprocess would take a third of a call to import

    source, sink = os.pipe()
    with open(source, "rb") as pipe:
        try:
            streams = [(os.POSIX_SPAWN_DUP2, sink, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
            child = os.posix_spawnp("git", argv, os.environ, file_actions=streams)
        except (OSError, ValueError):
            return None
        finally:
            os.close(sink)
        if not select.select([pipe], [], [], seconds)[0]:
            os.kill(child, 9)
        output = pipe.read()
    return None if os.waitpid(child, 0)[1] else os.fsdecode(output)


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


# ======================================================================================================================
# Paths and versions
# ======================================================================================================================

# A path runs from the top of a working tree, with forward slashes. A repository in that tree is its prefix: "" or
# "sub/". Its tips have paths too, which no file can have: .git/HEAD, .git/branch/NAME and .git/stash/COMMIT.
# .git/HEAD/merge is the tree that git wrote when it stopped at a conflict.
# A version is "MODE DIGEST SIZE" for a file, and "COMMIT DIGEST SIZE TITLE" for a tip. DIGEST names the copy.

NO_COPY = "- 0"


def digest_in(version: str) -> str:
    return version.split()[1]


def size_in(version: str) -> int:
    return int(version.split()[2])


def commit_in(version: str) -> str:
    return version.split()[0]


def digest_of(data: bytes) -> str:
    """The name that git would give it, so that the two can be compared."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def tip_in(path: str) -> tuple[str, str, str]:
    """A tip's repository, kind and name. A file has no kind."""
    repository, found, rest = f"/{path}".partition("/.git/")
    kind, _, name = rest.partition("/")
    return (repository + found[:1])[1:], kind, name


def label(path: str) -> str:
    repository, kind, name = tip_in(path)
    if not kind:
        return path
    if kind == "stash":
        name = name[:8]
    return f"{kind} {name} in {repository}".removesuffix(" in ")


def some(paths: Iterable[str]) -> str:
    labels = sorted(map(label, paths))
    if len(labels) > 3:
        return f"{', '.join(labels[:3])} and {len(labels) - 3:,} more"
    return ", ".join(labels)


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


def status_of(path: str) -> os.stat_result | None:
    """That of a file or a link. Anything else has no contents to keep."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode) else None


def stamp_of(status: os.stat_result | None) -> str:
    """While this stays the same, so does the file. Empty if one more write could leave the clock where it is."""
    if not status:
        return ""
    tick = 0.03 if status.st_ctime_ns % 10**9 else 2
    if min(abs(time.time() - status.st_ctime), abs(time.time() - status.st_mtime)) < tick:
        return ""
    return f"{status.st_mode} {status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def contents_of(path: str, status: os.stat_result) -> bytes:
    return os.fsencode(os.readlink(path)) if stat.S_ISLNK(status.st_mode) else read_bytes(path)


def discard(path: str) -> None:
    try:
        os.remove(path)
    except OSError:  # gone already, or left for another day
        return


# ======================================================================================================================
# Git
# ======================================================================================================================


def git(folder: str, *arguments: str) -> str:
    """Git's answer, or nothing if it has none."""
    return ask_git(folder, ["--no-optional-locks", *arguments], GIT_SECONDS) or ""


def listing(folder: str, *arguments: str) -> list[str]:
    """For a question whose failure must not read as an empty list."""
    output = ask_git(folder, ["--no-optional-locks", *arguments], GIT_SECONDS)
    if output is None:
        raise ValueError(f"git fails or is too slow in {folder}")
    return output.replace("\0\n", "\0").split("\0")[:-1]


def feed_git(folder: str, data: bytes, *arguments: str) -> bytes:
    import subprocess

    argv = ["git", "-C", folder, "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}", *arguments]
    try:
        return subprocess.run(argv, input=data, capture_output=True, timeout=GIT_SECONDS, check=True).stdout
    except subprocess.SubprocessError:
        raise ValueError(f"git {arguments[0]} failed") from None


def without_filters(folder: str) -> list[str]:
    """Options that keep git from running the repository's filter programs when it compares files."""
    keys = git(folder, "config", "--name-only", "--get-regexp", r"^filter\.").splitlines()
    return [option for key in keys for option in ("-c", f"{key}=")]


def git_folder(top: str) -> str:
    """That of the working tree whose top this is, or nothing."""
    folder = os.path.join(top, ".git")
    if os.path.isfile(folder):
        folder = os.path.join(top, os.fsdecode(read_bytes(folder)).removeprefix("gitdir:").strip())
    return folder if os.path.isfile(os.path.join(folder, "HEAD")) else ""


def common_folder(top: str) -> str:
    """The git folder that all of a repository's worktrees share."""
    folder = git_folder(top)
    pointer = os.path.join(folder, "commondir")
    if os.path.isfile(pointer):
        folder = os.path.join(folder, os.fsdecode(read_bytes(pointer)).strip())
    return os.path.realpath(folder)


def top_of(folder: str) -> str:
    """The top of the working tree that holds a folder, or nothing."""
    folder = os.path.realpath(folder)
    while not git_folder(folder):
        folder, name = os.path.split(folder)
        if not name:
            return ""
    return folder


def object_named_in(path: str) -> str:
    try:
        name = read_bytes(path).strip()
    except OSError:
        return ""
    return name.decode() if name.isalnum() else ""


def written_by(folder: str, *revisions: str) -> Iterator[tuple[str, str]]:
    """The path and digest of each file that some commits add or change."""
    options = ("--format=", "--raw", "-z", "-c", "--root", "--no-abbrev", "--no-renames", "--no-show-signature")
    fields = filter(None, git(folder, "log", "--ignore-missing", *options, *revisions, "--").split("\0"))
    for summary, path in zip(fields, fields):
        if (digest := summary.split()[-2]).strip("0"):
            yield path, digest


# ======================================================================================================================
# What is unsaved
# ======================================================================================================================


class Survey:
    """The paths of the unsaved work in a working tree and in the repositories inside it."""

    def __init__(self, top: str, indexes: dict[str, str]) -> None:
        self.top, self.earlier_indexes = top, indexes
        self.files: list[str] = []
        self.changed: dict[str, str] = {}  # tracked files, with the staged digest if the file has gone on from that
        self.hidden: set[str] = set()  # tracked files that are kept even if git sees no change
        self.skipped: set[str] = set()  # files and folders beyond the bounds
        self.tips: dict[str, str] = {}  # each with its commit and title
        self.indexes: dict[str, str] = {}  # for each repository, its index's stamp and what that hides from status
        self.folders: list[str] = []  # a queue, so that the shallowest come first
        if git_folder(top):
            self.add_repository("")
        give_up = time.monotonic() + SEARCH_SECONDS
        for folder in self.folders:
            if len(self.files) >= MAX_FILES or time.monotonic() > give_up:
                self.skipped.add(folder)
            else:
                self.add_folder(folder)

    def add_files(self, paths: Iterable[str]) -> None:
        wanted = sorted(paths, key=lambda path: path.count("/"))
        room = max(MAX_FILES - len(self.files), 0)
        self.files += wanted[:room]
        self.skipped.update(wanted[room:])

    def add_repository(self, prefix: str) -> None:
        folder, changed = f"{self.top}/{prefix}", {}
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules")
        for line in listing(folder, *without_filters(folder), "status", "--untracked-files=no", *options):
            if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
                self.tips[f"{prefix}.git/HEAD"] = line.split()[2]
            elif count := {"1": 8, "u": 10}.get(line[0]):
                fields = line.split(" ", count)
                changed[prefix + fields[-1]] = fields[7] if fields[1] in ("MM", "AM") else ""
        self.changed |= changed
        self.add_files(changed)
        self.add_untracked(prefix)
        self.add_hidden(prefix)
        self.add_tips(prefix)
        self.add_unfinished(prefix)

    def add_untracked(self, prefix: str) -> None:
        """Ignored files too. Git names a folder in which it tracks nothing, and does not look inside."""
        folder = f"{self.top}/{prefix}"
        others = listing(folder, "ls-files", "-z", "--others", "--directory")
        folders = [path[:-1] for path in others if path.endswith("/")]
        doubtful = [f"./{path}" for path in folders if path.rpartition("/")[2] in IF_IGNORED]
        ignored = git(folder, "check-ignore", *doubtful).splitlines() if doubtful else []
        self.folders += [prefix + path for path in folders if f"./{path}" not in ignored]
        self.add_files(prefix + path for path in others if not path.endswith(("/", *BUILD_ENDINGS)))

    def add_hidden(self, prefix: str) -> None:
        stamp = stamp_of(status_of(os.path.join(git_folder(f"{self.top}/{prefix}"), "index")))
        earlier_stamp, *paths = self.earlier_indexes.get(prefix, "").split("\0")
        if not stamp or stamp != earlier_stamp:
            paths = self.hidden_by_index(prefix)
        self.indexes[prefix] = "\0".join([stamp, *paths])
        self.folders += [prefix + path[:-1] for path in paths if path.endswith("/")]
        files = [prefix + path for path in paths if not path.endswith("/")]
        self.hidden.update(files)
        self.add_files(files)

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

    def add_unfinished(self, prefix: str) -> None:
        """What a merge or a rebase that has stopped holds outside the refs."""
        folder = git_folder(f"{self.top}/{prefix}")
        if tree := object_named_in(f"{folder}/AUTO_MERGE"):
            self.tips[f"{prefix}.git/HEAD/merge"] = tree
        for name in ("MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"):
            if commit := object_named_in(f"{folder}/{name}"):
                self.tips[f"{prefix}.git/stash/{commit}"] = f"{commit} autostash"

    def add_folder(self, folder: str) -> None:
        if git_folder(f"{self.top}/{folder}"):
            self.add_nested(folder)
            return
        if folder.rpartition("/")[2] in BUILD_FOLDERS or is_hooks_own(folder):
            return
        try:
            with os.scandir(f"{self.top}/{folder}") as found:
                first = zip(range(MAX_FOLDER_ENTRIES + 1), found)
                entries = {entry.name: entry.is_dir(follow_symlinks=False) for _, entry in first}
        except OSError:
            self.skipped.add(folder)
        else:
            self.add_entries(folder, entries)

    def add_nested(self, folder: str) -> None:
        try:
            self.add_repository(f"{folder}/")
        except ValueError:  # one broken repository must not end the search
            self.skipped.add(folder)

    def add_entries(self, folder: str, entries: dict[str, bool]) -> None:
        if BUILD_MARKERS & entries.keys():
            return
        if len(entries) > MAX_FOLDER_ENTRIES:
            self.skipped.add(folder)
            return
        entries.pop(".git", None)
        for name, is_folder in sorted(entries.items()):
            if is_folder:
                self.folders.append(f"{folder}/{name}")
            elif not name.endswith(BUILD_ENDINGS):
                self.files.append(f"{folder}/{name}")


# ======================================================================================================================
# The store
# ======================================================================================================================


def read_bounds() -> dict[str, float]:
    """Through from_json, since the json package would take a third of a call to import."""
    policies = []
    for path in policy_files():
        try:
            policy = from_json(read_bytes(path).decode())
        except ValueError:
            raise ValueError(f"{path} is not JSON in UTF-8") from None
        keys = "version owner locked rules audit redact context verify undo"
        known_keys(known_keys(policy, keys, "the top level").get("undo", {}), "days total_mb file_mb", "undo")
        policies.append(policy)
    bounds = {key: section_of(policies, "undo").get(key, default) for key, default in DEFAULT_BOUNDS.items()}
    if not all(type(value) in (int, float) and value > 0 for value in bounds.values()):
        raise ValueError("policy.json: each value in undo is a number above 0")
    return bounds


def wait_for_lock(path: str) -> int:
    """The kernel frees this lock when its holder dies. Nothing here is safe without it."""
    lock, give_up = os.open(path, os.O_RDWR | os.O_CREAT, 0o600), time.monotonic() + LOCK_SECONDS
    while time.monotonic() < give_up:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return lock
        except (BlockingIOError, PermissionError):
            time.sleep(0.002)
    os.close(lock)
    raise ValueError("another call holds the copies for too long")


class Store:
    """One repository's copies, locked inside `with`. A file is written whole, and before any that names it.

    copies/DIGEST   contents
    trees/NAME      for each working tree, the versions that the last look found
    changes/ID      the versions that one look found gone or replaced, and which of them were lost
    marks/NAME      calls under way, and things that were said
    ledger          the last ID, the bytes in use, and when the store was last tidied
    """

    def __init__(self, top: str) -> None:
        self.home = os.path.join(common_folder(top), "claude-undo")
        self.folder = os.path.join(self.home, FORMAT)

    def __enter__(self) -> Store:
        if not os.path.isdir(f"{self.folder}/marks"):
            os.makedirs(self.home, 0o700, exist_ok=True)
            for part in ("", "copies", "trees", "changes", "marks"):
                os.makedirs(f"{self.folder}/{part}", 0o700, exist_ok=True)
        self.lock = wait_for_lock(f"{self.home}/lock")
        self.ledger = self.read("ledger") or {"id": max(self.ids(), default=0), "bytes": 0, "tidied": 0}
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.lock)

    def names(self, part: str) -> list[str]:
        return [f"{part}/{name}" for name in os.listdir(f"{self.folder}/{part}")]

    def ids(self) -> list[int]:
        return sorted(int(name) for name in os.listdir(f"{self.folder}/changes") if name.isdecimal())

    def read(self, name: str) -> Json:
        try:
            return dict(from_json(read_bytes(f"{self.folder}/{name}").decode()))
        except (FileNotFoundError, ValueError, TypeError):  # a damaged record is as good as none
            return {}

    def write(self, name: str, record: Json) -> None:
        self.write_bytes(name, to_json(record).encode())

    def write_bytes(self, name: str, data: bytes) -> None:
        try:
            replace_file(f"{self.folder}/{name}", data)
        except OSError:  # a full disk gets its room back
            discard(f"{self.folder}/{name}.{os.getpid()}.tmp")
            raise

    def keep(self, data: bytes) -> str:
        """The digest and size of a copy of these bytes."""
        digest = digest_of(data)
        present = status_of(f"{self.folder}/copies/{digest}")
        if not present or present.st_size != len(data):
            self.write_bytes(f"copies/{digest}", data)
            self.ledger["bytes"] += len(data)
        return f"{digest} {len(data)}"

    def keep_file(self, path: str, status: os.stat_result) -> str:
        return f"{status.st_mode:o} {self.keep(contents_of(path, status))}"

    def record(self, top: str, versions: dict[str, str], lost: Iterable[str], **kinds: Iterable[str]) -> int:
        """Other kinds are `saved`, which git took over, and `stale`, which had changed since their last copy."""
        self.ledger["id"] += 1
        self.write("ledger", self.ledger)
        change: Json = {"time": time.time(), "top": top, "versions": versions, "lost": dict.fromkeys(lost, 1)}
        change |= {kind: dict.fromkeys(paths, 1) for kind, paths in kinds.items()}
        self.write(f"changes/{self.ledger['id']}", change)
        return int(self.ledger["id"])

    def changes(self) -> Iterator[tuple[int, Json]]:
        """The newest first."""
        for number in reversed(self.ids()):
            if change := self.read(f"changes/{number}"):
                yield number, change


# ======================================================================================================================
# Staying within the bounds
# ======================================================================================================================


def is_untidy(store: Store, bounds: dict[str, float]) -> bool:
    """Tidying reads all that is kept, so it is seldom due."""
    is_full = store.ledger["bytes"] > bounds["total_mb"] * 1e6
    return bool(is_full or abs(time.time() - store.ledger["tidied"]) > bounds["days"] * 86_400 / 10)


def by_worth(changes: dict[int, Json]) -> list[tuple[int, str]]:
    """Each version, the last to give up first: a path's last loss, and then those whose path has taken least room.

    So a database that changes on every call pushes out its own past, and nothing else.
    """
    taken: dict[str, int] = {}
    ranked, lost_later = [], set()
    for number, change in changes.items():
        for path, version in change["versions"].items():
            taken[path] = taken.get(path, 0) + size_in(version)
            is_last_loss = path in change["lost"] and path not in lost_later
            if is_last_loss:
                lost_later.add(path)
            ranked.append((not is_last_loss, taken[path], -number, path))
    return [(-negated, path) for _, _, negated, path in sorted(ranked)]


def sizes_in_use(store: Store) -> dict[str, int]:
    """The copies of the work as it is now, in every working tree."""
    states = [store.read(name) for name in store.names("trees")]
    versions = [version for state in states for version in state.get("versions", {}).values()]
    return {digest_in(version): size_in(version) for version in versions}


def expire(store: Store, oldest: float) -> None:
    for name in (*store.names("trees"), *store.names("changes"), *store.names("marks")):
        status = status_of(f"{store.folder}/{name}")
        if status and (status.st_mtime < oldest or name.endswith(".tmp")):
            discard(f"{store.folder}/{name}")


def give_up_versions(store: Store, number: int, change: Json, paths: list[str]) -> None:
    for path in paths:
        del change["versions"][path]
        change["lost"].pop(path, None)
    if change["versions"]:
        store.write(f"changes/{number}", change)
        os.utime(f"{store.folder}/changes/{number}", (change["time"], change["time"]))  # it expires as it would have
    else:
        discard(f"{store.folder}/changes/{number}")


def tidy(store: Store, bounds: dict[str, float]) -> None:
    """Drop what is too old, and then what is worth least, until a fifth of the room is free."""
    expire(store, time.time() - bounds["days"] * 86_400)
    sizes, changes = sizes_in_use(store), dict(store.changes())
    room = 0.8 * bounds["total_mb"] * 1e6 - sum(sizes.values())
    surplus: dict[int, list[str]] = {}
    for number, path in by_worth(changes):
        version = changes[number]["versions"][path]
        if digest_in(version) in sizes:
            continue
        if size_in(version) > max(room, 0):
            surplus.setdefault(number, []).append(path)
        else:
            sizes[digest_in(version)] = size_in(version)
            room -= size_in(version)
    for number, paths in surplus.items():
        give_up_versions(store, number, changes[number], paths)
    for name in store.names("copies"):
        if name.removeprefix("copies/") not in sizes:
            discard(f"{store.folder}/{name}")
    store.ledger |= {"bytes": sum(sizes.values()), "tidied": time.time()}
    store.write("ledger", store.ledger)


# ======================================================================================================================
# What was lost
# ======================================================================================================================


class Holdings:
    """What one repository and its files still hold, after a look that found something gone."""

    def __init__(self, look: Look, prefix: str, missing: list[str]) -> None:
        self.look, self.prefix, self.folder = look, prefix, f"{look.top}/{prefix}"
        self.digests = set(map(digest_in, look.versions.values()))
        self.saved: set[str] = set()  # paths that were just committed or stashed, perhaps after an edit or a filter
        before, after = self.commits(look.earlier), self.commits(look.versions)
        if made := after - before:
            recent = written_by(self.folder, f"--max-age={int(look.last_looked) - 1}", *made, "--not", *before)
            staged = look.state.get("changed", {})  # to commit only that saves none of the later work
            self.saved = {prefix + path for path, digest in recent if digest != staged.get(prefix + path)}
        for versions in (look.earlier, look.versions):
            self.add_committed(versions.get(f"{prefix}.git/HEAD"), missing)
        self.add_committed(look.earlier.get(f"{prefix}.git/HEAD/merge"), missing)
        if not all(self.holds(path, look.earlier[path]) for path in missing):
            history = written_by(self.folder, f"--max-count={RECENT_COMMITS}", "--all", *made)
            self.digests.update(digest for _, digest in history)

    def commits(self, versions: dict[str, str]) -> set[str]:
        tips = [path for path in versions if path.startswith(f"{self.prefix}.git/")]
        return {commit_in(versions[path]) for path in tips if path != f"{self.prefix}.git/HEAD/merge"}

    def add_committed(self, head: str | None, paths: list[str]) -> None:
        if not head:
            return
        named = [path.removeprefix(self.prefix) for path in paths] if len(paths) < 200 else []
        entries = git(self.folder, "--literal-pathspecs", "ls-tree", "-rz", commit_in(head), "--", *named)
        self.digests.update(entry.split()[2] for entry in entries.split("\0")[:-1])

    def holds(self, path: str, version: str) -> bool:
        kind, commit = tip_in(path)[1], commit_in(version)
        if not kind:
            return path in self.saved or digest_in(version) in self.digests
        if not git(self.folder, "rev-parse", "--quiet", "--verify", f"{commit}^{{commit}}"):
            return False
        if kind == "stash":
            return all(self.was_applied(*file) for file in written_by(self.folder, commit, "--not", f"{commit}^"))
        return not git(self.folder, "rev-list", "--max-count=1", commit, "--not", "--all", "--")

    def was_applied(self, name: str, digest: str) -> bool:
        path = self.prefix + name
        is_changed = self.look.versions.get(path) not in (None, self.look.earlier.get(path))
        return is_changed or path in self.saved or digest in self.digests


# ======================================================================================================================
# One look at a working tree
# ======================================================================================================================


class Look:
    """Compares a working tree with the last look at it, and keeps what is new. The caller holds the store."""

    def __init__(self, store: Store, top: str, bounds: dict[str, float]) -> None:
        self.store, self.top, self.bounds = store, top, bounds
        self.name = f"trees/{name_for(top)}"
        self.state = store.read(self.name)
        self.last_looked = os.path.getmtime(f"{store.folder}/{self.name}") if self.state else 0
        self.earlier: dict[str, str] = self.state.get("versions", {})
        self.versions: dict[str, str] = {}
        self.stamps: dict[str, str] = {}
        self.not_kept: dict[str, list[str]] = {}  # by the reason, which ends a sentence for the user
        self.untold: dict[str, int] = dict(self.state.get("untold", {}))  # the IDs of losses that nobody was told of
        self.survey = Survey(top, self.state.get("indexes", {}))
        self.keep_files(self.changed_files())
        self.keep_tips()
        self.record_changes()
        self.save()
        if is_untidy(store, bounds):
            tidy(store, bounds)

    def watched_files(self) -> set[str]:
        """A file that has a copy stays watched when its folder outgrows the bounds."""
        paths, skipped = set(self.survey.files), self.survey.skipped
        if skipped:
            self.not_kept["among too many files, or can't be searched"] = list(skipped)
            paths.update(path for path in self.earlier.keys() - paths if is_within(path, skipped))
        return {path for path in paths if "/.git/" not in path and not is_hooks_own(path)}

    def changed_files(self) -> dict[str, os.stat_result]:
        changed, stamps = {}, self.state.get("stamps", {})
        for path in self.watched_files():
            if not (status := status_of(f"{self.top}/{path}")):
                continue
            stamp = stamp_of(status)
            if stamp and stamp == stamps.get(path):
                self.versions[path], self.stamps[path] = self.earlier[path], stamp
            else:
                changed[path] = status
        return changed

    def keep_files(self, changed: dict[str, os.stat_result]) -> None:
        """The smallest first. The work as it is now gets half of the room, and its past the rest."""
        if not changed:
            return
        room = self.bounds["total_mb"] * 1e6 / 2 - sum(map(size_in, self.versions.values()))
        give_up = time.monotonic() + COPY_SECONDS
        for path, status in sorted(changed.items(), key=lambda item: item[1].st_size):
            if status.st_size > self.bounds["file_mb"] * 1e6:
                self.pass_over(path, f"over {self.bounds['file_mb']:g} MB (undo.file_mb)")
            elif status.st_size > room:
                self.pass_over(path, "beyond the room for copies (undo.total_mb)")
            elif time.monotonic() > give_up:
                self.pass_over(path, "waiting for a later call, as there is much to copy")
            else:
                self.keep_file(path, status)
                room -= status.st_size

    def keep_file(self, path: str, status: os.stat_result) -> None:
        stamp = stamp_of(status)  # before the file is read, so that a write in between shows at the next look
        try:
            self.versions[path] = self.store.keep_file(f"{self.top}/{path}", status)
            self.stamps[path] = stamp
        except FileNotFoundError:  # a call that runs beside this one has just deleted it
            return
        except OSError as error:
            self.pass_over(path, f"can't be copied ({error.strerror})")

    def pass_over(self, path: str, reason: str) -> None:
        """Its last copy, if it has one, goes on standing for it."""
        self.not_kept.setdefault(reason, []).append(path)
        if path in self.earlier:
            self.versions[path] = self.earlier[path]

    def keep_tips(self) -> None:
        """A stash is packed at once: nothing holds a dropped one, so the same call could have git prune it."""
        give_up = time.monotonic() + COPY_SECONDS
        for path, tip in self.survey.tips.items():
            commit, _, title = tip.partition(" ")
            if self.earlier.get(path, "").startswith(commit):
                self.versions[path] = self.earlier[path]
            elif tip_in(path)[1] == "stash" and time.monotonic() < give_up:
                self.versions[path] = f"{commit} {self.pack(path, commit, [f'{commit}^'])} {title}"
            else:
                self.versions[path] = f"{commit} {NO_COPY} {title}"

    def pack(self, path: str, commit: str, others: Iterable[str]) -> str:
        """A copy of what a commit holds and the others don't, if it is small enough."""
        folder, revisions = f"{self.top}/{tip_in(path)[0]}", [commit, "--not", *others]
        size = git(folder, "rev-list", "--objects", "--disk-usage", *revisions, "--")
        if not size or int(size) > min(self.bounds["file_mb"], self.bounds["total_mb"] / 10) * 1e6:
            return NO_COPY
        try:
            objects = os.fsencode(git(folder, "rev-list", "--objects", *revisions, "--"))
            return self.store.keep(feed_git(folder, objects, "pack-objects", "--stdout", "--quiet", "--window=0"))
        except (OSError, ValueError):
            return NO_COPY

    def record_changes(self) -> None:
        past = {path: version for path, version in self.earlier.items() if self.versions.get(path) != version}
        past = {path: version for path, version in past.items() if self.is_worth_recording(path)}
        if not past:
            return
        missing = {path: version for path, version in past.items() if self.is_gone(path)}
        lost = self.losses(missing)
        for path in lost:
            if tip_in(path)[1] == "branch":  # before a later gc can take its commits
                past[path] = f"{commit_in(past[path])} {self.pack(path, commit_in(past[path]), ['--all'])} "
        saved = [path for path in missing.keys() - lost if os.path.lexists(f"{self.top}/{path}")]
        stale = [path for path in lost if not tip_in(path)[1] and path not in self.state["stamps"]]
        number = self.store.record(self.top, past, lost, saved=saved, stale=stale)
        if lost:
            self.untold = dict.fromkeys([*self.untold, str(number)][-100:], 1)

    def is_worth_recording(self, path: str) -> bool:
        """Git's reflog has the earlier places of a tip that only moved. An inner worktree shares this tree's tips."""
        repository, kind, _ = tip_in(path)
        if not kind:
            return True
        if kind == "HEAD" or path in self.versions or repository not in self.survey.indexes:
            return False
        return not repository or common_folder(f"{self.top}/{repository}") != common_folder(self.top)

    def is_gone(self, path: str) -> bool:
        """Not just edited: deleted, emptied, or now as git has it."""
        if path not in self.versions or size_in(self.versions[path]) == 0:
            return True
        return path in self.survey.hidden and path in self.state.get("changed", {}) and path not in self.survey.changed

    def losses(self, missing: dict[str, str]) -> list[str]:
        """Of the work that is no longer unsaved, that which was not just moved, committed, stashed or applied."""
        places: dict[str, list[str]] = {}
        for path in filter(self.is_missed, missing):
            prefix = max(filter(path.startswith, self.survey.indexes), key=len, default="")
            places.setdefault(prefix, []).append(path)
        lost = []
        for prefix, paths in places.items():
            holdings = Holdings(self, prefix, paths)
            lost += [path for path in paths if not holdings.holds(path, missing[path])]
        lost = self.without_moved(lost)
        if lost:  # a package needs its empty __init__.py back, and a database its -wal
            lost += [path for path in missing if self.is_slight(path) and not os.path.lexists(f"{self.top}/{path}")]
        return lost

    def without_moved(self, paths: list[str]) -> list[str]:
        """A file was moved and edited if a new one has three quarters of its text. If in doubt, it was lost."""
        new = [path for path in self.versions.keys() - self.earlier.keys() if not tip_in(path)[1]]
        lost, give_up = [], time.monotonic() + SEARCH_SECONDS
        for path in paths:
            is_deleted = not tip_in(path)[1] and not os.path.lexists(f"{self.top}/{path}")
            if not (new and is_deleted and time.monotonic() < give_up and self.lives_on(path, new)):
                lost.append(path)
        return lost

    def lives_on(self, path: str, new: list[str]) -> bool:
        lines, name = self.lines_of(self.earlier[path]), os.path.basename(path)
        enough = 0.75 * sum(map(len, lines))
        likely = sorted(new, key=lambda other: os.path.basename(other) != name)[:MAX_COMPARED]
        return any(sum(map(len, lines & self.lines_of(self.versions[other]))) > enough for other in likely)

    def lines_of(self, version: str) -> set[bytes]:
        """None, of what is too big to be source or has no sound copy."""
        try:
            return set(copy_of(self.store, version).splitlines()) if size_in(version) < 500_000 else set()
        except (OSError, ValueError):
            return set()

    def is_slight(self, path: str) -> bool:
        """A file whose going is no loss by itself."""
        return not tip_in(path)[1] and (size_in(self.earlier[path]) == 0 or path.endswith(PASSING_ENDINGS))

    def is_missed(self, path: str) -> bool:
        if tip_in(path)[1]:
            return True
        stamp = stamp_of(status_of(f"{self.top}/{path}"))
        is_untouched = stamp and stamp == self.state["stamps"].get(path)
        return not is_untouched and not self.is_slight(path)

    def save(self) -> None:
        state = {
            "versions": self.versions,
            "stamps": self.stamps,
            "indexes": self.survey.indexes,
            "changed": self.survey.changed,
            "untold": dict(self.untold),
        }
        if state == self.state:
            os.utime(f"{self.store.folder}/{self.name}")
            return
        self.store.write("ledger", self.store.ledger)
        self.store.write(self.name, state)
        self.state = state

    def unsaved(self) -> set[str]:
        """The files that git does not have as they are."""
        as_committed = {path for path in self.survey.hidden - self.survey.changed.keys() if self.is_nested(path)}
        return self.watched_files() - as_committed

    def is_nested(self, path: str) -> bool:
        return any(prefix and path.startswith(prefix) for prefix in self.survey.indexes)

    def covers(self, top: str) -> bool:
        return any(os.path.normpath(f"{self.top}/{prefix}") == top for prefix in self.survey.indexes)


def name_for(text: str) -> str:
    """A short file name. Unlike a digest, it needs no import."""
    return f"{int.from_bytes(text.encode(errors='backslashreplace'), 'big') % 0xC96C5795D7870F43:016x}"


def working_trees(cwd: str) -> list[str]:
    """The project's, and then the one in which the work goes on."""
    return list(dict.fromkeys(filter(None, map(top_of, (project_dir(), cwd)))))


# ======================================================================================================================
# The hook
# ======================================================================================================================


def quoted(path: str) -> str:
    """For a shell. shlex would import `re`."""
    path = path.replace(os.sep, "/")
    if all(char.isalnum() or char in "/._-" for char in path):
        return path
    return "'" + path.replace("'", r"'\''") + "'"


class Call:
    """One event of a tool call, and what there is to say about it."""

    def __init__(self, event: Json) -> None:
        self.event = event
        self.mark = f"marks/{name_for(str(event.get('tool_use_id')))}"
        self.tops = working_trees(event.get("cwd") or project_dir())
        self.losses: list[str] = []  # for the user and the model
        self.notes: list[str] = []  # for the user

    def watch(self) -> None:
        if not self.tops:
            raise ValueError("this folder is in no git repository")
        looks: list[Look] = []
        for top in self.tops:
            if not any(look.covers(top) for look in looks):
                with Store(top) as store:
                    looks.append(self.visit(store, top, read_bounds()))
        for look in looks:
            for reason, paths in look.not_kept.items():
                self.name_once(reason, paths)

    def visit(self, store: Store, top: str, bounds: dict[str, float]) -> Look:
        """A call answers for the losses that were recorded between its two events, by whichever look."""
        look, began = Look(store, top, bounds), store.read(self.mark)
        if self.event["hook_event_name"] == "PreToolUse":
            store.write(self.mark, began | {top: store.ledger["id"]})
            return look
        discard(f"{store.folder}/{self.mark}")
        if self.event.get("tool_name") in EDITORS:
            return look
        command = self.restore_command(look)
        for watched, last_id in began.items():  # a worktree that the call left or removed is among these
            self.tell(look if watched == top else Look(store, watched, bounds), last_id, command)
        return look

    def tell(self, look: Look, last_id: int, command: str) -> None:
        for number in [number for number in look.untold if int(number) > last_id]:
            del look.untold[number]
            change = look.store.read(f"changes/{number}")
            if lost := change.get("lost"):
                caveat = f" (only an older copy is kept of {some(change['stale'])})" if change.get("stale") else ""
                self.losses.append(f"unsaved work has gone: {some(lost)}{caveat}. To bring it back: {command} {number}")
            look.save()

    def restore_command(self, look: Look) -> str:
        """One that works from where the agent is now. Each repository has its own IDs."""
        script = os.path.join(HERE, "undo.py")
        if not look.covers(self.tops[-1]):
            return f"cd {quoted(look.top)} && python3 {quoted(script)} restore"
        here = os.path.join(self.event.get("cwd") or project_dir(), "")
        return f"python3 {quoted(script.removeprefix(here))} restore"

    def name_once(self, reason: str, paths: list[str]) -> None:
        """A file that is too big is news in itself. For the rest, the reason is."""
        if "file_mb" in reason:
            news = [path for path in paths[:100] if self.is_news(path)]
        else:
            news = paths * self.is_news(reason)
        if news:
            self.notes.append(f"no copy is kept of {some(news)}: {reason}")

    def is_news(self, cause: str) -> bool:
        """True once in a conversation, or once for good where there is no store to expire the mark."""
        try:
            if self.tops and os.access(marks := f"{Store(self.tops[0]).folder}/marks", os.W_OK):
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
            advice = "If that loss was not meant, run this command and tell the user."
            context = printable(f"During this call, {'; '.join(self.losses)}") + f"\n{advice}"
            output["hookSpecificOutput"] = {
                "hookEventName": self.event["hook_event_name"],
                "additionalContext": context,
            }
        return output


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
        output = answer(from_json(sys.stdin.buffer.read().decode(errors="replace")))
    except Exception as error:
        output = {"systemMessage": f"undo.py: this call was not watched ({type(error).__name__})"}
    if output:
        print(to_json(output))
    leave(0)


# ======================================================================================================================
# Restoring
# ======================================================================================================================


def copy_of(store: Store, version: str) -> bytes:
    data = read_bytes(f"{store.folder}/copies/{digest_in(version)}")
    if digest_of(data) != digest_in(version):
        raise ValueError("its copy is damaged")
    return data


def places_of_hooks() -> tuple[str, ...]:
    """Where they really are, if .claude/ holds links."""
    settings = [os.path.join(project_dir(), ".claude", name) for name in ("settings.json", "settings.local.json")]
    return tuple(os.path.realpath(place) + os.sep for place in (HERE, runtime_dir(), *settings))


def place_for(top: str, path: str, hooks_own: tuple[str, ...]) -> str:
    """Where a file goes back to, if it may."""
    target = os.path.normpath(os.path.join(top, path))
    folder = os.path.dirname(target)
    if os.path.realpath(folder) != folder or not target.startswith(os.path.join(top, "")):
        raise ValueError("a link now stands in the place of its folder")
    if is_hooks_own(path) or os.path.basename(path).lower() == ".claude" or (target + os.sep).startswith(hooks_own):
        raise ValueError("it belongs to the hooks")
    if os.path.lexists(target) and not status_of(target):
        raise ValueError("a folder stands in its place; move that away first")
    while not os.path.lexists(folder):
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder):
        raise ValueError(f"the file {folder} stands in the place of its folder; move that away first")
    return target


def put_file(target: str, mode: int, data: bytes) -> None:
    """Whole or not at all, and never through a link."""
    os.makedirs(os.path.dirname(target), exist_ok=True)
    draft = os.path.join(os.path.dirname(target), f".undo-{os.urandom(6).hex()}.tmp")
    try:
        if stat.S_ISLNK(mode):
            os.symlink(os.fsdecode(data), draft)
        else:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(data)
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, target)
    finally:
        discard(draft)


def put_tip(store: Store, top: str, path: str, version: str) -> str:
    """What it came back as. A branch whose name is taken gets another."""
    repository, kind, name = tip_in(path)
    folder, (commit, _, size, title) = f"{top}/{repository}", version.split(" ", 3)
    if int(size):
        feed_git(folder, copy_of(store, version), "unpack-objects", "-q")
    if not git(folder, "rev-list", "--objects", "--count", commit, "--not", "--all", "--"):
        raise ValueError("git has pruned its commits")
    if kind == "stash":
        if commit not in git(folder, "rev-list", "--walk-reflogs", "refs/stash", "--"):
            feed_git(folder, b"", "update-ref", "--create-reflog", "-m", title or "restored", "refs/stash", commit)
        return label(path)
    if git(folder, "rev-parse", "--quiet", "--verify", f"refs/heads/{name}").strip() not in ("", commit):
        name += f"-restored-{commit[:8]}"
    if not git(folder, "rev-parse", "--quiet", "--verify", f"refs/heads/{name}"):
        feed_git(folder, b"", "update-ref", f"refs/heads/{name}", commit, "")
    return label(f"{repository}.git/branch/{name}")


class Restore:
    """Puts versions back in one working tree, after it has recorded what they replace. It replaces no `spared` file."""

    def __init__(self, store: Store, top: str, versions: dict[str, str], spared: Container[str] = ()) -> None:
        self.store, self.top, self.spared = store, top, spared
        self.hooks_own, self.largest = places_of_hooks(), read_bounds()["file_mb"] * 1e6
        self.failed: set[str] = set()
        self.replaced: dict[str, str] = {}
        for path, version in versions.items():
            self.attempt(self.keep_present, path, version)
        number = store.record(top, self.replaced, ()) if self.replaced else 0
        for path in sorted(versions.keys() - self.failed):
            self.attempt(self.put_back, path, versions[path])
        if number:
            print(f"What this replaced is kept: undo.py restore {number} PATH...")

    def attempt(self, step: Callable[[str, str], None], path: str, version: str) -> None:
        try:
            step(path, version)
        except (OSError, ValueError) as error:
            self.failed.add(path)
            print(printable(f"undo.py: {label(path)} is not restored: {error}"), file=sys.stderr)

    def keep_present(self, path: str, version: str) -> None:
        if tip_in(path)[1] or not (status := status_of(target := place_for(self.top, path, self.hooks_own))):
            return
        if status.st_size > self.largest:
            raise ValueError("the file in its place is too big to keep; move that away first")
        if (present := self.store.keep_file(target, status)) == version:
            return
        if path in self.spared and status.st_size:
            raise ValueError("newer unsaved work is in its place; to replace that, add its path to the command")
        self.replaced[path] = present

    def put_back(self, path: str, version: str) -> None:
        if tip_in(path)[1]:
            print(printable(f"restored {put_tip(self.store, self.top, path, version)}"))
        else:
            put_file(
                place_for(self.top, path, self.hooks_own), int(version.split()[0], 8), copy_of(self.store, version)
            )
            print(printable(f"restored {path}"))


def path_in(top: str, given: str) -> str:
    """A path as it was typed, from the top. A link at its end stands for itself."""
    folder, name = os.path.split(os.path.abspath(given))
    path = os.path.relpath(os.path.join(os.path.realpath(folder), name), top).replace(os.sep, "/")
    return "" if path == "." else path


def files_under(change: Json, given: str) -> dict[str, str]:
    place = {path_in(change["top"], given)}
    return {path: version for path, version in change["versions"].items() if is_within(path, place)}


def before_last_change(look: Look, given: str) -> dict[str, str]:
    for _, change in look.store.changes():
        found = files_under(change, given) if change["top"] == look.top else {}
        if older := {path: version for path, version in found.items() if not is_in_place(look.top, path, version)}:
            for path in older.keys() & change.get("saved", {}).keys():
                check_not_overtaken(look, path, older[path])
            return older
    raise ValueError(f"no earlier version of {given} is kept; if it was committed, git has it")


def check_not_overtaken(look: Look, path: str, version: str) -> None:
    """A file that changed after git took it over was last as git has it, and that may be newer than the copy."""
    if path not in look.survey.changed:
        return
    folder, name = os.path.split(f"{look.top}/{path}")
    if git(folder, "rev-parse", "--quiet", "--verify", f"HEAD:./{name}").strip() != digest_in(version):
        raise ValueError(f"git has what {path} was before its last change; undo.py list shows older versions")


def is_in_place(top: str, path: str, version: str) -> bool:
    target = f"{top}/{path}"
    status = status_of(target)
    if not status or (f"{status.st_mode:o}", status.st_size) != (version.split()[0], size_in(version)):
        return False
    return digest_of(contents_of(target, status)) == digest_in(version)


def last_loss(look: Look) -> Json:
    """In this working tree, or in one that is gone."""
    for _, change in look.store.changes():
        if change["lost"] and (change["top"] == look.top or not git_folder(change["top"])):
            return change
    raise ValueError("no loss is known; undo.py list shows the earlier versions")


def chosen(look: Look, words: list[str]) -> tuple[str, dict[str, str]]:
    """The working tree and the versions that `restore` is asked for."""
    if words and not words[0].isdecimal():
        return look.top, {path: old for given in words for path, old in before_last_change(look, given).items()}
    change = look.store.read(f"changes/{words[0]}") if words else last_loss(look)
    if not change:
        raise ValueError(f"nothing is kept under {words[0]}; for a file of that name, write ./{words[0]}")
    return change["top"], chosen_in(change, words[1:])


def chosen_in(change: Json, paths: list[str]) -> dict[str, str]:
    """With no paths, what it lost, so that the edits of the same call stay. If it lost nothing, all of it."""
    if not paths:
        return {path: change["versions"][path] for path in change["lost"] or change["versions"]}
    versions = {}
    for given in paths:
        if not (found := files_under(change, given)):
            raise ValueError(f"that ID has no version of {given}")
        versions.update(found)
    return versions


# ======================================================================================================================
# Command line
# ======================================================================================================================


def restore(look: Look, words: list[str]) -> int:
    """The guard sees only the paths that are named, so no other unsaved work is replaced."""
    words = [word for word in words if word != "--"]
    top, versions = chosen(look, words)
    spared: Container[str] = ()
    if len(words) < 2 and all(map(str.isdecimal, words)):
        spared = (look if top == look.top else Look(look.store, top, look.bounds)).unsaved()
    failed = Restore(look.store, top, versions, spared).failed
    look.versions |= {path: versions[path] for path in versions.keys() - failed if top == look.top}
    look.stamps = {path: stamp for path, stamp in look.stamps.items() if path not in versions}
    look.save()  # what it replaced is recorded already, and is no loss
    return 2 if failed else 0


def show(look: Look) -> int:
    changes = list(look.store.changes())
    for number, change in reversed(changes):
        when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(change["time"]))
        elsewhere = "" if change["top"] == look.top else f"  (in {change['top']})"
        for path in sorted(change["versions"]):
            fate = "lost" if path in change["lost"] else "earlier"
            print(printable(f"{number:>5}  {when}  {fate:<7}  {label(path)}{elsewhere}"))
    for reason, paths in look.not_kept.items():
        print(printable(f"No copy is kept of {some(paths)}: {reason}"))
    megabytes = look.store.ledger["bytes"] / 1e6
    print(printable(f"{len(look.stamps):,} unsaved files are watched; {megabytes:.1f} MB in {look.store.home}"))
    return 0


def forget(top: str) -> int:
    import shutil

    with Store(top) as store:
        for name in set(os.listdir(store.home)) - {"lock"}:
            shutil.rmtree(os.path.join(store.home, name))
    print(printable(f"erased the copies in {store.home}"))
    return 0


def run_command(command: str, words: list[str]) -> int:
    """It acts on the working tree that it is run in, or on the project's where that covers it."""
    tops = working_trees(os.getcwd())
    if not tops:
        raise ValueError("this folder is in no git repository")
    with Store(tops[0]) as store:
        inner = store.read(f"trees/{name_for(tops[0])}").get("indexes", {})
    is_covered = any(os.path.normpath(f"{tops[0]}/{prefix}") == tops[-1] for prefix in inner)
    top = tops[0] if is_covered else tops[-1]
    if command == "forget":
        return forget(top)
    with Store(top) as store:
        look = Look(store, top, read_bounds())
        return show(look) if command == "list" else restore(look, words)


def run_command_line(command: str, *words: str) -> int:
    if command in ("--version", "--help", "-h") or "--help" in words:
        return describe_script()
    try:
        if command != "restore" and (words or command not in ("list", "forget")):
            raise ValueError("the commands are: list, restore [ID] [PATH...], forget")
        return run_command(command, list(words))
    except (OSError, ValueError) as error:
        print(f"undo.py: {printable(str(error))}", file=sys.stderr)
        return 2


def main() -> int:
    if sys.argv[1:]:
        return run_command_line(*sys.argv[1:])
    return describe_script() if sys.stdin.isatty() else run_hook()


if __name__ == "__main__":
    sys.exit(main())
