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
    "blowout.csv": "Deck,Opponent,Wins,Losses\nRush,Wall,66,18\nWall,Trick,300,250\nTrick,Rush,300,250\n",
    "tiers.csv": "Row's score out of 10 against column,Ace,Bolt,Cog,Dart,Echo\nAce,5,7,7,7,7\nBolt,3,5,6,6,6\n"
    "Cog,3,4,5,6,6\nDart,3,4,4,5,6\nEcho,3,4,4,4,5\n",
    "steep.csv": ",Ace,Bolt,Cog,Dart\nAce,5,7,7,7\nBolt,3,5,7,6\nCog,3,3,5,3\nDart,3,4,7,5\n",
    "close.csv": ",Ace,Bolt,Cog,Dart\nAce,50,60,50,40.01\nBolt,40,50,60,50\nCog,50,40,50,60\nDart,59.99,50,40,50\n",
    "versions.yaml": "v1:\n  Rock: [Scissors]\n  Paper: [Rock]\n  Scissors: [Paper]\n"
    "v2:\n  Rock: [Scissors, Paper]\n  Paper: []\n  Scissors: [Paper]\n",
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
        ("many.csv", 1, "and all of its interval, 25.8% to 34.5%, is outside 45-55%."),
        ("few.csv", 0, "Passes: the game is valid, and no move is shown to be outside 45-55%."),
        ("few.csv --require balanced", 1, "Fails: the game is not balanced at the observed win rates."),
        ("old.csv --matchup 40-60", 0, "Passes: the game is valid, and no pair is shown to be outside 40-60%."),
        ("old.csv --matchup 45-70", 1, "Fails: Wall against Trick goes 60-40, which is outside 45-70%."),
        ("new.csv --matchup 35-65", 1, "Fails: Wall against Trick goes 80-20, which is outside 35-65%."),
        ("few.csv --matchup 35-65", 0, "outside 35-65%."),
        ("blowout.csv", 0, "outside 45-55%."),
        (
            "blowout.csv --matchup 35-65",
            1,
            "against Wall, Rush wins 78.6% of 84 games, and all of its interval, 70.4% to 85.0%, is outside 35-65%.",
        ),
        ("penalty --win-rate 15-85", 0, "outside 15-85%."),
        ("penalty --matchup 6-94", 1, "Left against Keeper's Right goes 94.97-5.03, which is outside 6-94%."),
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
        ("draw slip.csv", 'at cell C2: "lots" is not a count or a rate'),
        ("diff old.csv ten.csv", "out of 10 and the other out of 100"),
        ("check margins.txt --matchup 35-65", "(--out-of TOTAL)"),
        ("check rps --against Rok=1", "(--against MOVE=SHARE,...)"),
        ("check rps --handicap --margins", "not both"),
        ("check penalty --handicap", "two sides"),
        ("convert well --win-rate 40-60", "need --repair"),
        ("convert new.csv --repair --keep Wall Trick --max-margin 20", "in the way are keep and max_margin (20)"),
        ("diff old.csv", "both --old-set and --new-set"),
        ("diff many.csv penalty", "two sides"),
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


def test_diff_of_results_does_not_list_what_chance_explains_or_pairs_that_never_met():
    done = run("diff thirds.csv many.csv")
    verdict, table = done.stdout.split("\n\n")
    assert verdict == "No move or pair differs by more than chance."
    assert ["Junk", "30.0%", "30.0%", "+0.0", "-25.1", "to", "+25.1"] in map(str.split, table.splitlines())
    assert "Never met, and not compared: Wall against Junk and Trick against Junk." in done.stderr


def test_diff_of_results_lists_a_real_change_with_the_shares_of_the_moves_concerned():
    Path("patched.csv").write_text(FILES["many.csv"].replace("Rush,Wall,600,400", "Rush,Wall,400,100"))
    verdict, _, pairs, shares = run("diff many.csv patched.csv").stdout.split("\n\n")
    assert verdict.startswith("Changed by more than chance: ")
    assert pairs.splitlines()[1:] == ["Rush against Wall  60-40   80-20"]
    assert {line.split()[0] for line in shares.splitlines()[1:]} == {"Rush", "Wall"}


def test_diff_takes_two_sets_from_one_file():
    printed = run("diff versions.yaml --old-set v1 --new-set v2 --direction beats").stdout
    assert printed.splitlines()[1].split()[-2:] == ["-1", "+1"]


def test_diff_does_not_round_a_change_away():
    Path("nudged.csv").write_text(FILES["old.csv"].replace("50,60,40\nWall,40", "50,60.01,40\nWall,39.99"))
    assert "Rush against Wall  60-40   60.01-39.99" in run("diff old.csv nudged.csv").stdout


def test_diff_says_what_it_took_as_even():
    assert "Empty, and taken as even: Rush against Ramp." in run("diff old.csv gap.csv").stderr


def test_a_repair_within_limits_says_that_convert_needs_them_too():
    assert "`rpsls convert --repair` with the same limits writes" in run("check new.csv --keep Rush Wall").stdout


