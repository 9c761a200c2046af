import json
import os
import pty
import re
import select
import signal
import subprocess
import sys
from contextlib import ExitStack
from secrets import token_hex

import pytest

from rpsls.client import Client
from rpsls.conformance.proxy import Proxy
from tests.cli.commands import error, rpsls
from tests.players import Table, ok
from tests.processes import RPSLS, eventually


@pytest.fixture(autouse=True)
def seats(server, tmp_path, monkeypatch):
    """The folder of saved seats."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setenv("RPSLS_SERVER", server.url)
    return tmp_path / "rpsls/seats"


@pytest.fixture
def client(server):
    with Client(server.url) as connected:
        yield connected


class Terminal:
    """`rpsls play` on a pseudo-terminal."""

    def __init__(self, *arguments):
        self._keyboard, screen = pty.openpty()
        self.process = subprocess.Popen(
            [RPSLS, "play", *arguments],
            stdin=screen,
            stdout=screen,
            stderr=screen,
            # A test run in the background ignores Ctrl-C, and would hand that down.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(screen)
        self._unread = ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)

    def expect(self, pattern):
        while not (found := re.search(pattern, self._unread)):
            assert select.select([self._keyboard], [], [], 60)[0], self._unread
            self._unread += os.read(self._keyboard, 4096).decode()
        self._unread = self._unread[found.end() :]
        return found[0]

    def answer(self, prompt, line):
        self.expect(prompt)
        os.write(self._keyboard, f"{line}\n".encode())


@pytest.fixture
def terminal():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(Terminal(*arguments))


@pytest.mark.parametrize("by_link", [True, False])
def test_joining_a_friend(client, threads, seats, by_link):
    host = client.create(name="Alex")
    threads.submit(lambda: [host.play("Rock") for _ in range(3)])
    where = [host.invite_link, "--server", "unused"] if by_link else [host.match.id, host.invite]
    result = rpsls("play", *where, stdin="spok\nrock\n5\n paper\n")
    assert result.exit_code == 0
    assert [line for line in result.stdout.splitlines() if not line.startswith(("Round", "Type"))] == [
        "You against Alex, best of 3.",
        "1 Rock  2 Paper  3 Scissors  4 Lizard  5 Spock",
        '"spok" is not a move; the nearest is "Spock"',
        "  You: Rock, Alex: Rock. Rock draws with Rock. 0-0 (verified)",
        "  You: Spock, Alex: Rock. Spock vaporizes Rock. 1-0 (verified)",
        "  You: Paper, Alex: Rock. Paper covers Rock. 2-0 (verified)",
        "You win the match. 2-0 after 3 rounds.",
    ]
    assert not list(seats.iterdir())


def test_a_bot_with_rules_from_a_file_whose_moves_are_numbers(tmp_path):
    (tmp_path / "rules.json").write_text(json.dumps({"rules": [{"winner": "2", "loser": "1"}]}))
    result = rpsls("play", "--bot", "optimal", "--rules", tmp_path / "rules.json", "--best-of", 1, stdin="1\n")
    assert "You: 1, Optimal bot: 2. 2 beats 1." in result.stdout
    assert result.stdout.endswith("Optimal bot wins the match. 0-1 after 1 round.\n")


def test_a_race_with_two_sides(client):
    sides = [{"name": "Seller", "moves": ["Ask"]}, {"name": "Buyer", "moves": ["Pay", "Haggle"]}]
    rules = client.store_rule_set({"sides": sides, "payoffs": [[2.5, 1.5]]}).id
    result = rpsls("play", "--bot", "optimal", "--rules", rules, "--first-to", 2, stdin="1\nask\n1\n")
    for line in [
        "You against Optimal bot, first to 2.",
        "You are Seller:  1 Ask\n",
        "Seller's Ask beats Buyer's Haggle, for 1.5. 1.5-0 (verified)",
        "You are Buyer:  1 Pay  2 Haggle\n",
        '"ask" is a move of Seller, and not of Buyer',
        "Optimal bot wins the match. 1.5-2.5 after 2 rounds.",
    ]:
        assert line in result.stdout


def test_leaving_resuming_and_resigning(seats):
    left = rpsls("play", "--bot", "adaptive", "--rules", "rps", stdin="rock\n")
    (file,) = seats.iterdir()
    assert (left.exit_code, file.stat().st_mode & 0o777) == (1, 0o600)
    assert f"rpsls play --resume {file}" in left.stderr

    resumed = rpsls("play", "--resume", file, stdin="/resign\n")
    assert "You: Rock" in resumed.stdout
    assert "Adaptive bot wins the match by resignation." in resumed.stdout
    assert error("play", "--resume") == "Error: There is no match to resume"


def test_a_seats_link_goes_on_from_where_the_seat_is(api, server, threads, seats):
    table = Table(api, rounds=3)
    table.play("Spock", "Rock")
    ok(table.a.commit("Paper", 2))

    def elsewhere():
        eventually(lambda: list(seats.glob("*.json")))
        ok(table.b.commit("Rock", 2))
        ok(table.a.reveal(2))
        ok(table.b.reveal(2))

    threads.submit(elsewhere)
    result = rpsls("play", f"{server.url}/#match={table.a.match['id']}&token={table.a.token}", stdin="/resign\n")
    assert [line for line in result.stdout.splitlines() if not line.startswith(("Round 3", "Type", "1 Rock"))] == [
        "You against Player B, 3 rounds.",
        "  You: Spock, Player B: Rock. Spock vaporizes Rock. 1-0 (verified)",
        "Round 2: this seat has already moved, from somewhere else.",
        "  You: Paper, Player B: Rock. Paper covers Rock. 2-0 (verified)",
        "Player B wins the match by resignation. 2-0 after 2 rounds.",
    ]


def test_playing_without_the_modules_that_windows_lacks(seats):
    program = (
        "import sys; sys.modules.update(fcntl=None, resource=None, uvloop=None); import rpsls.cli; rpsls.cli.main()"
    )
    command = [sys.executable, "-c", program, "play", "--bot", "optimal", "--rounds", "1"]
    done = subprocess.run(command, input="rock\n", capture_output=True, text=True, timeout=120)
    assert (done.returncode, list(seats.iterdir())) == (0, []), done.stderr
    assert "at the round limit" in done.stdout


def test_watching(api, server):
    table = Table(api, best_of=1, name="Alex")
    table.play("Lizard", "Spock")
    assert rpsls("play", f"{server.url}/#match={table.a.match['id']}").stdout.splitlines() == [
        "Alex against Player B, best of 1.",
        "  Alex: Lizard, Player B: Spock. Lizard poisons Spock. 1-0 (verified)",
        "Alex wins the match. 1-0 after 1 round.",
    ]


def test_a_link_to_another_server_gets_no_key_and_no_hold_on_the_terminal(api):
    table = Table(api)
    ok(table.a.resign())

    def answer(request):
        reply = proxy.forward(request)
        reply.body["seats"]["a"]["name"] = "\x1b]0;title\x07"
        return reply

    with Proxy(api) as proxy:
        proxy.answer = answer
        shown = rpsls("play", f"{proxy.url}/#match={table.a.match['id']}", "--api-key", "key").stdout
        rpsls("play", table.a.match["id"], "--server", proxy.url, "--api-key", "key")
    assert shown.startswith(r"\x1b]0;title\x07 against")
    assert [request.headers.get("x-api-key") for request in proxy.requests] == [None, "key"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--best-of", 2], "best_of must be odd, and 2 is not (--best-of INTEGER)"),
        (["--bot", "optimal", "--pool", "lobby"], "Give pool or opponent, not both"),
        (["--rules", "chess"], "The presets are rps, rpsls"),
        (["--server", "localhost:8000"], "not an http(s) address (--server URL)"),
        (["nothing", "invite"], "No match has this id"),
        (["http://127.0.0.1/"], "A link ends in #match="),
        (["some-id", "--best-of", 5], "chosen by whoever opens the match"),
        (["--resume", "missing.json"], "missing.json is not a file"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_no_seat(seats, arguments, message):
    assert message in error("play", *arguments)
    assert not list(seats.glob("*"))


@pytest.mark.parametrize("contents", ["{", "[]", '{"format": 2}'])
def test_a_file_that_is_no_seat_is_left_alone(tmp_path, contents):
    (tmp_path / "other.json").write_text(contents)
    assert "cannot be resumed" in error("play", "--resume", tmp_path / "other.json")
    assert (tmp_path / "other.json").read_text() == contents


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "crash"])
def test_two_terminals_and_a_resume_in_mid_round(api, terminal, ending):
    host = terminal("--name", "Alex", "--best-of", "1")
    link = host.expect(r"http\S+&invite=\w+(?=\W)")
    guest = terminal(link, "--name", "Sam")
    guest.expect("Round 1: ")
    host.answer("Round 1: ", "spock")
    path = f"/v1/matches/{re.search('match=([^&]+)', link)[1]}"
    eventually(lambda: ok(api.get(path))["seats"]["a"]["committed"])
    host.process.send_signal(ending)
    host.process.wait()

    # The guest's seat is now the latest to be saved, and is passed over because it is in use.
    guest.answer("", "rock")
    host = terminal("--resume")
    host.expect("you chose Spock(?s:.*)You win the match. 1-0")
    guest.expect("Alex wins the match. 0-1")
    host.answer("Rematch", "")
    guest.answer("Rematch", "\x04")
    assert (host.process.wait(), guest.process.wait()) == (0, 0)


@pytest.mark.slow
def test_a_rematch_is_offered_and_accepted(client, terminal, seats):
    friend = client.create(best_of=1, name="Sam")
    own = client.join(friend.match.id, friend.invite)
    player = terminal(own.link)
    player.answer("Round 1: ", "spock")
    friend.play("Rock", held=True)
    player.answer("Rematch", "y")
    player.expect("Waiting for your opponent to accept")

    friend = friend.rematch()
    player.expect("Round 1: ")
    friend.submit("Paper", held=True)
    # While the terminal is at its prompt, its seat is played from elsewhere, and the friend offers two more matches.
    client.seat(friend.match.id, own.token).submit("Rock")
    cancelled = friend.rematch()
    cancelled.resign()
    cancelled.rematch()
    player.answer("", "rock")
    player.answer("Sam wins the match(?s:.*)Sam offers a rematch. Accept", "n")
    assert (player.process.wait(), list(seats.iterdir())) == (0, [])


@pytest.mark.slow
def test_a_host_that_allows_no_rematch(client, terminal, seats):
    hosted = client.host(token_hex(16)).create_match(a={"player": "alex"}, opponent="optimal", rounds=1)
    player = terminal(client.seat(hosted.match.id, hosted.tokens.a).link)
    player.answer("Round 1", "rock")
    player.answer("Rematch", "y")
    player.expect("There is no rematch")
    assert (player.process.wait(), list(seats.iterdir())) == (0, [])


@pytest.mark.slow
def test_a_stranger_is_not_seated_opposite_somebody_who_left(client, terminal):
    pool = token_hex(8)
    leaver = terminal("--pool", pool)
    leaver.expect("Waiting for a stranger")
    leaver.process.send_signal(signal.SIGINT)
    leaver.expect("it was cancelled")

    stranger = client.create(pool=pool, name="Sam")
    assert stranger.match.status == "waiting"
    terminal("--pool", pool).expect("You against Sam")
