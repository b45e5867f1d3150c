"""What steps and queries report."""

from typing import Any


class Record(dict[str, Any]):
    """Plain data, the same as over HTTP, whose fields can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"There is no field {name!r} here. There are: {', '.join(self)}.") from None


class Event(Record):
    """`{type, step, ...}`."""
