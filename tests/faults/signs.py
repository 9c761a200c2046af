"""What a client or an operator can see of a fault."""

import json
from contextlib import contextmanager
from datetime import datetime

from tests.players import refusal
from tests.processes import eventually

UNAVAILABLE = 503, "store-unavailable"


def moment(text):
    return datetime.fromisoformat(text).timestamp()


def key_of(table):
    return f"rpsls:match:{{{table.a.match['id']}}}"


def answered(request):
    """The first reply that is not a 503, for a client that tries again as it should."""
    return eventually(lambda: (reply := request()).status_code != 503 and reply, seconds=60)


def is_down(server):
    reply = server.api.get("/readyz")
    return reply.is_error and refusal(reply) == UNAVAILABLE


def logged(server, level):
    return [entry["message"] for entry in server.log() if entry["level"] == level]


@contextmanager
def stream(server, table):
    with server.api.stream("GET", f"{table.path}/events") as reply:
        assert reply.status_code == 200
        yield (json.loads(line.removeprefix("data: ")) for line in reply.iter_lines() if line.startswith("data: "))
