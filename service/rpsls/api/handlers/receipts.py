"""Signed results, and the keys that check them."""

from litestar import Router, get
from litestar.di import NamedDependency

from rpsls.api.handlers.matches import MatchId
from rpsls.api.handlers.problems import READING_MATCH
from rpsls.api.http.request import Request
from rpsls.match.receipt import PublicKeys, Receipt
from rpsls.match.refusals import WrongPhase
from rpsls.problems import Busy
from rpsls.services.play.receipts import Receipts
from rpsls.store.errors import StoreUnavailable


@get("/v1/matches/{id:str}/receipt", problems=[*READING_MATCH, WrongPhase, Busy])
async def get_receipt(match_id: MatchId, request: Request, receipts: NamedDependency[Receipts]) -> Receipt:
    """Read a finished match's receipt.

    Anybody can be a host, so a host must check that the receipt's `aud` is its own id.
    """
    return await receipts.get(match_id, request.caller)


@get("/.well-known/jwks.json", problems=[StoreUnavailable])
async def get_public_keys(receipts: NamedDependency[Receipts]) -> PublicKeys:
    """Read the keys that check receipts."""
    return await receipts.public_keys()


router = Router("/", tags=["matches"], route_handlers=[get_receipt, get_public_keys])
