"""Would a client that starts in this folder have its hooks, and do they block?

Our own hooks are sent probes, exactly as they are wired. Everyone else's are read and never run, and so are a
repository's when this copy is a central one.
Exit 0: no error (advice is none). Exit 1: a hook can't do its job. Exit 2: the guard itself protects nothing.
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("doctor.py needs Python 3.9 or later", file=sys.stderr)
    sys.exit(2)
