"""What is behind a `PhysicsWorld`: its systems, and the stages of a step."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from poseblend.physics.articulation.solver import ArticulationSolver
from poseblend.physics.articulation.swings import Swings
from poseblend.physics.bodies.feed import wake_bodies
from poseblend.physics.bodies.publish import move_kinematic
from poseblend.physics.bodies.records import KINEMATIC_POSITION, KINEMATIC_VELOCITY
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.bodies.unused_targets import report_unused_targets
from poseblend.physics.bullet.sync import BulletSync
from poseblend.physics.characters.arms import find_arms
from poseblend.physics.characters.behaviours.step.behaviour import Step
from poseblend.physics.characters.controller.system import Controllers
from poseblend.physics.characters.footing.system import Footings
from poseblend.physics.characters.forces import ForceMeter
from poseblend.physics.characters.loads import CharacterLoads
from poseblend.physics.characters.springs import CharacterSprings
from poseblend.physics.characters.system import CharacterSystem
from poseblend.physics.checksum import checksum_of
from poseblend.physics.contact_reports import ContactReports
from poseblend.physics.queries.system import Queries
from poseblend.physics.schedule import make_schedule
from poseblend.physics.specs import WorldSpec
from poseblend.scene.errors import BlendWarning, Conflict, quoted
from poseblend.scene.events import Event
from poseblend.scene.graph.records import BLENDED
from poseblend.scene.kernel import Array
from poseblend.scene.state import SceneState
from poseblend.scene.storage.table import Derived, Table


class Simulation:
    def __init__(self, scene: SceneState, spec: WorldSpec) -> None:
        if scene.listener is not None:
            raise Conflict("scene_in_use", "This scene is in a world that is still open. Close that world first.")
        self.scene, self.spec = scene, spec
        self.step_count = 0
        self.queued: list[Event] = []  # From commands, for the next step to report.
        self.bodies = BodySystem(self.scene.graph, self.spec)
        self.characters = CharacterSystem(self.scene, self.spec, self.bodies, self.queued)
        self.loads = CharacterLoads(self.characters, self.bodies)
        self.joints = self.loads.joints
        self.meter = ForceMeter(self.characters, self.joints, spec.substeps)
        self.footings = Footings(self.characters)
        self.controllers = Controllers(self.characters, self.footings, self.bodies, self.spec)
        self._stepping = self.characters.behaviour(Step)
        self._stepping.connect(self.footings, self.controllers, self.spec)
        self.springs = CharacterSprings(self.characters, self.spec.gravity)
        self.queries = Queries(self.bodies, self.characters, lambda: (self.step_count, self.scene.graph.journal.edits))
        self._bullet = BulletSync(self.bodies, self.spec)
        self.reports = ContactReports(self.bodies, self.characters, self.queries, self._bullet.contacts)
        arms = Derived(
            lambda: (scene.graph.nodes.revision, self.bodies.table.revision, self.characters.table.revision),
            lambda: find_arms(self.characters, self.bodies),
        )
        self._swings = Swings(self.bodies, self.joints, arms.get, spec.dt / spec.substeps)
        self._articulation = ArticulationSolver(
            self.spec,
            self.bodies,
            self.joints,
            self.characters.ragdolls,
            self._swings,
            self._bullet.standing_contacts,
            self._bullet.contacts,
        )
        tables = (
            scene.graph.nodes,
            scene.constraints.table,
            scene.springs.table,
            self.bodies.table,
            self.characters.table,
        )
        self._schedule = Derived(
            lambda: [table.revision for table in tables],
            lambda: make_schedule(self.scene, self.bodies, self.characters),
        )
        self._checked_at = self._targets_seen_at = -1
        self._zero_weights: set[str] = set()
        self.closed = False
        scene.listener = self

    @property
    def time(self) -> float:
        return self.step_count * self.spec.dt

    def close(self) -> None:
        """Hand the scene back. The tables stay, so what they say can still be read."""
        if not self.closed:
            self.closed, self.scene.listener = True, None
            self.characters.release()
            self.controllers.release()
            self._bullet.reset()

    def require_open(self) -> None:
        if self.closed:
            raise Conflict("world_closed", "This world is closed. Make a new one.")

    def step(self) -> list[Event]:
        """One step, once `check` has passed."""
        animated = self._animate()
        self._feed()
        self._solve()
        self._publish(self._swing)
        return self._report(animated)

    def check(self) -> None:
        """Raise if the world cannot be stepped. Only an edit can change the answer."""
        self.require_open()
        graph, bodies = self.scene.graph, self.bodies.table.rows
        if self._checked_at == graph.journal.changes:
            return
        on_nodes = bodies["alive"] & (bodies["node"] >= 0)
        blended = bodies["node"][on_nodes]
        blended = blended[graph.nodes.rows["authority"][blended] == BLENDED]
        has_target = np.append(graph.intents.rows["has_target"], False)[graph.nodes.rows["intent"][blended]]
        if not has_target.all():
            node = graph.id_of(int(blended[has_target.argmin()]))
            raise Conflict(
                "pose_target_missing",
                f"Node {quoted(node)} is blended but has no PoseTarget. Give it a pose target, or another authority.",
                node=node,
            )
        self.bodies.check_overlaps()
        weighted = (bodies["physics_weight"] > 0) | (bodies["animation_weight"] > 0) | (bodies["fade_duration"] > 0)
        self._warn_of_zero_weights({graph.id_of(node) for node in bodies["node"][on_nodes & ~weighted].tolist()})
        self._checked_at = graph.journal.changes

    def _warn_of_zero_weights(self, nodes: set[str]) -> None:
        """Once for each body, for as long as its weights stay so."""
        unreported, self._zero_weights = sorted(nodes - self._zero_weights), nodes
        for node in unreported:
            message = f"Both blend weights of {quoted(node)} are 0, so the body is fully physical."
            warnings.warn(message, BlendWarning, stacklevel=4)

    def _animate(self) -> list[Event]:
        self.step_count += 1
        if self._targets_seen_at != self.scene.graph.journal.changes:  # Only an edit can leave a target unused.
            self._targets_seen_at = self.scene.graph.journal.changes
            self.queued += report_unused_targets(self.scene.graph, self.bodies.table.rows)
        self.scene.springs.hide()
        self.characters.activate()
        self.meter.begin(self.characters.active)
        events = self.scene.animate(self.spec.dt, self.time)
        self.characters.hand_back()
        self.characters.level.begin(self.step_count)
        counts, active = self.bodies.counts, self.characters.active
        self._stepping.begin(active)
        self.footings.keep(active, has_platforms=bool(counts[KINEMATIC_POSITION] or counts[KINEMATIC_VELOCITY]))
        events += self.controllers.step(active)
        self._stepping.move()
        self.scene.constraints.evaluate(dt=self.spec.dt)
        self.characters.track()
        return events

    def _feed(self) -> None:
        schedule = self._schedule.get()
        if schedule.rides_ragdolls:  # What rides on a bone must see it as simulated, if a step late.
            self._publish(self.scene.springs.show)
        self.bodies.feed()
        if schedule.rides_ragdolls:
            self.scene.springs.hide()
            self.characters.unpublish()
        self.loads.tethers.track()
        self.characters.prepare(self.bodies.supports_changed)
        if self.bodies.supports_changed:
            wake_bodies(self.bodies.table.rows)
            self.bodies.supports_changed = False

    def _solve(self) -> None:
        substeps, counts = self.spec.substeps, self.bodies.counts
        for substep in range(substeps):
            self.characters.act()
            touches = self._articulation.solve(substep)
            self.meter.gather(touches)
            self.characters.sense(touches)
            self._bullet.update(self._swings.apart())
            self._bullet.step()
            self.reports.gather(touches)
            if counts[KINEMATIC_POSITION] or counts[KINEMATIC_VELOCITY]:
                move_kinematic(self.bodies.table.rows, self.spec.dt / substeps, substep == substeps - 1)
            self._articulation.close_joints()
        self.characters.update()

    def _swing(self, rows: Array) -> None:
        self.springs.hold()
        self.scene.springs.swing(rows, self.step_count, self.spec.dt)

    def _publish(self, springs: Callable[[Array], None]) -> None:
        publishers = {
            "body": self.bodies.publish,
            "ragdoll": self.characters.publish,
            "constraint": self.scene.constraints.evaluate,
            "spring": springs,
        }
        for kind, rows in self._schedule.get().waves:
            publishers[kind](rows)

    def _report(self, animated: list[Event]) -> list[Event]:
        events = [
            *self.queued,
            *self.scene.finish_step(),
            *animated,
            *self.reports.report(),
            *self.joints.report(),
            *self.bodies.report(),
            *self.characters.report(),
        ]
        self.queued.clear()
        for event in events:
            if event["type"] == "got_up":
                self.footings.got_up(self.scene.graph.rows[event["actor"]])
        return [Event({"type": event["type"], "step": self.step_count, **event}) for event in events]

    def checksum(self) -> str:
        """Opaque. Two worlds that were given the same calls on the same build have the same one."""
        graph = self.scene.graph
        tables = graph.nodes, graph.intents, self.bodies.table, self.characters.table, self.characters.ragdolls.table
        nodes, intents, bodies, characters, ragdolls = (table.rows for table in tables)
        return f"{checksum_of(nodes, intents, bodies, characters, ragdolls, self.step_count):016x}"

    def tables(self) -> dict[str, Table[Any]]:
        return self.scene.tables() | {
            "bodies": self.bodies.table,
            "joints": self.joints.table,
            "riders": self.characters.riders.table,
            "footings": self.footings.table,
            "controllers": self.controllers.table,
            **self.characters.tables(),
        }

    def actor_tables(self) -> set[str]:
        """The names of those that only `restored(with_actors=True)` can take new contents for."""
        return {"nodes", "actors", *self.scene.actors.animator.tables("actor"), *self.characters.tables()}

    def restored(self, with_actors: bool = True) -> None:
        """After the tables were replaced."""
        self.scene.restored(with_actors)
        self.bodies.restored()
        self.joints.restored()
        (self.characters.restored if with_actors else self.characters.restarted)()
        for system in (self.loads, self.footings, self.controllers):
            system.restored()
        self._bullet.reset()

    def authority_changed(self, row: int, old: int) -> None:
        self.bodies.authority_changed(row, old)

    def teleported(self, row: int, frame: Array) -> None:
        self.bodies.teleported(row, frame)
        self.characters.teleported(row)

    def forget(self, row: int) -> None:
        self.drop_body(row)
        for system in (self.characters, self.footings, self.controllers):
            system.forget(row)

    def is_steered(self, actor: int) -> bool:
        return actor in self.controllers.table.by_node

    def floor_under(self, actor: int) -> float | None:
        return self.footings.floor_under(actor)

    def ragdoll_changed(self, actor: int) -> None:
        self.footings.ragdoll_changed(actor)
        self.controllers.link(actor)

    def drop_body(self, row: int) -> None:
        if row in self.bodies.table.by_node:
            self.joints.forget_body(self.bodies.table.by_node[row])
            self.bodies.remove(row)
