"""Which files hold secrets, and which of them a search would show."""

from __future__ import annotations

import functools

from guard.effects import File, Search
from guard.limits import MAX_MATCHES
from guard.text.globs import covers, wildcard
from guard.text.names import name_parts
from guard.text.paths import inside
from guard.text.values import Glob
from guard.world.disk import read_text
from guard.world.secret_names import (
    PUBLIC_PARTS,
    SECRET_IF_FILE,
    SECRET_IN_HOME,
    SECRET_IN_SYSTEM,
    SETTINGS_IN_STORES,
    UNDO_STORE,
    USUAL_SECRETS,
    is_secret_file_name,
    is_secret_name,
    looks_secret,
)
from guard.world.world import World


def may_be_secret(world: World, file: File, *, local: bool) -> bool:
    """`.en*` could be .env, and `*.pem` or `.env.*` is secret whatever it finds."""
    spellings = {file.path, file.named}
    folder, _, name = file.path.rpartition("/")
    if isinstance(file.path, Glob) and len(name.strip("*?")) > 1:
        spellings.update(f"{folder}/{known}" for known in (".env", "id_rsa") if wildcard(name, known))
    return any(is_secret(world, path, local=local) for path in spellings)


def is_secret(world: World, path: str, *, local: bool = True) -> bool:
    """Told by its name and place, so that a file need not exist."""
    lower = path.lower()
    name = lower.rpartition("/")[2]
    if is_in_a_store(world, path):
        is_settings = any(covers(f"**/{glob}", lower) for glob in SETTINGS_IN_STORES) and not looks_secret(name)
        return not is_settings and PUBLIC_PARTS.isdisjoint(name_parts(name))
    if name in SECRET_IF_FILE:
        return holds_credentials(world, path)
    if looks_secret(name):
        return is_secret_file_name(name) and not (local and world.is_folder(path))
    return lower.startswith(SECRET_IN_SYSTEM) or (lower.startswith("/proc/") and name == "environ")


def is_in_a_store(world: World, path: str) -> bool:
    """A home may be anywhere but in the project, whose `.aws` or `.kube` holds what it deploys."""
    lower = f"{path.lower()}/".replace(" ", "")
    if f"/{UNDO_STORE}/" in lower:
        return True
    if "/." not in lower and "/library/" not in lower and "/appdata/" not in lower:
        return False
    zone, root = world.zone(path)
    if zone == "project" and root != world.home:
        return False
    return any(f"/{store}/" in lower for store in SECRET_IN_HOME)


def holds_credentials(world: World, path: str) -> bool:
    if path.lower().endswith(".npmrc"):
        return "_auth" in read_text(path).replace("_authToken=${", "") or not world.exists(path)
    return world.is_file(path)


@functools.cache
def secrets_under(world: World, path: str, *, hidden_too: bool) -> list[str]:
    """The secret files below a folder, or those that find's `folder/**/name` meets."""
    top, _, glob = path.partition("/**/")
    found = likely_secrets(world, top)
    if inside(copies := f"{world.client_folder}/runtime/{UNDO_STORE}", top):  # a walk may end before it gets there
        found += likely_secrets(world, copies)
    if hidden_too:  # 2.0.0's copies, until undo.py has moved them
        found += likely_secrets(world, f"{top}/.git/{UNDO_STORE}")
    return [file for file in found[:MAX_MATCHES] if (not glob or covers(path, file)) and is_secret(world, file)]


def likely_secrets(world: World, top: str) -> list[str]:
    """A quick first sieve, by name and place."""
    found = []
    for folder, files in world.walk(top):
        is_store = ("/." in folder[len(top) :] or UNDO_STORE in folder) and is_in_a_store(world, folder)
        found += [f"{folder}/{name}" for name in files if is_store or looks_secret(name.lower())]
    return found


def search_shows(world: World, search: Search, top: str, path: str) -> bool:
    folder, _, name = path.rpartition("/")
    below = path.removeprefix(top.partition("/**/")[0]).split("/")
    if not search.takes(below[1:] or [name]) or not search.hits(read_text(path)):
        return False
    if "untracked" in search.skips:
        return bool(world.git(folder, "ls-files", "--", name))
    if search.wanted or "ignored" not in search.skips:
        return True
    return not world.is_ignored(path)


def secret_variables(world: World) -> str:
    """The names that a search of the environment must not hit: those that are set here, and some usual ones."""
    set_here = (name for name in world.environment if is_secret_name(name) or name.endswith("KEY"))
    return "\n".join(f"{name}=" for name in (*USUAL_SECRETS, *set_here))
