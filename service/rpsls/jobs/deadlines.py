"""Looking at a hosted match when a reminder falls due: enforce its deadline, tell its host, and set the next one."""

import asyncio

from rpsls.services.container import Services
from rpsls.services.hosting.reminders import deadline_reminder
from rpsls.store.matches.records import UnknownMatch


async def follow_up(services: Services, reminder: str) -> float | None:
    try:
        seen = await services.matches.get(reminder.partition(" ")[0])
    except UnknownMatch:
        return None
    match = seen.match
    if not match.hosting:
        return None
    await asyncio.gather(
        services.events.announce(seen, match.hosting),
        services.reminders.list_for_host(match),
        services.gauges.count(match, seen.now()),
    )
    if match.hosting.webhook and not match.result:
        await services.hosts.webhook_secrets(match.hosting.host)  # Renews them, for as long as the match goes on.
    if match.result and match.hosting.tournament:
        await services.tournament_writer.record(match, match.hosting.tournament)
    if match.result and match.hosting.pool:
        await services.pools.expire_places(match, match.hosting.host, match.hosting.pool, seen.now())
    if match.deadline is None:
        return None
    seconds = (match.deadline - seen.now()) / 1000
    if deadline_reminder(match) == reminder:
        return seconds
    await services.reminders.schedule.add(deadline_reminder(match), seconds)
    return None
