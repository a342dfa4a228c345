#!/usr/bin/env python3
# @generated from hooks/src/install/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""Install the hooks in repositories, for a user or for a machine; upgrade them, check them for drift, or remove them.

Events    None: a person runs it, from a clone. It is not copied.
Decides   Every change is planned before any is made, so a place that can't be handled stops the run with none made.
Reads     The settings, the installed scripts, installed.json, the policy's checks.
Writes    Our entries in the settings. In hooks/ beside those: our scripts, their __pycache__/, installed.json, and a
          copy of a script that was edited. Where one is a symlink, what it leads to. Never a policy's text or a log.
Runs      Python, to compile and, with --doctor, for doctor.py. Git, offline, to read: cat-file ls-files rev-parse.
Fails     With a cause on stderr, and exit 2.
Off       Nothing runs it unasked.

No network. Only these modules, each under its banner below, reach outside the process:
  to run     common/git install/main install/write
  to write   install/write
  to read    common/files common/checkouts common/places common/settings_file common/manifest install/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("install.py needs Python 3.9 or later", file=sys.stderr)
    sys.exit(2)

import argparse
import contextlib
import functools
import hashlib
import itertools
import json
import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple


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


# ======== common/manifest.py ========
"""installed.json: the release and the commit that the scripts came from, and the digest of each."""

MANIFEST = "installed.json"
OPT_INS = ("redact", "context", "verify", "undo")
HOOKS = ("guard", "audit", *OPT_INS)
STAND_IN = "Python may run it in place of the script that was reviewed"


def digest(script: bytes) -> str:
    """Git may have changed the line ends, which is no edit."""
    return hashlib.sha256(script.replace(b"\r\n", b"\n")).hexdigest()


def digests_in(manifest: Json) -> Json:
    return {name: value for name, value in manifest.items() if name.endswith(".py")}


def stand_ins(folder: Path) -> list[Path]:
    """What Python would import in place of a script: a package or an extension of its name, or bytecode from git."""
    names = [name for name in HOOKS if (folder / f"{name}.py").exists()]
    globs = [f"{name}{rest}" for name in names for rest in ("/__init__.*", ".so", ".*.so", ".pyd", ".*.pyd")]
    tracked = ask_git(str(folder), ["ls-files", "-z", "--", *(f"__pycache__/{name}.*" for name in HOOKS)], 10) or ""
    return [*(path for glob in globs for path in folder.glob(glob)), *map(folder.joinpath, tracked.split("\0")[:-1])]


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


# ======== common/our_lines.py ========
"""Tells the lines that wire our scripts."""

WORD = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s;"'])+"""  # for a shell
# As this release wires a script, and as 2.0.0 and 1.0.0 did.
OUR_COMMANDS = (
    rf"""eval ': (?P<script>\w+)\.py; .*?for py in (?P<python>{WORD}).*?main\(\)\)" (?P<folder>{WORD}) && exit; .*"""
    r"'; Write-Error '\w+\.py needs Git Bash'; exit \d$",
    rf"(?s)echo (?P<script>\w+)\.py [^\n]* <#.*\nfor python in (?P<python>{WORD}).*main\(\)\)' (?P<folder>{WORD}) .*"
    r"\n#> [^\n]*$",
    r"(?P<python>\S+)(?: -3[\d.]*)? -IS -c '[^']*import (?P<script>\w+); sys\.exit\((?P=script)\.main\(\)\)' "
    r"(?P<folder>\S+)(?: \|\| exit 2)?$",
)


def our_line(command: str) -> re.Match[str] | None:
    """Its groups are the script and, as words for a shell, its folder and the interpreter that is tried first."""
    if command.startswith("eval '"):
        command = command.replace("""'"'"'""", "'")
    return next(filter(None, (re.match(form, command) for form in OUR_COMMANDS)), None)


def text_of_word(word: str) -> str:
    return shlex.split(re.sub(r"\\([$`])|(\\.)", r"\1\2", word) if word.startswith('"') else word)[0]


def is_in_repository(line: re.Match[str]) -> bool:
    return bool(re.match(r'"?\$\{?CLAUDE_PROJECT_DIR', line["folder"]))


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


