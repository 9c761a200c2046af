"""Checking a transcript that somebody sends."""

from rpsls.match.transcript import ClaimedTranscript
from rpsls.match.verification import Verdict, verify
from rpsls.services import costs
from rpsls.services.access import Caller
from rpsls.services.work import Work


class Verifier:
    def __init__(self, work: Work) -> None:
        self._work = work

    async def verify(self, transcript: ClaimedTranscript, caller: Caller) -> Verdict:
        return await self._work.run(caller, costs.verification(transcript), verify, transcript)
