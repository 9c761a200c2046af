"""`resolve`, `convert`, `draw` and `generate`."""

import json
import os
import pty
import shlex
import subprocess
import sys

import pytest

from tests.cli.commands import error, rpsls

TRIANGLE = "Ant beats Bee.\nBee beats Cat.\nCat beats Ant.\n"
SEVEN = list("ABCDEFG")


def report(text):
    return json.loads(rpsls("check", "-", "--json", stdin=text).stdout)["report"]


def test_resolve():
    assert rpsls("resolve", "spock", "PAPER").output == "Paper disproves Spock\n"
    assert json.loads(rpsls("resolve", "ant", "cat", "--rules", "-", "--json", stdin=TRIANGLE).stdout)["outcome"] == "b"
    assert error("resolve", "spok", "rock") == 'Error: "spok" is not a move; the nearest is "Spock"'


def test_convert_writes_the_file_alone_and_says_aside_how_it_read():
    result = rpsls("convert", "-", "--to", "csv", stdin=TRIANGLE)
    assert result.stdout.splitlines()[:2] == ["Row against column,Ant,Bee,Cat", "Ant,draw,win,lose"]
    assert "Ant beats Bee" in result.stderr


@pytest.mark.parametrize(("name", "to"), [("a.yml", "yaml"), ("a.CSV", "csv"), ("a.dot", "dot"), ("a", "json")])
def test_format_is_told_from_the_output_file(tmp_path, name, to):
    rpsls("convert", "rps", "-o", tmp_path / name)
    assert (tmp_path / name).read_text() == rpsls("convert", "rps", "--to", to).stdout


def test_refusal_leaves_the_output_file_alone(tmp_path):
    (kept := tmp_path / "kept.csv").write_text("mine")
    assert "Nothing decides" in error("convert", "-", "-o", kept, stdin="Winner,Loser\nAnt,Bee\nBee,Cat\n")
    assert kept.read_text() == "mine"


def test_output_that_cannot_be_written_is_refused(tmp_path):
    assert "(--to " in error("convert", "rps", "-o", tmp_path / "a.xlsx")
    assert "No such file or directory" in error("convert", "rps", "-o", tmp_path / "no" / "a.csv")
    assert "SVG" in error("draw", "rps", "-o", tmp_path / "a.png")


def test_convert_applies_the_repair():
    assert not report(rpsls("convert", "fire-water").stdout)["balanced"]
    assert report(rpsls("convert", "fire-water", "--repair").stdout)["balanced"]
    assert rpsls("convert", "rps", "--repair").stdout == rpsls("convert", "rps").stdout
    assert "No repair" in error("convert", "-", "--repair", stdin='{"rules": [{"winner": "A", "loser": "A"}]}')


def test_draw(tmp_path):
    rpsls("draw", "well", "-o", tmp_path / "well.svg")
    assert ">Suggested repair<" in (tmp_path / "well.svg").read_text(encoding="utf-8")
    assert ">Suggested repair<" not in rpsls("draw", "well", "--plain").stdout


@pytest.mark.parametrize(("construction", "symmetries"), [("cyclic", "7"), ("paley", "21")])
def test_generate(construction, symmetries):
    made = report(rpsls("generate", *SEVEN, "--construction", construction, "--name", "Mine", "--to", "yaml").stdout)
    assert (made["balanced"], made["symmetries"], made["rule_set"]["name"]) == (True, symmetries, "Mine")


def test_random_game_tells_the_seed_that_makes_it_again():
    first = rpsls("generate", *SEVEN, "--construction", "random")
    assert rpsls("generate", *SEVEN, "--construction", "random", *first.stderr.split()[-2:]).stdout == first.stdout


def test_product_of_two_games():
    made = report(rpsls("generate", "--construction", "product", "rps", "rpsls").stdout)
    assert (made["balanced"], len(made["moves"])) == (True, 15)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["A", "B", "C", "D"], "give an odd number"),
        (["A", "B", "a"], "already names"),
        (["A", "B", "C", "--seed", "1"], "Only the random construction"),
        (["A", "B", "C", "--name", " "], "one line"),
        (["rps", "--construction", "product"], "two rule sets"),
    ],
)
def test_generate_refuses(arguments, cause):
    assert cause in error("generate", *arguments)


def test_what_was_assumed_is_told_first_on_standard_error():
    told = rpsls("resolve", "Fire", "Ice", "--rules", "-", stdin="Fire melts Ice").stderr
    assert told.startswith('Assumed: The move before "melts" is taken to win. (--direction)')


ORDER = '["Ant", "Bee", "Sea Lion"]'


def test_a_question_prints_each_reading_as_flags_to_paste():
    text = "Our deck,Theirs,Up,Down\nRush,Wall,30,10\nWall,Trick,30,10\nTrick,Rush,30,10"
    asked = rpsls("check", "-", stdin=text)
    flags = [shlex.split(line) for line in asked.stderr.splitlines() if line.lstrip().startswith("--")]
    assert (asked.exit_code, len(flags) > 1) == (2, True)
    assert "Rush wins 75% of 40 games against Wall" in asked.stderr
    assert all(rpsls("check", "-", *each, stdin=text).exit_code < 2 for each in flags)


def test_at_a_terminal_a_reading_is_picked(tmp_path):
    (file := tmp_path / "order.json").write_text(ORDER)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"9\n2\n")
    command = [sys.executable, "-m", "rpsls", "resolve", "ant", "bee", "--rules", file]
    run = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, timeout=120)
    shown = os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    assert run.stdout.endswith(b"Bee beats Ant\n")
    assert b"--direction loses-to" in shown