# ======== common/settings_file.py ========
"""Reads one of the client's settings files."""


def no_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice in one object, and only the last counts")
    return dict(pairs)


def read_settings_file(path: Path) -> Json:
    """As the client reads it: JSON in UTF-8."""
    text = path.read_text("utf-8-sig").strip() if path.exists() else ""
    value = json.loads(text or "{}", object_pairs_hook=no_repeats, parse_constant=int)
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


# ======== common/client_tools.py ========
"""The client's own tools."""

TOOLS = """Bash PowerShell Monitor Read Write Edit NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill LSP
    AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TodoWrite TaskCreate TaskGet TaskList
    TaskUpdate TaskOutput TaskStop CronCreate CronDelete CronList ListAgents ReportFindings ScheduleWakeup SendMessage
    ToolSearch Workflow ListMcpResourcesTool ReadMcpResourceTool""".split()


RETIRED_TOOLS = ("MultiEdit", "NotebookRead", "LS", "BashOutput", "KillShell")  # harmless beside a live one
SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
ONLY_READING = "Read Grep Glob LSP WebFetch WebSearch ToolSearch AskUserQuestion TodoWrite".split()


# ======== install/wiring.py ========
"""The lines and entries that wire the scripts."""

ALWAYS = ("guard", "audit", "doctor")
BASH_ORIGINAL = r"""(?:bash )?[^\s;&|]*/(?:guard-bash|audit-tool-use)\.sh["']?(?: \|\| exit 2)?"""
INTERPRETER = r"\w[\w.+-]*"
PYTHONS = ("python3", "python", "py")

SHOWN_TOOLS = "Read|Grep|Bash|PowerShell|mcp__.*"
MAY_WRITE = f"^(?!({'|'.join(ONLY_READING)})$)"
# script, event, matcher, timeout in seconds, whether a failure must block
WIRING = (
    ("guard", "PreToolUse", "*", 20, True),
    ("audit", "PostToolUse", "*", 10, False),
    ("audit", "PostToolUseFailure", "*", 10, False),
    ("redact", "PreToolUse", f"^({SHOWN_TOOLS}|Monitor|Write|Edit|NotebookEdit|WebFetch|WebSearch)$", 20, True),
    ("redact", "PostToolUse", f"^({SHOWN_TOOLS})$", 20, True),
    ("redact", "PostToolUseFailure", f"^({SHOWN_TOOLS})$", 20, False),
    ("context", "SessionStart", "", 10, False),
    ("context", "SubagentStart", "", 10, False),
    ("context", "UserPromptSubmit", "", 10, False),
    ("verify", "SessionStart", "", 60, False),
    ("verify", "PostToolBatch", "", 3600, False),
    ("verify", "Stop", "", 3600, False),
    ("undo", "PreToolUse", MAY_WRITE, 30, False),
    ("undo", "PostToolUse", MAY_WRITE, 30, False),
    ("undo", "PostToolUseFailure", MAY_WRITE, 30, False),
)


# hooks/README.md explains this line piece by piece. All of it stands in `eval`, which PowerShell does not have.
LINE = ": {script}.py; {enter}; for py in {pythons}; do {start} && exit; {blocked}done; {complain}; exit {failure}"
START = '"$py" -IS -c "import sys; sys.path.append(sys.argv.pop()); from {} import main; sys.exit(main())" {}'
COMPLAIN = 'echo "{script}.py needs Python 3.9, or to be installed again" >&2'
NAME_PROJECT = 'export CLAUDE_PROJECT_DIR="${CLAUDE_PROJECT_DIR:-$PWD}"; '  # other agents may not set it
IN_REPOSITORY = '"${CLAUDE_PROJECT_DIR:-$OLDPWD}/.claude/hooks"'
IN_PLUGIN = '"$CLAUDE_PLUGIN_ROOT/hooks"'


def shell_word(text: str) -> str:
    """In double quotes, since the whole line stands in single ones."""
    return text if re.fullmatch(r"(?a)[\w./+-]+", text) else '"' + re.sub(r'["$`\\]', r"\\\g<0>", text) + '"'


