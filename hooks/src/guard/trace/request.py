"""A tool call as it arrives."""

from __future__ import annotations

from common.types import Final, Json
from guard.limits import GuardError
from guard.text.fields import json_object


class Request:
    """One tool call, as the client describes it. It never changes."""

    def __init__(self, event: Json) -> None:
        tool = event.get("tool_name")
        given = event.get("tool_input")
        if isinstance(given, str):  # as other agents pass it
            given = json_object(given) or None
        if not isinstance(tool, str) or not isinstance(given, dict):
            raise GuardError("the event has no tool_name or no tool_input")
        self.tool: Final = tool
        self.given: Final[Json] = given
        self.cwd: Final = event.get("cwd")
        self.mode: Final = str(event.get("permission_mode"))
        self.transcript: Final = str(event.get("transcript_path"))
