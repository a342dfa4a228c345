"""What git would discard if it put files back or moved a branch."""

from __future__ import annotations

import re
from collections.abc import Sequence

from common.checkouts import git_folder
from common.digest import digest_of
from guard.command import Command
from guard.effects import NO_FILES, DropBranch, Rewind
from guard.limits import MAX_MANIFEST_BYTES
from guard.text.paths import portable
from guard.text.values import is_known
from guard.world.checkout import Checkout
from guard.world.disk import native, read_bytes
from guard.world.losses import Losses


def lost_by(checkout: Checkout, rewind: Rewind) -> list[str] | None:
    """A path that can't be known may be any."""
    paths = rewind.paths if is_known("".join(rewind.paths)) else [":/"]
    if rewind.command.means("aborts"):
        return aborted(checkout, rewind)
    if "changed" in rewind.clears:
        return overwritten(checkout, rewind, ("--", *(paths or [":/"])))
    return cleaned(checkout, rewind, paths)


def aborted(checkout: Checkout, rewind: Rewind) -> list[str]:
    """The edits that a stopped operation did not make. Git keeps what it did make as AUTO_MERGE, since 2.35."""
    if not checkout.world.matches(f"{portable(git_folder(native(checkout.top)))}/{rewind.command.says('aborts')[0]}"):
        return []
    staged, conflicts = checkout.staged() or [], checkout.staged("--diff-filter=U") or []
    since = checkout.paths("diff-index", "-z", "--name-only", "--cached", "AUTO_MERGE")
    edited = set(staged).intersection(staged if since is None and not conflicts else since or ())
    edited.update(checkout.changed(checkout.index(":/") or "") if "changed" in rewind.clears else ())
    return sorted(edited.difference(conflicts))


def overwritten(checkout: Checkout, rewind: Rewind, paths: Sequence[str]) -> list[str] | None:
    index = checkout.index(*paths)
    added = added_by(checkout, rewind.revision, paths)
    if index is None or added is None or not (added or index.strip("\0")):
        return None
    lost = checkout.changed(index)
    reached = [path for path in checkout.submodules() if f" {path[len(checkout.top) + 1 :]}\0" in index]
    for path in reached if reached and enters_submodules(checkout, rewind.command) else ():
        inner, is_whole = Checkout(checkout.world, path), rewind.command.says("enters-submodules")
        lost += Losses(checkout.world, [path]).under(path) if is_whole else inner.changed(inner.index() or "")
    if rewind.command.means("picks-a-side"):  # git holds both sides of a conflict
        return sorted(set(lost).difference(checkout.staged("--diff-filter=U") or ()))
    if not rewind.revision:
        return lost
    staged = checkout.staged(*paths)
    return None if staged is None else sorted({*lost, *filter(checkout.world.exists, staged + added)})


def enters_submodules(checkout: Checkout, command: Command) -> bool:
    by_default = checkout.ask("config", "--bool", "--get", "submodule.recurse") == "true\n"
    return command.means("enters-submodules") or (by_default and not command.has("--no-recurse-submodules"))


def added_by(checkout: Checkout, revision: str, paths: Sequence[str]) -> list[str] | None:
    """The files that a revision has and HEAD has not. They would replace untracked ones."""
    if revision in ("", "HEAD", NO_FILES):
        return []
    if not is_revision(revision):  # it may have any of them
        return checkout.paths("ls-files", "-z", "--full-name", "--others", "--exclude-standard", *paths)
    return checkout.paths("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", "HEAD", revision, *paths)


def cleaned(checkout: Checkout, rewind: Rewind, paths: Sequence[str]) -> list[str] | None:
    options = ["--others", "--full-name", *(f"--exclude={glob}" for glob in rewind.command.given("exclude"))]
    if "ignored" not in rewind.clears:
        options.append("--exclude-standard")
    if "untracked" not in rewind.clears:
        options += ("--ignored", "--exclude-standard")
    if "ignored" in rewind.clears or not rewind.command.means("recursive"):
        options.append("--directory")
    found = checkout.paths("ls-files", "-z", *options, "--", *paths)
    if found is None:
        return None
    if not rewind.command.means("recursive"):
        found = [path for path in found if not path.endswith("/")]
    return Losses(checkout.world, [path.rstrip("/") for path in found]).among_all()


def commits_only_on(checkout: Checkout, drop: DropBranch, going: list[str]) -> int | None:
    """How many commits no other branch, tag or remote would hold. Moving a branch that isn't there makes one."""
    if not is_known(drop.branch):
        return None
    tip = "HEAD" if drop.branch == "HEAD" else f"refs/heads/{drop.branch}"
    if drop.moved_to and tip != "HEAD" and not checkout.ask("rev-parse", "--verify", tip):
        return 0
    holders = [*(f"--exclude={checkout.branch_named(branch)}" for branch in going), "--branches", "--tags", "--remotes"]
    holders += filter(is_revision, [*drop.moved_to.split(), *drop.held_by])
    count = checkout.ask("rev-list", "--count", tip, "--not", *holders, "--")
    return None if count is None else int(count)


def only_in_stash(checkout: Checkout, stash: str) -> list[str] | None:
    """The files that it holds otherwise than the working tree does. Its third parent has the untracked ones."""
    changes = checkout.ask("diff-tree", "-r", "-z", f"{stash}^1", stash) if is_revision(stash) else None
    if changes is None:
        return None
    changes += checkout.ask("diff-tree", "-r", "-z", "--root", "--no-commit-id", f"{stash}^3") or ""
    held = {f"{checkout.top}/{name}": blob for blob, name in re.findall(r"(\w+) [AMT]\0([^\0]+)\0", changes)}
    return [path for path in held if digest_of(read_bytes(path, MAX_MANIFEST_BYTES)) != held[path]]


def is_revision(word: str) -> bool:
    """Git is never given a word of the agent's as an option: `--output` would write a file."""
    return is_known(word) and not word.startswith("-")
