"""The script's entry, and its command line."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from common.manifest import OPT_INS
from common.version import VERSION
from common.wording import printable
from install.coverage import coverage
from install.place import InstallError, Place, place_for
from install.plan import Plan
from install.wiring import INTERPRETER
from install.write import carry_out


def opt_ins(text: str) -> list[str]:
    chosen = text.replace(",", " ").split()
    if not set(chosen) <= set(OPT_INS):
        raise argparse.ArgumentTypeError(f"the opt-in hooks are: {' '.join(OPT_INS)}")
    return chosen


def interpreter(name: str) -> str:
    if not re.fullmatch(INTERPRETER, name):
        raise argparse.ArgumentTypeError(
            "give a program's name, such as python or py; a path would fit one machine only"
        )
    return name


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="install.py", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="DIR", help="the root of a repository, or ~ for every project")
    add("--managed", action="store_true", help="DIR is the folder of the machine's managed settings")
    add("--with", dest="opt_ins", type=opt_ins, action="extend", default=[], help=f"add any of: {' '.join(OPT_INS)}")
    add("--without", type=opt_ins, action="extend", default=[], metavar="OPT_INS", help="remove opt-in hooks")
    add("--python", type=interpreter, metavar="NAME", help="an interpreter to try before python3, python and py")
    add("--replace-bash", action="store_true", help="unwire guard-bash.sh and audit-tool-use.sh")
    add("--downgrade", action="store_true", help="replace scripts of a newer version")
    add("--check", action="store_true", help="change nothing, and exit 1 if anything would change")
    add(
        "--uninstall",
        action="store_true",
        help="remove the scripts and their entries; the policy, logs and copies stay",
    )
    add("--doctor", action="store_true", help="then show that the guard blocks, and exit 2 if it does not")
    add("--version", action="version", version=VERSION)
    return parser.parse_args()


def report(plan: Plan, given: argparse.Namespace) -> None:
    names: dict[str, list[str]] = {}
    for path, data in plan.changes.items():
        verb = "removed" if data is None else "changed"
        names.setdefault("would change" if given.check else verb, []).append(path.name)
    if plan.closed:
        names["other users can't read" if given.check else "let all users read"] = [path.name for path in plan.closed]
    said = "; ".join(f"{verb} {', '.join(names[verb])}" for verb in names)
    where = plan.place.settings.parent if plan.place.is_central else plan.root
    print(printable(f"{where}: {said or 'nothing to change'}"))
    for note in plan.notes:
        print(f"  note: {note}")


def guard_works(place: Place) -> bool:
    """The doctor's exit 1 is about other hooks, which it has shown."""
    sys.stdout.flush()
    argv = [sys.executable, "-I", str(place.hooks.absolute() / "doctor.py")]
    return subprocess.call(argv, env={**os.environ, "CLAUDE_PROJECT_DIR": str(place.root.absolute())}) in (0, 1)


def conclude(places: list[Place], given: argparse.Namespace) -> int:
    broken = [place for place in places if given.doctor and not guard_works(place)]
    if not all(place.is_central for place in places):
        print(coverage())
    return 2 if broken else 0


def run(given: argparse.Namespace) -> int:
    if given.managed:
        os.umask(0o022)
    named = [place_for(root, given) for root in given.folders]
    places = list({place.settings.parent.resolve(): place for place in named}.values())
    plans = [Plan(place, given) for place in places]
    for plan in plans:
        if not given.check:
            carry_out(plan)
        report(plan, given)
    if given.check:
        return int(any(plan.changes or plan.closed or plan.stand_ins for plan in plans))
    return 0 if given.uninstall else conclude(places, given)


def main() -> int:
    try:
        return run(parse_arguments())
    except (InstallError, OSError) as error:
        print(f"install.py: {printable(str(error))}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
