"""Names and words."""

from __future__ import annotations

import re


def has_any(text: str, chars: str) -> bool:
    return not frozenset(chars).isdisjoint(text)


def name_parts(name: str) -> list[str]:
    """`eks-prod_1` has the parts eks and prod."""
    return "".join(char if char.isalpha() else " " for char in name.lower()).split()


def verb_parts(name: str) -> list[str]:
    """`batchDelete` and `batch-delete` have the same parts."""
    return name_parts(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name))
