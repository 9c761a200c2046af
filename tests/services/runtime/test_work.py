"""What is heavy, and that no amount of work stops the server from playing matches."""

import asyncio
import os
import signal
from itertools import combinations, groupby

import pytest
from msgspec import convert

from rpsls.problems import Busy
from rpsls.rules.document import RuleSetDraft
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.services.runtime.work import MAX_LIGHT_WAITING, Work
from rpsls.settings import Settings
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


@pytest.mark.parametrize(
    ("rows", "columns", "heavy"), [(255, 1, True), (1, 255, True), (100, 1, False), (15, 17, False)]
)
def test_a_report_on_two_sides_is_heavy_by_its_longer_side_too(rows, columns, heavy):
    sides = [{"name": name, "moves": list(map(str, range(size)))} for name, size in (("A", rows), ("B", columns))]
    rules = convert({"sides": sides, "payoffs": [[1] * columns] * rows}, RuleSetDraft)
    assert (costs.report(rules) > costs.HEAVY) is heavy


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


def caller(name):
    return Caller(None, name, has_key=False)


def test_the_event_loop_turns_between_light_jobs_and_callers_take_turns():
    events = []

    async def main():
        work = Work(Settings())
        flood = [work.run(caller("greedy"), costs.LIGHT, events.append, "greedy") for _ in range(20)]
        jobs = asyncio.gather(*flood, work.run(caller("other"), costs.LIGHT, events.append, "other"))
        while not jobs.done():
            events.append("turn")
            await asyncio.sleep(0)

    asyncio.run(main())
    assert max(len(list(run)) for name, run in groupby(events) if name != "turn") == 1
    assert [name for name in events if name != "turn"] == ["greedy", "greedy", "other", *["greedy"] * 18]


@pytest.mark.parametrize("way", ["run", "analyse"])
def test_the_queue_of_light_work_is_bounded_and_a_flood_gives_way_to_others(way):
    async def main():
        work = Work(Settings())
        names = ["greedy"] * (MAX_LIGHT_WAITING + 100) + ["other"]
        jobs = [getattr(work, way)(caller(name), costs.LIGHT, lambda *_: 0) for name in names]
        *flood, other = await asyncio.gather(*jobs, return_exceptions=True)
        return flood, other, await getattr(work, way)(caller("greedy"), costs.LIGHT, lambda *_: 0)

    flood, other, later = asyncio.run(main())
    assert flood[:MAX_LIGHT_WAITING] == [0] * MAX_LIGHT_WAITING
    assert {type(refused) for refused in flood[MAX_LIGHT_WAITING:]} == {Busy}
    assert other == later == 0


@pytest.mark.parametrize("admitted", [False, True])
def test_a_request_that_stops_waiting_passes_its_turn_on(admitted):
    async def main():
        queue = FairQueue("jobs", at_once=1, most_waiting=2)

        async def job(client):
            async with queue.turn(client):
                return client

        async with queue.turn("first"):
            leaver, stayer = asyncio.create_task(job("leaver")), asyncio.create_task(job("stayer"))
            await asyncio.sleep(0)
            if not admitted:
                leaver.cancel()
        leaver.cancel()
        return await asyncio.wait_for(asyncio.gather(stayer, job("late"), job("later")), 30)

    assert asyncio.run(main()) == ["stayer", "late", "later"]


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
