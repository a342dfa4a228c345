"""The one way in which git is asked. It runs nothing of the repository's."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence


def ask_git(folder: str, arguments: Sequence[str], seconds: float) -> str | None:
    """Git's answer, or None if it fails or says nothing in time."""
    argv = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    if sys.platform == "win32":
        import subprocess

        try:
            return os.fsdecode(subprocess.run(argv, capture_output=True, timeout=seconds, check=True).stdout)
        except (OSError, ValueError, subprocess.SubprocessError):
            return None
    import select  # subprocess would take a third of a call to import

    source, sink = os.pipe()
    with open(source, "rb") as pipe:
        try:
            streams = [(os.POSIX_SPAWN_DUP2, sink, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
            child = os.posix_spawnp("git", argv, os.environ, file_actions=streams)
        except (OSError, ValueError):
            return None
        finally:
            os.close(sink)
        if not select.select([pipe], [], [], seconds)[0]:
            os.kill(child, 9)
        output = pipe.read()
    return None if os.waitpid(child, 0)[1] else os.fsdecode(output)
