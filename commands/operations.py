"""Every operation, with the route that it has. Commands, routes and their documentation are all made from this."""

from dataclasses import dataclass
from typing import Any, Literal

from poseblend.commands import payloads
from poseblend.commands.payloads import Nothing
from poseblend.physics.characters.controller.specs import ControllerSpec, Jump, Move, PlaceActor
from poseblend.physics.characters.specs import BoneBlend, Fall, Hit, RagdollSpec
from poseblend.physics.joints.specs import Joint
from poseblend.physics.specs import Blast
from poseblend.scene.animation.specs import Keyframes, StopLayer
from poseblend.scene.constraints.specs import Constraint
from poseblend.scene.motion.specs import Motion
from poseblend.scene.network.specs import NetworkPoses
from poseblend.scene.springs.specs import RemoveSpring, SpringSpec

Target = Literal["node", "actor", "joint"]
ON_NODE_OR_ACTOR = ("blend", "teleport")  # Each is two operations, told apart by what the command names.


@dataclass(frozen=True)
class Operation:
    op: str
    route: str  # A method, and a path below the world's.
    body: Any
    summary: str
    example: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        """Unlike `op`, no two operations share it."""
        return f"{self.op}_{self.target}" if self.op in ON_NODE_OR_ACTOR else self.op

    @property
    def target(self) -> Target | None:
        """The field that names what it acts on."""
        targets: tuple[Target, ...] = ("node", "actor", "joint")
        return next((each for each in targets if f"{{{each}}}" in self.route), None)


_CRATE = {
    "id": "crate",
    "authority": "blended",
    "transform": {"position": [0, 5, 0]},
    "pose_target": {"position": [0, 2, 0]},
    "body": {
        "type": "dynamic",
        "mass": 2,
        "physics_weight": 0.35,
        "animation_weight": 0.65,
        "colliders": [{"shape": {"type": "box", "size": [1, 1, 1]}}],
    },
}
_KEYS = {"keys": [{"time": 0, "position": [0, 2, 0]}, {"time": 2, "position": [3, 2, 0]}]}
_POSES = {"delay": 0.1, "poses": [{"time": 0, "position": [0, 2, 0]}, {"time": 0.1, "position": [0.2, 2, 0]}]}
_HERO = {"id": "hero", "asset": "mannequin", "clip": "walk", "position": [-3, 0, 0], "ragdoll": {}}

