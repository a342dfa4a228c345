"""Finds CPFs, CNPJs and cards."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterator

Span = tuple[int, int, str]  # start, end, kind


# Each pattern starts with a plain text or class, which `re` finds fast, and no failing match looks far ahead.
ESCAPE = r"\\[nrt]|%(?:0A|2[027CF]|3[AD])|\x1b\[[0-9;]{0,20}[mK]"  # these end a word, as a space does
NUMBER = r"""(?x) [0-9A-Z] (?<![0-9A-Za-z].) (?<![0-9]\..) (?:
      [0-9A-Z]{10,18}                                                               # bare
    | [0-9]{2} \.? [0-9]{3} \.? [0-9]{3} - [0-9]{2}                                 # CPF
    | [0-9A-Z] \.? [0-9A-Z]{3} \.? [0-9A-Z]{3} / [0-9A-Z]{4} -? [0-9]{2}            # CNPJ
    | (?<=[2-6]) [0-9]{3} ([ +-])                                                   # card
      (?: [0-9]{4} \1 [0-9]{4} \1 [0-9]{4} (?P<tail> \1 [0-9]{3} )? | [0-9]{6} \1 [0-9]{4,5} )
) (?! [0-9A-Za-z] | \.0?[1-9] | -[0-9a-f]{12} )                                     # not in a word, fraction or UUID"""
CARD = r"(?:2[2-7]|35|4\d|5[0-5]|6[02-5])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:35|4\d|5[06-8]|6[02-7])\d{17}"
# Chance gives valid check digits to one in 100 ids of 11 digits, and to one in 10 of 19. What stands before tells.
ID_LENGTHS = (11, 19)
AFTER_A_NAME = r"""[\s\\"'`:=#/-]{0,12}(?:[\[(]["']?(?:[0-9]{1,19}["', ]{1,4}){0,12})?$"""
PERSONAL_NAME = r"(?i)(?:cpf|tax|fiscal|national|document|contribuinte|card|cartao|\bpan\b)[a-z_-]{0,12}" + AFTER_A_NAME
ID_NAME = (
    r"(?:(?<![A-Za-z])(?i:ids?|run(?: view| watch| rerun| cancel| download)?|job|build|size|bytes|offset|seed|serial"
    r"|timestamp)|[a-z]I[dD]s?)" + AFTER_A_NAME
)
ADDRESS = r"""(?:://|(?<![\w.])/[\w.-]{1,60}/|\w\.[a-z]{2,6}/|/[a-z_-]{1,30}s/)[^\s"'<>,;|]*$"""
TIMESTAMP = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])[0-2]\d[0-5]\d[0-5]\d"
DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")
DISTANCES = bytes((code - ord("0")) % 256 for code in range(256))


def without_escapes(text: str) -> str:
    """The same length, so that places agree."""
    has_any = "\\" in text or "%" in text or "\x1b" in text
    return re.sub(ESCAPE, lambda match: " " * len(match[0]), text) if has_any else text


def find_numbers(text: str) -> Iterator[Span]:
    search, at = re.compile(NUMBER).search, 0
    while match := search(text, at):
        start, at = match.span()
        kind = kind_of_number(match[0])
        if match["tail"] and not kind:  # a card of 16 digits, and then its security code
            at = match.start("tail")
            kind = kind_of_number(text[start:at])
        if kind and not is_an_id(text, start, at):
            yield start, at, kind
        else:
            at = start + 1  # a card may begin at the next group of digits


def is_an_id(text: str, start: int, end: int) -> bool:
    if end - start not in ID_LENGTHS or not text[start:end].isdigit():
        return False
    before = text[max(start - 200, 0) : start].rpartition("\n")[2]
    nearby, word = before[-60:], before.rpartition(" ")[2]
    if not nearby.strip("0123456789,; ") or re.search(PERSONAL_NAME, nearby):
        return False
    return bool(re.search(ID_NAME, nearby) or ("/" in word and re.search(ADDRESS, word)))


def kind_of_number(number: str) -> str:
    plain = number.encode().translate(None, b" ./+-")
    if not plain.strip(plain[:1]) or plain in b"012345678901234567890":
        return ""
    if len(plain) == 11:
        return "cpf" if plain.isdigit() and has_check_digits(plain, (11, 10, 9, 8, 7, 6, 5, 4, 3, 2)) else ""
    if len(plain) == 14 and has_check_digits(plain, (6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2)):
        return "" if re.fullmatch(TIMESTAMP, number) else "cnpj"
    return "card" if is_a_card(plain) else ""


def is_a_card(plain: bytes) -> bool:
    luhn = sum(plain[-1::-2]) + sum(plain[-2::-2].translate(DOUBLED)) - ord("0") * len(plain)
    return luhn % 10 == 0 and re.fullmatch(CARD, plain.decode()) is not None


def has_check_digits(plain: bytes, weights: tuple[int, ...]) -> bool:
    """Modulo 11, twice. A character counts as its distance from "0", which covers the alphanumeric CNPJ too."""
    values = plain.translate(DISTANCES)
    for used in (weights[1:], weights):
        if sum(map(operator.mul, values, used)) * 10 % 11 % 10 != values[len(used)]:
            return False
    return True
