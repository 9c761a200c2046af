"""Stored events as a host sees them, filled in from the matches and tournaments that they refer to."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from rpsls.match.scoring import Scoreline
from rpsls.match.seats import BySeat
from rpsls.match.view import MatchView, Seats
from rpsls.rules.document import UNIT
from rpsls.services.play.receipts import Receipts
from rpsls.services.rule_sets.library import RuleSets, UnknownRuleSet
from rpsls.store.hosting.stored_events import AboutMatch, AboutTournament, StoredEvent
from rpsls.store.matches.codec import decode_match, lacks_totals, with_totals
from rpsls.store.matches.records import MatchStore
from rpsls.store.tournaments.records import TournamentStore, UnknownTournament
from rpsls.tournament.events import Event


class Shown(NamedTuple):
    event: Event
    webhook: str | None


class EventViews:
    def __init__(
        self, matches: MatchStore, tournaments: TournamentStore, rule_sets: RuleSets, receipts: Receipts
    ) -> None:
        self._matches, self._tournaments = matches, tournaments
        self._rule_sets, self._receipts = rule_sets, receipts

    async def of(self, events: Mapping[str, StoredEvent]) -> AsyncIterator[tuple[str, Shown | None]]:
        """Each event by its id, or None if what it refers to is gone."""
        records = await self._matches.records({each.match_id for each in events.values() if type(each) is AboutMatch})
        for event_id, event in events.items():
            if isinstance(event, AboutMatch):
                record = records.get(event.match_id)
                yield event_id, await self._of_match(event_id, event, record) if record else None
            elif isinstance(event, AboutTournament):
                yield event_id, await self._of_tournament(event_id, event)
            else:
                yield event_id, Shown(await self._of_copy(event_id, event.event), None)

    async def _of_match(self, event_id: str, event: AboutMatch, record: bytes) -> Shown | None:
        match = decode_match(event.match_id, record, earlier=event.progress)
        hosting = match.hosting
        if not hosting or hosting.created != event.created or not (event.progress or match.result):
            return None
        if lacks_totals(match):
            match = with_totals(match, await self._rule_sets.in_play(match.rule_set_id))
        view = MatchView.of(match, event.time)
        receipt = await self._receipts.attached(view, event.receipt) if event.receipt else None
        return Shown(Event(event_id, event.event_type, view, None, receipt), hosting.webhook)

    async def _of_copy(self, event_id: str, event: Event) -> Event:
        """Release 1.1.0 stored no totals or weights. The rules give them, unless their lease has ended."""
        view = event.match
        if view and view.last_round and (view.seats.a.score or view.seats.b.score):
            with suppress(UnknownRuleSet):
                game = await self._rule_sets.in_play(view.rule_set_id)
                a, b, last = view.seats.a, view.seats.b, view.last_round
                total = Scoreline.even(last.round, BySeat(a.score, b.score), game).total
                seats = Seats(replace(a, total=total.a / UNIT), replace(b, total=total.b / UNIT))
                weight = game.resolve(last.a.move, last.b.move).weight
                view = replace(view, seats=seats, last_round=replace(last, weight=weight))
        return replace(event, id=event_id, match=view)

    async def _of_tournament(self, event_id: str, event: AboutTournament) -> Shown | None:
        with suppress(UnknownTournament):
            stored = await self._tournaments.read(event.tournament_id)
            if stored.tournament.incarnation == event.incarnation:
                return Shown(
                    Event(event_id, event.event_type, None, stored.view, None), stored.tournament.plan.hosting.webhook
                )
        return None
