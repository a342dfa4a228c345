"""What is remembered between events."""

from __future__ import annotations

import json
import os
import re
import time

from common.places import HERE, is_central, runtime_dir
from common.pseudonym import pseudonym
from common.state import discard, private_folder, replace_file
from verify.files import Files

MAX_BLOCKS = 3  # in a row; the client overrules the ninth without a word

STATE_DAYS = 30
STATE_NAME = r"([0-9a-f]{16}-)?[0-9a-f]{16}\.(json|failing)(\.[0-9]+\.tmp)?"


def state_path(name: str = "") -> str:
    return os.path.join(runtime_dir(), "verify", name)


def state_prefix(folder: str) -> str:
    """Keeps installs, projects and worktrees apart. A repository's copy needs none in the checkout with its state."""
    if not is_central() and runtime_dir() == os.path.join(folder, ".claude", "runtime"):
        return ""
    import hashlib

    install = os.path.realpath(HERE) if is_central() else ""
    return hashlib.sha256(os.fsencode(f"{install}\0{folder}")).hexdigest()[:16] + "-"


def state_files() -> dict[str, float]:
    """The files that this script wrote, and when."""
    try:
        with os.scandir(state_path()) as folder:
            own = [entry for entry in folder if re.fullmatch(STATE_NAME, entry.name)]
        return {entry.path: entry.stat().st_mtime for entry in own if entry.is_file(follow_symlinks=False)}
    except OSError:
        return {}


def delete_old_state() -> None:
    if os.path.islink(os.path.dirname(state_path())):  # it leads to someone else's folder
        return
    for path, written in state_files().items():
        if time.time() - written > STATE_DAYS * 86_400:
            discard(path)


def latest_conversation(folder: str) -> Memory:
    written, prefix = state_files(), state_prefix(folder)
    conversations = {}
    for path in written:
        name = os.path.basename(path).rpartition("-")[2]
        if name.endswith(".json") and path == state_path(prefix + name):
            conversations[name] = written[path]
    return Memory(folder, max(conversations, key=conversations.__getitem__, default=""))


class Memory:
    """What one conversation knows of one worktree: each check's fingerprint that was `good`, and that `failed`."""

    def __init__(self, folder: str, name: str) -> None:
        self.notes: list[str] = []  # for the user
        self.folder, self.prefix = folder, state_prefix(folder)
        self.path = state_path(self.prefix + name)
        try:
            with open(self.path, "rb") as file:
                saved = json.loads(file.read())
            self.good, self.failed, self.blocks = dict(saved["good"]), dict(saved["failed"]), int(saved["blocks"])
        except (OSError, ValueError, KeyError, TypeError):  # with nothing known, every check runs
            self.good, self.failed, self.blocks = {}, {}, MAX_BLOCKS

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def failure_mark(self, name: str) -> str:
        """An empty file, which tells later conversations that this check did not pass when it last ran."""
        return state_path(f"{self.prefix}{pseudonym(name)}.failing")

    def inherit(self, started: Memory) -> None:
        """In a worktree that was entered later, files are good only if they are those that were good at the start."""
        for name in started.good.keys() - self.failed.keys():
            if not os.path.exists(self.failure_mark(name)):
                self.good.setdefault(name, started.good[name])

    def record_pass(self, name: str, fingerprint: int) -> None:
        self.good[name] = fingerprint
        self.failed.pop(name, None)
        discard(self.failure_mark(name))

    def carry_over(self, name: str, earlier: Files, later: Files) -> None:
        """A result stands when only reports were written since."""
        results = self.failed if name in self.failed else self.good
        if results.get(name) == earlier.fingerprint and later.only_reports_since(earlier):
            results[name] = later.fingerprint

    def save(self) -> None:
        self.write(self.path, json.dumps({"good": self.good, "failed": self.failed, "blocks": self.blocks}))

    def write(self, path: str, text: str) -> None:
        try:
            private_folder(runtime_dir())
            private_folder(os.path.dirname(path))
            replace_file(path, text.encode())
        except OSError as error:  # a check's result stands all the same
            self.note(f"its state can't be saved ({error.strerror}), so checks run more often than they need to")
