#!/usr/bin/env python3
# @generated from hooks/src/verify/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""Opt-in hook: run the policy's "verify" checks when their files have changed. Fails open, visibly.

Events    SessionStart notes the state of each check's files. PostToolBatch runs the "batch" checks, and Stop any that
          is due.
Decides   It tells the model of a failure, with the end of the check's output, and blocks a stop, three times at most.
Reads     The policy beside it, and git's view of the files. A central copy also reads the user's policy, unless the
          user has a verify.py, and never a repository's.
Writes    In .claude/runtime/: verify/, which it expires. Beside itself, __pycache__/.
          A central copy may use the user's runtime/ instead, and $CLAUDE_HOOKS_RUNTIME names another.
Runs      ANY COMMAND that is a check's "run" in those policies, in the agent's worktree, with your rights and the
          network: review them as code. It gives them to sh (on Windows with no sh, to cmd), and ends them with pkill or
          taskkill. Python, for redact.py. Git, offline and with no hook or filter, to read: config diff-files
          hash-object ls-files.
Fails     Open: a message to the user, and exit 0.
Off       install.py --without verify, or delete its entries in settings.json.

No network of its own. Only these modules, each under its banner below, reach outside the process:
  to run     common/git verify/process verify/output
  to write   common/state common/process verify/memory
  to read    common/files common/checkouts common/places common/policy_files common/policies verify/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("verify.py needs Python 3.9 or later")  # not exit 2, which would hold up the work

import functools
import itertools
import json
import os
import re
import signal
import stat
import sys
import time
import zlib
from collections.abc import Iterable, Sequence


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


# ======== common/client_tools.py ========
"""The client's own tools."""

TOOLS = """Bash PowerShell Monitor Read Write Edit NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill LSP
    AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TodoWrite TaskCreate TaskGet TaskList
    TaskUpdate TaskOutput TaskStop CronCreate CronDelete CronList ListAgents ReportFindings ScheduleWakeup SendMessage
    ToolSearch Workflow ListMcpResourcesTool ReadMcpResourceTool""".split()


RETIRED_TOOLS = ("MultiEdit", "NotebookRead", "LS", "BashOutput", "KillShell")  # harmless beside a live one
SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
ONLY_READING = "Read Grep Glob LSP WebFetch WebSearch ToolSearch AskUserQuestion TodoWrite".split()


# ======== common/version.py ========
"""The release that these scripts belong to."""

VERSION = "3.0.0"


# ======== common/describe.py ========
"""What a script says to a person who starts it by hand."""


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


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


# ======== common/pseudonym.py ========
"""A name for a conversation that can't be traced to it."""


def pseudonym(session: object) -> str:
    """Stands for a conversation. Half of its id's bits are gone, so it can't be turned back."""
    number = int.from_bytes(str(session)[:100].encode(errors="replace"), "big")
    return f"{number * 0x9E3779B97F4A7C15 % (2**61 - 1):016x}"


# ======== common/digest.py ========
"""Git's name for some contents."""


def digest_of(data: bytes) -> str:
    """The name that git would give it, so that the two can be compared."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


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


# ======== verify/files.py ========
"""What a check's files hold, as git sees them."""

GIT_SECONDS = 50
MAX_HASHED_FILES = 2000  # beyond these two, the size and time of an unstaged file stand for its contents
MAX_HASHED_BYTES = 10_000_000


def git(folder: str, *arguments: str, settings: Sequence[str] = ()) -> str:
    output = ask_git(folder, [*settings, *arguments], GIT_SECONDS)
    if output is None:
        raise ValueError(f"git {arguments[0]} failed; the project must be a git repository, with the paths inside it")
    return output


def entries(listing: str) -> list[str]:
    return listing.split("\0")[:-1]


def git_settings(folder: str) -> list[str]:
    """Options under which git runs none of the repository's filters, and heeds the executable bit."""
    settings = without_filters(folder, GIT_SECONDS)
    return settings if sys.platform == "win32" else [*settings, "-c", "core.fileMode=true"]


