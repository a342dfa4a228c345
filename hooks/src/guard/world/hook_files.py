"""The hooks' own files: on the disk, and in a revision."""

from __future__ import annotations

import functools
from collections.abc import Container, Sequence

from common.places import HERE, is_central
from guard.effects import NO_FILES
from guard.text.globs import either
from guard.text.paths import inside, portable
from guard.world.checkout import Pathspec
from guard.world.disk import read_text
from guard.world.world import World


def is_hook_file(path: str) -> bool:
    _, in_claude, rest = f"{path.lower()}/".rpartition("/.claude/")
    if in_claude and either("|hooks|runtime|settings*.json", rest.partition("/")[0]):
        return True
    return path.endswith("/managed-settings.json") or "/managed-settings.d/" in path


# The files without which a checkout is unguarded, each with a word that it must hold.
HOOK_FILES = {".claude/settings.json": "guard", ".claude/hooks/guard.py": "guard", ".claude/hooks/policy.json": ""}


@functools.lru_cache(maxsize=1)
def central_folders(world: World) -> list[str]:
    """Where a copy that serves every project lies, unless that is the project being worked on."""
    here = world.real(portable(HERE))
    return [here] if is_central() and world.zone(here)[0] != "project" else []


def is_our_own(world: World, path: str) -> bool:
    """The files of such a copy, and the settings, plugins and state in the client's own folder."""
    if any(inside(path, folder) for folder in central_folders(world)):
        return True
    name = path[len(world.client_folder) + 1 :].partition("/")[0]
    return inside(path, world.client_folder) and either("|hooks|runtime|plugins|settings*.json", name)


@functools.lru_cache(maxsize=1)
def hook_files(world: World) -> set[str]:
    present = (file for file in HOOK_FILES if world.exists(f"{world.project}/{file}"))
    return {file for file in present if HOOK_FILES[file] in read_text(f"{world.project}/{file}")}


def hooks_under(world: World, pathspecs: Sequence[str], cwd: str) -> set[str]:
    if world.checkout(cwd) != world.checkout(world.project):
        return set()
    reach = Pathspec(pathspecs, cwd, world.project)
    return {file for file in hook_files(world) if reach.covers(f"{world.project}/{file}")}


def hooks_among(world: World, kinds: Container[str]) -> set[str]:
    """The hooks' files that git tracks (as `changed` ones may be), does not track, or ignores."""
    options = ["--cached"] * ("changed" in kinds) + ["--others"] * ("untracked" in kinds)
    options += ["--exclude-standard"] * ("ignored" not in kinds)
    return set((world.git(world.project, "ls-files", *options, "--", *HOOK_FILES) or "").splitlines())


def hooks_at(world: World, revision: str) -> set[str]:
    """Which of the hooks' files a revision holds. One that git doesn't know takes none away."""
    if revision == NO_FILES:
        return set()
    tree = tree_of(world, revision) if revision else "--cached"
    if not tree:
        return hook_files(world)
    return {file for file in hook_files(world) if file in hooks_holding(world, HOOK_FILES[file], tree)}


def hooks_holding(world: World, word: str, tree: str) -> str:
    """One question for all the files that need this word."""
    files = (file for file in HOOK_FILES if HOOK_FILES[file] == word)
    return world.git(world.project, "grep", "-le", word, tree, "--", *files) or ""


def tree_of(world: World, revision: str) -> str:
    """A switch also finds a branch that only a remote has."""
    if revision == "HEAD":
        return revision
    known = world.git(world.project, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    remote = ("for-each-ref", "--count=1", "--format=%(objectname)", f"refs/remotes/*/{revision}")
    return (known or world.git(world.project, *remote) or "").strip()
