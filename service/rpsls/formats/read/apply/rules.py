"""Matchups as rules: one chart that both players share, or a table of payoffs between two sides."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache
from itertools import product
from math import comb

from msgspec import Struct
from msgspec.structs import replace

from rpsls.balance.results import Tally
from rpsls.balance.scores import scoreline
from rpsls.formats.read.apply.cells import moves_in, similar_names, unreadable
from rpsls.formats.read.apply.matchups import Matchups, Unused
from rpsls.formats.read.apply.scales import USUAL_TOTALS, WORDS, Scale, scale_of, values_of
from rpsls.formats.read.language.numbers import number_of
from rpsls.formats.read.moves import Moves, checked, fits
from rpsls.formats.read.options import Options, Unreadable, quoted, some
from rpsls.formats.read.shapes import Matchup, Source
from rpsls.formats.read.syntax.parts import limit
from rpsls.rules.document import MAX_PAIRS, MAX_WEIGHT, UNIT, Pair, RuleDraft, RuleSetDraft, SideDraft, decimal
from rpsls.rules.findings import Finding
from rpsls.rules.names import fold
from rpsls.rules.review import AnyReview, Origins, Review, review_chart, review_sides


class Applied(Struct, frozen=True):
    """What a reading gives. Games that were played have a `tally`, and bare win rates `rates`."""

    review: AnyReview
    how: str
    example: str
    tally: Tally | None = None
    rates: Mapping[Pair, float] | None = None
    multipliers: list[list[float]] | None = None
    unused: Sequence[Unused] = ()
    notes: Sequence[str] = ()


class _Statement(Struct, gc=False):
    """A win for `first`, or a tie."""

    first: str
    second: str
    tie: bool
    verb: str | None
    weight: float | None
    place: str

    def __str__(self) -> str:
        by = f" by {decimal(self.weight)}" if self.weight not in (None, 1) else ""
        return f"{self.first} {'ties with' if self.tie else 'beats'} {self.second}{by} ({self.place})"


def sign_of(options: Options) -> int:
    return -1 if options.direction == "loses-to" else 1


def names_of_sides(source: Source, found: Matchups) -> tuple[str, str]:
    first, second = found.side_names or ("", "")
    return source.side_names or (
        (first, second) if fits(first) and fits(second) and fold(first) != fold(second) else ("Row", "Column")
    )


def one_chart(source: Source, found: Matchups, options: Options) -> Applied:
    cells, sign = found.cells, sign_of(options)
    scale = scale_of(cells, options.scale, source.out_of)
    moves = Moves(source.moves or moves_in(cells, 0, 1))
    names, values = (
        [*dict.fromkeys(move.name for move in moves.listed)],
        {} if scale is WORDS else values_of(cells, scale),
    )
    # Where full damage is written out, a gap is a gap. Elsewhere it is how full damage is shown.
    is_full = len(cells) == len(names) ** 2 and any(v == scale.neutral for (a, b), v in values.items() if a != b)
    statements, findings = _statements(
        cells, scale._replace(neutral=None) if is_full and scale.neutral else scale, sign, found
    )
    wins, ties = [s for s in statements if not s.tie], [s for s in statements if s.tie]
    total = float(scale.total) if scale.total in USUAL_TOTALS else None
    draft = RuleSetDraft(
        name=source.name,
        credit=source.credit,
        out_of=source.out_of or total,
        moves=[move.draft() for move in moves.listed],
        rules=[RuleDraft(said.first, said.second, said.verb, said.weight) for said in wins],
        ties=[[said.first, said.second] for said in ties],
        unlisted=options.unlisted or ("tie" if scale.neutral and not is_full else None),
    )
    places = {
        "moves": [m.place for m in moves.listed],
        "rules": [s.place for s in wins],
        "ties": [s.place for s in ties],
    }
    similar = [] if source.moves else similar_names(names, cells)
    seen = review_chart(draft, Origins(places, [*found.findings, *findings, *similar]))
    whose = "move's result against an opponent" if sign > 0 else "opponent's result against the move"
    how = found.how if scale is WORDS and found.how else f"a chart of each {whose}, in {scale.meaning}"
    applied = Applied(seen, how, _example(wins or ties, draft.out_of, scale, values, sign))
    # A misspelt name leaves pairs undecided, which shows it up unless they are taken as ties.
    if similar and draft.unlisted == "tie":
        applied = replace(applied, unused=[Unused("unlisted", similar[0].message)])
    diagonal = {a: value for (a, b), value in values.items() if a == b}
    if not scale.signed and not scale.is_even(diagonal.values()):
        uneven = some(name for name, value in diagonal.items() if not scale.is_even([value])) or "The moves"
        applied = replace(applied, unused=[Unused("sides", f"On the diagonal, {uneven} should be even")])
    at = {move.name: position for position, move in enumerate(seen.rule_set.moves)}
    if scale.total and draft.out_of:
        rate_of = {value: float(1 + sign * scale.payoff(value) / scale.total) / 2 for value in {*values.values()}}
        known = (((at[a], at[b]), rate_of[v]) for (a, b), v in values.items() if a != b and a in at and b in at)
        rates = {pair: rate for pair, rate in known if 0 <= rate <= 1}
        both = {pair for pair in values if pair[::-1] in values}
        clashes = (finding.code == "contradiction" and tuple(finding.moves) in both for finding in seen.findings)
        why = (". The two cells do not add up" * is_clash for is_clash in clashes)
        explained = [replace(f, message=f.message + more) for f, more in zip(seen.findings, why, strict=True)]
        return replace(applied, review=replace(seen, findings=explained), rates=rates or None)
    if scale.neutral and seen.valid:
        chart = [[float(values.get((a, b)[::sign], scale.neutral)) for b in at] for a in at]  # type: ignore[arg-type]
        return replace(applied, multipliers=chart)
    _refuse_nonsense(seen, how, len(statements))
    return applied


def _example(
    statements: Sequence[_Statement],
    out_of: float | None,
    scale: Scale,
    values: Mapping[tuple[str, str], Decimal],
    sign: int,
) -> str:
    """The first rule in the file's own unit, so that its designer can tell whether it is right."""
    if not statements:
        return ""
    said = statements[0]
    rule = f"{said.first} beats {said.second}"
    if said.weight and scale.neutral:
        a, b = (said.first, said.second)[::sign]
        dealt, taken = (decimal(float(values.get(pair, scale.neutral))) for pair in ((a, b), (b, a)))
        return f"{rule}, attacking for {dealt} against {taken} ({said.place})"
    if said.weight and out_of and said.weight < out_of:
        return f"{rule} {scoreline(round(said.weight * UNIT), out_of)} ({said.place})"
    return str(said)