def choices(glob: str) -> list[str]:
    """Git's globs have no `{a,b}`."""
    start, _, rest = glob.partition("{")
    inner, closed, end = rest.partition("}")
    return [start + one + tail for one in inner.split(",") for tail in choices(end)] if closed else [glob]


def pathspecs(check: Json) -> tuple[str, ...]:
    specs = []
    for given in one_or_more(check.get("paths", [])):
        for glob in choices(given):
            pattern = ":(glob)" + glob.replace("\\", "/").rstrip("/")
            specs += [pattern, f"{pattern}/**"]
    return tuple(specs)


@functools.lru_cache(maxsize=1)  # a check seldom changes the index
def versions_in_index(listing: str) -> tuple[dict[str, str], list[str]]:
    """With the paths that git is told not to check."""
    versions, unchecked = {}, []
    for entry in entries(listing):
        version, _, path = entry.partition("\t")
        versions[path] = version[2:]
        if version[0] in "hsS" and not version.startswith("160000", 2):
            unchecked.append(path)
    return versions, unchecked


def link_version(path: str) -> str:
    return f"120000 {digest_of(os.fsencode(os.readlink(path)))} 0"


def versions_on_disk(folder: str, paths: list[str], settings: list[str]) -> dict[str, str]:
    """Each file's mode and contents, as git's index would list them. A file that is gone has no entry."""
    root, few = folder + os.sep, len(paths) <= MAX_HASHED_FILES
    versions, modes = {}, {}
    for path in paths:
        try:
            status = os.lstat(root + path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        if stat.S_ISLNK(status.st_mode):
            versions[path] = link_version(root + path)
        elif not stat.S_ISREG(status.st_mode):
            continue
        elif few and status.st_size <= MAX_HASHED_BYTES and os.access(root + path, os.R_OK):
            modes[path] = "100755" if status.st_mode & stat.S_IXUSR else "100644"
        else:
            versions[path] = f"{status.st_mode} {status.st_size} {status.st_mtime_ns}"
    return versions | hashed_versions(folder, modes, settings)


def hashed_versions(folder: str, modes: dict[str, str], settings: list[str]) -> dict[str, str]:
    paths, blobs = list(modes), []
    for at in range(0, len(paths), 200):
        blobs += git(folder, "hash-object", "--", *paths[at : at + 200], settings=settings).split()
    return {path: f"{modes[path]} {blob} 0" for path, blob in zip(paths, blobs)}


class Files:
    """The modes and contents of a check's files, ignored ones aside. Staging or committing changes nothing here."""

    def __init__(self, folder: str, specs: Sequence[str]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        settings = git_settings(folder)
        with ThreadPoolExecutor() as pool:  # in a large tree, each of these three takes a good part of a second
            compare = ("diff-files", "-z", "--name-only", "--relative", "--ignore-submodules")
            touched = pool.submit(git, folder, *compare, "--", *specs, settings=settings)
            others = pool.submit(git, folder, "ls-files", "-z", "--others", "--exclude-standard", "--", *specs)
            versions, unchecked = versions_in_index(git(folder, "ls-files", "-z", "-v", "--stage", "--", *specs))
        self.versions = versions.copy()
        changed, self.untracked = entries(touched.result()), entries(others.result())
        changed += (path for path in unchecked if os.path.lexists(os.path.join(folder, path)))
        for path in changed:
            self.versions.pop(path, None)
        self.versions |= versions_on_disk(folder, changed + self.untracked, settings)
        paths = sorted(self.versions)
        listing = "\0".join([*paths, *map(self.versions.__getitem__, paths)])
        self.fingerprint = zlib.crc32(os.fsencode(listing))

    def changed_since(self, earlier: Files) -> set[str]:
        if self.fingerprint == earlier.fingerprint:
            return set()
        return {path for path, _ in self.versions.items() ^ earlier.versions.items()}

    def only_reports_since(self, earlier: Files) -> bool:
        """A report is what a check writes to a file that git does not track."""
        return self.changed_since(earlier) <= {*self.untracked, *earlier.untracked}


class Tree:
    """Checks with the same paths share one look at them, until a check runs."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.seen: dict[tuple[str, ...], Files] = {}

    def files(self, check: Json) -> Files:
        specs = pathspecs(check)
        if specs not in self.seen:
            self.seen[specs] = Files(self.folder, specs)
        return self.seen[specs]


# ======== verify/memory.py ========
"""What is remembered between events."""

MAX_BLOCKS = 3  # in a row; the client overrules the ninth without a word

STATE_DAYS = 30
STATE_NAME = r"([0-9a-f]{16}-)?[0-9a-f]{16}\.(json|failing)(\.[0-9]+\.tmp)?"


def state_path(name: str = "") -> str:
    return os.path.join(runtime_dir(), "verify", name)


def state_prefix(folder: str) -> str:
    """Keeps installs, projects and worktrees apart. A repository's copy needs none in the checkout with its state."""
    if not is_central() and runtime_dir() == os.path.join(folder, ".claude", "runtime"):
        return ""
    import hashlib

    install = os.path.realpath(HERE) if is_central() else ""
    return hashlib.sha256(os.fsencode(f"{install}\0{folder}")).hexdigest()[:16] + "-"


def state_files() -> dict[str, float]:
    """The files that this script wrote, and when."""
    try:
        with os.scandir(state_path()) as folder:
            own = [entry for entry in folder if re.fullmatch(STATE_NAME, entry.name)]
        return {entry.path: entry.stat().st_mtime for entry in own if entry.is_file(follow_symlinks=False)}
    except OSError:
        return {}


def delete_old_state() -> None:
    if os.path.islink(os.path.dirname(state_path())):  # it leads to someone else's folder
        return
    for path, written in state_files().items():
        if time.time() - written > STATE_DAYS * 86_400:
            discard(path)


def latest_conversation(folder: str) -> Memory:
    written, prefix = state_files(), state_prefix(folder)
    conversations = {}
    for path in written:
        name = os.path.basename(path).rpartition("-")[2]
        if name.endswith(".json") and path == state_path(prefix + name):
            conversations[name] = written[path]
    return Memory(folder, max(conversations, key=conversations.__getitem__, default=""))


class Memory:
    """What one conversation knows of one worktree: each check's fingerprint that was `good`, and that `failed`."""

    def __init__(self, folder: str, name: str) -> None:
        self.notes: list[str] = []  # for the user
        self.folder, self.prefix = folder, state_prefix(folder)
        self.path = state_path(self.prefix + name)
        try:
            with open(self.path, "rb") as file:
                saved = json.loads(file.read())
            self.good, self.failed, self.blocks = dict(saved["good"]), dict(saved["failed"]), int(saved["blocks"])
        except (OSError, ValueError, KeyError, TypeError):  # with nothing known, every check runs
            self.good, self.failed, self.blocks = {}, {}, MAX_BLOCKS

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def failure_mark(self, name: str) -> str:
        """An empty file, which tells later conversations that this check did not pass when it last ran."""
        return state_path(f"{self.prefix}{pseudonym(name)}.failing")

    def inherit(self, started: Memory) -> None:
        """In a worktree that was entered later, files are good only if they are those that were good at the start."""
        for name in started.good.keys() - self.failed.keys():
            if not os.path.exists(self.failure_mark(name)):
                self.good.setdefault(name, started.good[name])

    def record_pass(self, name: str, fingerprint: int) -> None:
        self.good[name] = fingerprint
        self.failed.pop(name, None)
        discard(self.failure_mark(name))

    def carry_over(self, name: str, earlier: Files, later: Files) -> None:
        """A result stands when only reports were written since."""
        results = self.failed if name in self.failed else self.good
        if results.get(name) == earlier.fingerprint and later.only_reports_since(earlier):
            results[name] = later.fingerprint

    def save(self) -> None:
        self.write(self.path, json.dumps({"good": self.good, "failed": self.failed, "blocks": self.blocks}))

    def write(self, path: str, text: str) -> None:
        try:
            private_folder(runtime_dir())
            private_folder(os.path.dirname(path))
            replace_file(path, text.encode())
        except OSError as error:  # a check's result stands all the same
            self.note(f"its state can't be saved ({error.strerror}), so checks run more often than they need to")


# ======== verify/output.py ========
"""What the model is shown of a check's output."""

OUTPUT_BYTES = 4000
ALL_OUTPUT_BYTES = 8000
SCANNED_BYTES = 256_000  # far more than is shown, so that redact sees the whole of a secret
MARGIN_CHARS = 16_000  # after the cut at SCANNED_BYTES, where the rest of a secret could lie unrecognised


ESCAPE_SEQUENCE = r"""(?x)
      (?: \x1b\[ | \x9b ) [0-?]* [ -/]* [@-~]                         # colours and cursor moves
    | (?: \x1b[]PX^_] | [\x90\x98\x9d-\x9f] ) [^\x07\x1b\x9c\n]*      # titles, links and the clipboard
    | \x1b [ -/]* [0-~]
"""

# As in the wiring, a redact.py that is cut off has no main(), and so fails and does not seem to find nothing.
START_REDACT = "import sys; sys.path.append(sys.argv.pop()); import redact; redact.main()"


def plain(text: str) -> str:
    """Text without escape sequences, control characters or invisible ones."""
    text = re.sub(r"\r*\n|\r", "\n", re.sub(ESCAPE_SEQUENCE, "", text))
    unprintable = [char for char in set(text) - {"\n", "\t"} if not char.isprintable()]
    return text.translate({ord(char): " " if char.isspace() else "" for char in unprintable})


def with_redact(folders: list[str]) -> list[str]:
    return [folder for folder in folders if os.path.lexists(os.path.join(folder, "redact.py"))]


def redacted(command: str, output: str) -> tuple[str, str]:
    """Both as redact.py would pass them on from a shell, if installed. A central copy runs no code from a clone."""
    import subprocess

    trusted = with_redact([HERE, os.path.join(user_dir(), "hooks")])
    installs = trusted + with_redact([os.path.join(folder, ".claude", "hooks") for folder in way_down()])
    if not installs:
        return command, output
    if is_central() and not trusted:
        return "see policy.json", "It is withheld: only the repository has redact.py. Run the check to see it."
    shown = {"stdout": output, "stderr": command}
    event = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {}, "tool_response": shown}
    argv = [sys.executable, "-IS", "-c", START_REDACT, installs[0]]
    try:
        done = subprocess.run(argv, input=json.dumps(event).encode(), capture_output=True, timeout=20, check=True)
        if done.stdout:
            shown = json.loads(done.stdout)["hookSpecificOutput"]["updatedToolOutput"]
        return shown["stderr"], shown["stdout"]
    except (OSError, ValueError, KeyError, TypeError, subprocess.SubprocessError):
        return "see policy.json", "It is withheld, because redact.py could not scan it."


def describe_failure(check: Json, failure: str, output: bytes, shown_bytes: int) -> str:
    """Strip, redact, and only then cut: a colour code or a cut in a secret would hide it from redact."""
    command, text = redacted(plain(check["run"]), plain(output.decode(errors="replace")))
    if len(output) >= SCANNED_BYTES:
        text = text[MARGIN_CHARS:] or "It is too long to show."
    end = text.strip().encode()[-shown_bytes:].decode(errors="ignore")
    return f"The check {plain(check['id'])} (`{command}`) {failure}. The end of its output:\n{end}"


# ======== verify/process.py ========
"""Runs one check, and ends it."""

# Runs $1 beside a watcher, which reads a pipe that only this hook holds. A line dismisses the watcher. If the pipe
# closes first, however the hook died, it asks all of the check's session ($$) to end, and kills its process group.
WATCHED = """
exec 3<&0 </dev/null
( (trap '' HUP INT TERM; read -r line <&3 || { pkill -TERM -s $$; kill -KILL 0; }) & ) >/dev/null 2>&1
exec sh -c "$1" 3<&-
"""


def windows_shell(command: str) -> list[str] | str:
    """Git for Windows brings sh, but puts only git on PATH."""
    folders = list(filter(os.path.isabs, os.get_exec_path()))
    with_git = [folder for folder in folders if os.path.isfile(os.path.join(folder, "git.exe"))]
    beside_git = [os.path.join(folder, above, "bin") for folder in with_git for above in ("..", "../..")]
    for folder in folders + beside_git:
        shell = os.path.normpath(os.path.join(folder, "sh.exe"))
        if os.path.isfile(shell):
            return [shell, "-c", command]
    return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /d /s /c "{command}"'


def start_check(command: str, folder: str, lifeline: int, sink: int) -> Popen[bytes]:
    import subprocess

    argv: list[str] | str = ["sh", "-c", WATCHED, "sh", command]
    stdin, env = lifeline, os.environ | {"CLAUDE_PROJECT_DIR": folder}
    if sys.platform == "win32":
        argv, stdin = windows_shell(command), subprocess.DEVNULL
    return subprocess.Popen(argv, cwd=folder, env=env, stdin=stdin, stdout=sink, stderr=sink, start_new_session=True)


def parent_id() -> int:
    """On Windows it never changes, and asking takes a snapshot of the process."""
    return 0 if sys.platform == "win32" else os.getppid()


def ends_in_time(child: Popen[bytes], seconds: float) -> bool:
    deadline, caller = time.monotonic() + seconds, parent_id()
    while child.poll() is None:
        if parent_id() != caller:  # the shell that ran this hook was killed, and nobody waits for an answer
            leave(0)
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.01)
    return True


