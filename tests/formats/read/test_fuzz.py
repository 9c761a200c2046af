"""Damaged files give a reading or a refusal, and random games come back as they were written."""

import json
from itertools import combinations
from random import Random
from typing import get_args

import msgspec
import pytest

from rpsls.formats.read.options import Format
from rpsls.problems import Problem
from rpsls.rules.document import RuleSetDraft
from tests.formats.read.files import EVERY, RESULTS, reading, said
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
}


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
    for text in [damaged(text, random) for text in (*EVERY.values(), *RESULTS.values()) for _ in range(rounds)]:
        options = {name: random.choice(values) for name, values in CHOICES.items() if random.random() < 0.15}
        try:
            result = reading(text, **options)
        except Problem as problem:
            assert problem.status == 422, text  # noqa: PT017
            continue
        except Exception as error:
            raise AssertionError((text, options)) from error
        # Whatever was read must be something that a request could have sent.
        if len(result.review.rule_set.moves) > 1:
            msgspec.json.decode(msgspec.json.encode(result.review.rule_set), type=RuleSetDraft)


NAMES = ["Ant", "Bee", "Big Cat", "Cat", "Dog", "Élan", "Sea Lion", "Sea", "Yak", "龍"]


def spellings(moves, wins, random):
    """One game in many files. The columns of charts are shuffled."""
    columns = random.sample(moves, len(moves))
    beats = {a: [b for b in columns if (a, b) in wins] for a in moves}
    loses = {a: [b for b in columns if (b, a) in wins] for a in moves}
    for win, lose, draw in (("W", "L", "D"), ("1", "-1", "0"), ("1", "0", ""), ("5.5", "4.5", "5")):
        rows = [[a, *(draw if a == b else win if (a, b) in wins else lose for b in columns)] for a in moves]
        yield "\n".join(map(random.choice(",;\t").join, [["", *columns], *rows]))
    yield "loser,winner\n" + "".join(f"{b},{a}\n" for a, b in wins)
    yield json.dumps(beats)
    yield json.dumps({"moves": [{"name": a, "beatenBy": loses[a]} for a in moves]})
    yield "".join(f"{a}: {{{', '.join(f'{b}: zaps' for b in beats[a])}}}\n" for a in moves)
    yield "|Move|Loses to|\n|-|-|\n" + "".join(f"|{a}|{' and '.join(loses[a])}|\n" for a in moves)
    yield "".join(random.choice((f"{a} beats {b}.\n", f"{b} is beaten by {a}.\n")) for a, b in wins)
    yield "".join(f"- {a} defeats {', '.join(beats[a])}\n" for a in moves if beats[a])
    yield (
        "digraph {" + "".join(f'"{a}" -> {{{" ".join(map(json.dumps, beats[a]))}}}\n' for a in moves if beats[a]) + "}"
    )


@pytest.mark.parametrize("seed", range(40))
def test_random_games_are_never_misread(seed):
    random = Random(seed)
    moves = random.sample(NAMES, random.randint(3, 8))
    wins = [tuple(random.sample(pair, 2)) for pair in combinations(moves, 2)]
    for text in spellings(moves, wins, random):
        text = text.replace("\\u00c9", "É").replace("\\u9f8d", "龍")
        assert said(text) == {f"{a}>{b}".lower() for a, b in wins}, text
