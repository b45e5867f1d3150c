"""A scene: nodes in a hierarchy."""

from collections.abc import Iterator

from poseblend.scene.arguments import MatrixLike, RotationLike, VectorLike
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.graph.node import Node
from poseblend.scene.graph.transform import given_pose
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits
from poseblend.scene.state import SceneState
from poseblend.scene.values import check_share


class Scene:
    """Nodes in a hierarchy. `len(scene)`, `id in scene` and `for node in scene` work on it.

    Args:
        limits: Caps on its size. Without them there are none.
    """

    def __init__(self, limits: Limits | None = None) -> None:
        self._state = SceneState(self, limits)

    def __len__(self) -> int:
        return self._state.graph.nodes.count

    def __bool__(self) -> bool:
        return True

    def __contains__(self, node_id: object) -> bool:
        return node_id in self._state.graph.rows

    def __iter__(self) -> Iterator[Node]:
        return map(self._state.handle, self._state.graph.nodes.live().tolist())

    def create_node(
        self,
        name: str | None = None,
        parent: Node | str | None = None,
        position: VectorLike | None = None,
        rotation: RotationLike | None = None,
        scale: VectorLike | None = None,
        matrix: MatrixLike | None = None,
    ) -> Node:
        """Add a node, with `manual` authority. Its pose is local to its parent.

        Args:
            name: Its id, which no other node may have. By default it is generated.
            parent: A node or its id. None puts it at the top.
            position: In metres. By default the origin.
            rotation: By default none.
            scale: By default 1 along each axis.
            matrix: The pose as a matrix, in place of those three.
        """
        if name is not None and not (isinstance(name, str) and name):
            raise Invalid("invalid_value", f"name: must be text that is not empty (got {quoted(name)}).")
        local = given_pose(position, rotation, scale, matrix)
        parent_row = -1 if parent is None else self.node(parent)._row
        return self._state.handle(
            self._state.graph.add(name or self._state.new_id("node", self._state.graph.rows), parent_row, local)
        )

    def node(self, node: Node | str) -> Node:
        """The node with this id. A node of this scene is given back as it is."""
        if not isinstance(node, Node):
            return self._state.handle(self._state.graph.row_of(node))
        if node.scene is not self:
            raise Invalid("wrong_scene", f"{node!r} belongs to another scene. Create a node in this one.")
        return node

    def remove_node(self, node: Node | str) -> None:
        """Remove a node, all below it, and whatever is attached to them."""
        self._state.remove_node(self.node(node))

    def world_poses(self, alpha: float = 1.0) -> tuple[tuple[str, ...], Array]:
        """The ids of all nodes, and their world position, rotation and scale as a (nodes, 10) array.

        To draw more often than the world steps, give `alpha`: 0 is the poses before the last step, and 1 those after
        it. A node that was teleported or written since then is given where it is now.
        """
        graph = self._state.graph
        rows, ids = graph.everything.get()
        if alpha == 1.0:
            return ids, graph.world_poses(rows)
        return ids, graph.world_poses_between(rows, check_share(alpha, "alpha"))
