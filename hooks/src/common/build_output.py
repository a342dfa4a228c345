"""What tools can make again."""

from __future__ import annotations

# Only tools write these, so git is not asked about them.
TOOL_MADE = frozenset(
    """node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv
    .eggs .ipynb_checkpoints .next .nuxt .svelte-kit .astro .turbo .vite .parcel-cache .angular .docusaurus .expo
    .nyc_output .nx .gradle .terraform .dart_tool Pods DerivedData CMakeFiles storybook-static htmlcov playwright-report
    .DS_Store .coverage .eslintcache .pnpm-store .zig-cache .stack-work .serverless .aws-sam""".split()
)
TOOL_MADE_ENDINGS = (".pyc", ".pyo", ".o", ".class", ".egg-info", ".tsbuildinfo")
# These are safe to lose where git tracks nothing in them.
BUILD_FOLDERS = frozenset(
    "dist build out target obj coverage tmp .tmp .cache .output .build _build _site test-results".split()
)
IF_IGNORED = frozenset("bin cache log logs temp vendor cdk.out".split())  # ... and these if it ignores them too
BUILD_ENDINGS = tuple(
    """.log .tmp .temp .pid .swp ~ .orig .rej .out .prof .test .so .a .dylib .dll .pdb .exe .map .whl .lock .lockb
    -lock.json -lock.yaml coverage.xml lcov.info""".split()
)


def is_tool_made(name: str) -> bool:
    return name in TOOL_MADE or name.endswith(TOOL_MADE_ENDINGS)
