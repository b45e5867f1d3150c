"""The API process's side of the fork server, which starts workers."""

import asyncio
import contextlib
import socket
import subprocess
import sys
from pathlib import Path

import poseblend

# It must run this very copy of the package, wherever the server was started from.
_ROOT = str(Path(poseblend.__file__).parents[1])
_PROGRAM = f"import sys; sys.path.insert(0, {_ROOT!r}); from poseblend.service.hosting.fork_server import main; main()"


class Launcher:
    def __init__(self) -> None:
        self._server: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def start(self) -> socket.socket:
        """Start the fork server, unless it is running. Gives the socket to it."""
        if self._server and self._server[0].poll() is not None:
            self._server[1].close()
            self._server = None
        if self._server is None:
            ours, theirs = socket.socketpair()
            with theirs:
                command = [sys.executable, "-P", "-c", _PROGRAM, str(theirs.fileno())]
                quiet = subprocess.DEVNULL
                self._server = subprocess.Popen(command, pass_fds=[theirs.fileno()], stdin=quiet, stdout=quiet), ours
        return self._server[1]

    def launch(self, connection: int, status_page: int, report: int) -> None:
        """Ask for a worker with these descriptors. If none can be started, `report` closes with nothing said."""
        control = self.start()
        with contextlib.suppress(OSError):
            socket.send_fds(control, [b"w"], [connection, status_page, report])

    async def stop(self) -> None:
        """Any worker that is left ends with it."""
        if self._server:
            (process, control), self._server = self._server, None
            process.kill()
            control.close()
            await asyncio.to_thread(process.wait)
