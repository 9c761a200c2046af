"""How long an estimate takes beside the default budget."""

from time import process_time

from rpsls.balance.budget import Budget
from rpsls.balance.estimate import estimate
from rpsls.balance.results import tally
from rpsls.settings import Settings
from tests.balance.seasons import season


def main():
    budget = Settings().work_seconds
    print(f"CPU time as a share of the default budget of {budget} s (the aim is under 1, with 1,000 samples at 100)")
    # Optimal play in a lopsided game uses half of the moves, which is the slowest case.
    for kind, size, games in ("typical", 100, 5000), ("lopsided", 100, 5000), ("lopsided", 255, 100_000):
        played, start = tally(season(kind, size, games, seed=1)[1]), process_time()
        samples = estimate(played, Budget(budget, process_time), min_games=0).samples
        print(f"  {kind:9} {size} moves, {games:7,} games: {(process_time() - start) / budget:.2f}, {samples} samples")


if __name__ == "__main__":
    main()
