"""What a picture shows, whichever way it is laid out."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain, combinations
from typing import Literal

from rpsls.balance.repair import Change
from rpsls.balance.scores import rounded, score, scoreline, win_rate
from rpsls.rules.document import UNIT, Pair, decimal, margin_of
from rpsls.rules.names import Roster
from rpsls.rules.review import Review
from rpsls.text import percent

Fault = Literal["missing", "contradicted"]


class Scene:
    """A draft's moves and pairs, and the marks on them. Pairs that have a mark are kept in order of position."""

    def __init__(self, review: Review, changes: Sequence[Change], *, plain: bool, out_of: float | None) -> None:
        # No two scores give a margin above `out_of`, so a chart that has one is shown in margins.
        self.out_of = out_of if out_of and max(chain(*review.margins), default=0) <= margin_of(out_of) else None
        roster = Roster(review.rule_set.moves)
        self.names, self.margins, self.verbs = roster.names, review.margins, review.verbs
        self.pairs = list(combinations(range(len(self.names)), 2))
        self.weighted = bool(out_of) or not set(chain(*self.margins)) <= {0, UNIT, -UNIT}

        # A contradicted pair has at least one rule, and a missing pair has none.
        ruled = {_pair(roster, rule.winner, rule.loser) for rule in review.rule_set.rules}
        self.faults: Mapping[Pair, Fault] = {
            pair: "contradicted" if pair in ruled else "missing" for pair in sorted(review.undecided)
        }
        self.ties = [(i, j) for i, j in self.pairs if not self.margins[i][j] and (i, j) not in self.faults]

        # A move with an undecided pair may yet come out even.
        unsettled = set(chain(*review.undecided))
        nets = {move: sum(row) for move, row in enumerate(self.margins) if move not in unsettled and not plain}
        self.unbalanced = {move: self._standing(net) for move, net in nets.items() if net}

        # Dropping a rule that names no real pair changes nothing in the picture.
        self.changes: dict[Pair, list[Change]] = {}
        for change in changes:
            if pair := _pair(roster, change.winner, change.loser):
                self.changes.setdefault(pair, []).append(change)

    @property
    def unbalanced_sign(self) -> str:
        return "%" if self.out_of else "±"

    @property
    def unbalanced_meaning(self) -> str:
        if self.out_of:
            return "Unbalanced move: its win rate"
        return f"Unbalanced move: wins minus losses{', by weight' if self.weighted else ''}"

    def figure(self, margin: int) -> str:
        """`+2.5`, or in a chart of scores, `62.3`."""
        if self.out_of:
            return score(self.rounded(margin), self.out_of)
        return f"{'+' if margin > 0 else '−'}{decimal(abs(margin) / UNIT)}"

    def won_by(self, margin: int) -> str:
        """`by 2.5`, or in a chart of scores, `62.3-37.7`."""
        if self.out_of:
            return scoreline(self.rounded(margin), self.out_of)
        return f"by {decimal(margin / UNIT)}"

    def rounded(self, margin: int) -> int:
        return rounded(margin, self.out_of) if self.out_of else margin

    def _standing(self, net: int) -> str:
        if self.out_of:
            return percent(float(win_rate(Fraction(net, len(self.names) - 1), self.out_of)))
        return self.figure(net)


def _pair(roster: Roster, first: str, second: str) -> Pair | None:
    i, j = roster.get(first), roster.get(second)
    return None if i is None or j is None or i == j else (min(i, j), max(i, j))
