"""Finds logs and reads their lines."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator

from common.places import runtime_dir, user_dir
from common.types import Json
from common.wording import utc_stamp

MAX_LINE_CHARS = 100_000
CENTRAL = "central install"
EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Approval", "Revocation", "FalsePositive", "Redaction")


def log_files(path: str) -> list[str]:
    """A file, or the logs anywhere under a folder. Links are followed, each folder once.

    A folder that can't be listed counts as a log, so that reading it fails in plain sight.
    """
    if not os.path.isdir(path):
        return [path] if os.path.exists(path) else []
    files: list[str] = []
    visited = set()
    walk = os.walk(path, onerror=lambda error: files.append(error.filename), followlinks=True)
    for parent, folders, names in walk:
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
        else:
            visited.add(real)
            files += [os.path.join(parent, name) for name in names if ".jsonl" in name]
    return sorted(files)


def own_logs() -> list[str]:
    return log_files(runtime_dir()) if os.path.isdir(runtime_dir()) else []


def logs_by_source(paths: list[str]) -> dict[str, list[str]]:
    """The logs of each folder, under a name that no other folder has."""
    names: dict[str, str] = {}
    namesakes: dict[str, int] = {}
    sources: dict[str, list[str]] = {}
    for path in paths or [runtime_dir()]:
        files = log_files(path) if paths else own_logs()
        if paths and not files:
            raise ValueError(f"{path}: no such file, and no folder with *.jsonl in it")
        for file in files:
            folder = os.path.dirname(os.path.abspath(file))
            if folder not in names:
                name = source_name(folder, os.path.abspath(path))
                namesakes[name] = namesakes.get(name, 0) + 1
                names[folder] = name if namesakes[name] == 1 else f"{name} ({namesakes[name]})"
            sources.setdefault(names[folder], []).append(file)
    return sources


def source_name(folder: str, given: str) -> str:
    """The way to a folder from the path that was given, or else its own name. A report is sent to other people."""
    if folder == os.path.join(user_dir(), "runtime"):
        return CENTRAL
    project = folder.removesuffix(os.path.join(os.sep, ".claude", "runtime"))
    if project.startswith(given + os.sep):
        return os.path.relpath(project, given).replace(os.sep, "/")
    return os.path.basename(project)


def records(files: Iterable[str], unreadable: list[str]) -> Iterator[Json]:
    """Each line of each log. A damaged line comes as an empty record, and a damaged file is noted."""
    import gzip
    import zlib

    parse = LineParser().parse
    for path in files:
        try:
            with (gzip.open if path.endswith(".gz") else open)(
                path, "rt", encoding="utf-8-sig", errors="replace"
            ) as log:
                yield from map(parse, filter(str.strip, iter(lambda: log.readline(MAX_LINE_CHARS), "")))
        except (OSError, EOFError, zlib.error) as error:
            unreadable.append(f"{path}: {getattr(error, 'strerror', None) or error}")


class LineParser:
    """Gives a record that the report can count, or an empty one."""

    def __init__(self) -> None:
        import datetime
        import functools

        self.decode = json.JSONDecoder().raw_decode
        self.day_of = functools.cache(lambda text: datetime.date.fromisoformat(text).isoformat())

    def parse(self, line: str) -> Json:
        text = line.strip("\ufeff \t\r\n")
        try:
            record, end = self.decode(text)
            if record["time"][-6:-5] in ("+", "-") or record["time"][-5:-4] in ("+", "-"):  # a collector's offset
                record["time"] = in_utc(record["time"])
            day = record["time"][:10]
            return record if end == len(text) and self.day_of(day) == day and is_sound(record) else {}
        except (ValueError, RecursionError, KeyError, TypeError, AttributeError, OverflowError):
            return {}


def in_utc(stamp: str) -> str:
    """A date, or a time with no offset, is in UTC already."""
    from datetime import datetime, timezone

    plain = re.sub(r"([+-]\d\d)(\d\d)$", r"\1:\2", re.sub(r"\.\d+|Z$", "", stamp))  # as Python 3.9 needs it
    moment = datetime.fromisoformat(plain)
    return utc_stamp(moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp())


def approvals_beside(logs: list[str]) -> Iterator[Json]:
    """Those in a runtime folder, as the lines that they have in a log. An approval may outlast that line."""
    from pathlib import Path

    for path in Path(logs[0]).with_name("approvals").rglob("*.json"):
        try:
            terms = json.loads(path.read_bytes())
            given = {"time": utc_stamp(path.stat().st_mtime), "rule": path.stem, "until": utc_stamp(terms["until"])}
            yield given | {"event": "Approval", "ref": terms.get("ref")}
        except (OSError, ValueError, KeyError, TypeError, OverflowError):
            continue


def is_sound(record: Json) -> bool:
    event = record["event"]
    if event == "Redaction":
        return all(type(count) is int and 0 <= count < 1e9 for count in record["kinds"].values())
    if event in ("Approval", "Revocation"):
        return isinstance(record["rule"], str)
    for outcome in record.get("rules", {}).values():
        if not isinstance(outcome, str):
            return False
    return event in EVENTS and 0 <= record.get("ms", 0) < 1e9


def identity(record: Json) -> str:
    return str(record.get("tool_use_id") or record.get("id") or sorted(record.items()))
