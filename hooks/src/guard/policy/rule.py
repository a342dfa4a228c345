"""One rule, and how a team's matchers find its causes."""

from __future__ import annotations

import functools
import re
from collections.abc import Container, Iterator, Sequence

from common.built_in_rules import BUILT_IN
from common.policy_shape import MATCHERS
from common.types import Json
from guard.catalogue.records import base_name
from guard.command import CONDITION, Command
from guard.effects import Delete, Effect, GiveUp, Mention, PastLimit, Quote, Read, Run, Touch, Wrap, Write
from guard.limits import LOCKED_APPROVAL_SECONDS, MAX_FILES
from guard.policy.patterns import team_pattern
from guard.rules.built_in import built_in_hits
from guard.rules.in_scripts import SEE_REVIEWED, SEE_REVIEWED_JOBS, is_on_typed_path, is_routine
from guard.rules.stakes import Cause, may_be_repeated, opening_words
from guard.rules.writes import changing
from guard.text.fields import strings
from guard.text.globs import covers, in_any_case
from guard.text.paths import inside
from guard.text.values import Glob, is_known
from guard.trace.stake import about
from guard.trace.trace import Trace
from guard.world.approvals import approval_of
from guard.world.losses import Losses
from guard.world.scripts import is_reviewed
from guard.world.secrets import search_shows
from guard.world.transcript import was_made_during
from guard.world.world import World


@functools.lru_cache(maxsize=1)
def commands_run(trace: Trace) -> list[Command]:
    return [effect.command for effect in trace.effects if isinstance(effect, Run)]


@functools.lru_cache(maxsize=1)
def mentions(trace: Trace) -> list[Mention]:
    """What `text` rules read: each command, as expanded and as typed, then every other string of the input."""
    texts = [effect for effect in trace.effects if isinstance(effect, Mention)]
    wrappers = {effect.command for effect in trace.effects if isinstance(effect, Wrap)}
    texts += (Mention(command, text) for command in commands_run(trace) for text in texts_of(command, wrappers))
    is_all_read = not any(isinstance(effect, GiveUp) for effect in trace.effects)
    others = strings(list(trace.request.given.values()), keys=True)
    return texts + [Mention(trace.call, text) for text in others if not (is_all_read and text in trace.journal.lines)]


def texts_of(command: Command, wrappers: Container[Command]) -> Iterator[str]:
    """What a wrapper hands on is judged as a command of its own."""
    site = command.site
    handed_on = len(command.inner) if command in wrappers else 0
    if site.captured and command.means("quotes"):
        return  # its text is judged in the command that it becomes part of
    yield " ".join(command.words[: len(command.words) - handed_on])
    yield site.stdin
    if not handed_on or not is_known("".join(command.words)):
        yield site.typed


