"""The component that gives a node a body."""

from typing import TYPE_CHECKING, Any

import numpy as np

from poseblend.physics.bodies.specs import BodySpec, BodyType
from poseblend.physics.bodies.system import BodySystem, check_body
from poseblend.physics.geometry.solid import solid_of
from poseblend.scene.errors import Conflict
from poseblend.scene.graph.component import Component
from poseblend.scene.kernel import Array
from poseblend.scene.listing import Elsewhere
from poseblend.scene.values import ORIGIN, Checker, check_non_negative, check_share, check_vector

if TYPE_CHECKING:
    from poseblend.physics.world import PhysicsWorld

_check_type = Checker[BodyType | None](BodyType | None)


def _field(name: str) -> Any:
    return property(lambda self: getattr(self.spec, name), lambda self, value: self.update(**{name: value}))


def _velocity(name: str) -> Any:
    return property(lambda self: np.array(getattr(self.spec, name)), lambda self, value: self.update(**{name: value}))


class RigidBody(Component):
    """Takes the fields of a body's description, and has each as a property that can be set at any time.

    It takes part once `PhysicsWorld.add_body` is given its node. Velocities are those of the centre of mass.
    """

    type_name = "rigid-body"

    def __init__(self, type: BodyType = "dynamic", **fields: Any) -> None:
        self._spec = check_body({"type": type, **fields})
        self._world: PhysicsWorld | None = None
        solid_of(self._spec.colliders)  # A flat hull is refused here and not later.

    type: BodyType = _field("type")
    colliders = _field("colliders")
    physics_weight: float = _field("physics_weight")
    animation_weight: float = _field("animation_weight")
    drive = _field("drive")
    linear_damping: float = _field("linear_damping")
    angular_damping: float = _field("angular_damping")
    gravity_scale: float = _field("gravity_scale")
    group: int = _field("group")
    mask: int = _field("mask")
    sensor: bool = _field("sensor")
    report_contacts: bool = _field("report_contacts")
    continuous: bool = _field("continuous")
    can_sleep: bool = _field("can_sleep")
    linear_velocity: Array = _velocity("linear_velocity")
    angular_velocity: Array = _velocity("angular_velocity")
    velocity = Elsewhere("Use linear_velocity.")
    friction = restitution = Elsewhere("It is a field of each of the body's colliders.")

    @property
    def spec(self) -> BodySpec:
        """All the fields, as they are now."""
        if self._world is None:
            return self._spec
        bodies, node = self._place()
        return bodies.describe(node)

    @property
    def mass(self) -> float:
        return self.spec.mass or solid_of(self.spec.colliders).mass

    @mass.setter
    def mass(self, value: float | None) -> None:
        self.update(mass=value)

    @property
    def position(self) -> Array:
        """Where the solver has the body's origin, whatever the node shows."""
        bodies, node = self._place()
        return np.array(bodies.pose_of(node)[0])

    @property
    def rotation(self) -> Array:
        bodies, node = self._place()
        return np.array(bodies.pose_of(node)[1])

    @property
    def center_of_mass(self) -> Array:
        bodies, node = self._place()
        return np.array(bodies.row(node)["frame"][:3])

    @property
    def sleeping(self) -> bool:
        bodies, node = self._place()
        body = bodies.row(node)
        return bool(body["drowsy"] and not body["linear"].any() and not body["angular"].any())

    def update(self, **changes: Any) -> None:
        """Change several fields at once."""
        if self._world is None:
            self._spec = check_body({**dict(self._spec), **changes})
        else:
            bodies, node = self._place()
            bodies.change(node, changes)

    def blend(self, physics_weight: float | None = None, fade: float = 0.0, body_type: BodyType | None = None) -> None:
        """Move the physical share, from 0 to 1, over `fade` seconds.

        A change to `dynamic` acts at once, and a change to any other type when the fade ends.
        """
        bodies, node = self._place()
        share = None if physics_weight is None else check_share(physics_weight, "physics_weight")
        bodies.blend(node, share, check_non_negative(fade, "fade"), _check_type(body_type, "body_type"))

    def apply_impulse(self, impulse: Any = ORIGIN, point: Any = None, angular_impulse: Any = ORIGIN) -> None:
        """In N·s, at a point in the world or else at the centre of mass."""
        self._push(check_vector(impulse, "impulse"), check_vector(angular_impulse, "angular_impulse"), point, None)

    def apply_force(
        self, force: Any = ORIGIN, point: Any = None, torque: Any = ORIGIN, duration: float | None = None
    ) -> None:
        """For `duration` seconds, or else for the next step. It replaces a force that ends at another time."""
        self._place()
        assert self._world is not None
        seconds = self._world.dt if duration is None else check_non_negative(duration, "duration")
        self._push(check_vector(force, "force"), check_vector(torque, "torque"), point, seconds)

    def apply_torque(self, torque: Any, duration: float | None = None) -> None:
        self.apply_force(torque=torque, duration=duration)

    def _push(self, linear: Any, angular: Any, point: Any, duration: float | None) -> None:
        bodies, node = self._place()
        bodies.push(node, linear, angular, None if point is None else check_vector(point, "point"), duration)

    def _place(self) -> tuple[BodySystem, int]:
        if self._world is None or self._host is None:
            raise Conflict("body_not_in_world", "This body is in no world. Call world.add_body(node) first.")
        return self._world._simulation.bodies, self._host._row

    def _attached(self) -> None:
        assert self._host is not None
        self._host._refuse_in_ragdoll("body")

    def _detaching(self) -> None:
        if self._world is not None and self._host is not None:
            self._world.remove_body(self._host)
