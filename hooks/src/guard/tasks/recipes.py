"""What Makefiles and justfiles have in common."""

from __future__ import annotations

from collections.abc import Iterator


class Target:
    """A rule of make, or a recipe of just, as it is written."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.needs: list[str] = []
        self.lines: list[tuple[int, str]] = []
        self.parameters: dict[str, str] = {}  # its own variables, each with its default
        self.is_conditional = False


class Recipe:
    """A target's lines, ready for the shell. The `chain` leads to it from the target that was asked for."""

    def __init__(self, target: Target, chain: list[str], lines: list[tuple[int, str]], *, one_shell: bool) -> None:
        self.path = target.path
        self.chain = chain
        self.is_conditional = target.is_conditional
        self.steps = [(number, text.lstrip("@+- \t")) for number, text in lines]
        if one_shell:
            self.steps = [(lines[0][0], "\n".join(text for _, text in self.steps))]
        self.variables: dict[str, str] = {}  # those that it exports
        self.arguments: list[str] = []


def joined_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line and its number, with those that a backslash continues joined on."""
    first = 0
    pending: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        first = first or number
        pending.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield first, " ".join(pending)
            first = 0
            pending = []
