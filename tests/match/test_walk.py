"""Every state that a small match can reach, by honest, cheating, repeated and late actions in every order."""

from collections import Counter
from itertools import product
from typing import NamedTuple

import pytest
from msgspec import json
from msgspec.structs import replace

from rpsls.match.commitment import Reveal
from rpsls.match.credentials import Applicant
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

GAME, NOW, ROUNDS = preset("rps"), 1_000_000, 3
HOST, GUEST, RIVAL = (Applicant(key, key, key) for key in ("host", "guest", "rival"))
SETUP = Setup(GAME.id, Terms.agreed(3, 60, 600, ROUNDS), 3600)
START = Match.open(HOST.match_id, SETUP, Occupant.admitting(HOST, HOST.match_id, "a"), NOW, HOST.invite)
TOKENS = {"a": HOST.token(START.id, "a"), "b": GUEST.token(START.id, "b"), "stranger": HOST.invite}


def secret(seat, number, move):
    return Reveal(move, f"salt-of-{seat}-in-round-{number}-for-{move}")


def commitment(seat, number, move):
    if move == "copied":
        return commitment(OTHER[seat], number, "rock")
    return START.commitment_to(seat, number, secret(seat, number, move))


class Action(NamedTuple):
    verb: str
    who: str = ""
    number: int = 0
    move: str = ""


ACTIONS = [
    Action("wait"),
    *(Action("join", who) for who in ("guest", "rival", "uninvited")),
    *(Action("resign", who) for who in TOKENS),
    *(Action(verb, "stranger", 1, "rock") for verb in ("commit", "reveal")),
    *map(
        Action._make, product(("commit", "reveal"), SEATS, range(1, ROUNDS + 1), ("rock", "paper", "spoon", "copied"))
    ),
]


class State(NamedTuple):
    match: Match
    rounds: tuple = ()

    def after(self, action):
        """The next state, or the code of the refusal."""
        verb, who, number, move = action
        match, seat = self.match, who if who in SEATS else "a"
        moment = Moment(NOW, GAME, self.rounds[number - 1] if 0 < number < len(self.rounds) else None)
        try:
            if verb == "wait":
                match = match.at(match.deadline or NOW)
            elif verb == "join":
                # The rival is only ever second, which keeps seat b's token the same throughout.
                late = who == "rival" and match.status != "waiting"
                match = match.join(
                    RIVAL if who != "guest" else GUEST, HOST.invite if who == "guest" or late else "x", moment
                )
            elif verb == "resign":
                match = match.resign(TOKENS[who], moment)
            elif verb == "commit":
                match = match.commit(TOKENS[who], number, commitment(seat, number, move), moment)
            else:
                reveal = secret(OTHER[seat], number, "rock") if move == "copied" else secret(seat, number, move)
                match = match.reveal(TOKENS[who], number, reveal, moment)
        except Problem as problem:
            return problem.code
        return State(match, self.rounds + (match.last_round,) * (match.last_round != self.match.last_round))

    def view(self):
        return MatchView.of(self.match, NOW)


@pytest.fixture(scope="module")
def graph():
    """What every action does in every state, and the writes that were accepted on the way to each."""
    start = State(START)
    edges, accepted, frontier = {}, {start: ()}, [start]
    while frontier:
        state = frontier.pop()
        edges[state] = {action: state.after(action) for action in ACTIONS}
        for action, result in edges[state].items():
            if isinstance(result, State) and result not in accepted:
                accepted[result] = accepted[state] + (action,) * (action.verb != "wait")
                frontier.append(result)
    return edges, accepted


@pytest.fixture(scope="module")
def changes(graph):
    return [
        (state, action, result)
        for state, results in graph[0].items()
        for action, result in results.items()
        if isinstance(result, State) and result.match is not state.match
    ]


def test_the_walk_reaches_every_ending_and_refusal(graph):
    endings = {(state.match.result.outcome, state.match.result.reason) for state in graph[0] if state.match.result}
    assert endings == {
        *product(SEATS, ("score", "timeout", "resigned", "round-limit")),
        *product(["void"], ("timeout", "expired", "cancelled")),
        ("draw", "round-limit"),
    }
    assert {result for results in graph[0].values() for result in results.values() if isinstance(result, str)} == {
        *("wrong-token", "wrong-invite", "seat-taken", "wrong-phase"),
        *("already-committed", "commitment-mismatch", "unknown-move"),
    }


def test_each_change_is_one_version_of_an_unfinished_match_on_the_same_terms(changes):
    for before, _, after in changes:
        assert before.match.result is None
        assert after.match.version == before.match.version + 1
        assert (after.match.terms, after.match.rule_set_id) == (START.terms, GAME.id)


