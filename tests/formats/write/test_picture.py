from itertools import count, permutations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from rpsls.balance.budget import Budget
from rpsls.design.constructions import cyclic, random_balanced
from rpsls.formats.write.picture import picture
from rpsls.formats.write.picture.svg import INK
from rpsls.rules import presets
from rpsls.rules.document import MAX_MOVES, Rule, RuleDraft, RuleSetDraft
from rpsls.rules.review import review
from tests.formats.write.games import AWKWARD, games, triangle
from tests.processes import CHROMIUM

LONG = ["The Exceedingly Ancient and Venerable Order of Fire-Breathing Ox", "W" * 64, "Ножницы", "مقص الورق", "i" * 64]


def rules(preset):
    return presets.preset(preset).rule_set


def drawn(rule_set, **options):
    return picture(review(rule_set), **options)


def texts(svg, tag="text"):
    return [part.text for part in ElementTree.fromstring(svg).iterfind(f".//{{*}}{tag}")]


def spoiled(rule_set):
    """The first rule is missing and the last is contradicted."""
    last = rule_set.rules[-1]
    return replace(rule_set, rules=[*rule_set.rules[1:], Rule(last.loser, last.winner)])


def test_balanced_game_shows_its_moves_verbs_and_credit_and_no_marks():
    game = presets.preset("rpsls")
    expected = [game.rule_set.name, *game.names, *game.verbs.values(), "From winner to loser", game.rule_set.credit]
    assert sorted(texts(drawn(game.rule_set))) == sorted(expected)


def test_unbalanced_moves_and_the_repair_are_marked_unless_plain():
    marked, plain = texts(drawn(rules("fire-water"))), texts(drawn(rules("fire-water"), plain=True))
    marks = set(marked) - set(plain)
    assert {"+2", "−2", "Suggested repair"} <= marks
    assert len([mark for mark in marks if mark.startswith("Reverse, so that")]) == 2


def test_only_the_labels_on_a_repair_s_bands_are_in_bold_ink():
    parts = ElementTree.fromstring(drawn(rules("well"))).iterfind(".//{*}text[@font-weight='bold']")
    assert sorted(part.text for part in parts if part.get("fill") == INK) == ["beats", "covers"]


def test_spent_budget_leaves_out_only_the_repair():
    shown = texts(drawn(rules("fire-water"), budget=Budget(0, count().__next__)))
    assert "+2" in shown
    assert "Suggested repair" not in shown


@pytest.mark.parametrize("preset", ["rpsls", "rps-15"])
def test_missing_and_contradicted_pairs_are_told_apart(preset):
    whole = rules(preset)
    assert {"No rule", "Rules disagree"} <= set(texts(drawn(spoiled(whole))))
    assert {"No rule", "Rules disagree", "Tie"} & set(texts(drawn(replace(whole, rules=whole.rules[1:])))) == {
        "No rule"
    }


@pytest.mark.parametrize(
    ("draft", "message"),
    [
        (RuleSetDraft(rules=[]), "A game needs at least 2 different moves"),
        (RuleSetDraft(rules=[RuleDraft("Rock", "Rock")]), "A game needs at least 2 different moves"),
        (RuleSetDraft(rules=[RuleDraft("A", "B"), RuleDraft("A", "A")]), "A cannot beat itself"),
    ],
)
def test_error_that_no_line_can_show_is_told_in_words(draft, message):
    assert message in texts(drawn(draft))


def test_verb_too_long_for_its_arrow_is_told_in_full():
    verb = "sends a stern letter to the parents of"
    assert f"A {verb} B" in " ".join(texts(drawn(triangle("A", "B", "C", verb).rule_set)))


@pytest.mark.parametrize("verb", ["extinguishes", "outmanoeuvres", "überwältigt", "W" * 24, "is more dangerous than"])
def test_no_verb_is_split_inside_a_word_among_nine_moves(verb):
    nine = rules("rps-9")
    shown = texts(drawn(replace(nine, rules=[replace(rule, verb=verb) for rule in nine.rules])))
    assert [" ".join(shown).split().count(word) for word in verb.split()] == [36] * len(verb.split())


def test_a_chart_of_scores_is_labelled_with_them_to_one_decimal():
    draft = RuleSetDraft(rules=[RuleDraft(a, b, weight=w) for a, b, w in (("A", "B", 24.528302), ("B", "C", 0.02))])
    shown = texts(drawn(draft, out_of=100))
    assert set(shown) >= {"62.3-37.7", "50.01-49.99"}
    assert [text for text in shown if "528" in text or "264" in text] == []


