"""The API's request bodies, as keyword arguments."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, Required, TypedDict

from rpsls.match.hosting import MatchEvent, NoShow
from rpsls.match.occupants import Opponent
from rpsls.match.terms import Sides
from rpsls.rules.document import RuleSet
from rpsls.tournament.stages import Format, RankBy


class RulesBody(TypedDict, total=False):
    rule_set_id: str | None
    rule_set: Mapping[str, Any] | RuleSet | None


class _RulesAndTerms(RulesBody, total=False):
    best_of: int | None
    turn_seconds: int | None
    start_seconds: int | None
    max_rounds: int | None
    rounds: int | None
    first_to: float | None
    sides: Sides | None


class _Hosted(_RulesAndTerms, total=False):
    no_show: NoShow | None
    rematch: bool | None
    notify: Sequence[MatchEvent] | None
    webhook: str | None


class PlayerBody(TypedDict):
    player: str
    name: NotRequired[str | None]


class MatchBody(_RulesAndTerms, total=False):
    name: str | None
    pool: str | None
    opponent: Opponent | None
    opponent_moves: Sequence[str] | None


class HostedMatchBody(_Hosted, total=False):
    a: Required[PlayerBody]
    b: PlayerBody | None
    opponent: Opponent | None
    opponent_moves: Sequence[str] | None
    metadata: Mapping[str, str] | None


class QueueBody(_Hosted, total=False):
    name: str | None
    rating: float | None
    rating_range: float | None
    stay_seconds: int | None
    after: str | None


class TournamentBody(_Hosted, total=False):
    format: Required[Format]
    name: str | None
    players: Sequence[PlayerBody] | None
    stages: int | None
    rank_by: RankBy | None
    metadata: Mapping[str, str] | None
