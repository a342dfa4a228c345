"""The page's chart."""

from __future__ import annotations

from collections.abc import Iterator

from audit.tables import HEADINGS
from audit.tally import DECISIONS

STACKED = ("deny", "ask", "error")
PLOT_LEFT, PLOT_WIDTH, PLOT_BOTTOM, PLOT_HEIGHT = 60, 800, 220, 180
MAX_BAR_WIDTH = 56
MAX_CHART_DAYS = 366
MAX_DAY_LABELS = 7
GRID_STEPS = 4


def chart(days: dict[str, dict[str, int]]) -> Iterator[str]:
    """A bar for each day. Passes outnumber the rest so far that they would flatten it."""
    shown = calendar(days)
    tallest = max((sum(counts[decision] for decision in STACKED) for counts in shown.values()), default=0)
    if not tallest:
        yield "<p>No denial, question or error was logged.</p>"
        return
    step, slot = grid_step(tallest), PLOT_WIDTH / len(shown)
    left_out = f", nor are the days before {min(shown)}" if min(days) < min(shown) else ""
    yield f'<p class="note">Calls that passed are not drawn{left_out}.</p>'
    yield '<figure class="scroll"><svg viewBox="0 0 900 246" role="img" aria-label="Decisions by day">'
    yield from legend()
    yield from grid(step)
    days_per_label = -(-len(shown) // MAX_DAY_LABELS)
    for place, (day, counts) in enumerate(shown.items()):
        middle = PLOT_LEFT + (place + 0.5) * slot
        yield from bar(day, counts, middle, min(slot * 0.8, MAX_BAR_WIDTH), PLOT_HEIGHT / (step * GRID_STEPS))
        if place % days_per_label == 0:
            yield f'<line x1="{middle:.1f}" x2="{middle:.1f}" y1="{PLOT_BOTTOM}" y2="{PLOT_BOTTOM + 6}"/>'
            yield f'<text x="{middle:.1f}" y="{PLOT_BOTTOM + 20}" text-anchor="middle">{day}</text>'
    yield "</svg></figure>"


def calendar(days: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    """The last year of them, with the quiet days between."""
    from datetime import date

    if not days:
        return {}
    first, last = date.fromisoformat(min(days)).toordinal(), date.fromisoformat(max(days)).toordinal()
    dates = map(date.fromordinal, range(first, last + 1)[-MAX_CHART_DAYS:])
    return {day: days.get(day, dict.fromkeys(DECISIONS, 0)) for day in map(str, dates)}


def grid_step(tallest: int) -> int:
    """The smallest round number whose grid holds the tallest bar."""
    steps = (digit * int(10**power) for power in range(len(str(tallest))) for digit in (1, 2, 3, 4, 5, 6, 8))
    return next(step for step in steps if step * GRID_STEPS >= tallest)


def legend() -> Iterator[str]:
    for place, decision in enumerate(STACKED):
        left = PLOT_LEFT + place * 90
        yield f'<rect class="{decision}" x="{left}" y="8" width="12" height="12"/>'
        yield f'<text x="{left + 18}" y="19">{HEADINGS[decision]}</text>'


def grid(step: int) -> Iterator[str]:
    for place in range(GRID_STEPS + 1):
        level = PLOT_BOTTOM - place * PLOT_HEIGHT // GRID_STEPS
        yield f'<line x1="{PLOT_LEFT}" x2="{PLOT_LEFT + PLOT_WIDTH}" y1="{level}" y2="{level}"/>'
        yield f'<text x="{PLOT_LEFT - 8}" y="{level + 4}" text-anchor="end">{place * step:,}</text>'


def bar(day: str, counts: dict[str, int], middle: float, width: float, scale: float) -> Iterator[str]:
    left, top = middle - width / 2, float(PLOT_BOTTOM)
    for decision in filter(counts.get, STACKED):
        height = max(counts[decision] * scale, 1)
        top -= height
        shape = f'x="{left:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}"'
        tip = f"{day}, {HEADINGS[decision]}: {counts[decision]:,}"
        yield f'<rect class="{decision}" {shape}><title>{tip}</title></rect>'
