"""Reading a draft: what it says of each pair of moves, and every mistake that counting can find."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from rpsls.problems import Problem
from rpsls.rules.document import (
    MAX_MOVES,
    MIN_MOVES,
    PLAIN_VERB,
    UNIT,
    Margins,
    Move,
    MoveDraft,
    Pair,
    Rule,
    RuleDraft,
    RuleSet,
    RuleSetDraft,
    Side,
    SideDraft,
    decimal,
    margin_of,
)
from rpsls.rules.findings import Finding, Findings
from rpsls.rules.game import SymmetricGame, TwoSidedGame, TwoSidedRuleSet
from rpsls.rules.names import Roster, fold
from rpsls.text import counted


class TooManyMoves(Problem):
    """The rule set has more moves than the limit."""

    status = 422
    code = "too-many-moves"


class InvalidRuleSet(Problem):
    """The rule set does not decide every pair of moves exactly once."""

    status = 422
    code = "invalid-rule-set"

    def __init__(self, detail: str, field: str | None = None, findings: Sequence[Finding] = ()) -> None:
        super().__init__(detail, field)
        self.findings = findings


class Origins(Struct, frozen=True):
    """Where in a file each entry of a draft's lists, such as `rules`, stood, and what its reader found wrong."""

    places: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    findings: Sequence[Finding] = ()

    def locate(self, part: str, index: int) -> str | None:
        return self.places[part][index] if part in self.places else f"{part}[{index}]"


