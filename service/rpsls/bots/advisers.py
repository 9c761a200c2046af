"""Turning each forecast into advice: a move to play."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from rpsls.bots.forecasts import Forecast, forecasts
from rpsls.rules.document import Margins

# Only this many of a forecast's moves and of the possible replies are weighed, so a large game costs little more.
_SHORTLIST = 5


def advise(mine: bytes, theirs: bytes, margins: Margins) -> bytes:
    """Three moves a forecast: the best reply to it, the answer to that, and the answer to that."""
    # Of equally good moves, the one that does best against their favourites is played.
    preferred = _ranked(range(len(margins)), Counter(theirs).most_common(_SHORTLIST), margins)

    @cache
    def answer(move: int) -> int:
        return min(preferred, key=margins[move].__getitem__)

    @cache
    def reply(forecast: Forecast) -> int:
        if len(forecast) < 2:
            return answer(*forecast) if forecast else preferred[0]
        likely = Counter(forecast).most_common(_SHORTLIST)
        return _ranked([*preferred[:_SHORTLIST], answer(likely[0][0])], likely, margins)[0]

    replies = map(reply, forecasts(mine, theirs, margins))
    return bytes([move for best in replies for move in (best, answer(best), answer(answer(best)))])


def _ranked(moves: Sequence[int], likely: Sequence[tuple[int, int]], margins: Margins) -> list[int]:
    """The moves, best first, against others that each come so many times."""
    losses = dict.fromkeys(moves, 0)
    for other, times in likely:
        row = margins[other]
        for move in losses:
            losses[move] += times * row[move]
    return sorted(losses, key=losses.__getitem__)
