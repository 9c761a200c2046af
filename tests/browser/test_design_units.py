"""A chart stays in its designer's own units, and its repair obeys limits that are given in them."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.designers import (
    FIGHTERS,
    TYPES,
    add_moves,
    arrive,
    cell,
    design_link,
    exported,
    has_cells,
    has_read,
    open_file,
    type_in,
    type_on,
)

pytestmark = pytest.mark.slow

SCORES = ("", "6", "3", "4", "", "8", "7", "2", "")
MULTIPLIERS = ("½×", "2×", "½×", "½×", "½×", "2×", "2×", "1×", "½×")


def opened(designer, text):
    open_file(designer, text)
    has_read(designer)
    designer.has_verdict("Unbalanced")
    designer.page.get_by_text("Limits on the repair").click()
    return designer


def figures(designer):
    return [float(text) for text in designer.page.get_by_role("gridcell").all_inner_texts() if text]


@pytest.mark.parametrize(
    ("text", "cells", "formats"),
    [
        (FIGHTERS, SCORES, ["JSON", "YAML", "CSV chart", "Markdown", "Sentences", "Graphviz DOT"]),
        (TYPES, MULTIPLIERS, ["CSV chart", "Markdown"]),
    ],
    ids=["scores", "multipliers"],
)
def test_a_chart_keeps_its_units_when_saved_shared_and_exported(designer, visit, text, cells, formats):
    opened(designer, text).page.reload()
    has_cells(designer, *cells)
    has_cells(visit(design_link(designer)), *cells)
    for label in formats:
        name, content = exported(designer, label)
        open_file(designer, content, name)
        has_read(designer, name)
        has_cells(designer, *cells)


def test_a_link_whose_multipliers_are_cut_off_says_so(designer, visit):
    link = design_link(opened(designer, TYPES))
    visit(link.removesuffix(",0.5")).sees("The link may be incomplete")


def test_multipliers_are_edited_and_repaired_as_multipliers(designer):
    opened(designer, TYPES).sees("Water deals 3.5× in all, and takes 3×", "Water attacks Grass for ½×, not 1×")
    assert "2×" in exported(designer, "SVG picture")[1]
    assert json.loads(exported(designer, "JSON, in margins")[1])["rules"][0]["weight"] == 1.5
    designer.press("Apply the repair")
    designer.has_verdict("Balanced")
    designer.sees("Water attacks Grass for ½× (was: Water attacks Grass for 1×)")
    add_moves(designer, "Air")
    cell(designer, "Air attacks Air for 1×").click()
    designer.find("spinbutton", "Multiplier").fill("0")
    designer.answer("Save")
    type_in(designer, "Air attacks Fire for 1×", "1.6")
    designer.has_verdict("Unbalanced")
    designer.find("rowheader", "Grass: edit").click()
    designer.answer("Remove move")
    designer.press("Swap winners and losers")
    designer.answer("Change them")
    has_cells(designer, "½×", "2×", "1.6×", "½×", "½×", "1×", "1×", "1×", "0×")
    designer.has_verdict("Unbalanced")


def test_a_chart_in_percent_is_drawn_in_percent(designer):
    opened(designer, ",Fire,Grass,Water\nFire,100%,200%,50%\nGrass,50%,100%,200%\nWater,200%,100%,100%\n")
    picture = exported(designer, "SVG picture")[1]
    assert ">200%<" in picture
    assert "Water attacking Grass: from 100% to 50%" in picture
    assert "×" not in picture


def test_a_score_is_typed_as_a_score_and_a_new_game_can_have_scores(designer):
    designer.find("combobox", "The cells hold").select_option(label="Scores out of 100")
    type_in(designer, "Rock beats Lizard 50.5–49.5", "62")
    expect(cell(designer, "Lizard loses to Rock 38–62")).to_have_text("38")
    designer.has_verdict("Unbalanced")
    assert json.loads(exported(designer, "JSON")[1])["out_of"] == 100


def test_a_scale_that_the_chart_does_not_fit_is_refused(visit):
    designer = arrive(visit)
    type_in(designer, "Rock beats Lizard", "12")
    designer.find("combobox", "The cells hold").select_option(label="Scores out of 10")
    designer.sees("A pair is won by more than 10")
    expect(designer.find("combobox", "The cells hold")).to_have_value("")


def test_a_repair_stops_at_a_band(designer):
    opened(designer, FIGHTERS).find("combobox", "Every move’s win rate").select_option(label="Within 45–55%")
    designer.press("Apply the repair")
    designer.has_verdict("Within the band")
    rates = designer.page.locator(".results tbody td:last-child").all_inner_texts()
    assert max(abs(float(rate.rstrip("%")) - 50) for rate in rates) == 5


def test_a_repair_keeps_under_a_cap_or_says_what_is_in_its_way(designer):
    opened(designer, FIGHTERS).find("spinbutton", "The highest score in any pair").fill("6.5")
    type_on(designer, "Ken beats Guile 8–2", "k")
    designer.sees("cannot be brought down to 6.5–3.5", "In the way: the locked pairs and the cap on each pair.")
    designer.press("Unlock every pair")
    designer.press("Apply the repair")
    designer.has_verdict("Balanced")
    assert max(figures(designer)) == 6.5


def test_a_limit_that_is_out_of_range_says_so_and_leaves_no_earlier_one_in_force(designer):
    cap = opened(designer, FIGHTERS).find("spinbutton", "The highest score in any pair")
    type_on(designer, "Ken beats Guile 8–2", "k")
    cap.fill("6.5")
    designer.sees("cannot be brought down to 6.5–3.5")
    cap.fill("65")
    cap.blur()
    designer.sees("This limit is not used. Give a number from 5 to 10.", "Apply the repair")
    expect(cap).to_have_value("65")
    cap.fill("9")
    expect(designer.page.get_by_text("This limit is not used")).to_have_count(0)


def test_a_repair_by_handicaps_names_each_buff_and_nerf(designer):
    opened(designer, FIGHTERS).find("checkbox", "Buff or nerf whole moves, not single pairs").check()
    designer.sees("A buff or nerf for 3 moves", "Nerf Ken, so that an even pair would go 4.")
    designer.press("Apply the repair")
    designer.has_verdict("Balanced")
    assert len(set(figures(designer))) == 2


def test_a_band_is_set_aside_while_the_chart_has_no_win_rates(designer):
    opened(designer, FIGHTERS).find("combobox", "Every move’s win rate").select_option(label="Within 40–60%")
    designer.has_verdict("Within the band")
    designer.find("combobox", "The cells hold").select_option(label="Wins and their margins")
    designer.has_verdict("Unbalanced")
    expect(designer.find("combobox", "Every move’s win rate")).to_be_hidden()
