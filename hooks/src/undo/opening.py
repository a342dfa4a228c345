"""Opt-in hook: keep copies of unsaved work, say when some has gone, and bring it back. Fails open, visibly.

    undo.py list                    what is kept, the newest last
    undo.py restore [ID] [PATH...]  bring back the last loss or that one, or what these were before their last change
    undo.py forget                  erase this repository's copies

Events    PreToolUse, PostToolUse and PostToolUseFailure, for each tool that may write. It judges no commands.
Decides   Nothing. It tells the user and the model of a loss.
Reads     The call; the policies; all unsaved files in the repository, SECRETS TOO; its branches and stashes.
Writes    Unencrypted copies of those in ~/.claude/runtime/claude-undo/, which it expires, and to which it moves any in
          .git/claude-undo/. Also .git/claude-undo-id, marks in .claude/runtime/ and, beside itself, __pycache__/.
          Only `restore` writes the project's files and refs: it first keeps what it replaces, and replaces unsaved work
          only at a PATH that it is given.
          $CLAUDE_CONFIG_DIR and $CLAUDE_HOOKS_RUNTIME name other folders for these.
Runs      Only git, offline and with no hook or filter, to read: cat-file config for-each-ref log ls-files ls-tree
          pack-objects rev-list rev-parse status. With `restore`, also to write: unpack-objects update-ref.
Fails     Open: a message to the user, and exit 0.
Off       install.py --without undo, or delete its entries in settings.json. The copies stay until `forget`.

No network. Only these modules, each under its banner below, reach outside the process:
  to run     common/git
  to write   common/state common/process undo/store undo/look undo/tidy undo/inherit undo/hook undo/restore
  to read    common/files common/checkouts common/places common/policy_files common/policies common/build_output undo/
"""

from __future__ import annotations  # needs Python 3.9 or later

import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    sys.exit("undo.py needs Python 3.9 or later")  # not exit 2, which would hold up the work
