"""Finds tokens, passwords and keys."""

from __future__ import annotations

import re
from collections.abc import Iterator

from redact.numbers import Span

# How tokens begin, and what follows. A pattern is compiled only if its beginning is in the text.
TOKENS = {
    "ghp_ gho_ ghu_ ghr_ npm_ hf_ sk- gsk_ xai- pplx- r8_ ntn_ lin_api_ sbp_ dapi": r"[A-Za-z0-9]{30,255}",
    "dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ rubygems_ sntryu_": r"[A-Za-z0-9]{30,255}",
    "sk-None- glsa_ figd_ pscale_pw_ pscale_tkn_ nvapi- xkeysib- xsmtpsib- PMAK- APP_USR-": r"[\w-]{30,255}",
    "tskey-auth- tskey-api- tskey-client- sq0atp- sq0csp- AGE-SECRET-KEY-1": r"[\w-]{22,255}",
    "ATATT3 ATCTT3 sntrys_eyJ glc_eyJ ops_eyJ ABSK": r"[\w+/=-]{100,2000}",
    "dp.pt. dp.st. dp.sa. dp.ct.": r"(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,60}",
    "cfut_ cfat_ cfk_ nfp_ nfc_ nfo_ nfu_ nfb_": r"[A-Za-z0-9]{36,255}",
    "HRKU- fo1_ sha256~": r"[\w-]{36,255}",
    "fm2_ fm1r_ fm1a_": r"[\w+/=-]{100,20000}",
    "pul-": r"[0-9a-f]{40}\b",
    "atlasv1.": r"[\w=-]{60,100}",
    "ghs_": r"(?:\w{1,40}_eyJ[\w.-]{30,4000}[\w-]|[A-Za-z0-9]{30,255})",
    "github_pat_ sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or- GOCSPX- dckr_pat_ dckr_oat_": r"[\w-]{20,255}",
    "sk_live_ sk_test_ sk_org_ rk_live_ rk_test_ whsec_ sb_secret_ hvs. hvb. hvr.": r"[\w-]{20,1000}",
    "glpat- gldt- glrt- glcbt- glptt- gloas- glft- glagent-": r"[\w-]{20,400}(?:\.[0-9a-z]{2}\.[0-9a-z]{9})?",
    "xoxb- xoxp- xoxa- xoxs- xoxe- xoxe.xoxb- xoxe.xoxp- xapp- xwfp-": r"[A-Za-z0-9-]{20,500}",
    "AKIA ASIA": r"[A-Z0-9]{16}\b",
    "AIza pypi-AgE 1//0": r"[\w-]{35,2000}",
    "ya29.": r"[\w.-]{35,4000}[\w-]",
    "SG.": r"[\w-]{22}\.[\w-]{43}",
    "hooks.slack.com/services/ hooks.slack.com/triggers/ hooks.slack.com/workflows/": r"[\w/-]{30,120}",
    "discord.com/api/webhooks/": r"[\w/-]{30,120}",
    "eyJ": r"(?<![\w-]eyJ)[\w-]{10,2000}\.eyJ[\w-]{10,20000}\.[\w-]{10,2000}",
}
ENTRA_SECRET = r"(?<![\w~.-])[\w~.-]{3}[0-9]Q~[\w~.-]{31,34}"  # its mark stands after its start
AWS_KEY_ID = r"A[KS]IA[A-Z0-9]{16}\b"
AWS_SECRET = r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40}(?![A-Za-z0-9+/=])"
AWS_REACH = 250  # characters between a key's id and its secret

# A long, random value after one of these names is a token too, in any letter case. A page's token is only a cursor.
VALUE = r"""([^\s"'`\\,;&<>(){}\[\]]{20,4000})(?![\w(\[])"""
VARIANT = r"(?i:_?[0-9]{1,2}|_(?:prod(?:uction)?|prd|live|staging|stg|dev|test|qa|ci|local|admin|root|r[ow]|old|new))?"
ASSIGNED = r"(?:[_-]?(?:access|key|base|data)){0,2}" + VARIANT + r"""\\?["']?\]? {0,20}[=:] {0,20}\\?["']?"""
NAMED = dict.fromkeys(("token", "secret", "password", "passwd", "key"), ASSIGNED + VALUE) | {
    "bearer ": VALUE,
    "authorization": r"""\\?["']?: {0,20}\\?["']?(?:basic|token|api-?key|bot) ([\w+/=.-]{12,1000})""",
    '"auth": "': r'([\w+/=]{20,1000})"',  # a container registry's login
    "&sig=": r"([\w%+/=]{40,200})",  # a signed address
}
KEY_KINDS = tuple("api app access secret private account client master signing encryption auth license".split())
OPEN_KEYS = tuple("pub public publishable site cache idempotency partition sort primary object s3 gpg".split())
CURSORS = ("page", "next", "continuation", "sync", "cursor")

