"""Splitting, arrays and the operators of `${...}`."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from guard.limits import MAX_ALTERNATIVES
from guard.text.globs import expand_braces
from guard.text.values import FETCHED, ITEM, SECRET, UNKNOWN, UNSET, Glob, is_known, is_wild, marks
from guard.trace.trace import Trace

# While a word is expanded, characters that a quote protects are swapped for stand-ins.
BREAK = "\ufdd7"  # a new field begins
KEEP = "\ufdd8"  # a quote stood here, so the field stays even if it is empty
SPECIAL = "{},*?["
STAND_INS = "\ufde0\ufde1\ufde2\ufde3\ufde4\ufde5"
PROTECTION = {"bare": "bare", "variable": "unquoted", "substitution": "unquoted"}  # else quoted
PROTECT = {
    "bare": {},
    "quoted": str.maketrans(SPECIAL, STAND_INS),
    "unquoted": str.maketrans("{}, \t\n", STAND_INS[:3] + BREAK * 3),
}
RESTORE = str.maketrans(STAND_INS, SPECIAL, KEEP)


def choices_among(several: list[tuple[str, ...]]) -> list[dict[tuple[str, ...], str]]:
    """One value for each variable that has several: every combination of two, or else every value once."""
    if len(several) <= 2:
        return [dict(zip(several, choice)) for choice in itertools.product(*several)]
    turns = range(max(map(len, several)))
    return [{values: values[turn % len(values)] for values in several} for turn in turns]


def fields_of(pieces: list[tuple[str, str]], trace: Trace) -> list[str]:
    """Braces, splitting and wildcards. A quote makes a field even of nothing."""
    length = sum(len(text) for text, _ in pieces)
    trace.work.spend(length)
    quoted = [text for text, kind in pieces if kind == "quoted" and not isinstance(text, Glob)]
    if quoted and sum(map(len, quoted)) == length:
        return "".join(quoted).split(BREAK)
    fields = BREAK.join(expand_braces("".join(itertools.starmap(protected, pieces)))).split(BREAK)
    trace.work.spend(100 * len(fields))
    return list(map(restored, filter(None, fields)))


def protected(text: str, kind: str) -> str:
    if isinstance(text, Glob):
        return text
    return text.translate(PROTECT[kind]) + (KEEP if kind == "quoted" else "")


def restored(field: str) -> str:
    text = field.translate(RESTORE)
    return Glob(text) if is_wild(field) else text


def pack(items: list[str]) -> str:
    """An array, or the arguments, as one value."""
    text = ITEM.join(items)
    return Glob(text) if any(isinstance(one, Glob) for one in items) else text


def item(packed: str, index: int) -> str:
    items = packed.split(ITEM)
    if packed == UNKNOWN:
        return packed
    if index >= len(items):
        return ""
    return type(packed)(items[index])


def items_at(arrays: tuple[str, ...], position: str) -> tuple[str, ...]:
    """What `${name[position]}` may be."""
    if position in ("@", "*"):
        return tuple(type(packed)(packed.replace(ITEM, BREAK)) for packed in arrays)
    if not position and any(ITEM in packed for packed in arrays):  # the first item to bash, and all of them to zsh
        return at_most(items_at(arrays, "0") + items_at(arrays, "@"))
    if position and not position.isdecimal():
        return at_most(one for packed in arrays for one in packed.split(ITEM))
    return tuple(item(packed, int(position[:9] or 0)) for packed in arrays)


def count_of(packed: str) -> str:
    if isinstance(packed, Glob) or not is_known(packed):
        return UNKNOWN
    return str(packed.count(ITEM) + bool(packed))


def operate(value: str, operator: str, word: str) -> tuple[str, ...]:
    """What `${name<operator>word}` may be."""
    if operator[-1] in "-=" and not is_known(value):
        return (value, word)
    if operator[-1] in "-=":
        return (value or word,)
    if operator[-1] == "?":
        return (UNKNOWN if value == UNSET else value,)
    if operator[-1] == "+":
        return (value and word,)
    if operator[0] in "%#" and is_known(value + word) and not is_wild(value + word):
        return (value.removesuffix(word) if operator[0] == "%" else value.removeprefix(word),)
    return (marks(value + word, (FETCHED, SECRET)) or UNKNOWN,)


def at_most(values: Iterable[str]) -> tuple[str, ...]:
    different = tuple(dict.fromkeys(values))
    if len(different) > MAX_ALTERNATIVES:
        return (*different[: MAX_ALTERNATIVES - 1], UNKNOWN)
    return different
