"""The report, for one repository and for a fleet."""

import gzip
import json
import shutil

from tests.support import RepoTest, put


class Report(RepoTest):
    def report(self, *arguments):
        return json.loads(self.repo.script("audit", "report", "--json", *arguments).stdout)

    def push(self, call, *, then_runs):
        self.repo.bash("git push", tool_use_id=call)
        if then_runs:
            self.repo.send("audit", self.repo.call("Bash", {}, "PostToolUse", tool_use_id=call))

    def test_counts(self):
        self.repo.policy(rules=[{"id": "tip", "action": "advise", "command": "ls"}])
        self.push("a", then_runs=True)
        self.push("b", then_runs=False)
        self.repo.bash("git push -f")
        self.repo.bash("ls")
        self.repo.script("guard", stdin="{")
        for _ in range(2):
            self.assertIn("git-force-push", self.repo.script("audit", "false-positive").stdout)
        report = self.report()
        counts = {name: {k: v for k, v in rule.items() if v and k != "days"} for name, rule in report["rules"].items()}
        expected = {"git-push": {"ask": 2, "approved": 1}, "git-force-push": {"deny": 1, "false_positives": 1}}
        self.assertEqual(counts, expected | {"tip": {"advise": 1}})
        self.assertEqual((report["calls"], report["errors"], report["to_decide"]), (1, 1, []))
        self.assertEqual(list(report["rules"]["git-push"]["days"].values()), [2])
        self.assertTrue(0 < report["latency_ms"]["p50"] <= report["latency_ms"]["p95"])

    def test_it_ends_with_what_needs_a_decision(self):
        self.repo.policy(rules=[{"id": "publish", "review_by": "2001-01-01"}])
        for call in "abcde":
            self.push(call, then_runs=True)
        for call in "ab":
            self.repo.script("audit", "false-positive", call)
        text = self.repo.script("audit", "report").stdout
        self.assertRegex(
            text, "decision:\n- git-push was approved 5.*\n- git-push was marked wrong 2.*\n- publish is past.*\n$"
        )

    def test_a_fleet_counts_each_event_once(self):
        self.push("a", then_runs=True)
        for _ in range(2):
            self.repo.script("guard", stdin="{")  # two failures with no id, alike to the second
        fleet = self.repo.base / "fleet"
        shutil.copytree(self.repo.runtime, fleet / "one")
        (fleet / "linked").symlink_to(self.repo.runtime)
        lines = (self.repo.runtime / "guard.jsonl").read_text()
        foreign = '{"time": "2001-01-01T00:00:00Z", "event": "PostToolUse"}\n'
        damaged = '[]\n{"time": 1}\n{"time": "2001-01-01", "event": ""}\n{"ti'
        put(fleet / "two.jsonl", "\ufeff" + (lines + "\n" + foreign * 2).replace("\n", "\r\n") + damaged)
        put(fleet / "three.jsonl.gz", gzip.compress(lines.encode())[:-9])
        report = self.report(fleet)
        self.assertEqual([report[key] for key in ("files", "calls", "errors", "damaged_lines")], [6, 2, 2, 4])
        self.assertEqual(report["rules"]["git-push"]["ask"], 1)
        self.assertIn("three.jsonl.gz", report["unreadable"][0])
        self.assertEqual(self.report("--since", "7d", fleet)["calls"], 1)

    def test_a_report_on_nothing_is_no_all_clear(self):
        self.assertRegex(self.repo.script("audit", "report").stdout, "Needs a decision:\n- no event was found")
        self.repo.send("audit", self.repo.call("Bash", {}, "PostToolUse"))
        self.assertRegex(self.report()["to_decide"][0], "no decision of the guard")
        for content in (b"\x1f\x8bnot gzip", gzip.compress("{}".encode("utf-16"))):
            self.assertRegex(self.report(put(self.repo.base / "a.jsonl.gz", content))["to_decide"][0], "incomplete")

    def test_bad_arguments_get_one_line(self):
        for arguments in (["report", "absent"], ["report", "lib"], ["report", "--since", "week"], ["false-positive"]):
            done = self.repo.script("audit", *arguments)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, "^audit.py: .*\n$")
