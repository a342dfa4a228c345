"""What a command is aimed at: a profile, a project or a host."""

from __future__ import annotations

from collections.abc import Iterable

from guard.catalogue.words import QUERY_FILE_ENDINGS, TARGET_OPTIONS
from guard.command import Command, variables_named
from guard.effects import Aim, Harm
from guard.languages.sql import drops_data, what_is_dropped
from guard.shell.shell import Shell
from guard.shell.variables import ENV_FILE
from guard.text.values import is_known
from guard.trace.trace import Trace


def note_queries(trace: Trace, command: Command, queries: Iterable[str]) -> None:
    trace.effects += (Harm(command, "database-drop", what_is_dropped(query)) for query in queries if drops_data(query))


def aim(shell: Shell, command: Command) -> None:
    """The command does more than read."""
    shell.trace.add(Aim(command, "production-change", targets_of(shell, command)))


def targets_of(shell: Shell, command: Command) -> list[str]:
    """The profile, project, environment, inventory or host: from options, variables, and the way there."""
    site = command.site
    targets = command.given("target") + command.values(*TARGET_OPTIONS.split())
    pairs = zip(command.inner, command.inner[1:]) if command.means("aims-elsewhere") else ()
    targets += (value for option, value in pairs if command.program.roles.get(option) == "target")  # given last
    if command.means("names-target"):
        targets += (word for word in command.operands if " " not in word and not word.endswith(QUERY_FILE_ENDINGS))
    mentioned = variables_named(command) if not is_known("".join(targets)) else []
    variables = [*command.says("target-variables"), *mentioned, ENV_FILE]
    return list(filter(None, [*targets, *mentioned, *values_set(shell, variables), *site.targets]))


def values_set(shell: Shell, variables: list[str]) -> list[str]:
    """What these variables hold, from this call or from the environment."""
    inherited = shell.trace.world.environment
    return [value for name in variables for value in shell.state.get(name, (inherited.get(name, ""),)) if value]
