"""A client through many scenarios, side by side on one server."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from time import monotonic
from typing import Literal

from rpsls.conformance.audit import Secrets, Violation
from rpsls.conformance.command import Output
from rpsls.conformance.networks import Restarting
from rpsls.conformance.scenarios import Scenario
from rpsls.conformance.service import Service
from rpsls.conformance.trial import NotApplicable, Trial


@dataclass(frozen=True)
class Mark:
    """How the client did in one scenario."""

    scenario: str
    status: Literal["pass", "fail", "skip"]
    reason: str
    seconds: float
    output: Output


def conform(
    client: Sequence[str], scenarios: Sequence[Scenario], service: Service, seconds: float, jobs: int
) -> Generator[Mark, None, None]:
    """Marks come in the scenarios' order, but for a restart, which runs last and alone."""
    trials = {scenario.name: _trials(scenario, service) for scenario in scenarios}
    last = [scenario.name for scenario in scenarios if scenario.network is Restarting]
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for names in [name for name in trials if name not in last], last:
                for mark in [pool.submit(_mark, name, trials[name], client, seconds) for name in names]:
                    # Python can miss a signal that comes just as a wait begins, until that wait is over.
                    while not mark.done():
                        wait([mark], timeout=0.2)
                    yield mark.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for trial in (trial for runs in trials.values() for trial in runs):
                trial.interrupt()


def _trials(scenario: Scenario, service: Service) -> list[Trial]:
    secrets = Secrets()
    return [Trial(scenario, service, secrets) for _ in range(scenario.runs)]


def _mark(name: str, trials: list[Trial], client: Sequence[str], seconds: float) -> Mark:
    start = monotonic()
    for trial in trials:
        try:
            trial.run(client, seconds)
        except (Violation, NotApplicable) as reason:
            failed = isinstance(reason, Violation)
            return Mark(name, "fail" if failed else "skip", str(reason), monotonic() - start, trial.output)
    return Mark(name, "pass", "", monotonic() - start, trial.output)
