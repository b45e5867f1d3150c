"""Reading a request's body within the limits."""

import itertools
import re

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from poseblend.service.settings import Settings

_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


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


def check_nesting(text: bytes, settings: Settings) -> None:
    """Before parsing, since parsers recurse."""
    if text.count(b"[") + text.count(b"{") > settings.max_nesting:
        brackets = _STRINGS.sub(b"", text).translate(None, _ALL_BUT_BRACKETS)
        for depth in itertools.accumulate(1 if bracket in b"[{" else -1 for bracket in brackets):
            if depth > settings.max_nesting:
                raise settings.exceeded("max_nesting")
