"""Everybody who uses the servers in a soak, and the tally of what befell them."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager
from random import Random
from secrets import token_hex

from tests.processes import free_port
from tests.soak.client import Client
from tests.soak.greedy import Greedy
from tests.soak.hosts import Host, Receiver
from tests.soak.party import Party
from tests.soak.transport import Transport

# No party needs this long, whatever faults it meets.
STUCK_SECONDS = 300
GREEDY_ADDRESS = "10.1.0.1"


class Crowd:
    def __init__(self, address, seed, feed_seconds, greedy):
        self._webhooks, self._seed, self.feed_seconds = (address, free_port()), seed, feed_seconds
        self.origin = "http://{}:{}".format(*self._webhooks)
        self.secrets, self._has_greedy = set(), greedy
        self.broken = []
        """(rule, what broke it, the history)"""
        self.matches, self.results, self.statuses, self.webhooks = Counter(), Counter(), Counter(), 0

    @asynccontextmanager
    async def using(self, servers):
        self._transport = Transport([(server.machine.address, server.port) for server in servers])
        chance = Random(self._seed)
        self.hosts, self._receiver = [Host(self, chance) for _ in range(3)], Receiver(self, chance)
        self.greedy = Greedy(self.client(chance, address=GREEDY_ADDRESS))
        for host in self.hosts:
            await host.register()
        async with await asyncio.start_server(self._receiver.serve, *self._webhooks), asyncio.TaskGroup() as tasks:
            background = [tasks.create_task(host.keep_following()) for host in self.hosts]
            if self._has_greedy:
                background.append(tasks.create_task(self.greedy.keep_taking()))
            yield
            for task in background:
                task.cancel()
        self._transport.close()

    async def party(self, number):
        party = Party(self, number, Random(f"{self._seed} {number}"))
        try:
            async with asyncio.timeout(STUCK_SECONDS):
                await party.run()
        except Exception as error:  # A reply that makes no sense ends a party, and the soak goes on.
            self.note("match stuck", repr(error), party.history)
        self.statuses.update(exchange.status for exchange in party.history)

    async def check_the_hosts(self):
        self.webhooks = await self._receiver.check_that_all_came(2 * self.feed_seconds)
        for host in self.hosts:
            await host.check_the_whole_feed()
            await host.check_the_statistics()

    def note(self, rule, finding, history=()):
        self.broken.append((rule, finding, history))

    def has_broken(self, rule):
        return any(rule == broken for broken, _, _ in self.broken)

    def client(self, chance, headers=None, address=None):
        """The crowd is its own proxy, which tells the servers each client's address."""
        address = address or f"10.0.{chance.randrange(256)}.{chance.randrange(256)}"
        return Client(self._transport, Random(chance.random()), headers or {}, address, self._note_refusal)

    def _note_refusal(self, exchange):
        self.note("honest client refused", f"{exchange.action} got {exchange.text}", [exchange])

    def secret(self):
        """A new key, which no server may log."""
        self.secrets.add(secret := token_hex(16))
        return secret
