"""Reads into nodes what only zsh can."""

from __future__ import annotations

from guard.limits import UnreadableError
from guard.syntax.bash import ShellReader
from guard.syntax.nodes import Node
from guard.text.values import WholeFile


class ZshReader(ShellReader):
    """For what bash can't read: `}` needs no `;` before it, and conditions and loops have short forms."""

    def chain(self) -> Node:
        node = super().chain()
        if self.skip("&|") or self.skip("&!"):
            return Node("subshell", "&", [node])
        return node

    def command(self) -> Node:
        if self.token() == "foreach" and self.skip("foreach"):
            return self.nested(lambda: self.loop("end"))
        if self.token() == "repeat" and self.take(r"repeat +[\w$]+"):
            return self.nested(self.body)
        node = super().command()
        if self.token() == "always" and self.skip("always"):
            return Node("list", kids=[node, self.nested(self.command)])
        return node

    def condition(self, closer: str) -> Node:
        """Its text is the closer, or nothing where the short form's body follows at once."""
        self.token_after_newlines()
        node = Node("list", kids=[self.chain()])
        if self.token() in (";", "\n", closer):
            self.skip(";")
            node.text = self.statements(node.kids, closer)
        return node

    def branches(self) -> Node:
        condition = self.condition("then")
        if not condition.text:
            return Node("if", kids=[condition, self.chain(), self.short_else()])
        body = self.block("list", "elif", "else", "fi")
        if body.text == "elif":
            return Node("if", kids=[condition, body, self.nested(self.branches)])
        return Node("if", kids=[condition, body, self.block("list", "fi") if body.text == "else" else Node("list")])

    def short_else(self) -> Node:
        if self.token() == "elif" and self.skip("elif"):
            return self.nested(self.branches)
        if self.token() == "else" and self.skip("else"):
            return self.command()
        return Node("list")

    def repetition(self, sense: str) -> Node:
        condition = self.condition("do")
        return Node(
            "while",
            kids=[Node(sense, kids=[condition]), self.block("list", "done") if condition.text else self.chain()],
        )

    def loop(self, closer: str = "") -> Node:
        """Of several names, the first takes every item, and the others are not known."""
        self.token()
        arithmetic = self.arithmetic()
        variables = self.take(r"(?:(?!(?:in|do)\b)\w+[ \t]*)*").split()
        items = [Node("word", kids=[arithmetic or Node("variable", "@")])]
        if self.token_after_newlines() == "in" and self.skip("in"):
            items = self.words()
        elif self.skip("("):
            items = self.words()
            self.expect(")")
        return Node("for", "".join(variables[:1]), [self.body(closer), *items])

    def body(self, closer: str = "") -> Node:
        self.token()
        self.skip(";")
        if self.token_after_newlines() == "do" and self.skip("do"):
            return self.block("list", "done")
        return self.block("list", closer) if closer else self.chain()

    def word(self) -> Node | None:
        return None if self.peek() == "}" and self.token() == "}" else super().word()


def read_shell(text: str, into: list[Node]) -> None:
    """As bash reads it, or else as zsh does. If neither can, what bash has read stays, and its error counts."""
    bash, zsh = ShellReader(text), ZshReader(text)
    bash.lines = zsh.lines = int(isinstance(text, WholeFile))
    try:
        bash.statements(into)
    except UnreadableError as error:
        if bash.steps.left < 0:
            raise
        try:
            into[:] = zsh.block("list").kids
        except UnreadableError:
            raise error from None
