"""Bugs for the checker to catch. Each function plants one in the server that calls it."""

import asyncio
import logging
from hashlib import sha1
from secrets import token_hex

from msgspec.structs import replace

from rpsls.jobs.webhooks import Webhooks
from rpsls.match.state import Match
from rpsls.match.view import SeatView
from rpsls.services.hosting import events
from rpsls.services.hosting import matches as hosts
from rpsls.services.hosting.events import HostEvents
from rpsls.services.runtime.memory import MemoryShares
from rpsls.store.hosting.pools import Pool
from rpsls.store.matches.records import SWAP, MatchStore


def write_without_comparing():
    comparison = "(record and redis.sha1hex(record) or '') ~= old"
    assert comparison in SWAP.source
    SWAP.source = SWAP.source.replace(comparison, "false")
    SWAP.sha = sha1(SWAP.source.encode()).hexdigest()


def resign_after_the_end():
    resign = Match.resign
    Match.resign = lambda match, token, moment: (
        match if match.seats[match.seat_of(token)].resigned else resign(replace(match, result=None), token, moment)
    )


def show_the_first_reveal():
    view = SeatView.of
    SeatView.of = lambda match, seat: replace(view(match, seat), name=getattr(match.seats[seat].reveal, "move", None))


def show_the_first_commitment():
    view = SeatView.of
    SeatView.of = lambda match, seat: replace(view(match, seat), commitment=match.seats[seat].commitment)


def give_no_time_back():
    at = Match.at
    Match.at = lambda match, now, outages=(): at(match, now)


def record_every_round_as_a_draw():
    """The match goes on as it should, and only its transcript is spoiled."""
    opening = Match.opening

    def spoiled(match, seat, reveal, moment):
        match = opening(match, seat, reveal, moment)
        if played := match.last_round:
            return replace(match, last_round=replace(played, outcome="draw"))
        return match

    Match.opening = spoiled


def announce_an_ending_twice():
    publish = HostEvents.publish

    async def twice(self, hosting, name, *rest):
        await publish(self, hosting, f"{name}-again", *rest)
        return await publish(self, hosting, name, *rest)

    HostEvents.publish = twice


def announce_nothing():
    HostEvents.announce = lambda *_: asyncio.sleep(0)


def count_each_round_twice():
    counts_of = events.counts_of
    events.counts_of = lambda match, rounds: counts_of(match, 2 * list(rounds))


def post_no_webhook():
    Webhooks.deliver = lambda *_: asyncio.sleep(0)


def take_each_tap_for_a_new_player():
    enter = Pool.enter
    Pool.enter = lambda pool, who, *rest, **options: enter(pool, who._replace(player=token_hex(8)), *rest, **options)


def show_any_host_any_match():
    hosts._require_host = lambda *_: None


def share_no_memory():
    MemoryShares.require_room = lambda *_: asyncio.sleep(0)


def log_each_token():
    seat_of = Match.seat_of
    Match.seat_of = lambda match, token: (
        logging.getLogger("rpsls").error("A move by %s", token) or seat_of(match, token)
    )


def crash_on_a_transcript():
    MatchStore.rounds = None
