"""Handlers of git."""

from __future__ import annotations

from collections.abc import Sequence

from guard.command import Command
from guard.effects import NO_FILES, DropBranch, DropStash, DropWorktree, Rewind, Undo
from guard.limits import MAX_MATCHES
from guard.programs.children import run_line
from guard.shell.shell import Shell
from guard.shell.variables import knowing
from guard.text.values import UNKNOWN, is_known, is_wild, join, quote
from guard.trace.trace import Trace
from guard.world.checkout import Checkout


def git_settings(shell: Shell, command: Command) -> None:
    """A pager or an editor that is given on the same line is run on the way."""
    for key, _, line in (setting.partition("=") for setting in command.given("config")):
        if key.lower().endswith(("pager", "editor", "command", "fsmonitor", "external")):
            run_line(shell, command, line)


def git_config(shell: Shell, command: Command) -> None:
    if len(command.operands) > 1:
        shell.trace.journal.git_settings[command.operands[-2]] = command.operands[-1]


def git_alias(shell: Shell, command: Command) -> str | None:
    """A subcommand that the record does not know may be an alias."""
    if not command.inner:
        return None
    trace = shell.trace
    key = f"alias.{command.inner[0]}"
    settings = trace.journal.git_settings | dict(setting.partition("=")[::2] for setting in command.given("config"))
    meaning = (settings.get(key) or trace.world.git(trace.world.project, "config", "--get", key) or "").strip()
    if not meaning:
        return None
    line = meaning[1:] if meaning.startswith("!") else f"{quote(command.words[0])} {meaning}"
    return run_line(shell, command, f"{line} {join(command.inner[1:])}")


def rewind(trace: Trace, command: Command, revision: str, paths: Sequence[str] = (), clears: str = "") -> Rewind:
    """Note that git puts files back, and clears those that the record says and that the call has not stashed."""
    kinds = {*command.says("clears"), *clears.split()} - trace.journal.stashed.get(command.site.cwd, frozenset())
    if trace.journal.has_staged and "changed" in kinds:
        kinds.add("untracked")
    revision = trace.journal.branches_made.get(revision, "@{-1}" if revision == "-" else revision)
    effect = Rewind(command, revision, paths, list(kinds))
    effect.after = trace.journal.changes[:MAX_MATCHES]
    trace.add(effect)
    return effect


def drop_branch(trace: Trace, command: Command, branch: str, moved_to: str = "") -> None:
    made = trace.journal.branches_made
    effect = DropBranch(command, branch, moved_to)
    effect.committed_on = sorted(trace.journal.committed_on)
    effect.held_by = [made[name] for name in made if name != branch and (moved_to or name not in command.operands)]
    effect.held_by += (one for fact in command.site.facts if fact.startswith("held ") for one in fact.split()[1:])
    trace.add(effect)
    made.pop(branch, None)
    if moved_to:
        made[branch] = moved_to


def switch_branch(trace: Trace, command: Command, words: list[str]) -> None:
    """`checkout -B` and `switch -C` move a branch that is there already."""
    start = next(iter(words), trace.journal.branch)
    new = command.values("-b", "-c", "--create")
    for branch in command.given("target"):
        drop_branch(trace, command, branch, start)
    if words or command.means("clears"):
        rewind(trace, command, start)
    trace.journal.branches_made |= dict.fromkeys(new, start)
    trace.journal.branch = next(iter(command.given("target") + new + words), start)


def git_hold(shell: Shell, command: Command) -> None:
    """Where a merge or `stash apply` has succeeded, the branch or stash is no longer the only one to hold its work."""
    held = [stash_named(command)] if command.means("stashes") else command.operands
    shell.resume(knowing(shell.state, f"held {' '.join(held)}"), shell.state)


def git_abort(shell: Shell, command: Command) -> None:
    if is_known(command.site.cwd):
        rewind(shell.trace, command, "HEAD")


def git_branch(shell: Shell, command: Command) -> None:
    if "delete" in command.says("branches"):
        for branch in command.operands:
            drop_branch(shell.trace, command, branch)
    elif "rename" in command.says("branches"):
        *_, old, new = ("HEAD", "HEAD", *command.operands)
        drop_branch(shell.trace, command, new, old)
    elif command.operands and not command.means("branches"):
        branch, start, *_ = (*command.operands, shell.trace.journal.branch)
        shell.trace.journal.branches_made[branch] = start
        if command.has("-f", "--force"):
            drop_branch(shell.trace, command, branch, start)


def git_switch(shell: Shell, command: Command) -> None:
    if command.has("--orphan"):
        rewind(shell.trace, command, NO_FILES)
    else:
        switch_branch(shell.trace, command, command.operands)


