"""Takes each row out of the catalogue in turn. Some command in tests/guard/commands/ must then be judged wrongly,
or else one of the tests that need a policy or a repository of their own must fail.

Usage: python3 -m tests.mutate.catalogue [PROGRAM...]

Rows that only list options with no meaning (`flags`, `takes`, `neutral`) are left in: an unlisted option is read both
ways, so they make the guard more exact, and no stricter.
"""

import collections
import re
import sys
import unittest
from unittest import mock

from tests.support import TOPICS, load, rows, rules_of, shared_repo, tool_for

guard = load("guard")
LINES = guard.CATALOGUE.split("\n")
EXAMPLES = [(command, tool_for(path), rules) for path in TOPICS for command, rules in rows(path.read_text("utf-8"))]
SCENES = [
    f"tests.guard.test_{name}"
    for name in "policy.Rules modes hooks_in_git stakes_git stakes_history starts tasks".split()
]


def use_catalogue(lines):
    guard.CATALOGUE = "\n".join(lines)
    guard.catalogue.cache_clear()
    guard.program_named.cache_clear()


def is_right(example):
    """An example is a row of a table, or a test with a scene of its own."""
    if isinstance(example, str):
        return unittest.defaultTestLoader.loadTestsFromName(example).run(unittest.TestResult()).wasSuccessful()
    command, tool, rules = example
    try:
        return set(rules_of(shared_repo().judge(command, tool))) == rules
    except Exception:
        return False


def test_ids(suite):
    for test in suite:
        yield from test_ids(test) if isinstance(test, unittest.TestSuite) else [test.id()]


def examples_by_record():
    """The examples that read each record, which spares the others a run."""
    users = collections.defaultdict(list)
    for example in [*EXAMPLES, *test_ids(unittest.defaultTestLoader.loadTestsFromNames(SCENES))]:
        guard.program_named.cache_clear()
        with mock.patch.object(guard, "body_of", wraps=guard.body_of) as body_of:
            assert is_right(example), f"this example fails as it is: {example}"
        for heading in {call.args[0].partition(":\0")[0] for call in body_of.call_args_list}:
            users[heading].append(example)
    return users


def meanings():
    """The number of each line that is a row with a meaning, and the heading of its record."""
    for number, line in enumerate(LINES):
        if re.match(r"[^ #]", line):
            heading = line.removesuffix(":")
        elif re.match(r" +(?!flags |takes |neutral )[^ #]", line) and not opens_a_subcommand(number):
            yield number, heading


def opens_a_subcommand(number):
    indent = len(LINES[number]) - len(LINES[number].lstrip())
    return LINES[number + 1].startswith(" " * (indent + 1))


def unnoticed(programs):
    chosen = [one for one in meanings() if not programs or programs & set(re.split(r"[ |]", one[1]))]
    if not chosen:
        sys.exit(f"no record is named {' or '.join(programs)}; did you run make scripts?")
    users = examples_by_record()
    survivors = []
    for number, heading in chosen:
        use_catalogue([*LINES[:number], re.sub(r"\S.*", "# gone", LINES[number]), *LINES[number + 1 :]])
        if all(map(is_right, users[heading])):
            survivors.append(f"{heading[:40]}: {LINES[number].strip()}")
    return survivors, len(chosen)


if __name__ == "__main__":
    survivors, count = unnoticed(set(sys.argv[1:]))
    for row in survivors:
        print(f"no example needs {row}")
    print(f"{count - len(survivors)} of {count} rows of the catalogue have an example that fails without them")
    sys.exit(bool(survivors))
