"""The secrets that sign webhooks, for hosts whose keys the server sees only in their requests."""

from rpsls.match.terms import DAY
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

# A match under way reads its host's secret in every phase, and the longest phase is a week.
SPARE_SECONDS = 30 * DAY

READ = Script("hosting/webhook_secret", when_full=True)
PUT = Script("hosting/webhook_secret", when_full=False)


class WebhookSecrets:
    def __init__(self, database: Database, keep_seconds: int) -> None:
        self._database, self._keep_seconds = database, keep_seconds + SPARE_SECONDS

    async def read(self, host: str) -> str | None:
        """Reading a secret renews it."""
        secret: bytes | None = await self._database.run(READ, _keys(host), self._keep_seconds)
        return secret.decode() if secret else None

    async def put(self, host: str, secret: str) -> None:
        await self._database.run(PUT, _keys(host), self._keep_seconds, secret)


def _keys(host: str) -> tuple[str]:
    return (f"{key('host', host)}:webhook-secret",)
