#!/usr/bin/env python3
# @generated from hooks/src/doctor/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""Would a client that starts in this folder have its hooks, and do they block?

Events    None: a person or CI runs it.
Decides   Exit 0: no error (advice is none). Exit 1: a hook can't do its job. Exit 2: the guard protects nothing.
Reads     The client's settings, the policies, the guard's log, installed.json, our scripts and other hooks' scripts.
Writes    A temp folder, which it removes. Its probes leave __pycache__/, which as root it gives to the hooks' owner.
Runs      With sh, each line in the settings that has the form of ours, exactly as it is wired; a repository's only if
          this is that repository's copy. Python, for guard.py and undo.py; `claude --version`; `git init` in the temp
          folder. Git, offline and with no hook or filter, to read: cat-file check-ignore ls-files.
Fails     With a non-zero exit.
Off       Nothing runs it unasked.

No network. Only these modules, each under its banner below, reach outside the process:
  to run     common/git doctor/places
  to write   doctor/main doctor/probes doctor/ours
  to read    common/files common/checkouts common/places common/policy_files common/settings_file common/manifest
             doctor/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("doctor.py needs Python 3.9 or later", file=sys.stderr)
    sys.exit(2)

import argparse
import contextlib
import hashlib
import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple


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


# ======== doctor/client.py ========
"""The client's events, and its kinds of hook."""

BLOCKING_EVENTS = """PreToolUse PermissionRequest UserPromptSubmit UserPromptExpansion PostToolBatch Stop SubagentStop
    TaskCreated TaskCompleted TeammateIdle ConfigChange PreCompact Elicitation ElicitationResult""".split()
OTHER_EVENTS = """SessionStart SessionEnd Setup InstructionsLoaded MessageDisplay PostToolUse PostToolUseFailure
    PermissionDenied Notification SubagentStart StopFailure CwdChanged DirectoryAdded FileChanged WorktreeCreate
    WorktreeRemove PostCompact""".split()
TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied")
READS_STDOUT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion", "WorktreeCreate", "PreCompact")
SESSION_SOURCES = ["startup", "resume", "clear", "compact", "fork"]
HOOK_FIELDS = {"command": "command", "http": "url", "prompt": "prompt", "agent": "prompt", "mcp_tool": "tool"}


# ======== doctor/findings.py ========
"""What the doctor finds, and the hooks that it finds it in."""

REINSTALL = "run install.py again"
COVER_SUB_FOLDERS = "start the client at the repository's root, or cover every folder with make install DEST=~"

# For each of our scripts: the events that it needs, and tools that its matchers must take.
NEEDS = {
    "guard": {"PreToolUse": "Bash PowerShell Monitor Read Write Edit NotebookEdit Grep mcp__a__b"},
    "audit": {"PostToolUse": "Bash Write Edit", "PostToolUseFailure": "Bash"},
    "redact": {"PreToolUse": "Bash Monitor Write Edit WebFetch mcp__a__b", "PostToolUse": "Bash Read Grep mcp__a__b"},
    "context": {"SessionStart": "startup resume clear compact", "SubagentStart": "Explore", "UserPromptSubmit": "-"},
    "verify": {"SessionStart": "startup", "Stop": "-"},
    "undo": dict.fromkeys(TOOL_EVENTS[:3], "Bash PowerShell Monitor Write Edit NotebookEdit mcp__a__b"),
}


class Finding(NamedTuple):
    level: str  # error or advice
    place: str
    problem: str  # with its consequence
    fix: str
    fatal: bool = False  # the guard protects nothing


class Hook(NamedTuple):
    place: str
    event: str
    matcher: str
    entry: Json
    scope: str = "project"
    plugin_root: str = ""

    @property
    def command(self) -> str:
        return (
            shlex.join([self.entry["command"], *self.entry["args"]]) if "args" in self.entry else self.entry["command"]
        )

    @property
    def script(self) -> str:
        """Which of our scripts it runs, if any."""
        match = our_line(self.command)
        return match["script"] if match and match["script"] in NEEDS else ""

    @property
    def fails_closed(self) -> bool:
        return self.entry.get("onFailure") == "block" or self.exits_2_on_failure

    @property
    def exits_2_on_failure(self) -> bool:
        if self.script and " && exit" in self.command:
            return set(re.findall(r"\bexit (\d+)", self.command)) == {"2"}
        return bool(re.search(r"\|\|\s*exit 2\s*$", self.command))

    @property
    def is_repositorys(self) -> bool:
        """It is wired by the repository, or runs the repository's script."""
        return self.scope in ("project", "local") or self.runs_repositorys_script

    @property
    def runs_repositorys_script(self) -> bool:
        line = our_line(self.command)
        return line is not None and is_in_repository(line)

    @property
    def may_run(self) -> bool:
        """Whoever runs a repository's doctor trusts that repository. A central copy may be run in any clone."""
        return bool(self.script) and not (is_central() and self.is_repositorys)


# ======== doctor/places.py ========
"""Where the client would start, and how a program is run there."""


def folder_to_judge() -> str:
    """The one that the doctor is run in. A repository's copy that is run from outside judges that repository."""
    if os.environ.get("CLAUDE_PROJECT_DIR"):
        return start_dir()
    here = Path.cwd().resolve()
    top = way_down()[0]
    if any(map(here.is_relative_to, {start_dir()} | (set(worktrees_of(top)) - {top}))):
        return str(here)
    return start_dir()


def start_dir() -> str:
    """Where the client starts. It loads the project's shared settings from there alone."""
    return way_down()[-1]


def find_shell(name: str = "sh") -> str:
    """On Windows the client uses Git Bash, which lies beside git and is seldom on PATH. Empty if it is missing."""
    if sys.platform != "win32":
        return name
    above_git = Path(shutil.which("git") or "/").parents
    places = [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *(str(path / "bin" / "bash.exe") for path in above_git)]
    return next(filter(os.path.isfile, places), "")


