"""The words with which designers say who wins. A side is 1 for a win, -1 for a loss and 0 for a tie."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rpsls.rules.names import fold
from rpsls.text import MAX_NAME, listed

WIN, TIE, LOSS = 1, 0, -1

_AGAINST = "(?:against|versus|vs|to|over|on)"
_IS = "(?:(?:is|are|gets?|will be|can be) )"
_WILL = "(?:(?:will|can|always|also) )"
_PARTICLE = "(?: (?:up|out|down|off|away|apart|over|on|through))"
_PHRASES = {
    TIE: rf"{_IS}?(?:ties?|tied|draws?|drawn|equals?|even|neutral)(?: with| {_AGAINST})?",
    LOSS: rf"{_WILL}?(?:loo?ses?|lost|losing(?= )|loss|losses|falls?|yields?|succumbs?|dies?)(?: {_AGAINST})?|fears?"
    r"|obeys?|(?:surrenders?|submits?) (?:to|before|under)"
    rf"|{_IS}?(?:weak|weaker|vulnerable|bad|inferior|not very effective)(?: than| {_AGAINST})?|weakness(?:es)?"
    rf"|{_IS}?(?:\w+ed|beaten|beat|eaten|cut|broken|burnt|bitten|blown|overcome){_PARTICLE}? by"
    rf"|{_IS}\w+(?: \w+)? by|predators?",
    WIN: rf"{_WILL}?(?:beats?|defeats?|trumps?|(?:wins?|winning(?= )|triumphs?|prevails?)(?: {_AGAINST})?)"
    rf"|{_IS}?(?:strong|stronger|good|superior|(?:super )?effective)(?: than| {_AGAINST})?|strengths?|prey",
}
# These say who wins, and are worth keeping as the rule's own verb.
_VIVID = (
    "blunts|breaks|burns|covers|crushes|cuts|decapitates|destroys|disproves|eats|kills|poisons|smashes|vaporizes|wraps"
)
_SIDES = {side: re.compile(phrases) for side, phrases in _PHRASES.items()}
_VERB = re.compile(_VIVID)

# Words near the rules which hint that they are told from the loser's side, without saying so for certain.
_HINT = re.compile(
    r"\b(?:weakness\w*|weak|loo?ses? (?:to|against)|losing|winning moves?|(?:beaten|defeated|countered) by"
    r"|taken(?! from)|beats (?:me|it)|counters|resist\w*|immun\w*|vulnerab\w*|^(?:loo?se|loss)\w*|wh(?:at|o) beats$"
    r"|to beat|(?:to|at) the winner|columns? (?:beats?|wins?)|for the column)\b"
)
# In `Attack → Defence ↓` the first word names the columns.
_ACROSS = re.compile(r"^(?:\w+ ?→|→ ?\w+)(?=.*[↓↴])")
_OVER_COLUMNS = re.compile(r"attack(?:er|ing)(?: \w+)?")
_BOTH_SIDES = re.compile(r"strong|strength|\b(?:beats?|wins?) .*\b(?:and|or|but) .*\bloo?se")
_USUAL_LEGEND = re.compile(r"(?<![-−–\w])[1W]\b[^,;.\d]*\b[Rr]ow(?: \w+)? (?:wins|beats)")
_OTHER_SIDE = re.compile(
    r"(?:defen[dcs]\w*|def|opp|opponents?|enem\w+|computer|cpu|target|losers?|columns?|them|p 2|player 2|counter)\b"
)

_OUTCOMES = {
    WIN: "w|win|wins|won|victory|you win|you won|first|player wins|p 1|player 1|player 1 wins|p 1 wins|row|row wins"
    "|+|>|✓|✔|✅",
    LOSS: "l|lose|loses|loose|loss|lost|defeat|you lose|you lost|second|computer wins|cpu wins|p 2|player 2"
    "|player 2 wins|p 2 wins|column|column wins|<|✗|✘|❌",
    TIE: "d|t|draw|draws|drawn|tie|ties|tied|even|equal|=|0",
}
_OUTCOME = {word: side for side, words in _OUTCOMES.items() for word in words.split("|")}

# What a key or a column holds, most telling word first.
_ROLES = {
    "name": "name|title|move|gesture|shape|choice|hand|weapon|element|sign|throw|character|type|item|option|label",
    "id": "id|key|code|slug|index|number|no",
    "winner": "winner|winners|victor|winning move|winner name|winning",
    "loser": "loser|losers|looser|losing move|loser name|losing",
    "verb": "verb|verbs|action|how|method|phrase|reason|message",
    "weight": "weight|margin|by",
    "result": "result|outcome|score|payoff|multiplier|effectiveness|damage|damage factor|factor|value|win rate",
}
ROLES = {role: words.split("|") for role, words in _ROLES.items()}

# What people put in a cell to say that there is nothing there.
NOTHING = frozenset(("", "-", "--", "---", "–", "—", ".", "/", "\\", "none", "nothing", "n/a", "na", "null"))


def plain(text: str) -> str:
    """`losesTo`, `LOSES_TO` and `Loses to:` are all `loses to`."""
    return _plain(text[: 4 * MAX_NAME])


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|To\b|By\b)|(?<=[^\W\d])(?=\d)", " ", text)
    return " ".join(re.findall(r"[^\W_]+", fold(spaced)))


def side_of(phrase: str) -> int | None:
    """Whether `A phrase B` is a win for A, if the phrase is a known one."""
    return _side_of(plain(phrase))


@lru_cache(maxsize=4096)
def _side_of(words: str) -> int | None:
    known = (side for side, pattern in _SIDES.items() if pattern.fullmatch(words))
    return next(known, WIN if _VERB.fullmatch(words) else None)


def side_of_key(key: str) -> int | None:
    """The same for a key or heading, which may be padded, as in `beats_ids`, `Beats 2` or `What it loses to`."""
    return side_of(re.sub(r"^(?:what |who )?it |(?: (?:\d+|ids?|list|map|table|moves|s))+$", "", plain(key)))


def hints_at_losses(text: str, *, names_rows: bool) -> bool:
    """A corner or key that names the rows gives a hint too, if it names the other side first."""
    words = plain(_ACROSS.sub("", text))
    if _HINT.search(words) and not (_BOTH_SIDES.search(words) or _USUAL_LEGEND.search(text[: 4 * MAX_NAME])):
        return True
    if names_rows:
        return bool(_OTHER_SIDE.match(words)) or side_of_key(text) == LOSS
    return bool(_OVER_COLUMNS.fullmatch(words))


def is_vivid(verb: str) -> bool:
    return bool(_VERB.fullmatch(plain(verb)))


def outcome_of(cell: str) -> int | None:
    """The side that a chart's cell gives its row."""
    return _OUTCOME.get(plain(cell) or cell.strip("\ufe0f"))


def loose(name: str) -> str:
    """A name without the emoji and odd spaces that a table may dress it in."""
    return _loose(name) if len(name) <= 4 * MAX_NAME else ""


@lru_cache(maxsize=4096)
def _loose(name: str) -> str:
    return " ".join(re.sub(r":\w+:|[^\w\x20-\x7e]|_", " ", fold(name)).split())


def quoted(text: str) -> str:
    """A file's own text, made short and safe for a message."""
    short = text if len(text) <= MAX_NAME else f"{text[:MAX_NAME]}…"
    return '"' + re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", short) + '"'


def some(texts: Iterable[str], last: str = "and", most: int = 8) -> str:
    """The first few of a file's texts, quoted."""
    distinct = list(dict.fromkeys(texts))
    rest = [f"{len(distinct) - most:,} more"] if len(distinct) > most else []
    return listed([*map(quoted, distinct[:most]), *rest], last)
