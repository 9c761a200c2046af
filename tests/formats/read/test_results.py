"""Games that were played are tallied, and are not taken for rules."""

import pytest

from tests.formats.read.files import (
    PAIRS,
    PLAYED,
    RESULTS,
    assumed,
    chart,
    found,
    log,
    offered,
    reading,
    records,
    records_chart,
    refusal,
    said,
)


@pytest.mark.parametrize("name", RESULTS)
def test_every_form_gives_the_same_tally(name):
    text = RESULTS[name]
    assert (records(text), found(text), reading(text).out_of) == (PLAYED, [], 100)
    assert said(text) == {"rush>wall:50", "wall>trick:50", "trick>rush:20"}


@pytest.mark.parametrize("name", RESULTS)
def test_what_was_assumed_can_be_given_as_options(name):
    options = assumed(RESULTS[name])
    assert (records(RESULTS[name], **options), assumed(RESULTS[name], **options)) == (PLAYED, {})


def test_what_was_left_out_is_named():
    said = reading(RESULTS["winners and losers"]).read_as
    assert "2 rows with a bye or no move, from cell C16" in said
    assert "1 row with a mirror game" in said
    assert 'Ignored fields: "game"' in said


def test_a_draw_is_half_a_win_and_pairs_that_never_met_tie():
    text = "date,a,b,result\n1,Ant,Bee,1/2-1/2\n2,Ant,Bee,1-0\n3,Bee,Cat,draw"
    assert (records(text), found(text)) == ({"Ant-Bee": (1.5, 2), "Bee-Cat": (0.5, 1)}, [("unplayed-pairs", None)])


def test_scale_decides_between_rules_and_games():
    assert records(PAIRS, scale="record")["Paper-Rock"] == (1, 1)
    assert found(log("winner,loser", "{},{}"), scale="margin")[0][0] == "contradiction"
    assert records(chart("6-4", "4-6", ""), scale="record")["Paper-Rock"] == (6, 10)
    assert "rush>wall:2" in said(RESULTS["uneven scorelines"], scale="margin")
    assert records(records_chart(lambda won, _: str(won)), scale="record") == PLAYED


def test_sides_that_mostly_differ_are_different_games():
    text = "a,b,wins,losses\nAnt,Bee,6,4\nBee,Ant,1,2\nBee,Cat,1,1\nCat,Bee,5,0\nAnt,Cat,1,0\nCat,Ant,0,1"
    assert records(text) == {"Ant-Bee": (8, 13), "Bee-Cat": (1, 7), "Ant-Cat": (2, 2)}


def test_one_pair_whose_sides_differ_is_a_finding():
    assert found(RESULTS["counted rates"].replace("40% (n=5)", "40% (n=10)")) == [("unequal-records", None)]


def test_a_count_that_cannot_be_is_a_finding_with_its_cell():
    text = RESULTS["rates"] + "\nRush,Mill,-4,50\nWall,Mill,4,150"
    assert found(text)[:2] == [("unreadable-cell", "cell C5"), ("unreadable-cell", "cell B6")]


def test_columns_says_which_is_what():
    text = "Mazo,Rival,Partidas,Ganadas\nRush,Wall,4,3\nWall,Trick,4,3\nTrick,Rush,5,3"
    question = refusal(text)
    assert (question.field, question.choices["columns"]) == ("columns", ["Mazo", "Rival", "Partidas", "Ganadas"])
    assert records(text, columns="move=mazo, opponent=Rival,games=Partidas,wins=Ganadas") == PLAYED
    assert 'no column "Deck"' in refusal(text, columns="move=Deck,opponent=Rival").detail
    assert refusal(text, columns="deck=Mazo").detail.startswith("Give columns as")


def test_columns_overrides_the_guess():
    assert records(RESULTS["decks beside players"], columns="winner=winner,loser=loser") == {"Ann-Bob": (13, 13)}


def test_a_winner_of_0_or_1_is_asked_about():
    text = log("p1_char,p2_char,winner", "{},{},0", "{},{},1")
    assert refusal(text).field == "codes"
    assert records(text, codes="0=win,1=lose") == PLAYED


