"""The check that anyone can run on a tournament: its signed matches must give its standings."""

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from rpsls.match import verification
from rpsls.match.receipt import Claims, PublicKeys
from rpsls.match.terms import Result
from rpsls.match.transcript import ClaimedTranscript
from rpsls.match.verification import Verdict
from rpsls.rules.findings import Findings
from rpsls.tournament.stages import Pairing, PairingScore, bye, stage_count
from rpsls.tournament.standings import standings, winner
from rpsls.tournament.state import MAX_REPLAYED_DRAWS
from rpsls.tournament.view import TournamentView


def verify(tournament: TournamentView, transcript_of: Callable[[str], ClaimedTranscript], keys: PublicKeys) -> Verdict:
    """Recheck every match that the tournament has taken a result from, the pairings, the standings and the winner."""
    findings, signed = Findings(), True
    for s, stage in enumerate(tournament.stages):
        for p, pairing in enumerate(stage.pairings):
            matches = []
            for match_id in recorded_matches(pairing):
                transcript = transcript_of(match_id)
                verdict = verification.verify(transcript, keys, must_be_signed=True)
                signed &= verdict.signed
                for finding in verdict.findings:
                    findings.add(replace(finding, location=f"match {match_id}, {finding.location}"))
                matches.append(Claims.of(transcript.match, transcript.rounds))
            if fault := _foreign_match(tournament, pairing, matches) or _wrong_result(tournament, pairing, matches):
                findings.error("pairing-mismatch", fault, location=f"stages[{s}].pairings[{p}]")
    _check_schedule(tournament, findings)
    _check_standings(tournament, findings)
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


def _wrong_result(tournament: TournamentView, pairing: Pairing, matches: list[Claims]) -> str | None:
    if pairing.b is None:
        return (
            None if (pairing.result, pairing.score) == (bye(tournament.format), None) else "This is not a bye's result"
        )
    replays = MAX_REPLAYED_DRAWS if tournament.format == "knockout" else 0
    for match in matches:
        if match.result == Result("void", "aborted"):
            continue
        if match.result and match.result.outcome == "draw" and replays:
            replays -= 1
            continue
        score = PairingScore(match.seats.a.score, match.seats.b.score)
        if (match.sub, match.result, score) == (pairing.match_ids[-1], pairing.result, pairing.score):
            return None
        return f"The match {match.sub} decided this pairing, and the result or score shown is not its own"
    if not pairing.result:
        return "A finished tournament has a pairing with no result" if tournament.status == "finished" else None
    losers = {"a": {pairing.b}, "b": {pairing.a}, "void": {pairing.a, pairing.b}}.get(pairing.result.outcome)
    withdrawn = {row.player for row in tournament.standings if row.withdrawn}
    if losers and losers <= withdrawn and (pairing.result.reason, pairing.score) == ("walkover", PairingScore(0, 0)):
        return None
    return "No match gave this result, and it is not a walkover against a player who withdrew"


def _check_schedule(tournament: TournamentView, findings: Findings) -> None:
    """Withdrawals are not dated, so the pairings are held to the format's rules, and are not worked out again."""

    def wrong(message: str) -> None:
        findings.error("pairing-mismatch", message, location="stages")

    eligible = {row.player for row in tournament.standings}
    withdrawn = {row.player for row in tournament.standings if row.withdrawn}
    if len(eligible) < len(tournament.standings):
        wrong("A player is listed twice")
    pairs = Counter[frozenset[str]]()
    for number, stage in enumerate(tournament.stages, 1):
        players = [frozenset(filter(None, (each.a, each.b))) for each in stage.pairings]
        seated = Counter(player for each in stage.pairings for player in (each.a, each.b) if player)
        if stage.number != number or max(seated.values(), default=0) != 1:
            wrong(f"Stage {number} is misnumbered, is empty or has a player twice")
        for player in sorted(seated.keys() - eligible):
            wrong(f"{player} has no right to a place in stage {number}")
        for player in sorted(eligible - withdrawn - seated.keys()):
            wrong(f"{player} is left out of stage {number}")
        if tournament.format == "knockout":
            eligible = {each.advancing for each in stage.pairings if each.advancing}
        else:
            pairs.update(players)
    for pair in (sorted(pair) for pair, count in pairs.items() if count > 1):
        wrong(f"{pair[0]} and {pair[1]} meet twice" if len(pair) == 2 else f"{pair[0]} has a second bye")
    whole = stage_count(tournament.format, len(tournament.standings))
    cut_short = tournament.format != "swiss" and len(tournament.stages) < whole and eligible - withdrawn
    if tournament.status == "finished" and cut_short:
        wrong(f"It has finished after {len(tournament.stages)} of its {whole} stages")


def _check_standings(tournament: TournamentView, findings: Findings) -> None:
    table = standings(tournament.format, tournament.rank_by, tournament.standings, tournament.stages)
    for place, (shown, true) in enumerate(zip(tournament.standings, table, strict=True)):
        if shown != true:
            message = (
                f"This should be {true.player}: rank {true.rank}, points {true.points:g}, tiebreak {true.tiebreak:g}, "
                f"matches {true.wins}-{true.draws}-{true.losses}, rounds {true.rounds_won}-{true.rounds_lost}"
            )
            findings.error("standings-mismatch", message, location=f"standings[{place}]")
    earned = winner(tournament.format, table) if tournament.status == "finished" and len(table) > 1 else None
    if tournament.winner != earned:
        findings.error("standings-mismatch", f"The winner should be {earned or 'null'}", location="winner")
