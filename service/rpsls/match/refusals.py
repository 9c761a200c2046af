"""The ways in which a match says no."""

from rpsls.problems import Problem


class WrongToken(Problem):
    """The token is missing, or is not one of this match's."""

    status = 401
    code = "wrong-token"


class WrongInvite(Problem):
    """The invite is not this match's."""

    status = 403
    code = "wrong-invite"


class SeatTaken(Problem):
    """Somebody else has joined."""

    status = 409
    code = "seat-taken"


class AlreadyCommitted(Problem):
    """The seat has another commitment for this round."""

    status = 409
    code = "already-committed"


class WrongPhase(Problem):
    """The match is not in the round and phase for this."""

    status = 409
    code = "wrong-phase"


class RematchNotAllowed(Problem):
    """The match's host does not allow a rematch."""

    status = 409
    code = "rematch-not-allowed"


class CommitmentMismatch(Problem):
    """The move and salt do not open the seat's commitment."""

    status = 422
    code = "commitment-mismatch"


class IdempotencyMismatch(Problem):
    """The idempotency key was used with another body."""

    status = 422
    code = "idempotency-mismatch"


class InvalidTerms(Problem):
    """The terms do not make a match."""

    status = 422
    code = "invalid-terms"


class WeightedRuleSet(Problem):
    """A match of best_of counts rounds, so its rules must all weigh the same."""

    status = 422
    code = "weighted-rule-set"
