"""The report, and what needs a decision."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator

from audit.reading import approvals_beside, logs_by_source, records
from audit.tally import HITS, Tally
from common.policies import read_policies
from common.types import Json
from common.wording import first_few

MAX_NAMED_SOURCES = 5


def build_report(paths: list[str], since: str, until: str) -> Json:
    sources, tally, unreadable = logs_by_source(paths), Tally(since, until), list[str]()
    for source, files in sources.items():
        tally.read(source, records(files, unreadable))
        logged = {(one["rule"], one["until"]) for one in tally.approvals}
        tally.read(source, (one for one in approvals_beside(files) if (one["rule"], one["until"]) not in logged))
    tally.join_up()
    if tally.totals["damaged_lines"] > len(tally.seen) and not since + until:
        unreadable.append("most lines are damaged: a log is JSON lines in UTF-8")
    return {
        **tally.totals,
        "since": since,
        "until": until,
        "folders": sorted({os.path.dirname(os.path.abspath(file)) for files in sources.values() for file in files}),
        "files": sum(map(len, sources.values())),
        "unreadable": unreadable,
        "latency_ms": {"p50": tally.percentile(0.5), "p95": tally.percentile(0.95)},
        "rules": dict(sorted(tally.rules.items())),
        "days": dict(sorted(tally.days.items())),
        "approvals": sorted(tally.approvals, key=time_of),
        "revocations": sorted(tally.revocations, key=time_of),
        "redactions": dict(sorted(tally.redactions.items())),
        "sources": dict(sorted(tally.sources.items())),
        "to_decide": [
            *blind_spots(tally, unreadable),
            *tampering(tally.rules),
            *trials(tally.would),
            *calibration(tally.rules),
            *overdue(),
        ],
    }


def time_of(entry: Json) -> str:
    return str(entry["time"])


def hits_of(rule: Json) -> int:
    return sum(rule[outcome] for outcome in HITS)


def blind_spots(tally: Tally, unreadable: list[str]) -> Iterator[str]:
    """A report on nothing must not read as a clean bill of health."""
    unguarded = [name for name, counts in tally.sources.items() if counts["calls"] and not counts["decisions"]]
    if unreadable:
        yield "some logs could not be read, so this report is incomplete: mend them, and run it again"
    elif not tally.seen:
        yield "no event was found, so nothing is known: check the paths and --since, and run doctor.py"
    elif unguarded:
        where = first_few(unguarded, MAX_NAMED_SOURCES)
        yield f"calls ran in {where}, and no decision of the guard was found: add its log, or run doctor.py"


def tampering(rules: dict[str, Json]) -> Iterator[str]:
    if tries := rules.get("self-approval", {}).get("deny"):
        yield f"the agent tried {times(tries)} to approve a rule itself: ask its user what it was working on"
    if changes := rules.get("hook-config", {}).get("lifted"):
        yield f"the hooks or settings were changed {times(changes)} during an approval: review those changes"
    if edits := sum(rule["unasked"] for rule in rules.values()):
        yield f"a broken policy was edited {times(edits)} in a mode that may not have asked: review the changes to it"


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def trials(would: dict[str, dict[str, int]]) -> Iterator[str]:
    verbs = {"deny": "denied", "ask": "asked", "advise": "advised"}
    for name, counts in sorted(would.items()):
        done = " and ".join(f"{verbs.get(action, 'fired')} {times(count)}" for action, count in sorted(counts.items()))
        yield f"{name} was on trial, and would have {done}: enforce it, narrow it or turn it off"


def calibration(rules: dict[str, Json]) -> Iterator[str]:
    for name, rule in sorted(rules.items()):
        hits, wrong = hits_of(rule), rule["false_positives"]
        if rule["ask"] >= 5 and rule["approved"] >= 0.9 * rule["ask"]:
            yield f"{name} was approved {rule['approved']} times of {rule['ask']}: add an exception, or turn it off"
        if wrong >= 2 and wrong >= 0.1 * hits:
            yield f"{name} was marked wrong {wrong} times in {hits} hits: narrow it"


def overdue() -> Iterator[str]:
    try:
        for rule in (rule for policy in read_policies().values() for rule in policy.get("rules", ())):
            if rule.get("review_by", "9999") < time.strftime("%Y-%m-%d"):
                yield f"{rule['id']} is past its review date, {rule['review_by']}: renew it or remove it"
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        yield "policy.json can't be read, so review dates are unknown: run guard.py check"
