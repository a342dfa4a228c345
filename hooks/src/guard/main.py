"""The script's entry."""

from __future__ import annotations

import os
import sys

from guard.commands.arguments import run_command_line
from guard.hook import run_hook


def start() -> int:
    return run_command_line() if sys.argv[1:] or os.isatty(0) else run_hook()


# Last, and one statement: a copy that is cut off anywhere above has no main(), which the wiring turns into exit 2.
main = start

if __name__ == "__main__":
    sys.exit(main())