def end_check(child: Popen[bytes]) -> None:
    import subprocess

    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True, check=False)
    elif not ends_in_time(child, 2):  # the watcher is gone
        os.killpg(child.pid, signal.SIGKILL)


def run_check(command: str, folder: str, seconds: float) -> tuple[str, bytes]:
    """How it failed (nothing if it passed), and the end of its output."""
    import threading

    (source, sink), (lifeline, held) = os.pipe(), os.pipe()
    child, output = start_check(command, folder, lifeline, sink), bytearray()
    os.close(sink)

    def keep_the_end() -> None:
        while chunk := os.read(source, 65_536):
            output[:] = (output + chunk)[-SCANNED_BYTES:]

    reader = threading.Thread(target=keep_the_end, daemon=True)
    reader.start()
    if ended := ends_in_time(child, seconds):
        os.write(held, b"\n")
    os.close(held)
    os.close(lifeline)
    failure = ""
    if not ended:
        end_check(child)
        failure = f"timed out after {seconds:g} seconds"
    elif child.returncode:
        failure = f"failed with exit status {child.returncode}"
    reader.join(0.5)  # something that the check left running may hold the pipe open
    return failure, bytes(output)


# ======== verify/runner.py ========
"""Which checks run, and how often."""

DEFAULT_TIMEOUT_SECONDS = 300
ALL_CHECKS_SECONDS = 3500  # inside the wiring's timeout, at which the client would end this hook in silence

