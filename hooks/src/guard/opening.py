"""PreToolUse hook: deny a tool call, ask about it, advise on it, or stay silent. Fails closed.

Events    PreToolUse, for every tool. For people: `guard.py --help`.
Decides   deny, ask, or advice for the model. Never `allow` or `defer`, and it never changes a call.
Reads     The call and the environment; policies and approvals; the names of files, and what these hold: a script that
          the call starts, a secret file that a search would hit, a file to compare with its copy, the hooks' own files,
          .npmrc, a kubeconfig, the transcript's start. For people, the client's settings and transcripts.
Writes    In .claude/runtime/: guard.jsonl, with no command, path or content in it, and older logs, which it expires.
          With `approve` and `revoke`, approvals/ there. Beside itself, __pycache__/.
          A central copy may use the user's runtime/ instead, and $CLAUDE_HOOKS_RUNTIME names another.
Runs      Nothing of the project's. Only git, offline and with no hook or filter, to read: cat-file check-ignore config
          diff-index diff-tree for-each-ref grep hash-object ls-files merge-base rev-list rev-parse symbolic-ref.
Fails     Closed: a cause on stderr and exit 2, at the latest after 8 seconds. Never exit 1, which lets the call run.
Off       A rule: "action": "off" in policy.json. All: delete its entry in settings.json, or install.py --uninstall.

No network. Only these modules, each under its banner below, reach outside the process:
  to run     common/git
  to write   common/state common/log common/process guard/commands/approve
  to call C  guard/world/transcript (when a file was made) guard/commands/approve (is this a Windows console)
  to read    common/files common/checkouts common/places common/policy_files common/build_output guard/world/
             guard/policy/layers guard/commands/
"""

from __future__ import annotations  # needs Python 3.9 or later

import gc
import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("guard.py needs Python 3.9 or later: a person must put one first on PATH", file=sys.stderr)
    sys.exit(2 if __name__ == "__main__" else 3)  # the wiring tries the next interpreter, and then exits 2

gc.disable()  # a hook makes no garbage before it exits, and looking for some would take a twentieth of the call
