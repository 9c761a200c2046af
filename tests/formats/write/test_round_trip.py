import pytest
from hypothesis import given, settings

from rpsls.formats.read import Options, read
from rpsls.formats.write import FILES, written
from rpsls.rules import presets
from rpsls.rules.document import RuleDraft, RuleSetDraft
from rpsls.rules.review import review
from tests.formats.write.games import AWKWARD, games, triangle, two_sided_games
from tests.sizes import size

each_format = pytest.mark.parametrize("to", FILES)


def pairs(game):
    return {(a, b): game.margins[i][j] for i, a in enumerate(game.names) for j, b in enumerate(game.names)}


def verbs(game):
    return {(rule.winner, rule.loser): rule.verb for rule in game.rule_set.rules}


def sides(rule_set):
    return [(side.name, [move.name for move in side.moves]) for side in rule_set.sides]


def assert_reads_back(game, to):
    reading = read(written(game, to).encode(), Options())
    again = reading.review.game()
    assert (reading.format, pairs(again)) == (to, pairs(game))
    if to in ("json", "yaml"):
        assert again.id == game.id
    if to != "sentences":
        assert again.names == game.names
    if to != "csv":
        assert again.rule_set.name == game.rule_set.name
    if to == "dot":
        assert verbs(again) == verbs(game)
    if to == "sentences":
        assert verbs(again) == {pair: "beats" if verb == "ties with" else verb for pair, verb in verbs(game).items()}


@each_format
@pytest.mark.parametrize("preset", ["rps", "rpsls", "well", "fire-water", "rps-25"])
def test_preset_reads_back(preset, to):
    assert_reads_back(presets.preset(preset), to)


@each_format
def test_every_awkward_word_reads_back_as_a_name_a_verb_and_a_title(to):
    for word in AWKWARD:
        assert_reads_back(triangle(word, "Second", "Third"), to)
        assert_reads_back(triangle("First", "Second", word, verb=word, name=word), to)


@each_format
@settings(max_examples=30)
@given(game=games())
def test_any_game_reads_back(game, to):
    assert_reads_back(game, to)


@pytest.mark.parametrize("to", ["csv", "markdown"])
@pytest.mark.parametrize("out_of", [None, 1000])
@settings(max_examples=30)
@given(game=games())
def test_a_chart_reads_back_with_its_verbs_and_units(game, to, out_of):
    reading = read(written(game, to, out_of=out_of, verbs=True).encode(), Options())
    again = reading.review.game()
    assert (again.names, pairs(again), verbs(again), reading.out_of) == (game.names, pairs(game), verbs(game), out_of)


@pytest.mark.parametrize("to", ["json", "yaml", "csv", "markdown"])
@settings(max_examples=size(60, thorough=1500))
@given(game=two_sided_games())
def test_a_game_of_two_sides_reads_back(game, to):
    reading = read(written(game, to).encode(), Options())
    again, first = reading.review.game().rule_set, game.rule_set
    assert (sides(again), again.payoffs, again.out_of, reading.assumed) == (
        sides(first),
        first.payoffs,
        first.out_of,
        [],
    )
    if to in ("json", "yaml"):
        assert again == first


@each_format
def test_a_charts_scale_reads_back(to):
    game = read(b",a,b,c\na,5,6,3\nb,4,5,5\nc,7,5,5", Options()).review.game()
    again = read(written(game, to).encode(), Options())
    assert (game.rule_set.out_of, again.out_of, pairs(again.review.game())) == (10, 10, pairs(game))


@pytest.mark.slow
@each_format
@settings(max_examples=size(150, thorough=600))
@given(game=games())
def test_many_more_games_read_back(game, to):
    assert_reads_back(game, to)


@pytest.mark.parametrize("verb", [",", ", then beats", '"beats"'])
def test_sentences_whose_verb_starts_like_a_separator_read_back(verb):
    assert_reads_back(review(RuleSetDraft(rules=[RuleDraft("a", "b", verb)])).game(), "sentences")
