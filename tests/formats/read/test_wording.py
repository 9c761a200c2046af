"""What a file says in passing of its own direction, and the loose ways in which people write."""

import pytest

from tests.formats.read.files import BACKWARDS, CLASSIC, chart, refusal, said

MARGINS = chart("1", "-1", "0")
TABLE = "| |Rock|Paper|Scissors|\n|-|-|-|-|\n|Rock|D|L|W|\n|Paper|W|D|L|\n|Scissors|L|W|D|\n"
MAPPING = '"rock": ["scissors"], "paper": ["rock"], "scissors": ["paper"]'
YAML = "rock: [scissors]\npaper: [rock]\nscissors: [paper]\n"
GRAPH = "digraph { rock -> scissors -> paper -> rock }"

DOUBTFUL = {
    "title further up": f"Weakness chart\nv2\n{MARGINS}",
    "attacker above the columns": f",Attacker,,\n{MARGINS}",
    "attacker across": chart("1", "-1", "0", "ATK → DEF ↓"),
    "loss rate": chart("1", "-1", "0", "Loss rate"),
    "legend below": f"{MARGINS}\nNote: 1 means the column wins.",
    "line before a table": f"The result for the column player.\n\n{TABLE}",
    "line after a table": f"{TABLE}\nW means the column wins.",
    "description": f'{{"description": "each move and its weakness", "chart": {{{MAPPING}}}}}',
    "comment key": f'{{"_comment": "key loses to values", {MAPPING}}}',
    "wrapper": f'{{"to_beat": {{{MAPPING}}}}}',
    "yaml comment": f"# loser: winner\n{YAML}",
    "dot comment": f"// A -> B means A loses to B\n{GRAPH}",
    "heading over arrows": "# Weaknesses\n\nRock -> Scissors\nScissors -> Paper\nPaper -> Rock\n",
}

CLEAR = {
    "usual legend": f"Legend: W = row wins; L = column wins\n{chart('W', 'L', 'D')}",
    "both sides": f"Each move beats one and loses to one:\n\n{TABLE}",
    "other comment": f"# who beats whom\n{YAML}",
    "player and computer": chart("Player wins", "Computer wins", "Tie"),
    "predator and prey": "prey,predator\nScissors,Rock\nRock,Paper\nPaper,Scissors",
    "a move's prey": "Move,Prey,Predator\nRock,Scissors,Paper\nPaper,Rock,Scissors\nScissors,Paper,Rock",
    "payoffs with minus signs": chart('"(1, −1)"', '"(−1, 1)"', '"(0, 0)"'),
    "loose json": '/* head\n */{"rock": {"img": "a//b,]", "beats": ["scissors", /* x */],}, // c\n'
    '"paper": {"beats": ["rock"]}, "scissors": {"beats": ["paper"]},}',
    "passive verbs": '{"rock": {"paper": "covered by"}, "paper": {"scissors": "cut by"}, "scissors": {"rock": "blunted by"}}',
    "after a colon": "Rules: rock beats scissors, scissors beat paper, paper beats rock.",
    "which": "Rock beats scissors, which beats paper which beats rock.",
    "reasons": "Rock beats scissors by crushing the blades. Paper beats rock because it covers it. Scissors beat paper.",
    "giving way": "Rock surrenders to Paper\nPaper submits to Scissors\nScissors obey Rock",
}


@pytest.mark.parametrize("text", DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_remark_that_puts_the_direction_in_doubt_is_asked_about(text):
    assert refusal(text).field == "direction"
    assert {rule.partition(":")[0] for rule in said(text, direction="loses-to")} == BACKWARDS


@pytest.mark.parametrize("text", CLEAR.values(), ids=CLEAR)
def test_loose_wording_gives_the_plain_rules(text):
    assert said(text) == CLASSIC


def test_a_move_may_be_named_computer():
    text = ",Computer,Axe,Cup\nComputer,Tie,Axe wins,Computer wins\nAxe,Axe wins,Tie,Cup wins\nCup,Computer wins,Cup wins,Tie"
    assert said(text) == {"axe>computer", "computer>cup", "cup>axe"}
