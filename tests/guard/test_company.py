"""A company's baseline: the example's rules, locks, a trial, and policies that are not ours."""

import json
import os
import pty
import subprocess
from unittest import mock

from tests.support import HOOKS, RepoTest, SceneTest, load, put, rules_of

EXAMPLE = json.loads((HOOKS / "policy.example.json").read_bytes())["rules"]
CALLS = {
    "deny": [
        ("Edit", {"file_path": "/usr/sap/MRDQAS/SYS/profile/a"}),
        ("mcp__jobs__start", {"options": {"system": "mrdprd"}}),
        ("mcp__runner__play", {"arguments": "-l mrdprd site.yml"}),
        ("mcp__queue__send_message", {"destination": "MRDPRD", "text": "stop"}),
        ("mcp__sap__post_document", {"note": "Post it on MRDPRD."}),
        ("WebFetch", {"url": "https://mrdprd.example.com/stop"}),
        ("mcp__erp__post_goods_issue", {"destination": "MRDPRD"}),
        ("mcp__basis__set_profile", {"host": "basis@mrdprd01.corp"}),
        ("NewTool", {"destination": "MRDPRD"}),
        ("Bash", {"command": "echo x | tee -a /sapmnt/MRDPRD/notes.md"}),
    ],
    "pass": [
        ("Write", {"file_path": "manual/MRDPRD.md", "content": "MRDPRD"}),
        ("mcp__whatsapp__send_message", {"text": "MRDPRD is down."}),
        ("Bash", {"command": "git -C lib log --grep MRDPRD; git pull origin fix/MRDPRD; sed -n /MRDPRD/p a"}),
        ("Grep", {"pattern": "MRDPRD"}),
        ("AskUserQuestion", {"questions": ["Is it MRDPRD?"]}),
        ("mcp__wiki__search", {"query": "MRDPRD"}),
        ("mcp__tracker__create_issue", {"summary": "MRDPRD is slow", "labels": ["MRDPRD"]}),
        ("mcp__git__create_branch", {"branch": "fix/MRDPRD-timeouts"}),
        ("Bash", {"command": "git branch -m fix/MRDPRD-timeouts && gh pr create --title 'Tune MRDPRD'"}),
    ],
}
SCRIPTS = {
    "ask": {
        "a.py": 'connect(\n    """MRDPRD"""\n)',
        "a.js": "connect({ dest: `MRDQAS` })",
        "a.sh": "SYSTEM=MRDPRD",
        "c.py": "to = {\n 'system':\n '''MRDPRD''',\n}",
        "a.ps1": "if ($env:SID -eq 'MRDPRD') { exit 1 }",
        "a.sql": "CONNECT MRDPRD;",
    },
    "pass": {
        "b.py": 'r"""Not for MRDQAS."""\ndef a():\n    """Nor MRDPRD."""\n    # nor MRDPRD\n',
        "d.py": 'def a(): u"Not MRDPRD"',
        "b.js": "/* not MRDPRD */ // nor MRDQAS",
        "b.sh": '# not MRDPRD\n[ "$1" = MRDPRD ] && exit',
        "b.sql": "-- not MRDPRD\nSELECT 1;",
    },
}
STARTERS = {"py": "python3", "js": "node", "sh": "sh", "sql": "psql -f", "ps1": "pwsh"}


class TheExample(SceneTest):
    def test_it_stops_acting_and_lets_people_search_write_and_ask(self):
        for expected, calls in CALLS.items():
            for tool, given in calls:
                with self.subTest(tool, given=given):
                    self.assertEqual(self.repo.judge(given, tool, EXAMPLE).decision, expected)

    def test_the_strings_of_a_new_script_are_a_question(self):
        for expected, files in SCRIPTS.items():
            self.repo.write(files)
            for name in files:
                with self.subTest(name):
                    self.assertEqual(self.repo.judge(f"{STARTERS[name[2:]]} {name}", rules=EXAMPLE).decision, expected)
        written = "cat > c.py <<'END'\nconnect('MRDPRD')\nEND\npython3 c.py"
        self.assertEqual(self.repo.judge(written, rules=EXAMPLE).decision, "ask")
        self.repo.commit()
        self.assertEqual(self.repo.judge("python3 a.py; sh a.sh", rules=EXAMPLE).decision, "pass")

    def test_a_reason_says_what_matched_and_repeats_nothing_from_a_file(self):
        self.assertIn("Matches `MRDPRD` in `sapcontrol`.", self.reason("sapcontrol -host MRDPRD", rules=EXAMPLE))
        put(self.repo.root / "a.py", "login('key-123')")
        reason = self.reason("python3 a.py", rules=[{"id": "keys", "action": "ask", "text": r"key-\d+"}])
        self.assertIn(r"From a.py. Matches `key-\d+`.", reason)


