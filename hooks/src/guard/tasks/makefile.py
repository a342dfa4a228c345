"""Reads a Makefile into the recipes that some goals would run."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator

from guard.limits import MAX_LOSSES, MAX_MAKE_CHARS, MAX_MATCHES, MAX_NESTING, MAX_SCRIPT_BYTES, Budget
from guard.tasks.recipes import Recipe, Target, joined_lines
from guard.text.globs import either, wildcard
from guard.text.names import has_any
from guard.text.values import UNKNOWN, is_known
from guard.world.secret_names import is_secret_name


class MakeVariables:
    """Plain variables, and the few functions that recipes are built of. Any other is not known."""

    def __init__(self, given: dict[str, str], environment: dict[str, str], folder: str) -> None:
        self.given = given  # those on the command line win
        self.environment = environment
        self.variables = {"MAKE": "make", "CURDIR": folder, "PWD": folder, "RM": "rm -f"}
        self.undefined = ""  # what an undefined variable counts as
        self.work = Budget(MAX_MAKE_CHARS, "characters in its variables")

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
        if "$" not in text:
            return text
        self.work.left -= len(text) + 20  # past the limit, plain lines are still judged
        if self.work.left < 0 or depth > MAX_NESTING:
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
        name, _, change = self.expand(reference, local, depth).partition(":")
        if "=" in change:
            pattern, _, replacement = change.partition("=")
            return substituted(pattern, replacement, self.value(name, local, depth))
        for table in (self.given, local, self.variables):
            if name in table:
                return self.expand(table[name], local, depth)
        if name == "HOME" or is_secret_name(name):
            return f"${{{name}}}"  # the shell knows it better
        return self.environment.get(name, self.undefined)

    def result(self, function: str, arguments: list[str], local: dict[str, str], depth: int) -> str:
        first = self.expand(arguments[0], local, depth).strip()
        if function == "shell":
            return f"$({self.expand(','.join(arguments), local, depth)})"
        if function == "call":
            given = {str(place): self.expand(text, local, depth) for place, text in enumerate(arguments[1:], 1)}
            return self.value(first, local | given, depth)
        if function == "if" and is_known(first):
            return self.expand([*arguments, "", ""][1 if first else 2], local, depth)
        if function == "foreach" and len(arguments) == 3:
            items = self.expand(arguments[1], local, depth).split()
            return " ".join(self.expand(arguments[2], local | {first: one}, depth) for one in items)
        return text_function(function, [self.expand(text, local, depth).strip() for text in arguments])


def text_function(function: str, arguments: list[str]) -> str:
    first, second, third, *_ = (*arguments, "", "")
    results: dict[str, Callable[[], str]] = {
        "strip": lambda: first,
        "abspath": lambda: first,
        "realpath": lambda: first,
        "or": lambda: next(filter(None, arguments), ""),
        "filter": lambda: " ".join(
            word for word in second.split() if either(first.replace(" ", "|").replace("%", "*"), word)
        ),
        "addprefix": lambda: substituted("%", f"{first}%", second),
        "patsubst": lambda: substituted(first, second, third),
    }
    return results[function]() if function in results and is_known("".join(arguments)) else UNKNOWN


def substituted(pattern: str, replacement: str, words: str) -> str:
    """With no `%`, the pattern is an ending."""
    if "%" not in pattern:
        return substituted(f"%{pattern}", f"%{replacement}", words)
    start, _, end = pattern.partition("%")
    stems = {
        word: word.removeprefix(start).removesuffix(end) for word in words.split() if wildcard(f"{start}*{end}", word)
    }
    return " ".join(replacement.replace("%", stems[word], 1) if word in stems else word for word in words.split())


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

    def __init__(self, given: dict[str, str], environment: dict[str, str], folder: str) -> None:
        super().__init__(given, environment, folder)
        self.rules: dict[str, Target] = {}
        self.exported = set(given)
        self.files_read: set[str] = set()
        self.conditions: list[list[bool | None]] = []  # for each open `if`, whether each branch so far is taken
        self.current: list[Target] = []  # those that the next line of a recipe belongs to

    def read(self, word: str, open_files: Callable[[str], list[tuple[str, str]]]) -> None:
        for path, text in open_files(word) if len(self.files_read) < MAX_LOSSES else ():
            if not text:
                self.undefined = UNKNOWN  # it may well define them
            if path not in self.files_read:
                self.files_read.add(path)
                lines = joined_lines(text)
                for number, line in lines:
                    for included in self.read_line(path, number, line, lines):
                        self.read(included, open_files)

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
        for name in self.expand(goals, {}).split()[:MAX_LOSSES]:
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
        for target in () if self.is_skipped() else self.current:
            target.path = path
            target.lines.append((number, text))
            target.is_conditional |= any(branches[-1] is None for branches in self.conditions)

    def recipes(self, goals: list[str]) -> Iterator[Recipe]:
        """In the order in which make would run them."""
        first = next((name for name in self.rules if not has_any(name[0], ".%")), "")
        self.variables["MAKECMDGOALS"] = " ".join(goals)
        done: set[str] = set()
        for goal in goals or self.expand(self.variables.get(".DEFAULT_GOAL", first), {}).split():
            yield from self.recipes_for([goal], {}, done)

    def recipes_for(self, chain: list[str], inherited: dict[str, str], done: set[str]) -> Iterator[Recipe]:
        name = chain[-1]
        if name in done or len(chain) > MAX_NESTING or len(done) > MAX_MATCHES:
            return
        done.add(name)
        for target, stem in self.targets_for(name):
            local = inherited | target.parameters
            needs = self.expand(" ".join(target.needs), local).replace("%", stem).replace("|", " ").split()
            for need in needs:
                yield from self.recipes_for([*chain, need], local, done)
            if target.lines:
                automatic = {"@": name, "*": stem, "<": "".join(needs[:1]), "^": " ".join(needs)}
                yield self.recipe(target, chain, local | automatic)

    def targets_for(self, name: str) -> list[tuple[Target, str]]:
        """Its own rule and, if that has no lines, the first pattern rule that fits. Each with what `%` stands for."""
        found = [(self.rules[name], "")] if name in self.rules else []
        if found and found[0][0].lines:
            return found
        for pattern in (pattern for pattern in self.rules if "%" in pattern and (pattern != "%" or not found)):
            start, _, end = pattern.partition("%")
            if wildcard(f"{start}*{end}", name):
                return [*found, (self.rules[pattern], name.removeprefix(start).removesuffix(end))]
        return found

    def recipe(self, target: Target, chain: list[str], local: dict[str, str]) -> Recipe:
        lines = [(number, self.expand(text, local)) for number, text in target.lines]
        recipe = Recipe(target, chain, lines, one_shell=".ONESHELL" in self.rules)
        recipe.variables = {name: self.value(name, local, 0) for name in sorted(self.exported)[:MAX_LOSSES]}
        return recipe
