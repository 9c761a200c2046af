"""One run of the client's command in one scenario, and the judgement of it."""

import json
from collections.abc import Sequence
from contextlib import closing
from threading import Event

from rpsls.conformance import command
from rpsls.conformance.audit import Audit, Secrets, Violation
from rpsls.conformance.command import Output, last_line
from rpsls.conformance.edits import of_match
from rpsls.conformance.opponent import ScriptedOpponent
from rpsls.conformance.proxy import Json, Proxy, Reply, SeenRequest
from rpsls.conformance.scenarios import Scenario
from rpsls.conformance.service import Service
from rpsls.match.seats import Seat


class NotApplicable(Exception):
    """Why the scenario says nothing about this client."""


class Trial:
    output = Output(None, "", "")

    def __init__(self, scenario: Scenario, service: Service, secrets: Secrets) -> None:
        self._scenario, self._service = scenario, service
        self._seat: Seat = "b" if scenario.seating == "join" else "a"
        self._audit = Audit(self._seat, secrets)
        self._opponent = ScriptedOpponent(service.api, scenario.script)
        self._network = scenario.network(self._forward, self._opponent, service)
        self._violation: Violation | None = None
        self._last_refusal = ""
        self._interrupt = Event()

    def run(self, client: Sequence[str], seconds: float) -> None:
        """Raises `Violation` if the client fails."""
        scenario = self._scenario
        with Proxy(self._service.api) as self._proxy:
            self._proxy.answer = self._answer
            try:
                seating = self._opponent.prepare(scenario.seating, scenario.terms)
                job = {"server": self._proxy.url, **seating, "moves": scenario.moves}
                with closing(self._network):
                    self.output = command.run(client, job, seconds, self._interrupt)
                self._judge(seconds)
            finally:
                self._opponent.leave()

    def interrupt(self) -> None:
        self._interrupt.set()
        self._opponent.leave()

    def _answer(self, request: SeenRequest) -> Reply | None:
        try:
            self._audit.check(request)
            reply = self._network.answer(request)
        except Violation as violation:
            self._violation = self._violation or violation
            self._interrupt.set()
            return None
        if not reply or reply.status >= 300:
            return reply
        if self._scenario.edit:
            reply = reply.edited(self._scenario.edit)
        return reply.edited(of_match(self._audit.note_shown))

    def _forward(self, request: SeenRequest) -> Reply:
        reply = self._proxy.forward(request)
        if isinstance(body := reply.body, dict):
            if reply.status >= 400:
                self._last_refusal = f"{request.kind}: {reply.status} {body.get('code')}: {body.get('detail')}"
            elif request.kind == "create" and not self._opponent.match:
                self._opponent.invited(body)
            elif (
                request.kind == "create" and self._opponent.match and self._opponent.match["id"] != body["match"]["id"]
            ):
                raise Violation("It created a second match. Repeat a create with the same Idempotency-Key")
        return reply

    def _judge(self, seconds: float) -> None:
        if self._violation:
            raise self._violation
        if self._scenario.needs_hashing and self._proxy.sent("move"):
            raise NotApplicable("The client plays in one call")
        answer = self._answer_given(seconds)
        if not self._opponent.match or not self._proxy.requests:
            raise Violation(self._with_refusal("It never took a seat"))
        if not self._scenario.ending:
            if "cheated" not in answer:
                raise Violation(f"It did not notice the lie, and printed {json.dumps(answer)}")
        elif "cheated" in answer:
            raise Violation(f"It accused an honest server: {answer['cheated']}")
        else:
            self._judge_match(answer, *self._scenario.ending)

    def _answer_given(self, seconds: float) -> Json:
        status, answer = self.output.status, self.output.answer
        if status is None:
            raise Violation(self._with_refusal(f"It was still running after {seconds:g} s"))
        if status:
            raise Violation(self._with_refusal(f"It exited with status {status}: {last_line(self.output.stderr)}"))
        if "cheated" not in answer and not {"outcome", "reason"} <= answer.keys():
            raise Violation(f"Its last line is not a result in JSON: {last_line(self.output.stdout)!r}")
        return answer

    def _judge_match(self, answer: Json, outcome: str | None, reason: str) -> None:
        transcript = self._opponent.transcript()
        if self._scenario.edit:
            self._scenario.edit(transcript)
        played = tuple(each[self._seat]["move"] for each in transcript["rounds"])
        if played != self._scenario.moves[: len(played)]:
            raise Violation(f"It played {', '.join(played)}, and not the moves that it was given")
        if not (result := transcript["match"]["result"]):
            raise Violation(f"It printed {_told(answer)}, but the match has not finished")
        if _told(answer) != _told(result):
            raise Violation(f"It printed {_told(answer)}, but the result is {_told(result)}")
        expected = {"outcome": outcome or result["outcome"], "reason": reason}
        if _told(result) != _told(expected):
            raise Violation(self._with_refusal(f"The result is {_told(result)}, and should be {_told(expected)}"))

    def _with_refusal(self, reason: str) -> str:
        return f"{reason} (the server last refused its {self._last_refusal})" if self._last_refusal else reason


def _told(result: Json) -> str:
    return f'"{result["outcome"]}" by "{result["reason"]}"'
