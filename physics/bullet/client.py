"""One pybullet world. It takes checked values only: pybullet crashes on others, or spreads NaN."""

import itertools
import struct
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from poseblend.physics.bodies.records import DYNAMIC, STATIC
from poseblend.physics.bullet.library import bullet
from poseblend.physics.bullet.shapes import Shape, Shapes
from poseblend.physics.geometry.solid import Solid
from poseblend.physics.specs import WorldSpec
from poseblend.scene.kernel import Array, Row

# A body of mass 0 passes no velocity on to what rides on it, so a kinematic one is just very heavy.
_KINEMATIC_MASS = 1e12  # kg
_WARM_START = 0.85  # The share of a contact's last impulse that it starts from. At pybullet's 0.1, stacks creep.
_LINKED_SPIN_DAMPING = 0.01  # Without it, a body with links gains energy as it spins.
_LINKED_TOP_SPEED = 1e4  # m/s and rad/s. pybullet's own is 100.
_STATE = struct.Struct("13d")
_BODY_BYTES = 4000  # About what a body takes, and keeps after it is removed.
_WASTE_BYTES, _WASTE_SHARE = 8 << 20, 0.5  # Less than this, or than this share of what is used, is not worth freeing.


class Client:
    def __init__(self, spec: WorldSpec) -> None:
        self._id: int = bullet.connect(bullet.DIRECT)
        self.close = weakref.finalize(self, bullet.disconnect, self._id)
        self._shapes = Shapes(self._id)
        self._links: dict[int, list[int]] = {}
        self._splits: dict[int, list[int]] = {}  # All the parts of each static body that has several, by the first.
        self._solids: dict[int, Solid] = {}
        self._static: set[int] = set()
        self._placed: set[int] = set()  # Those of them that are new, or have been moved, since the last step.
        self._removed = 0
        self.is_wasteful = False  # Much of its memory is held by what was removed, and only a new client frees that.
        self._bouncy: set[tuple[int, int]] = set()  # Bodies' links whose contacts are solved only once they touch.
        bullet.setGravity(*spec.gravity, physicsClientId=self._id)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=spec.dt / spec.substeps,
            numSolverIterations=spec.iterations,
            collisionFilterMode=0,  # Both sides must agree to meet.
            deterministicOverlappingPairs=1,
            warmStartingFactor=_WARM_START,
            physicsClientId=self._id,
        )

    def add(self, body: Row, solid: Solid) -> int:
        """Gives the body's id, which is that of its first part."""
        shapes = self._shapes.take(solid)
        if body["type"] == STATIC:  # Plain parts, since contacts with links are slow, and carry NaN to other bodies.
            parts = [self._add_part(body, solid, [shape], False) for shape in shapes]
            self._static.add(parts[0])
            self._placed.add(parts[0])
        else:
            parts = [self._add_part(body, solid, shapes, len(shapes) > 1)]
        if len(parts) > 1:
            self._splits[parts[0]] = parts
        self._solids[parts[0]] = solid
        self._weigh_waste()
        return parts[0]

    def parts(self, body: int) -> list[int]:
        """The ids under which pybullet has a body."""
        return self._splits.get(body) or [body]

    def remove(self, body: int) -> None:
        for part in self._splits.pop(body, [body]):
            self._bouncy -= {(part, link) for link in self._links.pop(part)}
            self._removed += 1
            bullet.removeBody(part, self._id)
        self._static.discard(body)
        self._placed.discard(body)
        self._shapes.release(self._solids.pop(body))
        self._weigh_waste()

    def set_may_sleep(self, body: int, may_sleep: bool) -> None:
        """pybullet then waits until the body, and all whose boxes overlap its box, have been still for 2 s."""
        state = bullet.ACTIVATION_STATE_ENABLE_SLEEPING if may_sleep else bullet.ACTIVATION_STATE_DISABLE_SLEEPING
        self._change(body, -1, activationState=state)
        if not may_sleep and self.has_links(body):
            self._change(body, -1, activationState=bullet.ACTIVATION_STATE_WAKE_UP)

    def put_to_sleep(self, bodies: Sequence[int]) -> None:
        """At once. It lasts only if all whose boxes overlap are put to sleep before the same step."""
        for body in bodies:
            self._change(body, -1, activationState=bullet.ACTIVATION_STATE_SLEEP)

    def has_links(self, body: int) -> bool:
        """If so it wakes a step late, and drops the velocity that it was given for that step."""
        return self._links[body] != [-1]

    def set_meeting(self, first: int, second: int, meets: bool) -> None:
        for own, other in itertools.product(self.parts(first), self.parts(second)):
            for links in itertools.product(self._links[own], self._links[other]):
                bullet.setCollisionFilterPair(own, other, *links, int(meets), self._id)

    def set_poses(self, bodies: Sequence[int], frames: Array) -> None:
        """This zeroes their velocities."""
        write, client = bullet.resetBasePositionAndOrientation, self._id
        for body, position, rotation in zip(bodies, frames[:, :3].tolist(), frames[:, 3:].tolist(), strict=True):
            write(body, position, rotation, client)
        for body in sorted(self._static.intersection(bodies)):
            place = frames[bodies.index(body)].tolist() if body in self._splits else []
            for part in self.parts(body):
                if part != body:
                    write(part, place[:3], place[3:], client)
                self.set_may_sleep(part, False)  # Or its box would stay behind.
            self._placed.add(body)

    def set_velocities(self, bodies: Sequence[int], linear: Array, angular: Array) -> None:
        write, client = bullet.resetBaseVelocity, self._id
        for body, velocity, spin in zip(bodies, linear.tolist(), angular.tolist(), strict=True):
            write(body, velocity, spin, client)

    def step(self) -> None:
        bullet.stepSimulation(self._id)
        # While a static body is awake, pybullet keeps finding its contacts with all that sleeps on it.
        while self._placed:
            self.put_to_sleep(self.parts(self._placed.pop()))

    def states(self, bodies: Sequence[int]) -> Array:
        """Position, rotation, linear and angular velocity of each body, end to end."""
        read_pose, read_velocity, client = bullet.getBasePositionAndOrientation, bullet.getBaseVelocity, self._id
        states, pack = bytearray(), _STATE.pack
        for body in bodies:
            (x, y, z), (i, j, k, w) = read_pose(body, client)
            (vx, vy, vz), (wx, wy, wz) = read_velocity(body, client)
            states += pack(x, y, z, i, j, k, w, vx, vy, vz, wx, wy, wz)
        return np.frombuffer(states)

    def contacts(self, body: int | None = None) -> Sequence[Any]:
        """The last step's contact points: all, or those of one body, which is then always the first."""
        if body is None:
            points: Sequence[Any] = bullet.getContactPoints(physicsClientId=self._id)
            return points
        return [each for part in self.parts(body) for each in bullet.getContactPoints(part, physicsClientId=self._id)]

    def force_at(self, point: Sequence[Any]) -> float:
        """A contact that was not solved still has the force of the last step in which it was."""
        unsolved = point[8] > 0 and ((point[1], point[3]) in self._bouncy or (point[2], point[4]) in self._bouncy)
        return 0.0 if unsolved else float(point[9])

    def _add_part(self, body: Row, solid: Solid, shapes: list[Shape], linked: bool) -> int:
        dynamic, place = body["type"] == DYNAMIC, body["frame"].tolist()
        mass = {STATIC: 0.0, DYNAMIC: float(body["mass"])}.get(int(body["type"]), _KINEMATIC_MASS)
        made: int = bullet.createMultiBody(
            mass,
            -1 if linked else shapes[0].id,
            basePosition=place[:3],
            baseOrientation=place[3:],
            useMaximalCoordinates=not linked,
            physicsClientId=self._id,
            **(_link_arguments(shapes) if linked else {}),
        )
        self._links[made] = list(range(len(shapes))) if linked else [-1]
        inertia = body["inertia"].tolist() if dynamic else [mass] * 3
        limits = {"angularDamping": _LINKED_SPIN_DAMPING * dynamic, "maxJointVelocity": _LINKED_TOP_SPEED}
        self._change(made, -1, mass=mass, localInertiaDiagonal=inertia, linearDamping=0.0, **(limits if linked else {}))
        group, mask = _filter(body, solid)
        for link, shape in zip(self._links[made], shapes, strict=True):
            bullet.setCollisionFilterGroupMask(made, link, group, mask, self._id)
            self._change(made, link, lateralFriction=shape.friction, restitution=shape.restitution)
            if shape.restitution and dynamic:
                # A contact that is found just before touching would brake the body instead of bouncing it.
                self._change(made, link, contactProcessingThreshold=0.0)
                self._bouncy.add((made, link))
        return made

    def _weigh_waste(self) -> None:
        used = self._shapes.used_bytes + _BODY_BYTES * len(self._links)
        wasted = self._shapes.unused_bytes + _BODY_BYTES * self._removed
        self.is_wasteful = wasted > max(_WASTE_SHARE * used, _WASTE_BYTES)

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


def _link_arguments(shapes: list[Shape]) -> dict[str, Any]:
    count = len(shapes)
    return {
        "linkMasses": [0.0] * count,
        "linkCollisionShapeIndices": [shape.id for shape in shapes],
        "linkVisualShapeIndices": [-1] * count,
        "linkPositions": [[0.0, 0.0, 0.0]] * count,
        "linkOrientations": [[0.0, 0.0, 0.0, 1.0]] * count,
        "linkInertialFramePositions": [[0.0, 0.0, 0.0]] * count,
        "linkInertialFrameOrientations": [[0.0, 0.0, 0.0, 1.0]] * count,
        "linkParentIndices": [0] * count,
        "linkJointTypes": [bullet.JOINT_FIXED] * count,
        "linkJointAxis": [[0.0, 0.0, 1.0]] * count,
    }
