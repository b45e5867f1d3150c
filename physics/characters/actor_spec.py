"""The description of a new actor."""

from typing import Annotated

from pydantic import Field, Strict

from poseblend.physics.characters.controller.specs import ControllerSpec
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.scene.animation.specs import Play
from poseblend.scene.values import IDENTITY, ORIGIN, Id, Rotation, Vector


class ActorSpec(Play):
    id: Id | None = None
    position: Vector = ORIGIN
    rotation: Rotation = IDENTITY
    height: Annotated[float, Strict(), Field(ge=0.01, le=1000, description="Scales it to stand this tall.")] | None = (
        None
    )
    ragdoll: RagdollSpec | None = Field(None, description="`{}` builds one.")
    controller: ControllerSpec | None = Field(None, description="`{}` lets it be steered.")
