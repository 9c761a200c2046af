"""How the time and memory of importing a log grow with its length, up to 100,000 games."""

import json
import tracemalloc
from random import Random
from time import process_time

from rpsls.formats.read import read

LENGTHS = (10_000, 100_000)
DECKS = [f"Deck {number}" for number in range(30)]


def logs(length):
    random = Random(length)
    games = [(*random.sample(DECKS, 2), random.choice("WL")) for _ in range(length)]
    yield "winner and loser", "game,winner,loser\n" + "".join(f"{n},{a},{b}\n" for n, (a, b, _) in enumerate(games))
    rows = (f"2026-01-{n % 28 + 1:02},p{n % 997},{a},{b},{result}\n" for n, (a, b, result) in enumerate(games))
    yield "five columns", "date,player,deck,opponent deck,result\n" + "".join(rows)
    yield "JSON", json.dumps([{"deck": a, "opponent": b, "result": result} for a, b, result in games])


def cost(text, length):
    """Seconds and bytes for each game."""
    data, start = text.encode(), process_time()
    tally = read(data).tally
    seconds = process_time() - start
    assert sum(record.games for record in tally.records.values()) == length
    tracemalloc.start()
    read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds / length, peak / length


def main():
    costs = {}
    for length in LENGTHS:
        for name, text in logs(length):
            costs.setdefault(name, []).append(cost(text, length))
    short, *longer = (f"{length:,}" for length in LENGTHS)
    print(f"Cost for each game at {' and '.join(longer)} games, against {short} (1 is in step with the length)")
    for name, each in costs.items():
        time, memory = ("  ".join(f"{cost / kind[0]:.2f}" for cost in kind[1:]) for kind in zip(*each, strict=True))
        seconds, size = (LENGTHS[-1] * cost for cost in each[-1])
        print(f"  {name:17} time {time}   memory {memory}   the longest: {seconds:.1f} s, {size / 2**20:.0f} MiB")


if __name__ == "__main__":
    main()
