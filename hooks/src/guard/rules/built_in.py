"""Which effects meet which built-in rule."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator

from common.types import Any
from guard.effects import Aim, Delete, DropBranch, DropWorktree, Effect, Harm, PastLimit, Rewind, Undo, Write
from guard.rules.deletes import deletes_critical, deletes_outside, deletes_unsaved
from guard.rules.in_scripts import is_left_unread
from guard.rules.repository import discards_work, drops_commits, removes_worktree, rewinds_hooks, undoes_hooks
from guard.rules.stakes import Cause
from guard.rules.writes import (
    changes_account,
    changes_git,
    changes_hooks,
    changes_system,
    forges_approval,
    writes_device,
)
from guard.text.names import name_parts
from guard.trace.trace import Trace
from guard.world.world import World

Test = tuple[str, Callable[[Any, Trace], str]]  # a rule's id, and what tells whether an effect meets it


@functools.lru_cache(maxsize=1)
def built_in_hits(trace: Trace) -> dict[str, list[Cause]]:
    hits: dict[str, list[Cause]] = {}
    for effect in trace.effects:
        for rule, stake in built_in_rules(effect, trace):
            hits.setdefault(rule, []).append(Cause(effect, stake))
    return hits


def built_in_rules(effect: Effect, trace: Trace) -> Iterator[tuple[str, str]]:
    """The id of each built-in rule that an effect meets, and what is at stake. A test returns that, or nothing."""
    if isinstance(effect, Harm):
        yield effect.rule, effect.stake
    elif isinstance(effect, Aim):
        named = (target for target in effect.targets if names_production(target, trace.world))
        yield from ((effect.rule, f"Aimed at {without_login(target)}.") for target in named)
    else:
        tests = REMOTE_TESTS if effect.command.site.host else LOCAL_TESTS
        for rule, test in tests.get(type(effect), ()):
            if stake := test(effect, trace):
                yield rule, stake


def without_login(target: str) -> str:
    """An address may hold a password, which no reason repeats."""
    words = target.rpartition("@")[2].partition("?")[0].replace(";", " ").split()
    return " ".join(word for word in words if "pass" not in word.lower() and "pwd" not in word.lower())[:100]


def names_production(target: str, world: World) -> bool:
    parts = name_parts(target.removeprefix(world.project).removeprefix(world.home))
    pairs = zip(["", *parts], parts)
    return any(part in ("prod", "production", "prd") and before not in ("non", "pre", "not") for before, part in pairs)


CHANGE_TESTS: list[Test] = [
    ("git-discard", changes_git),
    ("disk-write", writes_device),
    ("system-change", changes_system),
    ("system-change", changes_account),
    ("hook-config", changes_hooks),
]
GIT_TESTS: dict[type, list[Test]] = {
    Rewind: [("git-discard", discards_work)],
    DropBranch: [("git-discard", drops_commits)],
    DropWorktree: [("git-discard", removes_worktree)],
}
LOCAL_TESTS: dict[type, list[Test]] = {
    **GIT_TESTS,
    Write: [("self-approval", forges_approval), *CHANGE_TESTS],
    Delete: [
        ("delete-critical", deletes_critical),
        ("delete-outside", deletes_outside),
        ("delete-unsaved", deletes_unsaved),
        *CHANGE_TESTS,
    ],
    Rewind: [("git-discard", discards_work), ("hook-config", rewinds_hooks)],
    Undo: [("hook-config", undoes_hooks)],
    PastLimit: [("unreadable", is_left_unread)],
}
REMOTE_TESTS: dict[type, list[Test]] = {
    **GIT_TESTS,
    Write: [("disk-write", writes_device)],
    PastLimit: [("unreadable", is_left_unread)],
    Delete: [("delete-critical", deletes_critical)],
}
