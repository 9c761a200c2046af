"""Games whose names, verbs and weights are as awkward as the limits allow."""

from itertools import combinations

from hypothesis import strategies as st
from msgspec import ValidationError, convert

from rpsls.rules.document import UNIT, Move, RuleSetDraft, SideDraft, assemble
from rpsls.rules.game import SymmetricGame
from rpsls.rules.names import fold
from rpsls.rules.review import review
from rpsls.text import Name

# Each means something to one of the formats, or to a reader of it.
_WORDS = r"""
    Rock Paper win lose draw tie W L 0 1 -1 2.5 1e3 50% 6-4 yes no null ~ true a the and or by beats is with all none
    nothing Move Beats winner loser name rules moves ties total node edge graph digraph strict it but while Mr NA
    does gets plays versus unless has rocks Rocks - -- --- . ? x * # ## // /* */ -> => : ; , | \ " ' '' = + @ % & < >
    ( ) [ ] { } ` ! _
"""
AWKWARD = [
    *_WORDS.split(),
    *("=1+1", "'=1", "'tis", "+A1", "@SUM(A1)", "%1", "&amp;", "\\N", "\\n", "a\\", 'a"b', "a\\|b", "a: b", "a #b"),
    *("<script>alert(1)</script>", "]]>", "**bold**", "[a](b)", "Rock (by 2)", "by 2", "Salt and Pepper", "A, B"),
    *("ties with", "loses to", "is beaten by", "Dr. No", "two  spaces", "no\xa0break", "line\u2028break", "\ufeffmark"),
    *("石头", "مقص", "Ножницы", "🔥", "👩‍🚀", "e\u0301", "ß", "Ａ", "\u202eright", "W" * 64, "漢" * 64),
]


def is_name(text):
    try:
        return convert(text, Name) == text.strip() and bool(fold(text))
    except ValidationError:
        return False


_pieces = st.sampled_from(AWKWARD)
names = st.one_of(
    _pieces,
    st.builds(str.join, st.sampled_from(["", " "]), st.lists(_pieces, min_size=2, max_size=3)),
    st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=8),
    st.sampled_from(["Rock", "Paper", "Scissors", "Lizard", "Spock"]),
).filter(is_name)
verbs = names | st.sampled_from(["beats", "crushes", "fears", "loses", "blows out", "is", "draws", "equals"])
_margins = [
    st.sampled_from([UNIT, -UNIT]),
    st.sampled_from([UNIT, 0, -UNIT]),
    st.sampled_from([2 * UNIT, 0, -2 * UNIT]),
    st.sampled_from([0, 1, UNIT // 2, UNIT, -UNIT, 1000 * UNIT]) | st.integers(-1000 * UNIT, 1000 * UNIT),
]


@st.composite
def games(draw, max_moves=5):
    moves = draw(st.lists(names, min_size=2, max_size=max_moves, unique_by=fold))
    margin, margins, worded = draw(st.sampled_from(_margins)), [[0] * len(moves) for _ in moves], {}
    for i, j in combinations(range(len(moves)), 2):
        margins[i][j] = draw(margin)
        margins[j][i] = -margins[i][j]
        worded[i, j] = worded[j, i] = draw(verbs)
    return SymmetricGame(assemble([Move(name) for name in moves], margins, worded, name=draw(st.none() | names)))


def triangle(first, second="Paper", third="Scissors", verb="beats", name=None):
    """Each move beats the next."""
    margins = [[0, UNIT, -UNIT], [-UNIT, 0, UNIT], [UNIT, -UNIT, 0]]
    return SymmetricGame(assemble([Move(first), Move(second), Move(third)], margins, {(0, 1): verb}, name=name))


@st.composite
def two_sided_games(draw, max_moves=4):
    moves = st.lists(names, min_size=1, max_size=max_moves, unique_by=fold)
    sides = [SideDraft(name, draw(moves)) for name in draw(st.lists(names, min_size=2, max_size=2, unique_by=fold))]
    margin = draw(st.sampled_from(_margins))
    payoffs = [[draw(margin) / UNIT for _ in sides[1].moves] for _ in sides[0].moves]
    name, out_of = draw(st.none() | names), draw(st.sampled_from([None, 1000]))
    return review(RuleSetDraft(name=name, out_of=out_of, sides=sides, payoffs=payoffs)).game()
