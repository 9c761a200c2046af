from collections import Counter
from hashlib import sha256
from itertools import combinations
from itertools import product as tuples
from math import comb

import pytest
from hypothesis import given, settings

from rpsls.balance.structure import renaming, symmetries
from rpsls.design.constructions import cyclic, paley, product, random_balanced
from rpsls.design.moves import ImpossibleDesign
from rpsls.rules.game import SymmetricGame
from rpsls.rules.presets import preset
from rpsls.rules.review import TooManyMoves
from tests.design.games import balanced_tables, checked, cycles, game_of, games_with_ties, names, random_games, table_of

PALEY_SIZES = [3, 7, 11, 19, 23, 27, 31, 43, 47, 59, 67, 71, 79, 83, 103, 107]
PALEY_SIZES += [127, 131, 139, 151, 163, 167, 179, 191, 199, 211, 223, 227, 239, 243, 251]


def slow_past(limit, sizes):
    return [pytest.param(size, marks=[pytest.mark.slow] * (size > limit)) for size in sizes]


@pytest.mark.parametrize("k", [1, 2, 3, 12])
def test_on_a_circle_each_move_beats_the_next_k(k):
    size = 2 * k + 1
    game = checked(cyclic(names(size)))
    assert game.balanced
    assert set(game.verbs) == {(i, (i + step) % size) for i in range(size) for step in range(1, k + 1)}


@pytest.mark.parametrize("size", slow_past(50, PALEY_SIZES))
def test_any_two_moves_of_a_paley_game_beat_equally_many_in_common(size):
    game = checked(paley(names(size)))
    beaten = [{j for j, margin in enumerate(row) if margin > 0} for row in game.margins]
    assert game.balanced
    assert {len(a & b) for a, b in combinations(beaten, 2)} == {(size - 3) // 4}


def test_paley_games_have_the_symmetries_of_their_fields():
    assert [symmetries(SymmetricGame(paley(names(size))).margins) for size in (7, 11, 27)] == [
        7 * 3,
        11 * 5,
        27 * 13 * 3,
    ]


def test_paley_refuses_every_other_size_and_names_the_right_ones():
    for size in set(range(256)) - set(PALEY_SIZES):
        with pytest.raises(ImpossibleDesign, match=rf"3, 7, 11, 19, 23, 27, .* 243 or 251 moves, not {size}$"):
            paley(names(size))


@settings(max_examples=30)
@given(random_games(3, 5, 7, 9, 11, 15))
def test_a_balanced_game_has_a_known_number_of_fair_triples(game):
    size = len(game.names)
    assert game.balanced
    assert not game.rule_set.ties
    assert len(cycles(game)) == (size**3 - size) // 24
    assert (len(cycles(game)) == comb(size, 3)) == (size == 3)


def test_no_game_of_four_moves_makes_every_triple_a_cycle():
    """A larger game holds one of four, so none does."""
    counts = set()
    for a, b, c, d, e, f in tuples((1, -1), repeat=6):
        counts.add(len(cycles(game_of([[0, a, b, c], [-a, 0, d, e], [-b, -d, 0, f], [-c, -e, -f, 0]]))))
    assert counts == {0, 1, 2}


def test_seeds_pick_evenly_among_all_balanced_games():
    seen = Counter(table_of(SymmetricGame(random_balanced(names(5), seed))) for seed in range(720))
    assert set(seen) == set(balanced_tables(5))
    # Even odds pass this chi-squared bound 999 times in 1,000.
    assert sum((times - 30) ** 2 / 30 for times in seen.values()) < 49.7


@pytest.mark.parametrize("size", slow_past(101, [101, 171, 255]))
def test_a_random_game_keeps_no_trace_of_the_circle(size):
    game = SymmetricGame(random_balanced(names(size), 1))
    kept = sum((j - i) % size <= size // 2 for i, j in game.verbs)
    assert game.balanced
    assert kept / comb(size, 2) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("size", "seed", "digest"),
    [(5, 0, "34e0c30a40f982a5"), (9, 42, "720c826b40e5eb07"), (51, 2**53 - 1, "583e42d09e874a27")],
)
def test_a_seed_gives_the_same_game_for_ever(size, seed, digest):
    assert sha256(repr(table_of(SymmetricGame(random_balanced(names(size), seed)))).encode()).hexdigest()[:16] == digest


def test_classic_times_classic_is_balanced_and_not_the_cyclic_game():
    game = checked(product(preset("rps"), preset("rps")))
    assert (len(game.names), game.balanced) == (9, True)
    assert renaming(game.margins, SymmetricGame(cyclic(names(9))).margins) is None
    assert game.resolve("rock-rock", "scissors-paper").text == "Rock-Rock crushes Scissors-Paper"
    assert game.resolve("rock-rock", "rock-paper").text == "Rock-Paper covers Rock-Rock"


@settings(max_examples=30)
@given(games_with_ties | random_games(3, 5), games_with_ties)
def test_the_second_part_breaks_any_tie_in_the_first(first, second):
    game = checked(product(first, second))
    assert game.balanced
    for a, b, c, d in tuples(first.names, second.names, repeat=2):
        outcome = first.resolve(a, c).outcome
        assert game.resolve(f"{a}-{b}", f"{c}-{d}").outcome == (
            second.resolve(b, d).outcome if outcome == "draw" else outcome
        )


def test_a_product_keeps_weights():
    game = checked(product(game_of([[0, 3], [-3, 0]]), game_of([[0, 2], [-2, 0]])))
    assert table_of(game)[0] == (0, 2, 3, 3)


def test_a_product_may_fill_the_limit_on_moves_but_not_pass_it():
    assert len(product(SymmetricGame(cyclic(names(15))), SymmetricGame(cyclic(names(17)))).moves) == 255
    with pytest.raises(TooManyMoves, match="289 moves"):
        product(SymmetricGame(cyclic(names(17))), SymmetricGame(cyclic(names(17))))


def test_a_product_may_fill_the_limit_on_names_but_not_pass_it():
    assert len(product(SymmetricGame(cyclic(["x" * 55, "y", "z"])), preset("rps")).moves[2].name) == 64
    with pytest.raises(ImpossibleDesign, match="1 to 64 characters"):
        product(SymmetricGame(cyclic(["x" * 56, "y", "z"])), preset("rps"))


def test_a_product_refuses_names_that_run_together():
    with pytest.raises(ImpossibleDesign, match='"a-b-C" already names the move a-b-c'):
        product(SymmetricGame(cyclic(["a", "a-b", "x"])), SymmetricGame(cyclic(["b-c", "C", "y"])))


@pytest.mark.parametrize("make", [cyclic, lambda moves: random_balanced(moves, 0)])
@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([], "0 moves cannot be balanced"),
        (["a"], "1 move cannot be balanced"),
        (names(4), "4 moves cannot be balanced"),
        (["Rock", "b", " ＲＯＣＫ "], "already names the move Rock"),
        (["a", "b", " "], "cannot name a move"),
        (["a", "b", "c\n"], "cannot name a move"),
        (["a", "b", "c" * 65], "cannot name a move"),
    ],
)
def test_bad_names_are_refused(make, moves, cause):
    with pytest.raises(ImpossibleDesign, match=cause) as refusal:
        make(moves)
    assert refusal.value.field == "moves"


def test_names_are_trimmed():
    assert checked(cyclic([" a", "b ", "c"])).names == ["a", "b", "c"]
