"""Ends work that takes too long."""

from __future__ import annotations

import signal
import sys

from common.types import NoReturn


def set_deadline(seconds: int, error: Exception) -> None:
    """A thread can't interrupt a regex, and a signal can. On Windows it exits 1; the wiring does the rest."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
        return

    def expire(*_: object) -> NoReturn:
        raise error

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(seconds)
