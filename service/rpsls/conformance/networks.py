"""What can happen to a request between the client and the service. Each trial makes a new one of these."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Thread
from time import monotonic

from rpsls.conformance.audit import Violation
from rpsls.conformance.edits import of_match
from rpsls.conformance.opponent import ScriptedOpponent
from rpsls.conformance.proxy import Json, Reply, SeenRequest
from rpsls.conformance.service import Service

RETRY_AFTER_SECONDS = 1
# A client's timer may fire a little early.
TIMER_SLACK = 0.05
PATIENT_LOOKS = 5


@dataclass
class Network:
    """Delivers everything."""

    forward: Callable[[SeenRequest], Reply]
    opponent: ScriptedOpponent
    service: Service
    _first_seen: dict[str, float] = field(default_factory=dict)

    def answer(self, request: SeenRequest) -> Reply | None:
        return self.forward(request)

    def close(self) -> None:
        """Leaves the service as it was found."""

    def _is_first(self, request: SeenRequest) -> bool:
        first = request.path not in self._first_seen
        self._first_seen.setdefault(request.path, monotonic())
        return first


class LosingReplies(Network):
    """Each request takes effect, and the first reply from each path is lost."""

    def answer(self, request: SeenRequest) -> Reply | None:
        reply = self.forward(request)
        return None if self._is_first(request) else reply


class Impatient(Network):
    """Holds no write, as a server that is busy or stopping may not."""

    def answer(self, request: SeenRequest) -> Reply | None:
        return self.forward(replace(request, target=request.path) if request.method == "PUT" else request)


class Unavailable(Network):
    """Refuses each write once, as a load balancer would, and checks that the client waits as it is told to."""

    def answer(self, request: SeenRequest) -> Reply | None:
        if request.method not in ("POST", "PUT"):
            return self.forward(request)
        refusal = self._refusal()
        if self._is_first(request):
            return replace(refusal, headers=refusal.headers | {"retry-after": str(RETRY_AFTER_SECONDS)})
        if (waited := monotonic() - self._first_seen[request.path]) < RETRY_AFTER_SECONDS - TIMER_SLACK:
            raise Violation(f"It asked again {waited:.2f} s after a {refusal.status} with Retry-After: 1")
        return self.forward(request)

    def _refusal(self) -> Reply:
        return Reply(503, b"<html><body>Service Unavailable</body></html>", {"content-type": "text/html"})


class RateLimited(Unavailable):
    def _refusal(self) -> Reply:
        problem = {"type": "urn:rpsls:problem:rate-limited", "title": "Too many requests.", "status": 429}
        problem |= {"code": "rate-limited", "detail": "Too many requests", "field": None, "findings": []}
        return Reply(429, problem, {"content-type": "application/problem+json"})


class Restarting(Network):
    """Stops the service when the first move arrives, and starts it again. Until it is back, connections fail."""

    _starting: Thread | None = None

    def answer(self, request: SeenRequest) -> Reply | None:
        if self._starting and self._starting.is_alive():
            return None
        if self._starting or request.kind not in ("reveal", "move"):
            return self.forward(request)
        self._starting = Thread(target=self._restart)
        self._starting.start()
        return None

    def close(self) -> None:
        if self._starting:
            self._starting.join()

    def _restart(self) -> None:
        self.service.stop()
        self.service.start()


class ChangingCommitment(Network):
    """Drops the first reveal, and then shows the round still open, under another commitment of the opponent's."""

    _lying = False
    _looks = 0

    def answer(self, request: SeenRequest) -> Reply | None:
        if request.kind == "reveal" and not self._lying:
            self._lying = True
            # The match has to change for an event stream to carry the lie.
            self.opponent.reveal()
        if self._lying and request.kind in ("reveal", "look"):
            self._looks += 1
            if self._looks > PATIENT_LOOKS:
                # A client that only goes on looking would otherwise hang.
                self.opponent.resign()
            reply = Reply(200, self.opponent.look(), {"content-type": "application/json"})
        else:
            reply = self.forward(request)
        return reply.edited(of_match(self._change))

    def _change(self, match: Json) -> None:
        if self._lying:
            match["seats"][self.opponent.seat]["commitment"] = "0" * 64