def git_checkout(shell: Shell, command: Command) -> None:
    """Of paths, it overwrites them. Of a branch, it refuses to."""
    trace = shell.trace
    words, paths = command.around_dashes()
    if words and command.dashes is None and not command.has("-b", "-B") and is_pathspec(trace, command, words[0]):
        words, paths = [], words
    paths = words[1:] + paths
    if paths:
        rewind(trace, command, "".join(words[:1]), paths, "changed")
        change_paths(trace, command, paths)
    else:
        switch_branch(trace, command, words)


def is_pathspec(trace: Trace, command: Command, word: str) -> bool:
    return is_wild(word) or word.startswith((":", ".")) or trace.world.exists(trace.locate(command, word))


def change_paths(trace: Trace, command: Command, paths: list[str]) -> None:
    for path in paths:
        trace.change(command, path, "create")


def git_restore(shell: Shell, command: Command) -> None:
    default = "HEAD" if command.has("-S", "--staged") else ""
    rewind(shell.trace, command, next(iter(command.values("-s", "--source")), default), command.operands)
    change_paths(shell.trace, command, command.operands)


def git_reset(shell: Shell, command: Command) -> None:
    revision = next(iter(command.operands), "HEAD")
    rewind(shell.trace, command, revision)
    if revision != "HEAD" and command.means("clears"):
        branch = shell.trace.journal.branch
        drop_branch(shell.trace, command, branch, revision.replace("HEAD", branch))


def git_rm(shell: Shell, command: Command) -> None:
    """It removes only tracked files and, unless it is forced, only those that git holds."""
    for word in command.operands:
        shell.trace.delete(command, word, "move")
    if command.means("clears"):
        rewind(shell.trace, command, NO_FILES, command.operands)


def git_submodules(shell: Shell, command: Command) -> None:
    world = shell.trace.world
    paths = command.operands or Checkout(world, command.site.cwd).submodules() or [UNKNOWN]
    rewind(shell.trace, command, "", paths, "changed")


def git_clean(shell: Shell, command: Command) -> None:
    rewind(shell.trace, command, NO_FILES, command.operands or ["."])


def git_stash(shell: Shell, command: Command) -> None:
    trace = shell.trace
    paths = command.operands if command.verbs[-1] == "push" or command.dashes is not None else []
    effect = rewind(trace, command, "HEAD", paths)
    trace.journal.has_moved_stashes = True
    if not paths and "all" in command.says("stashes"):
        trace.journal.stashed[command.site.cwd] = effect.clears


def git_stash_drop(shell: Shell, command: Command) -> None:
    """After `apply &&`, it is as good as `pop`."""
    stash, journal = stash_named(command), shell.trace.journal
    has_popped = any(change.command.means("stashes") for change in journal.changes)
    if f"held {stash}" not in command.site.facts or journal.has_moved_stashes:
        shell.trace.add(DropStash(command, UNKNOWN if journal.has_moved_stashes or has_popped else stash))
    journal.has_moved_stashes = True


def stash_named(command: Command) -> str:
    word = next(iter(command.operands), "0")
    return f"stash@{{{word}}}" if word.isdecimal() else word


def git_worktree_remove(shell: Shell, command: Command) -> None:
    """The end of its path names a worktree too."""
    for word in command.operands:
        paths = [root for root in shell.trace.world.roots if root.endswith(f"/{word}")]
        path = paths[0] if len(paths) == 1 else shell.trace.locate(command, word)
        shell.trace.add(DropWorktree(command, path, forced=command.has("-f", "--force")))


def git_revert(shell: Shell, command: Command) -> None:
    for commits in command.operands:
        first, _, last = (commits if ".." in commits else f"{commits}^..{commits}").partition("..")
        shell.trace.add(Undo(command, last or "HEAD", first))


def git_rebase(shell: Shell, command: Command) -> None:
    """With --onto, what the old base held is left behind."""
    for base in command.values("--onto"):
        shell.trace.add(Undo(command, next(iter(command.operands), "HEAD"), base))


def git_bisect(shell: Shell, command: Command) -> None:
    for revision in command.around_dashes()[0]:
        rewind(shell.trace, command, revision)


def git_sparse_checkout(shell: Shell, command: Command) -> None:
    pathspecs = [f":/{word.lstrip('/')}".replace(":/!/", ":!").replace(":/!", ":!") for word in command.operands]
    shell.trace.add(Undo(command, "HEAD", NO_FILES, pathspecs))


GIT_HANDLERS = (
    git_settings, git_config, git_alias, git_branch, git_switch, git_checkout, git_restore, git_reset, git_rm,
    git_submodules, git_clean, git_stash, git_stash_drop, git_abort, git_hold, git_worktree_remove, git_revert,
    git_rebase, git_bisect, git_sparse_checkout,
)  # fmt: skip
