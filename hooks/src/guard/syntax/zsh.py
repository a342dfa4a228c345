"""Reads into nodes what only zsh can."""

from __future__ import annotations

from guard.limits import UnreadableError
from guard.syntax.bash import ShellReader
from guard.syntax.nodes import Node
from guard.text.values import WholeFile


class ZshReader(ShellReader):
    """For what bash can't read: `}` needs no `;` before it."""

    def word(self) -> Node | None:
        return None if self.peek() == "}" and self.token() == "}" else super().word()


def read_shell(text: str, into: list[Node]) -> None:
    """As bash reads it, or else as zsh does. If neither can, what bash has read stays, and its error counts."""
    bash, zsh = ShellReader(text), ZshReader(text)
    bash.lines = zsh.lines = int(isinstance(text, WholeFile))
    try:
        bash.statements(into)
    except UnreadableError as error:
        if bash.steps.left < 0:
            raise
        try:
            into[:] = zsh.block("list").kids
        except UnreadableError:
            raise error from None
