"""Opt-in hook: tell the model the team's rules and the policy's "context" entries. Fails open, visibly.

    SessionStart, SubagentStart     the rules, and each entry that has no "prompt"; again after compaction
    UserPromptSubmit                each entry whose "prompt" matches; slash commands come through here too

It reads every policy, so a repository's copy stays silent where the user's own copy is wired.

The answer is always JSON, since a subagent never sees plain text. A failure is a message to the user, and exit 0.
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("context.py needs Python 3.9 or later")  # not exit 2, which would hold up the work
