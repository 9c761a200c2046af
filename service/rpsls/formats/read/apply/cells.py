"""The second step: each name in one spelling, and each cell as an outcome, a number or a record."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from rpsls.formats.read.language.numbers import DIGITS, is_result, most, number_of
from rpsls.formats.read.language.vocabulary import NOTHING, TIE, outcome_of, phrase_of, plain, says
from rpsls.formats.read.moves import Moves, Named, checked, first_mentions
from rpsls.formats.read.options import Options, Unreadable, quoted
from rpsls.formats.read.shapes import Matchup, Source
from rpsls.rules.findings import Finding
from rpsls.rules.names import fold, unlikeness

_PAYOFFS = re.compile(rf"\(?([-+−–]?{DIGITS}), ?([-+−–]?{DIGITS})\)?")
_SLASHED = re.compile(rf"^({DIGITS}) ?/ ?({DIGITS})$")
_SPLIT_POINT = re.compile(r"(?:1[/⁄]2|½) ?[-–:] ?(?:1[/⁄]2|½)")
_VERB_LIKE = re.compile(r"[^\W\d]\D")
CROSSES = ("x", "X", "×")


def moves_in(cells: Sequence[Matchup], *ends: int) -> list[Named]:
    """The names at these ends of the matchups, 0 for the move and 1 for its opponent, in order of mention."""
    mentions = dict[str, str]()
    for move, opponent, place, _, _, _, _, _ in cells:
        if move not in mentions and 0 in ends:
            mentions[move] = place
        if opponent not in mentions and 1 in ends:
            mentions[opponent] = place
    return first_mentions(Named(name, place) for name, place in mentions.items())


def spelled_alike(cells: Sequence[Matchup], source: Source) -> list[Matchup]:
    """With each name in its move's first spelling. A name that the file does not declare stays as it is."""
    mentioned = moves_in(cells, 0, 1)
    rows = Moves(source.moves)
    columns = Moves(source.second_moves) if source.second_moves else rows
    first = {fold(move.name): checked(move.name, move.place) for move in mentioned}
    ours = {name: rows.find(name) or first[fold(name)] for name in {cell.move for cell in cells}}
    theirs = {name: columns.find(name) or first[fold(name)] for name in {cell.opponent for cell in cells}}
    if all(name == found for names in (ours, theirs) for name, found in names.items()):
        return [*cells]
    return [Matchup(ours[move], theirs[opponent], *rest) for move, opponent, *rest in cells]  # type: ignore[arg-type]


def similar_names(names: Sequence[str], cells: Sequence[Matchup]) -> list[Finding]:
    """Those that differ only in punctuation or spaces, or by a slip of the keys in a name that comes once."""
    mentions = Counter(cell.move for cell in cells) + Counter(cell.opponent for cell in cells)
    letters = {name: plain(name).replace(" ", "") or name for name in names}

    def are_similar(first: str, second: str) -> bool:
        a, b = letters[first], letters[second]
        if min(mentions[first], mentions[second]) > 1 or a[0] != b[0] or not (a + b).isalpha():
            return a == b
        return sorted(a) == sorted(b) or unlikeness(a, b) <= 0.25

    message = "{} and {} are counted as two moves, but may be one"
    pairs = (pair for pair in combinations(names, 2) if are_similar(*pair))
    return [Finding("similar-names", "warning", message.format(*map(quoted, pair)), pair) for pair in pairs]


def codes_of(options: Options) -> dict[str, str]:
    """What cells mean, by their folded text."""
    given = re.findall(r"(.*?)=([^=,]*+)(?:,|$)", options.codes or "")
    if options.codes and not (given and all(is_result(meaning.strip()) for _, meaning in given)):
        raise Unreadable("Give codes as O=win,X=lose: each meaning is win, lose, draw or a number", "codes")
    return {fold(code): meaning.strip() for code, meaning in given}


def decoded(cells: Sequence[Matchup], options: Options) -> list[Matchup]:
    """A cell with nothing in it becomes blank, and one that cannot be made out stays as it is."""
    texts, codes = {cell.text for cell in cells}, codes_of(options)
    new = {text: code for text in texts if (code := codes.get(fold(text), codes.get(text.removesuffix(".0"))))}
    slashed = set(filter(_SLASHED.match, texts))
    if not new and slashed - {"1/2", "1/4"} and 2 * len(slashed) > len(texts - NOTHING - {"mirror"}):
        new = {text: _SLASHED.sub(r"\1-\2", text) for text in slashed}
    new = {text: "" for text in texts if text and fold(text) in NOTHING} | (new or _first_payoffs(texts))
    new = dict.fromkeys(filter(_SPLIT_POINT.fullmatch, texts), "0.5-0.5") | new
    # On the diagonal, a dash or a cross only fills the space.
    fillers = () if options.sides else (*CROSSES, *NOTHING)
    cells = [
        c._replace(text="" if c.move == c.opponent and c.text in fillers else new[c.text]) if c.text in new else c
        for c in cells
    ]
    texts = {new.get(text, text) for text in texts} - {""}
    # `Computer wins` is about a move, if one has that name.
    names = {fold(name) for name in {cell.move for cell in cells}}
    phrases = {text for text in texts if not is_result(text) or plain(text).rpartition(" wins")[0] in names}
    return _with_phrases_read(cells, phrases) if phrases else cells


def _first_payoffs(texts: set[str]) -> dict[str, str]:
    """Only a cell like `1,-1` or `(1, 0)` tells that `-1,1` is two payoffs, and not a number with a decimal comma."""
    pairs = {text: match for text in texts if "," in text and (match := _PAYOFFS.fullmatch(text))}
    if not any(re.search(r", ?[-−–]|, |^\(", text) for text in pairs):
        return {}
    if len({sum(number_of(payoff) or 0 for payoff in match.groups()) for match in pairs.values()}) > 1:
        raise Unreadable(f"Payoffs such as {quoted(min(pairs))} have no one total, so the game is not zero-sum")
    return {text: match[1] for text, match in pairs.items()}


def _with_phrases_read(cells: list[Matchup], phrases: set[str]) -> list[Matchup]:
    said = {(c.move, c.text, c.opponent) for c in cells if c.text in phrases}
    sides = {each: phrase_of(*each) for each in said}
    unknown = {
        (move, opponent) for (move, _, opponent), (side, _) in sides.items() if side is None and move != opponent
    }
    filled = (cell.text for cell in cells if cell.text and cell.move != cell.opponent and outcome_of(cell.text) != TIE)
    # Verbs stand on the winner's side alone. Unknown words on both sides of most pairs are a code.
    in_verbs = not most(text not in phrases for text in filled) and not most(pair[::-1] in unknown for pair in unknown)

    def read(cell: Matchup) -> Matchup:
        side, verb = sides[cell.move, cell.text, cell.opponent]
        if cell.move == cell.opponent and not says(cell.text, "win", "loss", "vivid"):
            return cell._replace(text="")
        return cell.decided(side, verb) if side is not None or (in_verbs and _VERB_LIKE.match(cell.text)) else cell

    return [read(cell) if cell.text in phrases else cell for cell in cells]


def unreadable(cell: Matchup, expected: str) -> Finding:
    message = f"{quoted(cell.text)}, for {cell.move} against {cell.opponent}, is not {expected}"
    return Finding("unreadable-cell", "error", message, cell.pair, cell.place)
