"""What can go wrong between a client and its match."""

from collections import Counter

from rpsls.store.redis.scripts import key


def losing_first_replies(answer):
    """Each request takes effect, and the first reply to it is lost."""
    seen = Counter()

    def lossy(request):
        reply = answer(request)
        seen[request.target] += 1
        return reply if seen[request.target] > 1 else None

    return lossy


def checkpoint(redis, player):
    """A function that puts the match back as it is now, as a failover to a replica that lags would."""
    name = key("match", player.seat("match")["id"])
    dump = redis.client.dump(name)
    return lambda: redis.client.restore(name, 60_000, dump, replace=True)
