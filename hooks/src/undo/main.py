"""The script's entry, and its command line."""

from __future__ import annotations

import os
import sys
import time

from common.describe import describe_script
from common.wording import printable
from undo.changes import take_look
from undo.choice import before_last_change, chosen_change, look_at, path_in
from undo.hook import run_hook, watcher_of
from undo.inherit import earlier_clones, opened
from undo.look import Look
from undo.restore import Restore
from undo.store import Store
from undo.tidy import erase
from undo.versions import label, size_in, some, tip_in


def restore(look: Look, words: list[str]) -> int:
    if not words or words[0].isdecimal():
        change = chosen_change(look, words)
        return 0 if Restore(look_at(change["top"], look), change, bool(words[1:])).run() else 2
    tops = {look.top, *look.survey.worktrees, *(change["top"] for _, change in look.store.changes())}
    around = [top for top in tops if path_in(top, words[0]).split("/")[0] != ".."]
    look = look_at(max(around, key=len, default=look.top), look)
    change = {"versions": {}, "folders": {}}
    for given in words:
        change["versions"] |= before_last_change(look, given, change["folders"])
    return 0 if Restore(look, change, is_named=True).run() else 2


def show(look: Look) -> int:
    for number, change in reversed(list(look.store.changes())):
        when, lost = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(change["time"])), set(change["lost"])
        elsewhere = "" if change["top"] == look.top else f"  (in {change['top']})"
        for path, version in sorted(change["versions"].items()):
            is_kept = tip_in(path)[1] or not size_in(version) or os.path.exists(look.store.copy_path(version))
            if is_kept or path in lost:
                fate, remark = "lost" if path in lost else "earlier", "" if is_kept else "  (no copy)"
                print(printable(f"{number:>5}  {when}  {fate:<7}  {label(path)}{elsewhere}{remark}"))
    for reason, paths in look.not_kept.items():
        print(printable(f"No copy is kept of {some(paths)}: {reason}"))
    megabytes = look.store.ledger["bytes"] / 1e6
    print(printable(f"{len(look.stamps):,} unsaved files are watched; {megabytes:.1f} MB in {look.store.folder}"))
    return 0


def forget(store: Store, top: str) -> int:
    for folder in (*earlier_clones(store, top), store.folder):
        erase(folder)
        if os.path.exists(f"{folder}/copies"):
            raise ValueError(f"the copies in {folder} can't be erased from here")
    print(printable(f"erased the copies in {store.folder}"))
    return 0


def run_command(command: str, words: list[str]) -> int:
    if command != "restore" and (words or command not in ("list", "forget")):
        raise ValueError("the commands are: list, restore [ID] [PATH...], forget")
    if not (top := watcher_of(os.getcwd())):
        raise ValueError("this folder is in no git repository")
    with opened(top) as store:
        if command == "forget":
            return forget(store, top)
        look = take_look(store, top)
        return show(look) if command == "list" else restore(look, [word for word in words if word != "--"])


def main() -> int:
    if not sys.argv[1:]:
        return describe_script() if sys.stdin.isatty() else run_hook()
    if sys.argv[1] in ("--version", "-h") or "--help" in sys.argv:
        return describe_script()
    try:
        return run_command(sys.argv[1], sys.argv[2:])
    except (OSError, ValueError) as error:
        print(f"undo.py: {printable(str(error))}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
