"""The handler of grep and its kin."""

from __future__ import annotations

import posixpath
import re

from guard.command import Command
from guard.effects import Search
from guard.programs.operands import operand_roles, read_file
from guard.programs.output import printed
from guard.shell.shell import Shell
from guard.text.globs import expand_braces
from guard.text.values import ENVIRONMENT, SOME_LINES
from guard.trace.trace import Trace
from guard.world.secrets import secret_variables


def grep(shell: Shell, command: Command) -> str:
    trace = shell.trace
    search = search_of(command)
    words = [word for role, word in operand_roles(command) if role != "script"]
    if not words and command.means("recursive") and not command.site.stdin:
        words = ["."]
    read = "".join(search_one(trace, command, word, search) for word in words)
    if ENVIRONMENT in command.site.stdin and not search.hits(secret_variables(trace.world)):
        return SOME_LINES
    return printed(trace, command, read)


def search_one(trace: Trace, command: Command, word: str, search: Search) -> str:
    if command.means("recursive") or "/**/" in word:
        return trace.search(command, word, search)
    return read_file(trace, command, "read", word)


def search_of(command: Command) -> Search:
    patterns = command.given("pattern") or command.operands[:1]
    patterns = [python_regex(pattern, *command.says("regex")) for pattern in patterns]
    search = Search(["."] if command.means("any-line") else patterns, ignore_case=command.means("ignores-case"))
    search.wanted, search.unwanted = name_globs(command.given("include"))
    search.unwanted += command.given("exclude")
    search.skips = command.says("skips")
    return search


def name_globs(given: list[str]) -> tuple[list[str], list[str]]:
    """The globs that a file's name must fit, and those, marked `!`, that it must not."""
    globs = [glob for text in given for glob in expand_braces(text.removesuffix("/**")) if glob.strip("*")]
    wanted = [posixpath.basename(glob) for glob in globs if glob[0] != "!"]
    return wanted, [posixpath.basename(glob[1:]) for glob in globs if glob[0] == "!"]


def python_regex(pattern: str, dialect: str) -> str:
    """grep's regexes are near enough to Python's. In a basic one, a backslash gives an operator its meaning."""
    if dialect == "fixed":
        return re.escape(pattern)
    if "[:" in pattern:
        pattern = re.sub(r"\[[^\[\]]*(?:\[:\w+:\][^\[\]]*)+\]", ".", pattern)
    if dialect == "basic":
        for char in "|(){}+?":
            pattern = char.join(piece.replace(char, "\\" + char) for piece in pattern.split("\\" + char))
    return pattern.replace(r"\<", "").replace(r"\>", "")


GREP_HANDLERS = (grep,)
