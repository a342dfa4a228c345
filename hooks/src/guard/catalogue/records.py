"""Programs as records.

A record is a heading of names, and rows under it, indented by four spaces. `a|b` are two names of one program.
`ps:a` is a name in PowerShell and cmd alone. A heading among the rows is a subcommand, which has its parent's rows too.

A row is `key words`, and may end in `if form`. Of rows with the same key, the last that applies counts. In a form,
`a|b` is either and `*` is a wildcard:

    word   the next operand      -x         this option, anywhere     @role   an option with this role
    ...    skip any operands     -x=value   ... with this value       !-x     not this option
    $      no further operand                                         !$name  no variable of this name is typed

keys.py describes every key.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator

from common.tables import names
from guard.catalogue.families import CATALOGUE
from guard.catalogue.keys import SWITCH_ROLES, VALUE_ROLES
from guard.text.globs import wildcard
from guard.text.values import is_known

# As in BSD's `sed -i ''` and `-i .bak`, and npm's `--dry-run false`.
OPTIONAL_VALUES = {"joins": "|.bak|.backup|.old|.orig|.tmp", "dry-run": "false", "counts": "[0-9]*"}
ADDED_UP = names("also skips variables target-variables")  # of any other key, the last row that applies counts
NOT_INHERITED = names("handler runs after")
LOOSENING = names("harmless hides-input looks")  # these apply only if every reading of the options agrees


class Row:
    """One line of a record: `key words if form`."""

    def __init__(self, key: str, text: str, depth: int) -> None:
        words, _, form = f" {text}".partition(" if ")
        self.key = key
        self.words = words.split()
        self.form = form.split()
        self.depth = depth  # how many subcommands stand before its form


class Program:
    """The record of a program, or of a subcommand, which adds to its parent's."""

    def __init__(self, name: str, record: str, parent: Program | None = None) -> None:
        self.depth: int = parent.depth + 1 if parent else 0
        self.roles: dict[str, str] = {}  # what each listed option is for
        self.rows: list[Row] = []
        self.subrecords: list[str] = []
        self.subcommand = functools.cache(self.find_subcommand)
        if parent:
            self.inherit(parent)
        self.learn(record)
        self.name = "".join(self.setting("same-as")) or name
        self.style = self.setting("style")
        self.is_scoped = "scoped" in self.style and not parent
        self.own_operands = 0 if self.setting("runs") else -1  # those before what it runs, if it runs something
        for count in self.setting("after"):
            self.own_operands = int(count)

    def inherit(self, parent: Program) -> None:
        self.rows = [row for row in parent.rows if row.key not in NOT_INHERITED]
        if not parent.is_scoped:
            self.roles = dict(parent.roles)

    def learn(self, record: str) -> None:
        for entry in entries_of(record):
            key, _, text = entry.partition("  #")[0].partition(" ")
            if "\0" in entry:
                self.subrecords.append(entry)
            elif key == "like":
                self.learn(body_of(record_of(text)))
            elif key in SWITCH_ROLES or key in VALUE_ROLES:
                self.roles.update(dict.fromkeys(options_in(text), key))
            elif key != "#":
                self.rows.append(Row(key, text, self.depth))

    def setting(self, key: str) -> list[str]:
        return next((row.words for row in reversed(self.rows) if row.key == key), [])

    def find_subcommand(self, word: str) -> Program | None:
        record = entry_for(word, self.subrecords[::-1])
        return Program(self.name, body_of(record), self) if record else None

    def takes_value(self, option: str) -> bool:
        return self.roles.get(option) in VALUE_ROLES

    def is_option(self, word: str) -> bool:
        if word.startswith("/") and "windows" in self.style:
            return all(len(part) < 2 or f"-{part}" in self.roles for part in switches_in(word)) and word[-1] != "/"
        if word.startswith("+") and "plus" in self.style:
            return True
        return word.startswith("-") and word != "-" and "no-options" not in self.style

    def split_option(self, word: str) -> list[tuple[str, str | None]]:
        """The options in one word, each with the value that is attached to it."""
        if "windows" in self.style:
            return self.split_windows_option(word)
        name, equals, value = word.partition("=")
        if name.startswith("--") or "one-dash" in self.style or (len(name) > 2 and name in self.roles):
            return [(self.full_name(name), value if equals else None)]
        return self.split_cluster(word)

    def split_cluster(self, word: str) -> list[tuple[str, str | None]]:
        options: list[tuple[str, str | None]] = []
        for end, letter in enumerate(word[1:], 2):
            name = f"-{letter}"
            rest = word[end:]
            if rest and (self.takes_value(name) or self.roles.get(name) in ("joins", "counts") or rest[0] == "="):
                return [*options, (name, rest.removeprefix("=") or rest)]
            options.append((name, None))
        return options

    def split_windows_option(self, word: str) -> list[tuple[str, str | None]]:
        """`-Recurse:$true`, `-Rec` and `/s/q`."""
        name, colon, value = word.partition(":")
        parts = switches_in(name) if name.startswith("/") else [name.lstrip("-").lower()]
        return [(self.full_name(f"-{part}"), value if colon else None) for part in parts]

    def full_name(self, option: str) -> str:
        """Some programs take the start of an option's name for the whole."""
        if option in self.roles or {"abbreviates", "windows"}.isdisjoint(self.style):
            return option
        return next((name for name in self.roles if name.startswith(option)), option)


