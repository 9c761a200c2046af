"""What a client need not take the server's word for. Rounds and results are checked as a transcript's are."""

import re
from collections.abc import Mapping

from rpsls.client.core.saved import Agreement
from rpsls.client.errors import insist, unverified
from rpsls.match.rounds import Round
from rpsls.match.seats import BySeat
from rpsls.match.terms import REASONS, Terms
from rpsls.match.verification import round_findings, standing_findings
from rpsls.match.view import MatchView
from rpsls.rules.game import Game


def is_hash(text: str | None) -> bool:
    return bool(text and re.fullmatch("[0-9a-f]{64}", text))


def check_seating(asked: Mapping[str, object], match: MatchView) -> None:
    """The match has whichever terms were asked for."""
    for term in (*Agreement.__struct_fields__, "rounds", "rematch_of"):
        insist(asked.get(term) in (None, getattr(match, term)), f"The match has another {term}")
    insist(is_hash(match.rule_set_id), "The match's rules are not named by their hash")


def check_round(match: Agreement | MatchView, game: Game, played: Round) -> None:
    if finding := next(round_findings(match.id, match.rule_set_id, game, played.round, played), None):
        raise unverified(finding.message)


def check_standing(match: MatchView, score: BySeat[int]) -> None:
    """The score, round and result, given the score that the seat has counted."""
    rounds = match.last_round.round if match.last_round else 0
    terms = Terms(match.best_of, match.turn_seconds, match.start_seconds, match.max_rounds)
    # A later server may have more reasons for a match to end early.
    new_reason = bool(match.result and match.result.reason not in REASONS)
    if finding := next(standing_findings(match, terms, rounds, score, any_early_ending=new_reason), None):
        raise unverified(finding.message)
