"""Replaces what is found, as the policy's section says."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from common.policy_keys import known_keys
from common.policy_layers import section_of, unlocked
from common.policy_shape import POLICY_SHAPE, one_or_more
from common.types import Any, Json
from redact.numbers import Span, find_numbers, without_escapes
from redact.secrets import (
    find_aws_secrets,
    find_named_values,
    find_passwords,
    find_private_keys,
    find_tokens,
    find_url_passwords,
)

MAX_SCANNED_CHARS = 32_000_000
KINDS: tuple[str, ...] = POLICY_SHAPE["redact"]["kinds"][0]
DEFAULT_KINDS = ["cpf", "cnpj", "card", "token"]  # an address is often the recipient

UTF_16 = r"(?:[^\0]\0){8,}"  # as `cat` prints it
EMAIL = r"(?<![\w.+%-])(?!git@)[\w.+%-]{1,64}@(?![0-9]x\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b"


def find_built_in(text: str, kinds: set[str]) -> Iterator[Span]:
    if len(text) < 11:
        return
    plain = without_escapes(text)
    yield from find_numbers(plain)
    if "token" in kinds:
        yield from find_tokens(plain)
        yield from find_aws_secrets(plain)
        yield from find_named_values(text)
        yield from find_passwords(text)
        yield from find_url_passwords(text)
        yield from find_private_keys(text)


def find_in_field(text: str, field: str, kinds: set[str]) -> Iterator[Span]:
    """A field's name says as much about a one-line value as a name in the text does."""
    if not field or "\n" in text:
        yield from find_built_in(text, kinds)
        return
    label = f'"{field[-60:]}": "'
    for start, end, kind in find_built_in(f'{label}{text}"', kinds):
        if start >= len(label):
            yield start - len(label), end - len(label), kind


def layered_section(policies: list[Json]) -> Json:
    """After a locked policy, a later one may still add patterns under new names."""
    sections = [known_keys(policy.get("redact", {}), POLICY_SHAPE["redact"], "redact") for policy in policies]
    section = section_of(policies, "redact")
    for later in sections[len(unlocked(policies)) :]:
        section["patterns"] = later.get("patterns", {}) | section.get("patterns", {})
    return section


class Redactor:
    def __init__(self, section: object) -> None:
        given = known_keys(section, POLICY_SHAPE["redact"], "redact")
        self.kinds = set(one_or_more(given.get("kinds", DEFAULT_KINDS)))
        if unknown := self.kinds.difference(KINDS):
            raise ValueError(f"policy.json: redact.kinds has {min(unknown)}, which is not one of {', '.join(KINDS)}")
        patterns = {**given.get("patterns", {})}
        patterns.pop("comment", None)
        self.patterns = [
            (name, re.compile(one, re.MULTILINE)) for name in patterns for one in one_or_more(patterns[name])
        ]
        self.trusted_tools = one_or_more(given.get("trusted_tools", []))
        self.found: dict[str, int] = {}
        self.scanned = 0

    def spans(self, text: str, field: str) -> list[Span]:
        self.scanned += len(text)
        if self.scanned > MAX_SCANNED_CHARS:
            raise ValueError(f"there are more than {MAX_SCANNED_CHARS:,} characters to scan")
        spans = [
            (*match.span(), name) for name, pattern in self.patterns for match in pattern.finditer(text) if match[0]
        ]
        if "email" in self.kinds and "@" in text:
            spans += ((*match.span(), "email") for match in re.finditer(EMAIL, text))
        return spans + [span for span in find_in_field(text, field, self.kinds) if span[2] in self.kinds]

    def redact(self, text: str, field: str = "") -> str:
        """Lines keep their numbers, and spans that overlap become one placeholder."""
        joined = re.sub(UTF_16, lambda match: match[0][::2], text) if "\0" in text else text
        pieces: list[str] = []
        done = 0
        for start, end, kind in sorted(self.spans(joined, field)):
            if start >= done:
                self.found[kind] = self.found.get(kind, 0) + 1
                pieces += (joined[done:start], f"[REDACTED:{kind}]", "\n" * joined.count("\n", start, end))
            done = max(done, end)
        return "".join(pieces) + joined[done:] if pieces else text

    def finds(self, text: str) -> bool:
        return self.redact(text) != text

    def placeholders(self, text: str) -> set[str]:
        """Only those that this hook makes: other text in that shape stands for no value."""
        kinds = (*KINDS, *(name for name, _ in self.patterns))
        return {kind for kind in kinds if f"[REDACTED:{kind}]" in text}

    def trusts(self, tool: str) -> bool:
        if not self.trusted_tools:
            return False
        from fnmatch import fnmatchcase

        return any(fnmatchcase(tool, glob) for glob in self.trusted_tools)

    def summary(self) -> str:
        return ", ".join(f"{count} {kind}" for kind, count in sorted(self.found.items()))


def is_media(fields: Json, key: str) -> bool:
    return key in ("data", "base64") and fields.get("type") in ("image", "audio", "pdf", "base64")


def rewrite(value: Any, change: Callable[[str], str], kept: tuple[str, ...] = ()) -> Any:
    """A copy of the client's own output with each string changed, but those under a kept key."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [rewrite(item, change, kept) for item in value]
    if not isinstance(value, dict):
        return value
    keys = [key for key in value if key not in kept and not is_media(value, key)]
    return value | {key: rewrite(value[key], change, kept) for key in keys}


def rewrite_data(value: Any, redactor: Redactor, field: str = "") -> Any:
    """A redacted copy of a server's data, in which keys and numbers may be personal too."""
    if isinstance(value, str):
        return redactor.redact(value, field)
    if isinstance(value, list):
        return [rewrite_data(item, redactor, field) for item in value]
    if isinstance(value, dict):
        return rewrite_fields(value, redactor)
    if type(value) is int and (changed := redactor.redact(str(value), field)) != str(value):
        return changed
    return value


def rewrite_fields(fields: Json, redactor: Redactor) -> Json:
    made: Json = {}
    for key, item in fields.items():
        name = redactor.redact(key)
        if name in made:
            name += f" {len(made)}"
        made[name] = item if is_media(fields, key) else rewrite_data(item, redactor, key)
    return made