MAX_RUNS = 3  # of one check in one event, while other checks change its files


def timing(check: Json) -> str:
    return str(check.get("when", "stop"))


class Runner:
    """Runs the checks that are due in one event, and again those whose files another check then changes."""

    def __init__(self, checks: list[Json], memory: Memory) -> None:
        self.checks, self.memory, self.tree = checks, memory, Tree(memory.folder)
        self.give_up_at = time.monotonic() + ALL_CHECKS_SECONDS
        self.failures: dict[str, str] = {}
        self.runs: list[str] = []
        self.left: dict[str, Files] = {}  # each check's files as its last run left them
        self.rerun_for: dict[str, set[str]] = {}

    def settle(self) -> list[str]:
        """What the checks that fail in the end have to say."""
        while True:
            runs_before = len(self.runs)
            for check in self.checks:
                try:
                    self.visit(check)
                except (OSError, ValueError) as error:
                    self.memory.note(f"{check['id']} can't run: {error}")
            if len(self.runs) == runs_before:
                return list(self.failures.values())

    def visit(self, check: Json) -> None:
        name, files = check["id"], self.tree.files(check)
        if name in self.left:
            if self.is_due_again(name, files):
                self.run(check, files)
        elif files.fingerprint == self.memory.good.get(name):
            if name in self.memory.failed:  # the change that broke it was undone
                self.memory.record_pass(name, files.fingerprint)
        elif timing(check) == "stop" or files.fingerprint != self.memory.failed.get(name):
            self.run(check, files)

    def is_due_again(self, name: str, files: Files) -> bool:
        """Once for each file that other checks write, so that two which write reports come to rest."""
        earlier, known = self.left[name], self.rerun_for.setdefault(name, set())
        news = files.changed_since(earlier) - known
        if news and self.runs.count(name) < MAX_RUNS:
            known.update(news)
            return True
        if news and not files.only_reports_since(earlier):
            self.memory.note(f"other checks keep changing the files of {name}, so its result may be out of date")
        self.memory.carry_over(name, earlier, files)
        self.left[name] = files
        return False

    def run(self, check: Json, before: Files) -> None:
        name = check["id"]
        seconds = min(check.get("timeout", DEFAULT_TIMEOUT_SECONDS), self.give_up_at - time.monotonic())
        self.memory.write(self.memory.failure_mark(name), "")  # first, since a check that is interrupted has not passed
        failure, output = run_check(check["run"], self.memory.folder, max(seconds, 0))
        self.runs.append(name)
        self.left[name] = before
        if failure:
            self.memory.failed[name] = before.fingerprint
            shown_bytes = min(OUTPUT_BYTES, ALL_OUTPUT_BYTES // len(self.checks))
            self.failures[name] = describe_failure(check, failure, output, shown_bytes)
        else:
            self.memory.record_pass(name, before.fingerprint)
            self.failures.pop(name, None)
        self.tree = Tree(self.memory.folder)
        self.left[name] = self.tree.files(check)
        self.memory.carry_over(name, before, self.left[name])


# ======== verify/worktree.py ========
"""The worktree in which the checks run."""


def worktree_at(cwd: str | None) -> str:
    """The project's folder in the worktree that the agent is in. Another repository is no worktree of this one."""
    project, top = project_dir(), way_down()[0]
    repository = common_folder(top)
    if not cwd or not repository:
        return project
    folder = os.path.realpath(cwd)
    while common_folder(folder) != repository:
        if os.path.dirname(folder) == folder:
            return project
        folder = os.path.dirname(folder)
    return os.path.normpath(os.path.join(folder, os.path.relpath(project, top)))


# ======== verify/main.py ========
"""The script's entry: an event in, and an answer out."""


def at_start(checks: list[Json], memory: Memory, *, cleared: bool) -> Json:
    """Take the files as good, unless more is known: from this conversation, a failure, or the one before /clear."""
    previous, tree = latest_conversation(memory.folder), Tree(memory.folder)
    for check in checks:
        name = check["id"]
        if name in memory.good | memory.failed | previous.failed or os.path.exists(memory.failure_mark(name)):
            continue
        if cleared and name in previous.good:
            memory.good[name] = previous.good[name]
            continue
        try:
            files = tree.files(check)
        except (OSError, ValueError) as error:
            memory.note(f"{name} can't run: {error}")
            continue
        memory.good[name] = files.fingerprint
        if not files.versions and not is_central():  # a central check is not meant for every project
            memory.note(f"no file matches the paths of {name}")
    for name in previous.failed.keys() - memory.good.keys():
        memory.failed.setdefault(name, None)  # no files match this, so the check runs
    return {}


def after_batch(checks: list[Json], memory: Memory) -> Json:
    said = "\n\n".join(Runner([check for check in checks if timing(check) == "batch"], memory).settle())
    return {"hookSpecificOutput": {"hookEventName": "PostToolBatch", "additionalContext": said}} if said else {}


def at_stop(checks: list[Json], memory: Memory, *, again: bool) -> Json:
    """Batch checks count too: a stop check may change their files, and no batch may follow."""
    failures = Runner(checks, memory).settle()
    if not again:
        memory.blocks = 0
    if failures and memory.blocks < MAX_BLOCKS:
        memory.blocks += 1
        return {"decision": "block", "reason": "\n\n".join([*failures, "Fix this before you finish."])}
    if failing := [check["id"] for check in checks if check["id"] in memory.failed]:
        memory.note(f"the agent stopped while this still fails: {', '.join(failing)}")
    return {}


def checks_in(hooks: str) -> list[Json]:
    """No other policy is read, so a clone can't stop these checks with a broken one."""
    path = os.path.join(hooks, "policy.json")
    if not os.path.lexists(path):
        return []
    checks = [known_keys(check, POLICY_SHAPE["verify"], "a check") for check in read_policy(path).get("verify", ())]
    for check in checks:
        if not {"id", "run"} <= check.keys() or timing(check) not in ("stop", "batch"):
            raise ValueError('policy.json: a check needs "id" and "run", and its "when" is "stop" or "batch"')
    return checks


def read_checks() -> list[Json]:
    own, users = checks_in(HERE), os.path.join(user_dir(), "hooks")
    if not is_central():
        return own
    if not common_folder(way_down()[0]):  # a central copy starts in every folder, and only git tells what changed
        return []
    if os.path.lexists(os.path.join(users, "verify.py")):
        return own
    taken = {check["id"] for check in own}
    added = [check for check in checks_in(users) if check not in own]
    return own + [check | {"id": f"the user's {check['id']}"} if check["id"] in taken else check for check in added]


def recall(event: Json) -> Memory:
    name = f"{pseudonym(event.get('session_id'))}.json"
    memory = Memory(worktree_at(event.get("cwd")), name)
    if memory.folder != project_dir():
        memory.inherit(Memory(project_dir(), name))
    return memory


def begins_afresh(source: str | None, folder: str) -> bool:
    """A conversation that goes on in another worktree may have changed it already."""
    return source == "startup" or (source != "compact" and folder == project_dir())


def only_reads(calls: list[Json] | None) -> bool:
    return all(call["tool_name"] in ONLY_READING for call in calls) if calls else False


def answer(event: Json) -> Json:
    name, checks = event.get("hook_event_name"), read_checks()
    if name == "SessionStart":
        delete_old_state()
    if not checks:
        return {}
    memory = recall(event)
    if name == "Stop":
        output = at_stop(checks, memory, again=bool(event.get("stop_hook_active")))
    elif name == "SessionStart" and begins_afresh(event.get("source"), memory.folder):
        output = at_start(checks, memory, cleared=event.get("source") == "clear")
    elif name == "PostToolBatch" and not only_reads(event.get("tool_calls")):
        output = after_batch(checks, memory)
    else:
        return {}
    memory.save()
    if memory.notes:
        output["systemMessage"] = "; ".join(memory.notes)
    return output


def run_hook() -> NoReturn:
    try:
        output = answer(json.loads(sys.stdin.buffer.read().decode(errors="replace")))
    except (OSError, ValueError) as error:
        output = {"systemMessage": f"nothing was checked: {error}"}
    except Exception as error:
        output = {"systemMessage": f"nothing was checked ({type(error).__name__}); run guard.py check on policy.json"}
    if "systemMessage" in output:
        output["systemMessage"] = printable(f"verify.py: {output['systemMessage']}")
    if output:
        print(json.dumps(output))
    leave(0)


def main() -> int:
    return describe_script() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


if __name__ == "__main__":
    sys.exit(main())
