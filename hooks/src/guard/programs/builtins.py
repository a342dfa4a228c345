"""Handlers of the shell's own commands."""

from __future__ import annotations

import posixpath
import re

from guard.command import Command, Script, Site, all_operands
from guard.effects import Harm, Run
from guard.options import parse
from guard.programs.children import run_here
from guard.programs.starts import follow
from guard.shell.shell import Shell, with_earlier
from guard.shell.variables import ENV_FILE, PUSHED, ended, knowing
from guard.shell.words import pack
from guard.text.globs import wildcard
from guard.text.values import FETCHED, ITEM, TOKEN, UNKNOWN, Glob, WholeFile, as_pattern, is_known, marks
from guard.trace.trace import Trace
from guard.world.disk import read_text
from guard.world.secrets import is_secret


def change_directory(shell: Shell, command: Command) -> str:
    """Where the folder may be missing, the shell may stay where it is."""
    word = next(iter(all_operands(command)), shell.lookup("HOME")[0])
    before = shell.state
    if command.means("pushes"):
        shell.set(PUSHED, *(command.site.cwd + ITEM + stack for stack in before.get(PUSHED, ("",))))
    folders = shell.lookup("OLDPWD") if word == "-" else (folder_at(shell.trace, command, word),)
    shell.set("OLDPWD", command.site.cwd)
    shell.set("PWD", *folders)
    if not all(may_enter(shell.trace, command, folder) for folder in folders):
        shell.failure = before
    return ""


def folder_at(trace: Trace, command: Command, word: str) -> str:
    if isinstance(word, Glob):
        word = word.replace("*", UNKNOWN)
    path = trace.file_named(command, word).named
    return path if path.startswith("/") and len(path) < 1024 else UNKNOWN


def may_enter(trace: Trace, command: Command, folder: str) -> bool:
    if command.site.host or not is_known(folder):
        return True
    return trace.world.is_folder(folder) or posixpath.basename(folder) in trace.journal.folders_made


def pop_directory(shell: Shell, command: Command) -> str:
    stacks = [stack.partition(ITEM) for stack in shell.state.get(PUSHED, ("",))]
    shell.set("PWD", *(top or command.site.cwd for top, _, _ in stacks))
    shell.set(PUSHED, *(rest for _, _, rest in stacks))
    return ""


def declare(shell: Shell, command: Command) -> None:
    for word in command.operands:
        name = word.partition("=")[0].removesuffix("+")
        if command.means("local"):
            shell.shadowed.setdefault(name, shell.lookup(name))
        if "=" in word:
            shell.assign(word)
        if command.means("exports"):
            shell.exported |= {name}


def read_variables(shell: Shell, command: Command) -> str:
    stdin = command.site.stdin
    variables = command.operands + command.values("-a")
    lines = stdin.splitlines() if len(variables) == 1 and command.means("one-line") else []
    for variable in variables:
        shell.set(variable, *map(as_pattern, lines or [marks(stdin) or UNKNOWN]))
    return ""


def unset(shell: Shell, command: Command) -> str:
    for variable in command.operands:
        shell.set(variable, "")
    return ""


def shift(shell: Shell, command: Command) -> str:
    count = "".join(command.operands[:1]) or "1"
    shell.set("@", *(shifted(packed, count) for packed in shell.lookup("@")))
    return ""


def shifted(packed: str, count: str) -> str:
    if packed == UNKNOWN or not count.isdecimal():
        return UNKNOWN
    return type(packed)(ITEM.join(packed.split(ITEM)[int(count[:9]) :]))


def set_options(shell: Shell, command: Command) -> None:
    if command.dashes is not None:
        shell.set("@", pack(command.around_dashes()[1]))
    if command.has("-e") or "errexit" in command.values("-o"):
        shell.exits_on_error = True
    if "+e" in command.operands:
        shell.exits_on_error = False


def alias(shell: Shell, command: Command) -> str:
    shell.aliases.update(word.partition("=")[::2] for word in command.operands if "=" in word)
    return ""


