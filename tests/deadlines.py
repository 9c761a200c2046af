"""Making a deadline pass without a race: play at leisure under a long turn, and then bring its end forward."""

from msgspec.structs import replace

from rpsls.store.matches.codec import decode_match, encode_match
from tests.processes import Redis


def hasten(backend, match_id, seconds=0):
    """Moves the saved deadline to this many seconds from now, and gives it in seconds since the epoch.

    `backend` is a `Redis` or a topology. No server is told, so a request that is already held sleeps on.
    """
    key = f"rpsls:match:{{{match_id}}}"
    client = (backend if isinstance(backend, Redis) else backend.primary_of(key)).client
    whole, micro = client.time()
    deadline = 1000 * whole + micro // 1000 + int(1000 * seconds)
    # An earlier stall of a second counts as an outage, and would be given back unless the phase began after it.
    changes = {"deadline": deadline} if seconds > 0 else {"since": deadline, "deadline": deadline}

    def move(transaction):
        record, delay = transaction.hmget(key, "match", "delay")
        match = decode_match(match_id, record, int(delay or 0))
        transaction.multi()
        transaction.hset(key, "match", encode_match(replace(match, **changes)))
        transaction.hdel(key, "delay")

    client.transaction(move, key)
    return deadline / 1000
