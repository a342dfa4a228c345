"""What git would discard if it put files back or moved a branch."""

from __future__ import annotations

from collections.abc import Sequence

from guard.effects import NO_FILES, DropBranch, Rewind
from guard.text.values import is_known
from guard.world.checkout import Checkout
from guard.world.losses import Losses


def lost_by(checkout: Checkout, rewind: Rewind) -> list[str] | None:
    if not is_known("".join([rewind.revision, *rewind.paths])):
        return None
    if "changed" in rewind.clears:
        return overwritten(checkout, rewind)
    return cleaned(checkout, rewind)


def overwritten(checkout: Checkout, rewind: Rewind) -> list[str] | None:
    paths = ("--", *(rewind.paths or [":/"]))
    index = checkout.index(*paths)
    added = added_by(checkout, rewind.revision, paths)
    if index is None or added is None or not (added or index.strip("\0")):
        return None
    lost = checkout.changed(index)
    if rewind.command.means("enters-submodules"):
        lost += in_submodules(checkout, index)
    if rewind.command.means("picks-a-side"):  # git holds both sides of a conflict
        return sorted(set(lost).difference(checkout.conflicts()))
    if not rewind.revision:
        return lost
    staged = checkout.paths("diff-index", "-z", "--name-only", "--cached", "HEAD", *paths)
    return None if staged is None else sorted({*lost, *filter(checkout.world.exists, staged + added)})


def in_submodules(checkout: Checkout, index: str) -> list[str]:
    reached = (path for path in checkout.submodules() if f" {path[len(checkout.top) + 1 :]}\0" in index)
    return [lost for path in reached for lost in Losses(checkout.world, [path]).under(path)]


def added_by(checkout: Checkout, revision: str, paths: Sequence[str]) -> list[str] | None:
    """The files that a revision has and HEAD has not. They would replace untracked ones."""
    if revision in ("", "HEAD", NO_FILES):
        return []
    return checkout.paths("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", "HEAD", revision, *paths)


def cleaned(checkout: Checkout, rewind: Rewind) -> list[str] | None:
    options = ["--others", "--full-name", *(f"--exclude={glob}" for glob in rewind.command.given("exclude"))]
    if "ignored" not in rewind.clears:
        options.append("--exclude-standard")
    if "untracked" not in rewind.clears:
        options += ("--ignored", "--exclude-standard")
    if "ignored" in rewind.clears or not rewind.command.means("recursive"):
        options.append("--directory")
    found = checkout.paths("ls-files", "-z", *options, "--", *rewind.paths)
    if found is None:
        return None
    if not rewind.command.means("recursive"):
        found = [path for path in found if not path.endswith("/")]
    return Losses(checkout.world, [path.rstrip("/") for path in found]).among_all()


def commits_only_on(checkout: Checkout, drop: DropBranch, going: list[str]) -> int | None:
    """How many commits no other branch, tag or remote would hold. Moving a branch that isn't there makes one."""
    if not is_known("".join([drop.branch, drop.moved_to, *drop.held_by])):
        return None
    tip = "HEAD" if drop.branch == "HEAD" else f"refs/heads/{drop.branch}"
    if drop.moved_to and tip != "HEAD" and not checkout.ask("rev-parse", "--verify", tip):
        return 0
    holders = [*(f"--exclude={checkout.branch_named(branch)}" for branch in going), "--branches", "--tags", "--remotes"]
    count = checkout.ask("rev-list", "--count", tip, "--not", *holders, *drop.moved_to.split(), *drop.held_by, "--")
    return None if count is None else int(count)
