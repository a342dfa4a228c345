"""Reads PowerShell into the shell's nodes."""

from __future__ import annotations

import re

from common.tables import names
from guard.syntax.nodes import Node, Reader
from guard.text.values import ITEM, WholeFile

EXPRESSION = "(expression)"  # stands for the program where a statement only has a value
OPERATOR = "(operator)"  # begins one, so that no string is taken for it
GAP = r"(?s)(?:\s|<#.*?(?:#>|$)|#[^\n]*)*"
TYPE_NAME = r"\[[A-Za-z][\w.]*(?:\[[\w., \[\]]*\])?\]"
TARGET = rf"(?:{TYPE_NAME}\s*)*(\$(?:\{{[^}}]*\}}|[\w:]+))((?:\.[\w$]+|\.'[^']*'|\[[^\]\n]*\])*)"
KEYWORD = r"(?i)(?:if|foreach|function|filter|param|class|enum|return|throw|try|finally|do|begin|process|end|catch|trap"
KEYWORD += r"|while|until|for|switch|default)(?=[\s({;}]|$)"
# Assigning to one of these fails, and the next statement runs with the old value.
READ_ONLY = names("""HOME PID HOST ERROR TRUE FALSE NULL PSHOME SHELLID PSCULTURE PSUICULTURE PSEDITION PSSTYLE
    PSVERSIONTABLE EXECUTIONCONTEXT ISWINDOWS ISLINUX ISMACOS ISCORECLR""")
ALWAYS_RUN = names("try finally do begin process end")


