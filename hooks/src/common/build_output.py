"""What tools can make again."""

from __future__ import annotations

import os
import re

from common.tables import listed, names

# Only tools write these, so git is not asked about them.
TOOL_MADE = names("""node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox
    .nox .venv venv .eggs .ipynb_checkpoints .next .nuxt .svelte-kit .astro .turbo .vite .parcel-cache .angular
    .docusaurus .expo .nyc_output .nx .gradle .terraform .dart_tool Pods DerivedData CMakeFiles storybook-static htmlcov
    playwright-report .DS_Store .coverage .eslintcache .pnpm-store .zig-cache .stack-work .serverless .aws-sam""")
COMPILED_ENDINGS = (".pyc", ".pyo", ".o", ".class", ".tsbuildinfo")  # of files, and never of folders
# These are safe to lose where git tracks nothing in them.
BUILD_FOLDERS = names("""dist build out target obj coverage tmp .tmp .cache .output .build _build _site test-results""")
IF_IGNORED = frozenset("bin cache log logs temp vendor cdk.out".split())  # ... and these if it ignores them too
LEFTOVER_ENDINGS = (*COMPILED_ENDINGS, ".log", ".tmp", ".pid", ".swp")
# Files that are seldom worth a question. A person may have written one, so undo keeps them all the same.
BUILD_ENDINGS = LEFTOVER_ENDINGS + listed(""".temp ~ .orig .rej .out .prof .test .so .a .dylib .dll .pdb .exe .map .whl
    .lock .lockb -lock.json -lock.yaml coverage.xml lcov.info""")
# What a Python environment puts beside its pyvenv.cfg.
ENVIRONMENT_PART = r"""(?ix) / (?: pyvenv\.cfg | CACHEDIR\.TAG | \.gitignore | \.lock | bin | Scripts | lib64
    | (?:lib|include) / (?:python|pypy|site)[^/]* | (?:share|etc) / (?:man|doc|jupyter) ) /?$"""


def is_tool_made(name: str) -> bool:
    return name in TOOL_MADE or name.endswith(".egg-info")


def is_part_of_environment(path: str) -> bool:
    part = re.search(ENVIRONMENT_PART, path)
    return part is not None and os.path.exists(f"{path[: part.start()]}/pyvenv.cfg")
