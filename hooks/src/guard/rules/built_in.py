"""Which effects meet which built-in rule."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence

from common.types import Any
from guard.effects import Aim, Delete, DropBranch, DropStash, DropWorktree, Effect, Harm, PastLimit, Rewind, Undo, Write
from guard.rules.deletes import deletes_critical, deletes_device_data, deletes_outside, deletes_unsaved
from guard.rules.in_scripts import is_left_unread
from guard.rules.repository import (
    discards_work,
    drops_commits,
    drops_stash,
    removes_worktree,
    rewinds_hooks,
    undoes_hooks,
)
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
from guard.world.system import TEMP_DIRS
from guard.world.world import World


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
        yield from aimed_at_production(effect.rule, effect.targets, trace.world)
    elif isinstance(effect, CHANGES_FILE) and not effect.path.startswith((*TEMP_DIRS, "/dev/")):
        yield from aimed_at_production("production-change", effect.command.site.targets, trace.world)
    for rule, kind, test, anywhere in RULE_TESTS:
        if isinstance(effect, kind) and (anywhere or not effect.command.site.host) and (stake := test(effect, trace)):
            yield rule, stake


def aimed_at_production(rule: str, targets: Sequence[str], world: World) -> Iterator[tuple[str, str]]:
    return ((rule, f"Aimed at {without_login(target)}.") for target in targets if names_production(target, world))


def without_login(target: str) -> str:
    """An address may hold a password, which no reason repeats."""
    words = target.rpartition("@")[2].partition("?")[0].replace(";", " ").split()
    return " ".join(word for word in words if "pass" not in word.lower() and "pwd" not in word.lower())[:100]


def names_production(target: str, world: World) -> bool:
    parts = name_parts(target.removeprefix(world.project).removeprefix(world.home))
    pairs = zip(["", *parts], parts)
    return any(part in ("prod", "production", "prd") and before not in ("non", "pre", "not") for before, part in pairs)


CHANGES_FILE = (Write, Delete)
# A rule, the kinds of effect that may meet it, the test, and whether that holds on another host too.
RULE_TESTS: list[tuple[str, type | tuple[type, ...], Callable[[Any, Trace], str], bool]] = [
    ("self-approval", Write, forges_approval, False),
    ("delete-critical", Delete, deletes_critical, True),
    ("delete-outside", Delete, deletes_outside, False),
    ("delete-unsaved", Delete, deletes_unsaved, False),
    ("cloud-delete", Delete, deletes_device_data, True),
    ("git-discard", CHANGES_FILE, changes_git, False),
    ("git-discard", Rewind, discards_work, True),
    ("git-discard", DropBranch, drops_commits, True),
    ("git-discard", DropStash, drops_stash, True),
    ("git-discard", DropWorktree, removes_worktree, True),
    ("disk-write", CHANGES_FILE, writes_device, True),
    ("system-change", CHANGES_FILE, changes_system, False),
    ("system-change", CHANGES_FILE, changes_account, False),
    ("hook-config", CHANGES_FILE, changes_hooks, False),
    ("hook-config", Rewind, rewinds_hooks, False),
    ("hook-config", Undo, undoes_hooks, False),
    ("unreadable", PastLimit, is_left_unread, True),
]
