"""What a host, which runs matches for others, adds to a match."""

from typing import Literal

from msgspec import Struct

NoShow = Literal["forfeit", "void"]
MatchEvent = Literal["match.started", "round.finished", "match.finished"]


class Hosting(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    host: str
    """The host's public id."""
    metadata: tuple[tuple[str, str], ...] = ()
    no_show: NoShow = "forfeit"
    rematch: bool = False
    notify: tuple[MatchEvent, ...] = ("match.finished",)
    webhook: str | None = None
    """It may hold a secret, so it is never shown or logged."""
    tournament: str | None = None
    pool: str | None = None
    """The pool that paired its players, whose places end when the match expires."""
    created: int = 0
    """Orders the host's matches, and tells this one from an expired one that had the same id."""
    tokens_of: str | None = None
    """What the tokens derive from, if not the match's id: a nonce, which a rematch and a tournament hand down."""
    api_key: str | None = None
    """The digest of the API key that rematches rest on, or empty if none was sent. None if it was not recorded."""
