"""The table. Points are halves and tiebreaks quarters, so floats hold them exactly."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, NamedTuple, Protocol

from msgspec import Meta, Struct

from rpsls.match.scoring import millionths
from rpsls.match.seats import OTHER, Seat
from rpsls.match.terms import StatedTerms
from rpsls.rules.document import UNIT
from rpsls.tournament.entrants import Departure
from rpsls.tournament.stages import Format, Pairing, RankBy, Stage, stage_count

POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0, "void": 0.0}

Joined = Annotated[int, Meta(description="1 for the first player to be listed or to join, and so on. It seeds them.")]


class Competitor(Protocol):
    @property
    def player(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    @property
    def joined(self) -> int: ...
    @property
    def left(self) -> Departure | None: ...
    @property
    def withdrawn(self) -> bool: ...


class Ranking(Struct, frozen=True, gc=False):
    """All that a table depends on, besides the players and their results."""

    edition: int
    format: Format
    rank_by: RankBy
    terms: StatedTerms
    max_weight: float | None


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
    withdrawn: Annotated[bool, Meta(description="Whether they have left, in either way.")]
    left: Annotated[Departure, Meta(description="Whether they withdrew, or the host removed them.")] | None = None
    joined: Joined = 0
    total_won: Annotated[float, Meta(description="Like rounds_won, by weight, if there is a max_weight.")] | None = None
    total_lost: float | None = None


class _Gain(NamedTuple):
    """What one player takes from a match."""

    rounds: int
    total: int
    """In millionths, or in rounds if they are all worth the same."""


class _Meeting(Struct, frozen=True, gc=False):
    """A finished pairing, as one of its two players saw it."""

    pairing: Pairing
    seat: Seat
    player: str
    opponent: str
    ending: str


def points(format_: Format, stages: Sequence[Stage]) -> defaultdict[str, float]:
    earned = defaultdict[str, float](float)
    for meeting in _meetings(stages):
        earned[meeting.player] += POINTS[meeting.ending]
    if format_ == "swiss":
        for player in _byes(stages):
            earned[player] += 1
    return earned


def standings(ranking: Ranking, players: Sequence[Competitor], stages: Sequence[Stage]) -> list[Standing]:
    """Best first. Players who are level share a rank, and keep the order in which they are given."""
    earned, meetings = points(ranking.format, stages), list(_meetings(stages))
    endings = Counter((meeting.player, meeting.ending) for meeting in meetings)
    tiebreak = _tiebreaks(ranking, stages, meetings, earned)
    won, lost, total_won, total_lost = (Counter[str]() for _ in range(4))
    for meeting in meetings:
        rounds, total = _gain(ranking, meeting, with_forfeit=True)
        lost[meeting.opponent] += rounds
        total_lost[meeting.opponent] += total
        if meeting.ending == "void":
            rounds, total = _gain(ranking, meeting, with_forfeit=False)
        won[meeting.player] += rounds
        total_won[meeting.player] += total
    margin = {each.player: total_won[each.player] - total_lost[each.player] for each in players}

    def merit(each: Competitor) -> tuple[float, ...]:
        player = each.player
        if ranking.format == "knockout":
            return ranking.edition == 1 or not each.withdrawn, tiebreak[player]
        first = margin[player] if ranking.rank_by == "rounds" else earned[player]
        if ranking.edition == 1:
            return first, tiebreak[player]
        # Points come before the tiebreak, or resigning a match that is already won could lower a rival's tiebreak.
        return not each.withdrawn, first, earned[player], tiebreak[player]

    merits = {each.player: merit(each) for each in players}
    if ranking.edition > 1 and ranking.format != "knockout":
        between = _points_among_equals(merits, meetings)
        merits = {player: (*merits[player], between[player], margin[player]) for player in merits}
    ranks: dict[tuple[float, ...], int] = {}
    return [
        Standing(
            rank=ranks.setdefault(merits[each.player], place),
            player=each.player,
            name=each.name,
            points=earned[each.player],
            wins=endings[each.player, "win"],
            draws=endings[each.player, "draw"],
            losses=endings[each.player, "loss"],
            rounds_won=won[each.player],
            rounds_lost=lost[each.player],
            tiebreak=tiebreak[each.player],
            withdrawn=each.withdrawn or each.left is not None,
            left=each.left,
            joined=each.joined,
            total_won=total_won[each.player] / UNIT if ranking.max_weight is not None else None,
            total_lost=total_lost[each.player] / UNIT if ranking.max_weight is not None else None,
        )
        for place, each in enumerate(sorted(players, key=lambda each: merits[each.player], reverse=True), 1)
    ]


def winner(ranking: Ranking, table: Sequence[Standing]) -> str | None:
    """The sole leader of a finished tournament, if they stayed. In a knockout they must have come through the final."""
    first, second = table[:2]
    unbeaten = ranking.format != "knockout" or first.tiebreak > stage_count("knockout", len(table))
    stayed = ranking.edition == 1 or not first.withdrawn
    return first.player if second.rank > 1 and unbeaten and stayed else None


def _meetings(stages: Sequence[Stage]) -> Iterator[_Meeting]:
    for stage in stages:
        for pairing in stage.pairings:
            if not (pairing.b and pairing.result and pairing.score):
                continue
            outcome, players = pairing.result.outcome, pairing.players
            for seat, player in players.items():
                ending = "win" if outcome == seat else "loss" if outcome == OTHER[seat] else outcome
                yield _Meeting(pairing, seat, player, players[OTHER[seat]], ending)


def _byes(stages: Sequence[Stage]) -> list[str]:
    return [pairing.a for stage in stages for pairing in stage.pairings if pairing.b is None]


def _gain(ranking: Ranking, meeting: _Meeting, *, with_forfeit: bool) -> _Gain:
    """To forfeit is to lose every round that was left, at the highest weight. So it never pays, or robs a rival.

    Nothing counts beyond the match's target, or losing a last heavy round could cost more than a forfeit.
    """
    terms, pairing, seat, score = ranking.terms, meeting.pairing, meeting.seat, meeting.pairing.score
    assert score
    if ranking.max_weight is None:
        total, weight = score[seat], 1
    else:
        total, weight = millionths(pairing.total[seat]) if pairing.total else 0, millionths(ranking.max_weight)
    if terms.first_to:
        target = millionths(terms.first_to)
    else:
        target = terms.rounds * weight if terms.rounds else (terms.best_of or 0) // 2 + 1
    forfeited = 0
    if with_forfeit and weight and ranking.edition > 1 and pairing.forfeited_by(OTHER[seat]):
        left = terms.max_rounds - (pairing.rounds_played or score.a + score.b)
        forfeited = min(left, max(0, -((total - target) // weight)))
    if terms.first_to or terms.rounds:
        return _Gain(score[seat] + forfeited, min(total + forfeited * weight, target))
    # With two sides, both players can pass a majority of best_of. Then 6-4 counts as 2-1, and not as a level 2-2.
    is_beaten = meeting.ending == "loss" or not with_forfeit
    counted = min(total + forfeited, target - is_beaten)
    return _Gain(counted, counted)


def _tiebreaks(
    ranking: Ranking, stages: Sequence[Stage], meetings: Sequence[_Meeting], earned: Mapping[str, float]
) -> defaultdict[str, float]:
    if ranking.format == "knockout":
        return _stages_reached(stages)
    tiebreak = defaultdict[str, float](float)
    for meeting in meetings:
        own, opponents = earned[meeting.player], earned[meeting.opponent]
        if ranking.format == "round-robin":
            opponents *= POINTS[meeting.ending]
        elif meeting.pairing.unplayed and ranking.edition > 1:
            # An absentee's own points would be a reason to stay away from a weak opponent.
            opponents = own if meeting.ending == "win" else min(own, opponents)
        tiebreak[meeting.player] += opponents
    if ranking.format == "swiss" and ranking.edition > 1:
        for player in _byes(stages):
            tiebreak[player] += earned[player]
    return tiebreak


def _points_among_equals(merits: Mapping[str, object], meetings: Sequence[_Meeting]) -> defaultdict[str, float]:
    earned = defaultdict[str, float](float)
    for meeting in meetings:
        if merits.get(meeting.player) == merits.get(meeting.opponent):
            earned[meeting.player] += POINTS[meeting.ending]
    return earned


def _stages_reached(stages: Sequence[Stage]) -> defaultdict[str, float]:
    """Whoever comes through a stage has reached the next, so the champion is one past the final."""
    reached = defaultdict[str, float](float)
    for stage in stages:
        for pairing in stage.pairings:
            for player in pairing.players.values():
                reached[player] = float(stage.number + (player == pairing.advancing))
    return reached
