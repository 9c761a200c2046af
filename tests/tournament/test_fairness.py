"""What no player may be able to do, tried in every format and small size."""

from itertools import product
from random import Random

import pytest
from msgspec import convert
from msgspec.structs import replace

from rpsls.match.commitment import Reveal
from rpsls.match.scoring import Result
from rpsls.match.seats import OTHER, SEATS
from rpsls.match.state import Match, Moment
from rpsls.match.terms import Terms
from rpsls.rules.document import RuleSetDraft
from rpsls.rules.presets import preset
from rpsls.rules.review import review
from rpsls.tournament.stages import max_weight
from rpsls.tournament.state import MatchReport
from rpsls.tournament.view import TournamentView
from tests.tournament.simulation import RESIGNED, WON, ended, played_at_random, started, token
from tests.tournament.test_random import SEEDS

every_size = pytest.mark.parametrize("players", range(2, 9))
every_format = pytest.mark.parametrize("format_", ["round-robin", "swiss", "knockout"])


@every_size
@every_format
def test_one_who_wins_every_match_and_stays_wins_the_tournament(format_, players):
    for seed in SEEDS:
        chance = Random(seed)
        champion = f"p{chance.randint(1, players)}"
        *_, last = played_at_random(started(format_, players), chance, unbeaten=champion)
        assert TournamentView.of(last).winner == champion


@every_size
@every_format
def test_it_is_played_to_its_end_while_somebody_in_it_keeps_coming(format_, players):
    for seed in SEEDS:
        chance = Random(seed)
        faithful = f"p{chance.randint(1, players)}"
        *_, last = played_at_random(started(format_, players), chance, faithful=faithful, absence=0.7)
        assert last.end_reason == "played-out" or (format_ == "knockout" and faithful not in last.remaining)


def two_sided(payoffs):
    sides = [{"name": name, "moves": ["Left", "Middle", "Right"]} for name in ("One", "Two")]
    return review(convert({"sides": sides, "payoffs": payoffs}, RuleSetDraft)).game()


# In each game, either side can lose a round.
CONTESTS = {
    "best of": (preset("rps"), Terms.agreed(best_of=3, max_rounds=5)),
    "rounds": (preset("rps"), Terms.agreed(rounds=4)),
    "race": (preset("brawl"), Terms.agreed(first_to=40, max_rounds=6)),
    "totals": (preset("brawl"), Terms.agreed(rounds=3)),
    "sides, best of": (two_sided([[1, -1, 0], [-1, 1, 1], [0, 1, -1]]), Terms.agreed(best_of=3, max_rounds=6)),
    "sides, race": (two_sided([[3, -1, 0], [-2, 0.1, 1], [0, 1, -0.5]]), Terms.agreed(first_to=3, max_rounds=6)),
}


class Table:
    """A pairing's match, played by the match's own rules."""

    def __init__(self, tournament, pairing, game):
        self.match = Match.between(pairing.match_ids[-1], tournament.setup, *tournament.occupants(pairing), 0)
        self.game, self.now, self.tokens = game, 0, {seat: token(each) for seat, each in pairing.players.items()}

    def choose(self, chance, loser=None):
        sides = [self.match.terms.side(seat, self.match.round) for seat in SEATS]
        options = product(*(self.game.rosters[side].names for side in sides))
        options = [each for each in options if not loser or self.game.resolve(*each, sides[0]).outcome == OTHER[loser]]
        return dict(zip(SEATS, chance.choice(options), strict=True))

    def move(self, seat, move):
        self.match = self.match.move(self.tokens[seat], self.match.round, move, None, "s" * 22, self.moment)

    def play(self, chance, rounds, loser=None):
        while not self.match.result and self.match.round <= rounds:
            for seat, move in self.choose(chance, loser).items():
                self.move(seat, move)

    def quit(self, seat, how, chance):
        if how == "time":
            self.move(OTHER[seat], self.choose(chance)[OTHER[seat]])
            self.wait_until(self.match.deadline)
        else:
            self.match = self.match.resigning(seat, self.moment)

    def wait_until(self, now):
        self.now, self.match = now, self.match.at(now)

    @property
    def moment(self):
        return Moment(self.now, self.game)


def with_report(tournament, report):
    """The same tournament but for one match's ending."""
    total = report.total if tournament.plan.max_weight else None
    ending = {"result": report.result, "score": report.score, "rounds_played": report.rounds_played, "total": total}

    def rewritten(pairing):
        return replace(pairing, **ending) if report.match_id in pairing.match_ids else pairing

    stages = (replace(stage, pairings=tuple(map(rewritten, stage.pairings))) for stage in tournament.stages)
    return replace(tournament, stages=tuple(stages))


