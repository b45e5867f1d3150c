"""The scene's motion controllers."""

import math
from typing import Any

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.actors import Actors
from poseblend.scene.events import Event
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.kernel import Array
from poseblend.scene.motion.controllers import EASED, EASINGS, MOTION, PATH, VELOCITY, advance_motions
from poseblend.scene.motion.specs import FollowPath, Motion, MoveTo, Velocity
from poseblend.scene.motion.spline import SAMPLE_SIZE, sample_spline
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments, Derived
from poseblend.scene.values import IDENTITY, ORIGIN


class Motions:
    def __init__(self, graph: Hierarchy, actors: Actors) -> None:
        self._graph, self._actors = graph, actors
        self.table: Attachments[Motion] = Attachments(graph.journal, MOTION, Motion)
        self._paths = Pool(np.float64, self._link_paths)
        self._order = Derived(lambda: (self.table.revision, graph.nodes.revision), self._parents_first)

    def set(self, node: int, spec: Motion | None) -> None:
        if spec is None:
            self.table.detach(node)
        else:
            self.table.attach(node, spec, **self._fields(spec), **self._front(node))

    def release(self, node: int) -> None:
        """The application has moved the node or its target, so a controller that has arrived lets go."""
        row = self.table.by_node.get(node)
        if row is not None and self.table[row]["ended"]:
            self.table.edit(row)["running"] = False

    def advance(self, dt: float) -> list[Event]:
        if not self.table.count:
            return []
        self._paths.tidy()
        graph, ended = self._graph, np.empty(self.table.count, np.int64)
        count = advance_motions(
            graph.nodes.rows,
            graph.intents.rows,
            self.table.rows,
            self._order.get(),
            self._paths.data,
            dt,
            graph.tick,
            ended,
        )
        return [Event(type="motion_ended", node=graph.id_of(node)) for node in ended[:count].tolist()]

    def forget(self, node: int) -> None:
        self.table.detach(node)

    def restored(self) -> None:
        self._paths.rebuild()

    def _front(self, node: int) -> dict[str, Any]:
        if node not in self._actors.table.by_node:
            return {}
        figure = figure_of(self._actors.asset_of(node))
        return {"facing": math.pi - figure.heading, "stays_upright": figure.humanoid is not None}

    def _fields(self, spec: Motion) -> dict[str, Any]:
        if isinstance(spec, Velocity):
            limits = {name: math.inf for name in ("max_speed", "max_angular_speed") if getattr(spec, name) is None}
            return spec.model_dump(exclude={"type"}) | limits | {"kind": VELOCITY, "moves": True, "turns": True}
        if isinstance(spec, FollowPath):
            line = sample_spline(spec.points, spec.loop)
            return {
                "kind": PATH,
                "moves": True,
                "turns": spec.orient,
                "loop": spec.loop,
                "speed": spec.speed,
                "duration": line[-SAMPLE_SIZE] / spec.speed,
                "data": self._paths.place(line),
                "samples": len(line) // SAMPLE_SIZE,
            }
        return {
            "kind": EASED,
            "moves": isinstance(spec, MoveTo),
            "turns": spec.rotation is not None,
            "goal": (*(spec.position if isinstance(spec, MoveTo) else ORIGIN), *(spec.rotation or IDENTITY)),
            "duration": spec.duration,
            "easing": EASINGS.index(spec.easing),
        }

    def _link_paths(self) -> None:
        for row, spec in self.table.specs.items():
            fields = self._fields(spec)
            for name in ("kind", "data", "samples"):
                self.table[row][name] = fields.get(name, 0)

    def _parents_first(self) -> Array:
        live = self.table.live()
        return np.asarray(
            live[np.argsort(self._graph.nodes.rows["depth"][self.table.rows["node"][live]], kind="stable")]
        )
