"""Many matches over three servers, while everything that can fail does."""

import sys
from concurrent.futures import as_completed
from itertools import cycle, islice
from pathlib import Path

import pytest

from tests.faults.crowd import HABITS, play
from tests.faults.history import violations
from tests.processes import Redis, Server

pytestmark = pytest.mark.slow

MATCHES, WAVE = 1000, 50


def faults(redis, servers):
    """Each step does some damage, and mends it."""
    for server in cycle(servers):
        server.kill()
        yield server.start()
        redis.kill()
        yield redis.start()
        yield redis.client.client_kill_filter(_type="normal", skipme=True)
        server.stop()
        redis.client.client_kill_filter(_type="pubsub")
        yield server.start()


def test_no_write_is_lost_no_result_changes_and_no_move_is_seen_early(start, threads):
    redis = start(Redis)
    servers = [start(Server, redis_url=redis.url) for _ in range(3)]
    ports, strikes, matches = [server.port for server in servers], faults(redis, servers), []
    for first in range(0, MATCHES, WAVE):
        wave = [threads.submit(play, number, ports) for number in range(first, first + WAVE)]
        matches += wave
        # Each fault strikes when a few of its wave have finished, and the rest are in full swing.
        for finished in islice(as_completed(wave), 5):
            finished.result()
        next(strikes)
    histories = [match.result() for match in matches]

    assert [found for history in histories if (found := violations(history))] == []
    for habit, history in zip(cycle(HABITS), histories):
        reason = history[-1].view["result"]["reason"]
        assert reason == {"plays": "score", "resigns": "resigned", "walks away": "timeout"}[habit]
    # The faults did strike, and nothing else went wrong.
    assert {exchange.status for history in histories for exchange in history} == {200, 201, 409, 503, None}
    for server in servers:
        assert "traceback" not in server.output().lower()


@pytest.mark.parametrize(
    ("bug", "violation"),
    [
        ("write_without_comparing", "write lost"),
        ("resign_after_the_end", "result changed"),
        ("show_the_first_reveal", "seen early"),
        ("show_the_first_commitment", "seen early"),
    ],
)
def test_checker_catches_a_planted_bug(start, redis, server, threads, bug, violation):
    planted = start(Server, redis_url=redis.url, program=(sys.executable, Path(__file__).with_name("planted.py"), bug))
    matches = [threads.submit(play, number, [server.port, planted.port], seconds=30) for number in range(WAVE)]
    # A bug can leave a match stuck, and then it has no whole history.
    histories = (match.result() for match in as_completed(matches) if not match.exception())
    assert any(violation in violations(history).values() for history in histories)
