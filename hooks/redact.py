#!/usr/bin/env python3
"""Opt-in hook: replace personal data and secrets with placeholders. Fails closed where the client lets it.

    PreToolUse          rewrites what leaves for outside services; denies storing a placeholder over real data
    PostToolUse         rewrites what the model is shown
    PostToolUseFailure  can rewrite nothing, so it tells the user what the model saw

An answer is one JSON object and exit 0. A failure before a call is one line on stderr and exit 2; after a call, the
output is withheld. Never exit 1, which lets the call run. Never JSON with exit 2. Never `allow`.

Set up in the "redact" section of policy.json.
"""

from __future__ import annotations

import json
import operator
import os
import re
import sys

TYPE_CHECKING = False  # Start-up is the whole cost, so a module is imported only on the path that needs it.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn

    Json = dict[str, Any]
    Span = tuple[int, int, str]  # start, end, kind

VERSION = "1.0.0"
HERE = os.path.dirname(os.path.abspath(__file__))

DEADLINE_SECONDS = 8
MAX_SCANNED_CHARS = 32_000_000
KINDS = ("cpf", "cnpj", "card", "token", "email")
DEFAULT_KINDS = ["cpf", "cnpj", "card", "token"]  # an address is often the recipient
PLACEHOLDER = r"\[REDACTED:[^\]\n]{1,80}\]"


# ======================================================================================================================
# Plumbing, the same in each script that has it
# ======================================================================================================================


def private_folder(folder: str) -> str:
    """Make a folder that only its owner reads and that git ignores."""
    ignore = os.path.join(folder, ".gitignore")
    if not os.path.exists(ignore):
        os.makedirs(folder, 0o700, exist_ok=True)
        replace_file(ignore, b"*\n")
    return folder


def replace_file(path: str, data: bytes) -> None:
    """Write a whole file or none of it."""
    draft = f"{path}.{os.getpid()}.tmp"
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(draft, path)


