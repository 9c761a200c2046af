import pytest

from tests.formats.read.files import (
    BACKWARDS,
    CLASSIC,
    LISTS,
    PAIRS,
    WORDS,
    chart,
    found,
    offered,
    reading,
    refusal,
    said,
)


def weighing(weight):
    return {f"{rule}:{weight}" for rule in CLASSIC}


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        (chart("6", "4", "5"), 2),
        (chart("5,5", "4,5", "", separator=";"), None),
        (chart('"6,25"', '"3,75"', "-"), 2.5),
        (chart("60%", "40 %", "50%"), 20),
        (chart("66.7", "33.2", ""), 33.5),
        (chart("0.7", ".3", "0.5"), 0.4),
        (chart("7-3", "3-7", "5-5"), 4),
        (chart("2.5", "-2.5", "0"), 2.5),
        (chart("2", "0", "1"), 2),
        (chart("2", "0.5", "1"), 1.5),
        (chart("2×", "½×", "½×"), 1.5),
        (chart("2x", "", ""), None),
        (chart("200%", "50%", "100%"), 150),
        (",Rock,Paper,Scissors\nRock,5,3,7\nPaper,,5,3\nScissors,,,5", 4),
    ],
)
def test_scales(text, weight):
    assert said(text) == (weighing(weight) if weight else CLASSIC)


def test_a_scale_that_cannot_be_known_is_asked_for():
    points = chart("3", "0", "1")
    assert refusal(points).field == "scale"
    assert said(points, scale="score") == weighing(3)
    codes = chart("1", "2", "0")
    assert refusal(codes).field == "scale"
    assert said(codes, scale="score", direction="loses-to") == CLASSIC
    half = ",a,b,c\na,,6,4\nb,,,5\nc,,,"
    assert refusal(half).field == "scale"
    assert said(half, scale="score") == {"a>b:2", "c>a:2", "b=c"}


def test_multipliers_tie_when_equal_and_are_one_when_left_out():
    assert said(",a,b,c\na,0.5,2,2\nb,0.5,,\nc,2,,") == {"a>b:1.5", "a=c", "b=c"}
    assert said("attacker,defender,multiplier\na,b,2\nb,a,0.5\nc,a,0.5") == {"a>b:1.5", "a>c:0.5", "b=c"}


def test_a_gap_among_written_ones_is_not_a_one():
    assert found(",a,b,c\na,1,2,1\nb,0.5,1,2\nc,1,,1") == [("missing-pair", None)]


@pytest.mark.parametrize(
    "corner", ["Defender", "Defending \\ Attacking", "opponent / me", "P2 \\ P1", "PC/User", "Loses to"]
)
def test_a_corner_that_names_the_other_side_is_asked_about(corner):
    assert refusal(chart("1", "-1", "0", corner)).field == "direction"
    assert said(chart("1", "-1", "0", corner), direction="loses-to") == BACKWARDS


@pytest.mark.parametrize("header", ["", "a,b\n", "from,to\n", "win,lose\n", "Predator,Prey\n"])
def test_pairs_with_no_word_for_the_winner_are_asked_about(header):
    text = header + PAIRS.partition("\n")[2]
    assert refusal(text).field == "direction"
    assert said(text, direction="beats") == CLASSIC
    assert said(text, direction="loses-to") == BACKWARDS


UNTIDY = {
    "semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "bars": lambda text: text.replace(",", "|"),
    "spaces": lambda text: text.replace(",", " ,\xa0 "),
    "capitals": str.upper,
    "quotes": lambda text: "".join('"' + line.replace(",", '", "') + '"\n' for line in text.split("\n")),
    "titles": lambda text: "Our house rules,,,\nSaved on,2024-01-31\n,,,\n" + text,
    "footer": lambda text: text + "\nSource: the back of the box\n",
    "margin": lambda text: "".join(f",,{line},,,\n" for line in text.split("\n")) + ",,,,,,,,.",
    "header again": lambda text: text + text.partition("\n")[0],
}


