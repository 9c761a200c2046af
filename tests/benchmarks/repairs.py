"""How long each kind of repair of a chart of 100 moves takes, beside the default budget."""

from time import process_time

from rpsls.balance.budget import Budget
from rpsls.balance.limits import Limits
from rpsls.balance.multipliers import margins_in
from rpsls.balance.repair import repair
from rpsls.rules.document import UNIT
from rpsls.settings import Settings
from tests.balance.games import random_game, reviewed, type_chart


def timed(title, margins, seconds, **how):
    given, start = reviewed(margins), process_time()
    found = repair(given, Budget(seconds, process_time), **how)
    share, edits = (process_time() - start) / seconds, found.cells or found.handicaps or found.changes
    print(f"  {title:40} {share:.3f}, {found.status}, {len(edits):,} edits, minimal: {found.minimal}", flush=True)


def main():
    seconds = Settings().work_seconds
    print(f"CPU time as a share of the default budget of {seconds} s (the aim is under 1)")
    scores = random_game(100, weight=lambda random: random.randint(1, 60) * UNIT)
    kinds = {
        "the default": Limits(),
        "no pair past 70-30": Limits(max_margin=40),
        "win rates within 48-52%": Limits(win_rate=[0.48, 0.52]),
        "handicaps": Limits(method="handicap"),
        "handicaps, to within 48-52%": Limits(method="handicap", win_rate=[0.48, 0.52]),
        "a target": Limits(target={f"m{move}": move + 1 for move in range(100)}),
        "limits that cannot be met": Limits(max_change=1, reversals=False, max_margin=60),
    }
    for title, limits in kinds.items():
        timed(title, scores, seconds, out_of=100, limits=limits)
    timed("wins and losses, within 45-55%", random_game(100), seconds, limits=Limits(win_rate=[0.45, 0.55]))
    for size in 18, 100:
        timed(f"multipliers, {size} moves", margins_in(chart := type_chart(size)), seconds, multipliers=chart)
    timed("multipliers, with a budget of 1 s", margins_in(chart), 1, multipliers=chart)


if __name__ == "__main__":
    main()
