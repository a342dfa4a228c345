"""Run tests/windows/cases.py under real Windows Python, on Wine: python3 -m tests.windows.wine [CASE...]

Wine's drives and Python are made under .cache/ on the first run. As root on Debian, Wine itself is installed too.
"""

import os
import platform
import shutil
import subprocess
import sys

from tests.support import ROOT

VERSION = os.environ.get("WINDOWS_PYTHON", "3.12")
PREFIX = ROOT / ".cache" / f"wine-{VERSION}"
PYTHON = PREFIX / "drive_c" / "py"
SHARE = PREFIX / "dosdevices" / "unc" / "files" / "team"  # Wine serves this local folder as \\files\team
READY = PREFIX / "ready"
WINE_PACKAGES = ["wine", "wine64"]
# Wine's own C runtime breaks file locks. Mono and Gecko would be downloaded, and the debugger would bury a crash.
OVERRIDES = "ucrtbase=n,b;mscoree,mshtml,winedbg.exe="
ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": OVERRIDES,
    "PYTHONIOENCODING": "utf-8",
    "LC_ALL": "C.UTF-8",
    "HOOKS_TEST_SHARE": r"\\files\team",
}


def step(*argv):
    done = subprocess.run(argv, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout[-2000:]}\nThis failed: {' '.join(map(str, argv))}")


def install_wine():
    if not shutil.which("apt-get") or os.geteuid() != 0:
        sys.exit(f"Wine is missing. On Debian: sudo apt-get install {' '.join(WINE_PACKAGES)}")
    print("Installing Wine", flush=True)
    step("apt-get", "update")
    step("apt-get", "install", "--yes", "--no-install-recommends", *WINE_PACKAGES)


def install_python():
    if not shutil.which("micromamba"):
        sys.exit("micromamba is missing. It fetches conda-forge's Python for Windows; put it on PATH.")
    print(f"Setting up Python {VERSION} for Windows in {PREFIX}", flush=True)
    shutil.rmtree(PREFIX, ignore_errors=True)  # what an interrupted run left
    PREFIX.parent.mkdir(exist_ok=True)
    step("wine", "wineboot", "--init")
    step("wine", "winecfg", "-v", "win10")
    wanted = ("--platform", "win-64", "--override-channels", "--channel", "conda-forge", f"python={VERSION}")
    step("micromamba", "create", "--yes", "--prefix", PYTHON, *wanted)
    if {"lib", "Lib"} <= set(os.listdir(PYTHON)):
        shutil.rmtree(PYTHON / "lib")  # it hides Lib
    SHARE.mkdir(parents=True)
    READY.touch()


def run_cases(names):
    """Python on Wine needs pipes for its streams."""
    cases = [f"tests.windows.cases.{name}" for name in names]
    all_that_windows_runs = ["discover", "--start-directory", "tests", "--top-level-directory", "."]
    argv = ["wine", PYTHON / "python.exe", "-m", "unittest", *(cases or all_that_windows_runs), "--verbose"]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(argv, cwd=ROOT, env=ENVIRONMENT, text=True, errors="replace", **streams) as child:
        for line in child.stdout:
            print(line, end="", flush=True)
    return child.returncode


def main():
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("This needs Linux on x86-64. On Windows itself, make test runs the same cases.")
    if not shutil.which("wine"):
        install_wine()
    if not READY.exists():
        install_python()
    return run_cases(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
