"""Guesses at the next move, each from one kind of habit in the rounds so far."""

from collections.abc import Iterator

from rpsls.bots.stakes import Stakes

Forecast = bytes
"""The moves that were played at moments like this one. The more often a move is here, the likelier it is."""

# For how many rounds an earlier moment must have looked like this one, and how many such moments are heard.
_CONTEXTS = ((1, 24), (2, 24), (3, 12))
_ECHO_LENGTHS = (20, 12, 8, 6, 5, 4, 3, 2, 1)
_RECENT = 30


def forecasts(mine: bytes, theirs: bytes, stakes: Stakes) -> Iterator[tuple[bool, Forecast]]:
    """Always equally many, some maybe empty: of their move, or of mine as they might foresee it, which is marked."""
    players = (False, theirs), (True, mine)
    both = "".join([chr(a << 8 | b) for a, b in zip(mine, theirs, strict=True)])
    for story in theirs.decode("latin-1"), mine.decode("latin-1"), both:
        for moments in _echo(story), *(_followers(story, length, most) for length, most in _CONTEXTS):
            for of_mine, moves in players:
                yield of_mine, bytes([moves[moment] for moment in moments])
    for of_mine, moves in players:
        for recent in moves[-1:], moves[-2:-1], moves[-_RECENT:], moves:
            yield of_mine, recent
        if of_mine or stakes.alike:
            # Many moves may beat the last one, and they will have their favourites among them.
            yield False, bytes([move for move in theirs[-_RECENT:] if stakes.theirs[move][moves[-1]] > 0])
    for landings in _steps(mine[-_RECENT:], theirs[-_RECENT:], stakes):
        yield False, landings


def _echo(story: str) -> list[int]:
    """The round that came after the longest earlier run like the latest."""
    return next(filter(None, (_followers(story, length, 1) for length in _ECHO_LENGTHS)), [])


def _followers(story: str, length: int, most: int) -> list[int]:
    """The rounds that came right after earlier runs like the latest, newest first."""
    run, end = story[-length:], len(story)
    moments: list[int] = []
    while len(moments) < most and (start := story.rfind(run, 0, end - 1)) >= 0:
        moments.append(end := start + length)
    return moments


def _steps(mine: bytes, theirs: bytes, stakes: Stakes) -> Iterator[Forecast]:
    """They step along the list of moves, from their last or from mine. Only this foresees a move not yet played."""
    *outcomes, last_outcome = [stakes.mine[a][b] for a, b in zip(mine, theirs, strict=True)]
    for *origins, last in theirs, mine:
        landings = bytes(
            (last + move - origin) % len(stakes.theirs) for origin, move in zip(origins, theirs[1:], strict=True)
        )
        yield landings
        yield bytes(move for move, outcome in zip(landings, outcomes, strict=True) if outcome == last_outcome)
