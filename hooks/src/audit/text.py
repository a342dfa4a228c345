"""The report as text."""

from __future__ import annotations

from collections.abc import Iterator

from audit.report import MAX_NAMED_SOURCES
from audit.tables import Table, approvals_table, cell_text, count_columns, counts_table, redactions_table, scope_of
from audit.tally import COLUMNS, SOURCE_COLUMNS
from common.types import Json

MAX_TREND_DAYS = 14
MAX_PADDED_CHARS = 60


def report_lines(report: Json) -> Iterator[str]:
    yield f"Files read: {report['files']:,}; damaged lines skipped: {report['damaged_lines']:,}"
    yield from (f"From {folder}" for folder in report["folders"][:MAX_NAMED_SOURCES])
    yield from scope_of(report)
    yield from (f"Not read whole: {problem}" for problem in report["unreadable"])
    yield f"Finished calls: {report['calls']:,} ({report['failed_calls']:,} failed)"
    yield f"Guard: {report['decisions']:,} decisions, {report['errors']:,} errors"
    yield "Guard latency after start-up: p50 {p50} ms, p95 {p95} ms".format(**report["latency_ms"])
    yield ""
    yield from table_lines(counts_table("rule", report["rules"], COLUMNS))
    yield from table_lines(trend_table(report["rules"]))
    yield from table_lines(approvals_table(report))
    yield from table_lines(redactions_table(report))
    if len(report["sources"]) > 1:
        yield from table_lines(counts_table("source", report["sources"], SOURCE_COLUMNS))
    yield "Needs a decision:" if report["to_decide"] else "Nothing needs a decision."
    yield from (f"- {item}" for item in report["to_decide"])


def trend_table(rules: dict[str, Json]) -> Table:
    days = sorted({day for rule in rules.values() for day in rule["days"]})[-MAX_TREND_DAYS:]
    table: Table = [["hits", *(day[5:] for day in days)]]
    for name, rule in rules.items():
        table.append([name, *(rule["days"].get(day, 0) for day in days)])
    return table


def table_lines(table: Table) -> Iterator[str]:
    if len(table) == 1:
        return
    rows = [list(map(cell_text, row)) for row in table]
    widths = [min(max(map(len, column)), MAX_PADDED_CHARS) for column in zip(*rows)]
    pads = [str.rjust if is_count else str.ljust for is_count in count_columns(table)]
    for row in rows:
        yield "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths)).rstrip()
    yield ""
