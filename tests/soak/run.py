"""One soak: a crowd plays while faults strike, and the report says which rules were broken."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from random import Random
from time import monotonic

from tests.soak.crowd import Crowd
from tests.soak.deployment import Deployment

WORD = re.compile(r"[\w-]{22,}")
HISTORIES_KEPT = 20


@dataclass
class Plan:
    topology: str = "standalone"
    matches: int = 100
    """It goes on past this many until each fault has struck."""
    seed: int = 1
    rate: float = 4
    """Parties that arrive each second, while fewer than six seconds' worth are playing."""
    calm_seconds: float = 1
    feed_seconds: float = 60
    """How long an ending may take to reach its feed."""
    faults: list | None = None
    bug: Callable | None = None
    """One of `planted`. Only a server on loopback, with the true clock, can have one."""
    servers: int = 3
    greedy: bool = True
    """Whether one more client takes all the memory that it can."""
    until: str | None = None
    """A rule whose first breach ends the soak at once."""
    maxmemory: int | None = None
    """Of each Redis node. By default, about ten times what the honest clients need."""


async def soak(plan, folder, network):
    crowd = Crowd(network.address, plan.seed, plan.feed_seconds, plan.greedy)
    maxmemory = plan.maxmemory or (16 << 20) + 30_000 * plan.matches
    settings = {"rate_limit": "on", "trusted_proxies": network.address, "webhook_origins": crowd.origin}
    with Deployment(folder, network, Random(plan.seed), wrong_clocks=not plan.bug) as site:
        await asyncio.to_thread(site.start, plan.topology, plan.servers, maxmemory, prepare=plan.bug, **settings)
        struck, began = Counter(dict.fromkeys(site.faults if plan.faults is None else plan.faults, 0)), monotonic()

        def is_over():
            return crowd.has_broken(plan.until) or (crowd.matches.total() >= plan.matches and all(struck.values()))

        async with crowd.using(site.servers):
            await asyncio.gather(_arrive(plan, crowd, is_over), _strike(plan, site, struck, is_over))
            if not crowd.has_broken(plan.until):
                await crowd.check_the_hosts()
    for server in site.servers:
        for violation in _log_violations(server, crowd.secrets):
            crowd.note(*violation)
    for number, (rule, finding, history) in enumerate(crowd.broken[:HISTORIES_KEPT]):
        lines = [f"{rule}: {finding}", *map(repr, sorted(history, key=lambda exchange: exchange.sent))]
        (folder / f"broken-{number}.txt").write_text("\n".join(lines))
    return {
        "seconds": round(monotonic() - began),
        "matches": dict(crowd.matches),
        "endings sent to webhooks": crowd.webhooks,
        "results": dict(sorted(crowd.results.items())),
        "replies": {str(status or "none"): number for status, number in crowd.statuses.items()},
        "replies to the greedy client": dict(crowd.greedy.replies),
        "faults": dict(struck),
        "broken": dict(Counter(rule for rule, _, _ in crowd.broken)),
        "examples": {rule: finding for rule, finding, _ in reversed(crowd.broken)},
    }


async def _arrive(plan, crowd, is_over):
    numbers, playing = count(), set()
    while not crowd.has_broken(plan.until) and (playing or not is_over()):
        if len(playing) < 6 * plan.rate + 20 and not is_over():
            playing.add(party := asyncio.create_task(crowd.party(next(numbers))))
            party.add_done_callback(playing.remove)
        await asyncio.sleep(1 / plan.rate)
    for party in playing:
        party.cancel()


async def _strike(plan, site, struck, is_over):
    while struck:
        for name in site.chance.sample(list(struck), len(struck)):
            await asyncio.sleep(plan.calm_seconds)
            if is_over():
                return
            with (site.folder / "faults.log").open("a") as log:
                print(f"{monotonic():.1f} {name}", file=log, flush=True)
                await asyncio.to_thread(site.strike, name)
                print(f"{monotonic():.1f} mended", file=log)
            struck[name] += 1


def _log_violations(server, secrets):
    for line in server.output().splitlines():
        if secrets.intersection(WORD.findall(line)):
            yield "secret logged", line
        if "traceback" in line.lower():
            yield "server error", line
