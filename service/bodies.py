"""Parsing and checking JSON bodies. The API process does so only for small ones, and sends large ones to a worker."""

import dataclasses
import functools
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError
from pydantic_core import SchemaValidator

from poseblend.commands.command import Command, Commands, tidy_fault
from poseblend.commands.fail_fast import fail_fast_validator
from poseblend.commands.operations import OPERATIONS
from poseblend.physics.queries.specs import Overlap, Ray, SphereCast
from poseblend.scene.collection import without_collection
from poseblend.scene.errors import Invalid
from poseblend.scene.values import describe_faults
from poseblend.service import requests
from poseblend.service.problems import Refusal
from poseblend.service.settings import Settings

SMALL_BYTES = 16 * 1024  # Checking this much takes under a tenth of a second, whatever is wrong with it.

# By the operation id of their route. The routes of the first kind pass their body on without looking at it.
PASSED_ON: dict[str, Any] = {
    "step": requests.Step,
    "apply_commands": Commands,
    "raycast": Ray,
    "raycasts": requests.Rays,
    "sphere_cast": SphereCast,
    "overlap": Overlap,
    **{operation.name: operation.body for operation in OPERATIONS if not operation.route.startswith("DELETE")},
}
KINDS: dict[str, Any] = PASSED_ON | {
    "create_world": requests.NewWorld,
    "run": requests.Run,
    "take_snapshot": requests.NewSnapshot,
    "rename_snapshot": requests.RenameSnapshot,
    "restore": requests.Restore,
    "fork": requests.Fork,
    "start_recording": requests.NewRecording,
    "subscribe": requests.Subscription,
    "query": requests.Query,
}

_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_DEPTH_CHANGES = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


class RawBody(NamedTuple):
    """It stands in a request's arguments for the value that it holds."""

    kind: str
    data: bytes


def parsed(argument: Any, settings: Settings) -> Any:
    """An argument of a request, with any `RawBody` replaced by its value."""
    match argument:
        case RawBody(kind, data):
            return check_body(kind, load_json(data, settings))
        case [Command(body=RawBody()) as command]:
            return [dataclasses.replace(command, body=parsed(command.body, settings))]
    return argument


def check_nesting(text: bytes, settings: Settings) -> None:
    """Before parsing, since parsers recurse."""
    if text.count(b"[") + text.count(b"{") > settings.max_nesting:
        changes = np.frombuffer(_STRINGS.sub(b"", text).translate(_DEPTH_CHANGES, _ALL_BUT_BRACKETS), np.int8)
        settings.check("max_nesting", changes.cumsum(dtype=np.int32).max(initial=0))


def load_json(data: bytes, settings: Settings) -> Any:
    check_nesting(data, settings)
    try:
        with without_collection():  # Collections among millions of new lists would triple its time.
            return json.loads(data)
    except json.JSONDecodeError as error:
        raise invalid_json(error.msg, error.pos) from None
    except ValueError:
        raise Refusal("invalid_json", "The body is not JSON in UTF-8.", 400) from None


def check_body(kind: str, value: Any) -> Any:
    try:
        return _validator(kind).validate_python(value)
    except ValidationError as error:
        raise invalid_body(error.errors()) from None


def invalid_json(reason: str, position: int) -> Invalid:
    return Invalid("invalid_json", f"The body is not JSON: {reason}, at character {position}.")


def invalid_body(errors: Iterable[Mapping[str, Any]]) -> Invalid:
    """From pydantic's errors. If the first is in a command, it has that command's `index`."""
    faults = [tidy_fault({**fault, "loc": fault["loc"] or ("body",)}) for fault in errors]
    place = faults[0]["loc"][faults[0]["loc"][0] == "commands" :]
    index = {"index": place[0]} if place and isinstance(place[0], int) else {}
    return Invalid("invalid_value", describe_faults(faults), **index)


@functools.cache
def _validator(kind: str) -> SchemaValidator:
    return fail_fast_validator(KINDS[kind])
