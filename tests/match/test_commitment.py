import json
from importlib.resources import files

import pytest

from rpsls.match.commitment import commitment_to

VECTORS = json.loads(files("rpsls").joinpath("web/commitments.json").read_bytes())["cases"]


@pytest.mark.parametrize("case", VECTORS, ids=lambda case: f"{case['round']}{case['seat']}")
def test_published_vectors(case):
    parts = (case[name] for name in ("id", "rule_set_id", "round", "seat", "salt", "move"))
    assert commitment_to(*parts) == case["commitment"]
