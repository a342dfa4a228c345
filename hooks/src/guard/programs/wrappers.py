"""Handlers of programs that run other programs."""

from __future__ import annotations

import itertools
import re

from common.built_in_rules import BUILT_IN
from guard.catalogue.records import program_for, record_of
from guard.command import Command, all_operands
from guard.effects import Harm, Wrap
from guard.programs.children import run_line, run_words
from guard.programs.starts import hand_to, run_contents
from guard.programs.targets import values_set
from guard.shell.shell import Shell
from guard.text.paths import everything_in
from guard.text.values import FETCHED, PIPED, as_pattern, join, quote


def unknown_program(shell: Shell, command: Command) -> None:
    """Its name is not known. Where that came from, or what it is aimed at, may still speak against it."""
    trace = shell.trace
    if FETCHED in command.words[0]:
        trace.add(Harm(command, "download-run", "Runs text that it downloads or decodes."))
    elif not run_contents(shell, command) and PIPED in command.words[0]:
        trace.add(Harm(command, "unreadable"))
    run_known_rest(shell, command)
    for word in command.operands:
        path = everything_in(trace.file_named(command, word).named)
        if trace.world.is_vital(path) or (trace.world.holds_project(path) and command.has("-r", "-R")):
            trace.add(Harm(command, "unreadable"))


def run_known_rest(shell: Shell, command: Command) -> None:
    """As in `$SUDO docker push a` and `$PYTHON -m twine upload a`: a program with subcommands follows."""
    words = command.words[2:] if command.has("-m") else command.words[1:]
    if len(words) > 1 and record_of(words[0]):
        program = program_for(words[0], windows=command.site.windows)
        if program.subrecords or any(row.form and row.key in BUILT_IN for row in program.rows):
            run_words(shell, command, words)


def image(shell: Shell, command: Command) -> None:
    """An image is often named for its entry point."""
    if command.operands and command.inner:
        run_words(shell, command, [command.operands[-1].partition(":")[0], *command.inner])


def posix_shell(shell: Shell, command: Command) -> str:
    words = command.inner
    if command.has("-c") and words:
        shell.trace.add(Wrap(command))
        return run_line(shell, command, words[0], words[1:])
    if command.has("-s") or not words:
        return run_line(shell, command, command.site.stdin)
    return hand_to(shell, command, words)


def powershell(shell: Shell, command: Command) -> str:
    if command.has("-file") and command.inner:
        return hand_to(shell, command, command.inner)
    if command.inner in ([], ["-"]):
        return run_line(shell, command, command.site.stdin)
    return run_line(shell, command, " ".join(command.inner))


def start_process(shell: Shell, command: Command) -> str:
    """The arguments are joined, and the program splits them again."""
    words = list(filter(None, all_operands(command)))
    arguments = re.findall(r'(?:"[^"]*"|\S)+', " ".join(words[1:]))
    return run_words(shell, command, words[:1] + [word.replace('"', "") for word in arguments])


def split_string(shell: Shell, command: Command) -> str:
    """`env -S`"""
    return run_line(shell, command, f"{' '.join(command.inner[:1])} {join(command.inner[1:])}")


def xargs(shell: Shell, command: Command) -> str:
    """The command is run for each item, in place of its placeholder or after its words."""
    items = items_for(command)
    if not command.has("-I", "-J", "-i", "--replace"):
        words = [as_pattern(word) for one in items for word in one.split()]
        return run_words(shell, command, (command.inner or ["echo"]) + words, stdin="")
    holder = next(iter(command.values("-I", "-J", "-i", "--replace")), "{}")
    return "".join(run_words(shell, command, substitute(command.inner, holder, one), stdin="") for one in items)


def parallel(shell: Shell, command: Command) -> str:
    """Like xargs, with a shell line, and items that may follow `:::`."""
    words = list(itertools.takewhile(":::".__ne__, command.inner))
    items = [word for word in command.inner[len(words) :] if word != ":::"] or items_for(command)
    holder = next(iter(command.values("-I")), "{}")
    line = " ".join(words)
    if not line:
        return "".join(run_line(shell, command, one) for one in items)
    if holder not in line:
        line += f" {holder}"
    return "".join(run_line(shell, command, line.replace(holder, quote(one))) for one in items)


def items_for(command: Command) -> list[str]:
    lines = PIPED if command.has("@input") else command.site.stdin or PIPED
    return [as_pattern(line) for line in lines.split("\n") if line]


def substitute(words: list[str], holder: str, value: str) -> list[str]:
    return [type(value)(word.replace(holder, value)) if holder in word else word for word in words]


def hooks_off(shell: Shell, command: Command) -> None:
    if set(values_set(shell, command.says("off-variables"))) - {"0", "false"}:
        shell.trace.add(Harm(command, "hook-config"))


WRAPPERS_HANDLERS = (
    unknown_program, image, posix_shell, powershell, start_process, split_string, xargs, parallel, hooks_off,
)  # fmt: skip
