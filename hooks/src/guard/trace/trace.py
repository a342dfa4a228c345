"""Notes what a call does to files and secrets, as effects."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from common.types import Final
from guard.command import CONDITION, Command, Script, Site
from guard.effects import Delete, Effect, File, GiveUp, Harm, PastLimit, Read, Search, Skip, Write
from guard.limits import MAX_COMMANDS, MAX_EXPANDED_CHARS, MAX_FILES, MAX_SCRIPT_COMMANDS, Budget
from guard.text.globs import covers
from guard.text.paths import absolute, inside
from guard.text.values import (
    CONFIDENTIAL,
    PACKED,
    PIPED,
    SECRET,
    SOME_LINES,
    UNKNOWN,
    Glob,
    as_pattern,
    file_mark,
    file_numbers,
    is_known,
    marks,
    without_unset,
)
from guard.trace.journal import Journal, Leaks
from guard.trace.request import Request
from guard.trace.stake import about
from guard.world.scripts import ONLY_PART, script_at
from guard.world.secrets import is_secret, may_be_secret, search_shows, secrets_under
from guard.world.system import in_hive
from guard.world.world import World


class Trace:
    """The effects of one tool call, as they are found. Readers and programs add to it, and rules only read it."""

    def __init__(self, request: Request, world: World) -> None:
        self.request: Final = request
        self.world: Final = world
        self.call: Final = Command([], Site().but(cwd=world.folder_named(request.cwd)))  # stands for the tool itself
        self.effects: list[Effect] = []
        self.journal: Final = Journal()
        self.leaks: Final = Leaks(self.call)
        self.commands: Final = Budget(MAX_COMMANDS, "commands")
        self.script_commands: Final = Budget(MAX_SCRIPT_COMMANDS, "commands in scripts")
        self.work: Final = Budget(MAX_EXPANDED_CHARS, "characters")  # any other step counts as some characters

    def add(self, effect: Effect) -> None:
        self.effects.append(effect)

    def give_up(self, command: Command, problem: str) -> None:
        self.add(GiveUp(command, "unreadable", f"{problem[0].upper()}{problem[1:]}."))

    # ---- Secrets

    def learn(self, command: Command, secret: str, paths: Sequence[str] = ()) -> str:
        stake = about("Shows what {} holds.", paths, self.world)
        self.leaks.informed.append(Harm(command, "secret-read", stake or ""))
        return secret

    def show(self, text: str) -> None:
        """This text reaches the model, the network or a file that nobody treats as secret."""
        if marks(text, CONFIDENTIAL):
            self.effects += self.leaks.shown()

    def send(self, text: str) -> None:
        self.show(text.replace(PACKED, SECRET))

    # ---- Files

    def file_named(self, command: Command, word: str, *, follow: bool = True) -> File:
        site = command.site
        if site.windows:
            word = as_pattern(self.world.from_home(in_hive(word.replace("\\", "/"))))
        elif "\\" in word and self.world.takes_backslashes(word):
            word = type(word)(word.replace("\\", "/"))
        path = named = absolute(word[:4096], site.cwd)
        if named.startswith("/"):
            named = posixpath.normpath("/" + named.lstrip("/"))
            path = named if site.host else self.world.real(path, follow=follow)
        return File(named, type(word)(path))

    def locate(self, command: Command, word: str) -> str:
        return self.file_named(command, word).path

    def files_named(self, command: Command, word: str, *, follow: bool = True) -> list[File]:
        """The file that a word names and, if it is a glob, those that it finds."""
        if not word or len(word) > 4096:
            return []
        file = self.file_named(command, word, follow=follow)
        matches = self.world.matches(file.path) if isinstance(file.path, Glob) and not command.site.host else []
        self.work.spend(100 * (1 + len(matches)))
        return [file, *(File(match, self.world.real(match, follow=follow), file.path) for match in matches)]

    def read(self, command: Command, word: str, *, tree: bool = False) -> str:
        """Note a read, and return what it gives, as far as that is known."""
        text = ""
        for file in self.files_named(command, word):
            self.add(Read(command, file, tree=tree))
            text += self.journal.written.get((command.site.host, file.path)) or self.contents(command, file)
        return text or UNKNOWN

    def contents(self, command: Command, file: File) -> str:
        if may_be_secret(self.world, file, local=not command.site.host):
            return self.learn(command, SECRET, [file.named.removeprefix(UNKNOWN + "/")])
        if len(self.journal.files_read) >= MAX_FILES or command.site.host:
            return UNKNOWN
        self.journal.files_read.append(file.named)
        return file_mark(len(self.journal.files_read) - 1)

    def files_in(self, text: str) -> list[str]:
        """The files whose contents are in a text."""
        read = self.journal.files_read
        return [read[number] for number in file_numbers(text) if number < len(read)]

    def search(self, command: Command, word: str, search: Search) -> str:
        """A search of a folder shows a secret only if its pattern hits one."""
        file = self.file_named(command, word)
        is_tree = "/**/" in file.path or self.world.is_folder(file.path)
        if command.site.host or not is_tree or is_secret(self.world, file.path):
            return self.read(command, word)
        read = Read(command, file, tree=True)
        read.search = search
        self.add(read)
        secrets = secrets_under(self.world, file.path, hidden_too=not search.skips and ".git" not in search.unwanted)
        hit = next((path for path in secrets if search_shows(self.world, search, file.path, path)), "")
        return self.learn(command, SECRET, [hit]) if hit else UNKNOWN

    def change(self, command: Command, word: str, how: str = "replace", *, tree: bool = False) -> None:
        """Note a write of which the text is not known."""
        files = self.files_named(command, word) + self.files_named(command, without_unset(word) if tree else "")
        writes = [Write(command, file, how, tree=tree) for file in files]
        self.effects += writes
        if how in ("replace", "append"):
            self.journal.note_changes(writes)

    def write(self, command: Command, word: str, text: str, how: str = "replace") -> None:
        """Note a write, and remember the text for whatever reads or runs the file later."""
        if word == "/dev/null":
            return
        path = self.locate(command, word)
        self.change(command, word, "create" if path in command.site.facts else how)
        key = (command.site.host, path)
        before = self.journal.written.get(key, SOME_LINES) if how == "append" else ""
        self.journal.written[key] = before + text
        self.work.spend(len(self.journal.written[key]))
        if marks(text, CONFIDENTIAL) and not is_secret(self.world, path):
            self.show(text)

    def text_written(self, command: Command, word: str) -> str:
        """What this call has put in a file."""
        if word in ("-", "/dev/stdin"):
            return command.site.stdin
        if not self.journal.written:
            return ""
        return self.journal.written.get((command.site.host, self.locate(command, word)), "")

    def script_text(self, command: Command, path: str) -> str:
        """The text of a file that a command starts, or as much of it as is read."""
        if command.site.host or not is_known(path):
            return ""
        text, why = script_at(self.world, path)
        if text and self.script_commands.left <= 0:
            text, why = "", f"{ONLY_PART} {MAX_SCRIPT_COMMANDS:,} commands in scripts are read"
        if why:
            self.add(PastLimit(Script(path, command), why) if why.startswith(ONLY_PART) else Skip(command, path, why))
        self.script_commands.left -= min(len(text) // 100, self.script_commands.left // 2)
        return text

    def pipe_holding(self, text: str) -> str:
        """The path that `<(...)` becomes."""
        path = f"/dev/fd/{len(self.journal.written) + 63}"
        self.journal.written["", path] = text
        return path

    def delete(self, command: Command, word: str, how: str = "", *, tree: bool = False) -> None:
        if (emptied := without_unset(word)) and (how == "move" or not tree):  # an unknown tree asks as it is
            self.delete(Command(command.words, command.site.but(facts=(CONDITION,))), emptied, how, tree=tree)
        tree = tree or "/**/" in word  # find descends on another program's behalf
        if not how and (PIPED in word or self.files_in(word)):
            how = "each"
        files = self.files_named(command, word, follow=False)
        self.effects += (Delete(command, file, how, tree=tree) for file in files)
        if files and how != "move":
            self.effects += (Delete(command, file, tree=True) for file in self.moved_into(files[0].path))

    def moved_into(self, path: str) -> Iterator[File]:
        """What this call has moved to a path, by where it is now."""
        self.work.spend(10 * len(self.journal.moves))
        for target, file in self.journal.moves:
            if covers(path, target):
                yield file
            elif inside(path, target):
                yield File(file.named + path[len(target) :], type(path)(file.path + path[len(target) :]))
