"""Editing a game, and what the page says of it."""

import json
import random

import pytest
from playwright.sync_api import expect

from tests.browser.designers import (
    TRIANGLE,
    add_moves,
    arrive,
    cell,
    exported,
    has_moves,
    has_read,
    has_shares,
    open_file,
    sentences,
    type_in,
)
from tests.browser.visitors import ANIMATED, MARKUP, PHONE, circle

pytestmark = pytest.mark.slow


def test_a_click_changes_the_verdict_picture_and_optimal_play_and_the_repair_mends_it(designer):
    picture = designer.page.get_by_role("img", name="as a picture")
    expect(picture).to_have_js_property("complete", True)
    source, before = picture.get_attribute("src"), picture.screenshot()
    has_shares(designer, *["1/5"] * 5)
    cell(designer, "Rock beats Lizard").click()
    designer.has_verdict("Unbalanced")
    designer.sees("Rock beats 1 move and loses to 3", "Reverse, so that Rock beats Lizard")
    designer.hears("Optimal play never uses Rock or Paper")
    has_shares(designer, "0", "0", "1/3", "1/3", "1/3")
    expect(picture).not_to_have_attribute("src", source)
    expect(picture).to_have_js_property("complete", True)
    assert picture.screenshot() != before
    designer.press("Apply the repair")
    designer.has_verdict("Balanced")
    expect(cell(designer, "Lizard loses to Rock")).to_be_visible()


def test_the_grid_works_by_keyboard_with_undo_and_survives_a_reload(designer):
    designer.find("button", "Redo").focus()
    for key in ("Tab", "ArrowRight", "t", "ArrowDown", "Enter"):
        designer.page.keyboard.press(key)
    expect(cell(designer, "Paper ties with Scissors")).to_be_focused()
    designer.press("Undo")
    designer.press("Undo")
    designer.has_verdict("Balanced")
    designer.press("Redo")
    designer.page.reload()
    expect(cell(designer, "Rock ties with Scissors")).to_be_visible()
    expect(cell(designer, "Paper loses to Scissors")).to_be_visible()


def test_moves_are_added_renamed_reworded_and_removed(designer):
    for name in ("Hawking", "rock"):
        designer.find("textbox", "New move").fill(name)
        designer.press("Add")
    designer.sees("“rock” already names a move", "Nothing decides Rock against Hawking")
    designer.has_verdict("Not a game yet")
    expect(designer.find("button", "Play this game")).to_be_disabled()
    designer.press("Make undecided pairs ties")
    designer.has_verdict("Balanced")
    designer.sees("But playing Hawking never decides anything", "Add two moves in place of one")

    designer.find("rowheader", "Rock: edit").click()
    designer.find("textbox", "Name").fill("Stone")
    designer.find("textbox", "Verb against Scissors").fill("blunts")
    designer.answer("Save")
    for name in ("Hawking", "Lizard", "Spock"):
        designer.find("rowheader", f"{name}: edit").click()
        designer.answer("Remove move")
        expect(designer.find("rowheader", f"{name}: edit")).to_have_count(0)
    designer.find("textbox", "Name of the game").fill("Old school")
    designer.page.keyboard.press("Enter")
    name, text = exported(designer, "JSON")
    assert name == "old-school.json"
    rules = {(rule["winner"], rule["verb"], rule["loser"]) for rule in json.loads(text)["rules"]}
    assert rules == {("Stone", "blunts", "Scissors"), ("Paper", "covers", "Stone"), ("Scissors", "cuts", "Paper")}


def test_a_circle_and_a_shuffle_are_balanced_and_need_an_odd_number(visit):
    designer = arrive(visit)
    designer.press("Make it a circle")
    expect(cell(designer, "Rock beats Paper")).to_be_visible()
    designer.find("textbox", "New move").fill("Sixth")
    designer.press("Add")
    designer.press("Shuffle")
    designer.sees("That needs an odd number of moves")
    designer.find("textbox", "New move").fill("Seventh")
    designer.press("Add")
    # One shuffle in about 130 happens to keep every locked pair, and then nothing is asked.
    designer.page.evaluate("() => { Math.random = () => 0.5 }")
    designer.press("Shuffle")
    designer.answer("Change them")
    has_shares(designer, *["1/7"] * 7)


def test_a_win_is_given_a_margin_in_its_move_s_dialog_or_by_typing_on_its_cell(designer):
    designer.find("rowheader", "Rock: edit").click()
    designer.find("spinbutton", "Margin against Lizard").fill("2.5")
    designer.answer("Save")
    expect(cell(designer, "Lizard loses to Rock by 2.5")).to_be_visible()
    type_in(designer, "Rock beats Scissors by 1", "-30")
    expect(cell(designer, "Scissors beats Rock by 30")).to_have_text("+30")


def test_a_game_with_markup_in_its_names_is_designed_and_played(visit):
    designer = arrive(visit)
    designer.paste_rules(json.dumps(circle(MARKUP, name=MARKUP[0])))
    cell(designer, f"{MARKUP[0]} beats {MARKUP[1]}").click()
    designer.sees(f"Optimal play never uses {MARKUP[0]} or {MARKUP[2]}")
    designer.press("Undo")
    designer.has_verdict("Balanced")
    expect(designer.page.locator("main script, main img:not(.picture), main b b")).to_have_count(0)
    designer.press("Play this game")
    designer.start("Optimal bot").play(MARKUP[2])
    designer.has_verified(1, MARKUP[2])


