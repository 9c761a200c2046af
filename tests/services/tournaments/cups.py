"""A tournament over HTTP, with its host and all of its players."""

from tests.backends import Backend
from tests.players import Player, ok


class Cup:
    """Players are named for their seeds: p1, p2 and so on. They use the second client, if there is one."""

    def __init__(self, api, other_api=None, *, players=2, host=None, **fields):
        self.host, self.api = host or Backend(api), other_api or api
        listed = [{"player": f"p{seed}", "name": f"Player {seed}"} for seed in range(1, players + 1)]
        body = {"format": "round-robin", "players": listed, "best_of": 1, "max_rounds": 1} | fields
        self._take(ok(self.host.ask("POST", "/tournaments", body)))

    @classmethod
    def opened(cls, host, reply):
        """One that its host has already made."""
        cup = cls.__new__(cls)
        cup.host, cup.api = host, host.api
        cup._take(reply)
        return cup

    def _take(self, opened):
        self.id, self.tokens, self.invite = opened["tournament"]["id"], opened["tokens"], opened["invite"]
        self.path = f"/v1/tournaments/{self.id}"

    def order(self, action):
        return self.host.ask("POST", f"/tournaments/{self.id}/{action}")

    def start(self):
        ok(self.order("start"))
        return self

    def join(self, name="Kim", key=None, invite=None):
        body, headers = {"invite": invite or self.invite, "name": name}, key and {"Idempotency-Key": key}
        return self.api.post(f"{self.path}/join", json=body, headers=headers)

    def withdraw(self, player):
        return self.api.post(f"{self.path}/withdraw", headers=self._bearer(player))

    def remove(self, player):
        return self.host.ask("DELETE", f"/tournaments/{self.id}/players/{player}")

    def look(self, **query):
        return ok(self.api.get(self.path, params=query))

    def until(self, wanted):
        view = self.look()
        while not wanted(view):
            view, before = self.look(after=view["version"], wait=30), view
            assert view["version"] > before["version"], view
        return view

    def ended(self):
        return self.until(lambda view: view["status"] in ("finished", "aborted"))

    def seat(self, player, wait=30):
        return ok(self.api.get(f"{self.path}/seat", params={"wait": wait}, headers=self._bearer(player)))

    def player(self, player):
        """The player in their next match."""
        return Player(self.api, self.seat(player) | {"token": self.tokens[player]})

    def play(self, **moves):
        """One round of one match, as in `play(p1="rock", p2="paper")`."""
        players = {player: self.player(player) for player in moves}
        return [ok(players[player].move(move, players[player].match["round"])) for player, move in moves.items()][-1]

    def compete(self, player, move):
        """Makes the same move in every match, until the player has no more."""
        while not (found := self.seat(player))["done"]:
            ok(Player(self.api, found | {"token": self.tokens[player]}).move(move, wait=30))

    def _bearer(self, player):
        return {"Authorization": f"Bearer {self.tokens.get(player, player)}"}


def pairings(view):
    return [pairing for stage in view["stages"] for pairing in stage["pairings"]]
