"""What other programs make of the files: each is read by a parser that is not ours."""

import csv
import json
import subprocess
from cmath import phase
from math import tau
from xml.etree import ElementTree

import pytest
import yaml
from markdown_it import MarkdownIt

from rpsls.formats.write import written
from rpsls.rules import presets
from rpsls.rules.document import MoveDraft, RuleDraft, RuleSetDraft
from rpsls.rules.review import review
from tests.formats.write.games import AWKWARD, triangle

CHART = review(
    RuleSetDraft(
        name="Chart",
        credit="A. Designer",
        moves=["Ryu", MoveDraft("Chun Li", ["Chun"], "Kick"), "Ken"],
        rules=[RuleDraft("Ryu", "Chun Li", "zones", 2.5), RuleDraft("Ken", "Ryu")],
        ties=[["Chun Li", "Ken"]],
    )
).game()


@pytest.mark.parametrize(
    ("to", "lines"),
    [
        ("csv", ["Row's margin against column,Ryu,Chun Li,Ken", "Ryu,0,2.5,-1", "Chun Li,-2.5,0,0", "Ken,1,0,0"]),
        ("sentences", ["# Chart", "", '"Ryu" zones "Chun Li" by 2.5.', "Ken beats Ryu.", '"Chun Li" ties with "Ken".']),
        (
            "markdown",
            [
                "# Chart",
                "",
                "| Move | Beats | Loses to | Ties with |",
                "| --- | --- | --- | --- |",
                "| Ryu | Chun Li (by 2.5) | Ken |  |",
                "| Chun Li |  | Ryu (by 2.5) | Ken |",
                "| Ken | Ryu |  | Chun Li |",
            ],
        ),
    ],
)
def test_weights_and_ties_are_spelled_out(to, lines):
    assert written(CHART, to).splitlines() == lines


@pytest.mark.parametrize(("to", "parse"), [("json", json.loads), ("yaml", yaml.safe_load)])
def test_document_keeps_every_field_and_leaves_out_defaults(to, parse):
    assert parse(written(CHART, to)) == {
        "name": "Chart",
        "credit": "A. Designer",
        "moves": ["Ryu", {"name": "Chun Li", "aliases": ["Chun"], "gesture": "Kick"}, "Ken"],
        "rules": [
            {"winner": "Ryu", "verb": "zones", "loser": "Chun Li", "weight": 2.5},
            {"winner": "Ken", "loser": "Ryu"},
        ],
        "ties": [["Chun Li", "Ken"]],
    }


def test_yaml_names_stay_text():
    for name in AWKWARD:
        assert yaml.safe_load(written(triangle(name, "B", "C"), "yaml"))["moves"] == [name, "B", "C"]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", "'tis"])
def test_spreadsheet_cell_is_no_formula(name):
    header, first, *_ = csv.reader(written(triangle(name), "csv").splitlines())
    assert header == ["Row against column", f"'{name}", "Paper", "Scissors"]
    assert first == [f"'{name}", "draw", "win", "lose"]


def test_spreadsheet_is_marked_as_utf8_only_where_that_matters():
    assert written(triangle("石头"), "csv").startswith("\ufeffRow")
    assert written(triangle("Rock"), "csv").startswith("Row")


def test_markdown_names_render_as_text():
    # This renderer trims a byte order mark as if it were a space.
    for name in (name for name in AWKWARD if "\ufeff" not in name):
        page = MarkdownIt().enable("table").render(written(triangle(name, "B", "C", name=name), "markdown"))
        body = ElementTree.fromstring(f"<body>{page}</body>")
        assert body.findtext("h1") == name
        assert [cell.text for cell in body.iter("td")] == [name, "B", "C", "B", "C", name, "C", name, "B"]


def graphviz(*games):
    """What `dot` draws, with no flag that chooses a layout."""
    source = "".join(written(game, "dot") for game in games)
    drawn = subprocess.run(["dot", "-Tjson"], input=source.encode(), capture_output=True, check=True).stdout
    return json.loads(b"[" + drawn.replace(b"\n}\n{", b"},{") + b"]")


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["rps", "well", "rps-15"])
def test_graphviz_puts_the_moves_clockwise_on_a_circle(preset):
    game = presets.preset(preset)
    [graph] = graphviz(game)
    points = [complex(*map(float, node["pos"].split(","))) for node in graph["objects"]]
    spokes = [point - sum(points) / len(points) for point in points]
    assert [node["name"] for node in graph["objects"]] == game.names
    for spoke, following in zip(spokes, [*spokes[1:], spokes[0]], strict=True):
        assert abs(spoke) == pytest.approx(abs(following), rel=0.01)
        assert phase(spoke / following) == pytest.approx(tau / len(points), rel=0.02)


@pytest.mark.slow
def test_graphviz_shows_names_and_verbs_as_written():
    def shown(part):
        return [step["text"] for step in part["_ldraw_"] if step["op"] == "T"]

    graphs = graphviz(*(triangle(word, "B", "C", verb=f"{word} up", name=word) for word in AWKWARD))
    for word, graph in zip(AWKWARD, graphs, strict=True):
        assert (shown(graph["objects"][0]), shown(graph["edges"][0])) == ([word], [f"{word} up"])
