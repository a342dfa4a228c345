"""An event in, and a notice out."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress

from common.places import HERE, project_dir, runtime_dir
from common.process import leave
from common.state import discard, private_folder
from common.types import Json, NoReturn
from common.wording import printable
from undo.changes import take_look
from undo.fates import EDITORS
from undo.inherit import opened
from undo.look import Look, covers
from undo.ownership import store_folder
from undo.repository import top_of
from undo.store import Store
from undo.tidy import tidy_other_stores
from undo.versions import name_for, some, tip_in


class Call:
    """One event of a tool call, and what there is to say about it."""

    def __init__(self, event: Json) -> None:
        self.event, self.cwd = event, event.get("cwd") or project_dir()
        self.ended = event if event["hook_event_name"] != "PreToolUse" else {}
        self.mark = f"marks/{name_for(str(event.get('tool_use_id')))}"
        self.tops = list(dict.fromkeys(filter(None, map(top_of, (project_dir(), self.cwd)))))
        self.looks: dict[str, Look] = {}
        self.losses: list[str] = []  # for the user and the model
        self.notes: list[str] = []  # for the user

    def watch(self) -> None:
        if not self.tops:
            raise ValueError("this folder is in no git repository")
        for top in self.tops:
            if not any(covers(outer, look.state, top) for outer, look in self.looks.items()):
                with opened(top) as store:
                    self.visit(store, top)
        for look in self.looks.values():
            for reason, paths in look.not_kept.items():
                self.name_once(reason, paths)
            if look.store.fault:
                self.fail(look.store.fault)
        tidy_other_stores()

    def visit(self, store: Store, top: str) -> None:
        """A call answers for the losses that were recorded between its two events, by whichever look."""
        began, last_id = store.read(self.mark), int(store.ledger["id"])
        tops = [top, *began]  # a worktree that the call left or removed is among these
        for one in tops:
            if one not in self.looks:
                look = self.looks[one] = take_look(store, one, self.ended)
                tops += look.survey.worktrees
                if self.ended and self.event.get("tool_name") not in EDITORS:
                    self.tell(look, began.get(one, last_id))
        if self.ended:
            discard(f"{store.folder}/{self.mark}")
        else:
            store.write(self.mark, dict.fromkeys(tops, store.ledger["id"]))

    def tell(self, look: Look, last_id: int) -> None:
        """A loss that could not be recorded is found again by each look, and is told once."""
        for number in [number for number in look.untold if int(number) > last_id]:
            look.untold.remove(number)
            change = look.store.read(f"changes/{number}")
            if change and (not look.store.fault or self.is_news(" ".join(change["lost"]))):
                self.losses.append(self.notice(look, number, change))
            look.save()

    def notice(self, look: Look, number: str, change: Json) -> str:
        import shlex

        unheld = {path for path in change["lost"] if not tip_in(path)[1]}
        for path in list(unheld):
            with suppress(ValueError):
                look.store.copy_of(change["versions"][path])
                unheld.remove(path)
        gone = f"unsaved work has gone: {some(change['lost'])}"
        if len(unheld) == len(change["lost"]):
            return f"{gone}. No copy of it is kept"
        script = os.path.join(HERE, "undo.py")
        command = f"python3 {shlex.quote(script.removeprefix(os.path.join(self.cwd, '')).replace(os.sep, '/'))}"
        if store_folder(watcher_of(self.cwd)) != look.store.folder:  # each repository has its own IDs
            folder, script = (shlex.quote(path.replace(os.sep, "/")) for path in (self.tops[0], script))
            command = f"cd {folder} && python3 {script}"
        offer = f"No copy is kept of {some(unheld)}. To bring back the rest" if unheld else "To bring it back"
        if look.store.fault:
            gone += " (its copy may be older, as nothing can be written)"
        return f"{gone}. {offer}: {command} restore {number}"

    def name_once(self, reason: str, paths: list[str]) -> None:
        """A file that is too big is news in itself. For the rest, the reason is."""
        news = list(filter(self.is_news, paths[:100])) if "file_mb" in reason else paths * self.is_news(reason)
        if news:
            self.notes.append(f"no copy is kept of {some(news)}: {reason}")

    def is_news(self, cause: str) -> bool:
        """True once in a conversation, or once for good where there is no store to expire the mark."""
        try:
            if self.tops and os.access(marks := f"{store_folder(self.tops[0])}/marks", os.W_OK):
                path = os.path.join(marks, name_for(f"{self.event.get('session_id')} {cause}"))
            else:
                path = os.path.join(private_folder(runtime_dir()), f"undo-{name_for(cause + project_dir())}")
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))  # empty, so that a full disk has room for it
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def fail(self, cause: str) -> None:
        if self.is_news(cause):
            self.notes.append(f"it is off, and keeps no copies: {cause}")

    def answer(self) -> Json:
        output: Json = {}
        if self.losses or self.notes:
            output["systemMessage"] = printable(f"undo.py: {'; '.join(self.losses + self.notes)}")
        if self.losses:
            advice = "If that loss was not meant, bring back what is kept and tell the user."
            context = printable(f"During this call, {'; '.join(self.losses)}") + f"\n{advice}"
            output["hookSpecificOutput"] = {
                "hookEventName": self.event["hook_event_name"],
                "additionalContext": context,
            }
        return output


def watcher_of(folder: str) -> str:
    """The working tree whose looks take in a folder: a submodule's are those of the tree around it."""
    outer = top = top_of(folder) or top_of(project_dir())
    while outer and os.path.dirname(outer) != outer and (outer := top_of(os.path.dirname(outer))):
        if covers(outer, Store(store_folder(outer)).read(f"trees/{name_for(outer)}"), top):
            return outer
    return top


def answer(event: Json) -> Json:
    call = Call(event)
    try:
        call.watch()
    except OSError as error:
        call.fail(error.strerror or type(error).__name__)
    except ValueError as error:
        call.fail(str(error))
    except Exception as error:
        call.fail(f"{type(error).__name__}; if its copies are damaged, undo.py forget starts afresh")
    return call.answer()


def run_hook() -> NoReturn:
    try:
        output = answer(json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace")))
    except Exception as error:
        output = {"systemMessage": f"undo.py: this call was not watched ({type(error).__name__})"}
    if output:
        print(json.dumps(output))
    leave(0)
