"""Single resolves beside FastAPI, and a batch beside single resolves and both beside the last release."""

import json
import re
import subprocess
from random import Random
from statistics import median

from tests.benchmarks.rig import Service, fastapi, scratch
from tests.releases import LAST, installed, this_tree

TURNS = 9
ROUND = {"a": "spock", "b": "paper"}
MOVES = ["rock", "paper", "scissors", "lizard", "spock"]
BATCH = {"rounds": [Random(seed).choices(MOVES, k=2) for seed in range(10_000)]}


def requests_a_second(url, body, folder, connections=32):
    script = folder / "post.lua"
    script.write_text(
        f'wrk.method="POST" wrk.headers["Content-Type"]="application/json" wrk.body=[=[{json.dumps(body)}]=]'
    )
    report = subprocess.check_output(["wrk", "-t1", f"-c{connections}", "-d3s", "-s", script, url], text=True)
    assert "Non-2xx" not in report, report
    return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])


def batched_rounds_a_second(server, folder):
    return requests_a_second(f"{server.url}/v1/resolve/batch", BATCH, folder, connections=4) * len(BATCH["rounds"])


def main():
    with (
        scratch() as folder,
        Service(folder / "ours", this_tree(folder).rpsls) as ours,
        Service(folder / LAST, installed().rpsls) as old,
        fastapi(folder / "peer") as peer,
    ):
        replies = [ours.api.post(f"{server.url}/v1/resolve", json=ROUND).json() for server in (ours, peer)]
        assert replies[0] == replies[1]
        runs = [
            (
                requests_a_second(f"{ours.url}/v1/resolve", ROUND, folder),
                requests_a_second(f"{old.url}/v1/resolve", ROUND, folder),
                requests_a_second(f"{peer.url}/v1/resolve", ROUND, folder),
                batched_rounds_a_second(ours, folder),
                batched_rounds_a_second(old, folder),
            )
            for _ in range(TURNS)
        ]
    single, single_before, rival, batched, batched_before = zip(*runs, strict=True)
    print(f"resolve: {median(single):,.0f}/s: {ratio(single, rival):.2f}x FastAPI (target 1.7x)")
    print(f"resolve: {ratio(single, single_before):.2f}x release {LAST}")
    print(f"batch: {median(batched):,.0f} rounds/s: {ratio(batched, single):.0f}x single resolves (target 100x)")
    print(f"batch: {ratio(batched, batched_before):.2f}x release {LAST}")


def ratio(rates, others):
    return median(rate / other for rate, other in zip(rates, others, strict=True))


if __name__ == "__main__":
    main()
