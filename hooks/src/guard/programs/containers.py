"""Handlers of containers and Kubernetes."""

from __future__ import annotations

import os
import re

from guard.command import Command
from guard.effects import Aim, Harm
from guard.programs.admin import only_looks
from guard.programs.targets import values_set
from guard.shell.shell import Shell
from guard.text.paths import absolute
from guard.text.values import ENVIRONMENT, SOME_LINES


def compose_config(shell: Shell, command: Command) -> str:
    """The model is printed with the values of its variables filled in."""
    trace = shell.trace
    words = command.values("--env-file") or [".env"]
    if any(trace.world.exists(trace.locate(command, word)) for word in words):
        return trace.learn(command, ENVIRONMENT) + SOME_LINES
    return SOME_LINES


def docker_host(shell: Shell, command: Command) -> None:
    hosts = command.given("target") + values_set(shell, command.says("target-variables"))
    if not only_looks(command):
        shell.trace.add(Aim(command, "production-change", hosts))


def kubernetes(shell: Shell, command: Command) -> None:
    """The cluster is told by options, variables, the names of manifests, and else the current context."""
    trace = shell.trace
    stdin = command.site.stdin
    targets = command.given("target") + values_set(shell, command.says("target-variables"))
    targets += (word for word in command.operands if word.startswith(("ns/", "namespace/", "namespaces/")))
    if command.means("names-target"):
        targets += command.operands
    if "-" in targets:
        targets += trace.files_in(stdin) + re.findall(r"(?m)^ *namespace: *(\S+)", stdin)
    if command.means("current-context") and not values_set(shell, command.says("current-context")):
        targets.append(trace.world.current_context(kubeconfigs(shell, command)))
    trace.add(Aim(command, "kube-production", targets))


def kubeconfigs(shell: Shell, command: Command) -> list[str]:
    lists = command.values("--kubeconfig") or values_set(shell, ["KUBECONFIG"])
    return [absolute(path, command.site.cwd) for paths in lists for path in paths.split(os.pathsep) if path]


def kubernetes_delete(shell: Shell, command: Command) -> None:
    """Pods and jobs come back, or are meant to go."""
    typed = [word.partition("/")[0] for word in command.operands if "/" in word]
    kinds = typed or command.operands[: 1 + (0 in command.owners)] or ["manifest"]
    if not set(",".join(kinds).lower().split(",")) <= set(command.says("replaceable")):
        shell.trace.add(Harm(command, "cloud-delete"))


CONTAINERS_HANDLERS = (compose_config, docker_host, kubernetes, kubernetes_delete)
