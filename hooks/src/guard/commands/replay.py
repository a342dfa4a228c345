"""`replay`."""

from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator

from common.deadline import set_deadline
from common.places import user_dir
from common.types import Json, Namespace
from guard.commands.common import say
from guard.decide import decide
from guard.limits import DEADLINE_SECONDS, GuardError
from guard.policy.layers import Policy
from guard.text.fields import strings
from guard.text.paths import portable
from guard.tools.client import trace_call
from guard.verdict import Verdict
from guard.world.disk import native, read_text
from guard.world.world import World


def replay(given: Namespace, policy: Policy, world: World) -> None:
    """show what the policy would have interrupted in past conversations; nothing is run"""
    decisions = {"pass": 0, "ask": 0, "deny": 0, "error": 0}
    examples: dict[tuple[str, str], list[str]] = {}  # for each rule and outcome, the calls that met it
    for event in recorded_calls(given.files or transcripts(world), world):
        verdict = rehearse(event, policy, world)
        decisions[verdict.decision if verdict else "error"] += 1
        for met in verdict.outcomes().items() if verdict else ():
            examples.setdefault(met, []).append(example_of(event))
    interrupted = decisions["ask"] + decisions["deny"]
    calls = interrupted + decisions["pass"]
    say(f"{calls:,} calls, {interrupted:,} would have been interrupted ({interrupted / max(calls, 1):.2%})")
    if decisions["error"]:
        say(f"{decisions['error']:,} damaged lines or malformed calls were skipped")
    for rule, outcome in sorted(examples, key=lambda met: -len(examples[met])):
        say(f"{rule}: {len(examples[rule, outcome]):,} {outcome}")
        for example in examples[rule, outcome][:3]:
            say(f"    {example}")


def rehearse(event: Json, policy: Policy, world: World) -> Verdict | None:
    """None for a malformed call."""
    set_deadline(DEADLINE_SECONDS, TimeoutError(f"a call takes too long, and would be blocked: {example_of(event)}"))
    try:
        return decide(trace_call(event, world), policy.rules, approvals=False)
    except GuardError:
        return None
    finally:
        set_deadline(86_400, TimeoutError("a day has passed"))  # the next call may be long in coming


def example_of(event: Json) -> str:
    return next(strings(event.get("tool_input")), str(event.get("tool_name")))[:100]


def transcripts(world: World) -> list[str]:
    """The client keeps a folder for each place where it was started: the project, a sub-folder or a worktree."""
    store = portable(os.path.join(user_dir(), "projects"))
    starts = tuple(re.sub("[^A-Za-z0-9]", "-", native(root)).lower()[:200] for root in world.roots)
    likely = (f"{store}/{name}" for name in sorted(world.listing(store)) if name.lower().startswith(starts))
    folders = [native(folder) for folder in likely if is_of_project(folder, world)]
    if not folders:
        raise GuardError(f"no transcripts of this project in {native(store)}; name a transcript or a file of commands")
    return folders


def is_of_project(folder: str, world: World) -> bool:
    """`shop-admin` and `shop/admin` get the same name, so a transcript must say where it began."""
    texts = (read_text(f"{folder}/{name}") for name in world.listing(folder) if name.endswith(".jsonl"))
    began = next(filter(None, map(re.compile(r'"cwd": ?("(?:\\.|[^"\\])*")').search, texts)), None)
    return not began or world.zone(world.folder_named(json.loads(began[1])))[0] == "project"


def recorded_calls(paths: list[str], world: World) -> Iterator[Json]:
    """The tool calls in transcripts, folders of them, and files of commands. A resumed conversation repeats its own."""
    seen: set[str] = set()
    for file in itertools.chain.from_iterable(map(recordings_in, paths)):
        for event in calls_in_file(file, world):
            call = str(event.get("tool_use_id") or event.get("id") or "")
            if not call or call not in seen:
                seen.add(call)
                yield event


def recordings_in(path: str) -> list[str]:
    import pathlib

    return sorted(map(str, pathlib.Path(path).rglob("*.jsonl"))) if os.path.isdir(path) else [path]


def calls_in_file(path: str, world: World) -> Iterator[Json]:
    """A line is a command, a hook's event, or a transcript's entry."""
    with open(path, encoding="utf-8-sig", errors="replace") as lines:
        for line in filter(None, map(str.strip, moved_here(lines, world))):
            if line.startswith('{"') or path.endswith(".jsonl"):
                yield from calls_in(line)
            elif not line.startswith("#"):
                yield {"tool_name": "Bash", "tool_input": {"command": line}}


def moved_here(lines: Iterable[str], world: World) -> Iterator[str]:
    """A transcript from another checkout starts at that checkout's root, which becomes this project's."""
    root = ""
    for line in lines:
        if "\0" in line[:4]:
            raise GuardError("a file is not UTF-8; save it as UTF-8")
        if not root and line.startswith('{"') and (first := re.search(r'"cwd": ?"((?:/|\w:\\)[^"]+)"', line)):
            began = world.folder_named(first[1].replace("\\\\", "\\"))
            root = first[1] if world.zone(began)[0] != "project" else world.project
        moved = root not in ("", world.project)
        yield re.sub(rf"(?<![\w./-]){re.escape(root)}(?![\w.-])", lambda _: world.project, line) if moved else line


def calls_in(line: str) -> list[Json]:
    """A damaged line gives an empty event."""
    try:
        entry = json.loads(line)
        if "tool_input" in entry:
            return [entry]
        uses = (use for use in entry["message"]["content"] if use["type"] == "tool_use")
        here = {"cwd": entry.get("cwd")}
        return [use | here | {"tool_name": use["name"], "tool_input": use["input"]} for use in uses]
    except (ValueError, RecursionError):
        return [{}]
    except (KeyError, TypeError):
        return []  # an entry of another kind
