"""How often an estimate's intervals cover a known truth, in simulated games."""

from tests.balance.seasons import KINDS, coverage, season

FIGURES = ("move rates", "pair rates", "shares", "shares above 0", "called dead but played")


def table(title, cases):
    print(f"{title}\n  {'':14}" + "".join(f"{figure:>24}" for figure in FIGURES))
    counts = {kind: coverage(season(kind, *case, seed) for seed, case in enumerate(cases)) for kind in KINDS}
    counts["all"] = {figure: [hit for seen in counts.values() for hit in seen[figure]] for figure in FIGURES}
    for kind, seen in counts.items():
        cells = (f"{sum(hits) / len(hits):.0%} of {len(hits):,}" if (hits := seen[f]) else "-" for f in FIGURES)
        print(f"  {kind:14}" + "".join(f"{cell:>24}" for cell in cells), flush=True)


if __name__ == "__main__":
    dense = [(size, size * each) for size in (8, 16, 30) for each in (50, 200, 1500)]
    table("Coverage, with 8, 16 and 30 moves and 100, 400 and 3,000 games a move", dense * 2)
    table("Coverage, with 60 moves and 100 games a move", [(60, 3000)] * 2)
