"""Designing a game with two sides."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.designers import (
    FIGHTERS,
    PENALTY,
    TYPES,
    add_moves,
    arrive,
    cell,
    design_link,
    exported,
    has_cells,
    has_designs,
    has_read,
    has_shares,
    open_file,
    type_in,
)

pytestmark = pytest.mark.slow


def test_a_game_is_made_from_nothing(designer):
    designer.press("New two-sided game")
    designer.has_verdict("Add the moves")
    designer.find("textbox", "Who plays the rows").fill("Odd")
    add_moves(designer, "One", "Two", field="New move for the rows")
    add_moves(designer, "One", "Two", field="New move for the columns")
    designer.sees("4 mistakes to fix. Every cell needs a number.", "Nothing decides Odd’s One against Defender’s Two")
    expect(designer.find("button", "Play this game")).to_be_disabled()
    for row, column, payoff in [("One", "One", "-2"), ("One", "Two", "3"), ("Two", "One", "3"), ("Two", "Two", "-4")]:
        type_in(designer, f"Odd’s {row} has no rule against Defender’s {column}", payoff)
    designer.has_verdict("Odd has the edge")
    designer.sees("Odd gains 0.08333 a round")
    has_shares(designer, "7/12", "5/12", "7/12", "5/12")
    designer.press("Swap winners and losers")
    designer.has_verdict("Defender has the edge")
    designer.page.reload()
    has_cells(designer, "+2", "−3", "−3", "+4")
    has_designs(designer, "Odd against Defender")
    designer.answer("Close")


def test_a_file_is_opened_shared_and_exported_in_its_scores(designer, visit):
    open_file(designer, PENALTY)
    designer.has_verdict("Kicker has the edge")
    designer.sees("Kicker wins 79.6–20.4")
    has_shares(designer, "38.5%", "61.5%", "42.0%", "58.0%")
    expect(designer.page.get_by_role("img", name="as a picture")).to_be_visible()
    expect(designer.find("combobox", "Export format")).not_to_contain_text("Sentences")
    has_cells(visit(design_link(designer)), "58.3", "95", "92.9", "69.9")
    for label in ("JSON", "YAML", "CSV chart", "Markdown"):
        name, text = exported(designer, label)
        open_file(designer, text, name)
        has_read(designer, name)
        expect(cell(designer, "Kicker’s Left beats Keeper’s Right 95–5")).to_be_visible()


def test_each_side_s_moves_are_edited_apart_and_the_changes_are_listed(designer):
    designer.go("#design&rules=penalty").has_verdict("Kicker has the edge")
    designer.find("button", "Redo").focus()
    for key in ("Tab", "ArrowUp", "Enter"):
        designer.page.keyboard.press(key)
    expect(designer.find("dialog", "Edit Keeper’s Right")).to_be_visible()
    designer.answer("Remove move")
    designer.sees("Optimal play never uses Kicker’s Left")
    designer.find("columnheader", "Keeper’s Left: edit").click()
    designer.find("textbox", "Gesture").fill("Diving")
    designer.answer("Save")
    type_in(designer, "Kicker’s Left beats Keeper’s Left 58.3–41.7", "50")
    changes = designer.find("region", "Changes since it was opened")
    expect(changes.get_by_role("listitem")).to_contain_text(["Removed Keeper’s Right", "50–50 (was: "])
    changes.get_by_text("What that does to optimal play").click()
    expect(changes.get_by_role("row", name="Kicker’s Right")).to_have_text("Kicker’s Right61.5%100.0%")
    game = json.loads(exported(designer, "JSON")[1])
    assert [side["moves"] for side in game["sides"]] == [["Left", "Right"], [{"name": "Left", "gesture": "Diving"}]]
    assert game["payoffs"] == [[0], [85.82]]


def test_a_gap_stays_undecided_through_a_file(designer):
    open_file(designer, "Attacker \\ Defender,Block,Jump\nStrike,0,30\nThrow,-15,\n")
    has_cells(designer, "0", "+30", "−15", "?")
    name, text = exported(designer, "JSON")
    open_file(designer, text, name)
    has_read(designer, name)
    has_cells(designer, "0", "+30", "−15", "?")
    designer.press("Make undecided pairs ties")
    designer.has_verdict("Fair")


def test_more_gaps_than_the_server_lists_are_all_undecided(designer):
    rows = [f"A{n}," + "," * n + "-3" + "," * (11 - n) for n in range(12)]
    open_file(designer, "\n".join(["Attacker \\ Defender," + ",".join(f"D{n}" for n in range(12)), *rows]))
    designer.sees("132 mistakes")


def test_results_of_two_sides_are_ranked_by_side(designer):
    records = ["Wide,Stay,30,20", "Wide,Step,10,20", "Body,Stay,10,30", "Body,Step,30,5"]
    open_file(designer, "\n".join(["Server,Receiver,Wins,Losses", *records]))
    expect(designer.find("region", "Win rates")).to_contain_text("Receiver’s Stay")
    designer.has_verdict("Receiver has the edge")


@pytest.mark.parametrize("text", [PENALTY, FIGHTERS, TYPES], ids=["sides", "scores", "multipliers"])
def test_any_valid_design_can_be_played(visit, text):
    designer = arrive(visit)
    open_file(designer, text)
    has_read(designer)
    move = designer.page.get_by_role("rowheader").first.inner_text()
    designer.press("Play this game")
    designer.start("Optimal bot").play(move)
    designer.has_verified(1, move)
