"""Random games and logs in every shape come back as they were, or among a question's readings, and never as another."""

import json
from collections import Counter
from itertools import combinations, product
from random import Random

import pytest

from rpsls.formats.read.options import Ambiguous
from rpsls.problems import Problem
from tests.formats.read.files import reading
from tests.sizes import size

NAMES = ["Ant", "Bee", "Big Cat", "Cat", "Dog", "Élan", "Sea Lion", "Sea", "Yak", "龍"]
STANCES = ["Guard", "Hop", "Feint", "Rush in", "Wait"]
each_seed = pytest.mark.parametrize("seed", range(size(25, thorough=600)))


def table(rows, random):
    separator = random.choice(",;\t|")
    lines = [separator.join(map(str, row)) for row in rows]
    if separator == "|":
        lines = [f"|{line}|" for line in (lines[0], "|".join("-" * len(rows[0])), *lines[1:])]
    return "\n".join(lines) + "\n"


def records(rows):
    return json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]], ensure_ascii=False)


def candidates(text, **options):
    """The file's reading, or those that its question offers, none of which may lead to another question."""
    try:
        return [reading(text, **options)]
    except Ambiguous as question:
        return [reading(text, **offer.options) for offer in question.readings]


def margins(read):
    """What each winner gains, or with two sides, what each move of the first does."""
    rule_set = read.review.rule_set
    if not read.review.valid or read.tally:
        return None
    if not rule_set.sides:
        return {(rule.winner, rule.loser): rule.weight for rule in rule_set.rules}
    rows, columns = ([move.name for move in side.moves] for side in rule_set.sides)
    return "sides", {(a, b): rule_set.payoffs[i][j] for i, a in enumerate(rows) for j, b in enumerate(columns)}


def random_game(random, *, weighted, sparse):
    """Each move wins or loses at least once, so that every shape names it."""
    moves = random.sample(NAMES, random.randint(3, 8))
    pairs = [p for p in combinations(moves, 2) if not sparse or moves[0] in p or random.random() < 0.3]
    return moves, {tuple(random.sample(pair, 2)): random.choice([2, 4, 6]) if weighted else 1 for pair in pairs}


def spellings(moves, wins, random):
    """One game in many files. The columns of charts are shuffled."""
    columns, weighted = random.sample(moves, len(moves)), max(wins.values()) > 1
    margin = {(a, b): wins.get((a, b), 0) - wins.get((b, a), 0) for a in moves for b in moves}
    cells = [
        lambda m: m,
        lambda m: f"{5 + m / 2:g}",
        lambda m: f"{5 + m / 2:g}-{5 - m / 2:g}",
        lambda m: f"{50 + m / 2:g}%",
    ]
    for cell in cells + [lambda m: "DWL"[m], lambda m: int(m > 0)] * (not weighted):
        yield table([["", *columns], *([a, *(cell(margin[a, b]) for b in columns)] for a in moves)], random)
        yield json.dumps({a: {b: cell(margin[a, b]) for b in columns if b != a} for a in moves})
    yield json.dumps({"moves": moves, "payoffs": [[margin[a, b] for b in moves] for a in moves]})
    yield table([("hero", "rival", "edge"), *((*pair, margin[pair]) for pair in combinations(moves, 2))], random)
    rules = [("loser", "winner", random.choice(["weight", "stake"])), *((b, a, by) for (a, b), by in wins.items())]
    yield from (table(rules, random), records(rules))
    yield "".join(
        random.choice((f"{a} beats {b}", f"{b} loses to {a}")) + f" by {by}.\n" for (a, b), by in wins.items()
    )
    yield "digraph {" + "".join(f'"{a}" -> "{b}" [label={by}]\n' for (a, b), by in wins.items()) + "}"
    beats, loses = ({a: [b for b in columns if (a, b)[::way] in wins] for a in moves} for way in (1, -1))
    if not weighted:
        yield json.dumps(beats)
        yield json.dumps({"moves": [{"name": a, "beatenBy": loses[a]} for a in moves]})
        yield "".join(f"{a}: {{{', '.join(f'{b}: zaps' for b in beats[a])}}}\n" for a in moves)
        yield "|Move|Loses to|\n|-|-|\n" + "".join(f"|{a}|{' and '.join(loses[a])}|\n" for a in moves)
        yield "".join(f"- {a} defeats {', '.join(beats[a])}\n" for a in moves if beats[a])


@each_seed
def test_a_game_of_one_chart(seed):
    random = Random(seed)
    sparse = random.random() < 0.4
    moves, wins = random_game(random, weighted=random.random() < 0.5, sparse=sparse)
    for text in spellings(moves, wins, random):
        assert wins in map(margins, candidates(text, **{"unlisted": "tie"} if sparse else {})), text


