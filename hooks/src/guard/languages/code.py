"""Finds the calls that run, open or delete in a program in Python, JavaScript and the like."""

from __future__ import annotations

import itertools
import posixpath
import re
from collections.abc import Iterator

from guard.languages.known_calls import CALLS, KEYWORDS, NEEDS_A_SIGN, OWN_INTERPRETERS, PATH_FUNCTIONS, PATH_MODULES
from guard.languages.sql import drops_data
from guard.text.globs import may_fit
from guard.text.values import ENVIRONMENT, FETCHED, UNKNOWN, as_pattern, unescape

STRINGS = r"""\b[rbfu]{1,2}(?=['"])|\"{3}.*?(?:\"{3}|$)|'{3}.*?(?:'{3}|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
STRINGS += r"|`(?:\\.|[^`\\])*`?"
HASH_COMMENT = r"(?<!\$)#[^\n]*|\n=(?:begin|pod|head).*?\n=(?:end|cut)|<<[~-]?['\"]?(?P<end>[A-Z]+)\b.*?\n\s*(?P=end)\b"
SLASH_COMMENT = r"(?<![\\:])//[^\n]*|/\*.*?(?:\*/|$)|(?<=[(=,:|&!\s])/(?![ /*])(?:\\.|[^/\\\n]){1,300}/"  # and regexes
COMMENTS = {"": HASH_COMMENT, "//": SLASH_COMMENT, "both": f"{HASH_COMMENT}|{SLASH_COMMENT}"}
ANNOTATION = r"(?m)^([ \t]*(?:(?:const|let|var) )?(?!else|try)\w+): [\w.\[\], |]{1,60}(?= = )"
QUOTES = "'\"`"
OPEN_MODES = {"w": "write", ">": "write", "r+": "write", "w+": "write", "a": "append", "a+": "append", ">>": "append"}
BRANCHES = r"[\s}]*(?:if|elif|else|elsif|unless|except|catch|rescue|case|when|while)\b(?!\W*(?:__name__|require\.main))"


class Call:
    """What one call does, by CALLS, and to what."""

    line = 0
    is_conditional = False
    is_printed = False
    runs_elsewhere = False

    def __init__(self, action: str, values: list[str]) -> None:
        self.action, self.values = action, values


class CodeReader:
    """Finds the calls that CALLS lists, in any language. Comments are skipped, and strings are data."""

    def __init__(self, code: str, comments: str, *, backticks_run: bool) -> None:
        if backticks_run:
            code = re.sub(r"(?:%x|\bqx)[({\[]([^)}\]\n]{0,500})[)}\]]", r"`\1`", code)
        code = re.sub(ANNOTATION, r"\1", code)
        token = re.compile(rf"(?s)({STRINGS}|{COMMENTS[comments]}|\$?(?:[\w.]|::)+|[^ \t])")
        found = token.findall(code)
        self.tokens: list[str] = [" ", *(found if token.groups == 1 else (one[0] for one in found)), " ", " "]
        self.code = code
        self.lines = code.split("\n")
        self.backticks_run = backticks_run
        self.variables: dict[str, list[str]] = {}
        self.assigned: dict[str, int] = {}  # where the value of each variable was last given
        self.function = ("", "")  # the last one defined, and its first parameter
        self.runners: dict[str, tuple[str, list[str]]] = {}  # functions that run their parameter, and how
        self.too_common = {name for name, sign in NEEDS_A_SIGN.items() if sign not in code}
        self.has_scratch_database = ":memory:" in code

    def without_data(self) -> str:
        return "".join(token if len(token) < 9 or token[0] not in QUOTES + "#/" else token[:9] for token in self.tokens)

    def strings(self) -> Iterator[str]:
        """All but docstrings, which are statements by themselves."""
        level, last = 0, "\n"
        for token, after in zip(self.tokens[1:-2], self.tokens[2:]):
            level += (token in "([{") - (token in ")]}")
            if token[0] in QUOTES and (level or last not in "\n:" or after[0] not in "\n# "):
                yield token.strip(token[0])
            if token not in ("r", "u") and not (token == "\n" and last in "=+\\"):
                last = token

    def calls(self) -> Iterator[Call]:
        line = 1
        for at, token in enumerate(self.tokens[1:-2], 1):
            after = self.tokens[at + 1]
            if call := self.call_at(at) if after[0] in "(\"'mE" or token[0] == "`" else None:
                yield from [self.placed(call, line)] if self.is_reached(line) else ()
            elif after in ("=", "in", "of"):
                self.note_assignment(at)
            elif token in ("def", "function"):
                self.note_function(self.tokens[at + 1], self.arguments(at + 3))
            line += token.count("\n")

    def note_assignment(self, at: int) -> None:
        """Not a comparison, nor a keyword argument, nor a test with `in`."""
        before, name, operator, after = self.tokens[at - 1 : at + 3]
        is_loop = operator != "=" and before in ("for", "const", "let")
        if is_loop or (operator == "=" and after not in "=>" and before not in "(,"):
            self.assigned[name] = at + 2

    def note_function(self, name: str, parameters: list[str]) -> None:
        self.function = (name, next(filter(str.isidentifier, parameters), ""))
        for parameter in parameters:
            self.assigned.pop(parameter, None)

    def is_reached(self, line: int) -> bool:
        """Not in a function that nothing names, nor under a test for an argument that was not given."""
        for text in itertools.islice(self.blocks_around(line), 1, None):
            defined = re.match(r"(?:async )?(?:def|function) (\w+)", text)
            if defined and self.code.count(defined[1]) == 1 and not re.search(r"(?m)^@", self.code):
                return False
            asked = re.match(r"""\s*(?:el|\} else )?if\b(?!.*(?:!|\bnot\b|\bor\b|\|\|)).*argv.*""", text)
            wanted = re.findall(r"""['"]([\w-]+)['"]""", asked[0]) if asked else []
            if wanted and not any(may_fit(one, word) for one in wanted for word in self.variables["(arguments)"]):
                return False
        return True

    def placed(self, call: Call, line: int) -> Call:
        text = self.lines[line - 1]
        call.line = line
        call.is_printed = any(word in text for word in ("print", "console.", "puts", "echo"))
        call.is_conditional = " if " in text or any(map(re.compile(BRANCHES).match, self.blocks_around(line)))
        return call

    def blocks_around(self, line: int) -> Iterator[str]:
        """A line, and each line above it that opens a block around it, by their indentation."""
        indent = len(self.lines[line - 1]) + 1
        for text in filter(str.strip, reversed(self.lines[max(line - 200, 0) : line])):
            if len(text) - len(text.lstrip()) < indent:
                indent = len(text) - len(text.lstrip())
                yield text

    def call_at(self, at: int) -> Call | None:
        token = self.tokens[at]
        if token[0] == "`":
            runs = self.backticks_run or self.tokens[at - 1] == "$"  # zx's tag
            return Call("run", Expression(self, [token], at).arguments()) if runs else None
        if token in self.runners and self.tokens[at - 1] not in ("def", "function"):
            return self.call_through(token, at)
        action = self.action_at(at)
        if not action:
            return None
        given = self.arguments(at + 1 + (self.tokens[at + 1] == "("))
        if action == "print":
            return Call(action, [ENVIRONMENT]) if holds_environment(given) else None
        call = self.call_of(action, at, given)
        call.runs_elsewhere = "cwd" in given
        if action == "run" and self.function[1] in given[:8]:
            self.runners[self.function[0]] = (self.function[1], given)
        return call

    def call_through(self, function: str, at: int) -> Call:
        parameter, given = self.runners[function]
        self.variables[parameter] = Expression(self, self.arguments(at + 2), at).arguments() or [UNKNOWN]
        values = Expression(self, given, 0).arguments()
        del self.variables[parameter]
        return Call("run", values)

    def action_at(self, at: int) -> str:
        before, token, after = self.tokens[at - 1 : at + 2]
        if before in ("def", "function") or before.endswith("/") or (after[0] in "mE" and after not in ("my", "ENV")):
            return ""  # a definition, a regex's method, or no call
        qualified = token.lower().replace("::", ".")
        name = qualified.rpartition(".")[2]
        if name in self.too_common and (name != qualified or name != "exec"):
            return ""
        return CALLS.get(qualified) or CALLS.get(name, "")

    def call_of(self, action: str, at: int, given: list[str]) -> Call:
        values = Expression(self, given[3:] if given[:1] == ["my"] else given, at).arguments()  # Perl's handle
        if action in ("run", "query"):
            is_scratch = self.has_scratch_database and drops_data("".join(values[:1]))
            return Call(action, [] if is_scratch else values)
        receiver = "".join(Expression(self, self.receiver(at), at).arguments()[:1])
        if receiver.strip(UNKNOWN):  # a path's own method
            values = [as_pattern(receiver), *values]
        if action == "open":
            return Call(*opened(values))
        return Call("delete-tree" if action == "delete" and "recursive" in given else action, values)

    def receiver(self, at: int) -> list[str]:
        """What a method is called on: `path` in `path.unlink()`, and `Path("a")` in `Path("a").unlink()`."""
        owner = self.tokens[at].rpartition(".")[0]
        if not self.tokens[at].startswith("."):
            return [owner] if owner else []
        level = 0
        for start in range(at - 1, max(at - 40, -1), -1):
            token = self.tokens[start]
            level += (token == ")") - (token == "(")
            if not level and token not in "()" and not token.startswith("."):
                return self.tokens[start + (not token[0].isalpha()) : at] + ([owner] if owner else [])
        return []

    def arguments(self, start: int) -> list[str]:
        """The tokens from here to the end of the call or statement, within reason."""
        level = 0
        taken = []
        for token in self.tokens[start : start + 100]:
            level += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            if level < 0 or (token == ";" and not level):
                break
            taken.append(token)
        return taken


