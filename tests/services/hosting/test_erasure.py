"""Erasing a player: what goes, what stays, and what crashes and races make of it."""

import asyncio
import json
import os
from functools import partial
from secrets import token_hex

import httpx
import pytest
from msgspec import convert

from rpsls.match.receipt import PublicKeys, signed_claims
from rpsls.match.transcript import ClaimedTranscript
from rpsls.services.hosting.reminders import Reminders
from rpsls.services.play.matches import Matches
from rpsls.services.tournaments.changes import TournamentWriter
from rpsls.store.hosting.match_lists import MatchLists
from rpsls.store.hosting.pools import Pool
from rpsls.tournament.verification import verify
from rpsls.tournament.view import TournamentView
from tests.backends import Backend, Receiver
from tests.contract.records import restore
from tests.contract.release import RELEASED
from tests.players import Player, ok, refusal
from tests.processes import Redis, Server, eventually
from tests.releases import installed
from tests.services.hosting.traces import traces
from tests.services.tournaments.cups import Cup, pairings
from tests.topologies import Cluster

EVERYTHING = ["match.started", "round.finished", "match.finished"]
ERASURES = "rpsls:schedule:{erasures}"


class Leaver:
    """A player whose id, name and metadata all have one mark, which nothing else has."""

    def __init__(self, backend):
        self.backend, self.mark = backend, token_hex(8)
        self.id, self.name = f"user:{self.mark}", f"Name {self.mark}"
        self.entry = {"player": self.id, "name": self.name}

    def start(self, **fields):
        return self.backend.start(a=self.entry, **{"best_of": 1, "metadata": {"note": self.mark}} | fields)

    def lose(self, **fields):
        a, b = self.start(**fields)
        ok(a.move("rock"))
        ok(b.move("paper"))
        return a, b

    def queue(self, pool="ranked", **fields):
        return self.backend.queue(self.id, pool, name=self.name, **fields)

    def cup(self, *others, **fields):
        body = {"format": "round-robin", "best_of": 1, "max_rounds": 1} | fields
        players = [self.entry, *({"player": each, "name": each.title()} for each in others)]
        return Cup.opened(self.backend, ok(self.backend.ask("POST", "/tournaments", body | {"players": players})))

    def erase(self):
        self.backend.erase(self.id)


def keys_of(api):
    return convert(ok(api.get("/.well-known/jwks.json")), PublicKeys)


def assert_verifies(api, match_id, **changes):
    transcript = ok(api.get(f"/v1/matches/{match_id}/transcript")) | changes
    verdict = ok(api.post("/v1/verify", json=transcript))
    assert (verdict["valid"], verdict["signed"]) == (True, True), verdict


def assert_cup_verifies(cup):
    def transcript_of(match_id):
        return convert(ok(cup.api.get(f"/v1/matches/{match_id}/transcript")), ClaimedTranscript)

    assert verify(convert(cup.look(), TournamentView), transcript_of, keys_of(cup.api)).findings == []


def all_that_is_shown(backend):
    events, keys = backend.feed(), keys_of(backend.api)
    matches = [ok(backend.api.get(f"/v1/matches/{each}/transcript")) for each in backend.matches()]
    claims = [signed_claims(each["receipt"], keys) for each in (*events, *matches) if each["receipt"]]
    return str((events, matches, claims))


def primaries(topology):
    return [node for node in getattr(topology, "nodes", [topology]) if not getattr(node, "follows", None)]


