"""Carries out a program's record: notes what the command does, and returns what it prints."""

from __future__ import annotations

import itertools
from collections.abc import Callable

from common.built_in_rules import BUILT_IN
from guard.catalogue.words import SCRIPT_ENDINGS
from guard.command import Command, Site
from guard.effects import Aim, Harm, Read, Run
from guard.options import parse
from guard.programs.admin import ADMIN_HANDLERS, only_looks
from guard.programs.builtins import BUILTINS_HANDLERS
from guard.programs.children import run_inner, run_line
from guard.programs.cmd import CMD_HANDLERS
from guard.programs.cmdlets import CMDLETS_HANDLERS
from guard.programs.containers import CONTAINERS_HANDLERS
from guard.programs.databases import DATABASES_HANDLERS
from guard.programs.files import FILES_HANDLERS
from guard.programs.find import FIND_HANDLERS
from guard.programs.git import GIT_HANDLERS
from guard.programs.grep import GREP_HANDLERS
from guard.programs.languages import LANGUAGES_HANDLERS
from guard.programs.network import NETWORK_HANDLERS
from guard.programs.operands import use_files
from guard.programs.output import OUTPUT_HANDLERS, printed
from guard.programs.starts import run_file
from guard.programs.targets import aim, note_queries
from guard.programs.task_runners import TASK_RUNNERS_HANDLERS
from guard.programs.wrappers import WRAPPERS_HANDLERS
from guard.shell.shell import Shell
from guard.text.names import has_any
from guard.text.values import SOME_LINES
from guard.trace.trace import Trace

FAMILIES = (
    ADMIN_HANDLERS, BUILTINS_HANDLERS, CMD_HANDLERS, CMDLETS_HANDLERS, CONTAINERS_HANDLERS, DATABASES_HANDLERS,
    FILES_HANDLERS, FIND_HANDLERS, GIT_HANDLERS, GREP_HANDLERS, LANGUAGES_HANDLERS, NETWORK_HANDLERS, OUTPUT_HANDLERS,
    TASK_RUNNERS_HANDLERS, WRAPPERS_HANDLERS,
)  # fmt: skip
# A record may name any of these. One that returns None leaves the rest of the work to the interpreter.
HANDLERS: dict[str, Callable[[Shell, Command], str | None]] = {one.__name__: one for one in itertools.chain(*FAMILIES)}


def run_program(shell: Shell, words: list[str], site: Site, reader: Command | None) -> str:
    """With a `reader`, the first word is a file that this shell or interpreter was given."""
    commands = parse(words, site)
    output = ""
    for command in commands:
        shell.trace.add(Run(command))
        output += SOME_LINES if is_harmless(command) else interpret(shell, command)
    if reader or has_any(words[0], "/\\") or words[0].endswith(tuple(SCRIPT_ENDINGS)):
        output += run_file(shell, commands[0], reader)
    return output


def is_harmless(command: Command) -> bool:
    """Help, a dry run, or a subcommand that only renders."""
    is_dry_run = command.has("@dry-run") and not command.has("--no-dry-run")
    return is_dry_run or command.has("--help") or command.means("harmless")


def interpret(shell: Shell, command: Command) -> str:
    """Note all that the record says a command does, and return what it prints."""
    note_meanings(shell, command)
    for name in command.says("also"):
        HANDLERS[name](shell, command)
    output = "".join(run_line(shell, command, line) for line in lines_in_options(shell, command))
    for way in (*map(HANDLERS.__getitem__, command.says("handler")), run_inner):
        if (result := way(shell, command)) is not None:
            return output + result
    return output + printed(shell.trace, command, use_files(shell.trace, command))


def note_meanings(shell: Shell, command: Command) -> None:
    trace = shell.trace
    trace.effects += (Harm(command, rule) for rule in command.facts if rule in BUILT_IN)
    note_queries(trace, command, command.given("query"))
    note_files_used(trace, command)
    note_for_later(trace, command)
    if command.means("changes-target"):
        aim(shell, command)
    elif command.site.targets and not only_looks(command):
        trace.add(Aim(command, "production-change", list(command.site.targets)))


def note_files_used(trace: Trace, command: Command) -> None:
    """Where the value of such an option is a file, it is read, and not shown."""
    for word in command.values("@target", "@query-file", "@recipe-file", "@pattern-file"):
        files = trace.files_named(command, word)
        trace.effects += (Read(command, file) for file in files if trace.world.is_file(file.path))


def note_for_later(trace: Trace, command: Command) -> None:
    """What a command changes bears on those after it."""
    if command.means("edits-files") or command.means("unstages"):
        trace.journal.note_changes([Run(command)])
    trace.journal.has_checked |= command.means("checks-variables")
    trace.journal.has_staged |= command.means("stages")
    if command.means("commits"):
        trace.journal.committed_on.add(trace.journal.branch)
    if command.means("makes-folders"):
        parts = (part for word in command.words[1:] for part in word.split("/"))
        trace.journal.folders_made.update(part.removesuffix(".git") for part in parts)


def lines_in_options(shell: Shell, command: Command) -> list[str]:
    """The shell lines that a command is given in options, or in variables that this call exports."""
    variables = shell.exported.intersection(command.says("variables"))
    return command.given("shell") + [line for name in sorted(variables) for line in shell.lookup(name)]
