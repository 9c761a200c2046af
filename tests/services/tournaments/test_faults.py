"""Tournaments finish, with the right standings, while servers die."""

import asyncio
from collections import Counter
from itertools import count
from random import Random
from secrets import token_hex

import httpx
import pytest
import uvloop

from tests.backends import Backend
from tests.cli.commands import rpsls
from tests.processes import Redis, Server, eventually
from tests.services.tournaments.cups import Cup, pairings
from tests.services.tournaments.dying import die_after_saving
from tests.soak.client import Client
from tests.soak.deployment import Deployment
from tests.soak.network import Loopback
from tests.soak.transport import Transport
from tests.tournament.simulation import expected_table, shown_table

pytestmark = pytest.mark.slow

FAULTS = "kill_a_server", "kill_a_server", "kill_a_primary_until_it_is_replaced", "kill_a_server"
FORMATS = "round-robin", "swiss", "knockout"
BEATS = {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}


def test_another_server_finishes_what_a_dead_one_saved(start):
    redis = start(Redis)
    dying = start(Server, redis_url=redis.url, prepare=die_after_saving)
    host = Backend(dying.api)
    started, aborted = Cup(dying.api, host=host, players=4), Cup(dying.api, host=host)
    second = start(Server, redis_url=redis.url, prepare=die_after_saving)
    for server, path in (dying, f"{started.id}/start"), (second, f"{aborted.id}/abort"):
        with pytest.raises(httpx.TransportError):
            Backend(server.api, host.key).ask("POST", f"/tournaments/{path}")
    assert not redis.client.keys("rpsls:match:*")

    # Nobody asks about either tournament again.
    host.api = start(Server, redis_url=redis.url).api
    (event,) = host.events(1, seconds=60)
    assert (event["tournament"]["id"], event["tournament"]["status"]) == (aborted.id, "aborted")
    eventually(lambda: len(host.matches()) == 2, seconds=60)


class Contest:
    """One tournament, whose host and players hang up, repeat themselves and change server. One player withdraws."""

    def __init__(self, transport, number):
        self._transport, self._chance, self._format = transport, Random(number), FORMATS[number % len(FORMATS)]
        self.key, self.moves = token_hex(16), {}

    async def run(self):
        host, players = {"X-Host-Key": self.key}, [{"player": f"p{n}"} for n in range(self._chance.randint(3, 5))]
        body = {"format": self._format, "players": players, "rounds": 1}
        opened = await self._ask("POST", "/v1/host/tournaments", body, host | {"Idempotency-Key": "cup"})
        self.path = f"/v1/tournaments/{opened['tournament']['id']}"
        request = {"Idempotency-Key": token_hex(16)}
        joined = await self._ask("POST", f"{self.path}/join", {"invite": opened["invite"]}, request)
        await self._ask("POST", f"/v1/host/tournaments/{opened['tournament']['id']}/start", None, host)
        tokens = opened["tokens"] | {joined["player"]: joined["token"]}
        await asyncio.gather(*(self._compete(player, token) for player, token in tokens.items()))

    async def _compete(self, player, token):
        bearer = {"Authorization": f"Bearer {token}"}
        while not (found := await self._ask("GET", f"{self.path}/seat?wait=2", None, bearer))["done"]:
            if not (match := found["match"]):
                continue
            if player == "p1" and len(found["tournament"]["stages"]) == 2:
                await self._ask("POST", f"{self.path}/withdraw", None, bearer, may_be_late=True)
                return
            move = self.moves.setdefault((match["id"], player), self._chance.choice(sorted(BEATS))[0])
            path = f"/v1/matches/{match['id']}/rounds/1/move?wait=2"
            await self._ask("PUT", path, {"move": move}, bearer, may_be_late=True)

    async def _ask(self, method, path, body, headers, may_be_late=False):
        client = Client(self._transport, self._chance, headers, "192.0.2.1", on_refusal=fail)
        exchange = await client.ask("", method, path, body)
        assert exchange.accepted or (may_be_late and exchange.reply["code"] == "wrong-phase"), exchange
        return exchange.reply

    def check(self, server):
        host = Backend(server.api, self.key)
        eventually(lambda: any(event["tournament"] for event in host.feed()), seconds=90)
        view = server.api.get(self.path).json()
        assert view["status"] == "finished"
        assert shown_table(view) == expected_table(view)
        for each in pairings(view):
            if each["result"]["reason"] == "round-limit":
                a, b = (self.moves[each["match_ids"][-1], each[seat]] for seat in "ab")
                assert each["result"]["outcome"] == ("draw" if a == b else "a" if (a, b) in BEATS else "b")
            else:
                assert not each["b"] or each[{"a": "b", "b": "a"}[each["result"]["outcome"]]] == "p1"
        match_ids = sorted(match_id for each in pairings(view) for match_id in each["match_ids"])
        assert sorted(host.matches()) == match_ids
        subjects = Counter((event["match"] or event["tournament"])["id"] for event in host.feed())
        assert subjects == Counter([*match_ids, view["id"]])
        assert rpsls("verify", server.url + self.path).exit_code == 0


def fail(exchange):
    raise AssertionError(f"An honest client was refused: {exchange.text}")


async def hold_contests(site):
    """Each format is played over and over, until every fault has struck."""
    transport, contests = Transport([(server.machine.address, server.port) for server in site.servers]), []
    faults = asyncio.create_task(asyncio.to_thread(lambda: [site.strike(name) for name in FAULTS]))

    async def one_after_another(first):
        for number in count(first, len(FORMATS)):
            contests.append(contest := Contest(transport, number))
            await contest.run()
            if faults.done():
                return

    async with asyncio.timeout(400):
        await asyncio.gather(faults, *map(one_after_another, range(len(FORMATS))))
    transport.close()
    return contests


def test_soak(tmp_path):
    """On a cluster, where a tournament, its matches and its host's feed are on different primaries."""
    with Deployment(tmp_path, Loopback(), Random(1)) as site:
        site.start("cluster", servers=3, maxmemory=256 << 20)
        for contest in uvloop.run(hold_contests(site)):
            contest.check(site.servers[0])
        assert not any("traceback" in server.output().lower() for server in site.servers)
