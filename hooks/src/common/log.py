"""The logs: appending, rotating and expiring. No line holds content."""

from __future__ import annotations

import json
import os
import re
import time

from common.lock import wait_for_lock
from common.places import runtime_dir
from common.policy_layers import section_of
from common.pseudonym import pseudonym
from common.state import private_folder
from common.types import Json
from common.wording import utc_stamp

ROTATE_BYTES = 8_000_000
RECENT_BYTES = 262_144
ROTATED_LOG = r"(?:guard|tool-audit)\.\d{4}-\d\d-\d\d\.\d+\.jsonl"


def append_log(name: str, key: Json, details: Json, policies: list[Json] | None) -> None:
    """Add one line to a log, unless a recent line has the same key. With no readable policy, nothing expires."""
    folder = private_folder(runtime_dir())
    path = os.path.join(folder, f"{name}.jsonl")
    record = {"time": utc_stamp(time.time()), **key, **details, **terms_of(policies)}
    line, key_text = (json.dumps(value, separators=(",", ":")).encode() for value in (record, key))
    lock = os.open(os.path.join(folder, ".lock"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        wait_for_lock(lock, 2)  # a holder that hangs costs no line
        rotate(folder, name)
        recent = tail(path, RECENT_BYTES)
        previous = max((file for file in os.listdir(folder) if file.startswith(f"{name}.2")), default="")
        whole = recent[: recent.rfind(b"}") + 1]  # a line that was cut off has not logged its event
        if key_text[1:-1] not in whole + tail(os.path.join(folder, previous), RECENT_BYTES - len(recent)):
            write_line(path, line if not recent or recent.endswith(b"\n") else b"\n" + line)
    finally:
        os.close(lock)
    if not recent and "keep_days" in record:  # once for each new log
        expire_logs(folder, record["keep_days"])


def terms_of(policies: list[Json] | None) -> Json:
    """What each line says of the policy that it was written under."""
    days = None if policies is None else section_of(policies, "audit").get("retention_days", 30)
    if policies is None or not isinstance(days, (int, float)) or days is True or days <= 0:
        return {"policy": "unreadable"}
    versions = [str(policy["version"]) for policy in policies if "version" in policy]
    return {"policy": "+".join(versions) or "hooks-v1", "keep_days": days}


def rotate(folder: str, name: str) -> None:
    """A log is set aside when it is full, or was last written on an earlier day."""
    path = os.path.join(folder, f"{name}.jsonl")
    if not os.path.isfile(path) or os.path.islink(path):
        return
    status = os.stat(path)
    if status.st_mode & 0o077:
        os.chmod(path, 0o600)
    if status.st_size >= ROTATE_BYTES or status.st_mtime // 86_400 < time.time() // 86_400:
        day = time.strftime("%Y-%m-%d", time.gmtime(status.st_mtime))
        try:
            os.rename(path, os.path.join(folder, f"{name}.{day}.{time.time_ns()}.jsonl"))
        except PermissionError:
            pass  # on Windows a reader holds it, so it goes on growing for now


def tail(path: str, size: int) -> bytes:
    if not size or not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
        return file.read()


def write_line(path: str, line: bytes) -> None:
    """One append. A kill can stop a write between pages, so a line near a page's end is padded to fill that page."""
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    with open(os.open(path, flags, 0o600), "ab", 0) as log:
        room = -(log.tell() + len(line) + 1) % 4096
        line += b" " * (room if room < 400 else 0) + b"\n"
        written = log.write(line)
        if written < len(line):  # the disk is full: take the part back
            log.truncate(log.tell() - written)


def expire_logs(folder: str, days: float) -> None:
    """Delete our own old logs, the oldest first. What there is no time for waits for the next new log."""
    give_up = time.monotonic() + 0.3
    for _, name in sorted((name.partition(".")[2], name) for name in os.listdir(folder)):
        if time.monotonic() > give_up:
            return
        path = os.path.join(folder, name)
        try:
            if re.fullmatch(ROTATED_LOG, name) and has_expired(path, days):
                os.remove(path)
        except OSError:
            continue  # another writer took it


def has_expired(path: str, days: float) -> bool:
    """A log lasts for today's retention, and for the longest that one of its lines was written under."""
    age = (time.time() - os.lstat(path).st_mtime) / 86_400
    if age <= days or os.path.islink(path):
        return False
    with open(path, "rb") as file:
        text = file.read()
    lines = sum(line.rstrip().endswith(b"}") for line in text.splitlines())  # one that was cut off says nothing
    promised = re.findall(rb'"keep_days":(\d+\.?\d*)', text)
    if len(promised) < lines:  # written by 1.0.0, under a broken policy, or by another program
        is_ours = len(re.findall(rb'"session":"[0-9a-f]{16}"|"event":"(?:Appr|Revo|False)', text)) >= lines
        if not is_ours or not os.path.exists(os.path.join(os.path.dirname(path), "..", "hooks", "policy.json")):
            return False
    return age > max(map(float, set(promised)), default=0)


def details_of(event: Json) -> Json:
    """All that a line says of a call, beside its id."""
    tool = event.get("tool_name")
    return {"tool": tool[:200] if isinstance(tool, str) else "unknown", "session": pseudonym(event.get("session_id"))}
