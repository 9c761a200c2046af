"""The checks that anyone can run on a transcript, and that a client runs on each match it is shown."""

from collections.abc import Iterator

from msgspec import Struct, json

from rpsls.match.commitment import commitment_to
from rpsls.match.receipt import NO_KEYS, BadReceipt, Claims, PublicKeys, UnknownKey, signed_claims
from rpsls.match.refusals import InvalidTerms
from rpsls.match.rounds import Round
from rpsls.match.seats import SEATS, BySeat
from rpsls.match.terms import MAX_BEST_OF, Result, Terms
from rpsls.match.transcript import ClaimedMatch, ClaimedRound, ClaimedTranscript
from rpsls.match.view import MatchView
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
        game = reviewed.game()
        if game.id != transcript.match.rule_set_id:
            findings.error("rule-set-mismatch", f"These rules have the id {game.id}", location="match.rule_set_id")
        if game.weighted:
            findings.error("weighted-rule-set", "No match is played with unequal weights", location="rule_set")
        for number, played in enumerate(transcript.rounds, 1):
            for finding in round_findings(transcript.match.id, transcript.match.rule_set_id, game, number, played):
                findings.add(finding)
    else:
        findings.error("invalid-rule-set", reviewed.findings[0].message, location="rule_set")
    _check_ending(transcript.match, transcript.rounds, findings)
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
    shown = Claims.of(transcript.match, transcript.rounds)
    for claim in Claims.__struct_fields__:
        if (value := getattr(signed, claim)) != getattr(shown, claim):
            message = f"The transcript disagrees with the receipt, where {claim} is {json.encode(value).decode()}"
            findings.error("receipt-mismatch", message, location=f"receipt.{claim}")
    return signed == shown


def round_findings(
    match_id: str, rule_set_id: str, game: Game, number: int, played: ClaimedRound | Round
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
    sent = played.a.move_as_sent, played.b.move_as_sent
    if unknown := [move for move in sent if game.roster.get(move) is None]:
        yield wrong("unknown-move", f"Round {number} has a move that is not in the rules", *unknown)
        return
    true = game.resolve(*sent)
    if (true.outcome, true.a, true.b, true.text) != (played.outcome, played.a.move, played.b.move, played.text):
        message = f'Round {number} should read "{true.text}", with the outcome "{true.outcome}"'
        yield wrong("round-mismatch", message, true.a, true.b)


def standing_findings(
    match: ClaimedMatch | MatchView, terms: Terms, rounds: int, score: BySeat[int], *, any_early_ending: bool = False
) -> Iterator[Finding]:
    """What is wrong with a match's score, round and result, after so many rounds that gave this score."""
    earned = terms.result(rounds, score.a, score.b)
    claimed = Result(match.result.outcome, match.result.reason) if match.result else None
    for seat in SEATS:
        if match.seats[seat].score != score[seat]:
            yield _mismatch(f"seats.{seat}.score", f"Seat {seat}'s score should be {score[seat]}")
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


def _check_ending(match: ClaimedMatch, rounds: list[ClaimedRound], findings: Findings) -> None:
    try:
        terms = _terms(match)
    except InvalidTerms as problem:
        findings.error(problem.code, problem.detail, location=f"match.{problem.field}")
        return

    score, earned = dict.fromkeys(("a", "b", "draw"), 0), None
    for number, played in enumerate(rounds, 1):
        if earned:
            findings.error("round-mismatch", f"The match was over before round {number}", (), f"rounds[{number - 1}]")
            return
        score[played.outcome] += 1
        earned = terms.result(number, score["a"], score["b"])

    for seat in SEATS:
        if earned and match.seats[seat].commitment != rounds[-1][seat].commitment:
            findings.add(
                _mismatch(f"seats.{seat}.commitment", f"This is not seat {seat}'s commitment in the last round")
            )
    if match.last_round != (rounds[-1] if rounds else None):
        findings.add(_mismatch("last_round", "This is not the last of the rounds"))
    for finding in standing_findings(match, terms, len(rounds), BySeat(score["a"], score["b"])):
        findings.add(finding)


def _mismatch(field: str, message: str) -> Finding:
    return Finding("result-mismatch", "error", message, (), f"match.{field}")


def _terms(match: ClaimedMatch) -> Terms:
    if not match.rounds:
        if match.best_of > MAX_BEST_OF:
            raise InvalidTerms(f"best_of is at most {MAX_BEST_OF}, unless the match has a number of rounds", "best_of")
        return Terms.agreed(match.best_of, max_rounds=match.max_rounds)
    if (match.best_of, match.max_rounds) != (2 * match.rounds + 1, match.rounds):
        needs = f"max_rounds {match.rounds} and best_of {2 * match.rounds + 1}"
        raise InvalidTerms(f"A match of {counted(match.rounds, 'round')} has {needs}", "rounds")
    return Terms.agreed(rounds=match.rounds)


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
