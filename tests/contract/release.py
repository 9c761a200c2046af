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
from tests.contract.names import names
from tests.contract.records import copy_of
from tests.players import Player, ok
from tests.processes import Redis, Server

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
        "overdue": Story(api, turn_seconds=3).commit("rock", "paper").reveal(1),
    }
    rule_sets = [ok(api.post("/v1/rule-sets", json=rules)) for rules in (ELEMENTS, WEIGHTED)]
    return {"matches": {name: story.told() for name, story in stories.items()}, "rule_sets": rule_sets}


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
        records = copy_of(redis.client)
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in {"redis.json": records, "clients.json": clients}.items():
        (folder / name).write_text(json.dumps(value, indent=1) + "\n")
    (folder / "openapi.json").write_bytes(document(ROUTES))
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in sorted(names())))


if __name__ == "__main__":
    main()
