"""Facts are written as tables of text."""

from __future__ import annotations


def table(text: str) -> dict[str, str]:
    """Each row's text, by its first word. An indented line goes on with the row above, and `#` begins a heading."""
    rows = (row.split() for row in text.replace("\n ", " ").split("\n"))
    return {row[0]: " ".join(row[1:]) for row in rows if row and row[0] != "#"}


def kinds(text: str) -> dict[str, str]:
    """The same table the other way round: the kind of each word."""
    return {word: kind for kind, words in table(text).items() for word in words.split()}


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def listed(text: str) -> tuple[str, ...]:
    return tuple(text.split())
