"""Two players over HTTP, so that a test of a match reads as a short story."""

from hashlib import sha256
from secrets import token_hex


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json()


def refusal(reply):
    """A problem's status and code."""
    assert reply.headers["content-type"] == "application/problem+json", reply.text
    return reply.status_code, reply.json()["code"]


class Player:
    """`api` is an httpx client, and may be swapped for another replica's at any time."""

    def __init__(self, api, seated):
        self.api, self.match, self.seat, self.token = api, seated["match"], seated["seat"], seated["token"]
        self.path = f"/v1/matches/{self.match['id']}"
        self.headers = {"Authorization": f"Bearer {self.token}"}
        self.secrets = {}

    def choose(self, move, number=1):
        """The commitment to a move, hashed without the product's help."""
        salt = token_hex(16)
        self.secrets[number] = {"move": move, "salt": salt}
        text = f"rpsls-v1:{self.match['id']}:{self.match['rule_set_id']}:{number}:{self.seat}:{salt}:{move}"
        return sha256(text.encode()).hexdigest()

    def commit(self, move, number=1, **query):
        return self.commit_raw(self.choose(move, number), number, **query)

    def commit_raw(self, commitment, number=1, **query):
        return self._put(f"{number}/commitment", {"commitment": commitment}, query)

    def reveal(self, number=1, secret=None, **query):
        return self._put(f"{number}/reveal", secret or self.secrets[number], query)

    def move(self, move, number=1, salt=None, **query):
        return self._put(f"{number}/move", {"move": move, "salt": salt}, query)

    def rematch(self):
        return self.api.post(f"{self.path}/rematch", headers=self.headers)

    def transcript(self):
        return ok(self.api.get(f"{self.path}/transcript"))

    def resign(self):
        return self.api.post(f"{self.path}/resign", headers=self.headers)

    def look(self, **query):
        return ok(self.api.get(self.path, params=query, headers=self.headers))

    def _put(self, path, body, query):
        return self.api.put(f"{self.path}/rounds/{path}", json=body, params=query, headers=self.headers)


class Table:
    """A match with both seats taken. Seat b uses the second client, if there is one."""

    def __init__(self, api, other_api=None, **terms):
        opened = ok(api.post("/v1/matches", json=terms))
        self.invite = opened["invite"]
        self.a = Player(api, opened)
        other_api = other_api or api
        self.b = Player(other_api, ok(other_api.post(f"{self.a.path}/join", json={"invite": self.invite})))
        self.path = self.a.path

    def lock(self, a, b, number=1):
        ok(self.a.commit(a, number))
        return ok(self.b.commit(b, number))

    def play(self, a, b, number=1):
        self.lock(a, b, number)
        ok(self.a.reveal(number))
        return ok(self.b.reveal(number))

    def transcript(self):
        return self.a.transcript()
