"""A server that lies about a tournament, in each way that the check is meant to find."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from itertools import cycle
from operator import getitem
from pathlib import Path
from random import Random

import httpx
import pytest
from msgspec import ValidationError, convert, json
from msgspec.structs import replace

from rpsls.match import verification
from rpsls.match.receipt import NO_KEYS, PublicKeys
from rpsls.match.transcript import ClaimedTranscript
from rpsls.match.verification import Verdict
from rpsls.store.tournaments.released import upgrade
from rpsls.tournament.verification import verify
from rpsls.tournament.view import TournamentView
from tests.cli import commands
from tests.players import ok
from tests.processes import eventually
from tests.services.tournaments.cups import Cup, pairings

BYE = {"a": "p1", "b": None, "match_ids": [], "result": {"outcome": "a", "reason": "bye"}, "score": None}
WALKOVER = {"match_ids": [], "result": {"outcome": "a", "reason": "walkover"}, "score": {"a": 0, "b": 0}}
WORDS = re.findall(
    r"\S+",
    """p1 p2 p5 a b draw void score walkover bye open running finished aborted stopped given-up expired
    round-robin swiss knockout rounds withdrew removed 2030-01-01T00:00:00Z""",
)
DOCS = Path(__file__).parents[2] / "docs"


class Unfetchable(Exception):
    pass


class Served(dict):
    def __missing__(self, _):
        raise Unfetchable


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
        ("swiss", "stages", lambda stages: [*stages, stages[0] | {"number": 3}], "repeats a pair or a bye"),
        (
            "swiss",
            "stages",
            lambda stages: [stage | {"pairings": [BYE]} for stage in stages],
            "p2 is left out of stage 1",
        ),
        ("round-robin", "stages.0.pairings.0", BYE, "not a bye"),
        ("round-robin", "stages", lambda stages: stages[:-1], "after 2 of its 3 stages"),
        ("swiss", "stages", lambda stages: stages[:1], "pairing-mismatch: It has finished after 1 of its 2 stages"),
        ("swiss", "planned_stages", 1, "was not made for this place"),
        ("swiss", "edition", 1, "was made under edition 2 of the rules, not 1"),
        ("round-robin", "rank_by", "rounds", "was not made for this place"),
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
    assert shown == "Valid: the standings follow from 3 signed transcripts. The winner is p1 (Player 1).\n"
    (tmp_path / "keys.json").write_text('{"keys": []}')
    assert commands.rpsls("verify", link, "--keys", tmp_path / "keys.json").exit_code == 1


@pytest.mark.parametrize(("kind", "route"), [("tournament", "tournaments/{}"), ("match", "matches/{}/transcript")])
def test_command_refuses_a_true_answer_about_something_else(server, views, monkeypatch, kind, route):
    cups = views["swiss"], views["knockout"]
    asked, given = (cup["id"] if kind == "tournament" else pairings(cup)[0]["match_ids"][0] for cup in cups)
    get = httpx.Client.get
    monkeypatch.setattr(httpx.Client, "get", lambda http, url: get(http, url.replace(asked, given)))
    for target in f"{server.url}/v1/{route.format(asked)}", f"{server.url}/#{kind}={asked}":
        assert commands.error("verify", target).endswith(f"for the {kind} {asked}, and gave the {kind} {given}")


def test_command_says_how_it_ended_and_names_a_guest(server, api):
    cup = Cup(api, players=2, format="round-robin")
    guest = ok(cup.join("Kim"))
    cup.start()
    ok(cup.remove(guest["player"]))
    stopped = ok(cup.order("abort"))
    first, *trusted = commands.rpsls("verify", f"{server.url}/v1/tournaments/{stopped['id']}").stdout.splitlines()
    assert first.endswith("The tournament was stopped.")
    assert trusted == [
        "Taken on trust: that its host stopped it.",
        f"Taken on trust: that {guest['player']} (Kim) withdrew or had been removed.",
    ]


def forgeries(value, path=()):
    """Each field changed, each item left out and each list cut short or reordered, with the path to it."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from ((where, value | {name: forged}) for where, forged in forgeries(part, (*path, name)))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield path, value[:index] + value[index + 1 :]
            yield path, value[:index]
            yield path, [*value[index:], *value[:index], *([] if index else [item])]
            yield from (
                (where, [*value[:index], forged, *value[index + 1 :]]) for where, forged in forgeries(item, path)
            )
    elif isinstance(value, bool):
        yield path, not value
    elif isinstance(value, int | float):
        yield from ((path, other) for other in (value + 1, value - 1, None))
    else:
        yield from ((path, other) for other in (*WORDS, 1, None) if other != value)


@pytest.mark.parametrize(
    ("format_", "terms"),
    [("round-robin", {}), ("swiss", {}), ("knockout", {}), ("swiss", {"first_to": 1, "best_of": None})],
)
def test_every_change_is_found_or_is_named_as_taken_on_trust(api, monkeypatch, format_, terms):
    cup, chance = Cup(api, players=5, format=format_, name="Cup", **terms), Random(format_)
    ok(cup.withdraw(ok(cup.join())["token"]))
    ok(cup.host.ask("POST", f"/matches/{cup.start().seat('p4')['match']['id']}/abort"))
    eventually(lambda: any(len(each["match_ids"]) > 1 for each in pairings(cup.look())))
    ok(cup.withdraw("p5"))
    with ThreadPoolExecutor(5) as threads:
        list(threads.map(cup.compete, cup.tokens, chance.choices(["paper", "rock"], k=5)))
    view, keys = cup.ended(), json.decode(api.get("/.well-known/jwks.json").content, type=PublicKeys)
    transcripts = {
        match_id: convert(ok(api.get(f"/v1/matches/{match_id}/transcript")), ClaimedTranscript)
        for pairing in pairings(view)
        for match_id in pairing["match_ids"]
    }
    assert verify(convert(view, TournamentView), transcripts.__getitem__, keys).valid
    # The transcripts have just been checked, and stay as they are.
    monkeypatch.setattr(verification, "verify", lambda *_, **__: Verdict(True, [], True))

    def between_those_who_stayed(shown):
        return sorted(json.encode(each) for each in pairings(shown) if each["b"] != "p5")

    unnoticed = set()
    for path, forged in forgeries(view):
        # The command fails too if the reply has another shape, or a match that it names cannot be fetched.
        with suppress(ValidationError, Unfetchable):
            if verify(convert(forged, TournamentView), Served(transcripts).__getitem__, keys).valid:
                unnoticed.add(path[0] if path[0] == "departed" else path[-1])
                assert between_those_who_stayed(forged) == between_those_who_stayed(view)
    trusted = (DOCS / "tournaments.md").read_text().partition("### Taken on trust")[2].partition("\n## ")[0]
    assert unnoticed <= set(re.findall(r"`(\w+)`", trusted))


def test_one_that_ended_under_release_1_1_0_keeps_its_winner_and_verifies():
    """Its winner won round 1 of each match and resigned."""
    stored = json.decode((Path(__file__).with_name("released") / "1.1.0.json").read_bytes())
    tournament, served = upgrade(stored["record"].encode()), convert(stored["view"], TournamentView)
    view, transcripts = TournamentView.of(tournament), convert(stored["transcripts"], dict[str, ClaimedTranscript])
    assert (view.winner, view.end_reason, view.stages) == ("p1", "played-out", served.stages)
    assert [replace(row, joined=0) for row in view.standings] == served.standings
    for each in view, served:
        assert verify(each, transcripts.__getitem__, convert(stored["keys"], PublicKeys)).valid
    assert TournamentView.of(replace(tournament, edition=2)).winner == "p2"
