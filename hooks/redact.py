#!/usr/bin/env python3
"""Opt-in hook: replace personal data and secrets with placeholders. Fails closed where the client lets it.

    PreToolUse          rewrites what leaves for outside services; denies storing a placeholder over real data
    PostToolUse         rewrites what the model is shown
    PostToolUseFailure  can rewrite nothing, so it tells the user what the model saw

An answer is one JSON object and exit 0. A failure before a call is one line on stderr and exit 2; after a call, the
output is withheld. Never exit 1, which lets the call run. Never JSON with exit 2. Never `allow`.

Set up in the "redact" section of policy.json.
"""

from __future__ import annotations  # needs Python 3.9 or later

import functools
import json
import operator
import os
import re
import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("redact.py needs Python 3.9 or later: a person must put one first on PATH", file=sys.stderr)
    sys.exit(2)

TYPE_CHECKING = False  # Start-up is the whole cost, so a module is imported only on the path that needs it.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn

    Json = dict[str, Any]
    Span = tuple[int, int, str]  # start, end, kind

VERSION = "1.1.0"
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
        cache = private_folder(os.path.join(HERE, "__pycache__"))
        if not sys.implementation.cache_tag:  # the wiring found the bytecode damaged; the next call writes it anew
            for name in os.listdir(cache):
                if name.startswith(f"{__name__}."):
                    os.remove(os.path.join(cache, name))
    except OSError:
        pass
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def printable(text: str) -> str:
    """Text from elsewhere stays text on a terminal, in whatever encoding that has."""
    escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def set_deadline(seconds: int, error: Exception) -> None:
    """A thread can't interrupt a regex, and a signal can. On Windows it exits 1; the wiring does the rest."""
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

# Each pattern starts with a plain text or class, which `re` finds fast, and no failing match looks far ahead.
ESCAPE = r"\\[nrt]|%(?:0A|2[027CF]|3[AD])|\x1b\[[0-9;]{0,20}[mK]"  # these end a word, as a space does
NUMBER = r"""(?x) [0-9A-Z] (?<![0-9A-Za-z].) (?<![0-9]\..) (?:
      [0-9A-Z]{10,15}                                                               # bare
    | [0-9]{2} \.? [0-9]{3} \.? [0-9]{3} - [0-9]{2}                                 # CPF
    | [0-9A-Z] \.? [0-9A-Z]{3} \.? [0-9A-Z]{3} / [0-9A-Z]{4} -? [0-9]{2}            # CNPJ
    | (?<=[2-6]) [0-9]{3} ([ +-]) (?: [0-9]{4} \1 [0-9]{4} \1 [0-9]{4} | [0-9]{6} \1 [0-9]{4,5} )   # card
) (?! [0-9A-Za-z] | \.0?[1-9] | -[0-9a-f]{12} )                                     # not in a word, fraction or UUID"""
CARD = r"(?:2[2-7]|35|4\d|5[0-5]|6[02-5])\d{14}|3[47]\d{13}|3[068]\d{12}"
TIMESTAMP = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])[0-2]\d[0-5]\d[0-5]\d"
DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")
DISTANCES = bytes((code - ord("0")) % 256 for code in range(256))

