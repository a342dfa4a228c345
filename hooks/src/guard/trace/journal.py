"""What a call has done so far."""

from __future__ import annotations

from collections.abc import Iterable

from guard.command import Command
from guard.effects import Effect, File, Harm


class Journal:
    """What a call has done so far, which the disk and git can't know of yet."""

    def __init__(self) -> None:
        self.written: dict[tuple[str, str], str] = {}  # by host and path, what it has put in files
        self.files_read: list[str] = []  # by the number in their mark
        self.folders_made: set[str] = set()  # the names of those that it may have made
        self.changes: list[Effect] = []  # its writes, and the commands that edit files unnamed
        self.moves: list[tuple[str, File]] = []  # where it has moved what
        self.branch = "HEAD"  # the one that it has switched to
        self.branches_made: dict[str, str] = {}  # each with where it starts
        self.committed_on: set[str] = set()
        self.git_settings: dict[str, str] = {}
        self.has_staged = False
        self.has_checked = False  # it may have set or tested any variable
        self.has_moved_stashes = False  # so that their numbers are no longer git's
        self.lines: set[str] = set()  # the strings of its input that were read as commands
        self.stashed: dict[str, frozenset[str]] = {}  # by folder, the kinds of unsaved file

    def note_changes(self, changes: Iterable[Effect]) -> None:
        """A stash does not hold what changes after it."""
        self.changes += changes
        self.stashed.clear()


class Leaks:
    """Which commands answer for a secret that is shown."""

    def __init__(self, call: Command) -> None:
        self.informed: list[Harm] = []  # for each command that came by a secret, what it does if that is shown
        self.last_shown = [Harm(call, "secret-read")]

    def shown(self) -> list[Harm]:
        harms = self.informed or self.last_shown
        self.last_shown = harms[-1:]
        self.informed = []
        return harms
