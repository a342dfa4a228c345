"""Reads bash into nodes."""

from __future__ import annotations

import re
from collections.abc import Callable

from common.tables import names
from guard.syntax.nodes import Node, Reader, unsplit
from guard.text.names import has_any
from guard.text.values import ITEM, unescape

BLANKS = r"(?:[ \t\r]|\\\n)*(?:#[^\n]*)?"  # and a comment
BARE = r"[^ \t\r\n|&;()<>'\"\\$`]*"
PART = r"[^'\"\\$`()[\]}]*"
OPERATOR_OR_WORD = r";;&|;;|;&|&&|&>|\|\||\|&|[|;&()\n]|[^ \t\r\n|&;()<>]{0,20}"
REDIRECTION = r"(?:\{\w+\}|[0-9]*)(?:<<<|<<-|<<|<>|<&|>&|>>|>\||[<>](?!\())|&>>?"  # after its stream's number or name
NO_PARAMETERS = r"[ \t]*\([ \t]*\)"
PREFIX = r"""(?x) time(?:\ +-p)?(?=\ *[({!]|\ +(?:for|while|until|if|case)\b) | coproc(?:\ +\w+(?=\ +(?:[{(]|while\ )))?
    | repeat\ +[\w$]+(?=\ +[{(])"""
QUALIFIERS = r"""(?x) \( (?:\#q)? (?: [-^,/.@=*%NDFMTUGnrwx] | [oO][nLlamcdN] | [amcLY][Mwhmsdkg]?[-+]?\d+
    | \[[-\d,]+\] )+ \) (?![^\s;&|)])"""
DECLARATIONS = names("export declare typeset local readonly")  # their arguments are read as assignments
OPENERS = names("( { [[ if while until for select case function")
CLOSERS = names("then elif else fi do done esac } ) ;; ;& ;;&")


