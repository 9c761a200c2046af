"""Looking through all of Redis for some text."""

import re
from base64 import urlsafe_b64decode

BASE64 = re.compile(rb"[A-Za-z0-9_-]{20,}")


def traces(nodes, *texts):
    """The keys that have any of these texts in their name or their value, plainly or in base64, as a receipt would.

    Values are read whole and not dumped, since a dump is compressed. A packed record holds its texts as they are.
    """
    found = set()
    for client in (node.client for node in nodes):
        for key in client.scan_iter(count=1000):
            plain = b" ".join([key, *_parts(_value(client, key))])
            decoded = (urlsafe_b64decode(run + b"A" * (-len(run) % 4)) for run in BASE64.findall(plain))
            content = b" ".join([plain, *decoded])
            if any(text.encode() in content for text in texts):
                found.add(key.decode())
    return found


def _value(client, key):
    readers = {
        b"none": lambda _: b"",
        b"string": client.get,
        b"hash": client.hgetall,
        b"set": client.smembers,
        b"zset": lambda key: client.zrange(key, 0, -1),
        b"stream": client.xrange,
    }
    return readers[client.type(key)](key) or b""


def _parts(value):
    if isinstance(value, bytes):
        return [value]
    return [part for each in (value.items() if isinstance(value, dict) else value) for part in _parts(each)]
