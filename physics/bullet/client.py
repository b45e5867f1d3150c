"""One pybullet world. It takes checked values only: pybullet crashes on others, or spreads NaN."""

import struct
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from poseblend.physics.bodies.records import DYNAMIC, STATIC
from poseblend.physics.bullet.library import bullet
from poseblend.physics.bullet.shapes import Shapes, needs_links
from poseblend.physics.geometry.solid import Solid
from poseblend.physics.specs import WorldSpec
from poseblend.scene.kernel import Array, Row

# A body of mass 0 passes no velocity on to what rides on it, so a kinematic one is just very heavy.
_KINEMATIC_MASS = 1e12


class Client:
    def __init__(self, spec: WorldSpec) -> None:
        self._id: int = bullet.connect(bullet.DIRECT)
        self.close = weakref.finalize(self, bullet.disconnect, self._id)
        self._shapes = Shapes(self._id)
        self._links: dict[int, list[int]] = {}
        self._radii: dict[int, float] = {}
        self._bouncy: set[tuple[int, int]] = set()  # Bodies' links whose contacts are solved only once they touch.
        bullet.setGravity(*spec.gravity, physicsClientId=self._id)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=spec.dt / spec.substeps,
            numSolverIterations=spec.iterations,
            collisionFilterMode=0,  # Both sides must agree to meet.
            deterministicOverlappingPairs=1,
            warmStartingFactor=0.85,  # At its default of 0.1, stacks creep.
            physicsClientId=self._id,
        )

    def add(self, body: Row, solid: Solid) -> int:
        mass = {STATIC: 0.0, DYNAMIC: float(body["mass"])}.get(int(body["type"]), _KINEMATIC_MASS)
        shapes, linked = self._shapes.of(solid), needs_links(solid)
        place = body["frame"].tolist()
        made: int = bullet.createMultiBody(
            mass,
            -1 if linked else shapes[0],
            basePosition=place[:3],
            baseOrientation=place[3:],
            useMaximalCoordinates=not linked,
            physicsClientId=self._id,
            **(_link_arguments(solid, shapes) if linked else {}),
        )
        self._links[made] = list(range(len(shapes))) if linked else [-1]
        self._radii[made] = solid.inner_radius
        inertia = body["inertia"].tolist() if body["type"] == DYNAMIC else [mass] * 3
        # Without a little damping, a body with links gains energy as it spins.
        damping = (
            {"angularDamping": 0.01 if body["type"] == DYNAMIC else 0.0, "maxJointVelocity": 1e4} if linked else {}
        )
        self._change(made, -1, mass=mass, localInertiaDiagonal=inertia, linearDamping=0.0, **damping)
        group, mask = _filter(body, solid)
        for index, link in enumerate(self._links[made]):
            bullet.setCollisionFilterGroupMask(made, link, group, mask, self._id)
            if solid.pieces:
                collider = solid.pieces[index].collider
                self._change(made, link, lateralFriction=collider.friction, restitution=collider.restitution)
                if collider.restitution and body["type"] == DYNAMIC:
                    # A contact that is found just before touching would brake the body instead of bouncing it.
                    self._change(made, link, contactProcessingThreshold=0.0)
                    self._bouncy.add((made, link))
        return made

    def remove(self, body: int) -> None:
        self._bouncy -= {(body, link) for link in self._links.pop(body)}
        del self._radii[body]
        bullet.removeBody(body, self._id)

    def set_settings(self, body: int, may_sleep: bool, sweeping: bool) -> None:
        if self._links[body] == [-1]:  # A body with links wakes a step late, and is never swept.
            state = bullet.ACTIVATION_STATE_ENABLE_SLEEPING if may_sleep else bullet.ACTIVATION_STATE_DISABLE_SLEEPING
            self._change(body, -1, activationState=state, ccdSweptSphereRadius=0.8 * self._radii[body] * sweeping)

    def set_meeting(self, first: int, second: int, meets: bool) -> None:
        for own in self._links[first]:
            for other in self._links[second]:
                bullet.setCollisionFilterPair(first, second, own, other, int(meets), self._id)

    def set_poses(self, bodies: Sequence[int], frames: Array) -> None:
        """This zeroes their velocities."""
        write, client = bullet.resetBasePositionAndOrientation, self._id
        for body, position, rotation in zip(bodies, frames[:, :3].tolist(), frames[:, 3:].tolist(), strict=True):
            write(body, position, rotation, client)

    def set_velocities(self, bodies: Sequence[int], linear: Array, angular: Array) -> None:
        write, client = bullet.resetBaseVelocity, self._id
        for body, velocity, spin in zip(bodies, linear.tolist(), angular.tolist(), strict=True):
            write(body, velocity, spin, client)

    def step(self) -> None:
        bullet.stepSimulation(self._id)

    def states(self, bodies: Sequence[int]) -> Array:
        """Position, rotation, linear and angular velocity of each body, end to end."""
        read_pose, read_velocity, client = bullet.getBasePositionAndOrientation, bullet.getBaseVelocity, self._id
        values: list[float] = []
        for body in bodies:
            position, rotation = read_pose(body, client)
            linear, angular = read_velocity(body, client)
            values += position
            values += rotation
            values += linear
            values += angular
        states = np.empty(len(values))
        struct.Struct(f"{len(values)}d").pack_into(states.data, 0, *values)
        return states

    def contacts(self, body: int | None = None) -> Sequence[Any]:
        """The last step's contact points: all, or those of one body, which is then always the first."""
        only = {} if body is None else {"bodyA": body}
        points: Sequence[Any] = bullet.getContactPoints(**only, physicsClientId=self._id)
        return points

    def force_at(self, point: Sequence[Any]) -> float:
        """A contact that was not solved still has the force of the last step in which it was."""
        unsolved = point[8] > 0 and ((point[1], point[3]) in self._bouncy or (point[2], point[4]) in self._bouncy)
        return 0.0 if unsolved else float(point[9])

    def _change(self, body: int, link: int, **values: Any) -> None:
        bullet.changeDynamics(body, link, physicsClientId=self._id, **values)


def _filter(body: Row, solid: Solid) -> tuple[int, int]:
    """Bodies that are not dynamic use the upper 16 bits, and do not look there, so they never meet each other."""
    group, mask = int(body["group"]), int(body["mask"])
    if body["sensor"] or not solid.pieces:
        return 0, 0
    bits = (group, mask | mask << 16) if body["type"] == DYNAMIC else (group << 16, mask)
    signed: tuple[int, int] = struct.unpack("2i", struct.pack("2I", *bits))
    return signed


def _link_arguments(solid: Solid, shapes: list[int]) -> dict[str, Any]:
    count = len(shapes)
    return {
        "linkMasses": [0.0] * count,
        "linkCollisionShapeIndices": shapes,
        "linkVisualShapeIndices": [-1] * count,
        "linkPositions": [list(piece.frame[0]) for piece in solid.pieces],
        "linkOrientations": [list(piece.frame[1]) for piece in solid.pieces],
        "linkInertialFramePositions": [[0.0, 0.0, 0.0]] * count,
        "linkInertialFrameOrientations": [[0.0, 0.0, 0.0, 1.0]] * count,
        "linkParentIndices": [0] * count,
        "linkJointTypes": [bullet.JOINT_FIXED] * count,
        "linkJointAxis": [[0.0, 0.0, 1.0]] * count,
    }
