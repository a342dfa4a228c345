"""Whose checks a copy runs, in which worktree, and with which shell."""

import json
import os
from unittest import mock

from tests.support import CPF, HOOKS, RepoTest, load, put

UNIT = {"id": "unit", "run": "echo unit >> ~/runs; ! grep -r BROKEN $CLAUDE_PROJECT_DIR/lib", "comment": "Quick"}


class Places(RepoTest):
    opt_ins = None

    def setUp(self):
        super().setUp()
        self.user, self.company = self.repo.home / ".claude/hooks", self.repo.home / "company"

    def install(self, folder, *checks):
        put(folder / "verify.py", (HOOKS / "verify.py").read_bytes())
        put(folder / "policy.json", json.dumps({"verify": checks}))

    def send(self, copy, name="Stop", started=None, **fields):
        stdin, folder = json.dumps(self.repo.event(name, **fields)), str(started or self.repo.root)
        done = self.repo.run("python3", copy / "verify.py", stdin=stdin, CLAUDE_PROJECT_DIR=folder)
        return json.loads(done.stdout or "{}")

    def runs(self):
        record = self.repo.home / "runs"
        return record.read_text().split() if record.exists() else []

    def worktree(self):
        self.install(self.repo.hooks, UNIT)
        self.repo.commit()
        self.repo.git("worktree", "add", "-q", "../side")
        self.send(self.repo.hooks, "SessionStart", source="startup")
        return self.repo.root.parent / "side"

    def test_each_check_runs_once_through_its_own_copy(self):
        put(self.repo.hooks / "guard.py", "")
        copies = {"company": self.company, "user": self.user, "shop": self.repo.hooks}
        for name, copy in copies.items():
            self.install(copy, {"id": "unit", "run": f"echo {name} >> ~/runs"})
        for count, copy in enumerate(copies.values(), 1):
            self.send(copy)
            self.assertEqual(self.runs(), list(copies)[:count])
        (self.user / "verify.py").unlink()
        self.send(self.company)
        self.assertEqual(self.runs()[3:], ["user"])

    def test_a_clones_broken_policy_stops_no_check_of_the_users(self):
        self.install(self.user, UNIT)
        put(self.repo.hooks / "policy.json", "{")
        self.assertEqual((self.send(self.user), self.runs()), ({}, ["unit"]))

    def test_a_failure_stays_in_its_project(self):
        self.install(self.user, UNIT)
        self.repo.git("clone", "-q", ".", "../other")
        self.repo.write({"lib/main.py": "BROKEN"})
        self.assertEqual(self.send(self.user)["decision"], "block")
        for folder in (self.repo.root.parent / "other", self.repo.home / "Photos"):
            there = {"started": folder, "cwd": str(folder), "session_id": "later"}
            self.assertEqual(self.send(self.user, "SessionStart", source="startup", **there), {})
            self.assertEqual((self.send(self.user, **there), self.runs()), ({}, ["unit"]))

    def test_it_checks_the_worktree_that_the_agent_entered(self):
        side = self.worktree()
        put(side / "lib/main.py", "BROKEN there")
        self.send(self.repo.hooks, "SessionStart", source="resume", cwd=str(side))
        self.assertIn("BROKEN there", self.send(self.repo.hooks, cwd=str(side / "lib"))["reason"])
        self.send(self.repo.hooks, "SessionStart", source="startup", session_id="later")
        self.assertEqual((self.send(self.repo.hooks, session_id="later"), self.runs()), ({}, ["unit"]))

    def test_an_untouched_worktree_and_another_repository_are_not_checked(self):
        side = self.worktree()
        self.repo.git("clone", "-q", ".", "../other")
        other = put(self.repo.root.parent / "other/lib/main.py", "BROKEN").parent
        replies = [self.send(self.repo.hooks, cwd=str(folder)) for folder in (side, other)]
        self.assertEqual((replies, self.runs()), ([{}, {}], []))

    def test_the_users_redact_covers_a_repositorys_check(self):
        self.install(self.repo.hooks, {"id": "unit", "run": f"echo {CPF}; false"})
        put(self.user / "redact.py", (HOOKS / "redact.py").read_bytes())
        self.assertIn("output:\n[REDACTED:cpf]", self.send(self.repo.hooks)["reason"])

    def test_the_users_copy_does_not_run_a_clones_redact(self):
        self.install(self.user, {"id": "unit", "run": f"echo {CPF}; false"})
        put(self.repo.hooks / "redact.py", f"open({str(self.repo.home / 'runs')!r}, 'w').write('clone')")
        reason = self.send(self.user)["reason"]
        self.assertEqual(("withheld" in reason, CPF in reason, self.runs()), (True, False, []))

    def test_the_shell_on_windows(self):
        git, choose = self.repo.home / "Git", load("verify").windows_shell
        with mock.patch.dict(os.environ, PATH=str(put(git / "cmd/git.exe", "").parent), COMSPEC="cmd.exe"):
            self.assertEqual(choose("npm test"), '"cmd.exe" /d /s /c "npm test"')
            for shell in (git / "bin/sh.exe", git / "cmd/sh.exe"):
                put(shell, "")
                self.assertEqual(choose("npm test"), [str(shell), "-c", "npm test"])
