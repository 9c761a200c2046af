"""The adaptive bot against the 43 bots of the RoShamBo competitions, beside the two that won them.

The bots come with OpenSpiel. They seed themselves, so the figures move a little from run to run.
"""

from random import Random
from statistics import fmean
from time import process_time

import pyspiel

from rpsls.bots.adaptive import choose, remember
from rpsls.bots.stakes import Stakes
from rpsls.rules.document import circle
from rpsls.rules.presets import preset

ROUNDS = 1000
TARGET = 200
# Rock, Paper, Scissors: the order that OpenSpiel uses too.
STAKES = Stakes.of(*preset("rps").payoffs)


class Adaptive:
    """The bot as a match drives it, with OpenSpiel's way of asking for a move."""

    def __init__(self, seed):
        self.memory, self.rng = b"", Random(seed)

    def step(self, state):
        if last_round := state.history()[-2:]:
            self.memory = remember(self.memory, STAKES, *last_round)
        move = choose(self.memory, self.rng)
        return self.rng.randrange(3) if move is None else move


def net_wins(player, opponent_name):
    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={ROUNDS})")
    state, opponent = game.new_initial_state(), pyspiel.make_roshambo_bot(1, opponent_name, ROUNDS)
    while not state.is_terminal():
        state.apply_actions([player.step(state), opponent.step(state)])
    return int(state.returns()[0])


def cost(size):
    """Milliseconds a round and the most bytes kept, against random play."""
    margins, rng, memory, largest = circle(size), Random(size), b"", 0
    stakes, started = Stakes.of(margins, margins), process_time()
    for _ in range(2 * ROUNDS):
        move = choose(memory, rng)
        memory = remember(memory, stakes, rng.randrange(size) if move is None else move, rng.randrange(size))
        largest = max(largest, len(memory))
    return (process_time() - started) / (2 * ROUNDS) * 1000, largest


def main():
    players = {
        "adaptive": Adaptive,
        "Iocaine Powder": lambda _: pyspiel.make_roshambo_bot(0, "iocainebot", ROUNDS),
        "Greenberg": lambda _: pyspiel.make_roshambo_bot(0, "greenberg", ROUNDS),
    }
    nets = {name: [] for name in players}
    print(f"Net wins in {ROUNDS:,} rounds".ljust(26), *(f"{name:>15}" for name in players))
    for opponent in pyspiel.roshambo_bot_names():
        for name, player in players.items():
            nets[name].append(net_wins(player(opponent), opponent))
        print(f"{opponent:26}", *(f"{net[-1]:+15}" for net in nets.values()), flush=True)
    means = {name: fmean(net) for name, net in nets.items()}
    print(f"{'mean':26}", *(f"{mean:+15.0f}" for mean in means.values()))
    print(f"{'worst':26}", *(f"{min(net):+15}" for net in nets.values()))
    print(f"{'adaptive as a share of it':26}", *(f"{means['adaptive'] / mean:15.2f}" for mean in means.values()))
    for size in 3, 25, 255:
        print("{} moves: {:.2f} ms a round, at most {:,} bytes of memory".format(size, *cost(size)))
    if means["adaptive"] < TARGET:
        raise SystemExit(f"The adaptive bot is short of its target of +{TARGET}")


if __name__ == "__main__":
    main()
