"""A sentence about the files that are at stake."""

from __future__ import annotations

from collections.abc import Sequence

from common.wording import first_few
from guard.limits import MAX_LOSSES
from guard.world.world import World


class Stake(str):
    """A sentence about some files. Those with the same wording become one."""

    wording = ""
    paths: Sequence[str] = ()


def about(wording: str, paths: Sequence[str], world: World) -> str:
    """The wording with up to three of the paths in it, or nothing if there are none."""
    short = list(map(world.short, paths[:MAX_LOSSES]))
    named = first_few(short) if len(short) < MAX_LOSSES else f"{first_few(short[:3])} and many more"
    stake = Stake(wording.format(named) if paths else "")
    stake.wording = wording
    stake.paths = paths
    return stake
