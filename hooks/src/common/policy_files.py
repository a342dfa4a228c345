"""Finds the policies that count."""

from __future__ import annotations

import os
import re

from common.places import HERE, is_central, managed_dir, user_dir, way_down


def policy_files() -> list[str]:
    """Each policy once: the company's, one beside a central copy, the user's, then the repository's from its root."""
    company = os.path.join(managed_dir(), "hooks")
    folders = [company] if os.path.exists(os.path.join(company, "installed.json")) else []
    folders += [HERE] if is_central() else []
    folders += [os.path.join(user_dir(), "hooks"), *filter(holds_our_policy, repository_hooks()), HERE]
    paths = (os.path.join(folder, "policy.json") for folder in dict.fromkeys(map(os.path.realpath, folders)))
    return list(filter(os.path.lexists, paths))


def repository_hooks() -> list[str]:
    return [os.path.join(folder, ".claude", "hooks") for folder in way_down()]


def holds_our_policy(folder: str) -> bool:
    """Other tools keep a policy.json too. Ours lies beside our scripts, or comes close to our shape, broken or not."""
    if not os.path.isfile(path := os.path.join(folder, "policy.json")):
        return os.path.lexists(path)
    if os.path.exists(os.path.join(folder, "installed.json")) or os.path.samefile(folder, HERE):
        return True
    with open(path, "rb") as file:
        text = file.read().replace(b"\0", b"").decode(errors="replace").lower()
    outline = re.sub(r"""(?s)"((?:\\.|[^"\\])*)"(\s*:)?""", lambda one: f" {one[1]}:" if one[2] else "", text)
    objects = [set(re.findall(r"([\w-]+)['\s]*:", inner)) for inner in re.findall(r"\{[^{}]*", outline)]
    if any(keys & {"locked", "observe"} for keys in objects[:1]):
        return True
    sections = {
        "rules": "id action command text reads writes tools except reason owner observe locked unless_approved match",
        "audit": "retention_days",
        "redact": "kinds patterns trusted_tools",
        "context": "text file prompt",
        "verify": "id run when paths timeout",
        "undo": "days total_mb file_mb",
    }
    for section, inner in sections.items():
        is_named = any(is_near(key, section) for key in re.findall(r"(\w+)['\s]*:", outline))
        enough = (min(len(keys - {"comment"}) // 2 + 1, 3) for keys in objects)  # most of an object's keys, or three
        if is_named and any(sum(is_near(key, inner) for key in keys) >= count for keys, count in zip(objects, enough)):
            return True
    return any(is_our_script(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(".py"))


def is_near(key: str, keys: str) -> bool:
    if key in keys.split():
        return True
    import difflib

    return bool(difflib.get_close_matches(key, keys.split(), cutoff=0.8))


def is_our_script(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return b"needs Python 3.9 or later; 3.7 shows this line" in file.read(20_000)
