"""Follows a command into the file that it starts. Nothing is run to find out."""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Callable, Sequence

from guard.catalogue.words import SCRIPT_ENDINGS
from guard.command import Command, Script, Site
from guard.effects import PastLimit, Wrap
from guard.limits import MAX_SCRIPT_BYTES, MAX_SCRIPT_DEPTH, UnreadableError
from guard.options import parse
from guard.programs.calls import run_code
from guard.programs.children import run_line
from guard.shell.shell import Shell
from guard.text.values import SOME_LINES, UNKNOWN, WholeFile


def follow(shell: Shell, script: Script, run: Callable[[Site], str]) -> str:
    """Judge what is in a script, unless it starts itself.

    It may spend half of the commands that are left, so that a huge one does not hide what follows it.
    """
    trace = shell.trace
    outer = [(one.path, one.entry, one.arguments) for one in script.chain()[1:]]
    if (script.path, script.entry, script.arguments) in outer:
        return SOME_LINES
    if len(outer) >= MAX_SCRIPT_DEPTH:
        trace.add(PastLimit(script, "scripts go too deep"))
        return SOME_LINES
    work = trace.work.left
    kept = trace.script_commands.left // 2
    trace.script_commands.left -= kept
    try:
        return run(script.starter.site.but(script=script, line=0))
    except (UnreadableError, RecursionError) as error:
        trace.add(PastLimit(script, str(error)))
        trace.script_commands.left = 0
        return SOME_LINES
    finally:
        trace.script_commands.left = max(trace.script_commands.left, 0) + kept
        trace.work.left = max(trace.work.left, work - MAX_SCRIPT_BYTES)


def hand_to(shell: Shell, reader: Command, words: list[str]) -> str:
    """A shell or an interpreter is given a file, which is a program of its own to a team's rule."""
    shell.trace.add(Wrap(reader))
    return shell.run_program(shell, words, reader.site, reader)


def run_file(shell: Shell, command: Command, reader: Command | None) -> str:
    """A file that this call wrote is as good as typed."""
    trace = shell.trace
    word, *arguments = command.words
    if reader and "module" in reader.says("given"):
        word = word.replace(".", "/") + ".py"
    text = trace.text_written(command, word)
    if not text:
        return run_script_file(shell, Script(trace.locate(command, word), command, arguments=arguments), reader)
    reader = reader or reader_of(word, text, command.site)
    if reader and "interpreter" in reader.says("handler"):
        return run_code(shell, reader, text, arguments)
    return run_line(shell, reader or command, text, command.words)


def run_script_file(shell: Shell, script: Script, reader: Command | None) -> str:
    text = WholeFile(shell.trace.script_text(script.starter, script.path))
    reader = reader or reader_of(script.path, text, script.starter.site)
    if not text or not reader:
        return ""
    script.arguments = [*script.arguments, *(f"={value}" for value in exported_values(shell).values())]
    arguments = [word for word in script.arguments if not word.startswith("=")]
    if "interpreter" in reader.says("handler"):
        return follow(shell, script, lambda site: run_code(shell, reader, text, arguments, site))
    windows = reader.means("windows-shell")
    return follow(shell, script, lambda site: run_steps(shell, site.but(windows=windows), [(0, text)], {}, arguments))


def exported_values(shell: Shell) -> dict[str, str]:
    return {name: shell.lookup(name)[0] for name in shell.exported}


def reader_of(path: str, text: str, site: Site) -> Command | None:
    """The shell or interpreter that a file's first line or ending names. With neither, it is the shell."""
    first_line = text.partition("\n")[0]
    named = first_line[2:].split() if first_line.startswith("#!") else []
    ending = posixpath.splitext(path)[1]
    named.append(SCRIPT_ENDINGS.get(ending, "") if named or ending else "sh")
    if "--script" in named:  # as uv starts one
        named.append("python")
    readers = (parse([name], site)[0] for name in named if name and not name.startswith("-"))
    return next((one for one in readers if one.means("reads-scripts")), None)


def run_contents(shell: Shell, command: Command) -> bool:
    """As in `cat steps.sh | sh` and `eval "$(cat steps.sh)"`. Returns whether there was a file to read."""
    paths = list(filter(shell.trace.world.is_file, shell.trace.files_in(command.words[0])))
    for path in paths:
        local = Command(command.words, command.site.but(host=""))
        text = WholeFile(shell.trace.script_text(local, path))
        follow(shell, Script(path, command), functools.partial(run_steps, shell, steps=[(0, text)], variables={}))
    return bool(paths)


def run_steps(
    shell: Shell, site: Site, steps: list[tuple[int, str]], variables: dict[str, str], arguments: Sequence[str] = ()
) -> str:
    """Run each text, with the number of its line, in a shell of its own."""
    path = site.script.path if site.script else UNKNOWN
    output = ""
    for line, text in steps:
        child = shell.child(site.but(line=line), variables, [path, *arguments])
        child.set("BASH_SOURCE", path)
        output += child.run_script(text, Command([], site), site.stdin)
    return output
