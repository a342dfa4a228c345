#!/usr/bin/env python3
"""Opt-in hook: run the policy's "verify" checks when their files have changed. Fails open, visibly.

    SessionStart    notes the state of each check's files
    PostToolBatch   runs the "batch" checks, and tells the model of a failure
    Stop            runs the "stop" checks, and sends the model back to work on a failure, a few times at most

An answer is one JSON object and exit 0. Its own failure is a message to the user, and exit 0.
"""

from __future__ import annotations  # needs Python 3.9 or later

import json
import os
import sys
import time
import zlib

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("verify.py needs Python 3.9 or later")  # not exit 2, which would hold up the work

TYPE_CHECKING = False  # Start-up is the whole cost, so a module is imported only on the path that needs it.
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any, NoReturn

    Json = dict[str, Any]

VERSION = "1.1.0"
HERE = os.path.dirname(os.path.abspath(__file__))

DEFAULT_TIMEOUT_SECONDS = 300
ALL_CHECKS_SECONDS = 3500  # inside the wiring's timeout, at which the client would end this hook in silence
MAX_BLOCKS = 3  # in a row; the client overrules the ninth without a word
OUTPUT_BYTES = 4000
ONLY_READING = {"Read", "Grep", "Glob", "WebFetch", "WebSearch", "ToolSearch"}


# ======================================================================================================================
# Plumbing, the same in each script that has it
# ======================================================================================================================


def project_dir() -> str:
    """CLAUDE_PROJECT_DIR, else the folder that holds this script's .claude/. Never the agent's directory."""
    above, found, _ = (HERE + os.sep).rpartition(f"{os.sep}.claude{os.sep}")
    return os.environ.get("CLAUDE_PROJECT_DIR") or (above if found else os.path.dirname(HERE))


def runtime_dir() -> str:
    """Where state is kept. The doctor names another folder, so that its probes leave no trace."""
    return os.environ.get("CLAUDE_HOOKS_RUNTIME") or os.path.join(project_dir(), ".claude", "runtime")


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


def pseudonym(session: object) -> str:
    """Stands for a conversation. Half of its id's bits are gone, so it can't be turned back."""
    number = int.from_bytes(str(session)[:100].encode(errors="replace"), "big")
    return f"{number * 0x9E3779B97F4A7C15 % (2**61 - 1):016x}"


def read_policy() -> Json:
    """policy.json, or nothing. `guard.py check` is what validates the whole of it."""
    path = os.path.join(HERE, "policy.json")
    if not os.path.lexists(path):
        return {}
    with open(path, "rb") as file:
        try:
            policy = json.loads(file.read())
        except (ValueError, RecursionError) as error:
            raise ValueError(f"policy.json is not JSON in UTF-8: {error}") from None
    return known_keys(policy, "version owner rules audit redact context verify", "the top level")


