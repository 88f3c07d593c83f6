"""Requests against a running daemon, beside their floors."""
import contextlib
import io
import itertools
import json
import multiprocessing
import subprocess
import tarfile
import tempfile
import time

from bench import workloads
from bench.measure import BUILD, Series, floor, interleave, load, row, seconds_of, wrk
from bench.unity_project import generate
from support.client import Client
from support.daemon import Daemon
from support.wire import connect, head, read_reply


def beside_floor(daemon, requests, rounds, work, target):
    with floor(daemon, requests) as port:
        ours, least = interleave(rounds, lambda: load(daemon, requests)["p50"], lambda: wrk(port, requests)["p50"])
    ratio = ours.over(least)
    row(work, f"{ours.median:.0f} µs", f"fixed bytes, {least.median:.0f} µs", ratio.ratio(), f"at most {target}x",
        ratio.median <= target)


def drag(folder, rounds):
    with Daemon(folder / "db") as daemon:
        requests = workloads.ik_drag().store(daemon.api)
        size = len(daemon.api.post(requests[0][1], requests[0][2].encode()).body)
        beside_floor(daemon, requests, rounds, f"IK drag, p50 ({len(requests[0][2])} bytes in, {size:,} out)", 1.5)


def query(folder, rounds):
    with Daemon(folder / "db") as daemon:
        beside_floor(daemon, workloads.landing_queries(daemon.api), rounds, "`last-moving-frame`, 63 keys, p50", 1.3)


def throughput(folder, rounds):
    with Daemon(folder / "db") as daemon:
        requests = workloads.ik_drag().store(daemon.api)
        with floor(daemon, requests, node=True) as port:
            ours, node = interleave(rounds, lambda: load(daemon, requests, connections=32)["rate"],
                                    lambda: wrk(port, requests, connections=32)["rate"])
    ratio = ours.over(node)
    row("IK drags at 32 connections", f"{ours.median:,.0f}/s", f"Node, fixed bytes, {node.median:,.0f}/s",
        ratio.ratio(), "at least 1.5x", ratio.median >= 1.5)


def gestures(folder, rounds):
    with Daemon(folder / "db") as daemon:
        works = (workloads.ik_drag(), workloads.trunk_drag(), workloads.bend_drag())
        lists = [each.store(daemon.api) for each in works]
        ik, *others = interleave(rounds, *[lambda each=each: load(daemon, each)["p50"] for each in lists])
    for work, series in zip(("Trunk drag over 4 pins, p50", "Bend of 16 links, p50"), others):
        ratio = series.over(ik)
        row(work, f"{series.median:.0f} µs", f"the IK drag, {ik.median:.0f} µs", ratio.ratio(), "at most 2x",
            ratio.median <= 2)


def keep_busy(port, chore, count):
    api = Client(port)
    for number in itertools.count():
        chore(api, number)
        count.value += 1


@contextlib.contextmanager
def busy_clients(port, chores):
    """Each chore is repeated in a process of its own. Gives their counts."""
    counts = [multiprocessing.Value("i", 0, lock=False) for _ in chores]
    clients = [multiprocessing.Process(target=keep_busy, args=(port, *pair)) for pair in zip(chores, counts)]
    for client in clients:
        client.start()
    try:
        yield counts
        assert all(client.is_alive() for client in clients)
    finally:
        for client in clients:
            client.kill()
            client.join()


def drags_amid_chores(database, upload, rounds, write_pause, work):
    def write(api, number):
        api.post("/v1/clips/giant-wave/keys", {"time": 0.5, "pose": {"Trunk": {"x": number / 1e6}}}, check=False)
        time.sleep(write_pause)

    chores = [lambda api, number: api.post("/v1/imports", upload, project=f"p{number}", check=False),
              lambda api, _: api.get("/v1/clips/giant-walk/export", format="gif", check=False), write]
    with Daemon(database, "--demo") as daemon:
        requests = workloads.ik_drag().store(daemon.api)
        with floor(daemon, requests) as port, busy_clients(daemon.port, chores) as counts:
            start = time.monotonic()
            ours, least = interleave(rounds, lambda: load(daemon, requests, seconds=2)["p99"] / 1000,
                                     lambda: wrk(port, requests, seconds=2)["p99"] / 1000)
            imports, gifs, writes = (count.value / (time.monotonic() - start) for count in counts)
    row(f"{work}: {imports:.1f} imports, {gifs:.1f} GIFs and {writes:,.0f} writes a second",
        f"{ours.median:.2f} ms", f"fixed bytes meanwhile, {least.median:.2f} ms",
        f"**{ours.median:.2f} ms** ({min(ours):.2f} to {max(ours):.2f})", "under 4 ms", ours.median < 4)


def crowded(folder, rounds):
    """The last row leaves the disk out, to tell the daemon's own delays from the machine's."""
    generate(folder / "project", 100, 1000)
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(folder / "project", ".")
    upload = packed.getvalue()
    drags_amid_chores(folder / "paced.db", upload, rounds, 0.01, "Drag p99 amid other work")
    drags_amid_chores(folder / "flat-out.db", upload, rounds, 0, "The same, writing without a pause")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as memory_disk:
        drags_amid_chores(f"{memory_disk}/db", upload, rounds, 0, "The same, with the database in `/dev/shm`")


def nagle(folder, rounds):
    def times(port, requests, apart):
        with connect(port) as connection:
            def send(path, body):
                pieces = [head("POST", path, Content_Length=len(body)), body.encode()]
                for piece in pieces if apart else [b"".join(pieces)]:
                    connection.sendall(piece)
                assert read_reply(connection).status == 200
            return Series(seconds_of(lambda: send(*request[1:])) * 1e6 for request in requests).median

    with Daemon(folder / "db") as daemon:
        requests = workloads.ik_drag().store(daemon.api, 200)
        apart, together = interleave(rounds, lambda: times(daemon.port, requests, apart=True),
                                     lambda: times(daemon.port, requests, apart=False))
    row("Headers and body apart, Nagle on, from Python, p50", f"{apart.median:.0f} µs",
        f"together, {together.median:.0f} µs", apart.over(together).ratio(), "no 44 ms stall", max(apart) < 4000)


def memory(folder, _rounds):
    with Daemon(folder / "db", "--demo") as daemon:
        requests = [("POST", "/v1/rigs/giant/drag", json.dumps({**body, "part": "LeftHand", "clip": "giant-walk"}))
                    for body in workloads.ik_drag().bodies()]
        drags = 0
        while drags < 1_000_000:
            drags += load(daemon, requests, connections=32, seconds=3)["count"]
        megabytes = daemon.memory() / 1e6
    row(f"Resident memory with the demo, after {drags:,} drags", f"{megabytes:.1f} MB", "", f"**{megabytes:.1f} MB**",
        "under 30 MB", megabytes < 30)


def solve_time(folder, work):
    job = {"rig": work.rig, "clip": workloads.sway(work.rig), "drags": list(work.bodies(200))}
    (folder / "job.json").write_text(json.dumps(job))
    return float(subprocess.check_output([BUILD / "bench-solver", folder / "job.json"]))


def solver(folder, rounds):
    works = {"Two-bone IK": workloads.ik_drag(), "Trunk over 4 pins": workloads.trunk_drag(),
             "Bend of 16 links": workloads.bend_drag(), "Bend of 200 links": workloads.bend_drag(200)}
    print("\n| Solve | Time |\n|---|---|")
    times = interleave(rounds, *[lambda work=work: solve_time(folder, work) for work in works.values()])
    for name, series in zip(works, times):
        print(f"| {name} | {series.median:.2f} µs |")