def leave(code: int) -> NoReturn:
    """Keep the bytecode out of git, and exit without the interpreter's tidying, which takes a tenth of a call."""
    try:
        private_folder(os.path.join(HERE, "__pycache__"))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def set_deadline(seconds: int, error: Exception) -> None:
    """A thread can't interrupt a regex, and a signal can. On Windows the exit is 1, which the wiring turns into 2."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
        return
    if TYPE_CHECKING:
        import signal
    else:
        import _signal as signal  # `signal` itself spends a twentieth of a call on building enums

    def expire(*_: object) -> NoReturn:
        raise error

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(seconds)


def read_policy() -> Json:
    """policy.json, or nothing. `guard.py check` is what validates the whole of it."""
    path = os.path.join(HERE, "policy.json")
    if not os.path.lexists(path):
        return {}
    with open(path, "rb") as file:
        try:
            policy = json.loads(file.read())
        except (ValueError, RecursionError) as error:
            raise ValueError(f"policy.json is not JSON in UTF-8: {error}") from None
    return known_keys(policy, "version owner rules audit redact context verify", "the top level")


def known_keys(value: object, keys: str, place: str) -> Json:
    if not isinstance(value, dict) or not value.keys() <= set(keys.split()):
        raise ValueError(f"policy.json: {place} takes only the keys {keys}; guard.py check says more")
    return value


def one_or_more(value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(one, str) for one in values):
        raise ValueError("policy.json: expected text or a list of texts; guard.py check says where")
    return values


def describe_script() -> int:
    """A person called the script, and not the client."""
    print(VERSION if sys.argv[1:] == ["--version"] else __doc__)
    return 0


# ======================================================================================================================
# Finding
# ======================================================================================================================

# Each pattern starts with a plain character or class, which `re` finds fast, and repeats nothing without a bound.
NUMBER = r"""(?x) [0-9A-Z] (?: (?<![0-9A-Za-z].) (?<![0-9]\..) | (?<=\\[nrt].) | (?<=%20.) ) (?:
      [0-9A-Z]{10,18}
    | [0-9]{2} \.? [0-9]{3} \.? [0-9]{3} - [0-9]{2}
    | [0-9A-Z] \.? [0-9A-Z]{3} \.? [0-9A-Z]{3} / [0-9A-Z]{4} -? [0-9]{2}
    | [0-9]{3} ([ -]) (?: [0-9]{4} \1 [0-9]{4} \1 [0-9]{4} | [0-9]{6} \1 [0-9]{4,5} )
) (?! [0-9A-Za-z] | \.[0-9] | -[0-9a-f]{12} )"""
CARD_PREFIXES = {
    14: ("30", "36", "38"),
    15: ("34", "37"),
    16: (
        "4",
        "50",
        "51",
        "52",
        "53",
        "54",
        "55",
        "22",
        "23",
        "24",
        "25",
        "26",
        "27",
        "35",
        "60",
        "62",
        "63",
        "64",
        "65",
    ),
}
DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")
ZEROED = bytes.maketrans(b"123456789", b"000000000")

# A text that must be present, and what follows it. Group 1, if there is one, is the secret; otherwise the whole is.
TOKENS = {
    **dict.fromkeys(
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "npm_", "hf_", "dop_v1_", "shpat_"), r"[A-Za-z0-9]{30,255}"
    ),
    **dict.fromkeys(("github_pat_", "glpat-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "hvs."), r"[\w-]{20,255}"),
    **dict.fromkeys(("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    "AIza": r"[\w-]{35}",
    "ya29.": r"[\w-]{30,2000}",
    "pypi-AgE": r"[\w-]{50,2000}",
    "sk-": r"(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,255}|[A-Za-z0-9]{32,255})",
    "xox": r"[abeprs]-[A-Za-z0-9-]{20,255}",
    "SG.": r"[\w-]{22}\.[\w-]{43}",
    "hooks.slack.com/services/": r"([\w/]{30,100})",
    "eyJ": r"(?<![\w-]eyJ)[\w-]{10,2000}\.eyJ[\w-]{10,20000}\.[\w-]{10,2000}",
    "Bearer ": r"((?=[A-Za-z_.~+/-]{0,40}[0-9])[\w.~+/-]{24,4000}=?=?)",
    "Authorization: Basic ": r"([A-Za-z0-9+/]{16,1000}=?=?)",
    "AccountKey=": r"([A-Za-z0-9+/]{80,90}==)",
}
MIXED = r"(?=[A-Za-z_+/-]{0,40}[0-9])(?=[A-Z0-9_+/-]{0,40}[a-z])"  # unlike a name, it has a digit and a small letter
NAMED_VALUE = rf"""["']?[ ]?[=:][ ]?["']?({MIXED}[\w+/-]{{20,500}}=?=?)(?![\w(.\[])"""
TOKENS |= dict.fromkeys(
    ("TOKEN", "SECRET", "PASSWORD", "API_KEY", "SECRET_KEY", "ACCESS_KEY", "secret_access_key"), NAMED_VALUE
)
URL_PASSWORD = r"""://([^\s:/@"']{0,100}):([^\s/"'`]{1,200})@[\w\[]"""
SAMPLE_PASSWORDS = ("password", "pass", "passwd", "pwd", "pw", "secret", "token", "changeme", "example", "bar", "test")
KEY_GAP, KEY_LINE = r"(?:(?!-----)[\s\S]){0,120}?", r"[A-Za-z0-9+/=]{40,}"
KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----"
PRIVATE_KEY = rf"-----BEGIN {KEY_LABEL}(?:{KEY_GAP}{KEY_LINE})+(?:{KEY_GAP}-----END {KEY_LABEL})?"
EMAIL = r"(?<![\w.+%-])(?!git@)[\w.+%-]{1,64}@(?![0-9]x\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b"


def find_numbers(text: str) -> Iterator[Span]:
    if b"00" not in text.encode(errors="replace").translate(ZEROED):  # spares most short texts the pattern's compiling
        return
    search, at = re.compile(NUMBER).search, 0
    while match := search(text, at):
        kind = kind_of_number(match[0])
        at = match.end() if kind else match.start() + 1
        if kind:
            yield match.start(), match.end(), kind


def kind_of_number(number: str) -> str:
    plain = number.encode().translate(None, b" ./-")
    if not plain.strip(plain[:1]) or plain in b"012345678901234567890":
        return ""
    if len(plain) == 11:
        return "cpf" if plain.isdigit() and has_check_digits(plain, (11, 10, 9, 8, 7, 6, 5, 4, 3, 2)) else ""
    if len(plain) == 14 and has_check_digits(plain, (6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2)):
        is_time = re.fullmatch(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])[0-2]\d[0-5]\d[0-5]\d", number)
        return "" if is_time else "cnpj"
    if plain.isdigit() and number.startswith(CARD_PREFIXES.get(len(plain), ())):
        luhn = sum(plain[-1::-2]) + sum(plain[-2::-2].translate(DOUBLED)) - ord("0") * len(plain)
        return "" if luhn % 10 else "card"
    return ""


def has_check_digits(plain: bytes, weights: tuple[int, ...]) -> bool:
    """Modulo 11, twice. A character counts as its distance from "0", which covers the alphanumeric CNPJ too."""
    for used in (weights[1:], weights):
        total = sum(map(operator.mul, plain, used)) - ord("0") * sum(used)
        if total * 10 % 11 % 10 != plain[len(used)] - ord("0"):
            return False
    return True


