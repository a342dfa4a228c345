"""Which rules see into a script. That depends on who wrote it."""

from __future__ import annotations

import posixpath

from common.tables import names
from guard.command import Script
from guard.effects import Effect, PastLimit, Touch
from guard.text.names import verb_parts
from guard.text.paths import absolute, inside
from guard.trace.trace import Trace
from guard.world.scripts import is_built, is_reviewed
from guard.world.world import World

# Beside those that deny, these rules see into what the team has reviewed. The last two spare its tests and builds.
SEE_REVIEWED = ("hook-config", "git-push", "publish", "production-change")
SEE_REVIEWED_JOBS = ("cloud-delete", "database-drop")
ROUTINE_NAMES = names("test tests check checks lint build pretest posttest prebuild postbuild typecheck")


def is_left_unread(skip: PastLimit, trace: Trace) -> str:
    world = trace.world
    if is_built(world, skip.path) or is_reviewed(world, skip.script):
        return ""
    return f"{world.short(skip.path)} is new or changed, and {skip.why}."


def is_routine(script: Script) -> bool:
    return any(not ROUTINE_NAMES.isdisjoint(verb_parts(one.purpose.replace("e2e", "test"))) for one in script.chain())


def is_on_typed_path(effect: Effect, script: Script, world: World) -> bool:
    """The path was given to the script by a command that was typed, or by one that nobody has reviewed."""
    if not isinstance(effect, Touch):
        return False
    for one in script.chain():
        site = one.starter.site
        given = (posixpath.normpath(absolute(word.rpartition("=")[2], site.cwd)) for word in one.arguments if word)
        if any(inside(effect.named, path) for path in given) and not (site.script and is_reviewed(world, site.script)):
            return True
    return False