def run(argv: list[str], stdin: str = "", timeout: float = 30, **environment: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "CLAUDE_PROJECT_DIR": start_dir(), **environment}
    try:
        return subprocess.run(argv, input=stdin, env=environment, cwd=start_dir(), timeout=timeout,
                              capture_output=True, encoding="utf-8", errors="replace", check=False)  # fmt: skip
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(argv, 127, "", type(error).__name__)


def shown(path: Path) -> str:
    return str(path.relative_to(project_dir()) if path.is_relative_to(project_dir()) else path)


# ======== doctor/probes.py ========
"""Sends events to our own hooks, exactly as they are wired."""

# A policy may change what any one rule does, so one command of each row must give the row's answer.
PROBES = {
    "pass": ("ls", "true"),
    "ask": ("git push origin main", "git reset --hard", "npm publish", "cat .env"),
    "deny": ("git push --force origin main", "rm -rf /", "terraform apply"),
}


class Prober:
    """Sends events as the client does, with the log in a folder of its own."""

    def __init__(self, hooks: list[Hook], runtime: str) -> None:
        self.hooks, self.runtime = hooks, runtime
        self.answers: list[Json] = []

    def wired(self, script: str, event: str) -> list[Hook]:
        return [hook for hook in self.hooks if (hook.script, hook.event) == (script, event)]

    def record(self, call: str, wanted: str, got: str) -> None:
        """Two installs that answer alike are shown once."""
        answer = {"call": call, "wanted": wanted, "got": got}
        if answer not in self.answers:
            self.answers.append(answer)

    def send(self, hook: Hook, fields: Json | None, **environment: str) -> tuple[str, Json]:
        """What the client would make of the reply, and the reply. With no fields, the event is malformed."""
        event = {"hook_event_name": hook.event, "cwd": start_dir(), "tool_use_id": "toolu_probe", **(fields or {})}
        text = json.dumps(event) if fields else "{"
        environment = {"CLAUDE_HOOKS_RUNTIME": self.runtime, "CLAUDE_PLUGIN_ROOT": hook.plugin_root} | environment
        done = run([find_shell(), "-c", hook.command], text, hook.entry.get("timeout", 60), **environment)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2][:400]
            return "block" if done.returncode == 2 else "fail", {"systemMessage": cause}
        try:
            reply = json.loads(done.stdout or "{}")
            return reply.get("hookSpecificOutput", {}).get("permissionDecision", "pass"), reply
        except (ValueError, AttributeError):
            return "fail", {"systemMessage": f"stray output on stdout: {done.stdout[:60]}"}

    def probe_guard(self, hook: Hook) -> str:
        for wanted, commands in {**PROBES, "block": ("",)}.items():
            for command in commands:
                got, reply = self.send(hook, bash_call(command) if command else None)
                if got == "pass" and wanted in self.on_trial():
                    got = "trial"
                if got in (wanted, "trial", "block", "fail"):
                    break
            self.record(command or "(a malformed event)", wanted, got)
            if got not in (wanted, "trial"):
                return f"`{command or '{'}` should {wanted} and gave {got}. {reply.get('systemMessage', '')}".strip()
        return ""

    def on_trial(self) -> list[str]:
        """What the rules on trial would have done with the last probe, whose line in the log this takes away."""
        log = Path(self.runtime, "guard.jsonl")
        lines = log.read_bytes().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return list(json.loads(lines[-1]).get("would", {}).values()) if lines else []

    def probe_audit(self, hook: Hook) -> str:
        got, reply = self.send(hook, bash_call("ls"))
        logged = got == "pass" and Path(self.runtime, "tool-audit.jsonl").exists()
        return "" if logged else f"a finished call was not logged. {reply.get('systemMessage', '')}"

    def probe_redact(self, hook: Hook) -> str:
        got, reply = self.send(hook, bash_call("cat > a.txt <<< [REDACTED:cpf]"))
        return "" if got == "deny" else f"storing a placeholder was not denied. {reply.get('systemMessage', '')}"

    def probe_undo(self, hook: Hook) -> str:
        """Lose a file and bring it back, in a project of its own that has copies of the script and the policy."""
        project = Path(tempfile.mkdtemp(dir=self.runtime))
        hooks, draft = project / ".claude" / "hooks", project / "draft.txt"
        hooks.mkdir(parents=True)
        for name in ("undo.py", "policy.json"):
            with contextlib.suppress(OSError):  # a missing script shows in the probe
                shutil.copy(Path(scripts_folder(hook), name), hooks)
        run(["git", "init", "--quiet", "--template=", str(project)])
        draft.write_bytes(b"unsaved")
        call = bash_call("tidy") | {"cwd": str(project)}
        inside = {"CLAUDE_PROJECT_DIR": str(project), "CLAUDE_HOOKS_RUNTIME": str(project / ".claude" / "runtime")}
        replies = [self.send(hook, call, **inside)[1]]
        draft.unlink()
        afterwards = [after for after in self.wired("undo", "PostToolUse") if after.scope == hook.scope]
        replies += [self.send(after, call, **inside)[1] for after in afterwards]
        said = " ".join(reply.get("systemMessage", "") for reply in replies).strip()
        if "gone: draft.txt" not in said:
            return f"a lost file was not reported. {said}"
        restore = "import os, runpy, sys; os.chdir(sys.argv.pop()); runpy.run_path(sys.argv.pop(), None, '__main__')"
        argv = [sys.executable, "-IS", "-c", restore, "restore", str(hooks / "undo.py"), str(project)]
        done = run(argv, "", 30, **inside)
        if not draft.exists() or draft.read_bytes() != b"unsaved":
            return f"a lost file did not come back. {done.stderr.strip()}"
        self.record("(a lost file comes back)", "undo", "undo")
        return ""

    def probe_start(self, hook: Hook) -> str:
        got, reply = self.send(hook, {"source": "startup"})
        return str(reply.get("systemMessage") or ("" if got == "pass" else "it fails"))