class Rule:
    """A built-in rule, a team's own, or a built-in as a team has adjusted it."""

    def __init__(self, given: Json, sources: Sequence[str] = ()) -> None:
        self.given = given
        self.sources = sources  # the policies that define or adjust it
        self.id: str = given["id"]
        self.action: str = given["action"]
        self.reason: str = given.get("reason", "The policy of this project covers this call.")
        self.owner: str = given.get("owner", "")
        self.observe: bool = given.get("observe", False)
        self.unless_approved: bool = given.get("unless_approved", False)
        self.can_be_approved = self.unless_approved or self.action == "ask"
        self.is_locked: bool = given.get("locked", False)
        self.needs_reference = self.unless_approved or self.is_locked

    def is_approved(self, world: World) -> bool:
        """One from before the rule was locked must meet the same terms."""
        approval = approval_of(world, self.id) if self.can_be_approved else {}
        if approval and self.is_locked:
            return bool(approval.get("ref")) and approval["seconds"] <= LOCKED_APPROVAL_SECONDS + 60
        return bool(approval)

    def patterns(self, key: str) -> list[str]:
        return list(self.given.get(key, ()))

    def takes_tool(self, tool: str) -> bool:
        """Of the globs that fit, the last decides. One after `!` leaves a tool out."""
        patterns = self.patterns("tools")
        takes = not patterns or patterns[0].startswith("!")
        for pattern in patterns:
            if in_any_case(pattern.removeprefix("!"), tool):
                takes = not pattern.startswith("!")
        return takes

    def causes(self, trace: Trace) -> list[Cause]:
        """Why the rule fires, if it does."""
        built_in = built_in_hits(trace).get(self.id, ())
        causes = [cause for cause in built_in if counts_in_script(self, cause.effect, trace.world)]
        if not self.sources:
            return causes
        if not self.takes_tool(trace.request.tool):
            return []
        causes = [*causes, *self.own_causes(trace), *self.path_causes(trace)]
        return [cause for cause in causes if not self.exempts(cause.command)]

    def exempts(self, command: Command) -> bool:
        """An exception for a command covers all that it starts."""
        starters = [script.starter for script in command.site.script.chain()] if command.site.script else []
        return any(team_pattern(text).covers(one) for text in self.patterns("except") for one in (command, *starters))

    def own_causes(self, trace: Trace) -> Iterator[Cause]:
        for text in self.patterns("command"):
            for command in filter(team_pattern(text).is_found_in, commands_run(trace)):
                is_plain = all(word in opening_words(command).split() for word in text.split()) or " -" not in text
                yield Cause(Run(command), "" if is_plain else f"Matches `{text}`.")
        for pattern in self.patterns("text"):
            yield from self.text_causes(pattern, trace)
        if self.id not in BUILT_IN and not any(map(self.patterns, MATCHERS)):  # it covers whole tools
            yield from map(Cause, map(Run, commands_run(trace) or [trace.call]))

    def path_causes(self, trace: Trace) -> Iterator[Cause]:
        world = trace.world
        for glob in self.patterns("reads"):
            yield from (Cause(one, about("Reads {}.", [one.path], world)) for one in path_hits(glob, (Read,), trace))
        for glob in self.patterns("writes"):
            for change in path_hits(glob, (Write, Delete), trace):
                is_addition = self.given.get("existing_only") and (change.how == "folder" or is_new(change.path, trace))
                if not is_addition:
                    yield Cause(change, changing(change, world))

    def text_causes(self, pattern: str, trace: Trace) -> Iterator[Cause]:
        """Where a command is exempt, so is the call's description of it. No text of a file is repeated."""
        for mention in mentions(trace):
            command, script = mention.command, mention.command.site.script
            if not (match := mention.text and re.search(pattern, mention.text, re.IGNORECASE)):
                continue
            if isinstance(mention, Quote) and script and is_reviewed(trace.world, script):
                continue
            if mention.text == trace.request.given.get("description") and any(map(self.exempts, commands_run(trace))):
                continue
            is_safe = match[0].lower() in pattern.lower() or (not script and may_be_repeated(match[0], command.site))
            program = f" in `{base_name(command.words[0])}`" if command.words and not script else ""
            if script and {"test", "expression", "echo"}.intersection(command.says("handler")):  # it acts on nothing
                command = Command(command.words, command.site.but(facts=(CONDITION,)))
            yield Cause(Run(command), f"Matches `{match[0] if is_safe and match[0] else pattern}`{program}.")


def path_hits(glob: str, kinds: tuple[type[Touch], ...], trace: Trace) -> Iterator[Touch]:
    for effect in trace.effects:
        if isinstance(effect, kinds) and effect.path.startswith("/") and not effect.command.site.host:
            places = trace.world.places_of(glob)
            if any(reaches(effect, start, wild, trace.world) for start, wild in places):
                yield effect


def is_new(path: str, trace: Trace) -> bool:
    """It is not there yet, or this conversation made it and git does not track it."""
    world = trace.world
    if isinstance(path, Glob) or not is_known(path):
        return not world.targets(path)
    if not world.exists(path):
        return True
    is_fresh = world.is_file(path) and was_made_during(trace.request.transcript, path)
    return is_fresh and not Losses(world, [path]).is_tracked(path)


def reaches(touch: Touch, start: str, wild: str, world: World) -> bool:
    """Whether an effect lands on the glob `start/wild`: directly, or through a folder above it."""
    if lies_on(touch.path, start, wild) or lies_on(touch.named, start, wild):
        return True
    top, descends, _ = touch.path.partition("/**/")
    if not (descends or touch.tree):
        return False
    if not inside(start, top):
        return inside(top, start) and reaches_a_file(touch, top, start, wild, world)
    if not isinstance(touch, Read) and not descends and start != top:
        return True
    return reaches_a_file(touch, start, start, wild, world)


def reaches_a_file(touch: Touch, folder: str, start: str, wild: str, world: World) -> bool:
    search = touch.search if isinstance(touch, Read) else None
    for count, path in enumerate(world.files_under(folder)):
        if count >= MAX_FILES:
            return True
        is_reached = lies_on(path, start, wild) and covers(touch.path, path)
        if is_reached and (not search or search_shows(world, search, touch.path, path)):
            return True
    return False


def lies_on(path: str, start: str, wild: str) -> bool:
    return inside(path.lower(), start.lower()) and covers(wild.lower(), path[len(start) :].lower().lstrip("/"))


def counts_in_script(rule: Rule, effect: Effect, world: World) -> bool:
    """A false stop in a script would repeat on every run."""
    script = effect.command.site.script
    if not script or isinstance(effect, PastLimit) or is_on_typed_path(effect, script, world):
        return True
    if rule.id == "unreadable" or (isinstance(effect, Touch) and not is_known(effect.path)):
        return False
    sees_reviewed = rule.action == "deny" or rule.id in SEE_REVIEWED
    return sees_reviewed or (rule.id in SEE_REVIEWED_JOBS and not is_routine(script)) or not is_reviewed(world, script)
