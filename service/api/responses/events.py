"""Events: those of the Python API, and the few that only a server has."""

from typing import TYPE_CHECKING, Any, Literal, Union, get_args

from pydantic import Field, RootModel

from poseblend.physics.event_types import AnyEvent, ClipEndedEvent
from poseblend.service.api.responses.base import Answer, model_of, sometimes


class TimeDroppedEvent(Answer):
    """A running world could not keep up, and skipped some time. Only streams get it."""

    type: Literal["time_dropped"]
    step: int
    seconds: float = Field(description="Of the world's time.")


class RebasedEvent(Answer):
    """The world was rebuilt from its state, so its last bits may differ from those of a twin."""

    type: Literal["rebased"]
    step: int


class ResimulatedEvent(Answer):
    """The world was replayed by another release, and may have gone another way."""

    type: Literal["resimulated"]
    step: int


def _model(event: type) -> Any:
    layer = (str, sometimes("The layer that it played on, unless that is the base clip."))
    return model_of(event, time=None, layer=layer if event is ClipEndedEvent else None)


if TYPE_CHECKING:
    _Any = Answer
else:
    _Any = Union[*map(_model, get_args(AnyEvent)), TimeDroppedEvent, RebasedEvent, ResimulatedEvent]


class Event(RootModel[_Any]):
    """Something that happened in a step. Later releases may add types."""
