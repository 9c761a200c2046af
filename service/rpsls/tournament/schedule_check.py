"""Whether a tournament's stages keep to its format's rules, and whether it ended when and why it says."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rpsls.tournament.pairing import pair
from rpsls.tournament.stages import Pair, Stage, deserted, stage_count, still_in
from rpsls.tournament.view import TournamentView

END_REASONS = {"finished": ["played-out"], "aborted": ["stopped", "given-up", "expired"]}


def faults(tournament: TournamentView, seeds: Sequence[str]) -> Iterator[str]:
    if len(set(seeds)) < len(seeds):
        yield "A player is listed twice"
        return
    withdrawn = {row.player for row in tournament.standings if row.withdrawn}
    misplaced = list(_misplaced(tournament, seeds, withdrawn))
    yield from misplaced or _mispaired(tournament, seeds)
    yield from _wrong_ending(tournament, seeds, withdrawn)


def _misplaced(tournament: TournamentView, seeds: Sequence[str], withdrawn: set[str]) -> Iterator[str]:
    """Withdrawals are not dated, so a player is taken to have left when they first miss a stage or give a walkover."""
    gone: set[str] = set()
    for played, stage in enumerate(tournament.stages):
        number, seated = played + 1, Counter(_seated(stage))
        eligible = set(still_in(tournament.format, seeds, (), tournament.stages[:played]))
        playing = {player for each in stage.pairings if each.match_ids for player in each.players.values()}
        if stage.number != number or max(seated.values(), default=0) != 1:
            yield f"Stage {number} is misnumbered, is empty or has a player twice"
        for player in sorted((seated.keys() - eligible) | (playing & gone)):
            yield f"{player} has no right to a place in stage {number}"
        for player in sorted(eligible - withdrawn - seated.keys()):
            yield f"{player} is left out of stage {number}"
        gone |= eligible - seated.keys()
        for each in stage.pairings:
            gone |= {player for seat, player in each.players.items() if not each.match_ids and each.forfeited_by(seat)}


def _mispaired(tournament: TournamentView, seeds: Sequence[str]) -> Iterator[str]:
    """Swiss pairings of equal merit may differ between releases, so those are only held to the fewest repeats."""
    for played, stage in enumerate(tournament.stages):
        earlier, shown = tournament.stages[:played], [(each.a, each.b) for each in stage.pairings]
        repeats = _repeats(shown, earlier)
        # Edition 1 did not publish its seeds.
        is_fixed = tournament.format != "swiss" and tournament.edition > 1
        if not (is_fixed or repeats):
            continue
        proper = pair(tournament.format, seeds, set(seeds) - set(_seated(stage)), earlier, played + 1)
        if is_fixed and shown != proper:
            yield f"Stage {played + 1} is not the one that the format gives for these seeds"
        elif tournament.format != "knockout" and repeats > _repeats(proper, earlier):
            yield f"Stage {played + 1} repeats a pair or a bye, and need not"


def _wrong_ending(tournament: TournamentView, seeds: Sequence[str], withdrawn: set[str]) -> Iterator[str]:
    format_, stages, planned = tournament.format, tournament.stages, tournament.planned_stages
    status, reason = tournament.status, tournament.end_reason
    if len(stages) > planned or (format_ != "swiss" and planned != stage_count(format_, max(2, len(seeds)))):
        yield f"It cannot have {planned} planned stages"
    reason_fits = reason in END_REASONS.get(status, [None]) or (tournament.edition == 1 and not reason)
    if not reason_fits or (stages and (status == "open" or reason == "expired")):
        yield f"It cannot be {status} after {len(stages)} stages, with {reason or 'null'} as its end_reason"
    settled = stages if status == "finished" or reason == "given-up" else stages[:-1]
    if not all(each.result for stage in settled for each in stage.pairings):
        yield "It has gone on from a pairing with no result"
    remaining, unplayed = still_in(format_, seeds, withdrawn, stages), len(stages) < planned
    # Edition 1 gave up after any stage in which nobody moved.
    if reason == "given-up" and tournament.edition > 1 and not (unplayed and deserted(remaining, stages)):
        yield "It was given up, although it had been played out or not everybody had missed their latest match"
    if status == "finished" and unplayed:
        following = pair(format_, seeds, withdrawn, stages, len(stages) + 1)
        # Under edition 1, a Swiss tournament ended rather than repeat a pair.
        if following and not (tournament.edition == 1 and _repeats(following, stages)):
            yield f"It has finished after {len(stages)} of its {planned} stages"


def _seated(stage: Stage) -> list[str]:
    return [player for each in stage.pairings for player in each.players.values()]


def _repeats(pairs: Iterable[Pair], earlier: Sequence[Stage]) -> int:
    met = Counter(frozenset((each.a, each.b)) for stage in earlier for each in stage.pairings)
    return sum(met[frozenset(each)] for each in pairs)
