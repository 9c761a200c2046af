"""Every transition of a tournament.

    open --start--> running --record each match, then advance--> running, or finished

The host can abort it from either of the first two. What always holds:

- A tournament is a value. A transition returns the next one, with a higher `version`, or raises a refusal.
- A change that was accepted before returns the very same tournament.
- A pairing with no result has exactly one match under way: the last of its `match_ids`. The id is saved here before
  the match is made, so any server can make a match that is missing, and none can make a second.

These structs are also the stored record, so a new field needs a default.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rpsls.match.credentials import digest
from rpsls.match.hosting import Hosting
from rpsls.match.occupants import Occupant
from rpsls.match.refusals import IdempotencyMismatch, InvalidTerms, WrongInvite, WrongPhase, WrongToken
from rpsls.match.state import Match, Setup
from rpsls.match.terms import Result, Terms
from rpsls.text import counted
from rpsls.tournament import credentials
from rpsls.tournament.pairing import pair
from rpsls.tournament.refusals import TooFewPlayers, TournamentFull
from rpsls.tournament.stages import MAX_PLAYERS, Format, Pair, Pairing, PairingScore, RankBy, Stage, bye, stage_count

FORMAT = 1
MAX_REPLAYED_DRAWS = 2
# So that joining and leaving over and over cannot grow the record.
MAX_DEPARTED = 256

Status = Literal["open", "running", "finished", "aborted"]


class Plan(Struct, frozen=True, gc=False, kw_only=True):
    """What the host asked for."""

    name: str | None
    format: Format
    stages: int | None
    rank_by: RankBy
    rule_set_id: str
    terms: Terms
    keep_seconds: int
    leased: bool
    hosting: Hosting


def check_entries(format_: Format, players: Sequence[str]) -> None:
    if len(players) > (most := MAX_PLAYERS[format_]):
        raise InvalidTerms(f"The format {format_} takes at most {most} players, not {len(players):,}", "players")
    if twice := [player for player, count in Counter(players).items() if count > 1]:
        raise InvalidTerms(f"The player {twice[0]} is listed more than once", "players")


class Entrant(Struct, frozen=True, gc=False, omit_defaults=True):
    player: str
    name: str | None
    token_digest: str
    fingerprint: str | None = None
    """Of the request by which they joined, if the host did not list them."""
    withdrawn: bool = False


class Ending(Struct, frozen=True, gc=False):
    """What a tournament needs to know of a finished match."""

    match_id: str
    result: Result
    score: PairingScore
    moved: bool
    """Whether either player committed to a move."""

    @classmethod
    def of(cls, match: Match) -> "Ending":
        assert match.result
        a, b = match.seats.a, match.seats.b
        moved = bool(match.last_round or a.commitment or b.commitment)
        return cls(match.id, match.result, PairingScore(a.score, b.score), moved)


class Progress(Struct, frozen=True, gc=False):
    """What is remembered about the current stage, besides its results."""

    replayed_draws: tuple[str, ...] = ()
    """Match ids."""
    moved: bool = False
    expired: bool = False


class Tournament(Struct, frozen=True, gc=False, kw_only=True):
    format: int = FORMAT
    id: str
    plan: Plan
    fingerprint: str
    invite_digest: str
    nonce: str
    version: int = 1
    status: Status = "open"
    entrants: tuple[Entrant, ...] = ()
    """In seed order."""
    departed: tuple[str, ...] = ()
    """The token digests of those who withdrew before the start, so that they can repeat the request."""
    stages: tuple[Stage, ...] = ()
    progress: Progress = Progress()

    def listing(self, players: Sequence[tuple[str, str | None]], invite: str) -> "Tournament":
        """A new tournament with the players and names that its host gave."""
        return replace(self, entrants=tuple(self._entrant(player, name, invite) for player, name in players))

    def join(self, player: str, name: str | None, fingerprint: str, invite: str) -> "Tournament":
        if digest(invite) != self.invite_digest:
            raise WrongInvite("That is not this tournament's invite", "invite")
        if earlier := self.by_player.get(player):
            _require_same(earlier.fingerprint, fingerprint)
            return self
        self._require("open")
        if len(self.entrants) >= MAX_PLAYERS[self.plan.format]:
            raise TournamentFull(f"All {len(self.entrants)} places are taken")
        return self._next_version(entrants=(*self.entrants, self._entrant(player, name, invite, fingerprint)))

    def withdraw(self, token: str) -> "Tournament":
        """A match that the player has under way is left for the caller to resign."""
        if digest(token) in self.departed and all(each.token_digest != digest(token) for each in self.entrants):
            return self
        leaver = self.entrant_of(token)
        if leaver.withdrawn:
            return self
        if self.status == "open":
            others = tuple(each for each in self.entrants if each is not leaver)
            departed = (*self.departed, leaver.token_digest)[-MAX_DEPARTED:]
            return self._next_version(entrants=others, departed=departed)
        self._require("running")
        entrants = tuple(replace(each, withdrawn=True) if each is leaver else each for each in self.entrants)
        return self._next_version(entrants=entrants)

    def start(self) -> "Tournament":
        """`advance` then pairs the first stage."""
        if self.stages or self.status == "running":
            return self
        self._require("open")
        needed = max(2, (self.plan.stages or 0) + 1)
        if len(self.entrants) < needed:
            purpose = f"{counted(self.plan.stages, 'stage')} of Swiss" if self.plan.stages else "a tournament"
            raise TooFewPlayers(f"It takes {needed} players to play {purpose}, and there are {len(self.entrants)}")
        return self._next_version(status="running")

    def abort(self) -> "Tournament":
        """Matches under way are left for the caller to abort."""
        if self.status == "aborted":
            return self
        self._require("open", "running")
        return self._next_version(status="aborted")

    def record(self, ending: Ending) -> "Tournament":
        """Take a match's result, or have its pairing play again."""
        pairing = next((each for each in self.under_way if each.match_ids[-1] == ending.match_id), None)
        if not pairing or self.status != "running":
            return self
        draws = self.progress.replayed_draws
        drawn = self.plan.format == "knockout" and ending.result.outcome == "draw"
        if drawn and sum(match_id in draws for match_id in pairing.match_ids) < MAX_REPLAYED_DRAWS:
            draws, after = (*draws, ending.match_id), self._playing(pairing, len(self.stages))
        elif ending.result.reason == "aborted":
            after = self._playing(pairing, len(self.stages))
        else:
            after = replace(pairing, result=ending.result, score=ending.score)
        *earlier, stage = self.stages
        stage = replace(stage, pairings=tuple(after if each is pairing else each for each in stage.pairings))
        moved, expired = self.progress.moved or ending.moved, self.progress.expired or ending.result.reason == "expired"
        return self._next_version(stages=(*earlier, stage), progress=Progress(draws, moved, expired))

    def advance(self) -> "Tournament":
        """Once a stage is over, go on to the next one that has a match to play, or else to the end."""
        tournament = self
        while tournament.between_stages:
            tournament = tournament._next_stage()
        return tournament

    def _next_stage(self) -> "Tournament":
        # A stage that withdrawals alone have settled had no call for a move.
        if self.progress.expired and not self.progress.moved:
            return self._next_version(status="aborted")
        more = len(self.stages) < self.planned_stages
        pairs = pair(self.plan.format, list(self.by_player), self.withdrawn, self.stages) if more else []
        if not pairs:
            return self._next_version(status="finished")
        number = len(self.stages) + 1
        stage = Stage(number, tuple(self._pairing(each, number) for each in pairs))
        return self._next_version(stages=(*self.stages, stage), progress=Progress())

    def _pairing(self, players: Pair, stage: int) -> Pairing:
        a, b = players
        if b is None:
            return Pairing(a, None, (), bye(self.plan.format), None)
        return self._playing(Pairing(a, b, (), None, None), stage)

    def _playing(self, pairing: Pairing, stage: int) -> Pairing:
        """The pairing with one more match, or with a walkover if a player has withdrawn."""
        assert pairing.b
        if gone := self.withdrawn & {pairing.a, pairing.b}:
            result = Result("void" if len(gone) == 2 else "b" if pairing.a in gone else "a", "walkover")
            return replace(pairing, result=result, score=PairingScore(0, 0))
        match_id = credentials.match_id(self.nonce, stage, pairing.a, pairing.b, len(pairing.match_ids))
        return replace(pairing, match_ids=(*pairing.match_ids, match_id))

    def _entrant(self, player: str, name: str | None, invite: str, fingerprint: str | None = None) -> Entrant:
        return Entrant(player, name, digest(credentials.token(invite, self.nonce, player)), fingerprint)

    def _next_version(self, **changes: object) -> "Tournament":
        return replace(self, version=self.version + 1, **changes)

    def _require(self, *statuses: Status) -> None:
        if self.status not in statuses:
            raise WrongPhase(f"That needs the tournament to be {' or '.join(statuses)}, and it is {self.status}")

    # Questions.

    def entrant_of(self, token: str) -> Entrant:
        shown = digest(token)
        for entrant in self.entrants:
            if entrant.token_digest == shown:
                return entrant
        raise WrongToken("That token holds no place in this tournament", "Authorization")

    def require_same_request(self, other: "Tournament") -> None:
        _require_same(self.fingerprint, other.fingerprint)

    def prospects(self) -> dict[str, Pairing | None]:
        """Each player who has a match under way, with its pairing, or may yet have one, with None."""
        if self.over:
            return {}
        waiting: dict[str, Pairing | None] = {}
        if len(self.stages) < self.planned_stages:
            waiting = {each.player: None for each in self.entrants if not each.withdrawn}
        if self.stages and self.plan.format == "knockout":
            waiting = dict.fromkeys(waiting.keys() & {each.advancing for each in self.stages[-1].pairings})
        return waiting | {player: each for each in self.under_way for player in (each.a, each.b) if player}

    def needs_follow_up(self, before: "Tournament") -> bool:
        """Whether the change since `before` has left matches to make or to end, or an ending to announce."""
        new_matches = {each.match_ids for each in self.under_way} - {each.match_ids for each in before.under_way}
        return bool(new_matches) or self.withdrawn != before.withdrawn or self.over

    def occupants(self, pairing: Pairing) -> tuple[Occupant, Occupant]:
        entrants = self.by_player
        a, b = (entrants[player] for player in (pairing.a, pairing.b) if player)
        return Occupant(a.name, a.token_digest, player=a.player), Occupant(b.name, b.token_digest, player=b.player)

    @property
    def setup(self) -> Setup:
        """Of each of its matches."""
        plan = self.plan
        hosting = replace(plan.hosting, tournament=self.id, tokens_of=self.nonce)
        return Setup(plan.rule_set_id, plan.terms, plan.keep_seconds, plan.leased, hosting)

    @property
    def incarnation(self) -> str:
        """Tells this tournament from an expired one that had the same id."""
        return digest(f"incarnation:{self.nonce}")

    @property
    def withdrawn(self) -> set[str]:
        return {each.player for each in self.entrants if each.withdrawn}

    @property
    def by_player(self) -> dict[str, Entrant]:
        return {each.player: each for each in self.entrants}

    @property
    def under_way(self) -> list[Pairing]:
        return [each for stage in self.stages[-1:] for each in stage.pairings if not each.result]

    @property
    def between_stages(self) -> bool:
        return self.status == "running" and not self.under_way

    @property
    def over(self) -> bool:
        return self.status in ("finished", "aborted")

    @property
    def planned_stages(self) -> int:
        return self.plan.stages or stage_count(self.plan.format, max(2, len(self.entrants)))

    @property
    def planned_matches(self) -> int:
        """Not counting any that are played again."""
        players = len(self.entrants)
        return players - 1 if self.plan.format == "knockout" else self.planned_stages * (players // 2)


def _require_same(first: str | None, again: str) -> None:
    if first != again:
        raise IdempotencyMismatch("This Idempotency-Key was first sent with another body", "Idempotency-Key")
