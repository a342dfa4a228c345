"""Text that may be unknown, secret or a wildcard. Only this module knows how a mark is written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

# Text that can't be known is written as a mark, so it flows through variables, pipes and files like any other text.
# A mark is UNKNOWN, and may be followed by one character that says where the text came from.

UNKNOWN = "\ufdd0"
PIPED = UNKNOWN + "\ufdd1"  # it arrives through a pipe
FETCHED = UNKNOWN + "\ufdd2"  # it was downloaded or decoded
SECRET = UNKNOWN + "\ufdd3"  # it is the contents of a secret file
TOKEN = UNKNOWN + "\ufdd4"  # it is one credential, which a program may be given but not print
ENVIRONMENT = UNKNOWN + "\ufdd5"  # it is the whole environment
UNSET = UNKNOWN + "\ufdd9" + UNKNOWN  # it is a variable that nothing sets, and so may be empty
PACKED = UNKNOWN + "\ufdda"  # it is an archive with a secret file in it, which may be kept but not sent
FIRST_FILE = 0xF0000  # from here on, the character is the number of a file that was read
ORIGIN = "[\ufdd1-\ufdd5\ufdd9\ufdda\U000f0000-\U0010ffff]"
CONFIDENTIAL = (SECRET, TOKEN, ENVIRONMENT)
SOME_LINES = UNKNOWN + "\n"
ITEM = "\ufdd6"  # stands between the items of an array


class Glob(str):
    """A word with a wildcard that no quote protects."""

    __slots__ = ()


class WholeFile(str):
    """A text whose lines are those of a file."""

    __slots__ = ()


def is_known(text: str) -> bool:
    return UNKNOWN not in text


def marks(text: str, among: Sequence[str] = (FETCHED, PACKED, *CONFIDENTIAL)) -> str:
    return "".join(mark for mark in among if mark in text) if UNKNOWN in text else ""


def without_marks(text: str, instead: str) -> str:
    return text if is_known(text) else re.sub(f"(?:{UNKNOWN}{ORIGIN}?)+", instead, text)


def file_mark(number: int) -> str:
    return UNKNOWN + chr(FIRST_FILE + number) + UNKNOWN


def file_numbers(text: str) -> list[int]:
    return [ord(piece[0]) - FIRST_FILE for piece in text.split(UNKNOWN)[1:] if piece[:1] >= chr(FIRST_FILE)]


def as_piped(text: str) -> str:
    return text.replace(SOME_LINES, PIPED + "\n")


def as_pattern(line: str) -> str:
    """`ls` and `find` print, as far as the guard knows, a glob."""
    return Glob(line) if is_wild(line) else line


def unescape(text: str) -> str:
    """The backslash escapes of `$'...'`, printf and `echo -e`. NUL only ever separates items, as a newline does."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "01234567" or code[1:]:
            number = int(code, 8) if code[0].isdigit() else int(code[1:], 16)
            return chr(number) if 0 < number < 0xD800 else "\n"
        return {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}.get(code, match[0])

    return re.sub(r"\\(0?[0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|.)", character, text) if "\\" in text else text


def join(words: Iterable[str]) -> str:
    """The shell line that has these words."""
    return " ".join(map(quote, words))


def quote(word: str) -> str:
    quoted = "'" + word.replace("'", "'\\''") + "'"
    return re.sub(r"\*|\?|\[[\w!^.-]+\]", r"'\g<0>'", quoted) if isinstance(word, Glob) else quoted


def is_wild(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or ("[" in pattern and "]" in pattern)


def without_unset(word: str) -> str:
    """The word if its variables that nothing sets are empty, or nothing if it has none."""
    return type(word)(word.replace(UNSET, "")) if UNSET in word else ""
