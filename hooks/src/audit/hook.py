"""Logs one finished call."""

from __future__ import annotations

import json
import sys

from common.log_with_policy import log
from common.process import leave
from common.pseudonym import pseudonym
from common.types import NoReturn


def run_hook() -> NoReturn:
    try:
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        call, tool = event["tool_use_id"], event.get("tool_name")
        if call and isinstance(call, str):
            name = "PostToolUseFailure" if event.get("hook_event_name") == "PostToolUseFailure" else "PostToolUse"
            details = {"tool": tool[:200] if isinstance(tool, str) else "unknown"}
            details["session"] = pseudonym(event.get("session_id"))
            log("tool-audit", {"event": name, "tool_use_id": call[:200]}, details)
    except Exception:
        pass  # the tool has run, and no failure here may disturb the work
    leave(0)
