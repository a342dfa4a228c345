"""A call of any other tool, as effects."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator

from common.tables import kinds, names
from common.types import Json
from guard.catalogue.words import OTHER_VERBS, READING_VERBS
from guard.command import site_after
from guard.effects import Aim, Harm
from guard.languages.sql import changes_data
from guard.programs.operands import copy_files, use_file
from guard.programs.targets import note_queries
from guard.text.fields import objects, strings
from guard.text.names import has_any, verb_parts
from guard.text.values import join
from guard.tools.lines import read_line
from guard.trace.trace import Trace

FOLDER_FIELDS = ("cwd", "workdir", "workingdirectory")
PATH_FIELDS = names("path paths file files filename filepath filepaths source destination directory uri")
FILE_VERBS = kinds("""
edit          write edit create append update replace insert save patch put push modify add apply set
delete-tree   delete remove rm
move          move rename
copy          copy
name          list tree info stat exists glob find
""")


TOOL_VERBS = kinds("""
cloud-delete  delete destroy remove drop purge terminate wipe erase truncate rm del uninstall flushall flushdb
git-push      push merge
publish       publish deploy unpublish
""")
# What these name comes back, or was never stored.
NO_LOSS = names("""browser playwright puppeteer chrome devtools cookie cookies tab tabs label labels reaction reactions
    assignee assignees reviewer reviewers watcher breakpoint breakpoints watch highlight selection filter route listener
    cache pending sub preview dry star bookmark cells notification subscription""")
DATABASE_WORDS = ("sql", "postgres", "database", "db", "bigquery", "snowflake", "clickhouse", "supabase", "neon")
TARGET_FIELDS = names("profile project projectid projectref environment env stage host hostname database cluster app")
CLUSTER_FIELDS = ("context", "namespace")
WRITINGS = names("issue issues ticket task comment page message document")  # their `project` is no environment


def read_other_tool(trace: Trace) -> None:
    all_fields = [{key.lower().replace("_", ""): found[key] for key in found} for found in objects(trace.request.given)]
    for fields in all_fields:
        read_command_fields(trace, fields)
        read_path_fields(trace, fields)
    if "patch" in trace.request.tool.lower():
        read_patch(trace)
    if has_any(trace.request.tool, "_:"):  # the client's own tools are named like `CronDelete`
        read_tool_verb(trace, all_fields)


def tool_words(trace: Trace) -> list[str]:
    """From its verb on: `mcp__aws__s3_delete_bucket` is delete, bucket. Some tools take the verb as a field."""
    name = trace.request.tool.replace(":", "__").rpartition("__")[2]
    actions = strings([trace.request.given.get(key) for key in ("action", "operation", "operation_name", "method")])
    words = verb_parts("-".join([*(action[:40] for action in actions), name.removeprefix("merge_request_")]))
    verbs = {*READING_VERBS.split(), *OTHER_VERBS.split(), *TOOL_VERBS}
    return list(itertools.dropwhile(lambda word: word not in verbs, words))


def read_tool_verb(trace: Trace, all_fields: list[Json]) -> None:
    verb, *nouns = tool_words(trace) or [""]
    queries = queries_in(trace.request.tool.lower(), all_fields)
    note_queries(trace, trace.call, queries)
    telling = [*nouns[:1], *nouns[-1:], *verb_parts(trace.request.tool)[:3]]
    if not NO_LOSS.isdisjoint(telling) or all_fields[0].get("dryrun") is True:
        return
    for rule in rules_for_verb(trace, verb, all_fields[0]):
        trace.add(Harm(trace.call, rule, f"{trace.request.tool} would {' '.join([verb, *nouns])}."))
    if any(word in trace.request.tool.lower() for word in ("kube", "k8s", "helm")):
        trace.add(Aim(trace.call, "kube-production", fields_among(all_fields, CLUSTER_FIELDS)))
    if tool_changes_things(verb, nouns, queries):
        trace.add(Aim(trace.call, "production-change", [trace.request.tool, *fields_among(all_fields, TARGET_FIELDS)]))


def queries_in(tool: str, all_fields: list[Json]) -> list[str]:
    """To any but a database's tool, a `query` is prose."""
    keys = {key for key in itertools.chain(*all_fields) if key.endswith(("sql", "statement", "statements", "cypher"))}
    if "search" not in tool and (tool.endswith("query") or any(word in tool for word in DATABASE_WORDS)):
        keys |= {"query", "queries"}
    return fields_among(all_fields, keys)


