"""Tournaments played with no server, and their tables worked out without the product's help."""

from fractions import Fraction

from rpsls.match.credentials import digest
from rpsls.match.hosting import Hosting
from rpsls.match.terms import Result, Terms
from rpsls.tournament import credentials
from rpsls.tournament.stages import PairingScore
from rpsls.tournament.state import Ending, Plan, Tournament

INVITE, NONCE = "invite", "nonce"
WON, LOST, DRAWN = Result("a", "score"), Result("b", "score"), Result("draw", "round-limit")
EXPIRED, ABORTED = Result("void", "expired"), Result("void", "aborted")


def opened(format_, players, stages=None, rank_by="points"):
    """Players are named for their seeds: p1, p2 and so on."""
    plan = Plan(
        name="Cup",
        format=format_,
        stages=stages,
        rank_by=rank_by,
        rule_set_id="rules",
        terms=Terms.agreed(),
        keep_seconds=60,
        leased=False,
        hosting=Hosting(host="host"),
    )
    empty = Tournament(id="id", plan=plan, fingerprint="", invite_digest=digest(INVITE), nonce=NONCE)
    return empty.listing([(f"p{seed}", None) for seed in range(1, players + 1)], INVITE)


def started(*args, **options):
    return opened(*args, **options).start().advance()


def match_ids(tournament):
    return [match_id for stage in tournament.stages for each in stage.pairings for match_id in each.match_ids]


def token(player):
    return credentials.token(INVITE, NONCE, player)


def ended(tournament, pairing, result, score=(0, 0), moved=True):
    return tournament.record(Ending(pairing.match_ids[-1], result, PairingScore(*score), moved)).advance()


def played_at_random(tournament, chance):
    """To the end, with draws, absentees, withdrawals and aborted matches. Yields the state as each stage is paired."""
    players = list(tournament.by_player)
    absent = {player for player in players if chance.random() < 0.12}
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
        if len(came) == 2:
            result, score = chance.choices(
                [(WON, (2, 1)), (WON, (2, 0)), (LOST, (0, 2)), (DRAWN, (1, 1)), (ABORTED, (1, 0))], [3, 3, 6, 5, 1]
            )[0]
        else:
            result, score = Result(came[0], "walkover") if came else EXPIRED, (0, 0)
        tournament = ended(tournament, pairing, result, score, moved=bool(came))
        if len(tournament.stages) > stages or tournament.over:
            yield tournament


def expected_table(view):
    """Each player's (rank, points, tiebreak), from a tournament's JSON."""
    players, format_ = [row["player"] for row in view["standings"]], view["format"]
    points, margin, reached = (dict.fromkeys(players, Fraction(0)) for _ in range(3))
    games = {player: [] for player in players}
    for stage in view["stages"]:
        for pairing in stage["pairings"]:
            a, b, outcome = pairing["a"], pairing["b"], pairing["result"] and pairing["result"]["outcome"]
            reached[a] = stage["number"] + (outcome in ("a", "draw"))
            if b is None:
                points[a] += format_ == "swiss"
                continue
            reached[b] = stage["number"] + (outcome == "b")
            if outcome:
                for me, other, seat, lead in (a, b, "a", 1), (b, a, "b", -1):
                    earned = Fraction(1, 2) if outcome == "draw" else int(outcome == seat)
                    points[me] += earned
                    margin[me] += lead * (pairing["score"]["a"] - pairing["score"]["b"])
                    games[me].append((other, earned))
    tiebreak = {
        "round-robin": {me: sum(earned * points[other] for other, earned in games[me]) for me in players},
        "swiss": {me: sum(points[other] for other, _ in games[me]) for me in players},
        "knockout": reached,
    }[format_]
    first = reached if format_ == "knockout" else margin if view["rank_by"] == "rounds" else points
    merit = {me: (first[me], tiebreak[me]) for me in players}
    return {me: (1 + sum(merit[other] > merit[me] for other in players), points[me], tiebreak[me]) for me in players}


def shown_table(view):
    return {row["player"]: (row["rank"], row["points"], row["tiebreak"]) for row in view["standings"]}
