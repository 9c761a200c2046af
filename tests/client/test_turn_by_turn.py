"""Both clients, for a player who does not stay: moves that return at once, seats from a token, and rematches."""

import pytest

from rpsls.conformance.edits import of_match
from rpsls.conformance.proxy import Reply
from tests.client.friend import Friend, refused
from tests.client.mishaps import checkpoint
from tests.players import Table, ok


@pytest.fixture
def table(api):
    return Table(api, best_of=41)


@pytest.fixture
def seated(player, table):
    """Seat a of the table, from its token."""
    player.sit(table.a.match["id"], table.a.token)
    return player


def texts(rounds):
    return [played["text"] for played in rounds]


def test_a_hashed_move_is_revealed_by_catching_up(proxy, seated, table):
    assert seated.seat("to_move")
    assert seated.submit("spock")["seats"]["a"]["committed"]
    assert (seated.catch_up(), seated.seat("pending"), seated.seat("to_move")) == ([], "Spock", False)
    ok(table.b.commit("Rock"))
    assert (seated.catch_up(), seated.seat("match")["seats"]["a"]["revealed"]) == ([], True)
    ok(table.b.reveal())

    seated.resume(seated.saved)
    seated.resume(seated.saved)
    assert (texts(seated.catch_up()), seated.catch_up()) == (["Spock vaporizes Rock"], [])
    assert seated.saw_commitment(1)
    assert not [request for request in proxy.requests if "wait" in request.target]


def test_a_move_is_revealed_at_once_if_the_opponent_has_committed(seated, table):
    ok(table.b.commit("Rock"))
    assert seated.submit("Spock")["seats"]["a"]["revealed"]


def test_a_held_move_takes_one_request_and_needs_no_return(proxy, seated, table):
    before = len(proxy.requests)
    seated.submit("Spock", held=True)
    assert ([request.kind for request in proxy.requests[before:]], seated.seat("handed_over")) == (["move"], True)
    ok(table.b.commit("Rock"))
    ok(table.b.reveal())
    (played,) = seated.catch_up()
    assert (played["text"], played["a"]["held"], seated.saw_commitment(1)) == ("Spock vaporizes Rock", True, False)


def test_playing_held_against_a_bot(proxy, player):
    player.create(opponent="optimal", rounds=3)
    assert [player.play("Rock", held=True)["round"] for _ in range(3)] == [1, 2, 3]
    assert (player.seat("match")["result"]["reason"], player.catch_up()) == ("round-limit", [])
    assert [request.kind for request in proxy.requests[2:]] == ["move"] * 3


def test_a_move_chosen_before_the_opponent_joins_is_sent_by_catching_up(proxy, player):
    player.create()
    assert player.submit("Spock")["status"] == "waiting"
    Friend(proxy, player)
    assert texts(player.catch_up()) == ["Spock vaporizes Rock"]


@pytest.mark.parametrize("arrives", [True, False])
def test_handing_over_a_move_that_was_committed(proxy, connect, language, table, arrives):
    leaving, returning = connect(language, retry_seconds=0), connect(language)
    leaving.sit(table.a.match["id"], table.a.token)
    leaving.submit("Spock")
    proxy.answer = lambda request: arrives and proxy.forward(request) and None
    with refused("unreachable"):
        leaving.hand_over()
    assert not leaving.seat("handed_over")
    proxy.answer = proxy.forward
    assert ok(table.b.commit("Rock"))["seats"]["a"]["revealed"] == arrives
    ok(table.b.reveal())

    returning.resume(leaving.saved)
    assert texts(returning.catch_up()) == ["Spock vaporizes Rock"]
    sent = len(proxy.requests)
    returning.hand_over()
    assert len(proxy.requests) == sent


def test_a_held_round_that_is_lost_is_not_given_up_again_under_another_commitment(redis, proxy, seated, table):
    go_back = checkpoint(redis, seated)
    seated.submit("Spock", held=True)
    ok(table.b.commit("Rock"))
    ok(table.b.reveal())
    seated.catch_up()
    go_back()
    ok(table.b.commit("Paper"))
    with refused("verification-failed", "has changed"):
        seated.catch_up()
    assert (len(proxy.sent("move")), proxy.sent("reveal")) == (1, [])


def test_a_held_move_cannot_be_replaced(proxy, player):
    player.create(opponent="optimal")

    def answer(request):
        request.body["move"] = "Paper"
        return proxy.forward(request)

    proxy.answer = answer
    with refused("verification-failed", "another commitment for seat a"):
        player.play("Spock", held=True)


def test_every_round_that_was_played_elsewhere_is_reported(player, table):
    for number in range(1, 19):
        table.play("Spock", "Rock", number)
    player.sit(table.a.match["id"], table.a.token)
    assert [played["round"] for played in player.catch_up()] == list(range(1, 19))

    table.play("Lizard", "Rock", 19)
    table.play("Rock", "Rock", 20)
    assert texts(player.catch_up()) == ["Rock crushes Lizard", "Rock draws with Rock"]
    ok(table.b.commit("Rock", 21))
    player.submit("Paper")
    assert [seat["score"] for seat in ok(table.b.reveal(21))["seats"].values()] == [19, 1]
    assert texts(player.catch_up()) == ["Paper covers Rock"]