def test_101_moves_can_be_edited(visit):
    designer = arrive(visit, "#design&rules=rps-101")
    # Searching ten thousand cells by role is slow.
    designer.page.locator("[aria-label='Tank beats Helicopter']").click()
    designer.has_verdict("Unbalanced")
    designer.sees("Smallest repair: 1 change")


def test_a_blank_start_has_nothing_of_a_preset_and_takes_gestures(designer):
    designer.press("New game")
    designer.has_verdict("Add the moves")
    expect(designer.find("textbox", "New move")).to_be_focused()
    add_moves(designer, "Ant", "Bee", "Cat")
    designer.press("Make it a circle")
    designer.has_verdict("Balanced")
    designer.find("rowheader", "Bee: edit").click()
    designer.find("textbox", "Gesture").fill("Buzzing")
    designer.answer("Save")
    game = json.loads(exported(designer, "JSON")[1])
    assert game["moves"] == ["Ant", {"name": "Bee", "gesture": "Buzzing"}, "Cat"]
    assert not {"name", "credit"} & game.keys()


def test_the_keyboard_undoes_and_redoes(designer):
    cell(designer, "Rock beats Lizard").click()
    designer.page.keyboard.press("ControlOrMeta+z")
    expect(cell(designer, "Rock beats Lizard")).to_be_visible()
    designer.page.keyboard.press("ControlOrMeta+Shift+z")
    expect(cell(designer, "Rock loses to Lizard")).to_be_visible()


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desk", "phone"])
def test_the_grid_stays_still_under_clicks(visit, screen):
    designer = arrive(visit, **screen, **ANIMATED)
    open_file(designer, TRIANGLE)
    has_read(designer)
    designer.has_verdict("Balanced")
    target = designer.page.get_by_role("gridcell").nth(1)
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    for rule, verdict in [("loses to", "Unbalanced"), ("ties with", "Unbalanced"), ("beats", "Balanced")]:
        designer.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        designer.has_verdict(verdict)
        assert cell(designer, f"Fire {rule} Grass").bounding_box() == box


def test_a_click_after_typing_the_name_counts(designer):
    cell(designer, "Rock beats Lizard").click()
    designer.has_verdict("Unbalanced")
    designer.find("textbox", "Name of the game").fill("Mine")
    assert not designer.page.locator(".advice").evaluate("advice => advice.inert")
    designer.press("Apply the repair")
    designer.has_verdict("Balanced")
    expect(designer.find("textbox", "Name of the game")).to_have_value("Mine")


def test_a_game_that_grows_keeps_its_rules(designer):
    old = sentences(designer) - {"# Rock Paper Scissors Lizard Spock", ""}
    add_moves(designer, "Well", "Fire")
    designer.sees("10 pairs locked")
    for name in ("Rock", "Paper", "Scissors", "Spock", "Lizard"):
        for new in ("Well", "Fire"):
            cell(designer, f"{new} has no rule against {name}").click()
    cell(designer, "Well has no rule against Fire").click()
    designer.sees("Smallest repair that keeps 10 locked pairs")
    designer.has_verdict("Unbalanced")
    designer.press("Apply the repair")
    designer.has_verdict("Balanced")
    assert "Spock smashes Scissors." in old
    assert old < sentences(designer)


def test_a_repair_goes_round_a_locked_pair_or_says_that_it_cannot(designer):
    cell(designer, "Rock beats Lizard").click()
    designer.sees("Smallest repair: 1 change")
    designer.find("checkbox", "Click cells to lock").check()
    cell(designer, "Rock loses to Lizard").click()
    designer.sees("Smallest repair that keeps 1 locked pair: 2 changes")
    designer.press("Apply the repair")
    designer.has_verdict("Balanced")
    expect(cell(designer, "Lizard beats Rock")).to_have_accessible_description("locked")

    designer.press("Swap winners and losers")
    designer.sees("This would change 1 locked pair")
    designer.page.keyboard.press("Escape")
    designer.press("Undo")
    designer.press("Unlock all")
    designer.press("Lock all")
    designer.sees("No repair is possible", "In the way: the locked pairs.")
    designer.press("Unlock every pair")
    designer.sees("Smallest repair: 1 change")
    designer.page.get_by_text("Limits on the repair").click()
    designer.find("checkbox", "No winner becomes the loser").check()
    designer.sees("Even up, so that")


