"""What matchups mean, whatever shape of file they came from: rules in words, rules in numbers, or games played."""

import re

from rpsls.formats.read.meaning.numbers import DIGITS, is_count, is_result, most, number_of
from rpsls.formats.read.meaning.results import filled, has_uneven_scores, is_log, read_counts, read_log, report_unread
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.scales import OWN_CORNER, read_numbers
from rpsls.formats.read.meaning.vocabulary import LOSS, NOTHING, TIE, WIN, has, outcome_of, phrase_of, plain, says
from rpsls.formats.read.options import Ambiguous, quoted, some
from rpsls.problems import Malformed
from rpsls.rules.names import fold

_PAYOFFS = re.compile(rf"\(?[-+−–]?{DIGITS}, ?[-−–]{DIGITS}\)?")
_SLASHED = re.compile(rf"^({DIGITS}) ?/ ?({DIGITS})$")
_VERB_LIKE = re.compile(r"[^\W\d]\D")
_WHOSE = "Each cell is taken to be the result of its row, or its outer key, against the other move."


def read_list(cells: list[Matchup], side: int | None, book: Rulebook, key: str = "", ask: str | None = None) -> None:
    """To be listed is itself a win, a loss or a tie. With no side, the words beside each or the caller say which."""
    if side is None and any(c.text for c in cells) and (book.options.codes or most(is_result(c.text) for c in cells)):
        read_chart(cells, book, key)
        return
    sides = [phrase_of(cell.move, cell.text, cell.opponent) for cell in cells]
    if side is None:
        spoken = bool(cells) and not key and all(said is not None for said, _ in sides)
        side = WIN if spoken else book.direction("Each move is taken to beat those after it.", question=ask)
    if not any(cell.text for cell in cells) and is_log(cells, book, either_order=True):
        read_log(book.named(cell._replace(text="win") for cell in cells), side, book)
        return
    own_verb = key if says(key, "vivid") else None
    for cell, (said, verb) in zip(cells, sides, strict=True):
        if (number := number_of(cell.text)) is None:
            # Under a key, `draws` or `falls on` is only how a move wins. It takes plainer words to overrule the key.
            spoken = not key or has(cell.text, "exception")
            book.add(cell, said if spoken and said is not None else side, verb if cell.text else own_verb)
        elif number:
            book.add(cell, side, own_verb, float(number))
    does = {WIN: "beats", LOSS: "loses to", TIE: "ties with"}[side]
    clause = f"the moves that it {does}" + (f" under {quoted(key)}" if key else "")
    book.how = f"{book.how}, and {clause}" if book.how else f"each move with {clause}"


def read_chart(cells: list[Matchup], book: Rulebook, corner: str = "") -> None:
    """Each matchup's text says how it goes. `corner` is whatever the file says of the rows and columns."""
    if own := OWN_CORNER.fullmatch(corner):
        cells = [_with_verb(cell) if ": " in cell.text else cell for cell in cells]
    book.consider(corner, names_rows=True)
    book.direction_is_named |= bool(own) or has(corner, "attacker")
    side = WIN if own and not book.options.direction else book.direction(_WHOSE)
    cells = _decoded(book.named(cells), book)
    played = filled(cells)
    numbers, scale = [number_of(cell.text) for cell in played], book.options.scale
    if most(number is None and is_count(cell.text) for cell, number in zip(played, numbers, strict=True)):
        read_counts(cells, side, book)
    elif not book.moves.declared and is_log(cells, book):
        read_log(cells, side, book)
    elif scale == "record" or (not scale and has_uneven_scores(played)):
        book.assume("scale", "record", "The scorelines' totals differ, so they are taken to be wins and losses.")
        read_counts(cells, side, book)
    else:
        numeric = sum(map(bool, numbers)) > numbers.count(None)
        unit = read_numbers(cells, side, corner, book) if numeric else _read_words(cells, side, book)
        whose = "move's result against an opponent" if side == WIN else "opponent's result against the move"
        book.how = f"a chart of each {whose}, in {unit}"


def _with_verb(cell: Matchup) -> Matchup:
    text, _, verb = cell.text.partition(": ")
    return cell._replace(text=text, verb=verb)