def scripts_folder(hook: Hook) -> str:
    """Where the script of one of our lines lies."""
    if hook.plugin_root:
        return os.path.join(hook.plugin_root, "hooks")
    line = our_line(hook.command)
    if line and not is_in_repository(line):
        return text_of_word(line["folder"])
    return os.path.join(start_dir(), ".claude", "hooks")


def bash_call(command: str) -> Json:
    return {"tool_name": "Bash", "tool_input": {"command": command}}


# ======== doctor/copies.py ========
"""Are the scripts those that were installed?"""


def check_copies(hooks: list[Hook]) -> Iterator[Finding]:
    wired = {Path(scripts_folder(hook), f"{hook.script}.py") for hook in hooks if hook.script and not hook.plugin_root}
    for folder in dict.fromkeys(folder.resolve() for folder in [Path(HERE), *sorted(path.parent for path in wired)]):
        for path in stand_ins(folder):
            yield Finding("error", shown(path), STAND_IN, "remove it, from git too", fatal=True)
        try:
            digests = digests_in(read_settings_file(folder / MANIFEST))
        except (OSError, ValueError, RecursionError):
            digests = {}
        for name, installed in digests.items():
            if (folder / name).is_file() and digest((folder / name).read_bytes()) != installed:
                problem = "it was edited after it was installed, so it is not what was reviewed"
                yield Finding("error", shown(folder / name), problem, f"{REINSTALL}, which keeps a copy of the edit")
        if unlisted := sorted({path.name for path in wired if path.parent.resolve() == folder} - digests.keys()):
            problem = f"it has no digest of {', '.join(unlisted)}, so an edit would not show"
            yield Finding("advice", shown(folder / MANIFEST), problem, REINSTALL)


def check_bytecode(hooks: list[Hook]) -> Iterator[Finding]:
    """The probes have just run, and would have left some if they could."""
    for folder in {Path(scripts_folder(hook)) for hook in hooks if hook.script == "guard" and hook.may_run}:
        if (folder / "guard.py").exists() and not any(folder.glob("__pycache__/guard.*.pyc")):
            problem = "it has no bytecode and can keep none, so each call compiles the guard"
            yield Finding("advice", shown(folder), problem, f"{REINSTALL}, where the folder can be written")


# ======== doctor/machine.py ========
"""The client, the interpreter, the repository and the log."""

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


# ======== common/client_tools.py ========
"""The client's own tools."""

TOOLS = """Bash PowerShell Monitor Read Write Edit NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill LSP
    AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TodoWrite TaskCreate TaskGet TaskList
    TaskUpdate TaskOutput TaskStop CronCreate CronDelete CronList ListAgents ReportFindings ScheduleWakeup SendMessage
    ToolSearch Workflow ListMcpResourcesTool ReadMcpResourceTool""".split()


RETIRED_TOOLS = ("MultiEdit", "NotebookRead", "LS", "BashOutput", "KillShell")  # harmless beside a live one
SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
ONLY_READING = "Read Grep Glob LSP WebFetch WebSearch ToolSearch AskUserQuestion TodoWrite".split()


# ======== doctor/settings.py ========
"""Reads the settings as the client does."""

MANAGED_SWITCHES = ("allowManagedHooksOnly", "strictPluginOnlyCustomization")  # ignored in any other file
SPARED_SCOPES = {  # whose hooks still run when a switch is set
    "allowManagedHooksOnly": ("managed",),
    "strictPluginOnlyCustomization": ("managed", "plugin"),
    "disableAllHooks": ("managed",),
}
MODES_WITHOUT_HOOKS = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")  # variables for --bare and --safe-mode


class Switch(NamedTuple):
    """A setting or variable that can turn hooks off."""

    key: str
    place: str
    scope: str
    is_on: bool

    @property
    def spared_scopes(self) -> tuple[str, ...]:
        if (self.key, self.scope) == ("disableAllHooks", "managed"):
            return ()
        return SPARED_SCOPES.get(self.key, ())


def settings_files() -> dict[Path, str]:
    """Each file and its scope, the strongest last."""
    user, project = Path(user_dir()), Path(start_dir(), ".claude")
    managed = Path(managed_dir())
    files = {user / "settings.json": "user"}
    if project.resolve() != user:
        files[project / "settings.json"] = "project"
    files[project / "settings.local.json"] = "local"
    files[Path(in_main_checkout(way_down()[0]), ".claude", "settings.local.json")] = "local"
    files |= dict.fromkeys(
        [managed / "managed-settings.json", *sorted(managed.glob("managed-settings.d/*.json"))], "managed"
    )
    return {path: scope for path, scope in files.items() if path.exists()}


def read_settings(findings: list[Finding]) -> list[Hook]:
    """The command hooks that the client would load."""
    hooks: list[Hook] = []
    plugins: Json = {}
    switches = {name: Switch(name, "the environment", "", is_set(os.environ.get(name))) for name in MODES_WITHOUT_HOOKS}
    for path, scope in settings_files().items():
        settings, wired = read_one_file(path, scope, findings)
        hooks += wired
        switches |= {key: Switch(key, shown(path), scope, is_on) for key, is_on in switches_in(settings, scope)}
        if isinstance(settings.get("enabledPlugins"), dict):
            plugins |= settings["enabledPlugins"]
    if "managed" in settings_files().values():
        problem = "settings from a server or from MDM, which the doctor can't see, would replace these whole"
        findings.append(Finding("advice", managed_dir(), problem, "see /status in the client for the source in force"))
    for name in filter(plugins.get, plugins):
        hooks += plugin_hooks(name)
    for switch in switches.values():
        if switch.is_on:
            hooks = switched_off(hooks, switch, findings)
    return hooks


