"""The ways in which a command starts another."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from guard.command import Command, Site, outputs
from guard.effects import Wrap
from guard.programs.targets import targets_of
from guard.shell.shell import Shell
from guard.shell.variables import ENV_FILE
from guard.text.values import ENVIRONMENT, PACKED, SECRET, TOKEN, UNKNOWN, is_known, marks


def run_inner(shell: Shell, command: Command) -> str | None:
    """Run what a wrapper wraps. Of a program whose operands are not known, that is what follows `--`."""
    way = command.says("runs")
    if not way:
        return run_after_dashes(shell, command)
    if command.means("sends"):
        shell.trace.send(marks(command.site.stdin + "".join(command.inner), (SECRET, PACKED, ENVIRONMENT)))
    for word in outputs(command):
        shell.trace.change(command, word)
    if not command.inner:
        return run_login(shell, command)
    shell.trace.add(Wrap(command))
    if "each" in way:
        return "".join(run_line(shell, command, line) for line in command.inner)
    if "line" in way:
        return run_line(shell, command, " ".join(word for word in command.inner if word not in way[1:]))
    return run_words(shell, command, command.inner)


def run_after_dashes(shell: Shell, command: Command) -> str | None:
    words = command.around_dashes()[1]
    if not words or words[0].startswith("-") or command.means("operands"):
        return None
    return run_words(shell, command, words)


def run_login(shell: Shell, command: Command) -> str | None:
    if command.means("login") and command.site.stdin and not command.has("@shell"):
        return run_line(shell, command, command.site.stdin)
    return None


def site_inside(shell: Shell, command: Command) -> Site:
    """Where the commands run that a command starts. After a login on another host, they start at home."""
    if command.means("in-other-folders"):
        return command.site.but(cwd=UNKNOWN)
    if not command.means("elsewhere"):
        return command.site
    cwd = shell.trace.world.home if command.means("login") else UNKNOWN
    host = " ".join([command.program.name, *command.operands[:1]])
    targets = command.site.targets if "new" in command.says("elsewhere") else targets_of(shell, command)
    return command.site.but(cwd=cwd, host=host, targets=targets, windows=False)


def run_words(shell: Shell, outer: Command, words: list[str], stdin: str | None = None) -> str:
    """Run words as a command of their own. They may start with settings, as after `env`."""
    shell.trace.add(Wrap(outer))
    site = site_inside(shell, outer)
    if stdin is not None:
        site = site.but(stdin=stdin)
    if is_known("".join(words)):
        site = site.but(typed="")
    if outer.means("in-this-shell"):
        return shell.call(words, site)
    settings = list(itertools.takewhile(is_setting, words))
    child = shell.child(site, {ENV_FILE: " ".join(outer.given("env-file"))} if outer.has("@env-file") else {})
    child.exported |= set(map(child.assign, settings))
    return child.call(words[len(settings) :], site)


def is_setting(word: str) -> bool:
    return word == "-" or "=" in word.partition("/")[0]


def run_line(shell: Shell, command: Command, line: str, arguments: Sequence[str] = ()) -> str:
    """Run text in a new shell."""
    site = site_inside(shell, command).but(windows=command.means("windows-shell"))
    return shell.child(site, {}, arguments).run_script(line, command, "" if line is site.stdin else site.stdin)


def run_here(shell: Shell, command: Command, text: str) -> str:
    """Run text in the same shell."""
    return shell.run_text(text.replace(SECRET, UNKNOWN).replace(TOKEN, UNKNOWN), command)
