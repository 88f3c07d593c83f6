import os
import pathlib

import pytest

pytest.register_assert_rewrite("support")

from support.daemon import Daemon  # noqa: E402


@pytest.fixture
def daemon(tmp_path):
    """A daemon with an empty database of its own."""
    with Daemon(tmp_path / "splitpin.db") as running:
        yield running


@pytest.fixture
def api(daemon):
    """A client of `daemon`. After a restart, use `daemon.api`."""
    return daemon.api


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A daemon that starts empty, shared by a file's tests."""
    with Daemon(tmp_path_factory.mktemp("server") / "splitpin.db") as running:
        yield running


@pytest.fixture(scope="module")
def demo_daemon(tmp_path_factory):
    """A daemon with the demo, shared by a file's tests."""
    with Daemon(tmp_path_factory.mktemp("demo") / "splitpin.db", "--demo") as running:
        yield running


@pytest.fixture
def demo(demo_daemon):
    demo_daemon.api.close()
    return demo_daemon.api


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("SPLITPIN_CORPUS")
    if not folder:
        pytest.skip("corpus tests need SPLITPIN_CORPUS")
    return pathlib.Path(folder).resolve()