def entry(python: str, hooks: str, script: str, timeout: int, *, blocks: bool) -> Json:
    """`hooks` is the scripts' folder, as a word for the shell."""
    enter = "cd /"  # a version manager picks the interpreter by folder, so leave the agent's
    if script == "verify":  # a shim passes its choice on to the checks, which need the project's own
        enter = 'cd "${CLAUDE_PROJECT_DIR:-.}"'
    failure = 2 if blocks else 1
    line = LINE.format(
        script=script,
        enter=enter if hooks == IN_REPOSITORY else NAME_PROJECT + enter,
        pythons=" ".join(map(shell_word, dict.fromkeys([python, *PYTHONS]))),
        start=START.format(script, hooks),
        blocked="[ $? = 2 ] && exit 2; " if blocks else "",
        complain=COMPLAIN.format(script=script),
        failure=failure,
    )
    command = f"eval {shlex.quote(line)}; Write-Error '{script}.py needs Git Bash'; exit {failure}"
    hook: Json = {"type": "command", "command": command}
    if blocks:  # older clients ignore onFailure, and only onFailure covers a timeout
        hook["onFailure"] = "block"
    return hook | {"timeout": timeout}


def wanted_groups(scripts: set[str], python: str, hooks: str, *, batch: bool) -> list[tuple[str, Json]]:
    """An older client drops every hook in a file that names PostToolBatch, so that is wired only where it is used."""
    groups = []
    for script, event, matcher, timeout, blocks in WIRING:
        if script in scripts and (batch or event != "PostToolBatch"):
            group: Json = {"matcher": matcher} if matcher else {}
            groups.append((event, group | {"hooks": [entry(python, hooks, script, timeout, blocks=blocks)]}))
    return groups


def default_settings(hooks: str) -> Json:
    """What settings.example.json holds for IN_REPOSITORY, and hooks.json for IN_PLUGIN."""
    return rewired({}, wanted_groups(set(ALWAYS), PYTHONS[0], hooks, batch=False), replace_bash=False)


def script_of(hook: Json) -> str:
    """Which of our scripts an entry runs, if any."""
    match = our_line(str(hook.get("command")))
    return match["script"] if match and match["script"] in ALWAYS + OPT_INS else ""


def options_of(hook: Json) -> Json:
    return {key: value for key, value in hook.items() if key not in ("type", "command")}


def is_bash_original(hook: Json) -> bool:
    """One of those scripts, and nothing else on its command line."""
    return re.fullmatch(BASH_ORIGINAL, str(hook.get("command"))) is not None


def hooks_in(settings: Json) -> list[Json]:
    return [hook for groups in settings.get("hooks", {}).values() for group in groups for hook in group["hooks"]]


def kept_groups(event: str, groups: list[Json], missing: list[tuple[str, Json]], *, replace_bash: bool) -> list[Json]:
    """One event's groups without our entries. One that is already right keeps its place, and is no longer missing."""

    def is_theirs(hook: Json) -> bool:
        return not script_of(hook) and not (replace_bash and is_bash_original(hook))

    kept = []
    for group in groups:
        theirs = list(filter(is_theirs, group["hooks"]))
        if (event, group) in missing:
            missing.remove((event, group))
            kept.append(group)
        elif theirs or not group["hooks"]:
            kept.append(group | {"hooks": theirs})
    return kept


def rewired(settings: Json, wanted: list[tuple[str, Json]], *, replace_bash: bool) -> Json:
    """The settings with these groups as our only entries."""
    events, missing = {}, list(wanted)
    for event, groups in settings.get("hooks", {}).items():
        kept = kept_groups(event, groups, missing, replace_bash=replace_bash)
        if kept or not groups:
            events[event] = kept
    for event, group in missing:
        events.setdefault(event, []).append(group)
    if events:
        return settings | {"hooks": events}
    emptied = bool(settings.get("hooks"))  # a "hooks" that was empty already is the team's to keep
    return {key: value for key, value in settings.items() if key != "hooks" or not emptied}


