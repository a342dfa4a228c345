"""The script's entry: an event in, and context out."""

from __future__ import annotations

import json
import os
import re
import sys

from common.deadline import set_deadline
from common.describe import describe_script
from common.places import is_central, user_dir
from common.policies import read_policies
from common.process import leave
from common.types import Json, NoReturn
from common.wording import printable
from context.entries import all_entries, fit
from context.rules import layered_rules

DEADLINE_SECONDS = 5

OWN_WIRING = r"\bcontext\.py\b|\b(?:from|import) context\b"


def users_copy_answers(event_name: str) -> bool:
    """The user's own copy is wired for this event, and reads every policy that a repository's copy would."""
    if is_central():
        return False
    try:
        with open(os.path.join(user_dir(), "hooks", "context.py"), "rb") as script:
            reads_layers = b"def layered_rules(" in script.read()  # another program may have this name
        with open(os.path.join(user_dir(), "settings.json"), "rb") as settings:
            groups = json.loads(settings.read())["hooks"][event_name]
        commands = [hook.get("command", "") for group in groups for hook in group["hooks"]]
        return reads_layers and bool(re.search(OWN_WIRING, " ".join(commands)))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False


def items_for(event: Json, problems: list[str]) -> list[tuple[str, str]]:
    name = event.get("hook_event_name", "")
    if users_copy_answers(name):
        return []
    policies = read_policies()
    if name in ("SessionStart", "SubagentStart"):
        return [*layered_rules(list(policies.values())), *all_entries(policies, None, problems)]
    if name == "UserPromptSubmit":
        return list(all_entries(policies, event["prompt"], problems))
    return []


def run_hook() -> NoReturn:
    output: Json = {}
    problems: list[str] = []
    try:
        set_deadline(DEADLINE_SECONDS, RuntimeError(f"no answer within {DEADLINE_SECONDS} seconds"))
        event = json.loads(sys.stdin.buffer.read().decode(errors="replace"))
        if items := items_for(event, problems):
            name = event["hook_event_name"]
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