class ShellReader(Reader):
    """Bash's grammar, a little more lenient than bash, and those forms of zsh that mean nothing else in it.

    Commands:  list, chain, not, pipe, subshell, if, case, for, while, function, simple, words (only expanded)
    Words:     plain, word and assignment, whose parts are
               bare, quoted, double, variable, substitution, process, array, opaque (arithmetic and the like)
    """

    def __init__(self, text: str, depth: int = 0) -> None:
        super().__init__(text.replace("\r\n", "\n"), depth)
        self.heredocs: list[tuple[Node, str, bool]] = []
        self.not_arithmetic: set[int] = set()
        self.token_at, self.next_token = -1, ""

    # ---- Commands

    def token(self) -> str:
        """The operator or reserved word that comes next, if one does. Only blanks and a comment are consumed."""
        if self.at != self.token_at:
            self.at += len(self.ahead(BLANKS))
            self.token_at = self.at
            self.next_token = self.ahead(OPERATOR_OR_WORD)
        return self.next_token

    def token_after_newlines(self) -> str:
        while (token := self.token()) == "\n":
            self.at += 1
            self.read_heredocs()
        return token

    def statements(self, into: list[Node], *closers: str) -> str:
        """Read up to one of the closers, and return it; with none, read to the end."""
        while (token := self.token_after_newlines()) not in closers:
            if self.at >= len(self.text) and not closers:
                return ""
            node = self.chain()
            token = self.token()
            into.append(Node("subshell", "&", [node]) if token == "&" else node)
            self.at += token in (";", "&")
        self.at += len(token)
        return token

    def block(self, kind: str, *closers: str) -> Node:
        node = Node(kind)
        node.text = self.statements(node.kids, *closers)
        return node

    def chain(self) -> Node:
        links = [self.pipeline()]
        while (token := self.token()) in ("&&", "||"):
            self.at += 2
            self.token_after_newlines()
            links.append(Node(token, kids=[self.pipeline()]))
        return Node("chain", kids=links) if links[1:] else links[0]

    def pipeline(self) -> Node:
        if self.token() == "!" and self.skip("!"):
            return Node("list") if self.peek() in "\n;" else Node("not", kids=[self.nested(self.pipeline)])
        stages = [self.command()]
        while (token := self.token()) in ("|", "|&"):
            self.at += len(token)
            self.token_after_newlines()
            stages.append(self.command())
        return Node("pipe", kids=stages) if stages[1:] else stages[0]

    def command(self) -> Node:
        token = self.token()
        if token in ("time", "coproc", "repeat") and self.take(PREFIX):
            return self.nested(self.pipeline)
        if token in CLOSERS:
            self.fail(f"unexpected {token}")
        if token not in OPENERS:
            return self.simple()
        node = self.nested(lambda: self.compound(token))
        while self.token() != "\n" and (redirect := self.redirect()):
            node.redirects.append(redirect)
        return node

    def compound(self, opener: str) -> Node:
        if arithmetic := self.arithmetic():
            return Node("words", kids=[Node("word", kids=[arithmetic])])
        self.at += len(opener)
        readers: dict[str, Callable[[], Node]] = {
            "(": lambda: self.block("subshell", ")"),
            "{": lambda: self.block("list", "}"),
            "[[": self.test,
            "if": self.branches,
            "while": lambda: self.repetition("list"),
            "until": lambda: self.repetition("not"),
            "for": self.loop,
            "select": self.loop,
            "case": self.case,
            "function": lambda: self.function(self.required_word().text),
        }
        return readers[opener]()

    def repetition(self, sense: str) -> Node:
        return Node("while", kids=[Node(sense, kids=[self.block("list", "do")]), self.block("list", "done")])

    def branches(self) -> Node:
        """Each `elif` is an `if` inside the `else` before it."""
        first = node = Node("if")
        while True:
            node.kids += (self.block("list", "then"), self.block("list", "elif", "else", "fi"))
            if node.kids[1].text != "elif":
                break
            node.kids.append(Node("if"))
            node = node.kids[2]
        node.kids.append(self.block("list", "fi") if node.kids[1].text == "else" else Node("list"))
        return first

    def function(self, name: str) -> Node:
        self.take(NO_PARAMETERS)
        self.token_after_newlines()
        return Node("function", name, [self.nested(self.command)])

    def test(self) -> Node:
        """`[[` is `[` with words that are never split."""
        words = [Node("plain", "[[")]
        while not self.take(r"\]\](?![^\s;&|)<>])"):
            if operator := self.take(r"[|&;()]|[<>](?!\()"):
                words.append(Node("plain", operator))
            elif not self.take(r"\s+(?:#[^\n]*)?|\\\n"):
                words.append(unsplit(self.word() or self.fail("expected ]]")))
        return Node("simple", kids=words)

    def case(self) -> Node:
        """The kids are the subject and the arms. An arm has a body, then its patterns."""
        node = Node("case", kids=[unsplit(self.required_word())])
        self.token_after_newlines()
        self.expect("in")
        closer = ""
        while closer != "esac" and not (self.token_after_newlines() == "esac" and self.skip("esac")):
            self.skip("(")
            patterns = [self.required_word()]
            while self.token() == "|" and self.skip("|"):
                patterns.append(self.required_word())
            self.expect(")")
            body = self.block("list", ";;", ";&", ";;&", "esac")
            closer = body.text
            node.kids.append(Node("arm", closer, [body, *patterns]))
        return node

    def loop(self) -> Node:
        self.token()
        arithmetic = self.arithmetic()
        name = "" if arithmetic else self.required_word().text
        items = [Node("word", kids=[arithmetic or Node("variable", "@")])]
        if self.token_after_newlines() == "in" and self.skip("in"):
            items = self.words()
        self.skip(";")
        opener = self.token_after_newlines()
        self.expect("{" if opener == "{" else "do")
        return Node("for", name, [self.block("list", "}" if opener == "{" else "done"), *items])

    def simple(self) -> Node:
        node = Node("simple")
        node.line = self.line()
        start = end = self.at
        program = ""
        while part := self.part_of_command(program):
            if part.kind == "redirect":
                node.redirects.append(part)
            else:
                node.kids.append(part)
                program = program or part.text
            end = self.at
        node.text = self.text[start:end]
        return self.finished(node)

    def part_of_command(self, program: str) -> Node | None:
        """A redirection, an assignment or a word."""
        self.at += len(self.ahead(BLANKS))
        char = self.peek()
        if char in "\n;|)":
            return None
        if char in "0123456789<>&{" and (redirect := self.redirect()):
            return redirect
        if not program:
            return self.assignment() or self.word()
        if program in DECLARATIONS and (assignment := self.assignment()):
            return Node("word", kids=assignment.kids)
        return self.word()

    def finished(self, command: Node) -> Node:
        """One word before `()` was no command, but a function's name."""
        if self.peek() == "(" and len(command.kids) == 1 and self.ahead(NO_PARAMETERS):
            return self.function(command.kids[0].text)
        if self.peek() == "(" or not (command.kids or command.redirects):
            self.fail("expected a command")
        return command

    def redirect(self) -> Node | None:
        operator = self.take(REDIRECTION)
        if not operator:
            return None
        self.skip("! ")  # zsh's `>!` is `>|`
        node = Node("redirect", operator, [self.required_word()])
        if operator.endswith(("<<", "<<-")) and not operator.endswith("<<<"):
            typed = node.kids[0].text
            delimiter = typed.replace("'", "").replace('"', "").replace("\\", "")
            self.heredocs.append((node, delimiter, delimiter != typed))
            node.kids = [Node("plain")]
        return node

    def read_heredocs(self) -> None:
        for node, delimiter, quoted in self.heredocs:
            body = self.heredoc_body(delimiter, "\t*" if node.text.endswith("-") else "")
            parts = [Node("quoted", body)] if quoted else ShellReader(body, self.depth).parts("", quoted=True)
            node.kids = [Node("word", kids=[Node("double", kids=parts)])]
        self.heredocs = []

    def heredoc_body(self, delimiter: str, indent: str) -> str:
        """Up to the delimiter on a line of its own or, in a substitution, before the closing parenthesis."""
        after = r"$\n?|(?=\))" if self.depth else r"$\n?"
        end = re.compile(rf"(?m)^{indent}{re.escape(delimiter)}(?:{after})").search(self.text, self.at)
        body = self.take_to(end.start() if end else len(self.text))
        self.at += len(end[0]) if end else 0
        return body

    # ---- Words

    def words(self) -> list[Node]:
        words = []
        while self.token() != "\n" and (word := self.word()):
            words.append(word)
        return words

    def required_word(self) -> Node:
        self.token()
        return self.word() or self.fail("expected a word")

    def assignment(self) -> Node | None:
        if "=" not in self.peek(300) or not (name := self.take(r"[a-zA-Z_]\w*(?=(?:\[\S{0,200}\])?\+?=)")):
            return None
        index = [Node("opaque", kids=self.parts("]", "["))] if self.skip("[") else []
        operator = "+" * self.skip("+") + "=" * self.skip("=")
        parts = [Node("quoted", name + operator + ITEM * len(index)), *index]
        if self.skip("("):
            parts.append(Node("array"))
            while self.token_after_newlines() != ")":
                parts[-1].kids.append(self.required_word())
            self.at += 1
        elif value := self.word():
            parts += value.kids or [Node("bare", value.text)]
        return Node("assignment", kids=[Node("double", kids=parts)])

    def word(self) -> Node | None:
        start = self.at
        text = self.take(BARE)
        if self.peek() in " \n;|&)" and not has_any(text, "~*?[{"):
            return Node("plain", text) if text else None
        parts = self.tilde(text)
        while special := self.special_part(parts[-1]):
            parts += (special, Node("bare", self.take(BARE)))
        if self.at == start:
            return None
        return Node("word", self.text[start : self.at], parts)

    def special_part(self, before: Node) -> Node | None:
        if self.peek() in ("'", '"', "\\", "$", "`"):
            return self.quoting(quoted=False)
        if self.skip("<(") or self.skip(">(") or (before.text == "=" and self.skip("(")):  # the last is zsh's
            before.text = "" if before.text == "=" else before.text
            return self.nested(lambda: self.block("process", ")"))
        if not before.text or self.peek() != "(" or self.ahead(NO_PARAMETERS):
            return None
        return self.parenthesis_in_word(before)

    def parenthesis_in_word(self, before: Node) -> Node:
        if before.text[-1] not in "?+@!" and (qualifiers := self.take(QUALIFIERS)):
            if qualifiers.strip("(#qND)") and before.text.rpartition("/")[2] == "*":  # no longer all that is there
                before.text = before.text[:-1] + "?*"
            return Node("bare")
        # A glob of extglob or zsh: `!(a)` is all but a few names, and the others are some names.
        self.at += 1
        operator = before.text[-1]
        before.text = before.text.rstrip("?*+@!") + "*" * (operator == "!")
        return Node("opaque", operator, self.parts(")", "("))

    def tilde(self, text: str) -> list[Node]:
        found = "~" in text and re.fullmatch(r"(?as)(\w*=|)~([\w.+-]*)(/.*|)", text)
        if not found:
            return [Node("bare", text)]
        setting, user, path = found.groups()
        home = Node("quoted", f"/home/{user}".replace("/home/root", "/root"))
        if variable := {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user):
            home = Node("variable", variable)
        return [Node("bare", setting), Node("double", kids=[home]), Node("bare", path)]

    def parts(self, closer: str, opener: str = "", *, quoted: bool = False) -> list[Node]:
        """Text with expansions in it, up to the closer that balances. With no closer, to the end."""
        kind = "quoted" if quoted else "bare"
        specials = "\\$`" + '"' * bool(closer) + "'" * (not quoted)
        parts = []
        level = 0
        while True:
            parts.append(Node(kind, self.take(PART)))
            char = self.peek()
            if char == closer and not level:
                self.at += len(char)
                return parts
            if not char:
                self.fail(f"expected {closer}")
            if char in specials:
                parts.append(self.quoting(quoted=quoted))
            else:
                level += (char == opener) - (char == closer)
                parts.append(Node(kind, char))
                self.at += 1

    def quoting(self, *, quoted: bool) -> Node:
        """A quote, an escape or an expansion."""
        char = self.peek()
        self.at += 1
        if char == "'":
            return Node("quoted", self.up_to("'", "[^']*"))
        if char == "\\":
            return self.escaped(quoted=quoted)
        if char == '"':
            return self.nested(lambda: Node("double", kids=self.parts('"', quoted=True)))
        if char == "`":
            return self.nested(lambda: self.backticks(quoted=quoted))
        return self.nested(lambda: self.dollar(quoted=quoted))

    def escaped(self, *, quoted: bool) -> Node:
        char = self.peek()
        if not char or (quoted and char not in '$`"\\\n'):
            return Node("quoted", "\\")
        self.at += 1
        return Node("bare") if char == "\n" else Node("quoted", char)

    def backticks(self, *, quoted: bool) -> Node:
        typed = self.up_to("`", r"(?s)[^`\\]*(?:\\.[^`\\]*)*")
        body = re.sub(r'\\([$`\\"])' if quoted else r"\\([$`\\])", r"\1", typed)
        return type(self)(body, self.depth).block("substitution")

    def dollar(self, *, quoted: bool) -> Node:
        if arithmetic := self.arithmetic():
            return arithmetic
        if self.skip("("):
            waiting, self.heredocs = self.heredocs, []  # those of the outer line start after that line
            node = self.block("substitution", ")")
            self.heredocs += waiting
            return node
        if self.skip("{ ") or self.skip("{\n"):
            return self.block("substitution", "}")
        if self.skip("{"):
            return self.parameter(quoted=quoted)
        if self.skip("["):
            return Node("opaque", kids=self.parts("]", "["))
        if not quoted and self.skip("'"):
            return Node("quoted", unescape(self.up_to("'", r"(?s)[^'\\]*(?:\\.[^'\\]*)*")))
        if not quoted and self.peek() == '"':  # as good as a double quote
            return Node("bare")
        name = self.take(r"(?a)[\d@*#?$!-]|\w*")
        return Node("variable", name) if name else Node("quoted", "$")

    def parameter(self, *, quoted: bool) -> Node:
        """`${name[index]<operator>word}`"""
        self.skip("=")  # zsh then splits the value, as bash always does
        name = self.take(r"[#!]?(?:\w+|[@*#?!-]|\$(?=\W))?")
        index = Node("index", kids=self.parts("]", "[") if self.skip("[") else [])
        operator = self.take(r""":[-=?+]|##|%%|[^}'"\\$`]""")
        word = self.parts("}", quoted=quoted and operator[-1:] in ("-", "=", "?", "+"))
        if word[0].kind == "bare":
            word[:1] = self.tilde(word[0].text)
        return Node("variable", name, [index, Node("operator", operator, word)])

    def arithmetic(self) -> Node | None:
        """`((1 + 2))`, as opposed to `((a); b)`."""
        start = self.at
        if start in self.not_arithmetic or not self.skip("(("):
            return None
        parts = self.parts(")", "(")
        if self.skip(")"):
            return Node("opaque", kids=parts)
        self.not_arithmetic.add(start)
        self.at = start
        return None
