"""What keeps a character on its feet: its mass, what that stands on, and where it steps next."""

import math
from typing import TypedDict

import numpy as np
from scipy.spatial import ConvexHull

from poseblend.commands.reads.characters import bone_rows
from poseblend.physics.characters.behaviours.step.behaviour import Step
from poseblend.physics.characters.behaviours.step.records import CATCHING, CLOSING
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.poses import POSITION, ROTATION
from poseblend.scene.maths.quaternions import rotate

# In heights.
_DOWN = 0.015  # How near to what is under it a body counts as on it.
_HOVER, _AS_LOW = 0.035, 0.005  # A capture can float by the first. Its lowest bodies are then down.
_RIM = np.array([(math.sin(turn), 0.0, math.cos(turn)) for turn in np.arange(8) * math.tau / 8])


class FootstepView(TypedDict):
    bone: int
    position: list[float]
    heading: float
    length: float


class BalanceView(TypedDict):
    actor: str
    center_of_mass: list[float]
    support: list[list[float]]
    next_steps: list[FootstepView]


def balance_view(world: PhysicsWorld, actor_id: str) -> BalanceView:
    """Of the pose that is shown. Raises if it has no ragdoll."""
    actor, characters = world.actor(actor_id), world._simulation.characters
    row = characters.row_of(actor.node._row)
    links = characters.ragdolls.links_at(row)
    poses = world._simulation.scene.graph.world_poses(bone_rows(actor)[characters.bones_of(row)])
    centres = [
        pose[POSITION] + rotate(tuple(pose[ROTATION]), tuple(centre))
        for pose, centre in zip(poses, links["centre"], strict=True)
    ]
    gaps = world._simulation.meter.clearances(np.array([row]))[0, : len(links)]
    is_down = gaps < np.clip(gaps.min() / actor.height + _AS_LOW, _DOWN, _HOVER) * actor.height
    return {
        "actor": actor_id,
        "center_of_mass": np.average(centres, axis=0, weights=links["mass"]).tolist(),
        "support": _outline(characters.capsules(row)[is_down], gaps[is_down]).tolist(),
        "next_steps": _next_steps(world, row),
    }


def _outline(capsules: Array, gaps: Array) -> Array:
    """The corners of the convex hull, seen from above, of the ground under these capsules."""
    points = []
    for capsule, gap in zip(capsules, gaps, strict=True):
        ends, radius = capsule[:6].reshape(2, 3), capsule[6]
        for end in ends[ends[:, 1] < ends[:, 1].min() + radius]:  # A raised heel bears nothing.
            points.append(end - (0.0, radius + gap, 0.0) + radius * _RIM)
    if not points:
        return np.zeros((0, 3))
    rims = np.concatenate(points)
    return np.asarray(rims[ConvexHull(rims[:, ::2], qhull_options="QJ").vertices])


def _next_steps(world: PhysicsWorld, row: int) -> list[FootstepView]:
    """The step reflex has the feet while it catches the character, and otherwise a controller may."""
    characters, footings = world._simulation.characters, world._simulation.footings.table
    reflex, node = characters.behaviour(Step).table[row], characters.actor_of(row)
    if characters.state_of(node) in ("fallen", "getting_up"):
        return []
    if reflex["mode"] in (CATCHING, CLOSING):
        footing = reflex["body"]
    elif node in footings.by_node and footings[footings.by_node[node]]["steered"]:
        footing = footings[footings.by_node[node]]
    else:
        return []
    bones = world._simulation.scene.actors.bone_rows(node).tolist()
    return [
        _footstep(foot["goal"], leg, float(footing["scale"]), bones.index(leg["foot"]))
        for foot, leg in zip(footing["feet"], footing["legs"], strict=True)
        if footing["has_legs"] and foot["swing"]["under_way"]
    ]


def _footstep(goal: Row, leg: Row, scale: float, bone: int) -> FootstepView:
    heading = math.remainder(goal["yaw"], math.tau)
    to_middle = 0.5 * (leg["heel"] + leg["tip"]) * scale * np.array([math.sin(heading), 0.0, math.cos(heading)])
    return {
        "bone": bone,
        "position": (goal["place"] + to_middle).tolist(),
        "heading": heading,
        "length": float(leg["tip"] - leg["heel"]) * scale,
    }
