"""Sentences on what is at stake, and on the command that puts it there."""

from __future__ import annotations

from guard.catalogue.records import base_name
from guard.command import Command, Site, certain_operands
from guard.effects import Effect
from guard.limits import MAX_LOSSES
from guard.text.names import has_any
from guard.text.values import UNKNOWN
from guard.trace.stake import Stake, about
from guard.world.world import World


class Cause:
    """Why a rule fires: an effect, and a sentence on what is at stake in it, if there is more to say."""

    def __init__(self, effect: Effect, stake: str = "") -> None:
        self.effect = effect
        self.command = effect.command
        self.stake = stake


def stake_of(causes: list[Cause], world: World) -> str:
    """As in "package.json's `ship` runs `npm publish`." and "Discards uncommitted changes in a.py and 2 more." """
    sentences = []
    paths: dict[str, list[str]] = {}
    for cause in causes[:MAX_LOSSES]:
        sentences.append(origin_of(cause, world))
        if isinstance(cause.stake, Stake):
            paths.setdefault(cause.stake.wording, []).extend(cause.stake.paths)
        else:
            sentences.append(cause.stake)
    sentences = list(dict.fromkeys(filter(None, sentences)))[:3]
    return " ".join(sentences + [about(wording, list(dict.fromkeys(paths[wording])), world) for wording in paths])


def origin_of(cause: Cause, world: World) -> str:
    """The command, where there is nothing more to say or the user can't see it."""
    command = cause.command
    place = place_of(command.site, world)
    if not command.words:
        return place and f"From {place}."
    if place:
        return f"{place} runs `{opening_words(command)}`."
    return "" if cause.stake else f"Runs `{opening_words(command)}`."


def place_of(site: Site, world: World) -> str:
    if not site.script:
        return ""
    place = world.short(site.script.path) + (f":{site.line}" if site.line else "")
    return f"{place}'s `{site.script.entry}`" if site.script.entry else place


def opening_words(command: Command) -> str:
    """Enough to know a command by."""
    switches = (name for name in command.options if not command.options[name])
    telling = {*command.verbs, *certain_operands(command), *command.inner, *switches}
    words = [word for word in command.words[1:] if word in telling or word[:2] in telling]
    plain = [word for word in words if may_be_repeated(word, command.site)]
    return " ".join([base_name(command.words[0]), *plain[:5]])


def may_be_repeated(word: str, site: Site) -> bool:
    """Not a value or a login and, from a file, nothing that could be a password or a secret address."""
    if len(word) >= 50 or word.startswith("(") or has_any(word, "=@ \n" + UNKNOWN):
        return False
    if not site.script or word.startswith("-"):
        return True
    return word.islower() and "://" not in word


NOT_IN_GIT = "Deletes {}, which git could not bring back."
