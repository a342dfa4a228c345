"""What the security lead reads: approvals, redactions, sources, marks and the page."""

import datetime
import json
import re

from tests.support import RepoTest, put


def line(event, name, day="2026-03-01", **fields):
    return json.dumps({"time": f"{day}T10:00:00Z", "event": event, "tool_use_id": name, **fields}) + "\n"


def denial(name, day="2026-03-01", rule="deploy"):
    return line("PreToolUse", name, day, decision="deny", rules={rule: "deny"})


class ReportTest(RepoTest):
    def log(self, *lines, folder="ana"):
        put(self.repo.base / "fleet" / folder / "guard.jsonl", "".join(lines))
        return self.repo.base / "fleet"

    def text(self, *arguments):
        done = self.repo.script("audit", "report", *arguments)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def report(self, *arguments):
        return json.loads(self.text("--json", *arguments))


class Contents(ReportTest):
    def test_approvals_and_revocations_are_listed_once_in_order(self):
        lines = (
            line("Revocation", "c", "2026-03-03", rule="deploy"),
            line("Approval", "a", rule="deploy", ref="CHG-1", until="2026-03-01T10:15:00Z"),
            line("Approval", "b", "2026-03-02", rule="git-push", ref="", until="2026-03-02T11:00:00Z"),
        )
        fleet = self.log(*lines, *lines)
        report = self.report(fleet)
        self.assertEqual([entry["ref"] for entry in report["approvals"]], ["CHG-1", ""])
        self.assertEqual(report["revocations"], [{"time": "2026-03-03T10:00:00Z", "rule": "deploy", "source": "ana"}])
        self.assertRegex(self.text(fleet), r"deploy +2026-03-01 10:15 +CHG-1\n.*\(none given\)\n.*deploy +revoked\n")

    def test_a_time_in_another_zone_is_shown_in_utc(self):
        stamp = "2026-03-01T07:00:00-03:00"
        self.assertIn("2026-03-01 10:00", self.text(self.log(line("Revocation", "a", rule="deploy", time=stamp))))

    def test_a_month(self):
        stamps = [
            "02-28T23:59:59Z",
            "02-28T22:00:00-03:00",
            "03-31T23:59:59.5Z",
            "04-01T01:00:00+0200",
            "04-01T00:00:00Z",
        ]
        fleet = self.log(*(line("PostToolUse", stamp, time=f"2026-{stamp}") for stamp in stamps))
        self.assertEqual(self.report("--since", "2026-03-01", "--until", "2026-03-31", fleet)["calls"], 3)
        self.assertEqual(self.report("--since", "2026-03-31T21:00-03:00", fleet)["calls"], 1)
        self.assertIn(f"From {fleet / 'ana'}\n", self.text(fleet))
        self.assertIn("no duration, date or time", self.repo.script("audit", "report", "--until", "2026-13-01").stderr)

    def test_an_approval_is_shown_while_it_is_in_force_even_when_its_line_has_expired(self):
        terms = {"ref": "CHG-1", "until": "2999-01-01T00:00:00Z"}
        fleet = self.log(
            line("Approval", "a", rule="lasts", **terms),
            line("Approval", "b", rule="revoked", **terms),
            line("Revocation", "c", "2026-03-02", rule="revoked"),
            line("Approval", "d", rule="ended", ref="", until="2026-03-02T00:00:00Z"),
        )
        put(fleet / "ana/approvals/unlogged.json", json.dumps({"until": 2**34, "ref": "CHG-2"}))
        self.assertEqual(
            [one["rule"] for one in self.report("--since", "1h", fleet)["approvals"]], ["lasts", "unlogged"]
        )

    def test_redactions_count_once_for_each_stage_of_a_call(self):
        going = line("Redaction", "a", stage="input", kinds={"cpf": 2})
        coming = line("Redaction", "a", stage="output", kinds={"cpf": 1, "token": 4})
        fleet = self.log(going, coming, going)
        self.assertEqual(self.report(fleet)["redactions"], {"cpf": 3, "token": 4})
        self.assertRegex(self.text(fleet), r"cpf +3\ntoken +4\n")

    def test_lines_of_the_wrong_shape_are_damaged(self):
        lines = (
            line("Redaction", "a", kinds={"cpf": "2"}),
            line("Redaction", "b"),
            line("Approval", "c", rule=[]),
            denial("d", "2026-13-45"),
            denial("e").strip() + denial("f"),
        )
        self.assertEqual(self.report(self.log(*lines))["damaged_lines"], len(lines))

    def test_an_unasked_edit_needs_a_decision(self):
        report = self.report(self.log(line("PreToolUse", "a", decision="ask", rules={"hook-config": "unasked"})))
        self.assertEqual(report["rules"]["hook-config"]["unasked"], 1)
        self.assertRegex(report["to_decide"][0], "broken policy was edited once")

    def test_tampering_needs_a_decision(self):
        tried = line("PreToolUse", "a", decision="deny", rules={"self-approval": "deny"})
        changed = line("PreToolUse", "b", decision="pass", rules={"hook-config": "lifted"})
        first, second = self.report(self.log(tried, changed))["to_decide"]
        self.assertRegex(first, "tried once to approve a rule itself")
        self.assertRegex(second, "changed once during an approval")

    def test_a_fleet_is_split_by_folder(self):
        self.log(denial("a"), denial("b"), folder="ana/shop/.claude/runtime")
        self.log(denial("b"), denial("c"), folder="bob/shop")
        fleet = self.log(line("PostToolUse", "d"), folder="ci")
        report = self.report(fleet)
        denials = {name: counts["deny"] for name, counts in report["sources"].items()}
        self.assertEqual(denials, {"ana/shop": 2, "bob/shop": 1, "ci": 0})
        self.assertRegex(report["to_decide"][0], "calls ran in ci, and no decision")
        self.assertRegex(self.text(fleet), r"\nbob/shop +0 +1 +1 ")
        self.assertEqual(list(self.report(fleet / "ana/shop", fleet / "bob/shop")["sources"]), ["shop", "shop (2)"])


