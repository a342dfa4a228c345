"""A command, where it runs, and what its record says of it. None of these changes once it is made."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence

from common.types import Final
from guard.catalogue.records import ADDED_UP, LOOSENING, NO_PROGRAM, Program, Row
from guard.text.globs import either, follows, in_any_case
from guard.text.paths import absolute
from guard.text.values import UNKNOWN

CONDITION = "if "  # begins the fact that a branch in a script hangs on something unknown


class Script:
    """A file that a command starts, or an entry in one: a package script or a target."""

    def __init__(self, path: str, starter: Command, entry: str = "", arguments: Sequence[str] = ()) -> None:
        self.path, self.starter = path, starter
        self.entry, self.arguments = entry, arguments
        self.purpose = entry or posixpath.basename(path)  # the names that say what it is for

    def chain(self) -> list[Script]:
        """Itself, and each script on the way to it."""
        outer = self.starter.site.script
        return [self, *outer.chain()] if outer else [self]


class Site:
    """Where a command runs, and what it is fed. It never changes: `but` makes another."""

    cwd = UNKNOWN
    host = ""  # how another machine or a container is reached, as in `ssh build-1`
    targets: Sequence[str] = ()  # the names of all that lies on the way there
    exported: frozenset[str] = frozenset()  # the variables that this call gives it
    stdin = ""
    typed = ""  # the command before it was expanded
    captured = False  # its output becomes part of another command
    windows = False  # it is read by PowerShell or cmd
    facts: tuple[str, ...] = ()  # each file that a test on the way here found missing, and each unknown condition
    script: Script | None = None  # the file that holds the command, unless it was typed
    line = 0

    def but(self, **changes: object) -> Site:
        site = Site()
        site.__dict__ = self.__dict__ | changes
        return site

    def is_conditional(self) -> bool:
        return any(fact.startswith(CONDITION) for fact in self.facts)


class Arguments:
    """A program's words, sorted by what they are to it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.verbs: list[str] = []  # the subcommands
        self.options: dict[str, list[str]] = {}  # by name, and by "@role"
        self.operands: list[str] = []
        self.owners: dict[int, str] = {}  # for each operand that may be an unlisted option's value, that option
        self.dashes: int | None = None  # how many operands stand before `--`, if that is given
        self.inner: list[str] = []  # the words of the command that this one runs


class Command:
    """One reading of one program's words, and what the catalogue says of it. It never changes."""

    def __init__(self, words: list[str], site: Site, parsed: Arguments | None = None) -> None:
        parsed = parsed or Arguments(NO_PROGRAM)
        self.words: Final = words
        self.program: Final = parsed.program
        self.verbs: Final = tuple(parsed.verbs)
        self.operands: Final = list(parsed.operands)
        self.owners: Final = dict(parsed.owners)
        self.dashes: Final = parsed.dashes
        self.options: Final = {name: list(values) for name, values in parsed.options.items()}
        self.inner: Final = parsed.inner
        self.site: Final = site_after(self.given("chdir"), site)
        self.facts: Final = facts_about(self)

    def has(self, *options: str) -> bool:
        return not self.options.keys().isdisjoint(options)

    def values(self, *options: str) -> list[str]:
        return [value for name in options for value in self.options.get(name, ())]

    def given(self, role: str) -> list[str]:
        """The values of the options that have this role in the record."""
        return self.options.get(f"@{role}", [])

    def means(self, key: str) -> bool:
        return key in self.facts

    def says(self, key: str) -> list[str]:
        return self.facts.get(key, [])

    def around_dashes(self) -> tuple[list[str], list[str]]:
        """The operands before `--`, and those after it."""
        if self.dashes is None:
            return self.operands, []
        return self.operands[: self.dashes], self.operands[self.dashes :]


def site_after(folders: list[str], site: Site) -> Site:
    for folder in folders:
        site = site.but(cwd=absolute(folder, site.cwd))
    return site


def has_option(command: Command, term: str, fits: Callable[[str, str], bool] = in_any_case, each: bool = False) -> bool:
    """A term is `-x|--extra`, or that with `=value`, which one value must fit, or each."""
    spellings, equals, wanted = term.partition("=")
    given = [name for name in command.options if either(spellings, name)]
    if not equals or not given:
        return bool(given)
    fitting = [fits(wanted, value) for value in command.values(*given)]
    return any(fitting) and (all(fitting) or not each)


def applies_to(row: Row, command: Command) -> bool:
    terms = []
    for term in row.form:
        if term[0] not in "-!@":
            terms.append(term)
        elif term.startswith("!$"):
            if any(in_any_case(term[2:], name) for name in variables_named(command)):
                return False
        elif has_option(command, term.lstrip("!")) == (term[0] == "!"):
            return False
    return not terms or finds_form(row, terms, command)


def finds_form(row: Row, terms: list[str], command: Command) -> bool:
    verbs = command.verbs[row.depth :]
    if row.key in LOOSENING:
        return follows(terms, [word.lower() for word in (*verbs, *certain_operands(command))])
    optional = {place + len(verbs) for place in command.owners}
    return follows(terms, [word.lower() for word in (*verbs, *command.operands)], optional)


def facts_about(command: Command) -> dict[str, list[str]]:
    facts: dict[str, list[str]] = {}
    for row in command.program.rows:
        if row.form and not applies_to(row, command):
            continue
        earlier = facts.get(row.key, []) if row.key in ADDED_UP else []
        facts[row.key] = earlier + row.words
    return facts


def certain_operands(command: Command) -> list[str]:
    """An operand that may be an option's value is as good as unknown."""
    return [UNKNOWN if place in command.owners else word for place, word in enumerate(command.operands)]


def all_operands(command: Command) -> list[str]:
    """With those that are given as options, or that a cmdlet takes from its pipeline."""
    operands = command.given("first") + command.operands + command.given("last")
    if command.means("piped") and len(operands) < int(*command.says("piped")):
        return command.site.stdin.splitlines() + operands
    return operands


def outputs(command: Command) -> list[str]:
    return [word for word in command.given("writes") if word != "-"]


def variables_named(command: Command) -> list[str]:
    return re.findall(r"\$\{?(?:env:)?(\w+)", command.site.typed)
