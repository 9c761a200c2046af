"""A host's statistics."""

import json

import pytest
from click.testing import CliRunner

from rpsls.cli import main
from tests.backends import Backend
from tests.players import ok, refusal
from tests.processes import Redis, Server, eventually

DAY = 24 * 3600
WEIGHTED = {
    "rules": [
        {"winner": "Jab", "loser": "Throw", "weight": 1},
        {"winner": "Throw", "loser": "Block", "weight": 2},
        {"winner": "Block", "loser": "Jab", "weight": 5},
    ]
}


def play(backend, *rounds, **fields):
    players = backend.start(rounds=len(rounds), **fields)
    for number, moves in enumerate(rounds, 1):
        for player, move in zip(players, moves.split(), strict=False):
            match = ok(player.move(move, number))
    return match


def stats(backend, matches, **query):
    backend.events(matches)
    return ok(backend.ask("GET", "/stats", **query))


def column(found, name):
    return [move[name] for move in found["moves"]]


def test_each_match_is_counted_once_for_its_own_host_and_rules(replicas):
    backend = Backend(replicas[0])
    play(backend, "rock rock", "ROCK paper", "rock scissors", rule_set_id="rps", notify=["round.finished"])
    eventually(lambda: backend.feed()[-1:] and backend.feed()[-1]["type"] == "match.finished")
    ok(backend.start(rule_set_id="rps")[0].resign())
    backend.start(rule_set_id="rps")
    backend.api = replicas[1]
    eventually(lambda: sum(event["type"] == "match.finished" for event in backend.feed()) == 2)
    found = stats(backend, 2, rule_set_id="rps")
    assert (found["matches"], found["rounds"], found["endings"]) == (2, 3, {"round-limit": 1, "walkover": 1})
    assert column(found, "name") == ["Rock", "Paper", "Scissors"]
    assert column(found, "picks") == [4, 1, 1]
    assert column(found, "pick_rate") == [4 / 6, 1 / 6, 1 / 6]
    assert column(found, "win_rate") == [0.5, 1, 0]
    assert column(found, "optimal_share") == [1 / 3] * 3
    assert (column(found, "side"), found["best_replies"]) == ([None] * 3, ["Paper"])
    assert stats(backend, 2, rule_set_id=found["rule_set_id"]) == found
    for nothing in stats(backend, 2), ok(Backend(replicas[0]).ask("GET", "/stats", rule_set_id="rps")):
        assert (nothing["matches"], nothing["best_replies"], set(column(nothing, "pick_rate"))) == (0, [], {None})


def test_a_late_reminder_counts_nothing_again(backend, redis):
    match = play(backend, "rock paper")
    before = stats(backend, 1)
    redis.client.zadd("rpsls:schedule:{deadlines}", {f"{match['id']} late": 1})
    eventually(lambda: redis.client.zscore("rpsls:schedule:{deadlines}", f"{match['id']} late") is None)
    assert stats(backend, 1) == before
    assert before["matches"] == 1


def test_a_bots_picks_do_not_count(backend):
    play(backend, "rock", "rock", b=None, opponent="scripted", opponent_moves=["lizard", "paper"])
    found = stats(backend, 1)
    assert {move["name"]: move["win_rate"] for move in found["moves"] if move["picks"]} == {"Rock": 0.5}


def test_the_best_reply_is_by_weight(backend):
    match = play(backend, "block block", "block jab", rule_set=WEIGHTED)
    found = stats(backend, 1, rule_set_id=match["rule_set_id"])
    assert {move["name"]: (move["optimal_share"], move["payoff"]) for move in found["moves"]} == {
        "Jab": (2 / 8, -15 / 4),
        "Throw": (5 / 8, 5 / 4),
        "Block": (1 / 8, 5 / 4),
    }
    assert sorted(found["best_replies"]) == ["Block", "Throw"]


def test_each_of_two_sides_is_counted_apart(backend):
    # Seat a kicks in the first round, and keeps goal in the second.
    play(backend, "left right", "right left", rule_set_id="penalty")
    found = stats(backend, 1, rule_set_id="penalty")
    assert [(move["side"], move["name"], move["picks"], move["pick_rate"]) for move in found["moves"]] == [
        ("Kicker", "Left", 2, 1),
        ("Kicker", "Right", 0, 0),
        ("Keeper", "Left", 0, 0),
        ("Keeper", "Right", 2, 1),
    ]
    assert column(found, "optimal_share") == pytest.approx([0.3854, 0.6146, 0.4199, 0.5801], abs=1e-4)
    assert found["best_replies"] == ["Kicker's Left", "Keeper's Left"]


def test_days_are_summed_and_kept_for_ninety_with_no_player_in_them(backend, redis):
    host = play(backend, "rock paper")["host"]
    backend.events(1)
    [key] = redis.client.keys(f"*{host}*:stats:*")
    assert 89 * DAY - 60 < redis.client.ttl(key) <= 90 * DAY
    assert b"user:" not in b"".join(redis.client.hkeys(key))
    prefix, _, today = key.decode().rpartition(":")
    for ago in 3, 20, 80, 90:
        redis.client.copy(key, f"{prefix}:{int(today) - ago}")
    assert [stats(backend, 1, **days)["matches"] for days in ({"days": 2}, {}, {"days": 30}, {"days": 90})] == [
        1,
        2,
        3,
        4,
    ]


def test_counts_outlive_their_matches_and_leased_rules(start):
    redis = start(Redis)
    backend = Backend(start(Server, redis_url=redis.url).api)
    match = play(backend, "block jab", rule_set=WEIGHTED)
    backend.events(1)
    redis.client.delete(*redis.client.keys("rpsls:match:*"), *redis.client.keys("rpsls:rule-sets:*"))
    found = ok(backend.ask("GET", "/stats", rule_set_id=match["rule_set_id"]))
    assert [(move["name"], move["win_rate"], move["optimal_share"]) for move in found["moves"]] == [
        ("Block", 1, None),
        ("Jab", 0, None),
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"days": 0}, (400, "malformed")),
        ({"days": 91}, (400, "malformed")),
        ({"rule_set_id": "{x}"}, (400, "malformed")),
        ({"rule_set_id": "rpss"}, (404, "unknown-rule-set")),
    ],
)
def test_a_wrong_query_is_refused(backend, query, expected):
    assert refusal(backend.ask("GET", "/stats", **query)) == expected


def test_the_command_takes_a_file_and_says_what_is_wrong(backend, server, tmp_path):
    def run(*arguments, key=backend.key):
        return CliRunner().invoke(main, ["stats", *arguments], env={"RPSLS_SERVER": server.url, "RPSLS_HOST_KEY": key})

    (rules := tmp_path / "duel.json").write_text(json.dumps(WEIGHTED))
    match = play(backend, "block jab", rule_set=WEIGHTED)
    found = stats(backend, 1, rule_set_id=match["rule_set_id"])
    assert json.loads(run(str(rules), "--json").stdout) == found
    assert run("penalty", "--days", "1").output == "No match of this host on these rules has finished today.\n"
    for refused, cause in (
        (run("--days", "91"), "--days"),
        (run(key="short"), "X-Host-Key"),
        (run(key=None), "RPSLS_HOST_KEY"),
    ):
        assert (refused.exit_code, cause in refused.output) == (2, True)
