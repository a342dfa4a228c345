"""What the model is shown of a check's output."""

from __future__ import annotations

import json
import os
import re
import sys

from common.places import HERE, is_central, user_dir, way_down
from common.types import Json

OUTPUT_BYTES = 4000
ALL_OUTPUT_BYTES = 8000
SCANNED_BYTES = 256_000  # far more than is shown, so that redact sees the whole of a secret
MARGIN_CHARS = 16_000  # after the cut at SCANNED_BYTES, where the rest of a secret could lie unrecognised


ESCAPE_SEQUENCE = r"""(?x)
      (?: \x1b\[ | \x9b ) [0-?]* [ -/]* [@-~]                         # colours and cursor moves
    | (?: \x1b[]PX^_] | [\x90\x98\x9d-\x9f] ) [^\x07\x1b\x9c\n]*      # titles, links and the clipboard
    | \x1b [ -/]* [0-~]
"""

# As in the wiring, a redact.py that is cut off has no main(), and so fails and does not seem to find nothing.
START_REDACT = "import sys; sys.path.append(sys.argv.pop()); import redact; redact.main()"


def plain(text: str) -> str:
    """Text without escape sequences, control characters or invisible ones."""
    text = re.sub(r"\r*\n|\r", "\n", re.sub(ESCAPE_SEQUENCE, "", text))
    unprintable = [char for char in set(text) - {"\n", "\t"} if not char.isprintable()]
    return text.translate({ord(char): " " if char.isspace() else "" for char in unprintable})


def with_redact(folders: list[str]) -> list[str]:
    return [folder for folder in folders if os.path.lexists(os.path.join(folder, "redact.py"))]


def redacted(command: str, output: str) -> tuple[str, str]:
    """Both as redact.py would pass them on from a shell, if installed. A central copy runs no code from a clone."""
    import subprocess

    trusted = with_redact([HERE, os.path.join(user_dir(), "hooks")])
    installs = trusted + with_redact([os.path.join(folder, ".claude", "hooks") for folder in way_down()])
    if not installs:
        return command, output
    if is_central() and not trusted:
        return "see policy.json", "It is withheld: only the repository has redact.py. Run the check to see it."
    shown = {"stdout": output, "stderr": command}
    event = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {}, "tool_response": shown}
    argv = [sys.executable, "-IS", "-c", START_REDACT, installs[0]]
    try:
        done = subprocess.run(argv, input=json.dumps(event).encode(), capture_output=True, timeout=20, check=True)
        if done.stdout:
            shown = json.loads(done.stdout)["hookSpecificOutput"]["updatedToolOutput"]
        return shown["stderr"], shown["stdout"]
    except (OSError, ValueError, KeyError, TypeError, subprocess.SubprocessError):
        return "see policy.json", "It is withheld, because redact.py could not scan it."


def describe_failure(check: Json, failure: str, output: bytes, shown_bytes: int) -> str:
    """Strip, redact, and only then cut: a colour code or a cut in a secret would hide it from redact."""
    command, text = redacted(plain(check["run"]), plain(output.decode(errors="replace")))
    if len(output) >= SCANNED_BYTES:
        text = text[MARGIN_CHARS:] or "It is too long to show."
    end = text.strip().encode()[-shown_bytes:].decode(errors="ignore")
    return f"The check {plain(check['id'])} (`{command}`) {failure}. The end of its output:\n{end}"
