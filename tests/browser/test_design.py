import json

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import MARKUP, circle

pytestmark = pytest.mark.slow

TRIANGLE = "Fire burns Grass\nGrass drinks Water\nWater douses Fire\n"


@pytest.fixture
def designer(visit):
    visitor = visit("#design")
    visitor.has_verdict("Balanced")
    return visitor


def cell(designer, name):
    return designer.find("gridcell", name)


def has_shares(designer, *shares):
    expect(designer.page.locator(".shares td:last-child")).to_have_text(list(shares))


def exported(designer, label):
    designer.find("combobox", "Export format").select_option(label=label)
    with designer.page.expect_download() as download:
        designer.press("Export")
    return download.value.suggested_filename, download.value.path().read_text()


def test_a_click_changes_the_verdict_picture_and_optimal_play_and_the_repair_mends_it(designer):
    picture = designer.page.get_by_role("img", name="as a picture")
    before = picture.screenshot()
    has_shares(designer, *["1/5"] * 5)
    with designer.page.expect_response("**/v1/export"):
        cell(designer, "Rock beats Lizard").click()
    designer.has_verdict("Unbalanced")
    designer.sees("Rock beats 1 move and loses to 3", "Reverse, so that Rock beats Lizard")
    designer.hears("Optimal play never uses Rock or Paper")
    has_shares(designer, "0", "0", "1/3", "1/3", "1/3")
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

    designer.find("rowheader", "Rock: edit").click()
    designer.find("textbox", "Name").fill("Stone")
    designer.find("textbox", "Verb against Scissors").fill("blunts")
    designer.press("Save")
    for name in ("Hawking", "Lizard", "Spock"):
        designer.find("rowheader", f"{name}: edit").click()
        designer.press("Remove move")
        expect(designer.find("rowheader", f"{name}: edit")).to_have_count(0)
    designer.find("textbox", "Name of the game").fill("Old school")
    designer.page.keyboard.press("Enter")
    name, text = exported(designer, "JSON")
    assert name == "old-school.json"
    rules = {(rule["winner"], rule["verb"], rule["loser"]) for rule in json.loads(text)["rules"]}
    assert rules == {("Stone", "blunts", "Scissors"), ("Paper", "covers", "Stone"), ("Scissors", "cuts", "Paper")}


def test_a_circle_and_a_shuffle_are_balanced_and_need_an_odd_number(designer):
    designer.excuse("422")
    designer.press("Make it a circle")
    expect(cell(designer, "Rock beats Paper")).to_be_visible()
    designer.find("textbox", "New move").fill("Sixth")
    designer.press("Add")
    designer.press("Shuffle")
    designer.sees("odd")
    designer.find("textbox", "New move").fill("Seventh")
    designer.press("Add")
    designer.press("Shuffle")
    has_shares(designer, *["1/7"] * 7)


@pytest.mark.parametrize("way", ["drop", "pick", "paste", "dialog"])
def test_rules_come_in_every_way(designer, way):
    page = designer.page
    if way == "drop":
        carry = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.txt')); return data }"
        page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(carry, TRIANGLE)})
    elif way == "pick":
        with page.expect_file_chooser() as chooser:
            designer.press("Open a file")
        chooser.value.set_files({"name": "a.txt", "mimeType": "text/plain", "buffer": TRIANGLE.encode()})
    elif way == "paste":
        page.context.grant_permissions(["clipboard-write"])
        page.evaluate("text => navigator.clipboard.writeText(text)", TRIANGLE)
        page.keyboard.press("ControlOrMeta+v")
    else:
        designer.paste_rules(TRIANGLE)
    has_shares(designer, *["1/3"] * 3)
    designer.press("Swap winners and losers")
    expect(cell(designer, "Grass beats Fire")).to_be_visible()


def test_the_importer_s_questions_are_answered_in_turn(designer):
    designer.excuse("422")
    games = {
        "abc": {"A": ["B"], "B": ["C"], "C": ["A"]},
        "arms": {"Épée": ["Axe"], "Axe": ["Lance"], "Lance": ["Épée"]},
    }
    file = json.dumps(games, ensure_ascii=False).encode("windows-1252")
    designer.page.locator("[type=file]").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": file})
    for answer in ("Western (Windows-1252)", "arms"):
        designer.find("radio", answer).check()
        designer.press("Continue")
    expect(cell(designer, "Épée beats Axe")).to_be_visible()

    designer.paste_rules('["Ant", "Man", "Elephant"]')
    designer.sees("Set direction to")
    designer.find("radio", "The first loses to the others").check()
    designer.press("Continue")
    expect(cell(designer, "Ant loses to Man")).to_be_visible()


def test_an_unreadable_file_is_explained_and_leaves_the_design(designer):
    designer.excuse("422")
    designer.paste_rules('{"rules": [')
    expect(designer.page.get_by_role("dialog").last).to_contain_text("JSON")
    designer.page.reload()
    has_shares(designer, *["1/5"] * 5)


def test_a_contradiction_is_located_and_a_click_settles_it(designer):
    designer.paste_rules(TRIANGLE + "grass beats FIRE\n")
    designer.has_verdict("Not a game yet")
    designer.sees("line 4")
    cell(designer, "Fire has conflicting rules against Grass").click()
    designer.has_verdict("Balanced")


def test_a_weighted_game_is_analysed_and_not_offered_for_play(designer):
    designer.find("rowheader", "Rock: edit").click()
    designer.find("spinbutton", "Weight against Lizard").fill("2.5")
    designer.press("Save")
    expect(cell(designer, "Lizard loses to Rock by 2.5")).to_be_visible()
    designer.sees("unequal weights")
    expect(designer.find("button", "Play this game")).to_be_disabled()


def test_a_game_with_markup_in_its_names_is_designed_and_played(designer):
    designer.paste_rules(json.dumps(circle(MARKUP, name=MARKUP[0])))
    cell(designer, f"{MARKUP[0]} beats {MARKUP[1]}").click()
    designer.sees(f"Optimal play never uses {MARKUP[0]} or {MARKUP[2]}")
    designer.press("Undo")
    designer.has_verdict("Balanced")
    expect(designer.page.locator("main script, main img:not(.picture), main b b")).to_have_count(0)
    designer.press("Play this game")
    designer.start("Optimal bot").play(MARKUP[2])
    designer.has_verified(1, MARKUP[2])


def test_101_moves_can_be_edited(designer):
    designer.find("combobox", "Preset").select_option("rps-101")
    designer.press("Load")
    # Searching ten thousand cells by role is slow.
    designer.page.locator("[aria-label='Tank beats Helicopter']").click()
    designer.has_verdict("Unbalanced")
    designer.sees("Smallest repair: 1 change")