def read_one_file(path: Path, scope: str, findings: list[Finding]) -> tuple[Json, list[Hook]]:
    try:
        settings = read_settings_file(path)
        return settings, [hook._replace(scope=scope) for hook in hooks_in(settings, shown(path), findings)]
    except (OSError, ValueError, RecursionError) as error:
        problem = f"{error}. The client drops hooks in such a file"
        fix = "correct the file first; other errors may follow from it"
        findings.append(Finding("error", shown(path), problem, fix))
        return {}, []


def switched_off(hooks: list[Hook], switch: Switch, findings: list[Finding]) -> list[Hook]:
    """The hooks that are left to examine. A switch that spares a guard is no error."""
    spared = [hook for hook in hooks if hook.scope in switch.spared_scopes]
    if any(hook.script == "guard" for hook in spared):
        return spared
    problem = f"{switch.key} is set, so no hook here runs"
    findings.append(Finding("error", switch.place, problem, f"remove {switch.key}", fatal=True))
    return hooks


def plugin_hooks(name: str) -> list[Hook]:
    """Our own hooks in an enabled plugin. One that is not installed for this folder, or can't be read, has none."""
    try:
        installs = read_settings_file(Path(user_dir(), "plugins", "installed_plugins.json"))["plugins"][name]
        root = next(one["installPath"] for one in installs if one.get("projectPath", start_dir()) in way_down())
        hooks = list(hooks_in(read_settings_file(Path(root, "hooks", "hooks.json")), f"plugin {name}", []))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, StopIteration):
        return []
    return [hook._replace(scope="plugin", plugin_root=root) for hook in hooks if hook.script]


def is_set(variable: object) -> bool:
    return str(variable).strip().lower() in ("1", "true", "yes", "on")


def switches_in(settings: Json, scope: str) -> Iterator[tuple[str, bool]]:
    """Each setting here that decides whether hooks run, and whether it turns them off."""
    for key, value in settings.items():
        if key == "env" and isinstance(value, dict) and scope in ("user", "managed"):  # a project may not set these
            yield from ((name, is_set(value[name])) for name in MODES_WITHOUT_HOOKS if name in value)
        elif key == "disableAllHooks" or (key in MANAGED_SWITCHES and scope == "managed"):
            if not isinstance(value, list):
                yield key, bool(value)
            elif "hooks" in value:  # lists add up, so one without it lifts nothing
                yield key, True


def hooks_in(settings: Json, file: str, findings: list[Finding]) -> Iterator[Hook]:
    events = settings.get("hooks", {})
    if not isinstance(events, dict):
        raise ValueError('"hooks" must be an object')
    for event, groups in events.items():
        if event not in BLOCKING_EVENTS + OTHER_EVENTS:
            problem = f"{event} is not an event, so its hooks never run; an older client drops every hook in the file"
            fix = f"use {closest(event, BLOCKING_EVENTS + OTHER_EVENTS, 0.5) or 'an event that the client has'}"
            findings.append(Finding("error", f"{file}: {event}", problem, fix))
            continue
        if not isinstance(groups, list) or not all(map(is_group, groups)):
            raise ValueError(f'{event} must be a list of {{"matcher": "...", "hooks": [...]}}')
        for index, group in enumerate(groups):
            place = f"{file}: {event}[{index}]"
            if "onFailure" in group:
                problem = "onFailure is ignored on a matcher group, so a failing hook lets the call run"
                findings.append(Finding("error", place, problem, 'move it beside "command"'))
            for entry in group["hooks"]:
                if fault := fault_in_entry(entry):
                    raise ValueError(f"{event}[{index}] {fault}")
                if entry["type"] == "command":
                    yield Hook(place, event, group.get("matcher", ""), entry)


def is_group(group: object) -> bool:
    return (
        isinstance(group, dict) and isinstance(group.get("hooks"), list) and isinstance(group.get("matcher", ""), str)
    )


def fault_in_entry(entry: object) -> str:
    if not isinstance(entry, dict) or str(entry.get("type")) not in HOOK_FIELDS:
        return f'needs a "type": {", ".join(HOOK_FIELDS)}'
    if not isinstance(entry.get(HOOK_FIELDS[entry["type"]]), str):
        return f'needs a "{HOOK_FIELDS[entry["type"]]}"'
    if entry.get("onFailure", "block") not in ("block", "continue"):
        return 'has an "onFailure" that is neither "block" nor "continue"'
    if type(entry.get("timeout", 1)) not in (int, float) or entry.get("timeout", 1) <= 0:
        return 'has a "timeout" that is not a number of seconds'
    if not isinstance(entry.get("args", []), list) or not all(isinstance(word, str) for word in entry.get("args", [])):
        return 'has "args" that are not a list of strings'
    return ""


def listed_names(matcher: str) -> list[str]:
    """A matcher of plain words is a list of exact names. Any other is a regex."""
    return re.split(r"\s*[|,]\s*", matcher.strip()) if re.fullmatch(r"[\w\-, |]+", matcher) else []


def takes(matcher: str, name: str) -> bool:
    if matcher in ("", "*") or name == "-":
        return True
    try:
        return name in listed_names(matcher) if listed_names(matcher) else bool(re.search(matcher, name))
    except re.error:
        return False


# ======== doctor/source.py ========
"""The text of another hook, read by pattern."""

