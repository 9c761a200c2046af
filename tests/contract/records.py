"""Redis's contents as readable JSON, and back again at any later time."""

import json
import re
from hashlib import sha256

from msgspec import msgpack

DAY_MS = 24 * 3600 * 1000
# Any number this close to the time of the copy is taken for a time, in milliseconds or microseconds.
YEAR_MS = 365 * DAY_MS
# Places in a packed match, and in its progress.
PROGRESS, STATUS, SINCE = 5, 1, 3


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
        if key.startswith("rpsls:match:"):
            _keep_the_ending(entry["value"]["match"], copy["keys"][key]["value"]["match"])
        if key.startswith("rpsls:tournament:"):
            # The record's times have moved, and it is known by its digest.
            entry["value"]["digest"] = sha256(_stored(entry["value"]["tournament"]).encode()).hexdigest()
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


def _keep_the_ending(shifted, original):
    """A receipt, and the id of a rematch, follow from when the match finished."""
    if "result" in original:
        shifted["since"] = original["since"]
    elif "packed" in original and original["packed"][PROGRESS][STATUS] == "finished":
        shifted["packed"][PROGRESS][SINCE] = original["packed"][PROGRESS][SINCE]


def _readable(stored):
    if b"\x00" < stored[:1] < b" ":
        return {"format": stored[0], "packed": _in_hex(msgpack.decode(stored[1:]))}
    text = stored.decode()
    return json.loads(text) if text.startswith("{") or (text.isdigit() and len(text) < 20) else text


def _in_hex(value):
    if isinstance(value, bytes):
        return {"hex": value.hex()}
    return list(map(_in_hex, value)) if isinstance(value, list) else value


def _from_hex(value):
    if isinstance(value, dict):
        return bytes.fromhex(value["hex"])
    return list(map(_from_hex, value)) if isinstance(value, list) else value


def _stored(value):
    if isinstance(value, dict) and "packed" in value:
        return bytes([value["format"]]) + msgpack.encode(_from_hex(value["packed"]))
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _shifted(keys, then, by):
    def shift(found):
        number, scale = int(found[0]), 10 ** (len(found[0]) - 13)
        return str(number + scale * by) if abs(number - scale * then) < scale * YEAR_MS else found[0]

    def shift_day(found):
        return f"{found[1]}{int(found[2]) + (then + by) // DAY_MS - then // DAY_MS}"

    text = re.sub(r"\b(\d{13}|\d{16})\b", shift, json.dumps(keys))
    return json.loads(re.sub(r"(:stats:\w+:)(\d+)", shift_day, text))


def _now(redis):
    seconds, microseconds = redis.time()
    return 1000 * seconds + microseconds // 1000
