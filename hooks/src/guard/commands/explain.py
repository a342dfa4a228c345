"""`explain`, `rules` and `check`."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator

from common.built_in_rules import BUILT_IN
from common.client_tools import SHELL_TOOLS
from common.deadline import set_deadline
from common.policy_shape import MATCHERS
from common.types import Namespace
from guard.commands.common import say, trace_of
from guard.decide import decide
from guard.effects import Effect, Run, Skip, Touch
from guard.limits import DEADLINE_SECONDS, GuardError
from guard.policy.layers import Policy
from guard.policy.rule import Rule, lies_on
from guard.rules.stakes import place_of
from guard.text.fields import json_object, strings
from guard.text.paths import portable
from guard.text.values import quote
from guard.world.world import World


def explain(given: Namespace, policy: Policy, world: World) -> None:
    """show the commands and paths in a tool call, and the decision"""
    if given.tool not in SHELL_TOOLS and not json_object(given.input):
        raise GuardError(f'the input of {given.tool} is a JSON object, as in {{"file_path": "a.txt"}}')
    if given.input.startswith('{"') and not json_object(given.input):
        raise GuardError("the input begins like JSON, and is not valid JSON")
    trace = trace_of(given.input, world, given.tool, os.getcwd())
    for line in filter(None, (described(effect, world) for effect in trace.effects)):
        say(line)
    verdict = decide(trace, policy.rules)
    for hit in verdict.hits:
        for line in hit.reason().split("\n"):
            say(f"{hit.outcome:<9}{line}")
    say(f"decision {verdict.decision}")


def described(effect: Effect, world: World) -> str:
    site = effect.command.site
    notes = [site.host and f"through {site.host}", site.script and f"in {place_of(site, world)}"]
    if isinstance(effect, Touch):
        subject = effect.path
        notes += (effect.how, "tree" * effect.tree)
    elif isinstance(effect, Run):
        subject = " ".join(quote(word) if " " in word else word for word in effect.command.words)
    elif isinstance(effect, Skip):
        subject = f"{effect.path}: {effect.why}"
    else:
        return ""
    indent = "  " * len(site.script.chain()) if site.script else ""
    kind = "skip" if isinstance(effect, Skip) else type(effect).__name__.lower()
    return f"{kind:<9}{indent}{subject}" + "".join(f"  ({note})" for note in notes if note)


def rules(_: Namespace, policy: Policy, world: World) -> None:
    """list the rules in force"""
    width = max(len(rule.id) for rule in policy.rules)
    for rule in policy.rules:
        say(f"{rule.id:<{width}}  {rule.action:<6}  {rule.given.get('reason', '').partition('. ')[0].rstrip('.')}")
        for note in notes_on(rule, world):
            say(f"{'':<{width + 10}}{note}")
    for note in policy.notes + policy.loosened:
        say(f"note: {note}")


def notes_on(rule: Rule, world: World) -> Iterator[str]:
    if rule.sources:
        built_in = "the built-ins, " if rule.id in BUILT_IN else ""
        yield f"from {built_in}{', '.join(world.short(portable(path)) for path in rule.sources)}"
    if rule.is_locked:
        yield "locked"
    for key in (*MATCHERS, "tools", "except", "owner", "review_by"):
        if rule.given.get(key):
            yield f"{key}: {', '.join(strings(rule.given[key]))}"
    if rule.observe:
        yield "only observed"
    if rule.is_approved(world):
        yield "approved now"
    elif rule.unless_approved:
        yield "unless approved"


def check(_: Namespace, policy: Policy, world: World) -> int:
    """validate the policy and run its examples; exits non-zero on a fault"""
    if not policy.layers:
        say("There is no policy.json, so the built-in rules apply as they are.")
        return 0
    own = [rule for rule in policy.rules if rule.sources]
    failures = [failure for rule in own for failure in failed_examples(rule, world)]
    reviews = [f"review: {rule.id} {note}" for rule in own for note in review_notes(rule, world)]
    for line in (*failures, *reviews, *(f"note: {note}" for note in policy.notes)):
        say(line)
    examples = sum(len(rule.patterns("match") + rule.patterns("no_match")) for rule in own)
    say(f"{', '.join(policy.layers)}: {len(own)} rules, {examples} examples, {len(failures)} failed")
    return 1 if failures else 0


def failed_examples(rule: Rule, world: World) -> Iterator[str]:
    mcp_tools = [name.replace("*", "any") for name in rule.patterns("tools") if name.startswith("mcp_")]
    tool = next(filter(rule.takes_tool, (*SHELL_TOOLS, *mcp_tools)), "Bash")
    for key, fault in (("match", "misses"), ("no_match", "fires on")):
        for example in rule.patterns(key):
            set_deadline(DEADLINE_SECONDS, GuardError(f"{rule.id}: an example takes too long"))
            if bool(rule.causes(trace_of(example, world, tool))) != (key == "match"):
                yield f"error: {rule.id} {fault} its {key} example: {example}"


def review_notes(rule: Rule, world: World) -> Iterator[str]:
    for key in ("owner", "reason"):
        if key not in rule.given:
            yield f"has no {key}"
    if rule.given.get("review_by", "9999") < time.strftime("%Y-%m-%d"):
        yield f"is past its review_by date, {rule.given['review_by']}"
    for glob in rule.patterns("reads") + rule.patterns("writes"):
        if not leads_somewhere(glob, world):
            meant = [one for one in (glob.lstrip("/"), f"**/{glob.lstrip('/')}") if leads_somewhere(one, world)]
            yield f"has a path that leads nowhere: {glob}." + "".join(f" Did you mean {one}?" for one in meant[:1])


def leads_somewhere(glob: str, world: World) -> bool:
    """Unlike in .gitignore, `/` is the root of the disk, and `*.pem` is only at the top."""
    for start, wild in world.places_of(glob):
        is_whole_folder = wild == "**" and world.exists(start)
        if is_whole_folder or any(lies_on(path, start, wild) for path in world.files_under(start)):
            return True
    return False
