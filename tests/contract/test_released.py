"""Nothing that a released version offered or stored may stop working. Mend the code, and never the frozen files."""

import json
from contextlib import closing
from importlib.metadata import version

import pytest
from standardwebhooks import Webhook

import rpsls
from rpsls.api.openapi.document import document
from tests.api.operations import ROUTES
from tests.backends import Backend, Receiver
from tests.client.drivers import JavaScript, Nodes, Python
from tests.contract.breaks import breaks
from tests.contract.names import PROMISED, names
from tests.contract.records import restore
from tests.contract.release import RELEASED, WEBHOOK_ORIGIN
from tests.players import Player, ok
from tests.processes import Redis, Server, eventually
from tests.services.tournaments.cups import Cup

RELEASES = sorted(RELEASED.iterdir())
CLIENTS = {release: json.loads((release / "clients.json").read_text()) for release in RELEASES}
# The time between the copy and the server's start is an outage, which moves a deadline and so raises the version.
# A receipt is signed anew each time.
MOVING = {"deadline", "server_time", "finished_at", "expires_at", "version", "receipt"}

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name, scope="module")


def releases_with(part):
    releases = [each for each in RELEASES if part in CLIENTS[each]]
    return pytest.mark.parametrize("release", releases, ids=[each.name for each in releases], scope="module")


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture(scope="module")
def api(release, receiver, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with Redis(folder / "redis") as redis:
        restore(redis.client, json.loads((release / "redis.json").read_text()))
        webhooks = {"webhook_origins": WEBHOOK_ORIGIN, "webhook_proxy": receiver.origin}
        with Server(folder / "server", redis_url=redis.url, **webhooks) as server:
            yield server.api


def as_known(now, known):
    """A reply without the fields that have been added since."""
    if isinstance(known, dict) and isinstance(now, dict):
        return {name: known[name] if name in MOVING else as_known(now[name], known[name]) for name in known}
    if isinstance(known, list) and len(now) == len(known):
        return list(map(as_known, now, known))
    return now


def seated_again(api, story):
    players = []
    for seating in story["seatings"]:
        seated = ok(api.post(seating["path"], json=seating["body"], headers={"Idempotency-Key": seating["key"]}))
        assert (seated["match"]["id"], seated["token"]) == (story["transcript"]["match"]["id"], seating["token"])
        assert seated.get("invite", story["invite"]) == story["invite"]
        players.append(Player(api, seated))
        players[-1].secrets = {int(number): secret for number, secret in story["secrets"][seated["seat"]].items()}
    return players


def guest(api, story, host):
    if story["invite"]:
        return Player(api, ok(api.post(f"{host.path}/join", json={"invite": story["invite"]})))
    return Player(api, ok(api.post("/v1/matches", json=story["seatings"][0]["body"])))


def players_of(api, hosted):
    return [Player(api, hosted | {"seat": seat, "token": token}) for seat, token in hosted["tokens"].items()]


def moves_of(rule_set, side):
    return next(each for each in rule_set["sides"] if each["name"] == side)["moves"] if side else rule_set["moves"]


def lasting_receipt(event):
    """One that an erasure has changed is signed anew each time, so only its claims last."""
    return event["receipt"].split(".")[1] if event["receipt"] and "#erased" in str(event) else event["receipt"]


def assert_same_feed(backend, known):
    # An event's id is a time, and has moved with the others.
    events, known_events = ([event | {"id": ""} for event in feed] for feed in (backend.feed(), known))
    assert as_known(events, known_events) == known_events
    assert list(map(lasting_receipt, events)) == list(map(lasting_receipt, known_events))


def test_this_version_is_frozen():
    assert RELEASED / version("rpsls") in RELEASES, "run: python -m tests.contract.release"


@each_release
def test_no_client_is_broken(release):
    released, current = json.loads((release / "openapi.json").read_text()), json.loads(document(ROUTES))
    if release.name == "1.0.0":
        # These come only in reply to files that it could not read.
        released["components"]["schemas"]["Imported"]["properties"]["format"]["enum"] += ["mermaid", "xlsx"]
    if release.name.startswith("1."):
        # It is null only in a race, which no such client asks for.
        for name in {"MatchView", "SignedTerms"} & released["components"]["schemas"].keys():
            fields = released["components"]["schemas"][name]["properties"]
            fields["best_of"] = {"anyOf": [fields["best_of"], {"type": "null"}]}
    assert list(breaks(released, current)) == []


def test_no_name_that_a_manual_has_shown_is_gone():
    assert set(PROMISED.read_text().splitlines()) - names() == set()


@pytest.mark.slow
@each_release
def test_rule_sets_are_there_under_their_ids(api, release):
    for known in CLIENTS[release]["rule_sets"]:
        assert as_known(ok(api.get(f"/v1/rule-sets/{known['id']}")), known) == known
        again = api.post("/v1/rule-sets", json=known["rule_set"])
        assert (again.status_code, again.json()["id"]) == (200, known["id"])


@pytest.mark.slow
@each_release
def test_a_deadline_that_passed_unseen_is_enforced(api, release):
    a, _ = seated_again(api, CLIENTS[release]["matches"]["overdue"])
    assert a.look()["result"] == {"outcome": "a", "reason": "timeout"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "name"),
    [(release, name) for release in RELEASES for name in CLIENTS[release]["matches"] if name != "overdue"],
    ids=lambda value: getattr(value, "name", value),
    scope="module",
)
def test_a_match_is_as_it_was_and_plays_on(api, release, name):
    story = CLIENTS[release]["matches"][name]
    known, players = story["transcript"], seated_again(api, story)
    path = players[0].path
    assert ok(api.post("/v1/verify", json=known))["valid"]
    for played in known["rounds"]:
        for player in players:
            ok(player.commit_raw(played[player.seat]["commitment"], played["round"]))
            ok(player.reveal(played["round"]))
    assert as_known(ok(api.get(f"{path}/transcript")), known) == known

    if known["match"]["status"] == "waiting":
        players.append(guest(api, story, players[0]))
        assert players[1].path == path
    while not (match := players[0].look())["result"]:
        for place, player in enumerate(players):
            if match["round"] not in player.secrets:
                move = moves_of(known["rule_set"], match["seats"][player.seat]["side"])[place]
                ok(player.commit(move["name"], match["round"]))
        for player in players:
            ok(player.reveal(match["round"]))
    transcript = ok(api.get(f"{path}/transcript"))
    assert as_known(transcript["rounds"][: len(known["rounds"])], known["rounds"]) == known["rounds"]
    assert ok(api.post("/v1/verify", json=transcript))["valid"]
    if script := story["seatings"][0]["body"].get("opponent_moves"):
        assert [played["b"]["move"] for played in transcript["rounds"]] == script


