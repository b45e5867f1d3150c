"""The errors that poseblend raises on purpose. Each has a stable code and says what would have worked."""

import difflib
from collections.abc import Iterable
from typing import Any


class PoseblendError(Exception):
    """The base of every error that poseblend raises on purpose. A call that raises one has changed nothing."""

    code: str
    """What went wrong, such as `node_not_found`. It is the same in later releases, and over HTTP."""
    message: str
    """The cause and the fix, for people."""
    details: dict[str, Any]
    """More about it, as plain data, such as the `nearest` names."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message


class Invalid(PoseblendError, ValueError):
    """The input is wrong whatever the state of the world."""


class NotFound(PoseblendError, LookupError):
    """An id or a name matches nothing."""


class Conflict(PoseblendError):
    """The input is well formed, but the world's present state forbids it."""


class LimitExceeded(PoseblendError):
    """The work is larger than a stated limit allows."""


class AuthorityWarning(UserWarning):
    """The application wrote a transform that another system owns."""


class BlendWarning(UserWarning):
    """A step found both blend weights of a body to be zero."""


def quoted(text: object) -> str:
    """Users' text as it appears in a message: escaped, and cut to a readable length."""
    shown = repr(text)
    return shown if len(shown) <= 80 else shown[:77] + "..."


def unknown(kind: str, name: object, choices: Iterable[str]) -> NotFound:
    """The error for a name that matches nothing, with the nearest names that do."""
    by_lower_case = {choice.lower(): choice for _, choice in zip(range(2000), choices, strict=False)}
    matches = difflib.get_close_matches(str(name)[:100].lower(), by_lower_case, n=3, cutoff=0.0)
    nearest = [by_lower_case[match] for match in matches]
    hint = f"Nearest: {', '.join(map(quoted, nearest))}." if nearest else f"There is no {kind} yet."
    return NotFound(f"{kind}_not_found", f"There is no {kind} {quoted(name)}. {hint}", nearest=nearest)
