"""A bot in seat b. It commits as a round opens, before its opponent can, and reveals as soon as both are locked."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from math import lcm
from random import Random

from msgspec.structs import replace

from rpsls.balance.budget import Budget
from rpsls.balance.two_sides import optimal_mixes
from rpsls.bots import adaptive
from rpsls.bots.stakes import Stakes
from rpsls.match.commitment import Reveal
from rpsls.match.occupants import Bot
from rpsls.match.state import Match, Moment
from rpsls.match.terms import Terms
from rpsls.rules.game import Game, TwoSidedGame

Odds = Sequence[int]
"""Each move's share of optimal play, as a whole number. With two sides, the first's moves and then the second's."""

Outlook = Sequence[Stakes]
"""A game and its optimal play, from each side. A scripted bot needs none."""


def optimal_odds(game: Game, budget: Budget) -> Odds:
    mixes = optimal_mixes(game, budget)[: 2 if isinstance(game, TwoSidedGame) else 1]
    shares = [share for mix in mixes for share in mix.probabilities]
    whole = lcm(*(share.denominator for share in shares))
    return [int(share * whole) for share in shares]


def outlook(game: Game, odds: Odds | None) -> Outlook:
    """With no `odds`, uniform play is optimal."""
    first, second = game.payoffs
    odds = odds or [1] * (len(first) + len(second))
    return Stakes.of(first, second, odds[: len(first)]), Stakes.of(second, first, odds[-len(second) :])


def check_script(moves: Sequence[str], game: Game, terms: Terms) -> None:
    """Each move must be one of the side that the bot has whenever that move's turn comes."""
    for played in range(min(2 * len(moves), terms.scoring.max_rounds)):
        place = played % len(moves)
        game.find(terms.side("b", played + 1), moves[place], f"opponent_moves[{place}]")


def respond(match: Match, moment: Moment, stakes: Outlook, chance: Random) -> Match:
    """The match after its bot has done whatever is due."""
    bot = match.bot
    if bot and bot.choice and match.status == "revealing" and not match.seats.b.reveal:
        match = match.opening("b", bot.choice, moment)
    if not bot or match.status != "committing" or match.seats.b.commitment:
        return match

    game, side, position = moment.game, match.terms.side("b", match.round), None
    if bot.kind == "scripted":
        position = game.find(side, bot.moves[(match.round - 1) % len(bot.moves)])
    elif bot.kind == "adaptive":
        bot, position = _adapting(bot, match, game, stakes, chance)
    if position is None:
        # Whole numbers keep the odds exact, where `choices` would round them to floats.
        odds = stakes[side].odds
        position = bisect(list(accumulate(odds)), chance.randrange(sum(odds)))
    choice = Reveal(game.rosters[side].names[position], chance.randbytes(16).hex())
    match = replace(match, bot=replace(bot, choice=choice))
    return match.locking("b", match.commitment_to("b", match.round, choice), moment)


def _adapting(bot: Bot, match: Match, game: Game, stakes: Outlook, chance: Random) -> tuple[Bot, int | None]:
    """The bot when it has learned from the last round, and its guess if it has one."""
    swaps = match.terms.swaps_sides(game)
    if last := match.last_round:
        side = match.terms.side("b", last.round)
        mine, theirs = game.find(side, last.b.move), game.find(1 - side, last.a.move)
        learned = adaptive.remember(bot.memory, stakes[side], mine, theirs)
        bot = replace(bot, memory=bot.other_memory, other_memory=learned) if swaps else replace(bot, memory=learned)
    return bot, adaptive.choose(bot.memory, chance)
