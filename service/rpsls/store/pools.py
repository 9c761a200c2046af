"""Quick match. A pool only suggests a match: the seat itself is won by the match's own compare-and-set."""

from contextlib import suppress

from rpsls.match.credentials import Applicant, digest
from rpsls.match.refusals import SeatTaken, WrongPhase
from rpsls.store.database import Database
from rpsls.store.matches import Matches, UnknownMatch
from rpsls.store.scripts import Script, key
from rpsls.store.snapshot import Snapshot

ASSIGN = Script("pool", when_full=True)


async def pair(database: Database, matches: Matches, pool: str, applicant: Applicant, own: Snapshot) -> Snapshot:
    """Seat the applicant in the oldest match that waits, or else list their own.

    If they join another, their own is never shown to anybody. It stays to recognise their idempotency key.
    """
    match, terms = own.match, own.match.terms
    alike = f"{match.rule_set_id} {terms.best_of} {terms.turn_seconds} {terms.start_seconds} {terms.max_rounds}"
    waiting = key("pool", digest(f"{alike} {pool}"))
    keys, keep_ms = (waiting, f"{waiting}:{match.id}"), 1000 * (terms.start_seconds + match.keep_seconds)

    gone = ""
    while (given := (await database.run(ASSIGN, keys, match.id, gone, 0, keep_ms)).decode()) != match.id:
        with suppress(SeatTaken, WrongPhase, UnknownMatch):
            seen = await matches.update(given, lambda match, moment: match.join(applicant, None, moment))
            await database.run(ASSIGN, keys, match.id, given, 1, keep_ms)
            return seen
        gone = given
    return own
