"""A worker process."""

import contextlib
import gc
import logging
import select
import signal
import socket
import sys
import time
import warnings

from poseblend.physics.precompile import warm_up_share
from poseblend.scene.errors import BlendWarning, PoseblendError
from poseblend.service import logs
from poseblend.service.hosting.host import Host
from poseblend.service.hosting.open_worlds import OpenWorlds
from poseblend.service.hosting.services import Services
from poseblend.service.problems import internal_error
from poseblend.service.workers.messages import RESUME, STOP, GaveUp, Paused, Request, pack, receive
from poseblend.service.workers.status import Interrupted, Status

_NEXT_REQUEST_SECONDS = 0.002  # How soon after an answer the API process sends a request that was waiting.
_LONG_TENDING_SECONDS = 0.05


def main(socket_descriptor: int, status_descriptor: int) -> None:
    connection = socket.socket(fileno=socket_descriptor)
    connection.setblocking(True)
    settings, index = receive(connection)
    logs.configure(settings.log_level)
    warnings.simplefilter("once", BlendWarning)
    warm_up_share(index % settings.workers, settings.workers)
    status = Status(status_descriptor, settings.max_request_seconds)
    signal.signal(signal.SIGUSR1, status.on_signal)
    loop = _Loop(connection, Services(settings, status))
    gc.freeze()  # Numba's many objects would make every full collection slow.
    loop.run()
    connection.detach()  # The API process takes its closing for the end of this process.


class _Stop(Exception):
    pass


class _Loop:
    def __init__(self, connection: socket.socket, services: Services) -> None:
        self._connection, self._services, self._status = connection, services, services.status
        self._worlds = OpenWorlds(services, lambda world: self._send(Paused(world)))
        self._host = Host(services, self._worlds)
        self._request = Request("")

    def run(self) -> None:
        """Until it is told to stop."""
        self._status.idle()
        self._send(None)
        with contextlib.suppress(_Stop):
            while True:
                try:
                    self._tend_and_answer()
                except Interrupted:
                    self._give_up()
        for stored in list(self._worlds.worlds.values()):
            self._worlds.put_away(stored)

    def _tend_and_answer(self) -> None:
        started = time.monotonic()
        wait = self._worlds.tend()
        self._status.idle()
        tended = time.monotonic() - started
        # Requests get as much time as slow steps took, or each of those that wait would wait for a step of its own.
        until = time.monotonic() + (tended if tended > _LONG_TENDING_SECONDS else 0.0)
        while select.select([self._connection], [], [], wait)[0]:
            self._request = self._receive()
            self._status.answering(self._request.number)
            self._send(self._answer(self._request))
            self._status.idle()
            if time.monotonic() > until:
                break
            wait = _NEXT_REQUEST_SECONDS

    def _answer(self, request: Request) -> object:
        try:
            return self._host.answer(request)
        except PoseblendError as error:
            return error
        except Exception as error:
            logs.log("request_failed", logging.ERROR, error, world=request.world, method=request.method)
            return internal_error()

    def _give_up(self) -> None:
        """Drop the world whose turn was interrupted. The API process sends again what it has sent before `RESUME`."""
        turn = self._status.read()
        self._status.idle()
        self._services.database.rollback()
        world = self._request.world if turn.is_answering else turn.world
        self._worlds.drop(world)
        self._send(GaveUp(world, turn.is_answering))
        while self._receive() != RESUME:
            pass

    def _send(self, message: object) -> None:
        self._connection.sendall(pack(message))

    def _receive(self) -> Request:
        request: Request | None = receive(self._connection)
        if request is None:  # The server was killed. The next one may have the store already, so nothing is saved.
            sys.exit()
        if request == STOP:
            raise _Stop
        return request
