"""Nothing is guessed in silence: there is an assumption, a question or a refusal."""

import pytest

from tests.formats.read.files import BACKWARDS, CLASSIC, EVERY, PAIRS, assumed, chart, offered, reading, refusal, said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PAIRS, {}),
        ("Rock beats Scissors", {}),
        (chart("win", "lose", "draw", "Attacker"), {}),
        ("Fire melts Ice", {"direction": "beats"}),
        ("digraph { a -> b }", {"direction": "beats"}),
        (chart("6", "4", "5"), {"direction": "beats", "scale": "score"}),
        (chart("2", "0.5", "1", "Attacker"), {"scale": "multiplier", "sides": "false"}),
        (chart("x", "", ""), {"direction": "beats", "codes": "x=win"}),
    ],
)
def test_what_convention_decided_is_listed(text, expected):
    assert assumed(text) == expected


@pytest.mark.parametrize("name", EVERY)
def test_each_assumption_can_be_given_as_its_option(name):
    options = assumed(EVERY[name])
    assert (said(EVERY[name], **options), assumed(EVERY[name], **options)) == (CLASSIC, {})
    if "direction" in options:
        assert reading(EVERY[name], direction="loses-to").review.margins != reading(EVERY[name]).review.margins


def test_fire_beating_water_beating_grass_is_asked_about():
    text = "Fire: {Water: 2, Grass: 0.5}\nWater: {Fire: 0.5, Grass: 2}\nGrass: {Fire: 2, Water: 0.5}"
    assert [options["direction"] for options in offered(text)] == ["loses-to", "beats"]
    assert "water>fire:1.5" in said(text, direction="loses-to")


@pytest.mark.parametrize(("win", "lose"), [("O", "X"), ("○", "×"), ("advantage", "disadvantage")])
def test_unknown_marks_are_asked_about(win, lose):
    text = chart(win, lose, "-")
    assert (refusal(text).field, refusal(text).choices["codes"]) == ("codes", ["-", lose, win])
    assert said(text, codes=f"{win}=win,{lose}=lose") == CLASSIC
    assert said(text, codes=f"{win}=lose, {lose}=win", direction="beats") == BACKWARDS


def test_codes_may_stand_for_numbers():
    text = "ash: {taken: {Ash: 0, Brine: 1, prankster: 3}}\nbrine: {taken: {Ash: 2, Brine: 0}}"
    options = {"codes": "0=1,1=2,2=0.5,3=0", "direction": "loses-to"}
    assert "codes" in refusal(text, direction="loses-to").detail
    assert said(text, **options) == {"brine>ash:1.5"}
    assert 'Ignored keys: "prankster"' in reading(text, **options).read_as


NAMES = [f"m{number}" for number in range(40)]


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("move,beats\n" + "".join(f"{name},{' '.join(NAMES)}\n" for name in NAMES), "codes"),
        (f"digraph {{ {' -> '.join(NAMES)} }}", "unlisted"),
    ],
)
def test_a_reading_that_is_mostly_mistakes_is_refused(text, option):
    assert (refusal(text).code, refusal(text).field) == ("unreadable-file", option)


@pytest.mark.parametrize(
    ("name", "option", "value", "is_used"),
    [
        ("table: words", "codes", "O=win", False),
        ("table: words", "codes", "win=win", True),
        ("table: words", "scale", "margin", False),
        ("table: margins", "scale", "margin", True),
        ("tree: move to list", "key", "beats", False),
        ("table: lists", "key", "Beats", True),
        ("prose: lines", "columns", "winner=a,loser=b", False),
        ("table: pairs", "columns", "winner=winner,loser=loser", True),
    ],
)
def test_an_option_that_made_no_difference_is_named(name, option, value, is_used):
    assert (f"The option {option} was not used" in reading(EVERY[name], **{option: value}).read_as) != is_used
