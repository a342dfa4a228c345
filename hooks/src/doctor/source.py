"""The text of another hook, read by pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator

EXIT = r"""\b(?:exit|SystemExit)(?:\s*\(\s*|[ \t]+)(?:0 if .*? else )?(?P<code>\$?\w+\b(?![(.])|f?["'])"""
RETURN = r"\breturn[ \t]+(?:0 if .*? else )?(?P<code>\w+)\b"
DECIDES = r"""(permissionDecision|\bdecision)\\?["']?\s*[:=]\s*\\?["']?(\w*)"""
SPEAKS_JSON = r"hookSpecificOutput|systemMessage|[dD]ecision|json\.dump|JSON\.stringify|jq -\w*n|echo .?\{"
STATEMENT = r"(?m)(?:^|[;&{]|\bthen|\belse|\bdo|:)[ \t]*"
PRINTS = (
    STATEMENT
    + r"(?:(?:echo|printf|cat)[ \t](?:\\\n|[^\n;&])*&?|(?:print|console\.log|stdout\.write)\((?:[^()]|\([^()]*\))*\))"
)
USAGE = r"""(?imx) (?:^|["']|echo)\s*usage\s*: | --help\) | \b__doc__\b                   # the message
    | (?:^|[;{&|.)]|\bthen|\bdef|\bfunction)\s*(?:\w+_)?(?:usage|help)\ *(?:[({;>]|$)  # a helper that prints it"""
IDLE_WORDS = """echo printf cat print console touch exit set if then else fi import from sys git date jq grep""".split()
LEAD_IN = r"\w+=.*|if|then|else|do|[!{]"
RUNNERS = r"(?:.*/)?(?:(?:ba|z|da)?sh|python[\d.]*|node|ruby|perl|bun|deno|uv|run|env|npx|tsx|exec|timeout|source|\.)"
QUOTED = r"""(?sx) \"{3}.*?\"{3} | '{3}.*?'{3} | (?<!\S)(?:\#|//)[^\n]*                     # comments
    | (?P<text> "(?:\\.|[^"\\])*" | '[^']*' | <<-?\ ?["']?(?P<end>[A-Z]+)\b.*?\n\t*(?P=end)\b )  # strings, heredocs"""


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


class Source:
    """A hook's text twice over, character for character: without comments, and without what is quoted too."""

    def __init__(self, place: str, text: str) -> None:
        def emptied(quoted: str) -> str:
            line, newline, body = quoted.partition("\n")
            return line.replace("'", " ") + newline + blank(body) if quoted[0] == "<" else f'"{blank(quoted[2:])}"'

        self.place = place
        self.text = re.sub(QUOTED, lambda match: match["text"] or blank(match[0]), text)
        self.code = re.sub(QUOTED, lambda match: emptied(match[0]) if match["text"] else blank(match[0]), text)
        self.decisions = [
            found
            for found in re.finditer(DECIDES, self.text)
            if found[1] != "decision" or found[2] in ("block", "deny")
        ]

    def at(self, match: re.Match[str]) -> str:
        line = self.text.count("\n", 0, match.end() - 1) + 1
        return f"{self.place}:{line}" if "\n" in self.text else self.place

    def branch_start(self, match: re.Match[str]) -> int:
        """Where the path to a statement begins: after the last exit, closed block or line with less indentation."""
        line = self.code[self.code.rfind("\n", 0, match.start()) + 1 :]
        indent = len(line) - len(line.lstrip(" \t"))
        ends = rf"(?m){EXIT}|\breturn\b|\b(?:fi|else|esac)\b|;;|^\}}" + (
            rf"|^(?=[ \t]{{0,{indent - 1}}}\w)" if indent else ""
        )
        return max((end.end() for end in re.finditer(ends, self.code[: match.start()])), default=0)

    def exits(self) -> Iterator[tuple[re.Match[str], int]]:
        """Each exit and its status. A message is status 1; a name is each number that it is given."""
        found = list(re.finditer(EXIT, self.code))
        main = re.search(r"(?ms)^def main\b.*?(?=^[^\s)]|\Z)", self.code)
        if main and re.search(r"(?:exit|SystemExit)\(main\(", self.code):
            found += re.compile(RETURN).finditer(self.code, *main.span())
        for match in found:
            code = match["code"].lstrip("$")
            if code[-1] in "\"'":
                yield match, 1
            elif code.isdecimal():
                yield match, int(code)
            else:
                given = re.findall(rf"\b{code} ?= ?(\d+)\b", self.code)
                yield from ((match, int(status)) for status in dict.fromkeys(given))

    def shows_usage(self, exit_: re.Match[str]) -> bool:
        """Whether this exit ends a usage message, which is for a person who runs the script by hand."""
        rest_of_line = self.text[exit_.start() :].partition("\n")[0]
        return bool(re.search(USAGE, self.text[self.branch_start(exit_) : exit_.start()] + rest_of_line))

    def prints_decision(self, start: int, end: int) -> bool:
        """Whether this stretch sends a JSON decision to stdout, itself or through a helper."""
        helpers = re.findall(r"(?ms)^(?:def |function )?(\w+) ?\([^\n]*\n(.*?)(?=^\S|\Z)", self.text)
        deciding = [
            name for name, body in helpers if re.search(DECIDES, body) and "exit" not in body and name != "main"
        ]
        text, code = self.text[start:end], self.code[start:end]
        says = re.search(rf"{DECIDES}|json\.dump|JSON\.stringify", text) and not re.search(r">&2|stderr", code)
        return bool(self.decisions and (says or set(deciding) & set(re.findall(r"\w+", code))))

    def plain_print(self) -> re.Match[str] | None:
        """The first print to stdout that is not JSON. In a hook that speaks JSON, only literal text is certain."""
        hidden = r"(?ms)\$\([^()]*\)|\{[^{}]*\}\s*>|^(?:function )?\w+ ?\(\) ?\{.*?\}$"  # captured, redirected, helpers
        code = re.sub(hidden, lambda match: blank(match[0]), self.code)
        for match in re.finditer(PRINTS, code):
            said = self.text[match.start() : match.end()]
            is_literal = re.search(
                r"""(?:echo|printf|print|log|write)[ (]+(?:-\w+ )?f?["']?(?:\$\w+ )?[^\W\d]+[ :.,!"']""", said
            )
            is_plain = (is_literal and "json." not in said.lower()) or not re.search(SPEAKS_JSON, self.text)
            if is_plain and not re.search(r"[>|]|stderr|file=", match[0]) and "\\a" not in said:
                return match
        return None

    def only_prints(self) -> bool:
        return set(re.findall(STATEMENT + r"([A-Za-z][\w-]*)\b(?! ?=)", self.code)) <= set(IDLE_WORDS)
