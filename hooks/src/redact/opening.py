"""Opt-in hook: replace personal data and secrets with placeholders. Fails closed where the client lets it.

Events    PreToolUse, PostToolUse, and PostToolUseFailure, where it can only tell the user what the model saw.
Decides   It rewrites what the model is shown, and prose that leaves for outside services, and says so. It asks about
          other data that leaves. It denies Monitor, and storing a placeholder. Never `allow` or `defer`.
Reads     The input and output of calls; the policies' "redact"; a file that a call is about to overwrite.
Writes    In .claude/runtime/: guard.jsonl, with the kinds and numbers of what was replaced, and its older logs, which
          it expires. Beside itself, __pycache__/.
          A central copy may use the user's runtime/ instead, and $CLAUDE_HOOKS_RUNTIME names another.
Runs      Nothing.
Fails     Closed: before a call, a cause on stderr and exit 2; after one, the output is withheld. Never exit 1.
Off       install.py --without redact, or delete its entries in settings.json.

No network. Only these modules, each under its banner below, reach outside the process:
  to write   common/state common/log common/process
  to read    common/files common/checkouts common/places common/policy_files common/policies redact/before redact/main
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("redact.py needs Python 3.9 or later: a person must put one first on PATH", file=sys.stderr)
    sys.exit(2 if __name__ == "__main__" else 3)  # the wiring tries the next interpreter, and then exits 2
