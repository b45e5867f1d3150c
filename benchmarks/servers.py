"""Starting a server on loopback, and calling it."""

import contextlib
import http.client
import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any


def post(connection: http.client.HTTPConnection, path: str, body: Any) -> None:
    connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    assert response.status < 300, answer


@contextlib.contextmanager
def serving(*arguments: str) -> Iterator[http.client.HTTPConnection]:
    """Run a module, and wait for its `/healthz`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([sys.executable, "-m", *arguments, "--port", str(port), "--log-level", "warning"]) as process:
        try:
            while process.poll() is None:
                connection = http.client.HTTPConnection("127.0.0.1", port)
                with contextlib.suppress(OSError):
                    connection.request("GET", "/healthz")
                    response = connection.getresponse()
                    if response.read() and response.status == 200:
                        break
                time.sleep(0.05)
            yield connection
        finally:
            process.terminate()


@contextlib.contextmanager
def poseblend_server(*flags: str) -> Iterator[http.client.HTTPConnection]:
    with tempfile.TemporaryDirectory() as data, serving("poseblend", "serve", "--data", data, *flags) as connection:
        yield connection
