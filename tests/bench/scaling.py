"""A whole project's scan, and what ten times the input costs."""
import json
import subprocess
import tempfile

from bench import workloads
from bench.latency import solve_time
from bench.measure import BUILD, interleave, load, peak_memory, row, seconds_of
from bench.unity_project import generate
from support.daemon import Daemon
from support.program import BINARY


def landing_command(project):
    return [BINARY, "landing", project, "--threshold", "0.1", "--json"]


def scan_seconds(project):
    return seconds_of(lambda: subprocess.run(landing_command(project), check=True, stdout=subprocess.DEVNULL))


def scan(folder, rounds):
    expected = generate(folder / "project", 2000, 20000)
    needed = [folder / "project" / line for line in (folder / "project/read.txt").read_text().splitlines()]
    rows = json.loads(subprocess.run(landing_command(folder / "project"), check=True, stdout=subprocess.PIPE).stdout)
    assert {each["source"].partition("/project/")[2]: each["index"] for each in rows} == expected
    listing = "".join(f"{path}\n" for path in needed).encode()
    ours, least = interleave(rounds, lambda: scan_seconds(folder / "project"), lambda: seconds_of(
        lambda: subprocess.run([BUILD / "bench-yaml_floor"], input=listing, check=True)))
    ratio, megabytes = ours.over(least), sum(path.stat().st_size for path in needed) / 1e6
    row("`splitpin landing`, 2,000 clips among 20,000 assets", f"{ours.median * 1000:.0f} ms",
        f"libyaml on {len(needed):,} files ({megabytes:.0f} MB), {least.median * 1000:.0f} ms", ratio.ratio(),
        "at most 1x", ratio.median <= 1)


def in_fresh_daemon(folder, work):
    """The seconds that `work(api)` takes, and how far the daemon's peak memory rises."""
    with tempfile.TemporaryDirectory(dir=folder) as own, Daemon(f"{own}/db") as daemon:
        before = daemon.memory("VmHWM")
        return seconds_of(lambda: work(daemon.api)), daemon.memory("VmHWM") - before


def store_and_drag(folder, work):
    """Bodies are encoded beforehand, so that the time is the daemon's."""
    rig = json.dumps(work.rig).encode()
    bodies = [json.dumps({**body, "clip": None}).encode() for body in work.bodies(50)]
    return in_fresh_daemon(folder, lambda api: [api.put("/v1/rigs/r", rig, check=False)] + [
        api.post("/v1/rigs/r/drag", body, check=False).status for body in bodies])


def store_and_ask(folder, keys):
    clip = json.dumps(workloads.flip_book(keys)).encode()
    return in_fresh_daemon(folder, lambda api: [
        api.put("/v1/clips/c", clip, check=False), api.get("/v1/clips/c/last-moving-frame?threshold=0.1", check=False)])


def store_rigs(api, count):
    rig = json.dumps(workloads.centaur()).encode()
    for number in range(count):
        api.put(f"/v1/rigs/crowd-{number}", rig, check=False)


def tenfold(name, size, rounds, cost):
    """`cost(size)` gives seconds and bytes."""
    small, large = interleave(rounds, lambda: cost(size), lambda: cost(10 * size))
    (times, sizes), (large_times, large_sizes) = (map(type(each), zip(*each)) for each in (small, large))
    time, memory = large_times.over(times).median, large_sizes.median / max(sizes.median, 1)
    row(f"{10 * size:,} {name}", f"{large_times.median * 1000:.3g} ms, {large_sizes.median / 1e6:.1f} MB",
        f"{size:,}: {times.median * 1000:.3g} ms, {sizes.median / 1e6:.1f} MB",
        f"**{time:.1f}x** time, **{memory:.1f}x** memory", "at most 12x", max(time, memory) <= 12)


def growth(folder, rounds):
    tenfold("parts: store, then 50 drags", 1000, rounds,
            lambda parts: store_and_drag(folder, workloads.ik_drag(workloads.wide(parts))))
    tenfold("links: one solve; memory to store and drag", 20, rounds,
            lambda links: (solve_time(folder, workloads.bend_drag(links)) / 1e6,
                           store_and_drag(folder, workloads.bend_drag(links))[1]))
    tenfold("keys: store, then ask", 20000, rounds, lambda keys: store_and_ask(folder, keys))
    for clips in (200, 2000):
        generate(folder / str(clips), clips, 10 * clips)
    tenfold("clips: `splitpin landing`", 200, rounds,
            lambda clips: (scan_seconds(folder / str(clips)), peak_memory(landing_command(folder / str(clips)))))
    tenfold("rigs: store them", 100, rounds, lambda rigs: in_fresh_daemon(folder, lambda api: store_rigs(api, rigs)))


def stored(folder, rounds):
    with Daemon(folder / "one.db") as one, Daemon(folder / "many.db") as many:
        store_rigs(many.api, 5000)
        requests, _ = (workloads.ik_drag().store(each.api) for each in (one, many))
        among, alone = interleave(rounds, lambda: load(many, requests)["p50"], lambda: load(one, requests)["p50"])
    ratio = among.over(alone)
    row("IK drag among 5,000 stored rigs, p50", f"{among.median:.0f} µs", f"alone, {alone.median:.0f} µs",
        ratio.ratio(), "no slower (within 10%)", ratio.median <= 1.1)
