"""A node's local pose, and its cached world pose."""

import inspect
import warnings
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

import numpy as np

from poseblend.scene.arguments import MatrixLike, RotationLike, VectorLike, checks_keywords
from poseblend.scene.errors import AuthorityWarning, Conflict, Invalid
from poseblend.scene.graph.hierarchy import matrix_of
from poseblend.scene.graph.posed import Posed, changed_pose
from poseblend.scene.graph.records import MANUAL
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.decomposition import pose_of_matrix
from poseblend.scene.maths.poses import POSITION, REST_VALUES, ROTATION, SCALE
from poseblend.scene.maths.quaternions import looking
from poseblend.scene.maths.vectors import length, sub, vec
from poseblend.scene.values import UP, check_direction, check_vector

if TYPE_CHECKING:
    from poseblend.scene.graph.node import Node


def given_pose(
    position: VectorLike | None,
    rotation: RotationLike | None,
    scale: VectorLike | None,
    matrix: MatrixLike | None,
    base: Array | None = None,
) -> Array:
    """The pose that a caller gave, either in parts over `base` or as a matrix."""
    if matrix is None:
        return changed_pose(np.array(REST_VALUES) if base is None else base, position, rotation, scale)
    if not (position is None and rotation is None and scale is None):
        raise Invalid("ambiguous_transform", "Give either a matrix, or position, rotation and scale, not both.")
    return pose_of_matrix(matrix)


