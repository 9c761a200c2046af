"""A host's matches: making them, finding them and ending them."""

import asyncio
from contextlib import suppress
from secrets import token_hex
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.match.credentials import Keyring, digest, fingerprint, with_digest
from rpsls.match.occupants import Bot, Occupant, Opponent
from rpsls.match.refusals import InvalidTerms
from rpsls.match.replies import HostedMatch, HostedMatches, Tokens
from rpsls.match.seats import Seat
from rpsls.match.state import Match, Moment
from rpsls.match.view import MatchView
from rpsls.services.hosting.hosts import key_for
from rpsls.services.hosting.policy import HostId, HostingPolicy, HostingRequest, Metadata
from rpsls.services.play.bots import Bots
from rpsls.services.play.lobby import Lobby, Script
from rpsls.services.play.matches import Matches
from rpsls.services.runtime.access import Access, Caller
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.services.runtime.memory import match_size
from rpsls.store.errors import StoreFull
from rpsls.store.hosting.match_lists import MatchLists
from rpsls.store.matches.records import UnknownMatch
from rpsls.store.matches.snapshot import Snapshot
from rpsls.text import Name, matching
from rpsls.tournament import credentials

MatchCursor = Annotated[str, matching("[0-9]{1,15}-[0-9a-f]{32}", "the `next` of an earlier reply")]
MatchLimit = Annotated[int, Meta(ge=1, le=100, description="The most matches to give.")]


class HostedPlayer(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A player, by the host's own id, and the name that is shown."""

    player: HostId
    name: Name | None = None

    def occupant(self, token: str, request: str | None = None) -> Occupant:
        return Occupant(self.name, digest(token), request, player=self.player)


class HostedMatchRequest(HostingRequest, frozen=True, kw_only=True):
    """A match's rules, terms and players. Give `b` or `opponent`."""

    a: HostedPlayer
    b: HostedPlayer | None = None
    opponent: Annotated[Opponent, Meta(description="Seat a bot as b.")] | None = None
    opponent_moves: Script | None = None
    metadata: Metadata | None = None


class HostMatches:
    def __init__(
        self, access: Access, policy: HostingPolicy, lobby: Lobby, bots: Bots, matches: Matches, lists: MatchLists
    ) -> None:
        self._access, self._policy, self._lobby, self._bots = access, policy, lobby, bots
        self._matches, self._lists = matches, lists
        self._pages = FairQueue("lists of matches", at_once=4, most_waiting=1000)

    async def create(
        self, keyring: Keyring, request: HostedMatchRequest, request_key: str | None, caller: Caller
    ) -> HostedMatch:
        bot = Bot.asked_for(request.opponent, request.opponent_moves)
        if not (rival := request.b or bot) or (request.b and bot):
            raise InvalidTerms("Give either b or opponent", "b")
        if request.b and request.b.player == request.a.player:
            raise InvalidTerms(f"{request.a.player} cannot sit in both seats", "b.player")
        terms, hosting = request.terms, await self._policy.hosting(keyring, request, caller, request.metadata)
        # A request's key gives the same id after its match has expired. The nonce keeps the old tokens out.
        nonce = token_hex(8)
        hosting = replace(hosting, tokens_of=nonce)
        await self._access.spend(caller, self._access.creates)
        setup = await self._lobby.set_up(request, terms, caller, hosting)
        await self._access.memory.take(caller.network, match_size(hosting, bot))
        await self._lobby.pay_for_stats(hosting, setup.rule_set_id, caller)
        if bot:
            await self._bots.prepare(bot, setup, caller)

        purpose = f"match:{request_key or token_hex(16)}"
        key = await key_for(keyring, purpose, self._matches.get, UnknownMatch)
        # A retry may send the same metadata in another order.
        ordered = replace(request, metadata=dict(sorted(hosting.metadata)))
        a = request.a.occupant(key.token(nonce, "a"), fingerprint(ordered, key.key))
        b = rival.occupant(key.token(nonce, "b")) if isinstance(rival, HostedPlayer) else rival
        return _hosted(keyring, await self._lobby.start(key.derive(purpose), setup, a, b))

    async def get(self, keyring: Keyring, match_id: str) -> HostedMatch:
        return _hosted(keyring, await self._matches.get(match_id))

    async def page(
        self,
        keyring: Keyring,
        player: str | None,
        finished: bool | None,
        cursor: str | None,
        limit: int,
        caller: Caller,
    ) -> HostedMatches:
        async def find(match_id: str) -> HostedMatch | None:
            with suppress(UnknownMatch):
                return await self.get(keyring, match_id)
            return None

        async with self._pages.turn(caller.id):
            ids, following = await self._lists.page(keyring.host, player, finished, cursor, limit)
            found = filter(None, await asyncio.gather(*map(find, ids)))
        # Reading a match can finish it, if its deadline has just passed.
        return HostedMatches([each for each in found if finished in (None, bool(each.match.result))], following)

    async def abort(self, keyring: Keyring, match_id: str, caller: Caller) -> MatchView:
        match = (await self._matches.get(match_id)).match
        _require_host(keyring, match)
        if match.hosting and match.hosting.tournament and not match.result:
            # Its pairing will play again. A full Redis makes no match for that, and must not prevent an abort.
            try:
                await self._access.spend(caller, self._access.creates, once_for=match_id)
            except StoreFull:
                pass
            else:
                await self._access.memory.take(caller.network, match_size(match.hosting))

        def abort(match: Match, moment: Moment) -> Match:
            _require_host(keyring, match)
            return match.abort(moment)

        return (await self._matches.update(match_id, abort)).view()


def _hosted(keyring: Keyring, seen: Snapshot) -> HostedMatch:
    _require_host(keyring, seen.match)
    return HostedMatch(seen.view(), Tokens(token_of(keyring, seen.match, "a"), token_of(keyring, seen.match, "b")))


def token_of(keyring: Keyring, match: Match, seat: Seat) -> str | None:
    """None for a bot, and if the key that made the match has been removed."""
    hosting, occupant = match.hosting, match.seats[seat]
    source = (hosting and hosting.tokens_of) or match.id
    if hosting and hosting.tournament and occupant.player:
        invites = credentials.possible_invites(keyring, hosting.tournament, source)
        tokens = (credentials.token(invite, source, occupant.player) for invite in invites)
    else:
        tokens = (key.token(source, seat) for key in keyring.keys)
    return with_digest(occupant.token_digest, tokens)


def _require_host(keyring: Keyring, match: Match) -> None:
    if not match.hosting or match.hosting.host != keyring.host:
        raise UnknownMatch
