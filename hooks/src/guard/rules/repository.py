"""The built-in rules' tests of what git is told to do."""

from __future__ import annotations

from guard.effects import DropBranch, DropStash, DropWorktree, Effect, Rewind, Undo, Write
from guard.rules.stakes import NOT_IN_GIT
from guard.text.values import is_known
from guard.trace.stake import about
from guard.trace.trace import Trace
from guard.world.checkout import Checkout, Pathspec
from guard.world.hook_files import hooks_among, hooks_at, hooks_under
from guard.world.losses import Losses
from guard.world.rewinds import commits_only_on, lost_by, only_in_stash
from guard.world.world import World

CANNOT_TELL = "Git can't say in advance what this would discard."


def is_in_scratch_repository(effect: Effect, world: World) -> bool:
    return can_ask_git(effect) and world.zone(world.real(effect.command.site.cwd))[0] == "temp"


def can_ask_git(effect: Effect) -> bool:
    command = effect.command
    is_moved = command.has("@repository") or command.site.exported.intersection(command.says("repository-variables"))
    return not command.site.host and is_known(command.site.cwd) and not is_moved


def discards_work(rewind: Rewind, trace: Trace) -> str:
    world = trace.world
    if not rewind.clears or rewind.command.means("stashes") or is_in_scratch_repository(rewind, world):
        return ""
    if not can_ask_git(rewind) or is_changed_first(rewind, world):
        return CANNOT_TELL
    lost = lost_by(Checkout(world, rewind.command.site.cwd), rewind)
    if lost is None:
        return CANNOT_TELL
    return about("Discards uncommitted changes in {}." if "changed" in rewind.clears else NOT_IN_GIT, lost, world)


def is_changed_first(rewind: Rewind, world: World) -> bool:
    cwd = rewind.command.site.cwd
    reach = Pathspec(rewind.paths or [":/"], cwd, world.checkout(cwd))
    unsettling = ("unstages", "edits-files") if "changed" in rewind.clears else ("unstages",)
    if any(one.command.means(fact) for one in rewind.after for fact in unsettling):
        return True
    return any(isinstance(one, Write) and reach.covers(one.path) for one in rewind.after)


def drops_commits(drop: DropBranch, trace: Trace) -> str:
    world = trace.world
    if is_in_scratch_repository(drop, world):
        return ""
    checkout = Checkout(world, drop.command.site.cwd)
    if not can_ask_git(drop) or any(checkout.same_branch(drop.branch, branch) for branch in drop.committed_on):
        return CANNOT_TELL
    going = [effect.branch for effect in trace.effects if isinstance(effect, DropBranch)]
    count = commits_only_on(checkout, drop, going)
    if count is None:
        return f"Git does not know {drop.moved_to or drop.branch}, so what this would discard is not known."
    return f"Drops {count} commit{'s' * (count > 1)} that only {drop.branch} holds." if count else ""


def drops_stash(drop: DropStash, trace: Trace) -> str:
    lost = only_in_stash(Checkout(trace.world, drop.command.site.cwd), drop.stash) if can_ask_git(drop) else None
    return CANNOT_TELL if lost is None else about("Drops changes to {} that only a stash holds.", lost, trace.world)


def removes_worktree(drop: DropWorktree, trace: Trace) -> str:
    world = trace.world
    if world.zone(drop.path)[0] == "temp":
        return ""
    if not can_ask_git(drop) or not world.is_file(f"{drop.path}/.git"):
        return CANNOT_TELL if drop.forced else ""
    lost = Losses(world, []).under(drop.path)
    if not drop.forced:
        lost = [path for path in lost if path.endswith("/.git") or world.is_ignored(path)]
    return about(NOT_IN_GIT, lost, world)


HOOKS_GO = "This would take the hooks out of the working tree."


def rewinds_hooks(rewind: Rewind, trace: Trace) -> str:
    world = trace.world
    reached = hooks_under(world, rewind.paths or [":/"], rewind.command.site.cwd)
    if not rewind.clears:
        return undoes_hooks(Undo(rewind.command, "HEAD", rewind.revision), trace) if reached else ""
    at_risk = reached and reached & hooks_among(world, rewind.clears)
    return HOOKS_GO if at_risk and at_risk - hooks_at(world, rewind.revision) else ""


def undoes_hooks(undo: Undo, trace: Trace) -> str:
    world = trace.world
    cwd = undo.command.site.cwd
    reached = hooks_under(world, [":/"], cwd) - hooks_under(world, undo.spared, cwd)
    missing = reached and reached - hooks_at(world, undo.earlier)
    return HOOKS_GO if missing and missing & hooks_at(world, undo.later) else ""
