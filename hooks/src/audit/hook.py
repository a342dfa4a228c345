"""Logs one finished call."""

from __future__ import annotations

import json
import sys

from common.log import details_of
from common.log_with_policy import log
from common.process import leave
from common.types import NoReturn


def run_hook() -> NoReturn:
    try:
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        call = event["tool_use_id"]
        if call and isinstance(call, str):
            name = "PostToolUseFailure" if event.get("hook_event_name") == "PostToolUseFailure" else "PostToolUse"
            log("tool-audit", {"event": name, "tool_use_id": call[:200]}, details_of(event))
    except Exception:
        pass  # the tool has run, and no failure here may disturb the work
    leave(0)
