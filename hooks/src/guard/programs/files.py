"""Handlers of programs that copy, move and pack files."""

from __future__ import annotations

from collections.abc import Iterator

from guard.command import Command, all_operands
from guard.programs.operands import copy_files, use_files
from guard.shell.shell import Shell
from guard.text.values import SOME_LINES, marks
from guard.trace.trace import Trace


def copy(shell: Shell, command: Command) -> str:
    """The last operand is the target. If it may be an option's value, so may the one before it be."""
    operands = all_operands(command)
    for last in reversed(range(len(operands))):
        copy_files(shell.trace, command, operands[:last], operands[last], moves=command.means("moves"))
        if last not in command.owners or command.has("@last"):
            break
    return SOME_LINES


def dd(shell: Shell, command: Command) -> str:
    given = dict(word.partition("=")[::2] for word in command.operands)
    text = shell.trace.read(command, given["if"]) if "if" in given else command.site.stdin
    if "of" not in given:
        return text
    shell.trace.write(command, given["of"], text)
    return ""


def tar(shell: Shell, command: Command) -> str | None:
    """`tar czf` needs no dash."""
    trace = shell.trace
    if command.words[1:2] == command.operands[:1] and command.operands:
        return shell.run_program(shell, [command.words[0], *spelt_out(command)], command.site, None)
    archives = [word for word in command.values("-f", "--file") if word != "-"]
    if command.has("-x", "--extract", "--get"):
        return extract(trace, command, archives)
    if not command.has("-c", "--create", "-r", "--append", "-u", "--update"):
        return SOME_LINES
    text = marks(use_files(trace, command))
    for word in archives:
        trace.write(command, word, text)
    return SOME_LINES if archives else text + SOME_LINES


def extract(trace: Trace, command: Command, archives: list[str]) -> str:
    """The operands are the members that are wanted."""
    packed = "".join(trace.read(command, word) for word in archives)
    if command.has("-O", "--to-stdout"):
        return packed + "".join(trace.read(command, word) for word in command.operands)
    trace.change(command, ".", "create")
    for word in command.operands:
        trace.change(command, word, "create" if command.means("keeps-existing") else "replace")
    return ""


def spelt_out(command: Command) -> Iterator[str]:
    """The old style's letters as options, each followed by its value."""
    rest = iter(command.words[2:])
    for letter in command.words[1]:
        yield f"-{letter}"
        if command.program.takes_value(f"-{letter}"):
            yield next(rest, "")
    yield from rest


FILES_HANDLERS = (copy, dd, tar)
