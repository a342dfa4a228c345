"""PostToolUse and PostToolUseFailure hook: one line per finished tool call, with no content in it. Fails open.

Events    PostToolUse and PostToolUseFailure, for every tool. For people: `audit.py --help`.
Decides   Nothing. As a hook it prints nothing.
Reads     The call's id, tool and conversation id; the policies. With `report`, the logs.
Writes    In .claude/runtime/: tool-audit.jsonl, and its older logs, which it expires. With `false-positive`,
          guard.jsonl there. Beside itself, __pycache__/.
          A central copy may use the user's runtime/ instead, and $CLAUDE_HOOKS_RUNTIME names another.
Runs      Nothing.
Fails     Open: the call goes unlogged. doctor.py tells whether it can write.
Off       Delete its entries in settings.json, or install.py --uninstall.

No network. Only these modules, each under its banner below, reach outside the process:
  to write   common/state common/log common/process
  to read    common/files common/checkouts common/places common/policy_files common/policies audit/reading
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("audit.py needs Python 3.9 or later")  # not exit 2, which would hold up the work
