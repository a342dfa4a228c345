"""Runs a script, and records each thing that it does outside its process (PEP 578).

Usage: python3 -IS watch.py RECORD SCRIPT [ARGUMENT...]
"""

import json
import os
import runpy
import sys

CHANGES = """os.remove os.rename os.mkdir os.rmdir os.chmod os.chown os.link os.symlink os.utime os.truncate
    shutil.rmtree shutil.copyfile shutil.move""".split()
STARTS = ("os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty", "os.startfile")
record = os.open(sys.argv[1], os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def note(kind, value):
    os.write(record, json.dumps([kind, value], default=str).encode() + b"\n")


def written(event, arguments):
    if event == "open":
        return arguments[:1] if arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT) else ()
    if event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1):
        return ()  # inside shutil.rmtree, whose own event names the folder
    if event in ("os.rename", "shutil.move"):
        return arguments[:2]
    return arguments[1:2] if event in ("os.link", "os.symlink", "shutil.copyfile") else arguments[:1]


def watch(event, arguments):
    if event == "subprocess.Popen":
        note("run", list(arguments[1]))
    elif event in STARTS and not (event == "os.posix_spawn" and "subprocess" in sys.modules):
        note("run", [event])
    elif event.startswith(("socket.", "urllib.", "http.", "ftplib.", "smtplib.")):
        note("network", event)
    elif event == "ctypes.dlsym":
        note("call", arguments[1])
    elif event == "open" or event in CHANGES:
        for path in written(event, arguments):
            if not isinstance(path, int):
                note("write", os.path.abspath(path))


sys.argv = sys.argv[2:]
sys.addaudithook(watch)
runpy.run_path(sys.argv[0], run_name="__main__")