@pytest.mark.parametrize(
    ("text", "options", "example"),
    [
        (",a,b\na,5-5,6-4\nb,4-6,5-5", {}, "a beats b 6-4 (cell C2)"),
        (",a,b\na,1x,2x\nb,0.5x,1x", {}, "a beats b, attacking for 2 against 0.5 (cell C2)"),
        (",a,b\na,1x,2x\nb,0.5x,1x", {"direction": "loses-to"}, "b beats a, attacking for 2 against 0.5 (cell C2)"),
    ],
)
def test_a_reading_s_example_is_in_the_file_s_own_unit(text, options, example):
    assert reading(text, **options).offer.example == example


def test_bare_win_rates_are_kept_as_written_and_the_options_that_get_round_their_mistakes_are_assumed():
    text = ",a,b,c\na,50,60,\nb,40,50,70\nc,,20,50"
    result = reading(text)
    assert (result.out_of, result.tally) == (100, None)
    assert result.rates == {(0, 1): 0.6, (1, 0): 0.4, (1, 2): 0.7, (2, 1): 0.2}
    contradiction, missing = (finding.message for finding in result.review.findings)
    assert (contradiction.endswith("The two cells do not add up"), missing) == (True, "Nothing decides a against c")
    assert {"scale", "unlisted"} <= {assumption.option for assumption in result.assumed}
    assert said(text, scale="multiplier", unlisted="tie") == {"a>b:20", "b>c:50", "a=c"}


@pytest.mark.parametrize(
    ("cells", "out_of"),
    [(("6", "4", "5"), 10), (("8/2", "2/8", "-"), 10), ((".6", ".4", ""), 1), (("1", "0", "0"), None)],
)
def test_out_of_is_what_a_pairs_scores_add_up_to(cells, out_of):
    assert reading(chart(*cells)).out_of == out_of


def test_half_a_table_of_results_is_known_by_its_headings():
    text = "Deck,Opponent,Wins,Losses\nWall,Rush,40,60\nWall,Trick,55,45\nRush,Trick,70,30\nRush,Rare,1,1"
    assert records(text)["Rare-Rush"] == (1, 2)
    assert records("A,B,Wins,Losses\nRush,Wall,468,432\nTrick,Rush,1,0\nTrick,Wall,1,0")["Rush-Wall"] == (468, 900)


def test_a_question_about_columns_offers_them_all():
    text = "Ours,Theirs,Up,Down\nRush,Wall,30,10\nWall,Trick,30,10\nTrick,Rush,30,10"
    assert refusal(text).choices["columns"] == ["Ours", "Theirs", "Up", "Down"]


def test_names_that_differ_only_in_punctuation_are_pointed_out():
    assert ("similar-names", None) in found(RESULTS["outcomes"].replace("Rush", "Rush.", 1))


def test_columns_may_come_in_any_order():
    text = "\n".join(",".join(line.split(",")[::-1]) for line in RESULTS["wins of each side"].split("\n"))
    assert records("Draws," + text.replace("\n", "\n0,")) == PLAYED


@pytest.mark.parametrize(
    "text",
    [
        "a;b;wins;losses\nAnt;Bee;1.200;800\nBee;Cat;3;1\nCat;Ant;5;4",
        ',Ant,Bee,Cat\nAnt,,"1,200-800",4-5\nBee,"800-1,200",,3-1\nCat,5-4,1-3,',
    ],
)
def test_a_count_may_have_a_mark_after_its_thousands(text):
    assert records(text)["Ant-Bee"] == (1200, 2000)
    assert "over a thousand" in reading(text).read_as


def test_beside_other_fractions_a_count_with_three_decimals_is_one_too():
    assert records("a,b,wins,losses\nAnt,Bee,1.250,2.75\nBee,Cat,3,1\nCat,Ant,5,4")["Ant-Bee"] == (1.25, 4)


def test_columns_may_give_a_count_and_a_result_beside_winner_and_loser():
    text = "Up,Down,Times,End\nAnt,Bee,30,\nBee,Ant,10,\nAnt,Bee,4,D\nBee,Cat,5,"
    columns = "winner=Up,loser=Down,games=Times,result=End"
    assert records(text, columns=columns) == {"Ant-Bee": (32, 44), "Bee-Cat": (5, 5)}


@pytest.mark.parametrize("draw", ["draw", "D", "Tied"])
def test_a_result_beside_winner_and_loser_tells_of_draws(draw):
    text = f"winner,loser,result\nAnt,Bee,{draw}\nBee,Cat,W\nCat,Ant,W"
    assert said(text) == {"ant=bee", "bee>cat", "cat>ant"}
    assert "Ignored" not in reading(text).read_as


