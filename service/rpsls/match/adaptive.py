"""The adaptive bot's brain: it remembers finished rounds, and answers the move that it expects next."""

from random import Random

from rpsls.rules.document import Margins

_FORMAT = b"\x01"
_WINDOW = 64


def remember(memory: bytes, margins: Margins, mine: int, theirs: int) -> bytes:
    """The memory after one more finished round. It starts empty."""
    return _FORMAT + (memory[1:] + bytes([theirs]))[-_WINDOW:]


def choose(memory: bytes, margins: Margins, rng: Random) -> int | None:
    """The move to play, or None where optimal play is the better bet."""
    if not memory:
        return None
    gains = [sum(row[theirs] for theirs in memory[1:]) for row in margins]
    return rng.choice([move for move, gain in enumerate(gains) if gain == max(gains)])
