"""From a match to its record, and back."""

from functools import lru_cache
from typing import Any

from msgspec.structs import asdict, astuple, replace

from rpsls.match.commitment import Reveal, commitment_to
from rpsls.match.hosting import Hosting
from rpsls.match.occupants import Bot, Occupant
from rpsls.match.rounds import Play, Round
from rpsls.match.scoring import Result, Scoreline, millionths
from rpsls.match.seats import BySeat, Seat
from rpsls.match.state import NO_SIDES, Match, SideNames
from rpsls.match.terms import StatedTerms, Terms
from rpsls.rules.document import UNIT
from rpsls.rules.game import Game
from rpsls.store.formats import Packer
from rpsls.store.matches.released import upgrade_match, upgrade_round
from rpsls.store.matches.stored import (
    FORMAT,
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
    unpacked_digest,
)

_matches = Packer(StoredMatch, FORMAT, "match", upgrade_match)
_rounds = Packer(StoredRound, FORMAT, "round", upgrade_round)


def encode_match(match: Match) -> bytes:
    a, b = match.seats.a, match.seats.b
    stored = StoredMatch(
        bytes.fromhex(match.rule_set_id),
        _stored_terms(match.terms),
        match.keep_seconds,
        StoredPlayer(a.name, packed_digest(a.token_digest), a.fingerprint, a.player),
        StoredPlayer(b.name, packed_digest(b.token_digest), b.fingerprint, b.player),
        progress_of(match),
        packed_digest(match.invite_digest),
        _stored_bot(match.bot, playing=not match.result) if match.bot else None,
        match.leased,
        StoredHosting(**asdict(match.hosting)) if match.hosting else None,
        match.rematch_of,
        match.offered_by,
        None if match.side_names == NO_SIDES else match.side_names,
        match.nonce,
    )
    return _matches.pack(stored)


def progress_of(match: Match) -> Progress:
    last, result = match.last_round, match.result
    resolved = last is not None and last.round == match.round
    return Progress(
        match.version,
        match.status,
        match.round,
        match.since,
        match.deadline,
        _turn(match.seats.a, resolved=resolved),
        _turn(match.seats.b, resolved=resolved),
        _stored_last_round(last) if last else None,
        (result.outcome, result.reason) if result else None,
        match.excused,
    )


def decode_match(match_id: str, record: bytes, delay: int = 0, earlier: Progress | None = None) -> Match:
    """The match, whose phase began `delay` ms later than its record says, or the match as it was `earlier`."""
    stored = _matches.unpack(record)
    progress, rules, bot = earlier or stored.progress, stored.rule_set_id.hex(), stored.bot
    terms, side_names = _terms(*astuple(stored.terms)), stored.side_names or NO_SIDES
    last = _last_round(match_id, rules, terms, side_names, progress.last_round) if progress.last_round else None

    def occupant(seat: Seat, player: StoredPlayer, turn: StoredTurn) -> Occupant:
        reveal, commitment, held = None, turn.commitment.hex() if turn.commitment else None, False
        if last and last.round == progress.round:
            play = last[seat]
            reveal, commitment, held = Reveal(play.move_as_sent, play.salt), play.commitment, play.held
        elif turn.play:
            reveal, held = Reveal(turn.play.move_as_sent, turn.play.salt), turn.play.held
            commitment = commitment_to(match_id, rules, progress.round, seat, reveal.salt, reveal.move)
        return Occupant(
            name=player.name,
            token_digest=unpacked_digest(player.token_digest),
            fingerprint=player.fingerprint,
            player=player.player,
            score=turn.score,
            total=turn.total,
            commitment=commitment,
            reveal=reveal,
            held=held,
            resigned=turn.resigned,
            invited=turn.invited,
            acted_at=turn.acted_at,
        )

    return Match(
        id=match_id,
        rule_set_id=rules,
        terms=terms,
        keep_seconds=stored.keep_seconds,
        invite_digest=unpacked_digest(stored.invite_digest),
        bot=_bot(bot) if bot else None,
        version=progress.version,
        status=progress.status,
        round=progress.round,
        since=progress.since + delay,
        deadline=progress.deadline and progress.deadline + delay,
        seats=BySeat(occupant("a", stored.a, progress.a), occupant("b", stored.b, progress.b)),
        last_round=last,
        result=Result(*progress.result) if progress.result else None,
        leased=stored.leased,
        hosting=Hosting(**asdict(stored.hosting)) if stored.hosting else None,
        rematch_of=stored.rematch_of,
        offered_by=stored.offered_by,
        side_names=side_names,
        nonce=stored.nonce,
        excused=progress.excused,
    )