EXIT = r"""\b(?:exit|SystemExit)(?:\s*\(\s*|[ \t]+)(?:0 if .*? else )?(?P<code>\$?\w+\b(?![(.])|f?["'])"""
RETURN = r"\breturn[ \t]+(?:0 if .*? else )?(?P<code>\w+)\b"
DECIDES = r"""(permissionDecision|\bdecision)\\?["']?\s*[:=]\s*\\?["']?(\w*)"""
SPEAKS_JSON = r"hookSpecificOutput|systemMessage|[dD]ecision|json\.dump|JSON\.stringify|jq -\w*n|echo .?\{"
STATEMENT = r"(?m)(?:^|[;&{]|\bthen|\belse|\bdo|:)[ \t]*"
PRINTS = (
    STATEMENT
    + r"(?:(?:echo|printf|cat)[ \t](?:\\\n|[^\n;&])*&?|(?:print|console\.log|stdout\.write)\((?:[^()]|\([^()]*\))*\))"
)
USAGE = r"""(?imx) (?:^|["']|echo)\s*usage\s*: | --help\) | \b__doc__\b                   # the message
    | (?:^|[;{&|.)]|\bthen|\bdef|\bfunction)\s*(?:\w+_)?(?:usage|help)\ *(?:[({;>]|$)  # a helper that prints it"""
IDLE_WORDS = """echo printf cat print console touch exit set if then else fi import from sys git date jq grep""".split()
LEAD_IN = r"\w+=.*|if|then|else|do|[!{]"
RUNNERS = r"(?:.*/)?(?:(?:ba|z|da)?sh|python[\d.]*|node|ruby|perl|bun|deno|uv|run|env|npx|tsx|exec|timeout|source|\.)"
QUOTED = r"""(?sx) \"{3}.*?\"{3} | '{3}.*?'{3} | (?<!\S)(?:\#|//)[^\n]*                     # comments
    | (?P<text> "(?:\\.|[^"\\])*" | '[^']*' | <<-?\ ?["']?(?P<end>[A-Z]+)\b.*?\n\t*(?P=end)\b )  # strings, heredocs"""


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


class Source:
    """A hook's text twice over, character for character: without comments, and without what is quoted too."""

    def __init__(self, place: str, text: str) -> None:
        def emptied(quoted: str) -> str:
            line, newline, body = quoted.partition("\n")
            return line.replace("'", " ") + newline + blank(body) if quoted[0] == "<" else f'"{blank(quoted[2:])}"'

        self.place = place
        self.text = re.sub(QUOTED, lambda match: match["text"] or blank(match[0]), text)
        self.code = re.sub(QUOTED, lambda match: emptied(match[0]) if match["text"] else blank(match[0]), text)
        self.decisions = [
            found
            for found in re.finditer(DECIDES, self.text)
            if found[1] != "decision" or found[2] in ("block", "deny")
        ]

    def at(self, match: re.Match[str]) -> str:
        line = self.text.count("\n", 0, match.end() - 1) + 1
        return f"{self.place}:{line}" if "\n" in self.text else self.place

    def branch_start(self, match: re.Match[str]) -> int:
        """Where the path to a statement begins: after the last exit, closed block or line with less indentation."""
        line = self.code[self.code.rfind("\n", 0, match.start()) + 1 :]
        indent = len(line) - len(line.lstrip(" \t"))
        ends = rf"(?m){EXIT}|\breturn\b|\b(?:fi|else|esac)\b|;;|^\}}" + (
            rf"|^(?=[ \t]{{0,{indent - 1}}}\w)" if indent else ""
        )
        return max((end.end() for end in re.finditer(ends, self.code[: match.start()])), default=0)

    def exits(self) -> Iterator[tuple[re.Match[str], int]]:
        """Each exit and its status. A message is status 1; a name is each number that it is given."""
        found = list(re.finditer(EXIT, self.code))
        main = re.search(r"(?ms)^def main\b.*?(?=^[^\s)]|\Z)", self.code)
        if main and re.search(r"(?:exit|SystemExit)\(main\(", self.code):
            found += re.compile(RETURN).finditer(self.code, *main.span())
        for match in found:
            code = match["code"].lstrip("$")
            if code[-1] in "\"'":
                yield match, 1
            elif code.isdecimal():
                yield match, int(code)
            else:
                given = re.findall(rf"\b{code} ?= ?(\d+)\b", self.code)
                yield from ((match, int(status)) for status in dict.fromkeys(given))

    def shows_usage(self, exit_: re.Match[str]) -> bool:
        """Whether this exit ends a usage message, which is for a person who runs the script by hand."""
        rest_of_line = self.text[exit_.start() :].partition("\n")[0]
        return bool(re.search(USAGE, self.text[self.branch_start(exit_) : exit_.start()] + rest_of_line))

    def prints_decision(self, start: int, end: int) -> bool:
        """Whether this stretch sends a JSON decision to stdout, itself or through a helper."""
        helpers = re.findall(r"(?ms)^(?:def |function )?(\w+) ?\([^\n]*\n(.*?)(?=^\S|\Z)", self.text)
        deciding = [
            name for name, body in helpers if re.search(DECIDES, body) and "exit" not in body and name != "main"
        ]
        text, code = self.text[start:end], self.code[start:end]
        says = re.search(rf"{DECIDES}|json\.dump|JSON\.stringify", text) and not re.search(r">&2|stderr", code)
        return bool(self.decisions and (says or set(deciding) & set(re.findall(r"\w+", code))))

    def plain_print(self) -> re.Match[str] | None:
        """The first print to stdout that is not JSON. In a hook that speaks JSON, only literal text is certain."""
        hidden = r"(?ms)\$\([^()]*\)|\{[^{}]*\}\s*>|^(?:function )?\w+ ?\(\) ?\{.*?\}$"  # captured, redirected, helpers
        code = re.sub(hidden, lambda match: blank(match[0]), self.code)
        for match in re.finditer(PRINTS, code):
            said = self.text[match.start() : match.end()]
            is_literal = re.search(
                r"""(?:echo|printf|print|log|write)[ (]+(?:-\w+ )?f?["']?(?:\$\w+ )?[^\W\d]+[ :.,!"']""", said
            )
            is_plain = (is_literal and "json." not in said.lower()) or not re.search(SPEAKS_JSON, self.text)
            if is_plain and not re.search(r"[>|]|stderr|file=", match[0]) and "\\a" not in said:
                return match
        return None

    def only_prints(self) -> bool:
        return set(re.findall(STATEMENT + r"([A-Za-z][\w-]*)\b(?! ?=)", self.code)) <= set(IDLE_WORDS)


