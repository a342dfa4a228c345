"""Each script stands alone, and what two of them share is the same."""

import ast
import sys
import unittest

from tests.support import HOOKS, RepoTest, load, put

SCRIPTS = {path.stem: path.read_text("utf-8") for path in HOOKS.glob("*.py")}
SHARED_VALUES = ("VERSION", "HERE", "ROTATE_BYTES", "RECENT_BYTES", "ROTATED_LOG", "OUR_COMMAND")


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


class Plumbing(unittest.TestCase):
    def test_it_is_identical_wherever_it_stands(self):
        copies, plumbing = {}, {"no_repeats", "read_settings_file", *SHARED_VALUES}
        for source in SCRIPTS.values():
            lines = source.splitlines()
            section = source.partition("Plumbing, the same in each script")[2].partition("\n# ---- The hook")[0]
            section = "\n".join(section.split("\n# =====")[:2])
            for node in ast.parse(source).body:
                name = getattr(node, "name", None) or getattr(getattr(node, "targets", [None])[0], "id", None)
                copies.setdefault(name, set()).add("\n".join(lines[node.lineno - 1 : node.end_lineno]))
                if f"\ndef {name}(" in section or f"\nclass {name}:" in section:
                    plumbing.add(name)
        self.assertGreater(len(plumbing), 20)
        self.assertEqual([name for name in plumbing if len(copies[name]) != 1], [])

    def test_the_scripts_agree_on_the_policys_keys(self):
        shape = load("guard").POLICY_SHAPE
        for script, keys in (
            ("audit", shape),
            ("audit", shape["audit"]),
            ("redact", shape["redact"]),
            ("context", shape["context"][0]),
            ("verify", shape["verify"][0]),
            ("undo", shape),
            ("undo", shape["undo"]),
        ):
            self.assertIn('"' + " ".join(keys).replace("!", "") + '"', SCRIPTS[script])
        self.assertEqual(shape["redact"]["kinds"][0], load("redact").KINDS)
