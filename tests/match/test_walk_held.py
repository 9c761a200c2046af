"""Every state of a two-round match with moves in one call, walkovers, a host's abort and a rematch."""

from itertools import product
from typing import NamedTuple

import pytest
from msgspec import json

from rpsls.match.commitment import Reveal
from rpsls.match.credentials import digest
from rpsls.match.hosting import Hosting
from rpsls.match.occupants import Occupant
from rpsls.match.scoring import Result
from rpsls.match.seats import OTHER, SEATS
from rpsls.match.state import Match, Moment, Setup
from rpsls.match.terms import Terms
from rpsls.match.transcript import ClaimedTranscript, Transcript
from rpsls.match.verification import verify
from rpsls.match.view import MatchView
from rpsls.problems import Problem
from rpsls.rules.presets import preset
from rpsls.store.matches.codec import decode_match, decode_round, encode_match, encode_round

GAME, NOW, ROUNDS = preset("rps"), 1_000_000, 2
SETUP = Setup(GAME.id, Terms.agreed(rounds=ROUNDS), 3600, hosting=Hosting(host="host", rematch=True))
HOSTED = Match.between("id", SETUP, *(Occupant(seat, digest(seat), player=seat) for seat in SEATS), NOW)
REMATCH = HOSTED.abort(Moment(NOW, GAME)).rematch("b", NOW)
SPARE_SALT = "the-salt-that-the-server-made"


class Action(NamedTuple):
    verb: str
    seat: str = "a"
    number: int = 0
    move: str = ""


MOVES = {"a": ("rock", "paper", "spoon"), "b": ("rock", "paper")}
ACTIONS = [
    Action("wait"),
    Action("abort"),
    *map(Action._make, product(("accept", "resign"), SEATS, [0], [""])),
    *(
        Action(verb, seat, number, move)
        for verb, seat, number in product(("commit", "reveal", "move", "hand over"), SEATS, range(1, ROUNDS + 1))
        for move in MOVES[seat]
    ),
]


class State(NamedTuple):
    match: Match
    rounds: tuple = ()

    def after(self, action):
        """The next state, or the code of the refusal. A seat's token is its letter."""
        verb, seat, number, move = action
        match, secret = self.match, Reveal(move, f"salt-of-{seat}-for-the-move-{move}")
        moment = Moment(NOW, GAME, self.rounds[number - 1] if 0 < number < len(self.rounds) else None)
        try:
            match = {
                "wait": lambda: match.at(match.deadline or NOW),
                "abort": lambda: match.abort(moment),
                "accept": lambda: match.accept(seat, moment),
                "resign": lambda: match.resign(seat, moment),
                "commit": lambda: match.commit(seat, number, match.commitment_to(seat, number, secret), moment),
                "reveal": lambda: match.reveal(seat, number, secret, moment),
                "move": lambda: match.move(seat, number, move, None, SPARE_SALT, moment),
                "hand over": lambda: match.move(seat, number, move, secret.salt, SPARE_SALT, moment),
            }[verb]()
        except Problem as problem:
            return problem.code
        return State(match, self.rounds + (match.last_round,) * (match.last_round != self.match.last_round))

    def view(self):
        return MatchView.of(self.match, NOW)


@pytest.fixture(scope="module")
def graph():
    """What every action does in every state, and the writes that were accepted on the way to each."""
    edges, accepted = {}, {State(HOSTED): (), State(REMATCH): ()}
    frontier = list(accepted)
    while frontier:
        state = frontier.pop()
        edges[state] = {action: state.after(action) for action in ACTIONS}
        for action, result in edges[state].items():
            # A rematch is followed only through its first round, after which it is like any other match.
            if isinstance(result, State) and result not in accepted and not (result.match.rematch_of and result.rounds):
                accepted[result] = accepted[state] + (action,) * (action.verb != "wait")
                frontier.append(result)
    return edges, accepted


@pytest.fixture(scope="module")
def changes(graph):
    return [
        (state, action, result)
        for state, results in graph[0].items()
        for action, result in results.items()
        if isinstance(result, State) and result != state
    ]


def test_the_walk_reaches_every_ending(graph):
    assert {(state.match.result.outcome, state.match.result.reason) for state in graph[0] if state.match.result} == {
        *product(SEATS, ("timeout", "resigned", "round-limit", "walkover")),
        *product(["void"], ("timeout", "expired", "cancelled", "aborted")),
        ("draw", "round-limit"),
    }


