"""Each script stands alone, and is what its sources say."""

import ast
import re
import sys
import unittest

from tests.support import HOOKS, RepoTest, load, put

SCRIPTS = {path.stem: path.read_text("utf-8") for path in HOOKS.glob("*.py")}


class Alone(RepoTest):
    opt_ins = None

    def test_each_runs_when_copied_alone(self):
        for name, source in SCRIPTS.items():
            copy = put(self.repo.base / name / f"{name}.py", source)
            done = self.repo.run("python3", "-IS", copy, "--version")
            self.assertEqual(done.stdout, load("guard").VERSION + "\n", done.stderr)

    def test_each_imports_only_the_standard_library(self):
        nodes = [node for source in SCRIPTS.values() for node in ast.walk(ast.parse(source))]
        modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
        modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        modules -= {"fcntl" if sys.platform == "win32" else "msvcrt"}
        done = self.repo.run("python3", "-IS", "-c", f"import {', '.join(modules)}")  # -IS leaves nothing else to find
        self.assertEqual(done.stderr, "")


# Each folder of the guard imports only from those before it.
LAYERS = """limits text catalogue command effects options world trace syntax languages tasks shell programs tools rules
    policy verdict decide repair hook commands main opening""".split()


class Layers(unittest.TestCase):
    def test_the_guards_imports_run_one_way(self):
        for path in HOOKS.glob("src/guard/**/*.py"):
            own = path.relative_to(HOOKS / "src/guard").with_suffix("").parts[0]
            used = set(re.findall(r"(?m)^from guard\.(\w+)", path.read_text("utf-8")))
            self.assertLessEqual(used, set(LAYERS[: LAYERS.index(own) + 1]), path)


class Size(unittest.TestCase):
    def test_the_guard_keeps_to_its_budget(self):
        """To add, take out what has earned less. Comments, docstrings and tables of text are no code."""
        nodes = ast.walk(ast.parse(SCRIPTS["guard"]))
        texts = (node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
        inside = {line for node in texts for line in range(node.lineno + 1, node.end_lineno + 1)}
        lines = (line.strip() for at, line in enumerate(SCRIPTS["guard"].split("\n"), 1) if at not in inside)
        self.assertLessEqual(sum(bool(line) and not line.startswith(("#", '"""')) for line in lines), 6200)


class Joining(RepoTest):
    opt_ins = None

    def join(self, modules):
        sources = self.repo.base / "src"
        put(sources / "join.py", (HOOKS / "src/join.py").read_bytes())
        for name, text in ({"opening": '"""A script."""\n'} | modules).items():
            put(sources / f"tool/{name}.py", text)
        return self.repo.run("python3", sources / "join.py")

    def test_no_script_is_stale(self):
        done = self.repo.run("python3", HOOKS / "src/join.py", "--check")
        self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))

    def test_modules_stand_in_the_order_of_their_imports_with_their_comments(self):
        self.join({"main": "import os\nfrom tool.part import ONE\nprint(ONE, os.sep)\n", "part": "ONE = 1  # why\n"})
        self.assertEqual(self.repo.run("python3", self.repo.base / "tool.py").stdout, "1 /\n")
        self.assertIn("# why", (self.repo.base / "tool.py").read_text())

    def test_what_it_refuses(self):
        for main, part, cause in (
            ("from tool.part import a\nb = 1", "from tool.main import b\na = 1", "in a circle"),
            ("from tool.part import a\nb = 1", "a = b = 1", "both define b"),
            ("from tool.part import a as b", "a = 1", "without `as`"),
            ("import tool.part", "a = 1", "by name"),
        ):
            self.assertIn(cause, self.join({"main": main, "part": part}).stderr)
