import subprocess
import sys

import pytest

import rpsls
from rpsls.rules import presets

DOCUMENT = {"rules": [{"winner": a, "loser": b} for a, b in ("AB", "BC", "CA")]}


def test_public_names():
    assert rpsls.__all__ == ["Problem", "check", "convert", "diff", "draw", "estimate", "generate", "resolve", "verify"]
    assert all(callable(getattr(rpsls, name)) and name in dir(rpsls) for name in rpsls.__all__)
    assert not hasattr(rpsls, "load")


def test_import_loads_next_to_nothing():
    script = "import sys, rpsls; print(*(name for name in sys.modules if name.startswith(('rpsls', 'msgspec'))))"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert sorted(loaded.split()) == ["rpsls", "rpsls.problems"]


def test_rules_may_be_given_in_any_form(tmp_path):
    path = tmp_path / "rules.csv"
    path.write_text(rpsls.convert(DOCUMENT, "csv"))
    with path.open("rb") as opened:
        forms = [DOCUMENT, path, str(path), path.read_bytes(), opened, rpsls.generate(["A", "B", "C"])]
        assert [rpsls.resolve("c", "a", rules).text for rules in forms] == ["C beats A"] * len(forms)


def test_preset_wins_over_a_file_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "well").write_text(rpsls.convert(DOCUMENT))
    assert rpsls.check("well").report.id == presets.preset("well").id
    assert rpsls.check("./well").report.balanced


@pytest.mark.parametrize(
    ("call", "code", "field"),
    [
        (lambda: rpsls.check(b'["A", "B", "C"]'), "ambiguous-file", "direction"),
        (lambda: rpsls.check("rps", directon="beats"), "malformed", "options"),
        (lambda: rpsls.check("A beats B.\nB beats C."), "malformed", None),
        (lambda: rpsls.convert("rps", "png"), "malformed", "to"),
        (lambda: rpsls.convert("well", repair={"max_change": 0}), "no-repair", None),
        (lambda: rpsls.check("well", repair={"kept": []}), "malformed", "repair"),
        (lambda: rpsls.estimate([{"a": "A", "b": "B", "wins": -1}]), "malformed", "results"),
        (lambda: rpsls.generate("ABC"), "malformed", "moves"),
        (lambda: rpsls.generate(["A", "B", "C"], "spiral"), "malformed", "construction"),
        (lambda: rpsls.resolve("rock", "well"), "unknown-move", "b"),
        (lambda: rpsls.verify({}), "malformed", None),
    ],
)
def test_every_refusal_is_a_problem(call, code, field):
    with pytest.raises(rpsls.Problem) as raised:
        call()
    assert (raised.value.code, raised.value.field) == (code, field)


def test_a_repair_takes_its_limits_as_a_dict():
    limits = {"keep": [["Rock", "Well"], ["Paper", "Well"]]}
    found = rpsls.check("well", repair=limits).report.repair
    assert rpsls.convert("well", repair=limits) == rpsls.convert(found.rule_set)
    changed = {frozenset((pair.a, pair.b)) for pair in rpsls.diff("well", found.rule_set).differences.pairs}
    assert changed == {frozenset((change.winner, change.loser)) for change in found.changes}
    assert changed.isdisjoint(map(frozenset, limits["keep"]))
