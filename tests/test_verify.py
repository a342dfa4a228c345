"""Checks run when their files change, and only then."""

import shutil
import time

from tests.support import RepoTest, put

CHECK = {"id": "unit", "run": "echo >> ../runs; ! grep -r BROKEN lib", "paths": "{lib,bin}/*"}


class Verify(RepoTest):
    opt_ins = "verify"

    def begin(self, *checks):
        self.repo.policy(verify=list(checks))
        self.repo.install()
        return self.send("SessionStart", source="startup")

    def send(self, name="Stop", **fields):
        done = self.repo.send("verify", self.repo.event(name, **fields))
        self.assertEqual(done.returncode, 0)
        return done.reply

    def runs(self):
        record = self.repo.root.parent / "runs"
        return len(record.read_text()) if record.exists() else 0

    def test_what_counts_as_a_change(self):
        self.begin(CHECK)
        lib = self.repo.root / "lib"
        for step, (change, runs) in enumerate((
            (lambda: None, 0),
            (lambda: put(self.repo.root / "manual/intro.md", "b"), 0),
            (lambda: (lib / "main.py").touch(), 0),
            (self.repo.commit, 0),
            (lambda: put(lib / "deep/new é\tfile.py", "a"), 1),
            (self.repo.commit, 1),
            (lambda: (put(lib / "main.py", "b"), self.repo.commit()), 2),
            (lambda: (lib / "main.py").unlink(), 3),
            (lambda: put(lib / "db.sqlite", "ignored"), 3),
        )):  # fmt: skip
            change()
            self.assertEqual((self.send(), self.runs()), ({}, runs), step)

    def test_a_failure_blocks_three_times_and_is_then_shown(self):
        self.begin(CHECK)
        self.repo.write({"lib/main.py": "BROKEN here"})
        self.send("SessionStart", source="compact")
        self.send("SessionStart", source="resume")
        replies = [self.send(stop_hook_active=bool(turn)) for turn in range(4)]
        self.assertEqual([reply.get("decision") for reply in replies], ["block", "block", "block", None])
        self.assertIn("BROKEN here", replies[0]["reason"])
        self.assertIn("still fails: unit", replies[3]["systemMessage"])
        self.repo.write({"lib/main.py": "mended"})
        self.assertEqual(self.send(), {})

    def test_it_does_not_loop_with_nowhere_to_count(self):
        put(self.repo.runtime, "a file")
        self.begin(CHECK | {"run": "false"})
        self.assertEqual(
            [self.send(stop_hook_active=again).get("decision") for again in (False, True)], ["block", None]
        )

    def test_its_own_reports_are_no_change_but_an_edit_during_it_is(self):
        self.begin(CHECK | {"run": "echo >> ../runs; echo >> lib/report; cp ../next lib/main.py"})
        put(self.repo.root.parent / "next", "edited meanwhile")
        self.repo.write({"lib/main.py": "a"})
        for _ in range(3):
            self.send()
        self.assertEqual(self.runs(), 2)

    def test_a_batch_check_runs_once_and_gives_feedback(self):
        self.begin(CHECK | {"when": "batch"})
        self.repo.write({"lib/main.py": "BROKEN"})
        replies = [self.send("PostToolBatch", tool_calls=[{"tool_name": tool}]) for tool in ("Read", "Edit", "Bash")]
        self.assertEqual((replies[0], replies[2], self.runs()), ({}, {}, 1))
        self.assertIn("BROKEN", replies[1]["hookSpecificOutput"]["additionalContext"])
        self.assertEqual(list(self.send()), ["systemMessage"])

    def test_a_timeout_ends_the_whole_group(self):
        self.begin(CHECK | {"run": "(sleep 1; echo >> ../runs) & seq 9999; sleep 60", "timeout": 0.3})
        self.repo.write({"lib/main.py": "a"})
        reason = self.send()["reason"]
        self.assertRegex(reason, r"(?s)timed out.*9999\n")
        self.assertLess(len(reason), 4500)
        time.sleep(1.2)
        self.assertEqual(self.runs(), 0)

    def test_its_own_failures_are_shown(self):
        self.assertIn("no file matches", self.begin(CHECK | {"paths": "libs/**"})["systemMessage"])
        shutil.rmtree(self.repo.root / ".git")
        self.assertIn("unit can't run", self.send()["systemMessage"])
        self.repo.policy(verify=[{"id": "unit"}])
        self.assertIn("nothing was checked", self.send()["systemMessage"])
