"""Parties of players who meet in each way that there is, play, and have their histories checked."""

import asyncio
from collections import Counter, defaultdict
from random import Random
from secrets import token_hex

from tests.soak.client import Client
from tests.soak.history import TURN_SECONDS, violations
from tests.soak.player import Player

HABITS = ["plays"] * 8 + ["resigns", "walks away"]
# No party needs this long, whatever faults it meets.
STUCK_SECONDS = 300


class Crowd:
    def __init__(self, transport, seed):
        self._transport, self._seed = transport, seed
        self.secrets = set()
        self.broken = []
        """(rule, what broke it, the history)"""
        self.results, self.statuses, self.kinds = Counter(), Counter(), Counter()

    async def party(self, number):
        party = Party(self, Random(f"{self._seed} {number}"))
        meet = party.chance.choices([self._by_invite, self._by_quick_match], weights=[6, 1])[0]
        terms = {"best_of": party.chance.choice([1, 1, 3]), "turn_seconds": TURN_SECONDS, "start_seconds": 120}
        try:
            async with asyncio.timeout(STUCK_SECONDS):
                await meet(party, terms)
                await self._check(party, meet.__name__.strip("_"))
        except Exception as error:  # A reply that makes no sense ends a party, and the soak goes on.
            self.broken.append(("match stuck", repr(error), party.history))
        self.statuses.update(exchange.status for exchange in party.history)

    def has_broken(self, rule):
        return any(rule == broken for broken, _, _ in self.broken)

    def client(self, chance, headers=None):
        return Client(self._transport, [], Random(chance.random()), headers or {})

    def secret(self):
        self.secrets.add(secret := token_hex(16))
        return secret

    async def _by_invite(self, party, terms):
        creator, guest = party.client(), party.client()
        opened = await self._sit(creator, "/v1/matches", terms)
        joined = await self._sit(guest, f"/v1/matches/{opened['match']['id']}/join", {"invite": opened["invite"]})
        await asyncio.gather(party.play(creator, opened), party.play(guest, joined, party.chance.choice(HABITS)))

    async def _by_quick_match(self, party, terms):
        async def enter(client):
            await party.play(client, await self._sit(client, "/v1/matches", body))

        body = terms | {"pool": token_hex(8)}
        await asyncio.gather(*(enter(party.client()) for _ in range(4)))

    async def _sit(self, client, path, body):
        return (await client.ask("sit", "POST", path, body, headers={"Idempotency-Key": self.secret()})).reply

    async def _check(self, party, kind):
        for client in party.clients:
            places = {
                (each.view["id"], each.reply["seat"]) for each in client.history if each.action == "sit" and each.view
            }
            if len(places) > 1:
                self.broken.append(("paired twice", f"one player was given {sorted(places)}", party.history))
        for players in party.matches.values():
            first = players[0]
            if len({player.seat for player in players}) < len(players):
                self.broken.append(("paired twice", "two players were given one seat", party.history))
            await first.ask("resign", "POST", "/resign")  # too late, so it must change nothing
            transcript = (await first.ask("transcript", "GET", "/transcript")).reply
            await first.client.ask("verify", "POST", "/v1/verify", transcript)
            history = [exchange for player in players for exchange in player.client.history]
            self.broken += [(*violation, history) for violation in violations(history)]
            self.secrets.update(each.body["salt"] for each in history if each.action in ("reveal", "move"))
            habit = next((player.habit for player in players if player.habit != "plays"), "plays")
            self.results[f"{habit}: {transcript['match']['result']['reason']}"] += 1
            self.kinds[kind] += 1


class Party:
    def __init__(self, crowd, chance):
        self._crowd, self.chance = crowd, chance
        self.clients, self.matches = [], defaultdict(list)

    @property
    def history(self):
        return [exchange for client in self.clients for exchange in client.history]

    def client(self, headers=None):
        self.clients.append(self._crowd.client(self.chance, headers))
        return self.clients[-1]

    async def play(self, client, seated, habit="plays"):
        self._crowd.secrets.update(filter(None, (seated["token"], seated.get("invite"))))
        self.matches[seated["match"]["id"]].append(player := Player(client, seated, habit))
        await player.play()
