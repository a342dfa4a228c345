#!/usr/bin/env python3
"""PostToolUse and PostToolUseFailure hook: one line per finished tool call, with no content in it. Fails open.

As a hook it never blocks and never prints; doctor.py tells whether it can write. For people, see `audit.py --help`.
"""

from __future__ import annotations  # needs Python 3.9 or later

import _json
import json
import os
import sys
import time

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("audit.py needs Python 3.9 or later")  # not exit 2, which would hold up the work

TYPE_CHECKING = False  # Start-up is the whole cost, so a module is imported only on the path that needs it.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, NoReturn

    Json = dict[str, Any]

VERSION = "1.1.0"
HERE = os.path.dirname(os.path.abspath(__file__))


# ======================================================================================================================
# Plumbing, the same in each script that has it
# ======================================================================================================================

ROTATE_BYTES = 8_000_000
RECENT_BYTES = 262_144
ROTATED_LOG = r"(?:guard|tool-audit)\.\d{4}-\d\d-\d\d\.\d+\.jsonl"


def user_dir() -> str:
    """The client's own folder."""
    return os.path.realpath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def is_central() -> bool:
    """This copy serves every project: it is the user's, a plugin's or the company's."""
    above = os.path.dirname(HERE)
    return os.path.basename(above) != ".claude" or os.path.realpath(above) == user_dir()


def way_down() -> list[str]:
    """The folders from the repository's root down to where the client started. Never the agent's directory."""
    started = os.environ.get("CLAUDE_PROJECT_DIR") or ("." if is_central() else os.path.join(HERE, "..", ".."))
    folders = [os.path.realpath(os.path.abspath(started))]
    while not os.path.exists(os.path.join(folders[0], ".git")):
        if os.path.dirname(folders[0]) == folders[0]:
            return folders[-1:]
        folders.insert(0, os.path.dirname(folders[0]))
    return folders


def has_hooks(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, ".claude", "hooks", name)) for name in ("guard.py", "audit.py"))


def project_dir() -> str:
    """The repository's root, or where the client started if it is in none or has the hooks there."""
    folders = way_down()
    return folders[-1] if has_hooks(folders[-1]) else folders[0]


def in_main_checkout(folder: str) -> str:
    """The same folder in the main checkout, which outlives a linked worktree."""
    top = way_down()[0]
    try:
        with open(os.path.join(top, ".git"), "rb") as file:
            pointer = os.fsdecode(file.read()).removeprefix("gitdir:").strip()
    except OSError:
        return folder
    main, is_linked, _ = pointer.rpartition("/.git/worktrees/")
    is_there = is_linked and os.path.isfile(os.path.join(top, pointer, "gitdir"))
    return os.path.realpath(os.path.join(top, main)) + folder[len(top) :] if is_there else folder


def runtime_dir() -> str:
    """Where state is kept. The doctor names another folder, so that its probes leave no trace."""
    project = project_dir()
    own = os.path.join(in_main_checkout(project), ".claude", "runtime")
    if is_central() and (not has_hooks(project) or os.path.realpath(own) != own):  # a clone's link leads anywhere
        own = os.path.join(user_dir(), "runtime")
    return os.environ.get("CLAUDE_HOOKS_RUNTIME") or own


def policy_files() -> list[str]:
    """Each policy once: beside a central copy, the user's, then the repository's from its root down."""
    central = [HERE] if is_central() else []
    in_repository = [os.path.join(folder, ".claude", "hooks") for folder in way_down()]
    folders = map(os.path.realpath, [*central, os.path.join(user_dir(), "hooks"), *in_repository, HERE])
    return list(filter(os.path.lexists, (os.path.join(folder, "policy.json") for folder in dict.fromkeys(folders))))


def unlocked(policies: list[Json]) -> list[Json]:
    """The policies that have a say in a section: none after one that is locked."""
    locks = (place for place, policy in enumerate(policies) if policy.get("locked"))
    return policies[: next(locks, len(policies)) + 1]