def test_the_printout_leads_with_the_moves_to_change_in_the_files_units():
    def lead(line):
        return next(part for part in run(line).stdout.split("\n\n") if part.startswith(("Nerf", "Buff"))).splitlines()

    assert lead("check tiers.csv")[:2] == [
        "Nerf Ace by 2: on average it scores 7 out of 10.",
        "Buff Echo by 1.25: on average it scores 3.75 out of 10.",
    ]
    assert lead("check tiers.csv --win-rate 35-65") == ["Nerf Ace by 0.5: on average it scores 7 out of 10."]
    assert lead("check margins.txt")[0] == "Buff Wall by 5: that is what it loses on average."
    assert lead("check well")[0] == "Buff Rock: it beats 1 move and loses to 2."
    assert lead("check many.csv") == ["Buff Junk: it wins 30.0% of 300 games (90% interval 25.8-34.5%)."]


def cells(text):
    return [float(cell) for line in text.splitlines()[1:] for cell in line.split(",")[1:]]


@pytest.mark.parametrize(("flags", "worst"), [("", 7), ("--max-margin 2", 6), ("--max-margin 1000", 8)])
def test_a_repair_makes_no_pair_more_lopsided_than_the_worst_was_unless_it_may(flags, worst):
    assert max(cells(run(f"convert steep.csv --repair --to csv {flags}").stdout)) == worst


@pytest.mark.parametrize("gate", ["--win-rate 45-55", "--matchup 35-65", "--win-rate 45-55 --matchup 35-65"])
def test_the_repair_that_a_gate_prints_passes_it_and_goes_no_further(gate):
    assert "with the same limits writes" in run(f"check tiers.csv {gate}").stdout
    assert run(f"convert tiers.csv --repair {gate} -o mended.csv").exit_code == 0
    assert (run(f"check mended.csv {gate}").exit_code, run("check mended.csv").exit_code) == (0, 1)


def test_handicaps_are_told_as_scores_and_give_a_chart_that_passes():
    line = "  Nerf Ace by 0.678 in log-odds, which would take an even pair to 3.37-6.63"
    assert line in run("check tiers.csv --handicap").stdout.splitlines()
    run("convert tiers.csv --repair --handicap -o mended.csv")
    assert run("check mended.csv").exit_code == 0


def test_a_move_that_is_barely_dead_says_so():
    printed = run("check close.csv").stdout
    for move in "Bolt", "Dart":
        assert f"{move} is never used in optimal play: it misses by a margin of 0.01 at most" in printed
    assert ("one of many" in printed, "one of many" in run("check well").stdout) == (True, False)


def test_moves_are_ranked_against_a_field():
    table = run("check old.csv --against Rush=50,Wall=30,Trick=20").stdout.split("\n\n")[-1]
    assert [line.split() for line in table.splitlines()[1:]] == [
        ["Trick", "52.0%", "+4"],
        ["Rush", "51.0%", "+2"],
        ["Wall", "47.0%", "-6"],
    ]
    keeper = json.loads(run("check penalty --against Left=1 --side keeper --json").stdout)["against"]
    assert (keeper["side"], keeper["best_replies"]) == ("Keeper", ["Left"])
    assert json.loads(run("check many.csv --against Wall=1 --json").stdout)["against"]["best_replies"] == ["Rush"]


TYPES = "Attacker \\ Defender,Ember,Moss,Brine,Slate\nEmber,1,2,0.5,2\nMoss,0.5,1,2,1\nBrine,2,0.5,1,1\nSlate,1,1,1,1\n"


def test_a_chart_of_multipliers_is_shown_and_repaired_in_multipliers():
    lines = rpsls("check", "-", stdin=TYPES).stdout.splitlines()
    assert "Nerf Ember: on average it deals 1.5× and takes 1.17×." in lines
    assert lines[-1] == "  Ember attacking Slate: from 2× to 1×"
    assert "Ember attacking Slate" in rpsls("draw", "-", stdin=TYPES).stdout


def test_a_chart_in_percent_is_shown_in_percent():
    chart = TYPES.replace("0.5", "50").replace("1", "100").replace("2", "200")
    printed, drawn = (rpsls(command, "-", stdin=chart).stdout for command in ("check", "draw"))
    assert "Nerf Ember: on average it deals 150% and takes 117%." in printed
    assert ">200%<" in drawn
    assert "×" not in printed + drawn


@pytest.mark.parametrize("name", ["mended.csv", "mended.md"])
def test_repaired_multipliers_are_written_so_and_read_back(name):
    assert "Written as margins" not in rpsls("convert", "-", "--repair", "-o", name, stdin=TYPES).stderr
    again = json.loads(run(f"check {name} --json").stdout)
    assert again["multipliers"] == [[1, 2, 0.5, 1], [0.5, 1, 2, 1], [2, 0.5, 1, 1], [1, 1, 1, 1]]
    assert again["report"]["balanced"]
    assert "Written as margins" in rpsls("convert", "-", "--repair", "--margins", "-o", name, stdin=TYPES).stderr


def test_results_with_two_sides_get_intervals_optimal_play_and_a_verdict():
    Path("serves.csv").write_text("Server \\ Receiver,Wide,Tee\nWide,60-40-0,90-10-0\nTee,80-20-0,50-50-0\n")
    done = run("check serves.csv --scale record --sides true")
    assert ["Server's", "Wide", "200", "75.0%", "69.7-79.7%"] in map(str.split, done.stdout.splitlines())
    assert ("Under optimal play Server gains 40" in done.stdout, done.exit_code) == (True, 1)
    assert run("check serves.csv --scale record --sides true --require playable").exit_code == 0
