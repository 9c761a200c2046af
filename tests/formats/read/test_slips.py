"""What could change a verdict unseen: a rule in a note, or a name that is spelt two ways."""

import pytest

from tests.formats.read.files import CLASSIC, found, offered, refusal, said

NOTED = {
    "rules": "winner,loser,note\nRock,Scissors,NOTE\nScissors,Paper,\nPaper,Rock,",
    "results": "a,b,result,note\nRock,Scissors,win,NOTE\nScissors,Paper,win,\nPaper,Rock,win,",
    "lists": "Move,Beats,Notes\nRock,Scissors,NOTE\nScissors,Paper,\nPaper,Rock,",
    "chart": ",Rock,Paper,Scissors,note\nRock,0,-1,1,NOTE\nPaper,1,0,-1,\nScissors,-1,1,0,",
    "left of a chart": "note,Move,Rock,Paper,Scissors\n,Paper,1,0,-1\nNOTE,Rock,0,-1,1\n,Scissors,-1,1,0",
    "under no heading": "winner,loser\nRock,Scissors,,NOTE\nScissors,Paper\nPaper,Rock",
    "records": "Rock: {beats: [Scissors], note: NOTE}\nScissors: {beats: [Paper]}\nPaper: {beats: [Rock]}",
}
SPARSE = "attacker,defender,multiplier\nFire,Grass,2\nGrass,Water,2\nWater,{},2\nGrass,Fire,0.5\nFire,Water,0.5"


@pytest.mark.parametrize("shape", NOTED)
@pytest.mark.parametrize(
    "note",
    [
        "Scissors beats Rock",
        "Rock ties with Paper",
        "Rock beats Lizard",
        "Rock never beats Scissors",
        "On Sundays Rock loses to Scissors at home",
        "Between Rock and Paper it is a draw",
        "also beats Paper",
    ],
)
def test_a_rule_in_a_note_is_a_question(shape, note):
    text = NOTED[shape].replace("NOTE", note)
    assert said(text, **offered(text)[0]) == CLASSIC


@pytest.mark.parametrize("shape", NOTED)
@pytest.mark.parametrize(
    "note",
    [
        "the classic",
        "Rock wins often",
        "New art for Rock and Paper",
        "Rock blunts Scissors",
        "Scissors loses to Rock",
        "Of course Rock beats Scissors every time",
    ],
)
def test_a_note_that_is_harmless_or_agrees_is_passed_over(shape, note):
    assert said(NOTED[shape].replace("NOTE", note)) == CLASSIC


def test_a_note_is_held_against_the_payoffs_of_two_sides():
    text = "Kicker \\ Keeper,Dive,Stand,note\nCorner,-1,1,{}\nMiddle,1,-1,"
    assert found(text.format("Corner beats Stand")) == []
    assert "cell D2" in refusal(text.format("Corner beats Dive")).detail


@pytest.mark.parametrize("slip", ["Fire.", "Fi re", "Fier", "Firre"])
def test_a_near_duplicate_among_sparse_multipliers_is_a_question(slip):
    text = SPARSE.format(slip)
    assert f'"Fire" and "{slip}"' in refusal(text).detail
    assert ("similar-names", None) in found(text, **offered(text)[0])


@pytest.mark.parametrize("name", ["Fire", "Fairy", "Fire 2"])
def test_other_names_are_no_slip(name):
    assert ("similar-names", None) not in found(SPARSE.format(name))
