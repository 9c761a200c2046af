"""What holds for every format."""

import subprocess
import sys

import pytest

from tests.formats.read.files import BACKWARDS, CLASSIC, EVERY, PAIRS, WORDS, chart, found, reading, refusal, said

SAVINGS = {
    "as it is": lambda text: text,
    "from Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "from an old Mac": lambda text: text.replace("\n", "\r"),
    "with room to spare": lambda text: "\n\n" + text.replace("\n", "  \n\n") + "\n",
}


@pytest.mark.parametrize("name", EVERY)
def test_every_shape_gives_the_classic_game_however_it_is_saved(name):
    for way, save in SAVINGS.items():
        if "markdown" not in name or way != "with room to spare":
            assert (said(save(EVERY[name])), found(save(EVERY[name]))) == (CLASSIC, []), way


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("table: words", "csv"),
        ("table: tabs", "tsv"),
        ("tree: document", "json"),
        ("tree: flow", "yaml"),
        ("prose: lines", "sentences"),
        ("prose: markdown chart", "markdown"),
        ("graph: everything", "dot"),
    ],
)
def test_format_is_told_from_the_text_or_given(name, kind):
    assert reading(EVERY[name]).format == kind
    assert said(EVERY[name], format=kind) == CLASSIC


def test_read_as_gives_a_rule_and_its_place():
    assert reading(PAIRS).read_as == (
        'Read as a list of rules, where "winner" beats "loser": for example, Rock beats Scissors (cell B2).'
    )


@pytest.mark.parametrize("name", ["table: words", "table: margins", "tree: move to list", "graph: chain"])
def test_direction_turns_what_is_only_a_convention(name):
    assert said(EVERY[name], direction="loses-to") == BACKWARDS


def test_direction_does_not_overrule_words_and_says_so():
    assert said(PAIRS, direction="loses-to") == CLASSIC
    assert "direction was not used" in reading(PAIRS, direction="loses-to").read_as


LOSSES = '"rock": "paper", "paper": "scissors", "scissors": "rock"'
COLUMN_WINS = chart("-1", "1", "0")
COLUMN_WINS_TABLE = chart("-1", "1", "0", "vs", "|").replace("\n", "\n-|-|-|-\n", 1)


@pytest.mark.parametrize(
    "text",
    [
        *(f'{{"{key}": {{{LOSSES}}}}}' for key in ("loseConditions", "whatBeats", "to_beat")),
        f'{{"description": "Each hand and its weakness", "hands": {{{LOSSES}}}}}',
        f'{{"_comment": "A key loses to its value", {LOSSES}}}',
        f"{{ /* what each is beaten by */ {LOSSES}}}",
        "# loser: winner\nrock: paper\npaper: scissors\nscissors: rock",
        "// a -> b: a loses to b\ndigraph { rock -> paper -> scissors -> rock }",
        "# Weaknesses\n\nRock -> Paper\nPaper -> Scissors\nScissors -> Rock",
        chart("-1", "1", "0", "Attack → Defence ↓"),
        chart("40%", "60%", "50%", "Loss rate"),
        f"Weakness chart\nSecond draft\n{COLUMN_WINS}",
        f",Attacker\n{COLUMN_WINS}",
        f"{COLUMN_WINS}Note: -1 if the row wins and 1 if the column wins.",
        f"The result for the column:\n\n{COLUMN_WINS_TABLE}",
        f"{COLUMN_WINS_TABLE}\n1 means that the column wins.",
    ],
)
def test_a_key_caption_or_comment_from_the_losers_side_is_asked_about(text):
    assert refusal(text).field == "direction"
    assert {rule.partition(":")[0] for rule in said(text, direction="loses-to")} == CLASSIC


def test_a_move_called_computer_is_not_the_opponent():
    text = ",Computer,Axe,Cup\nComputer,,Axe wins,Computer wins\nAxe,Axe wins,,Cup wins\nCup,Computer wins,Cup wins,"
    assert said(text) == {"axe>computer", "computer>cup", "cup>axe"}


def test_classic_game_backwards_by_convention_is_asked_about():
    text = "rock: paper\npaper: scissors\nscissors: rock"
    assert refusal(text).field == "direction"
    assert found(text, direction="beats") == []