def rank(tournament, player):
    return next(row.rank for row in TournamentView.of(tournament).standings if row.player == player)


@pytest.mark.parametrize("contest", CONTESTS)
@pytest.mark.parametrize(
    ("format_", "rank_by"),
    [("round-robin", "points"), ("round-robin", "rounds"), ("swiss", "points"), ("knockout", "points")],
)
def test_quitting_never_ranks_higher_than_losing_every_round_that_was_left(format_, rank_by, contest):
    (game, terms), compared = CONTESTS[contest], 0
    for players, seed in product(range(2, 8), range(6)):
        chance, choices = Random(f"{contest} {players} {seed}"), []
        tournament = started(format_, players, None, rank_by, terms, max_weight(game, terms.stated))
        while not tournament.over:
            pairing, seat = tournament.under_way[0], chance.choice(SEATS)
            table, player = Table(tournament, pairing, game), pairing.players[seat]
            if chance.random() < 0.05:
                table.wait_until(table.match.deadline)
            table.play(chance, chance.randrange(8))
            if not table.match.result:
                reached, how = table.match, chance.choice(["time"] * 4 + ["resign"] * 4 + ["withdraw"])
                table.play(chance, terms.scoring.max_rounds, loser=seat)
                choices.append((player, how, MatchReport.of(table.match)))
                table.match = reached
                table.quit(seat, how, chance)
                tournament = tournament.withdraw(token(player)) if how == "withdraw" else tournament
            tournament = tournament.record(MatchReport.of(table.match)).advance()
        for player, how, played_on in choices:
            other = with_report(tournament, played_on)
            if how == "withdraw":
                stayed = (replace(each, left=None) if each.player == player else each for each in other.entrants)
                other = replace(other, entrants=tuple(stayed))
            assert rank(tournament, player) >= rank(other, player)
            compared += 1
    assert compared > 20


def test_a_best_of_that_both_players_pass_is_still_won_by_a_round():
    scores = {("p1", "p2"): (6, 4), ("p1", "p3"): (4, 2), ("p2", "p3"): (2, 0)}
    tournament = started("round-robin", 3, rank_by="rounds")
    while not tournament.over:
        [pairing] = tournament.under_way
        tournament = ended(tournament, pairing, WON, scores[pairing.a, pairing.b])
    table = [(row.player, row.rounds_won, row.rounds_lost) for row in TournamentView.of(tournament).standings]
    assert table == [("p1", 4, 2), ("p2", 3, 2), ("p3", 1, 4)]


@pytest.mark.parametrize(
    ("result", "lead"), [(RESIGNED, (2, 1)), (RESIGNED, (4, 4)), (Result("void", "timeout"), (3, 2))]
)
def test_a_forfeit_after_passing_a_best_of_costs_as_much_as_losing_it(result, lead):
    tournament = started("round-robin", 2)
    view = TournamentView.of(ended(tournament, tournament.under_way[0], result, lead))
    assert [(row.rounds_won, row.rounds_lost) for row in view.standings if row.player == "p1"] == [(1, 2)]


@every_format
@pytest.mark.parametrize("hashed", [False, True])
def test_nobody_loses_by_having_moved_first(format_, hashed):
    """One moves and looks away. The other comes over a turn later and hurries. The first is as slow to return."""
    game, terms = preset("rps"), Terms.agreed(turn_seconds=60, start_seconds=300)
    for seed in SEEDS:
        chance = Random(seed)
        tournament = started(format_, chance.randint(2, 8), terms=terms)
        table, first = Table(tournament, tournament.under_way[0], game), chance.choice(SEATS)
        table.wait_until(chance.randrange(100_000))
        reveal = Reveal("Paper", "s" * 22)
        if hashed:
            commitment = table.match.commitment_to(first, 1, reveal)
            table.match = table.match.commit(table.tokens[first], 1, commitment, table.moment)
        else:
            table.move(first, "Paper")
        table.wait_until(chance.randrange(table.now + 60_001, 300_000))
        for _ in range(1 if hashed else 2):
            table.move(OTHER[first], "Rock")
        table.wait_until(table.now + chance.randrange(60_000, 300_000))
        if hashed:
            table.match = table.match.reveal(table.tokens[first], 1, reveal, table.moment)
            table.move(OTHER[first], "Rock")
        table.move(first, "Paper")
        assert table.match.result == Result(first, "score")