@pytest.mark.parametrize(
    ("lie", "detail"),
    [
        (lambda rounds: rounds[0]["b"].update(salt="s" * 22), "do not hash"),
        (lambda rounds: rounds[1].update(outcome="b"), "should read"),
        (lambda rounds: rounds.pop(0), "lacks round 1"),
        (lambda rounds: rounds.clear(), "lacks round 1"),
    ],
)
def test_rounds_that_were_played_elsewhere_are_checked(proxy, player, table, lie, detail):
    for number in 1, 2, 3:
        table.play("Spock", "Rock", number)
    proxy.answer = lambda request: proxy.forward(request).edited(lambda body: "rounds" in body and lie(body["rounds"]))
    with refused("verification-failed", detail):
        player.sit(table.a.match["id"], table.a.token)


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("known", [False, True])
def test_a_seat_that_has_moved_elsewhere_waits_for_that_round(seated, table, held, known):
    ok(table.a.commit("Paper"))
    if known:
        seated.catch_up()
    with refused("already-committed"):
        seated.submit("Spock", held=held)
    assert (seated.seat("pending"), seated.seat("to_move")) == (None, False)
    ok(table.b.commit("Rock"))
    assert seated.catch_up() == []
    ok(table.a.reveal())
    ok(table.b.reveal())
    assert (texts(seated.catch_up()), seated.seat("to_move")) == (["Paper covers Rock"], True)


def test_a_double_tap_on_a_held_move_is_one_move(connect, language, seated, table):
    again = connect(language)
    again.sit(table.a.match["id"], table.a.token)
    seated.submit("Spock", held=True)
    again.submit("Spock", held=True)
    ok(table.b.commit("Rock"))
    ok(table.b.reveal())
    assert texts(seated.catch_up()) == texts(again.catch_up()) == ["Spock vaporizes Rock"]


def test_a_seat_that_is_shared_accepts_the_other_devices_rounds(proxy, connect, language, player):
    phone = connect(language)
    player.create(opponent="optimal")
    player.share()
    match_id, token = player.seat("match")["id"], player.seat("token")
    assert player.seat("link") == f"{proxy.url}/#match={match_id}&token={token}"
    phone.sit(match_id, token)
    played = phone.play("Rock")
    player.resume(player.saved)
    assert player.catch_up() == [played]


@pytest.mark.parametrize("held", [True, False])
@pytest.mark.parametrize("move", ["Spock", "Lizard"])
def test_a_move_that_never_arrived_gives_way_to_another_devices_round(proxy, connect, language, table, held, move):
    offline = connect(language, retry_seconds=0)
    offline.sit(table.a.match["id"], table.a.token)
    proxy.answer = lambda request: None
    with refused("unreachable"):
        offline.submit("Spock", held=held)
    proxy.answer = proxy.forward
    table.play(move, "Rock")

    offline.resume(offline.saved)
    assert [played["a"]["move"] for played in offline.catch_up()] == [move]
    assert offline.seat("to_move")


def test_a_shared_seats_move_cannot_be_replaced_once_the_server_has_taken_it(proxy, seated, table):
    def answer(request):
        request.body["move"] = "Paper"
        return proxy.forward(request)

    proxy.answer = answer
    seated.submit("Spock", held=True)
    proxy.answer = proxy.forward
    ok(table.b.move("Rock"))
    with refused("verification-failed", "another commitment for seat a"):
        seated.catch_up()


def test_a_wrong_token(player, table):
    with refused("wrong-token"):
        player.sit(table.a.match["id"], table.invite)


def test_a_token_may_end_in_a_newline_but_not_hold_one(proxy, player, table):
    for token in "sec\nret", "sec🖖ret":
        with refused("malformed", "^Authorization has a character that a header cannot hold$"):
            player.sit(table.a.match["id"], token)
    assert not proxy.requests
    player.sit(table.a.match["id"], f"{table.a.token}\r\n")
    assert player.submit("Rock")["seats"]["a"]["committed"]


def test_reading_a_match_and_its_transcript(player, table):
    table.play("Spock", "Rock")
    assert player.client.match(table.a.match["id"])["round"] == 2
    assert player.client.transcript(table.a.match["id"])["rounds"] == table.transcript()["rounds"]


def test_a_rematch(connect, language, threads):
    first, second = connect(language), connect(language)
    first.create(best_of=1, name="Alex")
    parent = first.seat("match")["id"]
    second.join(parent, first.seat("invite"))
    first.submit("Rock", held=True)
    second.play("Paper")
    assert second.client.find_rematch(parent) is None

    offer = threads.submit(first.find_rematch, wait=60)
    second.rematch()
    assert (offer.result()["offered_by"], offer.result()["rematch_of"]) == ("b", parent)
    playing = threads.submit(second.play, "Lizard")
    first.rematch()
    assert first.play("Rock") == playing.result()
    assert (first.saved["held"]["terms"]["id"], first.seat("invite")) == (offer.result()["id"], None)


@pytest.mark.parametrize("term", ["turn_seconds", "rematch_of"])
def test_a_rematch_on_other_terms_is_refused(proxy, player, term):
    player.create(opponent="optimal")
    player.resign()
    proxy.answer = lambda request: proxy.forward(request).edited(
        of_match(lambda match: match.update({term: match[term] * 2}))
    )
    with refused("verification-failed", f"another {term}"):
        player.rematch()


def test_waiting_for_a_rematch_ends(proxy, player):
    player.create()
    proxy.answer = lambda request: Reply(404, {"code": "no-rematch", "detail": "None"})
    assert player.find_rematch(wait=0.6) is None
    assert 1 <= len(proxy.sent("rematch")) <= 3
