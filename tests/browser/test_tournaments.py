from secrets import token_hex

import pytest
from playwright.sync_api import expect

from tests.browser.tournaments import Cup
from tests.browser.visitors import MARKUP, PHONE, about, circle
from tests.players import ok

pytestmark = pytest.mark.slow

REMOVED = "The organiser removed you from the tournament"
WALL = {"viewport": {"width": 1920, "height": 1080}}


def organise(visitor, name="Office cup", format_="Knockout"):
    visitor.find("link", "Tournaments").click()
    visitor.page.get_by_label("Name of the tournament").fill(name)
    visitor.page.get_by_role("radio", name=format_).check()
    visitor.find("combobox", "Length").select_option(label="Best of 1")
    visitor.press("Make the tournament")
    return visitor


def sign_up(visitor, name):
    visitor.page.get_by_label("Your name").fill(name)
    visitor.press("Sign up")
    visitor.sees(about(name, before="You are "))
    return visitor


def remove(organiser, name):
    organiser.page.locator("details", has_text="Manage").evaluate("(details) => { details.open = true; }")
    organiser.press("Manage a player")
    organiser.find("combobox", "Player").select_option(label=name)
    organiser.press("Remove them")
    organiser.sees(about(name, "?", before="Remove "))
    organiser.answer("Remove")


def test_a_knockout_is_made_joined_and_played_with_no_program(visit):
    olga = organise(visit())
    invite = olga.link("Sign-up link for players")
    expect(olga.find("button", "Start the tournament")).to_be_disabled()
    ann, bob, cy = (sign_up(visit(invite, **PHONE), name) for name in ("Ann", "Bob", "Cy"))
    olga.sees("3 players so far")
    cy.find("link", "Play").click()
    olga.press("Start the tournament")
    olga.answer("Start")

    ann.sees("You have a bye")
    olga.sees("Semi-finals", "Playing")
    bob.play("Rock")
    cy.find("link", about("Bob", before="Against ")).click()
    cy.play("Scissors")
    # The result is shown for a few seconds, and then each player is taken back.
    bob.hears("You win the match")
    cy.sees("You are out")
    cy.page.go_back()
    cy.find("link", "Back to the tournament").click()
    cy.sees("You are out")

    ann.play("Paper")
    expect(bob.page.locator(".who bdi")).to_have_text(["Bob", "Ann"])
    bob.play("Scissors")
    olga.sees(about("Bob", " wins the tournament"))
    expect(olga.page.locator(".bracket [data-through] bdi")).to_have_text(["Bob", "Bob"])
    bob.sees("You won")
    visit(invite).sees("Sign-up has closed")


def test_the_managing_link_runs_it_from_another_browser(visit):
    olga = organise(visit(), MARKUP[0], "Swiss")
    invite, managing = olga.link("Sign-up link for players"), olga.link("Your link for managing it")
    player = sign_up(visit(invite), MARKUP[1])
    player.page.get_by_text("Your link, and leaving").click()
    player_link, other = player.link("Your link for playing"), visit(managing)
    other.sees(MARKUP[0], MARKUP[1])
    assert "key=" not in other.page.url
    expect(other.page.locator("main script, main img")).to_have_count(0)

    remove(other, MARKUP[1])
    player.sees(REMOVED)
    visit(player_link).sees(REMOVED)
    other.sees("Nobody has signed up yet")
    other.press("Stop the tournament")
    other.answer("Stop it")
    player.sees("The tournament was stopped", "The organiser ended it")
    olga.find("link", "Tournaments").click()
    expect(olga.page.locator(".own li")).to_contain_text([f"{MARKUP[0]}StoppedOrganiser"])

    other.excuse("404")
    other.go(f"{managing.partition('&')[0]}&key={token_hex(16)}").sees("This is not the organiser's link")


def test_a_table_is_live_and_a_token_plays_and_withdraws(visit, api):
    cup = Cup(api, "round-robin", ["Ann", "Bob", "Cy", "Cy"])
    wall = visit(cup.address)
    cup.start()
    wall.sees("Stage 1 of 3")
    cup.play_stage()
    wall.sees("Stage 2 of 3")
    expect(wall.page.locator(".standings tbody th")).to_have_text(["Ann", "Bob", "Cy", "Cy (2)"])
    expect(wall.page.locator(".standings tbody b")).to_have_text(["1", "1", "0", "0"])
    wall.find("combobox", "Stage").select_option("1")
    expect(wall.page.locator(".pairings [data-through] bdi")).to_have_text(["Bob", "Ann"])

    ann = visit(f"{cup.address}&token={cup.tokens['p0']}")
    ann.sees("Choose your move")
    ann.find("link", "Tournament").click()
    ann.sees("Go to your match")
    ann.page.get_by_text("Your link, and leaving").click()
    ann.press("Withdraw")
    ann.answer("Withdraw")
    ann.sees("You have withdrawn")
    wall.sees("Withdrew")


