"""The adaptive bot's brain: advisers vote on each move, with a say that grows with how well they have done.

The idea of second-guessing every forecast, and of scoring advice that was not taken, is Dan Egnor's (Iocaine Powder).
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from random import Random

from msgspec import Struct, msgpack

from rpsls.bots.advisers import advise
from rpsls.bots.stakes import Stakes

# Stored matches hold memories, so a change to their layout or to the list of advisers needs a new format.
_FORMAT = b"\x01"
_ROUNDS_KEPT = 600

# Scores are in hundredths of a win, since small whole numbers are stored in few bytes.
_WIN = 100
# How much of an adviser's score outlasts a round: in one poll about ten rounds count, in the next a hundred, and so on.
_POLL_DECAYS = (0.9, 0.99, 0.999)
_LEAD_DECAY = 0.98
# A vote weighs the score to this power, so the best few advisers outvote the crowd.
_SHARPNESS = 5

# The bot stakes its credit on each guess and stops guessing when it has none. Someone who can read it perfectly
# so gains the first credit and then only the allowance, a win in fifty rounds.
_FIRST_CREDIT = 12 * _WIN
_MOST_CREDIT = 40 * _WIN
_ALLOWANCE = _WIN // 50


class _Poll(Struct, frozen=True, array_like=True):
    """The advisers' scores over one span of time, the move that they vote for, and how such votes have done."""

    scores: Sequence[int] = ()
    move: int | None = None
    lead: int = 0

    def after(self, gains: Sequence[int], old_advice: bytes, advice: bytes, decay: float) -> "_Poll":
        earned = [gains[move] for move in old_advice]
        scores = [round(score * decay) + gain for score, gain in zip_longest(self.scores, earned, fillvalue=0)]
        votes: dict[int, int] = defaultdict(int)
        for move, score in zip(advice, scores, strict=False):
            if score > 0:
                votes[move] += score**_SHARPNESS
        lead = round(self.lead * _LEAD_DECAY) + (0 if self.move is None else gains[self.move])
        return _Poll(scores, max(votes, key=votes.__getitem__, default=None), lead)


class _Memory(Struct, frozen=True, array_like=True):
    """The latest rounds, a byte a move, and what is advised for the next."""

    mine: bytes = b""
    theirs: bytes = b""
    advice: bytes = b""
    polls: Sequence[_Poll] = (_Poll(),) * len(_POLL_DECAYS)
    credit: int = _FIRST_CREDIT

    @property
    def guesses(self) -> list[int]:
        """The moves of the polls that have done best."""
        best = max(poll.lead for poll in self.polls)
        return [poll.move for poll in self.polls if self.credit > 0 and poll.lead == best and poll.move is not None]


def remember(memory: bytes, stakes: Stakes, mine: int, theirs: int) -> bytes:
    """The memory after one more finished round. It starts empty."""
    old = _recall(memory)
    gains = [round(_WIN * gain) for gain in stakes.gains_against(theirs)]
    my_moves, their_moves = (old.mine + bytes([mine]))[-_ROUNDS_KEPT:], (old.theirs + bytes([theirs]))[-_ROUNDS_KEPT:]
    advice = advise(my_moves, their_moves, stakes)
    polls = [poll.after(gains, old.advice, advice, decay) for poll, decay in zip(old.polls, _POLL_DECAYS, strict=True)]
    credit = min(old.credit + _ALLOWANCE + (gains[mine] if old.guesses else 0), _MOST_CREDIT)
    return _FORMAT + msgpack.encode(_Memory(my_moves, their_moves, advice, polls, credit))


def choose(memory: bytes, rng: Random) -> int | None:
    """The move to play, or None to leave it to optimal play: there is no evidence yet, or the bot is losing."""
    guesses = _recall(memory).guesses
    return rng.choice(guesses) if guesses else None


def _recall(memory: bytes) -> _Memory:
    return msgpack.decode(memory[1:], type=_Memory) if memory.startswith(_FORMAT) else _Memory()
