import pytest

from tests.support.schema import Conformance
from tests.support.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Every answer that it gives to any test is checked against its schema."""
    with Server(tmp_path_factory.mktemp("server"), workers=2) as running:
        running.conformance = Conformance(running.ok("GET", "/openapi.json"))
        running.client.event_hooks = {"response": [running.conformance.check_response]}
        yield running
        assert not running.logged("request_failed")
