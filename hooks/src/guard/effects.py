"""What a tool call does. Programs note effects, and rules judge them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Container, Sequence

from guard.command import CONDITION, Command, Script, Site
from guard.text.globs import wildcard


class Effect:
    """Something that a tool call does, and the command that does it."""

    def __init__(self, command: Command) -> None:
        self.command = command


class Run(Effect):
    """The command runs."""


class Wrap(Effect):
    """The command hands its inner words on, and they are judged as a command of their own."""


class Mention(Effect):
    """An assignment or a redirection holds this text, which a team's `text` rule may look for."""

    def __init__(self, command: Command, text: str) -> None:
        super().__init__(command)
        self.text = text


class Quote(Mention):
    """A program in a file holds this string. It may be a safety check, so its site hangs on a condition."""

    def __init__(self, site: Site, text: str) -> None:
        super().__init__(Command([], site.but(facts=(CONDITION,))), text)


class Skip(Effect):
    """A file that a command starts is not read, or not to its end. `explain` says why."""

    def __init__(self, command: Command, path: str, why: str) -> None:
        super().__init__(command)
        self.path, self.why = path, why


class PastLimit(Skip):
    """The rest of a script is not read, because of a limit."""

    def __init__(self, script: Script, why: str) -> None:
        super().__init__(script.starter, script.path, why)
        self.script = script


class Harm(Effect):
    """The command does what a built-in rule is about."""

    def __init__(self, command: Command, rule: str, stake: str = "") -> None:
        super().__init__(command)
        self.rule, self.stake = rule, stake


class GiveUp(Harm):
    """Part of what was typed is not read."""


class Aim(Effect):
    """The command acts on whatever has these names. If one is production's, that meets the rule."""

    def __init__(self, command: Command, rule: str, targets: list[str]) -> None:
        super().__init__(command)
        self.rule, self.targets = rule, targets


class Rewind(Effect):
    """Git takes working files from one revision to another. No revision is the index, and no path is every path."""

    def __init__(self, command: Command, revision: str, paths: Sequence[str] = (), clears: Sequence[str] = ()) -> None:
        super().__init__(command)
        self.revision, self.paths = revision, paths
        self.clears = frozenset(clears)  # which unsaved files go on the way: changed, untracked, ignored
        self.after: list[Effect] = []  # what the same call has changed before, which git can't know of yet


class Undo(Effect):
    """Git takes out of the working tree what one revision has and an earlier one has not, but for the spared paths."""

    def __init__(self, command: Command, later: str, earlier: str, spared: Sequence[str] = ()) -> None:
        super().__init__(command)
        self.later, self.earlier, self.spared = later, earlier, spared


class DropBranch(Effect):
    """A branch, or HEAD for the current one, is deleted or moved by force to another revision."""

    def __init__(self, command: Command, branch: str, moved_to: str = "") -> None:
        super().__init__(command)
        self.branch, self.moved_to = branch, moved_to
        self.held_by: list[str] = []  # the revisions that the same call has merged, or started a branch at
        self.committed_on: Sequence[str] = ()  # the branches that the same call has added to before


class DropWorktree(Effect):
    """Unless it is forced, this is refused while there is unsaved work that git does not ignore."""

    def __init__(self, command: Command, path: str, *, forced: bool) -> None:
        super().__init__(command)
        self.path, self.forced = path, forced


class DropStash(Effect):
    def __init__(self, command: Command, stash: str) -> None:
        super().__init__(command)
        self.stash = stash


class File:
    """An absolute path as it is `named`, and the `path` that it leads to, which may be a Glob."""

    def __init__(self, named: str, path: str, glob: str = "") -> None:
        self.named, self.path = named, path
        self.glob = glob  # the wildcard that found this file, which has an effect of its own


class Touch(Effect):
    """Something is done to a file or, with `tree`, to all that a folder holds."""

    def __init__(self, command: Command, file: File, how: str = "", *, tree: bool = False) -> None:
        super().__init__(command)
        self.named, self.path, self.glob = file.named, file.path, file.glob
        self.how, self.tree = how, tree


class Read(Touch):
    search: Search | None = None  # with one, only what it finds is read


class Write(Touch):
    """`how` is replace, append, create (if it is absent), folder (likewise) or mode."""


class Delete(Touch):
    """`how` is move (the contents live on elsewhere), wipe (they are overwritten first) or each (of a list)."""


class Search:
    """What grep and its kin look for, and in which files."""

    def __init__(self, patterns: list[str], *, ignore_case: bool = False) -> None:
        self.patterns = patterns  # in Python's syntax
        self.flags = re.MULTILINE | (re.IGNORECASE if ignore_case else 0)
        self.wanted: list[str] = []  # globs for a file's name
        self.unwanted: list[str] = []
        self.skips: Container[str] = ()  # hidden, ignored, untracked

    def hits(self, text: str) -> bool:
        """A pattern that Python can't read counts as a hit."""
        try:
            return bool(text) and any(re.search(pattern, text, self.flags) for pattern in self.patterns)
        except (re.error, OverflowError):
            return True

    def takes(self, parts: list[str]) -> bool:
        """Whether it reads a file, given by its path below the folder that is searched."""
        name = parts[-1]
        if any(itertools.starmap(wildcard, itertools.product(self.unwanted, parts))):
            return False
        if self.wanted:
            return any(wildcard(glob, name) for glob in self.wanted)
        return "hidden" not in self.skips or not any(part.startswith(".") for part in parts)


NO_FILES = "(no files)"  # a revision that holds nothing
