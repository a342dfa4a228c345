"""Handlers of database clients."""

from __future__ import annotations

import re

from guard.catalogue.words import FILE_ESCAPES, QUERY_FILE_ENDINGS, SHELL_ESCAPES
from guard.command import Command, Script
from guard.effects import Aim, Harm, Quote
from guard.languages.sql import SQL_COMMENT, changes_data, drops_data, line_that_drops, what_is_dropped
from guard.programs.children import run_line
from guard.programs.starts import follow
from guard.programs.targets import note_queries, targets_of
from guard.shell.shell import Shell
from guard.text.values import FETCHED, is_known, without_marks
from guard.trace.trace import Trace


def sql(shell: Shell, command: Command) -> None:
    """Any word may be a statement, and so may the input and the files that it is told to read."""
    trace = shell.trace
    if command.means("database-file") and command.operands and is_scratch(trace, command, command.operands[0]):
        return
    words = command.operands + command.given("unlisted")
    texts = [command.site.stdin, *words, *command.given("query")]
    files = command.given("query-file") + [word for word in words if word.endswith(QUERY_FILE_ENDINGS)]
    for word in files:
        run_query_file(shell, command, command, word)
    for text in filter(None, texts):
        run_queries(shell, command, command, text)


def run_queries(shell: Shell, client: Command, command: Command, text: str) -> str:
    """The `command` is the client itself, or stands for a file that it reads."""
    trace = shell.trace
    if drops_data(text):
        at_line = command if command is client else Command([], command.site.but(line=line_that_drops(text)))
        trace.add(Harm(at_line, "database-drop", what_is_dropped(text)))
    is_unseen = text == client.site.stdin and not without_marks(text, "").strip()
    if changes_data(text) or (is_unseen and text.strip() and (FETCHED in text or not trace.files_in(text))):
        trace.add(Aim(command, "production-change", targets_of(shell, client)))
    if command is not client:
        trace.add(Quote(command.site, re.sub(SQL_COMMENT, "", text)))
    for path in trace.files_in(text):
        run_query_file(shell, client, command, path)
    for escape, _, rest in (line.strip().partition(" ") for line in text.splitlines()):
        if escape in SHELL_ESCAPES:
            run_line(shell, command, rest)
        elif escape.lower() in FILE_ESCAPES:
            run_query_file(shell, client, command, rest.strip(" ;'\""))
    return ""


def run_query_file(shell: Shell, client: Command, command: Command, word: str) -> None:
    """A file that is piped to a container lies on this machine."""
    trace = shell.trace
    local = Command([], command.site.but(host="")) if word in trace.journal.files_read else command
    if written := trace.text_written(local, word):
        note_queries(trace, command, [written])
        return
    path = trace.locate(local, word)
    text = trace.script_text(local, path)
    follow(shell, Script(path, command), lambda site: run_queries(shell, client, Command([], site), text))


def is_scratch(trace: Trace, command: Command, word: str) -> bool:
    return word == ":memory:" or trace.world.zone(trace.locate(command, word))[0] == "temp"


def redis(shell: Shell, command: Command) -> None:
    """Commands may come as input, and the keys to delete from a scan."""
    verbs = {line.lower().split()[0] for line in command.site.stdin.split("\n") if line.strip()}
    in_bulk = command.means("deletes-keys") and not is_known("".join(command.operands))
    if in_bulk or verbs & {"flushall", "flushdb"}:
        shell.trace.add(Harm(command, "database-drop"))


DATABASES_HANDLERS = (sql, redis)
