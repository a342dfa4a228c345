"""Wildcards, braces, and patterns of words."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable, Container

from guard.limits import MAX_EXPANDED_CHARS, Budget
from guard.text.values import is_known, is_wild


def wildcard(pattern: str, text: str) -> bool:
    """The one matcher of globs."""
    return fnmatch.fnmatchcase(text, pattern) if is_wild(pattern) else pattern == text


def either(patterns: str, text: str) -> bool:
    """Whether one of the globs in `a|b` matches."""
    return any(wildcard(pattern, text) for pattern in patterns.split("|"))


def covers(pattern: str, path: str) -> bool:
    """Whether a path glob matches the path, or a folder that holds it."""
    parts = path.split("/")
    ends = {0}
    for part in pattern.split("/"):
        if part == "**":
            ends = set(range(min(ends), len(parts) + 1))
        else:
            ends = {end + 1 for end in ends if end < len(parts) and wildcard(part, parts[end])}
        if not ends:
            return False
    return True


def may_fit(pattern: str, word: str) -> bool:
    return not is_known(pattern + word) or wildcard(pattern, word)


def surely_fits(patterns: list[str], word: str) -> bool:
    return "*" in patterns or (is_known(word) and any(wildcard(pattern, word) for pattern in patterns))


def expand_braces(word: str) -> list[str]:
    """A range is cut to its ends, which stand for the rest."""
    if "{" not in word:
        return [word]
    done = []
    waiting = [word]
    work = Budget(MAX_EXPANDED_CHARS, "characters in braces")
    while waiting:
        word = waiting.pop()
        match = re.search(r"\{([^{},]*,[^{}]*)\}|\{(\w+)\.\.(\w+)(?:\.\.\d+)?\}", word)
        if not match:
            done.append(word)
            continue
        choices = match[1].split(",") if match[1] else [match[2], match[3]]
        work.spend((len(word) + 100) * len(choices))
        waiting += (word[: match.start()] + choice + word[match.end() :] for choice in reversed(choices))
    return list(dict.fromkeys(done))


def follows(
    terms: list[str], words: list[str], optional: Container[int] = (), fits: Callable[[str, str], bool] = either
) -> bool:
    """Whether the words begin as the terms say. `...` skips any words, and `$` is their end."""
    places = {0}
    for term in terms:
        if term == "...":
            places = set(range(min(places), len(words) + 1))
            continue
        for place in range(min(places), len(words)):
            if place in optional and place in places:
                places.add(place + 1)
        if term == "$":
            return len(words) in places
        places = {place + 1 for place in places - {len(words)} if fits(term, words[place])}
        if not places:
            return False
    return True


def in_any_case(pattern: str, word: str) -> bool:
    return either(pattern.lower(), word.lower())
