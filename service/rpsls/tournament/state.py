"""Every transition of a tournament.

    open --start--> running --record each match, then advance--> running, or finished

From the first two it can be aborted: by its host, by everybody's absence, or by never being started. What always holds:

- A tournament is a value. A transition returns the next one, with a higher `version`, or raises a refusal.
- A change that was accepted before returns the very same tournament.
- A pairing with no result has exactly one match under way: the last of its `match_ids`. The id is saved here before
  the match is made, so any server can make a match that is missing, and none can make a second.

These structs are also the stored record.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rpsls.match.credentials import digest
from rpsls.match.hosting import Hosting
from rpsls.match.occupants import Occupant
from rpsls.match.refusals import IdempotencyMismatch, WrongInvite, WrongPhase, WrongToken
from rpsls.match.scoring import Result
from rpsls.match.state import NO_SIDES, Match, Setup, SideNames
from rpsls.match.terms import StatedTerms, Terms
from rpsls.rules.document import UNIT
from rpsls.text import counted
from rpsls.tournament import credentials
from rpsls.tournament.entrants import Departure, Entrant
from rpsls.tournament.match_ids import Fixture
from rpsls.tournament.pairing import pair
from rpsls.tournament.refusals import TooFewPlayers, TournamentFull, UnknownPlayer
from rpsls.tournament.stages import (
    EDITION,
    MAX_PLAYERS,
    MAX_REPLAYED_ABORTS,
    MAX_REPLAYED_DRAWS,
    Format,
    Pair,
    Pairing,
    PairingScore,
    PairingTotal,
    RankBy,
    Stage,
    bye,
    deserted,
    stage_count,
    still_in,
)

FORMAT = 2
# So that joining and leaving over and over cannot grow the record.
MAX_DEPARTED = 256

Status = Literal["open", "running", "finished", "aborted"]
EndReason = Literal["played-out", "stopped", "given-up", "expired"]


class Plan(Struct, frozen=True, gc=False, kw_only=True):
    """What the host asked for."""

    name: str | None
    format: Format
    stages: int | None
    rank_by: RankBy
    rule_set_id: str
    terms: StatedTerms
    keep_seconds: int
    leased: bool
    hosting: Hosting
    side_names: SideNames = NO_SIDES
    max_weight: float | None = None


class MatchReport(Struct, frozen=True, gc=False):
    """What a tournament needs to know of a finished match."""

    match_id: str
    result: Result
    score: PairingScore
    rounds_played: int
    total: PairingTotal

    @classmethod
    def of(cls, match: Match) -> "MatchReport":
        assert match.result
        rounds, score, total = match.scoreline.rounds, match.scoreline.score, match.scoreline.total
        return cls(
            match.id, match.result, PairingScore(score.a, score.b), rounds, PairingTotal(total.a / UNIT, total.b / UNIT)
        )


class Tournament(Struct, frozen=True, gc=False, kw_only=True):
    format: int = FORMAT
    edition: int = EDITION
    id: str
    plan: Plan
    fingerprint: str
    invite_digest: str
    nonce: str
    version: int = 1
    status: Status = "open"
    end_reason: EndReason | None = None
    expires_at: int | None = None
    """When it ends if it is open, and when it is deleted if it has ended."""
    entrants: tuple[Entrant, ...] = ()
    """In seed order."""
    departed: tuple[Entrant, ...] = ()
    """Those who left before the start."""
    stages: tuple[Stage, ...] = ()
    replayed_draws: tuple[str, ...] = ()
    """The ids of those matches, in the current stage."""

    def listing(self, players: Sequence[tuple[str, str | None]], invite: str) -> "Tournament":
        """A new tournament with the players and names that its host gave."""
        entrants = (self._entrant(player, name, joined, invite) for joined, (player, name) in enumerate(players, 1))
        return replace(self, entrants=tuple(entrants))

    def kept_from(self, now: int) -> "Tournament":
        """With the expiry of a change that is saved at this time."""
        return replace(self, expires_at=None if self.status == "running" else now + 1000 * self.plan.keep_seconds)

    def join(self, player: str, name: str | None, fingerprint: str, invite: str) -> "Tournament":
        if digest(invite) != self.invite_digest:
            raise WrongInvite("That is not this tournament's invite", "invite")
        removed = (each for each in self.departed if each.player == player and each.left == "removed")
        if earlier := self.by_player.get(player) or next(removed, None):
            _require_same(earlier.fingerprint, fingerprint)
            return self
        self._require("open")
        if len(self.entrants) >= MAX_PLAYERS[self.plan.format]:
            raise TournamentFull(f"All {len(self.entrants)} places are taken")
        joined = 1 + max((each.joined for each in self.everybody), default=0)
        return self._next_version(
            entrants=(*self.entrants, self._entrant(player, name, joined, invite, fingerprint)),
            departed=tuple(each for each in self.departed if each.player != player),
        )

    def withdraw(self, token: str) -> "Tournament":
        return self._without(self.entrant_of(token), "withdrew")

    def remove(self, player: str) -> "Tournament":
        for entrant in self.everybody:
            if entrant.player == player:
                return self._without(entrant, "removed")
        raise UnknownPlayer("This tournament has no such player", "player")

    def _without(self, leaver: Entrant, how: Departure) -> "Tournament":
        """A match that the player has under way is left for the caller to resign."""
        if leaver.left:
            return self
        self._require("open", "running")
        gone = replace(leaver, left=how)
        if self.status == "open":
            others = tuple(each for each in self.entrants if each is not leaver)
            return self._next_version(entrants=others, departed=(*self.departed, gone)[-MAX_DEPARTED:])
        return self._next_version(entrants=tuple(gone if each is leaver else each for each in self.entrants))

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
        return self._next_version(status="aborted", end_reason="stopped")

    def at(self, now: int) -> "Tournament":
        """What time alone does: end a tournament that was left open."""
        if self.status == "open" and self.expires_at and now >= self.expires_at:
            return self._next_version(status="aborted", end_reason="expired")
        return self

    def record(self, report: MatchReport) -> "Tournament":
        """Take a match's result, or have its pairing play again."""
        pairing = next((each for each in self.under_way if each.match_ids[-1] == report.match_id), None)
        if not pairing or self.status != "running":
            return self
        draws = self.replayed_draws
        drawn_before = sum(match_id in draws for match_id in pairing.match_ids)
        aborted_before = len(pairing.match_ids) - 1 - drawn_before
        if self.plan.format == "knockout" and report.result.outcome == "draw" and drawn_before < MAX_REPLAYED_DRAWS:
            draws, after = (*draws, report.match_id), self._playing(pairing, len(self.stages))
        elif report.result.reason == "aborted" and aborted_before < MAX_REPLAYED_ABORTS:
            after = self._playing(pairing, len(self.stages))
        else:
            total = None if self.plan.max_weight is None else report.total
            after = Pairing(
                pairing.a, pairing.b, pairing.match_ids, report.result, report.score, report.rounds_played, total
            )
        *earlier, stage = self.stages
        stage = replace(stage, pairings=tuple(after if each is pairing else each for each in stage.pairings))
        return self._next_version(stages=(*earlier, stage), replayed_draws=draws)

    def advance(self) -> "Tournament":
        """Once a stage is over, go on to the next one that has a match to play, or else to the end."""
        tournament = self
        while tournament.between_stages:
            tournament = tournament._next_stage()
        return tournament

    def _next_stage(self) -> "Tournament":
        more = len(self.stages) < self.planned_stages
        if more and deserted(self.remaining, self.stages):
            return self._next_version(status="aborted", end_reason="given-up")
        players = list(self.by_player)
        pairs = pair(self.plan.format, players, self.withdrawn, self.stages, self.planned_stages) if more else []
        if not pairs:
            return self._next_version(status="finished", end_reason="played-out")
        number = len(self.stages) + 1
        stage = Stage(number, tuple(self._pairing(each, number) for each in pairs))
        return self._next_version(stages=(*self.stages, stage), replayed_draws=())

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
        plan, players = self.plan, list(self.by_player)
        a, b, attempt = players.index(pairing.a), players.index(pairing.b), len(pairing.match_ids)
        fixture = Fixture(plan.format, plan.rank_by, len(players), self.planned_stages, stage, a, b, attempt)
        return replace(pairing, match_ids=(*pairing.match_ids, fixture.match_id(self.nonce)))

    def _entrant(self, player: str, name: str | None, joined: int, invite: str, request: str | None = None) -> Entrant:
        return Entrant(player, name, digest(credentials.token(invite, self.nonce, player)), joined, request)

    def _next_version(self, **changes: object) -> "Tournament":
        """One that was begun under earlier rules takes today's with its first change."""
        return replace(self, version=self.version + 1, edition=EDITION, **changes)

    def _require(self, *statuses: Status) -> None:
        if self.status not in statuses:
            raise WrongPhase(f"That needs the tournament to be {' or '.join(statuses)}, and it is {self.status}")

    # Questions.

    def entrant_of(self, token: str) -> Entrant:
        shown = digest(token)
        for entrant in self.everybody:
            if entrant.token_digest == shown:
                return entrant
        raise WrongToken("That token holds no place in this tournament", "Authorization")

    def require_same_request(self, fingerprint: str) -> None:
        _require_same(self.fingerprint, fingerprint)

    def prospects(self) -> dict[str, Pairing | None]:
        """Each player who has a match under way, with its pairing, or may yet have one, with None."""
        if self.over:
            return {}
        waiting = dict.fromkeys(self.remaining if len(self.stages) < self.planned_stages else ())
        return waiting | {player: each for each in self.under_way for player in each.players.values()}

    def needs_follow_up(self, before: "Tournament") -> bool:
        """Whether the change has left matches to make or to end, an ending to tell or an expiry to await."""
        new_matches = {each.match_ids for each in self.under_way} - {each.match_ids for each in before.under_way}
        unwatched = self.status == "open" and not before.expires_at
        return bool(new_matches) or self.withdrawn != before.withdrawn or self.over or unwatched

    def occupants(self, pairing: Pairing) -> tuple[Occupant, Occupant]:
        entrants = self.by_player
        a, b = (entrants[player] for player in pairing.players.values())
        return Occupant(a.name, a.token_digest, player=a.player), Occupant(b.name, b.token_digest, player=b.player)

    @property
    def setup(self) -> Setup:
        """Of each of its matches."""
        plan = self.plan
        hosting = replace(plan.hosting, tournament=self.id, tokens_of=self.nonce)
        return Setup(plan.rule_set_id, Terms.of(plan.terms), plan.keep_seconds, plan.leased, hosting, plan.side_names)

    @property
    def incarnation(self) -> str:
        """Tells this tournament from an expired one that had the same id."""
        return digest(f"incarnation:{self.nonce}")

    @property
    def withdrawn(self) -> set[str]:
        return {each.player for each in self.entrants if each.left}

    @property
    def remaining(self) -> list[str]:
        return still_in(self.plan.format, list(self.by_player), self.withdrawn, self.stages)

    @property
    def everybody(self) -> tuple[Entrant, ...]:
        return *self.entrants, *self.departed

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