def test_accepted_writes_sent_again_change_nothing(graph):
    edges, accepted = graph
    for state, actions in accepted.items():
        for action in actions:
            assert edges[state][action].match is state.match


def test_every_other_write_is_accepted_or_refused_as_the_protocol_says(graph):
    edges, accepted = graph
    for state, results in edges.items():
        view = state.view()
        promised = {(a.who, a.number): a.move for a in accepted[state] if a.verb == "commit"}
        for action, result in results.items():
            verb, who, number, move = action
            if verb not in ("commit", "reveal") or action in accepted[state]:
                continue
            if who == "stranger" or not view.seats[who].joined:
                expected = "wrong-token"
            elif verb == "commit" and (who, number) in promised:
                expected = "already-committed"
            elif (view.status, view.round) != ({"commit": "committing", "reveal": "revealing"}[verb], number):
                expected = "wrong-phase"
            elif verb == "reveal" and (move != promised[who, number] or move == "copied"):
                expected = "commitment-mismatch"
            else:
                expected = "unknown-move" if (verb, move) == ("reveal", "spoon") else view.version + 1
            assert (result if isinstance(result, str) else result.match.version) == expected


def test_the_view_does_not_depend_on_anything_hidden(graph):
    def with_other_secrets(state, seat):
        player, number = state.match.seats[seat], state.match.round
        if player.commitment and not state.match.seats[OTHER[seat]].commitment:
            player = replace(player, commitment=commitment(seat, number, "scissors"))
        elif player.reveal and not state.match.seats[OTHER[seat]].reveal:
            player = replace(player, reveal=secret(seat, number, "scissors"))
        return State(replace(state.match, seats=state.match.seats.setting(seat, player)), state.rounds)

    hiding = 0
    for state, seat in product(graph[0], SEATS):
        twin = with_other_secrets(state, seat)
        hiding += twin != state
        assert twin.view() == state.view()
        shown = json.encode([state.view(), state.rounds]).decode()
        assert f"in-round-{len(state.rounds) + 1}" not in shown
        assert not any(word in shown for word in (*TOKENS.values(), state.match.seats.a.token_digest))
    assert hiding > 500


def test_both_commitments_are_shown_before_a_reveal_and_each_round_opens_them(changes):
    for before, action, after in changes:
        shown = before.view().seats
        if action.verb == "reveal":
            assert shown.a.commitment
            assert shown.b.commitment
        if after.rounds != before.rounds:
            played = after.rounds[-1]
            for seat in SEATS:
                assert shown[seat].commitment == commitment(seat, played.round, played[seat].move_as_sent)
            assert played.outcome == {("Paper", "Rock"): "a", ("Rock", "Paper"): "b"}.get(
                (played.a.move, played.b.move), "draw"
            )


def test_results(changes):
    for before, action, after in changes:
        view, wins = before.view(), Counter(played.outcome for played in after.rounds)
        under_way = view.round > 1 or view.status == "revealing"
        leader = "draw" if wins["a"] == wins["b"] else max(SEATS, key=wins.__getitem__)
        if action.verb == "wait":
            flag = "revealed" if view.status == "revealing" else "committed"
            acted = next((seat for seat in SEATS if getattr(view.seats[seat], flag)), "void")
            expected = Result(acted, "timeout") if under_way else Result("void", "expired")
        elif action.verb == "resign":
            expected = Result(OTHER[action.who], "resigned") if under_way else Result("void", "cancelled")
        elif 2 in (wins["a"], wins["b"]):
            expected = Result(leader, "score")
        else:
            expected = Result(leader, "round-limit") if len(after.rounds) == ROUNDS else None
        assert after.match.result == expected
        assert [after.match.seats[seat].score for seat in SEATS] == [wins["a"], wins["b"]]


def test_each_phase_has_its_own_deadline_and_nothing_happens_before_it(graph):
    for state in graph[0]:
        match = state.match
        if not match.result:
            starting = match.round == 1 and match.status != "revealing"
            assert match.deadline == NOW + (600_000 if starting else 60_000)
            assert match.at(match.deadline - 1) is match


def test_every_state_is_stored_whole_and_its_transcript_verifies(graph):
    for state in graph[0]:
        assert decode_match(state.match.id, encode_match(state.match)) == state.match
        for played in state.rounds:
            assert decode_round(state.match, GAME, played.round, encode_round(played)) == played
        transcript = json.encode(Transcript(state.view(), GAME.rule_set, list(state.rounds)))
        assert verify(json.decode(transcript, type=ClaimedTranscript)).findings == []
