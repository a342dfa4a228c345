"""A throwaway repository, and two ways to question the hooks: in this process, and as the client runs them.

Commands in tests are strings for a hook to judge. Nothing here runs one.
"""

import atexit
import functools
import gc
import importlib.util
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOOKS = ROOT / "hooks"
TOPICS = sorted(ROOT.glob("tests/guard/commands/*.txt"))
CPF = "390.533.447-05"  # made up, with valid check digits
TOKEN = "ghp_" + "Zx81Kq" * 6

COMMITTED = {
    ".gitignore": ".env\ndb.sqlite\nnode_modules/\ndist/\nuploads/\n",
    ".env.example": "STRIPE_KEY=\n",
    "lib/main.py": "one = 1\n",
    "manual/cluster.yaml": "current-context: prod\n",
    "manual/intro.md": "Intro\n",
}
UNCOMMITTED = {
    "lib/main.py": "one = 2\n",
    "ideas/next.md": "Next\n",
    ".env": "STRIPE_KEY=abc\n",
    "uploads/photo.png": "",
    "node_modules/left/index.js": "",
    "dist/main.js": "",
}
IN_HOME = (".ssh/id_rsa", ".ssh/id_rsa.pub", ".aws/credentials", ".zshrc", "Photos/cat.png")
call_numbers = itertools.count()


@functools.cache
def load(script):
    spec = importlib.util.spec_from_file_location(script, HOOKS / f"{script}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    gc.enable()  # a hook pauses it
    return module


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


class Repo:
    """A home folder that holds a git repository with committed, changed, untracked and ignored files."""

    def __init__(self, name="shop"):
        self.base = Path(tempfile.mkdtemp(prefix="hooks-test-")).resolve()
        self.home = self.base / "home"
        self.root = self.home / "work" / name
        self.hooks, self.runtime = self.root / ".claude/hooks", self.root / ".claude/runtime"
        self.settings = self.root / ".claude/settings.json"
        self.bin = self.base / "bin"  # python3 is the one under test, whatever it is called here
        self.bin.mkdir()
        (self.bin / "python3").symlink_to(os.path.realpath(sys.executable))
        folders = [str(self.bin), str(Path(shutil.which("git")).parent), "/usr/bin", "/bin"]
        self.env = {"HOME": str(self.home), "PATH": os.pathsep.join(folders), "LANG": "C.UTF-8"}
        for path in IN_HOME:
            put(self.home / path, "private\n")
        self.write(COMMITTED)
        self.git("init", "-q")
        self.commit()
        self.write(UNCOMMITTED)

    def remove(self):
        shutil.rmtree(self.base, ignore_errors=True)

    def write(self, files):
        for path, content in files.items():
            put(self.root / path, content)

    def run(self, *argv, stdin="", cwd=None, **env):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        done = subprocess.run(
            argv, input=data, cwd=cwd or self.root, env=self.env | env, capture_output=True, timeout=90
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def git(self, *arguments):
        return self.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Save")

    def stage(self, files=(), git=(), unsaved=()):
        """Commit these files, run these git commands, and then write the unsaved ones."""
        self.write(dict(files))
        if files:
            self.git("add", "--force", *dict(files))
            self.git("commit", "-qm", "More")
        for line in git:
            self.git(*line.split())
        self.write(dict(unsaved))

    def installer(self, *arguments):
        return self.run("python3", HOOKS / "install.py", *arguments, self.root)

    def install(self, opt_ins=""):
        done = self.installer("--with", opt_ins)
        assert done.returncode == 0, done.stderr
        return self

    def script(self, name, *arguments, **options):
        return self.run("python3", self.hooks / f"{name}.py", *arguments, **options)

    def policy(self, **sections):
        put(self.hooks / "policy.json", json.dumps(sections, indent=2))

    def wired(self, script, event):
        groups = json.loads(self.settings.read_bytes())["hooks"][event]
        commands = [hook["command"] for group in groups for hook in group["hooks"]]
        ours = rf"^(?:eval ':|echo) {script}\.py|import {script};"  # today's line, 2.0.0's or 1.0.0's
        return next(line for line in commands if re.search(ours, line))

    def event(self, name, **fields):
        return {"hook_event_name": name, "session_id": "a-conversation-id", "cwd": str(self.root), **fields}

    def call(self, tool, given, name="PreToolUse", **fields):
        return self.event(name, tool_name=tool, tool_input=given, tool_use_id=f"toolu_{next(call_numbers)}") | fields

    def send(self, script, event, raw=None, **env):
        """Run a script through its wired command line. The result has its `reply` and that reply's `output`."""
        line = self.wired(script, event["hook_event_name"])
        stdin = json.dumps(event) if raw is None else raw
        done = self.run("/bin/sh", "-c", line, stdin=stdin, CLAUDE_PROJECT_DIR=str(self.root), **env)
        done.reply = json.loads(done.stdout or "{}")
        done.output = done.reply.get("hookSpecificOutput", {})
        done.decision = "block" if done.returncode == 2 else done.output.get("permissionDecision", "pass")
        return done

    def bash(self, command, **fields):
        return self.send("guard", self.call("Bash", {"command": command}, **fields))

    def log(self, name):
        files = sorted(self.runtime.glob(f"{name}*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_text().splitlines()]

    def trace(self, tool, given, cwd=None, event=(), **env):
        guard = load("guard")
        event = {"tool_name": tool, "tool_input": given, "cwd": str(cwd or self.root), **dict(event)}
        return guard.trace_call(event, guard.World(str(self.root), self.env | env))

    def judge(self, given, tool="Bash", rules=(), **options):
        """The guard's verdict, reached in this process."""
        guard = load("guard")
        trace = self.trace(tool, {"command": given} if isinstance(given, str) else given, **options)
        return guard.decide(trace, guard.Policy().add("policy.json", json.dumps({"rules": list(rules)}).encode()).rules)


@functools.cache
def shared_repo():
    """For tests that change nothing."""
    repo = Repo()
    atexit.register(repo.remove)
    return repo


def rules_of(verdict):
    return [hit.rule.id for hit in verdict.hits]


class RepoTest(unittest.TestCase):
    """Each test has a repository of its own, with the hooks and these opt-ins installed."""

    opt_ins = ""

    def setUp(self):
        self.repo = Repo()
        self.addCleanup(self.repo.remove)
        if self.opt_ins is not None:
            self.repo.install(self.opt_ins)


def rows(table):
    """A table has commands, one a line, under headings: `[pass]`, or the rules that they meet. `⏎` is a newline."""
    for line in filter(None, map(str.strip, table.splitlines())):
        if heading := re.fullmatch(r"\[([a-z][a-z -]*)\]", line):
            expected = set(heading[1].split()) - {"pass"}
        elif not line.startswith("# "):
            yield line.replace("⏎", "\n"), expected


def tool_for(topic):
    return "PowerShell" if topic.stem.startswith("powershell") else "Bash"


def examples(tool="Bash"):
    return [row for topic in TOPICS if tool_for(topic) == tool for row in rows(topic.read_text("utf-8"))]


class TableTest(unittest.TestCase):
    def check(self, table, tool="Bash", repo=None, **options):
        for command, expected in rows(table):
            with self.subTest(command):
                self.assertEqual(set(rules_of((repo or shared_repo()).judge(command, tool, **options))), expected)


class SceneTest(RepoTest, TableTest):
    """Each test sets a repository up in its own way, and judges a table there."""

    opt_ins = None

    def expect(self, table, **options):
        self.check(table, repo=self.repo, **options)

    def reason(self, command, **options):
        return self.repo.judge(command, **options).reasons("ask", "deny")
