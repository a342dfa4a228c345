"""A person's approvals."""

from __future__ import annotations

import json
import os
import time

from common.places import in_main_checkout, project_dir, runtime_dir, user_dir
from common.pseudonym import pseudonym
from common.types import Json
from guard.limits import MAX_INDEX_BYTES
from guard.text.paths import portable
from guard.world.disk import native, read_bytes, read_text
from guard.world.world import World


def approval_of(world: World, rule: str) -> Json:
    """The one in force, with the `seconds` that it was given for. One that git tracks came with a clone."""
    folder, _, name = world.real(portable(approval_file(rule))).rpartition("/")
    try:
        terms: Json = json.loads(read_text(f"{folder}/{name}"))
        terms["seconds"] = terms["until"] - os.path.getmtime(native(f"{folder}/{name}"))
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return {}
    return terms if time.time() < terms["until"] and not is_in_index(world, folder, name) else {}


def is_in_index(world: World, folder: str, name: str) -> bool:
    """Git may be missing, or refuse a folder that another user owns. Its index holds the names as they are."""
    answer = world.git(folder, "ls-files", "--", name)
    if answer is not None:
        return bool(answer)
    top = world.checkout(folder)
    return os.fsencode(f"{folder[len(top) + 1 :]}/{name}") in read_bytes(f"{top}/.git/index", MAX_INDEX_BYTES)


def approval_file(rule: str) -> str:
    """The user's own folder serves many projects, and an approval covers one."""
    runtime = runtime_dir()
    folder = os.path.join(runtime, "approvals")
    if os.path.dirname(runtime) == user_dir():
        folder = os.path.join(folder, pseudonym(in_main_checkout(project_dir())[-100:]))
    return os.path.join(folder, f"{rule}.json")
