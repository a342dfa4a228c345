"""Each script does no more than its opening says, and these tests notice when it does."""

import json
import os
import re
import sys
import unittest
from pathlib import Path

from tests.project.authority import Authority
from tests.support import CPF, HOOKS, RepoTest, examples, load, put

SOURCES = {path.stem: path.read_text("utf-8") for path in HOOKS.glob("*.py")}
PYTHON = re.escape(os.path.realpath(sys.executable)) + r"|\S*/python3"
# Each of these asks git another question, or tries to make a question write.
ASKING_GIT = """git checkout side; git stash drop; git rebase --abort; git clean -fdx; git branch -D side
git frobnicate; git switch absent; git reset --hard HEAD; git restore manual; rm manual/intro.md; rm -r logs
sh tidy.sh
git restore --source=--output=written lib; git reset --hard -- --output=written; git stash drop -- --output=written"""


class ByItsText(unittest.TestCase):
    maxDiff = None

    def faults(self, script, code=""):
        return list(Authority(SOURCES[script] + code).faults_in_text())

    def test_the_opening_is_on_the_first_screen_and_has_each_part(self):
        for script, source in SOURCES.items():
            screen = "\n".join(source.split("\n")[:50])
            self.assertIn(Authority(source).opening, screen, script)
            parts = re.findall(r"(?m)^([A-Z][a-z]+)   +\S", screen)
            self.assertEqual(parts, "Events Decides Reads Writes Runs Fails Off".split(), script)

    def test_only_the_named_modules_reach_outside(self):
        self.assertEqual({script: self.faults(script) for script in SOURCES}, {script: [] for script in SOURCES})

    def test_each_module_and_git_command_that_it_names_is_there(self):
        for script, source in SOURCES.items():
            claims = Authority(source)
            named = [f"= {name}" for way in ("run", "write", "call C", "read") for name in claims.modules(way)]
            named += (f'"{command}"' for command in claims.git_reads + claims.git_writes)
            self.assertEqual([name for name in named if name not in source], [], script)

    def test_git_is_refused_whatever_writes_and_only_undo_can_lift_that(self):
        for question in ("config a.b c", "hash-object -w a", "symbolic-ref HEAD a", "log --output=a", "gc --auto"):
            self.assertIsNone(re.fullmatch(load("guard").QUESTIONS, question))
        self.assertEqual([script for script in SOURCES if "may_write=True" in SOURCES[script]], ["undo"])

    def test_a_broken_claim_is_noticed(self):
        for code, fault in {
            "import socket": "imports socket",
            "from os import system": "imports os",
            "os.system('true')": "can run",
            "subprocess.run(['true'])": "can run",
            "open('a', 'w')": "can write",
            "os.remove('a')": "can write",
            "replace_file('a', b'')": "can write",
            "os.environ['A']": "can read",
            "ctypes.CDLL(None)": "can call C",
            "exec('pass')": "uses exec",
            "{'permissionDecision': 'allow'}": "has the word allow",
        }.items():
            self.assertIn(fault, "".join(self.faults("guard", f"\n{code}\n")))


