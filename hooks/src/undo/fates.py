"""What became of the versions that have gone."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable

from common.files import start_of
from common.types import Json
from undo.look import Look
from undo.repository import git, written_by
from undo.survey import MAX_FOLDER_ENTRIES
from undo.versions import commit_in, digest_in, folders_of, is_within, size_in, tip_in

RECENT_COMMITS = 100  # searched for contents that seem lost

PASSING_ENDINGS = ("-wal", ".lock", ".orig", ".rej", ".coverage", "~")  # these come and go
EDITORS = ("Edit", "Write", "NotebookEdit")


class Holdings:
    """What one repository and its files still hold, after a look that found something gone."""

    def __init__(self, look: Look, prefix: str) -> None:
        self.look, self.prefix, self.folder = look, prefix, f"{look.top}/{prefix}"
        self.digests = set(map(digest_in, look.versions.values()))
        self.saved: set[str] = set()  # paths that were just committed or stashed, perhaps after an edit or a filter

    def lacks(self, missing: list[str]) -> list[str]:
        earlier, versions, prefix = self.look.earlier, self.look.versions, self.prefix
        before = self.commits(earlier)
        if made := self.commits(versions) - before:
            recent = written_by(self.folder, f"--max-age={int(self.look.last_looked) - 1}", *made, "--not", *before)
            staged = self.look.state.get("changed", {})  # to commit only that saves none of the later work
            self.saved = {prefix + path for path, digest in recent if digest != staged.get(prefix + path)}
        heads = {tips.get(f"{prefix}.git/HEAD") for tips in (earlier, versions)}
        named = [path.removeprefix(prefix) for path in missing] if len(missing) < 200 else []
        for head in filter(None, [*heads, earlier.get(f"{prefix}.git/HEAD/merge")]):
            entries = git(self.folder, "--literal-pathspecs", "ls-tree", "-rz", commit_in(head), "--", *named)
            self.digests.update(entry.split()[2] for entry in entries.split("\0")[:-1])
        if missing := [path for path in missing if not self.holds(path)]:
            history = written_by(self.folder, f"--max-count={RECENT_COMMITS}", "--all", *made)
            self.digests.update(digest for _, digest in history)
        return [path for path in missing if not self.holds(path)]

    def commits(self, versions: dict[str, str]) -> set[str]:
        tips = [path for path in versions if path.startswith(f"{self.prefix}.git/")]
        return {commit_in(versions[path]) for path in tips if path != f"{self.prefix}.git/HEAD/merge"}

    def holds(self, path: str) -> bool:
        kind, commit = tip_in(path)[1], commit_in(self.look.earlier[path])
        if not kind:
            return path in self.saved or digest_in(self.look.earlier[path]) in self.digests
        if not git(self.folder, "rev-parse", "--quiet", "--verify", f"{commit}^{{commit}}"):
            return False
        if kind == "stash":
            return all(self.was_applied(*file) for file in written_by(self.folder, commit, "--not", f"{commit}^"))
        return not git(self.folder, "rev-list", "--max-count=1", commit, "--not", "--all", "--")

    def was_applied(self, name: str, digest: str) -> bool:
        path = self.prefix + name
        is_changed = self.look.versions.get(path) not in (None, self.look.earlier.get(path))
        return is_changed or path in self.saved or digest in self.digests


def words_in(text: bytes) -> set[bytes]:
    """What a formatter leaves as it is."""
    return set(re.findall(rb"[\w\x80-\xff]+", text.lower()))


def has_twin(path: str, contents: bytes) -> bool:
    """As after `cp .env.example .env`."""
    others = [entry for entry in os.scandir(os.path.dirname(path)) if entry.name != os.path.basename(path)]
    alike = [
        entry for entry in others[:MAX_FOLDER_ENTRIES] if entry.is_file() and entry.stat().st_size == len(contents)
    ]
    return any(start_of(entry.path) == contents for entry in alike)


def names_to_delete(command: str) -> set[str]:
    """The words after a program that deletes or moves. A pattern or a variable matches no file, and so names none."""
    names = set()
    for operands in re.findall(
        r"(?i)(?<![\w.-])(?:rm|unlink|mv|trash|del|remove-item) ((?:\\\n|[^;&|\n)>])*)", command
    ):
        names |= {"".join(word) for word in re.findall(r""""([^"]*)"|'([^']*)'|([^\s,]+)""", operands)}
    return {re.sub(r".*(?:\.\.|PWD\}?)/", "", os.path.normpath(name).replace("\\", "/")).strip("/") for name in names}


