from random import Random

import pytest

from tests.formats.read.files import CLASSIC, PROSE, assumed, found, offered, reading, refusal, said, verbs


def assert_asks_about_its_last_line(text):
    [options] = offered(text)
    assert said(text, **options) == CLASSIC
    assert found(text, **options) == [("unread-line", f"line {len(text.splitlines())}")]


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


@pytest.mark.parametrize(
    "text",
    [
        "Wolf verliert gegen Jäger.\nJäger verliert gegen Oma.\nOma verliert gegen Wolf.",
        "# Reglas\n1. Escoge wolf, oma o jäger.\n2. Quién gana:\n   - Jäger vence a wolf.\n   - Wolf vence a oma.\n"
        "   - Jäger pierde contra oma.",
        "Le jäger bat le wolf, le wolf gagne contre la oma et le jäger perd contre la oma.",
        "Jäger ganha do wolf\nWolf vence oma\nJäger perde para a oma",
        "Jäger побеждает Wolf\nOma проигрывает Wolf\nOma бьёт Jäger",
        "JägerはWolfに勝つ\nWolfはOmaに勝つ\nJägerはOmaに負ける",
    ],
)
def test_winning_and_losing_in_other_languages(text):
    assert (said(text), found(text), assumed(text)) == ({"jäger>wolf", "wolf>oma", "oma>jäger"}, [], {})


def test_chinese_needs_no_spaces():
    assert said("石头胜剪刀，剪刀赢布，石头输给布。") == {"石头>剪刀", "剪刀>布", "布>石头"}


def test_a_line_that_looks_like_a_rule_is_reported_among_other_prose():
    text = f"{PROSE['readme']}\n\nWind scatters Sand."
    assert_asks_about_its_last_line(text)


def word(random):
    return "".join(random.choice("bdfgkmpvz") + random.choice("aeiou") for _ in range(3))


@pytest.mark.parametrize("seed", range(10))
def test_any_short_list_of_plain_sentences_is_read_whole(seed):
    """The lines need not close a circle or agree with one another, and no verb is a known one."""
    random = Random(seed)
    for _ in range(30):
        case = random.choice([str.title, str.lower, str.upper])
        names = [case(first + word(random)) for first in random.sample("chjlnrstw", random.randint(2, 8))]
        form = random.choice(["{}", "{}.", "- {}", "1. {}!"])
        rules = []
        for _ in range(random.randint(1, 8)):
            winner, loser = random.sample(names, 2)
            verb = word(random) + random.choice(["s", "", "es up", "s through"])
            rules.append((winner, verb.upper() if case is str.upper else verb, loser))
        text = "\n".join(form.format(" ".join(rule)) for rule in rules)
        rule_set = reading(text).review.rule_set
        assert {(rule.winner, rule.loser) for rule in rule_set.rules} == {rule[::2] for rule in rules}, text
        assert {(rule.winner, rule.verb, rule.loser) for rule in rule_set.rules} <= set(rules), text
        assert {move.name for move in rule_set.moves} == {name for rule in rules for name in rule[::2]}, text


@pytest.mark.parametrize("text", ["Wind faces Sand\nSand steals from Glue", "Wind Scatter Sand\nSand Clog Glue"])
def test_in_a_bare_list_any_verb_is_assumed_to_win(text):
    assert said(text, unlisted="tie") == {"wind>sand", "sand>glue", "glue=wind"}
    assert assumed(text) == {"direction": "beats", "unlisted": "error"}


@pytest.mark.parametrize("line", ["Does Rock beat Paper?", "Rock rarely beats Paper", "Rock beats all except Paper"])
def test_a_question_or_an_exception_is_not_a_rule(line):
    text = f"{PROSE['lines']}\n{line}"
    assert_asks_about_its_last_line(text)


def test_a_rule_that_is_struck_out_is_passed_over():
    text = f"{PROSE['lines']}\n~~Rock beats Paper~~"
    assert said(text) == CLASSIC
    assert "Passed over 1 line" in reading(text).read_as


