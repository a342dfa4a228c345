"""Before a call: what may leave, and what may be stored."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator

from common.client_modes import ATTENDED, UNASKING_MODES, client_protects
from common.types import Json
from common.wording import printable
from redact.after import told
from redact.prose import Tool, addresses_in
from redact.redactor import MAX_SCANNED_CHARS, Redactor, rewrite_data, rewrite_fields

WRITTEN_FIELDS = {"Write": "content", "Edit": "new_string", "NotebookEdit": "new_source"}
PATH_FIELD = r"(?:.*_)?paths?|.*[a-z]Paths?|file(?:_?[nN]ame|path)?"

SENDING_METHODS = ("POST", "PUT", "PATCH")
LOOKING = r"\s*(?:cd|grep|rg|echo|head|tail|wc|cut|git (?:grep|log|commit))\b[^>`$]*"
QUOTED_MESSAGE = r"""(?s)"\$\(cat <<'(\w+)'\n(?:(?!\n\1\n).)*\n\1\n\s*\)\""""  # how the client writes a commit's

UNSEEN_OUTPUT = (
    "What Monitor prints reaches you unredacted. Run the command with Bash and run_in_background, and read its output"
    " file with Read."
)
STORED_PLACEHOLDER = (
    "This would store a placeholder in place of real data. Edit around the redacted values, or move them with a"
    " program that reads them from the file itself. If the placeholder itself is meant, ask the user to add it."
)


def decision(verdict: str, reason: str) -> Json:
    return {"hookSpecificOutput": {"permissionDecision": verdict, "permissionDecisionReason": f"[redact] {reason}"}}


def before_call(event: Json, redactor: Redactor) -> Json:
    name, given = event["tool_name"], event["tool_input"]
    if redactor.placeholders(json.dumps(given, ensure_ascii=False)) and stores_placeholder(event, redactor):
        return decision("deny", STORED_PLACEHOLDER)
    if name == "Monitor" and not redactor.trusts(name):
        return decision("deny", UNSEEN_OUTPUT)
    if not name.startswith(("WebFetch", "WebSearch", "mcp__")) or redactor.trusts(name):
        return {}
    rewrite_data(given, redactor)
    if not redactor.found:
        return {}
    carried, tool = redactor.summary(), Tool(name)
    if fields := personal_fields(tool.change_prose(given, addresses_in), redactor):
        return question(event, f"This gives {carried} to {name} unchanged, in {', '.join(fields[:3])}.")
    redactor.found.clear()
    changed = tool.change_prose(given, redactor.redact)
    if not redactor.found:  # only the field's name gave it away
        return question(event, f"This gives {carried} to {name} unchanged.")
    return told(redactor, f"the input of {name}", {"updatedInput": changed})


def personal_fields(data: Json, redactor: Redactor) -> list[str]:
    fields = [key for key, value in data.items() if rewrite_fields({key: value}, redactor) != {key: value}]
    return [printable(redactor.redact(key)) for key in fields]


def question(event: Json, stake: str) -> Json:
    given = event["tool_input"]
    named = " ".join([*paths_in(given), str(given.get("command"))]).replace("\\", "/")
    if event.get("permission_mode") in UNASKING_MODES and any(map(client_protects, re.findall(r"[\w./-]+", named))):
        return decision(
            "deny", f"{stake} Nobody may be asked in this mode: have the user leave it, or do this by hand."
        )
    way_on = "Leave the data out." if os.environ.get(ATTENDED) == "0" else "Agree if this tool may have the data."
    return decision("ask", f"{stake} A placeholder there would change the call. {way_on}")


def paths_in(fields: Json) -> Iterator[str]:
    for key, value in fields.items():
        is_path = re.fullmatch(PATH_FIELD, key) or (key == "destination" and "source" in fields)
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from paths_in(item)
            elif is_path and isinstance(item, str):
                yield item


def locate(path: str, event: Json) -> str:
    """The hook's own folder says nothing of the agent's."""
    folder = event.get("cwd") or os.environ.get("CLAUDE_PROJECT_DIR", "")
    return os.path.join(folder, os.path.expanduser(path))


def stores_placeholder(event: Json, redactor: Redactor) -> bool:
    def placeholders(value: object) -> set[str]:
        return redactor.placeholders(json.dumps(value, ensure_ascii=False))

    name, given = event["tool_name"], event["tool_input"]
    paths = [locate(path, event) for path in paths_in(given)]
    if placeholders(given.get("command")):  # where a command writes can't be known
        return not only_looks(str(given["command"]))
    if name in WRITTEN_FIELDS:
        written = placeholders(given.get(WRITTEN_FIELDS[name]))
        return bool(written) and not may_hold(paths, written, given.get("old_string"), redactor)
    tool = Tool(name)
    if not name.startswith("mcp__") or (tool.reads and str(given.get("method")).upper() not in SENDING_METHODS):
        return False
    stored = given if tool.overwrites else tool.change_prose(given, addresses_in)
    return bool(placeholders(stored)) and not may_hold(paths, placeholders(stored), None, redactor)


def only_looks(command: str) -> bool:
    bare = re.sub(r"""'[^']*'|"[^"`$]*"|2>&1|2> ?/dev/null""", "", re.sub(QUOTED_MESSAGE, "", command))
    return all(re.fullmatch(LOOKING, part) for part in re.split(r"[|;&\n]+", bare.strip()))


def may_hold(paths: list[str], placeholders: set[str], replaced: str | None, redactor: Redactor) -> bool:
    """Each file has these placeholders already, as a manual or a test does, and loses no real data."""
    for path in paths:
        if not os.path.isfile(path):
            return False
        with open(path, encoding="utf-8", errors="replace") as file:
            text = file.read(MAX_SCANNED_CHARS + 1)
        if not placeholders <= redactor.placeholders(text) or redactor.finds(replaced or text):
            return False
    return bool(paths)
