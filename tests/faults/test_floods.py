"""A seat that withholds its reveal cannot stop the clock by keeping the only server busy."""

import json

import pytest

from tests.deadlines import hasten
from tests.players import Table, ok
from tests.processes import Redis, Server, eventually

pytestmark = pytest.mark.slow

# Unicode expands this one character to eighteen.
COSTLY_NAMES = [{"name": f"m{n}", "aliases": [f"{n}.{k}".ljust(64, "\ufdfa") for k in range(16)]} for n in range(40)]
FLOODS = [
    ("resolve", {"rule_set": {"moves": COSTLY_NAMES, "rules": [], "unlisted": "tie"}, "a": "m0", "b": "m1"}),
    ("resolve/batch", {"rounds": [["rock", "paper"]] * 10_000}),
    ("strategy", {"rule_set_id": "rps-25", "best_of": 101}),
]


def test_the_turn_ends_during_a_flood(start, threads):
    redis = start(Redis)
    api = start(Server, redis_url=redis.url).api
    table, statuses, over = Table(api, turn_seconds=600), set(), []

    def flood(path, body):
        while not over:
            statuses.add(api.post(f"/v1/{path}", content=body).status_code)

    table.lock("rock", "paper")
    ok(table.a.reveal())
    floods = [threads.submit(flood, path, json.dumps(body)) for path, body in FLOODS * 20]
    try:
        eventually(lambda: 200 in statuses, 90)
        hasten(redis, table.a.match["id"], seconds=4)
        assert eventually(lambda: table.a.look(wait=30)["result"], 90) == {"outcome": "a", "reason": "timeout"}
    finally:
        over.append(True)
    for each in floods:
        each.result()
    assert statuses <= {200, 503}