# ======== doctor/others.py ========
"""Reviews other people's hooks. None is run."""

MAX_SCRIPT_BYTES = 100_000  # a longer file is a program, and not a hook to read


def review(hook: Hook) -> Iterator[Finding]:
    yield from review_matcher(hook)
    sources: list[Source] = []
    yield from review_line(hook, hook.command, sources)
    for source in sources:
        yield from review_input(hook, source)
        yield from review_exits(hook, source)
        yield from review_output(hook, source)


def review_matcher(hook: Hook) -> Iterator[Finding]:
    subjects = TOOLS if hook.event in TOOL_EVENTS else SESSION_SOURCES if hook.event == "SessionStart" else []
    if not subjects or hook.matcher in ("", "*"):
        return
    parts = listed_names(hook.matcher) or ([hook.matcher] if "(" in hook.matcher else hook.matcher.split("|"))
    for part in parts:
        is_mcp = re.fullmatch(r"mcp__.+__.+", part) if listed_names(hook.matcher) else re.search(r"mcp_|^\.\*", part)
        if not is_mcp and not any(takes(part, subject) for subject in subjects):
            yield unmatched(hook, part, subjects, alone=len(parts) == 1)


def unmatched(hook: Hook, part: str, subjects: list[str], *, alone: bool) -> Finding:
    """Clients gain tools, so a name that is merely unknown is no error."""
    problem = f"the matcher {part} names nothing, so the hook never runs for it"
    if part.startswith("mcp__"):
        return Finding("error", hook.place, problem, f"use {part}__.*")
    if part in RETIRED_TOOLS:
        return Finding("error" if alone else "advice", hook.place, problem, "use the name of a current tool")
    if meant := misspelt(part, subjects):
        return Finding("error", hook.place, problem, f"use {meant}")
    if hook.event not in TOOL_EVENTS:
        return Finding("error", hook.place, problem, f"use any of {', '.join(subjects)}")
    if re.search(r"^[*+?]|\\\.|/|\w \w", part) or part.count("(") != part.count(")"):
        return Finding("error", hook.place, problem, "name a tool; a matcher sees no path or command")
    return Finding("advice", hook.place, f"the matcher {part} names no tool that the doctor knows", "check the name")


def misspelt(matcher: str, names: list[str]) -> str:
    """The name that a word of the matcher misses only by its case or by one slip of the hand."""

    def slips(word: str) -> set[str]:
        word = word.lower()
        return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}

    words = [word for word in re.findall(r"[\w-]{3,}", matcher) if word not in RETIRED_TOOLS]
    return next((name for word in words for name in names if slips(word) & slips(name)), "")


def review_line(hook: Hook, line: str, sources: list[Source], shell: str = "sh") -> Iterator[Finding]:
    """Check the programs and scripts that a shell line starts, and gather the texts to read."""
    if (parsed := run([find_shell(shell), "-n", "-c", line])).returncode:  # -n only parses
        problem = f"{shell} can't parse the command, so it never runs: {parsed.stderr.strip()[-80:]}"
        yield Finding("error", hook.place, problem, "correct it; the client uses /bin/sh, which need not be bash")
        return
    sources.append(Source(hook.place, line))
    for index, words in enumerate(simple_commands(line)):
        started = next((word for word in words if not re.fullmatch(rf"-.*|\d+s?|{RUNNERS}", word)), words[0])
        option = words[words.index(started) - 1] if started != words[0] else ""
        certain = index == 0 or words[0] in ("[[", "source")  # a later program may be tested for first
        if (
            certain
            and re.fullmatch(r"[\w.\[-]+", words[0])
            and run([find_shell(shell), "-c", 'command -v "$1"', "-", words[0]]).returncode
        ):
            problem = f"{shell} finds no {words[0]}, so the hook can't do its job"
            yield Finding("error", hook.place, problem, "install it; for [[ and source, use a bash script")
        elif re.fullmatch(r"-\w*c", option) and words[0].endswith("sh"):
            yield from review_line(hook, started, sources, "bash" if words[0].endswith("bash") else "sh")
        elif option in ("-c", "-e"):
            sources.append(Source(hook.place, started))
        elif re.search(r"\.(?:sh|py|[cm]?js|ts|rb)$", started) or ("/" in started and started == words[0]):
            yield from review_file(hook, started, sources, run_directly=started == words[0])


def simple_commands(line: str) -> Iterator[list[str]]:
    """Each command of a line, from its program on. Substitutions are left out."""
    line = line.replace("$(git rev-parse --show-toplevel)", "$CLAUDE_PROJECT_DIR")
    lexer = shlex.shlex(re.sub(r"\$\((?:[^()]|\([^()]*\))*\)", "$_", line), posix=True, punctuation_chars=";&|()>")
    lexer.whitespace_split = True
    for is_word, words in itertools.groupby(lexer, lambda word: bool(word.strip(";&|()"))):
        if is_word and (command := list(itertools.dropwhile(lambda word: re.fullmatch(LEAD_IN, word), words))):
            yield command


def expand(word: str, hook: Hook) -> str:
    """In exec form, only ${CLAUDE_PROJECT_DIR} is replaced. In single quotes, $CLAUDE_PROJECT_DIR is not."""
    word = word.replace("${CLAUDE_PROJECT_DIR}", start_dir())
    if "args" in hook.entry or (f"'{word}'" in hook.command and "-c '" not in hook.command):
        return word
    word = re.sub(r"\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR:?-[^}]*\}", lambda _: start_dir(), word)
    return os.path.expanduser(os.path.expandvars(word))


