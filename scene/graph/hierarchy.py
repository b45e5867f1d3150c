"""Ids, parents and local poses, by row. `Scene` and `Node` put handles on this."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from poseblend.scene.errors import Conflict, Invalid, quoted, unknown
from poseblend.scene.graph import world
from poseblend.scene.graph.records import INTENT, NODE
from poseblend.scene.kernel import Array, Row
from poseblend.scene.limits import Limits
from poseblend.scene.maths.matrices import basis
from poseblend.scene.maths.poses import POSITION, REST_VALUES, ROTATION, SCALE, to_outer
from poseblend.scene.maths.quaternions import normalized, quat_at
from poseblend.scene.maths.vectors import Vec, vec
from poseblend.scene.storage.journal import Journal
from poseblend.scene.storage.table import Attachments, Derived, Table

_BLANK_NODE: dict[str, Any] = {"parent": -1, "intent": -1, "seen_version": -1, "moved_at": -1, "local": REST_VALUES}


def matrix_of(values: Array) -> Array:
    """The 4×4 matrix of a pose."""
    matrix = np.eye(4)
    rotation = values[ROTATION] / np.linalg.norm(values[ROTATION])
    matrix[:3, :3] = np.transpose(basis(tuple(rotation.tolist()), tuple(values[SCALE].tolist())))
    matrix[:3, 3] = values[POSITION]
    return matrix


def world_poses_of(nodes: Array, rows: Array) -> Array:
    poses = np.empty((len(rows), 10))
    world.read_world_poses(nodes, rows, poses, np.empty(len(rows), bool))
    return poses


def _exists(node_id: str) -> Conflict:
    return Conflict("node_exists", f"There is already a node {quoted(node_id)}. Choose another id.")


class Branch(NamedTuple):
    """Nodes to add below another, parents first."""

    contents: Array  # From `Table.bytes_of`.
    parents: Array  # Places among these, or -1.
    depths: Array  # From 1.

    @classmethod
    def of(cls, parents: Array, depths: Array, **values: Any) -> "Branch":
        rows = np.zeros(len(parents), NODE)
        for name, value in (_BLANK_NODE | values | {"alive": True}).items():
            rows[name] = value
        return cls(rows.view(np.uint8).reshape(-1, NODE.itemsize), parents, depths)


class Hierarchy:
    def __init__(self, limits: Limits | None) -> None:
        self.limits = limits
        self.journal = Journal()
        self.nodes: Table[str] = Table(self.journal, NODE, str, **_BLANK_NODE)
        self.intents: Attachments[None] = Attachments(self.journal, INTENT)
        self.rows: dict[str, int] = {}
        self.tick = 0  # Counts finished steps. A change belongs to the step that is under way, or else the next.
        self.rewinds = 0  # Versions can repeat after a rollback or a restore, and this tells them apart.
        self.epoch = 0  # Added to the versions that users see, so that none comes twice, even after a restore.
        self.everything = Derived(lambda: self.nodes.revision, self._list_nodes)
        self.removals = 0
        self._linked: dict[int, dict[int, None]] = {}
        self._unlinked: list[Array] = []  # Rows that are not yet among their parents' children, as most never need be.
        self.journal.after_rollback.append(self._forget_world_poses)

    def id_of(self, row: int) -> str:
        return self.nodes.specs[row]

    def row_of(self, node_id: str) -> int:
        if node_id not in self.rows:
            raise unknown("node", node_id, self.rows)
        return self.rows[node_id]

    def parent_of(self, row: int) -> int:
        return int(self.nodes.columns["parent"][row])

    def children_of(self, row: int) -> list[int]:
        return sorted(self._children.get(row, ()))

    def lineage(self, row: int) -> Iterator[int]:
        """The node, then its ancestors."""
        while row >= 0:
            yield row
            row = self.parent_of(row)

    def subtree(self, row: int) -> list[int]:
        """The node and all below it, parents first."""
        rows = [row]
        for each in rows:
            rows.extend(self.children_of(each))
        return rows

    def add(self, node_id: str, parent: int, local: Sequence[float] | Array) -> int:
        if node_id in self.rows:
            raise _exists(node_id)
        depth = int(self.nodes.columns["depth"][parent]) + 1 if parent >= 0 else 1
        if self.limits:
            self.limits.check("max_nodes", self.nodes.count + 1)
            self.limits.check("max_depth", depth)
        row = self.nodes.add(node_id, parent=parent, depth=depth, local=local)
        self.journal.put(self.rows, node_id, row)
        self._link(parent, row)
        return row

    def add_below(self, top: int, ids: Sequence[str], branch: Branch) -> Array:
        """Gives their rows, which rise."""
        if not self.rows.keys().isdisjoint(ids):
            raise _exists(next(filter(self.rows.__contains__, ids)))
        depths = branch.depths + self.nodes.columns["depth"][top]
        if self.limits:
            self.limits.check("max_nodes", self.nodes.count + len(ids))
            self.limits.check("max_depth", int(depths.max(initial=0)))
        rows = self.nodes.add_many(ids, branch.contents)
        places, columns = np.array([*rows, top]), self.nodes.columns
        added = places[:-1]
        columns["parent"][added], columns["depth"][added] = places[branch.parents], depths
        self.rows.update(zip(ids, rows, strict=True))
        self._unlinked.append(added)

        def undo() -> None:
            for node_id, row in zip(ids, rows, strict=True):
                del self.rows[node_id], self._children[self.parent_of(row)][row]

        self.journal.on_rollback(undo)
        return added

    def remove(self, row: int) -> None:
        """Remove one node, whose children are gone."""
        self.removals += 1
        self.intents.detach(row)
        self.journal.pop(self._children.get(self.parent_of(row), {}), row)
        self.journal.pop(self._children, row)
        self.journal.pop(self.rows, self.id_of(row))
        self.nodes.remove(row)

    def reparent(self, row: int, parent: int) -> None:
        if row in self.lineage(parent):
            raise Invalid(
                "cycle",
                f"Putting {quoted(self.id_of(row))} under {quoted(self.id_of(parent))} would make a cycle. "
                "Choose a parent that is not the node itself or below it.",
            )
        moved = np.array(self.subtree(row))
        depths = self.nodes.rows["depth"][moved]
        depths += (self.nodes[parent]["depth"] if parent >= 0 else 0) + 1 - depths[0]
        if self.limits:
            self.limits.check("max_depth", depths.max())
        self.nodes.edit_many(moved, depth=depths)
        self.journal.pop(self._children.get(self.parent_of(row), {}), row)
        self._link(parent, row)
        self.nodes.edit(row)["parent"] = parent
        self.nodes.touch()
        self.mark_jump(row)

    def set_local(self, row: int, values: Sequence[float] | Array) -> None:
        node = self.nodes.edit(row)
        if node["moved_at"] != self.tick:
            node["previous"], node["moved_at"] = node["local"], self.tick
        node["local"], node["plain"] = values, False
        node["version"] += 1

    def mark_jump(self, row: int) -> None:
        """Say that this node's next move carries no velocity, and is not to be interpolated."""
        node = self.nodes.edit(row)
        node["moved_at"] = -1
        node["jumps"] += 1
        node["version"] += 1

    def intent_of(self, row: int) -> Row | None:
        """The node's intent, to read."""
        index = self.intents.by_node.get(row)
        return None if index is None else self.intents[index]

    def edit_intent(self, row: int) -> Row:
        """The node's intent, made if need be."""
        if row not in self.intents.by_node:
            node = self.nodes.edit(row)
            node["intent"], node["plain"] = self.intents.attach(row), False
        return self.intents.edit(self.intents.by_node[row])

    def fresh(self, row: int) -> Row:
        """A node whose world pose is up to date."""
        world.refresh_node(self.nodes.rows, row)
        return self.nodes[row]

    def world_matrix(self, row: int) -> Array:
        if row < 0:
            return np.eye(4)
        node = self.fresh(row)
        matrix = matrix_of(node["world"])
        if node["skewed"]:
            matrix[:3, :3] = node["basis"].reshape(3, 3).T
        return matrix

    def world_point(self, row: int, point: Vec) -> Vec:
        """Where a point in a node's own space is."""
        node = self.fresh(row)
        if node["skewed"]:
            return vec((self.world_matrix(row) @ (*point, 1.0)).tolist())
        values = node["world"].tolist()
        stretched = point[0] * values[7], point[1] * values[8], point[2] * values[9]
        return to_outer((vec(values), normalized(quat_at(values, 3))), stretched)

    def world_poses(self, rows: Array) -> Array:
        """An array of shape (rows, 10)."""
        return world_poses_of(self.nodes.rows, rows)

    def world_jumps(self, rows: Array) -> Array:
        """For each node, a number that changes when it or a node above it is teleported."""
        jumps = np.empty_like(rows)
        world.read_world_jumps(self.nodes.rows, rows, jumps)
        return jumps

    def world_poses_between(self, rows: Array, alpha: float) -> Array:
        """As `world_poses`, at share `alpha` of the last step. A node that was written since is where it is now."""
        nodes = self.nodes.copy_of_rows()
        if self.tick:
            world.rewind_locals(nodes, self.tick - 1, alpha)
        return world_poses_of(nodes, rows)

    def to_world(self, row: int, local: Array) -> Array:
        values = np.array(local, dtype=float)
        world.convert_to_world(self.nodes.rows, row, values)
        return values

    def to_local(self, row: int, world_pose: Array) -> Array:
        """The scale in `world_pose` is the local one, and is kept."""
        values = np.array(world_pose, dtype=float)
        if not world.convert_to_local(self.nodes.rows, row, values):
            raise Conflict(
                "zero_scale",
                f"The parent of {quoted(self.id_of(row))} has zero scale, so no local pose can put it "
                "there. Give the parent a scale first.",
            )
        return values

    def restored(self, with_nodes: bool) -> None:
        """Work out again what is derived from the tables."""
        self.epoch += 1 << 40
        if with_nodes:
            self.rows = dict(zip(self.nodes.specs.values(), self.nodes.specs, strict=True))
            self._linked, self._unlinked = {}, [np.flatnonzero(self.nodes.rows["parent"] >= 0)]
        self._forget_world_poses()

    def _list_nodes(self) -> tuple[Array, tuple[str, ...]]:
        rows = self.nodes.live()
        return rows, tuple(map(self.nodes.specs.__getitem__, rows.tolist()))

    def _link(self, parent: int, row: int) -> None:
        if parent >= 0:
            self.journal.put(self._children.setdefault(parent, {}), row, None)

    @property
    def _children(self) -> dict[int, dict[int, None]]:
        """Every change of a parent reads this first, so the unlinked still have those that they were added with."""
        while self._unlinked:
            rows = self._unlinked.pop()
            for parent, row in zip(self.nodes.columns["parent"][rows].tolist(), rows.tolist(), strict=True):
                self._linked.setdefault(parent, {})[row] = None
        return self._linked

    def _forget_world_poses(self) -> None:
        self.nodes.rows["seen_version"] = -1
        self.rewinds += 1
