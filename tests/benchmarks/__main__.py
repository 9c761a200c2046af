"""Runs the benchmarks that are named, or else all of them, each in a process of its own."""

import os
import platform
import subprocess
import sys

NAMES = [
    "resolving",
    "matches",
    "scaling",
    "hosting",
    "stats",
    "erasure",
    "tournaments",
    "latency",
    "equilibrium",
    "two_sides",
    "estimates",
    "intervals",
    "verdicts",
    "repairs",
    "reading",
    "logs",
    "bots",
]

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark is named {', '.join(unknown)}. There are: {', '.join(NAMES)}")
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
