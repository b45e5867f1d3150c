"""poseblend blends animation with physics. This is its whole public API."""

from .baking.options import Format
from .baking.recording.recorder import Recorder
from .baking.scenarios.runner import BakedTake, bake
from .baking.take import Take
from .commands.apply import apply_commands
from .physics.actor import Actor
from .physics.bodies.specs import BodySpec, BodyType, Drive
from .physics.body_velocity import BodyVelocity
from .physics.characters.controller.specs import ControllerSpec, GaitClips
from .physics.characters.specs import (
    BorrowedClip,
    CharacterState,
    GetUpClips,
    RagdollBody,
    RagdollJoint,
    RagdollSpec,
    Reflexes,
)
from .physics.event_types import (
    AnyEvent,
    ArrivedEvent,
    AuthorityConflictEvent,
    BlockedEvent,
    BodyStoppedEvent,
    ClipEndedEvent,
    CollisionEndEvent,
    CollisionStartEvent,
    CollisionStayEvent,
    FellEvent,
    GotUpEvent,
    HitEvent,
    JointBrokenEvent,
    KeyframesEndedEvent,
    LandedEvent,
    MotionEndedEvent,
    RecoveredEvent,
    SensorEnterEvent,
    SensorExitEvent,
    SettledEvent,
    SlippedEvent,
    SteppedEvent,
    TargetUnusedEvent,
    TrippedEvent,
    ZeroScaleEvent,
)
from .physics.geometry.specs import Box, Capsule, Collider, ConvexHull, Cylinder, HeightField, Mesh, Shape, Sphere
from .physics.joints.specs import BallJoint, FixedJoint, HingeJoint, Joint, Motor, SliderJoint, SpringJoint
from .physics.precompile import warm_up
from .physics.queries.specs import Ray
from .physics.results import (
    AxisJointState,
    BasicJointState,
    BodyHit,
    BodyRayHit,
    JointState,
    LimbHit,
    LimbRayHit,
    OverlapHit,
    RayHit,
    SpringJointState,
    StepResult,
)
from .physics.rigid_body import RigidBody
from .physics.snapshots.file import Snapshot
from .physics.specs import WorldSpec
from .physics.world import PhysicsWorld
from .scene.animation.specs import Key, Keyframes, RootMotion
from .scene.arguments import FilePath, MatrixLike, RotationLike, SpecDict, Unset, VectorLike
from .scene.assets.asset import Asset
from .scene.assets.clip import Clip
from .scene.assets.loading import load_asset
from .scene.assets.options import PositionChannels, Unit, UpAxis
from .scene.authority import Authority
from .scene.constraints.specs import ChainIK, Constraint, Follow, LookAt, TwoBoneIK
from .scene.errors import AuthorityWarning, BlendWarning, Conflict, Invalid, LimitExceeded, NotFound, PoseblendError
from .scene.events import Event
from .scene.graph.component import Component
from .scene.graph.live import LiveQuaternion, LiveVector
from .scene.graph.node import Node
from .scene.graph.pose_target import PoseTarget
from .scene.graph.transform import Subscription, Transform
from .scene.limits import Limits
from .scene.motion.specs import FollowPath, Motion, MoveTo, RotateTo, Velocity
from .scene.network.specs import NetworkPoses, TimedPose
from .scene.scene import Scene
from .scene.springs.specs import Spring, SpringCollider, SpringSpec

__all__ = [
    "Actor",
    "AnyEvent",
    "ArrivedEvent",
    "Asset",
    "Authority",
    "AuthorityConflictEvent",
    "AuthorityWarning",
    "AxisJointState",
    "BakedTake",
    "BallJoint",
    "BasicJointState",
    "BlendWarning",
    "BlockedEvent",
    "BodyHit",
    "BodyRayHit",
    "BodySpec",
    "BodyStoppedEvent",
    "BodyType",
    "BodyVelocity",
    "BorrowedClip",
    "Box",
    "Capsule",
    "ChainIK",
    "CharacterState",
    "Clip",
    "ClipEndedEvent",
    "Collider",
    "CollisionEndEvent",
    "CollisionStartEvent",
    "CollisionStayEvent",
    "Component",
    "Conflict",
    "Constraint",
    "ControllerSpec",
    "ConvexHull",
    "Cylinder",
    "Drive",
    "Event",
    "FellEvent",
    "FilePath",
    "FixedJoint",
    "Follow",
    "FollowPath",
    "Format",
    "GaitClips",
    "GetUpClips",
    "GotUpEvent",
    "HeightField",
    "HingeJoint",
    "HitEvent",
    "Invalid",
    "Joint",
    "JointBrokenEvent",
    "JointState",
    "Key",
    "Keyframes",
    "KeyframesEndedEvent",
    "LandedEvent",
    "LimbHit",
    "LimbRayHit",
    "LimitExceeded",
    "Limits",
    "LiveQuaternion",
    "LiveVector",
    "LookAt",
    "MatrixLike",
    "Mesh",
    "Motion",
    "MotionEndedEvent",
    "Motor",
    "MoveTo",
    "NetworkPoses",
    "Node",
    "NotFound",
    "OverlapHit",
    "PhysicsWorld",
    "PoseTarget",
    "PoseblendError",
    "PositionChannels",
    "RagdollBody",
    "RagdollJoint",
    "RagdollSpec",
    "Ray",
    "RayHit",
    "Recorder",
    "RecoveredEvent",
    "Reflexes",
    "RigidBody",
    "RootMotion",
    "RotateTo",
    "RotationLike",
    "Scene",
    "SensorEnterEvent",
    "SensorExitEvent",
    "SettledEvent",
    "Shape",
    "SliderJoint",
    "SlippedEvent",
    "Snapshot",
    "SpecDict",
    "Sphere",
    "Spring",
    "SpringCollider",
    "SpringJoint",
    "SpringJointState",
    "SpringSpec",
    "StepResult",
    "SteppedEvent",
    "Subscription",
    "Take",
    "TargetUnusedEvent",
    "TimedPose",
    "Transform",
    "TrippedEvent",
    "TwoBoneIK",
    "Unit",
    "Unset",
    "UpAxis",
    "VectorLike",
    "Velocity",
    "WorldSpec",
    "ZeroScaleEvent",
    "apply_commands",
    "bake",
    "load_asset",
    "warm_up",
]
