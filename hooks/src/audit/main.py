"""The script's entry, and its command line."""

from __future__ import annotations

import json
import os
import sys
import time

from audit.hook import run_hook
from audit.page import page_lines
from audit.reading import identity, in_utc, own_logs, records
from audit.report import build_report
from audit.tally import HITS, OUTCOMES
from audit.text import report_lines
from common.duration import seconds_in
from common.log_with_policy import log
from common.types import Json, Namespace
from common.version import VERSION
from common.wording import printable, utc_stamp


def mark_false_positive(call: str | None, rule: str | None) -> str:
    """Mark a hit as wrong: by default, the rules behind the last decision that interrupted."""
    chosen = None
    for record in records((path for path in own_logs() if os.path.basename(path).startswith("guard.")), []):
        if is_meant(record, call, rule):
            chosen = record
    if not chosen:
        raise ValueError(f"the guard's log has no decision by {rule or 'a rule'}{f' on {call}' if call else ''}")
    rules = {rule: chosen["rules"][rule]} if rule else decisive_rules(chosen)
    log("guard", {"event": "FalsePositive", "tool_use_id": identity(chosen), "rules": rules}, {})
    return f"Marked as a false positive: {', '.join(rules)} at {chosen['time']} ({identity(chosen)})"


def is_meant(record: Json, call: str | None, rule: str | None) -> bool:
    if record.get("event") != "PreToolUse" or not record.get("rules"):
        return False
    if call and identity(record) != call:
        return False
    if rule:
        return record["rules"].get(rule) in (OUTCOMES if call else HITS)
    return bool(call) or record.get("decision") in ("deny", "ask")


def decisive_rules(record: Json) -> Json:
    rules: Json = record["rules"]
    return {name: outcome for name, outcome in rules.items() if outcome == record.get("decision")} or rules


def moment(text: str, time_of_day: str) -> str:
    """A time, a date at that time of day, or a duration ago."""
    try:
        if "-" not in text[1:]:
            return text and utc_stamp(time.time() - seconds_in(text))
        return in_utc(f"{text}T{time_of_day}" if len(text) == len("2027-01-31") else text)
    except (ValueError, OverflowError):
        raise ValueError(
            f"{text} is no duration, date or time, as in 7d, 2027-01-31 or 2027-01-31T09:00-03:00"
        ) from None


def print_report(given: Namespace) -> None:
    since, until = moment(given.since, "00:00:00"), moment(given.until, "23:59:59")
    if until and until < since:
        raise ValueError("--until is before --since")
    report = build_report(given.paths, since, until)
    if given.html:
        sys.stdout.buffer.write("\n".join([*page_lines(report), ""]).encode())  # UTF-8, whatever the terminal has
    elif given.json:
        print(json.dumps(report, indent=2))
    else:
        print("\n".join(map(printable, report_lines(report))))


def parse_arguments() -> Namespace:
    import argparse

    parser = argparse.ArgumentParser(prog="audit.py", description="With no arguments, logs the event on stdin.")
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(dest="command", required=True)
    report = commands.add_parser("report", help="which rule decided what, and when")
    report.add_argument("paths", nargs="*", metavar="PATH", help="logs, or folders of them (default: this project's)")
    report.add_argument(
        "--since", default="", metavar="WHEN", help="as in 7d or 2027-01-01 (default: all that is kept)"
    )
    report.add_argument("--until", default="", metavar="WHEN", help="likewise; a date is in UTC, and counts whole")
    form = report.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="for a program")
    form.add_argument("--html", action="store_true", help="one self-contained page, to send or print")
    wrong = commands.add_parser("false-positive", help="mark a decision as wrong")
    wrong.add_argument("call", nargs="?", metavar="TOOL_USE_ID", help="default: the last denial or ask")
    wrong.add_argument("--rule", metavar="ID", help="that rule's last hit, even if it only observed or advised")
    return parser.parse_args()


def run_command_line() -> int:
    given = parse_arguments()
    try:
        if given.command == "report":
            print_report(given)
        else:
            print(printable(mark_false_positive(given.call, given.rule)))
    except (OSError, ValueError) as error:
        print(f"audit.py: {printable(str(error))}", file=sys.stderr)
        return 2
    return 0


def main() -> int:
    return run_command_line() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


if __name__ == "__main__":
    sys.exit(main())