def test_a_wrapped_line_about_the_game_is_no_rule():
    assert said(f"This extends the\nclassic game Rock, Paper, Scissors.\n\n{PROSE['lines']}") == CLASSIC


def test_a_numbered_rule_needs_no_space():
    assert said("1.Rock beats Scissors\n2.Scissors beat Paper\n3)Paper beats Rock") == CLASSIC


def test_a_move_may_stand_inside_the_last_phrase_of_a_rule():
    assert "wind uses moss" in verbs("WIND SCATTERS SAND, USES MOSS SPORES\nSAND BURIES MOSS\nMOSS COVERS GEAR")


@pytest.mark.parametrize(
    "line",
    [
        "Screenshots show Rock",
        "Clicking Scissors highlights Rock.",
        "Rock beats all of the classic moves",
        "Rock crushes Scissors Paper wraps Rock",
    ],
)
def test_a_remark_that_names_a_move_is_reported_and_adds_no_rule(line):
    more = "This is a small program for the fun of it.\n\nIt runs in any terminal.\n\nYou can quit at any time."
    text = f"{PROSE['readme']}\n\n## More\n\n{more}\n\n{line}"
    assert_asks_about_its_last_line(text)


def test_a_name_may_be_an_emoji():
    assert said("- 🔥 melts 🧊 (🔥 wins)\n- 🧊 stills 🌊\n- 🔥 loses to 🌊") == {"🔥>🧊", "🧊>🌊", "🌊>🔥"}


def test_sections_with_no_move_in_common_are_separate_sets():
    text = f"# English\n{PROSE['lines']}\n# Deutsch\nStein schlägt Schere\nSchere schlägt Papier\nPapier schlägt Stein"
    assert (refusal(text).field, said(text, set="English")) == ("set", CLASSIC)


def test_a_line_that_leads_into_a_rule_is_none():
    text = "Some words about it.\n\nIt has two parts.\n\nRock → Scissors → Paper\nShort chain off Paper:\nPaper → Rock"
    assert said(text) == CLASSIC


@pytest.mark.parametrize("line", ["Rock and Paper tie.", "Rock and Paper are even."])
def test_two_moves_may_be_said_to_tie(line):
    assert found(f"{PROSE['lines']} {line}") == [("contradiction", "line 3")]


@pytest.mark.parametrize("everyone", ["everything", "all the others", "everything else"])
def test_a_move_may_beat_everything(everyone):
    assert said(f"{PROSE['lines']}\nBomb beats {everyone}.") == CLASSIC | {"bomb>rock", "bomb>paper", "bomb>scissors"}


@pytest.mark.parametrize("title", ["My game rules", "Garden tool fight", "Garden Tool Fight"])
def test_a_title_is_no_rule(title):
    assert said(f"{title}\nHoe chops Rake\nRake trips Hose\nHose rusts Hoe") == {"hoe>rake", "rake>hose", "hose>hoe"}


def test_an_aside_names_no_move():
    assert said("Rock beats scissors, scissors beat paper, and as we all know, paper beats rock.") == CLASSIC


def test_names_of_two_words_need_no_capitals():
    assert said("old owl hunts rat\nrat bites fox\nfox robs old owl") == {"old owl>rat", "rat>fox", "fox>old owl"}


def test_points_are_a_weight():
    assert said("A beats B for 2 points\nB beats C (3 damage)\nC beats A") == {"a>b:2", "b>c:3", "c>a"}


def test_a_new_move_that_cannot_lose_is_asked_about():
    assert_asks_about_its_last_line(f"{PROSE['lines']}\nDynamite is unbeatable.")


def test_a_command_in_another_section_is_no_rule():
    assert said(f"## Rules\n{PROSE['lines']}\n## Install\npip install hands") == CLASSIC


@pytest.mark.parametrize("text", ['const beats = {\n  rock: "scissors",\n};', 'let wins = ["rock"]'])
def test_source_code_is_not_sentences(text):
    assert "has no rules" in refusal(text).detail
