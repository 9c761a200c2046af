"""Getting a seat, and all that needs none."""

from collections.abc import Mapping
from secrets import token_hex
from time import monotonic
from types import SimpleNamespace
from typing import Any, Unpack

from msgspec import ValidationError, convert, json

from rpsls.client.core.bodies import RulesBody
from rpsls.client.core.checks import check_round, check_seating
from rpsls.client.core.connection import ApiRequest, Connection, KnownRuleSet, bearer, route
from rpsls.client.core.effects import Steps, Stream
from rpsls.client.core.retry import follow, poll
from rpsls.client.core.saved import FORMAT, Agreement, Application, Saved, Ticket
from rpsls.client.core.seat import Save, SeatCore, find_rematch
from rpsls.client.errors import ClientError, insist, unverified
from rpsls.match.receipt import NO_KEYS, BadReceipt, Claims, PublicKeys, Receipt, UnknownKey, signed_claims
from rpsls.match.replies import Seated
from rpsls.match.rounds import Round
from rpsls.match.transcript import Transcript
from rpsls.match.view import MatchView
from rpsls.rules.document import RuleSet
from rpsls.rules.game import Resolution
from rpsls.rules.group import GroupResolution
from rpsls.tournament.view import Entry, TournamentSeat, TournamentView

# A key that the server withdraws is trusted for at most this much longer.
KEYS_KEPT_SECONDS = 300


def new_key() -> str:
    """128 random bits, fit for a host's key or an idempotency key."""
    return token_hex(16)


