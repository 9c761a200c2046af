"""Files into the Design view, and out of it."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.designers import (
    TRIANGLE,
    TYPES,
    add_moves,
    answer,
    arrive,
    cell,
    exported,
    has_designs,
    has_moves,
    has_read,
    has_shares,
    open_file,
    sentences,
)
from tests.players import ok

pytestmark = pytest.mark.slow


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
        designer.press("Read")
    else:
        designer.paste_rules(TRIANGLE)
    has_shares(designer, *["1/3"] * 3)


def test_the_importer_s_questions_are_answered_in_turn_and_an_answer_can_be_changed(designer):
    designer.excuse("422")
    games = {
        "abc": {"A": ["B"], "B": ["C"], "C": ["A"]},
        "arms": {"Épée": ["Axe"], "Axe": ["Lance"], "Lance": ["Épée"]},
    }
    open_file(designer, json.dumps(games, ensure_ascii=False).encode("windows-1252"))
    for label in ("Western (Windows-1252)", "Épée beats Axe"):
        answer(designer, label)
    expect(cell(designer, "Épée beats Axe")).to_be_visible()
    designer.press("Change: Which game do you want?")
    answer(designer, "abc")
    has_moves(designer, "A", "B", "C")

    designer.paste_rules('["Ant", "Man", "Elephant"]')
    expect(designer.page.locator(".answers b")).to_contain_text(["Ant beats Man", "Man beats Ant"])
    answer(designer, "Man beats Ant")
    expect(cell(designer, "Ant loses to Man")).to_be_visible()
    designer.press("Change: Who wins?")
    answer(designer, "The first beats the others")
    expect(cell(designer, "Ant beats Man")).to_be_visible()


def test_a_sparse_log_opens_as_win_rates_and_can_be_read_as_rules_instead(designer):
    designer.excuse("422")
    open_file(designer, "winner,loser\nAnt,Bee\nBee,Cat\nCat,Dog\nDog,Elk\nElk,Fox\n")
    readings = designer.page.locator(".answers label").all_inner_texts
    expect(designer.page.locator(".answers label")).to_have_count(3)
    assert len(set(readings())) == 3
    answer(designer, "Ant wins 100% of 1 game against Bee")
    expect(designer.find("region", "Win rates")).to_contain_text("5 games")
    designer.press("Change: What does the file hold?")
    answer(designer, "Rules, or margins")
    designer.sees("10 mistakes")
    designer.press("Change: What of the pairs that it leaves out?")
    answer(designer, "They are ties")
    expect(cell(designer, "Ant ties with Cat")).to_be_visible()


def test_games_that_were_taken_for_rules_can_be_called_games(designer):
    open_file(designer, "Ant beat Bee\nBee beat Cat\nCat beat Ant\nBee beat Ant\n")
    designer.has_verdict("Not a game yet")
    designer.press("These are games that were played")
    designer.press("Continue")
    expect(designer.find("region", "Win rates")).to_contain_text("4 games")


def test_a_line_that_could_be_a_rule_is_left_out_only_when_asked(designer):
    designer.excuse("422")
    open_file(designer, TRIANGLE + "Fire is sometimes stronger than Water when wet\n")
    designer.sees("could be a rule")
    designer.press("Continue")
    has_shares(designer, *["1/3"] * 3)
    designer.sees("Leave them out", "At line 4")


def test_what_was_assumed_is_shown_and_can_be_changed_after_a_reload(designer):
    open_file(designer, ",Ant,Bee,Cat\nAnt,0,1,-1\nBee,-1,0,1\nCat,1,-1,0\n")
    designer.sees("Assumed:")
    expect(cell(designer, "Ant beats Bee")).to_be_visible()
    designer.page.reload()
    designer.press("Change: Who wins?")
    expect(designer.find("radio", "The first beats the others")).to_be_checked()
    answer(designer, "The first loses to the others")
    expect(cell(designer, "Ant loses to Bee")).to_be_visible()
    has_designs(designer, "rules.txt")


def test_guesses_about_marks_and_sides_can_be_changed(designer):
    open_file(designer, ",Ant,Bee,Cat\nAnt,,X,\nBee,,,X\nCat,X,,\n")
    designer.press("Change: What does each cell mean?")
    designer.find("combobox", "X").select_option(label="A loss")
    designer.press("Continue")
    expect(cell(designer, "Ant loses to Bee")).to_be_visible()
    open_file(designer, TYPES)
    designer.press("Change: Are rows and columns different players?")
    answer(designer, "Yes")
    expect(cell(designer, "Row’s Fire beats Column’s Grass by 1")).to_be_visible()


def test_codes_that_no_reading_has_are_picked(designer):
    designer.excuse("422")
    open_file(designer, ",Ant,Bee,Cat\nAnt,,O,X\nBee,X,,O\nCat,O,X,\n")
    designer.sees("O: a win; X: a loss", "O: a loss; X: a win")
    expect(designer.page.get_by_role("dialog")).not_to_contain_text("=")
    designer.press("Say what the cells mean")
    for code, meaning in {"O": "A win", "X": "A loss"}.items():
        designer.find("combobox", code).select_option(label=meaning)
    designer.press("Continue")
    expect(cell(designer, "Ant beats Bee")).to_be_visible()
    designer.press("Change: What does each cell mean?")
    expect(designer.find("combobox", "X")).to_have_value("lose")


def test_marks_with_too_many_readings_to_list_go_straight_to_pickers(designer):
    designer.excuse("422")
    open_file(designer, ",Ant,Bee,Cat\nAnt,,a,b\nBee,c,,a\nCat,e,c,\n")
    for code, meaning in {"a": "A win", "b": "A loss", "c": "A loss", "e": "A win"}.items():
        designer.find("combobox", code).select_option(label=meaning)
    expect(designer.page.get_by_role("dialog")).not_to_contain_text("codes")
    designer.press("Continue")
    expect(cell(designer, "Cat beats Ant")).to_be_visible()


def test_numbers_that_are_codes_lead_from_the_scale_to_pickers(designer):
    designer.excuse("422")
    open_file(designer, ",Ant,Bee,Cat\nAnt,0,3,8\nBee,8,0,3\nCat,4,8,0\n")
    designer.find("dialog", "What does the file hold?").get_by_role("button", name="Say what the cells mean").click()
    for code, meaning in {"0": "A tie", "3": "A win", "4": "A win", "8": "A loss"}.items():
        designer.find("combobox", code).select_option(label=meaning)
    designer.press("Continue")
    expect(cell(designer, "Ant beats Bee")).to_have_text("W")


def test_a_gap_in_a_chart_has_a_control_and_names_no_option(designer):
    open_file(designer, ",Ant,Bee,Cat\nAnt,50%,60%,\nBee,40%,50%,70%\nCat,,30%,50%\n")
    expect(designer.page.locator(".advice .error")).to_contain_text("Nothing decides Ant against Cat")
    expect(designer.page.locator("main")).not_to_contain_text("unlisted")
    expect(designer.find("region", "Win rates")).to_contain_text("even")
    designer.press("Change: What of the pairs that it leaves out?")
    answer(designer, "They are ties")
    expect(cell(designer, "Ant ties with Cat 50–50")).to_be_visible()


def test_columns_that_no_reading_has_are_picked(designer):
    designer.excuse("422")
    open_file(designer, 'Ours,Theirs,"Up, all",Down\nRush,Wall,30,10\nWall,Trick,30,10\nTrick,Rush,30,10\n')
    designer.press("Pick the columns")
    roles = {"Ours": "A move", "Theirs": "Its opponent", "Up, all": "The move’s wins", "Down": "The move’s wins"}
    for heading, role in roles.items():
        designer.find("combobox", heading).select_option(label=role)
    designer.press("Continue")
    designer.sees("Only one column can be")
    designer.find("combobox", "Down").select_option(label="The move’s losses")
    designer.press("Continue")
    expect(cell(designer, "Rush beats Wall 75–25")).to_have_text("75")
    designer.sees("Up, all: the move’s wins")


def test_results_are_ranked_with_their_intervals(designer, api):
    results = "Deck,Opponent,Wins,Losses\nWall,Rush,40,60\nTrick,Wall,45,55\nRush,Trick,70,30\nRush,Rare,1,1\n"
    open_file(designer, results)
    moves = ok(api.post("/v1/import", content=results))["estimate"]["moves"]
    moves.sort(key=lambda move: -move["win_rate"])
    assert [move["name"] for move in moves] == ["Rush", "Rare", "Wall", "Trick"]
    rows = [
        f"{move['name']}{move['games']} games{move['win_rate']:.1%}"
        f"{100 * move['win_rate_low']:.0f}–{move['win_rate_high']:.0%}"
        for move in moves
    ]
    card = designer.find("region", "Win rates")
    expect(card.locator("tbody tr")).to_have_text(rows)
    designer.sees("takes the chart as exact", "Trick would win 41.7% against an even mix of the others")
    card.get_by_text("Likely shares of optimal play").click()
    designer.sees("Too few games")
    designer.press("Change: How many games does a move need?")
    designer.find("spinbutton", "Fewest games").fill("2")
    designer.press("Continue")
    designer.sees("At least 2")
    card.get_by_text("Likely shares of optimal play").click()
    expect(card.get_by_role("row", name="Rare")).to_have_count(2)
    expect(card).not_to_contain_text("Too few games")


@pytest.mark.parametrize("text", ["Hello", '{"rules": ['])
def test_text_that_is_refused_is_explained_once_and_kept(designer, text):
    designer.excuse("422")
    designer.paste_rules(text)
    refusal = designer.find("dialog", "Paste rules").get_by_role("alert")
    expect(refusal).not_to_be_empty()
    expect(refusal).not_to_contain_text("format")
    designer.answer("Cancel")
    designer.page.reload()
    has_shares(designer, *["1/5"] * 5)
    designer.press("Paste rules")
    expect(designer.find("textbox", "Rules")).to_have_value(text)
    designer.answer("Cancel")


def test_a_contradiction_keeps_its_place_in_the_file_when_another_is_settled(designer):
    designer.paste_rules(TRIANGLE + "grass beats FIRE\nWater beats Grass\n")
    designer.sees("2 mistakes", "line 4", "line 5")
    cell(designer, "Fire has conflicting rules against Grass").click()
    designer.sees("1 mistake")
    designer.page.reload()
    expect(designer.page.locator(".advice .error")).to_have_text(
        "error: At line 5: Water beats Grass, but Grass drinks Water (line 2)"
    )
    cell(designer, "Grass has conflicting rules against Water").click()
    designer.has_verdict("Balanced")


@pytest.mark.parametrize("label", ["CSV chart", "Markdown"])
def test_an_exported_chart_opens_with_its_verbs(designer, label):
    rules = {line for line in sentences(designer) if line.endswith(".")}
    name, text = exported(designer, label)
    open_file(designer, text, name)
    has_read(designer, name)
    assert len(rules) == 10
    assert rules <= sentences(designer)


def test_an_unfinished_design_is_saved_to_a_file_and_opened_again(designer):
    designer.excuse("422")
    designer.press("New game")
    add_moves(designer, "Ant", "Bee", "Cat")
    cell(designer, "Ant has no rule against Bee").click()
    designer.has_verdict("Not a game yet")
    designer.find("combobox", "Export format").select_option(label="YAML")
    designer.press("Export")
    designer.sees("can be saved only as JSON")
    name, text = exported(designer, "JSON")
    open_file(designer, text, name)
    has_read(designer, name)
    has_moves(designer, "Ant", "Bee", "Cat")
    designer.sees("2 mistakes")
    expect(cell(designer, "Ant beats Bee")).to_be_visible()


def test_a_plain_picture_has_no_repair_in_it(designer, api):
    designer.go("#design&rules=well").has_verdict("Unbalanced")
    marked, plain = (exported(designer, label)[1] for label in ("SVG picture", "Plain SVG picture"))
    assert marked != plain == api.get("/v1/rule-sets/well/export?format=svg&plain=true").text


@pytest.mark.parametrize("text", [TRIANGLE, '{"A": ["B", "C"], "B": ["A"], "C": ["B"]}'], ids=["read", "question"])
def test_a_file_that_is_slow_to_read_gives_way_to_a_later_design(visit, text):
    designer, held = arrive(visit), []
    designer.excuse("422")
    designer.page.route("**/v1/import*", lambda route: held.append(route))
    with designer.page.expect_request("**/v1/import*"):
        open_file(designer, text)
    designer.press("New game")
    designer.has_verdict("Add the moves")
    with designer.page.expect_request_finished(lambda request: "v1/import" in request.url):
        held[0].continue_()
    add_moves(designer, "Odd", "Even")
    designer.has_verdict("Not a game yet")
    has_moves(designer, "Odd", "Even")
    expect(designer.page.locator("dialog")).to_have_count(0)
