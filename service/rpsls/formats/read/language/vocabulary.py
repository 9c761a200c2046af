"""Looking words up in `vocabulary.toml`. A side is 1 for a win, -1 for a loss and 0 for a tie."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

from rpsls.formats.read.options import FIGURES
from rpsls.rules.names import fold
from rpsls.text import MAX_NAME

WIN, TIE, LOSS = 1, 0, -1
# What people put in a cell to say that there is nothing there.
NOTHING = frozenset(
    ("", "-", "--", "---", "–", "—", ".", "/", "\\", "none", "(none)", "nothing", "n/a", "na", "nan", "null")
)

_GROUPS = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
WORDS: dict[str, str] = {kind: words.replace("\n", "|") for group in _GROUPS.values() for kind, words in group.items()}

VERSUS = re.compile(r"(?i)[ _-]vs\.?[ _-]")

_LONGEST = 4 * MAX_NAME
# In `Attack → Defence ↓` the first word names the columns.
_ACROSS = re.compile(r"^(?:\w+ ?→|→ ?\w+)(?=.*[↓↴])")
# `DECKA` and `winsb` have no change of case to show where the seat starts.
_BEFORE_SEAT = re.compile(rf"\b({WORDS['piece']}|{WORDS['points']}|wins|losses|player|team)(?=[ab]\b)")
_USUAL_LEGEND = re.compile(r"(?<![-−–\w])[1W]\b[^,;.\d]*\b[Rr]ow(?: \w+)? (?:wins|beats)")


def plain(text: str) -> str:
    """`losesTo`, `LOSES_TO` and `Loses to:` are all `loses to`."""
    return _plain(text[:_LONGEST])


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|[AB]\b|To\b|By\b)|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", text)
    return _BEFORE_SEAT.sub(r"\1 ", " ".join(re.findall(r"[^\W_]+", fold(spaced))))


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """A name without the emoji and odd spaces that a table may dress it in."""
    return " ".join(re.sub(r":\w+:|[^\w\x20-\x7e]|_", " ", fold(name)).split()) if len(name) <= _LONGEST else ""


@cache
def _pattern(kind: str, edge: str = "") -> re.Pattern[str]:
    return re.compile(f"{edge}(?:{WORDS[kind]}){edge}")


@lru_cache(maxsize=4096)
def says(text: str, *kinds: str) -> bool:
    """Whether the whole text is a word of one of these kinds."""
    words = plain(text) or text.strip("\ufe0f")
    return any(_pattern(kind).fullmatch(words) for kind in kinds)


@lru_cache(maxsize=4096)
def has(text: str, kind: str) -> bool:
    """Whether a word of this kind is anywhere in the text."""
    return bool(_pattern(kind, r"\b").search(plain(text)))


def heading_for(kind: str, headings: Iterable[str]) -> str | None:
    """The heading that most plainly holds this kind of thing."""
    spellings = {plain(heading): heading for heading in headings}
    return next((spellings[word] for word in WORDS[kind].split("|") if word in spellings), None)


def words_of(heading: str, *left_out: str) -> set[str]:
    return {word for word in plain(heading).split() if not says(word, *left_out)}


def figure_of(heading: str) -> str | None:
    """What a column of numbers counts."""
    words = plain(heading.replace("%", " rate "))
    figure = next((figure for figure in FIGURES if has(words, figure)), None)
    return None if figure != "rate" and re.search("rate|pct|percent", words) else figure


def side_of(phrase: str) -> int | None:
    """Whether `A phrase B` is a win for A, if the phrase is a known one."""
    return _side(plain(phrase), ("tie", "loss", "win", "vivid"))


def side_of_key(key: str) -> int | None:
    """The same for a key or heading, which may be padded, as in `beats_ids`, `Beats 2` or `What it loses to`."""
    return side_of(re.sub(r"^(?:what |who )?it |(?: (?:\d+|ids?|list|map|table|moves|s))+$", "", plain(key)))


def outcome_of(cell: str) -> int | None:
    """The side that a chart's cell gives its row."""
    return _side(cell[:_LONGEST], ("drawn", "lost", "won"))


@lru_cache(maxsize=4096)
def _side(text: str, kinds: tuple[str, ...]) -> int | None:
    return next((side for kind, side in zip(kinds, (TIE, LOSS, WIN, WIN), strict=False) if says(text, kind)), None)


def phrase_of(move: str, phrase: str, opponent: str) -> tuple[int | None, str | None]:
    """The side and verb in `crushes`, `is covered by`, `Paper covers Rock` or `Paper wins`."""
    if not phrase:
        return None, None
    words = phrase.rstrip(".!").split()
    for first, second, sign in ((move, opponent, 1), (opponent, move, -1)):
        head, tail = len(first.split()), len(second.split())
        if loose(first) and loose(" ".join(words[:head])) == loose(first):
            ends = loose(" ".join(words[-tail:])) == loose(second)
            verb = " ".join(words[head : -tail if ends else None])
            side = side_of(verb) if verb else WIN
            if side is not None or ends:
                return sign * (WIN if side is None else side), verb if ends and side in (None, WIN) else None
    if (side := outcome_of(phrase)) is not None:
        return side, None
    if len(words) > (tail := len(opponent.split())) and fold(" ".join(words[-tail:])) == fold(opponent):
        phrase = " ".join(words[:-tail])
    side = side_of(phrase)
    return side, phrase if side in (None, WIN) else None


def hints_at_losses(text: str, *, names_rows: bool) -> bool:
    """A corner or key that names the rows gives a hint too, if it names the other side first."""
    text = text[:_LONGEST]
    words = _ACROSS.sub("", text)
    if has(words, "losing_hint") and not (has(words, "both_sides") or _USUAL_LEGEND.search(text)):
        return True
    if names_rows:
        return has(words, "other_side") or side_of_key(text) == LOSS
    return bool(re.fullmatch(r"attack(?:er|ing)(?: \w+)?", plain(words)))
