"""What an earlier release stored and wired still works after an upgrade."""

import json
import os
import pty
import subprocess

from tests.support import CPF, HOOKS, ROOT, RepoTest, load, put

RULES = [
    {"id": "deploy", "action": "deny", "command": "make deploy", "unless_approved": True, "reason": "Get approval."},
    {"id": "seed", "action": "deny", "command": "make seed", "unless_approved": True, "reason": "Get approval."},
    {"id": "publish", "action": "off"},
]
DECISIONS = {"make deploy": "pass", "make seed": "deny", "npm publish": "pass", "git push --force": "deny"}


class From1(RepoTest):
    opt_ins = None
    earlier, earlier_opt_ins = "f29930c", "redact context verify"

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
        done = self.repo.run("python3", installer, "--with", self.earlier_opt_ins, self.repo.root)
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
        self.assertNotRegex(self.repo.settings.read_text(), "import guard;|<#")
        self.assertEqual(
            json.loads((self.repo.hooks / "installed.json").read_bytes())["version"], load("guard").VERSION
        )
        self.assertEqual(self.repo.installer("--check").returncode, 0)
        self.everything_works()

    def test_the_earlier_settings_run_the_new_scripts(self):
        for script in self.repo.hooks.glob("*.py"):
            put(script, (HOOKS / script.name).read_bytes())
        (self.repo.hooks / "installed.json").unlink()  # as for any copy by hand
        self.everything_works()

    def test_an_entry_that_the_team_changed_is_reset_with_a_note(self):
        put(self.repo.settings, self.repo.settings.read_text().replace('"timeout": 60', '"timeout": 61'))
        self.assertRegex(
            self.repo.installer().stdout, r"^.*\n  note: an entry of verify.py is reset.*61.*\nSub-folders.*\n$"
        )


class From2(From1):
    earlier, earlier_opt_ins = "543e9da", "redact context verify undo"

    def test_a_loss_from_before_the_upgrade_comes_back(self):
        call = self.repo.call("Bash", {"command": "./tidy"})
        self.repo.send("undo", call)
        (self.repo.root / "ideas/next.md").unlink()
        self.repo.send("undo", call | {"hook_event_name": "PostToolUse"})
        self.repo.install()
        self.assertEqual(self.repo.script("undo", "restore").returncode, 0)
        self.assertEqual((self.repo.root / "ideas/next.md").read_text(), "Next\n")
