"""Measures Splitpin beside its floors, and prints Markdown tables."""
import argparse
import os
import pathlib
import platform
import re
import tempfile

from bench import latency, scaling
from bench.measure import THREADS

PARTS = {part.__name__: part for part in (
    latency.drag, latency.throughput, latency.gestures, latency.crowded, latency.nagle, latency.query, scaling.scan,
    scaling.growth, scaling.stored, latency.memory, latency.solver)}


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="how often each pair is measured; default 9")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default all")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    processor = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    print(f"{len(os.sched_getaffinity(0))} cores of {processor[1] if processor else platform.machine()}; "
          f"{THREADS} HTTP threads; medians of {options.rounds} rounds\n")
    print("| Work | Splitpin | Beside | Result (range) | Target | |\n|---|---|---|---|---|---|")
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](pathlib.Path(folder), options.rounds)


main()
