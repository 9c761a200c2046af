"""A short match, really played, whose steps are the examples in the OpenAPI document."""

from collections.abc import Iterator

from rpsls.match.commitment import Reveal, commitment_to
from rpsls.match.credentials import Applicant
from rpsls.match.occupants import Occupant
from rpsls.match.seats import SEATS, BySeat
from rpsls.match.state import Match, Moment, Setup
from rpsls.match.terms import DAY, Terms
from rpsls.match.transcript import Transcript
from rpsls.match.view import MatchView
from rpsls.rules.presets import preset

_CREATOR, _GUEST = Applicant("host", "Alex", ""), Applicant("guest", "Sam", "")
_MOMENT = Moment(1_800_000_000_000, preset("rpsls"))

INVITE = _CREATOR.invite
TOKENS = BySeat(_CREATOR.token(_CREATOR.match_id, "a"), _GUEST.token(_CREATOR.match_id, "b"))
REVEALS = BySeat(Reveal("paper", "0f6c1b9e4a7d4c35b2e8d1a09c7f3e56"), Reveal("spock", "q7Lw2-Xk9_Tn4Rb8Zc1Hd0A"))
COMMITMENT = commitment_to(_CREATOR.match_id, _MOMENT.game.id, 1, "a", REVEALS.a.salt, REVEALS.a.move)


def _steps() -> Iterator[Match]:
    setup, creator = (
        Setup(_MOMENT.game.id, Terms.agreed(), 7 * DAY),
        Occupant.admitting(_CREATOR, _CREATOR.match_id, "a"),
    )
    yield (match := Match.open(_CREATOR.match_id, setup, creator, _MOMENT.now, INVITE))
    yield (match := match.join(_GUEST, INVITE, _MOMENT))
    for seat in SEATS:
        yield (match := match.commit(TOKENS[seat], 1, match.commitment_to(seat, 1, REVEALS[seat]), _MOMENT))
    for seat in SEATS:
        yield (match := match.reveal(TOKENS[seat], 1, REVEALS[seat], _MOMENT))
    yield match.resign(TOKENS.b, _MOMENT)


def view(version: int) -> MatchView:
    return MatchView.of(next(match for match in _steps() if match.version == version), _MOMENT.now)


def transcript() -> Transcript:
    match = view(7)
    return Transcript(match, _MOMENT.game.rule_set, [match.last_round] if match.last_round else [])