# How tokens begin, and what follows. A pattern is compiled only if its beginning is in the text.
TOKENS = {
    "ghp_ gho_ ghu_ ghs_ ghr_ npm_ hf_ dop_v1_ shpat_ sk-": r"[A-Za-z0-9]{30,255}",
    "github_pat_ glpat- sk_live_ sk_test_ rk_live_ whsec_ hvs. sk-ant- sk-proj- sk-svcacct- sk-or-": r"[\w-]{20,255}",
    "xoxb- xoxp- xoxa- xoxs- xapp-": r"[A-Za-z0-9-]{20,255}",
    "AKIA ASIA": r"[A-Z0-9]{16}\b",
    "AIza ya29. pypi-AgE": r"[\w-]{35,2000}",
    "SG.": r"[\w-]{22}\.[\w-]{43}",
    "hooks.slack.com/services/": r"[\w/]{30,100}",
    "eyJ": r"(?<![\w-]eyJ)[\w-]{10,2000}\.eyJ[\w-]{10,20000}\.[\w-]{10,2000}",
}
# A long, random value after one of these names is a token too, in any letter case. A page's token is only a cursor.
VALUE = r"""([^\s"'`\\,;&<>(){}\[\]]{20,4000})(?![\w(\[])"""
ASSIGNED = r"""(?:[_-]?(?:access|key|base|data)){0,2}\\?["']? {0,20}[=:] {0,20}\\?["']?"""
NAMED = dict.fromkeys(("token", "secret", "password", "passwd", "key"), ASSIGNED + VALUE) | {
    "bearer ": VALUE,
    "authorization: basic ": r"([\w+/=]{12,1000})",
}
KEY_KINDS = ("api", "access", "secret", "private", "account", "client", "master", "signing", "encryption")
CURSORS = ("page", "next", "continuation", "sync", "cursor")

URL_PASSWORD = r"""://([^\s:/"'?#]{0,100}):(?![0-9]{0,5}[/?#])([^\s"'`]{1,200}?)@(?![^\s/"'@]{0,100}@)[\w\[]"""
SAMPLE_PASSWORD = (
    r"(?i)pass(?:word|wd)?|pwd?|secret|token|changeme|example|bar|test|x+|\*+|\$\w+|[$#]?[{<\[(].*|%[s(].*|.*//.*"
)
KEY_GAP, KEY_LINE = r"(?:(?!-----)[\s\S]){0,120}?", r"[A-Za-z0-9+/=]{40,}"
KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----"
PRIVATE_KEY = rf"-----BEGIN {KEY_LABEL}(?:{KEY_GAP}{KEY_LINE})+(?:{KEY_GAP}-----END {KEY_LABEL})?"
UTF_16 = r"(?:[^\0]\0){8,}"  # as `cat` prints it
EMAIL = r"(?<![\w.+%-])(?!git@)[\w.+%-]{1,64}@(?![0-9]x\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b"

regex: Callable[..., re.Pattern[str]] = functools.cache(re.compile)  # compiled at first use


def without_escapes(text: str) -> str:
    """The same length, so that places agree."""
    has_any = "\\" in text or "%" in text or "\x1b" in text
    return regex(ESCAPE).sub(lambda match: " " * len(match[0]), text) if has_any else text


def find_numbers(text: str) -> Iterator[Span]:
    search, at = regex(NUMBER).search, 0
    while match := search(text, at):
        start, at = match.span()
        if kind := kind_of_number(match[0]):
            yield start, at, kind
        else:
            at = start + 1  # a card may begin at the next group of digits


def kind_of_number(number: str) -> str:
    plain = number.encode().translate(None, b" ./+-")
    if not plain.strip(plain[:1]) or plain in b"012345678901234567890":
        return ""
    if len(plain) == 11:
        return "cpf" if plain.isdigit() and has_check_digits(plain, (11, 10, 9, 8, 7, 6, 5, 4, 3, 2)) else ""
    if len(plain) == 14 and has_check_digits(plain, (6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2)):
        return "" if regex(TIMESTAMP).fullmatch(number) else "cnpj"
    if regex(CARD).fullmatch(plain.decode()):
        luhn = sum(plain[-1::-2]) + sum(plain[-2::-2].translate(DOUBLED)) - ord("0") * len(plain)
        return "" if luhn % 10 else "card"
    return ""


def has_check_digits(plain: bytes, weights: tuple[int, ...]) -> bool:
    """Modulo 11, twice. A character counts as its distance from "0", which covers the alphanumeric CNPJ too."""
    values = plain.translate(DISTANCES)
    for used in (weights[1:], weights):
        if sum(map(operator.mul, values, used)) * 10 % 11 % 10 != values[len(used)]:
            return False
    return True


