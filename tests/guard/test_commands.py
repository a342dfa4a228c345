"""Each command in tests/guard/commands/ meets exactly the rules in the heading above it."""

from tests.support import TOPICS, TableTest, tool_for


class Commands(TableTest):
    """One test for each topic."""


def table_test(path):
    return lambda self: self.check(path.read_text("utf-8"), tool_for(path))


for topic in TOPICS:
    setattr(Commands, f"test_{topic.stem}", table_test(topic))
