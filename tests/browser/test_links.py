"""Every way into a match leads somewhere: links, second tabs, other devices and the search for a stranger."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import about
from tests.deadlines import hasten
from tests.players import Player, Table, ok
from tests.processes import eventually

pytestmark = pytest.mark.slow


def test_a_guest_sees_the_terms_first_and_the_invite_is_never_in_a_request_line(visit, server, api):
    alex = visit().start(name="Alex", game="Rock Paper Scissors Well", length="Best of 5", time_for_a_turn="5 minutes")
    link = alex.invite_link()
    invite = link.partition("&invite=")[2]
    sam = visit(link)
    sam.sees(
        "Alex challenges you",
        "within 1 day",
        "Best of 5",
        "5 minutes to choose",
        "Well beats Rock and Scissors",
    )
    assert ok(api.get(f"/v1/matches/{alex.match_id()}"))["status"] == "waiting"

    sam.join().sees("Choose your move")
    assert invite not in sam.page.url
    assert invite not in server.output()
    assert not [each for each in sam.requests if invite in each.url.partition("#")[0] or each.headers.get("referer")]
    visit(link).sees("Somebody else has used this invite")


def test_a_reload_keeps_a_seat_whose_reply_was_lost(visit):
    alex = visit().start()
    sam = visit(alex.invite_link())
    sam.excuse("ERR_FAILED")
    sam.page.route("**/join", lambda route: (route.fetch(), route.abort()), times=1)
    sam.sees("challenges you")
    sam.page.clock.install()
    sam.page.clock.pause_at(time.time() + 600)  # so the page cannot retry by itself
    with sam.page.expect_event("requestfailed", lambda request: request.url.endswith("/join")):
        sam.press("Join the match")
    alex.sees("Choose your move")
    sam.page.reload()
    sam.play("Rock")
    alex.sees("Locked in")


@pytest.mark.parametrize("address", ["#match=absent", "#match=a/b?c", "#rules=absent"])
def test_a_dead_link_is_explained(visit, address):
    visitor = visit(address)
    visitor.excuse("404")
    visitor.sees("That did not open")
    visitor.find("link", "Start a match").click()
    visitor.sees("Start the match")


def test_a_wrong_invite_is_explained(visit):
    sam = visit(visit().start().invite_link() + "x")
    sam.excuse("403")
    sam.press("Join the match")
    expect(sam.page.get_by_role("alert")).to_contain_text("invite")


def test_the_host_s_address_bar_is_an_invite_and_their_own_invite_is_no_trap(visit):
    alex = visit().start(name="Alex")
    link = alex.invite_link()
    expect(alex.page).to_have_url(link)
    own = alex.new_tab(link)
    own.sees("This is your own invite")
    own.find("link", "Back to your match").click()
    assert own.invite_link() == link

    sam = visit(link.partition("&")[0])
    sam.sees(about("Alex", " for the invite link", "ask "), "Start your own match")
    sam.go(link).join("Sam")
    alex.new_tab(link).play("Rock")
    sam.sees("Locked in")


def test_an_invite_that_ends_while_it_is_read_says_so(visit):
    alex = visit().start()
    sam = visit(alex.invite_link())
    sam.excuse("409")
    sam.sees("challenges you")
    alex.press("Cancel the match")
    alex.sees("The match was cancelled")
    sam.join().sees("This invite has ended", "Play this game")


def test_two_tabs_hold_the_two_seats(visit):
    first = visit().start(name="Left")
    second = first.new_tab(first.invite_link())
    second.press("Play both sides")
    second.play("Rock")
    first.sees("Locked in")
    first.page.reload()
    second.page.reload()
    first.play("Paper")
    first.has_score(1, 0)
    second.has_score(0, 1)


def test_one_tab_has_a_seat_at_a_time(friends):
    alex, sam = friends
    alex.play("Lizard")
    sam.sees("Locked in")
    moved = alex.new_tab(alex.page.url)
    alex.sees("Playing in another tab")
    moved.sees("You chose Lizard")
    sam.play("Spock")
    moved.has_verified(1, "Lizard poisons Spock")
    alex.press("Play here")
    moved.sees("Playing in another tab")
    alex.has_score(1, 0)


def seat_link(visitor):
    visitor.page.get_by_text("Play on another device").click()
    return visitor.link("Your seat's link")


def test_a_seat_s_link_plays_on_another_device(visit, friends):
    alex, sam = friends
    phone = visit(seat_link(alex))
    phone.play("Rock")
    assert "token=" not in phone.page.url
    alex.sees("It was chosen on another device")
    sam.play("Lizard")
    phone.has_verified(1, "Rock crushes Lizard", "checked; server held your move")
    alex.has_verified(1, "Rock crushes Lizard", "checked; server held your move")
    alex.play("Paper")
    sam.play("Rock")
    phone.sees("You win the match")


@pytest.mark.parametrize("chooser", ["first", "first, before sharing", "second"])
def test_a_seat_on_two_devices_goes_on_when_the_one_that_chose_goes_offline(visit, friends, chooser):
    alex, sam = friends
    if chooser == "first, before sharing":
        alex.play("Rock")
        sam.sees("Locked in")
    phone = visit(seat_link(alex))
    gone, staying = (phone, alex) if chooser == "second" else (alex, phone)
    if chooser != "first, before sharing":
        gone.play("Rock")
    gone.sees("The server holds your move")
    gone.excuse("ERR_")
    gone.page.context.set_offline(True)
    sam.play("Lizard")
    staying.has_score(1, 0)


@pytest.mark.parametrize("reloads", [False, True])
def test_a_move_chosen_offline_gives_way_to_one_made_on_another_device(visit, friends, reloads):
    alex, sam = friends
    phone = visit(seat_link(alex))
    address = alex.page.url
    alex.excuse("ERR_", "409")
    alex.page.context.set_offline(True)
    alex.play("Spock")
    alex.sees("Spock is not sent yet")
    if reloads:
        alex.page.close()
    phone.play("Rock")
    sam.play("Lizard")
    phone.has_score(1, 0)

    alex.page.context.set_offline(False)
    back = alex.new_tab(address) if reloads else alex
    back.sees("Your move was made on another device.")
    back.play("Paper")
    sam.play("Rock")
    back.sees("You win the match")


def test_a_token_opens_a_match_that_a_program_began(visit, api):
    table = Table(api, rounds=2, turn_seconds=300)
    table.play("rock", "scissors")
    sam = visit(f"#match={table.b.match['id']}&token={table.b.token}")
    sam.sees("2 rounds")
    sam.has_score(0, 1)
    sam.play("Paper")
    sam.sees("Waiting for")
    ok(table.a.commit("rock", 2))
    ok(table.a.reveal(2))
    sam.sees("The match is a draw")

    sam.excuse("401")
    sam.go(f"#match={table.b.match['id']}&token=wrong").sees("This is not a player's link")


def test_a_redraw_does_not_erase_a_link_that_has_just_been_opened(visit, api):
    table = Table(api, turn_seconds=300)
    link = f"#match={table.b.match['id']}&token="
    sam = visit(link + table.b.token)
    sam.sees("Choose your move")
    sam.excuse("401")
    # A change in the connection redraws the match, here before the browser has told the page of its new address.
    open_and_redraw = """async (link) => {
        const { setConnected } = await import(new URL("connection.js", document.querySelector("script[src]").src));
        location.hash = link;
        setConnected(false);
        setConnected(true);
        return location.hash;
    }"""
    assert sam.page.evaluate(open_and_redraw, link + "wrong") == link + "wrong"
    sam.sees("This is not a player's link")


def test_a_program_is_the_stranger_as_the_manual_says(visit, api):
    kim = visit().start("A stranger", length="Best of 5")
    kim.sees("Searching for a stranger")
    terms = {"pool": "page", "start_seconds": 120, "best_of": 5, "name": "Robot"}
    program = Player(api, ok(api.post("/v1/matches", json=terms)))
    kim.sees("Robot", "Choose your move")
    kim.go("#").sees("Your move")
    assert program.look()["status"] == "committing"


def test_a_second_tab_s_search_takes_the_place_of_the_first(visit):
    first = visit().start("A stranger", length="Best of 9")
    first.sees("Searching for a stranger")
    second = first.new_tab("").start("A stranger", length="Best of 9")
    first.sees("The search has stopped")
    second.sees("Searching for a stranger")
    visit().start("A stranger", name="Lee", length="Best of 9")
    second.sees("Lee", "Choose your move")


def test_leaving_ends_a_search(visit, api, redis):
    def ending(match_id):
        return ok(api.get(f"/v1/matches/{match_id}"))["result"]

    kim = visit().start("A stranger", length="Best of 7")
    kim.sees("Searching for a stranger")
    first = kim.match_id()
    kim.page.go_back()
    kim.start("A stranger").sees("Searching for a stranger")
    assert ending(first)["reason"] == "cancelled"

    hasten(redis, kim.match_id())
    kim.sees("Nobody was found")
    kim.press("Search again")
    kim.sees("Searching for a stranger")
    last = kim.match_id()
    kim.close()
    assert eventually(lambda: ending(last))["reason"] == "cancelled"