def review_file(hook: Hook, word: str, sources: list[Source], *, run_directly: bool) -> Iterator[Finding]:
    """Check how a script is named, and add its text to the sources."""
    named = expand(word, hook)
    path, quoted = Path(start_dir(), named), f'"$CLAUDE_PROJECT_DIR/.claude/hooks/{Path(word).name}"'
    if "$" in named and "$CLAUDE_" not in named:
        yield Finding(
            "advice", hook.place, f"{word} can't be found from here, so it is not reviewed", f"write {quoted}"
        )
        return
    if not os.path.isabs(named) and "$" not in named and not re.search(r"\bcd\s", hook.command):
        problem = f"{word} is relative, so it is not found once the agent changes directory"
        yield Finding("error", hook.place, problem, f'write "$CLAUDE_PROJECT_DIR/{word.removeprefix("./")}"')
    if "CLAUDE_PROJECT_DIR" in Source("", hook.command).code and "args" not in hook.entry:
        problem = f"the path of {path.name} is unquoted, so the hook is not found where the project's path has a space"
        yield Finding("error" if " " in start_dir() else "advice", hook.place, problem, f"write {quoted}")
    if not path.is_file():
        level = "advice" if re.search(r"(?:\[|test) -[efx] ", hook.command) else "error"  # it is tested for first
        yield Finding(level, hook.place, f"{named} does not exist, so the hook never runs", "correct the path")
        return
    with path.open("rb") as file:
        text = file.read(MAX_SCRIPT_BYTES).decode(errors="replace")
    if "\0" not in text and len(text) < MAX_SCRIPT_BYTES:
        sources.append(Source(shown(path), text))
        yield from review_syntax(path, text)
        yield from review_launch(path, text) if run_directly else ()


def review_syntax(path: Path, text: str) -> Iterator[Finding]:
    try:
        if path.suffix == ".py":
            compile(text.removeprefix("\ufeff"), path, "exec", dont_inherit=True)
    except SyntaxError as error:
        yield Finding("error", f"{shown(path)}:{error.lineno}", f"{error.msg}, so it exits 1 at once", "correct it")


def review_launch(path: Path, text: str) -> Iterator[Finding]:
    place, first = shown(path), text.partition("\n")[0]
    words = (
        [word for word in first[2:].split() if word != "/usr/bin/env" and word[0] != "-"] if first[:2] == "#!" else []
    )
    if not os.access(path, os.X_OK):
        yield Finding("error", place, "it has no run bit, so the hook never runs", f"chmod +x {shlex.quote(place)}")
    if first.endswith("\r") or first.startswith("\ufeff"):
        yield Finding("error", place, "a CR or BOM spoils its #! line, so it never runs", "save it with LF and no BOM")
    elif words and not shutil.which(words[0]):
        yield Finding("error", place, f"{words[0]} is not installed, so it never runs", f"install {words[0]}")
    elif not words and path.suffix not in (".sh", ""):
        yield Finding("error", place, "it has no #! line, so a shell reads it", "add a #! line")


def review_input(hook: Hook, source: Source) -> Iterator[Finding]:
    unset = r"\bCLAUDE_(?:TOOL_\w+|FILE_PATHS?)\b|(?<=\$)TOOL_(?:INPUT|NAME)\b"
    if re.search(r"""\.\w+["']?$""", hook.command):  # the script is given no argument
        unset += r"|(?m:^\w+=\"?\$\{?1\b)"
    for match in re.finditer(unset, source.text):
        if f"{match[0]}=" not in source.text:
            problem = (
                f"the client never sets ${match[0].rpartition('$')[2]}, so the hook sees nothing and stops nothing"
            )
            yield Finding("error", source.at(match), problem, "read the event, which is JSON, from stdin")
            break
    if (used := re.search(r"\bjq\s", source.text)) and not shutil.which("jq"):
        yield Finding(
            "error", source.at(used), "jq is not installed, so the hook fails and the call runs", "install jq"
        )


def review_exits(hook: Hook, source: Source) -> Iterator[Finding]:
    exits = list(source.exits())
    for match, status in exits:
        if status == 2:
            yield from review_exit_2(hook, source, match)
        elif status != 0:
            yield from review_other_exit(hook, source, match, status)
    means_to_block = source.decisions or any(status == 2 for _, status in exits)
    if means_to_block and hook.event in BLOCKING_EVENTS:
        yield from review_blocking(hook, source)


def review_exit_2(hook: Hook, source: Source, match: re.Match[str]) -> Iterator[Finding]:
    place = source.at(match)
    in_vain = f"exit 2 blocks nothing on {hook.event}"
    if source.prints_decision(source.branch_start(match), match.start()):
        problem = "JSON is printed together with exit 2, so the client ignores the JSON and its reason"
        yield Finding("error", place, problem, "exit 0 after the JSON, or exit 2 with the reason on stderr")
    elif hook.event == "PermissionRequest":
        yield Finding("error", place, in_vain, "print a JSON decision")
    elif hook.event in (*BLOCKING_EVENTS, "WorktreeCreate"):
        return
    elif hook.event.startswith("PostToolUse") and re.search("&2|stderr", source.code) and hook.matcher != "Bash":
        yield Finding("advice", place, f"{in_vain}; it only tells the model", "to prevent a call, use PreToolUse")
    else:
        yield Finding("error", place, in_vain, "to prevent a call, use PreToolUse")


def review_other_exit(hook: Hook, source: Source, match: re.Match[str], status: int) -> Iterator[Finding]:
    if hook.event not in BLOCKING_EVENTS or hook.fails_closed or source.shows_usage(match):
        return
    branch = source.code[source.branch_start(match) : match.start()]
    own_failure = re.search(r"\b(?:except|catch|command -v|which)\b|\bcd .*\|\| *$", branch)
    problem = f"exit {status} does not block, so the action goes ahead"
    yield Finding("advice" if own_failure else "error", source.at(match), problem, "use exit 2")


