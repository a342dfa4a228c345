"""An event in, and a decision out. Any failure blocks the call."""

from __future__ import annotations

import json
import os
import sys
import time

from common.client_modes import ATTENDED
from common.deadline import set_deadline
from common.log import append_log, details_of
from common.process import leave
from common.types import Json, NoReturn
from common.wording import printable
from guard.decide import decide
from guard.limits import DEADLINE_SECONDS, MAX_EVENT_BYTES, GuardError, PolicyError, UnreadableError
from guard.policy.layers import Policy, layers_of, policy_or_fault
from guard.repair import repair_verdict
from guard.tools.client import trace_call
from guard.verdict import Verdict
from guard.world.world import World


def run_hook() -> NoReturn:
    began = time.perf_counter()
    event: Json = {}
    policy: Policy | PolicyError | None = None
    try:
        set_deadline(DEADLINE_SECONDS, GuardError(f"no decision within {DEADLINE_SECONDS} seconds"))
        policy = policy_or_fault()
        event = read_event()
        trace = trace_call(event, World.here())
        verdict = decide(trace, policy.rules) if isinstance(policy, Policy) else repair_verdict(trace, policy)
        record: Json = {"decision": verdict.decision, "rules": verdict.outcomes()}
        if would := {hit.rule.id: hit.would for hit in verdict.hits if hit.outcome == "observed"}:
            record["would"] = would
        set_deadline(DEADLINE_SECONDS // 2, TimeoutError())  # the decision stands; this one is for the log
        if reply := answer(verdict, trace.world.environment.get(ATTENDED, "")):
            print(json.dumps(reply), flush=True)
    except BaseException as error:
        set_deadline(DEADLINE_SECONDS // 2, TimeoutError())
        record = {"decision": "error", "error": type(error).__name__}
        print(f"guard.py blocks because it can't decide: {printable(cause_of(error))}", file=sys.stderr)
    try:
        log_decision(event, record, layers_of(policy), began)
    except OSError:
        pass  # a log that can't be written changes no decision; doctor.py reports it
    leave(2 if record["decision"] == "error" else 0)


def cause_of(error: BaseException) -> str:
    if isinstance(error, (GuardError, UnreadableError)):
        return str(error)
    return f"internal error ({type(error).__name__}); if every call fails, a person must install the hooks again"


def read_event() -> Json:
    data = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    if len(data) > MAX_EVENT_BYTES:
        raise GuardError(f"the event is larger than {MAX_EVENT_BYTES:,} bytes")
    try:
        event = json.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise GuardError("the event is not a JSON object in UTF-8")
    return event


def answer(verdict: Verdict, attended: str) -> Json:
    output = {}
    reply: Json = {}
    if advice := verdict.reasons("advise"):
        output["additionalContext"] = advice
    if verdict.decision != "pass":
        output["permissionDecision"] = verdict.decision
        hint = "" if attended == "0" else verdict.hint()
        output["permissionDecisionReason"] = verdict.reasons(verdict.decision, "unasked", attended=attended) + hint
    if unasked := verdict.reasons("unasked"):
        reply["systemMessage"] = f"Review this edit, which this mode may not ask about: {unasked}"
    if output:
        reply["hookSpecificOutput"] = {"hookEventName": "PreToolUse", **output}
    return reply


def log_decision(event: Json, record: Json, policies: list[Json] | None, began: float) -> None:
    call = event.get("tool_use_id")
    identity = {"tool_use_id": call[:200]} if call and isinstance(call, str) else {"id": os.urandom(8).hex()}
    details = details_of(event) | {"ms": round((time.perf_counter() - began) * 1000, 2)}
    append_log("guard", {"event": "PreToolUse", **identity, **record}, details, policies)