def test_a_season_played_home_and_away_counts_games_and_not_goals():
    games = ["Ant,Bee,4,0", "Bee,Ant,1,0", "Ant,Cat,2,2", "Cat,Ant,0,3", "Bee,Cat,1,0", "Cat,Bee,2,5"]
    text = "week,home,away,home goals,away goals\n" + "".join(f"{n},{game}\n" for n, game in enumerate(games))
    assert records(text) == {"Ant-Bee": (1, 2), "Ant-Cat": (1.5, 2), "Bee-Cat": (2, 2)}


def test_a_column_that_names_the_loser():
    text = log("date,a,b,loser", "{n},{0},{1},{1}", "{n},{0},{1},{0}")
    assert records(text) == records(text, columns="move=a,opponent=b,loser=loser") == PLAYED
    text = text.replace("loser", "out")
    assert [records(text, **options) == PLAYED for options in offered(text)] == [False, True]


def test_the_opponents_result_is_asked_about():
    text = log("deck,opponent,opponent result", "{},{},L", "{},{},W")
    assert refusal(text).field == "direction"
    assert records(text, direction="loses-to") == PLAYED


COUNTED = "Rush,Wall,win,3\nRush,Wall,loss,1\nWall,Trick,win,3\nTrick,Wall,win,1\nTrick,Rush,win,3\nTrick,Rush,loss,2"


def test_a_row_of_a_log_may_stand_for_several_games():
    text = f"deck,opponent,result,count\n{COUNTED}"
    assert records(text) == records(text, **assumed(text)) == PLAYED
    assert (
        records(f"Mazo,Rival,Fin,Veces\n{COUNTED}", columns="move=Mazo,opponent=Rival,result=Fin,games=Veces") == PLAYED
    )
    assert records(text.replace("count", "count,remarks")) == PLAYED
    assert records(text.replace("win,3", 'win,"1,200"', 1))["Rush-Wall"] == (1200, 1201)
    assert records(text, columns="move=deck,opponent=opponent,result=result")["Rush-Wall"] == (1, 2)
    assert found(text.replace("loss,2", "loss,many")) == [("unreadable-cell", "cell D7")]


def test_a_count_beside_a_whole_list_of_rules_is_asked_about():
    text = "winner,loser,count\nRock,Scissors,1\nScissors,Paper,2\nPaper,Rock,3"
    games, rules = offered(text)
    assert (records(text, **games)["Paper-Rock"], said(text, **rules)) == ((3, 3), said(PAIRS))


@pytest.mark.parametrize(
    "text",
    ["a,b,wins,losses\nAnt,Bee,3,\nBee,Cat,1,1", "Ant: {Bee: {wins: 3, losses: }}\nBee: {Ant: {wins: 0, losses: 3}}"],
)
def test_a_blank_count_is_said_to_be_zero(text):
    assert records(text)["Ant-Bee"] == (3, 3)
    assert "A blank count of losses is taken as 0" in reading(text).read_as


def test_a_blank_count_of_losses_follows_from_the_games():
    assert records("a,b,wins,losses,games\nAnt,Bee,3,,5\nBee,Cat,1,1,2")["Ant-Bee"] == (3, 5)


@pytest.mark.parametrize("header", ["botA,botB,winner", "p1_char,p2_char,winner"])
def test_a_winner_of_minus_one_is_asked_about(header):
    text = log(header, "{},{},1", "{},{},2") + "Rush,Wall,-1"
    assert (refusal(text).code, refusal(text).field) == ("ambiguous-file", "codes")
    assert records(text, codes="1=win,2=lose,-1=draw") == PLAYED | {"Rush-Wall": (3.5, 5)}


def test_one_player_against_a_field_is_told_from_the_numbers_beside_them():
    text = "black,white,result,black_moves,white_moves\nAnt,Bee,W,5,4\nAnt,Bee,L,5,5\nAnt,Cat,W,4,4\nAnt,Cat,W,5,4"
    assert records(text) == {"Ant-Bee": (1, 2), "Ant-Cat": (2, 2)}


def test_a_log_may_be_mostly_games_still_to_play():
    text = "Red Player,Blue Player,Winner\nAnt,Bee,red\nAnt,Bee,blue\nAnt,Bee,red\n" + "Ant,Bee,\n" * 4
    assert records(text) == {"Ant-Bee": (2, 3)}
    assert "Left out 4 rows" in reading(text).read_as


