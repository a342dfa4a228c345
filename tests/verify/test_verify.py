"""Checks run when their files change, and only then."""

import json
import os
import select
import shutil
import signal
import subprocess
import time

from tests.support import CPF, TOKEN, RepoTest, load, put

CHECK = {"id": "unit", "run": "echo >> ../runs; ! grep -r BROKEN lib", "paths": "{lib,bin}/*"}


class VerifyTest(RepoTest):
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


class Verify(VerifyTest):
    def test_a_file_that_git_is_told_not_to_check(self):
        for flag in ("--assume-unchanged", "--skip-worktree"):
            self.setUp()
            self.repo.git("update-index", flag, "lib/main.py")
            self.begin(CHECK)
            self.assertEqual(self.send(), {})
            put(self.repo.root / "lib/main.py", "BROKEN")
            self.assertEqual(self.send()["decision"], "block")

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
            (lambda: (lib / "deep/new é\tfile.py").chmod(0o755), 4),
            (self.repo.commit, 4),
            (lambda: (lib / "link").symlink_to("nowhere"), 5),
            (self.repo.commit, 5),
            (lambda: ((lib / "link").unlink(), (lib / "link").symlink_to("deep")), 6),
            (lambda: self.repo.git("config", "core.fileMode", "false"), 6),
            (lambda: (lib / "deep/new é\tfile.py").chmod(0o644), 7),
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

    def test_no_clean_filter_runs(self):
        self.repo.write({".gitattributes": "* filter=spy\n"})
        self.repo.git("config", "filter.spy.clean", "touch ../filtered; cat")
        self.repo.git("config", "filter.spy.required", "true")
        self.begin(CHECK)
        self.repo.write({"lib/main.py": "BROKEN\n\n"})
        self.assertIn("BROKEN", self.send()["reason"])
        self.assertFalse((self.repo.root.parent / "filtered").exists())

    def test_a_change_among_very_many_untracked_files_counts(self):
        self.repo.write({f"lib/{number}": "a" for number in range(load("verify").MAX_HASHED_FILES + 1)})
        self.begin(CHECK)
        self.assertEqual((self.send(), self.runs()), ({}, 0))
        self.repo.write({"lib/7": "BROKEN"})
        self.assertIn("BROKEN", self.send()["reason"])


class SeveralChecks(VerifyTest):
    def test_a_later_check_breaks_an_earlier_one(self):
        for when, file in (("stop", "main.py"), ("stop", "made.py"), ("batch", "main.py")):
            with self.subTest(when=when, file=file):
                self.setUp()
                self.begin(CHECK | {"when": when}, {"id": "make", "run": f"echo BROKEN > lib/{file}"})
                self.repo.write({"lib/main.py": "a"})
                if when == "batch":
                    self.assertEqual(self.send("PostToolBatch"), {})
                self.assertIn("The check unit", self.send()["reason"])

    def test_a_later_check_mends_an_earlier_one(self):
        self.begin(CHECK, {"id": "format", "run": "echo a > lib/main.py"})
        self.repo.write({"lib/main.py": "BROKEN"})
        self.assertEqual(self.send(), {})

    def test_checks_that_write_reports_come_to_rest(self):
        for suffix, runs in (("log", 4), ("$$", 6)):
            with self.subTest(suffix):
                self.setUp()
                self.begin(*({"id": name, "run": f"echo >> ../runs; echo >> {name}.{suffix}"} for name in "ab"))
                self.repo.write({"lib/main.py": "a"})
                self.assertEqual([(self.send(), self.runs()) for _ in range(2)], [({}, runs)] * 2)