def test_nothing_is_left_of_a_player_who_did_everything(topology, start, threads):
    with Receiver() as receiver:
        receiver.answers["/hook"] = lambda: 500
        backend = Backend(start(Server, **topology.settings, webhook_origins=receiver.origin).api)
        leaver, hook = Leaver(backend), {"webhook": f"{receiver.origin}/hook", "notify": EVERYTHING}
        _, winner = leaver.lose(**hook)
        a, rival = leaver.start(best_of=3, **hook)
        ok(a.move("paper"))
        ok(rival.move("rock"))
        leaver.start(b=None, opponent="adaptive")
        a, b = leaver.lose(rematch=True)
        ok(a.rematch())
        rematch = Player(backend.api, ok(b.rematch()))
        offer = Player(backend.api, ok(leaver.lose(rematch=True)[1].rematch()))

        ok(leaver.queue("waiting"))
        ok(leaver.queue("lapsed", stay_seconds=1, rating=0, rating_range=1))
        ok(backend.queue("far", "lapsed", rating=500, rating_range=1))
        ok(leaver.queue("paired"))
        paired = Player(backend.api, ok(backend.queue("sam", "paired")))

        opened, left = leaver.cup("ann"), leaver.cup("ann")
        ok(left.withdraw(leaver.id))
        ended, running = leaver.cup("ann", **hook).start(), leaver.cup("ann", "bob", "cy").start()
        ended.play(**{leaver.id: "paper", "ann": "rock"})
        assert ended.ended()["winner"] == leaver.id
        running.play(**{leaver.id: "paper", "cy": "rock"})
        running.play(ann="paper", bob="rock")
        running.player(leaver.id)
        eventually(lambda: any(event["tournament"] for event in receiver.got("/hook")))
        # Of their three places, one expires and leaves their id in its queue.
        eventually(lambda: sum(key.endswith(leaver.id) for key in traces(primaries(topology), leaver.id)) == 2)
        assert len(traces(primaries(topology), leaver.mark)) > 15

        leaver.erase()
        assert traces(primaries(topology), leaver.mark) == set()
        assert leaver.mark not in all_that_is_shown(backend)
        assert backend.matches(player=leaver.id) == []

        receiver.posts.clear()
        del receiver.answers["/hook"]
        eventually(lambda: any(event["tournament"] for event in receiver.got("/hook")), 60)
        assert next(each for each in receiver.got("/hook") if each["tournament"])["tournament"]["winner"] == "#erased-1"

    results = [each.look()["result"] for each in (winner, rival, rematch, offer, paired)]
    assert [(each["outcome"], each["reason"]) for each in results] == [
        ("b", "score"), ("b", "resigned"), ("void", "cancelled"), ("void", "cancelled"), ("b", "walkover")
    ]  # fmt: skip
    assert winner.match["id"] in backend.matches(player="user:2", finished=True)
    assert ok(backend.queue("sam", "paired"))["match"]["id"] == paired.match["id"]
    assert ok(backend.queue("sam", "waiting"))["match"] is None
    for match_id in backend.matches(finished=True):
        assert_verifies(backend.api, match_id)
    assert [row["player"] for row in opened.look()["standings"]] == ["ann"]
    list(threads.map(running.compete, ["ann", "bob", "cy"], ["rock", "paper", "scissors"]))
    assert running.ended()["status"] == "finished"
    for cup in opened, left, ended, running:
        assert_cup_verifies(cup)
    assert traces(primaries(topology), leaver.mark) == set()


def test_an_erased_seat_has_an_alias_and_no_rematch(backend):
    leaver = Leaver(backend)
    a, b = leaver.lose(rematch=True)
    before = b.look()
    leaver.erase()
    seats = before["seats"] | {"a": before["seats"]["a"] | {"player": "#erased", "name": None}}
    assert b.look() | {"server_time": 0} == before | {"server_time": 0, "seats": seats, "metadata": {}}
    assert refusal(a.rematch()) == refusal(b.rematch()) == (409, "rematch-not-allowed")


def test_erasing_changes_no_time_of_expiry(backend, redis):
    leaver = Leaver(backend)
    _, b = leaver.lose()
    cup = leaver.cup("ann").start()
    final = cup.play(**{leaver.id: "rock", "ann": "paper"})
    keys = [f"rpsls:match:{{{b.match['id']}}}", f"rpsls:match:{{{final['id']}}}", f"rpsls:tournament:{{{cup.id}}}"]
    backend.events(3)
    eventually(lambda: not redis.client.zcount("rpsls:schedule:{tournaments}", 0, 1000 * (redis.client.time()[0] + 60)))
    before = list(map(redis.client.pexpiretime, keys))
    leaver.erase()
    assert list(map(redis.client.pexpiretime, keys)) == before
    assert min(before) > 0
    assert list(ok(backend.ask("GET", f"/tournaments/{cup.id}"))["tokens"]) == ["ann"]


def test_a_repeat_changes_nothing_and_the_id_can_be_a_new_players(backend, redis):
    leaver = Leaver(backend)
    _, b = leaver.lose()
    cup = leaver.cup("ann", "bob").start()
    for _ in range(2):
        leaver.erase()
    assert redis.client.zscore(ERASURES, f"{b.match['host']} {leaver.id}") is None
    new, _ = leaver.start()
    assert backend.matches(player=leaver.id) == [new.match["id"]]
    assert new.look()["seats"]["a"]["name"] == leaver.name
    assert leaver.mark not in str((b.look(), cup.look()))


def test_only_that_player_of_that_host_is_erased(backend):
    leaver, namesake = Leaver(backend), Leaver(Backend(backend.api))
    namesake.id, namesake.entry = leaver.id, leaver.entry
    similar = Leaver(backend)
    similar.id = similar.entry["player"] = f"{leaver.id}0"
    others = [(each, each.start()[0], each.cup("ann"), ok(each.queue())) for each in (namesake, similar)]
    leaver.start()
    leaver.erase()
    for each, a, cup, _ in others:
        assert a.look() | {"server_time": 0} == a.match | {"server_time": 0}
        assert cup.look()["standings"][0]["player"] == each.id
        assert each.backend.matches(player=each.id) == [a.match["id"]]
        assert ok(each.backend.queue("sam"))["match"]["seats"]["a"]["player"] == each.id


