"""A tournament's invite, its players' tokens and its matches' ids.

Every entrant may know the invite, and none knows the nonce. Redis holds the nonce, and never the invite. A token needs
both, so only a server that is sent the invite or the host's key can work one out.
"""

from rpsls.match.credentials import HostKey, digest


def invite(key: HostKey, tournament_id: str) -> str:
    return key.derive(f"tournament-invite:{tournament_id}")


def token(invite: str, nonce: str, player: str) -> str:
    return digest(f"tournament-token:{invite}:{nonce}:{player}")


def guest(request_key: str, tournament_id: str) -> str:
    """The `player` of somebody who joins by the invite. A repeat of their request names the same one."""
    return f"guest-{digest(f'tournament-guest:{request_key}:{tournament_id}')[:16]}"


def match_id(nonce: str, stage: int, a: str, b: str, attempt: int) -> str:
    """Every server gives a pairing's match the same id, so making it twice makes one match."""
    return digest(f"tournament-match:{nonce}:{stage}:{a}/{b}:{attempt}")
