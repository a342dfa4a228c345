"""What Makefiles and justfiles have in common."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from guard.limits import MAX_RECIPE_CHARS, Budget
from guard.text.values import UNKNOWN

QUIET_PREFIX = f"^[@+ \t-]*(?:{UNKNOWN}(?=[a-z]))?"  # also one that is worked out, as in `$(Q)npm`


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
        self.steps = [(number, re.sub(QUIET_PREFIX, "", text)) for number, text in lines]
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


class RecipeFile:
    """A Makefile or a justfile, with the files that it includes."""

    def __init__(self, folder: str, find: Callable[[str], list[str]], text_of: Callable[[str], str]) -> None:
        self.folder = folder
        self.find = find  # the paths that a name or a glob stands for
        self.text_of = text_of
        self.rules: dict[str, Target] = {}
        self.variables: dict[str, str] = {}
        self.exported: set[str] = set()
        self.files_read: list[str] = []
        self.done: set[str] = set()
        self.work = Budget(MAX_RECIPE_CHARS, "characters in its recipes and variables")

    def read(self, word: str) -> None:
        for path in self.find(word):
            self.work.spend(len(self.files_read))
            if path not in self.files_read:
                self.files_read.append(path)
                for included in self.read_lines(path, self.text_of(path)):
                    self.read(included)

    def read_lines(self, path: str, text: str) -> Iterator[str]:
        """Yields the files that they include."""
        raise NotImplementedError

    def recipes(self, words: list[str]) -> Iterator[Recipe]:
        """Those that these words would run, in their order."""
        raise NotImplementedError

    def is_due(self, chain: list[str], arguments: Sequence[str] = ()) -> bool:
        """Each target runs once."""
        key = " ".join([chain[-1], *arguments])
        self.work.spend(len(key) + 100 * len(chain))
        is_new = key not in self.done
        self.done.add(key)
        return is_new
