"""Runs one check, and ends it."""

from __future__ import annotations

import os
import signal
import sys
import time

from common.process import leave
from common.types import Popen
from verify.output import SCANNED_BYTES

# Runs $1 beside a watcher, which reads a pipe that only this hook holds. A line dismisses the watcher. If the pipe
# closes first, however the hook died, it asks all of the check's session ($$) to end, and kills its process group.
WATCHED = """
exec 3<&0 </dev/null
( (trap '' HUP INT TERM; read -r line <&3 || { pkill -TERM -s $$; kill -KILL 0; }) & ) >/dev/null 2>&1
exec sh -c "$1" 3<&-
"""


def windows_shell(command: str) -> list[str] | str:
    """Git for Windows brings sh, but puts only git on PATH."""
    folders = list(filter(os.path.isabs, os.get_exec_path()))
    with_git = [folder for folder in folders if os.path.isfile(os.path.join(folder, "git.exe"))]
    beside_git = [os.path.join(folder, above, "bin") for folder in with_git for above in ("..", "../..")]
    for folder in folders + beside_git:
        shell = os.path.normpath(os.path.join(folder, "sh.exe"))
        if os.path.isfile(shell):
            return [shell, "-c", command]
    return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /d /s /c "{command}"'


def start_check(command: str, folder: str, lifeline: int, sink: int) -> Popen[bytes]:
    import subprocess

    argv: list[str] | str = ["sh", "-c", WATCHED, "sh", command]
    stdin, env = lifeline, os.environ | {"CLAUDE_PROJECT_DIR": folder}
    if sys.platform == "win32":
        argv, stdin = windows_shell(command), subprocess.DEVNULL
    return subprocess.Popen(argv, cwd=folder, env=env, stdin=stdin, stdout=sink, stderr=sink, start_new_session=True)


def parent_id() -> int:
    """On Windows it never changes, and asking takes a snapshot of the process."""
    return 0 if sys.platform == "win32" else os.getppid()


def ends_in_time(child: Popen[bytes], seconds: float) -> bool:
    deadline, caller = time.monotonic() + seconds, parent_id()
    while child.poll() is None:
        if parent_id() != caller:  # the shell that ran this hook was killed, and nobody waits for an answer
            leave(0)
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.01)
    return True


def end_check(child: Popen[bytes]) -> None:
    import subprocess

    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True, check=False)
    elif not ends_in_time(child, 2):  # the watcher is gone
        os.killpg(child.pid, signal.SIGKILL)


def run_check(command: str, folder: str, seconds: float) -> tuple[str, bytes]:
    """How it failed (nothing if it passed), and the end of its output."""
    import threading

    (source, sink), (lifeline, held) = os.pipe(), os.pipe()
    child, output = start_check(command, folder, lifeline, sink), bytearray()
    os.close(sink)

    def keep_the_end() -> None:
        while chunk := os.read(source, 65_536):
            output[:] = (output + chunk)[-SCANNED_BYTES:]

    reader = threading.Thread(target=keep_the_end, daemon=True)
    reader.start()
    if ended := ends_in_time(child, seconds):
        os.write(held, b"\n")
    os.close(held)
    os.close(lifeline)
    failure = ""
    if not ended:
        end_check(child)
        failure = f"timed out after {seconds:g} seconds"
    elif child.returncode:
        failure = f"failed with exit status {child.returncode}"
    reader.join(0.5)  # something that the check left running may hold the pipe open
    return failure, bytes(output)
