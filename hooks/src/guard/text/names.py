"""Names and words."""

from __future__ import annotations

import functools
import re

IGNORE_CASE = 2  # the flags of `re`
MULTILINE = 8


@functools.cache
def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Importing `re` takes a quarter of a call, so an ordinary command is judged without it."""
    import re

    return re.compile(pattern, flags)


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def escaped(text: str) -> str:
    """The regex that matches just this text."""
    return "".join(f"\\{char}" if char in r".^$*+?{}[]\|()" else char for char in text)


def has_any(text: str, chars: str) -> bool:
    return not frozenset(chars).isdisjoint(text)


def name_parts(name: str) -> list[str]:
    """`eks-prod_1` has the parts eks and prod."""
    return "".join(char if char.isalpha() else " " for char in name.lower()).split()


def verb_parts(name: str) -> list[str]:
    """`batchDelete` and `batch-delete` have the same parts."""
    if name.islower():
        return name_parts(name)
    return name_parts(regex(r"(?<=[a-z])(?=[A-Z])").sub("-", name))
