from secrets import token_hex

import pytest
from playwright.sync_api import expect

from tests.browser.tournaments import Cup
from tests.browser.visitors import MARKUP, PHONE, about

pytestmark = pytest.mark.slow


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
    other = visit(managing)
    other.sees(MARKUP[0], MARKUP[1])
    assert "key=" not in other.page.url
    expect(other.page.locator("main script, main img")).to_have_count(0)

    other.press("Manage a player")
    other.answer("Remove them")
    player.sees("Take part")
    other.sees("Nobody has signed up yet")
    other.press("Stop the tournament")
    other.answer("Stop it")
    player.sees("The tournament was stopped")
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
    expect(wall.page.locator(".standings tbody th")).to_have_text(["Ann", "Bob", "Cy (1)", "Cy (2)"])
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
    wall = visit(cup.address, viewport={"width": 1920, "height": 1080})
    wall.press("Full screen")
    expect(wall.page.get_by_role("navigation")).to_be_hidden()
    expect(wall.page.locator(".sheets")).to_be_in_viewport(ratio=0.999)
