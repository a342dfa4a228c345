"""Tells prose, in which a placeholder does no harm, from data."""

from __future__ import annotations

import re
from collections.abc import Callable

from common.types import Any

# What the words in a tool's name say that it does.
READING = set("get list read search find fetch grep lookup".split())
SEARCHING = set("search websearch research ask".split())
OVERWRITING = set("update replace set write edit put patch save upsert".split())
STORING = set("insert upload store import append prepend modify delete remove execute exec run".split())
CREATING = set("create add push".split())
RECORDS = set(
    """file record row document object item entity entities table cell sheet page contact customer secret variable
    memory gist blob db database sql queue sqs sns kafka pubsub rabbit rabbitmq amqp mqtt nats servicebus
    http api rest fetch graphql webhook terminal tmux shell""".split()
)
TALKING = set(
    """send post reply notify message comment chat mail email draft issue ticket pull merge review discussion
    tweet""".split()
)
FOR_PROGRAMS = set("key input command query transaction event".split())  # these are sent too, but to no reader

# Fields that hold prose, by the last word of their name.
HEADINGS = set("message title subject comment".split())
BODIES = HEADINGS | set("text body content description summary note caption markdown html".split())
SEARCHES = set("query queries q search term keyword question prompt text".split())
RECORD_FIELDS = set("data record row value properties payload metadata variable file attachment".split())

# Text for a program, whatever its field is called.
DATA_TEXT = r"""(?isx) \s* (?: (?:\[\s*)?\{\s*["']                          # JSON
    | <\?xml | <(?! (?:html|head|body|div|span|table|[uo]l|h\d|[pbia]|strong|em|pre|code|details) \b )
      ([\w:]+) [^>]{0,500} > .* </\1> \s*$                                    # XML, but no HTML
    | [\w.\[\]]+ = \S* \s*$                                                  # a form
    | update \s+ \S+ \s+ set \s+ \S+ \s* = | insert \s+ into \b | delete \s+ from \s+ \S+ \s+ where \b )"""
QUERY_LANGUAGE = r"""(?isx) \s* (?: [{(\[] | -- | /\* | (?:query|mutation|subscription|fragment|find)\b[^{]{0,300}\{
    | (?:select|with|explain)\b.{0,2000}?\bfrom\b | update\b.{0,200}?\bset\b | (?:match|merge|create|call)[\s\w]{0,60}\(
    | (?:insert|replace|merge|upsert)\s+into\b | delete\s+from\b | (?:create|alter)\s+(?:table|user|role)\b )"""


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def is_about(words: list[str], topic: set[str]) -> bool:
    return any(word in topic or word.removesuffix("s") in topic for word in words)


class Tool:
    """An outside tool, known by its name alone. What is not known to be prose is data."""

    def __init__(self, name: str) -> None:
        self.name = name
        action = words_in(name.rpartition("__")[2])
        self.overwrites = not OVERWRITING.isdisjoint(action)
        stores = self.overwrites or not STORING.isdisjoint(action)
        does_more = stores or not CREATING.isdisjoint(action) or "or" in action  # as in get_or_make
        self.reads = not does_more and not READING.isdisjoint(action)
        self.searches = name == "WebFetch" or (not stores and not SEARCHING.isdisjoint(action))
        self.talks = is_about(action, TALKING)
        self.keeps_records = is_about(words_in(name), RECORDS) or (stores and not self.talks)
        if is_about(action[-1:], {"comment"}):  # on a page, a record or a file
            self.keeps_records = False
        if self.overwrites or is_about(action[-1:], FOR_PROGRAMS):  # what is overwritten may hold the real value
            self.keeps_records = True

    def is_prose(self, path: tuple[str, ...], text: str) -> bool:
        field = words_in(path[-1])[-1:]
        if re.match(DATA_TEXT, text) or is_about(words_in(" ".join(path[:-1])), RECORD_FIELDS):
            return False
        if self.searches and is_about(field, SEARCHES):
            return not self.name.startswith("mcp__") or not re.match(QUERY_LANGUAGE, text)
        if self.keeps_records:
            return False
        if self.talks:
            return is_about(field, BODIES)
        return len(path) == 1 and is_about(field, HEADINGS)

    def change_prose(self, value: Any, change: Callable[[str], str], path: tuple[str, ...] = ()) -> Any:
        """A copy of the input in which only prose is changed."""
        if isinstance(value, dict):
            return {key: self.change_prose(item, change, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self.change_prose(item, change, path) for item in value]
        if isinstance(value, str) and self.is_prose(path, value):
            return change(value)
        return value


def addresses_in(prose: str) -> str:
    """An address is data wherever it stands: with a placeholder in it, it leads somewhere else."""
    return " ".join(word for word in prose.split() if "://" in word)
