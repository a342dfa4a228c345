"""Tells the statements of SQL, and of MongoDB's shell, that lose or change data."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guard.text.values import without_marks

LOSES_DATA = r"""(?x)
      ^drop\ (?!(?:index|view|materialized|trigger|event|function|procedure|proc|routine|aggregate|policy|rule
                  |temporary|type|domain|extension|statistics|synonym|prepare|publication)\b)\w
    | ^drop\ (?:type|domain|extension)\ .*\ cascade$
    | (?:\)|\b(?:begin|then|else|loop|null)|^use\ \S+)\ (?:drop\ (?:table|database|schema)|truncate\ table)\b
    | ^truncate\ [^-] | \bdetach\ delete\b
    | ^alter\ table\ .*[ ,](?:truncate\ partition
        | drop\ (?!(?:constraint|default|not|index|key|foreign|primary|check|identity|expression)\b))
    | \.drop(?:database)?\( | \.(?:deletemany|remove)\(\ ?\) | \.(?:deletemany|remove|updatemany)\(\ ?\{\ ?\}
    | command\(\ ?\{\ ?"?drop(?:database)?"?\ ?:"""
BUILDS_A_DROP = r"""(?xs)
      \b(?:exec|execute|sp_executesql)[\s(]+(?:format\(|n)?'(?:drop\ (?:table|database|schema)|truncate)\b
    | '(?:drop\ (?:table|database|schema)|truncate)\b.{0,500}\\gexec"""
CHANGES_ROWS = r"""(?x) (?:^|\)\ ?|\bas\ ?\(\ ?|\bbegin\ |^explain\ analyze\ (?:verbose\ )?|^use\ \S+\ )
    (?:delete\ (?:(?:low_priority|quick|ignore)\ )*(?:from|\S+$)|update\ (?:\S+\ ){1,4}set\ )"""
SQL_COMMENT = r"(?s)--[^\n]*|/\*.*?(?:\*/|$)"
LIMITS_ROWS = r"\bwhere\b(?! (?:1 ?= ?1|1|true) ?(?:$|returning ))"
ONLY_PLANS = r"explain (?!.*\banaly[sz]e\b)"
WRITING_WORDS = (
    "insert update delete merge replace create alter drop truncate grant revoke call rename remove copy bulk"
)
WRITES_DATA = r"""(?x) ^(?:insert|update|delete|merge|replace|create|alter|drop|truncate|grant|revoke|call|rename)\b
    | ^copy\ .*\ from\ stdin | ^with\ .*\b(?:insert\ into|delete\ from|update\ \S+\ set)\b
    | \.(?:insert|update|delete|replace|drop|remove|create|rename|bulk|findoneand)\w*\("""


def sql_statements(text: str) -> list[str]:
    """In lower case, with single spaces, and without strings and comments, which are data."""
    lower = without_marks(text, "x").lower().replace("('", "(x'")
    bare = re.sub(f"{SQL_COMMENT}|'[^']*'", " ", lower)
    # A statement is also ended by a client's own lines, and by unknown ones.
    statements = re.split(r"(?m);|^[ \t]*(?:go|x|\\.*|\.\w+(?: .*)?)\r?$", bare)
    return [" ".join(statement.split()) for statement in statements]


def drops_data(text: str) -> bool:
    lower = text.lower()
    if not any(verb in lower for verb in ("drop", "truncate", "delete", "update", "remove")):
        return False
    return bool(re.search(BUILDS_A_DROP, lower)) or any(map(is_dropping, lasting_statements(text)))


def lasting_statements(text: str) -> Iterator[str]:
    """All but those that empty or drop a temporary table which the same text has made."""
    temporary = set()
    for statement in sql_statements(text):
        emptied = re.fullmatch(r"(?:drop table|truncate(?: table)?|delete from) (\w+)", statement)
        if made := re.match(r"create temp(?:orary)? table (?!if )(\w+)", statement):
            temporary.add(made[1])
        elif emptied and emptied[1] in temporary:
            temporary.remove(emptied[1])  # once it is dropped, the name may be a real table's
        else:
            yield statement


def is_dropping(statement: str) -> bool:
    if re.search(LOSES_DATA, statement):
        return True
    change = re.search(CHANGES_ROWS, statement)
    if not change or re.match(ONLY_PLANS, statement):
        return False
    return not re.search(LIMITS_ROWS, own_clauses(statement[change.end() :]))


def what_is_dropped(text: str) -> str:
    """The first statement that loses data, up to its first value."""
    statement = next(filter(is_dropping, lasting_statements(text)), "")
    opening = re.findall(r"[\w\s.]*", statement)[0].split()[:5]
    return f"Runs `{' '.join(opening)}`." if opening else ""


def own_clauses(rest: str) -> str:
    """The rest of a statement without its subqueries, up to the bracket that closes it."""
    level = 0
    kept = []
    for part in re.split(r"([()])", rest):
        level += (part == "(") - (part == ")")
        if level < 0:
            break
        if not level:
            kept.append(part)
    return "".join(kept)


def changes_data(text: str) -> bool:
    lower = text.lower()
    if not any(verb in lower for verb in WRITING_WORDS.split()):
        return False
    return any(map(re.compile(WRITES_DATA).search, sql_statements(text)))


def line_that_drops(text: str) -> int:
    """Near enough: the first line that drops data by itself."""
    return next((number for number, line in enumerate(text.split("\n"), 1) if drops_data(line)), 0)
