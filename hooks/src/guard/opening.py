"""PreToolUse hook: deny a tool call, ask about it, advise on it, or stay silent. Fails closed.

    event -> commands -> effects -> what is at stake -> rules -> strictest decision -> JSON

A decision is one JSON object and exit 0. No opinion is no output. A failure is one line on stderr and exit 2.
Never exit 1, which lets the call run. Never JSON with exit 2, and nothing else on stdout. Never `allow` or `defer`.
Nothing of the project's is ever run. Teams put their own rules in policy.json. For people, see `guard.py --help`.

    section                    its job                                         uses, beside 1
    1  Contract and types      values, commands, effects, globs
    2  The hook and deciding   event in, decision out                          3 4 5 6 10
    3  Tools to effects        what one tool call would do                     4 6 7 8 9
    4  Rules                   which effects meet which rule                   6
    5  Policy                  policy.json, and a team's own rules             4 6 8 9
    6  The world               files, git, the environment and the clock       10
    7  Readers                 shell, PowerShell, SQL and other code           12
    8  Shell evaluation        nodes to commands                               6 7 9
    9  Programs                commands to effects, by the catalogue           6 7 8 12
    10 Log                     the plumbing that other scripts have too
    11 Command line            explain, rules, check, replay, approve          all
    12 Catalogue               all that is known of each program, as data
"""

from __future__ import annotations  # needs Python 3.9 or later

import gc
import sys

if too_old := sys.version_info < (3, 9):  # needs Python 3.9 or later; 3.7 shows this line as its error
    print("guard.py needs Python 3.9 or later: a person must put one first on PATH", file=sys.stderr)
    sys.exit(2 if __name__ == "__main__" else 3)  # the wiring tries the next interpreter, and then exits 2

gc.disable()  # a hook makes no garbage before it exits, and looking for some would take a twentieth of the call
