"""Reads a Makefile into the recipes that some goals would run."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from guard.limits import MAX_NESTING, MAX_SCRIPT_BYTES
from guard.tasks.recipes import Recipe, RecipeFile, Target, joined_lines
from guard.text.globs import wildcard
from guard.text.names import has_any
from guard.text.values import UNKNOWN, is_known
from guard.world.disk import Disk
from guard.world.secret_names import is_secret_name


class MakeVariables(RecipeFile):
    """Plain variables, and the few functions that recipes are built of. Any other is not known."""

    given: dict[str, str]  # those on the command line win
    environment: dict[str, str]
    undefined = ""  # what an undefined variable counts as

    def assign(self, name: str, operator: str, value: str) -> None:
        if operator == "?=" and (name in self.variables or name in self.environment):
            return
        if operator == "!=":
            value = f"$(shell {value})"
        elif operator == "+=":
            value = f"{self.variables.get(name, '')} {value}"
        elif operator != "?=" and f"({name})" in value:  # it builds on its earlier value
            value = value.replace(f"$({name})", self.variables.get(name, UNKNOWN))
        self.variables[name] = value[:MAX_SCRIPT_BYTES]

    def expand(self, text: str, local: dict[str, str], depth: int = 0) -> str:
        self.work.spend(len(text) + 20)
        if depth > MAX_NESTING:
            return UNKNOWN
        pieces = []
        at = 0
        while (start := text.find("$", at)) >= 0:
            pieces.append(text[at:start])
            at = reference_end(text, start)
            reference = text[start + 1 : at]
            inner = reference[1:-1] if len(reference) > 1 else reference
            value = "$" if reference == "$" else self.value(inner, local, depth + 1)
            pieces.append(value or UNKNOWN * text.startswith("/", at))  # an empty folder is more likely set elsewhere
        return "".join(pieces) + text[at:]

    def value(self, reference: str, local: dict[str, str], depth: int) -> str:
        function, space, rest = reference.partition(" ")
        if space and function.isalpha():
            return self.result(function, split_arguments(rest), local, depth)
        name = self.expand(reference, local, depth)
        for table in (self.given, local, self.variables):
            if name in table:
                return self.expand(table[name], local, depth)
        if name == "HOME" or is_secret_name(name):
            return f"${{{name}}}"  # the shell knows it better
        return UNKNOWN if ":" in name else self.environment.get(name, self.undefined)

    def result(self, function: str, arguments: list[str], local: dict[str, str], depth: int) -> str:
        first = self.expand(arguments[0], local, depth).strip()
        if function == "shell":
            return f"$({self.expand(','.join(arguments), local, depth)})"
        if function == "call":
            given = {str(place): self.expand(text, local, depth) for place, text in enumerate(arguments[1:], 1)}
            return self.value(first, local | given, depth)
        if function == "foreach" and len(arguments) == 3:
            items = self.expand(arguments[1], local, depth).split()
            return " ".join(self.expand(arguments[2], local | {first: one}, depth) for one in items)
        if function == "wildcard" and is_known(first):
            found = (path for glob in first.split() for path in self.find(glob) if Disk.exists(path))
            return " ".join(path.removeprefix(f"{self.folder}/") for path in found)
        return first if function in ("strip", "sort", "abspath", "realpath") else UNKNOWN


def reference_end(text: str, start: int) -> int:
    """Where the `$x`, `$(...)` or `${...}` that starts here ends."""
    opener = text[start + 1 : start + 2]
    if opener not in ("(", "{"):
        return start + 2
    level = 0
    for bracket in re.compile(r"[()]" if opener == "(" else r"[{}]").finditer(text, start):
        level += 1 if bracket[0] == opener else -1
        if not level:
            return bracket.end()
    return len(text)


def split_arguments(text: str) -> list[str]:
    """At the commas that no bracket holds."""
    arguments: list[list[str]] = [[]]
    level = 0
    for piece in text.split(","):
        arguments[-1].append(piece)
        level += piece.count("(") - piece.count(")")
        if level <= 0:
            arguments.append([])
    return [",".join(pieces) for pieces in arguments if pieces]


class Makefile(MakeVariables):
    ASSIGNMENT = r"((?:export |override )*) *([^\s:#=]+?)\s*(:{0,3}=|[?+!]=)\s*(.*)"

    def start(self, given: dict[str, str], environment: dict[str, str]) -> None:
        self.given, self.environment = given, environment
        self.variables = {"MAKE": "make", "CURDIR": self.folder, "PWD": self.folder, "RM": "rm -f"}
        self.exported = set(given)
        self.conditions: list[list[bool | None]] = []  # for each open `if`, whether each branch so far is taken
        self.current: list[Target] = []  # those that the next line of a recipe belongs to

    def read_lines(self, path: str, text: str) -> Iterator[str]:
        if not text:
            self.undefined = UNKNOWN  # it may well define them
        lines = joined_lines(text)
        for number, line in lines:
            yield from self.read_line(path, number, line, lines)

    def read_line(self, path: str, number: int, line: str, rest: Iterator[tuple[int, str]]) -> list[str]:
        """Returns the files that the line includes."""
        if line.startswith("\t") and self.current:
            self.add_step(path, number, line[1:])
            return []
        line = line.partition("#")[0].strip()
        word, _, text = line.replace("\t", " ").partition(" ")
        if word in ("ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"):
            self.read_condition(word, text.strip())
        elif word == "define":
            body = itertools.takewhile(lambda one: one.strip() != "endef", (one for _, one in rest))
            self.variables[text.strip(" :=")] = "\n".join(one.lstrip("@-\t ") for one in body)
        elif self.is_skipped():
            return []
        elif word in ("include", "-include", "sinclude"):
            return self.expand(text, {}).split()
        elif line:
            self.read_definition(path, number, line)
        return []

    def is_skipped(self) -> bool:
        return any(branches[-1] is False for branches in self.conditions)

    def read_condition(self, word: str, text: str) -> None:
        if word == "endif":
            del self.conditions[-1:]
        elif word != "else":
            self.conditions.append([self.holds(word, text)])
        elif self.conditions:
            earlier = self.conditions[-1]
            holds = self.holds(*text.partition(" ")[::2]) if text else True
            earlier.append(False if True in earlier else None if holds and None in earlier else holds)

    def holds(self, test: str, text: str) -> bool | None:
        """None where it can't be known."""
        sides = [f"$({text})", ""] if test.endswith("def") else split_arguments(text[1:-1])
        values = [self.expand(side, {}).strip() for side in sides]
        if len(values) != 2 or has_any("".join(values), "$" + UNKNOWN):
            return None
        return (values[0] == values[1]) == (test in ("ifeq", "ifndef"))

    def read_definition(self, path: str, number: int, line: str) -> None:
        self.current = []
        if assignment := re.fullmatch(self.ASSIGNMENT, line):
            self.assign(*assignment.groups()[1:])
            self.exported.update([assignment[2]] if "export" in assignment[1] else ())
        elif line.startswith("export "):
            self.exported.update(line.split()[1:])
        elif ":" in line:
            self.read_rule(path, number, line)

    def read_rule(self, path: str, number: int, line: str) -> None:
        head, _, step = line.partition(";")
        goals, _, needs = head.partition(":")
        own = re.fullmatch(self.ASSIGNMENT, needs.strip())
        for name in self.expand(goals, {}).split():
            target = self.rules.setdefault(name, Target(path))
            self.current.append(target)
            if own:
                target.parameters[own[2]] = own[4]
                self.exported.update([own[2]] if "export" in own[1] else ())
            else:
                target.needs.append(needs.lstrip(":"))
        if step:
            self.add_step(path, number, step)

    def add_step(self, path: str, number: int, text: str) -> None:
        self.work.spend(10 * len(self.current))
        for target in () if self.is_skipped() else self.current:
            target.path = path
            target.lines.append((number, text))
            target.is_conditional |= any(branches[-1] is None for branches in self.conditions)

    def recipes(self, words: list[str]) -> Iterator[Recipe]:
        first = next((name for name in self.rules if not has_any(name[0], ".%")), "")
        goals = [word for word in words if "=" not in word]
        self.variables["MAKECMDGOALS"] = " ".join(goals)
        for goal in goals or self.expand(self.variables.get(".DEFAULT_GOAL", first), {}).split():
            yield from self.recipes_for([goal], {})

    def recipes_for(self, chain: list[str], inherited: dict[str, str]) -> Iterator[Recipe]:
        name = chain[-1]
        for target, stem in self.targets_for(name) if self.is_due(chain) else ():
            local = inherited | target.parameters
            needs = self.expand(" ".join(target.needs), local).replace("%", stem).replace("|", " ").split()
            for need in needs:
                yield from self.recipes_for([*chain, need], local)
            if target.lines:
                automatic = {"@": name, "*": stem, "<": "".join(needs[:1]), "^": " ".join(needs)}
                yield self.recipe(target, chain, local | automatic)

    def targets_for(self, name: str) -> list[tuple[Target, str]]:
        """Its own rule and, if that has no lines, the first pattern rule that fits. Each with what `%` stands for."""
        found = [(self.rules[name], "")] if name in self.rules else []
        if found and found[0][0].lines:
            return found
        self.work.spend(len(self.rules) // 10)
        for pattern in (pattern for pattern in self.rules if "%" in pattern and (pattern != "%" or not found)):
            start, _, end = pattern.partition("%")
            if wildcard(f"{start}*{end}", name):
                return [*found, (self.rules[pattern], name.removeprefix(start).removesuffix(end))]
        return found

    def recipe(self, target: Target, chain: list[str], local: dict[str, str]) -> Recipe:
        lines = [(number, self.expand(text, local)) for number, text in target.lines]
        recipe = Recipe(target, chain, lines, one_shell=".ONESHELL" in self.rules)
        recipe.variables = {name: self.value(name, local, 0) for name in sorted(self.exported)}
        return recipe
