"""Most tests need sh, fork, a pty or symlinks, so Windows has cases of its own, and runs only those and these."""

import os
import sys

ON_WINDOWS = ("windows.cases", "guard.test_catalogue")


def load_tests(loader, _, pattern):
    if sys.platform == "win32":
        return loader.loadTestsFromNames(f"tests.{name}" for name in ON_WINDOWS)
    return loader.discover(os.path.dirname(__file__), pattern or "test*.py")