@pytest.mark.parametrize("way", UNTIDY)
@pytest.mark.parametrize("text", [WORDS, chart("1", "-1", "0", "Move"), PAIRS, LISTS], ids=lambda text: text[:12])
def test_untidy_tables_read_as_clean_ones(text, way):
    assert (said(UNTIDY[way](text)), found(UNTIDY[way](text))) == (CLASSIC, [])


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        (WORDS.replace("Paper,win", "Paper,lose"), [("contradiction", "cell B3")]),
        (WORDS.replace("Paper,win", "Paper,wni"), [("unreadable-cell", "cell B3")]),
        (WORDS.replace("Rock,draw", "Rock,win"), [("self-win", "cell B2")]),
        (WORDS.replace("Scissors\n", "Sicssors\n"), [("unknown-move", "cell D1")]),
        (WORDS + "rock,,,", [("duplicate-move", "cell A5")]),
        (chart("6", "4", "").replace("Paper,6", "Paper,7"), [("contradiction", "cell B3")]),
        (chart("6", "4", "").replace("Paper,6", "Paper,#REF!"), [("unreadable-cell", "cell B3")]),
        (chart("1", "0", "0").replace("Rock,0,0", "Rock,0,1"), [("contradiction", "cell B3")]),
        (PAIRS + "Rock,Scissors", [("repeated-rule", "cell B5")]),
        (LISTS.replace("Scissors,Paper\n", "Scissors,\n"), [("one-sided-rule", "cell B3")]),
    ],
)
def test_mistakes_are_findings_with_their_cell(text, findings):
    assert found(text) == findings


def test_a_shifted_row_is_refused_by_name():
    detail = refusal(chart("6", "4", "").replace("Paper,6", "Paper,.5,6")).detail
    assert '"Paper"' in detail
    assert "cell E3" in detail


def test_abbreviations_that_fit_several_rows_are_refused():
    assert "in full" in refusal(",S,R,Sp\nRock,W,D,L\nSpock,W,W,D\nScissors,D,L,L".replace("Sp\n", "S.\n")).detail


def test_lists_may_be_split_in_any_usual_way():
    rules = {"a>b", "a>c d", "a>e", "b>c d", "b>e", "c d>e"}
    assert said('move,beats\na,"b, c d and e"\nb,c d / e\nc d,e\ne,none') == rules
    assert said("move,beats\na,b,c d,e\nb,c d;e\nc d,e\ne,") == rules
    assert said("move,beats\na,b\na,c d\na,e\nb,c d\nb,e\nc d,e") == rules


def test_markdown_escapes_keep_punctuation_in_names():
    text = "# A\\*B\n\n| Move | Beats | Ties with |\n|-|-|-|\n| a\\, b | a (by 2.5) | b \\| \\(by 2\\) |\n"
    text += "| a | b \\| \\(by 2\\) | |\n| b \\| \\(by 2\\) | | a\\, b |\n"
    assert said(text) == {"a, b>a:2.5", "a>b | (by 2)", "a, b=b | (by 2)"}
    assert reading(text).review.rule_set.name == "A*B"


def test_markdown_tables_are_chosen_by_their_headings():
    table = "| Winner | Loser |\n|---|---|\n| {} | {} |\n"
    text = f"## Old\n{table.format('a', 'b')}\n## New\n{table.format('b', 'a')}"
    assert '"Old" or "New"' in refusal(text).detail
    assert said(text, set="new") == {"b>a"}


@pytest.mark.parametrize(
    "text",
    ["Rows lose to columns\n" + WORDS, ",,Rock,Paper,Scissors\nDefender,Rock,D,L,W\n,Paper,W,D,L\n,Scissors,L,W,D"],
)
def test_words_around_a_chart_can_put_its_direction_in_doubt(text):
    assert refusal(text).field == "direction"
    assert said(text, direction="loses-to") == BACKWARDS


def test_a_quote_left_open_is_refused_with_its_row():
    assert "row 2" in refusal(WORDS.replace("draw,lose,win", 'draw,lose,"win')).detail


def test_a_number_that_may_be_one_or_a_thousand_is_refused():
    assert "a thousand" in refusal('winner,loser,weight\na,b,"1,000"\nb,c,2.5\nc,a,1').detail
    assert "a thousand" in refusal(",a,b,c\na,0,1.000,2\nb,-1.000,0,2\nc,-2,-2,0").detail
    assert said(chart("1.000", "0.000", "0.500")) == CLASSIC


