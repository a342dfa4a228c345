"""Handlers of PowerShell's values, filters and drives."""

from __future__ import annotations

import fnmatch
import re

from common.tables import names
from guard.command import Command, all_operands
from guard.programs.operands import use_files
from guard.programs.output import child_items, joined_path, told
from guard.shell.shell import Shell
from guard.shell.variables import knowing
from guard.syntax.powershell import OPERATOR
from guard.text.values import ENVIRONMENT, SOME_LINES, TOKEN, is_wild, marks
from guard.world.secret_names import is_secret_name
from guard.world.secrets import secret_variables

TESTS = names("-eq -ne -gt -ge -lt -le -like -notlike -match -notmatch -contains -in -is -and -or -not !")
NAME_TEST = r"""(?i)\b(?:name|(extension))\s+-[ci]?(?:eq|like|in)\s+@?\(?((?:\s*(?:'[^']*'|"[^"$]*"|[\w.*]+),?)+)"""


def expression(shell: Shell, command: Command) -> str:
    """Strings are added up. Of what any other operator makes, only its origin is known."""
    text = "".join(f"{word}\n" for word in command.operands).replace(f"\n{OPERATOR}+\n", "")
    operators = {word.removeprefix(OPERATOR) for word in text.split("\n") if word.startswith(OPERATOR)}
    if not operators:
        return told(shell.trace, command, text)
    if operators <= TESTS:  # of one value they print true or false, and of many lines those that pass
        text = text.replace(TOKEN, "")
    return told(shell.trace, command, marks(text) + SOME_LINES)


def for_each(shell: Shell, command: Command) -> str:
    """Its block has run by now, and what that printed are its words. A property's name stands for the item."""
    if command.site.stdin and "{" not in command.site.typed:
        return command.site.stdin
    return told(shell.trace, command, "".join(f"{word}\n" for word in command.operands))


def where(shell: Shell, command: Command) -> str | None:
    """A test of the name narrows a listing."""
    tests = [re.search(NAME_TEST, part) for part in re.split(r"(?i)\s-x?or\s", command.site.typed)]
    if not all(tests) or re.search(r"(?i)!|-not\b", command.site.typed):
        return None
    wanted = ["*" * bool(test[1]) + name.strip(" '\"") for test in tests if test for name in test[2].split(",")]
    if ENVIRONMENT in command.site.stdin:
        return None if names_secret_variable(shell, wanted) else SOME_LINES
    lines = command.site.stdin.splitlines()
    return "".join(f"{line[:-1]}{name}\n" if line.endswith("/*") else f"{line}\n" for line in lines for name in wanted)


def names_secret_variable(shell: Shell, globs: list[str]) -> bool:
    known = secret_variables(shell.trace.world).replace("=", "").split()
    return any(is_secret_name(glob.strip("*")) or fnmatch.filter(known, glob) for glob in map(str.upper, globs))


def environment_drive(shell: Shell, command: Command) -> str | None:
    """`Env:NAME` is a variable."""
    globs = [word[4:].strip("/\\") or "*" for word in all_operands(command) if word.lower().startswith("env:")]
    if not globs:
        return None
    if not names_secret_variable(shell, globs):
        return SOME_LINES
    return shell.trace.learn(command, ENVIRONMENT if is_wild("".join(globs)) else TOKEN) + "\n"


def remove_filtered(shell: Shell, command: Command) -> str:
    for word in all_operands(command):
        for path in child_items(command, word):
            shell.trace.delete(command, path, tree=command.means("recursive"))
    return ""


def test_path(shell: Shell, command: Command) -> str:
    """Where it fails, the file is known to be missing."""
    for word in all_operands(command)[:1]:
        shell.resume(*shell.forked(shell.state, knowing(shell.state, shell.trace.locate(command, word))))
    return SOME_LINES


def robocopy(shell: Shell, command: Command) -> str:
    """It copies what one folder holds, or the files named after the two, into another."""
    if len(command.operands) < 2:
        return SOME_LINES
    source, target, *files = command.operands
    if command.has("-xd", "-xf"):  # the names that follow are left out
        files = []
    for name in files or ["*"]:
        shell.trace.change(command, f"{target}/{name}", "create")
        if command.means("mirrors"):
            shell.trace.delete(command, f"{target}/{name}", tree=True)
        if command.means("moves"):
            shell.trace.delete(command, f"{source}/{name}", "move", tree=True)
    return SOME_LINES


def new_item(shell: Shell, command: Command) -> str | None:
    """It prints what it makes."""
    use_files(shell.trace, command)
    return joined_path(shell, command)


CMDLETS_HANDLERS = (
    expression, for_each, where, environment_drive, remove_filtered, test_path, robocopy, new_item,
)  # fmt: skip