def codes_of(book: Rulebook) -> dict[str, str]:
    """What the caller says that cells mean, by their folded text."""
    given = re.findall(r"(.*?)=([^=,]*+)(?:,|$)", book.options.codes or "")
    if book.options.codes and not (given and all(is_result(meaning.strip()) for _, meaning in given)):
        raise Malformed("Give codes as O=win,X=lose: each meaning is win, lose, draw or a number", "codes")
    return {fold(code): meaning.strip() for code, meaning in given}


def _decoded(cells: list[Matchup], book: Rulebook) -> list[Matchup]:
    """With the caller's codes, payoff pairs and slashed scores put in the usual way."""
    book.offer("codes", texts := dict.fromkeys(cell.text for cell in cells))
    codes, slashed = codes_of(book), set(filter(_SLASHED.match, texts))
    if new := {text: code for text in texts if (code := codes.get(fold(text), codes.get(text.removesuffix(".0"))))}:
        book.used.add("codes")
    # Only a cell like `1,-1` tells that `-1,1` is two payoffs, and not a number with a decimal comma.
    elif any(map(_PAYOFFS.fullmatch, texts)):
        new = {text: text.lstrip("(").partition(",")[0] for text in texts}
    elif slashed - {"1/2", "1/4"} and most(cell.text in slashed for cell in filled(cells)):
        new = {text: _SLASHED.sub(r"\1-\2", text) for text in slashed}
    return [cell._replace(text=new[cell.text]) if cell.text in new else cell for cell in cells]


def _read_words(cells: list[Matchup], side: int, book: Rulebook) -> str:
    played = filled(cells)
    # `Computer wins` is about a move, if one has that name.
    texts = {text for text in {cell.text for cell in cells} if not book.moves.find(plain(text).rpartition(" wins")[0])}
    outcomes = {text: outcome for text in texts if (outcome := outcome_of(text)) is not None}
    # A dash is a loss beside plus signs. A cross is one beside any sign for a win, and alone it marks the wins.
    marks = dict.fromkeys("xX×", LOSS if WIN in outcomes.values() else WIN)
    marks |= dict.fromkeys("-−–", LOSS) if "+" in outcomes else {}
    if cross := next((cell.text for cell in played if marks.get(cell.text) == WIN), None):
        book.assume("codes", f"{cross}=win", f'"{cross}" is taken to mark a win.')
    # In a chart of attacks some moves hit themselves hard, and most cells are blank.
    selves = [cell.text for cell in cells if cell.move == cell.opponent and outcomes.get(cell.text)]
    if len(selves) > 1 and len(played) < sum(not cell.text for cell in cells) and not book.options.codes:
        detail = f"{len(selves)} moves have {some(selves, 'or')} against themselves, as in a chart of attacks."
        advice = f"Set codes to what {some(cell.text for cell in played)} mean, as A=2,B=0.5."
        raise Ambiguous(f"{detail} {advice}", "codes", book.choices)
    decided = [outcomes.get(cell.text, marks.get(cell.text)) for cell in played]
    in_verbs, unknown = not most(outcome is not None for outcome in decided if outcome != TIE), {}
    for cell in cells:
        decides = outcomes.get(cell.text) or (in_verbs and says(cell.text, "win", "loss", "vivid"))
        if cell.move == cell.opponent and not decides:
            continue
        if (outcome := outcomes.get(cell.text, marks.get(cell.text))) is not None:
            book.add(cell, outcome * side)
        elif fold(cell.text) not in NOTHING:
            said, verb = phrase_of(cell.move, cell.text, cell.opponent)
            if said is None:
                unknown[cell.pair] = cell
            if said is not None or (in_verbs and _VERB_LIKE.match(cell.text)):
                book.add(cell, side if said is None else said, verb)
    if not any(decided) and not unknown:
        book.assumed.pop("direction", None)  # Each cell says by itself who wins.
    # Verbs stand on the winner's side alone. Unknown words on both sides of most pairs are a code.
    coded = not in_verbs or most((b, a) in unknown for a, b in unknown)
    unread = [cell for cell in unknown.values() if coded or not _VERB_LIKE.match(cell.text)]
    report_unread(unread, len(played), "win, lose or draw", book)
    return "words"