class Fates:
    """What became of the versions that a look no longer finds."""

    def __init__(self, look: Look) -> None:
        self.look, self.earlier, self.versions = look, look.earlier, look.versions
        self.command = str(look.ended.get("tool_input", {}).get("command"))

    def of(self, past: list[str]) -> Json:
        """Work is `lost` unless it was moved, committed, stashed, applied, or the agent's own and deleted by name."""
        gone = set(filter(self.is_gone, past))
        overwritten = {path for path in past if path not in gone and self.is_written_over(path)}
        lost, saved = self.lacking([*filter(self.is_missed, gone), *overwritten])
        absent = {path for path in gone if not tip_in(path)[1] and not os.path.lexists(f"{self.look.top}/{path}")}
        arrived = {self.identity(path, self.versions) for path in self.versions.keys() - self.earlier.keys()}
        untracked = absent - saved - self.look.state.get("changed", {}).keys()
        deleted = {path for path in untracked if self.identity(path, self.earlier) not in arrived}
        meant = self.named(filter(self.look.is_agents, deleted))
        if lost := lost - meant:
            lost |= deleted - meant  # a package needs its empty __init__.py back
        kinds = {"lost": lost, "deleted": deleted, "saved": gone - lost - absent}
        left = {path: self.versions[path] for path in overwritten & lost}
        return {"overwritten": left} | {kind: sorted(paths) for kind, paths in kinds.items()}

    def identity(self, path: str, versions: dict[str, str]) -> str:
        return digest_in(versions[path]) if size_in(versions[path]) else os.path.basename(path)

    def lacking(self, missing: list[str]) -> tuple[set[str], set[str]]:
        """Those that nothing holds, and the paths that git has just saved."""
        places: dict[str, list[str]] = {}
        for path in missing:
            prefix = max(filter(path.startswith, self.look.survey.indexes), key=len, default="")
            places.setdefault(prefix, []).append(path)
        holdings = {prefix: Holdings(self.look, prefix) for prefix in places}
        lost = {path for prefix, paths in places.items() for path in holdings[prefix].lacks(paths)}
        return lost, {path for one in holdings.values() for path in one.saved}

    def is_gone(self, path: str) -> bool:
        """Not just edited: deleted, emptied, or now as git has it."""
        if path not in self.versions or size_in(self.versions[path]) == 0:
            return True
        if stat.S_ISDIR(int(self.versions[path].split()[0], 8)):  # one with no copy, which has lost entries
            return True
        was_changed = path in self.look.state.get("changed", {})
        return was_changed and path in self.look.survey.hidden and path not in self.look.survey.changed

    def is_missed(self, path: str) -> bool:
        is_slight = size_in(self.earlier[path]) == 0 or path.endswith(PASSING_ENDINGS)
        return bool(tip_in(path)[1]) or not (is_slight or self.look.is_untouched(path))

    def is_written_over(self, path: str) -> bool:
        """A command has left little of a file that was the user's."""
        before, target = self.earlier[path], f"{self.look.top}/{path}"
        if self.look.ended.get("tool_name", EDITORS[0]) in EDITORS or self.look.is_agents(path):
            return False
        if not before.startswith("100") or not self.is_missed(path):
            return False
        old, new = start_of(self.look.store.copy_path(before)), start_of(target)
        if not old or b"\0" in old:  # with no text to compare: it has shrunk, or is another kind of file
            has_shrunk = 2 * size_in(self.versions[path]) < size_in(before)
            if "-wal=" in before:  # a checkpoint shrinks a database too
                has_shrunk = "-wal" in self.command and "-wal=" not in self.versions[path]
            return has_shrunk or not new.startswith(old[:4])
        words, left = words_in(old), words_in(new)
        dropped = sum(map(len, words - left))
        if 2 * dropped > sum(map(len, words)):
            return True
        return dropped > 0 and (has_twin(target, new) or self.is_rewound(path, words, left))

    def is_rewound(self, path: str, words: set[bytes], left: set[bytes]) -> bool:
        """It is now as git has it in some revision, and nothing is left of what was unsaved."""
        folder, name = os.path.split(f"{self.look.top}/{path}")
        if "git" not in self.command or not git(folder, "cat-file", "-t", digest_in(self.versions[path])):
            return False
        unsaved = words - words_in(os.fsencode(git(folder, "cat-file", "blob", f"HEAD:./{name}")))
        return bool(unsaved) and unsaved.isdisjoint(left)

    def named(self, paths: Iterable[str]) -> set[str]:
        """Those that the call named for deletion, by themselves or by a folder that has gone."""
        names, top = names_to_delete(self.command), self.look.top
        endings, paths = tuple(f"/{name}" for name in names), set(paths)
        places = {path for path in paths | folders_of(paths) if f"/{top}/{path}".replace("\\", "/").endswith(endings)}
        places = {path for path in places if not os.path.lexists(f"{top}/{path}")}
        return {path for path in paths if is_within(path, places)}
