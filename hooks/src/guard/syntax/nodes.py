"""The tree that a command line is read into, and a position in the text that is being read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from common.types import NoReturn
from guard.limits import MAX_NESTING, MAX_STEPS, Budget, LimitError, UnreadableError


class Node:
    """A piece of a parsed command line. ShellReader lists the kinds."""

    __slots__ = ("kids", "kind", "line", "redirects", "text")

    def __init__(self, kind: str, text: str = "", kids: Iterable[Node] = ()) -> None:
        self.kind, self.text = kind, text
        self.kids = list(kids)
        self.redirects: list[Node] = []
        self.line = 0  # in a script file


class Reader:
    """A position in a text."""

    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.steps = Budget(MAX_STEPS, "words, quotes and operators")
        self.counted = 0  # up to here, lines are counted
        self.lines = 0  # 0 where the text is no file

    def line(self) -> int:
        if self.lines:
            self.lines += self.text.count("\n", self.counted, self.at)
            self.counted = max(self.counted, self.at)
        return self.lines

    def peek(self, length: int = 1) -> str:
        return self.text[self.at : self.at + length]

    def take_to(self, end: int) -> str:
        self.steps.spend()
        text = self.text[self.at : end]
        self.at = end
        return text

    def ahead(self, pattern: str) -> str:
        """What the pattern matches here."""
        match = re.compile(pattern).match(self.text, self.at)
        return match[0] if match else ""

    def take(self, pattern: str) -> str:
        return self.take_to(self.at + len(self.ahead(pattern)))

    def skip(self, literal: str) -> bool:
        found = self.text.startswith(literal, self.at)
        self.at += len(literal) * found
        return found

    def expect(self, literal: str) -> None:
        if not self.skip(literal):
            self.fail(f"expected {literal.strip()}")

    def up_to(self, closer: str, pattern: str) -> str:
        """What the pattern takes, after which the closer must stand."""
        text = self.take(pattern)
        self.expect(closer)
        return text

    def fail(self, cause: str, kind: type[UnreadableError] = UnreadableError) -> NoReturn:
        raise kind(f"{cause} at character {self.at}")

    def nested(self, read: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"nested more than {MAX_NESTING} deep", LimitError)
        node = read()
        self.depth -= 1
        return node


def unsplit(word: Node) -> Node:
    if word.kind == "plain":
        return word
    return Node("word", kids=[Node("double", kids=word.kids)])