@pytest.mark.parametrize("format_", ["knockout", "swiss"])
def test_32_players_fit_a_wall_screen(visit, api, format_):
    cup = Cup(api, format_, [f"{n} {'W' * 60}" for n in range(32)]).start()
    wall = visit(cup.address, **WALL)
    wall.press("Full screen")
    expect(wall.page.get_by_role("navigation")).to_be_hidden()
    expect(wall.page.locator(".sheets")).to_be_in_viewport(ratio=0.999)


@pytest.mark.parametrize(("format_", "players", "stages"), [("knockout", 32, 5), ("swiss", 12, 4)])
def test_a_finished_tournament_fits_a_wall_screen(visit, api, format_, players, stages):
    cup = Cup(api, format_, [f"Player {n}" for n in range(players)]).start()
    wall = visit(cup.address, **WALL)
    wall.press("Full screen")
    for _ in range(stages):
        cup.play_stage()
    wall.sees("wins the tournament")
    expect(wall.page.locator(".sheets")).to_be_in_viewport(ratio=0.999)


def test_a_removed_player_is_told_so_in_a_match_and_between_matches(visit, api):
    cup = Cup(api, "knockout", ["Ann", "Bob", "Bob"]).start()
    olga, ann = visit(f"{cup.address}&key={cup.key}"), visit(cup.place("p0"))
    bob, wall = visit(cup.place("p2"), **PHONE), visit(cup.address)
    bob.sees("Choose your move")
    expect(bob.page.locator(".who .name-tag")).to_have_text(["Bob (2)", "Bob"])
    expect(wall.page.locator("[data-stage=later] .name-tag")).to_have_text(["Ann"])

    olga.page.get_by_text("Manage", exact=True).click()
    olga.press("Manage a player")
    olga.press("Remove them")
    expect(olga.page.locator("dialog select:invalid")).to_be_visible()
    olga.answer("Cancel")
    remove(olga, "Ann")
    ann.sees(REMOVED)
    expect(wall.page.locator("[data-stage=later] .name-tag")).to_have_count(0)

    wall.page.locator("a.pairing").click()
    wall.at_the_table()
    remove(olga, "Bob (2)")
    expect(bob.page.locator(".stage")).to_contain_text(REMOVED)
    expect(wall.page.locator(".stage")).to_contain_text(about("Bob (2)", before="The organiser removed "))
    wall.sees(about("Bob", " wins the tournament"))
    expect(wall.page.locator(".entrant:has(.mark)")).to_have_text(["AnnRemoved", "Bob (2)Removed0"])
    expect(bob.find("region", "Your place")).to_contain_text(REMOVED)


def test_a_match_lost_on_time_says_so_after_its_loser_has_left(visit, api):
    cup = Cup(api, "round-robin", ["Ann", "Bob", "Cy"], turn_seconds=1, start_seconds=600).start()
    path = f"/v1/tournaments/{cup.id}"
    [pairing] = (each for each in ok(api.get(path))["stages"][0]["pairings"] if each["b"])
    bearers = [{"Authorization": f"Bearer {cup.tokens[pairing[seat]]}"} for seat in "ab"]
    match = ok(api.get(f"{path}/seat?wait=15", headers=bearers[0]))["match"]
    for bearer in bearers:
        ok(api.put(f"/v1/matches/{match['id']}/rounds/1/move", json={"move": "rock"}, headers=bearer))
    wall = visit(cup.address)
    wall.sees("Stage 2 of 3")
    ok(api.post(f"{path}/withdraw", headers=bearers[0]))
    wall.sees("Withdrew")
    wall.find("combobox", "Stage").select_option("1")
    expect(wall.page.locator(".pairings .mark")).to_have_text(["Out of time", "Out of time"])


def test_the_spectators_link_shows_no_controls_in_the_organisers_browser(visit):
    olga = sign_up(organise(visit()), "Olga")
    managing = olga.link("Your link for managing it")
    wall = olga.new_tab(olga.link("Link for spectators"))
    wall.sees("1 player so far")
    expect(wall.page.locator(".panels *")).to_have_count(0)
    assert managing.rpartition("=")[2] not in wall.page.content()
    olga.page.reload()
    olga.sees("You are the organiser", about("Olga", before="You are "))


