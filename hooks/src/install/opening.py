"""Install the hooks in repositories, for a user or for a machine; upgrade them, check them for drift, or remove them.

Every change is planned before any is made, so a repository that can't be handled stops the run with nothing written.
Only this product's own scripts and settings entries are touched; a policy and the logs never are.
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("install.py needs Python 3.9 or later", file=sys.stderr)
    sys.exit(2)
