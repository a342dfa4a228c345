"""After a call: what the model is shown."""

from __future__ import annotations

from common.types import Json
from redact.redactor import Redactor, rewrite, rewrite_data

STRUCTURE = ("type", "mode", "filePath", "filenames", "persistedOutputPath", "backgroundTaskId")

NOT_A_VALUE = "A [REDACTED:kind] placeholder is not the value. Never store it or send it in place of one."


def after_call(tool: str, response: object, redactor: Redactor) -> Json:
    if tool.startswith("mcp__"):
        changed = rewrite_data(response, redactor)
    else:
        changed = rewrite(response, redactor.redact, STRUCTURE)
    return told(redactor, f"the output of {tool}", {"updatedToolOutput": changed})


def after_failure(tool: str, error: object, redactor: Redactor) -> Json:
    rewrite(error, redactor.redact)
    if not redactor.found:
        return {}
    return {
        "systemMessage": f"redact: the model saw {redactor.summary()}: a failed {tool} call can't be redacted.",
        "hookSpecificOutput": {"additionalContext": "That error holds personal data or a secret. Do not repeat it."},
    }


def told(redactor: Redactor, where: str, output: Json) -> Json:
    if not redactor.found:
        return {}
    said = f"redact: replaced {redactor.summary()} in {where}."
    return {"systemMessage": said, "hookSpecificOutput": output | {"additionalContext": f"{said} {NOT_A_VALUE}"}}


def withheld(tool: str, response: object, cause: str) -> Json:
    """The client ignores a replacement in another shape, so the shape stays and the strings go."""
    said = f"redact.py withheld this output, because it could not scan it: {cause}"
    is_mcp = tool.startswith("mcp__")
    blank = [{"type": "text", "text": said}] if is_mcp else rewrite(response, lambda _: said, STRUCTURE)
    return {"systemMessage": said, "hookSpecificOutput": {"updatedToolOutput": blank}}
