"""What a program prints, and the handlers of those whose output tends to become a path or a command."""

from __future__ import annotations

import itertools
import posixpath
import re

from guard.command import Command, all_operands, outputs
from guard.limits import MAX_COMMANDS
from guard.programs.admin import prints_secret
from guard.shell.shell import Shell
from guard.text.names import has_any
from guard.text.values import (
    ENVIRONMENT,
    FETCHED,
    PACKED,
    SECRET,
    SOME_LINES,
    TOKEN,
    UNKNOWN,
    Glob,
    file_mark,
    file_numbers,
    is_wild,
    marks,
    unescape,
)
from guard.trace.trace import Trace
from guard.world.secret_names import is_secret_name


def printed(trace: Trace, command: Command, read: str) -> str:
    """What a program prints, given what it has read from files."""
    taken = "\n".join(filter(None, [read, command.site.stdin]))
    if command.means("sends"):  # a credential in a header or a login is being used, not sent away
        sent = "".join(set(command.words).difference(command.given("uses")))
        trace.send(taken + marks(sent, (SECRET, ENVIRONMENT)))
    if command.means("hides-input"):
        return SOME_LINES
    output = own_output(trace, command) + passed_on(taken, "".join(command.says("output")))
    for word in outputs(command)[:1]:
        if marks(output):
            trace.write(command, word, output)
            return SOME_LINES
    return output.removesuffix("\n") + "\n"


def passed_on(taken: str, flow: str) -> str:
    """What is left of a program's input in its output."""
    if flow == "same":
        return taken
    if flow == "some":  # some of `folder/*` is no longer all of it
        return taken.replace("/*\n", "/?*\n")
    if flow == "reshaped":
        return marks(taken) + "".join(map(file_mark, file_numbers(taken))) + UNKNOWN
    return marks(taken, (FETCHED, SECRET, PACKED, ENVIRONMENT)) + UNKNOWN


def own_output(trace: Trace, command: Command) -> str:
    if command.means("prints-environment"):
        return trace.learn(command, ENVIRONMENT)
    names_secret = command.means("prints-variables") and any(map(is_secret_name, command.operands))
    if names_secret or command.means("prints-token") or prints_secret(command):
        return trace.learn(command, TOKEN)
    return FETCHED if command.means("downloads") else ""


# The output of a few programs tends to become a path or a command.


def told(trace: Trace, command: Command, text: str) -> str:
    return trace.learn(command, text) if TOKEN in text else text


def echo(shell: Shell, command: Command) -> str:
    flags = list(itertools.takewhile(re.compile("-[-neErl]+").fullmatch, command.operands))
    text = " ".join(command.operands[len(flags) :]) + "\n"
    return told(shell.trace, command, unescape(text) if "e" in "".join(flags) else text)


def printf(shell: Shell, command: Command) -> str:
    """It repeats its format until the values run out."""
    template, *values = command.inner or [""]
    first, *others = re.split(r"%[-+ #\d.]*[a-zA-Z]", unescape(template))
    starts = range(0, max(len(values), 1), len(others)) if others else range(1)
    rounds = (itertools.zip_longest(values[at : at + len(others)], others, fillvalue="") for at in starts[:1000])
    text = "".join(first + "".join(map("".join, pairs)) for pairs in rounds)
    for variable in command.values("-v"):
        shell.set(variable, text)
        return ""
    return told(shell.trace, command, text)


def list_files(shell: Shell, command: Command) -> str:
    words = all_operands(command) or ["."]
    if command.site.windows:
        words = [path for word in with_filter(words) for path in child_items(command, word)]
    elif not command.means("lists-itself"):
        are_files = {word for word in words if shell.trace.world.is_file(shell.trace.locate(command, word))}
        words = [word if isinstance(word, Glob) or word in are_files else f"{word}/*" for word in words]
    return "".join(f"{word}\n" for word in words)


def with_filter(words: list[str]) -> list[str]:
    """A bare wildcard after one folder is a filter."""
    if len(words) == 2 and not is_wild(words[0]) and is_wild(words[1]) and not has_any(words[1], "/\\"):
        return ["/".join(words)]
    return words


def child_items(command: Command, word: str) -> list[str]:
    """To a cmdlet, a wildcard at the end of a path is one more filter, which `-Recurse` applies at any depth."""
    folder, name = posixpath.split(word.replace("\\", "/"))
    if not is_wild(name):
        folder, name = word, "*"
    if name == "*" and command.has("-exclude"):
        name = "?*"
    below = "/**" if command.means("recursive") else ""
    wanted = " ".join(command.given("include")).split() or [name]
    return [f"{folder or '.'}{below}/{one}" for one in wanted]


def mktemp(shell: Shell, command: Command) -> str:
    folder = shell.trace.world.temp
    if command.operands and not command.has("-t", "--tmpdir"):
        folder = posixpath.dirname(command.operands[0]) or "."
    name = f"{MAX_COMMANDS - shell.trace.commands.left}.tmp"
    shell.trace.journal.folders_made.add(name)
    return f"{next(iter(command.values('-p', '--tmpdir')), folder)}/{name}\n"


def constant(shell: Shell, command: Command) -> str:
    """What the record says that it prints, or a glob that stands for what it lists."""
    world, cwd = shell.trace.world, command.site.cwd
    known = {"cwd": cwd, "top": world.checkout(cwd) or UNKNOWN, "temp": world.temp, "user": shell.inherited("USER")}
    return "".join(command.says("prints")).format(**known) + "\n"


def joined_path(_shell: Shell, command: Command) -> str:
    return "/".join(all_operands(command) + command.inner) + "\n"


def path_part(shell: Shell, command: Command) -> str:
    """The `folder`, the `name` or the `whole` of a path."""
    if len(command.operands) != 1 or has_any(command.operands[0], "*?[" + UNKNOWN):
        return SOME_LINES
    folder, name = posixpath.split(command.operands[0].rstrip("/") or "/")
    parts = {"folder": folder or ".", "name": name, "whole": shell.trace.locate(command, command.operands[0])}
    return parts["".join(command.says("prints"))] + "\n"


OUTPUT_HANDLERS = (echo, printf, list_files, mktemp, constant, joined_path, path_part)
