"""What holds for every format."""

import pytest

from tests.formats.read.files import BACKWARDS, CLASSIC, EVERY, PAIRS, WORDS, found, reading, refusal, said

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


def test_classic_game_backwards_by_convention_is_doubted():
    text = "rock: paper\npaper: scissors\nscissors: rock"
    assert found(text) == [("doubtful-direction", None)]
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
    "line": ("Rock beats " + "Paper, " * 10_000, "Line 1 has more than 65,536"),
    "columns": ("a," * 1000, "larger than any rule set"),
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
