"""The one option parser."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from guard.catalogue.keys import SWITCH_ROLES, VALUE_ROLES
from guard.catalogue.records import OPTIONAL_VALUES, Program, program_for
from guard.command import Arguments, Command, Site
from guard.limits import MAX_ALTERNATIVES, UnreadableError
from guard.text.globs import either


def parse(words: list[str], site: Site) -> list[Command]:
    """The readings of a command. There are several where an unlisted option leaves open what is run."""
    if not words:
        return [Command(words, site)]
    parser = OptionParser(words, site, program_for(words[0], windows=site.windows))
    readings = list(itertools.islice(parser.readings(), 4 * MAX_ALTERNATIVES))
    if len(readings) == 4 * MAX_ALTERNATIVES:
        raise UnreadableError(f"unknown options leave more than {len(readings) - 1} ways to read a command")
    return readings


class OptionParser(Arguments):
    """Reads words as a record says. An option that it does not list may or may not take the next word as its value."""

    def __init__(self, words: list[str], site: Site, program: Program) -> None:
        super().__init__(program)
        self.words, self.site = words, site
        self.at = 1
        self.unlisted = ""  # the option just read, if it may own the next word

    def readings(self) -> Iterator[Command]:
        while self.at < len(self.words):
            word = self.words[self.at]
            owner = self.unlisted
            self.unlisted = ""
            self.at += 1
            has_stopped = self.dashes is not None or ("stops" in self.program.style and self.certain())
            if not has_stopped and self.program.is_option(word):
                self.take_option(word)
            elif subcommand := self.subcommand_at(word):
                yield from self.descend(subcommand, word).readings()
                if not owner:
                    return
                self.note(owner, word)
            elif self.certain() <= self.program.own_operands <= len(self.operands):
                yield self.command(self.words[self.at - 1 :])
                if not owner and self.certain() == self.program.own_operands:
                    return
                self.take_operand(word, owner)
            else:
                self.take_operand(word, owner)
        yield self.command(self.inner)

    def command(self, inner: list[str]) -> Command:
        self.inner = inner
        command = Command(self.words, self.site, self)
        self.inner = []
        return command

    def certain(self) -> int:
        """How many of the operands are no option's value in any reading."""
        return len(self.operands) - len(self.owners)

    def subcommand_at(self, word: str) -> Program | None:
        if not self.program.subrecords or self.certain():
            return None
        return self.program.subcommand(word.lower())

    def descend(self, subcommand: Program, verb: str) -> OptionParser:
        """The parser for the rest. Whatever stood before the verb was an option's value."""
        parser = OptionParser(self.words, self.site, subcommand)
        parser.at = self.at
        parser.verbs = [*self.verbs, verb]
        for name, values in self.options.items():
            if not self.program.is_scoped or name[0] == "@" or name == "--help":
                parser.options[name] = list(values)
        return parser

    def take_operand(self, word: str, owner: str) -> None:
        if owner:
            self.owners[len(self.operands)] = owner
            self.note(owner, word)
        self.operands.append(word)

    def take_option(self, word: str) -> None:
        if word == "--":
            self.dashes = len(self.operands)
            self.options["@dashes"] = []
            return
        may_be_a_value = False  # as the `h` in `-nshop`
        for name, attached in self.program.split_option(word):
            self.unlisted = ""
            if not may_be_a_value or self.program.roles.get(name) != "dry-run":
                self.take_named(name, attached)
            may_be_a_value |= name not in self.program.roles

    def take_named(self, name: str, attached: str | None) -> None:
        role = self.program.roles.get(name, "")
        if attached is not None:
            self.note(name, attached)
        elif role in VALUE_ROLES or self.is_at_optional_value(role):
            self.note(name, *self.words[self.at : self.at + 1])
            self.at += 1
        else:
            self.note(name)
            if not role and not name.startswith("--no-"):
                self.unlisted = name
        if role == "starts":
            self.inner = self.options.get(name, []) + self.words[self.at :]
            self.at = len(self.words)

    def is_at_optional_value(self, role: str) -> bool:
        is_possible = role in OPTIONAL_VALUES and self.at < len(self.words)
        return is_possible and either(OPTIONAL_VALUES[role], self.words[self.at])

    def note(self, name: str, *values: str) -> None:
        role = self.program.roles.get(name, "unlisted")
        is_off = role == "dry-run" and values and values[0].lower() not in ("true", "client", "server", "json", "text")
        if is_off or (role in SWITCH_ROLES and values == ("false",)):
            self.options.pop(name, None)
            self.options.pop(f"@{role}", None)
            return
        self.options.setdefault(name, []).extend(values)
        self.options.setdefault(f"@{role}", []).extend(values)