# After one of these names a short value is a secret too, unless it is code or a sample.
PASSWORD_NAMES = "password passwd passphrase pass pwd _pw senha secret secret_key api_key app_key api_token auth_token"
SIGN = r"""(?P<sign> \\?["']? \]? (?: = | [ ]{1,20}=>?[ ]{0,20} | [ ]{0,20}(?:=>|:)[ ]{0,20} )
    | (?P<loose> ["']?[,\s]{1,40}["']?[vV]alue["']?[:=][ ]? | ["'],[ ]?(?=["']) | [ ] ) )"""
SETTING = (
    rf"""(?x) {VARIANT} (?: >(?P<element> [^\s<]{{3,200}} )</ | {SIGN}"""
    + r""" (?:
      \\?["'] (?P<quoted> [^\s"'\\] [^\n"'\\]{2,200} ) \\?["']
    | (?P<bare> [^\s"'`\\=:;>] [^\s"'`\\;]{2,200} ) (?= [\s;"'`] | \\[nr] | $ )
) )"""
)
BEFORE_A_SPACE = r"(?:(?:^|\s)--[\w-]+|\bENV \w+|\blogin \S+\s+password)$"  # an option, a Dockerfile, a .netrc
OTHER_NAME = r"(?i:(?:by|com|sur|over|ask|mini|multi)pass|oldpwd)$|^(?:PASS|PWD)$|^@"
NAME_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-@"
NOT_A_PASSWORD = r"""(?xi) true|false|yes|off|null|nil|none|undefined|any|str(?:ing)?|required|optional|final
    | change.?me.* | (?:your|enter)[_ -].* | pass(?:word)?[0-9] | pass(?:ed|ing) | \.+
    | bytes | int | number | bool(?:ean)? | secretstr(?:ing)? | base64 | %\w+% | !(?:ref|sub|getatt|vault|secret|env)
    | [a-z\ ]+\ pass(?:word|phrase)[?:.]?
    | u?int[0-9]+(?:array)? | 0x[0-9a-f]+u?l* | (?: [~.]{0,2}/ | \$[a-z_] | \[REDACTED: ).*"""
ARGUMENT = r"[A-Za-z_.]+[,)]+|[\w.]+[(\[](?:.*[)\]],?)?|(?:[\w.]+\.)?[A-Z]+(?:_[A-Z]+)+"
CODE = r"[\w.?*&!]+[(\[<].*|[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+|.*[,)}\]]"
IDENTIFIER = r"[A-Za-z][A-Za-z0-9]*(?:[_.:/ -]+[A-Za-z][A-Za-z0-9]*)+[.:]? ?|[A-Z_]+"
MIXED = r"(?=.*[A-Za-z])(?=.*[0-9!@#$%^&*])\S{6,}"

URL_PASSWORD = r"""://([^\s:/"'?#]{0,100}):(?![0-9]{0,5}[/?#])([^\s"'`]{1,200}?)@(?![^\s/"'@]{0,100}@)[\w\[]"""
SAMPLE_PASSWORD = (
    r"(?i)pass(?:word|wd)?|pwd?|secret|token|changeme|example|bar|test|x+|\*+|\$\w+|[$#]?[{<\[(].*|%[s(].*|.*//.*"
)
KEY_GAP, KEY_LINE = r"(?:(?!-----)[\s\S]){0,120}?", r"[A-Za-z0-9+/=]{40,}"
KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----"
PRIVATE_KEY = rf"-----BEGIN {KEY_LABEL}(?:{KEY_GAP}{KEY_LINE})+(?:{KEY_GAP}-----END {KEY_LABEL})?"


def find_tokens(text: str) -> Iterator[Span]:
    for start, rest in ((start, rest) for starts, rest in TOKENS.items() for start in starts.split() if start in text):
        for match in re.finditer(re.escape(start) + rest, text):
            in_a_word = text[match.start() - 1 : match.start()].isalnum()
            if not in_a_word and len(set(match[0].removeprefix(start))) > 4:  # ghp_xxxx... is a sample
                yield *match.span(), "token"
    if "Q~" in text:
        yield from ((*match.span(), "token") for match in re.finditer(ENTRA_SECRET, text))


