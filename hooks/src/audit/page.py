"""The report as a page. All text from a log passes through `escape`."""

from __future__ import annotations

import time
from collections.abc import Iterator

from audit.chart import chart
from audit.report import hits_of
from audit.tables import (
    HEADINGS,
    Table,
    approvals_table,
    cell_text,
    count_columns,
    counts_table,
    redactions_table,
    scope_of,
)
from audit.tally import COLUMNS, DECISIONS, SOURCE_COLUMNS
from common.types import Json
from common.version import VERSION

PAGE_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Claude Code guard report</title>
<style>
html { background: #fff; color: #1c2430; font: 15px/1.45 system-ui, sans-serif; print-color-adjust: exact }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin: 0; font-size: 1.7rem }
h2 { margin: 2rem 0 .4rem; font-size: 1.2rem; break-after: avoid }
p { margin: .4rem 0 }
li { margin: .2rem 0; overflow-wrap: anywhere }
.note { color: #566070; font-size: .9rem }
h2 + .note { break-after: avoid }
.box { margin: 1.2rem 0; padding: .7rem 1rem; border-left: 4px solid #2e7d4f; background: #eff7f2 }
.box.open { border-color: #b3261e; background: #fcf2f0 }
.box h2, .box ul { margin: .2rem 0 }
.scroll { overflow-x: auto }
table { min-width: 18rem; border-collapse: collapse; font-size: .9rem }
table.wide { width: 100% }
tr, figure { margin: 0; break-inside: avoid }
th, td { padding: .3rem .5rem; border-bottom: 1px solid #dde1e7; text-align: left; vertical-align: top }
th { border-color: #566070; vertical-align: bottom }
td.long { min-width: 9rem; overflow-wrap: anywhere }
td.short { white-space: nowrap }
.count { text-align: right; font-variant-numeric: tabular-nums }
.zero { color: #9aa2ae }
svg { width: 100%; min-width: 36rem; font-size: 13px; fill: #566070 }
line { stroke: #dde1e7 }
.deny { fill: #a32018 } .ask { fill: #eeb042 } .error { fill: #4f7fbf }
footer { margin-top: 2rem }
@page { margin: 15mm }
@media print { html { font-size: 12px } body { margin: 0; padding: 0 } .scroll { overflow: visible } }
</style>
</head>
<body>
<h1>Claude Code guard report</h1>"""

RULES_NOTE = (
    "The busiest first. <b>Then ran</b>: asked, and the call went ahead. <b>Unasked</b>: an edit of a broken policy, "
    "in a mode that may not ask. <b>Observed</b>: a rule on trial, which stops nothing. <b>Lifted</b>: met during an "
    "approval."
)
APPROVALS_NOTE = "A person lifted a rule for a while, or ended that early."
REDACTIONS_NOTE = "Values that were replaced by a placeholder. The values themselves are not logged."
SOURCES_NOTE = "The folders that hold the logs. An event that several hold counts for the first that was read."
MAX_UNBROKEN_CHARS = 16


def page_lines(report: Json) -> Iterator[str]:
    busiest = dict(sorted(report["rules"].items(), key=lambda item: -hits_of(item[1])))
    rules, sources = counts_table("rule", busiest, COLUMNS), counts_table("source", report["sources"], SOURCE_COLUMNS)
    yield PAGE_HEAD
    yield f'<p class="note">{summary(report)}</p>'
    yield from to_decide_box(report["to_decide"])
    yield "<h2>Decisions by day</h2>"
    yield from chart(report["days"])
    yield from section("Rules", RULES_NOTE, rules, "No rule was met.")
    yield from section("Approvals", APPROVALS_NOTE, approvals_table(report), "No approval was logged.")
    yield from section("Redactions", REDACTIONS_NOTE, redactions_table(report), "No redaction was logged.")
    yield from section("Sources", SOURCES_NOTE, sources, "No log was found.")
    yield f'<footer class="note">{provenance(report)}</footer>\n</body>\n</html>'


def escape(text: str) -> str:
    import html

    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return html.escape(text)


def summary(report: Json) -> str:
    days = report["days"]
    if not days:
        return f"Finished calls: {report['calls']:,}. The guard logged no decision."
    period = " to ".join(sorted({min(days), max(days)}))
    deny, ask, error, passed = (sum(day[decision] for day in days.values()) for decision in DECISIONS)
    return f"{period} (UTC). Tool calls: {passed:,} passed, {ask:,} asked, {deny:,} denied. Guard errors: {error:,}."


def provenance(report: Json) -> str:
    """The paths of unreadable logs stay off the page: they are the sender's."""
    facts = [f"Made on {time.strftime('%Y-%m-%d', time.gmtime())} by audit.py {VERSION}."]
    facts += scope_of(report)
    facts.append(f"Files read: {report['files']:,}; damaged lines skipped: {report['damaged_lines']:,}.")
    if report["decisions"]:
        facts.append("Guard latency after start-up: p50 {p50} ms, p95 {p95} ms.".format(**report["latency_ms"]))
    return " ".join([*facts, "The logs hold no prompt, command, path or content."])


def to_decide_box(items: list[str]) -> Iterator[str]:
    if not items:
        yield '<div class="box"><h2>Nothing needs a decision</h2></div>'
        return
    yield '<div class="box open"><h2>Needs a decision</h2><ul>'
    yield from (f"<li>{escape(item)}</li>" for item in items)
    yield "</ul></div>"


def section(title: str, note: str, table: Table, if_empty: str) -> Iterator[str]:
    yield f"<h2>{title}</h2>"
    headings, *rows = table
    if not rows:
        yield f"<p>{if_empty}</p>"
        return
    yield f'<p class="note">{note}</p>'
    yield f'<div class="scroll"><table class="{"wide" if len(headings) > 2 else "narrow"}"><thead><tr>'
    for heading, is_count in zip(map(str, headings), count_columns(table)):
        yield f'<th class="{"count" if is_count else "text"}">{HEADINGS.get(heading, heading)}</th>'
    yield "</tr></thead><tbody>"
    yield from (f"<tr>{''.join(map(page_cell, row))}</tr>" for row in rows)
    yield "</tbody></table></div>"


def page_cell(cell: str | int) -> str:
    if isinstance(cell, int):
        style = "count" if cell else "count zero"
    else:
        style = "long" if len(cell) > MAX_UNBROKEN_CHARS else "short"
    return f'<td class="{style}">{escape(cell_text(cell))}</td>'
