"""What an earlier release stored and wired still works after an upgrade."""

import json
import os
import pty
import subprocess

from tests.support import CPF, HOOKS, ROOT, RepoTest, put

RULES = [
    {"id": "deploy", "action": "deny", "command": "make deploy", "unless_approved": True, "reason": "Get approval."},
    {"id": "seed", "action": "deny", "command": "make seed", "unless_approved": True, "reason": "Get approval."},
    {"id": "publish", "action": "off"},
]
DECISIONS = {"make deploy": "pass", "make seed": "deny", "npm publish": "pass", "git push --force": "deny"}


class Upgrade(RepoTest):
    opt_ins = None
    earlier = "f29930c"

    def setUp(self):
        super().setUp()
        self.install_earlier_release()
        checks = [{"id": "unit", "run": "false", "paths": "lib/**"}]
        self.repo.policy(version="acme-7", rules=RULES, context=[{"text": "RUNS-SAP"}], verify=checks)
        self.approve("deploy")
        self.repo.bash("make seed")
        self.finish_a_call()

    def install_earlier_release(self):
        if subprocess.run(["git", "cat-file", "-e", self.earlier], cwd=ROOT, capture_output=True).returncode:
            self.skipTest(f"this checkout's history lacks {self.earlier}")
        archive = subprocess.run(["git", "archive", self.earlier, "hooks"], cwd=ROOT, capture_output=True, check=True)
        self.repo.run("tar", "-xf", "-", stdin=archive.stdout, cwd=self.repo.base)
        installer = self.repo.base / "hooks/install.py"
        done = self.repo.run("python3", installer, "--with", "redact context verify", self.repo.root)
        self.assertEqual(done.returncode, 0, done.stderr)

    def approve(self, rule):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        argv = [self.repo.bin / "python3", self.repo.hooks / "guard.py", "approve", rule, "--ref", "CHG-1"]
        subprocess.run(argv, stdin=terminal, env=self.repo.env, capture_output=True, check=True)

    def finish_a_call(self):
        self.repo.send("audit", self.repo.call("Bash", {"command": "ls"}, "PostToolUse"))

    def everything_works(self):
        repo = self.repo
        decisions, calls = repo.log("guard"), repo.log("tool-audit")
        self.assertEqual(([line["event"] for line in decisions], len(calls)), (["Approval", "PreToolUse"], 1))
        self.assertEqual({command: repo.bash(command).decision for command in DECISIONS}, DECISIONS)
        self.finish_a_call()
        self.assertEqual(repo.log("guard")[: -len(DECISIONS)], decisions)
        self.assertEqual(repo.log("tool-audit")[:-1], calls)
        self.assertRegex(repo.script("audit", "report").stdout, r"seed\b.* 2\b")

        output = repo.call("Bash", {"command": "ls"}, "PostToolUse", tool_response={"stdout": CPF, "stderr": ""})
        self.assertIn("[REDACTED:cpf]", repo.send("redact", output).stdout)
        start = repo.event("SessionStart", source="startup")
        self.assertIn("RUNS-SAP", repo.send("context", start).stdout)
        repo.send("verify", start)
        repo.write({"lib/main.py": "one = 3\n"})
        self.assertEqual(repo.send("verify", repo.event("Stop")).reply["decision"], "block")
        self.assertEqual(json.loads(repo.script("doctor", "--json").stdout)["errors"], 0)

    def test_the_policy_the_logs_and_an_approval_survive(self):
        done = self.repo.installer()
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("note:", done.stdout)
        self.assertNotRegex(self.repo.settings.read_text(), "import guard;")
        self.assertEqual(self.repo.installer("--check").returncode, 0)
        self.everything_works()

    def test_the_earlier_settings_run_the_new_scripts(self):
        for script in self.repo.hooks.glob("*.py"):
            put(script, (HOOKS / script.name).read_bytes())
        self.everything_works()

    def test_an_entry_that_the_team_changed_is_reset_with_a_note(self):
        put(self.repo.settings, self.repo.settings.read_text().replace('"timeout": 60', '"timeout": 61'))
        self.assertRegex(
            self.repo.installer().stdout, r"^.*\n  note: an entry of verify.py is reset.*61.*\nSub-folders.*\n$"
        )
