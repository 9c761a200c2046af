"""What happens with nobody asking. Every server process runs these, and they share the work through Redis."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from rpsls.jobs.deadlines import follow_up
from rpsls.jobs.runner import Runner
from rpsls.jobs.webhooks import Webhooks
from rpsls.services.container import Services


@asynccontextmanager
async def running(services: Services) -> AsyncIterator[None]:
    # httpx would log each webhook's URL, which may hold a secret.
    logging.getLogger("httpx").setLevel(logging.WARNING)
    webhooks = Webhooks(services.events, services.hosting_policy, services.hosts)
    try:
        async with services.health.supervising(
            deadlines=Runner(services.reminders.schedule, partial(follow_up, services), at_once=100).keep_running,
            tournaments=Runner(
                services.tournament_writer.schedule, services.tournament_writer.follow_up, at_once=50
            ).keep_running,
            erasures=Runner(services.erasures.schedule, services.erasures.finish, at_once=50).keep_running,
            webhooks=Runner(services.events.deliveries, webhooks.deliver, at_once=webhooks.at_once).keep_running,
        ):
            yield
    finally:
        await webhooks.close()
