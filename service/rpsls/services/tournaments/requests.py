"""What hosts, players and spectators can ask of a tournament."""

from secrets import token_hex
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rpsls.match.credentials import Keyring, digest, fingerprint, with_digest
from rpsls.match.erasure import is_erased
from rpsls.match.refusals import InvalidTerms
from rpsls.match.terms import Seconds
from rpsls.services.hosting.hosts import key_for
from rpsls.services.hosting.matches import HostedPlayer
from rpsls.services.hosting.policy import HostingPolicy, HostingRequest, Metadata
from rpsls.services.play.lobby import JoinRequest, Lobby
from rpsls.services.rule_sets.library import RuleSets
from rpsls.services.runtime.access import Access, Caller
from rpsls.services.runtime.long_poll import Topics
from rpsls.services.runtime.memory import FOR_LATER, TOURNAMENT, match_size
from rpsls.services.tournaments.changes import TournamentWriter, topic
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.tournaments.records import StoredTournament, TournamentStore, UnknownTournament
from rpsls.text import Name
from rpsls.tournament import credentials
from rpsls.tournament.entrants import check_entries
from rpsls.tournament.stages import MAX_SWISS_STAGES, Format, RankBy, max_weight
from rpsls.tournament.state import Plan, Tournament
from rpsls.tournament.view import Entry, HostedTournament, TournamentSeat, TournamentView

# Everybody else waits for a player who does not come, so a tournament is less patient than a match.
START_SECONDS = 300

Players = Annotated[
    list[HostedPlayer],
    Meta(description="In seed order. At most 64 in a round robin, and else 256. Others can join until the start."),
]
SwissStages = Annotated[
    int, Meta(ge=1, le=MAX_SWISS_STAGES, description="For Swiss. Default: log2 of the players, rounded up.")
]


class TournamentRequest(HostingRequest, frozen=True, kw_only=True):
    """A tournament's format and players, and the rules and terms of all its matches."""

    name: Name | None = None
    format: Format
    players: Players | None = None
    stages: SwissStages | None = None
    rank_by: (
        Annotated[RankBy, Meta(description="A round robin may rank by rounds won less rounds lost, by weight.")] | None
    ) = None
    metadata: Metadata | None = None
    start_seconds: (
        Annotated[Seconds, Meta(description="The time to come to each match. Default: 300, or a longer turn.")] | None
    ) = None

    def check(self) -> None:
        if self.no_show == "void":
            raise InvalidTerms("In a tournament, a player who does not come always forfeits", "no_show")
        if self.rematch:
            raise InvalidTerms("A tournament's matches have no rematch", "rematch")
        if self.sides == "fixed":
            raise InvalidTerms("In a tournament the players always alternate sides", "sides")
        if self.stages and self.format != "swiss":
            raise InvalidTerms(f"Only Swiss takes stages: a {self.format} has as many as it needs", "stages")
        if self.rank_by == "rounds" and self.format != "round-robin":
            raise InvalidTerms("Only a round robin can be ranked by rounds", "rank_by")
        check_entries(self.format, [each.player for each in self.players or ()])


