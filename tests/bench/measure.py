"""Running wrk, the floors and whole commands."""
import contextlib
import json
import os
import pathlib
import re
import statistics
import subprocess
import tempfile
import time

from support.program import BINARY

HERE = pathlib.Path(__file__).parent
BUILD = pathlib.Path(BINARY).parent
THREADS = min(len(os.sched_getaffinity(0)), 8)  # the daemon's default


def answered(daemon):
    """How many requests the daemon has answered with 200."""
    daemon.api.close()
    text = daemon.api.get("/metrics", check=False).body.decode()
    return sum(map(int, re.findall(r'^splitpin_requests_total\{.*status="200"\} (\d+)$', text, re.MULTILINE)))


def wrk(port, requests, connections=1, seconds=1):
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(" ".join(request) + "\n" for request in requests)
        file.flush()
        output = subprocess.run(["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", HERE / "requests.lua",
                                 f"http://127.0.0.1:{port}", "--", file.name], check=True, capture_output=True).stdout
    figures = json.loads(output.splitlines()[-1])
    assert figures["count"] > 0 and figures["errors"] == 0, figures
    return figures


def load(daemon, requests, **options):
    """wrk refuses only a status from 400 up; the daemon's own count shows that each reply was a 200."""
    before = answered(daemon)
    figures = wrk(daemon.port, requests, **options)
    assert answered(daemon) - before >= figures["count"]
    return figures


@contextlib.contextmanager
def floor(daemon, requests, node=False):
    """The port of a server that answers anything with the bytes that `daemon` gives to the first request."""
    method, path, body = requests[0]
    daemon.api.close()
    with tempfile.NamedTemporaryFile() as file:
        file.write(daemon.api.request(method, path, body.encode() or None).body)
        file.flush()
        command = (["node", HERE / "node_floor.js", file.name] if node else
                   [BUILD / "bench-http_floor", file.name, str(THREADS)])
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                port = int(server.stdout.readline())
                wrk(port, requests, connections=32 if node else 1)  # lets Node's compiler warm up
                yield port
            finally:
                server.kill()


class Series(list):
    """One figure a round."""

    @property
    def median(self):
        return statistics.median(self)

    def over(self, other):
        """Round by round, since the machine's speed drifts."""
        return Series(ours / theirs for ours, theirs in zip(self, other))

    def ratio(self):
        return f"**{self.median:.2f}x** ({min(self):.2f} to {max(self):.2f})"


def interleave(rounds, *measures):
    """A series for each measure. They take turns, and the order is reversed every other round."""
    results = [Series() for _ in measures]
    for number in range(rounds):
        for measure, series in list(zip(measures, results))[::-1 if number % 2 else 1]:
            series.append(measure())
    return results


def seconds_of(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def peak_memory(command):
    """Resident bytes. GNU time measures them, as a child of Python would start with Python's own."""
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], check=True, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE)
    return 1024 * int(done.stderr.splitlines()[-1])


def row(work, ours, beside, result, target, is_met):
    print(f"| {work} | {ours} | {beside} | {result} | {target} | {'met' if is_met else '**missed**'} |", flush=True)
