"""The component that gives a node a body."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

import numpy as np

from poseblend.physics.bodies.specs import ALL_GROUPS, BodySpec, BodyType, Drive
from poseblend.physics.bodies.system import BodySystem, check_body
from poseblend.physics.body_velocity import BodyVelocity, body_velocity
from poseblend.physics.geometry.solid import solid_of
from poseblend.physics.geometry.specs import Collider
from poseblend.scene.arguments import SpecDict, Unset, VectorLike, checks_keywords, given_fields, spec_fields
from poseblend.scene.errors import Conflict
from poseblend.scene.graph.component import Component
from poseblend.scene.kernel import Array
from poseblend.scene.listing import Elsewhere, Listed
from poseblend.scene.maths.vectors import Vec
from poseblend.scene.values import ORIGIN, Checker, check_non_negative, check_share, check_vector

if TYPE_CHECKING:
    from poseblend.physics.world import PhysicsWorld

Read = TypeVar("Read")
Written = TypeVar("Written")

_check_type = Checker[BodyType | None](BodyType | None)


class _Field(Generic[Read, Written]):
    """A field of `BodySpec` as a property, with that field's description."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, self.__doc__ = name, BodySpec.model_fields[name].description

    @overload
    def __get__(self, body: None, owner: type) -> Self: ...
    @overload
    def __get__(self, body: "RigidBody", owner: type) -> Read: ...
    def __get__(self, body: "RigidBody | None", owner: type) -> Any:
        return self if body is None else getattr(body.spec, self._name)

    def __set__(self, body: "RigidBody", value: Written) -> None:
        body._change({self._name: value})


