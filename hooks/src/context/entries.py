"""The policy's `context` entries, and how many of them fit."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from common.places import HERE, is_central, managed_dir, user_dir, way_down
from common.policy_keys import known_keys
from common.policy_shape import POLICY_SHAPE, one_or_more
from common.types import Json

MAX_CHARS = 10_000  # past this, the client gives the model a file name and a preview
NOTE_CHARS = 600  # kept free, to say what was left out


def folder_of(policy_file: str) -> str:
    """Where a policy's files lie: beside a central or a user's policy, else in the folder that holds its .claude."""
    hooks = os.path.dirname(policy_file)
    if hooks in (os.path.realpath(os.path.join(folder, "hooks")) for folder in (user_dir(), managed_dir())):
        return hooks
    if is_central() and hooks == os.path.realpath(HERE):
        return hooks
    for folder in way_down():
        if hooks == os.path.realpath(os.path.join(folder, ".claude", "hooks")):
            return folder
    return os.path.realpath(os.path.dirname(os.path.dirname(HERE)))


def all_entries(policies: dict[str, Json], prompt: str | None, problems: list[str]) -> Iterator[tuple[str, str]]:
    for path, policy in policies.items():
        faults: list[str] = []
        yield from entries(policy, folder_of(path), prompt, faults)
        problems += (f"{fault} ({path})" if len(policies) > 1 else fault for fault in faults)


def entries(policy: Json, folder: str, prompt: str | None, problems: list[str]) -> Iterator[tuple[str, str]]:
    """A name and the text of each entry that is due. A faulty one is noted, and the others still go."""
    for index, entry in enumerate(policy.get("context", ())):
        try:
            if not is_due(known_keys(entry, POLICY_SHAPE["context"], "an entry").get("prompt"), prompt):
                continue
            if "file" in entry:
                yield entry["file"], f"From {entry['file']}:\n{read_inside(folder, entry['file'])}"
            else:
                yield f"context[{index}]", entry["text"].strip()
        except UnicodeDecodeError:
            problems.append(f"{entry['file']} was left out: save it as UTF-8")
        except (OSError, ValueError, re.error) as error:
            problems.append(f"context[{index}] was left out: {error}")
        except (KeyError, TypeError, AttributeError):
            problems.append(f'context[{index}] was left out: it needs a "text" or a "file"')


def is_due(patterns: object, prompt: str | None) -> bool:
    if patterns is None or prompt is None:
        return patterns is None and prompt is None
    return any(re.search(pattern, prompt, re.IGNORECASE) for pattern in one_or_more(patterns))


def read_inside(folder: str, name: str) -> str:
    path = os.path.realpath(os.path.join(folder, name.replace("\\", "/")))
    if not path.startswith(os.path.join(folder, "")):
        raise ValueError(f"{name} is outside the project or folder that its policy belongs to")
    if not os.path.isfile(path):
        raise ValueError(f"{name} is not a file")
    with open(path, encoding="utf-8-sig") as file:
        return file.read(MAX_CHARS).strip()


def length(text: str) -> int:
    """As the client counts: an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def fit(items: list[tuple[str, str]], problems: list[str]) -> str:
    """Whole items, in order, as far as there is room. Half a rule would mislead."""
    kept, left_out, room = [], [], MAX_CHARS - NOTE_CHARS
    for name, text in items:
        if length(text) < room:
            kept.append(text)
            room -= length(text) + 1
        else:
            left_out.append(name)
    if left_out:
        names = ", ".join(left_out)
        names = names if len(names) < NOTE_CHARS // 3 else names[: NOTE_CHARS // 3] + "..."
        problems.append(f"left out {len(left_out)} for length: {names}")
        kept.append(f"Left out for length, to read there or in .claude/hooks/policy.json ({len(left_out)}): {names}")
    return "\n".join(kept)
