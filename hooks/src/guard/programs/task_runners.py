"""Handlers of package managers, make and just."""

from __future__ import annotations

import fnmatch
import functools
import posixpath
from collections.abc import Callable

from guard.command import CONDITION, Command, Script, Site
from guard.effects import PastLimit, Skip, Wrap
from guard.limits import LimitError
from guard.programs.calls import run_code
from guard.programs.starts import exported_values, follow, reader_of, run_steps
from guard.shell.shell import Shell
from guard.tasks.justfile import Justfile
from guard.tasks.makefile import Makefile
from guard.tasks.recipes import Recipe, RecipeFile
from guard.text.globs import covers, wildcard
from guard.text.names import has_any
from guard.text.paths import absolute
from guard.text.values import Glob, as_pattern, join
from guard.trace.trace import Trace
from guard.world.packages import scripts_in
from guard.world.scripts import manifest_at, monorepo, nearest_file
from guard.world.world import World


def package_script(shell: Shell, command: Command) -> str | None:
    """Run a script of package.json, with its `pre` and `post`, in each package that is meant."""
    wanted, arguments = scripts_named(command)
    entries: list[Script] = []
    for path in manifests_for(shell.trace, command):
        scripts = scripts_in(manifest_at(shell.trace.world, path))
        known = [*scripts, *command.says("scripts")]
        for name in dict.fromkeys(one for glob in wanted for one in fnmatch.filter(known, glob)):
            steps = {f"pre{name}": [], name: arguments, f"post{name}": []}
            if command.means("no-pre-or-post"):
                steps = {name: arguments}
            entries += (Script(path, command, entry, steps[entry]) for entry in steps if entry in scripts)
    return "".join(run_package_entry(shell, script) for script in entries) if entries else None


def scripts_named(command: Command) -> tuple[list[str], list[str]]:
    """The scripts that a command asks for, and the arguments that it passes on."""
    words = [word for word in command.operands + command.inner if word != "--"]
    if command.means("each-is-a-script"):
        return [word for text in words for word in text.split()[:1]], []
    if command.says("scripts") == ["(after-colon)"]:
        return [command.words[0].partition(":")[2]], words
    if command.means("scripts"):
        return command.says("scripts"), words
    return words[:1], words[1:]


def manifests_for(trace: Trace, command: Command) -> list[str]:
    world = trace.world
    cwd = trace.locate(command, ".")
    filters = command.given("workspace")
    if command.site.host:
        return []
    if filters or command.means("all-workspaces"):
        return [path for path in monorepo(world, cwd)[1] if is_picked(path, filters or ["*"], cwd, world)]
    root = monorepo(world, cwd)[0] if command.means("at-the-root") else ""
    path = nearest_file(world, root or cwd, ["package.json"])
    if path and not manifest_at(world, path):
        trace.script_text(command, path)  # which notes a limit
        trace.add(Skip(command, path, "it is not a JSON object"))
    return [path] if path else []


def is_picked(manifest: str, filters: list[str], cwd: str, world: World) -> bool:
    """A filter is a package's name or folder. What depends on it, or has changed, may be any package."""
    name = str(manifest_at(world, manifest).get("name"))
    for text in filters:
        glob = text.replace("...", "").strip("^{}")
        if has_any(glob[:1], "[!") or wildcard(glob, name) or wildcard(glob, name.rpartition("/")[2]):
            return True
        if covers(posixpath.normpath(absolute(glob, cwd)), manifest):
            return True
    return False


def run_package_entry(shell: Shell, script: Script) -> str:
    line = f"{scripts_in(manifest_at(shell.trace.world, script.path))[script.entry]} {join(script.arguments)}"
    here = {"cwd": posixpath.dirname(script.path), "windows": False}
    return follow(shell, script, lambda site: run_steps(shell, site.but(**here), [(0, line)], {"npm_execpath": "npm"}))


def in_workspaces(shell: Shell, command: Command) -> str:
    """As in `yarn workspace web build`: the program runs again in the package that is named, or in each."""
    world = shell.trace.world
    cwd = command.site.cwd
    picked = [path for path in monorepo(world, cwd)[1] if is_picked(path, command.operands or ["*"], cwd, world)]
    folders = [posixpath.dirname(path) for path in picked] or [cwd]
    shell.trace.add(Wrap(command))
    words = [command.words[0], *command.inner]
    return "".join(shell.run_program(shell, words, command.site.but(cwd=folder), None) for folder in folders)


def make(shell: Shell, command: Command) -> None:
    given = dict(word.split("=", 1) for word in command.operands if "=" in word)
    makefile = Makefile(shell.trace.locate(command, "."), *file_access(shell.trace, command))
    makefile.start(given, shell.trace.world.environment | exported_values(shell))
    usual = nearest_file(shell.trace.world, makefile.folder, command.says("usual-files"), above_too=False)
    run_recipes(shell, command, makefile, command.given("recipe-file") or [usual])


def just(shell: Shell, command: Command) -> None:
    trace = shell.trace
    usual = nearest_file(trace.world, trace.locate(command, "."), command.says("usual-files"))
    paths = command.given("recipe-file") or [usual]
    folder = command.site.cwd if command.has("@chdir") else posixpath.dirname(trace.locate(command, paths[0]))
    run_recipes(shell, command, Justfile(folder, *file_access(trace, command)), paths)


def file_access(trace: Trace, command: Command) -> tuple[Callable[[str], list[str]], Callable[[str], str]]:
    def find(word: str) -> list[str]:
        return [file.path for file in trace.files_named(command, as_pattern(word)) if not isinstance(file.path, Glob)]

    return find, functools.partial(trace.script_text, command)


def run_recipes(shell: Shell, command: Command, file: RecipeFile, paths: list[str]) -> None:
    try:
        for path in paths:
            file.read(path)
        typed = [word for word in command.operands if word not in file.rules]
        for recipe in file.recipes(command.operands):
            script = Script(recipe.path, command, recipe.chain[-1], typed)
            script.purpose = " ".join(recipe.chain)
            shell.trace.show(follow(shell, script, functools.partial(run_recipe, shell, recipe, file.folder)))
    except LimitError as error:
        shell.trace.effects += (PastLimit(Script(path, command), f"it has {error}") for path in file.files_read)


def run_recipe(shell: Shell, recipe: Recipe, folder: str, site: Site) -> str:
    site = site.but(cwd=folder, windows=False, facts=site.facts + (CONDITION,) * recipe.is_conditional)
    first_line, text = recipe.steps[0]
    reader = reader_of("", text, site) if text.startswith("#!") else None
    if reader and "interpreter" in reader.says("handler"):
        return run_code(shell, reader, "\n" * (first_line - 1) + text, site=site)
    return run_steps(shell, site, recipe.steps, recipe.variables, recipe.arguments)


TASK_RUNNERS_HANDLERS = (package_script, in_workspaces, make, just)
