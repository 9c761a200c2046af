"""A server that lies about a tournament, in each way that the check is meant to find."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import reduce
from itertools import cycle
from operator import getitem

import pytest
from msgspec import convert, json

from rpsls.match.receipt import NO_KEYS, PublicKeys
from rpsls.match.transcript import ClaimedTranscript
from rpsls.tournament.verification import verify
from rpsls.tournament.view import TournamentView
from tests.cli import commands
from tests.players import ok
from tests.services.tournaments.cups import Cup

BYE = {"a": "p1", "b": None, "match_ids": [], "result": {"outcome": "a", "reason": "bye"}, "score": None}
WALKOVER = {"match_ids": [], "result": {"outcome": "a", "reason": "walkover"}, "score": {"a": 0, "b": 0}}


@pytest.fixture(scope="module")
def views(api):
    cups = {format_: Cup(api, players=4, format=format_).start() for format_ in ("round-robin", "swiss", "knockout")}
    with ThreadPoolExecutor(4) as threads:
        for cup in cups.values():
            list(threads.map(cup.compete, cup.tokens, cycle(["paper", "rock", "spock", "rock"])))
    return {format_: cup.ended() for format_, cup in cups.items()}


def check(api, view, keys=None, alter=lambda transcript: transcript):
    def transcript_of(match_id):
        return convert(alter(ok(api.get(f"/v1/matches/{match_id}/transcript"))), ClaimedTranscript)

    keys = keys or json.decode(api.get("/.well-known/jwks.json").content, type=PublicKeys)
    return verify(convert(view, TournamentView), transcript_of, keys)


def messages(verdict):
    assert not verdict.valid
    return "\n".join(f"{finding.code}: {finding.message}" for finding in verdict.findings)


@pytest.mark.parametrize(
    ("format_", "path", "value", "found"),
    [
        ("swiss", "winner", "p2", "standings-mismatch: The winner should be p1"),
        ("swiss", "standings.0.points", 3, "standings-mismatch: This should be p1: rank 1, points 2,"),
        ("swiss", "standings", lambda rows: rows[::-1], "standings-mismatch"),
        ("swiss", "standings", lambda rows: rows[:-1], "has no right to a place"),
        ("swiss", "standings", lambda rows: [*rows, rows[-1]], "is listed twice"),
        ("swiss", "standings.0.name", "Somebody else", "under the names shown"),
        ("swiss", "id", "another", "not one of this tournament's"),
        ("swiss", "host", "another", "not one of this tournament's"),
        ("swiss", "terms.best_of", 3, "other rules or terms"),
        ("swiss", "stages.0.pairings.0.result.outcome", "void", "is not its own"),
        ("swiss", "stages.0.pairings.0.score.b", 7, "is not its own"),
        ("swiss", "stages.0.pairings.0.result", None, "a pairing with no result"),
        ("swiss", "stages.0.pairings.0", lambda pairing: pairing | WALKOVER, "not a walkover against a player who"),
        ("swiss", "stages.0.pairings", lambda pairings: pairings[1:], "is left out of stage 1"),
        ("swiss", "stages.0.pairings", lambda pairings: pairings * 2, "has a player twice"),
        ("swiss", "stages", lambda stages: [*stages, stages[0] | {"number": 3}], "meet twice"),
        ("swiss", "stages", lambda stages: [stage | {"pairings": [BYE]} for stage in stages], "p1 has a second bye"),
        ("round-robin", "stages.0.pairings.0", BYE, "not a bye's result"),
        ("round-robin", "stages", lambda stages: stages[:-1], "after 2 of its 3 stages"),
        ("knockout", "stages.1.pairings.0.a", "p4", "p4 has no right to a place in stage 2"),
    ],
)
def test_lie_is_found(api, views, format_, path, value, found):
    forged = deepcopy(views[format_])
    *parents, last = [int(part) if part.isdigit() else part for part in path.split(".")]
    holder = reduce(getitem, parents, forged)
    holder[last] = value(holder[last]) if callable(value) else value
    assert check(api, views[format_]).valid
    assert found in messages(check(api, forged))


def test_every_transcript_must_be_signed_and_whole(api, views):
    view = views["knockout"]
    assert "not-signed" in messages(check(api, view, NO_KEYS))
    verdict = check(api, view, alter=lambda transcript: transcript | {"rounds": []})
    assert ("receipt-mismatch" in messages(verdict), verdict.signed) == (True, False)
    assert verdict.findings[0].location.startswith(f"match {view['stages'][0]['pairings'][0]['match_ids'][0]}, ")


def test_command_takes_the_pages_link_and_other_keys(server, views, tmp_path):
    link = f"{server.url}/#tournament={views['knockout']['id']}&invite=unused"
    shown = commands.rpsls("verify", link).stdout
    assert shown == "Valid: the standings follow from 3 signed transcripts. The winner is p1.\n"
    (tmp_path / "keys.json").write_text('{"keys": []}')
    assert commands.rpsls("verify", link, "--keys", tmp_path / "keys.json").exit_code == 1
