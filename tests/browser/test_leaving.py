"""Nobody loses on time because of where they went, or what their connection did, after choosing a move."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests import releases
from tests.browser.tournaments import Cup
from tests.browser.visitors import about
from tests.players import ok
from tests.processes import Server

pytestmark = pytest.mark.slow

HELD = "checked; server held your move"


def lock_in(alex, sam, move):
    alex.play(move)
    alex.sees("Waiting for")
    sam.sees("Locked in")


def draw(alex, sam):
    """Plays round 1, whose clock is a long one."""
    for visitor in (alex, sam):
        visitor.play("Rock")
    for visitor in (alex, sam):
        visitor.has_verified(1, "Rock draws with Rock")


def test_a_move_is_revealed_from_elsewhere_in_the_site_and_the_next_is_asked_for(friends):
    alex, sam = friends
    draw(alex, sam)
    lock_in(alex, sam, "Paper")
    alex.find("link", "Tournaments").click()
    alex.sees("Run a tournament")
    sam.play("Rock")
    sam.has_verified(2, "Paper covers Rock")
    alex.is_reminded(about("Sam", before="Your move against "))
    alex.find("link", "Go").click()
    alex.has_verified(2, "Paper covers Rock")


def leave_for_the_lobby(alex):
    with alex.page.expect_response("**/move*"):
        alex.find("link", "Play").click()


@pytest.mark.parametrize("leave", [lambda alex: alex.close(), leave_for_the_lobby], ids=["closing", "long-clock"])
def test_leaving_hands_the_move_to_the_server_and_the_mark_says_so(friends, leave):
    alex, sam = friends
    lock_in(alex, sam, "Paper")
    address = alex.page.url
    leave(alex)
    sam.play("Rock")
    sam.has_verified(1, "Paper covers Rock")
    back = alex.new_tab(address)
    back.sees("Choose your move")
    back.has_score(1, 0)
    expect(back.page.locator(".latest .mark")).not_to_contain_text("verified")


def test_a_reload_mid_round_keeps_the_move(friends):
    alex, sam = friends
    lock_in(alex, sam, "Spock")
    alex.page.reload()
    alex.sees("You chose Spock", "The server holds your move")
    sam.play("Scissors")
    alex.has_score(1, 0)


def test_with_long_turns_the_server_holds_the_move_from_the_start(visit):
    alex = visit().start(name="Alex", time_for_a_turn="1 day")
    sam = visit(alex.invite_link()).join()
    lock_in(alex, sam, "Lizard")
    alex.sees("The server holds your move, so you can leave. Be back within 1 day of this round's end.")
    watcher = visit(alex.page.url)
    sam.play("Paper")
    alex.has_verified(1, "Lizard eats Paper", HELD)
    watcher.has_verified(1, "Lizard eats Paper", "checked; server held a move")


def test_a_move_that_a_closing_tab_could_not_hand_over_is_revealed_from_the_lobby(friends):
    alex, sam = friends
    alex.excuse("ERR_")
    lock_in(alex, sam, "Paper")
    alex.page.context.set_offline(True)
    alex.close()
    sam.play("Rock")
    alex.page.context.set_offline(False)
    back = alex.new_tab("")
    sam.has_verified(1, "Paper covers Rock")
    back.sees("Your move")


def test_a_move_made_offline_is_not_called_made(friends):
    alex, sam = friends
    alex.excuse("ERR_")
    alex.sees("Choose your move")
    alex.page.context.set_offline(True)
    alex.play("Spock")
    alex.sees("Spock is not sent yet", "Reconnecting…")
    alex.page.context.set_offline(False)
    alex.sees(about("Sam", " to choose", "Waiting for "))
    expect(alex.page.locator("main").get_by_text("Reconnecting")).to_have_count(0)
    sam.play("Rock")
    alex.has_verified(1, "Spock vaporizes Rock")


@contextmanager
def dead_link(visitor):
    """Requests are neither answered nor refused, and the browser believes that it is online."""
    swallowed = []
    visitor.page.route("**/v1/**", lambda route: swallowed.append(route))
    yield
    for route in swallowed:
        route.abort()
    visitor.page.unroute_all(behavior="ignoreErrors")


def test_a_hand_over_is_not_called_done_until_the_server_confirms_it(friends):
    alex, sam = friends
    alex.excuse("ERR_")
    lock_in(alex, sam, "Paper")
    with dead_link(alex):
        alex.hide()
        alex.sees("Reconnecting. Keep this page open to reveal it.")
        expect(alex.page.get_by_text("you can leave")).to_have_count(0)
    alex.sees("The server holds your move, so you can leave")
    alex.page.context.set_offline(True)
    sam.play("Rock")
    sam.has_verified(1, "Paper covers Rock")


def test_a_link_that_dies_silently_is_noticed_and_the_move_is_sent_once_it_is_back(friends):
    alex, sam = friends
    alex.excuse("ERR_")
    with dead_link(alex):
        alex.play("Spock")
        alex.sees("Spock is not sent yet", "Reconnecting…")
    sam.play("Rock")
    alex.has_verified(1, "Spock vaporizes Rock")


def test_a_player_who_may_leave_is_told_when_to_be_back(friends):
    alex, sam = friends
    lock_in(alex, sam, "Rock")
    alex.sees("After that, each turn is 1 minute.")
    alex.hide()
    first = "Be back within 1 minute of this round's end, or within 1 day if "
    alex.sees(about("Sam", " keeps you waiting for over 1 minute.", first))
    sam.play("Rock")
    alex.has_verified(1, "Rock draws with Rock", HELD)
    lock_in(alex, sam, "Rock")
    alex.hide()
    alex.sees("Be back within 1 minute of this round's end.")


def test_a_turn_is_seen_from_the_end_of_the_lobby_and_in_a_hidden_tab_s_title(friends):
    alex, sam = friends
    lock_in(sam, alex, "Rock")
    sam.go("#").sees("Their move")
    sam.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(sam.find("region", "Your matches")).not_to_be_in_viewport()
    sam.hide()
    alex.play("Rock")
    expect(sam.page).to_have_title("Your move · Play · rpsls")
    sam.is_reminded(about("Alex", before="Your move against "))
    sam.find("link", "Go").click()
    expect(sam.page).to_have_title("Choose your move · rpsls")


def test_the_warning_of_an_unsent_move_stays_until_it_is_sent(friends):
    alex, sam = friends
    alex.excuse("ERR_")
    alex.page.context.set_offline(True)
    alex.play("Spock")
    alex.sees("Spock is not sent yet")
    alex.find("link", "Play").click()
    alex.sees("That did not open")
    alex.is_reminded("Spock is not sent yet. Keep this page open.")
    expect(alex.page).to_have_title(re.compile("^Move not sent"))

    alex.page.context.set_offline(False)
    sam.sees("Locked in")
    alex.sees("Play a fair match", "Their move")
    expect(alex.page.locator("main, .reminder, #trouble").get_by_text(re.compile("not sent|not answer"))).to_have_count(
        0
    )


def test_a_tab_that_is_frozen_on_a_result_wakes_into_its_tournament_s_next_match(visit, api):
    cup = Cup(api, "knockout", ["Ann", "Bob", "Cy", "Di"]).start()
    ann, di = visit(cup.place("p0")), visit(cup.place("p3"))
    ann.play("Paper")
    di.play("Rock")
    ann.sees("You win the match")
    tab = ann.page.context.new_cdp_session(ann.page)
    tab.send("Page.setWebLifecycleState", {"state": "frozen"})
    ok(api.delete(f"/v1/host/tournaments/{cup.id}/players/p2", headers=cup.headers))
    visit(cup.place("p1")).play("Rock")
    tab.send("Page.setWebLifecycleState", {"state": "active"})
    ann.play("Paper")
    ann.has_verified(1, "Paper covers Rock")


def test_a_player_who_was_removed_while_in_the_lobby_is_not_said_to_have_given_up(visit, api):
    cup = Cup(api, "knockout", ["Ann", "Bob"]).start()
    ann = visit(cup.place("p0"))
    ann.sees("Choose your move")
    ann.go("#").sees("Your move")
    ok(api.delete(f"/v1/host/tournaments/{cup.id}/players/p0", headers=cup.headers))
    ann.sees("The organiser removed you from the tournament.")


def test_a_move_outlasts_a_restart_of_the_server(visit, start, redis):
    server = start(Server, redis_url=redis.url)
    alex = visit(base=f"{server.url}/").start("Optimal bot", time_for_a_turn="5 minutes")
    alex.excuse("net::ERR_")
    alex.sees("Choose your move")
    server.kill()
    alex.sees("Reconnecting…")
    alex.play("Spock")
    alex.sees("Spock is not sent yet")
    server.start()
    alex.has_verified(1, "Spock")
    expect(alex.page.locator("main, #trouble").get_by_text("Reconnecting")).to_have_count(0)


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_seat_that_an_earlier_release_kept_in_the_browser_goes_on(visit, start, redis, release):
    old = start(Server, program=releases.installed(release).rpsls, redis_url=redis.url)
    alex = visit(base=f"{old.url}/").start(name="Alex", time_for_a_turn="5 minutes")
    sam = visit(alex.invite_link(), base=alex.base).join("Sam")
    draw(alex, sam)
    lock_in(alex, sam, "Paper")
    for visitor in (alex, sam):
        visitor.close()
    old.stop()

    start(Server, redis_url=redis.url, port=old.port)
    alex, sam = alex.new_tab(""), sam.new_tab("")
    sam.sees("Your move")
    sam.find("link", about("Alex", before="Against ")).click()
    sam.play("Rock")
    sam.has_verified(2, "Paper covers Rock")
    alex.sees("1–0")
    alex.find("link", about("Sam", before="Against ")).click()
    alex.has_score(1, 0)
