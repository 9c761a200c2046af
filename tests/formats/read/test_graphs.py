import pytest

from tests.formats.read.files import CLASSIC, found, reading, refusal, said, verbs


def test_groups_stand_for_each_of_their_nodes():
    assert said("digraph { {a b} -> {c; d}; a -> b; c -> d }") == {"a>b", "a>c", "a>d", "b>c", "b>d", "c>d"}


def test_labels_are_verbs():
    text = 'digraph { a -> b [label=" pounds\\nout"]; b -> c [label="cuts &amp; \\\\"]; a -> c [label="c eats a"] }'
    assert verbs(text) == {"a pounds out b", "b cuts & \\ c", "c eats a"}


def test_weights_ties_and_name():
    text = 'digraph "Our \\"game\\"" { a -> b [margin_won="2.5"]; b -> c; c -> a [dir=none] }'
    assert said(text) == {"a>b:2.5", "b>c", "a=c"}
    assert reading(text).review.rule_set.name == 'Our "game"'


@pytest.mark.parametrize("opening", ["graph", "digraph loses_to"])
def test_direction_is_asked_for_without_arrows_or_against_the_name(opening):
    text = f"{opening} {{ rock -> paper -> scissors -> rock }}".replace("->", "--" if opening == "graph" else "->")
    assert refusal(text).field == "direction"
    assert said(text, direction="loses-to") == CLASSIC


def test_mistakes_are_findings_with_their_line():
    assert found("digraph {\n/* two\nlines */ a -> b\nb -> a }") == [("contradiction", "line 4")]


@pytest.mark.parametrize("text", ["digraph {\na -> }", "digraph {\na -> b", "digraph { a -> b }\ndigraph { b -> a }"])
def test_bad_syntax_is_refused_with_its_line(text):
    assert refusal(text).detail.startswith("Line 2")


def test_a_number_for_a_label_is_a_weight():
    assert said('digraph { a -> b [label=2]; b -> c [label="0.5"]; c -> a }') == {"a>b:2", "b>c:0.5", "c>a"}


def test_a_label_names_a_node_only_where_ids_are_not_names():
    assert said('digraph { n1 [label="Big Cat"] n2 [label=Dog] n1 -> n2 }') == {"big cat>dog"}
    assert said('digraph { cat [label="Fig. 1"] dog [label="Fig. 2"] cat -> dog }') == {"cat>dog"}


def test_mermaid_links_may_fan_out_or_be_even():
    text = "graph LR; a -->|dents| b & c; b <--> c"
    assert (said(text), verbs(text)) == ({"a>b", "a>c", "b=c"}, {"a dents b", "a dents c"})
    assert refusal("graph LR\na -->\n--> b").detail.startswith("Line 2 is not Mermaid")


@pytest.mark.parametrize(
    "text",
    [
        "graph LR\nRock ---|beats| Scissors -- cuts --- Paper\nRock ---|loses to| Paper",
        'digraph { edge [dir=none, label=beats] rock -> scissors -> paper; rock -> paper [label="loses to"] }',
    ],
)
def test_a_line_with_no_arrowhead_is_no_tie_if_its_label_says_who_wins(text):
    assert said(text) == CLASSIC


@pytest.mark.parametrize("text", ["digraph { a -> b -> c; c -> a [style=dashed] }", "graph LR\na --> b --> c -.-> a"])
def test_broken_arrows_among_solid_ones_are_said_to_be_wins(text):
    assert said(text) == {"a>b", "b>c", "c>a"}
    assert "Dashed and dotted arrows are read as solid ones" in reading(text).read_as
