"""Install the hooks in repositories, for a user or for a machine; upgrade them, check them for drift, or remove them.

Events    None: a person runs it, from a clone. It is not copied.
Decides   Every change is planned before any is made, so a place that can't be handled stops the run with none made.
Reads     The settings, the installed scripts, installed.json, the policy's checks.
Writes    Our entries in the settings. In hooks/ beside those: our scripts, their __pycache__/, installed.json, and a
          copy of a script that was edited. Where one is a symlink, what it leads to. Never a policy's text or a log.
Runs      Python, to compile and, with --doctor, for doctor.py. Git, offline, to read: cat-file ls-files rev-parse.
Fails     With a cause on stderr, and exit 2.
Off       Nothing runs it unasked.

No network. Only these modules, each under its banner below, reach outside the process:
  to run     common/git install/main install/write
  to write   install/write
  to read    common/files common/checkouts common/places common/settings_file common/manifest install/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("install.py needs Python 3.9 or later", file=sys.stderr)
    sys.exit(2)