# ======== install/coverage.py ========
"""Tells whether a client that starts in a sub-folder is guarded."""

PLUGIN = "guard-hooks"


def guards_every_project(path: Path) -> bool:
    """Whether these settings wire a central guard, or enable the plugin."""
    try:
        settings = read_settings_file(path)
        plugins = [name.partition("@")[0] for name, is_on in settings.get("enabledPlugins", {}).items() if is_on]
        lines = [our_line(hook["command"]) for hook in hooks_in(settings) if script_of(hook) == "guard"]
    except (OSError, ValueError, RecursionError, AttributeError, KeyError, TypeError):
        return False
    return PLUGIN in plugins or not all(map(is_in_repository, filter(None, lines)))


def turns_on(path: Path, switch: str) -> bool:
    try:
        return bool(read_settings_file(path).get(switch))
    except (OSError, ValueError, RecursionError):
        return False


def coverage() -> str:
    """The client loads a repository's hooks only when it starts at the root."""
    managed = Path(managed_dir())
    company = [managed / "managed-settings.json", *managed.glob("managed-settings.d/*.json")]
    user = Path(user_dir(), "settings.json")
    switches = [(path, "disableAllHooks") for path in company]
    if not any(map(guards_every_project, company)):  # only the company's own hooks outlast these
        switches += [(path, "allowManagedHooksOnly") for path in company]
        switches.append((user, "disableAllHooks"))
    for path, switch in switches:
        if turns_on(path, switch):
            return printable(f"Sub-folders are not covered on this machine, because {path} sets {switch}.")
    if any(map(guards_every_project, [user, *company])):
        return "Sub-folders are covered on this machine, by its central install."
    return "Sub-folders are not covered on this machine. To guard a client that starts in one: make install DEST=~"


# ======== install/place.py ========
"""Where one install lies."""

SOURCE = Path(__file__).resolve().parent


class InstallError(Exception):
    """A repository can't be handled."""


class Place(NamedTuple):
    """Where one install lies. A central one serves every project, and is this machine's alone."""

    root: Path
    settings: Path
    is_central: bool

    @property
    def hooks(self) -> Path:
        return self.settings.with_name("hooks")

    @property
    def hooks_in_line(self) -> str:
        return shell_word(self.hooks.absolute().as_posix()) if self.is_central else IN_REPOSITORY


def user_dir_for(root: Path) -> Path | None:
    """The client's own folder, if `root` names it or the home that it belongs to."""
    own = Path(user_dir())
    if any(same_place(*pair) for pair in ((root, Path.home()), (root, own), (root / ".claude", own))):
        require_absolute("CLAUDE_CONFIG_DIR")
        return own
    if sys.platform != "win32":
        with contextlib.suppress(KeyError, OSError):  # an owner with no name, or no such folder
            if same_place(root, Path(os.path.expanduser(f"~{root.owner()}"))):
                return root.resolve() / ".claude"
    return None


def require_absolute(variable: str) -> None:
    """A relative path, or a ~ that the shell left alone, names another folder wherever the client starts."""
    value = os.environ.get(variable)
    if value and not os.path.isabs(value):
        raise InstallError(f"{variable} is {value}, which depends on the current folder; give its full path")


def place_for(root: Path, given: argparse.Namespace) -> Place:
    if given.managed:
        return Place(root, root.resolve() / "managed-settings.json", is_central=True)
    if folder := user_dir_for(root):
        return Place(root, folder / "settings.json", is_central=True)
    if not root.is_dir():
        raise InstallError(f"{root}: not a folder")
    place = Place(root, root / ".claude" / "settings.json", is_central=False)
    if holds_install(root) and not holds_install(place.settings.parent):
        advice = "name the repository's root, set CLAUDE_CONFIG_DIR to it, or use --managed"
        raise InstallError(f"{root}: this is a folder of settings; {advice}")
    if given.uninstall:
        return place
    if same_place(place.settings, Path(user_dir(), "settings.json")):
        raise InstallError(f"{root}: its settings are a link to the user's own; to cover every project, name ~")
    if is_settings_folder(root.resolve()):
        raise InstallError(f"{root}: the client would load nothing from there; name the repository's root")
    return place