def find_tokens(text: str) -> Iterator[Span]:
    for start, rest in ((start, rest) for starts, rest in TOKENS.items() for start in starts.split() if start in text):
        for match in regex(re.escape(start) + rest).finditer(text):
            in_a_word = text[match.start() - 1 : match.start()].isalnum()
            if not in_a_word and len(set(match[0].removeprefix(start))) > 4:  # ghp_xxxx... is a sample
                yield *match.span(), "token"


def find_named_values(text: str) -> Iterator[Span]:
    lower = text.replace("\u0130", "I").lower()  # that one letter would change the length
    for name in (name for name in NAMED if name in lower):
        for match in regex(name + NAMED[name]).finditer(lower):
            before = lower[max(match.start() - 13, 0) : match.start()].rstrip("_-")
            is_secret = before.endswith(KEY_KINDS) if name == "key" else not before.endswith(CURSORS)
            if is_secret and looks_random(text[match.start(1) : match.end(1)]):
                yield *match.span(1), "token"


def looks_random(value: str) -> bool:
    """A random value changes between digits, capitals and small letters far more often than names and paths do."""
    runs = regex(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+").findall(value[:100])
    return len(runs) >= 0.3 * len("".join(runs)) > 0 and value.count(".") < 3 and "://" not in value


def find_url_passwords(text: str) -> Iterator[Span]:
    for match in regex(URL_PASSWORD).finditer(text) if "://" in text and "@" in text else ():
        if match[2] != match[1] and not regex(SAMPLE_PASSWORD).fullmatch(match[2]):
            yield *match.span(2), "token"


def find_private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text:
        return
    yield from ((*match.span(), "token") for match in regex(PRIVATE_KEY).finditer(text))
    first = regex(f"-----(BEGIN|END) {KEY_LABEL}").search(text)
    if (
        first
        and first[1] == "END"
        and (line := regex(KEY_LINE).search(text, max(first.start() - 4000, 0), first.start()))
    ):
        yield line.start(), first.end(), "token"  # the text begins inside a key


class Redactor:
    def __init__(self, section: object) -> None:
        given = known_keys(section, "kinds patterns", "redact")
        self.kinds = set(one_or_more(given.get("kinds", DEFAULT_KINDS)))
        if unknown := self.kinds.difference(KINDS):
            raise ValueError(f"policy.json: redact.kinds has {min(unknown)}, which is not one of {', '.join(KINDS)}")
        patterns = given.get("patterns", {})
        self.patterns = [
            (name, re.compile(one, re.MULTILINE)) for name in patterns for one in one_or_more(patterns[name])
        ]
        self.found: dict[str, int] = {}
        self.scanned = 0

    def spans(self, text: str) -> list[Span]:
        self.scanned += len(text)
        if self.scanned > MAX_SCANNED_CHARS:
            raise ValueError(f"there are more than {MAX_SCANNED_CHARS:,} characters to scan")
        spans = [
            (*match.span(), name) for name, pattern in self.patterns for match in pattern.finditer(text) if match[0]
        ]
        if "email" in self.kinds and "@" in text:
            spans += ((*match.span(), "email") for match in regex(EMAIL).finditer(text))
        if len(text) >= 11:
            plain = without_escapes(text)
            spans += (span for span in find_numbers(plain) if span[2] in self.kinds)
            if "token" in self.kinds:
                spans += (
                    *find_tokens(plain),
                    *find_named_values(text),
                    *find_url_passwords(text),
                    *find_private_keys(text),
                )
        return spans

    def redact(self, text: str) -> str:
        """Lines keep their numbers, and spans that overlap become one placeholder."""
        joined = regex(UTF_16).sub(lambda match: match[0][::2], text) if "\0" in text else text
        pieces: list[str] = []
        done = 0
        for start, end, kind in sorted(self.spans(joined)):
            if start >= done:
                self.found[kind] = self.found.get(kind, 0) + 1
                pieces += (joined[done:start], f"[REDACTED:{kind}]", "\n" * joined.count("\n", start, end))
            done = max(done, end)
        return "".join(pieces) + joined[done:] if pieces else text

    def summary(self) -> str:
        return ", ".join(f"{count} {kind}" for kind, count in sorted(self.found.items()))


def rewrite(value: Any, change: Callable[[str], str], kept: tuple[str, ...] = (), *, foreign: bool = False) -> Any:
    """A copy with each string changed, but those under a kept key. Foreign keys and numbers may be data too."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [rewrite(item, change, kept, foreign=foreign) for item in value]
    if isinstance(value, dict):
        if value.get("type") in ("image", "audio", "pdf", "base64"):
            kept = (*kept, "data", "base64")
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

WRITTEN_FIELDS = {"Write": "content", "Edit": "new_string", "NotebookEdit": "new_source"}
PATH_FIELD = r"(?:.*_)?paths?|.*[a-z]Paths?|file(?:_?[nN]ame|path)?"
STRUCTURE = ("type", "mode", "filePath", "filenames", "persistedOutputPath", "backgroundTaskId")
LOOKING = r"\s*(?:cd|grep|rg|echo|head|tail|wc|git (?:grep|log|commit))\b[^>`$]*"
STORING = {"update", "replace", "set", "write", "edit", "put", "patch", "save", "upsert"}
NOT_STORING = {"get", "list", "read", "search", "find", "fetch", "create", "send", "post", "comment", "reply"}
NOT_A_VALUE = "A [REDACTED:kind] placeholder is not the value. Never store it or send it in place of one."


def before_call(tool: str, given: Json, redactor: Redactor) -> Json:
    paths = list(paths_in(given))
    if "[REDACTED:" in json.dumps(given) and stores_placeholder(tool, given, paths, redactor):
        reason = (
            "[redact] This would store a placeholder over real data. Edit around the redacted values, or use a"
            " program that reads them from the file itself."
        )
        return {"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": reason}}
    if not tool.startswith(("WebFetch", "WebSearch", "mcp__")):
        return {}
    changed = rewrite(given, redactor.redact, ("command", "cmd"), foreign=True)
    if paths and redactor.found:
        said = f"redact: {redactor.summary()} went to {tool} unchanged, because the call names a file."
        return {"systemMessage": said, "hookSpecificOutput": {}}
    return told(redactor, f"the input of {tool}", {"updatedInput": changed})


def paths_in(fields: Json) -> Iterator[str]:
    for key, value in fields.items():
        is_path = regex(PATH_FIELD).fullmatch(key) or (key == "destination" and "source" in fields)
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from paths_in(item)
            elif is_path and isinstance(item, str):
                yield item


def stores_placeholder(tool: str, given: Json, paths: list[str], redactor: Redactor) -> bool:
    def has_placeholder(value: object) -> bool:
        return regex(PLACEHOLDER).search(json.dumps(value)) is not None

    if has_placeholder(given.get("command")):  # where a command writes can't be known
        bare = re.sub(r"""'[^']*'|"[^"`$]*"|2>&1|2> ?/dev/null""", "", str(given["command"]))
        return not all(regex(LOOKING).fullmatch(part) for part in re.split(r"[|;&\n]+", bare.strip()))
    if tool in WRITTEN_FIELDS:
        return has_placeholder(given.get(WRITTEN_FIELDS[tool])) and holds_real_data(paths, redactor)
    if not tool.startswith("mcp__") or not has_placeholder(given):
        return False
    if paths and all(map(os.path.isfile, paths)):
        return holds_real_data(paths, redactor)
    verbs = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+", tool.rpartition("__")[2])}
    return not STORING.isdisjoint(verbs) or NOT_STORING.isdisjoint(verbs)


def holds_real_data(paths: list[str], redactor: Redactor) -> bool:
    for path in filter(os.path.isfile, paths):
        with open(path, encoding="utf-8", errors="replace") as file:
            text = file.read(MAX_SCANNED_CHARS + 1)
        if redactor.redact(text) != text:
            return True
    return False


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
    is_mcp = tool.startswith("mcp__")
    blank = [{"type": "text", "text": said}] if is_mcp else rewrite(response, lambda _: said, STRUCTURE)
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
