"""What a designer will not have a repair change, and how low that lets each margin go."""

from itertools import chain, combinations
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.flows import EVEN, Nets
from rpsls.balance.scores import Band, Rates, scale
from rpsls.problems import Problem
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS, MAX_WEIGHT, UNIT, Margins, NamePair, Pair, decimal, margin_of
from rpsls.rules.game import TypedMove
from rpsls.rules.names import Roster
from rpsls.rules.review import Review

_Keep = Annotated[list[NamePair], Meta(max_length=MAX_PAIRS, description="Pairs that stay as they are.")]
_Reversals = Annotated[bool, Meta(description="If false, no winner becomes the loser, though a win may become a tie.")]
_MaxChange = Annotated[float, Meta(ge=0, le=2 * MAX_WEIGHT, description="The most by which one margin may move.")]
_MaxMargin = Annotated[
    float, Meta(ge=0, le=MAX_WEIGHT, description="No pair ends more lopsided. Default: the largest margin before.")
]
_WinRate = Annotated[Rates, Meta(description="The band to bring every move's win rate within, such as [0.45, 0.55].")]
_Method = Annotated[
    Literal["margins", "handicap"],
    Meta(description="Change pairs' margins, even in a chart of multipliers, or give each move one buff or nerf."),
]
_Target = Annotated[
    dict[TypedMove, Annotated[float, Meta(ge=0, le=10**9)]],
    Meta(
        max_length=MAX_MOVES, description="The mix to make optimal, in place of uniform play. Only proportions count."
    ),
]


class InvalidRepair(Problem):
    """The limits on the repair make no sense."""

    status = 422
    code = "invalid-repair"


class Impossible(Exception):
    """No repair keeps within the limits. The message names the moves that stand in its way."""


class Limits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a repair must leave alone, and what it aims at."""

    keep: _Keep | None = None
    reversals: _Reversals | None = None
    max_change: _MaxChange | None = None
    target: _Target | None = None
    max_margin: _MaxMargin | None = None
    win_rate: _WinRate | None = None
    method: _Method | None = None

    @property
    def band(self) -> Band | None:
        return Band(*self.win_rate) if self.win_rate else None

    @property
    def given(self) -> dict[str, str]:
        """Each limit that holds a repair back, by its field, as a reason names it."""
        named = {"keep": "keep"} if self.keep else {}
        if self.reversals is False:
            named["reversals"] = "reversals (false)"
        amounts = {"max_change": self.max_change, "max_margin": self.max_margin}
        return named | {name: f"{name} ({decimal(most)})" for name, most in amounts.items() if most is not None}

    def resolved(self, roster: Roster) -> tuple[set[Pair], list[int] | None]:
        """The pairs to keep, and the target's shares in whole numbers."""
        if self.band and not self.band.holds_even:
            raise InvalidRepair("Win rates average 0.5, so the band needs an end on each side of it", "repair.win_rate")
        if self.target is not None and (self.band or self.method == "handicap"):
            raise InvalidRepair("A repair with a target can have no band of win rates or handicaps", "repair.target")
        kept = set()
        for index, pair in enumerate(self.keep or ()):
            i, j = sorted(roster.find(name, f"repair.keep[{index}]") for name in pair)
            if i == j:
                raise InvalidRepair(f"A pair is two moves, not {roster.names[i]} twice", f"repair.keep[{index}]")
            kept.add((i, j))
        if self.target is None:
            return kept, None
        shares = [0] * len(roster.moves)
        for name, share in self.target.items():
            shares[roster.find(name, "repair.target")] += margin_of(share)
        if not any(shares):
            raise InvalidRepair("At least one move in the target needs a share of 0.000001 or more", "repair.target")
        return kept, shares


class Bounds:
    """The limits as they bear on one rule set. `weights` are those of all its rules, even contradicted ones."""

    def __init__(self, review: Review, weights: set[int], out_of: float | None, limits: Limits) -> None:
        roster = Roster(review.rule_set.moves)
        self.names, self.margins, self.undecided = roster.names, review.margins, review.undecided
        self.limits, self.out_of, self.weights, self._review = limits, out_of, weights, review
        self.kept, self.target = limits.resolved(roster)
        self.nets = EVEN
        if limits.band:
            self.nets = Nets(*limits.band.margins(scale(self.margins, out_of), max(len(self.names) - 1, 0)))
        self._whole = margin_of(out_of or MAX_WEIGHT)
        self.largest = self._whole if limits.max_margin is None else min(self._whole, margin_of(limits.max_margin))
        self._reversals = limits.reversals is not False
        self._step = None if limits.max_change is None else margin_of(limits.max_change)
        self.in_range = max(chain(*self.margins), default=0) <= self.largest

    def but(self, **limits: object) -> "Bounds":
        """The same with these limits changed."""
        return Bounds(self._review, self.weights, self.out_of, replace(self.limits, **limits))

    @property
    def only_weight(self) -> int | None:
        """What every win weighs, if the repair is to keep it so. None for a chart, whose weights may change."""
        weight = min(self.weights, default=min(UNIT, self._whole))
        limited = self.kept or not self._reversals or self._step is not None or self.limits.band
        # That every pair of a chart goes 60-40 is no reason to call a repair impossible.
        scores = self.out_of and limited and weight < self._whole
        return None if len(self.weights) > 1 or self.target or weight > self.largest or scores else weight

    def room(self, weight: int | None = None) -> tuple[Margins, Margins]:
        """The nearest margins within the limits, and each margin's floor. Its ceiling is its opposite's floor.

        With a `weight`, every floor is a win, a tie or a loss by that much.
        """
        size, largest = len(self.names), weight or self.largest
        step = 2 * MAX_WEIGHT * UNIT if self._step is None else self._step - self._step % (weight or 1)
        start, floors = [[0] * size for _ in range(size)], [[0] * size for _ in range(size)]
        for i, j in combinations(range(size), 2):
            margin, low, high = self.margins[i][j], -largest, largest
            if (i, j) not in self.undecided:
                reach = 0 if (i, j) in self.kept else step
                low, high = max(low, margin - reach), min(high, margin + reach)
            if margin and not self._reversals:
                low, high = (max(low, 0), high) if margin > 0 else (low, min(high, 0))
            if low > high:
                pair, most = f"{self.names[i]} against {self.names[j]}", decimal(largest / UNIT)
                raise Impossible(f"The margin of {pair} cannot be brought down to {most} within these limits")
            start[i][j] = min(max(margin, low), high)
            start[j][i], floors[i][j], floors[j][i] = -start[i][j], low, -high
        return start, floors
