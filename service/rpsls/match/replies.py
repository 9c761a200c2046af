"""A match together with the secrets that act in it, as the service hands them out."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.match.seats import BySeat, Seat
from rpsls.match.view import MatchView


class Seated(Struct, frozen=True):
    """A seat in a match, and the secret that acts for it."""

    match: MatchView
    seat: Seat
    token: str


class Opened(Seated, frozen=True):
    """The creator's seat. `invite` takes seat b once, and is null in a quick match or against a bot."""

    invite: str | None


class HostIdentity(Struct, frozen=True):
    """A host's public id, which is `host` in its matches and `aud` in their receipts."""

    id: str
    webhook_secret: Annotated[str, Meta(description="For Standard Webhooks. Each key has its own.")]


class Tokens(BySeat[str | None], frozen=True):
    """Each seat's token. It is null for a bot, and if the key that made the match has been removed."""


class HostedMatch(Struct, frozen=True):
    """A match as its host sees it."""

    match: MatchView
    tokens: Tokens


class HostedMatches(Struct, frozen=True):
    """Some of a host's matches, newest first."""

    matches: list[HostedMatch]
    next: Annotated[str, Meta(description="The `cursor` of the next page, and null on the last.")] | None


class Placement(Struct, frozen=True):
    """The match that a pool has given a player. All are null until it has."""

    match: MatchView | None
    seat: Seat | None
    token: str | None
