"""The built-in rules' tests of a delete."""

from __future__ import annotations

import functools
import itertools

from common.build_output import ENVIRONMENT_PARTS
from guard.command import Site
from guard.effects import Delete
from guard.limits import MAX_LOSSES
from guard.rules.stakes import NOT_IN_GIT
from guard.text.globs import wildcard
from guard.text.paths import everything_in, inside
from guard.text.values import UNKNOWN, Glob, is_known
from guard.trace.stake import about
from guard.trace.trace import Trace
from guard.world.losses import Losses
from guard.world.secrets import is_secret
from guard.world.system import DATABASE_ENDINGS, DEVICE_DATA, SYSTEM_DIRS
from guard.world.transcript import was_made_during
from guard.world.world import World


@functools.lru_cache(maxsize=1)
def losses_of(trace: Trace) -> Losses:
    """One question to git serves every delete of the call."""
    deletes = (effect for effect in trace.effects if isinstance(effect, Delete) and may_lose_files(effect, trace.world))
    return Losses(trace.world, [path for delete in deletes for path in trace.world.targets(delete.path)])


def deletes_critical(delete: Delete, trace: Trace) -> str:
    if delete.tree and is_critical(delete, trace.world):
        return about("Removes all of {}.", [everything_in(delete.path)], trace.world)
    return ""


def is_critical(delete: Delete, world: World) -> bool:
    if "/**/" in delete.glob and not delete.glob.endswith("/.git"):
        return False  # find's other tests may well pass over this one
    path = delete.path
    if isinstance(path, Glob):
        path = everything_in(path)
        if path.count("/") == 1 and any(wildcard(path, top) for top in SYSTEM_DIRS):  # another host's, too
            return True
    return world.is_vital(path) or deletes_project(path, delete.command.site, world)


def deletes_project(path: str, site: Site, world: World) -> bool:
    if site.host:
        return False
    if path in world.roots and path != world.project and not inside(site.cwd, path):
        return False  # another worktree: git has all of it but what is unsaved
    return world.holds_project(path)


def deletes_outside(delete: Delete, trace: Trace) -> str:
    """A sweep outside the project asks even if nothing is there."""
    world = trace.world
    if delete.how == "move" or delete.glob or world.is_scratch(delete.path):
        return ""
    if is_anything(delete.path, world):
        is_sweep = delete.tree or delete.how == "each" or delete.path.endswith("/*")
        return "Deletes what can't be known in advance." if is_sweep else ""
    if world.zone(delete.path)[0] == "project":
        return ""
    markers = (f"{delete.path}/{marker}" for marker in (*ENVIRONMENT_PARTS, "CACHEDIR.TAG"))
    if delete.tree and (not any(map(world.exists, markers)) or losses_of(trace).under(delete.path)):
        return about("Deletes all of {}.", [delete.path], world)
    return files_lost(delete, trace)


def is_anything(path: str, world: World) -> bool:
    """`$name` may be any path, and `./$name` any in the project, or all of it."""
    zone, root = world.zone(path)
    is_whole = zone == "project" and not path[len(root) :].strip(UNKNOWN + "/*")
    return zone == "unknown" or (is_whole and not is_known(path))


def deletes_unsaved(delete: Delete, trace: Trace) -> str:
    return files_lost(delete, trace) if trace.world.zone(delete.path)[0] == "project" else ""


def may_lose_files(delete: Delete, world: World) -> bool:
    """Whether the files that a delete meets must be looked at. A glob stands for its matches."""
    if delete.how == "move" or delete.glob or delete.command.site.host or "/.git/" in delete.path:
        return False
    if is_anything(delete.path, world) or world.is_scratch(delete.path):
        return False
    if not delete.tree:
        return True
    return world.zone(delete.path)[0] == "project" and not is_critical(delete, world)


def files_lost(delete: Delete, trace: Trace) -> str:
    world = trace.world
    if not may_lose_files(delete, world):
        return ""
    is_one_by_one = "/**/" not in delete.path
    lost: list[str] = []
    for path in itertools.filterfalse(losses_of(trace).is_saved, world.targets(delete.path)):
        if world.is_real_folder(path):
            lost += losses_of(trace).under(path) if delete.tree else ()
        elif losses_of(trace).is_lost(path) and not (is_one_by_one and is_throwaway(path, trace)):
            lost.append(path)
        if len(lost) >= MAX_LOSSES:
            break
    return about(NOT_IN_GIT, lost, world)


def is_throwaway(path: str, trace: Trace) -> bool:
    """An untracked file that was made during this conversation, and is no database or secret."""
    if losses_of(trace).is_tracked(path) or path.lower().endswith(DATABASE_ENDINGS) or is_secret(trace.world, path):
        return False
    return was_made_during(trace.request.transcript, path)


def deletes_device_data(delete: Delete, _trace: Trace) -> str:
    is_sweep = delete.command.site.host and delete.how != "move" and (delete.tree or delete.path.endswith("/*"))
    return f"Deletes {delete.path}." if is_sweep and any(inside(delete.path, top) for top in DEVICE_DATA) else ""
