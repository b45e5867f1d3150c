"""The springs of a scene's actors. Everything here names an actor by the row of its node."""

import math
from typing import Any

import numpy as np

from poseblend.scene.anatomy.bones import find_bone
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.actors import Actors
from poseblend.scene.errors import NotFound, quoted
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.kernel import Array
from poseblend.scene.limits import MOST_SPRING_COLLIDERS
from poseblend.scene.maths.poses import ROTATION
from poseblend.scene.maths.quaternions import NO_TURN
from poseblend.scene.springs.fitting import by_index
from poseblend.scene.springs.records import PAIR, PART, PART_STATE, PLACED, SHAPE, SPRING_SET, TICK
from poseblend.scene.springs.rig import SpringRig, rig_of
from poseblend.scene.springs.simulation import swing_bones, write_swings
from poseblend.scene.springs.specs import ActorSprings, AddedSpring, Spring
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments, Derived, Table

_ROUNDING = 1e-6  # Ticks by which a sum of steps can miss the time that it stands for.


class Springs:
    def __init__(self, graph: Hierarchy, actors: Actors) -> None:
        self._graph, self._actors = graph, actors
        self.table: Attachments[ActorSprings] = Attachments(graph.journal, SPRING_SET, ActorSprings)
        self.states: Attachments[None] = Attachments(graph.journal, PART_STATE, swing=NO_TURN)
        self._pools = [Pool(kind, self._link_all) for kind in (np.int64, PART, SHAPE, PAIR)]
        self._live = Derived(lambda: self.table.revision, self.table.live)
        self._unlinked: dict[int, None] = {}  # Actors that have lost a bone.
        self._placed, self._ends = np.zeros(0, PLACED), np.zeros((0, 6))

    def tables(self) -> dict[str, Table[Any]]:
        return {"springs": self.table, "spring_parts": self.states}

    def add_from_file(self, actor: int) -> None:
        if chains := self._actors.asset_of(actor).skeleton.springs:
            self._set(actor, ActorSprings(from_file=tuple(range(len(chains)))))

    def add(self, actor: int, added: AddedSpring) -> None:
        """It replaces the springs that start at or below its bone."""
        kept = self._without(actor, int(added.spec.bone))
        self._set(actor, kept.model_copy(update={"added": (*kept.added, added)}))

    def remove(self, actor: int, bone: int | str | None) -> None:
        """Those that start at or below a bone, or all."""
        kept, asset = ActorSprings(), self._actors.asset_of(actor)
        if bone is not None:
            kept = self._without(actor, find_bone(asset, bone, figure_of(asset).roles))
            if kept == self._spec(actor):
                tops = ", ".join(quoted(each.name or each.bone) for each in self.describe(actor)[:20])
                hint = f"Its springs start at {tops}." if tops else "The actor has none."
                raise NotFound("spring_not_found", f"No spring starts at or below bone {quoted(bone)}. {hint}")
        self._set(actor, kept)

    def describe(self, actor: int) -> list[Spring]:
        if actor not in self.table.by_node:
            return []
        springs, rig, names = self._spec(actor), self.rig(actor), self._actors.asset_of(actor).names
        specs = [None] * len(springs.from_file) + [each.spec for each in springs.added]
        found = [
            Spring(
                top, names[top], tuple(each.node for each in chain.bones if rig.owners.get(each.node) == index), spec
            )
            for index, (top, chain, spec) in enumerate(zip(self._tops(actor), rig.chains, specs, strict=True))
        ]
        return [each for each in found if each.bones]

    def rig(self, actor: int) -> SpringRig:
        """Without the bones that were removed."""
        asset, springs, nodes = self._actors.asset_of(actor), self._spec(actor), self.nodes_of(actor)
        whole = rig_of(asset, springs)
        removed = frozenset(bone for bone in whole.bones if nodes[bone] not in self.states.by_node)
        return rig_of(asset, springs, removed) if removed else whole

    def nodes_of(self, actor: int) -> list[int]:
        """The row of each bone, and last the actor's own."""
        return [*self._actors.bone_rows(actor).tolist(), actor]

    def wiring(self, row: int) -> tuple[list[int], list[int]]:
        """For a row of `table`: the nodes that it reads, and those of them that it turns."""
        actor = int(self.table[row]["node"])
        rig, nodes = self.rig(actor), self.nodes_of(actor)
        return [nodes[bone] for bone in rig.bones], [nodes[bone] for bone in rig.owners]

    def unswung(self, rows: Array) -> Array:
        """The local poses of these nodes, without what springs have added."""
        poses: Array = self._graph.nodes.rows["local"][rows]
        for pose, row in zip(poses, rows.tolist(), strict=True):
            if row in self.states.by_node:
                state = self.states[self.states.by_node[row]]
                if state["shown"] and (pose[ROTATION] == state["written"]).all():
                    pose[ROTATION] = state["animated"]
        return poses

    def hide(self) -> None:
        """Give the bones their animated pose back. A step begins with this, so that nothing else sees a spring."""
        if not self.table.count:
            return
        for actor in self._unlinked.keys() & self.table.by_node.keys():
            self._link(self.table.by_node[actor])
        self._unlinked.clear()
        for pool in self._pools:
            pool.tidy()
        self._write(self._live.get(), False)

    def show(self, rows: Array) -> None:
        """Turn the bones of these rows of `table` as they last swung."""
        self._write(rows, True)

    def swing(self, rows: Array, step: int, dt: float) -> None:
        """Move these rows of `table` on to the end of a step, and show them."""
        tables = self._graph.nodes.rows, self.table.rows, rows, self.states.rows
        state_rows, parts, shapes, pairs = (pool.data for pool in self._pools)
        swing_bones(*tables, state_rows, parts, shapes, pairs, self._placed, self._ends, _passes(step, dt), dt)
        self.show(rows)

    def forget(self, node: int) -> None:
        if node in self.states.by_node:
            self.states.detach(node)
            self.table.detach(node)
            if owner := self._actors.owner_of(node):
                self._unlinked[owner[0]] = None
                self.table.touch()

    def restored(self) -> None:
        if not self.table.by_node.keys() <= self._actors.table.by_node.keys() & self.states.by_node.keys():
            raise ValueError("some springs are on no actor")
        for actor, row in self.table.by_node.items():
            asset = self._actors.asset_of(actor)
            if any(each.spec != by_index(asset, each.spec) for each in self.table.specs[row].added):
                raise ValueError("a spring's bones are not given by index")
        self.states.rows["swings"] = False
        self._link_all()

    def _spec(self, actor: int) -> ActorSprings:
        return self.table.spec_of(actor) or ActorSprings()

    def _tops(self, actor: int) -> list[int]:
        springs, chains = self._spec(actor), self._actors.asset_of(actor).skeleton.springs
        from_file = [chains[index].bones[0].node for index in springs.from_file]
        return from_file + [int(each.spec.bone) for each in springs.added]

    def _without(self, actor: int, bone: int) -> ActorSprings:
        springs, below = self._spec(actor), set(self._actors.asset_of(actor).tree.subtree(bone))
        return ActorSprings(
            from_file=tuple(
                each for each, top in zip(springs.from_file, self._tops(actor), strict=False) if top not in below
            ),
            added=tuple(each for each in springs.added if each.spec.bone not in below),
        )

    def _set(self, actor: int, springs: ActorSprings) -> None:
        """A bone that swings before and after goes on as it was moving."""
        graph, nodes = self._graph, self.nodes_of(actor)
        rig = rig_of(self._actors.asset_of(actor), springs) if springs.from_file or springs.added else None
        parts = {bone: bone in rig.owners for bone in rig.bones if nodes[bone] >= 0} if rig else {}
        with graph.journal.transaction():
            if actor in self.table.by_node:
                old = self.rig(actor)
                for bone in old.bones:
                    if parts.get(bone) != (bone in old.owners):
                        graph.set_local(nodes[bone], self.unswung(np.array([nodes[bone]]))[0])
                        self.states.detach(nodes[bone])
            for bone in parts:
                if nodes[bone] not in self.states.by_node:
                    self.states.attach(nodes[bone])
            if rig:
                self._link(self.table.attach(actor, springs))
            else:
                self.table.detach(actor)

    def _write(self, rows: Array, show: bool) -> None:
        graph = self._graph
        write_swings(graph.nodes.rows, self.table.rows, rows, self.states.rows, self._pools[0].data, show, graph.tick)

    def _link(self, row: int) -> None:
        """Fill in all that follows from a spec."""
        own = self.table[row]
        rig, nodes = self.rig(int(own["node"])), self.nodes_of(int(own["node"]))
        states = np.array([self.states.by_node[nodes[bone]] for bone in rig.bones])
        arrays = {"states": states, "parts": rig.parts, "shapes": rig.shapes, "pairs": rig.pairs}
        for pool, (name, array) in zip(self._pools, arrays.items(), strict=True):
            own[name] = pool.place(array)
        self.states.rows["swings"][states] = rig.parts["swings"]
        own["count"], own["leap"] = len(states), rig.leap
        if len(states) > len(self._placed):
            self._placed, self._ends = np.zeros(len(states), PLACED), np.zeros((MOST_SPRING_COLLIDERS, 6))

    def _link_all(self) -> None:
        for row in self.table.specs:
            self._link(row)


def _passes(step: int, dt: float) -> Array:
    """For each tick in a step, and for its end if that is between two: its share of the step, and of a tick."""
    start, end = (step - 1) * dt / TICK, step * dt / TICK
    first, last = math.floor(start + _ROUNDING) + 1, math.floor(end + _ROUNDING)
    passes = [
        (1.0 if end - tick < _ROUNDING else (tick - start) / (end - start), 1.0) for tick in range(first, last + 1)
    ]
    if end - last >= _ROUNDING or not passes:
        passes.append((1.0, max(end - last, 0.0)))
    return np.array(passes)