class State(VerifyTest):
    def test_a_failure_outlasts_the_conversation_until_it_is_mended(self):
        self.begin(CHECK)
        self.repo.write({"lib/main.py": "BROKEN"})
        self.send()
        for source in ("clear", "startup"):
            self.send("SessionStart", source=source, session_id=source)
            self.assertIn("BROKEN", self.send(session_id=source)["reason"])
        self.repo.write({"lib/main.py": "mended"})
        self.send(session_id="startup")
        self.send("SessionStart", source="startup", session_id="last")
        self.assertEqual((self.send(session_id="last"), self.runs()), ({}, 4))

    def test_clear_hides_no_unchecked_change(self):
        self.begin(CHECK)
        self.repo.write({"lib/main.py": "BROKEN"})
        self.send("SessionStart", source="clear", session_id="next")
        self.assertIn("BROKEN", self.send(session_id="next")["reason"])

    def test_a_failure_stored_by_version_1_1_counts(self):
        stored = {"good": {"unit": 1}, "failed": {"unit": 2}, "blocks": 1}
        put(self.repo.runtime / "verify/0123456789abcdef.json", json.dumps(stored))
        self.repo.write({"lib/main.py": "BROKEN"})
        self.begin(CHECK)
        self.assertIn("BROKEN", self.send()["reason"])

    def test_only_its_own_old_files_are_deleted(self):
        own, folder = "0123456789abcdef", self.repo.runtime / "verify"
        kept = {"fedcba9876543210.json": 29, "notes.json": 31, f"{own}.json.bak": 31}
        for name, days in (kept | {f"{own}.json": 31, f"{own}.failing": 31, f"{own}.json.7.tmp": 31}).items():
            os.utime(put(folder / name, "{}"), (time.time() - days * 86_400,) * 2)
        self.begin()
        self.assertEqual(set(os.listdir(folder)), set(kept))


class Killed(VerifyTest):
    def test_a_check_ends_with_the_hook(self):
        fifo = self.repo.root.parent / "alive"
        os.mkfifo(fifo)
        self.begin(CHECK | {"run": "exec > ../alive; timeout 60 sleep 60 & sleep 0.2; echo; sleep 60"})
        self.repo.write({"lib/main.py": "a"})
        event = put(self.repo.base / "event", json.dumps(self.repo.event("Stop")))
        for death in (signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            with self.subTest(death), event.open() as stdin:
                hook = subprocess.Popen(["python3", self.repo.hooks / "verify.py"], stdin=stdin, env=self.repo.env)
                with fifo.open("rb", buffering=0) as alive:
                    alive.read(1)
                    hook.send_signal(death)
                    hook.wait()
                    self.assertEqual(select.select([alive], [], [], 30)[0], [alive])  # nothing holds it open


class Output(VerifyTest):
    opt_ins = "verify redact"

    def shown(self, output):
        self.begin(CHECK | {"run": "cat ../output; false"})
        put(self.repo.root.parent / "output", output)
        self.repo.write({"lib/main.py": "a"})
        return self.send()["reason"].partition("output:\n")[2].rpartition("\n\n")[0]

    def test_it_is_plain_text(self):
        output = "\x1b[1;31ma\x1b(B\x1b]0;title\x07b\x1b]8;;link\x1b\\c\x9b2J\x00\x08\u202e\r\n\té\x1b"
        self.assertEqual(self.shown(output), "abc\n\té")

    def test_a_colour_code_hides_no_secret(self):
        self.assertEqual(self.shown(f"{CPF[:5]}\x1b[31m{CPF[5:]}"), "[REDACTED:cpf]")

    def test_a_cut_hides_no_secret(self):
        for lines in (0, 200_000):
            shown = self.shown("a\n" * lines + f"{TOKEN}\n" + "." * 3980)
            self.assertIn("[REDACTED:token]", shown)
            self.assertNotIn(TOKEN[-6:], shown)

    def test_it_is_withheld_when_redact_fails(self):
        self.begin(CHECK)
        self.repo.write({"lib/main.py": f"BROKEN {TOKEN}"})
        for source in ("", "def (", "def main(): print('{}')"):
            put(self.repo.hooks / "redact.py", source)
            reason = self.send()["reason"]
            self.assertIn("withheld", reason)
            self.assertNotIn(TOKEN, reason)
