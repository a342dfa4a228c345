"""Finds the unsaved work."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from common.build_output import (
    BUILD_FOLDERS,
    IF_IGNORED,
    LEFTOVER_ENDINGS,
    is_cache,
    is_part_of_environment,
    is_tool_made,
)
from common.checkouts import common_folder, git_folder
from common.git import without_filters
from common.places import user_dir
from undo.disk import stamp_of, status_of
from undo.repository import GIT_SECONDS, git, listing, name_in
from undo.versions import commit_in, is_hooks_own

Batches = Iterator[list[str]]

MAX_FILES = 5000  # in one working tree, and as many again of those that git ignores
MAX_FOLDER_ENTRIES = 1000
MAX_DEPTH = 100

SEARCH_SECONDS = 0.3


def in_turns(walks: Iterable[Batches]) -> Batches:
    """The walk that has had the fewest files goes next, so that no folder crowds out another."""
    import heapq

    turns = [(0, place, walk) for place, walk in enumerate(walks)]
    while turns:
        had, place, walk = heapq.heappop(turns)
        if (batch := next(walk, None)) is not None:
            yield batch
            heapq.heappush(turns, (had + len(batch) + 1, place, walk))


class Survey:
    """The paths of the unsaved work in a working tree and in the repositories inside it. A folder's ends in a slash."""

    def __init__(self, top: str, indexes: dict[str, str]) -> None:
        self.top, self.earlier_indexes = top, indexes
        self.files: list[str] = []
        self.changed: dict[str, str] = {}  # tracked files, with the staged digest if the file has gone on from that
        self.hidden: set[str] = set()  # tracked files that are kept even if git sees no change
        self.skipped: set[str] = set()  # files and folders that the search has met and not taken
        self.tips: dict[str, str] = {}  # each with its commit and title
        self.indexes: dict[str, str] = {}  # for each repository, its index's stamp and what that hides from status
        self.worktrees: list[str] = []  # the tops of this repository's other working trees that lie in this one
        self.ignored: set[str] = set()
        self.waiting: list[str] | None = []  # ignored paths, until their turn comes

    def search(self) -> None:
        self.take(self.walk("", self.add_repository("") if git_folder(self.top) else []))
        ignored, self.waiting = self.waiting or [], None
        self.take(self.walk("", ignored))
        skipped = {path.rstrip("/") for path in self.skipped}
        while len(skipped) > MAX_FOLDER_ENTRIES and any("/" in path for path in skipped):
            skipped = {path.rpartition("/")[0] or path for path in skipped}
        self.skipped = skipped

    def take(self, batches: Batches) -> None:
        enough, give_up = len(self.files) + MAX_FILES, time.monotonic() + SEARCH_SECONDS
        for batch in batches:
            self.files += batch
            self.skipped.difference_update(batch)
            if len(self.files) >= enough or time.monotonic() > give_up:
                return

    def walk(self, folder: str, paths: list[str]) -> Batches:
        """The files at and under some paths, which lie at any depth in one folder."""
        self.skipped.update(paths)
        groups: dict[str, list[str]] = {}
        for path in paths:
            groups.setdefault(path[: path.find("/", len(folder)) + 1], []).append(path)
        files = [path for path in groups.pop("", []) if not self.must_wait(path)]
        walks: list[Batches] = [(files[start : start + 100] for start in range(0, len(files), 100))]
        for inner, group in groups.items():
            if inner not in group:
                walks.append(self.walk(inner, group))
            elif not self.must_wait(inner):
                self.skipped.difference_update(set(group) - {inner})
                walks.append(self.walk_folder(inner))
        return in_turns(walks)

    def must_wait(self, path: str) -> bool:
        if self.waiting is None or path not in self.ignored:
            return False
        self.waiting.append(path)
        return True

    def walk_folder(self, folder: str) -> Batches:
        yield []  # a turn of its own, so that the clock is read between two folders
        with suppress(OSError, ValueError):  # a folder that can't be searched stays skipped
            paths = self.paths_in(folder)
            self.skipped.discard(folder)
            yield from self.walk(folder, paths)

    def paths_in(self, folder: str) -> list[str]:
        if common := common_folder(f"{self.top}/{folder}"):
            if common != common_folder(self.top):
                return self.add_repository(folder)
            self.worktrees.append(os.path.normpath(f"{self.top}/{folder}"))
            return []
        with os.scandir(f"{self.top}/{folder}") as found:
            entries = [entry for _, entry in zip(range(MAX_FOLDER_ENTRIES + 1), found)]
        names = sorted(entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in entries)
        if is_cache(f"{self.top}/{folder}"):
            return []
        if len(names) > MAX_FOLDER_ENTRIES or folder.count("/") > MAX_DEPTH:
            raise ValueError("beyond the bounds")
        return [folder + name for name in names if self.may_be_work(folder + name)]

    def may_be_work(self, path: str) -> bool:
        """Of what git does not track."""
        folder, _, name = f"{self.top}/{path}".rstrip("/").rpartition("/")
        if name == ".git" or is_part_of_environment(f"{self.top}/{path}"):
            return False
        if not path.endswith("/"):
            return not is_tool_made(name) and not name.endswith((*LEFTOVER_ENDINGS, "-shm"))  # SQLite's
        if name == "venv":  # people keep work there too, and its marker tells the rest
            return True
        if name in BUILD_FOLDERS or is_tool_made(name) or (name in IF_IGNORED and path in self.ignored):
            return bool(git_folder(f"{folder}/{name}"))
        return not is_hooks_own(path) and not (name == "runtime" and os.path.normpath(folder) == user_dir())

    def add_repository(self, prefix: str) -> list[str]:
        """Its unsaved paths. Git names a folder in which it tracks nothing, and not the files inside."""
        folder, changed, others, has_conflicts = f"{self.top}/{prefix}", {}, [], False
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules")
        for line in listing(folder, *without_filters(folder, GIT_SECONDS), "status", "-unormal", "--ignored", *options):
            if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
                self.tips[f"{prefix}.git/HEAD"] = line.split()[2]
            elif count := {"1": 8, "u": 10}.get(line[0]):
                fields = line.split(" ", count)
                changed[prefix + fields[-1]] = fields[7] if fields[1] in ("MM", "AM") else ""
                has_conflicts |= line[0] == "u"
            elif line[0] in "?!":
                others.append(prefix + line[2:])
                self.ignored.update(others[-1:] if line[0] == "!" else ())
        self.changed |= changed
        hidden = self.add_hidden(prefix)
        self.add_tips(prefix)
        self.add_unfinished(prefix, has_conflicts)
        return [*changed, *hidden, *filter(self.may_be_work, others)]

    def add_hidden(self, prefix: str) -> list[str]:
        stamp = stamp_of(status_of(os.path.join(git_folder(f"{self.top}/{prefix}"), "index")))
        earlier_stamp, *paths = self.earlier_indexes.get(prefix, "").split("\0")
        if not stamp or stamp != earlier_stamp:
            paths = self.hidden_by_index(prefix)
        self.indexes[prefix] = "\0".join([stamp, *paths])
        self.hidden.update(prefix + path for path in paths)
        return [prefix + path for path in paths]

    def hidden_by_index(self, prefix: str) -> list[str]:
        """Submodules, files that git is told not to check, and all files of a repository that goes with its folder."""
        folder, paths = f"{self.top}/{prefix}", []
        is_nested = prefix and os.path.isdir(f"{folder}.git")
        goes_with_folder = is_nested and git(folder, "rev-list", "--max-count=1", "HEAD", "--not", "--remotes", "--")
        for line in listing(folder, "ls-files", "-z", "-v", "--stage"):
            if line.startswith("160000", 2):
                paths.append(line.partition("\t")[2] + "/")
            elif goes_with_folder or line[0] in "hsS":
                paths.append(line.partition("\t")[2])
        return [path for path in paths[:MAX_FILES] if os.path.lexists(folder + path)]

    def add_tips(self, prefix: str) -> None:
        folder = f"{self.top}/{prefix}"
        for line in listing(folder, "for-each-ref", "--format=%(objectname) %(refname)%00", "refs/heads", "refs/stash"):
            commit, _, ref = line.partition(" ")
            if ref != "refs/stash":
                self.tips[f"{prefix}.git/branch/{ref.removeprefix('refs/heads/')}"] = commit
                continue
            for stash in listing(folder, "log", "-g", "-z", "--no-show-signature", "--format=%H %gs", ref, "--"):
                self.tips[f"{prefix}.git/stash/{commit_in(stash)}"] = stash

    def add_unfinished(self, prefix: str, has_conflicts: bool) -> None:
        """What a merge or a rebase that has stopped holds outside the refs. A popped stash leaves AUTO_MERGE too."""
        folder = git_folder(f"{self.top}/{prefix}")
        heads = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD") if has_conflicts else ("MERGE_HEAD",)
        if any(name_in(f"{folder}/{head}") for head in heads) and (tree := name_in(f"{folder}/AUTO_MERGE")):
            self.tips[f"{prefix}.git/HEAD/merge"] = tree
        for name in ("MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"):
            if commit := name_in(f"{folder}/{name}"):
                self.tips[f"{prefix}.git/stash/{commit}"] = f"{commit} autostash"
