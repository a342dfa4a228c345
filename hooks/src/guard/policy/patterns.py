"""A team's `command` and `except` patterns."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from guard.catalogue.records import Program, base_name
from guard.command import Command, certain_operands, has_option
from guard.text.globs import either, follows
from guard.text.names import has_any
from guard.text.values import is_known


class TeamPattern:
    """A program, then its words. They count as they are typed, and with options read as the program reads them."""

    def __init__(self, text: str) -> None:
        program, *self.terms = text.split()
        self.programs = "|".join(map(base_name, program.split("|")))
        self.is_open = self.terms[-1:] == ["..."]
        if self.is_open:
            self.terms.pop()

    def names_program(self, command: Command) -> bool:
        spelt = base_name(command.words[0]) if command.words else ""
        return bool(spelt) and (either(self.programs, spelt) or either(self.programs, command.program.name))

    def is_found_in(self, command: Command) -> bool:
        """For `command`: the words stand among the command's, in this order."""
        if not self.names_program(command):
            return False
        options, words = self.as_read_by(command.program)
        missing = [option for option in options if not has_option(command, option)]
        if any(command.values(option.partition("=")[0]) for option in missing):  # it is there, with another value
            return False
        if any(follows(with_gaps(self.terms), typed) for typed in spellings_of(command)):
            return True
        return not missing and follows(with_gaps(words), [*command.verbs, *command.operands, *command.inner])

    def covers(self, command: Command) -> bool:
        """For `except`: the command has no word that the pattern does not account for."""
        if not self.names_program(command):
            return False
        options, words = self.as_read_by(command.program)
        if self.is_open and (adds_a_target(command, options) or overrides(command, options)):
            return False
        if any(self.accounts_for(self.terms, typed, command) for typed in spellings_of(command)):
            return True
        operands = [*command.verbs, *certain_operands(command), *command.inner]
        if not self.accounts_for(words, operands, command):
            return False
        fitting = (has_option(command, term, fits_plainly, each=True) for term in options)
        return all(fitting) and all(self.admits(name, options, command.program) for name in self.spelt(words, command))

    def accounts_for(self, terms: list[str], words: list[str], command: Command) -> bool:
        fits = fits_refspec if command.means("refspecs") else fits_plainly
        return follows(terms if self.is_open else [*terms, "$"], words, fits=fits)

    def spelt(self, terms: list[str], command: Command) -> Iterator[str]:
        """The options that a final `...` does not cover: those before the last word that the pattern names."""
        end = 0 if self.is_open else len(command.words)
        for word in [*command.verbs, *command.operands, *command.inner][: len(terms) * self.is_open]:
            end = command.words.index(word, end + 1)
        for word in filter(command.program.is_option, command.words[1 : end or None]):
            yield from (name for name, _ in command.program.split_option(word))

    def admits(self, option: str, terms: list[str], program: Program) -> bool:
        """An option that the pattern does not name must not change what the command does."""
        if any(either(term.partition("=")[0], option) for term in terms):
            return True
        return program.roles.get(option) in (("neutral", "takes", "target") if self.is_open else ("neutral",))

    def as_read_by(self, program: Program) -> tuple[list[str], list[str]]:
        """The options, each with its value, and the other words."""
        options = []
        words = []
        terms = iter(self.terms)
        for term in terms:
            if not term.startswith("-") or term in ("-", "--"):
                words.append(term)
                continue
            spelt = [(term, None)] if has_any(term, "|*=") else program.split_option(term)
            for name, value in spelt:
                if value is None and program.takes_value(name.partition("|")[0]):
                    value = next(terms, "*")
                options.append(name if value is None else f"{name}={value}")
        return options, words


team_pattern = functools.cache(TeamPattern)


def spellings_of(command: Command) -> tuple[list[str], list[str]]:
    """Its arguments as they are, and with `--tag=next` as two words."""
    words = command.words[1:]
    return words, [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]


def adds_a_target(command: Command, options: list[str]) -> bool:
    """A pattern that says `-n scratch` has said where, and covers no `--namespace` or `--context` beside it."""
    spellings = "|".join(option.partition("=")[0] for option in options)
    targets = [name for name in command.options if command.program.roles.get(name) == "target"]
    are_named = [either(spellings, name) for name in targets]
    return any(are_named) and not all(are_named)


def overrides(command: Command, options: list[str]) -> bool:
    """Whether a command gives one of a pattern's options another value too."""
    named = [option.partition("=")[0] for option in options]
    repeated = (option for option, name in zip(options, named) if len(command.values(name)) > named.count(name))
    return any("=" not in option or not has_option(command, option, either, each=True) for option in repeated)


def with_gaps(terms: list[str]) -> list[str]:
    return [one for term in terms for one in ("...", term)]


def fits_plainly(pattern: str, word: str) -> bool:
    """A wildcard covers neither an unknown value nor `cache/../db`."""
    if not is_known(word) or ".." in word.split("/"):
        return word in pattern.split("|")
    return either(pattern, word)


def fits_refspec(pattern: str, word: str) -> bool:
    """`feature/*` does not cover `feature/a:main`."""
    sides = [word] if ":" in pattern else word.split(":")
    return all(fits_plainly(pattern, side) for side in sides)
