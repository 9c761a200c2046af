"""What a client need not take the server's word for."""

import re

from rpsls.client.errors import insist
from rpsls.client.saved import Agreement, Request
from rpsls.match.commitment import commitment_to
from rpsls.match.rounds import Round
from rpsls.match.seats import SEATS, BySeat, Seat
from rpsls.match.terms import REASONS, Result, Terms
from rpsls.match.verification import early_endings
from rpsls.match.view import MatchView
from rpsls.rules.game import Game


def is_hash(text: str | None) -> bool:
    return bool(text and re.fullmatch("[0-9a-f]{64}", text))


def check_seating(request: Request, match: MatchView, seat: Seat) -> None:
    """The match is the one that was asked for. A preset's name means whatever the server says that it does."""
    asked = request.body | {"id": request.match_id}
    if not is_hash(asked.get("rule_set_id")):
        asked["rule_set_id"] = None
    for term in Agreement.__struct_fields__:
        insist(asked.get(term) in (None, getattr(match, term)), f"The match has another {term}")
    insist(is_hash(match.rule_set_id), "The match's rules are not named by their hash")
    insist(asked.get("pool") or seat == ("a" if request.match_id is None else "b"), "This is the wrong seat")


def check_round(match: MatchView, game: Game, played: Round) -> None:
    number = played.round
    for seat in SEATS:
        play = played[seat]
        hashed = commitment_to(match.id, match.rule_set_id, number, seat, play.salt, play.move_as_sent)
        # With a colon in the salt, one hashed text could be opened as two different moves.
        opens = ":" not in play.salt and hashed == play.commitment
        insist(opens, f"In round {number}, seat {seat}'s move and salt do not hash to its commitment")
        position = game.roster.get(play.move_as_sent)
        shown = position is not None and game.names[position] == play.move
        insist(shown, f"In round {number}, seat {seat} did not play the move shown")
    true = game.resolve(played.a.move, played.b.move)
    right = (played.outcome, played.text) == (true.outcome, true.text)
    insist(right, f'Round {number} should read "{true.text}", for "{true.outcome}"')


def check_standing(match: MatchView, score: BySeat[int]) -> None:
    """The score, round and result, given the score that the seat has counted."""
    rounds, result = match.last_round.round if match.last_round else 0, match.result
    terms = Terms(match.best_of, match.turn_seconds, match.start_seconds, match.max_rounds)
    earned = terms.result(rounds, score.a, score.b)
    insist(all(match.seats[seat].score == score[seat] for seat in SEATS), f"The score should be {score.a}-{score.b}")
    insist(match.round == rounds + (not earned), f"The match cannot be in round {match.round}")
    insist((match.status == "finished") == bool(result), "A match has a result exactly when it is finished")
    right = result == earned if earned else not result or _can_end_early(match, result)
    insist(right, "The result does not follow from the rounds")


def _can_end_early(match: MatchView, result: Result) -> bool:
    # A later server may have more reasons.
    return result in early_endings(match) or result.reason not in REASONS
