"""One seat of a match, played to the end by hashes, by one-call moves, or not at all."""

import asyncio
from hashlib import sha256
from secrets import token_hex

from tests.soak.history import MOVES, WAIT

PEEK = 0.15
# Players think, so that a fault finds many matches in the middle of a turn.
THINK_SECONDS = 0.4
ONE_CALL = 0.35


class Player:
    """`habit` is "plays" or "never comes", or else "resigns" or "walks away" when it is time to reveal."""

    def __init__(self, client, seated, habit="plays"):
        self.client, self.match, self.seat, self.habit = client, seated["match"], seated["seat"], habit
        self.path = f"/v1/matches/{self.match['id']}"
        client.headers = {"Authorization": f"Bearer {seated['token']}"}
        self._secrets = {}
        for exchange in client.history:
            exchange.seat = self.seat

    async def play(self):
        match, chance = self.match, self.client.chance
        while not match["result"] and self.habit != "never comes":
            number, own = match["round"], match["seats"][self.seat]
            secret = self._secrets.setdefault(number, {"move": chance.choice(MOVES), "salt": token_hex(16)})
            if chance.random() < PEEK:
                # A look before acting is the chance to see too much.
                told = await self._ask("read", "GET")
            elif match["status"] == "committing" and not own["committed"]:
                if self.habit == "plays" and chance.random() < ONE_CALL:
                    told = await self._write("move", number, secret)
                else:
                    told = await self._write("commitment", number, {"commitment": self._commitment(number, secret)})
            elif match["status"] != "revealing" or own["revealed"]:
                told = await self._ask("read", "GET", f"?after={match['version']}&wait={WAIT}")
            elif self.habit == "walks away":
                return
            elif self.habit == "resigns":
                told = await self._ask("resign", "POST", "/resign")
            else:
                told = await self._write("reveal", number, secret)
            match = told.view or (await self._ask("read", "GET")).view

    async def _ask(self, action, method, path="", body=None, **about):
        return await self.client.ask(action, method, self.path + path, body, seat=self.seat, **about)

    async def _write(self, action, number, body):
        await asyncio.sleep(self.client.chance.uniform(0, THINK_SECONDS))
        return await self._ask(action, "PUT", f"/rounds/{number}/{action}?wait={WAIT}", body, round=number)

    def _commitment(self, number, secret):
        parts = (
            "rpsls-v1",
            self.match["id"],
            self.match["rule_set_id"],
            number,
            self.seat,
            secret["salt"],
            secret["move"],
        )
        return sha256(":".join(map(str, parts)).encode()).hexdigest()