class ClientCore:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._keys, self._keys_expire = NO_KEYS, 0.0

    # Seats.

    def apply(self, match_id: str | None, body: Mapping[str, object], save: Save | None) -> Steps[SeatCore]:
        """Create a match, or with `match_id` join one."""
        application = Application(new_key(), match_id, json.decode(json.encode(body)))
        return SeatCore.open(self.connection, Saved(FORMAT, self.connection.url, application, None, []), save)

    def seat(self, match_id: str, token: str, save: Save | None) -> Steps[SeatCore]:
        request = ApiRequest("GET", route("/v1/matches/{}/seat", match_id), headers=bearer(token))
        seated = yield from self.connection.call(Seated, request)
        check_seating({"id": match_id}, seated.match)
        ticket = Ticket(seated.seat, token, None, Agreement.of(seated.match), shared=True)
        return (yield from SeatCore.given(self.connection, ticket, seated.match, save))

    def resume(self, document: Mapping[str, Any], save: Save | None) -> Steps[SeatCore]:
        saved = Saved.read(document)
        saved.server = self.connection.url
        return SeatCore.open(self.connection, saved, save)

    # Matches.

    def match(self, match_id: str) -> Steps[MatchView]:
        """The match now, unchecked."""
        return self.connection.call(MatchView, ApiRequest("GET", route("/v1/matches/{}", match_id)))

    def watch(self, match_id: str) -> Stream[MatchView]:
        """The match now and as it changes, unchecked. It may skip versions, reconnects, and ends with the match."""
        return follow(self.connection.looking(MatchView, route("/v1/matches/{}", match_id)))

    def transcript(self, match_id: str) -> Steps[Transcript]:
        """The match with its rules and every finished round, unchecked. `rpsls.verify` checks one."""
        return self.connection.call(Transcript, ApiRequest("GET", route("/v1/matches/{}/transcript", match_id)))

    def find_rematch(self, match_id: str, *, wait: float = 0) -> Steps[MatchView | None]:
        """The rematch that a seat has offered, or None if there is none after `wait` seconds."""
        return find_rematch(self.connection, ApiRequest("GET", route("/v1/matches/{}/rematch", match_id)), wait)

    def verify_round(self, match: MatchView, played: Round | None = None) -> Steps[bool]:
        """Whether a round (by default the last) opens its commitments and follows the match's rules."""
        game = yield from self.connection.game(match.rule_set_id)
        if not (played := played or match.last_round):
            return False
        try:
            check_round(Agreement.of(match), game, played)
        except ClientError:
            return False
        return True

    # Rule sets, and rounds outside a match.

    def rule_set(self, rule_set_id: str) -> Steps[RuleSet]:
        """A preset or a stored rule set, checked against its id."""
        return (yield from self.connection.game(rule_set_id)).rule_set

    def store_rule_set(self, rule_set: Mapping[str, Any] | RuleSet) -> Steps[KnownRuleSet]:
        """Store a rule set for good. The reply's `id` works as a `rule_set_id`."""
        return self.connection.call(KnownRuleSet, ApiRequest("POST", "/v1/rule-sets", rule_set))

    def validate(self, /, rule_set: Mapping[str, Any] | RuleSet | None = None, **body: Any) -> Steps[Any]:
        """The report on a rule set, however wrong it is. Its fields are attributes, as in `report.moves[0].name`."""
        request = ApiRequest("POST", "/v1/validate", {"rule_set": rule_set, **body})
        return _with_attributes((yield from self.connection.call(dict[str, Any], request)))

    def resolve(self, a: str, b: str, **rules: Unpack[RulesBody]) -> Steps[Resolution]:
        """Decide one round. In a game of two sides, `a` is a move of the first."""
        return self.connection.call(Resolution, ApiRequest("POST", "/v1/resolve", {"a": a, "b": b, **rules}))

    def resolve_group(self, throws: Mapping[str, str], **rules: Unpack[RulesBody]) -> Steps[GroupResolution]:
        """Decide a throw of 2 to 1,000 players, given each one's move."""
        return self.connection.call(
            GroupResolution, ApiRequest("POST", "/v1/resolve/group", {"throws": throws, **rules})
        )

    # Receipts.

    def receipt(self, match_id: str) -> Steps[str]:
        """A finished match's signed result."""
        request = ApiRequest("GET", route("/v1/matches/{}/receipt", match_id))
        return (yield from self.connection.call(Receipt, request)).receipt

    def verify_receipt(
        self, receipt: str, *, audience: str | None = None, keys: Mapping[str, Any] | None = None
    ) -> Steps[Claims]:
        """A receipt's claims, if it is for `audience` and signed by one of `keys`, a JWKS. By default, the server's."""
        receipt = receipt.strip()
        try:
            if keys is None:
                claims = yield from self._claims_by_server(receipt)
            else:
                claims = signed_claims(receipt, convert(keys, PublicKeys))
        except BadReceipt as error:
            raise unverified(str(error)) from error
        except ValidationError as error:
            raise ClientError("malformed", f"`keys` is not a JSON Web Key Set: {error}", "keys") from None
        insist(audience in (None, claims.aud), f"The receipt is for {claims.aud}, and not for {audience}")
        return claims

    def _claims_by_server(self, receipt: str) -> Steps[Claims]:
        try:
            return signed_claims(receipt, self._keys if monotonic() < self._keys_expire else NO_KEYS)
        except UnknownKey:
            self._keys = yield from self.connection.call(PublicKeys, ApiRequest("GET", "/.well-known/jwks.json"))
            self._keys_expire = monotonic() + KEYS_KEPT_SECONDS
            return signed_claims(receipt, self._keys)

    # Tournaments, for their players and spectators.

    def tournament(self, tournament_id: str) -> Steps[TournamentView]:
        """The tournament now."""
        return self.connection.call(TournamentView, ApiRequest("GET", route("/v1/tournaments/{}", tournament_id)))

    def watch_tournament(self, tournament_id: str) -> Stream[TournamentView]:
        """The tournament now and as it changes, until it is over."""
        return follow(self.connection.looking(TournamentView, route("/v1/tournaments/{}", tournament_id)))

    def join_tournament(
        self, tournament_id: str, invite: str, *, name: str | None = None, key: str | None = None
    ) -> Steps[Entry]:
        """Take a place in a tournament. The same idempotency `key` gives the same place."""
        path, headers = route("/v1/tournaments/{}/join", tournament_id), {"Idempotency-Key": key or new_key()}
        return self.connection.call(Entry, ApiRequest("POST", path, {"invite": invite, "name": name}, headers))

    def tournament_seat(self, tournament_id: str, token: str, *, wait: float = 0) -> Steps[TournamentSeat]:
        """A player's unfinished match, if any, which `seat` opens. A `wait` ends early if they will have no more."""
        path = route("/v1/tournaments/{}/seat", tournament_id)

        def ask(seconds: int) -> Steps[TournamentSeat]:
            return self.connection.call(TournamentSeat, ApiRequest("GET", path, headers=bearer(token), wait=seconds))

        return poll(ask, lambda found: found.match or found.done, wait)

    def withdraw(self, tournament_id: str, token: str) -> Steps[TournamentView]:
        """Leave a tournament, and resign any match under way in it."""
        path = route("/v1/tournaments/{}/withdraw", tournament_id)
        return self.connection.call(TournamentView, ApiRequest("POST", path, headers=bearer(token)))


def _with_attributes(value: object) -> object:
    """The report's types are the analysis's own, which a client is installed without."""
    if isinstance(value, dict):
        return SimpleNamespace(**{name: _with_attributes(item) for name, item in value.items()})
    return list(map(_with_attributes, value)) if isinstance(value, list) else value