def find_aws_secrets(text: str) -> Iterator[Span]:
    """The secret has no prefix, and in a table or a call no name either."""
    if "AKIA" not in text and "ASIA" not in text:
        return
    for key_id in re.finditer(AWS_KEY_ID, text):
        for match in re.compile(AWS_SECRET).finditer(
            text, max(key_id.start() - AWS_REACH, 0), key_id.end() + AWS_REACH
        ):
            if match[0] != match[0].lower() and looks_random(match[0]):  # a commit's hash has no capitals
                yield *match.span(), "token"


def in_lower_case(text: str) -> str:
    return text.replace("\u0130", "I").lower()  # that one letter would change the length


def name_before(text: str, end: int) -> str:
    before = text[max(end - 60, 0) : end]
    return before[len(before.rstrip(NAME_CHARACTERS)) :]


def find_named_values(text: str) -> Iterator[Span]:
    lower = in_lower_case(text)
    for name in (name for name in NAMED if name in lower):
        for match in re.finditer(name + NAMED[name], lower):
            is_secret = names_a_secret(name_before(text, match.start()), name)
            if is_secret and looks_random(text[match.start(1) : match.end(1)]):
                yield *match.span(1), "token"


def names_a_secret(prefix: str, name: str) -> bool:
    kind = prefix.lower().rstrip("_-")
    if name != "key":
        return not kind.endswith(CURSORS)
    if prefix.isupper() and prefix.endswith("_"):
        return not kind.endswith(OPEN_KEYS)
    return kind.endswith(KEY_KINDS)


def find_passwords(text: str) -> Iterator[Span]:
    lower = in_lower_case(text)
    for word in PASSWORD_NAMES.split():
        at = lower.find(word)
        while at >= 0:
            end = at + len(word)
            match = not lower[end : end + 1].isalpha() and re.compile(SETTING).match(text, end)
            if match and is_a_password(name_before(text, end), match):
                yield *match.span(match.lastgroup or 0), "token"
            at = lower.find(word, end)


def is_a_password(name: str, setting: re.Match[str]) -> bool:
    """The more a line could be code, the more its value has to look like a password."""
    value = setting["quoted"] or setting["bare"] or setting["element"]
    if re.search(OTHER_NAME, name) or is_a_sample(value):
        return False
    if setting["element"] or setting["loose"]:
        return is_paired(name, value, setting)
    if name.isupper() and setting["sign"] == "=":  # the environment
        return not re.fullmatch(ARGUMENT, value)
    if setting["bare"] and re.fullmatch(CODE, value):
        return False
    if re.fullmatch(IDENTIFIER, value):
        return False
    return is_configuration(name, setting) or re.fullmatch(MIXED, value) is not None


def is_paired(name: str, value: str, setting: re.Match[str]) -> bool:
    """With no `=` or `:`, a name and a value may be mere neighbours, in a sentence or a list."""
    before = setting.string[max(setting.start() - 100, 0) : setting.start()]
    if setting["loose"] == " " and not re.search(BEFORE_A_SPACE, before):
        return False
    if setting["element"] and not before.endswith(f"<{name}"):
        return False
    if setting["loose"] and setting["loose"].strip("\"' ") == "," and not (name.isupper() and "_" in name):
        return False
    return not re.fullmatch(f"{IDENTIFIER}|{CODE}", value) and re.fullmatch(MIXED, value) is not None


def is_configuration(name: str, setting: re.Match[str]) -> bool:
    """A constant with a text, a variable in YAML, or a line of a properties file."""
    if name.isupper():
        return bool(setting["quoted"]) or ":" in setting["sign"]
    return "." in name and setting["sign"] == "=" and not name.startswith((".", "this.", "self."))


def is_a_sample(value: str) -> bool:
    return bool(re.fullmatch(SAMPLE_PASSWORD, value) or re.fullmatch(NOT_A_PASSWORD, value))


def looks_random(value: str) -> bool:
    """A random value changes between digits, capitals and small letters far more often than names and paths do."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", value[:100])
    return len(runs) >= 0.3 * len("".join(runs)) > 0 and value.count(".") < 3 and "://" not in value


def find_url_passwords(text: str) -> Iterator[Span]:
    for match in re.finditer(URL_PASSWORD, text) if "://" in text and "@" in text else ():
        if match[2] != match[1] and not re.fullmatch(SAMPLE_PASSWORD, match[2]):
            yield *match.span(2), "token"


def find_private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text:
        return
    yield from ((*match.span(), "token") for match in re.finditer(PRIVATE_KEY, text))
    first = re.search(f"-----(BEGIN|END) {KEY_LABEL}", text)
    if (
        first
        and first[1] == "END"
        and (line := re.compile(KEY_LINE).search(text, max(first.start() - 4000, 0), first.start()))
    ):
        yield line.start(), first.end(), "token"  # the text begins inside a key