def holds_install(folder: Path) -> bool:
    return (folder / "hooks" / MANIFEST).exists() and not (folder / ".git").exists()


def is_settings_folder(folder: Path) -> bool:
    """Where the hooks go, named in place of the project that holds it."""
    return (folder.match(".claude") or folder.match(".claude/hooks")) and not (folder / ".git").exists()


def same_place(one: Path, other: Path) -> bool:
    """Neither has to exist yet."""
    one, other = one.resolve(), other.resolve()
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.name == other.name and one != one.parent and same_place(one.parent, other.parent)


# ======== install/plan.py ========
"""What must change in one place."""


def read_json(path: Path) -> Json:
    try:
        return read_settings_file(path)
    except (ValueError, RecursionError) as error:
        raise InstallError(f"{path}: {'not UTF-8' if isinstance(error, UnicodeError) else error}") from None


def in_style_of(path: Path, value: Json) -> bytes:
    """JSON with the indentation and line ends that the file has now."""
    old = path.read_bytes() if path.exists() else b""
    indent = re.search(rb'\n([ \t]+)"', old)
    text = json.dumps(value, indent=indent[1].decode() if indent else 2, ensure_ascii=False) + "\n"
    return text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode(errors="backslashreplace")


def digest_at(path: Path) -> str:
    return digest(path.read_bytes())


@functools.cache
def origin() -> Json:
    """The commit is that of the clone which this installer lies in. A copy inside another project has none."""
    commit = (ask_git(str(SOURCE), ["rev-parse", "--verify", "HEAD"], 10) or "").strip()
    names = [f"{name}.py" for name in ALWAYS + OPT_INS if (SOURCE / f"{name}.py").exists()]
    held = {name: run_git(str(SOURCE), ["cat-file", "blob", f"HEAD:hooks/{name}"], 10) for name in names if commit}
    if not any(held.values()):
        return {"version": VERSION, "commit": None}
    changed = [name for name in names if digest(held[name] or b"") != digest_at(SOURCE / name)]
    return {"version": VERSION, "commit": commit} | ({"uncommitted": changed} if changed else {})


def version_in(script: Path) -> tuple[int, ...]:
    """Empty for a script that is too damaged to say."""
    found = re.search(rb"""(?m)^VERSION = ["'](\d+(?:\.\d+)*)""", script.read_bytes())
    if not found:
        return ()
    return tuple(map(int, found[1].split(b".")))


def first_python(place: Place, hooks: list[Json]) -> str:
    """The one that is wired now, or else the default: a name in a repository, and centrally a path with no shim."""
    lines = list(filter(None, (our_line(hook["command"]) for hook in hooks if script_of(hook))))
    if place.is_central:  # a repository's line that was copied here chose nothing for this machine
        lines = [line for line in lines if text_of_word(line["folder"]) == place.hooks.absolute().as_posix()]
    wired = [text_of_word(line["python"]) for line in lines]
    names = [word for word in wired if re.fullmatch(INTERPRETER, word)]
    if place.is_central:
        return [*names, *filter(is_program, wired), Path(sys.executable).resolve().as_posix()][0]
    return [*names, PYTHONS[0]][0]


def is_program(path: str) -> bool:
    return os.path.isabs(path) and os.access(path, os.X_OK)


