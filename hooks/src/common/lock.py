"""A lock between the hooks' processes. The kernel frees it when its holder dies."""

from __future__ import annotations

import sys
import time


def wait_for_lock(file: int, seconds: float) -> bool:
    """Whether it was had in time. Closing the file gives it back."""
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except (BlockingIOError, PermissionError):
            time.sleep(0.001)
    return False
