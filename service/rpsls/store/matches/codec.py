"""From a match to its record, and back."""

from msgspec.structs import asdict

from rpsls.match.commitment import Reveal, commitment_to
from rpsls.match.hosting import Hosting
from rpsls.match.occupants import Bot, Occupant
from rpsls.match.rounds import Play, Round
from rpsls.match.seats import BySeat, Seat
from rpsls.match.state import Match
from rpsls.match.terms import Result, Terms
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
    a, b, terms = match.seats.a, match.seats.b, match.terms
    stored = StoredMatch(
        bytes.fromhex(match.rule_set_id),
        StoredTerms(terms.best_of, terms.turn_seconds, terms.start_seconds, terms.max_rounds, terms.rounds),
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
        StoredLastRound(_plays(last), last.round, last.a.move, last.b.move, last.outcome, last.text) if last else None,
        (result.outcome, result.reason) if result else None,
    )


def decode_match(match_id: str, record: bytes, delay: int = 0, earlier: Progress | None = None) -> Match:
    """The match, whose phase began `delay` ms later than its record says, or the match as it was `earlier`."""
    stored = _matches.unpack(record)
    progress, rules, terms, bot = earlier or stored.progress, stored.rule_set_id.hex(), stored.terms, stored.bot
    last = _last_round(match_id, rules, progress.last_round) if progress.last_round else None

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
            commitment=commitment,
            reveal=reveal,
            held=held,
            resigned=turn.resigned,
            invited=turn.invited,
        )

    return Match(
        id=match_id,
        rule_set_id=rules,
        terms=Terms(terms.best_of, terms.turn_seconds, terms.start_seconds, terms.max_rounds, terms.rounds),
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
    )


def encode_round(played: Round) -> bytes:
    return _rounds.pack(_plays(played))


def decode_round(match: Match, game: Game, number: int, record: bytes) -> Round:
    plays = _rounds.unpack(record)
    said = game.resolve(plays.a.move_as_sent, plays.b.move_as_sent)
    return _last_round(
        match.id, match.rule_set_id, StoredLastRound(plays, number, said.a, said.b, said.outcome, said.text)
    )


def _last_round(match_id: str, rules: str, last: StoredLastRound) -> Round:
    a, b, number = last.plays.a, last.plays.b, last.number
    return Round(
        Play(
            last.a_move,
            a.move_as_sent,
            a.salt,
            commitment_to(match_id, rules, number, "a", a.salt, a.move_as_sent),
            a.held,
        ),
        Play(
            last.b_move,
            b.move_as_sent,
            b.salt,
            commitment_to(match_id, rules, number, "b", b.salt, b.move_as_sent),
            b.held,
        ),
        number,
        last.outcome,
        last.text,
    )


def _plays(played: Round) -> StoredRound:
    a, b = played.a, played.b
    return StoredRound(StoredPlay(a.move_as_sent, a.salt, a.held), StoredPlay(b.move_as_sent, b.salt, b.held))


def _turn(seat: Occupant, *, resolved: bool) -> StoredTurn:
    if not seat.reveal:
        return StoredTurn(seat.score, packed_digest(seat.commitment), None, seat.resigned, seat.invited)
    play = None if resolved else StoredPlay(seat.reveal.move, seat.reveal.salt, seat.held)
    return StoredTurn(seat.score, None, play, seat.resigned, seat.invited)


def _stored_bot(bot: Bot, *, playing: bool) -> StoredBot:
    if not playing:
        return StoredBot(bot.kind)
    return StoredBot(bot.kind, StoredPlay(bot.choice.move, bot.choice.salt) if bot.choice else None, bot.memory)


def _bot(stored: StoredBot) -> Bot:
    choice = stored.choice
    return Bot(stored.kind, Reveal(choice.move_as_sent, choice.salt) if choice else None, stored.memory)
