"""Turning each forecast into advice: a move to play."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from rpsls.bots.forecasts import Forecast, forecasts
from rpsls.bots.stakes import Stakes
from rpsls.rules.document import Margins

# Only this many of a forecast's moves and of the possible replies are weighed, so a large game costs little more.
_SHORTLIST = 5


def advise(mine: bytes, theirs: bytes, stakes: Stakes) -> bytes:
    """Three moves a forecast: the best reply to it, and two more that each outguess the one before."""
    answer, reply = _replies_to(theirs, stakes.theirs)
    if stakes.alike:
        outguess, replies = answer, [reply(forecast) for _, forecast in forecasts(mine, theirs, stakes)]
    else:
        # The bot cannot answer a move of its own side, so it answers the opponent's answer to it.
        their_answer, their_reply = _replies_to(mine, stakes.mine)

        def outguess(move: int) -> int:
            return answer(their_answer(move))

        replies = [
            answer(their_reply(forecast)) if of_mine else reply(forecast)
            for of_mine, forecast in forecasts(mine, theirs, stakes)
        ]
    return bytes([move for best in replies for move in (best, outguess(best), outguess(outguess(best)))])


def _replies_to(played: bytes, gains: Margins) -> tuple[Callable[[int], int], Callable[[Forecast], int]]:
    """The best reply to a move, and to a forecast, of a player who has `played` so and whose moves have these gains."""
    # Of equally good moves, the one that does best against their favourites is played.
    preferred = _ranked(range(len(gains[0])), Counter(played).most_common(_SHORTLIST), gains)

    @cache
    def answer(move: int) -> int:
        return min(preferred, key=gains[move].__getitem__)

    @cache
    def reply(forecast: Forecast) -> int:
        if len(forecast) < 2:
            return answer(*forecast) if forecast else preferred[0]
        likely = Counter(forecast).most_common(_SHORTLIST)
        return _ranked([*preferred[:_SHORTLIST], answer(likely[0][0])], likely, gains)[0]

    return answer, reply


def _ranked(moves: Sequence[int], likely: Sequence[tuple[int, int]], gains: Margins) -> list[int]:
    """The moves, best first, against others that each come so many times."""
    losses = dict.fromkeys(moves, 0)
    for other, times in likely:
        row = gains[other]
        for move in losses:
            losses[move] += times * row[move]
    return sorted(losses, key=losses.__getitem__)