OPERATIONS = (
    Operation("create_node", "POST nodes", payloads.NewNode, "Create a node", _CRATE),
    Operation("update_node", "PATCH nodes/{node}", payloads.NodePatch, "Change a node", {"body": {"mass": 3}}),
    Operation(
        "set_authority",
        "PUT nodes/{node}/authority",
        payloads.SetAuthority,
        "Hand a node over",
        {"authority": "blended"},
    ),
    Operation(
        "set_pose_target",
        "PUT nodes/{node}/pose-target",
        payloads.SetPoseTarget,
        "Set a pose target",
        {"position": [1, 2, 0], "duration": 0.5},
    ),
    Operation(
        "set_pose_targets",
        "PUT pose-targets",
        payloads.SetPoseTargets,
        "Set many pose targets",
        {"targets": {"crate": {"position": [0, 3, 0]}}},
    ),
    Operation(
        "blend", "POST nodes/{node}/blend", payloads.Blend, "Fade a body's blend", {"physics_weight": 1, "fade": 0.3}
    ),
    Operation("impulse", "POST nodes/{node}/impulse", payloads.Impulse, "Apply an impulse", {"impulse": [0, 10, 0]}),
    Operation(
        "force",
        "POST nodes/{node}/force",
        payloads.Force,
        "Apply a force and a torque",
        {"force": [5, 0, 0], "duration": 1},
    ),
    Operation("blast", "POST blast", Blast, "Set off a blast", {"center": [2, 0, 0], "impulse": 400, "radius": 5}),
    Operation(
        "shoot",
        "POST shoot",
        payloads.Shoot,
        "Cast a ray, and hit what it meets",
        {"origin": [0, 10, 0], "direction": [0, -1, 0], "impulse": 5},
    ),
    Operation("teleport", "POST nodes/{node}/teleport", payloads.Teleport, "Teleport a node", {"position": [0, 3, 0]}),
    Operation("set_clip", "PUT nodes/{node}/clip", Keyframes, "Play keyframes on a node", _KEYS),
    Operation("clear_clip", "DELETE nodes/{node}/clip", Nothing, "Stop a node's keyframes"),
    Operation(
        "set_motion",
        "PUT nodes/{node}/motion",
        Motion,
        "Set a motion controller",
        {"type": "velocity", "linear": [1, 0, 0]},
    ),
    Operation("clear_motion", "DELETE nodes/{node}/motion", Nothing, "Remove a motion controller"),
    Operation(
        "set_constraint",
        "PUT nodes/{node}/constraint",
        Constraint,
        "Set a constraint",
        {"type": "look_at", "point": [0, 0, 5]},
    ),
    Operation("clear_constraint", "DELETE nodes/{node}/constraint", Nothing, "Remove a constraint"),
    Operation("network_poses", "POST nodes/{node}/network-poses", NetworkPoses, "Send time-stamped poses", _POSES),
    Operation("clear_network_poses", "DELETE nodes/{node}/network-poses", Nothing, "Drop a node's network poses"),
    Operation(
        "create_joint",
        "POST joints",
        Joint,
        "Create a joint",
        {"id": "hinge", "type": "hinge", "a": "crate", "anchor": [0.5, 3, 0]},
    ),
    Operation("update_joint", "PATCH joints/{joint}", payloads.JointPatch, "Change a joint", {"motor": {"speed": 1}}),
    Operation("delete_joint", "DELETE joints/{joint}", Nothing, "Delete a joint"),
    Operation("delete_node", "DELETE nodes/{node}", Nothing, "Delete a node and all below it"),
    Operation("create_actor", "POST actors", payloads.NewActor, "Place an asset", _HERO),
    Operation(
        "play",
        "POST actors/{actor}/play",
        payloads.PlayClip,
        "Play a clip",
        {"clip": "punch", "layer": "upper", "mask": "chest", "fade": 0.3},
    ),
    Operation("stop", "POST actors/{actor}/stop", StopLayer, "Take a layer away", {"layer": "upper", "fade": 0.3}),
    Operation("set_ragdoll", "PUT actors/{actor}/ragdoll", RagdollSpec, "Give an actor a ragdoll", {"mass": 80}),
    Operation(
        "update_ragdoll",
        "PATCH actors/{actor}/ragdoll",
        payloads.RagdollPatch,
        "Change fields of an actor's ragdoll",
        {"auto_get_up": True},
    ),
    Operation(
        "blend",
        "POST actors/{actor}/blend",
        BoneBlend,
        "Set the controls of bones",
        {"bone": "left_upper_arm", "physics_weight": 1, "strength": 0},
    ),
    Operation("hit", "POST actors/{actor}/hit", Hit, "Hit a character", {"bone": "chest", "impulse": [0, 0, -40]}),
    Operation("fall", "POST actors/{actor}/fall", Fall, "Faint, or fall and protect itself", {"protect": True}),
    Operation("get_up", "POST actors/{actor}/get-up", Nothing, "Get up after a fall"),
    Operation(
        "set_controller",
        "PUT actors/{actor}/controller",
        ControllerSpec,
        "Give an actor a controller",
        {"step_height": 0.3},
    ),
    Operation(
        "update_controller",
        "PATCH actors/{actor}/controller",
        payloads.ControllerPatch,
        "Change fields of an actor's controller",
        {"acceleration": 10},
    ),
    Operation("move", "POST actors/{actor}/move", Move, "Steer a character", {"to": [2, 0, 3], "speed": 1.4}),
    Operation("jump", "POST actors/{actor}/jump", Jump, "Jump", {"speed": 4}),
    Operation(
        "teleport",
        "POST actors/{actor}/teleport",
        PlaceActor,
        "Teleport a character",
        {"position": [0, 0, 2], "heading": 1.57},
    ),
    Operation("delete_controller", "DELETE actors/{actor}/controller", Nothing, "Remove an actor's controller"),
    Operation("add_spring", "POST actors/{actor}/springs", SpringSpec, "Let bones swing", {"bone": "left_lower_arm"}),
    Operation(
        "remove_spring", "POST actors/{actor}/remove-spring", RemoveSpring, "Remove springs", {"bone": "left_lower_arm"}
    ),
    Operation("delete_ragdoll", "DELETE actors/{actor}/ragdoll", Nothing, "Remove an actor's ragdoll"),
    Operation("delete_actor", "DELETE actors/{actor}", Nothing, "Delete an actor"),
)
