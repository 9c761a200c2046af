"""Players on a bad network, who keep a history. They use `http.client`, as httpx would cost more than the servers."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from hashlib import sha256
from http.client import HTTPConnection, HTTPException
from random import Random
from secrets import token_hex

from tests.faults.history import MOVES, Exchange

CUT, REPEAT, PEEK = 0.05, 0.05, 0.2
# How seat b behaves, match by match.
HABITS = ["plays"] * 8 + ["resigns", "walks away"]


def play(number, ports, seconds=120):
    """Plays one match to its end, and gives its history."""
    history, habit = [], HABITS[number % len(HABITS)]
    a, b = (Client(seat, ports, history, Random(f"{number}{seat}"), seconds) for seat in "ab")
    opened = a.sit("create", "/v1/matches", {"turn_seconds": 1 if habit == "walks away" else 600})
    path = f"/v1/matches/{opened['match']['id']}"
    joined = b.sit("join", f"{path}/join", {"invite": opened["invite"]})
    with ThreadPoolExecutor(1) as thread:
        guest = thread.submit(b.play, path, joined["match"], habit)
        a.play(path, joined["match"], "plays")
        guest.result()
    a.ask("resign", "POST", f"{path}/resign")  # too late, so it must change nothing
    a.ask("read", "GET", f"{path}/transcript")
    return history


class Client:
    def __init__(self, seat, ports, history, chance, seconds):
        self._seat, self._ports, self._history, self._chance = seat, ports, history, chance
        self._headers = {"Idempotency-Key": token_hex(16)}
        self._secrets = {}
        self._gives_up = time.monotonic() + seconds

    def sit(self, action, path, body):
        seated = self.ask(action, "POST", path, body).reply
        self._headers = {"Authorization": f"Bearer {seated['token']}"}
        return seated

    def play(self, path, match, habit):
        while not match["result"]:
            number, own = match["round"], match["seats"][self._seat]
            secret = self._secrets.setdefault(number, {"move": self._chance.choice(MOVES), "salt": token_hex(16)})
            if self._chance.random() < PEEK:
                # A look before acting is the chance to see too much.
                told = self.ask("read", "GET", path)
            elif not own["committed"]:
                text = ":".join(map(str, ("rpsls-v1", match["id"], match["rule_set_id"], number, self._seat)))
                body = {"commitment": sha256(f"{text}:{secret['salt']}:{secret['move']}".encode()).hexdigest()}
                told = self.ask("commitment", "PUT", f"{path}/rounds/{number}/commitment?wait=2", body, number)
            elif match["status"] == "committing" or own["revealed"]:
                told = self.ask("read", "GET", f"{path}?after={match['version']}&wait=2")
            elif habit == "walks away":
                return
            elif habit == "resigns":
                told = self.ask("resign", "POST", f"{path}/resign")
            else:
                told = self.ask("reveal", "PUT", f"{path}/rounds/{number}/reveal?wait=2", secret, number)
            match = (told if told.accepted else self.ask("read", "GET", path)).view

    def ask(self, action, method, path, body=None, number=None):
        """Sends a request to one server after another until it is answered, and sometimes even after that."""
        while True:
            assert time.monotonic() < self._gives_up, self._history[-5:]
            exchange = Exchange(self._seat, action, number, body, time.monotonic())
            self._history.append(exchange)
            connection = HTTPConnection("127.0.0.1", self._chance.choice(self._ports), timeout=30)
            with suppress(OSError, HTTPException), closing(connection):
                connection.request(method, path, body and json.dumps(body), self._headers)
                if self._chance.random() < CUT:
                    continue
                reply = connection.getresponse()
                exchange.text, exchange.status = reply.read().decode(), reply.status
                exchange.received = time.monotonic()
            if exchange.status in (None, 503):
                time.sleep(0.05)
            elif self._chance.random() >= REPEAT:
                return exchange
