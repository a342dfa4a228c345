"""installed.json: the release and the commit that the scripts came from, and the digest of each."""

from __future__ import annotations

import hashlib

from common.types import Json

MANIFEST = "installed.json"


def digest(script: bytes) -> str:
    """Git may have changed the line ends, which is no edit."""
    return hashlib.sha256(script.replace(b"\r\n", b"\n")).hexdigest()


def digests_in(manifest: Json) -> Json:
    return {name: value for name, value in manifest.items() if name.endswith(".py")}
