"""The check that anyone can run on a tournament: its signed matches must give its standings."""

from collections.abc import Callable

from msgspec.structs import replace

from rpsls.match import verification
from rpsls.match.receipt import Claims, PublicKeys
from rpsls.match.scoring import Result
from rpsls.match.transcript import ClaimedTranscript
from rpsls.match.verification import Verdict
from rpsls.rules.findings import Findings
from rpsls.rules.review import review
from rpsls.tournament import schedule_check
from rpsls.tournament.match_ids import Fixture, has_seal
from rpsls.tournament.stages import (
    EDITION,
    MAX_REPLAYED_ABORTS,
    MAX_REPLAYED_DRAWS,
    Pairing,
    PairingScore,
    PairingTotal,
    bye,
    max_weight,
)
from rpsls.tournament.standings import Ranking, Standing, standings, winner
from rpsls.tournament.view import TournamentView


def verify(tournament: TournamentView, transcript_of: Callable[[str], ClaimedTranscript], keys: PublicKeys) -> Verdict:
    """Recheck every match that the tournament has taken a result from, the pairings, the standings and the winner."""
    findings, signed = Findings(), True
    players = sorted(tournament.standings, key=lambda row: row.joined)
    seeds, rule_set = [row.player for row in players], None
    for s, stage in enumerate(tournament.stages):
        for p, pairing in enumerate(stage.pairings):
            matches = []
            for match_id in recorded_matches(pairing):
                transcript = transcript_of(match_id)
                verdict = verification.verify(transcript, keys, must_be_signed=True)
                signed &= verdict.signed
                rule_set = transcript.rule_set if verdict.valid else rule_set
                for finding in verdict.findings:
                    findings.add(replace(finding, location=f"match {match_id}, {finding.location}"))
                matches.append(Claims.of(transcript.match, transcript.rounds))
            if fault := (
                _foreign_match(tournament, pairing, matches)
                or _wrong_result(tournament, pairing, matches)
                or _broken_seal(tournament, seeds, s + 1, pairing)
            ):
                findings.error("pairing-mismatch", fault, location=f"stages[{s}].pairings[{p}]")
    if rule_set and tournament.max_weight != max_weight(review(rule_set).game(), tournament.terms):
        findings.error("standings-mismatch", "This is not the highest weight of the rules", location="max_weight")
    for fault in schedule_check.faults(tournament, seeds):
        findings.error("pairing-mismatch", fault, location="stages")
    _check_standings(tournament, players, findings)
    found = findings.in_order()
    return Verdict(not found, found, signed)


def recorded_matches(pairing: Pairing) -> tuple[str, ...]:
    """Until a pairing has a result, its last match is under way."""
    return pairing.match_ids if pairing.result else pairing.match_ids[:-1]


def _foreign_match(tournament: TournamentView, pairing: Pairing, matches: list[Claims]) -> str | None:
    names = {row.player: row.name for row in tournament.standings}
    for match_id, match in zip(pairing.match_ids, matches, strict=False):
        if (match.sub, match.tournament, match.aud) != (match_id, tournament.id, tournament.host):
            return f"The match {match_id} is not one of this tournament's"
        if (match.rule_set_id, match.terms) != (tournament.rule_set_id, tournament.terms):
            return f"The match {match_id} has other rules or terms than the tournament"
        seated = [(seat.player, seat.name) for seat in (match.seats.a, match.seats.b)]
        if seated != [(player, names.get(player or "")) for player in (pairing.a, pairing.b)]:
            return f"The match {match_id} was not between {pairing.a} and {pairing.b}, under the names shown"
    return None


def _broken_seal(tournament: TournamentView, seeds: list[str], stage: int, pairing: Pairing) -> str | None:
    for attempt, match_id in enumerate(pairing.match_ids):
        if not has_seal(match_id):
            continue
        if tournament.edition != EDITION:
            return f"The match {match_id} was made under edition {EDITION} of the rules, not {tournament.edition}"
        a, b = (seeds.index(player) if player in seeds else -1 for player in (pairing.a, pairing.b))
        plan = tournament.format, tournament.rank_by, len(seeds), tournament.planned_stages
        if not Fixture(*plan, stage, a, b, attempt).is_sealed_in(match_id):
            return (
                f"The match {match_id} was not made for this place: the format, the ranking, the players, their seeds, "
                "the number of stages or the replays before it have been changed"
            )
    return None


def _wrong_result(tournament: TournamentView, pairing: Pairing, matches: list[Claims]) -> str | None:
    if pairing.b is None:
        return None if pairing == Pairing(pairing.a, None, (), bye(tournament.format), None) else "This is not a bye"
    draws, aborts = MAX_REPLAYED_DRAWS if tournament.format == "knockout" else 0, MAX_REPLAYED_ABORTS
    for match in matches:
        # Release 1.1.0, whose ids have no seal, replayed any number of aborted matches and did not count rounds played.
        sealed = has_seal(match.sub)
        if match.result == Result("void", "aborted") and (
            aborts > 0 or not (sealed or _gave(tournament, match, pairing))
        ):
            aborts -= 1
        elif match.result and match.result.outcome == "draw" and draws:
            draws -= 1
        elif _gave(tournament, match, pairing) and pairing.rounds_played in (
            match.rounds_played,
            *([] if sealed else [None]),
        ):
            return None
        else:
            return f"The match {match.sub} decided this pairing, and the result or score shown is not its own"
    if not pairing.result:
        return (
            "A pairing with no result has a score" if pairing.score or pairing.rounds_played or pairing.total else None
        )
    losers = {"a": {pairing.b}, "b": {pairing.a}, "void": {pairing.a, pairing.b}}.get(pairing.result.outcome)
    withdrawn = {row.player for row in tournament.standings if row.withdrawn}
    walkover = (pairing.result.reason, pairing.score, pairing.rounds_played) == ("walkover", PairingScore(0, 0), None)
    if losers and losers <= withdrawn and walkover and not pairing.total:
        return None
    return "No match gave this result, and it is not a walkover against a player who withdrew"


def _gave(tournament: TournamentView, match: Claims, pairing: Pairing) -> bool:
    a, b = match.seats.a, match.seats.b
    total = None if tournament.max_weight is None else PairingTotal(a.total or 0, b.total or 0)
    shown = pairing.match_ids[-1], pairing.result, pairing.score, pairing.total
    return shown == (match.sub, match.result, PairingScore(a.score, b.score), total)


def _check_standings(tournament: TournamentView, players: list[Standing], findings: Findings) -> None:
    ranking = Ranking(
        tournament.edition, tournament.format, tournament.rank_by, tournament.terms, tournament.max_weight
    )
    table = standings(ranking, players, tournament.stages)
    for place, (shown, true) in enumerate(zip(tournament.standings, table, strict=True)):
        if shown != true:
            message = (
                f"This should be {true.player}: rank {true.rank}, points {true.points:g}, tiebreak {true.tiebreak:g}, "
                f"matches {true.wins}-{true.draws}-{true.losses}, rounds {true.rounds_won}-{true.rounds_lost}"
            )
            findings.error("standings-mismatch", message, location=f"standings[{place}]")
    earned = winner(ranking, table) if tournament.status == "finished" and len(table) > 1 else None
    if tournament.winner != earned:
        findings.error("standings-mismatch", f"The winner should be {earned or 'null'}", location="winner")
