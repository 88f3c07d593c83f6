"""Installed from a clone, and from its package, the program works with no source tree."""
import re
import shutil
import subprocess

import pytest

from support.daemon import Daemon
from support.program import TOP, splitpin


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    if not (TOP / ".git").exists():
        pytest.skip("this is not a git checkout")
    run("git", "clone", "--quiet", "--depth=1", TOP.as_uri(), folder / "clone")
    package = run(folder / "clone/scripts/package").strip()
    run("cmake", "--install", folder / "clone/build", "--prefix", folder / "cmake/usr")
    run("dpkg-deb", "--extract", package, folder / "deb")
    (folder / "depends").write_text(run("dpkg-deb", "--field", package, "Depends"))
    shutil.rmtree(folder / "clone")
    return folder


@pytest.mark.parametrize("way", ["cmake", "deb"])
def test_it_serves_the_editor_and_a_drag(installed, way, tmp_path):
    binary = installed / way / "usr/bin/splitpin"
    with Daemon(None, binary=binary, env={"XDG_DATA_HOME": tmp_path}, cwd=tmp_path) as daemon:
        assert b"<script" in daemon.api.get("/").body
        assert daemon.api.post("/v1/rigs/giant/drag", {"part": "LeftHand", "to": [1, 3]})["solver"] == "ik"


def test_the_package_names_its_libraries(installed):
    assert "libmicrohttpd" in (installed / "depends").read_text()


def test_the_man_page_has_every_option(installed):
    page = run("man", "--ascii", "--local-file", installed / "deb/usr/share/man/man1/splitpin.1.gz")
    for command in ("serve", "landing", "check", "import", "export", "backup", "health"):
        assert f"splitpin {command}" in page
        options = re.findall(r"^  (--\S+)", splitpin(command, "--help").stdout, re.MULTILINE)
        assert options and all(option in page for option in options)
