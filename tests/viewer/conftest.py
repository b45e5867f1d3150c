import importlib.util

import pytest

from poseblend.service.api.viewer import find_three
from tests.support.browser import Viewer, chromium, find_chromium
from tests.support.rigs import require
from tests.support.server import Server, wait_for


@pytest.fixture(scope="session")
def requirements():
    require(importlib.util.find_spec("playwright") and find_chromium(), "Playwright, and Chromium on PATH")
    require(find_three(), "three.js, from `npm ci`")


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which other tests must not inherit.
def browser(requirements):
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(requirements, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("viewer"), "--demo") as running:
        wait_for(lambda: "Ctrl+C" in running.output_path.read_text())
        running.ok("POST", "/v1/worlds/demo/pause")
        yield running
        assert not running.logged("request_failed")


@pytest.fixture(scope="module")
def shared_viewer(browser):
    return Viewer(browser, device_scale_factor=0.5)  # Drawing in software is most of what these tests cost.


@pytest.fixture
def viewer(shared_viewer):
    """The tests of a file share its page. One that expects a console error takes it out of `errors`."""
    yield shared_viewer
    shared_viewer.reset()
    errors, shared_viewer.errors[:] = shared_viewer.errors[:], []
    assert errors == [] and shared_viewer.elsewhere == []


@pytest.fixture
def stage(server, viewer):
    """Makes a paused world with these commands, and opens it."""

    def make(*commands):
        world = server.world(ground=True)
        if commands:
            world.apply(*commands)
        viewer.open(server, world.id)
        return world

    return make
