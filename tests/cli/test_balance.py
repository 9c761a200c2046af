"""The gate, limits on a repair, results, and `rpsls diff`."""

import json
from pathlib import Path

import pytest

from tests.cli.commands import error, rpsls

FILES = {
    "even.csv": ",Rush,Wall,Trick\nRush,50,50.1,50\nWall,49.9,50,50\nTrick,50,50,50\n",
    "old.csv": ",Rush,Wall,Trick\nRush,50,60,40\nWall,40,50,60\nTrick,60,40,50\n",
    "ten.csv": ",Rush,Wall,Trick\nRush,5,6,4\nWall,4,5,6\nTrick,6,4,5\n",
    "new.csv": ",Rush,Wall,Trick\nRush,50,55,40\nWall,45,50,80\nTrick,60,20,50\n",
    "wild.csv": ",Rush,Wall,Trick,Ramp,Mill\nRush,50,25,75,20,30\nWall,75,50,20,70,70\nTrick,25,80,50,70,80\n"
    "Ramp,80,30,30,50,70\nMill,70,30,20,30,50\n",
    "gap.csv": ",Rush,Wall,Trick,Ramp\nRush,50,60,45,\nWall,40,50,70,52\nTrick,55,30,50,48\nRamp,,48,52,50\n",
    "margins.txt": "Rush beats Wall by 20.\nWall beats Trick by 10.\nTrick beats Rush by 16.\n",
    "few.csv": "Deck,Opponent,Wins,Losses\nRush,Wall,468,432\nTrick,Rush,1,0\nTrick,Wall,1,0\n",
    "thirds.csv": "Deck,Opponent,Wins,Losses\nRush,Wall,20,10\nWall,Trick,20,10\nTrick,Rush,6,4\nRush,Junk,7,3\n",
    "slip.csv": "Deck,Opponent,Wins,Losses\nRush,Wall,lots,10\nWall,Trick,20,10\nTrick,Rush,6,4\nRush,Junk,7,3\n"
    "Wall,Junk,7,3\nTrick,Junk,7,3\n",
    "many.csv": "Deck,Opponent,Wins,Losses\nRush,Wall,600,400\nWall,Trick,600,400\nTrick,Rush,600,400\n"
    "Rush,Junk,70,30\nWall,Junk,70,30\nTrick,Junk,70,30\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def run(line):
    return rpsls(*line.split())


@pytest.mark.parametrize(
    ("line", "status", "last"),
    [
        ("well --require valid", 0, "Passes: the game is valid."),
        ("well --require playable", 1, "Fails: optimal play never uses Rock."),
        ("fire-water --require playable", 0, "Passes: the game is playable."),
        ("fire-water --require balanced --win-rate 0-100", 1, "Fails: the game is not balanced."),
        ("even.csv --win-rate 45-55", 0, "Passes: the game is valid, and no move is shown to be outside 45-55%."),
        ("even.csv --win-rate 49.95%-50.05%", 0, "outside 49.95-50.05%."),
        ("even.csv --win-rate 45-50", 1, "Fails: Rush wins 50.05%, which is outside 45-50%."),
        ("margins.txt --win-rate 48-52 --out-of 100", 1, "Fails: Wall wins 47.5%, which is outside 48-52%."),
        ("gap.csv --win-rate 0-100", 1, "Fails: the game is not valid."),
        ("few.csv --win-rate 45-55", 0, "outside 45-55%."),
        ("many.csv --win-rate 45-55", 1, "and all of its interval, 25.8% to 34.5%, is outside 45-55%."),
        ("many.csv", 1, "(to allow for chance, use --win-rate alone)."),
    ],
)
def test_the_gate(line, status, last):
    result = run(f"check {line}")
    assert result.exit_code == status
    assert result.stdout.endswith(f"{last}\n")


@pytest.mark.parametrize(("names", "status"), [("rps old.csv", 0), ("well rps", 1), ("gone.csv well rps", 2)])
def test_every_file_is_checked_and_the_worst_status_is_given(names, status):
    readable, result = [name for name in names.split() if name != "gone.csv"], run(f"check {names}")
    assert [line[3:] for line in result.stdout.splitlines() if line.startswith("== ")] == readable
    assert (result.exit_code, "gone.csv: No such file" in result.stderr) == (status, status == 2)
    assert list(json.loads(run(f"check {names} --json").stdout)) == readable


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check rps --win-rate 0.45-0.55", "one on each side of 50"),
        ("check margins.txt --win-rate 45-55", "(--out-of TOTAL)"),
        ("check old.csv --out-of 10", "scores out of 100, not 10"),
        ("check rps --out-of nan", "`out_of` is wrong"),
        ("check well --keep Rock Wel", '"Wel" is not a move; the nearest is "Well"'),
        ("check well --max-change -1", "'--max-change'"),
        ("check well --target Rock", "Rush=50"),
        ("convert well --no-reversals", "need --repair"),
        ("convert new.csv --repair --max-change 1", "No repair is possible. Wall, Trick and Rush cannot break even"),
        ("convert margins.txt --to csv --out-of 10", "Rush beats Wall by 20, which is more than"),
        ("draw slip.csv", '"lots" is not a count or a rate (cell C2)'),
        ("diff old.csv ten.csv", "out of 10 and the other out of 100"),
        ("diff rps gone.csv", "Error: gone.csv: No such file"),
    ],
)
def test_a_refusal_names_its_cause(line, cause):
    assert cause in error(*line.split())