class Marks(ReportTest):
    def test_a_rule_names_its_last_hit_even_if_that_stopped_nothing(self):
        trial = {"id": "trial", "action": "deny", "command": "yarn", "observe": True, "reason": "r"}
        self.repo.policy(rules=[trial, {"id": "tip", "action": "advise", "command": "yarn", "reason": "r"}])
        for call, command in (("first", "yarn -v"), ("last", "yarn -v"), ("other", "git push")):
            self.repo.bash(command, tool_use_id=call)
        for rule in ("trial", "trial", "tip"):
            self.assertRegex(
                self.repo.script("audit", "false-positive", "--rule", rule).stdout, rf": {rule} .*\(last\)"
            )
        self.repo.script("audit", "false-positive", "last")
        marks = {name: rule["false_positives"] for name, rule in self.report()["rules"].items()}
        self.assertEqual(marks, {"trial": 1, "tip": 1, "git-push": 0})

    def test_a_rule_with_no_hit_is_an_error(self):
        self.repo.bash("git push")
        done = self.repo.script("audit", "false-positive", "--rule", "trial")
        self.assertEqual((done.returncode, done.stderr), (2, "audit.py: the guard's log has no decision by trial\n"))


class Page(ReportTest):
    def test_it_starts_with_what_needs_a_decision(self):
        page = self.text("--html")
        headings = ["Needs a decision", "Decisions by day", "Rules", "Approvals", "Redactions", "Sources"]
        self.assertEqual(re.findall("<h2>(.*?)</h2>", page), headings)
        self.assertIn("no event was found", page)

    def test_text_stays_text(self):
        markup = "<script>\u202e\ud800"
        approval = line("Approval", "b", rule=markup, ref=markup, until=markup)
        self.log(line("PostToolUse", "d"), folder="R&D")
        fleet = self.log(denial("a", rule=markup), approval, line("Redaction", "c", kinds={markup: 1}))
        page = self.text("--html", fleet)
        self.assertNotRegex(page, "<script|<link|src=|R&D")
        self.assertEqual(page.count(r"&lt;script&gt;\u202e\ud800"), 5)

    def test_it_holds_no_path_of_this_machine(self):
        fleet = self.log(denial("a"))
        put(fleet / "ana/old.jsonl.gz", "not gzip")
        page = self.text("--html", fleet)
        self.assertIn("this report is incomplete", page)
        self.assertNotIn(self.repo.base.name, page)

    def test_it_is_utf8_on_any_terminal(self):
        fleet = self.log(denial("a", rule="produção"))
        done = self.repo.run(
            "env", "PYTHONIOENCODING=ascii", "python3", self.repo.hooks / "audit.py", "report", "--html", fleet
        )
        self.assertIn(">produção<", done.stdout)

    def test_the_chart_has_a_bar_for_each_day_of_the_last_year(self):
        for days, bars, labels in ((1, 1, 1), (365, 365, 7), (500, 366, 7)):
            dates = (datetime.date(2025, 1, 1) + datetime.timedelta(number) for number in range(days))
            page = self.text("--html", self.log(*(denial(str(day), day) for day in dates)))
            self.assertEqual((page.count("denied: 1</title>"), page.count('"middle"')), (bars, labels))
            self.assertEqual("nor are the days before" in page, days > bars)
