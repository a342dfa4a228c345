"""The report's tables, for the text and the page."""

from __future__ import annotations

from collections.abc import Iterator

from audit.reading import CENTRAL
from audit.report import time_of
from common.types import Any, Json

Table = list[list[Any]]  # the first row holds the headings; a cell is a text or a count


def counts_table(heading: str, rows: dict[str, Json], columns: tuple[str, ...]) -> Table:
    return [[heading, *columns], *([name, *(row[column] for column in columns)] for name, row in rows.items())]


def approvals_table(report: Json) -> Table:
    table: Table = [["time (UTC)", "rule", "approved until", "reference", "source"]]
    for entry in sorted(report["approvals"] + report["revocations"], key=time_of):
        until, reference = "revoked", ""
        if "until" in entry:
            until, reference = to_the_minute(entry["until"]), entry["ref"] or "(none given)"
        table.append([to_the_minute(entry["time"]), entry["rule"], until, reference, entry["source"]])
    return table if len(report["sources"]) > 1 else [row[:-1] for row in table]


def redactions_table(report: Json) -> Table:
    return [["kind", "redactions"], *map(list, report["redactions"].items())]


def to_the_minute(stamp: str) -> str:
    """A stamp with an offset stays whole, so that it is not taken for UTC."""
    return stamp if stamp[-6:-5] in ("+", "-") else stamp[:16].replace("T", " ")


def count_columns(table: Table) -> list[bool]:
    return [isinstance(cell, int) for cell in table[-1]]


def cell_text(cell: str | int) -> str:
    return f"{cell:,}" if isinstance(cell, int) else cell


def scope_of(report: Json) -> Iterator[str]:
    if CENTRAL in report["sources"]:
        yield f"The logs of the {CENTRAL} hold all of this user's projects that have no hooks of their own."
    for bound, side in (("since", "before"), ("until", "after")):
        if report[bound]:
            yield f"Events {side} {to_the_minute(report[bound])} UTC are left out."


HEADINGS = {
    "deny": "denied",
    "ask": "asked",
    "approved": "then ran",
    "advise": "advised",
    "false_positives": "marked wrong",
    "error": "errors",
}
