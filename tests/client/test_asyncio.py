"""What only `AsyncClient` has: calls that overlap, that are cancelled, and whose hooks are coroutines."""

import asyncio
import threading
from inspect import getmembers, isfunction, signature

import pytest

from rpsls.client import AsyncClient, AsyncHost, AsyncSeat, Client, Host, Seat, new_key
from tests.players import ok


@pytest.fixture
def run(proxy):
    async def connected(story):
        async with AsyncClient(proxy.url) as client, asyncio.timeout(120):
            return await story(client)

    return lambda story: asyncio.run(connected(story))


@pytest.mark.parametrize("pair", [(Client, AsyncClient), (Seat, AsyncSeat), (Host, AsyncHost)])
def test_the_same_methods(pair):
    def methods(kind):
        public = [(name, member) for name, member in getmembers(kind) if name[0] != "_" or name == "__init__"]
        return {name: isfunction(member) and signature(member).parameters for name, member in public}

    assert methods(pair[0]) == methods(pair[1])


def test_one_thread_plays_both_seats_of_many_matches(run):
    threads = set()

    async def match(client):
        a = await client.create(save=lambda _: threads.add(threading.get_ident()))
        b = await client.join(a.match.id, a.invite)
        while not a.match.result:
            await asyncio.gather(a.play("Spock"), b.play("Rock"))
        a, b = await a.rematch(), await b.rematch()
        return (await asyncio.gather(a.play("Rock"), b.play("Paper")))[0].text

    assert run(lambda client: asyncio.gather(*(match(client) for _ in range(8)))) == ["Paper covers Rock"] * 8
    assert threads == {threading.get_ident()}


def test_no_match_waits_for_a_connection(proxy, run):
    """No move is answered until all have arrived, and there are more than an HTTP client's usual pool of 100."""
    matches, arrived, everyone = 110, set(), threading.Event()

    def answer(request):
        if request.kind == "move":
            arrived.add(request.path)
            if len(arrived) == matches:
                everyone.set()
            everyone.wait(120)
        return proxy.forward(request)

    async def story(client):
        seats = [await client.create(opponent="optimal", rounds=1) for _ in range(matches)]
        return await asyncio.gather(*(seat.play("Spock", held=True) for seat in seats))

    proxy.answer = answer
    assert [played.a.move for played in run(story)] == ["Spock"] * matches
    assert everyone.is_set()


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("step", range(7))
def test_a_play_that_is_cancelled_at_any_step_loses_nothing(api, proxy, run, step, held):
    """A step is a save or a request. Each takes effect, though the call is cancelled while it waits."""
    steps, saves = [], []

    async def story(client):
        loop, playing = asyncio.get_running_loop(), None

        def passing():
            if playing:
                steps.append(None)
            if len(steps) == step + 1:
                loop.call_soon_threadsafe(playing.cancel)

        async def save(saved):
            passing()
            await asyncio.sleep(0.01)
            saves.append(saved)

        seat = await client.create(opponent="optimal", save=save)
        proxy.answer = lambda request: (proxy.forward(request), passing())[0]
        playing = asyncio.create_task(seat.play("Spock", held=held))
        await asyncio.wait([playing])
        reported = [] if playing.cancelled() else [playing.result()]
        assert playing.cancelled() == (step < (4 if held else 6))
        return seat, reported + await seat.catch_up()

    seat, reported = run(story)
    assert [(played.round, played.a.move) for played in reported] == [(1, "Spock")]
    assert (seat.pending, seat.match.round, saves[-1]) == (None, 2, seat.saved)
    assert ok(api.post("/v1/verify", json=ok(api.get(f"/v1/matches/{seat.match.id}/transcript"))))["valid"]


def test_watching_and_resigning_while_a_play_waits(run):
    async def story(client):
        a = await client.create()
        await client.join(a.match.id, a.invite)
        playing = asyncio.create_task(a.play("Spock"))
        async for match in a.watch():
            if match.seats.a.committed:
                await a.resign()
        return await playing, a.match.result.reason

    assert run(story) == (None, "cancelled")


def test_a_host_waits_for_its_events(run):
    cursors = []

    async def save(cursor):
        cursors.append(cursor)

    async def story(client):
        host = client.host(new_key())
        arriving = asyncio.ensure_future(anext(host.events()))
        hosted = await host.create_match(a={"player": "alex"}, b={"player": "sam"})
        await host.abort(hosted.match.id)
        event = await arriving
        assert [each async for each in host.events(wait=False, save=save)] == [event]
        assert [each async for each in host.events(wait=False, cursor=cursors[-1])] == []
        return await host.verify_receipt(event.receipt)

    assert run(story).result.reason == "aborted"