class PowerShellReader(Reader):
    """PowerShell into the same nodes. Every bracket is a block that runs, and every expression is printed.

    `[Type]::Name(...)` is a command, and so is `value.Name(...)`: it is called `(.name)`, and its input is the value.
    """

    # ---- Statements

    def statements(self, into: list[Node], closer: str = "") -> None:
        while True:
            self.take(r"(?s)(?:[\s;]|&&?(?=\s*(?:[\n;]|$))|&&|\|\||<#.*?(?:#>|$)|#[^\n]*)*")
            if self.peek() == closer:
                self.at += len(closer)
                return
            into.append(self.statement())

    def statement(self) -> Node:
        if keyword := self.take(KEYWORD).lower():
            return self.nested(lambda: self.compound(keyword))
        if targets := self.take(rf"{TARGET}(?:\s*,\s*{TARGET})*\s*(?:[-+*/%]|\?\?)?="):
            return self.nested(lambda: self.assignment(targets))
        node = Node("pipe", kids=[self.command()])
        while self.take(r"\s*\|(?!\|)"):
            self.take(GAP)
            node.kids.append(self.command())
        return node

    def compound(self, keyword: str) -> Node:
        self.take(r"[ \t]*")
        if keyword == "if":
            return self.branches()
        if keyword == "foreach":
            return self.loop()
        if keyword in ("return", "throw"):
            return Node("list") if self.peek() in "\r\n;}#" else self.statement()
        self.take(r"[^({;}]*")  # a name, a type or options
        head = Node("list")
        if self.peek() == "(":
            head = unprinted(self.body())
        body = self.body() if self.take(r"\s*(?=\{)") or self.peek() == "{" else Node("list")
        if keyword in ALWAYS_RUN:
            return body
        if keyword in ("function", "filter", "param", "class"):  # parameters may be anything, whatever their default
            return Node("subshell", kids=[Node("subshell", kids=[head]), body])
        return Node("if", kids=[head, body, Node("list")])

    def body(self) -> Node:
        """What stands in brackets or, as cmd has it, one statement."""
        self.take(GAP)
        if opener := self.take(r"[({]"):
            return Node("list", kids=self.block(opener).kids)
        return self.statement()

    def branches(self) -> Node:
        kids = [condition_in(self.body()), self.body(), Node("list")]
        word = self.take(r"(?i)(?:\s|#[^\n]*\n)*else(?:if)?\b").lower()
        if word:
            kids[2] = self.nested(self.branches if word.endswith("if") else self.body)
        return Node("if", kids=kids)

    def loop(self) -> Node:
        self.take(r"\s*\(\s*")
        name = variable_name(self.take(r"\$[\w:]+"))
        self.take(r"(?i)\s+in\b")
        items = Node("word", kids=[self.block("(")])
        return Node("for", "(not kept)" if name in READ_ONLY else name, [self.body(), items])

    def assignment(self, targets: str) -> Node:
        """Every value is an array. A member or an item is not kept, nor a value that several targets share out."""
        self.take(GAP)
        joint = "" if self.ahead(r"""['"][\\/]""") else ITEM  # a path grows, and else a list
        (typed, member), *others = re.findall(TARGET, targets)
        is_exported = typed.lower().startswith("$env:")
        name = variable_name(typed)
        if member or others or (name in READ_ONLY and not is_exported):
            name = "(not kept)"
        start = Node("quoted", f"{name}+={joint}" if targets.endswith("+=") else f"{name}=")
        value = Node("double", kids=[start, Node("array", kids=items_of(self.statement()))])
        node = Node("simple", targets, [Node("assignment", kids=[value])])
        return Node("list", kids=[node, call_of("export", Node("plain", name))]) if is_exported else node

    def block(self, opener: str) -> Node:
        """Each line that a block prints is a word. What it assigns stays assigned."""
        node = Node("lines")

        def read() -> Node:
            self.statements(node.kids, ")" if opener.endswith("(") else "}")
            return node

        return self.nested(read)

    def command(self) -> Node:
        node = Node("simple")
        node.line = self.line()
        start = self.at
        is_called = self.take(r"&\s*|\.\s+") and self.peek() != "{"
        is_value = not is_called and self.ahead(r"""[-+$'"(@{\[!,]|\d+(?![\w.])|\d+\.\.""")
        if is_value:
            node.kids.append(Node("plain", EXPRESSION))
        while self.has_word(node):
            node.kids += self.term() if is_value else self.arguments()
        if self.at == start:
            self.fail("expected a command")
        node.text = self.text[start : self.at]
        return node

    def has_word(self, node: Node) -> bool:
        """Pass over what is no word, and give the command its redirections."""
        while True:
            self.take(r"(?s)(?:[ \t\r]|,\s*|`\r?\n|<#.*?#>|#[^\n]*)*")
            if operator := self.take(r"[\d*]?>>?(?!&)[ \t]*"):
                node.redirects.append(Node("redirect", operator.strip().lstrip("*"), [self.word()]))
            elif not self.take(r"[\d*]?>&\d"):
                return self.peek() not in "\n;|)}&"

    # ---- Words

    def arguments(self) -> list[Node]:
        """One word, or `-Include a, b` as `-Include a -Include b`."""
        if splat := self.take(r"@\w+(?![^\s;|)}])"):
            return [Node("word", kids=[printed_lines(variable_of(f"${splat[1:]}"))])]
        option = self.take(r"""-[A-Za-z]{3,}[ \t]+(?=(?:'[^']*'|"[^"`$]*"|[^-\s;|&(){}'",][^\s;|&(){}'",]*)[ \t]*,)""")
        if not option:
            return [self.word()]
        words = [Node("plain", option.strip()), self.word()]
        while self.take(r"[ \t]*,\s*"):
            words += (words[0], self.word())
        return words

    def term(self) -> list[Node]:
        """A value or an operator in an expression. A cast is neither."""
        if self.take(rf"{TYPE_NAME}(?!::)"):
            return []
        if method := self.take(rf"{TYPE_NAME}::\w+"):
            value = Node("lines", kids=[call_of(method, *self.parameters())])
        elif self.ahead(r"""[$'"({]|@[({'"]"""):
            value = self.value()
        elif operator := self.take(r"(?i)(?:-[a-z]+|\+(?!\+)|!)\s*"):
            return [Node("plain", OPERATOR + operator.strip().lower())]
        else:
            return [Node("plain", self.take(r"(?s)\w+|\+\+|."))]
        return [Node("word", kids=[Node("double", kids=[self.members(value)])])]

    def word(self) -> Node:
        """One that starts with a quote ends with it: a backslash escapes nothing."""
        parts = []
        if self.ahead(r"""[({'"]|@[({'"]"""):
            return Node("word", kids=[Node("double", kids=[self.members(self.value())])])
        if self.peek() == "$":
            parts.append(self.members(self.value()))
        while self.peek() not in " \t\r\n;|&,(){}>":
            parts.append(self.part())
        if not parts:
            self.fail("expected a word")
        return Node("word", kids=[Node("double", kids=parts)])

    def value(self) -> Node:
        if self.skip("@{"):
            return self.nested(self.table)
        if opener := self.take(r"@?\(|\{"):
            return self.block(opener)
        if parts := self.here_string():
            return Node("double", kids=parts)
        return self.part()

    def table(self) -> Node:
        """A line `-Key:value` for each entry, which is what splatting makes of it."""
        node = Node("double")
        while True:
            self.take(r"(?s)(?:[\s;]|<#.*?#>|#[^\n]*)*")
            if self.skip("}"):
                return Node("double", kids=node.kids[:-1])
            key = self.up_to("=", r"[^=}]*").strip("'\" \t")
            self.take(GAP)
            value = Node("substitution", kids=[self.statement()])
            node.kids += (Node("quoted", f"-{key}:"), value, Node("quoted", "\n"))

    def members(self, value: Node) -> Node:
        """`.Name`, `.Name(...)` and `[index]`, as often as they follow."""
        while name := self.take(r"\??\.[A-Za-z_]\w*|\[[^\[\]()\n]*\]").lstrip("?").lower():
            member = call_of("(.item)" if name[0] == "[" else f"({name})", *self.parameters())
            pipe = Node("pipe", kids=[*printed_lines(value).kids, member])
            value = Node("lines", kids=[Node("subshell", kids=[pipe])])
        return value

    def parameters(self) -> list[Node]:
        opener = self.take(r"[({]")
        return [Node("word", kids=[self.block(opener)])] if opener else []

    def part(self) -> Node:
        if self.skip('"'):
            return Node("double", kids=self.string('"'))
        if not self.skip("'"):
            return self.expansion() or Node("quoted", self.take(r"""[^ \t\r\n;|&,(){}>'"$`]+"""))
        return Node("quoted", self.up_to("'", r"[^']*(?:''[^']*)*").replace("''", "'"))

    def here_string(self) -> list[Node]:
        opener = self.take(r"""@['"](?=\r?\n)""")
        if not opener:
            return []
        body = self.up_to(f"\n{opener[1]}@", rf"(?s).*?(?=\n{opener[1]}@)")
        if opener == "@'":
            return [Node("quoted", body)]
        return PowerShellReader(body, self.depth).string("")

    def string(self, closer: str) -> list[Node]:
        parts = [Node("quoted")]
        while self.peek() != closer or self.peek(2) == '""':
            text = self.take(r'[^"$`]+|""?')
            part = Node("quoted", text.replace('""', '"')) if text else self.expansion()
            parts.append(part or self.fail('expected "'))
        self.at += len(closer)
        return parts

    def expansion(self) -> Node | None:
        if self.skip("$("):
            return self.block("(")
        if name := self.take(r"\$(?:\{[^}]*\}|\w+(?::\w+)?)"):
            return variable_of(name)
        text = self.take(r"(?s)\$|`.?")
        return Node("quoted", {"`n": "\n", "`\n": ""}.get(text, text[-1])) if text else None


