"""What a client need not take the server's word for. Rounds and results are checked as a transcript's are."""

import re
from collections.abc import Mapping

from rpsls.client.core.saved import Agreement
from rpsls.client.errors import insist, unverified
from rpsls.match.rounds import Round
from rpsls.match.scoring import REASONS, Scoreline
from rpsls.match.terms import Terms
from rpsls.match.verification import round_findings, scoreline_findings
from rpsls.match.view import MatchView
from rpsls.problems import Problem
from rpsls.rules.document import UNIT
from rpsls.rules.game import Game


def is_hash(text: str | None) -> bool:
    return bool(text and re.fullmatch("[0-9a-f]{64}", text))


def check_seating(asked: Mapping[str, object], match: MatchView) -> None:
    """The match has whichever terms were asked for."""
    for term in (*Agreement.__struct_fields__, "rematch_of"):
        wanted, given = asked.get(term), getattr(match, term)
        # `first_to` comes back with six decimals.
        close = isinstance(wanted, float) and isinstance(given, float) and abs(wanted - given) < 1 / UNIT
        insist(close or wanted in (None, given), f"The match has another {term}")
    insist(is_hash(match.rule_set_id), "The match's rules are not named by their hash")


def check_terms(agreement: Agreement, game: Game) -> Terms:
    try:
        terms = Terms.of(agreement)
        terms.require_playable(game)
    except Problem as problem:
        raise unverified(f"The match's terms are not valid: {problem.detail}") from None
    return terms


def check_round(agreement: Agreement, game: Game, played: Round) -> None:
    terms = check_terms(agreement, game)
    if finding := next(round_findings(agreement.id, agreement.rule_set_id, game, terms, played.round, played), None):
        raise unverified(finding.message)


def check_scoreline(match: MatchView, game: Game, terms: Terms, scoreline: Scoreline) -> None:
    """The scores, totals, sides, round and result, given the scoreline that the seat has counted."""
    # A later server may have more reasons for a match to end early.
    new_reason = bool(match.result and match.result.reason not in REASONS)
    if finding := next(scoreline_findings(match, game, terms, scoreline, any_early_ending=new_reason), None):
        raise unverified(finding.message)
