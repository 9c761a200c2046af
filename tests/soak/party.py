"""A few players who meet in one of the ways that there are, play, and have their histories checked."""

import asyncio
from collections import defaultdict
from secrets import token_hex

from tests.soak.history import TURN_SECONDS, WAIT, violations
from tests.soak.player import Player

WAYS = ["hosted", "hosted pool", "abandoned", *["invite"] * 5, *(["hosted", "quick match", *["invite"] * 4] * 4)]
HABITS = ["plays"] * 8 + ["resigns", "walks away"]
HOSTED_HABITS = [*HABITS, "never comes"]
EVERY_EVENT = ["match.started", "round.finished", "match.finished"]


class Party:
    def __init__(self, crowd, number, chance):
        self._crowd, self._number, self._chance = crowd, number, chance
        self._clients, self._matches, self._host_of = [], defaultdict(list), {}
        # Before round 1, one silent server can delay both the news of a match and the first move.
        self._terms = {
            "best_of": chance.choice([1, 1, 3]),
            "turn_seconds": TURN_SECONDS,
            "start_seconds": 2 * TURN_SECONDS,
        }

    @property
    def history(self):
        return [exchange for client in self._clients for exchange in client.history]

    async def run(self):
        way = WAYS[self._number % len(WAYS)]
        await getattr(self, f"_{way.replace(' ', '_')}")()
        for match_id, players in self._matches.items():
            await self._check(players, self._host_of.get(match_id))
            self._crowd.matches[way] += 1

    async def _invite(self):
        creator, guest = self._client(), self._client()
        opened = await self._sit(creator, "/v1/matches", self._terms)
        joined = await self._sit(guest, f"/v1/matches/{opened['match']['id']}/join", {"invite": opened["invite"]})
        await asyncio.gather(self._play(creator, opened), self._play(guest, joined, self._chance.choice(HABITS)))

    async def _quick_match(self):
        async def enter(client):
            await self._play(client, await self._sit(client, "/v1/matches", body))

        body = self._terms | {"pool": token_hex(8)}
        await asyncio.gather(*(enter(self._client()) for _ in range(4)))

    async def _hosted(self, habits=None):
        """Two hosts send the very same request, and each looks for the other's match."""

        async def run(host, stranger, habits):
            body = self._terms | self._hosting(host) | {seat: {"player": f"{seat}-{name}"} for seat in "ab"}
            made = await self._client(host).ask(
                "create", "POST", "/v1/host/matches", body, headers={"Idempotency-Key": name}
            )
            match, tokens = made.reply["match"], made.reply["tokens"]
            for method, path in ("GET", ""), ("POST", "/abort"):
                reply = await self._client(stranger).ask("pry", method, f"/v1/host/matches/{match['id']}{path}")
                if reply.status != 404:
                    self._note("host saw another's", f"{method} {path} by a stranger got {reply.status}")
            seats = ({"match": match, "seat": seat, "token": tokens[seat]} for seat in "ab")
            self._expect(host, match, body)
            await asyncio.gather(*(self._play(self._client(), *each) for each in zip(seats, habits, strict=True)))
            await self._check_list(host, f"a-{name}", {match["id"]})

        name, hosts = token_hex(8), self._chance.sample(self._crowd.hosts, 2)
        await asyncio.gather(
            *(run(*pair, habits or ("plays", self._chance.choice(HOSTED_HABITS))) for pair in (hosts, hosts[::-1]))
        )

    async def _abandoned(self):
        """Nobody asks about these matches until their endings are in the feed."""
        self._terms["start_seconds"] = TURN_SECONDS
        await self._hosted(("never comes", "never comes"))

    async def _hosted_pool(self):
        """Two hosts have a pool and players of the same names. Each player taps twice, and comes back for more."""

        async def enter(host, player, body, earlier):
            client, path = self._client(host), f"/v1/host/pools/{name}/players/{player}-{name}?wait={WAIT}"

            async def tap():
                while not (
                    told := await client.ask("sit", "PUT", path, body | ({"after": earlier} if earlier else {}))
                ).view:
                    assert told.accepted, told
                return told.reply

            seated, _ = await asyncio.gather(tap(), tap())
            self._expect(host, seated["match"], body)
            await self._play(client, seated)
            return seated["match"]["id"]

        async def run(host):
            body = self._terms | self._hosting(host)
            first = await asyncio.gather(*(enter(host, player, body, None) for player in range(4)))
            second = await asyncio.gather(*(enter(host, player, body, first[player]) for player in range(4)))
            await self._check_list(host, f"0-{name}", {first[0], second[0]})

        name = token_hex(8)
        await asyncio.gather(*map(run, self._chance.sample(self._crowd.hosts, 2)))

    def _client(self, host=None):
        address = host and self._chance.choice(host.addresses)
        self._clients.append(self._crowd.client(self._chance, host and host.headers, address))
        return self._clients[-1]

    def _hosting(self, host):
        return self._chance.choice([{}, {"notify": EVERY_EVENT}, {"webhook": self._crowd.origin + host.webhook_path}])

    def _expect(self, host, match, body):
        self._host_of[match["id"]] = host
        host.matches.add(match["id"])
        if "webhook" in body:
            host.awaited_by_webhook.add(match["id"])
        if match["host"] != host.id:
            self._note("host saw another's", f"{host.id} was given {match}")

    async def _sit(self, client, path, body):
        return (await client.ask("sit", "POST", path, body, headers={"Idempotency-Key": self._crowd.secret()})).reply

    async def _play(self, client, seated, habit="plays"):
        answers = (each for each in client.history if each.action == "sit" and each.view)
        if len(places := {(each.view["id"], each.reply["seat"]) for each in answers}) > 1:
            self._note("paired twice", f"one player was given {sorted(places)}")
        self._crowd.secrets.update(filter(None, (seated["token"], seated.get("invite"))))
        self._matches[seated["match"]["id"]].append(player := Player(client, seated, habit))
        await player.play()

    async def _check_list(self, host, player, own):
        page = await self._client(host).ask("list", "GET", f"/v1/host/matches?player={player}")
        for match in (listed["match"] for listed in page.reply["matches"] if listed["match"]["id"] not in own):
            self._note("paired twice" if match["host"] == host.id else "host saw another's", f"{player} has {match}")

    async def _check(self, players, host):
        first = players[0]
        if len({player.seat for player in players}) < len(players):
            self._note("paired twice", "two players were given one seat")
        if host and not (announced := await host.result_of(first.match["id"], self._crowd.feed_seconds)):
            self._note("ending missed", f"{first.match['id']} is not in the feed")
        # The match is over, so this must change nothing. It is no part of the seat's play.
        await first.client.ask("resign", "POST", f"{first.path}/resign")
        transcript = (await first.client.ask("transcript", "GET", f"{first.path}/transcript")).reply
        # While Redis is down, a server says that it could not check the signature.
        while "receipt-unchecked" in (await first.client.ask("verify", "POST", "/v1/verify", transcript)).text:  # noqa: ASYNC110
            await asyncio.sleep(1)

        history, result = [each for player in players for each in player.client.history], transcript["match"]["result"]
        for violation in violations(history):
            self._crowd.note(*violation, history)
        if host:
            host.count(transcript)
        if host and announced and announced != result:
            self._note("result changed", f"the feed has {announced}, and the transcript {result}")
        self._crowd.secrets.update(each.body["salt"] for each in history if each.action in ("reveal", "move"))
        habit = next((player.habit for player in players if player.habit != "plays"), "plays")
        self._crowd.results[f"{habit}: {result['reason']}"] += 1

    def _note(self, rule, finding):
        self._crowd.note(rule, finding, self.history)
