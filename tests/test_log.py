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


def aged(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)
    return path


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
        self.assertEqual(
            line, {"event": "PostToolUseFailure", "tool_use_id": "c", "tool": "Bash", "policy": "hooks-v1"}
        )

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
    def stock(self):
        files = {
            name: put(self.repo.runtime / name, "{}\n") for name in ("guard.jsonl", "verify/a.json", "hook-seen/a")
        }
        for path in files.values():
            aged(path, 40)
        aged(put(self.repo.runtime / "guard.2000-01-01.1.jsonl", ""), 20)

    def left(self):
        return {path.name for path in self.repo.runtime.rglob("[!.]*") if path.is_file() and path.stat().st_size < 4}

    def test_the_guard_alone_rotates_and_expires(self):
        self.stock()
        self.repo.bash("ls")
        self.assertEqual(self.left(), {"guard.2000-01-01.1.jsonl"})

    def test_the_policy_sets_the_days(self):
        self.stock()
        self.repo.policy(audit={"retention_days": 10})
        self.finish()
        self.assertEqual(self.left(), set())

    def test_nothing_expires_under_a_broken_policy(self):
        self.stock()
        for policy in ("{", '{"audit": {"retention_days": true}}', '{"audit": {"days": 99}}', '{"audti": {}}'):
            put(self.repo.hooks / "policy.json", policy)
            self.finish()
            (self.repo.runtime / "tool-audit.jsonl").unlink()
            self.assertEqual(len(self.left()), 4, policy)

    def test_other_files_behind_a_symlink_stay(self):
        theirs = aged(put(self.repo.home / "logs/notes.txt", "a"), 99)
        self.repo.runtime.symlink_to(theirs.parent)
        self.finish()
        self.assertTrue(theirs.exists())


class Stress(LogTest):
    def fork_writer(self, ids, acknowledge=lambda _: None):
        """A process that logs each id, with a log so small that it rotates often."""
        audit = load("audit")
        if child := os.fork():
            return child
        try:
            os.environ["CLAUDE_PROJECT_DIR"] = str(self.repo.root)
            with mock.patch.object(audit, "ROTATE_BYTES", 60_000):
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
