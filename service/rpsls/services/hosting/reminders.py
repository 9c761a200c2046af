"""Making sure that a job looks at a hosted match after each change that matters to its host, and at its deadline.

A match and the schedule can be on different Redis primaries, so no script can write both. A reminder is therefore set
before the write, and falls due only once the write has been saved or never can be. After the write it is brought
forward, which is all that a server that dies leaves undone.
"""

import asyncio
from contextlib import suppress
from secrets import token_hex

from rpsls.match.state import Match
from rpsls.problems import TryLater
from rpsls.store.hosting.match_lists import MatchLists
from rpsls.store.runtime.schedules import LEASE_SECONDS, Schedule

WRITE_MS = 5000
"""A write must be saved within this time of its reminder being set."""


class Reminders:
    """A reminder's name starts with its match's id."""

    def __init__(self, schedule: Schedule, match_lists: MatchLists) -> None:
        self.schedule, self._lists = schedule, match_lists

    async def before_write(self, match: Match) -> str:
        reminder = f"{match.id} {token_hex(4)}"
        await self.schedule.add(reminder, 2 * WRITE_MS / 1000)
        return reminder

    async def after_write(self, reminder: str, old: Match | None, new: Match) -> None:
        steps = [self.schedule.add(reminder, replacing=deadline_reminder(old) if old else "")]
        if new.result or not old:
            # The job lists the match too, but the host may ask first.
            steps.append(self.list_for_host(new))
        with suppress(TryLater):
            await asyncio.gather(*steps)

    async def list_for_host(self, match: Match, until: int | None = None) -> None:
        await self._lists.put(match, until)

    async def unsettled(self) -> list[str]:
        """The ids of some matches, among which is any that has been saved and is not yet listed."""
        reminders = await self.schedule.upcoming(max(2 * WRITE_MS / 1000, LEASE_SECONDS))
        return [reminder.partition(" ")[0] for reminder in reminders]


def deadline_reminder(match: Match) -> str:
    """Each phase has its own, so news of an earlier phase cannot displace it."""
    return f"{match.id} {match.since} {match.deadline}"
