"""Gathers what takes part in a substep, and gives the kernels their scratch space."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from poseblend.physics.articulation import limb_joints
from poseblend.physics.articulation.collisions import find_touches, measure_ragdolls
from poseblend.physics.articulation.correction import correct_positions
from poseblend.physics.articulation.effort import load_with_springs, note_slips, take_forces
from poseblend.physics.articulation.equations import ENTRY, EQUATION, LOCK, MOST_ENTRIES, TALLY, UNKNOWN
from poseblend.physics.articulation.heaps import SMALLEST_HEAP, keep_impulses, warm_start
from poseblend.physics.articulation.integration import advance_ragdolls
from poseblend.physics.articulation.motors import drive_ragdolls
from poseblend.physics.articulation.projection import (
    add_anchored_contacts,
    anchor_contacts,
    any_joint_open,
    finish_joints,
    hold_ragdolls,
    take_pushes,
)
from poseblend.physics.articulation.ragdolls import NO_ROWS, RagdollSet
from poseblend.physics.articulation.records import REACH, TOUCH, WORK
from poseblend.physics.articulation.rigid import BODY_UNKNOWNS
from poseblend.physics.articulation.snags import find_strains, update_snags
from poseblend.physics.articulation.substep import assemble_joints, assemble_ragdolls, hand_over, measure_joints, solve
from poseblend.physics.articulation.supports import NO_TOUCHES, ContactsFor, Supports, in_one_array
from poseblend.physics.articulation.swings import Swings
from poseblend.physics.bodies.proximity import update_bounds
from poseblend.physics.bodies.records import DYNAMIC
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.bullet.sync import Contact
from poseblend.physics.geometry.aabb_tree import box_tree
from poseblend.physics.joints.ordering import Order
from poseblend.physics.joints.records import MOST_EQUATIONS
from poseblend.physics.joints.system import JointSystem
from poseblend.physics.specs import MOST_LINKS, WorldSpec
from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import in_lines

_TOUCHES_PER_RAGDOLL = 160
_MOST_ATTEMPTS = 4  # At one substep, while joints or motors bear more than was allowed for.
_MOST_ROUNDS = 12  # Of closing joints.
_NO_JOINTS = Order(NO_ROWS, NO_ROWS, 0)

# What kernels make a `System` of. Passing them a named tuple would cost 3 µs a call.
Buffers = tuple[Array, Array, Array, Array, Array, Array]


class ArticulationSolver:
    def __init__(
        self,
        spec: WorldSpec,
        bodies: BodySystem,
        joints: JointSystem,
        ragdolls: RagdollSet,
        swings: Swings,
        standing_contacts: ContactsFor,
        contacts: Callable[[int], list[Contact]],
    ) -> None:
        self._spec, self._bodies, self._joints, self._ragdolls = spec, bodies, joints, ragdolls
        self._standing_contacts, self._contacts, self._order = standing_contacts, contacts, _NO_JOINTS
        self._swings, self._dt = swings, spec.dt / spec.substeps
        self._supports = Supports(bodies, joints, self._dt)
        self._buffers: dict[str, Array] = {}
        self._tallies = np.zeros(1, TALLY)
        self._touches = NO_TOUCHES  # Those of ragdolls, in this substep.
        self._pushed = np.empty(3 + 3 * MOST_LINKS)

    def solve(self, substep: int) -> Array:
        """Before pybullet's substep. Gives the touches that it solved."""
        ragdolls, bodies, swings = self._ragdolls, self._bodies.table.rows, self._swings
        struck = swings.find_props()
        may_touch = len(ragdolls.moving) or (len(ragdolls.present) and self._bodies.counts[DYNAMIC])
        if not may_touch and not self._joints.table.count and not swings.any_riding:
            return NO_TOUCHES
        rows, links, moving = ragdolls.table.rows, ragdolls.links.data, ragdolls.moving
        dt, work = self._dt, self._buffer("work", WORK, MOST_LINKS)
        factors = self._buffer("factors", np.float64, ragdolls.factor_size + 1)
        touches = self._drive(substep, work, factors)
        touched = touches["other_body"].tolist() + struck["body"].tolist() if self._bodies.counts[DYNAMIC] else []
        yielding, supports = self._supports.find(touched, self._standing_contacts, False)
        everything = in_one_array(touches, struck, supports) if len(struck) or len(supports) else touches
        self._touches = touches = everything[: len(touches)]
        swings.bound(everything)
        if len(ragdolls.present) or len(yielding) or self._joints.table.count:
            room = 3 * len(everything) + 3 * MOST_LINKS * len(moving)
            system = self._make_room(yielding, room, ragdolls.unknown_count)
            self._solve_speeds(system, yielding, everything, work, factors)
            hand_over(*system, bodies, yielding, everything, self._bodies.gravity, dt)
            if self._may_be_heaped():
                keep_impulses(system[0], rows, moving, touches)
            if len(moving):
                advance_ragdolls(system[2], rows, moving, links, work, factors, self._pushed, dt)
                correct_positions(
                    *system, rows, moving, links, work, factors, bodies, touches, dt, self._spec.iterations
                )
        swings.spend(everything)
        return everything

    def _drive(self, substep: int, work: Array, factors: Array) -> Array:
        """Give the ragdolls their forces and motors. Gives what they then touch."""
        ragdolls, bodies, joints = self._ragdolls, self._bodies.table.rows, self._joints.table.rows
        rows, links, loaded, loads = ragdolls.table.rows, ragdolls.links.data, ragdolls.loaded, ragdolls.loads
        on_limbs, dt = self._joints.on_limbs(), self._dt
        if len(on_limbs) or len(loaded):
            limb_joints.link_ends(joints, on_limbs, rows, ragdolls.present, loaded)
            limb_joints.weigh_held(joints, bodies, rows, loaded, links, loads)
            take_forces(rows, loaded, loads, dt)
        if not len(ragdolls.present):
            return NO_TOUCHES
        gravity, substeps = self._bodies.gravity, self._spec.substeps
        drive_ragdolls(
            rows, ragdolls.moving, links, work, ragdolls.motors, loads, factors, gravity, dt, substep, substeps
        )
        touches = self._find_touches()
        if len(on_limbs):
            return touches[: limb_joints.drop_joined_touches(joints, bodies, rows, links, touches)]
        return touches

    def _solve_speeds(self, system: Buffers, yielding: Array, touches: Array, work: Array, factors: Array) -> None:
        """Again, for as long as a joint breaks, or a joint or a motor bears more than was allowed for."""
        ragdolls, bodies, joints = self._ragdolls, self._bodies.table.rows, self._joints.table.rows
        rows, links, moving, loaded = ragdolls.table.rows, ragdolls.links.data, ragdolls.moving, ragdolls.loaded
        spec, dt, motors = self._spec, self._dt, ragdolls.motors
        on_limbs, loads = self._joints.on_limbs(), ragdolls.loads
        if len(on_limbs):
            meets = self._buffer("meets", np.int64, len(bodies))
            limb_joints.limit_blows(joints, on_limbs, bodies, rows, links, loads, touches, dt, meets)
        for attempt in itertools.count(1):
            self._assemble_joints(system, yielding, loaded)
            assemble_ragdolls(*system, bodies, rows, moving, links, work, motors, factors, touches, dt, spec.dt)
            if self._may_be_heaped():
                warm_start(*system, bodies, rows, ragdolls.present, self._touches)
            solve(*system, spec.iterations, True)
            overloaded = len(loaded) and note_slips(system[2], rows, loaded, links, loads, factors, dt)
            if overloaded and attempt < _MOST_ATTEMPTS:  # No joint breaks under a force that no muscle could give.
                continue
            broke, strained = measure_joints(*system, bodies, joints, dt) if len(joints) else (False, False)
            self._joints.broke |= broke  # What it held goes on as if it had not been there.
            bounded = len(loaded) and find_strains(joints, on_limbs, bodies, rows, links, dt)
            if not (broke or bounded or (strained and attempt < _MOST_ATTEMPTS)):
                return

    def _may_be_heaped(self) -> bool:
        return len(self._ragdolls.present) >= SMALLEST_HEAP and len(self._ragdolls.moving) > 0

    def close_joints(self) -> None:
        """After pybullet's substep."""
        if not self._joints.table.count:
            return
        bodies, joints, dt = self._bodies.table.rows, self._joints.table.rows, self._dt
        ragdolls, on_limbs = self._ragdolls, self._joints.on_limbs()
        rows, loaded = ragdolls.table.rows, ragdolls.loaded if len(on_limbs) else NO_ROWS
        if len(loaded):
            limb_joints.read_limbs(joints, on_limbs, rows)
        finish_joints(bodies, joints, dt)
        if any_joint_open(bodies, joints):
            self._project(loaded)
        if len(loaded):
            update_snags(joints, on_limbs, bodies)

    def _project(self, loaded: Array) -> None:
        bodies, joints, dt = self._bodies.table.rows, self._joints.table.rows, self._dt
        ragdolls, on_limbs = self._ragdolls, self._joints.on_limbs()
        yielding, contacts = self._supports.find([], lambda _: self._contacts, True)
        anchor_contacts(bodies, contacts)
        room = len(contacts) + (len(self._touches) + 3 * MOST_LINKS * len(loaded) if len(loaded) else 0)
        system, tensions = self._make_room(yielding, room, ragdolls.unknown_count), joints["tension"].copy()
        system[2]["first"] = -1  # The ragdolls that bear no load are left alone.
        movers = self._movers()
        for _ in range(_MOST_ROUNDS):
            self._assemble_joints(system, yielding, loaded)
            add_anchored_contacts(*system, bodies, contacts, dt)
            if len(loaded):
                hold_ragdolls(*system, *movers, ragdolls.moving, self._touches, dt)
            solve(*system, self._spec.iterations, False)
            take_pushes(*system, *movers, loaded, yielding, joints, dt)
            if len(loaded):
                limb_joints.read_limbs(joints, on_limbs, ragdolls.table.rows)
            if not any_joint_open(bodies, joints):
                break
        bodies["slot"][yielding], joints["tension"] = -1, tensions

    def _make_room(self, yielding: Array, equations: int, first_slot: int) -> Buffers:
        """For the joints' equations and so many more. The unknowns of the bodies that yield start at `first_slot`."""
        joint_count = self._joints.table.count
        if len(yielding):
            slots = np.arange(first_slot, first_slot + BODY_UNKNOWNS * len(yielding), BODY_UNKNOWNS)
            self._bodies.table.columns["slot"][yielding] = slots
        self._order = self._joints.order.get() if joint_count else _NO_JOINTS
        equations += MOST_EQUATIONS * joint_count
        return (
            self._buffer("equations", EQUATION, equations),
            self._buffer(
                "entries", ENTRY, equations * 2 * max(self._ragdolls.widest // 3, BODY_UNKNOWNS) + 4 * MOST_ENTRIES
            ),
            self._buffer("unknowns", UNKNOWN, first_slot + BODY_UNKNOWNS * len(yielding)),
            self._buffer("locks", LOCK, MOST_EQUATIONS * joint_count),
            self._buffer("lock_factors", np.float64, self._order.factor_size),
            self._tallies,
        )

    def _movers(self) -> tuple[Array, Array, Array, Array]:
        """What kernels make `Movers` of."""
        ragdolls = self._ragdolls
        factors = self._buffer("factors", np.float64, ragdolls.factor_size + 1)
        return self._bodies.table.rows, ragdolls.table.rows, ragdolls.links.data, factors

    def _assemble_joints(self, system: Buffers, yielding: Array, loaded: Array) -> None:
        bodies, joints, order = self._bodies.table.rows, self._joints.table.rows, self._order
        if len(loaded):
            (_, rows, links, factors), loads = self._movers(), self._ragdolls.loads
            limb_joints.pass_tension(joints, bodies, rows, loaded, links, loads)
            load_with_springs(system[2], rows, loaded, links, self._buffers["work"], loads, factors, self._dt)
        if not len(yielding) and not self._joints.table.count:
            self._tallies[0] = 0, 0, 0
            return
        least = self._buffer("least_inertias", np.float64, 2 * len(bodies)).reshape(-1, 2)
        assemble_joints(
            *system, *self._movers(), yielding, joints, order.rows, order.reaches, least, self._bodies.gravity, self._dt
        )

    def _find_touches(self) -> Array:
        ragdolls, bodies, present = self._ragdolls, self._bodies, self._ragdolls.present
        rows, links, boxes = ragdolls.table.rows, ragdolls.links.data, np.empty((len(present), 6))
        reaches = self._buffer("reaches", REACH, len(ragdolls.motors))
        measure_ragdolls(rows, present, links, self._dt, boxes, reaches)
        tree, order = box_tree(boxes)
        update_bounds(bodies.table.rows)
        touches = self._buffer("touches", TOUCH, _TOUCHES_PER_RAGDOLL * len(present))
        count = find_touches(
            bodies.nodes(),
            rows,
            present[order],
            tree,
            links,
            ragdolls.motors,
            reaches,
            bodies.table.rows,
            bodies.geometry.data,
            self._dt,
            touches,
        )
        return touches[:count]

    def _buffer(self, name: str, dtype: Any, size: int) -> Array:
        if name not in self._buffers or len(self._buffers[name]) < size:
            self._buffers[name] = in_lines(size + size // 2, np.dtype(dtype))
        return self._buffers[name][:size]
