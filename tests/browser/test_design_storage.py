"""No design is lost: to another tab, another design, a reload or an upgrade."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests import releases
from tests.browser.designers import (
    FIGHTERS,
    TRIANGLE,
    add_moves,
    answer,
    arrive,
    cell,
    design_link,
    exported,
    has_cells,
    has_designs,
    has_moves,
    open_file,
    reopen,
    type_on,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def designer(visit):
    """These tests reload the page and open more tabs, so each has a browser of its own."""
    return arrive(visit)


RPSLS = "Rock Paper Scissors Lizard Spock"


def name_it(designer, name):
    designer.find("textbox", "Name of the game").fill(name)


def test_an_older_tab_follows_the_edits_of_another(designer):
    newer = designer.new_tab("#design")
    add_moves(newer, "Well")
    designer.sees("Nothing decides Rock against Well")
    cell(designer, "Rock beats Lizard").click()
    newer.page.reload()
    expect(cell(newer, "Rock loses to Lizard")).to_be_visible()
    expect(cell(newer, "Rock has no rule against Well")).to_be_visible()


def test_a_tab_follows_another_while_its_list_of_designs_is_open(designer):
    has_designs(designer, RPSLS)
    newer = designer.new_tab("#design")
    name_it(newer, "Renamed")
    expect(designer.page.locator(".designs b")).to_have_text(["Renamed"])
    designer.answer("Close")
    expect(designer.find("textbox", "Name of the game")).to_have_value("Renamed")


def test_pasted_games_can_be_told_apart(designer):
    for text in (TRIANGLE, TRIANGLE.replace("burns", "scorches"), TRIANGLE.replace("Water", "Rain")):
        designer.paste_rules(text)
        expect(designer.page.locator("dialog")).to_have_count(0)
    has_designs(designer, "Fire, Grass and Rain", "Fire, Grass and Water", "Fire, Grass and Water")
    designer.sees("Fire scorches Grass", "Fire burns Grass")


def test_two_tabs_keep_two_designs(designer):
    newer = designer.new_tab("#design")
    newer.press("New game")
    add_moves(newer, "Ant", "Bee")
    cell(designer, "Rock beats Lizard").click()
    for tab in (designer, newer):
        tab.page.reload()
    has_moves(newer, "Ant", "Bee")
    expect(cell(designer, "Rock loses to Lizard")).to_be_visible()


def test_an_edit_of_a_design_that_another_tab_has_overtaken_makes_a_copy(designer):
    designer.find("rowheader", "Rock: edit").click()
    newer = designer.new_tab("#design")
    name_it(newer, "Newer")
    designer.page.wait_for_function("() => Object.values(localStorage).some((kept) => kept.includes('Newer'))")
    designer.find("textbox", "Name").fill("Stone")
    designer.answer("Save")
    expect(cell(designer, "Stone beats Lizard")).to_be_visible()
    designer.sees("this is now a copy")
    has_designs(designer, RPSLS, "Newer")


def test_a_stray_paste_asks_first_and_the_old_design_is_still_there_after_a_reload(designer):
    name_it(designer, "Mine")
    cell(designer, "Rock beats Lizard").click()
    designer.page.context.grant_permissions(["clipboard-write"])
    designer.page.evaluate("text => navigator.clipboard.writeText(text)", TRIANGLE)
    designer.page.keyboard.press("ControlOrMeta+v")
    expect(designer.find("textbox", "Rules")).to_have_value(TRIANGLE)
    designer.press("Read")
    has_moves(designer, "Fire", "Grass", "Water")
    designer.page.reload()
    has_designs(designer, "Fire, Grass and Water", "Mine")
    reopen(designer, "Mine")
    expect(cell(designer, "Rock loses to Lizard")).to_be_visible()

    designer.press("Your designs")
    designer.press("Delete Fire, Grass and Water")
    designer.press("Delete")
    expect(designer.page.locator(".designs b")).to_have_text(["Mine"])
    designer.page.reload()
    has_designs(designer, "Mine")


def test_presets_that_were_only_looked_at_are_not_kept(designer):
    designer.find("combobox", "Preset").select_option("rps")
    designer.press("Load")
    has_moves(designer, "Rock", "Paper", "Scissors")
    has_designs(designer, "Rock Paper Scissors")


def test_names_that_are_being_typed_survive_a_reload(designer):
    typed = {"New move": "Wel", "Who made it": "Al", "Name of the game": "Half a na"}
    for label, text in typed.items():
        designer.find("textbox", label).fill(text)
    designer.page.reload()
    for label, text in typed.items():
        expect(designer.find("textbox", label)).to_have_value(text)


def test_a_link_opens_the_game_in_another_browser_whose_edits_survive_a_reload(designer, visit):
    name_it(designer, "Shared")
    designer.press("Copy link")
    link = designer.find("textbox", "Link to open it in Design").input_value()
    assert "#rules=" in designer.find("textbox", "Link to play it").input_value()
    friend = arrive(visit, link)
    cell(friend, "Rock beats Lizard").click()
    friend.page.reload()
    expect(friend.find("textbox", "Name of the game")).to_have_value("Shared")
    expect(cell(friend, "Rock loses to Lizard")).to_be_visible()


def test_a_full_browser_says_so_and_the_design_can_still_be_exported(designer):
    designer.page.evaluate("""() => {
        for (let size = 2 ** 23; size >= 1; size /= 2) try { localStorage.setItem(size, "x".repeat(size)) } catch {}
    }""")
    add_moves(designer, "Well")
    designer.sees("no room to keep the design")
    designer.excuse("422")
    assert "Well" in exported(designer, "JSON")[1]


def on_the_page_of(release, visit, server):
    """One tab is served an earlier release's page in place of today's, at the same address."""
    designer = visit("v1/rule-sets")
    designer.excuse("422")
    web = release.tree / "service/rpsls/web"
    old_files = re.compile(rf"{re.escape(server.url)}/(page/.*|rpsls\.js|)$")
    designer.page.route(
        old_files, lambda route: route.fulfill(path=web / (old_files.match(route.request.url)[1] or "index.html"))
    )
    designer.go("#design").has_verdict("Balanced")
    return designer


def test_a_design_and_a_link_from_release_1_1_open_whole(visit, server):
    designer = on_the_page_of(releases.installed("1.1.0"), visit, server)
    expect(designer.find("button", "New two-sided game")).to_have_count(0)
    open_file(designer, FIGHTERS)
    designer.press("Change: Who wins?")
    answer(designer, "The first loses to the others")
    type_on(designer, "Ryu loses to Ken 4–6", "t")
    type_on(designer, "Ryu beats Guile 7–3", "k")
    designer.page.get_by_text("Limits on the repair").click()
    designer.find("checkbox", "No winner becomes the loser").check()
    designer.find("spinbutton", "The most by which one cell may change").fill("4")
    designer.has_verdict("Unbalanced")
    link = design_link(designer)

    designer = designer.new_tab("#design")
    for edit in ("Once edited", "it is kept in today's format"):
        has_cells(designer, "", "5", "7", "5", "", "2", "3", "8", "")
        expect(cell(designer, "Ryu beats Guile 7–3")).to_have_accessible_description("locked")
        expect(designer.find("checkbox", "No winner becomes the loser")).to_be_checked()
        expect(designer.find("spinbutton", "The most by which one cell may change")).to_have_value("4")
        designer.sees("The first loses to the others", "(was: Ryu loses to Ken 4–6)")
        name_it(designer, edit)
        designer.page.reload()
    designer.press("Change: Who wins?")
    answer(designer, "The first beats the others")
    expect(cell(designer, "Ryu beats Ken 6–4")).to_be_visible()
    # That release stored a shared game as margins.
    has_cells(visit(link), "", "0", "+4", "0", "", "−6", "−4", "+6", "")


def test_a_design_that_the_first_release_kept_opens_whole(visit, server, first_release):
    designer = on_the_page_of(first_release, visit, server)
    expect(designer.find("button", "New game")).to_have_count(0)
    name_it(designer, "From before")
    add_moves(designer, "Well")
    cell(designer, "Well has no rule against Rock").click()
    kept = json.loads(designer.page.evaluate("localStorage['rpsls:/:design']"))

    designer = designer.new_tab("#design")
    designer.has_verdict("Not a game yet")
    designer.page.reload()
    opened = json.loads(exported(designer, "JSON")[1])
    assert (opened["name"], opened["credit"], opened["rules"]) == ("From before", kept["credit"], kept["rules"])
    assert opened["moves"] == kept["moves"]
    has_designs(designer, "From before")