def review_blocking(hook: Hook, source: Source) -> Iterator[Finding]:
    """What keeps a hook that means to block from doing so."""
    if key := background_key(hook):
        problem = "an async hook can't block: the action does not wait for it"
        yield Finding("error", hook.place, problem, f'remove "{key}"')
    drops_status = re.search(r"(?:\|\||;) *(?:true|:|exit 0) *$", hook.command)
    if drops_status and not source.decisions and source.place != hook.place:
        problem = "the command hides the script's exit 2, so nothing is blocked"
        yield Finding("error", hook.place, problem, "remove its ending")
    if hook.event == "PreToolUse" and not hook.fails_closed and (strict := re.search(r"\bset -\w*e", source.code)):
        problem = "under set -e a failing command ends the hook with a status other than 2, so the call runs"
        yield Finding("advice", source.at(strict), problem, "end the hook's command with || exit 2")


def background_key(hook: Hook) -> str:
    """The key that keeps a hook from blocking. Once the work is done, waking the model is as good as a block."""
    if hook.entry.get("asyncRewake"):
        return "" if hook.event in ("Stop", "SubagentStop", "PostToolBatch") else "asyncRewake"
    return "async" if hook.entry.get("async") else ""


def review_output(hook: Hook, source: Source) -> Iterator[Finding]:
    for match in source.decisions:
        yield from review_decision(hook.event, source, match)
    if hook.event not in READS_STDOUT and (printed := source.plain_print()):
        yield review_plain_print(hook.event, source, source.at(printed))


def review_decision(event: str, source: Source, match: re.Match[str]) -> Iterator[Finding]:
    place = source.at(match)
    key, value = match[1], match[2]
    is_permission = key == "permissionDecision"
    heard_on = ("PreToolUse",) if is_permission else (*BLOCKING_EVENTS, *TOOL_EVENTS)
    wrong_value = "block" if is_permission else "deny"
    if event not in heard_on:
        yield Finding("error", place, f"{event} ignores this decision, so nothing is blocked", "use PreToolUse")
    elif value == wrong_value and match[0][-len(value) - 1] in "'\"":
        problem = f"the client rejects {value} as a {key}, so the action goes ahead"
        yield Finding("error", place, problem, 'use "permissionDecision": "deny", or "decision": "block"')
    elif is_permission and "hookEventName" not in source.text:
        problem = "the client rejects a permissionDecision with no hookEventName, so the call runs"
        yield Finding("error", place, problem, 'put both in "hookSpecificOutput"')


def review_plain_print(event: str, source: Source, place: str) -> Finding:
    unseen = f"on {event} the model never sees plain stdout"
    if source.decisions:
        return Finding("error", place, "a stray line on stdout voids the JSON decision", "print it to stderr")
    if event == "PostCompact":
        return Finding("error", place, unseen, "print it on SessionStart, which follows compaction")
    is_the_job = event == "SubagentStart" or source.only_prints()
    return Finding("error" if is_the_job else "advice", place, unseen, "use JSON, or stderr")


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


# ======== doctor/ours.py ========
"""Checks how our own hooks are wired."""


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


# ======== doctor/main.py ========
"""The script's entry."""


def check_hooks(prober: Prober) -> Iterator[Finding]:
    if not find_shell():
        problem = "Git Bash is missing, so the guard's line blocks every call and no other hook of ours runs"
        yield Finding("error", "bash.exe", problem, "install Git for Windows", fatal=True)
        return
    yield from check_ours(prober)
    for hook in prober.hooks:
        try:
            yield from () if hook.script else review(hook)
        except (OSError, ValueError) as error:
            yield Finding("advice", hook.place, f"it can't be reviewed: {error}", "review it by hand")
    yield from check_interpreter(prober.hooks)


def examine() -> Json:
    findings: list[Finding] = []
    hooks = read_settings(findings)
    with tempfile.TemporaryDirectory() as runtime:
        prober = Prober(hooks, runtime)
        copies = list(check_copies(hooks))
        findings += copies
        if not any(finding.fatal for finding in copies):  # or a probe would run what stands in
            findings += check_hooks(prober)
    hand_over_bytecode()
    findings += (*check_client(), *check_loosened(hooks), *check_clones(hooks), *check_runtime())
    findings += (*check_foreign_policies(), *check_bytecode(hooks))
    findings = list(dict.fromkeys(findings))
    return {
        "errors": sum(finding.level == "error" for finding in findings),
        "findings": [finding._asdict() for finding in findings],
        "probes": prober.answers,
        "reviewed": sum(not hook.script for hook in hooks),
        "guard_last_ran": last_real_run(),
    }


def report_lines(result: Json) -> Iterator[str]:
    for answer in result["probes"]:
        yield f"{answer['got']:<6} {answer['call']}"
    for finding in result["findings"]:
        yield f"{finding['level']}: {finding['place']}: {finding['problem']}"
        yield f"  fix: {finding['fix']}"
    yield f"The guard last ran for real: {result['guard_last_ran'] or 'never'}"
    advice = len(result["findings"]) - result["errors"]
    yield f"doctor: {result['errors']} errors, {advice} advice, {result['reviewed']} other hooks reviewed"


def main() -> int:
    parser = argparse.ArgumentParser(prog="doctor.py", description=__doc__)
    parser.add_argument("--json", action="store_true", help="for CI")
    parser.add_argument("--version", action="version", version=VERSION)
    as_json = parser.parse_args().json
    os.environ["CLAUDE_PROJECT_DIR"] = folder_to_judge()
    os.chdir(HERE)  # Windows looks for a program in the current folder first, which may be a clone
    result = examine()
    print(json.dumps(result, indent=2) if as_json else "\n".join(map(printable, report_lines(result))))
    return 2 if any(finding["fatal"] for finding in result["findings"]) else int(result["errors"] > 0)


if __name__ == "__main__":
    sys.exit(main())