def tool_changes_things(verb: str, nouns: list[str], queries: list[str]) -> bool:
    if queries:
        return any(map(changes_data, queries))
    return verb not in ("", *READING_VERBS.split()) and WRITINGS.isdisjoint(nouns)


def rules_for_verb(trace: Trace, verb: str, fields: Json) -> list[str]:
    if verb == "push" and fields.get("force") is True:
        return ["git-force-push"]
    if verb == "reset" and trace.request.tool.endswith(("branch", "database")):
        return ["database-drop"]
    if verb in ("update", "set", "edit") and (fields.get("private") is False or fields.get("visibility") == "public"):
        return ["publish"]
    if FILE_VERBS.get(verb) == "edit" and {"repo", "branch", "content"} <= fields.keys():  # it commits on the remote
        return ["git-push"]
    return [TOOL_VERBS[verb]] if verb in TOOL_VERBS and not is_on_local_files(trace, fields) else []


def fields_among(all_fields: list[Json], keys: Iterable[str]) -> list[str]:
    return list(strings([fields.get(key) for fields in all_fields for key in keys]))


def is_on_local_files(trace: Trace, fields: Json) -> bool:
    """A cookie has a path too, and so has a file in a repository or a bucket somewhere else."""
    server, _, name = trace.request.tool.lower().rpartition("__")
    paths = [trace.locate(trace.call, trace.world.from_home(path)) for path in paths_in(fields)]
    if not paths or not fields.keys().isdisjoint(("owner", "repo", "repository", "bucket", "projectid")):
        return False
    if not server or "file" in server or server.endswith("fs"):
        return True
    return any(word in name for word in ("file", "dir", "folder")) and any(map(trace.world.exists, paths))


def read_command_fields(trace: Trace, fields: Json) -> None:
    folders = [trace.world.from_home(folder) for folder in fields_among([fields], FOLDER_FIELDS) if folder]
    line = next((fields[key] for key in fields if key.endswith(("command", "cmd", "commandline"))), None)
    site = trace.call.site.but(windows="powershell" in trace.request.tool.lower())
    if isinstance(line, list):
        line = join(strings(line))
    for text in strings([line, fields.get("commands")]):
        trace.journal.lines.add(text)
        read_line(trace, f"{text} {join(strings(fields.get('args')))}", site_after(folders[:1], site))


def read_path_fields(trace: Trace, fields: Json) -> None:
    paths = [trace.world.from_home(path.removeprefix("file://")) for path in paths_in(fields)]
    role = file_role(trace.request.tool)
    if role == "delete-tree" and not is_on_local_files(trace, fields):
        return
    if role in ("move", "copy") and paths:
        copy_files(trace, trace.call, paths[:-1], paths[-1], moves=role == "move")
        return
    for path in paths:
        trace.show(use_file(trace, trace.call, role, path))


def read_patch(trace: Trace) -> None:
    """Other agents name the files inside the patch."""
    headers = re.compile(r"(?m)^\*\*\* (Add File|Update File|Delete File|Move to): ([^\r\n]+)")
    for text in strings(trace.request.given):
        for action, path in headers.findall(text):
            use_file(trace, trace.call, "delete" if action == "Delete File" else "edit", path)


def paths_in(fields: Json) -> Iterator[str]:
    """A destination comes last."""
    for key in sorted(fields, key=lambda key: key.startswith(("dest", "target", "new", "to"))):
        if key in PATH_FIELDS or key.endswith("path") or str(fields[key]).startswith("file://"):
            yield from strings(fields[key])


def file_role(tool: str) -> str:
    """What the verb in a tool's name says that it does with a path."""
    verbs = verb_parts(tool.rpartition("__")[2])
    return next((FILE_VERBS[verb] for verb in verbs if verb in FILE_VERBS), "read")
