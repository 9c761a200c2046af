import json
import subprocess
import sys

import pytest
from msgspec.structs import fields

from rpsls.formats.read import MAX_BYTES, Options
from tests.cli.commands import error, rpsls
from tests.players import Table, ok

LADDER = "Winner,Loser\n石头,剪刀\n剪刀,Paper\n石头,Paper\n"
ORDER = '["Rock", "Scissors", "Paper"]'


@pytest.mark.parametrize(
    ("rules", "status", "verdict"),
    [
        ("Winner,Loser\nAnt,Bee\nBee,Cat\nCat,Ant\n", 0, "Balanced: the game has 3 moves"),
        (LADDER, 1, "Not balanced: the game has 3 moves, of which 2 do not break even."),
        ("Winner,Loser\nAnt,Bee\nBee,Cat\n", 1, "Invalid: the game has 3 moves and 1 error."),
    ],
)
def test_verdict_and_status_are_the_same_for_a_file_and_standard_input(tmp_path, rules, status, verdict):
    (tmp_path / "rules.csv").write_bytes(rules.encode())
    for result in rpsls("check", tmp_path / "rules.csv"), rpsls("check", "-", stdin=rules):
        assert result.exit_code == status
        assert next(x for x in result.stdout.splitlines() if x and not x.startswith("Assumed")).startswith(verdict)
    assert rpsls("check", "-", "--json", stdin=rules).exit_code == status


def test_printout_has_the_reading_a_straight_table_the_findings_and_the_repair():
    headline, advice, table, findings, repair = rpsls("check", "-", stdin=LADDER).stdout.split("\n\n")
    assert "石头 beats 剪刀" in headline.splitlines()[1]
    assert table.splitlines() == [
        "Move   Beats        Loses to    Net  Optimal play",
        "石头   剪刀, Paper  -           +2   1",
        "剪刀   Paper        石头        0    0",
        "Paper  -            石头, 剪刀  -2   0",
    ]
    assert advice.startswith("Nerf 石头: it beats 2 moves and loses to 0.")
    assert "warning: Paper is never used in optimal play: it misses by a margin of 1 [dead-move]" in findings
    assert repair.splitlines()[1:] == ["  Reverse, so that Paper beats 石头"]


def test_large_game_shows_counts_in_place_of_names():
    assert rpsls("check", "rps-15").stdout.splitlines()[4].split() == ["Rock", "7", "7", "0", "1/15"]


def test_finding_names_its_place_in_the_file():
    result = rpsls("check", "-", stdin="Ant beats Bee.\nBee beats Cat.\nCat beats Ant.\nBee beats Ant.\n")
    assert "error at line 4: Bee beats Ant, but Ant beats Bee (line 1) [contradiction]" in result.stdout


def test_json_is_what_the_import_route_replies(api):
    assert json.loads(rpsls("check", "-", "--json", stdin=LADDER).stdout) == ok(api.post("/v1/import", content=LADDER))


def test_ambiguous_file_names_the_flag_that_settles_it():
    assert error("check", "-", stdin=ORDER).endswith("--direction loses-to")
    for direction, beaten in ("beats", "Scissors"), ("loses-to", "Paper"):
        checked = json.loads(rpsls("check", "-", "--json", "--direction", direction, stdin=ORDER).stdout)
        assert checked["report"]["moves"][0]["beats"] == [beaten]


@pytest.mark.parametrize("command", ["check", "resolve", "convert", "diff", "draw"])
def test_every_reading_option_is_a_flag(command):
    usage = rpsls(command, "--help").stdout
    assert [field.name for field in fields(Options) if f"--{field.name.replace('_', '-')} " not in usage] == []


@pytest.mark.parametrize(
    ("argument", "stdin", "cause"),
    [
        ("no/such.csv", None, "no/such.csv: No such file or directory"),
        ("rps-8", None, "The presets are rps, rpsls, well"),
        ("a\x1b[2Jb.csv", None, r"a\x1b[2Jb.csv"),
        (".", None, "Is a directory"),
        ("-", b"", "empty"),
        ("-", b"Pierre \xe9crase Ciseaux", "(--charset TEXT)"),
        pytest.param("-", b" " * (MAX_BYTES + 2), "8 MiB", id="oversized"),
    ],
)
def test_unreadable_input_is_one_line_and_status_2(argument, stdin, cause):
    result = rpsls("check", argument, stdin=stdin)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in line


def test_verify_passes_a_real_transcript_and_fails_an_altered_one(api):
    table = Table(api, best_of=1)
    table.play("spock", "rock")
    transcript = ok(api.get(f"{table.path}/transcript"))
    assert rpsls("verify", "-", stdin=json.dumps(transcript)).exit_code == 0

    transcript["rounds"][0]["b"]["move_as_sent"] = "paper"
    result = rpsls("verify", "-", stdin=json.dumps(transcript))
    assert result.exit_code == 1
    assert "error at rounds[0].b: " in result.stdout
    assert json.loads(rpsls("verify", "-", "--json", stdin=json.dumps(transcript)).stdout)["valid"] is False


@pytest.mark.parametrize("text", [b"", b"{}", b"[1]", b'{"match": {"id": "\xff"}}'])
def test_verify_refuses_what_is_no_transcript(text):
    assert error("verify", "-", stdin=text).startswith("Error: This is not a transcript")


def test_commands_start_without_the_server_or_the_numeric_libraries():
    script = "import sys, rpsls.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"litestar", "uvicorn", "redis", "httpx", "highspy", "numpy", "flint", "igraph"} & set(loaded) == set()
