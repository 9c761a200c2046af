"""The main paths in Firefox. Playwright cannot drive a stock build, so this uses Mozilla's own Marionette."""

import shutil

import pytest

from tests.browser.designers import FIGHTERS, TRIANGLE, TYPES
from tests.browser.tournaments import Cup
from tests.browser.visitors import PATIENCE_MS
from tests.players import Player, ok
from tests.processes import free_port

pytestmark = pytest.mark.slow

marionette = pytest.importorskip("marionette_driver", reason="it is installed on Linux only")
By, Wait, errors = marionette.By, marionette.Wait, marionette.errors

REDRAWN = (
    errors.NoSuchElementException,
    errors.StaleElementException,
    errors.ElementNotInteractableException,
    errors.ElementClickInterceptedException,
)
# No processes are started ahead of need, and nothing is animated.
THRIFTY = {
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
    "layout.frame_rate": 10,
    "ui.prefersReducedMotion": 1,
    "ui.caretBlinkTime": 0,
}
SHOWN = "return document.querySelector('main:not([inert])')?.innerText ?? ''"


class Fox:
    def __init__(self, driver, base):
        self.driver, self.base = driver, base

    def until(self, check, what):
        return Wait(self.driver, timeout=PATIENCE_MS / 1000, ignored_exceptions=REDRAWN).until(
            lambda _: check(), message=what
        )

    def go(self, address):
        self.driver.navigate(self.base + address)

    def find(self, xpath):
        return self.until(lambda: self.driver.find_element(By.XPATH, f"//main[not(@inert)]{xpath}"), xpath)

    def click(self, xpath):
        self.until(lambda: self.driver.find_element(By.XPATH, xpath).click() or True, xpath)

    def press(self, name):
        self.click(f"(//main[not(@inert)]|//dialog)//*[self::button or self::a][normalize-space()='{name}']")

    def type(self, label, text):
        self.find(f"//label[contains(., '{label}')]//input").send_keys(text)

    def open_file(self, path, text):
        path.write_text(text)
        self.find("//input[@type='file']").send_keys(str(path))

    def link(self, label):
        return self.find(f"//input[@aria-label='{label}']").get_property("value")

    def sees(self, *texts):
        for text in texts:
            self.until(lambda text=text: text in self.driver.execute_script(SHOWN), text)

    def play(self, move):
        self.sees("Choose your move")
        self.click(f"//main[not(@inert)]//button[span[@class='name']='{move}']")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "firefox is not on PATH"
    folder = tmp_path_factory.mktemp("firefox")
    driver = marionette.marionette.Marionette(
        bin=program,
        prefs=THRIFTY,
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "output.log"),
    )
    try:
        driver.start_session({"strictFileInteractability": False})
        yield driver
    finally:
        driver.cleanup()


@pytest.fixture
def fox(firefox, server):
    firefox.navigate("about:blank")
    yield Fox(firefox, f"{server.url}/")
    assert firefox.find_element(By.ID, "trouble").text == ""


def test_a_match_is_played_through_a_closed_tab_to_a_rematch(fox, api):
    fox.driver.switch_to_window(fox.driver.open("tab", focus=True)["handle"])
    fox.go("")
    fox.press("Start the match")
    match_id, _, invite = fox.link("Send this link to your friend").partition("#match=")[2].partition("&invite=")
    sam = Player(api, ok(api.post(f"/v1/matches/{match_id}/join", json={"invite": invite, "name": "Sam"})))
    fox.play("Spock")
    ok(sam.commit("rock", wait=30))
    ok(sam.reveal())
    fox.sees("Spock vaporizes Rock", "Round 1 verified by this browser")

    fox.play("Paper")
    fox.sees("Waiting for")
    fox.driver.switch_to_window(fox.driver.close()[0])
    ok(api.put(f"{sam.path}/rounds/2/move?wait=30", json={"move": "rock"}, headers=sam.headers))
    assert sam.look()["result"] == {"outcome": "a", "reason": "score"}

    fox.go(f"#match={match_id}")
    fox.sees("You win the match")
    ok(api.post(f"{sam.path}/rematch", headers=sam.headers))
    fox.sees("offers a rematch")
    fox.press("Play again")
    fox.sees("Choose your move")