def test_a_large_chart_of_scores_has_scores_in_its_cells_and_win_rates_beside_them():
    eleven = rules("rps-11")
    heavier = [replace(rule, weight=2 if n else 6) for n, rule in enumerate(eleven.rules)]
    shown = set(texts(drawn(replace(eleven, rules=heavier, out_of=10))))
    assert {"8", "2", "6", "4", "52.0%", "48.0%", "Unbalanced move: its win rate"} <= shown
    assert [text for text in shown if text and text[0] in "+−"] == []


def test_largest_game_makes_a_small_file():
    assert len(drawn(cyclic([f"Move {number}" for number in range(MAX_MOVES)]))) < 250_000


def test_names_stay_text():
    for name in AWKWARD:
        svg = drawn(triangle(name, "B", "C", verb=name, name=name).rule_set)
        assert texts(svg, "title") == [name, name, "B", "C"]
        assert name.replace(" ", "") in "".join(texts(svg)).replace(" ", "")


@settings(max_examples=15)
@given(games(max_moves=11))
def test_any_game_is_drawn_with_shapes_and_text_alone(game):
    parts = list(ElementTree.fromstring(drawn(game.rule_set)).iter())
    assert {part.tag.partition("}")[2] for part in parts} <= {"svg", "title", "g", "rect", "circle", "path", "text"}
    assert not any("style" in part.attrib for part in parts)


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page(viewport={"width": 2000, "height": 2200})


# Where the browser put each part.
SEEN = """() => {
    const boxed = part => part.getBoundingClientRect().toJSON();
    const all = selector => [...document.querySelectorAll(selector)];
    return {
        page: boxed(document.querySelector("svg")),
        texts: all("text").map(part => ({...boxed(part), text: part.textContent})),
        discs: all("circle").map(disc => ({
            ...boxed(disc),
            fill: disc.getAttribute("fill"),
            lines: [...disc.parentNode.querySelectorAll(":scope > text")].map(boxed),
        })),
        heads: all("path[fill]").map(head => ({...boxed(head), fill: head.getAttribute("fill")})),
    };
}"""
FILLS = "points => points.map(([x, y]) => document.elementsFromPoint(x, y).map(e => e.getAttribute('fill')))"


def seen(page, rule_set):
    page.set_content(drawn(rule_set))
    return page.evaluate(SEEN)


def middle(box):
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["rps", "rpsls", "rps-9"])
def test_each_arrow_has_its_winners_colour_and_ends_at_its_loser(page, preset):
    shown = seen(page, rules(preset))
    discs, colours = shown["discs"], [disc["fill"] for disc in shown["discs"]]
    arrows = [
        (colours.index(head["fill"]), min(range(len(discs)), key=lambda i: abs(middle(discs[i]) - middle(head))))
        for head in shown["heads"]
        if head["fill"] in colours
    ]
    assert sorted(arrows) == sorted(presets.preset(preset).verbs)


@pytest.mark.slow
@pytest.mark.parametrize("size", [11, 35])
def test_cell_where_two_names_meet_has_the_legends_colour(page, size):
    game = review(random_balanced([f"M{number}" for number in range(size)], seed=1)).game()
    shown = seen(page, game.rule_set)["texts"]
    labels = [[middle(text) for text in shown if text["text"] == name] for name in game.names]
    pairs = list(permutations(range(size), 2))
    cells = [(labels[j][1].real, labels[i][0].imag) for i, j in pairs]
    fills = page.evaluate(FILLS, cells)
    win = page.locator("text:text-is('Row beats column')").locator("xpath=../*[1]").get_attribute("fill")
    assert [win in stack for stack in fills] == [game.margins[i][j] > 0 for i, j in pairs]


@pytest.mark.slow
@pytest.mark.parametrize("extra", [0, 1, 4, 10, 96])
def test_long_names_stay_inside_their_discs_and_on_the_page(page, extra):
    names = [*LONG, *(f"Move {number}" for number in range(extra))]
    draft = RuleSetDraft(name=LONG[1], moves=names, rules=[RuleDraft(a, names[0], weight=999.5) for a in names[1:]])
    shown = seen(page, draft)
    for text in shown["texts"]:
        assert shown["page"]["left"] <= text["left"] <= text["right"] <= shown["page"]["right"], text
        assert shown["page"]["top"] <= text["top"] <= text["bottom"] <= shown["page"]["bottom"], text
    for disc in shown["discs"]:
        for line in disc["lines"]:
            assert abs(complex(line["left"], middle(line).imag) - middle(disc)) < disc["width"] / 2


@pytest.mark.parametrize("preset", ["rpsls", "well", "penalty"])
def test_picture_in_the_docs_is_current(preset, pytestconfig):
    kept = pytestconfig.rootpath / "docs" / "pictures" / f"{preset}.svg"
    assert kept.read_text(encoding="utf-8") == drawn(rules(preset)), f"rpsls draw {preset} -o {kept}"