class Tournaments:
    def __init__(
        self,
        access: Access,
        policy: HostingPolicy,
        rule_sets: RuleSets,
        lobby: Lobby,
        store: TournamentStore,
        writer: TournamentWriter,
        topics: Topics,
    ) -> None:
        self._access, self._policy, self._rule_sets, self._lobby = access, policy, rule_sets, lobby
        self._store, self._writer, self._topics = store, writer, topics

    async def create(
        self, keyring: Keyring, request: TournamentRequest, request_key: str | None, caller: Caller
    ) -> HostedTournament:
        request.check()
        start_seconds = request.start_seconds or max(START_SECONDS, request.terms.turn_seconds)
        terms = replace(request, start_seconds=start_seconds).terms
        hosting = await self._policy.hosting(keyring, request, caller, request.metadata)
        await self._access.spend(caller, self._access.creates)
        setup = await self._lobby.set_up(request, terms, caller, seats_dealt=True)
        await self._access.memory.take(caller.network, TOURNAMENT, FOR_LATER)
        plan = Plan(
            name=request.name,
            format=request.format,
            stages=request.stages,
            rank_by=request.rank_by or "points",
            rule_set_id=setup.rule_set_id,
            terms=setup.terms.stated,
            keep_seconds=setup.keep_seconds,
            leased=setup.leased,
            hosting=hosting,
            side_names=setup.side_names,
            max_weight=max_weight(await self._rule_sets.in_play(setup.rule_set_id), setup.terms.stated),
        )
        purpose, nonce = f"tournament:{request_key or token_hex(16)}", token_hex(16)
        key = await key_for(keyring, purpose, self._store.read, UnknownTournament)
        invite = credentials.invite(key, nonce)
        new = Tournament(
            id=key.derive(purpose),
            plan=plan,
            fingerprint=fingerprint(request, key.key),
            invite_digest=digest(invite),
            nonce=nonce,
        )
        stored = await self._writer.create(new.listing([(p.player, p.name) for p in request.players or ()], invite))
        # A retry may send the same metadata in another order.
        metadata = request.metadata and _in_order(request.metadata, stored.tournament.plan.hosting.metadata)
        stored.tournament.require_same_request(fingerprint(replace(request, metadata=metadata), key.key))
        return _hosted(keyring, stored)

    async def get_hosted(self, keyring: Keyring, tournament_id: str) -> HostedTournament:
        return _hosted(keyring, await self._store.read(tournament_id))

    async def start(self, keyring: Keyring, tournament_id: str, caller: Caller) -> TournamentView:
        tournament = _own(keyring, (await self._store.read(tournament_id)).tournament)
        if tournament.start() is not tournament:
            matches, purchase = tournament.planned_matches, f"{tournament.incarnation} {tournament.version}"
            await self._access.spend(caller, self._access.creates, matches, overdraw=True, once_for=purchase)
            await self._access.memory.take(caller.network, matches * match_size(tournament.plan.hosting), FOR_LATER)
            await self._lobby.pay_for_stats(tournament.plan.hosting, tournament.plan.rule_set_id, caller)
        return (await self._writer.update(tournament_id, Tournament.start)).view

    async def abort(self, keyring: Keyring, tournament_id: str) -> TournamentView:
        return (await self._writer.update(tournament_id, lambda tournament: _own(keyring, tournament).abort())).view

    async def remove(self, keyring: Keyring, tournament_id: str, player: str) -> TournamentView:
        stored = await self._writer.update(tournament_id, lambda tournament: _own(keyring, tournament).remove(player))
        return stored.view

    async def join(self, tournament_id: str, request: JoinRequest, request_key: str | None) -> Entry:
        request_key = request_key or token_hex(16)
        player, asked = credentials.guest(request_key, tournament_id), fingerprint(request, request_key)
        stored = await self._writer.update(
            tournament_id, lambda tournament: tournament.join(player, request.name, asked, request.invite)
        )
        return Entry(stored.view, player, credentials.token(request.invite, stored.tournament.nonce, player))

    async def withdraw(self, tournament_id: str, token: str) -> TournamentView:
        return (await self._writer.update(tournament_id, lambda tournament: tournament.withdraw(token))).view

    async def get(self, tournament_id: str, after: int | None, wait: float, caller: Caller) -> TournamentView:
        known = (await self._store.read(tournament_id)).tournament.version if after is None and wait else after or 0

        def is_news(stored: StoredTournament) -> bool:
            return stored.tournament.version > known or stored.tournament.over

        stored = await self._topics.poll(
            topic(tournament_id), lambda: self._store.read(tournament_id), is_news, wait, caller
        )
        return stored.view

    async def seat(self, tournament_id: str, token: str, wait: float, caller: Caller) -> TournamentSeat:
        player = (await self._store.read(tournament_id)).tournament.entrant_of(token).player

        async def read() -> tuple[StoredTournament, Snapshot | None]:
            stored = await self._store.read(tournament_id)
            pairing = stored.prospects.get(player)
            seen = await self._writer.match_of(stored.tournament, pairing) if pairing else None
            return stored, seen if seen and not seen.match.result else None

        def is_settled(found: tuple[StoredTournament, Snapshot | None]) -> bool:
            return bool(found[1]) or player not in found[0].prospects

        place = tournament_id, player
        stored, seen = await self._topics.poll(topic(*place), read, is_settled, wait, caller, place)
        view = stored.view.about(player)
        if not seen:
            return TournamentSeat(view, player, None, None, done=player not in stored.prospects)
        return TournamentSeat(view, player, seen.view(), seen.match.seat_of(token), done=False)


def _in_order(metadata: Metadata, first: tuple[tuple[str, str], ...]) -> Metadata:
    return {name: metadata[name] for name, _ in first if name in metadata} | metadata


def _own(keyring: Keyring, tournament: Tournament) -> Tournament:
    if tournament.plan.hosting.host != keyring.host:
        raise UnknownTournament
    return tournament


def _hosted(keyring: Keyring, stored: StoredTournament) -> HostedTournament:
    tournament = _own(keyring, stored.tournament)
    invite = with_digest(
        tournament.invite_digest, credentials.possible_invites(keyring, tournament.id, tournament.nonce)
    )
    if not invite:
        return HostedTournament(stored.view, {}, "")
    players = [each.player for each in tournament.entrants if not is_erased(each.player)]
    tokens = {player: credentials.token(invite, tournament.nonce, player) for player in players}
    return HostedTournament(stored.view, tokens, invite)
