"""Freezes what this version promises, in released/VERSION: `python -m tests.contract.release`."""

import json
import time
from collections import Counter
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

import click

from rpsls.api.openapi.document import document
from tests.api.operations import ROUTES
from tests.backends import Backend
from tests.client.drivers import Python
from tests.contract.names import PROMISED, names, shown
from tests.contract.records import copy_of
from tests.players import Player, ok
from tests.processes import Redis, Server, eventually
from tests.releases import ROOT
from tests.services.tournaments.cups import Cup, pairings

RELEASED = Path(__file__).with_name("released")
HOUR = 3600

# Unbalanced, so that a bot's odds are stored, and with every optional field but a weight.
ELEMENTS = {
    "name": "Éléments",
    "credit": "Folklore",
    "moves": ["Fire", "Grass", {"name": "Water", "aliases": ["Eau"], "gesture": "Rippling fingers"}, "Mud"],
    "rules": [
        {"winner": "Fire", "loser": "Grass", "verb": "burns"},
        {"winner": "Grass", "loser": "Water"},
        {"winner": "Water", "loser": "Fire"},
        {"winner": "Water", "loser": "Mud"},
    ],
    "unlisted": "tie",
}
WEIGHTED = {"rules": [{"winner": "Ryu", "loser": "Ken", "weight": 1.5}]}
WIN_RATES = {"rules": [{"winner": "Ryu", "loser": "Ken", "weight": 2}], "out_of": 10}
TWO_SIDED = {
    "name": "Mix-up",
    "sides": [
        {"name": "Attacker", "moves": ["Strike", {"name": "Throw", "aliases": ["Grab"]}]},
        {"name": "Defender", "moves": ["Block", "Jump", "Reversal"]},
    ],
    "payoffs": [[0, 30.5, -20], [15, -10, -5]],
}

# No such name can exist. A test has what is posted to it sent through a proxy of its own.
WEBHOOK_ORIGIN = "http://backend.invalid"
HOSTED = {"best_of": 1, "rematch": True, "metadata": {"room": "7"}}
ENDINGS = Counter({"match.finished": 3, "tournament.finished": 1})
QUEUED = {"turn_seconds": HOUR, "stay_seconds": HOUR, "rating": 1500.5, "rating_range": 100}


class Story:
    """A match, and all that its players would have kept."""

    def __init__(self, api, *, joined=True, **body):
        self._api, self._seatings, self.players = api, [], []
        self.invite = self._sit("/v1/matches", {"turn_seconds": HOUR, **body})["invite"]
        if joined and self.invite:
            self._sit(f"{self.players[0].path}/join", {"invite": self.invite, "name": "Sam"})

    def commit(self, *moves):
        number = self.players[0].look()["round"]
        for player, move in zip(self.players, moves, strict=False):
            ok(player.commit(move, number))
        return self

    def hold(self, *moves):
        number = self.players[0].look()["round"]
        for player, move in zip(self.players, moves, strict=False):
            player.choose(move, number)
            ok(player.move(number=number, **player.secrets[number]))
        return self

    def reveal(self, seats=2):
        for player in self.players[:seats]:
            ok(player.reveal(max(player.secrets)))
        return self

    def play(self, *rounds):
        for moves in rounds:
            self.commit(*moves.split()).reveal()
        return self

    def resign(self):
        ok(self.players[0].resign())
        return self

    def told(self):
        return {
            "seatings": self._seatings,
            "invite": self.invite,
            "secrets": {player.seat: player.secrets for player in self.players},
            "transcript": ok(self._api.get(f"{self.players[0].path}/transcript")),
        }

    def _sit(self, path, body):
        key = token_hex(16)
        seated = ok(self._api.post(path, json=body, headers={"Idempotency-Key": key}))
        self._seatings.append({"path": path, "body": body, "key": key, "token": seated["token"]})
        self.players.append(Player(self._api, seated))
        return seated


def play(api):
    long = {"best_of": 25, "max_rounds": 25}
    sided, script = {"rule_set": TWO_SIDED, "rounds": 10}, ["Spock", "Lizard", "Paper", "Scissors"]
    stories = {
        "waiting": Story(api, joined=False, name="Alex", start_seconds=HOUR),
        "quick match": Story(api, pool="lobby", rule_set_id="rps"),
        "committing": Story(api, rule_set=ELEMENTS).play("mud fire", "EAU fire").commit("grass"),
        "revealing": Story(api, best_of=5).play("rock paper", "spock spock").commit("lizard", "rock").reveal(1),
        "won": Story(api).play("rock lizard", "paper scissors", "spock rock"),
        "resigned": Story(api).play("rock lizard").resign(),
        "optimal bot": Story(api, opponent="optimal", rule_set=ELEMENTS, **long).play("fire", "mud").commit("eau"),
        "adaptive bot": Story(api, opponent="adaptive", **long).play(*["rock", "paper", "spock"] * 4),
        "held": Story(api).hold("rock", "paper").play("spock rock").hold("lizard"),
        "fixed length": Story(api, rounds=4).play("rock paper", "rock rock"),
        "race": Story(api, rule_set_id="brawl", first_to=60.5).play("strike throw", "strike block").commit("throw"),
        "race won": Story(api, rule_set=WEIGHTED, first_to=3).play("ryu ken", "ryu ken"),
        "two sides": Story(api, rule_set=TWO_SIDED, first_to=50).play("grab block").commit("jump", "strike").reveal(1),
        "fixed sides": Story(api, rule_set=TWO_SIDED, rounds=3, sides="fixed").play("strike jump").hold("throw"),
        "win rates": Story(api, rule_set=WIN_RATES, rounds=3).play("ken ryu"),
        "scripted bot": Story(api, opponent="scripted", opponent_moves=script, rounds=4).play("rock", "rock"),
        "optimal bot with two sides": Story(api, opponent="optimal", **sided).play("strike"),
        "adaptive bot with two sides": Story(api, opponent="adaptive", **sided).play(*["strike", "jump"] * 3),
        "overdue": Story(api, turn_seconds=3).commit("rock", "paper").reveal(1),
    }
    rule_sets = [ok(api.post("/v1/rule-sets", json=rules)) for rules in (ELEMENTS, WEIGHTED, WIN_RATES, TWO_SIDED)]
    return {
        "matches": {name: story.told() for name, story in stories.items()},
        "rule_sets": rule_sets,
        "hosting": host(api),
        "history": host_with_a_history(api),
        "saved_seats": saved_seats(api),
        "keys": ok(api.get("/.well-known/jwks.json")),
    }