def section_of(policies: list[Json], name: str) -> Json:
    """A section, as each later policy adjusts it."""
    return {key: value for policy in unlocked(policies) for key, value in policy.get(name, {}).items()}


def private_folder(folder: str) -> str:
    """Make a folder that only its owner reads and that git ignores."""
    ignore = os.path.join(folder, ".gitignore")
    if not os.path.exists(ignore):
        os.makedirs(folder, 0o700, exist_ok=True)
        replace_file(ignore, b"*\n")
    return folder


def replace_file(path: str, data: bytes) -> None:
    """Write a whole file or none of it."""
    draft = f"{path}.{os.getpid()}.tmp"
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(draft, path)


def leave(code: int) -> NoReturn:
    """Keep the bytecode out of git, and exit without the interpreter's tidying, which takes a tenth of a call."""
    try:
        cache = private_folder(os.path.join(HERE, "__pycache__"))
        if not sys.implementation.cache_tag:  # the wiring found the bytecode damaged; the next call writes it anew
            for name in os.listdir(cache):
                if name.startswith(f"{__name__}."):
                    os.remove(os.path.join(cache, name))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal, in whatever encoding that has."""
    escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


class JsonOptions:
    """Those of json.loads."""

    strict = True
    object_hook = None
    object_pairs_hook: Callable[[list[tuple[str, Any]]], Json] | None = None
    parse_float = parse_constant = float
    parse_int = int


def from_json(text: str, options: JsonOptions | None = None) -> Any:
    """json.loads, by its own scanner: the package around that imports `re`, and so takes a third of a call."""
    text = text.removeprefix("\ufeff").strip(" \t\r\n")
    try:
        value, end = _json.make_scanner(options or JsonOptions())(text, 0)  # type: ignore[arg-type]
    except (StopIteration, SystemError, RecursionError):  # it has no better errors until the package is imported
        end = -1
    if end != len(text):
        raise ValueError("not JSON")
    return value


def to_json(value: object) -> str:
    """json.dumps, of objects, strings and numbers."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{to_json(key)}:{to_json(value[key])}" for key in value) + "}"
    return _json.encode_basestring_ascii(value) if isinstance(value, str) else repr(value)


def pseudonym(session: object) -> str:
    """Stands for a conversation. Half of its id's bits are gone, so it can't be turned back."""
    number = int.from_bytes(str(session)[:100].encode(errors="replace"), "big")
    return f"{number * 0x9E3779B97F4A7C15 % (2**61 - 1):016x}"


def read_policies() -> dict[str, Json]:
    """Each policy, by its path. `guard.py check` is what validates the whole of one."""
    policies = {}
    for path in policy_files():
        with open(path, "rb") as file:
            try:
                policy = json.loads(file.read())
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{path} is not JSON in UTF-8: {error}") from None
        keys = "version owner locked rules audit redact context verify undo"
        policies[path] = known_keys(policy, keys, "the top level")
    return policies