def _statements(
    cells: Sequence[Matchup], scale: Scale, sign: int, found: Matchups
) -> tuple[list[_Statement], list[Finding]]:
    """To hear from the opponent what a move has said is no repetition."""
    statements, findings, unanswered = [], [], dict[tuple[str, str, int], _Statement]()
    opposites = {} if scale.signed else values_of(cells, scale)

    @cache
    def margin_of(text: str, opposite: Decimal | None, stated: bool) -> float | None:
        value = (own := WORDS if stated else scale).value(text)
        margin = None if value is None else own.margin(value, opposite)
        return None if margin is None else round(float(margin), 6) * (1 if stated else sign)

    for cell in cells:
        move, other, place, text, _, verb, _, stated = cell
        margin = margin_of(text, opposites.get((other, move)), stated)
        if margin is None and text and move != other and scale.value(text) is None:
            findings.append(unreadable(cell, scale.expected))
        if margin is None or (move == other and not (margin and (stated or scale.signed))):
            continue
        side, is_word = (margin > 0) - (margin < 0), stated or scale is WORDS
        amount = _weight(cell, None if is_word else abs(margin)) if side and (cell.weight or not is_word) else None
        verb = verb and checked(verb, place, "verb")
        echo = unanswered.pop((other, move, -side), None)
        if echo and (amount is None or echo.weight in (None, amount)):
            echo.verb, echo.weight = echo.verb or verb or None, echo.weight or amount
        else:
            first, second = (other, move) if side < 0 else (move, other)
            statements.append(said := _Statement(first, second, not side, verb or None, amount, place))
            unanswered[move, other, side] = said
    limit(len(statements), MAX_PAIRS, "rules")
    moves = {cell.move for cell in cells} if found.is_two_way else ()
    for (move, other, side), said in unanswered.items():
        if side and move != other and other in moves:
            message = f"{said.first} beats {said.second} in the lists of {move}, but not in those of {other}"
            findings.append(Finding("one-sided-rule", "warning", message, (said.first, said.second), said.place))
    return statements, findings


