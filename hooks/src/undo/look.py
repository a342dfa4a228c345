"""One look at a working tree."""

from __future__ import annotations

import os
import stat
import time
from contextlib import suppress

from common.checkouts import common_folder, git_folder
from common.digest import digest_of
from common.types import Json
from undo.disk import (
    JOURNALS,
    Parts,
    database_of,
    is_journal,
    parts_of,
    read_version,
    size_of,
    stamp_of,
    status_of,
    times_of,
)
from undo.repository import feed_git, git, origin_of
from undo.store import Store
from undo.survey import Survey
from undo.versions import NO_COPY, folders_of, has_copy, is_hooks_own, is_within, name_for, size_in, tip_in

COPY_SECONDS = 0.4  # what is left waits for the next look


class Look:
    """Compares a working tree with the last look at it, and keeps what is new."""

    def __init__(self, store: Store, top: str, ended: Json | None = None) -> None:
        self.store, self.top, self.name = store, top, f"trees/{name_for(top)}"
        self.ended = ended or {}  # the call that has just run, if any
        self.state = store.read(self.name)
        self.last_looked = status.st_mtime if (status := status_of(f"{store.folder}/{self.name}")) else 0
        self.earlier: dict[str, str] = self.state.get("versions", {})
        self.versions: dict[str, str] = {}
        self.stamps: dict[str, str] = {}
        self.made: dict[str, str] = dict(self.state.get("made", {}))  # the agent's files, each with its conversation
        self.untold: list[str] = list(self.state.get("untold", []))  # the IDs of losses that nobody was told of
        self.not_kept: dict[str, list[str]] = {}  # by the reason, which ends a sentence for the user
        self.survey = Survey(top, self.state.get("indexes", {}))

    def changed_files(self) -> dict[str, Parts]:
        """A file that has a copy stays watched when its folder outgrows the bounds."""
        paths, skipped, changed = set(self.survey.files), self.survey.skipped, {}
        paths.update(path for path in self.state.get("stamps", ()) if skipped and is_within(path, skipped))
        journals = {path for path in paths if path.endswith(JOURNALS) and is_journal(f"{self.top}/{path}")}
        databases = set(map(database_of, journals))
        for path in paths - journals | databases:
            if is_hooks_own(path) or not (parts := parts_of(f"{self.top}/{path}", JOURNALS * (path in databases))):
                continue
            stamp = stamp_of(*parts.values())
            if stamp and stamp == self.state.get("stamps", {}).get(path) and self.is_intact(self.earlier[path]):
                self.versions[path], self.stamps[path] = self.earlier[path], stamp
            else:
                changed[path] = parts
        return changed

    def is_intact(self, version: str) -> bool:
        """Nothing has touched its copy since the last look."""
        if not has_copy(version) or not size_in(version):
            return True
        copy = status_of(self.store.copy_path(version))
        return bool(copy and copy.st_size == size_in(version) and max(copy.st_mtime, copy.st_ctime) < self.last_looked)

    def keep_files(self, changed: dict[str, Parts]) -> None:
        """The smallest first. The work as it is now gets half of the room, and its past the rest."""
        room = self.store.room() / 2 - sum(map(size_in, self.versions.values()))
        largest, give_up = self.store.ledger["bounds"]["file_mb"], time.monotonic() + COPY_SECONDS
        for path, parts in sorted(changed.items(), key=lambda item: size_of(item[1])):
            if size_of(parts) > largest * 1e6:
                self.pass_over(path, parts[""], f"over {largest:g} MB (undo.file_mb)")
            elif size_of(parts) > max(room, 0) and not self.is_untouched(path):
                self.pass_over(path, parts[""], "beyond the room for copies (undo.total_mb, or half of the free disk)")
            elif time.monotonic() > give_up and not self.is_untouched(path):
                self.pass_over(path, parts[""], "waiting for a later call, as there is much to copy")
            else:
                self.keep_file(path, parts)
                room -= size_of(parts)

    def keep_file(self, path: str, parts: Parts) -> None:
        target, stamp = f"{self.top}/{path}", stamp_of(*parts.values())  # first, so that a write in between shows
        try:
            version, data = read_version(target, parts)
            if len(parts) > 1 and times_of(parts_of(target)) != times_of(parts):
                self.pass_over(path, parts[""], "a database that is being written")
            else:
                self.versions[path], self.stamps[path] = self.store.keep(version, data), stamp
        except FileNotFoundError:  # a call that runs beside this one has just deleted it
            return
        except OSError as error:
            self.pass_over(path, parts[""], f"can't be copied ({error.strerror})")

    def pass_over(self, path: str, status: os.stat_result, reason: str) -> None:
        self.not_kept.setdefault(reason, []).append(path)
        self.versions[path] = self.without_copy(path, status)

    def without_copy(self, path: str, status: os.stat_result) -> str:
        """A version that stays the same through a move. A folder's size counts itself and its entries."""
        version, size = f"{status.st_mode:o} -{status.st_ino}.{status.st_mtime_ns} ", status.st_size
        if self.earlier.get(path, "").startswith(version):
            return self.earlier[path]
        with suppress(OSError):
            size = 1 + len(os.listdir(f"{self.top}/{path}")) if stat.S_ISDIR(status.st_mode) else size
        return f"{version}{size}"

    def is_untouched(self, path: str) -> bool:
        """It has a copy, and has not changed since that was made."""
        stamp = stamp_of(*parts_of(f"{self.top}/{path}").values())
        return bool(stamp) and stamp == self.state.get("stamps", {}).get(path)

    def keep_tips(self) -> None:
        """A stash is packed at once: nothing holds a dropped one, so the same call could have git prune it."""
        give_up = time.monotonic() + COPY_SECONDS
        for path, tip in self.survey.tips.items():
            commit, _, title = tip.partition(" ")
            if self.earlier.get(path, "").startswith(commit) and self.is_intact(self.earlier[path]):
                self.versions[path] = self.earlier[path]
            elif tip_in(path)[1] == "stash" and time.monotonic() < give_up:
                self.versions[path] = f"{self.pack(path, commit, f'{commit}^')} {title}"
            else:
                self.versions[path] = f"{commit} {NO_COPY} {title}"

    def pack(self, path: str, commit: str, others: str) -> str:
        """A version with a copy of what a commit holds and the others don't, if that is small enough."""
        folder = f"{self.top}/{tip_in(path)[0]}"
        objects = os.fsencode(git(folder, "rev-list", "--objects", commit, "--not", others, "--"))
        with suppress(OSError, ValueError):
            lines = feed_git(folder, objects, "cat-file", "--batch-check=%(objectsize:disk) %(rest)").splitlines()
            size = sum(int(line.split()[0]) for line in lines)
            if 0 < size <= min(self.store.ledger["bounds"]["file_mb"] * 1e6, self.store.room() / 10):
                data = feed_git(folder, objects, "pack-objects", "--stdout", "--quiet", "--window=0")
                return self.store.keep(f"{commit} {digest_of(data)} {len(data)}", data)
        return f"{commit} {NO_COPY}"

    def is_agents(self, path: str) -> bool:
        return bool(self.ended) and self.made.get(path) == name_for(str(self.ended.get("session_id")))

    def save(self) -> None:
        statuses = {folder: status_of(f"{self.top}/{folder}") for folder in folders_of(self.stamps)}
        config = stamp_of(status_of(f"{common_folder(self.top)}/config"))
        state = {
            "versions": self.versions,
            "stamps": self.stamps,
            "folders": {folder: stat.S_IMODE(status.st_mode) for folder, status in statuses.items() if status},
            "made": self.made,
            "untold": list(self.untold),
            "indexes": self.survey.indexes,
            "changed": self.survey.changed,
            "origin": f"{self.versions.get('.git/HEAD')} {config}",  # while this stays the same, so does the origin
        }
        if git_folder(self.top) and (state["origin"] != self.state.get("origin") or "origin" not in self.store.ledger):
            self.store.ledger["origin"] = origin_of(self.top)
        if self.store.ledger != self.store.read("ledger"):
            self.store.write("ledger", self.store.ledger)
        if state != self.state:
            self.store.write(self.name, state)
        self.state = state
        with suppress(OSError):
            os.utime(f"{self.store.folder}/{self.name}")

    def is_unsaved(self, path: str) -> bool:
        """Git does not have it as it is."""
        is_nested = any(prefix and path.startswith(prefix) for prefix in self.survey.indexes)
        if is_nested and path in self.survey.hidden and path not in self.survey.changed:
            return False
        return is_within(path, self.versions) or not git_folder(self.top)


def covers(outer: str, state: Json, top: str) -> bool:
    """A look at the outer working tree takes in the one with this top."""
    return any(os.path.normpath(f"{outer}/{prefix}") == top for prefix in state.get("indexes", ()))