def test_the_start_of_a_name_settles_an_abbreviation():
    assert said(",GE,GR\nGrave,win,draw\nGeiger,draw,lose") == {"grave>geiger"}


def test_slashed_scores_are_scorelines_and_not_fractions():
    assert said(chart("8/2", "2/8", "-")) == weighing(6)
    assert said(chart("2", "1/2", "1")) == weighing(1.5)


def test_format_csv_means_commas_wherever_they_will_do():
    assert said(",a;1,b;2\na;1,,win\nb;2,lose,", format="csv") == {"a;1>b;2"}
    assert said(chart("5,5", "4,5", "", separator=";"), format="csv") == CLASSIC


def test_a_row_that_was_tried_as_a_header_leaves_no_moves_behind():
    assert said("Big Deck,0.5,0.4,0.3\nAnt,0.6,0.5,0.6\nBee,0.7,0.4,0.5") == {
        *("ant>big deck:0.2", "bee>big deck:0.4", "ant>bee:0.2")
    }


def test_two_moves_that_only_tie():
    assert said("Move,Beats,Loses to,Ties with\na,,,b\nb,,,a") == {"a=b"}


def test_plain_words_in_a_list_overrule_its_heading():
    text = 'Move,Beats\nRock,"Scissors, {} Paper"\nPaper,\nScissors,Paper'
    assert said(text.format("ties with")) == {"rock>scissors", "scissors>paper", "paper=rock"}
    assert said(text.format("loses to")) == CLASSIC
    assert "rock>paper" in said(text.format("draws"))


@pytest.mark.parametrize("cells", [("win", "lose", "draw"), ("1", "-1", "0")])
def test_a_table_that_is_aligned_with_spaces_is_refused_as_such(cells):
    assert "not spaces" in refusal(chart(*cells, "vs", separator="   ")).detail


def test_multipliers_may_be_percentages_between_ids():
    text = "attack_type_id,target_type_id,damage_factor\n10,10,50\n10,11,50\n11,10,200\n11,11,100"
    assert said(text) == {"11>10:150"}


def test_signs_in_a_chart_of_attacks_are_asked_about():
    text = ",Ant,Bee,Cat,Dog\nAnt,+,,,-\nBee,,+,,\nCat,+,,,\nDog,,-,,"
    assert (refusal(text).code, refusal(text).field) == ("ambiguous-file", "codes")
    assert {rule for rule in said(text, codes="+=2,-=0.5") if ">" in rule} == {"cat>ant", "dog>ant:0.5", "bee>dog:0.5"}


@pytest.mark.parametrize("corner", ["v CPU \\ You >", "Row: opponent"])
def test_a_corner_that_points_at_the_other_side_is_asked_about(corner):
    assert refusal(chart("win", "lose", "draw", corner)).field == "direction"


def test_a_sparse_chart_says_how_to_take_the_other_pairs_as_even():
    text = "Winner,Loser\nAnt,Bee\nBee,Cat\nCat,Dog\nDog,Elk"
    assert [(each.option, each.value) for each in reading(text, scale="margin").assumed] == [("unlisted", "error")]
    assert "unlisted" not in reading(text, unlisted="tie").read_as


def test_a_lone_column_of_numbers_beside_two_moves_is_their_result():
    assert said("hero,rival,edge\nAnt,Bee,-2\nAnt,Cat,1\nBee,Cat,0") == {"bee>ant:2", "ant>cat", "bee=cat"}


@pytest.mark.parametrize("heading", ["power", "score"])
def test_numbers_beside_rules_are_asked_about(heading):
    text = f"winner,loser,{heading}\nRock,Scissors,3\nScissors,Paper,1\nPaper,Rock,1"
    weighted, *_, plain = (said(text, **options) for options in offered(text))
    assert (weighted, plain) == (CLASSIC - {"rock>scissors"} | {"rock>scissors:3"}, CLASSIC)


