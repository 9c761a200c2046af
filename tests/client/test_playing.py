"""Both clients, with an honest server."""

import pickle
import re
from itertools import cycle
from secrets import token_hex
from subprocess import run
from sys import executable

import pytest

import rpsls.client
from tests.client.drivers import JavaScript, Python, install_module, plain
from tests.client.friend import Friend, refused
from tests.deadlines import hasten
from tests.manual import DOCS
from tests.players import ok
from tests.processes import Server

ODD_RULES = {
    "name": 'Ω "quoted" \\ \u2028',
    "credit": "🖖",
    "moves": [{"name": "Straße", "aliases": ["ＲＯＡＤ"], "gesture": "<b>"}, "__proto__", "Café"],
    "rules": [
        {"winner": "Straße", "loser": "__proto__", "verb": "überholt", "weight": 0.000001},
        {"winner": "__proto__", "loser": "Café", "weight": 0.000001},
    ],
    "unlisted": "tie",
}


@pytest.mark.slow
@pytest.mark.parametrize("languages", [(Python, JavaScript), (JavaScript, Python)], ids=["python", "javascript"])
def test_python_against_javascript(api, connect, threads, languages):
    host, guest = map(connect, languages)
    host.create()
    match_id, invite = re.fullmatch(r"http://[\d.:]+/#match=(\w+)&invite=(\w+)", host.seat("invite_link")).groups()
    guest.join(match_id, invite)

    ours = threads.submit(lambda: [host.play(move) for move in ("lizard", "spock", "paper", "rock")])
    theirs = [guest.play(move) for move in ("lizard", "rock", "scissors", "lizard")]
    assert ours.result() == theirs
    assert [played["outcome"] for played in theirs] == ["draw", "a", "b", "a"]
    assert host.seat("match")["result"] == guest.seat("match")["result"] == {"outcome": "a", "reason": "score"}
    assert ok(api.post("/v1/verify", json=ok(api.get(f"/v1/matches/{match_id}/transcript"))))["valid"]


def test_a_long_match_takes_two_requests_a_round_and_saves_no_more_as_it_goes(proxy, player):
    player.create(opponent="adaptive", best_of=19, max_rounds=19)
    moves = cycle(player.seat("moves"))
    while not player.seat("match")["result"]:
        played = player.play(next(moves))
    assert len(proxy.requests) == 2 + 2 * played["round"]
    assert len({request.body["salt"] for request in proxy.sent("reveal")}) == played["round"]
    assert len(player.saved["turns"]) == min(played["round"], 16)


def test_nothing_is_played_after_the_end(player):
    player.create()
    player.resign()
    with refused("wrong-phase"):
        player.play("Rock")


def test_strangers_meet_in_a_pool(connect, language, threads):
    first, second, pool = connect(language), connect(language), token_hex(8)
    first.create(pool=pool)
    waiting = threads.submit(first.play, "Rock")
    second.create(pool=pool)
    assert second.play("Paper") == waiting.result()
    assert (second.seat("side"), second.seat("invite_link")) == ("b", None)


def test_odd_rules_and_spellings(proxy, player):
    player.create(rule_set=ODD_RULES, best_of=5)
    friend = Friend(proxy, player, "\x1c CAFE\u0301\x85")
    assert player.play(" STRASSE ")["text"] == "Straße draws with Café"
    friend.move = "ｒｏａｄ"
    assert player.play("__PROTO__")["text"] == "Straße überholt __proto__"


def test_an_unknown_move_is_refused_before_it_is_committed(proxy, player):
    player.create(opponent="optimal")
    with refused("unknown-move", "Spok"):
        player.play("Spok")
    assert (proxy.sent("commitment"), player.seat("pending")) == ([], None)


def test_a_refusal_keeps_its_details(player):
    with refused("invalid-terms", "must be odd") as caught:
        player.create(best_of=2)
    assert (caught.value.status, caught.value.field, caught.value.retry_after) == (422, "best_of", None)
    with refused("invalid-rule-set") as caught:
        player.create(rule_set={"moves": ["a", "b"], "rules": []})
    assert [finding["code"] for finding in plain(caught.value.findings)] == ["missing-pair", "even-move-count"]


@pytest.mark.parametrize("commits", [False, True])
def test_an_opponent_who_walks_away_loses(redis, proxy, player, commits):
    player.create()
    friend = Friend(proxy, player)
    player.play("Lizard")
    if commits:
        ok(friend.commit("Rock", 2))
    proxy.answer = proxy.forward
    player.submit("Spock")
    hasten(redis, friend.match["id"])
    assert player.play("Spock") is None
    assert player.seat("match")["result"] == {"outcome": "a", "reason": "timeout"}


def test_a_seat_watches_with_its_token(proxy, player):
    player.create()
    friend = Friend(proxy, player)

    def answer(request):
        if "wait" in request.target:
            friend.resign()
        return proxy.forward(request)

    proxy.answer = answer
    assert [match["status"] for match in player.watch()] == ["committing", "finished"]
    assert player.seat("match")["result"] == {"outcome": "void", "reason": "cancelled"}
    assert {request.headers["authorization"] for request in proxy.sent("look")} == {
        f"Bearer {player.saved['held']['token']}"
    }


@pytest.mark.slow
def test_an_api_key(start, redis, proxy, connect, language):
    proxy.api = start(Server, redis_url=redis.url, api_keys="open-sesame").api
    with refused("wrong-api-key"):
        connect(language).create()
    player = connect(language, api_key="open-sesame")
    player.create(opponent="optimal")
    assert player.play("Rock")


def test_a_transcript_is_verified_as_it_comes(server):
    with rpsls.client.Client(server.url) as client:
        seat = client.create(opponent="optimal", rounds=1)
        seat.play("Rock")
        assert rpsls.verify(client.transcript(seat.match.id)).valid


def test_an_error_is_a_problem_that_can_cross_processes():
    with pytest.raises(rpsls.Problem) as caught:
        rpsls.client.Client("localhost:8000")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, copy.field, str(copy)) == ("malformed", "server", '"localhost:8000" is not an http(s) address')


@pytest.mark.parametrize(
    ("fence", "command"),
    [("python", [executable]), pytest.param("js", ["node", "--input-type=module"], marks=pytest.mark.slow)],
)
def test_the_manuals_examples(server, tmp_path, fence, command):
    """The pages' blocks in one language make one program, of which the first ten lines finish a match."""
    pages = [(DOCS / f"{name}.md").read_text() for name in ("clients", "saved-seats", "client-reference")]
    page = "".join(pages).replace("http://127.0.0.1:8000", server.url)
    blocks = re.findall(rf"^```{fence}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    install_module(tmp_path)
    done = run(command, input="".join(blocks), cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    assert len(blocks[0].splitlines()) <= 10
    assert re.search(r"^Winner: [ab]$", done.stdout, re.MULTILINE)
