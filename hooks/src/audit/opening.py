"""PostToolUse and PostToolUseFailure hook: one line per finished tool call, with no content in it. Fails open.

As a hook it never blocks and never prints; doctor.py tells whether it can write. For people, see `audit.py --help`.
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("audit.py needs Python 3.9 or later")  # not exit 2, which would hold up the work
