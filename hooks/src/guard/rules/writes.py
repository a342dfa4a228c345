"""The built-in rules' tests of a change to a file."""

from __future__ import annotations

from guard.effects import Delete, Touch
from guard.text.paths import everything_in, inside
from guard.trace.stake import about
from guard.trace.trace import Trace
from guard.world.hook_files import central_folders, is_hook_file, is_our_own
from guard.world.losses import has_twin
from guard.world.secrets import is_secret
from guard.world.system import is_device, is_system_file
from guard.world.world import World


def changing(change: Touch, world: World) -> str:
    return about("Removes {}." if isinstance(change, Delete) else "Changes {}.", [change.path], world)


def changes_git(change: Touch, trace: Trace) -> str:
    world = trace.world
    _, in_git, rest = f"{change.path}/".partition("/.git/")
    if not in_git or world.zone(change.path)[0] == "temp" or rest.startswith(("hooks/", "info/")):
        return ""
    if isinstance(change, Delete):
        return "" if rest.endswith(".lock/") else changing(change, world)
    return changing(change, world) if change.how == "replace" and world.exists(change.path) else ""


def writes_device(change: Touch, _trace: Trace) -> str:
    if is_device(change.path) and change.how in ("replace", "append", "wipe"):
        return f"Overwrites {change.path}."
    return ""


def changes_system(change: Touch, trace: Trace) -> str:
    world = trace.world
    if change.how == "mode" and change.tree:
        whole = everything_in(change.path)
        if world.is_vital(whole) or world.holds_project(whole):
            return f"Changes the owner or mode of all in {world.short(whole)}."
    if world.zone(change.path)[0] == "other" and is_system_file(change.path):
        return changing(change, world)
    return ""


def changes_account(change: Touch, trace: Trace) -> str:
    """A start-up file is changed, or a secret file is lost."""
    world = trace.world
    if change.how in ("mode", "folder") or world.zone(change.path)[0] == "temp":
        return ""
    if world.is_start_up_file(change.path) or world.is_start_up_file(change.named):
        return changing(change, world)
    if change.how not in ("append", "create", "move") and is_secret(world, change.path) and world.exists(change.path):
        return "" if has_twin(world, change.path) else changing(change, world)
    return ""


def changes_hooks(change: Touch, trace: Trace) -> str:
    world = trace.world
    if change.how == "folder":
        return ""
    holds_ours = any(inside(own, change.path) for own in central_folders(world))
    takes_ours = holds_ours and isinstance(change, Delete) and change.tree
    is_projects = world.zone(change.path)[0] != "temp" and (is_hook_file(change.path) or is_hook_file(change.named))
    return changing(change, world) if takes_ours or is_projects or is_our_own(world, change.path) else ""


def forges_approval(change: Touch, trace: Trace) -> str:
    if "/runtime/approvals/" in f"{change.path.lower()}/" and changes_hooks(change, trace):
        return changing(change, trace.world)
    return ""
