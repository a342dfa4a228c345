"""What git says of one working tree. Every question is read-only."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence

from guard.limits import MAX_MATCHES
from guard.text.globs import covers
from guard.text.paths import absolute
from guard.world.disk import native, read_text, text_of
from guard.world.world import World


class Pathspec:
    """Paths as git takes them: `:/a` starts at the top, and `:!a` leaves out."""

    def __init__(self, words: Sequence[str], cwd: str, top: str) -> None:
        self.wanted: list[str] = []
        self.unwanted: list[str] = []
        for word in words:
            path = word.removeprefix(":!").removeprefix(":^").removeprefix(":(exclude)")
            globs = self.wanted if path == word else self.unwanted
            globs.append(posixpath.normpath(absolute(path.replace(":/", f"{top}/"), cwd)))
        if self.unwanted and not self.wanted:
            self.wanted = [cwd]

    def covers(self, path: str) -> bool:
        return any(covers(glob, path) for glob in self.wanted) and not any(covers(glob, path) for glob in self.unwanted)


class Checkout:
    """Git, asked in one folder of a working tree. An answer is None where git can't tell."""

    def __init__(self, world: World, folder: str) -> None:
        self.world, self.folder = world, folder
        self.top = world.checkout(world.real(folder))

    def ask(self, *arguments: str) -> str | None:
        return self.world.git(self.folder, *arguments) if self.top else None

    def paths(self, *arguments: str) -> list[str] | None:
        answer = self.ask(*arguments)
        return None if answer is None else [f"{self.top}/{name}" for name in answer.split("\0")[:-1]]

    def index(self, *pathspecs: str) -> str | None:
        """The tracked files, each after a letter: H, or C if it is changed. Git does not look at those with another."""
        query = ("ls-files", "-z", "-v", "--full-name", "--cached", "--modified", *pathspecs)
        answer = self.ask(*self.world.without_filters(self.top), *query) if self.top else None
        return None if answer is None else "\0" + answer

    def changed(self, index: str) -> list[str]:
        """The files that differ from the index, with those that git was told to take for unchanged."""
        letters = {f"{self.top}/{entry[2:]}": entry[0] for entry in index.split("\0")[1:-1] if entry[0] != "H"}
        there = (path for path in letters if self.world.exists(path) and not self.world.is_real_folder(path))
        return [path for path in there if letters[path] in "CMm" or self.differs(path)]

    def differs(self, path: str) -> bool:
        held = self.ask("ls-files", "--stage", "--", f":(literal){path}") or ""
        return (self.ask("hash-object", "--no-filters", "--", native(path)) or "none").strip() not in held

    def submodules(self) -> list[str]:
        settings = (line.partition("=") for line in read_text(f"{self.top}/.gitmodules").splitlines())
        return [f"{self.top}/{path.strip()}" for key, _, path in settings if key.strip() == "path"]

    def staged(self, *options: str) -> list[str] | None:
        return self.paths("diff-index", "-z", "--name-only", "--cached", "HEAD", *options)

    def reviewed_text(self, path: str) -> str | None:
        """A file as it was when this branch last met the team's. With no remote, HEAD is the team's."""
        commit = self.ask("merge-base", "HEAD", "@{upstream}")
        if not commit:
            remotes = (self.ask("rev-parse", "--remotes") or "").split()[:MAX_MATCHES]
            commit = self.ask("merge-base", "HEAD", *remotes) if remotes else "HEAD"
        text = commit and self.ask("cat-file", "blob", f"{commit.strip()}:{path[len(self.top) + 1 :]}")
        return text_of(os.fsencode(text)) if text else None

    def branch_named(self, branch: str) -> str:
        if branch != "HEAD":
            return branch
        return (self.ask("symbolic-ref", "--short", "HEAD") or branch).strip()

    def same_branch(self, one: str, other: str) -> bool:
        return self.branch_named(one) == self.branch_named(other)

    def has_own_commits(self) -> bool:
        """Whether commits would go with its folder: those that no remote has or, of a worktree, no branch."""
        query = ["--all", "--not", "--remotes"]
        if self.world.is_file(f"{self.top}/.git"):
            query = ["HEAD", "--not", "--branches", "--tags", "--remotes"]
        return self.ask("rev-list", "-1", *query) != ""
