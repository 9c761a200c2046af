"""A tournament's invite and its players' tokens.

Every entrant may know the invite, and none knows the nonce. Redis holds the nonce, and never the invite. A token needs
both, so only a server that is sent the invite or the host's key can work one out.
"""

from collections.abc import Iterator

from rpsls.match.credentials import HostKey, Keyring, digest


def invite(key: HostKey, nonce: str) -> str:
    return key.derive(f"tournament-invite:{nonce}")


def possible_invites(keyring: Keyring, tournament_id: str, nonce: str) -> Iterator[str]:
    """One is the tournament's, unless its key has been removed. Release 1.1.0 derived invites from the id."""
    return (invite(key, source) for key in keyring.keys for source in (nonce, tournament_id))


def token(invite: str, nonce: str, player: str) -> str:
    return digest(f"tournament-token:{invite}:{nonce}:{player}")


def guest(request_key: str, tournament_id: str) -> str:
    """The `player` of somebody who joins by the invite. A repeat of their request names the same one."""
    return f"guest-{digest(f'tournament-guest:{request_key}:{tournament_id}')[:16]}"
