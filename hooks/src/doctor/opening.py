"""Would a client that starts in this folder have its hooks, and do they block?

Events    None: a person or CI runs it.
Decides   Exit 0: no error (advice is none). Exit 1: a hook can't do its job. Exit 2: the guard protects nothing.
Reads     The client's settings, the policies, the guard's log, installed.json, our scripts and other hooks' scripts.
Writes    A temp folder, which it removes. Its probes leave __pycache__/, which as root it gives to the hooks' owner.
Runs      With sh, each line in the settings that has the form of ours, exactly as it is wired; a repository's only if
          this is that repository's copy. Python, for guard.py and undo.py; `claude --version`; `git init` in the temp
          folder. Git, offline and with no hook or filter, to read: cat-file check-ignore ls-files.
Fails     With a non-zero exit.
Off       Nothing runs it unasked.

No network. Only these modules, each under its banner below, reach outside the process:
  to run     common/git doctor/places
  to write   doctor/main doctor/probes doctor/ours
  to read    common/files common/checkouts common/places common/policy_files common/settings_file common/manifest
             doctor/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("doctor.py needs Python 3.9 or later", file=sys.stderr)
    sys.exit(2)
