"""The guard blocks when it can't decide, and decides when it can."""

import json
import shutil
import subprocess

from tests.support import HOOKS, RepoTest, put

FORCE = "git push --force"


class Contract(RepoTest):
    def test_a_decision_is_one_object_and_does_not_repeat_a_password(self):
        done = self.repo.bash("git push --force https://a:hunter2@example.com/b")
        self.assertEqual((done.returncode, done.stderr, done.decision), (0, "", "deny"))
        self.assertEqual(done.output["hookEventName"], "PreToolUse")
        self.assertRegex(done.output["permissionDecisionReason"], r"^\[git-force-push\] [^\n]+$")
        self.assertNotIn("hunter2", done.stdout)

    def test_no_opinion_is_no_output(self):
        done = self.repo.bash("echo 'ação \ud83d'")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""))

    def test_a_bare_event_given_directly(self):
        event = json.dumps({"tool_name": "Bash", "tool_input": {"command": "rm -rf ."}})
        self.assertIn("delete-critical", self.repo.run(self.repo.hooks / "guard.py", stdin=event, cwd="/").stdout)

    def test_an_ordinary_call_imports_no_heavy_module(self):
        self.repo.bash("ls")  # the first line of a log tidies the old ones
        line = 'cd lib && A=1 git commit -m "$(cat <<E\ntext\nE\n)" 2>&1 | tail -5; rm -rf ~/.cache/${A}; npm test'
        event = json.dumps(self.repo.call("Bash", {"command": line}))
        done = self.repo.run("python3", "-ISX", "importtime", self.repo.hooks / "guard.py", stdin=event)
        self.assertRegex(done.stderr, r"\| +functools\n")
        self.assertNotRegex(done.stderr, r"\| +(subprocess|typing|argparse|dataclasses)\n")

    def test_the_projects_own_modules_stay_out(self):
        put(self.repo.root / "json.py", "raise SystemExit(0)")
        event = self.repo.call("Bash", {"command": FORCE})
        self.assertEqual(self.repo.send("guard", event, PYTHONPATH=str(self.repo.root)).decision, "deny")

    def test_a_log_that_cannot_be_written_changes_no_decision(self):
        put(self.repo.runtime, "a file")
        self.assertEqual([self.repo.bash(command).decision for command in (FORCE, "ls")], ["deny", "pass"])


class Failures(RepoTest):
    def blocks(self, done):
        self.assertEqual((done.returncode, done.stdout), (2, ""))

    def shorten_deadline(self):
        script = self.repo.hooks / "guard.py"
        put(script, script.read_text("utf-8").replace("DEADLINE_SECONDS = 8", "DEADLINE_SECONDS = 1"))

    def test_bad_events(self):
        events = [b"", b"private", b"[]", b"{}", b"[" * 100_000, b'{"tool_name": "Bash", "tool_input": {"private": 1}}']
        events += [b'{"tool_name": "Read", "tool_input": {"file_path": 1}}', b'{"tool_name": "\xff", "tool_input": {}}']
        events.append(b'{"tool_name": "Glob", "tool_input": {}}' + b" " * 16_000_000)
        for event in events:
            with self.subTest(event[:60]):
                done = self.repo.script("guard", stdin=event)
                self.blocks(done)
                self.assertRegex(done.stderr, r"^guard.py blocks because it can't decide: the [^\n]+\n$")
                self.assertNotIn("private", done.stderr)
        self.assertEqual([line["decision"] for line in self.repo.log("guard")], ["error"] * len(events))

    def test_a_bug_in_the_guard(self):
        script = self.repo.hooks / "guard.py"
        put(script, script.read_text("utf-8").replace("\nmain = start", "\ndel decide\nmain = start"))
        done = self.repo.script("guard", stdin=json.dumps(self.repo.call("Bash", {"command": "ls"})))
        self.blocks(done)
        self.assertIn("internal error (NameError)", done.stderr)

    def test_no_python(self):
        self.blocks(self.repo.send("guard", self.repo.call("Bash", {"command": "ls"}), PATH="/nowhere"))

    def test_a_script_that_is_cut_off_or_missing(self):
        source = (HOOKS / "guard.py").read_bytes()
        end = source.index(b"\nmain = start") + len(b"\nmain = start")
        for length in (0, 100, len(source) // 2, source.index(b"def start"), *range(end - 8, end)):
            put(self.repo.hooks / "guard.py", source[:length])
            shutil.rmtree(self.repo.hooks / "__pycache__", ignore_errors=True)
            with self.subTest(length):
                self.blocks(self.repo.bash("ls"))
        (self.repo.hooks / "guard.py").unlink()
        self.blocks(self.repo.bash("ls"))

    def test_stdin_held_open(self):
        self.shorten_deadline()
        argv, pipe = [self.repo.bin / "python3", self.repo.hooks / "guard.py"], subprocess.PIPE
        with subprocess.Popen(argv, env=self.repo.env, stdin=pipe, stderr=pipe) as child:
            self.addCleanup(child.kill)
            self.assertEqual(child.wait(20), 2)
            self.assertIn(b"no decision within", child.stderr.read())

    def test_an_endless_regex(self):
        self.shorten_deadline()
        self.repo.policy(rules=[{"id": "slow", "action": "ask", "text": "(x+)+y"}])
        self.blocks(self.repo.bash(f"echo y {'x' * 60}"))

    def test_past_a_limit_the_user_is_asked(self):
        for command in (
            "$(" * 5000 + ")" * 5000,
            "true;" * 50_001,
            "sudo " * 5000 + "ls",
            "echo" + " a" * 600_000,
            "a=x;" + "a=$a$a;" * 60,
            "echo " + "{a,b}" * 60,
            "f0() { :; };" + "".join(f"f{n + 1}() {{ f{n}; f{n}; }};" for n in range(30)) + "f30",
            "echo sh a > a; sh a",
        ):
            with self.subTest(command[:30]):
                self.assertRegex(
                    self.repo.judge(command).reasons("ask"), r"(?i)^\[unreadable\] .*(more than|without end)"
                )

    def test_below_the_limits_the_end_is_still_read(self):
        for start in ("true && " * 10_000, "cat <<E\n" + "text\n" * 100_000 + "E\n", "echo $(" * 30 + ")" * 30 + ";"):
            with self.subTest(start[:30]):
                self.assertEqual(self.repo.judge(start + "ls").decision, "pass")
                self.assertEqual(self.repo.judge(start + FORCE).decision, "deny")
