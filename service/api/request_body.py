"""Reading a request's body within the limits."""

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from poseblend.service.settings import Settings


async def read_body(receive: Receive, declared_size: int, limit: str, settings: Settings) -> bytes:
    settings.check(limit, declared_size)
    parts, size, more = [], 0, True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        parts.append(message.get("body", b""))
        size, more = size + len(parts[-1]), message.get("more_body", False)
        settings.check(limit, size)
    return b"".join(parts)
