"""Handlers of find and fd."""

from __future__ import annotations

import itertools
import re

from common.tables import names
from guard.command import Command
from guard.programs.children import run_words
from guard.programs.wrappers import substitute
from guard.shell.shell import Shell
from guard.text.values import Glob


class Finder:
    """What find visits is a glob, `folder/**/name`, which each test since the last outer `-o` has narrowed."""

    NAME_TESTS = names("-name -iname -path -ipath -wholename -regex -iregex")
    SWITCH = "-[-HLPEXdfsx]*"  # these stand before the folders, of which BSD's `-f` names one
    ACTIONS = names("-exec -execdir -ok -okdir")
    NEUTRAL = names("-type -depth -mindepth -maxdepth -xdev -print -print0")  # these leave `find .` as wide as it was

    def __init__(self, shell: Shell, command: Command) -> None:
        words = list(itertools.dropwhile(re.compile(self.SWITCH).fullmatch, command.words[1:]))
        self.shell, self.command = shell, command
        self.folders = list(itertools.takewhile(lambda word: not word.startswith(("-", "(", "!")), words))
        self.words = iter(words[len(self.folders) :])
        self.wanted: list[str] = []
        self.anything = ["*"]  # what it finds with no test of the name: all, some (`?*`) or nothing
        self.kind = ""  # what `-type` asks for
        self.level = 0
        self.listed = ""
        self.outputs: list[str] = []

    def run(self) -> str:
        before = ""
        for word in self.words:
            self.level += (word == "(") - (word == ")")
            self.take(word, before)
            before = word
        return "".join(self.outputs) or self.listed + self.listing()

    def take(self, word: str, before: str) -> None:
        if word in self.ACTIONS:
            words = list(itertools.takewhile(lambda one: one not in (";", "+"), self.words))
            self.outputs += (run_words(self.shell, self.command, substitute(words, "{}", one)) for one in self.found())
        elif word == "-delete":
            for glob in self.found() if self.kind != "d" else ():  # of folders, only empty ones go
                self.shell.trace.delete(self.command, glob)
        elif word in ("-o", "-or") and not self.level:
            self.listed += "" if before == "-prune" else self.listing()
            self.wanted = []
            self.anything = ["?*"]
            self.kind = ""
        elif word.startswith("-"):
            self.take_test(word, before)

    def take_test(self, word: str, before: str) -> None:
        negated = before in ("!", "-not")
        if word in self.NAME_TESTS and not negated:
            self.narrow(word, next(self.words, ""), is_alternative=before in ("-o", "-or"))
        elif word == "-empty" and not negated:
            self.wanted = self.anything = []  # nothing is lost
        elif word in ("-type", "-xtype") and not negated and not self.level:
            self.kind = next(self.words, "")
        elif word not in self.NEUTRAL and self.anything:
            self.anything = ["?*"]

    def narrow(self, test: str, pattern: str, *, is_alternative: bool) -> None:
        """Tests in a row must all hold, so a name goes below a path, and otherwise the first stands for both."""
        glob = pattern.removeprefix("./").removeprefix("*/") or "*"
        if test.endswith("regex"):  # only a plain ending is understood
            ending = re.fullmatch(r"\.\*\\(\.\w+)\$?", pattern)
            glob = f"*{ending[1]}" if ending else "?*"
        if is_alternative or not self.wanted:
            self.wanted = [*self.wanted, glob]
        elif test.endswith("name"):
            self.wanted = [below_path(one, glob) or one for one in self.wanted]
        else:
            self.wanted = [below_path(glob, one) or one for one in self.wanted]

    def found(self) -> list[Glob]:
        """Links, pipes and sockets hold no work, but a system needs its own."""
        trace = self.shell.trace
        zones = (trace.world.zone(trace.locate(self.command, folder))[0] for folder in self.folders)
        holds_nothing = self.kind in ("l", "p", "s") and set(zones) <= {"project", "temp"}
        return globs_below(self.folders, self.wanted or ([] if holds_nothing else self.anything))

    def listing(self) -> str:
        return "".join(f"{glob}\n" for glob in self.found())


def below_path(path: str, name: str) -> str:
    return f"{path[:-1]}**/{name}" if path.endswith("/*") else ""


def globs_below(folders: list[str], globs: list[str]) -> list[Glob]:
    return [Glob(f"{folder.rstrip('/')}/**/{glob}") for folder in folders or ["."] for glob in globs]


def find(shell: Shell, command: Command) -> str:
    return Finder(shell, command).run()


def fd(shell: Shell, command: Command) -> str:
    parts = command.operands[:1] + command.values("-e", "--extension")
    name = "".join(f"*{part.strip('.^$')}" for part in parts).rstrip("*") + "*"
    globs = globs_below(command.operands[1:], [name])
    if not command.inner:
        return "".join(f"{glob}\n" for glob in globs)
    words = command.inner if "{}" in command.inner else [*command.inner, "{}"]
    return "".join(run_words(shell, command, substitute(words, "{}", glob)) for glob in globs)


FIND_HANDLERS = (find, fd)
