"""No design is lost: to another tab, another design, a reload or an upgrade."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.designers import (
    TRIANGLE,
    add_moves,
    arrive,
    cell,
    exported,
    has_designs,
    has_moves,
    reopen,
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
    has_designs(designer, "A game of 3 moves", "Mine")
    reopen(designer, "Mine")
    expect(cell(designer, "Rock loses to Lizard")).to_be_visible()

    designer.press("Your designs")
    designer.press("Delete A game of 3 moves")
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


def test_a_design_that_the_first_release_kept_opens_whole(visit, server, first_release):
    """One tab is served the page of 1.0.0 in place of today's, at the same address."""
    designer = visit("v1/rule-sets")
    designer.excuse("422")
    web = first_release.tree / "service/rpsls/web"
    old_files = re.compile(rf"{re.escape(server.url)}/(page/.*|rpsls\.js|)$")
    designer.page.route(
        old_files, lambda route: route.fulfill(path=web / (old_files.match(route.request.url)[1] or "index.html"))
    )
    designer.go("#design").has_verdict("Balanced")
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
