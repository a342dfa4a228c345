"""Whether this conversation made a file."""

from __future__ import annotations

import os
import re
import sys
import time

from guard.text.paths import portable
from guard.world.disk import native, read_text


def birth_time(path: str) -> float:
    """When a file was made or, where the system doesn't say, last written. Linux says it only through statx."""
    status = os.lstat(path)
    if sys.platform == "linux":
        import ctypes

        here, no_follow, birth = -100, 0x100, 0x800
        fields = (ctypes.c_int64 * 32)()
        statx = getattr(ctypes.CDLL(None), "statx", None)
        if statx and not statx(here, os.fsencode(path), no_follow, birth, fields) and fields[0] & birth:
            return min(float(fields[10] + fields[11] % 2**32 / 1e9), status.st_mtime)
    return min(float(getattr(status, "st_birthtime", status.st_mtime)), status.st_mtime)


def was_made_during(transcript: str, path: str) -> bool:
    first = re.search(r'"timestamp": ?"([\dT:.-]+)Z"', read_text(portable(transcript)))
    born = birth_time(native(path))
    stamp = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(born)) + f".{int(born % 1 * 1000):03}"
    return bool(first and stamp >= first[1])