def test_a_chart_of_damage_received_is_asked_about_and_turned():
    text = chart("0.5", "2", "1", "Damage received")
    assert said(text, **offered(text)[0]) == weighing(1.5)
    assert reading(text, **offered(text)[0]).multipliers == [[1, 0.5, 2], [2, 1, 0.5], [0.5, 2, 1]]


def test_multipliers_are_kept_with_their_diagonal_and_gaps():
    text = "attacking,defending,multiplier\nAnt,Bee,2\nBee,Cat,0.5\nCat,Cat,0.5"
    assert reading(text).multipliers == [[1, 2, 1], [1, 1, 0.5], [1, 1, 0.5]]
    assert reading("Row's multiplier against column,a,b\na,1,0\nb,1,1").multipliers == [[1, 0], [1, 1]]


def test_a_rule_under_a_table_is_asked_about():
    assert refusal(WORDS + "Bomb beats everything.").field == "unread"


def test_payoffs_that_are_not_zero_sum_are_refused():
    assert "not zero-sum" in refusal(',Hush,Tell\nHush,"(3, 3)","(0, 5)"\nTell,"(5, 0)","(1, 1)"').detail


@pytest.mark.parametrize(
    "text", [PAIRS + "Well,", "Move,Beats,Points\nRock,Scissors,3\nPaper,Rock,1\nScissors,Paper,1"]
)
def test_half_a_rule_or_a_number_beside_one_is_left_out_only_when_asked(text):
    assert (refusal(text).field, said(text, unread="skip")) == ("unread", CLASSIC)


def test_rows_with_no_header_may_list_two_opponents():
    text = "".join(f"{a}ox,{b}ox,{c}ox\n" for a, b, c in zip("abcde", "bcdea", "cdeab", strict=True))
    assert len(said(text, **offered(text)[0])) == 10


@pytest.mark.parametrize(
    "words",
    [
        "Win rate of column vs row",
        "Column's score",
        "Column deck against the row",
        "Columns attack",
        "Rows defend",
        "How often the top deck beats the left",
        "Read down",
    ],
)
def test_a_corner_or_a_title_that_puts_the_column_first_is_asked_about(words):
    for text in (chart("60", "40", "50", words), f"{words}\n{chart('60', '40', '50')}"):
        assert said(text, **offered(text)[0]) == {f"{rule}:20" for rule in BACKWARDS}


@pytest.mark.parametrize("words", ["Win rate of row vs column", "Rows attack and columns defend"])
def test_a_title_that_puts_the_row_first_is_not(words):
    assert said(f"{words}\n{chart('60', '40', '50')}") == weighing(20)


def test_a_chart_under_another_is_refused_with_its_place():
    text = f"Spring\n{chart('6', '4', '5')}\nAutumn\n{chart('8', '2', '5')}"
    assert "A second chart starts at cell B8" in refusal(text).detail


def test_abbreviated_headings_may_start_with_an_empty_column():
    text = ",MIS,ASH,FER\nMist,,,\nAshes,,½,2\nFern,,½,½"
    assert said(text) == {"ashes>fern:1.5", "ashes=mist", "fern=mist"}


def test_phrases_that_tell_each_pair_from_both_sides_are_rules():
    rules = (rule.split(">") for rule in sorted(CLASSIC))
    text = "Attacker,Defender,Effect\n" + "".join(f"{a},{b},effective\n{b},{a},not very effective\n" for a, b in rules)
    assert (said(text), reading(text).tally) == (CLASSIC, None)


def test_the_number_of_a_patch_is_no_result():
    text = "patch,move,opponent,win rate\n1.1,Ant,Bee,60\n1.1,Bee,Cat,60\n1.1,Cat,Ant,60\n"
    assert said(text) == {"ant>bee:20", "bee>cat:20", "cat>ant:20"}
    assert found(text + "1.2,Ant,Bee,70") == [("contradiction", "cell C5")]
    assert "add up" not in reading(text + "1.2,Ant,Bee,70").review.findings[0].message


@pytest.mark.parametrize("score", ["8-2", "80%", "2x"])
def test_a_note_that_gives_a_pair_a_score_is_asked_about(score):
    assert refusal(f"{chart('6', '4', '5')}Rock vs Paper is {score} since the patch").field == "unread"