@each_seed
def test_a_game_of_two_sides(seed):
    random = Random(seed)
    rows = random.sample(NAMES, random.randint(2, 5))
    columns = random.choice([rows, random.sample(STANCES, random.randint(2, 5)), [*rows, "Wait"]])
    gains = {pair: random.choice([-60, -24, 22, 46, 70]) for pair in product(rows, columns)}
    gains |= {(rows[0], columns[0]): 34, (rows[0], columns[1]): -30}
    for cell in (lambda gain: gain, lambda gain: f"{50 + gain // 2}%"):
        corner = random.choice(["", "Server \\ Receiver"])
        pairs = [("server", "receiver", "result"), *((*pair, cell(gain)) for pair, gain in gains.items())]
        for text in (
            table([[corner, *columns], *([a, *(cell(gains[a, b]) for b in columns)] for a in rows)], random),
            json.dumps({a: {b: cell(gains[a, b]) for b in columns} for a in rows}),
            table(pairs, random),
            records(pairs),
        ):
            assert ("sides", gains) in map(margins, candidates(text)), text


def wins_in(read):
    """How often each move beat each other."""
    wins = Counter()
    for (i, j), record in read.tally.records.items() if read.tally else ():
        a, b = read.tally.names[i], read.tally.names[j]
        wins.update({(a, b): record.won, (b, a): record.games - record.won})
    return +wins


@each_seed
def test_a_log(seed):
    random = Random(seed)
    moves = random.sample(NAMES, random.randint(3, 10))
    games = [(*random.sample(moves, 2), random.random() < 0.5) for _ in range(random.choice([5, 12, 40, 150]))]
    games.append((*games[0][:2], not games[0][2]))  # Without a pair that goes both ways, a log may as well be rules.
    wins = Counter((a, b) if first else (b, a) for a, b, first in games)
    pairs = {tuple(sorted(pair)) for pair in wins}
    for rows in (
        [("winner", "loser"), *wins.elements()],
        [("deck1", "deck2", "winner"), *((a, b, a if first else b) for a, b, first in games)],
        [
            ("Deck", "Opponent", "Result", "Turns"),
            *((a, b, "LW"[first], random.randint(3, 9)) for a, b, first in games),
        ],
        [("p1", "p2", "won"), *((a, b, int(first)) for a, b, first in games)],
        [("home", "away", "home score", "away score"), *((a, b, 1 + 2 * first, 2) for a, b, first in games)],
        [("winner", "loser", "count"), *((*pair, count) for pair, count in wins.items())],
        [("a", "b", "wins", "losses"), *((a, b, wins[a, b], wins[b, a]) for a, b in sorted(pairs))],
    ):
        for text in (table(rows, random), records(rows)):
            assert wins in map(wins_in, candidates(text)), text
    headless = "".join(f"{a},{b},{a if first else b}\n" for a, b, first in games)
    assert wins in map(wins_in, candidates(headless)), headless


@each_seed
def test_a_log_of_two_sides(seed):
    random = Random(seed)
    rows = random.sample(NAMES, random.randint(2, 4))
    columns = random.choice([rows, random.sample(STANCES, random.randint(2, 4))])
    games = [(*pair, random.random() < 0.7) for pair in product(rows, columns) for _ in range(random.randint(1, 9))]
    lines = [("kicker", "keeper", "result"), *((a, b, "LW"[won]) for a, b, won in random.sample(games, len(games)))]
    for text in (table(lines, random), records(lines)):
        tallies = (read.tally for read in candidates(text) if read.tally)
        seen = [(tally.sides, tally.games, sum(r.won for r in tally.records.values())) for tally in tallies]
        assert (["kicker", "keeper"], len(games), sum(won for *_, won in games)) in seen, text


ADDITIONS = [
    "{loser} beats {winner}.", "{winner} and {loser} tie.", "{winner} ties with {loser}.", "Newt beats {winner}.",
    "Newt beats everything.", "{winner} loses to Newt.", "{loser} always wins.", "{loser} sometimes beats {winner}.",
    "Nothing can defeat {loser}.", "On Sundays {loser} wins against {winner}.",
]  # fmt: skip


@each_seed
def test_a_rule_or_a_row_that_is_added_is_never_passed_over_in_silence(seed):
    random = Random(seed)
    moves, wins = random_game(random, weighted=False, sparse=False)
    winner, loser = random.choice([*wins])
    sentence = random.choice(ADDITIONS).format(winner=winner, loser=loser)
    sentences = "".join(f"{a} beats {b}.\n" for a, b in wins)
    pairs = "winner,loser\n" + "".join(f"{a},{b}\n" for a, b in wins)
    grid = "".join(f"{a},{','.join('W' if (a, b) in wins else 'DL'[a != b] for b in moves)}\n" for a in moves)
    grid = f",{','.join(moves)}\n{grid}"
    lists = "|Move|Beats|\n|-|-|\n" + "".join(f"|{a}|{', '.join(b for b in moves if (a, b) in wins)}|\n" for a in moves)
    for text in (
        *(f"{rules}\n{sentence}" for rules in (sentences, pairs, grid, lists)),
        *(f"{sentence}\n\n{rules}" for rules in (sentences, pairs, grid, lists)),
        json.dumps({"notes": [sentence], "beats": {a: [b for b in moves if (a, b) in wins] for a in moves}}),
        f"{pairs}{loser},{winner}",
        f"{pairs}Newt,{winner}",
        f"{grid}Newt{',W' * len(moves)}",
        f"{lists}|Newt|{winner}|",
    ):
        try:
            assert margins(reading(text)) != wins, text
        except Problem as problem:
            assert problem.status == 422  # noqa: PT017
