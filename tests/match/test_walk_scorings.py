"""Every way to play a short match under each scoring, with one chart and with two sides, beside a plain referee."""

from fractions import Fraction
from itertools import product

import pytest
from msgspec import convert, json

from rpsls.match.commitment import Reveal
from rpsls.match.credentials import digest
from rpsls.match.occupants import Occupant
from rpsls.match.seats import OTHER, SEATS
from rpsls.match.state import Match, Moment, Setup
from rpsls.match.terms import Terms
from rpsls.match.transcript import ClaimedTranscript, Transcript
from rpsls.match.verification import verify
from rpsls.match.view import MatchView
from rpsls.rules.document import RuleSetDraft
from rpsls.rules.names import UnknownMove
from rpsls.rules.review import review
from rpsls.store.matches.codec import decode_match, encode_match

NOW, SALT = 1_000_000, "a-salt-of-22-characters"


def two_sides(*payoffs):
    sides = [{"name": "Server", "moves": ["Wide", "Body"]}, {"name": "Returner", "moves": ["Lean", "Stay"]}]
    return {"sides": sides, "payoffs": payoffs}


def chart(*rules):
    return {"rules": [dict(zip(("winner", "loser", "weight"), rule, strict=True)) for rule in rules]}


STAKES = chart(("x", "y", 0.1), ("y", "z", 0.2), ("z", "x", 0.3))
SERVE = two_sides([-0.1, 0.3], [0.2, 0])
WALKS = {
    "best of, on weights of 2": (chart(("x", "y", 2)), {"best_of": 3, "max_rounds": 4}),
    "rounds, weighted": (STAKES, {"rounds": 3}),
    "race": (STAKES, {"first_to": 0.3, "max_rounds": 3}),
    "best of, alternating": (two_sides([-1, 1], [1, 0]), {"best_of": 1, "max_rounds": 4}),
    "rounds, alternating": (SERVE, {"rounds": 4}),
    "race, alternating": (SERVE, {"first_to": 0.3, "max_rounds": 4}),
    "race, fixed": (SERVE, {"first_to": 0.3, "max_rounds": 4, "sides": "fixed"}),
}


class Referee:
    """The manual's rules, from the document and the request, in fractions."""

    def __init__(self, rules, asked):
        self.rules, self.asked = rules, asked
        self.swaps = "sides" in rules and asked.get("sides") != "fixed"

    def side(self, seat, number):
        if "sides" not in self.rules:
            names = {rule[end] for rule in self.rules["rules"] for end in ("winner", "loser")}
            return {"name": None, "moves": sorted(names)}
        first = "b" if self.swaps and number % 2 == 0 else "a"
        return self.rules["sides"][seat != first]

    def gain(self, number, a, b):
        """Seat a's."""
        for rule in self.rules.get("rules", ()):
            if {a, b} == {rule["winner"], rule["loser"]}:
                return Fraction(str(rule["weight"])) * (1 if a == rule["winner"] else -1)
        for (i, row), (j, column) in product(enumerate(["Wide", "Body"]), enumerate(["Lean", "Stay"])):
            if {a, b} == {row, column}:
                return Fraction(str(self.rules["payoffs"][i][j])) * (1 if a == row else -1)
        return 0

    def judge(self, throws):
        gains = [self.gain(number, *throw) for number, throw in enumerate(throws, 1)]
        won = {"a": [gain for gain in gains if gain > 0], "b": [-gain for gain in gains if gain < 0]}
        lead = sum(gains)
        leader = "a" if lead > 0 else "b" if lead else "draw"
        reached = lead and (
            ("first_to" in self.asked and sum(won[leader]) >= Fraction(str(self.asked["first_to"])))
            or ("best_of" in self.asked and 2 * len(won[leader]) > self.asked["best_of"])
        )
        if reached and not (self.swaps and len(throws) % 2):
            return won, (leader, "score")
        return won, (leader, "round-limit") if len(throws) == self.asked.get(
            "rounds", self.asked.get("max_rounds")
        ) else None


