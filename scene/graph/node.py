"""The handle on one node."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np

from poseblend.scene.animation.specs import Keyframes
from poseblend.scene.arguments import RotationLike, SpecDict, VectorLike
from poseblend.scene.authority import AUTHORITIES, Authority
from poseblend.scene.constraints.specs import Constraint
from poseblend.scene.errors import Conflict, Invalid, NotFound, quoted
from poseblend.scene.graph.component import Component
from poseblend.scene.graph.hierarchy import matrix_of
from poseblend.scene.graph.pose_target import PoseTarget
from poseblend.scene.graph.posed import changed_pose
from poseblend.scene.graph.records import KINEMATIC, MANUAL, PHYSICS
from poseblend.scene.graph.transform import Transform
from poseblend.scene.kernel import Array
from poseblend.scene.listing import Elsewhere, Listed
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.motion.specs import Motion
from poseblend.scene.network.specs import NetworkPoses
from poseblend.scene.values import Checker, check_non_negative

if TYPE_CHECKING:
    from poseblend.scene.scene import Scene

C = TypeVar("C", bound=Component)

_check_authority = Checker[Authority](Authority)
_check_keyframes = Checker[Keyframes | None](Keyframes | None)
_check_motion = Checker[Motion | None](Motion | None)
_check_constraint = Checker[Constraint | None](Constraint | None)
_check_network_poses = Checker[NetworkPoses](NetworkPoses)


class Node(Listed):
    """A node of a scene, from `Scene.create_node`. Once it is removed, using it raises `node_removed`."""

    id: str
    """Its id, which is unique in its scene."""
    scene: "Scene"
    """The scene that it is in."""

    if not TYPE_CHECKING:
        authority = Elsewhere("Use transform_authority.")
        position = rotation = scale = Elsewhere("It is on node.transform.")

    def __init__(self, scene: "Scene", node_id: str, row: int) -> None:
        self.scene = scene
        self._state = scene._state
        self.id = node_id
        self._index = row
        self._components: dict[type[Component], Component] = {}

    def __repr__(self) -> str:
        return f"Node({self.id!r})"

    @property
    def name(self) -> str:
        """The same as `id`."""
        return self.id

    @property
    def _row(self) -> int:
        if self._index < 0:
            raise NotFound("node_removed", f"Node {quoted(self.id)} was removed. Create a new one.")
        return self._index

    @cached_property
    def transform(self) -> Transform:
        """Its pose, local to its parent and in the world."""
        return Transform._of(self)

    @property
    def parent(self) -> "Node | None":
        """The node above it, or None. Assigning a node or an id keeps the local pose."""
        parent = self._state.graph.parent_of(self._row)
        return self._state.handle(parent) if parent >= 0 else None

    @parent.setter
    def parent(self, parent: "Node | str | None") -> None:
        self.set_parent(parent)

    @property
    def children(self) -> list["Node"]:
        """The nodes directly below it."""
        return [self._state.handle(row) for row in self._state.graph.children_of(self._row)]

    def set_parent(self, parent: "Node | str | None", keep_world: bool = False) -> None:
        """Move under another node, or to the top with None. It keeps its local pose.

        With `keep_world` it keeps its world pose instead, or the nearest one if that would need shear.
        """
        graph, row = self._state.graph, self._row
        self._refuse_in_ragdoll("parent")
        old, new = graph.parent_of(row), -1 if parent is None else self.scene.node(parent)._row
        if old == new:
            return
        with graph.journal.transaction():
            graph.reparent(row, new)
            self._state.constraints.check_order()
            if keep_world:
                graph.to_local(row, graph.nodes[row]["local"])  # Refuses a parent of zero scale.
                self._rebase(np.linalg.solve(graph.world_matrix(new), graph.world_matrix(old)))
            elif graph.nodes[row]["authority"] == PHYSICS:
                self._state.announce_teleport(row, graph.fresh(row)["world"][:7].copy())
        self.transform._notify()

    def remove(self) -> None:
        """Remove this node and all below it."""
        self.scene.remove_node(self)

    @property
    def transform_authority(self) -> Authority:
        """The one system that writes its local transform. Assigning is `set_authority` with no fade."""
        return AUTHORITIES[int(self._state.graph.nodes[self._row]["authority"])]

    @transform_authority.setter
    def transform_authority(self, authority: Authority) -> None:
        self.set_authority(authority)

    def set_authority(self, authority: Authority, fade: float = 0.0) -> None:
        """Give the transform to another system, over `fade` seconds. Nothing moves until the next step."""
        graph, row = self._state.graph, self._row
        new = AUTHORITIES.index(_check_authority(authority, "authority"))
        old = int(graph.nodes[row]["authority"])
        fade = check_non_negative(fade, "fade")
        if new == old:
            return
        self._refuse_in_ragdoll("authority")
        graph.nodes.edit(row)["authority"] = new
        graph.nodes.touch()
        if fade > 0 or graph.intent_of(row) is not None:
            intent = graph.edit_intent(row)
            intent["fade_from"] = intent["fade_to"] = graph.nodes[row]["local"]
            # A body that takes over starts from the pose that is shown, so it has nothing to fade.
            intent["fade_time"], intent["fade_duration"] = 0.0, 0.0 if new == PHYSICS else fade
        if fade == 0 and new not in (MANUAL, KINEMATIC):  # Those two go on from the pose that is shown.
            graph.nodes.edit(row)["jumps"] += 1
            graph.nodes[row]["seen_version"] = -1
        if listener := self._state.listener:
            listener.authority_changed(row, old)

    def teleport(self, position: VectorLike | None = None, rotation: RotationLike | None = None) -> None:
        """Put the node, its pose target and its body at a world pose, whatever its authority. It adds no velocity.

        An actor's figure comes to its node, from wherever root motion or a fall had taken it.

        Args:
            position: In metres in world space. None keeps it.
            rotation: In world space. None keeps it.
        """
        state, row = self._state, self._row
        self._refuse_in_ragdoll("place")
        with state.graph.journal.transaction():
            if row in state.actors.table.by_node and not (state.listener and state.listener.is_steered(row)):
                state.whereabouts(row).recall(exactly=False)
            self._place(position, rotation)
        self.transform._notify()

    def _place(self, position: VectorLike | None, rotation: RotationLike | None) -> None:
        graph, row = self._state.graph, self._row

        def moved(local: Array) -> Array:
            return graph.to_local(row, changed_pose(graph.to_world(row, local), position, rotation))

        local = moved(graph.nodes[row]["local"])
        # First, so that the world can refuse it, and can see how far the node and all below it go.
        self._state.announce_teleport(row, changed_pose(np.full(10, np.nan), position, rotation)[:7])
        graph.set_local(row, local)
        graph.mark_jump(row)
        self._state.motions.release(row)
        if graph.intent_of(row) is not None:
            graph.edit_intent(row)["fade_duration"] = 0.0
        if target := self.get_component(PoseTarget):
            target._seed(moved(target._values()))
            target.mark_dirty()

    def add_component(self, component: C) -> C:
        """Add a component, such as `PoseTarget()`, and give it back. A second one of its class is refused."""
        journal = self._state.graph.journal
        if not isinstance(component, Component):
            raise Invalid("invalid_value", "Give an instance of a component, such as PoseTarget().")
        kind = _kind_of(type(component))
        if component.host is not None:
            raise Conflict("component_in_use", f"That component is on {component.host!r}. Make a new one.")
        if self.get_component(kind):
            raise Conflict("component_exists", f"{self!r} already has a {kind.__name__}. Remove that first.")
        with journal.transaction():
            journal.put(self._components, kind, cast(Component, component))
            journal.assign(component, "_host", self)
            component._attached()
        return component

    def get_component(self, kind: type[C]) -> C | None:
        """Its component of this class, or None."""
        _ = self._row  # A removed node raises.
        component = self._components.get(_kind_of(kind))
        return component if isinstance(component, kind) else None

    def remove_component(self, component: type[C] | C) -> C | None:
        """Remove a component, given itself or its class. Gives what was removed, or None."""
        found = self.get_component(component if isinstance(component, type) else type(component))
        if found is None or not (isinstance(component, type) or component is found):
            return None
        found._detaching()
        self._state.graph.journal.pop(self._components, _kind_of(type(found)))
        self._state.graph.journal.assign(found, "_host", None)
        return found

    def play(self, keyframes: Keyframes | SpecDict | None) -> None:
        """Play keyframes, which move it if its authority is `animation` or `blended`. None stops them."""
        self._state.keyframes.play(self._row, _check_keyframes(keyframes, "keyframes"))

    @property
    def motion(self) -> Motion | None:
        """Its motion controller, or None. One moves it if its authority is `kinematic` or `blended`."""
        return self._state.motions.table.spec_of(self._row)

    @motion.setter
    def motion(self, motion: Motion | SpecDict | None) -> None:
        self._state.motions.set(self._row, _check_motion(motion, "motion"))

    @property
    def constraint(self) -> Constraint | None:
        """Its constraint, or None. One moves the nodes whose authority is `constraint` or `blended`."""
        return self._state.constraints.table.spec_of(self._row)

    @constraint.setter
    def constraint(self, constraint: Constraint | SpecDict | None) -> None:
        self._state.constraints.set(self._row, _check_constraint(constraint, "constraint"))

    def receive_poses(self, poses: NetworkPoses | SpecDict | None) -> None:
        """Buffer time-stamped poses, which move it if its authority is `network` or `blended`. None drops them."""
        if poses is None:
            self._state.network.forget(self._row)
        else:
            self._state.network.receive(self._row, _check_network_poses(poses), self._state.time)

    def _refuse_in_ragdoll(self, what: str) -> None:
        if self._state.graph.nodes[self._row]["in_ragdoll"]:
            raise Conflict(
                "ragdoll_bone",
                f"Node {quoted(self.id)} is a bone of a ragdoll, which decides its {what}. "
                "Use the actor's own commands, or add a child node and change that.",
            )

    def _rebase(self, change: Array) -> None:
        """Express every local pose of this node in a new parent's space."""
        graph, row = self._state.graph, self._row
        graph.set_local(row, decompose(change @ matrix_of(graph.nodes[row]["local"]))[0])
        graph.nodes.edit(row)["moved_at"] = -1  # Its last pose was in the other space.
        if graph.intent_of(row) is not None:
            intent = graph.edit_intent(row)
            for name in ("target", "previous", "used", "glide_from", "glide_to", "fade_from", "fade_to"):
                if intent[name].any():
                    intent[name] = decompose(change @ matrix_of(intent[name]))[0]


def _kind_of(kind: type[Component]) -> type[Component]:
    """A subclass of a component takes the same slot as that component."""
    return next((each for each in reversed(kind.__mro__) if Component in each.__bases__), kind)