def test_verbs_stay_with_their_rules_and_reversed_rules_ask_for_theirs(designer):
    before = sentences(designer)
    for rule in ("beats", "loses to", "ties with"):
        cell(designer, f"Rock {rule} Lizard").click()
    assert sentences(designer) == before
    designer.press("Make it a circle")
    designer.sees("still need a verb")
    after = sentences(designer)
    assert {"Rock crushes Scissors.", "Rock beats Paper."} <= after
    assert all(" beats " in rule for rule in after - before)

    designer.paste_rules(TRIANGLE)
    has_moves(designer, "Fire", "Grass", "Water")
    designer.press("Swap winners and losers")
    designer.sees("3 rules still need a verb")
    designer.press("Add verbs")
    designer.find("textbox", "Grass against Fire").fill("smothers")
    designer.answer("Save")
    designer.sees("2 rules still need a verb")
    assert sentences(designer) == {"Grass smothers Fire.", "Water beats Grass.", "Fire beats Water."}


def test_verbs_are_offered_from_the_start_and_those_not_yet_chosen_stay_marked(designer):
    designer.press("New game")
    add_moves(designer, "Ant", "Bee", "Cat")
    designer.press("Make it a circle")
    designer.press("Add verbs")
    designer.find("textbox", "Ant against Bee").fill("nips")
    designer.page.keyboard.press("Enter")
    designer.sees("2 rules still need a verb")
    designer.find("rowheader", "Bee: edit").click()
    designer.find("textbox", "Name").fill("Wasp")
    designer.answer("Save")
    has_moves(designer, "Ant", "Wasp", "Cat")
    designer.press("Add verbs")
    designer.find("textbox", "Wasp against Cat").fill("stings")
    designer.find("textbox", "Cat against Ant").fill("beats")
    designer.answer("Save")
    expect(designer.find("button", "Add verbs")).to_be_hidden()
    assert sentences(designer) == {"Ant nips Wasp.", "Wasp stings Cat.", "Cat beats Ant."}


def test_one_more_move_is_not_repaired_into_an_idle_one(designer):
    add_moves(designer, "Well")
    designer.sees("No repair is possible", "Add two moves in place of one")
    expect(designer.page.locator(".repair button")).to_have_count(0)
    add_moves(designer, "Fire")
    designer.press("Apply the repair")
    designer.has_verdict("Balanced")
    expect(designer.page.locator(".grid .tie")).to_have_count(0)


@pytest.mark.parametrize(("size", "weight"), [(25, 1), (31, 1), (15, 24.6), (25, 24.6)])
def test_a_large_grid_shows_its_last_column_on_a_desk(designer, size, weight):
    beaten = [(a, (a + step) % size) for a in range(size) for step in range(1, size // 2 + 1)]
    rules = [{"winner": f"Move {a}", "loser": f"Move {b}", "weight": weight} for a, b in beaten]
    open_file(designer, json.dumps({"rules": rules, "out_of": 100 if weight > 1 else None}))
    has_read(designer)
    assert designer.page.viewport_size["width"] == 1280
    assert designer.page.locator(".grid-window").evaluate("frame => frame.scrollWidth - frame.clientWidth") == 0


def test_a_large_chart_shows_every_row_its_dead_moves_and_true_figures(designer):
    chance = random.Random(1)
    names = [f"Type{n}" for n in range(18)]
    margins = {(a, b): chance.randint(-30, 30) for a in range(12) for b in range(a)}
    margins |= {(a, b): -125 if b == 0 else -1 for a in range(12, 18) for b in range(12)}
    rules = [
        {"winner": names[a if margin > 0 else b], "loser": names[b if margin > 0 else a], "weight": abs(margin)}
        for (a, b), margin in margins.items()
        if margin
    ]
    open_file(designer, json.dumps({"moves": names, "rules": rules, "unlisted": "tie"}))
    designer.has_verdict("Unbalanced")
    designer.sees("Type12, Type13, Type14, Type15, Type16 or Type17")
    expect(cell(designer, "Type0 beats Type17 by 125")).to_have_text("+125")
    expect(cell(designer, "Type1 beats Type17 by 1")).to_have_text("+1")
    shares = designer.page.locator(".results .share").all_inner_texts()
    assert [share[-1] for share in shares] == ["%"] * 18
    cut_short = """all => all
        .filter((each) => getComputedStyle(each).overflowY === "auto" && each.scrollHeight > each.clientHeight)
        .map((each) => each.className)"""
    assert designer.page.locator(".workspace div").evaluate_all(cut_short) == []


def test_the_verdict_is_readable_on_a_narrow_screen(visit):
    designer = arrive(visit)
    add_moves(designer, "Well")
    designer.has_verdict("Not a game yet")
    glance = designer.page.locator(".glance")
    for width in (360, 390, 480, 600):
        designer.page.set_viewport_size({"width": width, "height": 740})
        assert glance.bounding_box()["height"] <= designer.find("button", "Undo").bounding_box()["height"]


def test_the_changes_since_the_file_was_opened_are_listed(designer):
    open_file(designer, TRIANGLE)
    has_read(designer)
    changes = designer.find("region", "Changes since the file was opened")
    expect(changes).to_be_hidden()
    cell(designer, "Fire beats Grass").click()
    designer.page.reload()
    changes.get_by_text("What that does to optimal play").click()
    expect(changes.get_by_role("row", name="Water")).to_have_text("Water33.3%0%")
    add_moves(designer, "Air")
    expect(changes.get_by_role("listitem")).to_have_text(["Added Air", "Grass beats Fire (was: Grass loses to Fire)"])