def test_sign_up_refuses_bad_names_and_one_device_keeps_every_place(visit, api):
    cup = Cup(api, "swiss", ["Sam"])
    olga, invite = visit(f"{cup.address}&key={cup.key}"), f"{cup.address}&invite={cup.invite}"
    device = visit(invite[:-5])
    device.sees("This invite is not the right one")
    expect(device.page.get_by_label("Your name")).to_be_hidden()
    device.go(invite)
    for name, refusal in (" sam", "That name is taken"), ("\u200b", "a name that others can see"):
        device.page.get_by_label("Your name").fill(name)
        device.press("Sign up")
        device.sees(refusal)
    sign_up(device, "Kim")
    olga.press("Start the tournament")
    olga.sees("2 players")

    device.find("link", "Sign up somebody else").click()
    sign_up(device, "Lee")
    expect(olga.page.get_by_role("dialog")).to_contain_text("Sign-up closes with 3 players")
    device.go(cup.place("p0")).sees(about("Sam", before="You are "))
    for name in "Kim", "Lee", "Sam":
        device.find("link", about(name, before="Switch to ")).click()
        device.sees(about(name, before="You are "))


def test_a_reminder_on_a_shared_device_says_whose_move_it_is(visit, api):
    cup = Cup(api, "knockout", ["Ann", "Bob", "Cy", "Di"]).start()
    device = visit(cup.place("p0"))
    device.sees("Choose your move")
    device.go(cup.place("p1")).is_reminded(about("Ann", "’s move against ") + about("Di"))


def test_a_place_that_release_1_1_0_kept_still_opens(visit, api):
    cup, ann = Cup(api, "swiss", ["Ann"]), visit()
    kept = {"since": 1, "id": cup.id, "name": "Cup", "status": "open", "token": cup.tokens["p0"]}
    ann.page.evaluate("(kept) => localStorage.setItem(`rpsls:/:tournament:${kept.id}`, JSON.stringify(kept))", kept)
    ann.go("#tournaments").page.locator(".own a").click()
    ann.sees(about("Ann", before="You are "))


def test_a_phone_shows_marks_byes_tiebreaks_and_shared_places(visit, api):
    cup = Cup(api, "swiss", ["Ann", "W" * 64, "Cy", "Di", "Ed"], stages=1).start()
    first, second, _ = ok(api.get(f"/v1/tournaments/{cup.id}"))["stages"][0]["pairings"]
    quitter = second["b"] if first["b"] == "p1" or first["a"] == "p1" else first["b"]
    bearer = {"Authorization": f"Bearer {cup.tokens[quitter]}"}
    ok(api.post(f"/v1/tournaments/{cup.id}/withdraw", headers={"Authorization": f"Bearer {cup.tokens['p1']}"}))
    match = ok(api.get(f"/v1/tournaments/{cup.id}/seat", headers=bearer))["match"]
    ok(api.post(f"/v1/matches/{match['id']}/resign", headers=bearer))

    phone = visit(cup.address, **PHONE)
    phone.sees("share first place", "+ bye", "TB")
    expect(phone.page.locator(".standings tbody td:first-child")).to_have_text(["=1", "=1", "3", "4", "5"])
    expect(phone.page.locator(".pairing .entrant:nth-child(2) .mark", has_text="Did not come")).to_have_count(1)
    last = phone.page.locator(".standings tbody tr:last-child th")
    name, badge, cell = (each.bounding_box() for each in (last.locator("bdi"), last.locator(".badge"), last))
    assert name["y"] + name["height"] <= badge["y"] + 1
    assert max(each["x"] + each["width"] for each in (name, badge)) <= cell["x"] + cell["width"]


def test_everybody_learns_that_it_was_given_up(visit, api):
    cup = Cup(api, "knockout", ["Ann", "Bob", "Cy", "Di"], start_seconds=1).start()
    visit(cup.address).sees("The tournament was given up", "missed their latest match")


def test_a_tab_that_is_frozen_between_matches_is_led_to_the_next_when_it_wakes(visit, api):
    cup = Cup(api, "knockout", ["Ann", "Bob", "Cy"]).start()
    ann = visit(cup.place("p0"))
    ann.sees("You have a bye")
    tab = ann.page.context.new_cdp_session(ann.page)
    tab.send("Page.setWebLifecycleState", {"state": "frozen"})
    cup.play_stage()
    tab.send("Page.setWebLifecycleState", {"state": "active"})
    ann.sees("Choose your move")
    expect(ann.page.locator(".who bdi")).to_have_text(["Ann", "Bob"])


def test_a_race_shows_totals(visit, api):
    rules = circle(["Paper", "Rock", "Scissors"])
    rules["rules"][0]["weight"] = 2.5
    cup = Cup(api, "round-robin", ["Ann", "Bob"], rule_set=rules, best_of=None, first_to=2).start().play_stage()
    wall = visit(cup.address)
    wall.sees("total won less total lost")
    expect(wall.page.locator(".standings td.wide")).to_have_text(["2–0", "0–2"])
    expect(wall.page.locator(".pairing b")).to_have_text(["2.5", "0"])
