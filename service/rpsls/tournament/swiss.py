"""Pairing a Swiss stage: the best pairing that leaves a way to play every later stage with no repeat.

Players are numbered by their places in the table. An odd field has one more number, and to meet it is to have the bye.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import combinations, islice
from random import Random

from rpsls.tournament.stages import Pair, Stage
from rpsls.tournament.standings import points

# More than the squared gaps, in half points, of a whole stage can add up to.
TIER = 10**6
# How many of the next best pairings are tried, if the best would force a repeat later.
MAX_TRIES = 25
# How long to search for the later stages, in steps for each pair that they need.
STEPS = 60

Edge = tuple[int, int]
Matching = frozenset[Edge]


def pair(players: Sequence[str], stages: Sequence[Stage], later_stages: int) -> list[Pair]:
    """Each aim outweighs all of those after it:

    1. As few pairs and byes as can be are repeated, now and in the later stages.
    2. The bye goes to the player with the fewest points, and of those to the lowest seed.
    3. The leaders meet opponents as near to their points as can be.
    4. So does everybody else. Gaps are squared, so that two small ones are preferred to a large one.
    """
    if len(players) < 2:
        return []
    earned = points("swiss", stages)
    ranked = sorted(players, key=lambda player: -earned[player])
    halves = [int(2 * earned[player]) for player in ranked]
    nobody = len(ranked)
    costs = {
        (high, low): (halves[high] - halves[low]) ** 2 * (TIER if halves[high] == halves[0] else 1)
        for high, low in combinations(range(nobody), 2)
    }
    if nobody % 2:
        costs |= {(place, nobody): (nobody - place) * TIER**2 for place in range(nobody)}
    met = _meetings(ranked, stages)
    for edge, times in met.items():
        costs[edge] += times * TIER**3

    chosen = _cheapest(costs)
    if must_look_ahead(len(players), len(stages) + 1 + later_stages) and not chosen & met.keys():
        chosen = _looking_ahead(chosen, {edge: costs[edge] for edge in costs if edge not in met}, later_stages)
    boards = sorted(chosen, key=lambda board: (board[1] == nobody, board))
    return [(ranked[high], None if low == nobody else ranked[low]) for high, low in boards]


def must_look_ahead(players: int, planned_stages: int) -> bool:
    """By Dirac's theorem, a pairing with no repeat exists while everybody has half of the field left to meet."""
    return 2 * planned_stages > players


def _meetings(ranked: Sequence[str], stages: Sequence[Stage]) -> Counter[Edge]:
    places = {player: place for place, player in enumerate([*ranked, None] if len(ranked) % 2 else ranked)}
    pairs = ((places.get(each.a), places.get(each.b)) for stage in stages for each in stage.pairings)
    return Counter((min(a, b), max(a, b)) for a, b in pairs if a is not None and b is not None)


def _cheapest(costs: Mapping[Edge, int], without: Collection[Edge] = ()) -> Matching:
    import rustworkx  # Clients load this module too, and never pair.

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(*edge, cost) for edge, cost in costs.items() if edge not in without])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=lambda cost: TIER**4 - cost)
    return frozenset((min(edge), max(edge)) for edge in matching)


def _looking_ahead(best: Matching, costs: Mapping[Edge, int], later_stages: int) -> Matching:
    """After withdrawals some repeats may be certain, and then they are put off for as long as can be."""
    size, opponents = 2 * len(best), Counter(place for edge in costs for place in edge)
    for ahead in range(min(later_stages, min(opponents.values()) - 1), 0, -1):
        if _schedule(costs.keys() - best, size, ahead, STEPS):
            break
        if fallback := _schedule(costs.keys(), size, ahead + 1, 20 * STEPS):
            others = islice(_next_cheapest(best, costs), MAX_TRIES)
            viable = (each for each in others if _schedule(costs.keys() - each, size, ahead, STEPS))
            return next(viable, min(fallback, key=lambda each: sum(costs[edge] for edge in each)))
    return best


def _next_cheapest(best: Matching, costs: Mapping[Edge, int]) -> Iterator[Matching]:
    """The other pairings, cheapest first, by Murty's method: each keeps some pairs of an earlier one and bars one."""
    queue: list[tuple[int, list[Edge], set[Edge]]] = []
    pairs, barred = sorted(best), set[Edge]()
    while True:
        for kept in pairs:
            if len(found := _cheapest(costs, barred | {kept})) == len(best):
                heappush(queue, (sum(costs[edge] for edge in found), sorted(found), barred | {kept}))
            barred |= {edge for edge in costs if edge != kept and (edge[0] in kept or edge[1] in kept)}
        if not queue:
            return
        _, pairs, barred = heappop(queue)
        yield frozenset(pairs)


def _schedule(edges: Collection[Edge], size: int, stages: int, steps: int) -> list[Matching] | None:
    """So many whole stages that use no edge twice, if a search finds them.

    It climbs as Dinitz and Stinson's does: an unpaired player takes an opponent, even at the cost of one other pair.
    """
    chance, wanted = Random(0), stages * size // 2
    opponents: list[list[int]] = [[] for _ in range(size)]
    for a, b in sorted(edges):
        opponents[a].append(b)
        opponents[b].append(a)
    partner: dict[tuple[int, int], int] = {}
    stage_of: dict[Edge, int] = {}
    unpaired = [(stage, player) for stage in range(stages) for player in range(size)]

    def part(stage: int, a: int) -> None:
        b = partner.pop((stage, a))
        del partner[stage, b], stage_of[min(a, b), max(a, b)]
        unpaired.extend([(stage, a), (stage, b)])

    for _ in range(steps * wanted):
        stage, a = chance.choice(unpaired)
        b = chance.choice(opponents[a])
        edge = min(a, b), max(a, b)
        # Now and then two pairs are given up for one, which leads out of a dead end.
        if (stage, b) in partner and edge in stage_of and chance.randrange(wanted):
            continue
        if (stage, b) in partner:
            part(stage, b)
        if edge in stage_of:
            part(stage_of[edge], a)
        partner[stage, a], partner[stage, b], stage_of[edge] = b, a, stage
        unpaired.remove((stage, a))
        unpaired.remove((stage, b))
        if not unpaired:
            return [frozenset(edge for edge in stage_of if stage_of[edge] == stage) for stage in range(stages)]
    return None
