"""How a script ends."""

from __future__ import annotations

import os
import sys

from common.places import HERE
from common.state import private_folder
from common.types import NoReturn


def leave(code: int) -> NoReturn:
    """Keep the bytecode out of git, and exit without the interpreter's tidying, which takes a tenth of a call."""
    try:
        private_folder(os.path.join(HERE, "__pycache__"))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