@pytest.mark.parametrize(
    ("game", "rounds", "ending"),
    [
        ("brawl", [("Strike", "Throw", "You score 25")] * 4, "The final score is 100–0."),
        ("penalty", [("Right", "Left", "You score 85.82"), ("Left", "Left", "scores 16.6")], "Round 3/10"),
    ],
)
def test_a_race_and_a_game_of_two_sides_are_played(fox, api, game, rounds, ending):
    fox.go(f"#rules={game}")
    fox.press("Start the match")
    match_id, _, invite = fox.link("Send this link to your friend").partition("#match=")[2].partition("&invite=")
    sam = Player(api, ok(api.post(f"/v1/matches/{match_id}/join", json={"invite": invite})))
    for number, (mine, theirs, worth) in enumerate(rounds, 1):
        ok(sam.move(theirs, number))
        fox.play(mine)
        fox.sees(f"Round {number} verified by this browser", worth)
    fox.sees(ending)
    sam.resign()


def test_a_tournament_is_made_and_a_player_is_led_to_their_match(fox, api):
    fox.go("#tournaments")
    fox.type("Name of the tournament", "Fox cup")
    fox.press("Make the tournament")
    cup_id, _, invite = fox.link("Sign-up link for players").partition("#tournament=")[2].partition("&invite=")
    rival = ok(api.post(f"/v1/tournaments/{cup_id}/join", json={"invite": invite, "name": "Sam"}))
    fox.type("Your name", "Alex")
    fox.press("Sign up")
    fox.sees("You are signed up", "2 players so far")
    fox.press("Start the tournament")
    fox.press("Start")
    fox.sees("Choose your move")
    ok(api.post(f"/v1/tournaments/{cup_id}/withdraw", headers={"Authorization": f"Bearer {rival['token']}"}))
    fox.sees("wins the tournament")


def test_a_table_is_shown(fox, api):
    cup = Cup(api, "swiss", ["Ann", "Bob", "Cy"]).start()
    fox.go(cup.address)
    fox.sees("Standings", "Stage 1 of 2")
    cup.play_stage()
    fox.sees("Stage 2 of 2")


def test_a_game_is_changed_repaired_read_from_a_file_and_played(fox, tmp_path):
    fox.go("#design")
    fox.sees("Balanced")
    fox.click("//*[@aria-label='Rock beats Lizard']")
    fox.press("Apply the repair")
    fox.sees("Balanced")
    fox.open_file(tmp_path / "rules.txt", TRIANGLE)
    fox.sees("How rules.txt was read", "Grass")
    fox.driver.refresh()
    fox.sees("Grass", "Balanced")
    fox.press("Play this game")
    fox.sees("Start the match", "Grass")


def test_a_reading_is_chosen_and_charts_are_repaired_in_their_own_units(fox, tmp_path):
    fox.go("#design")
    fox.open_file(tmp_path / "order.json", '["Ant", "Man", "Elephant"]')
    fox.click("//dialog//label[contains(., 'Man beats Ant')]")
    fox.press("Continue")
    fox.find("//*[@aria-label='Ant loses to Man']")
    fox.open_file(tmp_path / "types.csv", TYPES)
    fox.sees("Water attacks Grass for ½×, not 1×")
    fox.press("Apply the repair")
    fox.sees("Balanced")
    fox.open_file(tmp_path / "fighters.csv", FIGHTERS)
    fox.sees("Ken would win")
    fox.click("//summary[.='Limits on the repair']")
    fox.click("//label[contains(., 'Buff or nerf')]")
    fox.sees("Nerf Ken")
    fox.press("Apply the repair")
    fox.sees("Balanced")


def test_a_game_of_two_sides_is_typed_in_and_played(fox):
    fox.go("#design")
    fox.press("New two-sided game")
    for axis, move in (("rows", "Strike"), ("columns", "Block")):
        fox.find(f"//input[@aria-label='New move for the {axis}']").send_keys(move + marionette.keys.Keys.ENTER)
    fox.click("//*[@role='gridcell']")
    fox.press("Cancel")
    fox.until(lambda: not fox.driver.find_elements(By.TAG_NAME, "dialog"), "the dialog to close")
    keyboard = fox.driver.actions.sequence("key", "keyboard")
    keyboard.send_keys("-25" + marionette.keys.Keys.ENTER).perform()
    fox.sees("Defender has the edge", "gains 25 a round")
    fox.press("Play this game")
    fox.press("Start the match")
    fox.link("Send this link to your friend")
