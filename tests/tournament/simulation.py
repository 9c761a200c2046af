"""Tournaments played with no server, and their tables worked out without the product's help."""

from fractions import Fraction

from rpsls.match.credentials import digest
from rpsls.match.hosting import Hosting
from rpsls.match.scoring import Result
from rpsls.match.terms import Terms
from rpsls.tournament import credentials
from rpsls.tournament.stages import PairingScore, PairingTotal
from rpsls.tournament.state import MatchReport, Plan, Tournament

INVITE, NONCE = "invite", "nonce"
WON, LOST, DRAWN = Result("a", "score"), Result("b", "score"), Result("draw", "round-limit")
RESIGNED, TIMED_OUT = Result("b", "resigned"), Result("a", "timeout")
EXPIRED, ABORTED = Result("void", "expired"), Result("void", "aborted")


def opened(format_, players, stages=None, rank_by="points", terms=None, max_weight=None):
    """Players are named for their seeds: p1, p2 and so on."""
    plan = Plan(
        name="Cup",
        format=format_,
        stages=stages,
        rank_by=rank_by,
        rule_set_id="rules",
        terms=(terms or Terms.agreed()).stated,
        keep_seconds=60,
        leased=False,
        hosting=Hosting(host="host"),
        max_weight=max_weight,
    )
    empty = Tournament(id="id", plan=plan, fingerprint="", invite_digest=digest(INVITE), nonce=NONCE)
    return empty.listing([(f"p{seed}", None) for seed in range(1, players + 1)], INVITE)


def started(*args, **options):
    return opened(*args, **options).start().advance()


def match_ids(tournament):
    return [match_id for stage in tournament.stages for each in stage.pairings for match_id in each.match_ids]


def token(player):
    return credentials.token(INVITE, NONCE, player)


def ended(tournament, pairing, result, score=(0, 0), draws=0):
    report = MatchReport(pairing.match_ids[-1], result, PairingScore(*score), sum(score) + draws, PairingTotal(*score))
    return tournament.record(report).advance()


def played_at_random(tournament, chance, unbeaten=None, faithful=None, absence=0.12):
    """To the end, with draws, absentees, withdrawals and aborted matches. Yields the state as each stage is paired.

    The `faithful` player comes to every match and stays. So does the `unbeaten` one, who also wins them.
    """
    players = [player for player in tournament.by_player if player not in (unbeaten, faithful)]
    absent = {player for player in players if chance.random() < absence}
    yield tournament
    while not tournament.over:
        if chance.random() < 0.04:
            tournament = tournament.withdraw(token(chance.choice(players)))
        pairing, stages = chance.choice(tournament.under_way), len(tournament.stages)
        came = [
            seat
            for seat, player in (("a", pairing.a), ("b", pairing.b))
            if player not in absent and not tournament.by_player[player].withdrawn
        ]
        if len(came) == 2 and unbeaten in (pairing.a, pairing.b):
            result, score = (WON, (2, 1)) if unbeaten == pairing.a else (LOST, (1, 2))
        elif len(came) == 2:
            played = [(WON, (2, 1)), (WON, (2, 0)), (LOST, (0, 2)), (DRAWN, (1, 1))]
            cut_short = [(ABORTED, (1, 0)), (RESIGNED, (1, 0)), (TIMED_OUT, (0, 1))]
            result, score = chance.choices(played + cut_short, [3, 3, 6, 5, 1, 1, 1])[0]
        else:
            result, score = Result(came[0], "walkover") if came else EXPIRED, (0, 0)
        tournament = ended(tournament, pairing, result, score)
        if len(tournament.stages) > stages or tournament.over:
            yield tournament


def expected_table(view):
    """Each player's (rank, points, tiebreak), from the JSON of a tournament whose rounds are all worth the same."""
    players, format_, terms = [row["player"] for row in view["standings"]], view["format"], view["terms"]
    points, margin, reached = (dict.fromkeys(players, Fraction(0)) for _ in range(3))
    games = {player: [] for player in players}
    for stage in view["stages"]:
        for pairing in stage["pairings"]:
            a, b, outcome = pairing["a"], pairing["b"], pairing["result"] and pairing["result"]["outcome"]
            reached[a] = stage["number"] + (outcome in ("a", "draw"))
            if b is None:
                points[a] += format_ == "swiss"
                games[a].append((a, 0, True))
                continue
            reached[b] = stage["number"] + (outcome == "b")
            if not outcome:
                continue
            reason, score = pairing["result"]["reason"], pairing["score"]
            for me, other, seat, rival in (a, b, "a", "b"), (b, a, "b", "a"):
                earned = Fraction(1, 2) if outcome == "draw" else int(outcome == seat)
                points[me] += earned
                margin[me] += score[seat] - score[rival]
                games[me].append((other, earned, reason in ("walkover", "expired")))
                if not earned and reason in ("resigned", "timeout", "walkover", "expired"):
                    rounds, theirs = pairing["rounds_played"] or 0, score[rival]
                    while rounds < terms["max_rounds"] and 2 * theirs < terms["best_of"]:
                        rounds, theirs = rounds + 1, theirs + 1
                        margin[me] -= 1
                        margin[other] += outcome == rival

    def buchholz(me):
        for other, earned, unplayed in games[me]:
            yield points[other] if not unplayed else points[me] if earned else min(points[me], points[other])

    tiebreak = {
        "round-robin": {me: sum(earned * points[other] for other, earned, _ in games[me]) for me in players},
        "swiss": {me: sum(buchholz(me)) for me in players},
        "knockout": reached,
    }[format_]
    stayed = {row["player"]: not row["withdrawn"] for row in view["standings"]}
    merit = {me: (stayed[me], reached[me]) for me in players}
    if format_ != "knockout":
        level = {
            me: (stayed[me], margin[me] * (view["rank_by"] == "rounds"), points[me], tiebreak[me]) for me in players
        }
        direct = {me: sum(earned for other, earned, _ in games[me] if level[other] == level[me]) for me in players}
        merit = {me: (level[me], direct[me], margin[me]) for me in players}
    return {me: (1 + sum(merit[other] > merit[me] for other in players), points[me], tiebreak[me]) for me in players}


def shown_table(view):
    return {row["player"]: (row["rank"], row["points"], row["tiebreak"]) for row in view["standings"]}
