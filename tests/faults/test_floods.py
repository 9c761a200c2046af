"""A seat that withholds its reveal cannot stop the clock by keeping the only server busy."""

import pytest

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
    api = start(Server, redis_url=start(Redis).url).api
    api.timeout = 120
    table, over = Table(api, turn_seconds=4), []

    def flood(path, body):
        statuses = set()
        while not over:
            statuses.add(api.post(f"/v1/{path}", json=body).status_code)
        return statuses

    table.lock("rock", "paper")
    ok(table.a.reveal())
    floods = [threads.submit(flood, *each) for each in FLOODS * 20]
    try:
        assert eventually(lambda: table.a.look(wait=30)["result"], 90) == {"outcome": "a", "reason": "timeout"}
    finally:
        over.append(True)
    assert {200} <= set().union(*(each.result() for each in floods)) <= {200, 503}
