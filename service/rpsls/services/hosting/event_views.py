"""Stored events as a host sees them, filled in from the matches and tournaments that they refer to."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from rpsls.match.view import MatchView
from rpsls.services.play.receipts import Receipts
from rpsls.store.hosting.stored_events import AboutMatch, AboutTournament, StoredEvent
from rpsls.store.matches.codec import decode_match
from rpsls.store.matches.records import MatchStore
from rpsls.store.tournaments.records import TournamentStore, UnknownTournament
from rpsls.tournament.events import Event


class Shown(NamedTuple):
    event: Event
    webhook: str | None


class EventViews:
    def __init__(self, matches: MatchStore, tournaments: TournamentStore, receipts: Receipts) -> None:
        self._matches, self._tournaments, self._receipts = matches, tournaments, receipts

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
                yield event_id, Shown(replace(event.event, id=event_id), None)

    async def _of_match(self, event_id: str, event: AboutMatch, record: bytes) -> Shown | None:
        match = decode_match(event.match_id, record, earlier=event.progress)
        if not match.hosting or match.hosting.created != event.created or not (event.progress or match.result):
            return None
        view = MatchView.of(match, event.time)
        receipt = await self._receipts.attached(view, event.receipt) if event.receipt else None
        return Shown(Event(event_id, event.event_type, view, None, receipt), match.hosting.webhook)

    async def _of_tournament(self, event_id: str, event: AboutTournament) -> Shown | None:
        with suppress(UnknownTournament):
            stored = await self._tournaments.read(event.tournament_id)
            if stored.tournament.incarnation == event.incarnation:
                return Shown(
                    Event(event_id, event.event_type, None, stored.view, None), stored.tournament.plan.hosting.webhook
                )
        return None
