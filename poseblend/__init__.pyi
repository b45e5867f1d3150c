"""poseblend blends animation with physics. This is its whole public API."""

from .baking.recording.recorder import Recorder
from .baking.scenarios.runner import bake
from .baking.take import Take
from .commands.apply import apply_commands
from .physics.actor import Actor
from .physics.bodies.specs import Drive
from .physics.characters.specs import RagdollSpec
from .physics.geometry.specs import Box, Capsule, Collider, ConvexHull, Cylinder, HeightField, Mesh, Sphere
from .physics.joints.specs import BallJoint, FixedJoint, HingeJoint, Motor, SliderJoint, SpringJoint
from .physics.precompile import warm_up
from .physics.rigid_body import RigidBody
from .physics.snapshots.file import Snapshot
from .physics.world import PhysicsWorld, StepResult
from .scene.animation.specs import Keyframes
from .scene.assets.asset import Asset
from .scene.assets.loading import load_asset
from .scene.constraints.specs import ChainIK, Follow, LookAt, TwoBoneIK
from .scene.errors import AuthorityWarning, BlendWarning, Conflict, Invalid, LimitExceeded, NotFound, PoseblendError
from .scene.events import Event
from .scene.graph.component import Component
from .scene.graph.node import Node
from .scene.graph.pose_target import PoseTarget
from .scene.graph.transform import Subscription, Transform
from .scene.motion.specs import FollowPath, MoveTo, RotateTo, Velocity
from .scene.scene import Scene

__all__ = [
    "Actor",
    "Asset",
    "AuthorityWarning",
    "BallJoint",
    "BlendWarning",
    "Box",
    "Capsule",
    "ChainIK",
    "Collider",
    "Component",
    "Conflict",
    "ConvexHull",
    "Cylinder",
    "Drive",
    "Event",
    "FixedJoint",
    "Follow",
    "FollowPath",
    "HeightField",
    "HingeJoint",
    "Invalid",
    "Keyframes",
    "LimitExceeded",
    "LookAt",
    "Mesh",
    "Motor",
    "MoveTo",
    "Node",
    "NotFound",
    "PhysicsWorld",
    "PoseTarget",
    "PoseblendError",
    "RagdollSpec",
    "Recorder",
    "RigidBody",
    "RotateTo",
    "Scene",
    "SliderJoint",
    "Snapshot",
    "Sphere",
    "SpringJoint",
    "StepResult",
    "Subscription",
    "Take",
    "Transform",
    "TwoBoneIK",
    "Velocity",
    "apply_commands",
    "bake",
    "load_asset",
    "warm_up",
]
