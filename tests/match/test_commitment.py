import json
from pathlib import Path

import pytest

from rpsls.match.commitment import commitment_to

VECTORS = json.loads((Path(__file__).parents[2] / "openapi/commitments.json").read_bytes())["cases"]


@pytest.mark.parametrize("case", VECTORS, ids=lambda case: f"{case['round']}{case['seat']}")
def test_published_vectors(case):
    parts = (case[name] for name in ("id", "rule_set_id", "round", "seat", "salt", "move"))
    assert commitment_to(*parts) == case["commitment"]
