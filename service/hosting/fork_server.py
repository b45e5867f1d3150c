"""The process that workers are forked from. It loads the kernels once, so a new worker is ready in milliseconds.

Its argument is the descriptor of its socket. Each message there brings three descriptors: the new worker's socket,
its status page, and a socket on which to report the worker's process id and, later, its exit code.
"""

import contextlib
import ctypes
import functools
import gc
import os
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable

from poseblend.scene.collection import without_collection
from poseblend.service.workers.messages import REPORT

_DIE_WITH_PARENT = 1  # PR_SET_PDEATHSIG


def main() -> None:
    # The server decides when its workers stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    _die_with_parent()
    if sys.platform == "linux":  # macOS's own libraries are not safe to use after a fork, so there each worker loads.
        _preload()
    _serve(socket.socket(fileno=int(sys.argv[1])))


def _preload() -> None:
    with without_collection():
        import poseblend.service.hosting.worker_main  # noqa: F401
        from poseblend.physics.precompile import compilers_needed, warm_up_share

    count = compilers_needed()
    for child in [_fork(functools.partial(warm_up_share, share, count)) for share in range(count)]:
        os.waitpid(child, 0)
    warm_up_share(0, 1)  # With no cache this compiles, which leaves gigabytes of garbage unless the collector runs.
    gc.freeze()  # A collection in a worker would else write to, and so copy, every page that it shares.


def _serve(control: socket.socket) -> None:
    reports: dict[int, int] = {}  # Descriptors, by process id.
    ended, wake = socket.socketpair()
    wake.setblocking(False)
    signal.set_wakeup_fd(wake.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)

    def become_worker(connection: int, status_page: int, report: int) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for descriptor in (control.detach(), ended.detach(), wake.detach(), report, *reports.values()):
            os.close(descriptor)
        from poseblend.service.hosting import worker_main

        worker_main.main(connection, status_page)

    while True:
        if ended in select.select([control, ended], [], [])[0]:
            ended.recv(4096)
            while reports and (exited := os.waitpid(-1, os.WNOHANG))[0]:
                _report(reports[exited[0]], os.waitstatus_to_exitcode(exited[1]))
                os.close(reports.pop(exited[0]))
            continue
        message, descriptors, *_ = socket.recv_fds(control, 1, 3)
        if not message:
            return
        connection, status_page, report = descriptors
        child = _fork(functools.partial(become_worker, *descriptors))
        os.close(connection)
        os.close(status_page)
        reports[child] = report
        _report(report, child)


def _fork(work: Callable[[], None]) -> int:
    """Gives the id of a process that does `work` and ends."""
    parent = os.getpid()
    if child := os.fork():
        return child
    try:
        _die_with_parent()
        if os.getppid() == parent:
            work()
    except SystemExit:
        pass
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _die_with_parent() -> None:
    """If the server is killed, no worker may write on behind the next one's back."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_DIE_WITH_PARENT, signal.SIGKILL)


def _report(descriptor: int, number: int) -> None:
    with contextlib.suppress(OSError):  # The server is stopping.
        os.write(descriptor, REPORT.pack(number))
