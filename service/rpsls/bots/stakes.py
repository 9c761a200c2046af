"""A game as the adaptive bot sees it from one side."""

from collections.abc import Sequence

from msgspec import Struct

from rpsls.rules.document import Margins


class Stakes(Struct, frozen=True):
    mine: Margins
    """What each of the bot's moves gains against each of the opponent's."""
    theirs: Margins
    """What each of the opponent's moves gains against each of the bot's."""
    whole_win: int
    """How much counts as one win: half the gap between the best payoff and the worst."""
    odds: Sequence[int] = ()
    """The bot's optimal play."""

    @classmethod
    def of(cls, mine: Margins, theirs: Margins, odds: Sequence[int] = ()) -> "Stakes":
        return cls(mine, theirs, max(1, (max(map(max, mine)) + max(map(max, theirs))) // 2), odds)

    @property
    def alike(self) -> bool:
        """Whether both players have the same moves and stakes."""
        return self.mine is self.theirs

    def gains_against(self, move: int) -> list[float]:
        """What each of the bot's moves would have won, in whole wins.

        One side may gain whatever it plays, so where sides differ only the gain beyond optimal play's counts.
        """
        losses = self.theirs[move]
        par = 0 if self.alike else sum(map(int.__mul__, self.odds, losses)) / sum(self.odds)
        return [(par - loss) / self.whole_win for loss in losses]