def options_in(text: str) -> Iterator[str]:
    """`-[ab]` stands for `-a -b`."""
    for word in text.split():
        if word.startswith("-["):
            yield from (f"-{letter}" for letter in word[2:-1])
        else:
            yield word


def switches_in(word: str) -> list[str]:
    return word.partition(":")[0].lower().replace("/", " ").split()


def entries_of(text: str) -> list[str]:
    """Each line that is not indented, with the lines under it joined on by NUL."""
    return list(filter(None, text.replace("\n    ", "\0").split("\n")))


def body_of(entry: str) -> str:
    return entry.partition("\0")[2].replace("\0", "\n")


def names_in(entry: str) -> list[str]:
    return entry.partition(":\0")[0].split()


def entry_for(name: str, entries: list[str]) -> str:
    """The first of the entries whose heading has this name."""
    for entry in entries:
        if name in entry and any(name in spellings.split("|") for spellings in names_in(entry)):
            return entry
    return ""


@functools.cache
def catalogue() -> dict[str, str]:
    """Each record, by its heading."""
    return {entry[: entry.find(":\0")]: entry for entry in entries_of(CATALOGUE) if entry[0] != "#"}


def record_of(name: str) -> str:
    return entry_for(name, [entry for heading, entry in catalogue().items() if name in heading])


def family_record_of(name: str) -> str:
    """The first record with a glob that fits, such as `*ctl`. The last one fits every name. Few need compiling."""
    families = (entry for heading, entry in catalogue().items() if "*" in heading)
    globs = ((glob, entry) for entry in families for glob in names_in(entry))
    return next(entry for glob, entry in globs if max(glob.split("*"), key=len) in name and wildcard(glob, name))


@functools.cache
def program_named(name: str, *, windows: bool) -> Program:
    record = record_of(f"ps:{name}") if windows else ""
    record = record or record_of(name) or family_record_of(name)
    same = next((spellings for spellings in names_in(record) if name in spellings.split("|")), name)
    return Program(same.partition("|")[0], body_of(record))


def program_for(word: str, *, windows: bool) -> Program:
    name = base_name(word)
    if word.startswith(("http://", "https://")):
        name = "(address)"
    elif not is_known(name):
        name = "(unknown)"
    return program_named(name, windows=windows)


def base_name(word: str) -> str:
    """The program as it is spelt, without its folder, Windows ending or version."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().partition("@")[0].replace("[system.", "[")
    if name.endswith((".exe", ".cmd", ".bat", ".jar")):
        name = name[:-4]
    stem, _, version = name.partition(".")
    return stem if version.isdecimal() else name


NO_PROGRAM = Program("", "")
