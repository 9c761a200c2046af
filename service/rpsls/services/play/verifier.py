"""Checking a transcript that somebody sends."""

from msgspec.structs import replace

from rpsls.match.receipt import NO_KEYS
from rpsls.match.transcript import ClaimedTranscript
from rpsls.match.verification import Verdict, verify
from rpsls.rules.findings import Finding
from rpsls.services.play.receipts import Receipts
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.work import Work
from rpsls.store.errors import StoreUnavailable

UNCHECKED = Finding("receipt-unchecked", "warning", "The server cannot read its keys just now", location="receipt")


class Verifier:
    def __init__(self, work: Work, receipts: Receipts) -> None:
        self._work, self._receipts = work, receipts

    async def verify(self, transcript: ClaimedTranscript, caller: Caller) -> Verdict:
        try:
            keys, warnings = await self._receipts.public_keys() if transcript.receipt else NO_KEYS, []
        except StoreUnavailable:
            # The rest of the check needs no stored data, so it goes on without Redis.
            keys, warnings = NO_KEYS, [UNCHECKED]
        verdict = await self._work.run(caller, costs.verification(transcript), verify, transcript, keys)
        return replace(verdict, findings=[*verdict.findings, *warnings])
