#!/usr/bin/env python3
"""Opt-in hook: tell the model the team's rules and the policy's "context" entries. Fails open, visibly.

    SessionStart, SubagentStart     the rules, and each entry that has no "prompt"; again after compaction
    UserPromptSubmit                each entry whose "prompt" matches; slash commands come through here too

The answer is always JSON, since a subagent never sees plain text. A failure is a message to the user, and exit 0.
"""

from __future__ import annotations  # needs Python 3.9 or later

import json
import os
import re
import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("context.py needs Python 3.9 or later")  # not exit 2, which would hold up the work

TYPE_CHECKING = False  # Start-up is the whole cost, so a module is imported only on the path that needs it.
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn

    Json = dict[str, Any]

VERSION = "1.1.0"
HERE = os.path.dirname(os.path.abspath(__file__))

DEADLINE_SECONDS = 5
MAX_CHARS = 10_000  # past this, the client gives the model a file name and a preview
NOTE_CHARS = 600  # kept free, to say what was left out
VERBS = {"deny": "denied", "ask": "asks the user first", "advise": "advice"}


# ======================================================================================================================
# Plumbing, the same in each script that has it
# ======================================================================================================================


def project_dir() -> str:
    """CLAUDE_PROJECT_DIR, else the folder that holds this script's .claude/. Never the agent's directory."""
    above, found, _ = (HERE + os.sep).rpartition(f"{os.sep}.claude{os.sep}")
    return os.environ.get("CLAUDE_PROJECT_DIR") or (above if found else os.path.dirname(HERE))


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


def set_deadline(seconds: int, error: Exception) -> None:
    """A thread can't interrupt a regex, and a signal can. On Windows it exits 1; the wiring does the rest."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
        return
    if TYPE_CHECKING:
        import signal
    else:
        import _signal as signal  # `signal` itself spends a twentieth of a call on building enums

    def expire(*_: object) -> NoReturn:
        raise error

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(seconds)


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
    return known_keys(policy, "version owner rules audit redact context verify undo", "the top level")


def known_keys(value: object, keys: str, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= set(keys.split()):
        raise ValueError(f"policy.json: {place} takes only the keys {keys}; guard.py check says more")
    return value


def one_or_more(value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(one, str) for one in values):
        raise ValueError("policy.json: expected text or a list of texts; guard.py check says where")
    return values


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


# ======================================================================================================================
# What to say
# ======================================================================================================================


def rules(policy: Json) -> Iterator[tuple[str, str]]:
    """A name and a line for each rule that acts. One that is off or only observed is no rule to the model."""
    for rule in policy.get("rules", ()):
        action = rule.get("action")
        if action == "off" or rule.get("observe") or not (action or "reason" in rule):
            continue
        effect = VERBS.get(action, "built in") + (", unless a person approves" if rule.get("unless_approved") else "")
        matchers = {key: rule[key] for key in ("command", "text", "reads", "writes", "tools") if key in rule}
        line = f"Project rule {rule['id']} ({effect}): {rule.get('reason') or json.dumps(matchers)}"
        owner = rule.get("owner") or policy.get("owner")
        yield f"rule {rule['id']}", f"{line} Owner: {owner}." if owner else line


def entries(policy: Json, prompt: str | None, problems: list[str]) -> Iterator[tuple[str, str]]:
    """A name and the text of each entry that is due. A faulty one is noted, and the others still go."""
    for index, entry in enumerate(policy.get("context", ())):
        try:
            if not is_due(known_keys(entry, "text file prompt", "an entry").get("prompt"), prompt):
                continue
            if "file" in entry:
                yield entry["file"], f"From {entry['file']}:\n{read_inside(entry['file'])}"
            else:
                yield f"context[{index}]", entry["text"].strip()
        except UnicodeDecodeError:
            problems.append(f"{entry['file']} was left out: save it as UTF-8")
        except (OSError, ValueError, re.error) as error:
            problems.append(f"context[{index}] was left out: {error}")
        except (KeyError, TypeError, AttributeError):
            problems.append(f'context[{index}] was left out: it needs a "text" or a "file"')


def is_due(patterns: object, prompt: str | None) -> bool:
    if patterns is None or prompt is None:
        return patterns is None and prompt is None
    return any(re.search(pattern, prompt, re.IGNORECASE) for pattern in one_or_more(patterns))


def read_inside(name: str) -> str:
    project = os.path.realpath(project_dir())
    path = os.path.realpath(os.path.join(project, name.replace("\\", "/")))
    if not path.startswith(os.path.join(project, "")):
        raise ValueError(f"{name} is outside the project")
    if not os.path.isfile(path):
        raise ValueError(f"{name} is not a file")
    with open(path, encoding="utf-8-sig") as file:
        return file.read(MAX_CHARS).strip()


def length(text: str) -> int:
    """As the client counts: an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def fit(items: list[tuple[str, str]], problems: list[str]) -> str:
    """Whole items, in order, as far as there is room. Half a rule would mislead."""
    kept, left_out, room = [], [], MAX_CHARS - NOTE_CHARS
    for name, text in items:
        if length(text) < room:
            kept.append(text)
            room -= length(text) + 1
        else:
            left_out.append(name)
    if left_out:
        names = ", ".join(left_out)
        names = names if len(names) < NOTE_CHARS // 3 else names[: NOTE_CHARS // 3] + "..."
        problems.append(f"left out {len(left_out)} for length: {names}")
        kept.append(f"Left out for length, to read there or in .claude/hooks/policy.json ({len(left_out)}): {names}")
    return "\n".join(kept)


# ======================================================================================================================
# The hook
# ======================================================================================================================


def run_hook() -> NoReturn:
    output: Json = {}
    problems: list[str] = []
    try:
        set_deadline(DEADLINE_SECONDS, RuntimeError(f"no answer within {DEADLINE_SECONDS} seconds"))
        event, policy = json.loads(sys.stdin.buffer.read().decode(errors="replace")), read_policy()
        name, items = event.get("hook_event_name"), []
        if name in ("SessionStart", "SubagentStart"):
            items = [*rules(policy), *entries(policy, None, problems)]
        elif name == "UserPromptSubmit":
            items = list(entries(policy, event["prompt"], problems))
        if items:
            output["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": fit(items, problems)}
    except (OSError, ValueError, RuntimeError) as error:
        problems.append(f"the model was told nothing: {error}")
    except Exception as error:
        problems.append(f"the model was told nothing ({type(error).__name__}); run guard.py check on policy.json")
    if problems:
        output["systemMessage"] = printable(f"context.py: {'; '.join(problems)}")
    if output:
        print(json.dumps(output))
    leave(0)


def main() -> int:
    return describe_script() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


if __name__ == "__main__":
    sys.exit(main())
