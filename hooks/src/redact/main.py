"""The script's entry: an event in, and an answer out."""

from __future__ import annotations

import json
import os
import re
import sys

from common.deadline import set_deadline
from common.describe import describe_script
from common.log import details_of
from common.log_with_policy import log
from common.policies import read_policies
from common.policy_files import policy_files
from common.process import leave
from common.types import Json, NoReturn
from common.wording import printable
from redact.after import after_call, after_failure, withheld
from redact.before import before_call, locate
from redact.redactor import Redactor, layered_section

DEADLINE_SECONDS = 8


def is_a_policy(path: str) -> bool:
    """By its name too, since a clone's policy may be a link to any file."""
    return os.path.basename(path) == "policy.json" and os.path.realpath(path) in map(os.path.realpath, policy_files())


def log_redaction(event: Json, stage: str, kinds: dict[str, int]) -> None:
    """Only for a call of the agent's: verify.py names none, and the doctor's probes name another folder."""
    call = event.get("tool_use_id")
    if not call or not isinstance(call, str) or os.environ.get("CLAUDE_HOOKS_RUNTIME"):
        return
    details = details_of(event) | {"kinds": kinds}
    try:
        log("guard", {"event": "Redaction", "tool_use_id": call[:200], "stage": stage}, details)
    except Exception:
        return  # the answer stands without its line


def answer(event: Json, name: str) -> Json:
    tool, given = event["tool_name"], event["tool_input"]
    repairs = is_a_policy(locate(str(given.get("file_path")), event))  # a broken policy must stay within reach
    redactor = Redactor({} if repairs else layered_section(list(read_policies().values())))
    if name == "PostToolUseFailure":
        return after_failure(tool, event.get("error"), redactor)
    if name == "PostToolUse":
        stage, output = "output", after_call(tool, event["tool_response"], redactor)
    else:
        stage, output = "input", before_call(event, redactor)
    if output.get("hookSpecificOutput", {}).keys() & {"updatedInput", "updatedToolOutput"}:
        log_redaction(event, stage, redactor.found)
    return output


def run_hook() -> NoReturn:
    event: Json = {}
    name = "PreToolUse"
    try:
        set_deadline(DEADLINE_SECONDS, ValueError(f"the scan took more than {DEADLINE_SECONDS} seconds"))
        event = {**json.loads(sys.stdin.buffer.read().decode(errors="replace"))}
        name = event.get("hook_event_name") or ("PostToolUse" if "tool_response" in event else name)
        output = answer(event, name)
    except Exception as error:
        cause = printable(str(error) if isinstance(error, (ValueError, re.error)) else type(error).__name__)
        if "tool_response" not in event:
            print(f"redact.py blocks because it can't scan: {cause}", file=sys.stderr)
            leave(2)
        output = withheld(str(event.get("tool_name")), event["tool_response"], cause)
    if output:
        output["hookSpecificOutput"]["hookEventName"] = name
        print(json.dumps(output))
    leave(0)


def start() -> int:
    return describe_script() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


# Last, and one statement: a copy that is cut off anywhere above has no main(), which the wiring turns into exit 2.
main = start

if __name__ == "__main__":
    sys.exit(main())
