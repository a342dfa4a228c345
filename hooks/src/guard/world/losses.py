"""Which files could not be brought back."""

from __future__ import annotations

import functools
import itertools
import os
import posixpath
from collections.abc import Iterator

from common.build_output import (
    BUILD_ENDINGS,
    BUILD_FOLDERS,
    COMPILED_ENDINGS,
    IF_IGNORED,
    is_cache,
    is_part_of_environment,
    is_tool_made,
)
from common.checkouts import main_checkout
from guard.limits import MAX_LOSSES, MAX_MANIFEST_BYTES, MAX_MATCHES
from guard.text.paths import inside, portable
from guard.world.checkout import Checkout
from guard.world.disk import native, read_bytes
from guard.world.world import World

KEEPERS = (".gitkeep", ".keep", ".gitignore")  # these only keep an empty folder in git


class Losses:
    """Which files under some paths could not be brought back. Git is asked once for each working tree, if at all."""

    def __init__(self, world: World, paths: list[str]) -> None:
        self.world, self.paths = world, paths
        self.tracked_in = functools.cache(self.read_index)
        self.is_marked = functools.cache(lambda folder: is_cache(folder) or is_part_of_environment(folder))
        self.used: dict[str, set[str]] = {}

    def read_index(self, top: str) -> dict[str, bool]:
        """For each tracked file in reach, whether git holds it unchanged. Where git fails, none counts as tracked."""
        paths = self.paths
        if len(paths) > 50:  # git tries each on each file
            paths = [posixpath.commonpath([min(paths), max(paths)])]
        reach = {self.widened(path, top) for path in paths if inside(path, top)}
        if not reach or any(inside(top, path) for path in paths):
            reach = {top}
        checkout = Checkout(self.world, top)
        index = checkout.index("--", *(f":(literal){native(path)}" for path in sorted(reach))) or "\0"
        tracked = dict.fromkeys((f"{top}/{entry[2:]}" for entry in index.split("\0")[1:-1]), True)
        return tracked | dict.fromkeys(checkout.changed(index), False)

    def widened(self, path: str, top: str) -> str:
        """In a build folder, all that git tracks there matters."""
        folders = (path[:end] for end in folder_ends(path) if end > len(top))
        named = BUILD_FOLDERS | IF_IGNORED
        return next((one for one in folders if posixpath.basename(one) in named or self.is_marked(native(one))), path)

    def tracked_near(self, path: str) -> dict[str, bool]:
        top = self.world.checkout(posixpath.dirname(path))
        return self.tracked_in(top) if top else {}

    def is_saved(self, path: str) -> bool:
        """A file that git holds unchanged. A submodule is none."""
        return self.tracked_near(path).get(path, False) and not self.world.exists(f"{path}/.git")

    def is_tracked(self, path: str) -> bool:
        return path in self.tracked_near(path)

    def is_lost(self, path: str) -> bool:
        """Of one file."""
        name = posixpath.basename(path)
        if is_tool_made(name) or name.endswith(COMPILED_ENDINGS) or name == ".git":
            return False
        if self.is_tracked(path):
            return not self.tracked_near(path)[path]
        if name.endswith(BUILD_ENDINGS) or self.is_build_output(posixpath.dirname(path)):
            return False
        if is_part_of_environment(native(path)) or has_twin(self.world, path):
            return False
        return not os.path.islink(native(path)) and not self.world.is_compiled(path)

    def is_build_output(self, folder: str) -> bool:
        """It lies in a folder that a tool has made, by its name or its marker, and in which git tracks nothing."""
        zone, root = self.world.zone(folder)
        root = max(root, self.world.checkout(folder), key=len)  # a repository is nobody's build output
        while len(folder) > len(root):
            is_made = self.is_marked(native(folder)) or (zone == "project" and self.has_build_name(folder))
            if is_made and folder not in self.folders_in_use(folder):
                return True
            folder = posixpath.dirname(folder)
        return False

    def has_build_name(self, folder: str) -> bool:
        name = posixpath.basename(folder)
        return name in BUILD_FOLDERS or is_tool_made(name) or (name in IF_IGNORED and self.world.is_ignored(folder))

    def folders_in_use(self, path: str) -> set[str]:
        """The folders that hold a tracked file, in the working tree around a path."""
        top = self.world.checkout(posixpath.dirname(path))
        if top not in self.used:
            folders = {file.rpartition("/")[0] for file in self.tracked_near(path) if not file.endswith(KEEPERS)}
            self.used[top] = {folder[:end] for folder in folders for end in folder_ends(folder)}
        return self.used[top]

    def under(self, top: str) -> list[str]:
        """Of a folder, with the repositories in it. Only the first losses are sought."""
        lost: list[str] = []
        folders = [top]
        for folder in folders:
            if len(lost) >= MAX_LOSSES:
                break
            if self.is_build_output(folder):
                folders += self.repositories_in(folder)
                continue
            files, inner = self.world.contents(folder)
            if self.world.exists(f"{folder}/.git") and Checkout(self.world, folder).has_own_commits():
                lost.append(f"{folder}/.git")
            lost += itertools.islice(filter(self.is_lost, self.not_saved(folder, files)), MAX_LOSSES)
            folders += (f"{folder}/{name}" for name in inner if name != ".git")
        return lost

    def repositories_in(self, folder: str) -> list[str]:
        """Those that lie directly in a build folder, where a person may have put them."""
        if is_tool_made(posixpath.basename(folder)):
            return []
        inner = (f"{folder}/{name}" for name in self.world.contents(folder)[1][:MAX_MATCHES])
        return [path for path in inner if self.world.is_folder(f"{path}/.git")]

    def not_saved(self, folder: str, files: list[str]) -> Iterator[str]:
        tracked = self.tracked_near(f"{folder}/.")
        return (path for name in sorted(files) if not tracked.get(path := f"{folder}/{name}"))

    def among_all(self) -> list[str]:
        lost: list[str] = []
        for path in itertools.filterfalse(self.world.is_scratch, self.paths):
            if len(lost) >= MAX_LOSSES:
                break
            lost += self.under(path) if self.world.is_real_folder(path) else filter(self.is_lost, [path])
        return lost


def folder_ends(path: str) -> list[int]:
    """Where the path and each folder above it end."""
    return [end for end, char in enumerate(path + "/") if char == "/"]


def has_twin(world: World, path: str) -> bool:
    """It lies in a linked worktree, and the main checkout has the same file."""
    top = world.checkout(posixpath.dirname(path))
    twin = portable(main_checkout(native(top))) + path[len(top) :] if world.is_file(f"{top}/.git") else path
    data = read_bytes(twin, MAX_MANIFEST_BYTES) if world.real(twin) != path else b""
    return bool(data) and data == read_bytes(path, len(data) + 1)
