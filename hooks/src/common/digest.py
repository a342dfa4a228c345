"""Git's name for some contents."""

from __future__ import annotations


def digest_of(data: bytes) -> str:
    """The name that git would give it, so that the two can be compared."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()
