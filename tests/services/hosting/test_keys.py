"""Hosts that the operator lists, keys that change, and idempotency keys that come again."""

from secrets import token_hex

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from rpsls.problems import Malformed
from rpsls.settings import Settings
from tests.backends import Backend, Receiver
from tests.players import Player, ok, refusal
from tests.processes import Redis, Server, eventually

OLD, NEW = token_hex(16), token_hex(16)
CUP = {"format": "knockout", "players": [{"player": "p1"}, {"player": "p2"}]}


@pytest.fixture
def serve(start):
    """Each call stops the last server, and starts one with these settings on the same Redis."""
    redis, servers = start(Redis), []

    def serve(**settings):
        if servers:
            servers[-1].stop()
        servers.append(start(Server, redis_url=redis.url, **settings))
        return servers[-1]

    return serve


def open_cup(backend, key="cup"):
    return ok(backend.ask("POST", "/tournaments", CUP, {"Idempotency-Key": key}))


def test_a_host_keeps_everything_under_a_new_key(serve):
    old = Backend(serve().api, OLD)
    host, made, cup = ok(old.ask("GET", ""))["id"], ok(old.create("order/1", best_of=1)), open_cup(old)
    path = f"/matches/{made['match']['id']}"
    ok(old.queue("ann"))
    placed = ok(old.queue("bob"))

    server = serve(hosts=f"{host}:{NEW}, {host}:{OLD}, other:{token_hex(16)}")
    for backend in Backend(server.api, OLD), Backend(server.api, NEW):
        assert ok(backend.ask("GET", ""))["id"] == host
        assert (
            ok(backend.create("order/1", best_of=1))["tokens"]
            == ok(backend.ask("GET", path))["tokens"]
            == made["tokens"]
        )
        assert (open_cup(backend)["tokens"], open_cup(backend)["invite"]) == (cup["tokens"], cup["invite"])
        assert ok(backend.queue("bob"))["token"] == placed["token"]
    later = ok(Backend(server.api, OLD).create())
    assert refusal(Backend(server.api).ask("GET", "/events")) == (401, "wrong-host-key")
    eventually(lambda: {line.get("host") for line in server.log() if line.get("operation") == "list_events"} == {None})
    assert {line["host"] for line in server.log() if line.get("operation") == "get_host"} == {host}
    assert NEW not in server.output()

    new = Backend(serve(hosts=f"{host}:{NEW}").api, NEW)
    assert refusal(Backend(new.api, OLD).ask("GET", "")) == (401, "wrong-host-key")
    assert ok(new.ask("GET", f"/matches/{later['match']['id']}"))["tokens"] == later["tokens"]
    assert ok(new.ask("GET", path))["tokens"] == {"a": None, "b": None}
    assert ok(new.ask("GET", f"/tournaments/{cup['tournament']['id']}"))["tokens"] == {}
    for seat, move in ("a", "rock"), ("b", "paper"):
        ok(Player(new.api, {**made, "seat": seat, "token": made["tokens"][seat]}).move(move))
    [event] = new.events(1)
    assert (event["match"]["host"], event["match"]["result"]["outcome"]) == (host, "b")


def test_webhooks_pass_the_stock_library_across_a_change_of_key(serve):
    def posted(**settings):
        api = serve(webhook_origins=receiver.origin, **settings).api
        player = waiting.pop()
        player.api = api
        ok(player.resign())
        [post] = eventually(lambda: [post for post in receiver.raw["/"] if player.match["id"].encode() in post[0]])[:1]
        return api, post

    with Receiver() as receiver:
        backend = Backend(serve(webhook_origins=receiver.origin).api, OLD)
        waiting = [backend.start(webhook=f"{receiver.origin}/")[0] for _ in range(3)]
        api, before = posted()
        host = ok(Backend(api, OLD).ask("GET", ""))
        api, during = posted(hosts=f"{host['id']}:{NEW},{host['id']}:{OLD}")
        assert ok(Backend(api, OLD).ask("GET", "")) == host
        old, new = Webhook(host["webhook_secret"]), Webhook(ok(Backend(api, NEW).ask("GET", ""))["webhook_secret"])
        _, after = posted(hosts=f"{host['id']}:{NEW}")
    for secret, post in (old, before), (old, during), (new, during), (new, after):
        assert secret.verify(*post)["type"] == "match.finished"
    with pytest.raises(WebhookVerificationError):
        old.verify(*after)


def test_a_removed_hosts_matches_play_on_and_have_no_rematch(serve):
    backend = Backend(serve(hosts=f"studio:{OLD}").api, OLD)
    (a, _), (offering, offered) = backend.start(rematch=True), backend.start(rematch=True)
    ok(offering.resign())
    ok(offering.rematch())
    a.api = offered.api = serve(hosts=f"other:{NEW}").api
    ok(a.resign())
    assert refusal(a.rematch()) == refusal(offered.rematch()) == (409, "rematch-not-allowed")


