"""A bot in seat b. It commits as a round opens, before its opponent can, and reveals as soon as both are locked."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from math import lcm
from random import Random

from msgspec.structs import replace

from rpsls.balance.budget import Budget
from rpsls.balance.equilibrium import optimal_play
from rpsls.bots import adaptive
from rpsls.match.commitment import Reveal
from rpsls.match.occupants import Bot
from rpsls.match.state import Match, Moment
from rpsls.rules.document import Margins

Odds = Sequence[int]
"""Each move's share of optimal play, over a common denominator."""


def optimal_odds(margins: Margins, budget: Budget) -> Odds:
    shares = optimal_play(margins, budget).probabilities
    whole = lcm(*(share.denominator for share in shares))
    return [int(share * whole) for share in shares]


def respond(match: Match, moment: Moment, odds: Odds, chance: Random) -> Match:
    """The match after its bot has done whatever is due."""
    bot = match.bot
    if bot and bot.choice and match.status == "revealing" and not match.seats.b.reveal:
        match = match.opening("b", bot.choice, moment)
    if not bot or match.status != "committing" or match.seats.b.commitment:
        return match

    game, memory, position = moment.game, bot.memory, None
    if bot.kind == "adaptive":
        if last := match.last_round:
            mine, theirs = game.roster.find(last.b.move), game.roster.find(last.a.move)
            memory = adaptive.remember(memory, game.margins, mine, theirs)
        position = adaptive.choose(memory, game.margins, chance)
    if position is None:
        # Whole numbers keep the odds exact, where `choices` would round them to floats.
        position = bisect(list(accumulate(odds)), chance.randrange(sum(odds)))
    choice = Reveal(game.names[position], chance.randbytes(16).hex())
    match = replace(match, bot=Bot(bot.kind, choice, memory))
    return match.locking("b", match.commitment_to("b", match.round, choice), moment)
