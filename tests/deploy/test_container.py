"""Builds and runs the image with buildah, which needs no Docker engine and no registry."""
import json
import os
import re
import signal
import subprocess

import pytest
import yaml

from bench.unity_project import generate
from support.client import Client
from support.daemon import wait_until
from support.program import PATIENCE, TOP

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="making a base image needs root")
MIRROR_TROUBLE = re.compile(r"Failed to fetch|is not valid yet|is expired|is not signed|apt-get update .* failed")


def output(*command):
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    # A mirror that is down says nothing about the Dockerfile. Any other failure does.
    if done.returncode != 0 and MIRROR_TROUBLE.search(done.stdout + done.stderr):
        pytest.skip(f"the image was not built, as the Debian mirror failed: {(done.stdout + done.stderr)[-1500:]}")
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout.strip()


def make_base(folder):
    """A Debian root that fetches packages as this machine does: its mirror, and its proxy and other settings."""
    mirrors = output("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Release: bookworm")
    settings = [line for line in output("apt-config", "dump", "Acquire").splitlines()
                if re.match(r"Acquire::(Check-|https?::)", line, re.IGNORECASE)]
    (folder / "apt.conf").write_text("\n".join([*settings, 'Acquire::Retries "5";', ""]))
    output("mmdebstrap", "--mode=root", "--variant=apt", f"--aptopt={folder / 'apt.conf'}", "bookworm",
           folder / "base.tar", *[mirror for mirror in mirrors.split() if mirror.endswith("/debian/")][:1])
    return folder / "base.tar"


class Image:
    def __init__(self, folder):
        self.buildah = ["buildah", "--root", folder / "root", "--runroot", folder / "run", "--storage-driver", "vfs"]
        scratch = output(*self.buildah, "from", "scratch")
        output(*self.buildah, "add", scratch, make_base(folder), "/")
        output(*self.buildah, "commit", "--rm", scratch, "localhost/base")
        output(*self.buildah, "build", "--isolation", "chroot", "--pull-never", "--format", "docker", "--build-arg",
               "BASE=localhost/base", "-f", TOP / "docker/Dockerfile", "-t", "localhost/splitpin", TOP)
        self.config = json.loads(output(*self.buildah, "inspect", "localhost/splitpin"))["Docker"]["config"]
        self.container = output(*self.buildah, "from", "--pull-never", "localhost/splitpin")

    def command(self, options, *arguments):
        """`buildah run` ignores ENTRYPOINT, so it is spelt out."""
        run = [*self.buildah, "run", "--isolation", "chroot", *options, self.container, "--", *arguments]
        return list(map(str, run))


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    try:
        yield Image(folder)
    finally:
        subprocess.run(["rm", "-rf", "--one-file-system", folder])


def daemon_below(process):
    """The id of the daemon among a process's descendants; signalling buildah itself would kill it outright."""
    with open(f"/proc/{process}/comm") as name:
        if name.read() == "splitpin\n":
            return int(process)
    children = subprocess.run(["pgrep", "-P", str(process)], capture_output=True, text=True).stdout.split()
    return next(filter(None, map(daemon_below, children)), None)


def test_it_serves_as_a_plain_user_with_a_token_of_its_own_making(image):
    # The container shares this machine's network, so it stays on loopback here.
    local = ["--env", "SPLITPIN_BIND=127.0.0.1", "--env", "SPLITPIN_PORT=0"]
    serving = subprocess.Popen(image.command(local, *image.config["Entrypoint"], *image.config["Cmd"]),
                               stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    try:
        port = int(serving.stdout.readline().rpartition(":")[2])
        daemon = wait_until(lambda: daemon_below(serving.pid))
        with open(f"/proc/{daemon}/status") as status:
            assert re.search(r"^Uid:\s+7745\s", status.read(), re.MULTILINE)
        token = output(*image.command([], "cat", "/data/tokens"))
        Client(port).get("/v1/rigs", expect=401)
        assert Client(port, token).post("/v1/rigs/giant/drag", {"part": "LeftHand", "to": [1, 3]})["solver"] == "ik"
        health = image.config["Healthcheck"]["Test"][1:]
        assert output(*image.command(["--env", f"SPLITPIN_PORT={port}"], *health)) == "ok"
        os.kill(daemon, signal.SIGTERM)
        assert serving.wait(PATIENCE) == 0
    finally:
        serving.kill()


def test_it_reads_a_mounted_project(image, tmp_path):
    expected = generate(tmp_path / "project", 4, 0)
    output("chmod", "-R", "a+rX", tmp_path / "project")
    mounted = ["-v", f"{tmp_path / 'project'}:/project:ro"]
    rows = json.loads(output(*image.command(mounted, "splitpin", "landing", "/project", "--threshold=0.1", "--json")))
    assert {row["source"].removeprefix("/project/"): row["index"] for row in rows} == expected
    output(*image.command(mounted, "splitpin", "check", "/project"))


def test_compose_matches_the_image(image):
    service = yaml.safe_load((TOP / "docker/compose.yaml").read_text())["services"]["splitpin"]
    assert (TOP / "docker" / service["build"]["context"] / service["build"]["dockerfile"]).is_file()
    assert [volume.split(":")[1] for volume in service["volumes"]] == list(image.config["Volumes"])
    assert [port.split(":")[-1] + "/tcp" for port in service["ports"]] == list(image.config["ExposedPorts"])
    assert "SPLITPIN_BIND=0.0.0.0" in image.config["Env"]