def _level_of_caller() -> int:
    """The `stacklevel` of the first frame outside this package, since a write has many ways in."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level


class Subscription:
    """What `Transform.subscribe` gives. Keep it: the calls end when it is cancelled, or when nothing refers to it."""

    callback: Callable[["Transform"], object] | None
    """The function that is called, or None once it is cancelled."""

    def __init__(self, callback: Callable[["Transform"], object]) -> None:
        self.callback = callback

    def cancel(self) -> None:
        """End the calls."""
        self.callback = None


class Transform(Posed):
    """A position, a rotation and a scale. Each node has one, and one that you make yourself belongs to no node.

    One with no node has no parent, so its world pose is its local pose.

    Args:
        position: In metres. By default the origin.
        rotation: By default none.
        scale: By default 1 along each axis.
        matrix: The pose as a matrix, in place of those three.
    """

    @checks_keywords
    def __init__(
        self,
        position: VectorLike | None = None,
        rotation: RotationLike | None = None,
        scale: VectorLike | None = None,
        matrix: MatrixLike | None = None,
    ) -> None:
        from poseblend.scene.scene import Scene  # That module imports this one.

        # It gets a node in a scene that nothing else can reach, and so works exactly as any node's transform does.
        self._bind(Scene().create_node("transform", None, position, rotation, scale, matrix))

    @classmethod
    def _of(cls, node: "Node") -> Self:
        transform = cls.__new__(cls)
        transform._bind(node)
        return transform

    def _bind(self, node: "Node") -> None:
        self._node = node
        self._graph = node._state.graph
        self._subscriptions: list[weakref.ref[Subscription]] = []
        self._notified: object = None
        self._warned = False
        self._cache: dict[str, tuple[object, Array]] = {}

    def set(
        self,
        position: VectorLike | None = None,
        rotation: RotationLike | None = None,
        scale: VectorLike | None = None,
        matrix: MatrixLike | None = None,
    ) -> Self:
        """Change the given parts of the local pose in one write, or all of it by `matrix`. Gives this transform."""
        self._write(given_pose(position, rotation, scale, matrix, self._base()))
        return self

    @property
    def version(self) -> int:
        """Changes whenever the local pose does. Compare versions only for equality."""
        return self._graph.epoch + int(self._graph.nodes[self._node._row]["version"])

    @property
    def matrix(self) -> Array:
        """The local pose as a 4 × 4 matrix. Reading gives a copy, so assign a whole one. Shear is refused."""
        return self._cached("matrix", self.version, lambda: matrix_of(self._values()))

    @matrix.setter
    def matrix(self, value: MatrixLike) -> None:
        self._write(pose_of_matrix(value))

    @property
    def world_matrix(self) -> Array:
        """The 4 × 4 matrix from its own space to the world's. A copy."""
        return self._cached("world", self._world_version(), lambda: self._graph.world_matrix(self._node._row))

    @property
    def inverse_world_matrix(self) -> Array:
        """The 4 × 4 matrix from the world's space to its own. A copy. At zero scale it raises `zero_scale`."""
        return self._cached("inverse", self._world_version(), self._invert)

    @property
    def world_position(self) -> Array:
        """Its position in world space, in metres. A copy."""
        return self.get_world_position()

    @property
    def world_rotation(self) -> Array:
        """Its rotation in world space, as `[x, y, z, w]`. A copy. Under shear it is the closest rotation."""
        return self.get_world_rotation()

    @property
    def world_scale(self) -> Array:
        """Its scale in world space. A copy. If it is mirrored, X is the negative one."""
        return self.get_world_scale()

    def get_world_position(self, out: Array | None = None) -> Array:
        """`world_position`, written into `out` if that is given: an array of 3 floats."""
        return self._read_world(POSITION, out)

    def get_world_rotation(self, out: Array | None = None) -> Array:
        """`world_rotation`, written into `out` if that is given: an array of 4 floats."""
        return self._read_world(ROTATION, out)

    def get_world_scale(self, out: Array | None = None) -> Array:
        """`world_scale`, written into `out` if that is given: an array of 3 floats."""
        return self._read_world(SCALE, out)

    def look_at(self, point: VectorLike, up: VectorLike = UP) -> Self:
        """Turn -Z toward a point in world space, with +Y as near to `up` as it can be. Gives this transform.

        A point at its own position changes nothing.
        """
        row, up = self._node._row, check_direction(up, "up")
        values = self._graph.to_world(row, self._values())
        forward = sub(check_vector(point, "point"), vec(values))
        if length(forward) > 1e-12:
            # Aimed in the parent's space, so that it also holds under a parent that is scaled unevenly.
            self._graph.to_local(row, values)
            outer = self._graph.world_matrix(self._graph.parent_of(row))[:3, :3]
            _, y_sign, z_sign = np.copysign(1.0, values[SCALE])
            self.rotation = looking(
                vec(np.linalg.solve(outer, forward) * z_sign), vec(np.linalg.solve(outer, up) * y_sign)
            )
        return self

    def subscribe(self, callback: Callable[["Transform"], object]) -> Subscription:
        """Call back at once after each write from Python, and once after a step that moved the node."""
        if not callable(callback):
            raise Invalid("invalid_value", "callback: must be a function that takes the transform.")
        if not self._listening():
            self._notified = self._stamp()
        subscription = Subscription(callback)
        self._subscriptions.append(weakref.ref(subscription))
        self._node._state.watched[self._node] = None
        return subscription

    def _notify(self) -> None:
        """Tell the subscribers, if the pose has changed since they last heard."""
        if not self._subscriptions or self._notified == self._stamp():
            return
        self._notified = self._stamp()
        for subscription in self._listening():
            if subscription.callback:  # An earlier callback may have cancelled it.
                subscription.callback(self)

    def _listening(self) -> list[Subscription]:
        """The subscriptions that still stand. The others are forgotten."""
        held = [each for reference in self._subscriptions if (each := reference()) and each.callback]
        self._subscriptions = [weakref.ref(each) for each in held]
        if not held:
            self._node._state.watched.pop(self._node, None)
        return held

    def _stamp(self) -> object:
        return self.version - self._graph.epoch, self._values().tobytes()

    def _values(self) -> Array:
        values: Array = self._graph.nodes[self._node._row]["local"]
        return values

    def _fade_to_manual(self) -> Row | None:
        """While a node fades over to the application, writes set where the fade is heading."""
        row = self._node._row
        intent = self._graph.intent_of(row)
        fading = intent is not None and intent["fade_duration"] > 0
        return intent if fading and self._graph.nodes[row]["authority"] == MANUAL else None

    def _base(self) -> Array:
        intent = self._fade_to_manual()
        return self._values() if intent is None else np.asarray(intent["fade_to"])

    def _write(self, values: Array) -> None:
        row = self._node._row
        if self._graph.nodes[row]["authority"] != MANUAL and not self._warned:
            self._warned = True
            warnings.warn(
                f"Node {self._node.id!r} is owned by {self._node.transform_authority!r}, which will "
                "overwrite this. Use teleport(), or set its authority to 'manual'.",
                AuthorityWarning,
                stacklevel=_level_of_caller(),
            )
        if self._fade_to_manual() is not None:
            self._graph.edit_intent(row)["fade_to"] = values
            return
        self._graph.set_local(row, values)
        self._notify()

    def _world_version(self) -> int:
        return int(self._graph.fresh(self._node._row)["world_version"])

    def _cached(self, name: str, version: int, build: Callable[[], Array]) -> Array:
        key = version, self._graph.rewinds
        if name not in self._cache or self._cache[name][0] != key:
            self._cache[name] = key, build()
        return self._cache[name][1].copy()

    def _invert(self) -> Array:
        try:
            return np.asarray(np.linalg.inv(self.world_matrix))
        except np.linalg.LinAlgError:
            raise Conflict(
                "zero_scale", f"Node {self._node.id!r} has zero world scale, so its matrix has no inverse."
            ) from None

    def _read_world(self, part: slice, out: Array | None) -> Array:
        values: Array = self._graph.fresh(self._node._row)["world"][part]
        if out is None:
            return values.copy()
        if isinstance(out, np.ndarray) and (out.shape != values.shape or out.dtype.kind != "f"):
            raise Invalid("invalid_value", f"out: must be an array of {len(values)} floats.")
        out[:] = values
        return out
