"""Who is a host: anybody with a key, or else those whom the operator lists."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec import ValidationError, convert

from rpsls.match.commitment import Salt
from rpsls.match.credentials import HostKey, Keyring, digest
from rpsls.match.hosting import Hosting
from rpsls.match.refusals import RematchNotAllowed
from rpsls.match.replies import HostIdentity
from rpsls.match.seats import Seat
from rpsls.problems import Problem
from rpsls.services.runtime.access import Access, Caller
from rpsls.services.runtime.memory import WEBHOOK_SECRET
from rpsls.settings import Settings, split
from rpsls.store.hosting.webhook_secrets import WebhookSecrets


class WrongHostKey(Problem):
    """The host's key is missing or malformed, or this server does not list it."""

    status = 401
    code = "wrong-host-key"


class Hosts:
    def __init__(self, settings: Settings, access: Access, secrets: WebhookSecrets) -> None:
        self._access, self._secrets, self._sends_webhooks = access, secrets, bool(settings.webhook_origins)
        self._api_keys = frozenset(map(digest, split(settings.api_keys)))
        self._listed = {host: tuple(map(HostKey, keys)) for host, keys in settings.host_keys().items()}
        self._by_digest = {
            digest(key.key): Keyring(host, keys, key) for host, keys in self._listed.items() for key in keys
        }

    def keyring(self, sent: str | None) -> Keyring:
        try:
            key = convert(sent, Salt)
        except ValidationError:
            detail = "Send a secret of 22 to 128 random characters of A-Z, a-z, 0-9, _ and - as X-Host-Key"
            raise WrongHostKey(detail, "X-Host-Key") from None
        if not self._listed:
            return Keyring.of(HostKey(key))
        if keyring := self._by_digest.get(digest(key)):
            return keyring
        raise WrongHostKey("This server takes only the host keys that its operator lists", "X-Host-Key")

    def is_removed(self, host: str) -> bool:
        return bool(self._listed) and host not in self._listed

    def require_rematches(self, hosting: Hosting, seat: Seat, token: str) -> None:
        """Players bring no key, so their rematches rest on the keys that made the first match."""
        if self.is_removed(hosting.host):
            raise RematchNotAllowed("This match's host has been removed from the server")
        # A rematch hands its tokens down, so those that a leaked key gave away would earn receipts for ever.
        keys, source = self._listed.get(hosting.host), hosting.tokens_of or ""
        if keys and digest(token) not in {digest(key.token(source, seat)) for key in keys}:
            raise RematchNotAllowed("This match was made with a host key that has been removed from the server")
        if self._api_keys and hosting.api_key is not None and hosting.api_key not in self._api_keys:
            raise RematchNotAllowed("This match was not made with an API key that the server still takes")

    async def identity(self, keyring: Keyring, caller: Caller) -> HostIdentity:
        """The secret is that of the key that was sent, so a leaked key never learns its successor's."""
        await self.prepare_webhooks(keyring, caller)
        return HostIdentity(keyring.host, keyring.sent.webhook_secret)

    async def prepare_webhooks(self, keyring: Keyring, caller: Caller) -> None:
        """Make sure that every server can sign this host's webhooks."""
        if self._sends_webhooks and not await self.webhook_secrets(keyring.host):
            await self._access.spend(caller, self._access.creates)
            await self._access.memory.take(caller.network, WEBHOOK_SECRET)
            await self._secrets.put(keyring.host, keyring.current.webhook_secret)

    async def webhook_secrets(self, host: str) -> list[str]:
        if self._listed:
            return [key.webhook_secret for key in self._listed.get(host, ())]
        return [secret] if (secret := await self._secrets.read(host)) else []


async def key_for(
    keyring: Keyring, purpose: str, read: Callable[[str], Awaitable[object]], missing: type[Problem]
) -> HostKey:
    """The key to make something under. A request that was first carried out under an older key keeps that one."""
    for key in keyring.keys[1:]:
        with suppress(missing):
            await read(key.derive(purpose))
            return key
    return keyring.current
