"""Games with known answers. `payoffs[i][j]` is what move i gains against move j."""

import json
from pathlib import Path

from rpsls.rules.document import UNIT

CASES = {case["name"]: case for case in json.loads(Path(__file__).with_name("equilibria.json").read_text())}


def margins_of(case):
    return [[payoff * UNIT for payoff in row] for row in case["payoffs"]]