def test_a_repaired_chart_is_written_in_its_own_units_and_passes():
    assert run("convert wild.csv --repair --keep Trick Rush --no-reversals -o mended.csv").exit_code == 0
    top, *rows = (line.split(",") for line in Path("mended.csv").read_text().splitlines())
    assert (top[0], rows[0][3]) == ("Row's score out of 100 against column", "75")
    assert all(0 <= float(cell) <= 100 for row in rows for cell in row[1:])
    assert run("check mended.csv").exit_code == 0


def test_a_target_becomes_optimal_play():
    mended = run("convert new.csv --repair --target Rush=50%,Wall=25%,Trick=25%").stdout
    moves = json.loads(rpsls("check", "-", "--json", stdin=mended).stdout)["report"]["moves"]
    assert [move["probability"] for move in moves] == ["1/2", "1/4", "1/4"]


def test_what_was_assumed_comes_first_and_no_share_has_an_exponent():
    printed = run("check even.csv").stdout
    assert printed.startswith("Assumed: ")
    assert "e-0" not in printed


def test_results_get_a_ranked_table_after_the_moves_that_need_attention():
    *_, attention, table, _, _ = run("check many.csv").stdout.split("\n\n")
    assert attention == "Dead: Junk (under a 5% chance of any part in optimal play)."
    assert table.splitlines()[-1].split() == ["Junk", "300", "30.0%", "25.8-34.5%", "0%", "0.0-0.0%", "<1%"]
    assert "No share for Trick" in run("check few.csv").stdout
    assert "No share for" not in run("check few.csv --min-games 2").stdout
    assert "Win rates and optimal play" in run("draw many.csv").stdout


def test_a_chart_with_a_gap_keeps_its_error_and_gets_shares():
    printed = run("check gap.csv").stdout
    assert "[missing-pair]" in printed
    assert "Empty, and taken as even: Rush against Ramp.\n\nMove   Win rate  Optimal play" in printed


def test_diff_prints_the_largest_change_first():
    assert run("diff old.csv new.csv").stdout.splitlines() == [
        "Pair                Before  After",
        "Wall against Trick  60-40   80-20",
        "Rush against Wall   60-40   55-45",
        "",
        "Optimal play  Before  After",
        "Rush          33.3%   66.7%",
        "Trick         33.3%   11.1%",
        "Wall          33.3%   22.2%",
    ]
    assert run("diff old.csv old.csv").stdout == "No move, winner or weight differs.\n"
    assert run("diff old.csv gap.csv").stdout.startswith("Added: Ramp.")


def test_diff_of_results_rounds_them_and_leaves_out_pairs_that_never_met():
    done = run("diff thirds.csv many.csv")
    assert done.stdout.split("\n\n")[0].splitlines()[1:] == [
        "Rush against Wall   66.7-33.3  60-40",
        "Wall against Trick  66.7-33.3  60-40",
    ]
    assert "Never met, and not compared: Wall against Junk and Trick against Junk." in done.stderr


def test_diff_does_not_round_a_change_away():
    Path("nudged.csv").write_text(FILES["old.csv"].replace("50,60,40\nWall,40", "50,60.01,40\nWall,39.99"))
    assert "Rush against Wall  60-40   60.01-39.99" in run("diff old.csv nudged.csv").stdout


def test_diff_says_what_it_took_as_even():
    assert "Empty, and taken as even: Rush against Ramp." in run("diff old.csv gap.csv").stderr


def test_a_repair_within_limits_says_that_convert_needs_them_too():
    assert "`rpsls convert --repair` with the same limits writes" in run("check new.csv --keep Rush Wall").stdout


def test_diff_of_results_takes_its_shares_from_the_estimates():
    shares = json.loads(run("diff few.csv many.csv --json").stdout)["differences"]["shares"]
    assert {share["name"]: share["before"] for share in shares}["Trick"] is None
