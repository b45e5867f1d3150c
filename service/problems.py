"""Errors as RFC 9457 problems."""

import json
from http import HTTPStatus
from typing import Any

from poseblend.scene.errors import Conflict, Invalid, LimitExceeded, NotFound, PoseblendError

MEDIA_TYPE = "application/problem+json"
_STATUSES = {Invalid: 422, NotFound: 404, Conflict: 409, LimitExceeded: 413}


class Refusal(PoseblendError):
    """An error that only a server has. It brings its own status."""

    def __init__(self, code: str, message: str, status: int = 500, **details: Any) -> None:
        super().__init__(code, message, **details)
        self.status = status


def internal_error() -> Refusal:
    return Refusal(
        "internal_error", "poseblend failed on this request, and changed nothing. The server's log says why."
    )


def problem_of(error: PoseblendError) -> dict[str, Any]:
    status = (
        error.status
        if isinstance(error, Refusal)
        else next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    )
    return {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": error.code,
        "detail": error.message,
        **error.details,
    }


def encode_problem(error: PoseblendError) -> bytes:
    return json.dumps(problem_of(error)).encode()