def variable_name(typed: str) -> str:
    """PowerShell's names ignore case: `$env:Temp` is TEMP."""
    name = typed.upper().strip("${}").rpartition(":")[2]
    return "_" if name == "PSITEM" else name


def variable_of(typed: str) -> Node:
    """Each item of an array is a word."""
    return Node("variable", variable_name(typed), [Node("index", kids=[Node("quoted", "@")]), Node("operator")])


def call_of(name: str, *words: Node) -> Node:
    return Node("simple", name, [Node("plain", name), *words])


def printed_lines(value: Node) -> Node:
    return Node("lines", kids=[call_of(EXPRESSION, Node("word", kids=[Node("double", kids=[value])]))])


def unprinted(node: Node) -> Node:
    quiet = Node("list", kids=[node])
    quiet.redirects.append(Node("redirect", ">", [Node("plain", "/dev/null")]))
    return quiet


def expression_in(statement: Node) -> list[Node]:
    """The values and operators of a statement that is one expression."""
    if statement.kind != "pipe" or statement.kids[1:]:
        return []
    words = statement.kids[0].kids
    return words[1:] if words and words[0].text == EXPRESSION else []


def items_of(statement: Node) -> list[Node]:
    """The words of a plain list stay whole. Otherwise each line that is printed is one."""
    terms = expression_in(statement)
    if terms and all(term.kind == "word" for term in terms):
        return terms
    return [Node("word", kids=[Node("lines", kids=[statement])])]


def condition_in(block: Node) -> Node:
    """`-not (...)` turns round what the command in it tells of each branch."""
    terms = expression_in(block.kids[0]) if len(block.kids) == 1 else []
    if len(terms) == 2 and terms[0].text in (f"{OPERATOR}!", f"{OPERATOR}-not") and terms[1].kind == "word":
        inner = terms[1].kids[0].kids[0]
        if inner.kind == "lines":
            return Node("not", kids=[unprinted(Node("list", kids=inner.kids))])
    return unprinted(block)


def read_powershell(text: str, into: list[Node]) -> None:
    reader = PowerShellReader(text)
    reader.lines = int(isinstance(text, WholeFile))
    reader.statements(into)
