"""Races, games of two sides and designers' games, on terms that suit each."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import PHONE, about, circle
from tests.players import Player, Table, ok

pytestmark = pytest.mark.slow


def two_sides(payoffs):
    rows, columns = [f"R{n}" for n in range(len(payoffs))], [f"C{n}" for n in range(len(payoffs[0]))]
    return {"sides": [{"name": "Row", "moves": rows}, {"name": "Column", "moves": columns}], "payoffs": payoffs}


def weighted(*weights):
    rules = circle(["Ant", "Bee", "Cat"])["rules"]
    return {"rules": [rule | {"weight": weight} for rule, weight in zip(rules, weights, strict=True)]}


def has_payoffs(visitor, *cells):
    expect(visitor.page.locator("main .payoffs td")).to_have_text(list(cells))


def test_a_race_shows_each_total_as_a_bar_and_what_each_round_was_worth(visit):
    alex = visit().start(name="Alex", game="Brawl", length="First to 50")
    sam = visit(alex.invite_link(), **PHONE)
    sam.sees("First to 50", "Throw for 25")
    sam.join("Sam")
    alex.play("Strike")
    sam.play("Throw")
    alex.has_verified(1, "You score 25")
    sam.has_verified(1, about("Alex", " scores 25"))
    sam.has_score(0, 25)
    bar = sam.find("progressbar", "Alex")
    expect(bar).to_have_attribute("aria-valuetext", "25 of 50")
    filled = bar.evaluate("(bar) => parseFloat(getComputedStyle(bar, '::before').width)")
    assert filled == pytest.approx(bar.bounding_box()["width"] / 2, abs=1)

    alex.play("Strike")
    sam.play("Throw")
    sam.sees("The final score is 50–0.")
    expect(sam.page.locator(".rounds .worth")).to_have_text(["+25", "+25"])
    alex.go("#").sees("50–0")


def test_a_player_sees_this_round_s_side_with_its_moves_and_payoffs(visit):
    alex = visit().start(name="Alex", game="Penalty", length="2 rounds")
    sam = visit(alex.invite_link(), **PHONE)
    sam.sees("You start as Keeper, and swap each round")
    sam.join("Sam")
    alex.sees(about("Kicker", " this round.", "You are "))
    has_payoffs(alex, "+16.6", "+89.94", "+85.82", "+39.84")
    has_payoffs(sam, "−16.6", "−85.82", "−89.94", "−39.84")
    alex.play("Right")
    sam.play("Left")
    alex.has_verified(1, "Kicker's Right beats Keeper's Left")

    alex.sees(about("Keeper", " this round.", "You are "))
    has_payoffs(sam, "+16.6", "+89.94", "+85.82", "+39.84")
    expect(alex.find("button", "Left")).to_be_focused()
    expect(sam.page.locator(".player .side")).to_have_text(["Kicker", "Keeper"])
    alex.play("Left")
    sam.play("Left")
    alex.sees("You win the match", "The final score is 85.82–16.6.")


def test_a_player_who_has_reached_the_target_is_told_why_play_goes_on(visit, api):
    table = Table(api, rule_set_id="penalty", first_to=50)
    table.play("Right", "Left")
    alex = visit(f"#match={table.a.match['id']}&token={table.a.token}")
    alex.sees("Play goes on until both have had each side equally often.")


def test_fixed_sides_stay(visit, api):
    opened = ok(api.post("/v1/matches", json={"rule_set": two_sides([[1, -1]]), "sides": "fixed"}))
    sam = visit(f"#match={opened['match']['id']}&invite={opened['invite']}")
    sam.sees("You are Column throughout")
    sam.join().play("C1")
    ok(Player(api, opened).move("R0"))
    sam.has_verified(1, "Column's C1 beats Row's R0")
    expect(sam.page.locator(".move")).to_have_text(["C0", "C1"])


def test_every_preset_is_played_against_a_bot_on_the_terms_that_it_starts_with(visit, api):
    alex = visit()
    for preset in ok(api.get("/v1/rule-sets"))["presets"]:
        alex.go(f"#rules={preset['preset']}").sees("Play a fair match")
        alex.start("Optimal bot").sees("Choose your move")
        alex.page.locator(".move").first.click()
        alex.has_verified(1, "")


@pytest.mark.parametrize(
    ("rule_set", "length"),
    [
        (weighted(0.000001, 0.000002, 0.000003), "First to 0.00002"),
        (weighted(1000, 999, 1), "First to 10,000"),
        (weighted(5, 5, 5), "Best of 3"),
        (two_sides([[0]]), "2 rounds"),
        (two_sides([[row - column for column in range(30)] for row in range(20)]), "10 rounds"),
    ],
    ids=["tiny", "huge", "equal", "drawn", "large"],
)
def test_any_design_gets_a_length_that_suits_it(visit, api, rule_set, length):
    alex = visit(f"#rules={ok(api.post('/v1/rule-sets', json=rule_set))['id']}")
    expect(alex.find("combobox", "Length")).to_have_value(length)
    alex.start("Adaptive bot").sees(length)
    for number in (1, 2):
        alex.sees("Choose your move")
        alex.page.locator(".move").last.click()
        alex.has_verified(number, "")


@pytest.mark.parametrize(
    ("rule_set", "length"), [(weighted(1, 2, 3), "First to 20"), (two_sides([[1, -1], [-1, 1]]), "Best of 21")]
)
def test_strangers_meet_after_a_search_is_made_again(visit, api, rule_set, length):
    address = f"#rules={ok(api.post('/v1/rule-sets', json=rule_set))['id']}"
    kim = visit(address).start("A stranger", length=length)
    kim.press("Stop searching")
    kim.press("Search again")
    kim.sees("Searching for a stranger")
    lee = visit(address).start("A stranger", length=length)
    for visitor in (kim, lee):
        visitor.sees("Choose your move", length)


@pytest.mark.parametrize(("game", "length"), [("Brawl", "First to 100"), ("Penalty", "10 rounds")])
def test_a_tournament_is_set_up_on_terms_that_suit_its_game(visit, game, length):
    olga = visit("#tournaments")
    olga.find("textbox", "Name of the tournament").fill("Spring\tcup")
    olga.find("combobox", "Game").select_option(label=game)
    olga.press("Make the tournament")
    olga.sees("Spring cup", f"{game} · {length}")


def test_a_phone_shows_the_page_s_own_names_for_players_whole(visit):
    names = visit(**PHONE).start("Adaptive bot", game="Penalty").page.locator(".who bdi")
    expect(names).to_have_text(["Player A", "Adaptive bot"])
    assert names.evaluate_all("(names) => names.map((name) => name.scrollWidth - name.clientWidth)") == [0, 0]
