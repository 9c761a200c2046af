import json

import pytest

import rpsls as functions
from tests.cli.commands import error, rpsls
from tests.formats.write.test_picture import texts


def test_check_has_a_table_for_each_side_and_the_value():
    result = rpsls("check", "penalty", "--require", "playable")
    _, kicker, keeper, value, verdict = result.stdout.split("\n\n")
    assert (result.exit_code, verdict) == (0, "Passes: the game is playable.\n")
    assert [(line.split()[0], line.split()[-1]) for line in [*kicker.splitlines(), *keeper.splitlines()]] == [
        *[("Kicker", "play"), ("Left", "38.5%"), ("Right", "61.5%")],
        *[("Keeper", "play"), ("Left", "42.0%"), ("Right", "58.0%")],
    ]
    assert value == "Under optimal play Kicker gains 59.146 a round, and wins 79.6%."


def test_resolve_tells_the_weight():
    assert (
        rpsls("resolve", "left", "right", "--rules", "penalty").stdout
        == "Kicker's Left beats Keeper's Right by 89.94\n"
    )
    assert json.loads(rpsls("resolve", "strike", "block", "--rules", "brawl", "--json").stdout)["weight"] == 10
    assert functions.resolve("right", "right", "penalty").weight == 39.84


def test_a_flag_overrides_the_documents_scale():
    assert "Left,108.3,144.97" in rpsls("convert", "penalty", "--to", "csv", "--out-of", 200).stdout


def test_the_picture_shows_scores_and_optimal_play_unless_plain():
    marked, plain = (set(texts(rpsls("draw", "penalty", *flags).stdout)) for flags in ([], ["--plain"]))
    assert {"Kicker", "Keeper", "Left", "58.3", "69.9"} <= plain
    assert {"38.5%", "61.5%", "42.0%", "58.0%"} <= marked - plain


@pytest.mark.parametrize(
    "command",
    [
        "convert penalty --to dot",
        "convert penalty --to sentences",
        "convert penalty --repair",
        "check penalty --max-change 5",
        "diff rps penalty",
        "generate penalty rps --construction product",
    ],
)
def test_what_has_no_meaning_is_refused(command):
    assert "this game has two sides" in error(*command.split())