def trap(shell: Shell, command: Command) -> str:
    if len(command.operands) > 1:
        shell.traps.append((command.operands[0], command))
    return ""


def jump(shell: Shell, command: Command) -> str:
    """`exit` leaves the shell, and `return` and `break` the function or loop."""
    for kind in command.says("leaves"):
        shell.jumps[kind].append(shell.state)
    shell.resume(ended(shell.state))
    return ""


def source(shell: Shell, command: Command) -> str:
    if not command.inner:
        return ""
    trace = shell.trace
    trace.add(Run(parse(command.inner, command.site)[0]))  # for a team's rule that names the script
    path = trace.locate(command, command.inner[0])
    if is_secret(trace.world, path):
        shell.export(ENV_FILE, posixpath.basename(path))
        for variable in re.findall(r"(?m)^(?:export )?(\w+)=", read_text(path)):
            shell.set(variable, TOKEN)
    if text := trace.text_written(command, command.inner[0]):
        return run_here(shell, command, text)
    script = Script(path, command, arguments=command.inner[1:])
    return follow(shell, script, lambda site: run_sourced(shell, script, site))


def run_sourced(shell: Shell, script: Script, site: Site) -> str:
    text = shell.trace.script_text(script.starter, script.path)
    before = shell.state
    shell.set("BASH_SOURCE", script.path)
    if script.arguments:
        shell.set("@", pack(list(script.arguments)))
    output = shell.run_at(site, shell.parsed(WholeFile(text), script.starter, site), "")
    shell.resume(with_earlier(shell.state, before, {"BASH_SOURCE", "@"}))
    return output


def evaluate(shell: Shell, command: Command) -> str:
    text = " ".join(command.inner or command.operands) or command.site.stdin
    if command.site.windows and FETCHED in text:  # a download may be any part of an expression there
        shell.trace.add(Harm(command, "download-run"))
    return run_here(shell, command, text)


def status(shell: Shell, command: Command) -> str:
    """`true` and `false`, which scripts keep in variables."""
    outcomes = (shell.state, ended(shell.state))
    shell.resume(*(outcomes[::-1] if command.means("fails") else outcomes))
    return ""


def test(shell: Shell, command: Command) -> str:
    """`[` and `[[`. A test of known words decides the branch, and one of a file tells the other branch."""
    words = [word for word in command.operands if word != "]"]
    negated = words[:1] == ["!"]
    words = words[negated:]
    success = failure = shell.state
    truth = truth_of(words)
    if truth is True:
        failure = ended(failure)
    elif truth is False:
        success = ended(success)
    elif len(words) == 2 and words[0] in ("-e", "-f", "-s"):
        failure = knowing(failure, shell.trace.locate(command, words[1]))
    success, failure = shell.forked(success, failure)
    shell.resume(*((failure, success) if negated else (success, failure)))
    return ""


COMPARISONS = {"-eq": (0,), "-ne": (-1, 1), "-lt": (-1,), "-le": (-1, 0), "-gt": (1,), "-ge": (0, 1)}


def truth_of(words: list[str]) -> bool | None:
    """None where it can't be known."""
    if not is_known("".join(words)) or any(isinstance(word, Glob) for word in words):
        return None
    if len(words) < 2:  # as where an unquoted variable is empty
        return any(words)
    if len(words) == 2 and words[0] in ("-n", "-z"):
        return bool(words[1]) == (words[0] == "-n")
    return comparison(*words) if len(words) == 3 else None


def comparison(left: str, operator: str, right: str) -> bool | None:
    if operator in ("=", "==", "!="):
        return wildcard(right, left) == (operator != "!=")
    if operator in COMPARISONS and left.isdecimal() and right.isdecimal():
        return (float(left) > float(right)) - (float(left) < float(right)) in COMPARISONS[operator]
    return None


BUILTINS_HANDLERS = (
    change_directory, pop_directory, declare, read_variables, unset, shift, set_options, alias, trap, jump, source,
    evaluate, status, test,
)  # fmt: skip
