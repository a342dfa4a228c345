"""A shell's variables, on each branch that it may have taken."""

from __future__ import annotations

import posixpath

from common.tables import table
from guard.command import CONDITION, Site
from guard.effects import Mention, Quote
from guard.limits import MAX_NESTING
from guard.shell.words import at_most, count_of, item
from guard.text.values import ITEM, TOKEN, UNKNOWN, UNSET
from guard.trace.trace import Trace
from guard.world.secret_names import is_secret_name

State = dict[str, tuple[str, ...]]


# A state maps each variable to the values that it might have by now. It never changes, so a branch keeps its own, and
# where branches meet, their states are merged. Names in parentheses are facts about the branch, and no variables.

ENDED = "(ended)"  # an `exit`, or a test that is known to fail, stands before this point
PUSHED = "(pushed)"  # the folders that `popd` goes back to
FACTS = "(facts)"  # as a Site has them; only those that hold in both branches survive a merge
ENV_FILE = "(env file)"  # the file from which variables were loaded
USUAL_VARIABLES = table("""
HOME               {home}
USERPROFILE        {home}
TMPDIR             {temp}
TEMP               {temp}
TMP                {temp}
USER               {user}
USERNAME           {user}
SHELL              /bin/sh

IFS                {space}
SYSTEMROOT         C:/Windows
WINDIR             C:/Windows
SYSTEMDRIVE        C:
PROGRAMFILES       C:/Program Files
PROGRAMFILES(X86)  C:/Program Files (x86)
PROGRAMDATA        C:/ProgramData
ALLUSERSPROFILE    C:/ProgramData
APPDATA            {home}/AppData/Roaming
LOCALAPPDATA       {home}/AppData/Local
HOMEDRIVE          {drive}
HOMEPATH           {path}
COMSPEC            cmd
PROFILE            {home}/Documents/PowerShell/profile.ps1
NULL               /dev/null
TRUE               true
FALSE              false
""")


def ended(state: State) -> State:
    return state | {ENDED: ("yes",)}


def knowing(state: State, fact: str) -> State:
    return state | {FACTS: (*state.get(FACTS, ())[-MAX_NESTING:], fact)}


class Variables:
    """The state after the last command, and another for the case that it failed."""

    def __init__(self, trace: Trace, site: Site) -> None:
        self.trace, self.site = trace, site
        self.state: State = {"PWD": (site.cwd,)}
        self.failure: State | None = None  # None where failing makes no difference

    def lookup(self, name: str) -> tuple[str, ...]:
        if name in self.state:
            return self.state[name]
        if name == "#":
            return tuple(map(count_of, self.lookup("@")))
        if name.isdecimal() and name != "0":
            return tuple(item(packed, int(name[:9]) - 1) for packed in self.lookup("@"))
        return (self.inherited(name),)

    def inherited(self, name: str) -> str:
        world = self.trace.world
        if name in USUAL_VARIABLES:
            drive = world.home[:2] if world.home[2:3] == "/" else "/"
            home = {"home": world.home, "drive": drive, "path": world.home.removeprefix(drive)}
            return USUAL_VARIABLES[name].format(space=" ", temp=world.temp, user=posixpath.basename(world.home), **home)
        if is_secret_name(name):
            return TOKEN
        may_be_set = self.site.script or self.site.host or self.trace.journal.has_checked or name in world.environment
        return UNKNOWN if may_be_set or not name.isidentifier() else UNSET

    def set(self, name: str, *values: str) -> None:
        self.trace.work.spend(len(self.state))
        self.state = self.state | {name: at_most(values)}

    def assign(self, word: str) -> str:
        """Carry out `name=value` or `name+=value`, and return the name."""
        name, _, value = word.partition("=")
        self.trace.add(Quote(self.site, word) if self.site.script else Mention(self.trace.call, word))
        if name.endswith("+") or value.startswith(ITEM):
            name = name.removesuffix("+")
            self.set(name, *((old + value).removeprefix(ITEM) for old in self.state.get(name, ("",))))
        else:
            self.set(name, type(word)(value))
        return name

    def outcomes(self) -> tuple[State, State]:
        """The state if the last command succeeded, and if it failed."""
        return self.state, self.failure or self.state

    def resume(self, state: State, failure: State | None = None) -> None:
        self.state, self.failure = state, failure

    def settle(self) -> State:
        """Go on, whether the last command succeeded or not."""
        self.resume(self.merged(*self.outcomes()))
        return self.state

    def forked(self, one: State, other: State) -> tuple[State, State]:
        """In a script, each of two ways that are both open hangs on a condition."""
        if not self.site.script or ENDED in one or ENDED in other:
            return one, other
        number = len(self.trace.effects)
        return knowing(one, f"{CONDITION}{number}"), knowing(other, f"{CONDITION}not {number}")

    def merged(self, first: State, *others: State) -> State:
        for other in others:
            if ENDED in first:
                first = other
            elif other is not first and ENDED not in other:
                self.trace.work.spend(10 * len(first))
                facts = first.get(FACTS, ())
                differing = {name for name, _ in first.items() ^ other.items()}
                first = first | {name: at_most(self.held(name, first) + self.held(name, other)) for name in differing}
                first[FACTS] = tuple(set(facts).intersection(other.get(FACTS, ())))
        return first

    def held(self, name: str, state: State) -> tuple[str, ...]:
        """A variable that only another branch sets is empty in this one, unless it is inherited or in a script."""
        if name in state:
            return state[name]
        is_inherited = name in USUAL_VARIABLES or name in self.trace.world.environment
        if is_inherited or (self.site.script and name.isidentifier()):
            return (self.inherited(name),)
        return ("",)
