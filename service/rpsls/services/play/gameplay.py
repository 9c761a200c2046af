"""Playing a match, and watching it."""

from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractContextManager, suppress
from secrets import token_hex

from msgspec import Struct

from rpsls.match.commitment import Reveal, Salt
from rpsls.match.replies import Seated
from rpsls.match.state import Match, Moment
from rpsls.match.terms import Status
from rpsls.match.transcript import Transcript
from rpsls.match.view import MatchView
from rpsls.rules.game import TypedMove
from rpsls.services.play.matches import PAUSED_RETRY_SECONDS, Matches, Transition
from rpsls.services.play.receipts import Receipts
from rpsls.services.rule_sets.library import RuleSets
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.long_poll import hold
from rpsls.services.runtime.memory import MemoryShares, OverShare, round_size
from rpsls.services.runtime.wait_limits import TooManyWatchers, WaitLimits
from rpsls.store.matches.records import UnknownMatch
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.redis.subscriptions import Subscriptions

KEEP_ALIVE_SECONDS = 15


class MoveRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """A move for the server to hold. Give `salt` to open a commitment that you sent, or to choose your own."""

    move: TypedMove
    salt: Salt | None = None


class Gameplay:
    def __init__(
        self,
        matches: Matches,
        rule_sets: RuleSets,
        receipts: Receipts,
        subscriptions: Subscriptions,
        limits: WaitLimits,
        memory: MemoryShares,
    ) -> None:
        self._matches, self._rule_sets, self._receipts = matches, rule_sets, receipts
        self._subscriptions, self._limits, self._memory = subscriptions, limits, memory

    async def commit(
        self, match_id: str, n: int, token: str, commitment: str, wait: float, caller: Caller
    ) -> MatchView:
        def commit(match: Match, moment: Moment) -> Match:
            return match.commit(token, n, commitment, moment)

        return await self._write(match_id, n, token, await self._charged(commit, caller), ("committing",), wait, caller)

    async def reveal(self, match_id: str, n: int, token: str, reveal: Reveal, wait: float, caller: Caller) -> MatchView:
        def open_commitment(match: Match, moment: Moment) -> Match:
            return match.reveal(token, n, reveal, moment)

        return await self._write(match_id, n, token, open_commitment, ("committing", "revealing"), wait, caller)

    async def move(
        self, match_id: str, n: int, token: str, move: MoveRequest, wait: float, caller: Caller
    ) -> MatchView:
        def play(match: Match, moment: Moment) -> Match:
            return match.move(token, n, move.move, move.salt, token_hex(16), moment)

        charged = await self._charged(play, caller)
        return await self._write(match_id, n, token, charged, ("committing", "revealing"), wait, caller)

    async def resign(self, match_id: str, token: str) -> MatchView:
        return (await self._matches.update(match_id, lambda match, moment: match.resign(token, moment))).view()

    async def seat(self, match_id: str, token: str) -> Seated:
        seen = await self._matches.get(match_id)
        return Seated(seen.view(), seen.match.seat_of(token), token)

    async def get(self, match_id: str, token: str, after: int | None, wait: float, caller: Caller) -> MatchView:
        if not wait:
            return (await self._matches.get(match_id)).view()
        with self._matches.subscribe(match_id) as subscription:
            seen = await self._matches.get(match_id)
            wanted = _newer_than(seen.match.version if after is None else after)
            if not wanted(seen):
                with self._place(seen.match, token, caller):
                    seen = await hold(subscription, wanted, wait, caller) or await self._matches.get(match_id)
            return seen.view()

    async def follow(
        self, match_id: str, token: str, last_version: int | None, caller: Caller
    ) -> AsyncGenerator[MatchView | None, None]:
        """The match now and after each change, with None after each quiet spell."""
        with self._matches.subscribe(match_id) as subscription:
            seen = await self._matches.get(match_id)
            if seen.match.result and last_version is not None and last_version >= seen.match.version:
                return
            with self._place(seen.match, token, caller), suppress(UnknownMatch):
                yield seen.view()
                while not seen.match.result and not self._subscriptions.draining:
                    # A browser's EventSource gives up for good on a 503, so a stream stays open through an outage.
                    wanted = _newer_than(seen.match.version)
                    news = await subscription.until(wanted, KEEP_ALIVE_SECONDS, through_outages=True)
                    seen = news or seen
                    yield news.view() if news else None

    async def transcript(self, match_id: str, token: str, caller: Caller) -> Transcript:
        seen = await self._matches.get(match_id)
        game = await self._rule_sets.in_play(seen.match.rule_set_id)
        # A player who is catching up has a line of their own, even at an address that a crowd shares.
        rounds = await self._matches.rounds(seen.match, token if seen.match.find_seat(token) else caller.id)
        receipt = await self._receipts.of(seen, rounds) if seen.match.result else None
        return Transcript(seen.view(), game.rule_set, rounds, receipt)

    async def _charged(self, commit: Transition, caller: Caller) -> Transition:
        """The first player to commit in a round pays for its memory.

        The second is never refused, so a client that has used its share cannot be made to lose on time by a player.
        """
        if not self._memory.enforced:
            return commit
        may_open = await self._memory.may_open_rounds(caller.network)

        def charged(match: Match, moment: Moment) -> Match:
            new = commit(match, moment)
            is_first = not (match.seats.a.commitment or (match.seats.b.commitment and not match.bot))
            if is_first and match.round > 1 and new is not match:
                if not may_open:
                    raise OverShare(PAUSED_RETRY_SECONDS)
                self._memory.charge(caller.network, round_size(match))
            return new

        return charged

    async def _write(
        self,
        match_id: str,
        n: int,
        token: str,
        transition: Transition,
        hold_while: tuple[Status, ...],
        wait: float,
        caller: Caller,
    ) -> MatchView:
        if not wait:
            return (await self._matches.update(match_id, transition, n)).view()

        def is_over(seen: Snapshot) -> bool:
            return seen.match.round != n or seen.match.status not in hold_while

        with self._matches.subscribe(match_id) as subscription:
            seen = await self._matches.update(match_id, transition, n)
            if not is_over(seen):
                # The write is saved, so a seat that has too many requests open gets its reply early, and no error.
                with suppress(TooManyWatchers), self._place(seen.match, token, caller):
                    seen = await hold(subscription, is_over, wait, caller) or await self._matches.get(match_id)
            return seen.view()

    def _place(self, match: Match, token: str, caller: Caller) -> AbstractContextManager[None]:
        seat = match.find_seat(token)
        return self._limits.place(caller.id, seat and (match.id, seat))


def _newer_than(version: int) -> Callable[[Snapshot], bool]:
    return lambda seen: seen.match.version > version or seen.match.result is not None
