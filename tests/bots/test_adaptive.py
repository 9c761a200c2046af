from itertools import combinations
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpsls.bots.adaptive import choose, remember
from rpsls.bots.stakes import Stakes
from rpsls.rules.document import UNIT, circle, opposite
from rpsls.rules.presets import preset

RPS, RPSLS, WELL = (preset(name).margins for name in ("rps", "rpsls", "well"))
CLASSIC = Stakes.of(RPS, RPS)
PAPER, LIZARD, SPOCK = 1, 3, 4


def random_margins(size, seed, outcomes=(UNIT, -UNIT)):
    rng, margins = Random(seed), [[0] * size for _ in range(size)]
    for i, j in combinations(range(size), 2):
        margins[i][j] = rng.choice(outcomes)
        margins[j][i] = -margins[i][j]
    return margins


class Table:
    """The bot against an opponent, which is a function of this table. Optimal play is taken to be uniform."""

    def __init__(self, margins):
        self.margins, self.size, self.rng = margins, len(margins), Random(0)
        self.stakes = Stakes.of(margins, margins)
        self.memory, self.mine, self.theirs, self.guess = b"", [0], [0], None

    def play(self, opponent, rounds):
        """The bot's net wins a round."""
        net = 0
        for _ in range(rounds):
            self.guess = choose(self.memory, self.rng)
            mine, theirs = self.rng.randrange(self.size) if self.guess is None else self.guess, opponent(self)
            self.memory = remember(self.memory, self.stakes, mine, theirs)
            self.mine.append(mine)
            self.theirs.append(theirs)
            net += self.margins[mine][theirs] // UNIT
        return net / rounds

    def beat(self, move):
        return min(range(self.size), key=self.margins[move].__getitem__)


def constant(table):
    return 1


def cycling(table):
    return (table.theirs[-1] + 1) % table.size


def looping(table):
    return [0, 2, 2, -1, 0, 1, -2][len(table.theirs) % 7] % table.size


def copying(table):
    return table.mine[-1]


def beating_my_last(table):
    return table.beat(table.mine[-1])


def shifting_when_beaten(table):
    return cycling(table) if table.margins[table.mine[-1]][table.theirs[-1]] > 0 else table.theirs[-1]


def uniform(table):
    return table.rng.randrange(table.size)


def mind_reading(table):
    return uniform(table) if table.guess is None else table.beat(table.guess)


GAMES = {"rps": RPS, "rpsls": RPSLS, "ties": random_margins(12, 1, (UNIT, 0, -UNIT)), "255": random_margins(255, 1)}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("habit", [constant, cycling, looping, copying, beating_my_last, shifting_when_beaten])
def test_it_learns_a_habit_in_30_rounds(game, habit):
    table = Table(GAMES[game])
    table.play(habit, 30)
    assert table.play(habit, 30) >= 0.8


def test_it_learns_frequencies():
    # Only Spock beats both Rock and Scissors, which is worth 0.6 a round here.
    assert Table(RPSLS).play(lambda table: table.rng.choice([0, 0, 2, 2, 1]), 300) > 0.4


def test_it_answers_constant_spock_by_the_third_round():
    table = Table(RPSLS)
    table.play(lambda _: SPOCK, 2)
    assert choose(table.memory, Random(0)) in (PAPER, LIZARD)


def test_it_notices_a_change_of_habit():
    table = Table(RPSLS)
    table.play(constant, 200)
    table.play(beating_my_last, 20)
    assert table.play(beating_my_last, 30) >= 0.8


def test_it_uses_the_strong_move_of_an_unbalanced_game():
    # Against Rock or Scissors, the Well always wins.
    assert Table(WELL).play(lambda table: table.rng.choice([0, 2]), 100) > 0.85


def test_it_plays_for_the_weights_and_not_for_the_most_rounds():
    # Against this mix, the first move wins most often, and the second gains most.
    table = Table([[0, -9 * UNIT, UNIT], [9 * UNIT, 0, -UNIT], [-UNIT, UNIT, 0]])
    assert table.play(lambda table: table.rng.choice([0, 2, 2]), 400) > 1.5


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("habit", [lambda _, theirs: theirs + 1, lambda mine, _: mine])
def test_with_two_sides_it_learns_a_habit_even_on_the_side_that_always_loses(side, habit):
    rows = [[5 * UNIT, 9 * UNIT, 7 * UNIT], [8 * UNIT, 6 * UNIT, 6 * UNIT]]
    ours, others = (rows, opposite(rows))[:: -1 if side else 1]
    stakes, rng, memory, mine, theirs, best = Stakes.of(ours, others, [1] * len(ours)), Random(0), b"", 0, 0, []
    for _ in range(60):
        guess, theirs = choose(memory, rng), habit(mine, theirs) % len(others)
        mine = rng.randrange(len(ours)) if guess is None else guess
        memory = remember(memory, stakes, mine, theirs)
        best.append(others[theirs][mine] == min(others[theirs]))
    assert sum(best[30:]) >= 27


def test_against_a_move_that_nothing_beats_it_leaves_the_move_to_optimal_play():
    table = Table([[0, -UNIT], [UNIT, 0]])
    table.play(constant, 30)
    assert choose(table.memory, Random(0)) is None


def test_without_evidence_it_leaves_the_move_to_optimal_play():
    assert choose(b"", Random(0)) is None
    assert choose(remember(b"", CLASSIC, 0, 1), Random(0)) is None


def test_it_stops_guessing_when_it_is_being_read_and_starts_again_later():
    table, guesses = Table(RPS), 0
    for _ in range(500):
        table.play(mind_reading, 1)
        guesses += table.guess is not None
    assert 12 <= guesses <= 12 + 500 // 50 + 1
    table.play(constant, 60)
    assert table.play(constant, 20) == 1


@pytest.mark.parametrize("rounds", [700, pytest.param(5000, marks=pytest.mark.slow)])
def test_memory_stays_small(rounds):
    table = Table(circle(255))
    table.play(cycling, rounds)
    assert len(table.memory) < 3000


@settings(max_examples=40)
@given(st.integers(2, 9), st.integers(), st.data())
def test_any_rounds_of_any_game_leave_a_legal_choice(size, seed, data):
    margins, memory, move = random_margins(size, seed, (3, 0, -3)), b"", st.integers(0, size - 1)
    for mine, theirs in data.draw(st.lists(st.tuples(move, move), min_size=1, max_size=25)):
        memory = remember(memory, Stakes.of(margins, margins), mine, theirs)
        assert choose(memory, Random(0)) in (None, *range(size))


def test_a_memory_stored_in_format_1_still_plays_on():
    """It is of 12 classic rounds against Rock, Paper, Scissors in turn."""
    memory = bytes.fromhex(Path(__file__).with_name("memory-1.hex").read_text())
    for theirs in 0, 1, 2, 0:
        mine = choose(memory, Random(0))
        assert RPS[mine][theirs] > 0
        memory = remember(memory, CLASSIC, mine, theirs)


def test_a_memory_from_a_later_release_is_begun_again():
    assert choose(b"\xffunknown", Random(0)) is None
    assert remember(b"\xffunknown", CLASSIC, 0, 1) == remember(b"", CLASSIC, 0, 1)