class Expression:
    """Works out the strings in an expression, as far as literals, variables and the usual path functions give them."""

    def __init__(self, reader: CodeReader, tokens: list[str], place: int, depth: int = 0) -> None:
        self.reader = reader
        self.tokens = tokens[::-1]  # the next one is last
        self.place, self.depth = place, depth

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        return self.tokens.pop() if self.tokens else ""

    def arguments(self) -> list[str]:
        """Each argument or item, up to the closing bracket. Those given by keyword take their places after the rest."""
        places: dict[str, list[str]] = {"": [], "first": [], "second": [], "other": []}
        while self.peek() not in ("", ")", "]"):
            if self.peek() in (",", "\n") or self.peek().startswith(("#", "//")):
                self.take()
                continue
            place = "other" if self.peek() == "{" else ""
            if self.tokens[-2:-1] in (["="], [":"]):
                place = KEYWORDS.get(self.take(), "other")
                self.take()
            places[place] += self.sum() if place != "other" else ()
            self.skip_to((",", ")", "]"))
        self.take()
        return places[""] + places["first"] + places["second"]

    def skip_to(self, ends: tuple[str, ...]) -> None:
        level = 0
        while self.tokens and (level or self.peek() not in ends):
            token = self.take()
            level = max(level + (token in "([{") - (token in ")]}"), 0)

    def sum(self) -> list[str]:
        """Terms that `+` or `/` join. With any other operator, the value is not known."""
        values = self.term()
        while self.peek() in ("+", "/", "."):
            joiner = "/" if self.take() == "/" else ""
            right = self.term()
            values = [as_pattern((one + joiner + "".join(right[:1]))[:4096]) for one in values[:1]] + right[1:]
        if self.peek() == "%":
            return [re.sub(r"%[(\w)]*[sdr]", UNKNOWN, value) for value in values]
        return [UNKNOWN] if self.peek() in ("if", "?", "or", "|") else values

    def term(self) -> list[str]:
        token = self.take()
        if token in ("await", "new", "*", "r", "b", "u", "rb"):
            token = self.take()
        if token in ("(", "["):
            values = self.arguments()
        elif token in ("f", "rf") and self.peek()[:1] in tuple(QUOTES):
            values = [self.filled(self.take(), r"\{([^{}]*)\}")]
        elif token[:1] in tuple(QUOTES):
            values = [self.filled(token, r"[$#]\{([^{}]*)\}")]
        else:
            values = self.named(token)
        while self.peek().startswith(".") and self.peek() != ".":
            values = self.applied(self.take(), values)
        return values

    def filled(self, literal: str, field: str) -> str:
        text = unescape(literal.strip(literal[0]))
        if "{" not in text:
            return text
        return re.sub(field, lambda match: " ".join(self.variable(match[1].strip()) or [UNKNOWN]), text)

    def named(self, token: str) -> list[str]:
        """A variable, a function's result, or either with methods after it."""
        owner, dot, rest = token.partition(".")
        if token in OWN_INTERPRETERS:
            return [OWN_INTERPRETERS[token]]
        if values := self.variable(owner):
            return self.applied(dot + rest, values) if rest else values
        if self.peek() in ("[", "{") and token.lower().endswith(("argv", "environ", "env")):
            self.take()
            return self.item(token, self.take().strip(QUOTES), self.take())
        owner, dot, _ = token.replace("::", ".").partition(".")
        is_usual = owner in PATH_MODULES.split() if dot else self.peek() == "("
        values = self.applied("." + token.replace("::", "."), [])
        return values if is_usual or (dot and values == self.reader.variables["(temp)"]) else [UNKNOWN]

    def item(self, holder: str, key: str, _closer: str) -> list[str]:
        if key == "HOME":
            return self.reader.variables["(home)"]
        first = {"sys.argv": 1, "process.argv": 2}.get(holder, 0)
        is_argument = key.isdecimal() and int(key[:9]) >= first
        return (self.reader.variables["(arguments)"][int(key[:9]) - first :][:1] if is_argument else []) or [UNKNOWN]

    def variable(self, name: str) -> list[str]:
        """A variable's value is worked out only when it is needed."""
        at = self.reader.assigned.get(name, self.place)
        if at < self.place and self.depth < 4:
            return Expression(self.reader, self.reader.tokens[at : at + 100], at, self.depth + 1).sum()
        return self.reader.variables.get(name, [])

    def applied(self, methods: str, values: list[str]) -> list[str]:
        *attributes, name = methods.lower().split(".")
        if self.peek() == "(":
            self.take()
            values = values + self.arguments()
        for _ in range(attributes.count("parent")):
            values = [posixpath.dirname(values[0]) or ".", *values[1:]] if values else values
        return self.result(name, values)

    def result(self, function: str, values: list[str]) -> list[str]:
        kind = PATH_FUNCTIONS.get(function, "")
        if kind in ("home", "temp") or values[:1] == ["HOME"]:
            return self.reader.variables["(temp)" if kind == "temp" else "(home)"]
        if kind == "same":
            return values
        if function == "format":
            return [re.sub(r"\{[^{}]*\}", UNKNOWN, template) for template in values[:1]]
        forms = {"here": ".", "join": "{path}", "below": "{path}/*", "folder": "{folder}", "deep": "{first}/**/{last}"}
        path = posixpath.join(*values or [UNKNOWN])
        parts = {"path": path, "folder": posixpath.dirname(path) or ".", "first": "".join(values[:1])}
        return [as_pattern(forms.get(kind, UNKNOWN).format(last="".join(values[-1:]), **parts))]


