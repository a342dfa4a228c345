"""Joins the modules in hooks/src/ into the scripts in hooks/. With --check, names those that are stale.

A script is its folder's opening.py, then the standard library's imports, then each module that its main.py needs, in
the order of their imports. Every comment stays and nothing is renamed, so two modules may not define the same name.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
HEAD = """#!/usr/bin/env python3
# @generated from hooks/src/{script}/ of guard-hooks, by `make scripts`. Edit it there.
# The installer writes its release, commit and SHA-256 to installed.json. These lines keep a project's tools off it:
# fmt: off
# ruff: noqa
# ruff: noqa: PGH004
# flake8: noqa
# isort: skip_file
# pylint: skip-file
# mypy: ignore-errors
"""


class Module:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.lines = text.splitlines(keepends=True)
        self.statements = ast.parse(text, name).body
        self.imports = [one for one in self.statements if isinstance(one, (ast.Import, ast.ImportFrom))]

    def needs(self) -> list[str]:
        """The modules of ours that it imports from."""
        named = (str(one.module) for one in self.imports if isinstance(one, ast.ImportFrom))
        return list(filter(is_ours, named))

    def library_imports(self) -> Iterator[tuple[str, str]]:
        """Each name, after the module that it comes from, if any."""
        for one in self.imports:
            origin = str(one.module) if isinstance(one, ast.ImportFrom) else ""
            for alias in one.names:
                if alias.asname or is_ours(alias.name):
                    raise ValueError(f"{self.name}: import {alias.name} by name, with `from`, and without `as`")
                if origin != "__future__" and not is_ours(origin):
                    yield origin, alias.name

    def defines(self) -> Iterator[str]:
        for one in self.statements:
            if isinstance(one, (ast.FunctionDef, ast.ClassDef)):
                yield one.name
            elif isinstance(one, (ast.Assign, ast.AnnAssign)):
                targets = one.targets if isinstance(one, ast.Assign) else [one.target]
                names = (part for target in targets for part in ast.walk(target) if isinstance(part, ast.Name))
                yield from (name.id for name in names if isinstance(name.ctx, ast.Store))

    def without_imports(self) -> str:
        before, after = self.lines, []
        if self.imports:
            before, after = self.lines[: self.imports[0].lineno - 1], self.lines[self.imports[-1].end_lineno :]
        return f"{''.join(before).rstrip()}\n{''.join(after)}"


def path_of(name: str) -> Path:
    return SOURCES.joinpath(*name.split(".")).with_suffix(".py")


def is_ours(name: str) -> bool:
    return "." in name and path_of(name).exists()


def gather(name: str, found: dict[str, Module], way: tuple[str, ...] = ()) -> None:
    """Add a module, after all that it needs."""
    if name in way:
        raise ValueError(f"these import each other in a circle: {' -> '.join([*way[way.index(name) :], name])}")
    if name not in found:
        module = Module(name, path_of(name).read_text("utf-8"))
        for needed in module.needs():
            gather(needed, found, (*way, name))
        found[name] = module


def refuse_shared_names(modules: list[Module]) -> None:
    homes: dict[str, str] = {}
    for module in modules:
        for name in module.defines():
            if homes.setdefault(name, module.name) != module.name:
                raise ValueError(f"{homes[name]} and {module.name} both define {name}")


def import_lines(modules: list[Module]) -> str:
    names: dict[str, list[str]] = {}
    for origin, name in sorted({one for module in modules for one in module.library_imports()}):
        names.setdefault(origin, []).append(name)
    lines = [f"import {name}\n" for name in names.pop("", [])]
    return "".join(lines + [f"from {origin} import {', '.join(names[origin])}\n" for origin in names])


def joined(script: str) -> str:
    found: dict[str, Module] = {}
    gather(f"{script}.main", found)
    modules = list(found.values())
    refuse_shared_names(modules)
    parts = [HEAD.format(script=script), path_of(f"{script}.opening").read_text("utf-8"), "\n", import_lines(modules)]
    for module in modules:
        parts += (f"\n\n# ======== {module.name.replace('.', '/')}.py ========\n", module.without_imports())
    return "".join(parts)


def main() -> int:
    try:
        texts = {path.parent.name: joined(path.parent.name).encode() for path in sorted(SOURCES.glob("*/main.py"))}
    except (ValueError, SyntaxError) as error:
        print(f"join.py: {error}", file=sys.stderr)
        return 2
    scripts = {SOURCES.with_name(f"{script}.py"): text for script, text in texts.items()}
    stale = [path for path in scripts if not path.exists() or path.read_bytes() != scripts[path]]
    if sys.argv[1:] == ["--check"]:
        print(*(f"{path.name} is stale; run make scripts\n" for path in stale), sep="", end="")
        return int(bool(stale))
    for path in stale:
        path.write_bytes(scripts[path])
        path.chmod(0o755)
    return 0


if __name__ == "__main__":
    sys.exit(main())
