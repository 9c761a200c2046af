"""Charts and logs whose rows and columns are different players."""

import pytest

from tests.formats.read.files import CLASSIC, assumed, chart, found, offered, reading, refusal, said

PENALTY = "Kicker \\ Keeper,Left,Right\nLeft,58.3,94.97\nRight,92.91,69.92"


def payoffs(text, **options):
    review = reading(text, **options).review
    assert review.valid, review.findings
    return {side.name: [move.name for move in side.moves] for side in review.rule_set.sides}, review.rule_set.payoffs


def serves(header, pairs=("Wide,Wide", "Wide,Tee", "Tee,Wide", "Tee,Tee")):
    """The server wins 18 of 20 for each pair."""
    return header + "".join(f"\n{pair},{int(game < 18)}" for pair in pairs for game in range(20))


def test_the_corner_names_the_sides_of_a_chart_that_one_player_leads():
    sides = {"Kicker": ["Left", "Right"], "Keeper": ["Left", "Right"]}
    assert payoffs(PENALTY) == (sides, [[16.6, 89.94], [85.82, 39.84]])
    assert (reading(PENALTY).out_of, assumed(PENALTY)["sides"]) == (100, "true")
    assert payoffs(PENALTY, direction="loses-to")[1][0] == [-16.6, -89.94]
    assert said(PENALTY, sides=False, scale="score") == {"left>right:2.06"}


@pytest.mark.parametrize(
    "text",
    [
        "Weapon,Cloth,Mail,Plate\nArrow,1.5,1,0.5\nMace,0.5,1,1.5",
        "Weapon,Cloth,Mail,Plate\nArrow,0.5,0,-0.5\nMace,-0.5,0,0.5",
        "Arrow: {Cloth: 1.5, Mail: 1, Plate: 0.5}\nMace: {Cloth: 0.5, Mail: 1, Plate: 1.5}",
        "rows: [Arrow, Mace]\ncolumns: [Cloth, Mail, Plate]\npayoffs: [[0.5, 0, -0.5], [-0.5, 0, 0.5]]",
        "row,column,payoff\nArrow,Cloth,.5\nArrow,Mail,0\nArrow,Plate,-.5\nMace,Cloth,-.5\nMace,Mail,0\nMace,Plate,.5",
    ],
)
def test_different_names_are_two_sides_with_no_question(text):
    sides, table = payoffs(text)
    assert [name.title() for name in sides] == ["Row", "Column"]
    assert [*sides.values()] == [["Arrow", "Mace"], ["Cloth", "Mail", "Plate"]]
    assert table == [[0.5, 0, -0.5], [-0.5, 0, 0.5]]


def test_a_column_with_no_row_is_never_dropped_unasked():
    text = ",Left,Right,Stay\nLeft,0,1,-3\nRight,-1,0,2"
    one, two = offered(text)
    assert (said(text, **one), payoffs(text, **two)[1]) == ({"left>right"}, [[0, 1, -3], [-1, 0, 2]])


def test_an_uneven_diagonal_is_asked_about():
    assert refusal(chart("6", "4", "5").replace("Rock,5", "Rock,8")).field == "sides"
    pennies = ",Heads,Tails\nHeads,win,lose\nTails,lose,win"
    assert payoffs(pennies, **offered(pennies)[0])[1] == [[1, -1], [-1, 1]]


def test_a_gap_is_an_error():
    assert found(",Cloth,Mail\nArrow,3,\nMace,-1,2") == [("missing-pair", None)]


def test_a_log_of_two_roles_keeps_every_row():
    text = serves("server,receiver,result")
    assert (reading(text).tally.games, payoffs(text)[1]) == (80, [[80, 80], [80, 80]])
    assert reading(text, sides=False).tally.games == 40


def test_lopsided_mirror_games_are_asked_about():
    text = serves("p1,p2,result")
    assert [reading(text, **options).tally.games for options in offered(text)] == [40, 80]


def test_a_pair_that_never_met_is_an_error():
    text = serves("move,stance,result", ("Wide,Deep", "Wide,Close", "Tee,Deep"))
    assert found(text) == [("missing-pair", None)]


def test_the_columns_of_moves_are_told_from_others_with_the_same_values():
    rows = [f"{hand},{serve},{guess}" for hand in "LR" for serve in "LCR" for guess in "LCR"]
    assert [*payoffs(serves("Server_Hand,Serve_Side,Receiver_Side,Outcome", rows))[0]] == [
        "Serve_Side",
        "Receiver_Side",
    ]


def test_a_slip_in_the_first_row_or_a_column_of_notes_does_not_move_the_header():
    text = ",Cloth,Mail,Plate,Remark\nArrow,1,0,-2,cheap\nMace,-1,2,3,slow\nBlade,0,1,-1,rare"
    assert payoffs(text)[1] == [[1, 0, -2], [-1, 2, 3], [0, 1, -1]]
    assert ("unreadable-cell", "cell B2") in found(text.replace("Arrow,1", "Arrow,#DIV/0!"))


@pytest.mark.parametrize("names", ["sides: [{name: A, moves: [x, y]}, {name: B, moves: [x, y]}]", "moves: [x, y]"])
def test_a_ragged_row_of_payoffs_is_refused_with_its_move_and_line(names):
    assert 'The row of "y" at line 4' in refusal(f"{names}\npayoffs:\n- [0, 2]\n- [-2]").detail
    assert 'The row of "x" at line 3' in refusal(f"{names}\npayoffs:\n- [0, 2, 1]\n- [-2, 0]").detail


@pytest.mark.parametrize("headings", ["Jan,Feb,Mar", "April,May,June", "Q1,Q2,Q3"])
def test_a_table_by_dates_is_a_game_only_if_the_caller_says_so(headings):
    text = f"City,{headings}\nOslo,-4,-3,1\nRome,8,9,11"
    assert refusal(text).code == "unreadable-file"
    assert payoffs(text, sides=True)[1] == [[-4, -3, 1], [8, 9, 11]]


def test_sides_can_match_columns_in_another_language_by_position():
    text = ",Stein,Blatt,Klinge\nRock,0,-1,1\nPaper,1,0,-1\nScissors,-1,1,0"
    assert said(text, sides=False) == CLASSIC
