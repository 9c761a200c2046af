import pytest

from tests.formats.read.files import CLASSIC, PROSE, found, reading, refusal, said, verbs


def test_a_sentence_may_hold_many_rules():
    text = "Fire beats Rock, Paper, and Moss.\nRock crushes moss and splashes paper\nPaper and paper clip hide moss\n"
    text += "Paper clip beats fire, rock and paper"
    assert verbs(text) == {
        *("fire beats rock", "fire beats paper", "fire beats moss", "rock crushes moss", "rock splashes paper"),
        *("paper hide moss", "paper clip hide moss"),
        *("paper clip beats fire", "paper clip beats rock", "paper clip beats paper"),
    }


def test_names_and_verbs_of_several_words():
    text = "Video Game beats Rock\nRock pounds out Fire\nFire melts Video Game\nRock beats Ice\nFire melts Ice\n"
    assert {"rock pounds out fire", "fire melts video game"} < verbs(text)


def test_weights_and_ties():
    assert said("A beats B by 2.5.\nB beats C by 1,5\nA ties with C.") == {"a>b:2.5", "b>c:1.5", "a=c"}


def test_between_quoted_names_anything_is_a_verb():
    text = '"Salt and \\"Pepper\\"" is beaten by "Tea, hot" by 2.'
    assert said(text) == {'salt and "pepper">tea, hot:2'}


@pytest.mark.parametrize(
    "line", ["Rock does not beat paper", "Rock vs paper", "Rock is afraid of paper", "Rock bows to paper"]
)
def test_what_is_not_plainly_a_win_is_left_unread_and_reported(line):
    text = f"Rock beats scissors\nScissors beat paper\n{line}"
    assert found(text) == [("missing-pair", None), ("unread-line", "line 3")]


def test_mistakes_are_findings_with_their_line():
    assert found(PROSE["lines"] + "\n\nRock beats paper") == [("contradiction", "line 5")]
    assert found(PROSE["lines"] + "\nRock beats scisors") == [("unknown-move", "line 4")]


def test_sections_that_give_the_rules_anew_are_separate_sets():
    text = f"# Hands\n## Basic\n{PROSE['lines']}\n## With a well\n{PROSE['lines']}\nWell beats rock, paper and scissors"
    assert refusal(text).field == "set"
    assert said(text, set="basic") == CLASSIC
    assert reading(text, set="with a well").review.rule_set.name == "Hands"