class ByItsDeeds(RepoTest):
    opt_ins = "redact context verify undo"

    def setUp(self):
        super().setUp()
        self.repo.policy(verify=[{"id": "a", "run": "false"}], context=[{"file": "manual/intro.md"}])
        self.own = [self.repo.runtime, self.repo.hooks / "__pycache__", os.devnull]
        self.said = ""

    def deeds(self, script, *arguments, event=None, folder=None):
        record = put(self.repo.base / "record", "")
        argv = ["-IS", Path(__file__).with_name("watch.py"), record, (folder or self.repo.hooks) / f"{script}.py"]
        done = self.repo.run("python3", "-B", *argv, *arguments, stdin=json.dumps(event))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.said += done.stdout
        return list(map(json.loads, record.read_text().splitlines()))

    def faults(self, script, deeds, also_own=(), **options):
        claims = Authority(SOURCES[script])
        faults = list(claims.faults_in_deeds(deeds, own_state=[*self.own, *also_own], **options))
        return faults + re.findall(r'"permissionDecision": "(?!ask|deny).*', self.said)

    def bash(self, command, name="PreToolUse", **fields):
        return self.repo.call("Bash", {"command": command}, name, **fields)

    def test_the_guard_while_it_judges_every_table(self):
        self.repo.stage(
            {"tidy.sh": "rm -r ideas", ".gitignore": "logs/\n"}, git=["branch side", "stash", "stash apply"]
        )
        self.repo.stage(git=["update-index --assume-unchanged manual/intro.md"], unsaved={"logs/a.txt": "a"})
        self.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
        calls = [(tool, command) for tool in ("Bash", "PowerShell") for command, _ in examples(tool)]
        calls += (("Bash", command) for command in re.split("[;\n]", ASKING_GIT))
        events = (json.dumps(self.repo.call(tool, {"command": command})) for tool, command in calls)
        deeds = self.deeds("guard", "replay", put(self.repo.base / "calls.jsonl", "\n".join(events)))
        self.assertIn(f"{len(calls):,} calls", self.said)
        for command in ("ls", "rm ideas/next.md", "git push -f"):
            deeds += self.deeds("guard", event=self.bash(command))
        self.assertEqual(self.faults("guard", deeds), [])
        asked = {word for kind, argv in deeds if kind == "run" for word in argv}
        self.assertEqual(set(Authority(SOURCES["guard"]).git_reads) - asked, set())

    def test_git_fetches_nothing_for_a_partial_clone(self):
        self.repo.stage({"tidy.sh": "rm -r ideas"}, git=["config uploadpack.allowFilter true"])
        clone = self.repo.home / "clone"
        self.repo.git("clone", "-q", "--filter=blob:none", "--no-checkout", self.repo.root.as_uri(), clone)
        put(clone / "tidy.sh", "rm -r ideas")
        put(clone / "ideas/a.md", "work")
        packs = sorted(clone.glob(".git/objects/pack/*"))
        done = self.repo.script("guard", "explain", "--project", clone, "sh tidy.sh", cwd=clone)
        self.assertEqual((done.stdout.split()[-1], sorted(clone.glob(".git/objects/pack/*"))), ("ask", packs))

    def test_those_that_run_nothing(self):
        finished = self.bash("ls", "PostToolUse", tool_response={"stdout": CPF})
        for script, events in {
            "audit": [finished],
            "redact": [finished, self.repo.call("WebSearch", {"query": CPF}), self.bash("tee a <<< [REDACTED:cpf]")],
            "context": [self.repo.event("SessionStart")],
        }.items():
            deeds = [deed for event in events for deed in self.deeds(script, event=event)]
            self.assertEqual((Authority(SOURCES[script]).runs, self.faults(script, deeds)), ("Nothing.", []))
        self.assertEqual(self.faults("audit", self.deeds("audit", "report", "--html")), [])

    def test_verify(self):
        deeds = self.deeds("verify", event=self.repo.event("SessionStart", source="startup"))
        self.repo.write({"lib/main.py": "one = 3\n"})
        deeds += self.deeds("verify", event=self.repo.event("Stop"))
        self.assertIn('"block"', self.said)
        self.assertEqual(self.faults("verify", deeds, programs=["sh -c .* sh false", f"({PYTHON}) .*redact.*"]), [])

    def test_undo_writes_the_project_only_to_restore(self):
        self.own += [self.repo.home / ".claude/runtime", self.repo.root / ".git/claude-undo-id"]
        self.repo.stage(git=["checkout -qb side", "commit -q --allow-empty -m Side", "checkout -q -"])
        (self.repo.home / ".claude").mkdir()
        call = self.bash("./tidy")
        deeds = self.deeds("undo", event=call)
        self.repo.git("branch", "-D", "side")
        (self.repo.root / "ideas/next.md").unlink()
        deeds += self.deeds("undo", event=call | {"hook_event_name": "PostToolUse"}) + self.deeds("undo", "list")
        drafts = [what for kind, what in deeds if kind == "write" and "/.git/claude-undo-id." in what]
        self.assertEqual(self.faults("undo", deeds, drafts), [])
        restoring = self.deeds("undo", "restore")
        self.assertIn("update-ref", "".join(self.faults("undo", restoring)))
        self.assertEqual(self.faults("undo", restoring, [self.repo.root], may_change_git=True), [])

    def test_the_doctor_and_the_installer(self):
        self.repo.env["TMPDIR"] = str(temp := self.repo.base / "temp")
        temp.mkdir()
        ours = [r"sh -c (eval ': \w+\.py;|cd / && ).*", rf"({PYTHON}) .*/(guard|undo)\.py .*", r"\S*claude --version"]
        faults = self.faults("doctor", self.deeds("doctor"), [temp], programs=[*ours, f"git init .*{temp}/.*"])
        self.assertEqual((faults, list(temp.iterdir())), ([], []))
        self.repo.installer("--uninstall")
        compiles = [f"({PYTHON}) -IS -m compileall .*"]
        deeds = self.deeds("install", self.repo.root, folder=HOOKS)
        self.assertEqual(self.faults("install", deeds, [self.repo.root / ".claude"], programs=compiles), [])

    def test_a_broken_claim_is_noticed(self):
        for code, fault in {
            "import socket; socket.socket().close()": "used the network",
            "import subprocess; subprocess.run(['true'])": "ran true",
            "os.system('true')": "ran os.system",
            "run_git('.', ['config', 'a.b', 'c'], 3, may_write=True)": "config a.b c",
            "run_git('.', ['gc', '--dry'], 3, may_write=True)": " gc ",
            "open('lib/main.py', 'a').close()": "wrote",
            "os.rename('ideas', 'plans')": "wrote",
            "print(json.dumps({'permissionDecision': 'al' + 'low'}))": "allow",
        }.items():
            put(self.repo.hooks / "guard.py", SOURCES["guard"].replace("\nmain = start\n", f"\n{code}\nmain = start\n"))
            self.assertIn(fault, "".join(self.faults("guard", self.deeds("guard", event=self.bash("ls")))))
