"""Handlers of HTTP clients."""

from __future__ import annotations

import posixpath

from guard.catalogue.words import DATA_STORE_PORTS
from guard.command import Command, all_operands
from guard.effects import Harm
from guard.programs.targets import note_queries
from guard.shell.shell import Shell
from guard.text.globs import either
from guard.text.names import has_any, verb_parts
from guard.text.values import FETCHED, UNKNOWN
from guard.trace.trace import Trace

LOCAL_HOSTS = "|127.0.0.?|0.0.0.0|[|host.docker.internal|*localhost"


def http(shell: Shell, command: Command) -> None:
    """DELETE, or a POST whose address or GraphQL mutation says the same."""
    doubtful = len(command.owners)  # these operands may be the values of options
    methods = {word.upper() for word in command.given("method") + command.operands[: 1 + doubtful]}
    addresses = command.says("server") or command.given("address") + all_operands(command)
    if command.means("fields-follow"):
        addresses = addresses[: 2 + doubtful]
    body = " ".join(command.given("body"))
    note_queries(shell.trace, command, command.given("body"))
    if "DELETE" in methods:
        note_deletes(shell.trace, command, addresses)
    elif body or "POST" in methods:
        mutation = body.partition("mutation")[2][:80]
        note_deletes(shell.trace, command, [address for address in addresses if says_delete(address, mutation)])


def says_delete(address: str, mutation: str) -> bool:
    path = address.rpartition("://")[2].partition("?")[0].partition("/")[2]
    return not {"delete", "purge", "destroy"}.isdisjoint(verb_parts(f"{posixpath.basename(path)} {mutation}"))


def note_deletes(trace: Trace, command: Command, addresses: list[str]) -> None:
    if any(map(holds_data, addresses)):
        trace.add(Harm(command, "cloud-delete"))


def holds_data(address: str) -> bool:
    """Another host does, and so does a data store on this one. The app that is being tried does not."""
    host, _, port = address.rpartition("://")[2].partition("/")[0].rpartition("@")[2].partition(":")
    if either(LOCAL_HOSTS, host):
        return port.rpartition(":")[2] in DATA_STORE_PORTS.split()
    return has_any(address, "./:" + UNKNOWN)


def save_by_name(shell: Shell, command: Command) -> None:
    """The download gets the name that ends its address."""
    for address in command.operands:
        shell.trace.write(command, address.partition("?")[0].rpartition("/")[2], FETCHED)


NETWORK_HANDLERS = (http, save_by_name)
