"""Opt-in hook: run the policy's "verify" checks when their files have changed. Fails open, visibly.

Events    SessionStart notes the state of each check's files. PostToolBatch runs the "batch" checks, and Stop any that
          is due.
Decides   It tells the model of a failure, with the end of the check's output, and blocks a stop, three times at most.
Reads     The policy beside it, and git's view of the files. A central copy also reads the user's policy, unless the
          user has a verify.py, and never a repository's.
Writes    In .claude/runtime/: verify/, which it expires. Beside itself, __pycache__/.
          A central copy may use the user's runtime/ instead, and $CLAUDE_HOOKS_RUNTIME names another.
Runs      ANY COMMAND that is a check's "run" in those policies, in the agent's worktree, with your rights and the
          network: review them as code. It gives them to sh (on Windows with no sh, to cmd), and ends them with pkill or
          taskkill. Python, for redact.py. Git, offline and with no hook or filter, to read: config diff-files
          hash-object ls-files.
Fails     Open: a message to the user, and exit 0.
Off       install.py --without verify, or delete its entries in settings.json.

No network of its own. Only these modules, each under its banner below, reach outside the process:
  to run     common/git verify/process verify/output
  to write   common/state common/process verify/memory
  to read    common/files common/checkouts common/places common/policy_files common/policies verify/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("verify.py needs Python 3.9 or later")  # not exit 2, which would hold up the work