def test_each_change_is_one_version_and_accepted_writes_sent_again_change_nothing(graph, changes):
    for before, _, after in changes:
        assert (before.match.result, after.match.version) == (None, before.match.version + 1)
    edges, accepted = graph
    for state, actions in accepted.items():
        assert all(edges[state][action] == state for action in actions)


def test_a_move_is_accepted_or_refused_as_the_protocol_says(graph):
    edges, accepted = graph
    for state, results in edges.items():
        view, first, held = state.view(), {}, set()
        for verb, seat, number, move in accepted[state]:
            if verb in ("move", "hand over") and not all((each, number) in first for each in SEATS):
                held.add((seat, number))
            first.setdefault((seat, number), move)
        for action, result in results.items():
            verb, seat, number, move = action
            if verb not in ("move", "hand over"):
                continue
            chosen, is_now = first.get((seat, number)), view.round == number and view.status != "finished"
            opened = number < view.round or (view.round == number and view.seats[seat].revealed)
            if (seat, number) in held:
                expected = view.version if move == chosen else "already-committed"
            elif chosen and verb == "move":
                expected = "already-committed"
            elif chosen == move and opened:
                expected = view.version
            elif not is_now or view.status == "waiting":
                expected = "wrong-phase"
            elif chosen and chosen != move:
                expected = "commitment-mismatch"
            else:
                expected = "unknown-move" if move == "spoon" else view.version + 1
            assert (result if isinstance(result, str) else result.match.version) == expected, (accepted[state], action)
        for played in state.rounds:
            assert [played[seat].held for seat in SEATS] == [(seat, played.round) in held for seat in SEATS]
            assert [played[seat].move_as_sent for seat in SEATS] == [first[seat, played.round] for seat in SEATS]


def test_a_held_move_is_revealed_by_the_write_that_locks_the_round(changes):
    locking = [(before, after) for before, _, after in changes if after.match.locked and not before.match.locked]
    assert any(after.match.status == "revealing" for _, after in locking)
    for before, after in locking:
        for seat in SEATS:
            assert not before.view().seats[seat].revealed
            assert after.view().seats[seat].revealed or not before.match.seats[seat].held


def test_the_view_never_depends_on_a_held_move(graph):
    compared = 0
    for state, seat in product(graph[0], SEATS):
        view = state.view()
        if view.status == "committing" and not any(view.seats[each].committed for each in SEATS):
            results = graph[0][state]
            twins = [results[Action(verb, seat, view.round, "rock")] for verb in ("commit", "move", "hand over")]
            twins.append(results[Action("move", seat, view.round, "paper")])
            for ending in None, Action("wait"), Action("resign", OTHER[seat]), Action("abort"):
                shown = {json.encode((twin.after(ending) if ending else twin).view()) for twin in twins}
                assert len(shown) == 1
                compared += 1
    assert compared > 100


def test_before_both_have_committed_only_a_hosted_first_match_has_a_loser(changes):
    for before, action, after in changes:
        view = before.view()
        if view.round == 1 and view.status != "revealing" and action.verb in ("wait", "resign"):
            came = [seat for seat in SEATS if view.seats[seat].committed]
            winner = OTHER[action.seat] if action.verb == "resign" else next(iter(came), None)
            void = Result("void", "expired" if action.verb == "wait" else "cancelled")
            assert after.match.result == (Result(winner, "walkover") if winner and not view.rematch_of else void)


def test_only_the_other_seat_starts_a_rematch(graph):
    results = graph[0][State(REMATCH)]
    assert results[Action("accept", "b")].view().status == "waiting"
    assert results[Action("accept", "a")].view().status == "committing"
    assert [State(REMATCH).view().seats[seat].joined for seat in SEATS] == [False, True]


def test_a_rematch_needs_a_finished_match_with_both_seats_given_out(graph):
    for state in graph[0]:
        view = state.view()
        try:
            again = state.match.rematch("a", NOW)
        except Problem as problem:
            again = problem.code
        assert (again == "wrong-phase") == (not view.result)
        if again != "wrong-phase":
            assert (again.terms, again.rematch_of, again.no_show) == (HOSTED.terms, view.id, "void")
            assert [again.seat_of(seat) for seat in SEATS] == ["a", "b"]


def test_every_state_is_stored_whole_and_its_transcript_verifies(graph):
    for state in graph[0]:
        assert decode_match(state.match.id, encode_match(state.match)) == state.match
        for played in state.rounds:
            assert decode_round(state.match, GAME, played.round, encode_round(played)) == played
        transcript = json.encode(Transcript(state.view(), GAME.rule_set, list(state.rounds)))
        assert verify(json.decode(transcript, type=ClaimedTranscript)).findings == []
