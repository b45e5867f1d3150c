"""A worker process. Its arguments are the descriptors of its socket and of its status page."""

import ctypes
import gc
import logging
import select
import signal
import socket
import sys
import warnings

from poseblend.physics.precompile import warm_up_share
from poseblend.scene.errors import BlendWarning, PoseblendError
from poseblend.service import logs
from poseblend.service.hosting.host import Host
from poseblend.service.problems import internal_error
from poseblend.service.workers.messages import Request, pack, receive
from poseblend.service.workers.status import Status

_DIE_WITH_PARENT = 1  # PR_SET_PDEATHSIG


def main() -> None:
    # The server decides when a worker stops. If it is killed, no worker may write on behind the next one's back.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_DIE_WITH_PARENT, signal.SIGKILL)
    connection = socket.socket(fileno=int(sys.argv[1]))
    connection.setblocking(True)
    settings, index = receive(connection)
    logs.configure(settings.log_level)
    warnings.simplefilter("once", BlendWarning)
    warm_up_share(index, settings.workers)
    status = Status(int(sys.argv[2]), settings.max_request_seconds)
    host = Host(settings, status)
    gc.freeze()  # Numba's many objects would make every full collection slow.
    status.idle()
    connection.sendall(pack(None))
    while True:
        wait = host.open.tend()
        status.idle()
        if select.select([connection], [], [], wait)[0]:
            request = receive(connection)
            if request is None:
                break
            status.answering()
            connection.sendall(pack(_answer(host, request)))
            status.idle()
    for stored in list(host.open.worlds.values()):
        host.open.put_away(stored)


def _answer(host: Host, request: Request) -> object:
    try:
        return host.answer(request)
    except PoseblendError as error:
        return error
    except Exception as error:
        logs.log("request_failed", logging.ERROR, error, world=request.world, method=request.method)
        return internal_error()
