"""Reads one policy.json, with errors that say where."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from common.client_tools import RETIRED_TOOLS, TOOLS
from common.policy_shape import POLICY_SHAPE, keys_of
from common.types import Any, Json
from common.wording import closest
from guard.limits import PolicyError
from guard.text.globs import either
from guard.text.values import UNKNOWN

ONE_COMMAND = r"(?!.*(?<!\S)(?:\||\.\.\.\s+\S))(?!.*\|(?!\S)).*"
TEXT_FORMS = {
    "id": (r"[a-zA-Z0-9][\w.-]{0,63}", "up to 64 letters, digits, dots, dashes and underscores"),
    "date": (r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])", "a date like 2027-06-30"),
    "pattern": (ONE_COMMAND, "one command, with no space around | and with ... only at its end"),
}
REPEATED = UNKNOWN  # the key under which an object keeps a key that it has twice


def policy_in(data: bytes) -> object:
    try:
        return json.loads(data, object_pairs_hook=note_repeats)
    except json.JSONDecodeError as error:
        raise PolicyError(f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}") from None
    except UnicodeDecodeError as error:
        raise PolicyError(f"byte {error.start}: not UTF-8; save the file as UTF-8") from None
    except (RecursionError, ValueError):
        raise PolicyError("too deeply nested, or a number is too long") from None


def parse_policy(data: bytes) -> Json:
    policy: Json = conform(policy_in(data), POLICY_SHAPE, "")
    for index, entry in enumerate(policy.get("context", ())):
        if ("text" in entry) == ("file" in entry):
            raise PolicyError(f'context[{index}]: needs "text" or "file", and not both')
    return policy


def note_repeats(pairs: list[tuple[str, object]]) -> Json:
    made: Json = {}
    for key, value in pairs:
        if key in made and key != "comment":
            made[REPEATED] = key
        made[key] = value
    return made


def conform(value: Any, shape: Any, place: str) -> Any:
    """The value, with single patterns made into lists, or an error that says where it departs from its shape."""
    if isinstance(shape, dict):
        return conform_object(value, shape, place)
    if isinstance(shape, list):
        return conform_list(value, shape[0], place)
    if isinstance(shape, tuple) and value not in shape:
        raise PolicyError(f"{place}: {json.dumps(value)} is not one of {', '.join(shape)}.{nearest(value, shape)}")
    if isinstance(shape, str) and (wanted := fault_in(value, shape)):
        raise PolicyError(f"{place}: must be {wanted}")
    return value


def conform_list(value: Any, shape: Any, place: str) -> list[Any]:
    of_objects = isinstance(shape, dict)
    if isinstance(value, str) and not of_objects:
        return [conform(value, shape, place)]
    if not isinstance(value, list):
        raise PolicyError(f"{place}: must be {'a list' if of_objects else 'text, or a list of texts'}")
    items = [conform(one, shape, f"{place}[{index}]") for index, one in enumerate(value)]
    firsts: dict[str, int] = {}
    for index, one in enumerate(items if of_objects and "id!" in shape else ()):
        if firsts.setdefault(one["id"], index) != index:
            raise PolicyError(f'{place}[{index}]: the id "{one["id"]}" is used twice')
    return items


def conform_object(value: Any, shape: Json, place: str) -> Json:
    if not isinstance(value, dict):
        raise PolicyError(f"{place or 'top level'}: must be an object")
    if isinstance(value.get("id"), str):
        place += f" ({value['id']})"
    shapes = {key.rstrip("!"): inner for key, inner in shape.items()}
    value = {key: value[key] for key in value if key != "comment"}  # any object may have one
    require_keys(value, shape, place or "top level")
    return {key: conform(value[key], shapes.get(key) or shapes["*"], f"{place}.{key}".lstrip(".")) for key in value}


def require_keys(value: Json, shape: Json, place: str) -> None:
    keys = keys_of(shape)
    if REPEATED in value:
        raise PolicyError(f"{place}: duplicate key {json.dumps(value[REPEATED])}")
    for key in value:
        if key not in keys and "*" not in keys:
            raise PolicyError(f"{place}: unknown key {json.dumps(key)}.{nearest(key, keys)} Keys: {', '.join(keys)}")
    for key in keys:
        if f"{key}!" in shape and key not in value:
            raise PolicyError(f'{place}: needs "{key}"')


def fault_in(value: Any, kind: str) -> str:
    """What a value of this kind must be, if this one is not."""
    if kind == "flag":
        return "" if isinstance(value, bool) else "true or false"
    if kind == "number":
        return "" if type(value) in (int, float) and 0 < value < 100_000 else "a number above 0 and below 100000"
    if not isinstance(value, str) or not value.strip():
        return "text that is not empty"
    if kind in TEXT_FORMS:
        return "" if re.fullmatch(TEXT_FORMS[kind][0], value) else TEXT_FORMS[kind][1]
    return {"regex": fault_in_regex, "tool": fault_in_tool}[kind](value) if kind != "text" else ""


def fault_in_regex(text: str) -> str:
    if re.search(r"\x08|\[:\w+:\]", text):
        return "a Python regex with no [:class:], and with \\\\b: JSON's \\b is a backspace"
    try:
        re.compile(text, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        return f"a regular expression: {error}"
    return ""


def fault_in_tool(text: str) -> str:
    text = text.removeprefix("!")
    if text.startswith("mcp_") or any(either(text, tool) for tool in (*TOOLS, *RETIRED_TOOLS)):
        return ""
    near = nearest(text, TOOLS, 0.8)  # any other name may be a tool of a newer client
    return near and f"the name of a tool.{near}"


def nearest(word: object, choices: Iterable[str], likeness: float = 0.5) -> str:
    near = closest(word, choices, likeness)
    return near and f' Did you mean "{near}"?'