def find_tokens(text: str) -> Iterator[Span]:
    for start, rest in TOKENS.items():
        for match in re.finditer(re.escape(start) + rest, text) if start in text else ():
            group, before = match.lastindex or 0, text[max(match.start() - 2, 0) : match.start()]
            in_a_word = not group and before[-1:].isalnum() and before not in ("\\n", "\\t", "20")
            if len(set(match[group].removeprefix(start))) > 4 and not in_a_word:  # ghp_xxxx... is a sample
                yield *match.span(group), "token"
    for match in re.finditer(URL_PASSWORD, text) if "://" in text and "@" in text else ():
        user, password = match.groups()
        if password.lower() not in (user.lower(), *SAMPLE_PASSWORDS) and not re.match(
            r"[$<{\[*]|%[s(]|#\{|x+$", password
        ):
            yield *match.span(2), "token"
    for match in re.finditer(PRIVATE_KEY, text) if "PRIVATE KEY" in text else ():
        yield *match.span(), "token"


class Redactor:
    def __init__(self, section: object) -> None:
        given = known_keys(section, "kinds patterns", "redact")
        self.kinds = set(one_or_more(given.get("kinds", DEFAULT_KINDS)))
        if unknown := self.kinds.difference(KINDS):
            raise ValueError(f"policy.json: redact.kinds has {min(unknown)}, which is not one of {', '.join(KINDS)}")
        self.patterns = [(name, re.compile(pattern)) for name, pattern in given.get("patterns", {}).items()]
        self.found: dict[str, int] = {}
        self.scanned = 0

    def spans(self, text: str) -> Iterator[Span]:
        self.scanned += len(text)
        if self.scanned > MAX_SCANNED_CHARS:
            raise ValueError(f"there are more than {MAX_SCANNED_CHARS:,} characters to scan")
        yield from (span for span in find_numbers(text) if span[2] in self.kinds)
        if "token" in self.kinds:
            yield from find_tokens(text)
        if "email" in self.kinds and "@" in text:
            yield from ((*match.span(), "email") for match in re.finditer(EMAIL, text))
        for name, pattern in self.patterns:
            yield from ((*match.span(), name) for match in pattern.finditer(text) if match[0])

    def redact(self, text: str) -> str:
        """Lines keep their numbers, and spans that overlap become one placeholder."""
        pieces: list[str] = []
        done = 0
        for start, end, kind in sorted(self.spans(text)):
            if start >= done:
                self.found[kind] = self.found.get(kind, 0) + 1
                pieces += (text[done:start], f"[REDACTED:{kind}]" + "\n" * text.count("\n", start, end))
            done = max(done, end)
        return "".join(pieces) + text[done:]

    def summary(self) -> str:
        return ", ".join(f"{count} {kind}" for kind, count in sorted(self.found.items()))