class Plan:
    """What must change in one place: each file's new bytes, or None to delete it, in a safe order."""

    def __init__(self, place: Place, given: argparse.Namespace) -> None:
        self.place, self.root, self.folder = place, place.root, place.hooks
        self.changes: dict[Path, bytes | None] = {}
        self.notes: list[str] = []
        settings, self.manifest = read_json(place.settings), read_json(self.folder / MANIFEST)
        self.present = self.scripts_in(settings)
        scripts = set() if given.uninstall else {*ALWAYS, *self.present, *given.opt_ins} - set(given.without)
        python = given.python or first_python(place, hooks_in(settings))
        groups = wanted_groups(scripts, python, place.hooks_in_line, batch="verify" in scripts and self.uses_batch())
        new = rewired(settings, groups, replace_bash=given.replace_bash)
        self.scripts, self.installed, self.is_managed = scripts, scripts | self.present, given.managed
        if scripts:
            self.check_versions(allow_downgrade=given.downgrade or given.check)

        for name in sorted(scripts):  # first, so that no entry ever names a script that is not there
            self.add_script(f"{name}.py")
        if new != settings:
            self.changes[place.settings] = in_style_of(place.settings, new)
        self.remove_scripts(set(ALWAYS + OPT_INS) - scripts, new)
        self.update_manifest(scripts, only_checks=given.check)
        self.note_entries(hooks_in(settings), hooks_in(new), scripts)
        if "undo" in self.present - scripts:
            self.note_copies()
        self.python = python
        self.stand_ins = stand_ins(self.folder) if scripts and self.folder.exists() else []
        self.notes += (printable(f"remove {path}: {STAND_IN}") for path in self.stand_ins)
        self.closed = self.closed_to_others() if given.managed and scripts else []

    def closed_to_others(self) -> list[Path]:
        """What another user can't read blocks each of their calls."""
        paths = [self.root, self.place.settings, self.folder, *self.folder.rglob("*")]
        paths = [path for path in paths if "__pycache__" not in path.parts and not path.is_symlink()]
        return [path for path in paths if path.exists() and open_mode(path) != stat.S_IMODE(path.stat().st_mode)]

    def note_copies(self) -> None:
        """They hold secrets, and only undo.py expires them."""
        places = [Path(user_dir(), "runtime", "claude-undo"), self.root / ".git" / "claude-undo"]
        for place in filter(Path.is_dir, places):
            self.notes.append(printable(f"undo's copies stay in {place}; to erase them all, delete that folder"))

    def scripts_in(self, settings: Json) -> set[str]:
        """Those that are wired or in the manifest."""
        try:
            wired = set(map(script_of, hooks_in(settings)))
        except (AttributeError, KeyError, TypeError):
            problem = '"hooks" must map events to lists of {"hooks": [...]}'
            raise InstallError(f"{self.place.settings}: {problem}") from None
        return {name for name in ALWAYS + OPT_INS if name in wired or f"{name}.py" in self.manifest}

    def remove_scripts(self, scripts: set[str], settings: Json) -> None:
        remaining = json.dumps(settings.get("hooks"))
        local = self.place.settings.with_name("settings.local.json")
        if local.exists():
            remaining += local.read_text("utf-8", "replace")
        for name in sorted(scripts):
            self.remove_script(f"{name}.py", remaining)

    def update_manifest(self, scripts: set[str], *, only_checks: bool) -> None:
        """Another commit with the same scripts is no drift. An origin that can't be checked gives way to a better."""
        digests = {f"{name}.py": digest_at(SOURCE / f"{name}.py") for name in sorted(scripts)}
        is_checkable = self.manifest.get("commit") and "uncommitted" not in self.manifest
        if digests == digests_in(self.manifest) and (is_checkable or only_checks or not digests):
            return
        if (manifest := origin() | digests) != self.manifest:
            self.changes[self.folder / MANIFEST] = in_style_of(self.folder / MANIFEST, manifest) if digests else None

    def check_versions(self, *, allow_downgrade: bool) -> None:
        paths = [self.folder / f"{name}.py" for name in self.installed]
        newest = max((version_in(path) for path in paths if path.exists() and self.is_ours(path)), default=())
        if newest <= version_in(Path(__file__)):
            return
        problem = f"version {'.'.join(map(str, newest))} is newer than this installer's {VERSION}"
        if not allow_downgrade:
            raise InstallError(f"{self.root}: {problem}; update this copy, or run install.py with --downgrade")
        self.notes.append(f"this is a downgrade: {problem}")

    def note_entries(self, before: list[Json], after: list[Json], scripts: set[str]) -> None:
        wanted = [(script_of(hook), options_of(hook)) for hook in after]
        for hook in before:
            script, options = script_of(hook), options_of(hook)
            if script in scripts and (script, options) not in wanted:
                self.notes.append(f"an entry of {script}.py is reset; it had {json.dumps(options)}")
        if scripts and any(map(is_bash_original, after)):
            self.notes.append("the bash hooks still run; move their patterns to policy.json, then use --replace-bash")

    def uses_batch(self) -> bool:
        path = self.folder / "policy.json"
        try:
            checks = json.loads(path.read_bytes()).get("verify", ()) if path.exists() else ()
            return any(check.get("when") == "batch" for check in checks)
        except (ValueError, TypeError, AttributeError):
            raise InstallError(f"{path}: its checks can't be read; guard.py check says why") from None

    def is_ours(self, path: Path) -> bool:
        """Installed, wired, or copied by hand: then it opens with the same words as ours."""
        opening = next(line for line in (SOURCE / path.name).read_bytes().splitlines() if line.startswith(b'"""'))
        return path.stem in self.present or opening in path.read_bytes()

    def add_script(self, name: str) -> None:
        path = self.folder / name
        if path.exists() and not self.is_ours(path):
            raise InstallError(f"{path}: another script has this name; rename it first")
        if not path.exists() or digest_at(path) != digest_at(SOURCE / name):
            self.keep_local_edit(path)
            self.changes[path] = (SOURCE / name).read_bytes()

    def remove_script(self, name: str, remaining: str) -> None:
        path = self.folder / name
        if not path.exists() or not self.is_ours(path):
            return
        if re.search(rf"\.claude/hooks/{name}|echo {name} |(?:from|import) {path.stem}\b", remaining):
            self.notes.append(f"{name} stays, because an entry that is not the installer's still runs it")
        else:
            self.keep_local_edit(path)
            self.changes[path] = None

    def keep_local_edit(self, path: Path) -> None:
        if path.exists() and digest_at(path) not in (self.manifest.get(path.name), digest_at(SOURCE / path.name)):
            copy = path.with_name(f"{path.name}.local-{digest_at(path)[:8]}")
            self.changes[copy] = path.read_bytes()
            self.notes.append(f"{path.name} has a local edit, which goes to {copy.name}")


