"""The manual's upgrade, from a running server of the last release: stop it, and then start this one."""

import pytest

from tests.backends import Backend, Receiver
from tests.contract.test_released import as_known
from tests.players import Table, ok
from tests.processes import Redis, Server, eventually
from tests.releases import installed

pytestmark = pytest.mark.slow

HEAVY = {"rules": [{"winner": "Cat", "loser": "Mouse", "weight": 2.5}]}


def test_matches_feeds_and_webhooks_go_on(start):
    with Receiver() as receiver:
        settings = {"redis_url": start(Redis).url, "webhook_origins": receiver.origin}
        receiver.answers["/hook"] = lambda: 500
        old = start(Server, program=installed().rpsls, **settings)
        backend = Backend(old.api)
        a, b = backend.start(rule_set=HEAVY, notify=["round.finished"], webhook=f"{receiver.origin}/hook")
        ok(a.move("cat"))
        ok(b.move("mouse"))
        [told] = backend.events(1)
        table = Table(old.api, best_of=5, turn_seconds=600)
        for number in 1, 2:
            table.play("rock", "lizard", number)
        table.lock("rock", "lizard", 3)
        before = table.transcript()
        old.stop()

        receiver.posts.clear()
        del receiver.answers["/hook"]
        backend.api = a.api = b.api = table.a.api = table.b.api = start(Server, **settings).api
        [event] = backend.feed()
        assert as_known(event, told) == told
        assert (event["match"]["seats"]["a"]["total"], event["match"]["last_round"]["weight"]) == (2.5, 2.5)
        assert eventually(lambda: event in receiver.got("/hook"), 90)

    ok(a.move("cat", 2))
    ok(b.move("mouse", 2))
    ending = backend.events(3)[1:]
    assert ok(backend.ask("GET", "/events", cursor=told["id"]))["events"] == ending
    assert [each["match"]["seats"]["a"]["total"] for each in ending] == [5, 5]

    assert table.a.look()["deadline"] >= before["match"]["deadline"]
    ok(table.a.reveal(3))
    assert ok(table.b.reveal(3))["result"] == {"outcome": "a", "reason": "score"}
    after = table.transcript()
    assert as_known(after["rounds"][:2], before["rounds"]) == before["rounds"]
    assert ok(table.a.api.post("/v1/verify", json=after))["valid"]
