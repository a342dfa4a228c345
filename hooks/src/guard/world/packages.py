"""Reads package.json."""

from __future__ import annotations

import re

from common.types import Json
from guard.text.fields import strings


def scripts_in(manifest: Json) -> dict[str, str]:
    scripts = manifest.get("scripts")
    if not isinstance(scripts, dict):
        return {}
    return {name: text for name, text in scripts.items() if isinstance(text, str)}


def workspace_globs(manifest: Json, pnpm_yaml: str) -> list[str]:
    """From `workspaces`, and from the list under pnpm's `packages`."""
    given = manifest.get("workspaces")
    globs = list(strings(given.get("packages") if isinstance(given, dict) else given))
    if listing := pnpm_yaml and re.search(r"(?ms)^packages:(.*?)(?=^\w|\Z)", pnpm_yaml):
        globs += re.findall(r"""[-\[,][ \t]*["']?([^\s"'#,\]]+)""", listing[1])
    return [glob for glob in globs if not glob.startswith("!")]