def test_both_players_can_be_erased_at_once(backend, redis, threads):
    first, second = Leaver(backend), Leaver(backend)
    for _ in range(10):
        first.start(b=second.entry)
    cup = first.cup(second.id).start()
    list(threads.map(Leaver.erase, [first, second, first, second]))
    assert traces([redis], first.mark, second.mark) == set()
    assert len(backend.matches(finished=True)) == 11
    cup.ended()
    assert_cup_verifies(cup)


def test_a_player_who_keeps_moving_is_erased_all_the_same(backend, redis, threads):
    def play(player):
        for number in range(1, 1001):
            if not player.move("rock", number).is_success:
                return

    leaver = Leaver(backend)
    players = [leaver.start(b=None, opponent="optimal", best_of=None, rounds=1000)[0] for _ in range(4)]
    playing = threads.map(play, players)
    eventually(lambda: all(each.look()["round"] > 2 for each in players))
    leaver.erase()
    list(playing)
    assert {each.look()["result"]["reason"] for each in players} == {"resigned"}
    backend.events(4)
    assert traces([redis], leaver.mark) == set()


def test_an_alias_is_not_an_id(backend):
    assert refusal(backend.ask("DELETE", "/players/%23erased")) == (400, "malformed")


def hold_before(owner, name, folder):
    """The server stops before each call of this method, from when the file `hold` is there until it is gone."""
    method = getattr(owner, name)

    async def held(*args):
        while (folder / "hold").exists():
            (folder / "held").touch()
            await asyncio.sleep(0.01)
        return await method(*args)

    setattr(owner, name, held)


@pytest.mark.parametrize("source", ["rematch", "pool", "tournament"])
def test_a_match_that_was_about_to_be_made_is_made_anonymous(start, tmp_path, threads, source):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url, prepare=partial(hold_before, Matches, "create", tmp_path))
    leaver = Leaver(Backend(server.api))
    if source == "rematch":
        make = leaver.lose(rematch=True)[1].rematch
    elif source == "pool":
        ok(leaver.queue())
        make = partial(leaver.backend.queue, "sam")
    else:
        cup = leaver.cup("ann", "bob", "cy", format="knockout")
        make = partial(cup.order, "start")
    (tmp_path / "hold").touch()
    making = threads.submit(make)
    eventually((tmp_path / "held").exists)
    if source == "tournament":
        # The other server would make the matches itself, if Redis had room for them.
        redis.client.config_set("maxmemory", redis.client.info("memory")["used_memory"] - 50_000)
    Backend(start(Server, redis_url=redis.url).api, leaver.backend.key).erase(leaver.id)
    redis.client.config_set("maxmemory", 0)
    (tmp_path / "hold").unlink()
    reply = ok(making.result())

    if source == "tournament":
        assert pairings(cup.until(lambda view: pairings(view)[0]["result"]))[0]["result"]["outcome"] == "b"
        assert redis.client.ttl(f"rpsls:match:{{{pairings(reply)[0]['match_ids'][0]}}}") == -1
        assert_cup_verifies(cup)
    else:
        assert (reply["match"]["status"], reply["match"]["seats"]["a"]["player"]) == ("finished", "#erased")
    leaver.backend.events(2 if source == "rematch" else 1)
    assert traces([redis], leaver.mark) == set()


def test_a_tournament_that_was_listing_its_matches_does_not_list_the_player_again(start, tmp_path, threads):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url, prepare=partial(hold_before, MatchLists, "put", tmp_path))
    leaver = Leaver(Backend(server.api))
    cup = leaver.cup("ann").start()
    cup.play(**{leaver.id: "paper", "ann": "rock"})
    leaver.backend.events(2)
    (tmp_path / "hold").touch()
    redis.client.zadd("rpsls:schedule:{tournaments}", {f"{cup.id} again": 0})
    eventually((tmp_path / "held").exists)
    Backend(start(Server, redis_url=redis.url).api, leaver.backend.key).erase(leaver.id)
    (tmp_path / "hold").unlink()
    eventually(lambda: redis.client.zscore("rpsls:schedule:{tournaments}", f"{cup.id} again") is None)
    assert traces([redis], leaver.mark) == set()


def die_before(owner, name):
    setattr(owner, name, lambda *_: os._exit(1))


