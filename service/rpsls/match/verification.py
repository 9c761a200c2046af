"""The checks that anyone can run on a transcript, and that a client runs on each match it is shown."""

from collections.abc import Iterator

from msgspec import Struct, json

from rpsls.match.commitment import commitment_to
from rpsls.match.receipt import NO_KEYS, BadReceipt, Claims, PublicKeys, UnknownKey, signed_claims
from rpsls.match.refusals import InvalidTerms, WeightedRuleSet
from rpsls.match.rounds import Round
from rpsls.match.scoring import Result, Scoreline
from rpsls.match.seats import SEATS
from rpsls.match.terms import StatedTerms, Terms
from rpsls.match.transcript import ClaimedMatch, ClaimedRound, ClaimedTranscript
from rpsls.match.view import MatchView
from rpsls.rules.document import UNIT, decimal
from rpsls.rules.findings import Finding, Findings
from rpsls.rules.game import Game
from rpsls.rules.review import review
from rpsls.text import counted


class Verdict(Struct, frozen=True):
    """Whether a transcript is consistent. `signed` is whether a known key's receipt agrees with it."""

    valid: bool
    findings: list[Finding]
    signed: bool = False


def verify(transcript: ClaimedTranscript, keys: PublicKeys = NO_KEYS, *, must_be_signed: bool = False) -> Verdict:
    """Recheck the rule set's id, each commitment, each round, the result and the receipt."""
    findings = Findings()
    reviewed = review(transcript.rule_set)
    if reviewed.valid:
        for finding in _match_findings(transcript.match, reviewed.game(), transcript.rounds):
            findings.add(finding)
    else:
        findings.error("invalid-rule-set", reviewed.findings[0].message, location="rule_set")
    signed = _check_receipt(transcript, keys, must_be_signed, findings)
    found = findings.in_order()
    return Verdict(not found, found, signed)


def _check_receipt(transcript: ClaimedTranscript, keys: PublicKeys, must_be_signed: bool, findings: Findings) -> bool:
    try:
        if transcript.receipt is None:
            raise UnknownKey("The transcript has no receipt")
        signed = signed_claims(transcript.receipt, keys)
    except UnknownKey as error:
        if must_be_signed:
            findings.error("not-signed", str(error), location="receipt")
        return False
    except BadReceipt as error:
        findings.error("receipt-mismatch", str(error), location="receipt")
        return False
    shown = Claims.of(transcript.match, transcript.rounds).limited_to(signed)
    for claim in Claims.__struct_fields__:
        if (value := getattr(signed, claim)) != getattr(shown, claim):
            message = f"The transcript disagrees with the receipt, where {claim} is {json.encode(value).decode()}"
            findings.error("receipt-mismatch", message, location=f"receipt.{claim}")
    return signed == shown


def round_findings(
    match_id: str, rule_set_id: str, game: Game, terms: Terms, number: int, played: ClaimedRound | Round
) -> Iterator[Finding]:
    """What is wrong with a finished round, taken by itself."""

    def wrong(code: str, message: str, *moves: str, field: str = "") -> Finding:
        return Finding(code, "error", message, moves, f"rounds[{number - 1}]{field}")

    if played.round != number:
        yield wrong("round-mismatch", f"Round {played.round} stands where round {number} belongs")
    for seat in SEATS:
        play = played[seat]
        hashed = commitment_to(match_id, rule_set_id, number, seat, play.salt, play.move_as_sent)
        # With a colon in the salt, one hashed text could be opened as two different moves.
        if hashed != play.commitment.lower() or ":" in play.salt:
            message = f"In round {number}, seat {seat}'s move and salt do not hash to its commitment"
            yield wrong("commitment-mismatch", message, field=f".{seat}")
        if play.side != (side := game.side_names[terms.side(seat, number)]):
            message = f"In round {number}, seat {seat} should have {side or 'no side'}"
            yield wrong("round-mismatch", message, field=f".{seat}.side")
    if unknown := _unknown_moves(game, terms, number, played):
        yield wrong("unknown-move", f"Round {number} has a move that its seat could not play", *unknown)
        return
    true = game.resolve(played.a.move_as_sent, played.b.move_as_sent, terms.side("a", number))
    if (true.outcome, true.a, true.b, true.text) != (played.outcome, played.a.move, played.b.move, played.text):
        message = f'Round {number} should read "{true.text}", with the outcome "{true.outcome}"'
        yield wrong("round-mismatch", message, true.a, true.b)
    elif played.weight not in (None, true.weight):
        message = f"Round {number} should have the weight {decimal(true.weight)}"
        yield wrong("round-mismatch", message, true.a, true.b, field=".weight")