def rewrite(value: Any, change: Callable[[str], str], kept: tuple[str, ...] = (), *, foreign: bool = False) -> Any:
    """A copy with each string changed, but those under a kept key. Foreign keys and numbers may be data too."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [rewrite(item, change, kept, foreign=foreign) for item in value]
    if isinstance(value, dict) and value.get("type") not in ("image", "audio", "pdf"):
        made: Json = {}
        for key, item in value.items():
            name = change(key) if foreign else key
            name += f" {len(made)}" if name in made else ""
            made[name] = item if key in kept else rewrite(item, change, kept, foreign=foreign)
        return made
    if foreign and type(value) is int and (changed := change(str(value))) != str(value):
        return changed
    return value


# ======================================================================================================================
# Events
# ======================================================================================================================

SHELLS = ("Bash", "PowerShell", "Monitor")
WRITTEN_FIELDS = {"Write": "content", "Edit": "new_string", "NotebookEdit": "new_source"}
PATH_FIELDS = ("path", "paths", "file", "filename", "destination")
STRUCTURE = ("type", "mode", "filePath", "filenames", "persistedOutputPath", "backgroundTaskId")
ONLY_LOOKS = r"\s*(?:grep|rg|echo|git (?:grep|log|commit))\s[^>|;&`$\n]*"
NOT_A_VALUE = "A [REDACTED:kind] placeholder is not the value. Never store it or send it in place of one."


def before_call(tool: str, given: Json, redactor: Redactor) -> Json:
    paths = list(paths_in(given))
    if "[REDACTED:" in json.dumps(given) and stores_placeholder(tool, given, paths, redactor):
        reason = (
            "[redact] This would store a placeholder over real data. Edit around the redacted values, or use a"
            " program that reads them from the file itself."
        )
        return {"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": reason}}
    if not (tool in ("WebFetch", "WebSearch") or (tool.startswith("mcp__") and not paths)):
        return {}
    changed = rewrite(given, redactor.redact, ("command", "cmd"), foreign=True)
    return told(redactor, f"the input of {tool}", {"updatedInput": changed})


def paths_in(value: object) -> Iterator[str]:
    for key, item in value.items() if isinstance(value, dict) else ():
        for one in item if isinstance(item, list) else [item]:
            if isinstance(one, str) and (key.lower().replace("_", "") in PATH_FIELDS or key.lower().endswith("path")):
                yield one
            yield from paths_in(one)


def stores_placeholder(tool: str, given: Json, paths: list[str], redactor: Redactor) -> bool:
    command = given.get("command")
    if isinstance(command, str) and re.search(PLACEHOLDER, command):
        return not re.fullmatch(ONLY_LOOKS, command)
    written = given.get(WRITTEN_FIELDS[tool]) if tool in WRITTEN_FIELDS else given if tool.startswith("mcp__") else ""
    if not re.search(PLACEHOLDER, json.dumps(written)):
        return False
    if paths and (tool in WRITTEN_FIELDS or all(map(os.path.isfile, paths))):
        return any(holds_real_data(path, redactor) for path in paths)
    return re.search(r"(?i)update|write|edit|patch|replace|upsert|set|put", tool.rpartition("__")[2]) is not None


def holds_real_data(path: str, redactor: Redactor) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, encoding="utf-8", errors="replace") as file:
        return any(redactor.spans(file.read(MAX_SCANNED_CHARS + 1)))


def after_call(tool: str, response: object, redactor: Redactor) -> Json:
    foreign = tool.startswith("mcp__")
    changed = rewrite(response, redactor.redact, () if foreign else STRUCTURE, foreign=foreign)
    return told(redactor, f"the output of {tool}", {"updatedToolOutput": changed})


def after_failure(tool: str, error: object, redactor: Redactor) -> Json:
    rewrite(error, redactor.redact)
    if not redactor.found:
        return {}
    return {
        "systemMessage": f"redact: the model saw {redactor.summary()}: a failed {tool} call can't be redacted.",
        "hookSpecificOutput": {"additionalContext": "That error holds personal data or a secret. Do not repeat it."},
    }


def told(redactor: Redactor, where: str, output: Json) -> Json:
    if not redactor.found:
        return {}
    said = f"redact: replaced {redactor.summary()} in {where}."
    return {"systemMessage": said, "hookSpecificOutput": output | {"additionalContext": f"{said} {NOT_A_VALUE}"}}


def withheld(tool: str, response: object, cause: str) -> Json:
    """The client ignores a replacement in another shape, so the shape stays and the strings go."""
    said = f"redact.py withheld this output, because it could not scan it: {cause}"
    blank = (
        [{"type": "text", "text": said}] if tool.startswith("mcp__") else rewrite(response, lambda _: said, STRUCTURE)
    )
    return {"systemMessage": said, "hookSpecificOutput": {"updatedToolOutput": blank}}


def answer(event: Json, name: str) -> Json:
    tool, given = event["tool_name"], event["tool_input"]
    repairs = os.path.realpath(str(given.get("file_path"))) == os.path.realpath(os.path.join(HERE, "policy.json"))
    redactor = Redactor({} if repairs else read_policy().get("redact", {}))  # a broken policy must stay within reach
    if name == "PostToolUse":
        return after_call(tool, event["tool_response"], redactor)
    if name == "PostToolUseFailure":
        return after_failure(tool, event.get("error"), redactor)
    return before_call(tool, given, redactor)


def run_hook() -> NoReturn:
    event: Json = {}
    name = "PreToolUse"
    try:
        set_deadline(DEADLINE_SECONDS, ValueError(f"the scan took more than {DEADLINE_SECONDS} seconds"))
        event = {**json.loads(sys.stdin.buffer.read().decode(errors="replace"))}
        name = event.get("hook_event_name") or ("PostToolUse" if "tool_response" in event else name)
        output = answer(event, name)
    except Exception as error:
        cause = printable(str(error) if isinstance(error, (ValueError, re.error)) else type(error).__name__)
        if "tool_response" not in event:
            print(f"redact.py blocks because it can't scan: {cause}", file=sys.stderr)
            leave(2)
        output = withheld(str(event.get("tool_name")), event["tool_response"], cause)
    if output:
        output["hookSpecificOutput"]["hookEventName"] = name
        print(json.dumps(output))
    leave(0)


def start() -> int:
    return describe_script() if sys.argv[1:] or sys.stdin.isatty() else run_hook()


# Last, and one statement: a copy that is cut off anywhere above has no main(), which the wiring turns into exit 2.
main = start

if __name__ == "__main__":
    sys.exit(main())
