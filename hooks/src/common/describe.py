"""What a script says to a person who starts it by hand."""

from __future__ import annotations

import sys

from common.version import VERSION


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0
