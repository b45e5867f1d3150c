"""Running the server."""

import signal
import socket
from collections.abc import Callable, Coroutine
from typing import Any

from poseblend.scene.collection import without_collection
from poseblend.scene.errors import Conflict
from poseblend.service import logs
from poseblend.service.settings import Settings
from poseblend.service.store.folder import claim_folder
from poseblend.service.workers.pool import Pool


def serve(settings: Settings, when_ready: Callable[[Pool, str], Coroutine[Any, Any, None]] | None = None) -> None:
    """Returns once it has been told to stop. `when_ready` gets the pool and the server's address."""
    logs.configure(settings.log_level)
    with claim_folder(settings), _listen(settings) as listener:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        address = f"http://{host}:{listener.getsockname()[1]}"

        async def ready(pool: Pool) -> None:
            logs.log("ready", address=address, workers=settings.workers, data=settings.data)
            if when_ready:
                await when_ready(pool, address)

        logs.log("starting", address=address, note="If it has to compile its kernels, this takes a few minutes.")
        pool = Pool(settings)
        pool.preload()
        with without_collection():  # These take a second, which the workers can use.
            import uvicorn

            from poseblend.service.api.app import create_app

        config = uvicorn.Config(
            create_app(settings, pool, ready),
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
            ws_max_size=settings.max_request_bytes,
            ws_per_message_deflate=False,
        )
        # uvicorn raises the signal again once it has stopped cleanly, and that is no failure.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        uvicorn.Server(config).run([listener])


def _listen(settings: Settings) -> socket.socket:
    try:
        listener = socket.create_server(
            (settings.host, settings.port), family=socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        )
    except OSError as error:
        raise Conflict(
            "cannot_listen",
            f"Cannot listen on {settings.host}:{settings.port} ({error.strerror}). Give another --port.",
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
