"""Matches as releases 1.0.0 and 1.1.0 stored them: JSON, in formats 1 and 2. These structs never change."""

from typing import Literal

from msgspec import Struct, json
from msgspec.structs import asdict

from rpsls.store.formats import RecordReader
from rpsls.store.matches.stored import (
    Progress,
    StoredBot,
    StoredHosting,
    StoredLastRound,
    StoredMatch,
    StoredPlay,
    StoredPlayer,
    StoredRound,
    StoredTerms,
    StoredTurn,
    packed_digest,
)


class _Reveal(Struct):
    move: str
    salt: str


class _Play(Struct):
    move: str
    move_as_sent: str
    salt: str
    held: bool = False


class _Round(Struct):
    a: _Play
    b: _Play
    round: int
    outcome: Literal["a", "b", "draw"]
    text: str


class _Occupant(Struct):
    name: str | None = None
    token_digest: str | None = None
    fingerprint: str | None = None
    score: int = 0
    commitment: str | None = None
    reveal: _Reveal | None = None
    resigned: bool = False
    player: str | None = None
    held: bool = False
    invited: bool = False


class _Seats(Struct):
    a: _Occupant
    b: _Occupant


class _Terms(Struct):
    best_of: int
    turn_seconds: int
    start_seconds: int
    max_rounds: int
    rounds: int | None = None


class _Bot(Struct):
    kind: Literal["optimal", "adaptive"]
    choice: _Reveal | None = None
    memory: bytes = b""


class _Result(Struct):
    outcome: Literal["a", "b", "draw", "void"]
    reason: str


class _Hosting(Struct):
    host: str
    metadata: tuple[tuple[str, str], ...] = ()
    no_show: str = "forfeit"
    rematch: bool = False
    notify: tuple[str, ...] = ("match.finished",)
    webhook: str | None = None
    tournament: str | None = None
    pool: str | None = None
    created: int = 0
    tokens_of: str | None = None


class _Match(Struct, kw_only=True):
    format: int
    rule_set_id: str
    terms: _Terms
    keep_seconds: int
    invite_digest: str | None = None
    bot: _Bot | None = None
    version: int
    status: Literal["waiting", "committing", "revealing", "finished"]
    round: int
    since: int
    deadline: int | None = None
    seats: _Seats
    last_round: _Round | None = None
    result: _Result | None = None
    leased: bool = False
    hosting: _Hosting | None = None
    rematch_of: str | None = None
    offered_by: Literal["a", "b"] | None = None


_matches = RecordReader(_Match, 2, "match")
_decode_round = json.Decoder(_Round).decode


def upgrade_match(record: bytes) -> StoredMatch:
    old = _matches.read(record)
    a, b, last, bot, terms = old.seats.a, old.seats.b, old.last_round, old.bot, old.terms
    progress = Progress(
        old.version,
        old.status,
        old.round,
        old.since,
        old.deadline,
        _turn(a, old),
        _turn(b, old),
        StoredLastRound(_plays(last), last.round, last.a.move, last.b.move, last.outcome, last.text) if last else None,
        (old.result.outcome, old.result.reason) if old.result else None,
    )
    return StoredMatch(
        bytes.fromhex(old.rule_set_id),
        StoredTerms(terms.best_of, terms.turn_seconds, terms.start_seconds, terms.max_rounds, terms.rounds),
        old.keep_seconds,
        _player(a),
        _player(b),
        progress,
        packed_digest(old.invite_digest),
        StoredBot(bot.kind, _play(bot.choice, held=False), bot.memory) if bot else None,
        old.leased,
        StoredHosting(**asdict(old.hosting)) if old.hosting else None,
        old.rematch_of,
        old.offered_by,
    )


def upgrade_round(record: bytes) -> StoredRound:
    return _plays(_decode_round(record))


def _plays(played: _Round) -> StoredRound:
    return StoredRound(*(StoredPlay.of(play.move_as_sent, play.salt, play.held) for play in (played.a, played.b)))


def _play(reveal: _Reveal | None, *, held: bool) -> StoredPlay | None:
    return StoredPlay.of(reveal.move, reveal.salt, held) if reveal else None


def _turn(seat: _Occupant, match: _Match) -> StoredTurn:
    play = _play(seat.reveal, held=seat.held)
    commitment = None if play else packed_digest(seat.commitment)
    # When a seat acted was not kept, and the start of the phase is the earliest that it can have been.
    acted_at = match.since if seat.commitment and match.round == 1 and not match.result else None
    # The total takes the rules, so the codec's `with_totals` fills it in.
    return StoredTurn(seat.score, 0, commitment, play, seat.resigned, seat.invited, acted_at)


def _player(seat: _Occupant) -> StoredPlayer:
    return StoredPlayer(seat.name, packed_digest(seat.token_digest), seat.fingerprint, seat.player)