def known_keys(value: object, keys: str, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= {*keys.split(), "comment"}:
        raise ValueError(f"policy.json: {place} takes only the keys {keys}; guard.py check says more")
    return value


def seconds_in(duration: str) -> int:
    number, unit = duration[:-1], {"s": 1, "m": 60, "h": 3600, "d": 86_400}.get(duration[-1:])
    if not unit or not number.isdecimal() or not 0 < int(number) < 100_000:
        raise ValueError("a duration is a whole number and s, m, h or d, as in 15m")
    return int(number) * unit


def append_log(name: str, key: Json, details: Json, policies: list[Json] | None) -> None:
    """Add one line to a log, unless a recent line has the same key. With no readable policy, nothing expires."""
    folder = private_folder(runtime_dir())
    path = os.path.join(folder, f"{name}.jsonl")
    record = {"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), **key, **details, **terms_of(policies)}
    line, key_text = to_json(record).encode(), to_json(key).encode()
    lock = take_lock(os.path.join(folder, ".lock"))
    try:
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


def take_lock(path: str) -> int:
    """The kernel frees this lock when its holder dies. A holder that hangs is waited for two seconds."""
    lock, give_up = os.open(path, os.O_RDWR | os.O_CREAT, 0o600), time.monotonic() + 2
    while time.monotonic() < give_up:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except (BlockingIOError, PermissionError):
            time.sleep(0.001)
    return lock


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
    import re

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
    import re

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


# ======================================================================================================================
# The hook
# ======================================================================================================================


def run_hook() -> NoReturn:
    try:
        event = from_json(sys.stdin.buffer.read().decode(errors="replace"))
        call, tool = event["tool_use_id"], event.get("tool_name")
        if call and isinstance(call, str):
            name = "PostToolUseFailure" if event.get("hook_event_name") == "PostToolUseFailure" else "PostToolUse"
            details = {"tool": tool[:200] if isinstance(tool, str) else "unknown"}
            details["session"] = pseudonym(event.get("session_id"))
            log("tool-audit", {"event": name, "tool_use_id": call[:200]}, details)
    except Exception:
        pass  # the tool has run, and no failure here may disturb the work
    leave(0)


def log(name: str, key: Json, details: Json) -> None:
    try:
        policies = list(read_policies().values())
        known_keys(section_of(policies, "audit"), "retention_days", "audit")
    except (OSError, ValueError, AttributeError):
        policies = None
    append_log(name, key, details, policies)


# ======================================================================================================================
# Reading logs
# ======================================================================================================================


MAX_LINE_CHARS = 100_000
EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Approval", "Revocation", "FalsePositive")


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


def records(files: Iterable[str], unreadable: list[str]) -> Iterator[Json]:
    """Each line of each log. A damaged line comes as an empty record, and a damaged file is noted."""
    import gzip
    import zlib

    for path in files:
        try:
            with (gzip.open if path.endswith(".gz") else open)(
                path, "rt", encoding="utf-8-sig", errors="replace"
            ) as log:
                yield from map(parse_line, filter(str.strip, iter(lambda: log.readline(MAX_LINE_CHARS), "")))
        except (OSError, EOFError, zlib.error) as error:
            unreadable.append(f"{path}: {getattr(error, 'strerror', None) or error}")


def parse_line(line: str) -> Json:
    try:
        record: Json = from_json(line)
        has_day = record["time"][:10].replace("-", "").isdecimal() and record["event"] in EVENTS
        has_outcomes = all(isinstance(outcome, str) for outcome in record.get("rules", {}).values())
        return record if has_day and has_outcomes and 0 <= record.get("ms", 0) < 1e9 else {}
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        return {}


def identity(record: Json) -> str:
    return str(record.get("tool_use_id") or record.get("id") or sorted(record.items()))


# ======================================================================================================================
# The report
# ======================================================================================================================

COLUMNS = ("deny", "ask", "approved", "advise", "observed", "lifted", "false_positives")
MAX_TREND_DAYS = 14


def event_key(kind: str, call: int) -> int:
    """An event is remembered as one number, so that a million of them fit in memory."""
    return call ^ hash(kind)


class Tally:
    """Counts each event once."""

    def __init__(self, since: str) -> None:
        self.since = since
        self.seen: set[int] = set()
        self.asks: dict[str, list[int]] = {}  # for each rule, the calls that it asked about
        self.marks: list[tuple[int, list[str]]] = []
        self.totals = {"calls": 0, "failed_calls": 0, "decisions": 0, "errors": 0, "damaged_lines": 0}
        self.latencies: dict[float, int] = {}
        self.rules: dict[str, Json] = {}

    def add(self, record: Json) -> None:
        if not record:
            self.totals["damaged_lines"] += 1
            return
        event, call = record["event"], hash(identity(record))
        kind = "error" if record.get("decision") == "error" else event.removesuffix("Failure")
        if event_key(kind, call) in self.seen or record["time"] < self.since:
            return
        self.seen.add(event_key(kind, call))
        if kind == "PostToolUse":
            self.totals["calls"] += 1
            self.totals["failed_calls"] += event != kind
        elif kind == "FalsePositive":
            self.marks.append((call, list(record.get("rules", ()))))
        elif event == "PreToolUse":
            self.totals["errors" if kind == "error" else "decisions"] += 1
            self.add_decision(record, call)

    def add_decision(self, record: Json, call: int) -> None:
        if "ms" in record:
            took = round(record["ms"], 1)
            self.latencies[took] = self.latencies.get(took, 0) + 1
        for name, outcome in record.get("rules", {}).items():
            if outcome in COLUMNS:
                rule, day = self.rule(name), record["time"][:10]
                rule[outcome] += 1
                rule["days"][day] = rule["days"].get(day, 0) + 1
            if outcome == "ask":
                self.asks.setdefault(name, []).append(call)

    def rule(self, name: str) -> Json:
        if name not in self.rules:
            self.rules[name] = {**dict.fromkeys(COLUMNS, 0), "days": {}}
        return self.rules[name]

    def join_up(self) -> None:
        """An ask was approved if its call then ran. A mark counts where its decision does."""
        for name, calls in self.asks.items():
            self.rule(name)["approved"] = sum(event_key("PostToolUse", call) in self.seen for call in calls)
        for call, names in self.marks:
            for name in names if event_key("PreToolUse", call) in self.seen else ():
                self.rule(name)["false_positives"] += 1

    def percentile(self, share: float) -> float:
        left = share * sum(self.latencies.values())
        for took in sorted(self.latencies):
            left -= self.latencies[took]
            if left <= 0:
                return took
        return 0


def build_report(paths: list[str], since: str) -> Json:
    files = [] if paths else own_logs()
    for path in paths:
        if not (found := log_files(path)):
            raise ValueError(f"{path}: no such file, and no folder with *.jsonl in it")
        files += found
    tally, unreadable = Tally(since), list[str]()
    for record in records(files, unreadable):
        tally.add(record)
    tally.join_up()
    if tally.totals["damaged_lines"] > len(tally.seen) and not since:
        unreadable.append("most lines are damaged: a log is JSON lines in UTF-8")
    return {
        **tally.totals,
        "files": len(files),
        "unreadable": unreadable,
        "latency_ms": {"p50": tally.percentile(0.5), "p95": tally.percentile(0.95)},
        "rules": dict(sorted(tally.rules.items())),
        "to_decide": [*blind_spots(tally, unreadable), *calibration(tally.rules), *overdue()],
    }


def blind_spots(tally: Tally, unreadable: list[str]) -> Iterator[str]:
    """A report on nothing must not read as a clean bill of health."""
    if unreadable:
        yield "some logs could not be read, so this report is incomplete: mend them, and run it again"
    elif not tally.seen:
        yield "no event was found, so nothing is known: check the paths and --since, and run doctor.py"
    elif tally.totals["calls"] and not tally.totals["decisions"]:
        yield "calls ran, and no decision of the guard was found: add its log, or run doctor.py"


def calibration(rules: dict[str, Json]) -> Iterator[str]:
    for name, rule in sorted(rules.items()):
        hits, wrong = rule["deny"] + rule["ask"] + rule["advise"] + rule["observed"], rule["false_positives"]
        if rule["ask"] >= 5 and rule["approved"] >= 0.9 * rule["ask"]:
            yield f"{name} was approved {rule['approved']} times of {rule['ask']}: add an exception, or turn it off"
        if wrong >= 2 and wrong >= 0.1 * hits:
            yield f"{name} was marked wrong {wrong} times in {hits} hits: narrow it"


def overdue() -> Iterator[str]:
    try:
        for rule in (rule for policy in read_policies().values() for rule in policy.get("rules", ())):
            if rule.get("review_by", "9999") < time.strftime("%Y-%m-%d"):
                yield f"{rule['id']} is past its review date, {rule['review_by']}: renew it or remove it"
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        yield "policy.json can't be read, so review dates are unknown: run guard.py check"


def report_lines(report: Json) -> Iterator[str]:
    yield f"Files read: {report['files']:,}; damaged lines skipped: {report['damaged_lines']:,}"
    yield from (f"Not read whole: {problem}" for problem in report["unreadable"])
    yield f"Finished calls: {report['calls']:,} ({report['failed_calls']:,} failed)"
    yield f"Guard: {report['decisions']:,} decisions, {report['errors']:,} errors"
    yield "Guard latency after start-up: p50 {p50} ms, p95 {p95} ms".format(**report["latency_ms"])
    yield ""
    if days := sorted({day for rule in report["rules"].values() for day in rule["days"]})[-MAX_TREND_DAYS:]:
        width = max(len("rule"), *map(len, report["rules"]))
        yield f"{'rule':<{width}}  {'  '.join(f'{column:>6}' for column in COLUMNS)}"
        for name, rule in report["rules"].items():
            yield f"{name:<{width}}  {'  '.join(f'{rule[column]:>{max(len(column), 6)}}' for column in COLUMNS)}"
        yield ""
        yield f"{'hits':<{width}}  {' '.join(day[5:] for day in days)}"
        for name, rule in report["rules"].items():
            yield f"{name:<{width}}  {' '.join(str(rule['days'].get(day, '.')).rjust(5) for day in days)}"
        yield ""
    yield "Needs a decision:" if report["to_decide"] else "Nothing needs a decision."
    yield from (f"- {item}" for item in report["to_decide"])


# ======================================================================================================================
# Command line
# ======================================================================================================================


def mark_false_positive(call: str | None) -> str:
    """Mark the rules behind a decision as wrong: by default, behind the last one that interrupted."""
    chosen = None
    for record in records((path for path in own_logs() if os.path.basename(path).startswith("guard.")), []):
        is_meant = identity(record) == call if call else record.get("decision") in ("deny", "ask")
        if is_meant and record.get("event") == "PreToolUse" and record.get("rules"):
            chosen = record
    if not chosen:
        raise ValueError(f"the guard's log has no decision by a rule{f' on {call}' if call else ''}")
    decisive = {name: outcome for name, outcome in chosen["rules"].items() if outcome == chosen.get("decision")}
    rules = decisive or chosen["rules"]
    log("guard", {"event": "FalsePositive", "tool_use_id": identity(chosen)}, {"rules": rules})
    return f"Marked as a false positive: {', '.join(rules)} at {chosen['time']} ({identity(chosen)})"


def run_command_line() -> int:
    import argparse

    parser = argparse.ArgumentParser(prog="audit.py", description="With no arguments, logs the event on stdin.")
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(dest="command", required=True)
    report = commands.add_parser("report", help="which rule decided what, and when")
    report.add_argument("paths", nargs="*", metavar="PATH", help="logs, or folders of them (default: this project's)")
    report.add_argument("--since", metavar="DURATION", help="as in 12h or 7d (default: all that is kept)")
    report.add_argument("--json", action="store_true")
    wrong = commands.add_parser("false-positive", help="mark a decision as wrong")
    wrong.add_argument("call", nargs="?", metavar="TOOL_USE_ID", help="default: the last denial or ask")
    given = parser.parse_args()
    try:
        if given.command == "false-positive":
            lines = [mark_false_positive(given.call)]
        else:
            start = max(time.time() - seconds_in(given.since), 0) if given.since else 0
            made = build_report(given.paths, time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(start)) if start else "")
            lines = json.dumps(made, indent=2).splitlines() if given.json else list(report_lines(made))
    except (OSError, ValueError) as error:
        print(f"audit.py: {printable(str(error))}", file=sys.stderr)
        return 2
    print("\n".join(map(printable, lines)))
    return 0


def main() -> int:
    return run_command_line() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


if __name__ == "__main__":
    sys.exit(main())
