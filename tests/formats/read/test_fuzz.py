"""Damaged files give a reading, a refusal, or a question whose every reading can be had."""

from random import Random
from typing import get_args

import msgspec
import pytest

from rpsls.formats.read.options import Format
from rpsls.problems import Problem
from rpsls.rules.document import RuleSetDraft
from tests.formats.read.files import EVERY, RESULTS, reading
from tests.sizes import size

SCRAPS = [
    *"\n\t ,;|:\"'\\{}[]()<>#*&-=.%_/0129é\x1b\u2028",
    *(
        "->",
        "- ",
        ": ",
        "|---|\n",
        " and ",
        " by 0",
        " by 2",
        "null",
        "[]",
        "{}",
        '""',
        "1e99",
        "-0",
        "&a ",
        "*a",
        "<<",
    ),
    *("beats", "winner", "loser", "name", "id", "rules", "moves", "ties", "Rock", "win", "\\ud800", "&#0;", "x" * 70),
]
CHOICES = {
    "format": get_args(Format),
    "direction": ("beats", "loses-to"),
    "scale": ("margin", "score", "multiplier", "record"),
    "columns": ("move=Move,opponent=Beats", "winner=loser,loser=winner", "move=a,opponent=b,wins=wins"),
    "codes": ("1=lose,0=draw", "W=2,L=0.5"),
    "key": ("beats", "name"),
    "unlisted": ("tie",),
    "sides": (True, False),
}

TWO_SIDES = [
    "Kicker \\ Keeper: row's score out of 100,Left,Right\nLeft,58,95\nRight,93,70",
    "Attacker \\ Defender,Guard,Break,Hop\nPress,0,24,-16\nGrab,12,0,-3",
    "server,receiver,result\nWide,Wide,1\nWide,Tee,0\nTee,Wide,1\nTee,Tee,1\nTee,Tee,0",
    '{"out_of": 10, "sides": [{"name": "A", "moves": ["x"]}, {"name": "B", "moves": ["x", "y"]}], "payoffs": [[1,-2]]}',
]


def damaged(text, random):
    for _ in range(random.randint(1, 4)):
        start = random.randrange(len(text) + 1)
        end = start + random.choice((0, 0, 1, 4, 12, 60))
        source = random.randrange(len(text) + 1)
        text = text[:start] + random.choice((random.choice(SCRAPS), "", text[source : source + 20])) + text[end:]
    return text


@pytest.mark.parametrize("rounds", [15, pytest.param(size(100, thorough=1000), marks=pytest.mark.slow)])
def test_damaged_files_are_read_or_refused(rounds):
    random = Random(rounds)
    for text in [
        damaged(text, random) for text in (*EVERY.values(), *RESULTS.values(), *TWO_SIDES) for _ in range(rounds)
    ]:
        options = {name: random.choice(values) for name, values in CHOICES.items() if random.random() < 0.15}
        try:
            result = reading(text, **options)
        except Problem as problem:
            assert problem.status == 422, text  # noqa: PT017
            for offer in getattr(problem, "readings", ()):
                assert reading(text, **offer.options).offer.example == offer.example, text
            continue
        except Exception as error:
            raise AssertionError((text, options)) from error
        # Whatever was read must be something that a request could have sent.
        if len(result.review.rule_set.moves) > 1 or result.review.valid:
            msgspec.json.decode(msgspec.json.encode(result.review.rule_set), type=RuleSetDraft)