def open_mode(path: Path) -> int:
    """Its mode, with what everyone needs to read it."""
    return stat.S_IMODE(path.stat().st_mode) | (0o555 if path.is_dir() else 0o444)


# ======== install/write.py ========
"""Carries a plan out."""


def give_owner(path: Path, model: Path) -> None:
    """What root writes for a user stays the user's."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return
    wanted = model.stat()
    os.chown(path, wanted.st_uid, wanted.st_gid, follow_symlinks=False)


def make_folder(folder: Path) -> None:
    if not folder.exists():
        make_folder(folder.parent)
        folder.mkdir()
        give_owner(folder, folder.parent)


def write(path: Path, data: bytes) -> None:
    """Replace a file whole or not at all, through a symlink and with the mode and owner that it had."""
    target = path.resolve()
    make_folder(target.parent)
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        give_owner(draft, target if target.exists() else target.parent)
        if path.suffix == ".py":
            draft.chmod(0o755)
        elif target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def carry_out(plan: Plan) -> None:
    for path, data in plan.changes.items():
        if data is None:
            path.unlink(missing_ok=True)
        else:
            write(path, data)
    for path in plan.closed:
        path.chmod(open_mode(path))
    for name in plan.installed:  # changed or not, since bytecode can be damaged on its own
        for bytecode in plan.folder.glob(f"__pycache__/{name}.*.pyc"):
            bytecode.unlink(missing_ok=True)
    if plan.scripts:
        compile_scripts(plan)
    elif [path.name for path in plan.folder.glob("__pycache__/*")] == [".gitignore"]:
        shutil.rmtree(plan.folder / "__pycache__", ignore_errors=True)


def compile_scripts(plan: Plan) -> None:
    """Compiling takes several times as long as a call, and in a read-only folder no call can keep the result."""
    cache = plan.folder.absolute() / "__pycache__"
    if cache.is_symlink():
        return
    if not os.path.lexists(cache / ".gitignore"):
        write(cache / ".gitignore", b"*\n")
    argv = [sys.executable, "-IS", "-m", "compileall", "-qq"]
    if plan.is_managed:  # such a folder is often packed and shipped, which changes its times
        argv = [shutil.which(plan.python) or sys.executable, *argv[1:], "--invalidation-mode=checked-hash"]
    subprocess.call([*argv, *(str(cache.with_name(f"{name}.py")) for name in HOOKS if name in plan.scripts)])
    for path in (path for path in (cache, *cache.iterdir()) if not path.is_symlink()):
        give_owner(path, cache)
        if plan.is_managed:
            path.chmod(open_mode(path))


# ======== install/main.py ========
"""The script's entry, and its command line."""


