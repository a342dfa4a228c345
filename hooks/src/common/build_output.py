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
IF_IGNORED = names("bin cache log logs temp vendor cdk.out")  # ... and these if it ignores them too
LEFTOVER_ENDINGS = (*COMPILED_ENDINGS, ".log", ".tmp", ".pid", ".swp")
# Files that are seldom worth a question. A person may have written one, so undo keeps them all the same.
BUILD_ENDINGS = LEFTOVER_ENDINGS + listed(""".temp ~ .orig .rej .out .prof .test .so .a .dylib .dll .pdb .exe .map .whl
    .lock .lockb -lock.json -lock.yaml coverage.xml lcov.info""")


def is_tool_made(name: str) -> bool:
    return name in TOOL_MADE or name.endswith(".egg-info")


# What a Python environment, and one of conda's, puts beside its marker.
ENVIRONMENT_PARTS = {
    "pyvenv.cfg": r"""pyvenv\.cfg | CACHEDIR\.TAG | \.gitignore | \.lock | bin | Scripts | lib64
        | (?i:lib|include) / (?:python|pypy|site)[^/]* | (?:share|etc) / (?:man|doc|jupyter)""",
    "conda-meta": r"""conda-meta | s?bin | lib | libexec | include | share | etc | man | ssl | compiler_compat
        | \w+-conda[^/]+""",
}


def is_part_of_environment(path: str) -> bool:
    """At the top of a repository, a folder such as `bin` may as well be the project's own."""
    parts = ((marker, re.match(rf"(?x)(.*?) / (?:{some}) /?$", path)) for marker, some in ENVIRONMENT_PARTS.items())
    tops = (part[1] for marker, part in parts if part and os.path.exists(f"{part[1]}/{marker}"))
    return any(top != os.path.dirname(path.rstrip("/")) or not os.path.exists(f"{top}/.git") for top in tops)


def is_cache(folder: str) -> bool:
    """It says so itself. An environment does too, but people keep work in those."""
    return os.path.isfile(f"{folder}/CACHEDIR.TAG") and not os.path.exists(f"{folder}/pyvenv.cfg")
