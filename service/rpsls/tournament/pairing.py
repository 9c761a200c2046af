"""Who meets whom in the next stage. `players` is always in seed order, and no pairs means that no stage is left."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from rpsls.tournament import swiss
from rpsls.tournament.stages import Format, Pair, Stage, stage_count, still_in


def pair(
    format_: Format, players: Sequence[str], withdrawn: Collection[str], stages: Sequence[Stage], planned_stages: int
) -> list[Pair]:
    """The higher seed of each pair has seat a."""
    remaining = still_in(format_, players, withdrawn, stages)
    match format_:
        case "round-robin":
            pairs = _round_robin(players, len(stages))
        case "swiss":
            pairs = swiss.pair(remaining, stages, planned_stages - len(stages) - 1)
        case "knockout":
            pairs = _knockout(players, set(remaining), len(stages))
    return [(a, b) if b is None or players.index(a) < players.index(b) else (b, a) for a, b in pairs]


def _round_robin(players: Sequence[str], played: int) -> list[Pair]:
    """The circle method: all but one stand in a ring that turns once a stage, and its first meets the one left out."""
    size = stage_count("round-robin", len(players))
    ring = [*players[played:size], *players[:played]]
    left_out = players[size] if size < len(players) else None
    return [*((ring[step], ring[-step]) for step in range(1, size // 2 + 1)), (ring[0], left_out)]


def _knockout(players: Sequence[str], remaining: Collection[str], played: int) -> list[Pair]:
    """A fixed bracket, in which the top two seeds can meet only in the final. Whoever has no opponent has a bye."""
    seeds = [0]
    while len(seeds) < len(players):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    branches = defaultdict[int, list[str]](list)
    for line, seed in enumerate(seeds):
        if seed < len(players) and players[seed] in remaining:
            branches[line >> (played + 1)].append(players[seed])
    return [(a, rest[0] if rest else None) for a, *rest in branches.values()]
