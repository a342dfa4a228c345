"""Reads a justfile into the recipes that some words would run."""

from __future__ import annotations

import itertools
import posixpath
import re
import sys
from collections.abc import Iterator

from common.tables import names
from guard.languages.code import QUOTES
from guard.tasks.recipes import Recipe, RecipeFile, Target, joined_lines
from guard.text.names import has_any
from guard.text.values import UNKNOWN

SYSTEMS = names("linux macos windows unix openbsd freebsd netbsd dragonfly android")
THIS_SYSTEM = {"win32": ["windows"], "darwin": ["macos", "unix"]}.get(sys.platform, ["linux", "unix"])


class Justfile(RecipeFile):
    VALUE = r"""'[^']*'|"[^"]*"|`[^`]*`|[\w-]*\([^()]*\)|[\w-]+"""
    ASSIGNMENT = r"(export |alias )?\s*([\w-]+)\s*:=\s*(.*)"
    HEADING = rf"@?([\w-]+)((?:\s+[+*$]*[\w-]+(?:=(?:{VALUE}))?)*)\s*:(?!=)([^#]*).*"

    def read_lines(self, path: str, text: str) -> Iterator[str]:
        target = Target(path)
        attributes = ""
        imports = []
        for number, line in joined_lines(text):
            if line[:1] in ("", " ", "\t"):
                target.lines += [(number, line)] if line.strip() else []
            elif line.startswith(("import ", "import? ")):
                imports.append(posixpath.join(posixpath.dirname(path), line.split()[-1].strip(QUOTES)))
            elif line.startswith("["):
                attributes += line
            elif not line.startswith("#"):
                systems = SYSTEMS.intersection(re.findall(r"(?<=[\[,]) *(\w+)", attributes))
                is_for_here = not systems or not systems.isdisjoint(THIS_SYSTEM)
                target = self.read_definition(path, line[:1000] if is_for_here else "")
                target.is_conditional = "confirm" in attributes
                attributes = ""
        return iter(imports)  # last, since the default recipe is this file's first

    def read_definition(self, path: str, line: str) -> Target:
        target = Target(path)
        if assignment := re.fullmatch(self.ASSIGNMENT, line):
            kind, name, value = assignment.groups()
            if kind == "alias ":
                self.variables[f"alias {name}"] = value.partition(" #")[0].strip()
            else:
                self.variables[name] = self.value(value, {})
            self.exported.update([name] if kind == "export " else ())
        elif heading := re.fullmatch(self.HEADING, line):
            self.rules[heading[1]] = target
            target.parameters = dict(re.findall(rf"([+*$]*[\w-]+)(?:=({self.VALUE}))?", heading[2]))
            target.needs = re.findall(r"\([^()]*\)|[\w-]+", heading[3])
        return target

    def value(self, expression: str, local: dict[str, str]) -> str:
        """Strings and variables, joined by `+` or `/`."""
        terms = re.findall(rf"{self.VALUE}|#.*|[^\s+]", expression)
        self.work.spend(100 * len(terms))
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
        while rest and (name := self.variables.get(f"alias {rest[0]}", rest[0])) in self.rules:
            parameters = self.rules[name].parameters
            count = len(rest) if has_any("".join(parameters), "+*") else len(parameters)
            yield from self.recipes_for([name], rest[1 : count + 1])
            rest = rest[count + 1 :]

    def recipes_for(self, chain: list[str], arguments: list[str]) -> Iterator[Recipe]:
        if chain[-1] not in self.rules or not self.is_due(chain, arguments):
            return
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
