"""What is heavy, and that no amount of work stops the server from playing matches."""

import asyncio
import os
import signal
import time
from itertools import combinations, groupby

import pytest
from msgspec import convert

from rpsls.rules.document import RuleSetDraft
from rpsls.services.runtime import costs, light_work
from rpsls.services.runtime.light_work import LightWork
from rpsls.services.runtime.processes import Busy
from tests.players import ok, refusal
from tests.processes import Redis, Server, eventually

# One character that Unicode's compatibility form spells as eighteen.
EXPANDING = "\ufdfa" * 62


def game(size, name="move {}".format):
    names = list(map(name, range(size)))
    return {"moves": names, "rules": [{"winner": a, "loser": b} for a, b in combinations(names, 2)]}


def with_aliases(stem):
    moves = [{"name": f"m{i}", "aliases": [f"{stem}{chr(0x4E00 + 16 * i + j)}" for j in range(16)]} for i in range(40)]
    return {"moves": moves, "rules": [], "unlisted": "tie"}


@pytest.mark.parametrize(
    ("rules", "heavy"),
    [
        (game(40), False),
        (game(40, lambda number: chr(0x4E00 + number) * 20), False),
        (with_aliases("a" * 62), False),
        (game(60), True),
        ({"moves": game(255)["moves"], "rules": []}, True),
        ({"rules": [{"winner": "hub", "loser": name} for name in game(255)["moves"]]}, True),
        ({"rules": game(2)["rules"] * 5000}, True),
        (with_aliases(EXPANDING), True),
        (game(10, lambda number: f"{EXPANDING}{number}"), True),
    ],
)
def test_a_review_is_heavy_by_its_cost_and_not_its_number_of_moves(rules, heavy):
    assert (costs.review(convert(rules, RuleSetDraft)) > costs.HEAVY) is heavy


def test_costly_spellings_spend_the_allowance_whatever_the_route(start):
    api = start(Server, redis_url=start(Redis).url, rate_limit="on", analyses_per_minute=1).api
    rules = {"rule_set": with_aliases(EXPANDING)}
    spellings = [["rock" + "\u2003" * wide + " " * plain, "rock"] for wide in range(1, 20) for plain in range(20)]
    assert ok(api.post("/v1/resolve", json={**rules, "a": "m1", "b": "m2"}))["outcome"] == "draw"
    for path, body in {
        "resolve": {**rules, "a": "m1", "b": "m2"},
        "export": {**rules, "format": "csv"},
        "resolve/batch": {"rounds": spellings},
        "strategy": {"opponent": {f"{EXPANDING}{number}": 1 for number in range(255)}},
        "design/cyclic": {"moves": [f"{EXPANDING}{number}" for number in range(39)]},
    }.items():
        assert refusal(api.post(f"/v1/{path}", json=body)) == (429, "rate-limited"), path
    ok(api.post("/v1/resolve/batch", json={"rounds": [["scissors", "lizard"]] * 10_000}))


def test_the_event_loop_turns_between_light_jobs_and_cheap_ones_go_first():
    events = []

    def job(name):
        time.sleep(light_work.SLICE_SECONDS)
        events.append(name)

    async def main():
        work = LightWork()
        jobs = asyncio.gather(*(work.run(costs.HEAVY, job, "dear") for _ in range(20)), work.run(0, job, "cheap"))
        while not jobs.done():
            events.append("turn")
            await asyncio.sleep(0)

    asyncio.run(main())
    assert max(len(list(run)) for name, run in groupby(events) if name == "dear") <= 2
    assert [name for name in events if name != "turn"] == ["dear", "cheap", *["dear"] * 19]


def test_a_job_that_would_overrun_a_slice_waits_until_the_last_one_is_answered():
    events = []

    async def request(work):
        await work.run(costs.HEAVY, events.append, "work")
        events.append("reply")

    async def main():
        work = LightWork()
        await work.run(0, time.sleep, light_work.SLICE_SECONDS)
        await asyncio.gather(*(request(work) for _ in range(3)))

    asyncio.run(main())
    assert events == ["work", "reply"] * 3


@pytest.mark.parametrize("way", ["run", "run_in_thread"])
def test_the_queue_of_light_work_is_bounded_and_keeps_room_for_the_cheapest(way):
    async def main():
        work = LightWork()
        await work.run(0, time.sleep, light_work.SLICE_SECONDS)
        flood = [getattr(work, way)(costs.HEAVY, int) for _ in range(1000)]
        *dear, cheap = await asyncio.gather(*flood, work.run(0, int), return_exceptions=True)
        return dear, cheap, await getattr(work, way)(costs.HEAVY, int)

    dear, cheap, later = asyncio.run(main())
    assert dear.count(0) == light_work.MAX_QUEUED // costs.HEAVY + 1
    assert isinstance(dear[-1], Busy)
    assert cheap == later == 0


@pytest.mark.slow
def test_a_killed_worker_is_replaced(start, redis):
    server = start(Server, redis_url=redis.url)
    ok(server.api.post("/v1/import", content="Rock crushes Scissors."))
    for noticed in (False, True):
        [worker] = eventually(server.workers)
        os.kill(worker.pid, signal.SIGKILL)
        if noticed:
            eventually(lambda worker=worker: not worker.is_running())
        ok(server.api.post("/v1/import", content="Rock crushes Scissors."))
        eventually(lambda: len(server.workers()) == 1)
