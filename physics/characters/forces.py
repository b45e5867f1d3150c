"""What pushed on each character in the last step, and what it is standing on. Recordings read these."""

import math

import numpy as np

from poseblend.physics.articulation.records import Links, Loads, Ragdolls, Touches, capsule
from poseblend.physics.bodies.proximity import may_reach
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.geometry.distance import deepest_along, nearest, next_convex
from poseblend.physics.joints.records import Joints
from poseblend.physics.joints.system import JointSystem
from poseblend.physics.level.survey import Nearby, Surfaces, find_nearby
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Array, Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, to_inner
from poseblend.scene.maths.quaternions import unrotate
from poseblend.scene.maths.vectors import Vec, add_scaled, dot, put_at, vec, vec_at

_APPLIED = 3 * MOST_LINKS  # A row has a force for each limb's contacts, and then the one of all else.
_LOOK_WITHIN = 0.1  # In heights.
_BEARING_SLOPE = 0.5  # The least upward part of the normal of what a limb can be on.


@inline
def _add(forces: Floats, at: int, value: Vec, scale: float) -> None:
    put_at(forces, at, add_scaled(vec_at(forces, at), value, scale))


@kernel
def _begin(forces: Floats2, ragdolls: Ragdolls, active: Ints, dt: float) -> None:
    for row in active:
        ragdoll = ragdolls[row]
        forces[row, :] = 0.0
        for index in range(ragdoll.count):
            _add(forces[row], _APPLIED, vec(ragdoll.limbs[index].impulse), 1.0 / dt)


@kernel
def _gather(
    forces: Floats2,
    ragdolls: Ragdolls,
    loaded: Ints,
    loads: Loads,
    joints: Joints,
    on_limbs: Ints,
    touches: Touches,
    dt: float,
    substeps: int,
) -> None:
    for at in range(len(touches)):
        touch = touches[at]
        if touch.ragdoll >= 0 and touch.ragdoll != touch.other_ragdoll:
            _add(forces[touch.ragdoll], 3 * touch.limb, vec(touch.whole_impulse), 1.0 / dt)
            if touch.other_ragdoll >= 0:
                _add(forces[touch.other_ragdoll], 3 * touch.other_limb, vec(touch.whole_impulse), -1.0 / dt)
    for row in loaded:
        for index in range(ragdolls[row].count):
            _add(forces[row], _APPLIED, vec(loads[ragdolls[row].first_motor + index].force), 1.0 / substeps)
    for row in on_limbs:
        joint = joints[row]
        for side in range(2):
            for at in range(joint.equation_count if joint.limbs[side].yields and not joint.broken else 0):
                scale = (2 * side - 1) * joint.impulses[at] / dt
                _add(forces[joint.limbs[side].ragdoll], _APPLIED, vec_at(joint.wrenches, 6 * at), scale)


@inline
def _clearance(data: Floats, surface: Row, start: Vec, end: Vec, up: Vec, radius: float, reach: float) -> float:
    place, least = frame(surface.frame), math.inf
    start, end, up = to_inner(place, start), to_inner(place, end), unrotate(place[1], up)
    convex = next_convex(data, (surface.geometry, -1, -1), start, end, reach)
    while convex[1] >= 0:
        for point in (start, end, deepest_along(data, convex, start, end)):
            gap, normal = nearest(data, convex, point)
            if gap < reach and dot(normal, up) > _BEARING_SLOPE:
                least = min(least, gap - radius)
        convex = next_convex(data, convex, start, end, reach)
    return least


@kernel
def _measure_clearances(
    nodes: Nodes,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    rows: Ints,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    found: Ints,
    out: Floats2,
) -> None:
    for at in range(len(rows)):
        character, ragdoll = characters[rows[at]], ragdolls[rows[at]]
        margin, hips = _LOOK_WITHIN * character.height, world_frame(nodes, character.activation.hips)[0]
        reach = character.activation.reach + margin
        near = find_nearby(nodes, tree, order, Nearby(surfaces, data, found), ragdoll, hips, (reach, reach, reach))
        for index in range(character.count):
            link = links[ragdoll.links + index]
            start, end = capsule(link, world_frame(nodes, character.limbs[index].node))
            for row in near.rows:
                if may_reach(surfaces[row], start, end, link.radius + margin):
                    gap = _clearance(
                        data, surfaces[row], start, end, vec(ragdoll.up), link.radius, link.radius + margin
                    )
                    # A clip can walk through a table, which does not make the trunk rest on it.
                    if gap > -link.radius or character.limbs[index].foot:
                        out[at, index] = min(out[at, index], gap)


class ForceMeter:
    """Nothing in a step depends on it, so it is not stored."""

    def __init__(self, characters: CharacterTables, joints: JointSystem, substeps: int) -> None:
        self._characters, self._joints, self._substeps = characters, joints, substeps
        self._forces: Array = np.zeros((0, _APPLIED + 3))

    def begin(self, active: Array) -> None:
        """At the start of a step, before behaviours and the solver use up the impulses of hits."""
        if len(active):
            _begin(self._rows(), self._characters.ragdolls.table.rows, active, self._characters.dt)

    def gather(self, touches: Array) -> None:
        """After each substep's solve."""
        ragdolls, joints = self._characters.ragdolls, self._joints
        if len(ragdolls.present):
            _gather(
                self._forces, ragdolls.table.rows, ragdolls.loaded, ragdolls.loads, joints.table.rows,
                joints.on_limbs(), touches, self._characters.dt, self._substeps,
            )  # fmt: skip

    def forces(self, rows: Array) -> tuple[Array, Array]:
        """Mean newtons in the world: of contacts as (rows, MOST_LINKS, 3), and of hits, forces and joints together."""
        is_simulated = self._characters.table.rows["activation"]["in_solver"][rows]
        forces = np.where(is_simulated[:, None], self._rows()[rows], 0.0).reshape(len(rows), MOST_LINKS + 1, 3)
        return forces[:, :-1], forces[:, -1]

    def clearances(self, rows: Array) -> Array:
        """(rows, MOST_LINKS): metres from each capsule, as shown, to what is under it. Infinite if that is far."""
        characters, out = self._characters, np.full((len(rows), MOST_LINKS), np.inf)
        if len(rows):
            tables = characters.scene.graph.nodes.rows, characters.table.rows, characters.ragdolls.table.rows
            _measure_clearances(*tables, characters.ragdolls.links.data, rows, *characters.level.as_it_is(), out)
        return out

    def _rows(self) -> Array:
        if len(self._forces) < len(self._characters.table.rows):
            self._forces = np.pad(self._forces, ((0, len(self._characters.table.rows) - len(self._forces)), (0, 0)))
        return self._forces