def opt_ins(text: str) -> list[str]:
    chosen = text.replace(",", " ").split()
    if not set(chosen) <= set(OPT_INS):
        raise argparse.ArgumentTypeError(f"the opt-in hooks are: {' '.join(OPT_INS)}")
    return chosen


def interpreter(name: str) -> str:
    if not re.fullmatch(INTERPRETER, name):
        raise argparse.ArgumentTypeError(
            "give a program's name, such as python or py; a path would fit one machine only"
        )
    return name


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="install.py", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="DIR", help="the root of a repository, or ~ for every project")
    add("--managed", action="store_true", help="DIR is the folder of the machine's managed settings")
    add("--with", dest="opt_ins", type=opt_ins, action="extend", default=[], help=f"add any of: {' '.join(OPT_INS)}")
    add("--without", type=opt_ins, action="extend", default=[], metavar="OPT_INS", help="remove opt-in hooks")
    add("--python", type=interpreter, metavar="NAME", help="an interpreter to try before python3, python and py")
    add("--replace-bash", action="store_true", help="unwire guard-bash.sh and audit-tool-use.sh")
    add("--downgrade", action="store_true", help="replace scripts of a newer version")
    add("--check", action="store_true", help="change nothing, and exit 1 if anything would change")
    add(
        "--uninstall",
        action="store_true",
        help="remove the scripts and their entries; the policy, logs and copies stay",
    )
    add("--doctor", action="store_true", help="then show that the guard blocks, and exit 2 if it does not")
    add("--version", action="version", version=VERSION)
    return parser.parse_args()


def report(plan: Plan, given: argparse.Namespace) -> None:
    names: dict[str, list[str]] = {}
    for path, data in plan.changes.items():
        verb = "removed" if data is None else "changed"
        names.setdefault("would change" if given.check else verb, []).append(path.name)
    if plan.closed:
        names["other users can't read" if given.check else "let all users read"] = [path.name for path in plan.closed]
    said = "; ".join(f"{verb} {', '.join(names[verb])}" for verb in names)
    where = plan.place.settings.parent if plan.place.is_central else plan.root
    print(printable(f"{where}: {said or 'nothing to change'}"))
    for note in plan.notes:
        print(f"  note: {note}")


def guard_works(place: Place) -> bool:
    """The doctor's exit 1 is about other hooks, which it has shown."""
    sys.stdout.flush()
    argv = [sys.executable, "-I", str(place.hooks.absolute() / "doctor.py")]
    return subprocess.call(argv, env={**os.environ, "CLAUDE_PROJECT_DIR": str(place.root.absolute())}) in (0, 1)


def conclude(places: list[Place], given: argparse.Namespace) -> int:
    broken = [place for place in places if given.doctor and not guard_works(place)]
    if not all(place.is_central for place in places):
        print(coverage())
    return 2 if broken else 0


def run(given: argparse.Namespace) -> int:
    if given.managed:
        os.umask(0o022)
    named = [place_for(root, given) for root in given.folders]
    places = list({place.settings.parent.resolve(): place for place in named}.values())
    plans = [Plan(place, given) for place in places]
    for plan in plans:
        if not given.check:
            carry_out(plan)
        report(plan, given)
    if given.check:
        return int(any(plan.changes or plan.closed or plan.stand_ins for plan in plans))
    return 0 if given.uninstall else conclude(places, given)


def main() -> int:
    try:
        return run(parse_arguments())
    except (InstallError, OSError) as error:
        print(f"install.py: {printable(str(error))}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
