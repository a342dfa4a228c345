"""Reads a justfile into the recipes that some words would run."""

from __future__ import annotations

import itertools
import posixpath
import re
import sys
from collections.abc import Callable, Iterator

from guard.languages.code import QUOTES
from guard.limits import MAX_LOSSES, MAX_MATCHES, MAX_NESTING
from guard.tasks.recipes import Recipe, Target, joined_lines
from guard.text.names import has_any
from guard.text.values import UNKNOWN


class Justfile:
    VALUE = r"""'[^']*'|"[^"]*"|`[^`]*`|[\w-]*\([^()]*\)|[\w-]+"""
    ASSIGNMENT = r"(export |alias )?\s*([\w-]+)\s*:=\s*(.*)"
    HEADING = rf"@?([\w-]+)((?:\s+[+*$]*[\w-]+(?:=(?:{VALUE}))?)*)\s*:(?!=)([^#]*).*"

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.rules: dict[str, Target] = {}
        self.variables: dict[str, str] = {}
        self.exported: list[str] = []
        self.aliases: dict[str, str] = {}
        self.files_read: set[str] = set()
        self.done: set[str] = set()

    def read(self, word: str, open_files: Callable[[str], list[tuple[str, str]]]) -> None:
        for path, text in open_files(word) if len(self.files_read) < MAX_LOSSES else ():
            if path not in self.files_read:
                self.files_read.add(path)
                for included in list(self.read_lines(path, text)):
                    self.read(posixpath.join(posixpath.dirname(path), included), open_files)

    def read_lines(self, path: str, text: str) -> Iterator[str]:
        """Yields the files that they import."""
        target = Target(path)
        attributes = ""
        for number, line in joined_lines(text):
            if line[:1] in ("", " ", "\t"):
                target.lines += [(number, line)] if line.strip() else []
            elif line.startswith(("import ", "import? ")):
                yield line.split()[-1].strip(QUOTES)
            elif line.startswith("["):
                attributes += line
            elif not line.startswith("#"):
                is_for_here = ("windows" in attributes) <= (sys.platform == "win32" or "nix" in attributes)
                target = self.read_definition(path, line[:1000] if is_for_here else "")
                target.is_conditional = "confirm" in attributes
                attributes = ""

    def read_definition(self, path: str, line: str) -> Target:
        target = Target(path)
        if assignment := re.fullmatch(self.ASSIGNMENT, line):
            kind, name, value = assignment.groups()
            table = self.aliases if kind == "alias " else self.variables
            table[name] = value.partition(" #")[0].strip() if table is self.aliases else self.value(value, {})
            self.exported += [name] if kind == "export " else []
        elif heading := re.fullmatch(self.HEADING, line):
            self.rules[heading[1]] = target
            target.parameters = dict(re.findall(rf"([+*$]*[\w-]+)(?:=({self.VALUE}))?", heading[2]))
            target.needs = re.findall(r"\([^()]*\)|[\w-]+", heading[3])
        return target

    def value(self, expression: str, local: dict[str, str]) -> str:
        """Strings and variables, joined by `+` or `/`."""
        terms = re.findall(rf"{self.VALUE}|#.*|[^\s+]", expression)
        if "if" in terms:
            return UNKNOWN
        return "".join(self.term(term, local) for term in terms if term[0] != "#")[:4096]

    def term(self, term: str, local: dict[str, str]) -> str:
        if term[0] == "`":
            return f"$({term.strip('`')})"
        if term[0] in QUOTES or term == "/":
            return term.strip(QUOTES)
        if (term.startswith("env") and "," in term) or term.startswith("require("):  # its default, or that program
            return term.replace("(", ",").rpartition(",")[2].strip(" )" + QUOTES)
        known = {"justfile_directory()": self.folder, "home_directory()": "$HOME", "just_executable()": "just"}
        return (known | self.variables | local).get(term, UNKNOWN)

    def recipes(self, words: list[str]) -> Iterator[Recipe]:
        """Settings come first. Then each recipe takes as many words as it has parameters."""
        settings = list(itertools.takewhile(lambda word: "=" in word, words))
        self.variables.update(word.partition("=")[::2] for word in settings)
        rest = words[len(settings) :] or list(self.rules)[:1]
        while rest and (name := self.aliases.get(rest[0], rest[0])) in self.rules:
            parameters = self.rules[name].parameters
            count = len(rest) if has_any("".join(parameters), "+*") else len(parameters)
            yield from self.recipes_for([name], rest[1 : count + 1])
            rest = rest[count + 1 :]

    def recipes_for(self, chain: list[str], arguments: list[str]) -> Iterator[Recipe]:
        key = " ".join([chain[-1], *arguments])
        if chain[-1] not in self.rules or key in self.done or len(chain) > MAX_NESTING or len(self.done) > MAX_MATCHES:
            return
        self.done.add(key)
        target = self.rules[chain[-1]]
        local = self.bound(target, arguments)
        for need in target.needs:
            name, *given = re.findall(self.VALUE, need.strip("()")) or [""]
            yield from self.recipes_for([*chain, name], [self.term(term, local) for term in given])
        if target.lines:
            yield self.recipe(target, chain, local, arguments)

    def bound(self, target: Target, arguments: list[str]) -> dict[str, str]:
        local = {}
        for place, (name, default) in enumerate(target.parameters.items()):
            given = arguments[place:] if name[0] in "+*" else arguments[place : place + 1]
            local[name.lstrip("+*$")] = " ".join(given) or self.value(default, {})
        return local

    def recipe(self, target: Target, chain: list[str], local: dict[str, str], arguments: list[str]) -> Recipe:
        first = target.lines[0][1]
        indent = first[: len(first) - len(first.lstrip())]
        field = re.compile(r"\{\{([^{}]*)\}\}")
        lines = [(at, field.sub(lambda match: self.value(match[1], local), text)) for at, text in target.lines]
        recipe = Recipe(target, chain, lines, one_shell=False)
        if first.lstrip().startswith("#!"):  # a script of its own
            recipe.steps = [(lines[0][0], "\n".join(text.removeprefix(indent) for _, text in lines))]
        recipe.variables = {name: self.variables[name] for name in self.exported} | local
        recipe.arguments = arguments
        return recipe