def opened(values: list[str]) -> tuple[str, list[str]]:
    """What `open` does to which file. The mode comes second or, in Perl, first."""
    if values[:1] in ([">"], [">>"], ["<"]):
        return OPEN_MODES.get(values[0], "read"), values[1:]
    mode = "".join(values[1:2]).replace("b", "").replace("t", "")
    return OPEN_MODES.get(mode, "read"), values


def holds_environment(tokens: list[str]) -> bool:
    """The whole of it, and not one variable."""
    return any(
        token in ("os.environ", "process.env", "ENV") and before != "in" and after in ",)"
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ")"])
    )


def runs_foreign_code(code: str, stdin: str) -> bool:
    """The program is a download, evaluates one, or attaches a shell to a socket."""
    if code.lstrip().startswith(FETCHED):
        return True
    if "sock" in code.lower() and any(sign in code for sign in ("dup2(", "pty.spawn(", "sh -i")):
        return True
    if "exec(" not in code and "eval" not in code:
        return False
    sources = r"urlopen|requests\.get|b64decode|atob|fetch\(|['\"]https?:"
    if FETCHED in stdin:
        sources += "|stdin"
    return bool(re.search(rf"(?<![\w.])(?:exec|eval)\([\w. (]{{0,80}}(?:{sources})|\.then\(eval\)", code))
