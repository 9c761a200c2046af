"""Who meets whom in the next stage. `players` is always in seed order, and no pairs means that no stage is left."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations

from rpsls.tournament.stages import Format, Pair, Stage, stage_count
from rpsls.tournament.standings import byes, points

# More than the squared gaps, in half points, of a whole stage can add up to.
TIER = 10**6


def pair(format_: Format, players: Sequence[str], withdrawn: Collection[str], stages: Sequence[Stage]) -> list[Pair]:
    """The higher seed of each pair has seat a."""
    match format_:
        case "round-robin":
            pairs = _round_robin(players, len(stages))
        case "swiss":
            pairs = _swiss([player for player in players if player not in withdrawn], stages)
        case "knockout":
            pairs = _knockout(players, withdrawn, stages)
    return [(a, b) if b is None or players.index(a) < players.index(b) else (b, a) for a, b in pairs]


def _round_robin(players: Sequence[str], played: int) -> list[Pair]:
    """The circle method: all but one stand in a ring that turns once a stage, and its first meets the one left out."""
    size = stage_count("round-robin", len(players))
    ring = [*players[played:size], *players[:played]]
    left_out = players[size] if size < len(players) else None
    return [*((ring[step], ring[-step]) for step in range(1, size // 2 + 1)), (ring[0], left_out)]


def _swiss(players: Sequence[str], stages: Sequence[Stage]) -> list[Pair]:
    """The best of all the pairings that repeat no pair and no bye, as a maximum-weight matching.

    Each aim outweighs all of those after it:

    1. The bye goes to the player with the fewest points, and of those to the lowest seed.
    2. The leaders meet opponents as near to their points as can be.
    3. So does everybody else. Gaps are squared, so that two small ones are preferred to a large one.
    """
    import rustworkx  # Clients load this module too, and never pair.

    if len(players) < 2:
        return []
    earned = points("swiss", stages)
    ranked = sorted(players, key=lambda player: -earned[player])
    halves = [int(2 * earned[player]) for player in ranked]
    met = {(pairing.a, pairing.b) for stage in stages for pairing in stage.pairings}
    met |= {(b, a) for a, b in met if b}

    costs = [
        (high, low, (halves[high] - halves[low]) ** 2 * (TIER if halves[high] == halves[0] else 1))
        for (high, a), (low, b) in combinations(enumerate(ranked), 2)
        if (a, b) not in met
    ]
    nobody = len(ranked)
    if nobody % 2:
        rested = byes(stages)
        costs += [(place, nobody, (nobody - place) * TIER**2) for place, a in enumerate(ranked) if a not in rested]

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(costs)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=lambda cost: TIER**3 - cost)
    if 2 * len(matching) < len(ranked):
        return []
    boards = sorted(map(sorted, matching), key=lambda board: (board[1] == nobody, board))
    return [(ranked[high], None if low == nobody else ranked[low]) for high, low in boards]


def _knockout(players: Sequence[str], withdrawn: Collection[str], stages: Sequence[Stage]) -> list[Pair]:
    """A fixed bracket, in which the top two seeds can meet only in the final. Whoever has no opponent has a bye."""
    seeds = [0]
    while len(seeds) < len(players):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    still_in = {pairing.advancing for pairing in stages[-1].pairings} if stages else set(players)
    branches = defaultdict[int, list[str]](list)
    for line, seed in enumerate(seeds):
        if seed < len(players) and players[seed] in still_in and players[seed] not in withdrawn:
            branches[line >> (len(stages) + 1)].append(players[seed])
    return [(a, rest[0] if rest else None) for a, *rest in branches.values()]
