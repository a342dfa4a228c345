"""What the calls in a program do."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from guard.command import CONDITION, Command, Site
from guard.effects import Harm, Quote
from guard.languages.code import Call, CodeReader, runs_foreign_code
from guard.limits import UnreadableError
from guard.programs.children import run_line
from guard.programs.network import note_deletes
from guard.programs.operands import copy_files, use_file
from guard.programs.targets import note_queries
from guard.shell.shell import Shell
from guard.syntax.bash import ShellReader
from guard.text.values import SOME_LINES, UNKNOWN, join, marks
from guard.world.world import World


def is_shell_line(text: str) -> bool:
    try:
        ShellReader(text).statements([])
    except UnreadableError:
        return False
    return True


def run_code(shell: Shell, reader: Command, code: str, arguments: Sequence[str] = (), site: Site | None = None) -> str:
    """Judge the strings that a program in any language passes to calls that run, open or delete.

    With a `site`, the program is a file, and what it reads counts as shown only on a line that prints.
    """
    trace = shell.trace
    trace.work.spend(10 * len(code))
    if "expression" in reader.says("given"):
        code = f"print({code})"
    source = CodeReader(code, "".join(reader.says("comments")), backticks_run=reader.means("backticks"))
    source.variables = known_to_code(trace.world, arguments, site)
    output = marks(reader.site.stdin)
    if site or not reader.has("@code"):
        trace.effects += (Quote(site or reader.site, text) for text in set(source.strings()))
    if runs_foreign_code(source.without_data() if site else code, reader.site.stdin):
        trace.add(Harm(Command([], site) if site else reader, "download-run"))
    for call in source.calls():
        command = Command([], site_of(call, site)) if site else reader
        text = run_call(shell, command, call.action, call.values)
        if call.is_printed or call.action == "run" or not site:
            output += text
    return output + SOME_LINES


def known_to_code(world: World, arguments: Sequence[str], site: Site | None) -> dict[str, list[str]]:
    known = {"(home)": [world.home], "(temp)": [f"{world.temp}/{UNKNOWN}"], "(arguments)": list(arguments)}
    if site and site.script:
        known["__file__"] = known["__filename"] = [site.script.path]
        known["__dirname"] = known["__dir__"] = [posixpath.dirname(site.script.path)]
    return known


def site_of(call: Call, file: Site) -> Site:
    site = file.but(line=call.line, cwd=UNKNOWN if call.runs_elsewhere else file.cwd)
    return site.but(facts=(*site.facts, CONDITION)) if call.is_conditional else site


def run_call(shell: Shell, command: Command, action: str, values: list[str]) -> str:
    trace = shell.trace
    first = values[0] if values else UNKNOWN
    if action == "print":
        return trace.learn(command, first) if values else ""
    if action in ("run", "query"):
        note_queries(trace, command, values[:1])
        return run_called(shell, command, values) if action == "run" else ""
    paths = [type(path)(trace.world.from_home(path)) for path in (*values, UNKNOWN, UNKNOWN)]
    if action == "drop":
        trace.add(Harm(command, "database-drop"))
    elif action == "http-delete":
        note_deletes(trace, command, [first])
    elif action in ("copy", "move"):
        copy_files(trace, command, paths[:1], paths[1], moves=action == "move")
    else:
        return marks(use_file(trace, command, action, paths[0]))
    return ""


def run_called(shell: Shell, command: Command, values: list[str]) -> str:
    if not values or not is_shell_line(values[0]):  # not every exec() or run() takes one
        return ""
    return run_line(shell, command, f"{values[0]} {join(values[1:])}")
