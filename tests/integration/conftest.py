import pytest

from tests.support.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), workers=2) as running:
        yield running
        assert not running.logged("request_failed")