def host(api):
    """A host with a match whose rematch is on offer, a pool with a pair and a third, and two tournaments."""
    backend, slow = Backend(api), {"turn_seconds": HOUR, "start_seconds": HOUR}
    a, b = backend.start(key="order-1", **HOSTED)
    ok(a.move("rock"))
    ok(b.move("paper"))
    offer = ok(b.rematch())
    placements = [ok(backend.queue(player, **QUEUED)) for player in ("ann", "bob", "cy")]
    running = Cup(api, host=backend, players=3, **slow).start()
    [pairing] = [each for each in pairings(running.look()) if each["b"]]
    running.play(**{pairing["a"]: "rock", pairing["b"]: "paper"})
    running.until(lambda view: len(view["stages"]) == 2)
    signing_up = Cup(api, host=backend, format="knockout", **slow)
    ok(signing_up.join())
    events = backend.events(2)
    return {
        "key": backend.key,
        "created": {"body": HOSTED, "key": "order-1", "id": a.match["id"]},
        "rematch": offer["match"]["id"],
        "pool": {"body": QUEUED, "paired": placements[1]["match"]["id"]},
        "tournaments": [ok(backend.ask("GET", f"/tournaments/{cup.id}")) for cup in (running, signing_up)],
        "matches": eventually(lambda: len(found := ok(backend.ask("GET", "/matches"))["matches"]) == 5 and found),
        "events": events,
    }


def host_with_a_history(api):
    """With statistics, a cancelled rematch offer, a finished tournament, an erased player and a webhook to come."""
    backend = Backend(api)
    a, b = backend.start(rule_set=TWO_SIDED, rounds=2, rematch=True, notify=["match.started", "round.finished"])
    for number, moves in enumerate([("strike", "jump"), ("reversal", "throw")], 1):
        for player, move in zip((a, b), moves, strict=True):
            ok(player.move(move, number))
    offer = ok(a.rematch())
    cancelled = ok(Player(api, offer | {"seat": "b", "token": b.token}).resign())

    cup = Cup(api, host=backend, format="knockout", turn_seconds=HOUR).start()
    cup.play(p1="rock", p2="paper")
    eventually(lambda: Counter(event["type"] for event in backend.feed()) >= ENDINGS)
    backend.erase("p1")

    notified = ok(backend.create(webhook=f"{WEBHOOK_ORIGIN}/hook", best_of=1, turn_seconds=HOUR, start_seconds=HOUR))
    return {
        "key": backend.key,
        "webhook_secret": ok(backend.ask("GET", ""))["webhook_secret"],
        "notified": notified,
        "cancelled_offer": {"match": cancelled, "tokens": {"a": a.token, "b": b.token}},
        "erased": "p1",
        "tournament": cup.look(),
        "stats": {
            rules: ok(backend.ask("GET", "/stats", rule_set_id=rules)) for rules in ("rpsls", a.match["rule_set_id"])
        },
        "events": backend.feed(),
    }


def saved_seats(api):
    """Both seats of a match of two rounds. Seat a has a hashed move in the second."""
    url = str(api.base_url)
    with closing(Python(None, url)) as a, closing(Python(None, url)) as b:
        a.create(rule_set=TWO_SIDED, rounds=2, turn_seconds=HOUR)
        b.join(a.seat("match")["id"], a.seat("invite"))
        a.submit("Strike")
        b.submit("Jump")
        for player in a, b, a:
            player.catch_up()
        a.submit("Block")
        return {"a": a.saved, "b": b.saved}


@click.command()
@click.option("--again", is_flag=True, help="Replace this version's set. Only for a version that nobody has yet.")
def main(again):
    folder = RELEASED / version("rpsls")
    if folder.exists() and not again:
        raise click.ClickException(f"{folder} is frozen. Raise the version first")
    with TemporaryDirectory() as scratch, Redis(Path(scratch, "redis")) as redis:
        with Server(Path(scratch, "server"), redis_url=redis.url, webhook_origins=WEBHOOK_ORIGIN) as server:
            clients = play(server.api)
            # The overdue match's deadline passes while the service is up and nobody looks.
            time.sleep(5)
        # Keys that live for a moment only are gone after this.
        time.sleep(2)
        # A private key does not belong in the repository. Receipts are checked by the public one.
        redis.client.delete("rpsls:signing-key:{service}", *redis.client.keys("rpsls:listeners:*"))
        records = copy_of(redis.client)
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in {"redis.json": records, "clients.json": clients}.items():
        (folder / name).write_text(json.dumps(value, indent=1) + "\n")
    (folder / "openapi.json").write_bytes(document(ROUTES))
    promised = shown(names(), ROOT).union(PROMISED.read_text().splitlines())
    PROMISED.write_text("".join(f"{name}\n" for name in sorted(promised)))


if __name__ == "__main__":
    main()
