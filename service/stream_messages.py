"""What a stream's client may send."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from poseblend.scene.errors import Invalid, PoseblendError
from poseblend.service.bodies import check_body, load_json
from poseblend.service.requests import QUERY_TYPES
from poseblend.service.settings import Settings

_MOST_REF_CHARACTERS = 65_536


class ClientMessage(NamedTuple):
    ref: int | str | None
    kind: Literal["ack", "subscribe", "step", "commands", "query", "answered"]
    body: Any = None  # A `Subscription` of what changes, a `Step`, commands, a query, or a worker's JSON answer.


def read_message(data: bytes, settings: Settings) -> ClientMessage:
    message = load_json(data, settings)
    message = message if isinstance(message, dict) else {"commands": message}
    text = str(message["ref"]) if isinstance(message.get("ref"), int | str) else None
    if "ref" in message and (text is None or len(text) > _MOST_REF_CHARACTERS or not text.isprintable()):
        raise Invalid(
            "invalid_value", f"ref: must be a whole number, or up to {_MOST_REF_CHARACTERS:,} printable characters."
        )
    ref, kind = message.pop("ref", None), None if "op" in message else message.pop("type", None)
    with naming_ref(ref):
        if kind == "ack":
            return ClientMessage(ref, "ack")
        if kind in ("subscribe", "step"):
            return ClientMessage(ref, kind, check_body(kind, message))
        if kind in QUERY_TYPES:
            return ClientMessage(ref, "query", check_body("query", message | {"type": kind}))
        commands = message["commands"] if message.keys() == {"commands"} else [message]
        return ClientMessage(ref, "commands", check_body("step", {"commands": commands}).commands)


@contextmanager
def naming_ref(ref: int | str | None) -> Iterator[None]:
    """An error in the block says which message it answers."""
    try:
        yield
    except PoseblendError as error:
        error.details.setdefault("ref", ref)
        raise
