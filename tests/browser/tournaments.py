from secrets import token_hex

from tests.players import ok


class Cup:
    """A tournament that a backend runs, for the page to show. Its players are p0, p1 and so on."""

    def __init__(self, api, format_, names, **more):
        self.api, self.key = api, token_hex(16)
        self.headers = {"X-Host-Key": self.key}
        players = [{"player": f"p{n}", "name": name} for n, name in enumerate(names)]
        body = {"format": format_, "players": players, "best_of": 1, **more}
        made = ok(api.post("/v1/host/tournaments", json=body, headers=self.headers))
        self.id, self.tokens, self.invite = made["tournament"]["id"], made["tokens"], made["invite"]
        self.address = f"#tournament={self.id}"

    def place(self, player):
        return f"{self.address}&token={self.tokens[player]}"

    def start(self):
        ok(self.api.post(f"/v1/host/tournaments/{self.id}/start", headers=self.headers))
        return self

    def play_stage(self):
        """The higher seed wins each match. It returns once the stage is over."""
        path = f"/v1/tournaments/{self.id}"
        tournament = ok(self.api.get(path))
        stage = tournament["stages"][-1]
        for pairing in filter(lambda pairing: not pairing["result"], stage["pairings"]):
            for seat, move in (("a", "paper"), ("b", "rock")):
                headers = {"Authorization": f"Bearer {self.tokens[pairing[seat]]}"}
                match = ok(self.api.get(f"{path}/seat?wait=15", headers=headers))["match"]
                ok(self.api.put(f"/v1/matches/{match['id']}/rounds/1/move", json={"move": move}, headers=headers))
        while tournament["status"] == "running" and len(tournament["stages"]) == stage["number"]:
            tournament = ok(self.api.get(path, params={"after": tournament["version"], "wait": 15}))
        return self
