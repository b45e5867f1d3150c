"""What commands say, where no description in `scene` or `physics` already does."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from poseblend.commands.patches import KEEPS_WHAT_IS_LEFT_OUT, Patch, part_of
from poseblend.physics.bodies.specs import BodySpec, BodyType, Groups
from poseblend.physics.characters.actor_spec import ActorSpec
from poseblend.physics.characters.controller.specs import GaitClips
from poseblend.physics.characters.specs import GetUpClips, RagdollBody, Reflexes
from poseblend.physics.joints.specs import Motor
from poseblend.physics.queries.specs import Ray
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.animation.specs import LayerPlay
from poseblend.scene.authority import Authority
from poseblend.scene.values import ORIGIN, Flag, Id, Name, NonNegative, Number, Rotation, Share, Spec, Vector

ASSET_FIELDS = ("asset", "clip_from")  # Those of any command that name an asset.
MatrixRow = tuple[Number, Number, Number, Number]


class Nothing(Spec):
    pass


class Pose(Spec):
    """Local to the parent."""

    position: Vector | None = None
    rotation: Rotation | None = None
    scale: Vector | None = None


class TransformSpec(Pose):
    matrix: tuple[MatrixRow, MatrixRow, MatrixRow, MatrixRow] | None = Field(
        None, description="By rows, instead of the rest."
    )


def _refuse_bare_pose(fields: Any) -> Any:
    if isinstance(fields, dict) and (bare := [name for name in Pose.model_fields if name in fields]):
        raise ValueError(f"{bare[0]} goes inside 'transform' or 'pose_target'")
    return fields


class NewNode(Spec):
    _nested = model_validator(mode="before")(_refuse_bare_pose)

    id: Id | None = None
    parent: Name | None = None
    authority: Authority = "manual"
    transform: TransformSpec = TransformSpec()
    pose_target: Pose | None = Field(None, description="What it leaves out comes from the transform.")
    body: BodySpec | None = None


class NodePatch(Patch):
    _nested = model_validator(mode="before")(_refuse_bare_pose)

    parent: Name | None = None
    keep_world: Flag = Field(False, description="Under the new parent, keep the world pose instead of the local one.")
    authority: Authority | None = None
    transform: TransformSpec | None = None
    pose_target: Pose | None = None
    body: Annotated[dict[str, Any], part_of(BodySpec)] | None = Field(None, description="Any fields of a body.")


class SetAuthority(Spec):
    authority: Authority
    fade: NonNegative = 0.0


class SetPoseTarget(Pose):
    duration: NonNegative | None = Field(
        None, description="Seconds to glide for. In a step request, by default its length."
    )


class SetPoseTargets(Spec):
    targets: dict[Name, Pose] = Field(description="By node.")
    duration: NonNegative | None = None


class Blend(Spec):
    physics_weight: Share | None = Field(None, description="The physical share. It sets both weights.")
    fade: NonNegative = 0.0
    body_type: BodyType | None = Field(None, description="`dynamic` acts at once, and the others when the fade ends.")


class Impulse(Spec):
    impulse: Vector = ORIGIN
    point: Vector | None = Field(None, description="By default the centre of mass.")
    angular_impulse: Vector = ORIGIN


class Force(Spec):
    force: Vector = ORIGIN
    point: Vector | None = None
    torque: Vector = ORIGIN
    duration: NonNegative | None = Field(None, description="By default one step, or the length of its step request.")


class Shoot(Ray):
    """A ray that hits the first limb that it meets, or pushes the first body if that is dynamic."""

    impulse: NonNegative = Field(description="In N·s along the ray.")


class Teleport(Spec):
    position: Vector | None = None
    rotation: Rotation | None = None

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if self.position is None and self.rotation is None:
            raise ValueError("give a position, a rotation or both")
        return self


class JointPatch(Patch):
    limits: tuple[Number, Number] | None = None
    motor: Annotated[dict[str, Any], part_of(Motor)] | None = None
    break_force: Number | None = None
    break_torque: Number | None = None
    collide: Flag | None = None
    stiffness: Number | None = None
    damping: Number | None = None
    rest_length: Number | None = None


class RagdollPatch(Patch):
    mass: Number | None = None
    fall_speed: Number | None = None
    fall_distance: Number | None = None
    auto_get_up: Flag | None = None
    get_up_clips: Annotated[dict[str, Any], part_of(GetUpClips)] | None = None
    reflexes: Annotated[dict[str, Any], part_of(Reflexes)] | None = None
    friction: Number | None = None
    group: Groups | None = None
    mask: Groups | None = None
    report_contacts: Flag | None = None
    bodies: Annotated[tuple[RagdollBody, ...], Field(max_length=MOST_LINKS)] | None = None


class ControllerPatch(Patch):
    clips: Annotated[dict[str, Any], part_of(GaitClips)] | None = None
    step_height: Number | None = None
    max_slope: Number | None = None
    turn_speed: Number | None = None
    acceleration: Number | None = None
    radius: Number | None = None
    fall_height: Number | None = None


class PlayClip(LayerPlay):
    """With `clip` and `clip_from` left out, the one that is playing goes on with the options that are given changed.

    A new clip loops at a speed of 1, with no fade and with the root motion `translation`, unless it is told otherwise.
    """

    model_config = KEEPS_WHAT_IS_LEFT_OUT


class NewActor(ActorSpec):
    asset: Name = Field(description="An asset's id, or `mannequin`.")
