"""Freezes what this version promises, in released/VERSION: `python -m tests.contract.release`."""

import json
import time
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

import click

from rpsls.api.openapi.document import document
from tests.api.operations import ROUTES
from tests.backends import Backend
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

HOSTED = {"best_of": 1, "rematch": True, "metadata": {"room": "7"}}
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
        "overdue": Story(api, turn_seconds=3).commit("rock", "paper").reveal(1),
    }
    rule_sets = [ok(api.post("/v1/rule-sets", json=rules)) for rules in (ELEMENTS, WEIGHTED)]
    return {
        "matches": {name: story.told() for name, story in stories.items()},
        "rule_sets": rule_sets,
        "hosting": host(api),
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


@click.command()
@click.option("--again", is_flag=True, help="Replace this version's set. Only for a version that nobody has yet.")
def main(again):
    folder = RELEASED / version("rpsls")
    if folder.exists() and not again:
        raise click.ClickException(f"{folder} is frozen. Raise the version first")
    with TemporaryDirectory() as scratch, Redis(Path(scratch, "redis")) as redis:
        with Server(Path(scratch, "server"), redis_url=redis.url) as server:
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
