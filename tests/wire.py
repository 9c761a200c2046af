"""HTTP by hand, for what a well-behaved client will not do: stall, overrun or hang up."""

import json
import socket
from http.client import HTTPResponse

from prometheus_client.parser import text_string_to_metric_families


class Wire:
    """A connection to a server, which closes at the end of a `with`."""

    def __init__(self, server):
        self.socket = socket.create_connection(("127.0.0.1", server.port), timeout=60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def ask(self, method, path, headers=None, body=b""):
        lines = [f"{method} {path} HTTP/1.1", "Host: localhost", *(f"{k}: {v}" for k, v in (headers or {}).items())]
        return self.send("\r\n".join([*lines, "", ""]).encode() + body)

    def send(self, data):
        self.socket.sendall(data)
        return self

    def refusal(self):
        with HTTPResponse(self.socket) as reply:
            reply.begin()
            assert reply.headers["content-type"] == "application/problem+json"
            assert reply.headers["date"]
            assert reply.headers["x-request-id"]
            return reply.status, json.load(reply)["code"]


def samples(server):
    families = text_string_to_metric_families(server.api.get("/metrics").text)
    return [sample for family in families for sample in family.samples]


def measure(server, name, **labels):
    """A metric, summed over the series that have these labels."""
    return sum(each.value for each in samples(server) if each.name == name and labels.items() <= each.labels.items())