def test_unlisted_pairs_may_tie():
    text = "ant: [bee]\nbee: [cat]\ncat: []"
    assert found(text) == [("missing-pair", None)]
    assert said(text, unlisted="tie") == {"ant>bee", "bee>cat", "ant=cat"}


@pytest.mark.parametrize("charset", ["windows-1252", "utf-16", "utf-16-le"])
def test_other_charsets_must_be_named(charset):
    data = WORDS.replace("Rock", "Épée").encode(charset)
    assert refusal(data).field == "charset"
    assert "épée>scissors" in said(data, charset=charset)


@pytest.mark.parametrize("charset", ["klingon", "hex", "punycode"])
def test_what_is_no_charset_is_refused(charset):
    assert refusal(WORDS, charset=charset).field == "charset"


@pytest.mark.parametrize(
    "text",
    [
        "Shopping list\n\nMilk, eggs and a newspaper.",
        "# Tool\n\nIt reads files. This one beats nothing.\nThe id wins over names here.\nRun it.\nEnjoy it now.",
        '{"name": "app", "version": "1.0", "files": ["a.js", "b.js", "c.js"]}',
        "city,people\nOslo,700000\nBergen,290000",
    ],
)
def test_other_files_are_not_taken_for_rules(text):
    assert refusal(text).field == "format"


@pytest.mark.parametrize("start", [b'<?xml version="1.0"?>\n<svg xmlns="a"><text>Rock beats Scissors', b"\x89PNG\r\n"])
def test_a_picture_is_refused_as_one(start):
    assert "is a picture" in refusal(start).detail


def test_a_table_of_statistics_is_no_game():
    assert "no rules" in refusal("Cost,Cards,Hit,Each\n1,4,9.0,9.0\n2,3,17.0,8.5\n3,1,24.0,8.0\n4,2,30.0,7.5").detail
    assert "no rules" in refusal("Unit,HP,Cost,Reach\nPike,40,3,2\nBow,25,4,6").detail


MANY = [f"m{number}" for number in range(256)]
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{last}'] * 9)}]\n" for last, name in zip("abcdefghij", "bcdefghijk", strict=True)
)
PAST_LIMITS = {
    "empty": (" \n", "empty"),
    "bytes": (" " * (8 * 2**20 + 1), "8 MiB"),
    "deep json": ("[" * 40 + "]" * 40, "nested"),
    "very deep json": ("[" * 100_000, "nested"),
    "deep yaml": ("a: " + "[" * 100_000, "nest"),
    "deep dot": ("digraph " + "{" * 100_000, "nested"),
    "aliases": (BOMB, "alias"),
    "alias of itself": ("a: &a [*a]", "alias"),
    "values": ("[" + "1," * 2_000_000 + "1]", "more values"),
    "lines": ("a,b\n" * 200_000, "130,050 lines"),
    "a last line with no break": ("a,b\n" * 130_050 + "a,b", "130,050 lines"),
    "line": ("Rock beats " + "Paper, " * 10_000, "Line 1 has more than 65,536"),
    "columns": ("a," * 1000, "larger than any rule set"),
    "empty cells": ("move,beats\na" + ",b" * 500 + "\nb,a" * 5000, "counting empty ones"),
    "moves in a graph": (f"digraph {{ {' -> '.join(MANY)} }}", "255 moves"),
    "moves in a list": ("winner,loser\n" + "".join(f"{name},m0\n" for name in MANY), "255 moves"),
    "groups": ("digraph { " + " -> ".join(["{" + " ".join(MANY[:200]) + "}"] * 3) + " }", "65,025 rules"),
    "long name": (PAIRS.replace("Paper", "P" * 65), "at cell B3 must be one line of 1 to 64"),
    "control character": (PAIRS.replace("Paper", "Pa\x1bper"), '"Pa per" at cell B3'),
    "half a character": ('{"\\ud800": ["a"], "a": []}', "surrogate"),
    "weight": ("winner,loser,weight\na,b,1001\nb,c,1", "weight at cell B2"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_input_past_a_limit_is_refused_with_its_cause(name):
    text, cause = PAST_LIMITS[name]
    assert cause in refusal(text).detail


def test_a_formats_library_is_imported_only_when_it_is_needed():
    script = 'import sys; from rpsls.formats.read import read; read(b\'{"a": ["b"], "b": []}\'); print(*sys.modules)'
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lark", "markdown_it", "python_calamine"} & set(modules)
