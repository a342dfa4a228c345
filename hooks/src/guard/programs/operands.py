"""What a program does to the files that it is given."""

from __future__ import annotations

import itertools
import posixpath
from collections.abc import Iterator

from guard.command import Command, all_operands, outputs, variables_named
from guard.effects import Aim, Harm
from guard.text.globs import covers
from guard.text.paths import portable
from guard.text.values import FETCHED, PACKED, SECRET, UNKNOWN, Glob, is_known
from guard.trace.trace import Trace
from guard.world.secrets import is_in_a_store, secrets_under
from guard.world.system import is_device

# An unlisted option with one of these in its name uses or skips a file, and does not show it.
USING_WORDS = "env key cert identity config credential netrc secret pass token auth exclude ignore title message out"
CHANGES = {"edit": "replace", "create": "create", "folder": "folder", "mode": "mode"}


def use_files(trace: Trace, command: Command) -> str:
    """Note what a program does to the files that it is given, and return what it reads."""
    for word in outputs(command):
        trace.write(command, word, FETCHED if command.means("downloads") else UNKNOWN)
    words = [(role, word) for role, word in operand_roles(command) if word not in outputs(command)]
    words += (("mention", word) for word in values_read(command))
    return "".join(use_file(trace, command, role, word) for role, word in words)


def operand_roles(command: Command) -> Iterator[tuple[str, str]]:
    """Each operand, with its role. The last role holds for all the rest."""
    roles = command.says("operands") or ["mention"]
    if roles[0] == "script" and command.has("@pattern", "@pattern-file"):
        roles = roles[1:]
    for place, word in enumerate(all_operands(command)):
        role = roles[min(place, len(roles) - 1)]
        if role != "mention" or not only_uses(command.owners.get(place, "")):
            yield role, word


def only_uses(option: str) -> bool:
    return len(option) > 2 and any(word in option for word in USING_WORDS.split())


def values_read(command: Command) -> list[str]:
    """The values of options that are, or may be, files to read."""
    values = command.given("reads") + command.given("body")
    if command.says("operands")[-1:] not in ([], ["mention"]):
        return values
    unlisted = (name for name in command.options if name[0] == "-" and name not in command.program.roles)
    attached = command.values(*itertools.filterfalse(only_uses, unlisted))
    return values + sorted(set(attached).difference(command.operands))


def use_file(trace: Trace, command: Command, role: str, word: str) -> str:
    """Note what is done to one file, and return what is read."""
    if role in ("read", "mention", "archive"):
        return read_file(trace, command, role, word)
    if role in ("write", "append"):
        text = " ".join(command.given("input")) or command.site.stdin
        trace.write(command, word, text, "append" if role == "append" else "replace")
    elif role in CHANGES:
        trace.change(command, word, CHANGES[role], tree=command.means("recursive"))
    elif role in ("delete", "delete-tree"):
        trace.delete(command, word, tree=role == "delete-tree")
    elif role in ("wipe", "move"):
        trace.delete(command, word, role, tree=True)
    elif role == "device" and (is_device(word) or word.endswith(UNKNOWN)):
        trace.add(Harm(command, "disk-write"))
    return ""


def read_file(trace: Trace, command: Command, role: str, word: str) -> str:
    if word == "-":
        return command.site.stdin
    if role == "mention":
        word = path_in(word, in_revision=command.means("revisions"))
    path = trace.locate(command, word) if " " in word else ""
    if path and not trace.world.exists(path) and not is_in_a_store(trace.world, path):
        return ""  # it is prose
    text = trace.read(command, word, tree=role == "archive") if word else ""
    if command.means("moves"):
        trace.delete(command, word, "move", tree=True)
    if role != "archive" or SECRET in text or command.site.host:
        return text
    return text + packed_secrets(trace, command, word)


def packed_secrets(trace: Trace, command: Command, word: str) -> str:
    found = secrets_under(trace.world, trace.locate(command, word), hidden_too=False)
    left_out = [f"**/{glob.removeprefix('./').rstrip('/')}" for glob in command.given("exclude")]
    packed = [path for path in found if not any(covers(glob, path) for glob in left_out)]
    packed = [path for path in packed if not command.means("skips") or not trace.world.is_ignored(path)]
    return trace.learn(command, PACKED, packed) if packed else ""


def path_in(word: str, *, in_revision: bool) -> str:
    """The file that a word may name, as in `@x`, `f=@x` and `HEAD:x`."""
    is_address = "://" in word or word.startswith((":!", "localhost", "127.0.0.1"))
    if "\n" in word or (is_address and not word.startswith("file://")):
        return ""
    path = word.rpartition("@")[2].rpartition("=")[2].removeprefix("file://").lstrip("<")
    if in_revision:
        path = path.rpartition(":")[2]
    return word if path == word else path  # the word itself may be a Glob


def copy_files(trace: Trace, command: Command, sources: list[str], target: str, *, moves: bool) -> None:
    is_remote = command.means("remote-paths") and ":" in portable(target).partition("/")[0]
    if is_remote:
        host = target.partition(":")[0]
        trace.add(Aim(command, "production-change", [host] if is_known(host) else variables_named(command)))
    if is_remote and command.means("mirrors"):
        trace.add(Harm(command, "cloud-delete"))
    into_folder = len(sources) > 1 or target.endswith("/") or trace.world.is_folder(trace.locate(command, target))
    for word in sources:
        text = trace.read(command, word, tree=True)
        if moves:
            trace.delete(command, word, "" if target == "/dev/null" else "move", tree=True)
        if is_remote:
            trace.send(text)
        else:
            arrive(trace, command, word, place_in(target, word, command) if into_folder else target, text)


def place_in(folder: str, word: str, command: Command) -> str:
    path = word if command.means("slash-is-contents") else word.rstrip("/")
    return type(word)(posixpath.join(folder, posixpath.basename(path).rpartition(":")[2]))


def arrive(trace: Trace, command: Command, source: str, word: str, text: str) -> None:
    if command.means("moves"):
        file = trace.file_named(command, source, follow=False)
        trace.journal.moves += ((trace.locate(command, word), one) for one in [*trace.moved_into(file.path), file])
    trace.write(command, word, text, "create" if command.means("keeps-existing") else "replace")
    if command.means("mirrors"):
        trace.delete(command, Glob(posixpath.join(word, "*")), tree=True)
