"""Tools that administer a cloud, store, queue or vault, read by verb and noun."""

from __future__ import annotations

from collections.abc import Iterator

from guard.catalogue.words import (
    DELETING_VERBS,
    LOCAL_VERBS,
    OTHER_VERBS,
    READING_VERBS,
    REVEALING_VERBS,
    SECRET_NOUNS,
    VERSION_WORDS,
)
from guard.command import Command
from guard.effects import Harm
from guard.programs.targets import aim
from guard.shell.shell import Shell
from guard.text.globs import either
from guard.text.names import has_any, verb_parts


def administer(shell: Shell, command: Command) -> None:
    verbs = {action[0] for action in actions_of(command)}
    if not verbs.isdisjoint(DELETING_VERBS.split()):
        shell.trace.add(Harm(command, "cloud-delete"))
    if verbs.difference(READING_VERBS.split(), LOCAL_VERBS.split()) and not command.means("aims-elsewhere"):
        aim(shell, command)


def actions_of(command: Command) -> Iterator[list[str]]:
    """Each word that may be the command's verb, in parts, from its verb on: `batch-delete-image` is delete, image."""
    words = [*command.verbs, *command.operands][:12]
    doubtful = {place + len(command.verbs) for place in command.owners}  # these may be the values of options
    for place in verb_places("".join(command.says("verb")), len(words), doubtful):
        is_name = place in doubtful or (not command.means("verb") and len(set(range(place)) - doubtful) > 1)
        is_group = either("|".join(command.says("groups")), words[place])
        if not is_group and (action := action_in(words[place], is_name=is_name)):
            yield action
            if place not in doubtful:
                return


def verb_places(where: str, count: int, doubtful: set[int]) -> list[int]:
    """Where among the operands the verb may stand: anywhere, `last` in their first run, or at a number."""
    if not where:
        return list(range(count))
    if where == "last":
        certain = [place for place in range(count) if place not in doubtful]
        return [place for place in certain if place + 1 not in certain][:1]
    before = int(where) - 1
    return [place for place in range(before, count) if len(set(range(place)) - doubtful) <= before]


def action_in(word: str, *, is_name: bool) -> list[str]:
    """A word that may well be a resource's name counts only if it starts with a verb."""
    if has_any(word, "/.= "):
        return []
    parts = verb_parts(word.removeprefix("batch-").removeprefix("bulk-"))
    known = f" {DELETING_VERBS} {READING_VERBS} {OTHER_VERBS} "
    for start, part in enumerate(parts[:1] if is_name else parts):
        if f" {part} " in known:
            return parts[start:]
    return []


def prints_secret(command: Command) -> bool:
    """As in get-login-password, list-publishing-credentials and get-credentials-for-identity."""
    if "administer" not in command.says("also"):
        return False
    revealing = (action for action in actions_of(command) if action[0] in REVEALING_VERBS.split())
    phrases = ("-".join(action).partition("-for-")[0].partition("-with-")[0] for action in revealing)
    return any(phrase.endswith(tuple(SECRET_NOUNS.split())) for phrase in phrases)


def only_looks(command: Command) -> bool:
    """What is not known to look may change something."""
    verbs = {action[0] for action in actions_of(command)} if "administer" in command.says("also") else set()
    if (verbs and verbs <= set(READING_VERBS.split())) or " ".join(command.words[1:]) in VERSION_WORDS:
        return True
    is_wrapper = command.means("runs") and bool(command.inner or command.given("shell") or command.means("login"))
    return is_wrapper or command.means("looks") or command.means("output")


ADMIN_HANDLERS = (administer,)
