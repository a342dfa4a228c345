"""Evaluates nodes into commands, by expanding what is known."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

from guard.command import Command, Script, Site
from guard.effects import Harm, Mention, PastLimit, Skip
from guard.limits import MAX_ALTERNATIVES, LimitError, UnreadableError
from guard.options import parse
from guard.shell.variables import ENDED, FACTS, State, Variables, ended
from guard.shell.words import BREAK, PROTECTION, at_most, choices_among, fields_of, items_at, operate, pack
from guard.syntax.nodes import Node
from guard.syntax.powershell import read_powershell
from guard.syntax.zsh import read_shell
from guard.text.globs import may_fit, surely_fits
from guard.text.values import FETCHED, PIPED, UNKNOWN, UNSET, as_pattern, as_piped, is_known, join
from guard.trace.trace import Trace

Piece = tuple[tuple[str, ...], str]  # the values that part of a word may have, and how far quotes protect it


class Shell(Variables):
    """One shell process. Each `run` notes what a node would do, and returns what it would print.

    Programs start shells and shells run programs. `run_program` carries that call back, and nothing else does.
    """

    def __init__(
        self, trace: Trace, site: Site, run_program: Callable[[Shell, list[str], Site, Command | None], str]
    ) -> None:
        super().__init__(trace, site)
        self.run_program = run_program
        self.exported: frozenset[str] = frozenset()
        self.functions: dict[str, tuple[Node, Script | None]] = {}  # each with the file that defines it
        self.aliases: dict[str, str] = {}
        self.active: set[str] = set()  # the functions and aliases now running
        self.uncalled: dict[str, Node] = {}
        self.shadowed: State = {}  # what the running function gives back when it ends
        self.jumps: dict[str, list[State]] = {"function": [], "loop": []}  # the states at `return` and at `break`
        self.traps: list[tuple[str, Command]] = []
        self.exits_on_error = False

    def child(self, site: Site, variables: dict[str, str], arguments: Sequence[str] = ()) -> Shell:
        """The one way in which a command starts another. The first argument is the name that it runs under."""
        child = Shell(self.trace, site, self.run_program)
        if site.host == self.site.host:
            self.trace.work.spend(10 * (len(self.exported) + len(self.functions)))
            child.state = {name: self.lookup(name) for name in self.exported} | child.state
            child.exported = self.exported
            child.functions = dict(self.functions)
            child.active = set(self.active)
        for name, value in variables.items():
            child.export(name, value)
        if arguments:
            child.state |= {"0": (arguments[0],), "@": (pack(list(arguments[1:])),)}
        return child

    def export(self, name: str, value: str) -> None:
        self.set(name, value)
        self.exported |= {name}

    def run_script(self, text: str, parent: Command, stdin: str = "") -> str:
        """Run a whole text: then come its traps and, if it was typed, the functions that it never called."""
        output = self.run_text(text, parent, stdin)
        while self.traps or self.uncalled:
            self.resume({name: values for name, values in self.settle().items() if name not in (ENDED, "@")})
            if self.traps:
                output += self.run_text(*self.traps.pop())
            else:
                output += self.run(self.uncalled.popitem()[1], "")
        return output

    def run_text(self, text: str, parent: Command, stdin: str = "") -> str:
        return self.run(self.parsed(text, parent, self.site), stdin)

    def parsed(self, text: str, parent: Command, site: Site) -> Node:
        """A shell runs what it has read before it meets a syntax error, so that part is judged too."""
        node = Node("list")
        read = read_powershell if site.windows else read_shell
        self.trace.work.spend(len(text))
        try:
            read(text, node.kids)
        except UnreadableError as error:
            if site.script and isinstance(error, LimitError):
                self.trace.add(PastLimit(site.script, f"it has {error}"))
            elif site.script:
                self.trace.add(Skip(parent, site.script.path, str(error)))
            else:
                self.trace.give_up(parent, str(error))
        return node

    def run(self, node: Node, stdin: str) -> str:
        run_node: Callable[[Node, str], str] = getattr(self, f"run_{node.kind}")
        if node.kind == "simple" or not node.redirects:
            return run_node(node, stdin)
        redirections = Redirections(self, node, self.site.but(cwd=self.lookup("PWD")[0], facts=self.facts()))
        command = Command([], redirections.site)
        return redirections.send(command, run_node(node, redirections.receive(command, stdin)))

    def run_list(self, node: Node, stdin: str) -> str:
        output = []
        stops_here = False
        for statement in node.kids:
            if stops_here:
                self.resume(self.state)
            self.settle()
            output.append(self.run(statement, stdin))
            stops_here = self.exits_on_error and statement.kind == "simple"
        return "".join(output)

    def run_subshell(self, node: Node, stdin: str) -> str:
        before = self.state
        output = self.run_list(node, stdin)
        self.resume(before)
        return output

    def run_not(self, node: Node, stdin: str) -> str:
        output = self.run(node.kids[0], stdin)
        success, failure = self.outcomes()
        self.resume(failure, success)
        return output

    def run_pipe(self, node: Node, stdin: str) -> str:
        before = self.state
        for stage in node.kids[:-1]:
            stdin = as_piped(self.run(stage, stdin))
            self.resume(before)
        output = self.run(node.kids[-1], stdin)
        if not self.site.windows:  # zsh runs the last stage in this shell, and bash in a new one
            self.resume(self.merged(self.settle(), before))
        return output

    def run_chain(self, node: Node, stdin: str) -> str:
        output = [self.run(node.kids[0], stdin)]
        for link in node.kids[1:]:
            success, failure = self.outcomes()
            if link.kind == "&&":
                output.append(self.run_from(success, link.kids[0], stdin))
                self.failure = self.merged(self.outcomes()[1], failure)
            else:
                output.append(self.run_from(self.forked(failure, success)[0], link.kids[0], stdin))
                self.resume(self.merged(self.state, success), self.outcomes()[1])
        return "".join(output)

    def run_from(self, state: State, node: Node, stdin: str) -> str:
        self.resume(state)
        return self.run(node, stdin)

    def run_if(self, node: Node, stdin: str) -> str:
        """The kids are a condition, what follows `then`, and what follows `else`."""
        output = self.run(node.kids[0], stdin)
        ends = []
        for state, branch in zip(self.forked(*self.outcomes()), node.kids[1:]):
            output += self.run_from(state, branch, stdin)
            ends.append(self.settle())
        self.resume(self.merged(*ends))
        return output

    def run_case(self, node: Node, stdin: str) -> str:
        subjects = self.alternatives(node.kids[0])
        start = self.state
        if subjects[1:] or not is_known(subjects[0]):
            start = self.forked(start, start)[0]
        facts = {FACTS: self.state.get(FACTS, ())}
        output = []
        ends = []
        falls_through = False
        for arm in node.kids[1:]:
            patterns = list(itertools.chain.from_iterable(map(self.alternatives, arm.kids[1:])))
            may_match = falls_through or any(itertools.starmap(may_fit, itertools.product(patterns, subjects)))
            output.append(self.run_from(start if may_match else ended(start), arm.kids[0], stdin))
            ends.append(self.settle())
            falls_through = may_match and arm.text == ";&"
            if arm.text != ";;&":
                subjects = [one for one in subjects if not surely_fits(patterns, one)]
        self.resume(self.merged(start if subjects else ended(start), *ends) | facts)
        return "".join(output)

    def run_for(self, node: Node, stdin: str) -> str:
        items = [one for words in self.expand(node.kids[1:]) for one in words] or [UNKNOWN]
        output = []
        for one in dict.fromkeys(items):
            self.set(node.text, one)
            output.append(self.run_until_jump("loop", node.kids[0], stdin))
        return "".join(output)

    def run_while(self, node: Node, stdin: str) -> str:
        """The body runs once, and again as long as the condition is known to hold, as when options are shifted."""
        condition, body = node.kids
        output = ""
        for _ in range(MAX_ALTERNATIVES):
            before = self.state
            output += self.run(condition, stdin)
            success, failure = self.forked(*self.outcomes())
            self.resume(success)
            output += self.run_until_jump("loop", body, stdin)
            self.resume(self.merged(self.state, failure))
            if ENDED not in failure or self.state == before:
                break
        return output

    def run_until_jump(self, kind: str, body: Node, stdin: str) -> str:
        """Run a loop's or a function's body, which `break` or `return` may leave early."""
        outer = self.jumps[kind]
        self.jumps[kind] = []
        output = self.run(body, stdin)
        self.resume(self.merged(self.settle(), *self.jumps[kind]))
        self.jumps[kind] = outer
        return output

    def run_at(self, site: Site, body: Node, stdin: str) -> str:
        """Run a function or a sourced file."""
        outer = self.site
        self.site = site
        try:
            return self.run_until_jump("function", body, stdin)
        finally:
            self.site = outer

    def run_function(self, node: Node, _stdin: str) -> str:
        """A definition."""
        definition = (node.kids[0], self.site.script)
        if self.functions.get(node.text) != definition and not self.site.script:
            self.uncalled[node.text] = node.kids[0]
        self.functions[node.text] = definition
        if is_fork_bomb(node):
            self.trace.add(Harm(self.trace.call, "disk-write"))
        return ""

    def run_words(self, node: Node, _stdin: str) -> str:
        """Words that are expanded, and no command."""
        self.expand(node.kids)
        return ""

    def run_simple(self, node: Node, stdin: str) -> str:
        """What was typed is judged even where it can't be reached. A script's other branches are not."""
        if self.site.script and ENDED in self.state:
            return ""
        if self.site.windows and stdin:
            self.set("_", *map(as_pattern, stdin.strip().split("\n")))
        assignments = [kid for kid in node.kids if kid.kind == "assignment"]
        readings = self.expand(node.kids[len(assignments) :])
        before = self.state
        assigned = {name for assignment in assignments for name in self.run_assignment(assignment)}
        if not assigned or not readings[0]:
            return self.run_readings(readings, node, stdin)
        # Assignments before a command are exported to it, and last only as long as it does.
        passing = assigned - self.exported
        self.exported |= passing
        output = self.run_readings(readings, node, stdin)
        self.exported -= passing
        self.resume(*(with_earlier(state, before, assigned) for state in self.outcomes()))
        return output

    def run_assignment(self, node: Node) -> Iterator[str]:
        words = self.alternatives(node)
        before = self.state
        ends = []
        for word in words:
            self.resume(before)
            yield self.assign(word)
            ends.append(self.state)
        self.resume(self.merged(*ends))

    def run_readings(self, readings: list[list[str]], node: Node, stdin: str) -> str:
        """Run each reading of a command, in each directory where the shell might be."""
        before = self.state
        here = {"typed": node.text, "line": node.line or self.site.line, "facts": self.facts()}
        output = ""
        outcomes = []
        for words, cwd in itertools.product(readings, self.lookup("PWD")):
            self.resume(before)
            site = self.site.but(cwd=cwd, stdin=stdin, **here)
            output += Redirections(self, node, site).around(words) if node.redirects else self.call(words, site)
            outcomes.append(self.outcomes())
        if len(outcomes) > 1:
            self.resume(*(self.merged(*states) for states in zip(*outcomes)))
        return output

    def facts(self) -> tuple[str, ...]:
        return self.site.facts + self.state.get(FACTS, ())

    def call(self, words: list[str], site: Site) -> str:
        """Run an alias, a function or a program."""
        self.trace.commands.spend()
        self.trace.work.spend(sum(map(len, words)) + len(site.stdin) // 16)
        if site.script:
            self.trace.script_commands.spend()
        if not words:
            return site.stdin  # `$(< file)`
        name = words[0]
        if name in self.active or not (name in self.aliases or name in self.functions):
            return self.run_program(self, words, site.but(exported=self.exported), None)
        self.active.add(name)
        if name in self.aliases:
            output = self.run_text(f"{self.aliases[name]} {join(words[1:])}", Command(words, site), site.stdin)
        else:
            output = self.call_function(name, words[1:], site.stdin)
        self.active.discard(name)
        return output

    def call_function(self, name: str, arguments: list[str], stdin: str) -> str:
        self.uncalled.pop(name, None)
        outer = self.shadowed
        self.shadowed = {"@": self.lookup("@")}
        self.set("@", pack(arguments))
        body, script = self.functions[name]
        output = self.run_at(self.site.but(script=script), body, stdin)
        self.resume(self.state | self.shadowed)
        self.shadowed = outer
        return output

    # ---- Expanding

    def expand(self, words: list[Node]) -> list[list[str]]:
        """Each list of fields that the words might become."""
        pieces = [word.text if word.kind == "plain" else self.pieces(word.kids, quoted=False) for word in words]
        several = {values for word in pieces if isinstance(word, list) for values, _ in word if values[1:]}
        return [self.reading(pieces, chosen) for chosen in choices_among(sorted(several))]

    def reading(self, words: list[str | list[Piece]], chosen: dict[tuple[str, ...], str]) -> list[str]:
        fields = []
        for word in words:
            if isinstance(word, str):
                fields.append(word)
            else:
                fields += fields_of([(chosen.get(values, values[0]), kind) for values, kind in word], self.trace)
        return fields

    def alternatives(self, word: Node) -> list[str]:
        return [fields[0] if len(fields) == 1 else " ".join(fields) for fields in self.expand([word])]

    def pieces(self, parts: list[Node], *, quoted: bool) -> list[Piece]:
        """The values that each part may have, and how far it is protected from splitting and globbing."""
        pieces: list[Piece] = []
        for part in parts:
            if part.kind == "double":
                pieces += self.pieces(part.kids, quoted=True)
            else:
                pieces.append((self.values_of(part), "quoted" if quoted else PROTECTION.get(part.kind, "quoted")))
        return pieces

    def values_of(self, part: Node) -> tuple[str, ...]:
        if part.kind in ("bare", "quoted"):
            return (part.text,)
        if part.kind == "variable":
            return self.variable(part)
        if part.kind == "array":
            return tuple(map(pack, self.expand(part.kids)))
        if part.kind == "lines":
            return (self.capture(self.run_list, part).replace("\n", BREAK),)
        if part.kind == "opaque":
            self.pieces(part.kids, quoted=True)
            return ("" if part.text == "!" else UNKNOWN,)
        if part.kind == "process":
            return (self.trace.pipe_holding(self.capture(self.run_subshell, part)),)
        return (self.capture(self.run_subshell, part),)

    def capture(self, run: Callable[[Node, str], str], node: Node) -> str:
        outer = self.site
        self.site = outer.but(captured=True)
        try:
            output = run(node, "")
        finally:
            self.site = outer
        return output.rstrip("\n").replace(PIPED, UNKNOWN)

    def variable(self, part: Node) -> tuple[str, ...]:
        name = part.text.replace("*", "@")
        index, operator = part.kids or (Node("index"), Node("operator"))
        position = "".join(values[0] for values, _ in self.pieces(index.kids, quoted=True))
        values = items_at(self.lookup(name), "@" if name == "@" else position)
        return self.operated(name, values, operator) if operator.text else values

    def operated(self, name: str, values: tuple[str, ...], operator: Node) -> tuple[str, ...]:
        words = self.alternatives(Node("word", kids=[Node("double", kids=operator.kids)]))
        is_inherited = name.isidentifier() and name not in self.state and values[0] in (UNKNOWN, UNSET)
        if operator.text[-1] in "-=" and is_inherited:
            values = (self.trace.world.environment.get(name, ""),)  # a command's variables die with its shell
        results = at_most(one for value in values for word in words for one in operate(value, operator.text, word))
        if operator.text[-1] == "=":
            self.set(name, *results)
        if operator.text == ":?" and results == ("",):  # the shell stops here
            self.resume(ended(self.state))
            return (UNKNOWN,)
        return results


class Redirections:
    """What `<`, `>` and their kin do to one command."""

    def __init__(self, shell: Shell, node: Node, site: Site) -> None:
        self.shell = shell
        self.trace = shell.trace
        self.site = site
        self.targets = [(one.text, word) for one in node.redirects for word in shell.alternatives(one.kids[0])]

    def around(self, words: list[str]) -> str:
        command = parse(words, self.site)[0]
        stdin = self.receive(command, self.site.stdin)
        return self.send(command, self.shell.call(words, self.site.but(stdin=stdin)))

    def receive(self, command: Command, stdin: str) -> str:
        """The command's input."""
        given = []
        for operator, word in self.targets:
            if "<<" in operator:
                given.append(word + "\n")
                continue
            self.trace.add(Mention(command, word))
            if word.startswith(SOCKETS) and operator.endswith(("<", "<>", ">&")):
                given.append(FETCHED)
            elif operator.endswith("<"):
                given.append(self.trace.read(command, word))
            elif operator.endswith("<&"):
                given.append(PIPED + "\n")
        return "\n".join(given) if given else stdin

    def send(self, command: Command, output: str) -> str:
        """What is left of the command's output."""
        left = output
        for operator, word in self.targets:
            stream, writes, _ = operator.partition(">")
            if not writes:
                continue
            text = ""
            if stream in ("", "1", "&"):
                text, left = output, ""
            if is_stream(operator, word):
                self.trace.show(text)
            else:
                self.trace.write(command, word, text, "append" if operator.endswith((">>", "<>")) else "replace")
        return left


SOCKETS = ("/dev/tcp/", "/dev/udp/")


def is_stream(operator: str, word: str) -> bool:
    return word.startswith(SOCKETS) or (operator.endswith(">&") and (word.isdigit() or word == "-"))


def with_earlier(state: State, earlier: State, variables: set[str]) -> State:
    """The state with these variables as they were."""
    kept = {name: values for name, values in state.items() if name not in variables}
    return kept | {name: earlier[name] for name in variables & earlier.keys()}


def is_fork_bomb(function: Node) -> bool:
    """The function starts itself in a new process, and no condition stands in the way."""
    waiting = [(function.kids[0], False)]
    while waiting:
        node, forked = waiting.pop()
        if node.kind == "simple" and forked and node.kids and node.kids[0].text == function.text:
            return True
        if node.kind in ("list", "subshell", "pipe"):
            waiting += ((kid, forked or node.kind == "pipe" or node.text == "&") for kid in node.kids)
    return False
