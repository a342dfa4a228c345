"""The catalogue is text, so no type checker reads it. These tests do."""

import collections
import re
import unittest

from tests.support import HOOKS, load

guard = load("guard")
CODE = (HOOKS / "guard.py").read_text("utf-8")
FACTS = set(guard.table(guard.FACT_KEYS))
ASKED_FOR = set(re.findall(r'(?:means|says|setting)\("([\w-]+)"\)', CODE))


def programs(program):
    yield program
    for entry in program.subrecords:
        yield from programs(guard.Program(program.name, guard.body_of(entry), program))


RECORDS = [guard.Program(heading, guard.body_of(entry)) for heading, entry in guard.catalogue().items()]
PROGRAMS = [program for record in RECORDS for program in programs(record)]
ROWS = [(program.name, row) for program in PROGRAMS for row in program.rows]


class Catalogue(unittest.TestCase):
    def test_each_key_is_described(self):
        known = FACTS | guard.BUILT_IN.keys()
        self.assertEqual([f"{name}: no key {row.key!r} in keys.py" for name, row in ROWS if row.key not in known], [])

    def test_each_key_that_is_described_is_in_a_row(self):
        used = {row.key for _, row in ROWS} | {role for program in PROGRAMS for role in program.roles.values()}
        self.assertEqual({*FACTS, *guard.SWITCH_ROLES, *guard.VALUE_ROLES} - used, {"like"})

    def test_each_level_is_indented_by_four_spaces(self):
        self.assertEqual(re.findall(r"(?m)^(?:    )* {1,3}\S.*", guard.CATALOGUE), [])

    def test_the_code_asks_for_each_fact_and_for_no_other(self):
        self.assertEqual(ASKED_FOR | {"like"}, FACTS)

    def test_each_handler_exists_and_is_used(self):
        named = {word for _, row in ROWS if row.key in ("handler", "also") for word in row.words}
        self.assertEqual(named, guard.HANDLERS.keys())

    def test_each_role_of_an_operand_is_known(self):
        known = (
            "name script read mention archive write append edit create folder mode delete delete-tree wipe move device"
        )
        self.assertEqual({word for _, row in ROWS if row.key == "operands" for word in row.words}, set(known.split()))

    def test_a_list_of_options_has_no_condition(self):
        self.assertEqual([(one.name, name) for one in PROGRAMS for name in one.roles if name[0] != "-"], [])

    def test_a_form_is_in_lower_case_but_for_its_options(self):
        terms = [(name, term) for name, row in ROWS for term in row.form if term[0] not in "-!@"]
        self.assertEqual([(name, term) for name, term in terms if term != term.lower()], [])

    def test_a_program_has_one_record(self):
        headings = [entry for entry in guard.entries_of(guard.CATALOGUE) if entry[0] != "#"]
        names = collections.Counter(name for entry in headings for name in "|".join(guard.names_in(entry)).split("|"))
        self.assertEqual([name for name, count in names.items() if count > 1], [])
