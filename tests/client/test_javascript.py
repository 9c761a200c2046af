"""What only the JavaScript module has: its own hash, its own case folding, and its types."""

import json
import sys
from collections import defaultdict
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from subprocess import run
from unicodedata import category

import pytest

from rpsls.rules import presets
from rpsls.rules.names import fold
from tests.client.drivers import WEB, JavaScript

pytestmark = pytest.mark.slow

TYPESCRIPT = "typescript@5.9.3"
VECTORS = WEB / "commitments.json"


def succeed(*command, **options):
    done = run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def mapped(function, values):
    """Call a function of the module's, exported or not, on each value."""
    calls = f"console.log(JSON.stringify({json.dumps(values)}.map((value) => {function}(value))))"
    return json.loads(succeed("node", "--input-type=module", input=(WEB / "rpsls.js").read_text() + calls))


def test_the_commitment_vectors():
    cases = json.loads(VECTORS.read_text())["cases"]
    assert mapped("commitmentTo", cases) == [case["commitment"] for case in cases]


def test_the_scoring_vectors():
    cases = json.loads((WEB / "scorings.json").read_text())["cases"]
    scorelines = mapped("(({ terms, rounds, two_sided }) => scorelineOf(terms, rounds, two_sided))", cases)
    fields = "score", "total", "result"
    assert scorelines == [{"rounds": len(case["rounds"])} | {name: case[name] for name in fields} for case in cases]


def test_the_hash_at_every_length_of_padding():
    texts = [letter * length for letter in "a🖖" for length in range(200)]
    assert mapped("sha256", texts) == [sha256(text.encode()).hexdigest() for text in texts]


def test_names_fold_together_exactly_when_they_do_on_the_server():
    letters = [chr(code) for code in range(sys.maxunicode) if category(chr(code)) not in ("Cn", "Cs", "Co")]
    names = sorted({*letters, *map(fold, letters), *map(str.upper, letters), "ΟΔΟΣ", "οδος", "οδοσ"})

    def groups(folded):
        alike = defaultdict(set)
        for name, key in zip(names, folded, strict=True):
            alike[key].add(name)
        return set(map(frozenset, alike.values()))

    assert groups(mapped("fold", names)) == groups(map(fold, names))


def test_every_presets_id(connect):
    player = connect(JavaScript)
    for name in presets.NAMES:
        player.create(rule_set_id=name, rounds=2)
        assert player.seat("moves") == presets.preset(name).rosters[0].names


def test_the_packed_package_installs_and_its_types_fit_it(server, tmp_path):
    (packed,) = json.loads(succeed("npm", "pack", "--json", WEB, cwd=tmp_path))
    assert {file["path"] for file in packed["files"]} == {"package.json", "rpsls.d.ts", "rpsls.js"}
    assert packed["version"] == version("rpsls")
    succeed("npm", "install", "--offline", "--no-audit", "--prefix", tmp_path, packed["filename"], cwd=tmp_path)
    usage = Path(__file__).with_name("usage.mts").read_text().replace("http://127.0.0.1:8000", server.url)
    (tmp_path / "usage.mts").write_text(usage)
    tsc = ["npx", "--yes", "--package", TYPESCRIPT, "tsc", "--strict", "--module", "nodenext", "--target", "es2022"]
    succeed(*tsc, "usage.mts", cwd=tmp_path)
    succeed("node", "usage.mjs", cwd=tmp_path)