def lacks_totals(match: Match) -> bool:
    """Formats 1 and 2 have no weights or totals."""
    a, b = match.seats.a, match.seats.b
    return bool(a.score or b.score) and not (a.total or b.total)


def with_totals(match: Match, game: Game) -> Match:
    old, last = match.scoreline, match.last_round
    total = Scoreline.even(old.rounds, old.score, game).total
    seats = BySeat(replace(match.seats.a, total=total.a), replace(match.seats.b, total=total.b))
    last = last and replace(last, weight=game.resolve(last.a.move, last.b.move).weight)
    return replace(match, seats=seats, last_round=last)


def encode_round(played: Round) -> bytes:
    return _rounds.pack(_plays(played))


def decode_round(match: Match, game: Game, number: int, record: bytes) -> Round:
    plays = _rounds.unpack(record)
    a, b = (Reveal(play.move_as_sent, play.salt) for play in (plays.a, plays.b))
    return match.round_of(game, number, a, b, BySeat(plays.a.held, plays.b.held))


# Most matches are on one of a few terms, and these two run on every read and write.
@lru_cache(256)
def _terms(*stated: Any) -> Terms:
    return Terms.of(StatedTerms(*stated))


@lru_cache(256)
def _stored_terms(terms: Terms) -> StoredTerms:
    return StoredTerms(*astuple(terms.stated))


def _stored_last_round(last: Round) -> StoredLastRound:
    weight = millionths(last.weight)
    return StoredLastRound(_plays(last), last.round, last.a.move, last.b.move, last.outcome, last.text, weight)


def _last_round(match_id: str, rules: str, terms: Terms, side_names: SideNames, last: StoredLastRound) -> Round:
    def play(seat: Seat, move: str, stored: StoredPlay) -> Play:
        salt, side = stored.salt, side_names[terms.side(seat, last.number)]
        commitment = commitment_to(match_id, rules, last.number, seat, salt, stored.move_as_sent)
        return Play(move, stored.move_as_sent, salt, commitment, stored.held, side)

    a, b = play("a", last.a_move, last.plays.a), play("b", last.b_move, last.plays.b)
    return Round(a, b, last.number, last.outcome, last.text, last.weight / UNIT)


def _plays(played: Round) -> StoredRound:
    a, b = played.a, played.b
    return StoredRound(StoredPlay.of(a.move_as_sent, a.salt, a.held), StoredPlay.of(b.move_as_sent, b.salt, b.held))


def _turn(seat: Occupant, *, resolved: bool) -> StoredTurn:
    commitment = None if seat.reveal else packed_digest(seat.commitment)
    play = StoredPlay.of(seat.reveal.move, seat.reveal.salt, seat.held) if seat.reveal and not resolved else None
    return StoredTurn(seat.score, seat.total, commitment, play, seat.resigned, seat.invited, seat.acted_at)


def _stored_bot(bot: Bot, *, playing: bool) -> StoredBot:
    if not playing:
        return StoredBot(bot.kind, moves=bot.moves)
    choice = StoredPlay.of(bot.choice.move, bot.choice.salt) if bot.choice else None
    return StoredBot(bot.kind, choice, bot.memory, bot.other_memory, bot.moves)


def _bot(stored: StoredBot) -> Bot:
    choice = Reveal(stored.choice.move_as_sent, stored.choice.salt) if stored.choice else None
    return Bot(stored.kind, choice, stored.memory, stored.other_memory, stored.moves)
