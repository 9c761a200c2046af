from itertools import product

import pytest

from rpsls.rules import presets
from rpsls.rules.game import Batch
from rpsls.rules.review import review

WINS = {
    ("Rock", "Scissors"): "crushes",
    ("Rock", "Lizard"): "crushes",
    ("Paper", "Rock"): "covers",
    ("Paper", "Spock"): "disproves",
    ("Scissors", "Paper"): "cuts",
    ("Scissors", "Lizard"): "decapitates",
    ("Lizard", "Paper"): "eats",
    ("Lizard", "Spock"): "poisons",
    ("Spock", "Rock"): "vaporizes",
    ("Spock", "Scissors"): "smashes",
}

# Stored matches name their rules by these.
IDS = {
    "rps": "d20ccf8180c083fbd1217157d2049b39478517c58233298c7ae21d1c3bd58be7",
    "rpsls": "f08e692d11500274a071114d7a6ccf6eb16324f8f9b59b47eb021bfb8388e4c6",
    "well": "253baff8d2c933f87d58b38c3d735c8ddefed2d62a11dc9ee01270b1be153ca1",
    "fire-water": "e7af0c93497a5498c630e398894d881cb11fbaf86eb35a9c543966693dd2861e",
    "rps-7": "c95049144d6eac132d795a63b914b88bda696de7761ccb8b76c769c69fbf204a",
    "rps-9": "073805a9e15b9d5291879c58be1dc0b8b91a7879ad5f2a05b697c943f8b75847",
    "rps-11": "63e0ad1467d99a105bb7c57c465c256792f9a4b80ebe7dc5db5aa5ee7c228bb8",
    "rps-15": "a694edb882c413878bf8fed2f3163bd6513e69d0d63ce7fde08e6d997b39bd4a",
    "rps-25": "3dc8bd3a02bf76ba9c907ada7eb58574095db684d2772ff78dc6835db8a3756e",
    "rps-101": "80954d57583371facb403380ae38ca0921d400c07f25cde46ead72eebdbe71a7",
    "brawl": "078f134198a7b12fa01a0302fd10b7993d503156f5f4c547303762c49ac73c51",
    "penalty": "f90c08020f9a8c47421f4e3e261dabfc71431f57b548c618a661a8d90d4cc14c",
}


def beaten(game, move):
    return {other for other in game.names if game.resolve(move, other).outcome == "a"}


@pytest.mark.parametrize(("a", "b"), list(product(["Rock", "Paper", "Scissors", "Lizard", "Spock"], repeat=2)))
def test_all_pairings(a, b):
    resolution = presets.preset("rpsls").resolve(a.lower(), b.upper())
    if (a, b) in WINS:
        expected = "a", f"{a} {WINS[a, b]} {b}"
    else:
        expected = ("b", f"{b} {WINS[b, a]} {a}") if a != b else ("draw", f"{a} draws with {a}")
    assert (resolution.outcome, resolution.text, resolution.a, resolution.b) == (*expected, a, b)


def test_presets_never_change():
    assert {name: presets.preset(name).id for name in presets.NAMES} == IDS


@pytest.mark.parametrize("name", presets.NAMES)
def test_preset_is_in_normal_form_and_found_by_id(name):
    game = presets.preset(name)
    assert review(game.rule_set).game().rule_set == game.rule_set
    assert presets.find(game.id) is game
    assert game.balanced == (name not in ("well", "fire-water", "brawl", "penalty"))


@pytest.mark.parametrize(
    ("name", "move", "losers"),
    [
        ("well", "Well", "Rock Scissors"),
        ("well", "Paper", "Rock Well"),
        ("fire-water", "Fire", "Rock Paper Scissors"),
        ("fire-water", "Water", "Fire"),
        ("rps-7", "Water", "Rock Fire Scissors"),
        ("rps-9", "Paper", "Air Water Gun Rock"),
        ("rps-11", "Rock", "Fire Scissors Human Wolf Sponge"),
        ("rps-15", "Gun", "Rock Fire Scissors Snake Human Tree Wolf"),
    ],
)
def test_who_beats_whom(name, move, losers):
    assert beaten(presets.preset(name), move) == set(losers.split())


@pytest.mark.parametrize("size", [7, 9, 11, 15, 25, 101])
def test_numbered_games_keep_the_classic_cycle_and_their_credit(size):
    game = presets.preset(f"rps-{size}")
    assert (len(game.names), game.rule_set.credit, set(game.verbs.values())) == (size, "David C. Lovelace", {"beats"})
    assert game.resolve_batch(Batch([["rock", "scissors"], ["scissors", "paper"], ["paper", "rock"]])).score.a == 3