@releases_with("keys")
def test_receipts_still_verify(release):
    transcripts = [story["transcript"] for story in CLIENTS[release]["matches"].values()]
    verdicts = [rpsls.verify(each, CLIENTS[release]["keys"]) for each in transcripts if each["receipt"]]
    assert {(verdict.valid, verdict.signed) for verdict in verdicts} == {(True, True)}


@pytest.mark.slow
@releases_with("hosting")
def test_a_host_finds_all_as_it_was_and_carries_on(api, release, threads):
    known = CLIENTS[release]["hosting"]
    backend = Backend(api, known["key"])
    assert as_known(ok(backend.ask("GET", "/matches"))["matches"], known["matches"]) == known["matches"]
    assert_same_feed(backend, known["events"])
    first, *later = backend.feed()
    assert ok(backend.ask("GET", "/events", cursor=first["id"]))["events"] == later != []

    a, _ = backend.start(key=known["created"]["key"], **known["created"]["body"])
    rematch = ok(a.rematch())["match"]
    assert (a.match["id"], rematch["id"], rematch["status"]) == (known["created"]["id"], known["rematch"], "committing")
    assert ok(backend.queue("ann", **known["pool"]["body"]))["match"]["id"] == known["pool"]["paired"]
    assert ok(backend.queue("dee", **known["pool"]["body"]))["match"]["seats"]["a"]["player"] == "cy"

    for hosted in known["tournaments"]:
        now = ok(backend.ask("GET", f"/tournaments/{hosted['tournament']['id']}"))
        assert as_known(now, hosted) == hosted
        cup = Cup.opened(backend, now).start()
        list(threads.map(cup.compete, cup.tokens, ["rock", "paper", "scissors"]))
        assert cup.ended()["status"] == "finished"


@pytest.mark.slow
@releases_with("history")
def test_a_hosts_history_is_as_it_was_and_grows(api, release, receiver):
    known = CLIENTS[release]["history"]
    backend = Backend(api, known["key"])
    assert_same_feed(backend, known["events"])
    for rules, stats in known["stats"].items():
        assert as_known(ok(backend.ask("GET", "/stats", rule_set_id=rules)), stats) == stats
        assert stats["matches"] > 0

    tournament = ok(api.get(f"/v1/tournaments/{known['tournament']['id']}"))
    assert as_known(tournament, known["tournament"]) == known["tournament"]
    assert [row["player"] for row in tournament["standings"]] == ["p2", "#erased-1"]
    assert backend.matches(player=known["erased"]) == []
    [played] = backend.matches(player="p2")
    transcript = ok(api.get(f"/v1/matches/{played}/transcript"))
    assert transcript["match"]["seats"]["a"]["player"] == "#erased-1"
    assert ok(api.post("/v1/verify", json=transcript))["valid"]

    # Nothing so far has made the server store the host's secret again.
    for player, move in zip(players_of(api, known["notified"]), ["rock", "paper"], strict=True):
        ok(player.move(move))
    [(body, headers), *_] = eventually(lambda: receiver.raw.pop(f"{WEBHOOK_ORIGIN}/hook", None))
    assert Webhook(known["webhook_secret"]).verify(body, headers)["match"]["id"] == known["notified"]["match"]["id"]
    assert ok(backend.ask("GET", "/stats"))["matches"] == known["stats"]["rpsls"]["matches"] + 1

    a, b = players_of(api, known["cancelled_offer"])
    assert as_known(b.look(), b.match) == b.match
    assert b.match["cancelled_by"] == "b"
    again, accepted = (ok(player.rematch())["match"] for player in (b, a))
    assert (accepted["id"], accepted["rematch_of"], accepted["status"]) == (again["id"], a.match["id"], "committing")


@pytest.mark.slow
@releases_with("saved_seats")
def test_each_client_resumes_a_saved_seat(api, release, tmp_path):
    saved, url = CLIENTS[release]["saved_seats"], str(api.base_url)
    with closing(Nodes(tmp_path)) as nodes, closing(JavaScript(nodes, url)) as a, closing(Python(None, url)) as b:
        a.resume(saved["a"])
        b.resume(saved["b"])
        b.submit("Throw")
        for player in a, b, a:
            player.catch_up()
        played = a.seat("match")["last_round"]
        assert (played["a"]["move"], played["b"]["move"]) == ("Block", "Throw")
        for player in a, b:
            assert [seat["total"] for seat in player.seat("match")["seats"].values()] == [30.5, 15]
