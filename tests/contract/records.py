"""Redis's contents as readable JSON, and back again at any later time."""

import json
import re

# Any number this close to the time of the copy is taken for a time, in milliseconds or microseconds.
YEAR_MS = 365 * 24 * 3600 * 1000


def copy_of(redis):
    readers = {
        b"string": lambda key: _readable(redis.get(key)),
        b"hash": lambda key: {field.decode(): _readable(value) for field, value in sorted(redis.hgetall(key).items())},
        b"zset": lambda key: {name.decode(): int(score) for name, score in redis.zrange(key, 0, -1, withscores=True)},
        b"stream": lambda key: {
            entry.decode(): {field.decode(): _readable(value) for field, value in fields.items()}
            for entry, fields in redis.xrange(key)
        },
    }
    keys = {
        key.decode(): {
            "type": redis.type(key).decode(),
            "expires_at": max(0, redis.pexpiretime(key)),
            "value": readers[redis.type(key)](key),
        }
        for key in sorted(redis.keys())
    }
    return {"time": _now(redis), "keys": keys}


def restore(redis, copy):
    """Load the copy as if it had been made just now."""
    for key, entry in _shifted(copy["keys"], copy["time"], _now(redis) - copy["time"]).items():
        if key.startswith("rpsls:match:") and "result" in entry["value"]["match"]:
            # The id of a rematch follows from when its parent finished.
            entry["value"]["match"]["since"] = copy["keys"][key]["value"]["match"]["since"]
        if entry["type"] == "string":
            redis.set(key, _stored(entry["value"]))
        elif entry["type"] == "hash":
            redis.hset(key, mapping={field: _stored(value) for field, value in entry["value"].items()})
        elif entry["type"] == "stream":
            for entry_id, fields in entry["value"].items():
                redis.xadd(key, {field: _stored(value) for field, value in fields.items()}, entry_id)
        else:
            redis.zadd(key, entry["value"])
        if entry["expires_at"]:
            redis.pexpireat(key, entry["expires_at"])


def _readable(stored):
    text = stored.decode()
    return json.loads(text) if text.startswith("{") or (text.isdigit() and len(text) < 20) else text


def _stored(value):
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _shifted(keys, then, by):
    def shift(found):
        number, scale = int(found[0]), 10 ** (len(found[0]) - 13)
        return str(number + scale * by) if abs(number - scale * then) < scale * YEAR_MS else found[0]

    return json.loads(re.sub(r"\b(\d{13}|\d{16})\b", shift, json.dumps(keys)))


def _now(redis):
    seconds, microseconds = redis.time()
    return 1000 * seconds + microseconds // 1000
