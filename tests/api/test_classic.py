import pytest

from tests.players import ok, refusal

NAMES = ["rock", "paper", "scissors", "lizard", "spock"]


def test_choices(api):
    choices = ok(api.get("/choices?_=123"))
    assert choices == [{"id": number, "name": name} for number, name in enumerate(NAMES, 1)]
    assert {choices.index(ok(api.get("/choice"))) for _ in range(120)} == {0, 1, 2, 3, 4}


def test_play_is_told_from_the_players_side(api):
    rounds = [ok(api.post("/play", json={"player": 1})) for _ in range(120)]
    assert {(played["player"], played["computer"], played["results"]) for played in rounds} == {
        (1, 1, "tie"),
        (1, 2, "lose"),
        (1, 3, "win"),
        (1, 4, "win"),
        (1, 5, "lose"),
    }


@pytest.mark.parametrize("body", ['{"player": "5"}', '{"player": 5, "name": "x"}', "player=5"])
@pytest.mark.parametrize("content_type", ["text/plain", "application/x-www-form-urlencoded", "application/json"])
def test_loose_requests(api, body, content_type):
    assert ok(api.post("/play", content=body, headers={"Content-Type": content_type}))["player"] == 5


@pytest.mark.parametrize("body", ["", "{}", '{"player": 0}', '{"player": "6"}', '{"player": true}', "player=%ff"])
def test_bad_choice(api, body):
    assert refusal(api.post("/play", content=body)) == (400, "malformed")
