"""Single resolves beside FastAPI, and a batch beside single resolves."""

import json
import re
import subprocess
from random import Random
from statistics import median

from tests.benchmarks.rig import Service, fastapi, scratch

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


def main():
    with scratch() as folder, Service(folder / "ours") as ours, fastapi(folder / "peer") as peer:
        replies = [ours.api.post(f"{server.url}/v1/resolve", json=ROUND).json() for server in (ours, peer)]
        assert replies[0] == replies[1]
        runs = [
            (
                requests_a_second(f"{ours.url}/v1/resolve", ROUND, folder),
                requests_a_second(f"{peer.url}/v1/resolve", ROUND, folder),
                requests_a_second(f"{ours.url}/v1/resolve/batch", BATCH, folder, connections=4) * 10_000,
            )
            for _ in range(5)
        ]
    single, rival, batched = map(median, zip(*runs, strict=True))
    print(f"resolve: {single:,.0f}/s, FastAPI {rival:,.0f}/s: {median(a / b for a, b, _ in runs):.2f}x (target 1.7x)")
    print(f"batch: {batched:,.0f} rounds/s: {median(c / a for a, _, c in runs):.0f}x single resolves (target 100x)")


if __name__ == "__main__":
    main()
