from xml.etree import ElementTree

import pytest

from rpsls.balance.estimate import estimate, estimate_chart
from rpsls.balance.results import Result, tally
from rpsls.formats.write.picture.ranking import ranking
from tests.formats.write.games import AWKWARD
from tests.formats.write.test_picture import texts

RESULTS = [Result(a, b, 60, 40) for a, b in ("AB", "BC", "CA")] + [Result(a, "Junk", 75, 25) for a in "ABC"]


@pytest.fixture(scope="module")
def found():
    return estimate(tally([*RESULTS, Result("New", "A", 2, 0)]))


def rows(svg):
    """Each move's row, by its name."""
    groups = ElementTree.fromstring(svg).iterfind("{*}g/{*}g/{*}g")
    return {group[0].text: group for group in groups if group.find("{*}text") is not None}


def test_moves_are_ranked_with_their_figures_and_the_dead_are_marked_unless_plain(found):
    shown = {name: [part.text for part in row.iterfind(".//{*}text")] for name, row in rows(ranking(found)).items()}
    assert list(shown)[:5] == [move.name for move in found.moves]
    assert shown["Junk"] == ["Junk", "300", "25.0%", "0%", "<1%", "dead"]
    assert shown["New"] == ["New", "2", "100%", "-", "-"]
    assert "No share for New, with fewer than 30 games." in texts(ranking(found))
    assert "dead" not in texts(ranking(found, plain=True))


def test_a_win_rate_stands_where_its_scale_says(found):
    svg = ranking(found)
    ticks = [part for part in ElementTree.fromstring(svg).iterfind(".//{*}text") if part.get("y", "").startswith("-6")]
    at = {part.text: float(part.get("x")) for part in reversed(ticks)}
    assert (
        rows(svg)["Junk"].find("{*}g").get("transform")
        == f"translate({at['50%'] - 2.5 * (at['60%'] - at['50%']):.1f} 0)"
    )


def test_names_stay_text():
    svg = ranking(estimate_chart(AWKWARD, {(0, 1): 0.6}))
    assert [name for name in AWKWARD if name.replace(" ", "") not in "".join(texts(svg)).replace(" ", "")] == []
    assert {part.tag.partition("}")[2] for part in ElementTree.fromstring(svg).iter()} <= {
        *("svg", "title", "g", "rect", "circle", "path", "text")
    }
