"""Backends that follow their feeds and take webhooks all through a soak, and the rules for what they are told."""

import asyncio
from collections import Counter, defaultdict
from contextlib import suppress
from time import monotonic

from msgspec import json

from tests.soak.history import OTHER, WAIT
from tests.soak.transport import read_message

# The share of webhooks that the receiver refuses.
REFUSED = 0.1


class Host:
    def __init__(self, crowd, chance):
        self._crowd = crowd
        self.headers = {"X-Host-Key": crowd.secret()}
        self.addresses = [f"10.2.{chance.randrange(256)}.{number}" for number in range(4)]
        self.webhook_path = f"/{crowd.secret()}"
        self._reader = crowd.client(chance, self.headers)
        self.matches, self.awaited_by_webhook = set(), set()
        self._recount = Counter()
        self._event_ids, self._endings = [], Counter()
        self._results = defaultdict(asyncio.get_running_loop().create_future)

    async def register(self):
        self.id = (await self._reader.ask("read", "GET", "/v1/host")).reply["id"]

    async def keep_following(self):
        async for event in self._events(wait=WAIT):
            self._event_ids.append(event["id"])
            match = event["match"]
            if match["host"] != self.id:
                self._crowd.note("host saw another's", f"the feed of {self.id} has {event}")
            if self._endings[match["id"]]:
                self._crowd.note("ending repeated", f"{match['id']} had ended before {event}")
            elif event["type"] == "match.finished":
                self._endings[match["id"]] += 1
                self._results[match["id"]].set_result(match["result"])

    async def result_of(self, match_id, seconds):
        """As the feed gives it, or None if it does not in time."""
        self.matches.add(match_id)
        await asyncio.wait([self._results[match_id]], timeout=seconds)
        return self._results[match_id].result() if self._results[match_id].done() else None

    async def check_the_whole_feed(self):
        again = [event["id"] async for event in self._events(wait=0)]
        if again[: len(self._event_ids)] != self._event_ids[: len(again)] or len(again) < len(self._endings):
            self._crowd.note("ending missed", f"the feed of {self.id} reads differently the second time")
        if unknown := self._endings.keys() - self.matches:
            self._crowd.note("paired twice", f"no player was told of {sorted(unknown)}")

    def count(self, transcript):
        self._recount.update(["matches", f"ended by {transcript['match']['result']['reason']}"])
        for played in transcript["rounds"]:
            self._recount["rounds"] += 1
            for seat, other in OTHER.items():
                move = played[seat]["move"]
                self._recount[f"picks of {move}"] += 1
                self._recount[f"half wins of {move}"] += {seat: 2, "draw": 1, other: 0}[played["outcome"]]

    async def check_the_statistics(self):
        stats = (await self._reader.ask("read", "GET", "/v1/host/stats?days=2")).reply
        told = Counter(matches=stats["matches"], rounds=stats["rounds"])
        told.update({f"ended by {reason}": number for reason, number in stats["endings"].items()})
        for move in stats["moves"]:
            told[f"picks of {move['name']}"] = move["picks"]
            told[f"half wins of {move['name']}"] = round(2 * move["picks"] * (move["win_rate"] or 0))
        if told != self._recount:
            self._crowd.note("statistics wrong", f"{self.id} was told {told}, and its transcripts have {self._recount}")

    async def _events(self, wait):
        cursor = ""
        while True:
            page = (await self._reader.ask("read", "GET", f"/v1/host/events?limit=1000&wait={wait}{cursor}")).reply
            self._reader.history.clear()
            if not (page["events"] or wait):
                return
            for event in page["events"]:
                yield event
            cursor = f"&cursor={page['next']}"
            await asyncio.sleep(wait and 0.2)


class Receiver:
    """One web server for every host's webhook."""

    def __init__(self, crowd, chance):
        self._crowd, self._chance, self._delivered = crowd, chance, set()

    async def serve(self, reader, writer):
        with suppress(OSError, EOFError):
            head, _, body = await read_message(reader)
            event, refused = json.decode(body), self._chance.random() < REFUSED
            (host,) = (host for host in self._crowd.hosts if host.webhook_path == head.split()[1])
            if event["match"]["host"] != host.id:
                self._crowd.note("host saw another's", f"the webhook of {host.id} got {event}")
            if event["type"] == "match.finished" and not refused:
                self._delivered.add(event["match"]["id"])
            writer.write(b"HTTP/1.1 %d \r\nContent-Length: 0\r\n\r\n" % (500 if refused else 200))
        writer.close()

    async def check_that_all_came(self, seconds):
        awaited, end = {each for host in self._crowd.hosts for each in host.awaited_by_webhook}, monotonic() + seconds
        while (missing := awaited - self._delivered) and monotonic() < end:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        if missing:
            self._crowd.note("webhook missed", f"no ending came for {sorted(missing)}")
        return len(awaited)