def scoreline_findings(
    match: ClaimedMatch | MatchView, game: Game, terms: Terms, scoreline: Scoreline, *, any_early_ending: bool = False
) -> Iterator[Finding]:
    """What is wrong with a match's scores, totals, sides, round and result, if its rounds add up to this scoreline."""
    earned, rounds = terms.result(scoreline, game), scoreline.rounds
    claimed = Result(match.result.outcome, match.result.reason) if match.result else None
    for seat in SEATS:
        shown, score, total = match.seats[seat], scoreline.score[seat], scoreline.total[seat] / UNIT
        if shown.score != score:
            yield _mismatch(f"seats.{seat}.score", f"Seat {seat}'s score should be {score}")
        if shown.total not in (None, total):
            yield _mismatch(f"seats.{seat}.total", f"Seat {seat}'s total should be {decimal(total)}")
        if shown.side != (side := game.side_names[terms.side(seat, match.round)]):
            yield _mismatch(f"seats.{seat}.side", f"Seat {seat} should have {side or 'no side'}")
    if match.round != rounds + (not earned):
        yield _mismatch(
            "round", f"The match cannot be in round {match.round} after {counted(rounds, 'finished round')}"
        )
    if (match.status == "finished") != bool(claimed):
        yield _mismatch("status", "A match has a result exactly when it is finished")
    if earned and claimed != earned:
        yield _mismatch("result", f'The result does not follow: the rounds give "{earned.outcome}", by {earned.reason}')
    if claimed and not earned and not any_early_ending and claimed not in _early_endings(match):
        ending = f'"{claimed.outcome}", by {claimed.reason}'
        yield _mismatch("result", f"The result does not follow: the match as it stood cannot end with {ending}")


def _match_findings(match: ClaimedMatch, game: Game, rounds: list[ClaimedRound]) -> Iterator[Finding]:
    if game.id != match.rule_set_id:
        yield Finding("rule-set-mismatch", "error", f"These rules have the id {game.id}", (), "match.rule_set_id")
    try:
        terms = Terms.of(StatedTerms.shown_in(match))
        terms.require_playable(game)
    except (InvalidTerms, WeightedRuleSet) as problem:
        location = f"match.{problem.field}" if problem.field else "rule_set"
        yield Finding(problem.code, "error", problem.detail, (), location)
        return

    scoreline, earned = Scoreline(), None
    for number, played in enumerate(rounds, 1):
        if earned:
            message = f"The match was over before round {number}"
            yield Finding("round-mismatch", "error", message, (), f"rounds[{number - 1}]")
            return
        yield from round_findings(match.id, match.rule_set_id, game, terms, number, played)
        scoreline = scoreline.after(played.outcome, _true_weight(game, terms, number, played))
        earned = terms.result(scoreline, game)

    for seat in SEATS:
        if earned and match.seats[seat].commitment != rounds[-1][seat].commitment:
            yield _mismatch(f"seats.{seat}.commitment", f"This is not seat {seat}'s commitment in the last round")
    if match.last_round != (rounds[-1] if rounds else None):
        yield _mismatch("last_round", "This is not the last of the rounds")
    yield from scoreline_findings(match, game, terms, scoreline)


def _true_weight(game: Game, terms: Terms, number: int, played: ClaimedRound) -> float:
    """By the rules, since a transcript need not state it."""
    if _unknown_moves(game, terms, number, played):
        return 1
    return game.resolve(played.a.move_as_sent, played.b.move_as_sent, terms.side("a", number)).weight


def _unknown_moves(game: Game, terms: Terms, number: int, played: ClaimedRound | Round) -> list[str]:
    sent = ((game.rosters[terms.side(seat, number)], played[seat].move_as_sent) for seat in SEATS)
    return [move for roster, move in sent if roster.get(move) is None]


def _mismatch(field: str, message: str) -> Finding:
    return Finding("result-mismatch", "error", message, (), f"match.{field}")


def _early_endings(match: ClaimedMatch | MatchView) -> list[Result]:
    """The results that a deadline, a resignation or the host could have given."""
    aborted = [Result("void", "aborted")] if match.host else []
    locked = match.seats.a.committed and match.seats.b.committed
    acted = [seat for seat in SEATS if (match.seats[seat].revealed if locked else match.seats[seat].committed)]
    if len(acted) == len(SEATS):
        return []
    if match.round > 1 or locked:
        timeout = Result(acted[0] if acted else "void", "timeout")
        return [timeout, Result("a", "resigned"), Result("b", "resigned"), *aborted]
    if match.no_show != "forfeit":
        return [Result("void", "expired"), Result("void", "cancelled"), *aborted]
    # Either seat may have resigned. The deadline gives a walkover too, unless neither had committed.
    expired = [] if acted else [Result("void", "expired")]
    return [Result("a", "walkover"), Result("b", "walkover"), *expired, *aborted]
