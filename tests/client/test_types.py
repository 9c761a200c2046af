"""The types that the clients write out for themselves have the API's fields."""

import re

import pytest

from rpsls.client.core import bodies
from tests.client.drivers import WEB
from tests.players import ok

SAME_NAME = "Round Play Result SeatView Transcript HostedMatch HostedMatchRequest TournamentRequest HostedTournament"
SAME_NAME += " Pairing Standing Entry TournamentSeat RuleSet Stats MoveStats"
RENAMED = {
    "Match": "MatchView",
    "Terms": "CreateRequest",
    "QueueRequest": "PlaceRequest",
    "HostEvent": "Event",
    "Tournament": "TournamentView",
}


@pytest.fixture(scope="module")
def fields(api):
    schemas = ok(api.get("/openapi.json"))["components"]["schemas"]
    return {name: set(schema.get("properties", ())) for name, schema in schemas.items()}


def declared(interface):
    pattern = rf"^export interface {interface} (?:extends (.*?) )?{{\n(.*?)^}}"
    parents, body = re.search(pattern, (WEB / "rpsls.d.ts").read_text(), re.DOTALL | re.MULTILINE).groups("")
    return set(re.findall(r"^  (\w+)\??:", body, re.MULTILINE)).union(*map(declared, re.findall(r"\w+", parents)))


def test_typescript(fields):
    schemas = {name: name for name in SAME_NAME.split()} | RENAMED
    assert {name: declared(name) for name in schemas} == {name: fields[schema] for name, schema in schemas.items()}


def test_python(fields):
    schemas = {
        bodies.MatchBody: "CreateRequest",
        bodies.HostedMatchBody: "HostedMatchRequest",
        bodies.QueueBody: "PlaceRequest",
        bodies.TournamentBody: "TournamentRequest",
    }
    assert [set(body.__annotations__) for body in schemas] == [fields[schema] for schema in schemas.values()]
