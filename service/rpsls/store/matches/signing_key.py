"""The key that signs receipts where the operator has given none."""

from collections.abc import Callable

from rpsls.store.errors import StoreUnavailable
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

FORMAT = 1

SCRIPT = Script("matches/signing_key", when_full=True)
KEYS = (key("signing-key", "service"),)


async def signing_key(database: Database, make: Callable[[], bytes]) -> bytes:
    """The key in PEM. Of several servers that make one at once, all are given the first."""
    stored_format, pem = await database.run(SCRIPT, KEYS)
    if not stored_format:
        stored_format, pem = await database.run(SCRIPT, KEYS, FORMAT, make())
    if int(stored_format) > FORMAT:
        raise StoreUnavailable("A newer server wrote the signing key")
    return bytes(pem)
