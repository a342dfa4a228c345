"""Opt-in hook: replace personal data and secrets with placeholders. Fails closed where the client lets it.

    PreToolUse          rewrites prose that leaves for outside services, asks about data, denies storing a placeholder
    PostToolUse         rewrites what the model is shown
    PostToolUseFailure  can rewrite nothing, so it tells the user what the model saw

An answer is one JSON object and exit 0. A failure before a call is one line on stderr and exit 2; after a call, the
output is withheld. Never exit 1, which lets the call run. Never JSON with exit 2. Never `allow`.

Set up in the "redact" section of each policy.json. The guard's log gets the kinds and numbers of what was replaced.
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("redact.py needs Python 3.9 or later: a person must put one first on PATH", file=sys.stderr)
    sys.exit(2 if __name__ == "__main__" else 3)  # the wiring tries the next interpreter, and then exits 2