class _Reviewed(Struct, frozen=True):
    rule_set: RuleSet
    findings: list[Finding]

    @property
    def valid(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    def _require_valid(self) -> None:
        if errors := sum(finding.count for finding in self.findings if finding.severity == "error"):
            first = self.findings[0]
            place = f", at {first.location}" if first.location else ""
            detail = f"The rule set has {counted(errors, 'error')}. The first{place}: {first.message}"
            raise InvalidRuleSet(detail, findings=self.findings)


class Review(_Reviewed, frozen=True):
    """A draft of one chart as it was understood. A pair that is missing or contradicted is undecided, with margin 0."""

    margins: Margins
    verbs: Mapping[Pair, str]
    undecided: frozenset[Pair]

    @property
    def balanced(self) -> bool:
        return self.valid and not any(map(sum, self.margins))

    def game(self) -> SymmetricGame:
        self._require_valid()
        return SymmetricGame(self.rule_set)

    def symmetric(self, purpose: str, field: str | None = None) -> "Review":
        return self


class TwoSidedReview(_Reviewed, frozen=True):
    """A draft of two sides as it was understood."""

    def game(self) -> TwoSidedGame:
        self._require_valid()
        return TwoSidedGame(self.rule_set)

    def symmetric(self, purpose: str, field: str | None = None) -> Review:
        raise TwoSidedRuleSet.refusing(purpose, field)


AnyReview = Review | TwoSidedReview


def review(draft: RuleSetDraft | RuleSet, origins: Origins | None = None) -> AnyReview:
    two_sided = draft.sides or draft.payoffs
    return review_sides(draft, origins) if two_sided else review_chart(draft, origins)


def review_sides(draft: RuleSetDraft | RuleSet, origins: Origins | None = None) -> TwoSidedReview:
    """For a draft that has `sides` or `payoffs`."""
    origins = origins or Origins()
    findings = Findings(origins.findings)
    of_one_chart = {"rules": draft.rules, "moves": draft.moves, "ties": draft.ties, "unlisted": draft.unlisted == "tie"}
    for part in filter(of_one_chart.get, of_one_chart):
        findings.error("rules-and-sides", f"A rule set with sides or payoffs cannot also have {part}", (), part)
    given: Sequence[SideDraft | Side] = draft.sides or ()
    sides = [
        Side(side.name.strip(), _enrol(side.moves, f"sides[{index}].moves", origins, findings).moves)
        for index, side in enumerate(given)
    ]
    if len(sides) != 2 or not all(side.moves for side in sides):
        findings.error("too-few-moves", "Payoffs need two sides, each with at least one move", (), "sides")
    else:
        if fold(sides[0].name) == fold(sides[1].name):
            findings.error("duplicate-side", f"Both sides are named {sides[0].name}", (), origins.locate("sides", 1))
        _check_shape(given, draft.payoffs or [], origins, findings)
    payoffs = [[margin_of(payoff) / UNIT for payoff in row] for row in draft.payoffs or ()]
    rule_set = replace(_headed(draft), sides=sides or None, payoffs=payoffs)
    return TwoSidedReview(rule_set, findings.in_order())


def _check_shape(
    sides: Sequence[SideDraft | Side], payoffs: list[list[float]], origins: Origins, findings: Findings
) -> None:
    first, second = sides
    rows, columns = counted(len(first.moves), "move"), counted(len(second.moves), "move")
    if len(payoffs) != len(first.moves):
        message = f"{first.name} has {rows}, but payoffs has {counted(len(payoffs), 'row')}"
        findings.error("payoffs-shape", message, (), "payoffs")
    for index, row in enumerate(payoffs):
        if len(row) != len(second.moves):
            message = f"{second.name} has {columns}, but this row has {counted(len(row), 'payoff')}"
            findings.error("payoffs-shape", message, (), origins.locate("payoffs", index))


def review_chart(draft: RuleSetDraft | RuleSet, origins: Origins | None = None) -> Review:
    """For a draft that has neither `sides` nor `payoffs`."""
    origins = origins or Origins()
    findings = Findings(origins.findings)
    roster = _enrol(draft.moves, "moves", origins, findings) if draft.moves else _gather(draft)
    if len(roster.moves) < MIN_MOVES:
        findings.error("too-few-moves", f"A game needs at least {MIN_MOVES} different moves", roster.names)

    table = _Table(roster, origins, findings)
    for claim in _claims(draft):
        table.enter(claim)
    table.close(unlisted_tie=draft.unlisted == "tie")
    _weigh(table, findings)

    rules, ties = table.spelled_out()
    rule_set = replace(_headed(draft), moves=roster.moves, rules=rules, ties=ties)
    verbs = {pair: claim.verb for pair, claim in table.claims.items() if claim.margin}
    return Review(rule_set, findings.in_order(), table.margins, verbs, frozenset(table.undecided))


def _headed(draft: RuleSetDraft | RuleSet) -> RuleSet:
    """The fields that both kinds of rule set have, and no moves yet."""
    out_of = draft.out_of and margin_of(draft.out_of) / UNIT
    return RuleSet(name=_trimmed(draft.name), credit=_trimmed(draft.credit), out_of=out_of, moves=[], rules=[])


def _trimmed(text: str | None) -> str | None:
    return text and text.strip()


def _enrol(moves: Iterable[str | MoveDraft | Move], part: str, origins: Origins, findings: Findings) -> Roster:
    """The moves that the draft lists in this part of it."""
    roster = Roster()
    for index, entry in enumerate(moves):
        given = Move(entry) if isinstance(entry, str) else entry
        move = Move(given.name.strip(), tuple(map(str.strip, given.aliases or ())), _trimmed(given.gesture))
        for name in (move.name, *move.aliases):
            if (holder := roster.get(name)) is not None:
                message = f'"{name}" already names the move {roster.names[holder]}'
                findings.error("duplicate-move", message, [roster.names[holder]], origins.locate(part, index))
        if roster.get(move.name) is None:
            roster.add(move)
    return roster


def _gather(draft: RuleSetDraft | RuleSet) -> Roster:
    """The moves that the draft mentions, each spelled as it first is."""
    roster = Roster()
    for name in dict.fromkeys(chain(*((rule.winner, rule.loser) for rule in draft.rules or ()), *draft.ties or ())):
        if roster.get(name) is None:
            roster.add(Move(name.strip()))
        if len(roster.moves) > MAX_MOVES:
            raise TooManyMoves(f"The rules name more than {MAX_MOVES} moves, which is the limit", "rules")
    return roster


class _Claim(NamedTuple):
    """What one rule or tie says."""

    first: str
    second: str
    margin: int
    verb: str
    part: str
    number: int

    def __str__(self) -> str:
        by = f" by {decimal(self.margin / UNIT)}" if self.margin not in (0, UNIT) else ""
        return f"{self.first} {self.verb} {self.second}{by}"


def _claims(draft: RuleSetDraft | RuleSet) -> Iterator[_Claim]:
    rules: Sequence[RuleDraft | Rule] = draft.rules or ()
    for index, rule in enumerate(rules):
        yield _Claim(rule.winner, rule.loser, margin_of(rule.weight), (rule.verb or PLAIN_VERB).strip(), "rules", index)
    for index, (first, second) in enumerate(draft.ties or ()):
        yield _Claim(first, second, 0, "ties with", "ties", index)


class _Table:
    """Every pair of moves, and what the claims entered so far say of it."""

    def __init__(self, roster: Roster, origins: Origins, findings: Findings) -> None:
        self.roster, self.origins, self.findings = roster, origins, findings
        self.margins = [[0] * len(roster.moves) for _ in roster.moves]
        self.claims: dict[Pair, _Claim] = {}
        self.undecided: set[Pair] = set()
        self._faulty: list[_Claim] = []
        self._unknown: set[str] = set()

    def enter(self, claim: _Claim) -> None:
        i, j = self._find(claim.first, claim), self._find(claim.second, claim)
        if i is None or j is None:
            self._faulty.append(claim)
        elif i == j:
            if claim.margin:
                name = self.roster.names[i]
                self.findings.error("self-win", f"{name} cannot beat itself", [name], self._locate(claim))
                self._faulty.append(claim)
        elif earlier := self.claims.get((i, j)) or self.claims.get((j, i)):
            self._enter_again(claim, earlier, i, j)
        else:
            self.claims[(i, j) if claim.margin or i < j else (j, i)] = claim
            self.margins[i][j], self.margins[j][i] = claim.margin, -claim.margin

    def close(self, *, unlisted_tie: bool) -> None:
        """Deal with the pairs that no claim has settled."""
        for i, j in self.undecided:
            self.margins[i][j] = self.margins[j][i] = 0
        for (i, first), (j, second) in combinations(enumerate(self.roster.names), 2):
            if (i, j) in self.claims or (j, i) in self.claims:
                continue
            if unlisted_tie:
                self.claims[i, j] = _Claim(first, second, 0, "ties with", "unlisted", 0)
            else:
                self.undecided.add((i, j))
                self.findings.error("missing-pair", f"Nothing decides {first} against {second}", [first, second])

    def spelled_out(self) -> tuple[list[Rule], list[list[str]]]:
        """The rules and ties in order, then the faulty ones as they were written."""
        names = self.roster.names
        entries = [(names[i], names[j], self.claims[i, j]) for i, j in sorted(self.claims)]
        entries += [(claim.first, claim.second, claim) for claim in self._faulty]
        rules = [Rule(a, b, claim.verb, claim.margin / UNIT) for a, b, claim in entries if claim.margin]
        return rules, [[a, b] for a, b, claim in entries if not claim.margin]

    def _enter_again(self, claim: _Claim, earlier: _Claim, i: int, j: int) -> None:
        names = self.roster.names[i], self.roster.names[j]
        there = f" ({place})" if (place := self._locate(earlier)) else ""
        if self.margins[i][j] == claim.margin:
            self.findings.warning("repeated-rule", f"{claim} repeats {earlier}{there}", names, self._locate(claim))
            return
        self._faulty.append(claim)
        if (pair := (min(i, j), max(i, j))) not in self.undecided:
            self.undecided.add(pair)
            self.findings.error("contradiction", f"{claim}, but {earlier}{there}", names, self._locate(claim))

    def _find(self, name: str, claim: _Claim) -> int | None:
        position = self.roster.get(name)
        if position is None and fold(name) not in self._unknown:
            self._unknown.add(fold(name))
            message = self.roster.explain_unknown(name) if self.findings.has_room("unknown-move") else ""
            self.findings.error("unknown-move", message, [name], self._locate(claim))
        return position

    def _locate(self, claim: _Claim) -> str | None:
        return self.origins.locate(claim.part, claim.number)


def _weigh(table: _Table, findings: Findings) -> None:
    """Warn of what keeps the game from being balanced."""
    names = table.roster.names
    margins = {claim.margin for claim in table.claims.values()}
    weighted = len(margins - {0}) > 1
    # A move with an undecided pair may yet come out even.
    unsettled = set(chain(*table.undecided))
    for position, (name, row) in enumerate(zip(names, table.margins, strict=True)):
        if sum(row) and position not in unsettled:
            wins, losses = [margin for margin in row if margin > 0], [-margin for margin in row if margin < 0]
            message = f"{name} beats {counted(len(wins), 'move')} and loses to {len(losses)}"
            if weighted:
                message += f", gaining {decimal(sum(wins) / UNIT)} and giving up {decimal(sum(losses) / UNIT)}"
            findings.warning("unbalanced-move", message, [name])
    if names and len(names) % 2 == 0 and not weighted and 0 not in margins:
        findings.warning("even-move-count", f"{len(names)} moves cannot be balanced without ties: add or drop one")
