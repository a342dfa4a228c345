"""The script's entry: an event in, and an answer out."""

from __future__ import annotations

import json
import os
import sys

from common.checkouts import common_folder
from common.client_tools import ONLY_READING
from common.describe import describe_script
from common.places import HERE, is_central, project_dir, user_dir, way_down
from common.policies import read_policy
from common.policy_keys import known_keys
from common.policy_shape import POLICY_SHAPE
from common.process import leave
from common.pseudonym import pseudonym
from common.types import Json, NoReturn
from common.wording import printable
from verify.files import Tree
from verify.memory import MAX_BLOCKS, Memory, delete_old_state, latest_conversation
from verify.runner import Runner, timing
from verify.worktree import worktree_at


def at_start(checks: list[Json], memory: Memory, *, cleared: bool) -> Json:
    """Take the files as good, unless more is known: from this conversation, a failure, or the one before /clear."""
    previous, tree = latest_conversation(memory.folder), Tree(memory.folder)
    for check in checks:
        name = check["id"]
        if name in memory.good | memory.failed | previous.failed or os.path.exists(memory.failure_mark(name)):
            continue
        if cleared and name in previous.good:
            memory.good[name] = previous.good[name]
            continue
        try:
            files = tree.files(check)
        except (OSError, ValueError) as error:
            memory.note(f"{name} can't run: {error}")
            continue
        memory.good[name] = files.fingerprint
        if not files.versions and not is_central():  # a central check is not meant for every project
            memory.note(f"no file matches the paths of {name}")
    for name in previous.failed.keys() - memory.good.keys():
        memory.failed.setdefault(name, None)  # no files match this, so the check runs
    return {}


def after_batch(checks: list[Json], memory: Memory) -> Json:
    said = "\n\n".join(Runner([check for check in checks if timing(check) == "batch"], memory).settle())
    return {"hookSpecificOutput": {"hookEventName": "PostToolBatch", "additionalContext": said}} if said else {}


def at_stop(checks: list[Json], memory: Memory, *, again: bool) -> Json:
    """Batch checks count too: a stop check may change their files, and no batch may follow."""
    failures = Runner(checks, memory).settle()
    if not again:
        memory.blocks = 0
    if failures and memory.blocks < MAX_BLOCKS:
        memory.blocks += 1
        return {"decision": "block", "reason": "\n\n".join([*failures, "Fix this before you finish."])}
    if failing := [check["id"] for check in checks if check["id"] in memory.failed]:
        memory.note(f"the agent stopped while this still fails: {', '.join(failing)}")
    return {}


def checks_in(hooks: str) -> list[Json]:
    """No other policy is read, so a clone can't stop these checks with a broken one."""
    path = os.path.join(hooks, "policy.json")
    if not os.path.lexists(path):
        return []
    checks = [known_keys(check, POLICY_SHAPE["verify"], "a check") for check in read_policy(path).get("verify", ())]
    for check in checks:
        if not {"id", "run"} <= check.keys() or timing(check) not in ("stop", "batch"):
            raise ValueError('policy.json: a check needs "id" and "run", and its "when" is "stop" or "batch"')
    return checks


def read_checks() -> list[Json]:
    own, users = checks_in(HERE), os.path.join(user_dir(), "hooks")
    if not is_central():
        return own
    if not common_folder(way_down()[0]):  # a central copy starts in every folder, and only git tells what changed
        return []
    if os.path.lexists(os.path.join(users, "verify.py")):
        return own
    taken = {check["id"] for check in own}
    added = [check for check in checks_in(users) if check not in own]
    return own + [check | {"id": f"the user's {check['id']}"} if check["id"] in taken else check for check in added]


def recall(event: Json) -> Memory:
    name = f"{pseudonym(event.get('session_id'))}.json"
    memory = Memory(worktree_at(event.get("cwd")), name)
    if memory.folder != project_dir():
        memory.inherit(Memory(project_dir(), name))
    return memory


def begins_afresh(source: str | None, folder: str) -> bool:
    """A conversation that goes on in another worktree may have changed it already."""
    return source == "startup" or (source != "compact" and folder == project_dir())


def only_reads(calls: list[Json] | None) -> bool:
    return all(call["tool_name"] in ONLY_READING for call in calls) if calls else False


def answer(event: Json) -> Json:
    name, checks = event.get("hook_event_name"), read_checks()
    if name == "SessionStart":
        delete_old_state()
    if not checks:
        return {}
    memory = recall(event)
    if name == "Stop":
        output = at_stop(checks, memory, again=bool(event.get("stop_hook_active")))
    elif name == "SessionStart" and begins_afresh(event.get("source"), memory.folder):
        output = at_start(checks, memory, cleared=event.get("source") == "clear")
    elif name == "PostToolBatch" and not only_reads(event.get("tool_calls")):
        output = after_batch(checks, memory)
    else:
        return {}
    memory.save()
    if memory.notes:
        output["systemMessage"] = "; ".join(memory.notes)
    return output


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