class Locks(RepoTest):
    def approve(self, *options):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        argv = [self.repo.bin / "python3", self.repo.hooks / "guard.py", "approve", "git-push", *options]
        return subprocess.run(argv, stdin=terminal, env=self.repo.env, capture_output=True).returncode

    def test_an_approval_needs_a_reference_and_lasts_a_day_at_most(self):
        self.assertEqual(self.approve("--for", "30d", "--ref", "CHG-1"), 0)
        self.repo.policy(locked=True)
        self.assertIn("--ref TICKET", self.repo.bash("git push").output["permissionDecisionReason"])
        self.assertEqual([self.approve("--for", "1h"), self.approve("--for", "25h", "--ref", "CHG-1")], [2, 2])
        self.assertEqual(
            (self.approve("--for", "1d", "--ref", "CHG-1"), self.repo.bash("git push").decision), (0, "pass")
        )

    def test_a_repositorys_copy_reads_the_managed_policy(self):
        guard, managed = load("guard"), self.repo.base / "managed"
        self.repo.run("python3", HOOKS / "install.py", "--managed", managed)
        put(managed / "hooks/policy.json", '{"rules": [{"id": "no-yarn", "action": "deny", "command": "yarn"}]}')
        in_repository = mock.patch.multiple(guard, HERE=str(self.repo.hooks), managed_dir=lambda: str(managed))
        with in_repository, mock.patch.dict(os.environ, self.repo.env, clear=True):
            rules = guard.policy_with(None).rules
        self.assertEqual(rules_of(guard.decide(self.repo.trace("Bash", {"command": "yarn"}), rules)), ["no-yarn"])


class Trial(RepoTest):
    opt_ins = "context"

    def test_one_key_puts_on_trial_all_that_the_policy_may_adjust(self):
        put(self.repo.home / ".claude/hooks/policy.json", '{"rules": [{"id": "publish", "locked": true}]}')
        own = [{"id": "no-yarn", "action": "deny", "command": "yarn"}, {"id": "git-push", "observe": False}]
        self.repo.policy(observe=True, rules=own)
        decisions = [self.repo.bash(line).decision for line in ("git push -f", "yarn", "npm publish", "git push")]
        self.assertEqual(decisions[1:], ["pass", "ask", "ask"])
        self.assertEqual(self.repo.log("guard")[0]["would"], {"git-force-push": "deny"})
        self.assertIn("no-yarn was on trial, and would have denied once", self.repo.script("audit", "report").stdout)
        self.assertNotIn("no-yarn", self.repo.send("context", self.repo.event("SessionStart")).stdout)
        done = self.repo.script("doctor")
        self.assertEqual((done.returncode, "advice: policy.json: on trial" in done.stdout), (0, True), done.stdout)

    def test_rules_that_are_off_are_still_an_error(self):
        self.repo.policy(rules=[{"id": name, "action": "off"} for name in load("guard").DENYING])
        self.assertEqual(self.repo.script("doctor").returncode, 2)


class Foreign(RepoTest):
    opt_ins = None

    def test_only_a_policy_that_comes_close_to_ours_is_read(self):
        self.repo.run("python3", HOOKS / "install.py", "--with", "redact", self.repo.home)
        self.repo.settings = self.repo.home / ".claude/settings.json"
        put(self.repo.hooks / "guard.py", "# another tool's")
        for text, is_ours in (
            ('{"version": "1", "allow": ["ls"]}', False),
            ('{"deny": [{"command": "rm", "reason": "No."}]}', False),
            ('{"rules": [{"id": "a", "pattern": "rm", "severity": 1}]}', False),
            ('// a comment\n{"rules": {"bash": ["rm"]}}', False),
            ("[]", False),
            ('{"blocked": ["rm"]}', False),
            ('{"rules": [{"id": "a", "action": "deny", "command": "a", "b": 1, "c": 1, "d": 1}]}', True),
            ('{"rule": [{"id": "a", "action": "deny", "text": "a{2}"}]}', True),
            ('{"rules": [{"id": "a", "acton": "deny", "comand": "a"},]}', True),
            ('{"other": 1, "Locked": true}', True),
            ('{"audit": {"retention_days": "x"}}', True),
        ):
            with self.subTest(text):
                put(self.repo.hooks / "policy.json", text)
                self.assertEqual(self.repo.bash("ls").decision, "block" if is_ours else "pass")
        put(self.repo.hooks / "policy.json", '{"allow": []}')
        self.assertEqual(self.repo.send("redact", self.repo.call("Bash", {"command": "ls"})).decision, "pass")
        self.assertIn("another tool's", self.repo.run("python3", self.repo.home / ".claude/hooks/doctor.py").stdout)
        put(self.repo.hooks / "guard.py", (HOOKS / "guard.py").read_bytes())
        self.assertEqual(self.repo.bash("ls").decision, "block")
