"""Opt-in hook: run the policy's "verify" checks when their files have changed. Fails open, visibly.

    SessionStart    notes the state of each check's files, and deletes its own old state
    PostToolBatch   runs the "batch" checks, and tells the model of a failure
    Stop            runs any check that is due, and sends the model back to work on a failure, a few times at most

A copy runs the checks of the policy beside it, so a repository's checks run only through its own wiring. A plugin's or
a company's copy also runs the user's, unless the user has a verify.py. They run in the worktree that the agent is in.

A check is a line for sh. On Windows that is the sh on PATH or beside git; where there is none, cmd runs the line.

An answer is one JSON object and exit 0. Its own failure is a message to the user, and exit 0.
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("verify.py needs Python 3.9 or later")  # not exit 2, which would hold up the work
