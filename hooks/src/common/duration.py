"""Durations as people type them."""

from __future__ import annotations


def seconds_in(duration: str) -> int:
    number, unit = duration[:-1], {"s": 1, "m": 60, "h": 3600, "d": 86_400}.get(duration[-1:])
    if not unit or not number.isdecimal() or not 0 < int(number) < 100_000:
        raise ValueError("a duration is a whole number and s, m, h or d, as in 15m")
    return int(number) * unit