def _weight(cell: Matchup, weight: float | None) -> float | None:
    if weight is None and cell.weight:
        if (number := number_of(cell.weight)) is None:
            raise Unreadable(f"The weight {quoted(cell.weight)} at {cell.place} is not a number")
        weight = float(number)
    if weight is not None and not 1 / UNIT <= weight <= MAX_WEIGHT:
        raise Unreadable(f"The weight at {cell.place} is {weight:g}, and must be from 0.000001 to {MAX_WEIGHT}")
    return weight


def _refuse_nonsense(seen: Review, how: str, said: int) -> None:
    """A few mistakes are findings. A reading that is mostly mistakes has taken the file for what it is not."""
    pairs = comb(len(seen.rule_set.moves), 2)
    for code, most, mistake, option in (
        ("unknown-move", max(said / 2, 10), "names are not among its moves", "format"),
        ("duplicate-move", max(pairs**0.5, 10), "moves are listed twice", "columns"),
        ("contradiction", max(pairs / 2, 10), "pairs contradict themselves", "codes"),
        ("missing-pair", max(pairs * 0.8, 300) if said else pairs, "pairs are not decided", "unlisted"),
    ):
        found = [finding for finding in seen.findings if finding.code == code]
        if (count := sum(finding.count for finding in found)) > most:
            detail = f"Read as {how}, {count:,} {mistake}. The first: {found[0].message}. Set {option} to go on."
            raise Unreadable(detail, option)


def two_sides(source: Source, found: Matchups, options: Options) -> Applied:
    scale, sign = scale_of(found.cells, options.scale, source.out_of, sides=True), sign_of(options)
    rows = Moves(source.moves if source.second_moves else moves_in(found.cells, 0)).listed
    columns = Moves(source.second_moves or moves_in(found.cells, 1)).listed
    payoffs, findings = dict[tuple[str, str], tuple[float, str]](), [*found.findings]
    for cell in (cell for cell in found.cells if cell.text):
        own = WORDS if cell.stated else scale
        if (value := own.value(cell.text)) is None:
            findings.append(unreadable(cell, own.expected))
            continue
        gain = round(float(own.payoff(value)), 6) * (1 if cell.stated else sign)
        gain = gain and (1 if gain > 0 else -1) * (_weight(cell, None if own is WORDS else abs(gain)) or 1)
        if (earlier := payoffs.setdefault(cell.pair, (gain, cell.place)))[0] != gain:
            message = (
                f"{cell.move} gains {decimal(gain)} against {cell.opponent}, but {decimal(earlier[0])} ({earlier[1]})"
            )
            findings.append(Finding("contradiction", "error", message, cell.pair, cell.place))
    if options.unlisted != "tie":
        missing = (pair for row, column in product(rows, columns) if (pair := (row.name, column.name)) not in payoffs)
        findings += [Finding("missing-pair", "error", f"Nothing decides {a} against {b}", (a, b)) for a, b in missing]
    first, second = names_of_sides(source, found)
    draft = RuleSetDraft(
        name=source.name,
        credit=source.credit,
        out_of=source.out_of or (float(scale.total) if scale.total in USUAL_TOTALS else None),
        sides=[SideDraft(first, [m.draft() for m in rows]), SideDraft(second, [m.draft() for m in columns])],
        payoffs=[[payoffs.get((row.name, column.name), (0, ""))[0] for column in columns] for row in rows],
    )
    places = {f"sides[{side}].moves": [move.place for move in moves] for side, moves in enumerate((rows, columns))}
    example = ""
    if shown := min(payoffs, key=lambda pair: not payoffs[pair][0], default=None):
        gain, place = payoffs[shown]
        result = f"scores {decimal((gain + draft.out_of) / 2)}" if draft.out_of else f"gains {decimal(gain)}"
        example = f"{first}'s {shown[0]} {result} against {second}'s {shown[1]} ({place})"
    how = f"a game of two sides, {first} and {second}, in {scale.meaning.partition(',')[0]}"
    return Applied(review_sides(draft, Origins(places, findings)), how, example)
