"""The table. Points are halves and tiebreaks quarters, so floats hold them exactly."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Protocol

from msgspec import Meta, Struct

from rpsls.match.seats import OTHER, SEATS
from rpsls.tournament.stages import Format, RankBy, Stage, stage_count

POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0, "void": 0.0}


class Competitor(Protocol):
    @property
    def player(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    @property
    def withdrawn(self) -> bool: ...


class Standing(Struct, frozen=True, gc=False):
    """A player's row in the table. Byes and void matches are not among the wins, draws and losses."""

    rank: int
    player: str
    name: str | None
    points: float
    wins: int
    draws: int
    losses: int
    rounds_won: int
    rounds_lost: int
    tiebreak: Annotated[
        float,
        Meta(description="Sonneborn-Berger in a round robin, Buchholz in Swiss, the stage reached in a knockout."),
    ]
    withdrawn: bool


class _Meeting(Struct, frozen=True, gc=False):
    """A finished pairing, as one of its two players saw it."""

    player: str
    opponent: str
    ending: str
    rounds_won: int
    rounds_lost: int


def points(format_: Format, stages: Sequence[Stage]) -> defaultdict[str, float]:
    earned = defaultdict[str, float](float)
    for meeting in _meetings(stages):
        earned[meeting.player] += POINTS[meeting.ending]
    if format_ == "swiss":
        for player in byes(stages):
            earned[player] += 1
    return earned


def byes(stages: Sequence[Stage]) -> list[str]:
    return [pairing.a for stage in stages for pairing in stage.pairings if pairing.b is None]


def standings(
    format_: Format, rank_by: RankBy, players: Sequence[Competitor], stages: Sequence[Stage]
) -> list[Standing]:
    """Best first. Players who are level share a rank, and keep the order in which they are given."""
    earned, meetings = points(format_, stages), list(_meetings(stages))
    endings = Counter((meeting.player, meeting.ending) for meeting in meetings)
    won, lost, tiebreak = Counter[str](), Counter[str](), defaultdict[str, float](float)
    for meeting in meetings:
        won[meeting.player] += meeting.rounds_won
        lost[meeting.player] += meeting.rounds_lost
        share = POINTS[meeting.ending] if format_ == "round-robin" else 1
        tiebreak[meeting.player] += share * earned[meeting.opponent]
    if format_ == "knockout":
        tiebreak = _stages_reached(stages)

    def merit(competitor: Competitor) -> tuple[float, float]:
        player = competitor.player
        if format_ == "knockout":
            return 0, tiebreak[player]
        return won[player] - lost[player] if rank_by == "rounds" else earned[player], tiebreak[player]

    ranks: dict[tuple[float, float], int] = {}
    return [
        Standing(
            rank=ranks.setdefault(merit(each), place),
            player=each.player,
            name=each.name,
            points=earned[each.player],
            wins=endings[each.player, "win"],
            draws=endings[each.player, "draw"],
            losses=endings[each.player, "loss"],
            rounds_won=won[each.player],
            rounds_lost=lost[each.player],
            tiebreak=tiebreak[each.player],
            withdrawn=each.withdrawn,
        )
        for place, each in enumerate(sorted(players, key=merit, reverse=True), 1)
    ]


def winner(format_: Format, table: Sequence[Standing]) -> str | None:
    """The sole leader of a finished tournament. In a knockout they must also have come through the final."""
    first, second = table[:2]
    unbeaten = format_ != "knockout" or first.tiebreak > stage_count(format_, len(table))
    return first.player if second.rank > 1 and unbeaten else None


def _meetings(stages: Sequence[Stage]) -> Iterator[_Meeting]:
    for stage in stages:
        for pairing in stage.pairings:
            if pairing.b is None or not pairing.result or not pairing.score:
                continue
            outcome, players = pairing.result.outcome, {"a": pairing.a, "b": pairing.b}
            for seat in SEATS:
                other = OTHER[seat]
                ending = "win" if outcome == seat else "loss" if outcome == other else outcome
                yield _Meeting(players[seat], players[other], ending, pairing.score[seat], pairing.score[other])


def _stages_reached(stages: Sequence[Stage]) -> defaultdict[str, float]:
    """Whoever comes through a stage has reached the next, so the champion is one past the final."""
    reached = defaultdict[str, float](float)
    for stage in stages:
        for pairing in stage.pairings:
            for player in filter(None, (pairing.a, pairing.b)):
                reached[player] = float(stage.number + (player == pairing.advancing))
    return reached
