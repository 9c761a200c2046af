"""Fetching what `rpsls verify` is pointed at, and saying what was checked."""

import re
from contextlib import ExitStack
from typing import TypeVar
from urllib.parse import parse_qs, quote

import httpx

from rpsls.cli.files import source
from rpsls.client.transport import proxy_for
from rpsls.match import verification as matches
from rpsls.match.receipt import NO_KEYS, PublicKeys
from rpsls.match.transcript import ClaimedTranscript
from rpsls.match.verification import Verdict
from rpsls.offline.documents import decoded
from rpsls.offline.sources import contents
from rpsls.problems import Malformed
from rpsls.text import counted, listed
from rpsls.tournament import verification as tournaments
from rpsls.tournament.stages import EDITION
from rpsls.tournament.view import TournamentView

JWKS = "/.well-known/jwks.json"
SECONDS = 30

T = TypeVar("T")

_URL = re.compile("https?://", re.IGNORECASE)
_API_URL = re.compile(r"(?P<base>.*)/v1/(?P<kind>match|tournament)e?s/(?P<id>[^/?#]+)")
_ENDINGS = {"stopped": "was stopped", "given-up": "was given up", "expired": "expired before it started"}


def audit(target: str, keys: str | None) -> tuple[Verdict, str]:
    """The verdict, and a summary to print if it is valid."""
    with _Reader() as reader:
        base, kind, name = _locate(target)
        known = reader.keys(keys) if keys is not None else None
        if kind == "tournament":
            view = reader.read(f"{base}/v1/tournaments/{quote(name, safe='')}", TournamentView, "a tournament")
            _require_same(kind, name, view.id)
            known = known or reader.keys(base + JWKS)
            return tournaments.verify(view, lambda each: reader.transcript(base, each), known), _summary(view)
        transcript = reader.transcript(base, name) if kind else reader.read(target, ClaimedTranscript, "a transcript")
        if kind:
            _require_same(kind, name, transcript.match.id)
        # A server that gave no receipt may be too old to publish keys.
        known = known or (reader.keys(base + JWKS) if kind and transcript.receipt else NO_KEYS)
    verdict = matches.verify(transcript, known, must_be_signed=keys is not None)
    summary = "every commitment, round and result agrees with the rules."
    if verdict.signed:
        return verdict, f"{summary}\nSigned: the receipt agrees with the transcript."
    return verdict, summary + ("\nNot checked: the receipt, since its key was not given." if transcript.receipt else "")


class _Reader(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._by_proxy: dict[str | None, httpx.Client] = {}

    def transcript(self, base: str, match_id: str) -> ClaimedTranscript:
        return self.read(f"{base}/v1/matches/{quote(match_id, safe='')}/transcript", ClaimedTranscript, "a transcript")

    def keys(self, place: str) -> PublicKeys:
        if re.fullmatch(r"(?i)https?://[^/]+/?", place):
            place = place.rstrip("/") + JWKS
        return self.read(place, PublicKeys, "a JSON Web Key Set of ES256 keys")

    def read(self, place: str, kind: type[T], what: str) -> T:
        if not _URL.match(place):
            return decoded(contents(source(place)), kind, what)
        try:
            reply = self._http(proxy_for(httpx.URL(place))).get(place)
        except (httpx.HTTPError, httpx.InvalidURL, ImportError, ValueError) as error:
            raise Malformed(f"{place} cannot be fetched: {error}") from None
        if not reply.is_success:
            raise Malformed(f"{place} answers {reply.status_code} {reply.reason_phrase}")
        return decoded(reply.content, kind, what)

    def _http(self, proxy: str | None) -> httpx.Client:
        if proxy not in self._by_proxy:
            tls = httpx.create_ssl_context()
            http = httpx.Client(timeout=SECONDS, follow_redirects=True, verify=tls, proxy=proxy, trust_env=False)
            self._by_proxy[proxy] = self.enter_context(http)
        return self._by_proxy[proxy]


def _locate(target: str) -> tuple[str, str | None, str]:
    """The server, kind and id that a page's link or an API's URL names. Anything else is a transcript itself."""
    if _URL.match(target):
        page, _, fragment = target.partition("#")
        for kind in "tournament", "match":
            if names := parse_qs(fragment).get(kind):
                return page.partition("?")[0].rstrip("/"), kind, names[0]
        if found := _API_URL.match(page):
            return found["base"], found["kind"], found["id"]
    return "", None, ""


def _require_same(kind: str, asked: str, given: str) -> None:
    """Another match or tournament, with another winner, would pass every other check."""
    if given != asked:
        raise Malformed(f"The server was asked for the {kind} {asked}, and gave the {kind} {given}")


def _summary(view: TournamentView) -> str:
    played = sum(len(tournaments.recorded_matches(each)) for stage in view.stages for each in stage.pairings)
    receipts = counted(played, "signed transcript")
    if view.status == "finished":
        outcome = f"The winner is {_named(view, view.winner)}" if view.winner else "Nobody won"
        lines = [f"the standings follow from {receipts}. {outcome}."]
    else:
        state = _ENDINGS.get(view.end_reason or "", f"is {view.status}")
        lines = [f"the standings so far follow from {receipts}. The tournament {state}."]
    if view.end_reason == "stopped":
        lines.append("Taken on trust: that its host stopped it.")
    if gone := [_named(view, row.player) for row in view.standings if row.withdrawn]:
        lines.append(f"Taken on trust: that {listed(gone, 'and')} withdrew or had been removed.")
    if view.edition < EDITION:
        lines.append("Taken on trust: that it ran under release 1.1.0, whose rules let a player gain by quitting.")
    return "\n".join(lines)


def _named(view: TournamentView, player: str) -> str:
    """The id of one who joined by the invite means nothing to people."""
    name = next((row.name for row in view.standings if row.player == player), None)
    return f"{player} ({name})" if name else player
