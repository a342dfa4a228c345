"""Opt-in hook: tell the model the team's rules and the policy's "context" entries. Fails open, visibly.

Events    SessionStart and SubagentStart, for the rules and each entry with no "prompt"; again after compaction.
          UserPromptSubmit, for each entry whose "prompt" matches; slash commands come through there too.
Decides   Nothing. It adds up to 10,000 characters of context, always as JSON, since a subagent sees no plain text.
Reads     The prompt and the policies. ANY FILE of the repository that its policy names goes to the model as it is; a
          central policy's files lie beside it. The user's settings, to stay silent where the user's own copy is wired.
Writes    Beside itself, __pycache__/.
Runs      Nothing.
Fails     Open: a message to the user, and exit 0.
Off       install.py --without context, or delete its entries in settings.json.

No network. Only these modules, each under its banner below, reach outside the process:
  to write   common/state common/process
  to read    common/files common/checkouts common/places common/policy_files common/policies context/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("context.py needs Python 3.9 or later")  # not exit 2, which would hold up the work