@pytest.mark.parametrize(
    "step",
    [(Pool, "forget"), (Matches, "erase"), (MatchLists, "remove"), (TournamentWriter, "erase")],
    ids=lambda step: step[0].__name__,
)
def test_an_erasure_that_a_crash_cuts_short_is_finished_with_nobody_asking(start, step):
    redis = start(Redis)
    dying = start(Server, redis_url=redis.url, prepare=partial(die_before, *step))
    leaver = Leaver(Backend(dying.api))
    leaver.lose(rematch=True)
    leaver.start()
    ok(leaver.queue())
    cup = leaver.cup("ann").start()
    with pytest.raises(httpx.TransportError):
        leaver.erase()
    assert traces([redis], leaver.mark) > {ERASURES}

    cup.api = start(Server, redis_url=redis.url).api
    for schedule in ERASURES, "rpsls:schedule:{tournaments}":
        for job in redis.client.zrange(schedule, 0, -1):
            redis.client.zincrby(schedule, -15_000, job)
    eventually(lambda: not traces([redis], leaver.mark))
    cup.ended()
    assert_cup_verifies(cup)


def test_a_match_whose_server_died_before_listing_it_is_erased(start):
    redis = start(Redis)
    dying = start(Server, redis_url=redis.url, prepare=partial(die_before, Reminders, "after_write"))
    leaver, api = Leaver(Backend(dying.api)), start(Server, redis_url=redis.url).api
    with pytest.raises(httpx.TransportError):
        leaver.start()
    assert traces([redis], leaver.mark)
    Backend(api, leaver.backend.key).erase(leaver.id)
    assert traces([redis], leaver.mark) == set()


@pytest.mark.parametrize("overfull", [1.05, 2])
def test_a_full_redis_does_not_stand_in_the_way(start, overfull):
    redis = start(Redis)
    leaver = Leaver(Backend(start(Server, redis_url=redis.url, rate_limit="on").api))
    leaver.lose(rematch=True)
    leaver.start()
    ok(leaver.queue())
    leaver.cup("ann")
    leaver.cup("ann", "bob", "cy").start()
    redis.client.config_set("maxmemory", int(redis.client.info("memory")["used_memory"] / overfull))
    eventually(lambda: leaver.backend.create().status_code == 503)
    leaver.erase()
    assert traces([redis], leaver.mark) == set()


@pytest.mark.slow
def test_what_release_1_1_0_stored_is_erased(start):
    redis, folder = start(Redis), RELEASED / "1.1.0"
    restore(redis.client, json.loads((folder / "redis.json").read_text()))
    known = json.loads((folder / "clients.json").read_text())["hosting"]
    backend = Backend(start(Server, redis_url=redis.url).api, known["key"])
    cups = [Cup.opened(backend, each) for each in known["tournaments"]]
    marks = {"user:1": ["user:1", '"room"'], "p2": ['"p2"', " p2", ":p2", "Player 2"], "cy": [":cy"], "ann": [":ann"]}
    for player, texts in marks.items():
        assert traces([redis], *texts)
        backend.erase(player)
        assert traces([redis], *texts) == set()
    for event in backend.feed():
        assert_verifies(backend.api, event["match"]["id"], receipt=event["receipt"])
    for cup in cups:
        assert_cup_verifies(cup)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Redis, Cluster])
def test_the_events_and_webhooks_of_release_1_1_0_stay_without_the_player(start, threads, kind):
    store = start(kind)
    with Receiver() as receiver:
        settings = (store.settings if kind is Cluster else {"redis_url": store.url}) | {
            "webhook_origins": receiver.origin
        }
        receiver.answers["/hook"] = lambda: 500
        old = start(Server, program=installed().rpsls, **settings)
        backend = Backend(old.api)
        leavers, hook = [Leaver(backend), Leaver(backend)], f"{receiver.origin}/hook"
        for _ in range(110):
            ok(backend.start()[0].resign())
        for leaver in leavers:
            leaver.lose(webhook=hook)
        cup = leavers[0].cup("ann").start()
        cup.play(**{leavers[0].id: "paper", "ann": "rock"})
        before = backend.events(114)
        old.stop()

        backend.api = cup.api = start(Server, **settings).api
        ok(backend.start()[0].resign())
        feed = f"rpsls:host:{{{before[0]['match']['host']}}}:events"
        before, client = backend.events(115), (store.primary_of(feed) if kind is Cluster else store).client
        expiry = client.pexpiretime(feed)
        list(threads.map(Leaver.erase, leavers))
        assert traces(primaries(store), *(each.mark for each in leavers)) == set()
        assert client.pexpiretime(feed) == expiry

        after = backend.feed()
        assert [event["id"] for event in after] == [event["id"] for event in before]
        changed = [event for event in after if event not in before]
        assert len(changed) == 4
        for event in changed:
            if event["match"]:
                assert_verifies(backend.api, event["match"]["id"], receipt=event["receipt"])
            else:
                assert event["tournament"]["winner"] == cup.look()["winner"] == "#erased-1"
        assert cup.look()["edition"] == 1
        assert_cup_verifies(cup)
        del receiver.answers["/hook"]
        eventually(lambda: sum(event in receiver.got("/hook") for event in changed) == 2, 90)