def played(match, game, a, b):
    """Seat a hashes its move, and seat b plays in one call."""
    moment, number = Moment(NOW, game), match.round
    match = match.commit("a", number, match.commitment_to("a", number, Reveal(a, SALT)), moment)
    return match.move("b", number, b, None, SALT, moment).reveal("a", number, Reveal(a, SALT), moment)


@pytest.fixture(scope="module", params=WALKS)
def walk(request):
    """The referee, the game, and each match with its rounds, by the throws that lead to it."""
    rules, asked = WALKS[request.param]
    referee, game = Referee(rules, asked), review(convert(rules, RuleSetDraft)).game()
    setup = Setup(game.id, Terms.agreed(**asked), 3600, side_names=game.side_names)
    reached = {(): (Match.between("id", setup, *(Occupant(seat, digest(seat)) for seat in SEATS), NOW), [])}
    frontier = [()]
    while frontier:
        match, rounds = reached[throws := frontier.pop()]
        for throw in product(*(referee.side(seat, match.round)["moves"] for seat in SEATS)) if not match.result else ():
            after = played(match, game, *throw)
            reached[*throws, throw] = after, [*rounds, after.last_round]
            frontier.append((*throws, throw))
    return referee, game, reached


def test_every_scoreline_side_and_result_is_the_referees(walk):
    referee, _, reached = walk
    for throws, (match, rounds) in reached.items():
        view, (won, result) = MatchView.of(match, NOW), referee.judge(throws)
        assert (view.result and (view.result.outcome, view.result.reason)) == result
        for seat in SEATS:
            shown = view.seats[seat]
            assert (shown.score, shown.total) == (len(won[seat]), float(sum(won[seat])))
            assert shown.side == referee.side(seat, view.round)["name"]
            assert [each[seat].side for each in rounds] == [referee.side(seat, each.round)["name"] for each in rounds]
            assert [each.weight for each in rounds if each.outcome == seat] == list(map(float, won[seat]))
    assert {match.result.outcome for match, _ in reached.values() if match.result} == {"a", "b", "draw"}


def test_neither_seat_wins_more_of_the_matches_unless_sides_are_fixed(walk):
    referee, _, reached = walk
    winners = [match.result.outcome for match, _ in reached.values() if match.result]
    assert (winners.count("a") == winners.count("b")) == (referee.asked.get("sides") != "fixed")


def test_a_move_of_the_other_side_is_refused_hashed_or_held(walk):
    referee, game, reached = walk
    for (match, _), seat in product(reached.values(), SEATS):
        if not match.result:
            throw = {each: referee.side(each, match.round)["moves"][0] for each in SEATS}
            throw[seat] = throw[OTHER[seat]] if "sides" in referee.rules else "spoon"
            with pytest.raises(UnknownMove):
                played(match, game, **throw)


def test_every_state_is_stored_whole_and_its_transcript_verifies(walk):
    _, game, reached = walk
    for match, rounds in reached.values():
        assert decode_match(match.id, encode_match(match)) == match
        transcript = json.encode(Transcript(MatchView.of(match, NOW), game.rule_set, rounds))
        assert verify(json.decode(transcript, type=ClaimedTranscript)).findings == []


@pytest.mark.parametrize(
    ("path", "lie", "location"),
    [
        ("match.seats.a.total", 0.123, "match.seats.a.total"),
        ("match.seats.b.side", "Umpire", "match.seats.b.side"),
        ("rounds.0.weight", 0.123, "rounds[0].weight"),
        ("rounds.0.b.side", "Umpire", "rounds[0].b.side"),
    ],
)
def test_the_verifier_finds_a_false_total_weight_or_side(walk, path, lie, location):
    _, game, reached = walk
    match, rounds = max(reached.values(), key=lambda each: len(each[1]))
    transcript = place = json.decode(json.encode(Transcript(MatchView.of(match, NOW), game.rule_set, rounds)))
    *steps, field = path.split(".")
    for step in steps:
        place = place[int(step) if step.isdigit() else step]
    place[field] = lie
    assert [finding.location for finding in verify(convert(transcript, ClaimedTranscript)).findings] == [location]
