"""Counts events."""

from __future__ import annotations

import time
from collections.abc import Iterable

from audit.reading import identity
from common.types import Json
from common.wording import utc_stamp

HITS = ("deny", "ask", "unasked", "advise", "observed")
OUTCOMES = (*HITS, "lifted")
COLUMNS = ("deny", "ask", "approved", "unasked", "advise", "observed", "lifted", "false_positives")
DECISIONS = ("deny", "ask", "error", "pass")
SOURCE_COLUMNS = ("calls", "decisions", "deny", "ask", "error", "approvals", "redactions")


def event_key(kind: str, call: int) -> int:
    """An event is remembered as one number, so that a million of them fit in memory."""
    return call ^ hash(kind)


def kind_of(record: Json) -> str:
    """A call has at most one event of each kind."""
    event: str = record["event"]
    if event == "PreToolUse":
        return "error" if record.get("decision") == "error" else event
    if event == "Redaction":
        return f"{event} of {record.get('stage')}"
    if event == "FalsePositive":
        return f"{event} of {record.get('rules')}"
    return event.removesuffix("Failure")


class Tally:
    """Counts each event once, for the first source that has it."""

    def __init__(self, since: str, until: str) -> None:
        self.since, self.until = since, until
        self.would: dict[str, dict[str, int]] = {}  # for each rule on trial, what it would have done, and how often
        self.seen: set[int] = set()
        self.asks: dict[str, list[int]] = {}  # for each rule, the calls that it asked about
        self.marks: set[tuple[int, str]] = set()
        self.totals = {"calls": 0, "failed_calls": 0, "decisions": 0, "errors": 0, "damaged_lines": 0}
        self.latencies: dict[float, int] = {}
        self.rules: dict[str, Json] = {}
        self.days: dict[str, dict[str, int]] = {}
        self.approvals: list[Json] = []
        self.revocations: list[Json] = []
        self.redactions: dict[str, int] = {}
        self.sources: dict[str, dict[str, int]] = {}

    def read(self, source: str, log: Iterable[Json]) -> None:
        self.sources.setdefault(source, dict.fromkeys(SOURCE_COLUMNS, 0))
        for record in log:
            if not record:
                self.totals["damaged_lines"] += 1
                continue
            call = hash(identity(record))
            key = event_key(kind_of(record), call)
            if key in self.seen:
                continue
            if self.covers(record["time"]) or record["event"] in ("Approval", "Revocation"):
                self.seen.add(key)
                self.add(record, call, source)

    def covers(self, stamp: str) -> bool:
        return self.since[:19] <= stamp[:19] and (not self.until or stamp[:19] <= self.until[:19])

    def is_shown(self, approval: Json) -> bool:
        """It was in force in the period, or is now."""
        later = (one for one in self.revocations if one["time"] >= approval["time"])
        ends = [one["time"] for one in later if (one["rule"], one["source"]) == (approval["rule"], approval["source"])]
        end = min([approval["until"], *ends])
        overlaps = end >= self.since and (not self.until or approval["time"] <= self.until)
        return self.covers(approval["time"]) or overlaps or end > utc_stamp(time.time())

    def add(self, record: Json, call: int, source: str) -> None:
        event, counts = record["event"], self.sources[source]
        if event == "PreToolUse":
            self.add_decision(record, counts)
            self.add_hits(record, call)
        elif event == "FalsePositive":
            self.marks.update((call, name) for name in record.get("rules", ()))
        elif event == "Redaction":
            self.add_redaction(record["kinds"], counts)
        elif event == "Approval":
            terms = {"ref": str(record.get("ref") or ""), "until": str(record.get("until", ""))}
            self.approvals.append({"time": record["time"], "rule": record["rule"], **terms, "source": source})
        elif event == "Revocation":
            self.revocations.append({"time": record["time"], "rule": record["rule"], "source": source})
        else:
            self.totals["calls"] += 1
            self.totals["failed_calls"] += event == "PostToolUseFailure"
            counts["calls"] += 1

    def add_decision(self, record: Json, counts: dict[str, int]) -> None:
        decision, day = record.get("decision"), record["time"][:10]
        if decision == "error":
            self.totals["errors"] += 1
        else:
            self.totals["decisions"] += 1
            counts["decisions"] += 1
        if day not in self.days:
            self.days[day] = dict.fromkeys(DECISIONS, 0)
        if decision in ("deny", "ask", "error"):
            self.days[day][decision] += 1
            counts[decision] += 1
        else:
            self.days[day]["pass"] += 1
        if "ms" in record:
            took = record["ms"]
            self.latencies[took] = self.latencies.get(took, 0) + 1

    def add_hits(self, record: Json, call: int) -> None:
        for name, outcome in record.get("rules", {}).items():
            if outcome in OUTCOMES:
                rule, day = self.rule(name), record["time"][:10]
                rule[outcome] += 1
                rule["days"][day] = rule["days"].get(day, 0) + 1
            if outcome == "observed":
                would = self.would.setdefault(name, {})
                action = str(record["would"].get(name)) if isinstance(record.get("would"), dict) else ""
                would[action] = would.get(action, 0) + 1
            if outcome == "ask":
                self.asks.setdefault(name, []).append(call)

    def add_redaction(self, kinds: dict[str, int], counts: dict[str, int]) -> None:
        for kind, count in kinds.items():
            self.redactions[kind] = self.redactions.get(kind, 0) + count
            counts["redactions"] += count

    def rule(self, name: str) -> Json:
        if name not in self.rules:
            self.rules[name] = {**dict.fromkeys(COLUMNS, 0), "days": {}}
        return self.rules[name]

    def join_up(self) -> None:
        """An ask was approved if its call then ran. A mark counts where its decision does."""
        self.approvals = list(filter(self.is_shown, self.approvals))
        self.revocations = [one for one in self.revocations if self.covers(one["time"])]
        for approval in self.approvals:
            self.sources[approval["source"]]["approvals"] += 1
        for name, calls in self.asks.items():
            self.rule(name)["approved"] = sum(event_key("PostToolUse", call) in self.seen for call in calls)
        for call, name in self.marks:
            if event_key("PreToolUse", call) in self.seen:
                self.rule(name)["false_positives"] += 1

    def percentile(self, share: float) -> float:
        left = share * sum(self.latencies.values())
        for took in sorted(self.latencies):
            left -= self.latencies[took]
            if left <= 0:
                return round(took, 1)
        return 0
