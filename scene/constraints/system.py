"""The scene's constraints, and the order in which they depend on each other."""

import graphlib
import itertools
from typing import Any

import numpy as np

from poseblend.scene.anatomy.gaze import gaze_of
from poseblend.scene.animation.actors import Actors
from poseblend.scene.constraints.evaluation import evaluate_constraints
from poseblend.scene.constraints.records import (
    CHAIN,
    CONSTRAINT_ROW,
    FOLLOW,
    LONGEST_CHAIN,
    LOOK_AT,
    TWO_BONE,
    weight_now,
)
from poseblend.scene.constraints.specs import ChainIK, Constraint, Follow, LookAt, TwoBoneIK
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import Attachments, Derived
from poseblend.scene.values import ORIGIN, UP

_FORWARD = 0.0, 0.0, -1.0
_STATE = "bend", "started", "seen_jumps", "under", "written", "yaw", "swings", "swing_speed"


class Constraints:
    def __init__(self, graph: Hierarchy, actors: Actors) -> None:
        self._graph, self._actors = graph, actors
        self.table: Attachments[Constraint] = Attachments(
            graph.journal, CONSTRAINT_ROW, Constraint, source=-1, pole_source=-1, chain=-1
        )
        self._order = Derived(lambda: (self.table.revision, graph.nodes.revision), self._sorted)
        self._scratch = np.empty((2, LONGEST_CHAIN, 7))

    def set(self, node: int, spec: Constraint | None) -> None:
        if spec is None:
            self.table.detach(node)
            return
        with self._graph.journal.transaction():
            fields = self._fields(node, spec)
            row = self.table.attach(node, spec, **fields, **self._carried_over(node, fields, spec.fade))
            # Only a constraint whose inputs are themselves constrained can close a cycle.
            chains = self.table.rows["chain"][self.table.rows["alive"]]
            if np.isin([above for each in self.inputs(row) for above in self._graph.lineage(each)], chains).any():
                self._order.get()

    def evaluate(self, rows: Array | None = None, dt: float = 0.0) -> None:
        """All constraints in their order, or just these rows. Their fades move on by `dt`."""
        if self.table.count:
            graph, order = self._graph, self._order.get() if rows is None else rows
            frames, points = self._scratch
            evaluate_constraints(
                graph.nodes.rows, graph.intents.rows, self.table.rows, order, frames, points, dt, graph.tick
            )

    def check_order(self) -> None:
        """Raise if a change of parent has made a cycle, or has broken a limb."""
        for row in self.table.live().tolist():
            limb = self.limb(row)
            if any(self._graph.parent_of(below) != above for above, below in itertools.pairwise(limb)):
                raise Invalid(
                    "invalid_constraint",
                    f"That would break the IK chain of {self._name(limb[-1])}. Remove its constraint first.",
                )
        self._order.get()

    def limb(self, row: int) -> list[int]:
        """The nodes of a constraint, from the highest one that it writes."""
        return list(self.table[row]["chain"][: self.table[row]["count"]].tolist())

    def outputs(self, row: int) -> list[int]:
        limb = self.limb(row)
        return limb[:-1] or limb

    def inputs(self, row: int) -> list[int]:
        """The nodes whose world poses a constraint reads."""
        fields = self.table[row]
        nodes = int(fields["source"]), int(fields["pole_source"]), self._graph.parent_of(int(fields["chain"][0]))
        return [node for node in nodes if node >= 0]

    def forget(self, node: int) -> None:
        """A constraint ends with any node that it needs."""
        if self.table.count:
            rows = self.table.rows
            needs = (rows["node"] == node) | (rows["source"] == node) | (rows["pole_source"] == node)
            for owner in rows["node"][needs & rows["alive"]].tolist():
                self.table.detach(owner)

    def restored(self) -> None:
        for row, spec in self.table.specs.items():
            for name, value in self._fields(int(self.table[row]["node"]), spec).items():
                self.table[row][name] = value
        self._order.get()

    def _carried_over(self, node: int, fields: dict[str, Any], fade: float) -> dict[str, Any]:
        """A constraint that only has its numbers changed goes on: its limb keeps its bend, and its body its speed.

        So does a fade to the same weight, which a game may ask for again with each new goal.
        """
        old = self.table[self.table.by_node[node]] if node in self.table.by_node else None
        if old is None or not all(np.array_equal(old[name], fields[name]) for name in ("kind", "source", "chain")):
            return {"fade_duration": fade}
        kept = {name: old[name].copy() for name in _STATE}
        if old["weight"] == fields["weight"]:
            return kept | {name: old[name].copy() for name in ("weight_from", "fade_time", "fade_duration")}
        return kept | {"weight_from": weight_now(old), "fade_duration": fade}

    def _name(self, node: int) -> str:
        return quoted(self._graph.id_of(node))

    def _fields(self, node: int, spec: Constraint) -> dict[str, Any]:
        graph, limb = self._graph, [node]
        fields: dict[str, Any] = {"source": graph.row_of(spec.source) if spec.source else -1, "pole_source": -1}
        if isinstance(spec, Follow):
            fields |= {"kind": FOLLOW, "point": spec.offset, "rotate": spec.rotate, "turn": spec.rotation_offset}
        elif isinstance(spec, LookAt):
            fields |= {"kind": LOOK_AT, "point": spec.point or ORIGIN, "up": spec.up, **self._aiming(node, spec)}
        elif isinstance(spec, ChainIK):
            limb = self._joints_above(node, spec.length)
            fields |= {"kind": CHAIN, "point": spec.point or ORIGIN}
        else:
            limb, middle = self._two_bones(node, spec)
            fields |= {
                "kind": TWO_BONE,
                "point": spec.point or ORIGIN,
                "middle": middle,
                "has_pole": spec.pole is not None,
            }
            fields |= (
                {"pole_source": graph.row_of(spec.pole)}
                if isinstance(spec.pole, str)
                else {"pole": spec.pole or ORIGIN}
            )
        return fields | {"weight": spec.weight, "count": len(limb), "chain": limb + [-1] * (LONGEST_CHAIN - len(limb))}

    def _aiming(self, node: int, spec: LookAt) -> dict[str, Any]:
        owner = self._actors.owner_of(node)
        gaze = gaze_of(self._actors.asset_of(owner[0]), owner[1]) if owner else None
        if gaze is None:
            return {"forward": spec.forward or _FORWARD, "top": UP}
        neutral = {"has_neutral": True, "neutral": gaze.neutral} if gaze.neutral else {}
        axes = {"forward": spec.forward or gaze.forward, "top": gaze.up}
        return {"limited": True, "ranges": gaze.ranges, **axes, **neutral}

    def _joints_above(self, node: int, count: int) -> list[int]:
        limb = list(itertools.islice(self._graph.lineage(node), count + 1))
        if len(limb) <= count:
            raise Invalid(
                "invalid_constraint",
                f"This IK turns {count} joints above {self._name(node)}, which has {len(limb) - 1}. "
                "Set it on the end of the limb.",
            )
        return limb[::-1]

    def _two_bones(self, node: int, spec: TwoBoneIK) -> tuple[list[int], int]:
        above = list(itertools.islice(self._graph.lineage(node), LONGEST_CHAIN))

        def height(joint: str | None, lowest: int) -> int:
            if joint is None:
                return lowest
            if self._graph.row_of(joint) not in above[lowest:]:
                raise Invalid(
                    "invalid_constraint",
                    f"{quoted(joint)} is out of place: root must be above middle, and middle above {self._name(node)}.",
                )
            return above.index(self._graph.row_of(joint))

        middle = height(spec.middle, 1)
        root = height(spec.root, middle + 1)
        return self._joints_above(node, root), root - middle

    def _sorted(self) -> Array:
        rows = self.table.live().tolist()
        writers: dict[int, list[int]] = {}
        for row in rows:
            for node in self.outputs(row):
                writers.setdefault(node, []).append(row)
        needs = {
            row: [
                writer
                for node in self.inputs(row)
                for above in self._graph.lineage(node)
                for writer in writers.get(above, ())
            ]
            for row in rows
        }
        try:
            return np.array(list(graphlib.TopologicalSorter(needs).static_order()), dtype=np.int64)
        except graphlib.CycleError as error:
            names = " → ".join(self._name(int(self.table[row]["node"])) for row in error.args[1][:10])
            raise Invalid(
                "cycle",
                f"The constraints would form a cycle: {names}. A source must not be moved by what depends on it.",
            ) from None
