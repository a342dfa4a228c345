"""The log: what it holds, how long it keeps it, and that nothing is lost, doubled or torn."""

import json
import os
import random
import resource
import signal
import subprocess
import time
from unittest import mock

from tests.support import RepoTest, load, put

DAY = 86_400


class LogTest(RepoTest):
    def finish(self, name="PostToolUse", **fields):
        done = self.repo.send("audit", self.repo.call("Bash", {"command": "private"}, name, **fields))
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""))

    def ids(self):
        return [line["tool_use_id"] for line in self.repo.log("tool-audit")]


class Lines(LogTest):
    def test_one_line_for_each_call_with_an_id(self):
        for fields in ({"tool_use_id": "a"}, {"tool_use_id": "a"}, {"tool_use_id": ""}, {"tool_use_id": 'b"\n'}):
            self.finish(**fields)
        self.finish("PostToolUseFailure", tool_use_id="c")
        self.assertEqual(self.ids(), ["a", 'b"\n', "c"])
        line = self.repo.log("tool-audit")[2]
        self.assertRegex(line.pop("time"), r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")
        self.assertRegex(line.pop("session"), "^[0-9a-f]{16}$")
        fields = {"event": "PostToolUseFailure", "tool_use_id": "c", "tool": "Bash", "policy": "hooks-v1"}
        self.assertEqual(line, fields | {"keep_days": 30})

    def test_no_line_crosses_a_page_where_a_kill_could_tear_it(self):
        log = put(self.repo.runtime / "pages.jsonl", "")
        for length in random.Random(5).choices(range(100, 400), k=200):
            load("audit").write_line(str(log), b"x" * length)
        self.assertEqual(set(log.read_bytes()[4095::4096]), set(b"\n"))

    def test_a_retry_mends_a_line_that_was_cut_off(self):
        log = put(self.repo.runtime / "tool-audit.jsonl", '{"event":"PostToolUse","tool_use_id":"a","to')
        self.finish(tool_use_id="a")
        self.assertEqual(json.loads(log.read_text().splitlines()[1])["tool_use_id"], "a")

    def test_no_content_and_nothing_in_git(self):
        self.repo.commit()
        self.finish(tool_response="private")
        self.repo.bash("git push private")
        self.repo.send("guard", self.repo.call("Bash", {"command": ["private"]}))
        self.assertEqual([line["decision"] for line in self.repo.log("guard")], ["ask", "error"])
        for file in self.repo.runtime.glob("*.jsonl"):
            self.assertNotRegex(file.read_text(), "private|shop|a-conversation-id")
            self.assertEqual(file.stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.repo.git("status", "--porcelain"), "")

    def test_the_bash_originals_log_goes_on(self):
        old = (
            '{"time":"2027-01-01T00:00:00Z","event":"PostToolUse","tool_use_id":"a","tool":"Bash","policy":"hooks-v1"}'
        )
        log = put(self.repo.runtime / "tool-audit.jsonl", old)
        self.finish(tool_use_id="a")
        self.finish(tool_use_id="b")
        self.assertEqual((self.ids(), log.stat().st_mode & 0o777), (["a", "b"], 0o600))


class Retention(LogTest):
    def pass_days(self, days):
        for path in self.repo.runtime.rglob("*"):
            os.utime(path, (path.stat().st_mtime - days * DAY,) * 2)
        self.finish()

    def test_both_logs_expire_after_thirty_days(self):
        self.repo.bash("ls")
        self.finish(tool_use_id="old")
        self.pass_days(29)
        self.repo.bash("ls")
        self.assertEqual(("old" in self.ids(), len(self.repo.log("guard"))), (True, 2))
        self.pass_days(2)
        self.assertEqual(("old" in self.ids(), len(self.repo.log("guard"))), (False, 1))

    def test_the_policy_sets_the_days(self):
        self.repo.policy(audit={"retention_days": 10})
        self.finish(tool_use_id="old")
        self.pass_days(11)
        self.assertNotIn("old", self.ids())

    def test_a_longer_retention_covers_what_is_there(self):
        self.finish(tool_use_id="old")
        self.repo.policy(audit={"retention_days": 90})
        self.pass_days(60)
        self.assertIn("old", self.ids())

    def test_another_branch_shortens_nothing(self):
        self.repo.policy(audit={"retention_days": 365})
        self.finish(tool_use_id="old")
        self.repo.policy(audit={"retention_days": 5})
        self.pass_days(100)
        (self.repo.hooks / "policy.json").unlink()
        self.pass_days(100)
        self.assertIn("old", self.ids())
        self.pass_days(200)
        self.assertNotIn("old", self.ids())

    def test_a_line_that_names_no_retention_waits_for_a_policy(self):
        line = {"event": "PostToolUse", "tool_use_id": "old", "session": "0" * 16, "policy": "hooks-v1"}
        put(self.repo.runtime / "tool-audit.jsonl", json.dumps(line, separators=(",", ":")) + "\n")
        self.pass_days(100)
        self.assertIn("old", self.ids())
        self.repo.policy()
        self.pass_days(1)
        self.assertNotIn("old", self.ids())

    def test_nothing_expires_under_a_broken_policy(self):
        self.finish(tool_use_id="old")
        for policy in ("{", '{"audit": {"retention_days": true}}', '{"audit": {"days": 99}}', '{"audti": {}}'):
            put(self.repo.hooks / "policy.json", policy)
            self.pass_days(40)
            self.assertIn("old", self.ids(), policy)

    def test_what_others_wrote_stays(self):
        self.repo.policy()
        theirs = [put(self.repo.runtime / name, "{}\n") for name in ("notes/a.md", "hook-seen/a", "guard.2.jsonl")]
        put(self.repo.runtime / "tool-audit.jsonl", '{"event":"PostToolUse","tool_use_id":"by-bash"}\n')
        self.finish()
        self.pass_days(400)
        self.assertEqual([path for path in theirs if not path.exists()], [])
        self.assertIn("by-bash", self.ids())


class Stress(LogTest):
    def fork_writer(self, ids, acknowledge=lambda _: None):
        """A process that logs each id, with a log so small that it rotates often."""
        audit = load("audit")
        if child := os.fork():
            return child
        try:
            os.environ["CLAUDE_PROJECT_DIR"] = str(self.repo.root)
            with mock.patch.object(audit, "ROTATE_BYTES", 90_000):
                for call in ids:
                    audit.log("tool-audit", {"event": "PostToolUse", "tool_use_id": call}, {})
                    acknowledge(call)
        finally:
            os._exit(0)

    def test_sixteen_writers_across_a_rotation(self):
        ids = [f"call-{number}" for number in range(1000)]
        for child in [self.fork_writer(ids[writer % 8 :: 8]) for writer in range(16)]:  # each id is written twice
            os.waitpid(child, 0)
        self.assertEqual(sorted(self.ids()), sorted(ids))
        self.assertEqual(len(list(self.repo.runtime.glob("tool-audit*"))), 2)

    def test_five_hundred_kills(self):
        chance, finished = random.Random(4), []
        for kill in range(500):
            source, sink = os.pipe()
            ids = (f"{kill}-{number}" for number in range(10_000))
            child = self.fork_writer(ids, lambda call, sink=sink: os.write(sink, f"{call} ".encode()))
            os.close(sink)
            with open(source) as acknowledged:
                first = acknowledged.read(1) if kill % 2 else ""  # half are killed while starting, half while writing
                time.sleep(chance.random() / 500)
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
                finished += (first + acknowledged.read()).split()
        logged = self.ids()  # a torn line would not parse
        self.assertEqual(len(logged), len(set(logged)))
        self.assertLessEqual(set(finished), set(logged))
        self.assertGreaterEqual(len(finished), 250)

    def answers(self, prepare):
        """What a denied, a harmless and a finished call give in processes that `prepare` has hobbled."""
        events = [("guard", self.repo.call("Bash", {"command": command})) for command in ("git push -f", "ls")]
        env, results = self.repo.env | {"CLAUDE_PROJECT_DIR": str(self.repo.root)}, []
        for script, event in (*events, ("audit", self.repo.call("Bash", {}, "PostToolUse"))):
            argv = ["/bin/sh", "-c", self.repo.wired(script, event["hook_event_name"])]
            done = subprocess.run(
                argv, input=json.dumps(event), text=True, env=env, capture_output=True, preexec_fn=prepare
            )
            results.append((done.returncode, "deny" in done.stdout, done.stderr))
        self.assertEqual(results, [(0, True, ""), (0, False, ""), (0, False, "")])

    def test_a_full_disk(self):
        self.finish(tool_use_id="before")
        self.repo.bash("ls")
        room = (self.repo.runtime / "tool-audit.jsonl").stat().st_size + 20  # part of a line
        self.answers(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        self.finish(tool_use_id="after")
        self.assertEqual(self.ids(), ["before", "after"])

    def test_a_read_only_folder(self):
        def obey_permissions():
            if os.geteuid() == 0:  # root may write anywhere, unless it gives up CAP_DAC_OVERRIDE
                import ctypes

                ctypes.CDLL(None).prctl(24, 1)

        self.repo.runtime.mkdir(0o500)
        self.answers(obey_permissions)
        self.assertEqual(list(self.repo.runtime.iterdir()), [])
