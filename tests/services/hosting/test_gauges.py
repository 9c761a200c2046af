from tests.backends import Backend
from tests.players import Table, ok
from tests.processes import Redis, Server, eventually
from tests.wire import measure


def test_every_server_counts_all_open_matches_and_waiting_players(start):
    redis = start(Redis)
    one, other = (start(Server, redis_url=redis.url) for _ in range(2))
    backend = Backend(one.api)

    def counts():
        return measure(other, "rpsls_open_hosted_matches"), measure(other, "rpsls_waiting_players")

    Table(one.api)
    a, _ = backend.start()
    for player, pool in ("ann", "one"), ("ann", "one"), ("ann", "two"), ("bob", "three"):
        ok(backend.queue(player, pool, stay_seconds=600, turn_seconds=600))
    eventually(lambda: counts() == (1, 3))
    ok(backend.queue("cy", "one", turn_seconds=600))
    backend.leave("bob", "three")
    eventually(lambda: counts() == (2, 1))
    ok(a.resign())
    ok(backend.queue("ann", "two", stay_seconds=1))
    eventually(lambda: counts() == (1, 0))
