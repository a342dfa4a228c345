"""Handlers of the interpreters of other languages."""

from __future__ import annotations

from guard.command import Command, Script
from guard.programs.calls import run_code
from guard.programs.operands import use_file
from guard.programs.output import printed
from guard.programs.starts import hand_to, run_script_file
from guard.shell.shell import Shell


def interpreter(shell: Shell, command: Command) -> str | None:
    trace = shell.trace
    words = command.inner
    code = command.given("code")
    if command.says("given") in (["code"], ["expression"]) and not code:
        code, words = words[:1], words[1:]
    if code:
        role = (command.says("operands") or ["mention"])[-1]
        read = "".join(use_file(trace, command, role, word) for word in words)
        return run_code(shell, command, "\n".join(code), words) + printed(trace, command, read)
    if words[:1] not in ([], ["-"]):
        return hand_to(shell, command, words)
    for path in trace.files_in(command.site.stdin):
        run_script_file(shell, Script(path, command, arguments=words[1:]), command)
    return run_code(shell, command, command.site.stdin, words[1:]) if command.site.stdin else None


def awk(shell: Shell, command: Command) -> None:
    for program in command.operands[:1]:
        if "system" in program:
            run_code(shell, command, program)


LANGUAGES_HANDLERS = (interpreter, awk)
