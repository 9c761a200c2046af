"""An opponent who needs no thread of their own."""

from contextlib import contextmanager

import pytest

from rpsls.client import ClientError
from tests.players import Player, ok


class Friend(Player):
    """Takes seat b, and always plays `move`. As a proxy's `answer`, it makes each write just before the client does."""

    def __init__(self, proxy, player, move="Rock"):
        joining = f"/v1/matches/{player.seat('match')['id']}/join"
        super().__init__(proxy.api, ok(proxy.api.post(joining, json={"invite": player.seat("invite")})))
        self.move, self.commitments, self.forward = move, {}, proxy.forward
        proxy.answer = self.answer

    def answer(self, request):
        if request.kind == "commitment":
            if request.round not in self.commitments:
                self.commitments[request.round] = self.choose(self.move, request.round)
            self.commit_raw(self.commitments[request.round], request.round)
        if request.kind == "reveal":
            self.reveal(request.round)
        return self.forward(request)


@contextmanager
def refused(code, detail=None):
    with pytest.raises(ClientError, match=detail) as caught:
        yield caught
    assert caught.value.code == code, caught.value
