import pytest

from tests.formats.read.files import CLASSIC, GRAPHS, PAIRS, PROSE, TREES, found, reading, refusal, said

BLOCKS = {
    "json": TREES["move to list"],
    "yaml": TREES["move to move"],
    "csv": PAIRS,
    "dot": GRAPHS["chain"],
    "mermaid": GRAPHS["mermaid"],
}


@pytest.mark.parametrize("kind", BLOCKS)
@pytest.mark.parametrize("labelled", [True, False])
def test_a_block_is_read_as_its_format(kind, labelled):
    text = f'# Hands\n\nSettings:\n\n```json\n{{"port": 80, ...}}\n```\n\n```{kind * labelled}\n{BLOCKS[kind]}\n```\n'
    assert (reading(text).format, said(text), said(text, format=kind)) == (kind, CLASSIC, CLASSIC)


def test_findings_in_a_block_have_the_readmes_line():
    assert found("# Hands\n\n```dot\ndigraph {\na -> b\nb -> a }\n```") == [("contradiction", "line 6")]


def test_the_words_before_a_block_can_put_its_direction_in_doubt():
    text = '# Hands\n\nEach key lists what defeats it:\n\n`{"rock":"paper","paper":"scissors","scissors":"rock"}`'
    assert refusal(text).field == "direction"
    assert said(text, direction="loses-to") == CLASSIC


def test_a_rule_in_the_prose_that_the_table_lacks_is_asked_about():
    table = "| Winner | Loser |\n|-|-|\n| Rock | Scissors |\n\n"
    assert found(f"{table}Rock beats Scissors.") == []
    text = f"{table}Rock beats Scissors.\nPaper beats Rock."
    assert (refusal(text).field, found(text, unread="skip")) == ("unread", [("unread-line", "line 6")])
    assert not reading(text, unread="error").review.valid


@pytest.mark.parametrize("names", [("A*", "B*", "C_"), ("Fire 🔥", "Fire 💧", "Fire")])
def test_names_keep_their_marks(names):
    pairs = list(zip(names, (*names[1:], names[0]), strict=True))
    text = "| Move | Beats |\n|-|-|\n" + "".join(f"| {a} | {b} |\n" for a, b in pairs)
    assert said(text) == {f"{a}>{b}".lower() for a, b in pairs}


@pytest.mark.parametrize("rules", [PROSE["lines"], PROSE["markdown lists"]], ids=["sentences", "table"])
@pytest.mark.parametrize("block", ["mermaid\ngraph TD\nRock --> {}", 'json\n{{"Rock": ["{0}"], "{0}": []}}'])
def test_a_block_beside_the_rules_must_agree_with_them(rules, block):
    def readme(loser):
        return f"{rules}\n\n```{block.format(loser)}\n```"

    assert said(readme("Scissors")) == CLASSIC
    for loser in ("Paper", "Well"):
        assert (refusal(readme(loser)).field, said(readme(loser), unread="skip")) == ("unread", CLASSIC)