def known_keys(value: object, keys: str, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= set(keys.split()):
        raise ValueError(f"policy.json: {place} takes only the keys {keys}; guard.py check says more")
    return value


def one_or_more(value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(one, str) for one in values):
        raise ValueError("policy.json: expected text or a list of texts; guard.py check says where")
    return values


def ask_git(folder: str, arguments: Sequence[str], seconds: float) -> str | None:
    """Git's answer, or None if it fails or says nothing in time."""
    argv = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    if sys.platform == "win32":
        import subprocess

        try:
            return os.fsdecode(subprocess.run(argv, capture_output=True, timeout=seconds, check=True).stdout)
        except (OSError, ValueError, subprocess.SubprocessError):
            return None
    import select  # subprocess would take a third of a call to import

    source, sink = os.pipe()
    with open(source, "rb") as pipe:
        try:
            streams = [(os.POSIX_SPAWN_DUP2, sink, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
            child = os.posix_spawnp("git", argv, os.environ, file_actions=streams)
        except (OSError, ValueError):
            return None
        finally:
            os.close(sink)
        if not select.select([pipe], [], [], seconds)[0]:
            os.kill(child, 9)
        output = pipe.read()
    return None if os.waitpid(child, 0)[1] else os.fsdecode(output)


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


# ======================================================================================================================
# What has changed
# ======================================================================================================================


def git(*arguments: str) -> list[str]:
    """Git's answer, split at NUL or, if it has none, into lines."""
    output = ask_git(project_dir(), arguments, 50)
    if output is None:
        raise ValueError(f"git {arguments[0]} failed; the project must be a git repository, with the paths inside it")
    return output.split("\0" if "\0" in output else "\n")[:-1]


def choices(glob: str) -> list[str]:
    """Git's globs have no `{a,b}`."""
    start, _, rest = glob.partition("{")
    inner, closed, end = rest.partition("}")
    return [start + one + tail for one in inner.split(",") for tail in choices(end)] if closed else [glob]


class Files:
    """The contents of a check's files, ignored ones aside. Staging or committing them changes nothing here."""

    def __init__(self, check: Json) -> None:
        globs = [
            glob.replace("\\", "/").rstrip("/")
            for given in one_or_more(check.get("paths", []))
            for glob in choices(given)
        ]
        specs = [f":(glob){glob}{below}" for glob in globs for below in ("", "/**")]
        blobs: dict[str, str] = {}
        changed, untracked = [], set()
        for entry in git(
            "ls-files", "-z", "-t", "--stage", "--modified", "--others", "--exclude-standard", "--", *specs
        ):
            tag, (fields, _, path) = entry[0], entry[2:].partition("\t")
            if tag == "?":
                untracked.add(entry[2:])
            elif tag == "C":
                changed.append(path)
                blobs.pop(path, None)
            else:
                blobs[path] = fields.split()[1]
        files = [path for path in (*changed, *untracked) if os.path.isfile(os.path.join(project_dir(), path))]
        for chunk in (files[at : at + 200] for at in range(0, len(files), 200)):
            blobs.update(zip(chunk, git("hash-object", "--", *chunk)))
        self.count = len(blobs)
        self.tracked = {path: blob for path, blob in blobs.items() if path not in untracked}
        self.fingerprint = zlib.crc32(json.dumps(blobs, sort_keys=True).encode())


class Memory:
    """What one conversation knows: for each check, the fingerprint that was `good` and the one that `failed`."""

    def __init__(self, session: object) -> None:
        self.notes: list[str] = []  # for the user
        self.path = os.path.join(runtime_dir(), "verify", f"{pseudonym(session)}.json")
        try:
            with open(self.path, "rb") as file:
                saved = json.loads(file.read())
            self.good, self.failed, self.blocks = dict(saved["good"]), dict(saved["failed"]), int(saved["blocks"])
        except (OSError, ValueError, KeyError, TypeError):  # with nothing known, every check runs
            self.good, self.failed, self.blocks = {}, {}, MAX_BLOCKS

    def save(self) -> None:
        state = {"good": self.good, "failed": self.failed, "blocks": self.blocks}
        try:
            private_folder(runtime_dir())
            private_folder(os.path.dirname(self.path))
            replace_file(self.path, json.dumps(state).encode())
        except OSError as error:  # a check's result stands all the same
            self.notes.append(
                f"its state can't be saved ({error.strerror}), so checks run more often than they need to"
            )


# ======================================================================================================================
# Running a check
# ======================================================================================================================


def run_check(check: Json, give_up_at: float, kept_bytes: int) -> str:
    """Nothing if it passes; otherwise how it failed, with the end of its output."""
    import signal
    import subprocess
    import threading

    seconds = max(min(check.get("timeout", DEFAULT_TIMEOUT_SECONDS), give_up_at - time.monotonic()), 0)
    source, sink = os.pipe()
    argv, output = ["sh", "-c", check["run"]], bytearray()
    child = subprocess.Popen(
        argv, cwd=project_dir(), stdin=subprocess.DEVNULL, stdout=sink, stderr=sink, start_new_session=True
    )
    os.close(sink)

    def keep_the_end() -> None:
        while chunk := os.read(source, 65_536):
            output[:] = (output + chunk)[-kept_bytes:]

    reader = threading.Thread(target=keep_the_end, daemon=True)
    reader.start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # the user interrupts: end the check too
    try:
        failure = f"failed with exit status {child.returncode}" if child.wait(seconds) else ""
    except subprocess.TimeoutExpired:
        failure = f"timed out after {seconds:g} seconds"
    finally:
        if child.returncode is None and sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True, check=False)
        elif child.returncode is None:
            os.killpg(child.pid, signal.SIGKILL)
    reader.join(0.5)  # something that the check left running may hold the pipe open
    end = output.decode(errors="replace").strip()
    return failure and f"The check {check['id']} (`{check['run']}`) {failure}. The end of its output:\n{end}"


def run_due(checks: list[Json], when: str, memory: Memory) -> list[str]:
    """Run the checks whose files have changed. After a batch, one that failed waits for the next change."""
    failures, give_up_at = [], time.monotonic() + ALL_CHECKS_SECONDS
    for check, before in with_files([check for check in checks if check.get("when", "stop") == when], memory):
        name = check["id"]
        if before.fingerprint == memory.good.get(name):
            memory.failed.pop(name, None)
        elif when == "stop" or before.fingerprint != memory.failed.get(name):
            failure, after = run_check(check, give_up_at, min(OUTPUT_BYTES, 8000 // len(checks))), Files(check)
            checked = after if after.tracked == before.tracked else before  # its own reports are no change; edits are
            memory.failed.pop(name, None)
            (memory.failed if failure else memory.good)[name] = checked.fingerprint
            failures.append(failure)
    return list(filter(None, failures))


def with_files(checks: list[Json], memory: Memory) -> Iterator[tuple[Json, Files]]:
    for check in checks:
        try:
            yield check, Files(check)
        except (OSError, ValueError) as error:
            memory.notes.append(f"{check['id']} can't run: {error}")


# ======================================================================================================================
# Events
# ======================================================================================================================


def at_start(checks: list[Json], memory: Memory) -> Json:
    """A conversation that is resumed keeps what it knew."""
    for check, files in with_files(
        [check for check in checks if check["id"] not in memory.good | memory.failed], memory
    ):
        memory.good[check["id"]] = files.fingerprint
        if not files.count:
            memory.notes.append(f"no file matches the paths of {check['id']}")
    return {}


def after_batch(checks: list[Json], memory: Memory) -> Json:
    said = "\n\n".join(run_due(checks, "batch", memory))
    return {"hookSpecificOutput": {"hookEventName": "PostToolBatch", "additionalContext": said}} if said else {}


def at_stop(checks: list[Json], memory: Memory, *, again: bool) -> Json:
    failures = run_due(checks, "stop", memory)
    memory.blocks = memory.blocks if again else 0
    if failures and memory.blocks < MAX_BLOCKS:
        memory.blocks += 1
        return {"decision": "block", "reason": "\n\n".join([*failures, "Fix this before you finish."])}
    if failing := [check["id"] for check in checks if check["id"] in memory.failed]:
        memory.notes.append(f"the agent stopped while this still fails: {', '.join(failing)}")
    return {}


def read_checks() -> list[Json]:
    checks = [known_keys(check, "id run when paths timeout", "a check") for check in read_policy().get("verify", ())]
    for check in checks:
        if not {"id", "run"} <= check.keys() or check.get("when", "stop") not in ("stop", "batch"):
            raise ValueError('policy.json: a check needs "id" and "run", and its "when" is "stop" or "batch"')
    return checks


def only_reads(calls: list[Json] | None) -> bool:
    return all(call["tool_name"] in ONLY_READING for call in calls) if calls else False


def answer(event: Json) -> Json:
    name, checks = event.get("hook_event_name"), read_checks()
    if not checks:
        return {}
    memory = Memory(event.get("session_id"))
    if name == "Stop":
        output = at_stop(checks, memory, again=bool(event.get("stop_hook_active")))
    elif name == "SessionStart" and event.get("source") != "compact":
        output = at_start(checks, memory)
    elif name == "PostToolBatch" and not only_reads(event.get("tool_calls")):
        output = after_batch(checks, memory)
    else:
        return {}
    memory.save()
    return output | {"systemMessage": "; ".join(memory.notes)} if memory.notes else output


def run_hook() -> NoReturn:
    try:
        output = answer(json.loads(sys.stdin.buffer.read().decode(errors="replace")))
    except (OSError, ValueError) as error:
        output = {"systemMessage": f"nothing was checked: {error}"}
    except Exception as error:
        output = {"systemMessage": f"nothing was checked ({type(error).__name__}); run guard.py check on policy.json"}
    if "systemMessage" in output:
        output["systemMessage"] = printable(f"verify.py: {output['systemMessage']}")
    if output:
        print(json.dumps(output))
    leave(0)


def main() -> int:
    return describe_script() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


if __name__ == "__main__":
    sys.exit(main())