class RigidBody(Component, Listed):
    """The component that gives a node a body. It is simulated once `PhysicsWorld.add_body` is given that node.

    Each argument is also a property, described below, that can be set at any time. Once its world is closed it can
    still be read, and its properties can be set for the next world that it joins. Other calls raise `world_closed`.
    """

    type_name = "rigid-body"

    @checks_keywords
    def __init__(
        self,
        type: BodyType = "dynamic",
        *,
        colliders: Sequence[Collider | SpecDict] = (),
        mass: float | None = None,
        linear_velocity: VectorLike = ORIGIN,
        angular_velocity: VectorLike = ORIGIN,
        physics_weight: float = 1.0,
        animation_weight: float = 0.0,
        drive: Drive | SpecDict | None = None,
        linear_damping: float = 0.0,
        angular_damping: float = 0.0,
        gravity_scale: float = 1.0,
        group: int = 1,
        mask: int = ALL_GROUPS,
        sensor: bool = False,
        report_contacts: bool = False,
        continuous: bool = True,
        can_sleep: bool = True,
    ) -> None:
        spec = check_body(spec_fields(BodySpec, locals()))
        solid_of(spec.colliders)  # A flat hull is refused here and not later.
        self._spec: BodySpec | None = spec  # None while its world's tables have the present values.
        self._world: PhysicsWorld | None = None

    type = _Field[BodyType, BodyType]()
    colliders = _Field[tuple[Collider, ...], Sequence[Collider | SpecDict]]()
    physics_weight = _Field[float, float]()
    animation_weight = _Field[float, float]()
    drive = _Field[Drive | None, Drive | SpecDict | None]()
    linear_damping = _Field[float, float]()
    angular_damping = _Field[float, float]()
    gravity_scale = _Field[float, float]()
    group = _Field[int, int]()
    mask = _Field[int, int]()
    sensor = _Field[bool, bool]()
    report_contacts = _Field[bool, bool]()
    continuous = _Field[bool, bool]()
    can_sleep = _Field[bool, bool]()

    if not TYPE_CHECKING:
        velocity = Elsewhere("Use linear_velocity.")
        friction = restitution = Elsewhere("It is a field of each of the body's colliders.")

    @property
    def spec(self) -> BodySpec:
        """All the fields, as they are now."""
        if self._spec is not None:
            return self._spec
        bodies, node = self._place()
        return bodies.describe(node)

    @property
    def mass(self) -> float:
        """In kg. Assign None to have it be the colliders' volume times their density."""
        return self.spec.mass or solid_of(self.spec.colliders).mass

    @mass.setter
    def mass(self, value: float | None) -> None:
        self._change({"mass": value})

    @property
    def linear_velocity(self) -> BodyVelocity:
        """Of the centre of mass, in m/s in world space. Reading gives a copy, whose items also write to the body."""
        return body_velocity(self._velocity("linear"), partial(self._set_components, "linear"))

    @linear_velocity.setter
    def linear_velocity(self, value: VectorLike) -> None:
        self._change({"linear_velocity": value})

    @property
    def angular_velocity(self) -> BodyVelocity:
        """In rad/s in world space. Reading gives a copy, whose items also write to the body."""
        return body_velocity(self._velocity("angular"), partial(self._set_components, "angular"))

    @angular_velocity.setter
    def angular_velocity(self, value: VectorLike) -> None:
        self._change({"angular_velocity": value})

    @property
    def position(self) -> Array:
        """Where the solver has the body's origin, in metres in world space, whatever the node shows. A copy."""
        bodies, node = self._place()
        return np.array(bodies.pose_of(node)[0])

    @property
    def rotation(self) -> Array:
        """The solver's rotation of the body, as `[x, y, z, w]` in world space. A copy."""
        bodies, node = self._place()
        return np.array(bodies.pose_of(node)[1])

    @property
    def center_of_mass(self) -> Array:
        """Where the solver has the centre of mass, in metres in world space. A copy."""
        bodies, node = self._place()
        return np.array(bodies.row(node)["frame"][:3])

    @property
    def sleeping(self) -> bool:
        """Whether it has come to rest, and is left out of the solver until something disturbs it."""
        bodies, node = self._place()
        body = bodies.row(node)
        return bool(body["may_sleep"] and not body["linear"].any() and not body["angular"].any())

    @checks_keywords
    def update(
        self,
        *,
        type: BodyType | Unset = ...,
        colliders: Sequence[Collider | SpecDict] | Unset = ...,
        mass: float | Unset | None = ...,
        linear_velocity: VectorLike | Unset = ...,
        angular_velocity: VectorLike | Unset = ...,
        physics_weight: float | Unset = ...,
        animation_weight: float | Unset = ...,
        drive: Drive | SpecDict | Unset | None = ...,
        linear_damping: float | Unset = ...,
        angular_damping: float | Unset = ...,
        gravity_scale: float | Unset = ...,
        group: int | Unset = ...,
        mask: int | Unset = ...,
        sensor: bool | Unset = ...,
        report_contacts: bool | Unset = ...,
        continuous: bool | Unset = ...,
        can_sleep: bool | Unset = ...,
    ) -> None:
        """Set several properties at once. Those that are left out stay, and if one is refused none is set."""
        self._change(given_fields(BodySpec, locals()))

    def blend(self, physics_weight: float | None = None, fade: float = 0.0, body_type: BodyType | None = None) -> None:
        """Fade between showing the body and showing its pose target, and change its type.

        Args:
            physics_weight: The body's share, from 0 to 1. `animation_weight` becomes the rest. None leaves both.
            fade: Seconds that the change takes.
            body_type: A change to `dynamic` acts at once, and a change to any other type when the fade ends.
        """
        bodies, node = self._open()
        share = None if physics_weight is None else check_share(physics_weight, "physics_weight")
        bodies.blend(node, share, check_non_negative(fade, "fade"), _check_type(body_type, "body_type"))

    def apply_impulse(
        self, impulse: VectorLike = ORIGIN, point: VectorLike | None = None, angular_impulse: VectorLike = ORIGIN
    ) -> None:
        """Change a dynamic body's velocity at once. All arguments are in world space.

        Args:
            impulse: In N·s.
            point: Where it acts, in metres. By default the centre of mass.
            angular_impulse: In N·m·s.
        """
        self._push(check_vector(impulse, "impulse"), check_vector(angular_impulse, "angular_impulse"), point, None)

    def apply_force(
        self,
        force: VectorLike = ORIGIN,
        point: VectorLike | None = None,
        torque: VectorLike = ORIGIN,
        duration: float | None = None,
    ) -> None:
        """Push a dynamic body, in world space. Forces that end together add up, and any other replaces them.

        Args:
            force: In N.
            point: Where it acts, in metres. By default the centre of mass.
            torque: In N·m.
            duration: In seconds. By default the next step.
        """
        self._place()
        assert self._world is not None
        seconds = self._world.dt if duration is None else check_non_negative(duration, "duration")
        self._push(check_vector(force, "force"), check_vector(torque, "torque"), point, seconds)

    def apply_torque(self, torque: VectorLike, duration: float | None = None) -> None:
        """Turn a dynamic body with `torque`, in N·m in world space, for `duration` seconds or for the next step."""
        self.apply_force(torque=torque, duration=duration)

    def _change(self, changes: dict[str, Any]) -> None:
        if self._world is None or self._world._simulation.closed:
            spec = check_body({**dict(self.spec), **changes})
            if "colliders" in changes:
                solid_of(spec.colliders)
            self._spec = spec
        else:
            bodies, node = self._place()
            bodies.change(node, changes)

    def _velocity(self, kind: str) -> Any:
        if self._spec is not None:
            return getattr(self._spec, f"{kind}_velocity")
        bodies, node = self._place()
        return bodies.row(node)[kind]

    def _set_components(self, kind: str, index: Any, values: Any) -> Array:
        """The other components are those that the body has now, and not those of the copy that was assigned to."""
        velocity = np.array(self._velocity(kind), dtype=object)  # So that NumPy converts no bad value unchecked.
        velocity[index] = values
        self._change({f"{kind}_velocity": velocity})
        return np.array(self._velocity(kind))

    def _push(self, linear: Vec, angular: Vec, point: VectorLike | None, duration: float | None) -> None:
        bodies, node = self._open()
        bodies.push(node, linear, angular, None if point is None else check_vector(point, "point"), duration)

    def _place(self) -> tuple[BodySystem, int]:
        if self._world is None or self._host is None:
            raise Conflict("body_not_in_world", "This body is in no world. Call world.add_body(node) first.")
        return self._world._simulation.bodies, self._host._row

    def _open(self) -> tuple[BodySystem, int]:
        """As `_place`, for a call that changes the simulation."""
        if self._world is not None:
            self._world._simulation.require_open()
        return self._place()

    def _attached(self) -> None:
        assert self._host is not None
        self._host._refuse_in_ragdoll("body")

    def _detaching(self) -> None:
        if self._world is not None and self._host is not None:
            self._world.remove_body(self._host)