def test_one_game_of_each_pair_is_said_to_be_taken_for_rules():
    text = "game,winner,loser\n1,Rock,Scissors\n2,Scissors,Paper\n3,Paper,Rock"
    assert assumed(text) == {"scale": "margin"}
    assert said(text) == said(text, scale="margin") == said(PAIRS)
    assert records(text, scale="record")["Paper-Rock"] == (1, 1)


@pytest.mark.parametrize("case", [str.upper, str.lower])
@pytest.mark.parametrize(
    ("header", "record"), [("DeckA,WinsA,DeckB,WinsB", (3, 4)), ("PlayerA,ScoreA,PlayerB,ScoreB", (1.5, 2))]
)
def test_headings_with_a_seat_are_read_in_any_case(header, record, case):
    rows = "\nRush,2,Wall,0\nWall,3,Trick,1\nRush,1,Wall,1\nTrick,3,Rush,2"
    assert records(case(header) + rows) == records(header + rows)
    assert records(header + rows)["Rush-Wall"] == record


def test_a_column_with_no_usable_figure_is_named():
    refused = refusal("a,b,games,win rate\nRush,Wall,4,-25\nWall,Trick,4,-25\nTrick,Rush,5,-10")
    assert refused.field == "columns"
    assert "No row has usable figures" in refused.detail


SPARSE = "Ant,Bee,Ant\nCat,Bee,Bee\nDog,Ant,Dog\nAnt,Bee,Bee\nDog,Cat,Cat\nElk,Ant,Ant\n"


@pytest.mark.parametrize("header", ["deck1,deck2,winner\n", ""])
def test_a_table_with_gaps_that_contradicts_itself_is_a_log(header):
    assert (reading(header + SPARSE).tally.games, assumed(header + SPARSE)["scale"]) == (6, "record")
    assert found(header + SPARSE, scale="margin")[0][0] == "contradiction"


def test_a_whole_table_with_one_contradiction_may_be_either():
    assert [options["scale"] for options in offered(PAIRS + "Scissors,Rock")] == ["record", "margin"]


def test_a_log_may_be_one_game_or_be_in_sentences():
    assert records("When,Player Pick,Bot Pick,Winner\n2030-01-01,Ant,Bee,Bot") == {"Ant-Bee": (0, 1)}
    assert records(log("", "{} beat {}")) == PLAYED


@pytest.mark.parametrize("options", [{}, {"scale": "record"}])
def test_a_pairs_only_score_is_its_record(options):
    assert records("pairing,wins\nRush vs Wall,3 - 1\nWall vs Trick,3 - 1\nTrick vs Rush,3 - 2", **options) == PLAYED


def test_a_pair_that_comes_twice_with_other_numbers_may_be_two_games():
    text = "Ant,Bee,1\nBee,Cat,0\nAnt,Bee,0\nCat,Ant,1\nAnt,Cat,1"
    assert reading(text, **offered(text)[0]).tally.games == 5


def test_the_opponents_column_may_come_first():
    assert records(log("Opponent Deck,My Deck,Result", "{1},{0},W", "{1},{0},L")) == PLAYED


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser,wins\nRush,Wall,3\nWall,Rush,1\nWall,Trick,3\nTrick,Wall,1\nTrick,Rush,3\nRush,Trick,2",
        "Rush: {Wall: {total: [3, 1, 0], first: [2, 0, 0]}}\nWall: {Trick: {total: [3, 1, 0]}}\n"
        "Trick: {Rush: {total: [3, 2, 0]}}",
    ],
)
def test_counts_under_an_unclear_heading_are_offered(text):
    assert PLAYED in [records(text, **options) for options in offered(text)]


def test_a_move_with_no_games_is_held_to_the_limit_on_names():
    text = f"Ant: {{Bee: 3-1-0}}\nBee: {{Ant: 1-3-0}}\n{'x' * 70}: {{}}"
    assert "1 to 64 characters" in refusal(text).detail


@pytest.mark.parametrize("draw", ["1/2-1/2", "½-½", "½ – ½"])
def test_a_split_point_is_a_draw(draw):
    text = f"White,Black,Result\nRush,Wall,1-0\nWall,Trick,{draw}\nTrick,Rush,0-1"
    assert said(text) == {"rush>wall", "trick=wall", "rush>trick"}
    # With a return game, the rows may be games and not rules.
    text += "\nWall,Rush,1-0"
    assert records(text, **offered(text)[0]) == {"Rush-Wall": (1, 2), "Trick-Wall": (0.5, 1), "Rush-Trick": (1, 1)}