def test_rematches_end_with_the_host_key_that_made_the_match(serve):
    def seated(backend, pool_player):
        ok(backend.queue(f"{pool_player}-rival", rematch=True))
        return [backend.start(rematch=True)[1], Player(backend.api, ok(backend.queue(pool_player, rematch=True)))]

    leaked = seated(Backend(serve(hosts=f"studio:{OLD}").api, OLD), "ann")
    kept = seated(Backend(serve(hosts=f"studio:{NEW},studio:{OLD}").api, NEW), "bob")
    api = serve(hosts=f"studio:{token_hex(16)},studio:{NEW}").api
    for player in leaked + kept:
        player.api = api
        ok(player.resign())
    assert [refusal(player.rematch()) for player in leaked] == [(409, "rematch-not-allowed")] * 2
    for player in kept:
        offer = Player(api, ok(player.rematch()))
        ok(offer.resign())
        ok(offer.rematch())


def test_rematches_end_with_the_api_key_that_made_the_match(serve):
    keyless = Backend(serve().api).start(rematch=True)[0]
    api = serve(api_keys="kept,withdrawn").api
    kept, withdrawn = (Backend(api, OLD, **{"X-API-Key": key}) for key in ("kept", "withdrawn"))
    players = [keyless, withdrawn.start(rematch=True)[0], kept.start(rematch=True)[0]]
    ok(withdrawn.queue("ann", rematch=True))
    assert ok(kept.queue("bob", rematch=True))["match"]
    api = serve(api_keys="kept").api
    for player in players:
        player.api = api
        ok(player.resign())
    assert [player.rematch().json().get("code") for player in players] == ["rematch-not-allowed"] * 2 + [None]


@pytest.mark.parametrize("hosts", ["KEY", ":KEY", "a:short", "a{b}:KEY", "a:KEY,b:KEY", "a: KEY"])
def test_a_slip_in_the_list_is_named_without_its_key(hosts):
    with pytest.raises(Malformed, match=r"RPSLS_HOSTS: Pair \d") as refused:
        Settings(hosts=hosts.replace("KEY", OLD))
    assert OLD not in refused.value.detail


def test_a_key_that_comes_again_after_its_match_has_expired_gives_fresh_tokens(api, redis):
    backend = Backend(api)
    old, _ = backend.start(key="message-1")
    redis.client.delete(f"rpsls:match:{{{old.match['id']}}}")
    new, _ = backend.start(key="message-1", a={"player": "cy"}, b={"player": "dee"})
    assert refusal(old.resign()) == (401, "wrong-token")
    ok(new.resign())


def test_a_key_that_comes_again_after_its_tournament_has_expired_gives_a_fresh_invite(api, redis):
    backend = Backend(api)
    old = open_cup(backend)
    path = f"/v1/tournaments/{old['tournament']['id']}"
    redis.client.delete(f"rpsls:tournament:{{{old['tournament']['id']}}}")
    new = open_cup(backend)
    assert refusal(api.post(f"{path}/join", json={"invite": old["invite"]}))[1] == "wrong-invite"
    assert set(old["tokens"].values()).isdisjoint(new["tokens"].values())
    ok(api.post(f"{path}/join", json={"invite": new["invite"]}))


def let_expire(player):
    ok(player.resign())
    eventually(lambda: player.api.get(player.path).status_code == 404)


def test_a_plain_create_that_comes_again_after_expiry_gives_fresh_secrets(serve):
    api = serve(keep_seconds=1).api

    def post(path, key, **body):
        return api.post(f"/v1/matches{path}", json=body, headers={"Idempotency-Key": key})

    creator, guest = token_hex(16), token_hex(16)
    old = ok(post("", creator))
    join = f"/{old['match']['id']}/join"
    old_guest = ok(post(join, guest, invite=old["invite"]))
    let_expire(Player(api, old))
    new, again = ok(post("", creator)), ok(post("", creator))
    assert (new["token"], new["invite"]) == (again["token"], again["invite"])
    assert refusal(post(join, guest, invite=old["invite"])) == (403, "wrong-invite")
    new_guest = ok(post(join, guest, invite=new["invite"]))
    for seated in old, old_guest:
        assert refusal(Player(api, seated).resign()) == (401, "wrong-token")
    ok(Player(api, new).move("rock"))
    ok(Player(api, new_guest).move("rock"))


def test_a_quick_match_that_comes_again_after_expiry_waits_in_the_pool(serve):
    api = serve(keep_seconds=1).api

    def ask(key):
        return ok(api.post("/v1/matches", json={"pool": "again"}, headers={"Idempotency-Key": key}))

    key = token_hex(16)
    old = ask(key)
    ask(token_hex(16))
    let_expire(Player(api, old))
    assert ask(key)["token"] != old["token"]
    assert ask(token_hex(16))["match"]["id"] == old["match"]["id"]
