"""Opt-in hook: keep copies of unsaved work, say when some has gone, and bring it back. Fails open, visibly.

    undo.py list                    what is kept, the newest last
    undo.py restore                 bring back the last loss
    undo.py restore PATH...         bring back what these were before their last change
    undo.py restore ID [PATH...]    bring back an older version
    undo.py forget                  erase this repository's copies

A restore first keeps what it replaces, and replaces unsaved work only at a PATH that it is given.

It judges no commands: it looks at the working tree before and after each call. The copies lie in runtime/claude-undo/
in the client's folder. An answer is one JSON object and exit 0. Its own failure is a message to the user, and exit 0.
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("undo.py needs Python 3.9 or later")  # not exit 2, which would hold up the work
