"""A world's characters: making them, the commands on them, and their part of each stage of a step."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from poseblend.physics.articulation.ragdolls import NO_ROWS
from poseblend.physics.bodies.proximity import update_bounds
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters import output, states
from poseblend.physics.characters.activation import activate
from poseblend.physics.characters.animated_pose import track_animation
from poseblend.physics.characters.behaviours.base import Behaviour
from poseblend.physics.characters.behaviours.bear import Bear
from poseblend.physics.characters.behaviours.clutch import Clutch
from poseblend.physics.characters.behaviours.flinch import Flinch
from poseblend.physics.characters.behaviours.get_up.behaviour import GetUp
from poseblend.physics.characters.behaviours.lie import Lie
from poseblend.physics.characters.behaviours.obstruction import Obstruction
from poseblend.physics.characters.behaviours.protect.behaviour import Protect
from poseblend.physics.characters.behaviours.step.behaviour import Step
from poseblend.physics.characters.behaviours.unfold import Unfold
from poseblend.physics.characters.building.completion import completed
from poseblend.physics.characters.building.links import Rig, rig_of
from poseblend.physics.characters.controls import set_controls
from poseblend.physics.characters.grid import SPOT
from poseblend.physics.characters.motor_targets import set_motor_targets
from poseblend.physics.characters.notices import collect_notices
from poseblend.physics.characters.records import BLOW
from poseblend.physics.characters.riders import Riders
from poseblend.physics.characters.sensing import sense
from poseblend.physics.characters.specs import BoneBlend, BorrowedClip, CharacterState, Hit, RagdollSpec
from poseblend.physics.characters.tables import Built, CharacterTables
from poseblend.physics.level.survey import Level
from poseblend.physics.specs import MOST_LINKS, WorldSpec
from poseblend.scene.anatomy.bones import find_bone
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.specs import Play
from poseblend.scene.assets.asset import Asset
from poseblend.scene.errors import Conflict, Invalid, quoted
from poseblend.scene.events import Event
from poseblend.scene.graph.records import ANIMATION, BLENDED
from poseblend.scene.kernel import Array
from poseblend.scene.maths.vectors import Y_AXIS, ZERO, Vec, scaled, unit
from poseblend.scene.state import SceneState
from poseblend.scene.storage.table import Attachments

# Each acts on the motor targets as those before it have left them.
BEHAVIOURS: list[type[Behaviour]] = [Flinch, Step, Lie, Unfold, Protect, Clutch, GetUp, Obstruction, Bear]

B = TypeVar("B", bound=Behaviour)

_EVENTS = {
    states.FELL: "fell",
    states.RECOVERED: "recovered",
    states.SETTLED: "settled",
    states.OUT_OF_BOUNDS: "body_stopped",
    states.GOT_UP: "got_up",
}
_SMALLEST_SCALE, _LARGEST_SCALE = 1e-9, 1e9
_FASTEST_THROW = 1e4  # m/s.
_SPIN_LEVER = 0.25  # In heights: the arm at which an angular impulse counts as a blow.
_MOST_PROTOTYPES = 16
_LINKED_AT_ONCE = 128  # So that their rows stay in the processor's cache.


class _Prototype(NamedTuple):
    """A new character, which the next of its asset, spec and scale is copied from."""

    built: Built
    rig: Rig
    rows: list[Array]  # One for each table.


class CharacterSystem(CharacterTables):
    """Commands name a character by the row of its actor's node."""

    def __init__(self, scene: SceneState, world: WorldSpec, bodies: BodySystem, queued: list[Event]) -> None:
        super().__init__(scene, world.dt, bodies.gravity, Level(bodies, world.dt), self._link_all)
        self._graph, self._world, self._bodies, self._queued = scene.graph, world, bodies, queued
        self.riders = Riders(self)
        self._behaviours = [kind(self) for kind in BEHAVIOURS]
        own = {f"behaviour_{each.name}": each.table for each in self._behaviours}
        self._tables: dict[str, Attachments[Any]] = {"characters": self.table, "ragdolls": self.ragdolls.table, **own}
        self._get_up = self.behaviour(GetUp)
        # Told a character's row once it has other limbs, and whether it is about to have none.
        self.on_new_limbs: Callable[[int, bool], None] = lambda row, are_gone: None
        self._present = self.active = NO_ROWS  # In this step: those in the solver, and those with something to do.
        self._blows = np.zeros(0, BLOW)
        self._prototypes: dict[tuple[Asset, RagdollSpec, float], _Prototype] = {}

    def tables(self) -> dict[str, Attachments[Any]]:
        """By the names under which they are stored. All have the same rows."""
        return self._tables

    def behaviour(self, kind: type[B]) -> B:
        return next(each for each in self._behaviours if isinstance(each, kind))

    def limb_of(self, row: int, bone: int | str) -> int:
        asset, bones = self.asset_of(row), self.bones_of(row).tolist()
        return _limb_of(asset, bones, find_bone(asset, bone, figure_of(asset).roles or {"hips": bones[0]}))

    def point_on(self, row: int, limb: int, point: Vec | None) -> tuple[Array, Array]:
        """A point that was given for a limb, or else its centre; and the arm to that from the centre."""
        centre = self.capsules(row)[limb, :6].reshape(2, 3).mean(axis=0)
        place = centre if point is None else np.array(point)
        if (away := np.linalg.norm(place - centre)) > 2 * self.table[row]["activation"]["reach"]:
            raise Invalid("invalid_value", f"The point is {away:.3g} m from that bone. Give it in world space.")
        return place, place - centre

    def row_of(self, actor: int) -> int:
        if actor not in self.table.by_node:
            raise Conflict(
                "ragdoll_missing",
                f"Actor {quoted(self._graph.id_of(actor))} has no ragdoll. Give it one with `ragdoll: {{}}`.",
            )
        return self.table.by_node[actor]

    def spec_of(self, actor: int) -> RagdollSpec:
        return self.table.specs[self.row_of(actor)].spec

    def state_of(self, actor: int) -> CharacterState:
        row = self.table.by_node.get(actor)
        return states.STATE_NAMES[states.ANIMATED if row is None else int(self.table.columns["state"][row])]

    def set_ragdoll(self, actor: int, spec: RagdollSpec) -> None:
        """Give an actor a ragdoll, or change the one that it has. Its state and its controls stay."""
        graph, asset, bones = self._graph, self.scene.actors.asset_of(actor), self.scene.actors.bone_rows(actor)
        scale = sum(map(abs, graph.fresh(actor)["world"][7:].tolist())) / 3
        if not _SMALLEST_SCALE < scale < _LARGEST_SCALE:
            raise Invalid("invalid_value", "The actor's scale is too far from 1 for a ragdoll. Give it a height.")
        like = self._prototypes.get((asset, spec, scale))
        built = like.built if like else Built(spec=completed(asset, spec, scale), scale=scale)
        nodes = [*bones.tolist(), actor]
        moved = graph.nodes.columns["parent"][bones].tolist() != [nodes[each] for each in asset.tree.parents.tolist()]
        if -1 in nodes or moved or self._bodies.table.by_node.keys() & nodes[:-1]:
            raise Conflict(
                "bones_changed",
                "Some of the actor's bones were removed, moved or given bodies. Create the actor again.",
            )
        self._inform_actor(actor, built.spec)
        if actor in self.table.by_node:
            self._change(self.table.by_node[actor], built)
            return
        if graph.limits:
            graph.limits.check("max_ragdolls", self.table.count + 1)
        tables = list(self._tables.values())
        if like:
            row, rig = Attachments.attach_to_each(tables, actor, like.rows), like.rig
            self.table.set_spec(row, built)
        else:
            for table in tables:
                row = table.attach(actor)
            self.table.set_spec(row, built)
            rig = self._configure(row)
            rows = [table.used_bytes_of(row) for table in tables]
            self._prototypes[asset, spec, scale] = _Prototype(built, rig, rows)
            if len(self._prototypes) > _MOST_PROTOTYPES:
                del self._prototypes[next(iter(self._prototypes))]
        self._bind(row, rig, bones)
        self.riders.add(actor, bones, rig.riders)
        graph.nodes.edit_many(bones, authority=BLENDED, in_ragdoll=True)
        graph.nodes.touch()

    def remove_ragdoll(self, actor: int) -> None:
        if actor in self.table.by_node:
            for behaviour in self._behaviours:
                behaviour.release(self.table.by_node[actor])
            self.forget(actor)
            self.scene.actors.set_root(actor, None)
            self.scene.actors.keep_ready(actor, "get_up", [])
            self._free_bones(self.scene.actors.bone_rows(actor))

    def release(self) -> None:
        """Give every bone back to its actor's clip, since the world is closing."""
        for row in np.flatnonzero(self.table.rows["state"] != states.ANIMATED).tolist():
            for behaviour in self._behaviours:
                behaviour.release(row)
        self._free_bones(np.flatnonzero(self._graph.nodes.rows["in_ragdoll"]))

    def blend(self, actor: int, blend: BoneBlend) -> None:
        row, asset = self.row_of(actor), self.scene.actors.asset_of(actor)
        parents = self.ragdolls.links_at(row)["parent"].tolist()
        chosen = np.ones(len(parents), bool)
        if blend.bone is not None:
            bone = find_bone(asset, blend.bone, figure_of(asset).roles)
            chosen = np.isin(self.bones_of(row), asset.tree.subtree(bone))
            for index in range(1, len(parents)):
                chosen[index] |= chosen[parents[index]]
            if not chosen.any():
                raise Invalid(
                    "bone_has_no_body",
                    f"There is no body at or below bone {quoted(blend.bone)}. Give a bone further up.",
                )
        set_controls(self.table.edit(row), chosen, blend)

    def hit(self, actor: int, hit: Hit, angular_impulse: Vec = ZERO) -> None:
        row = self.row_of(actor)
        index, ragdoll = self.limb_of(row, hit.bone), self.ragdolls.table[row]
        size = math.hypot(*hit.impulse) + math.hypot(*angular_impulse) / (_SPIN_LEVER * ragdoll["height"])
        if size / ragdoll["mass"] > _FASTEST_THROW:
            raise Invalid("invalid_value", "That would throw the character at over 10 km/s. Use a smaller impulse.")
        point, arm = self.point_on(row, index, hit.point)
        linear, angular = np.zeros((2, ragdoll["count"], 3))
        linear[index], angular[index] = hit.impulse, np.cross(arm, hit.impulse) + angular_impulse
        self.strike(row, index, point, linear, angular, size / ragdoll["mass"])

    def strike(self, row: int, limb: int, point: Array, linear: Array, angular: Array, speed: float) -> None:
        """Give each limb its impulses. It is felt and reported as one blow, of `speed` m/s at `point` of `limb`."""
        journal, edits = self._graph.journal, self._graph.journal.edits
        self._edit(row)
        limbs = self.ragdolls.table[row]["limbs"][: len(linear)]
        limbs["impulse"] += linear
        limbs["angular_impulse"] += angular
        self._feel(np.array([(row, limb, speed, speed)], BLOW))
        self._attend(row, 0)
        impulse = linear.sum(axis=0).tolist()
        event = Event(type="hit", **self.describe_limb(row, limb), impulse=impulse, point=point.tolist())
        journal.append(self._queued, event)
        journal.orders += journal.edits - edits

    def fall(self, actor: int, protect: bool) -> None:
        row = self.row_of(actor)
        self._edit(row)
        states.knock_down_now(self.table.rows, row)
        self.behaviour(Protect).order(row, protect)
        self._attend(row, 0)

    def get_up(self, actor: int) -> None:
        row = self.row_of(actor)
        if self.table[row]["state"] != states.FALLEN:
            raise Conflict(
                "not_fallen",
                f"Actor {quoted(self._graph.id_of(actor))} is {self.state_of(actor)}, "
                "and only a fallen one can get up.",
            )
        self._edit(row)
        self._get_up.ask(row, is_weightless=not any(self._world.gravity))

    def activate(self) -> None:
        """Before animation: bring in those that are disturbed, and let the others go."""
        self._present = self.active = NO_ROWS
        if not self.table.count:
            return
        self.ragdolls.links.tidy()
        rows, bodies = self.table.rows, self._bodies
        update_bounds(bodies.table.rows)
        cells = np.empty(8 << len(rows).bit_length(), np.int64)  # Mostly empty, since a look at a stranger is slow.
        spots = np.empty(len(rows), SPOT)
        poses, (present, active) = np.empty((2 * MOST_LINKS, 10)), np.empty((2, len(rows)), np.int64)
        present_count, active_count = activate(
            self._graph.nodes.rows, rows, self.ragdolls.table.rows, self.ragdolls.links.data,
            bodies.table.rows, bodies.geometry.data, self.dt, poses, spots, cells, present, active,
        )  # fmt: skip
        self._present, self.active = present[:present_count], active[:active_count]

    def hand_back(self) -> None:
        """After the clips: fade out how get-ups were fitted. Placing the feet comes later, so that they stay put."""
        if len(rows := self._get_up.handing_back()):
            self.riders.measure(rows)
            self._get_up.hand_back(rows)
            self.riders.publish(rows)

    def track(self) -> None:
        """After animation: take in the animated pose."""
        self.riders.track()
        for behaviour in self._behaviours:
            if len(changed := behaviour.animate()):
                self.riders.publish(changed)
        if len(self._present):
            ragdolls, nodes = self.ragdolls, self._graph.nodes.rows
            track_animation(nodes, self.table.rows, ragdolls.table.rows, self._present, ragdolls.links.data, self.dt)

    def prepare(self, wake_all: bool) -> None:
        for behaviour in self._behaviours if len(self._present) else ():
            behaviour.prepare(self._present)
        self.ragdolls.prepare(self._present, wake_all)

    def act(self) -> None:
        """Before each substep: set the motor targets."""
        if len(self._present):
            ragdolls, present = self.ragdolls, self._present
            set_motor_targets(
                self.table.rows, ragdolls.table.rows, present, ragdolls.links.data, ragdolls.motors, self.dt
            )
            for behaviour in self._behaviours:
                behaviour.act(present)

    def sense(self, touches: Array) -> None:
        """After each substep."""
        if len(self._present):
            if len(self._blows) <= 2 * len(touches):
                self._blows = np.zeros(4 * len(touches) + 1, BLOW)
            ragdolls, world = self.ragdolls, self._world
            count = sense(
                self.table.rows, ragdolls.table.rows, self._present, ragdolls.links.data, self._bodies.table.rows,
                touches, world.bounds, self._blows,
            )  # fmt: skip
            if count:
                self._feel(self._blows[:count])
            for behaviour in self._behaviours:
                behaviour.touch(touches)

    def update(self) -> None:
        """After the last substep."""
        if len(self.active):
            for behaviour in self._behaviours:
                behaviour.update(self.active)

    def publish(self, rows: Array) -> None:
        graph, ragdolls = self._graph, self.ragdolls
        output.publish_characters(
            graph.nodes.rows, self.table.rows, ragdolls.table.rows, rows, ragdolls.links.data, graph.tick
        )
        self.riders.publish(rows)

    def unpublish(self) -> None:
        output.unpublish_characters(self._graph.nodes.rows, self.table.rows)
        self.riders.unpublish()

    def report(self) -> list[Event]:
        if not len(self.active):
            return []
        found = np.empty_like(self.active)
        count = collect_notices(self.table.rows, self.active, self.dt, found)
        return [event for row in found[:count].tolist() for event in self._report(row)]

    def teleported(self, node: int) -> None:
        """Others may be asleep on one that is down."""
        if node in self.table.by_node and self.table[self.table.by_node[node]]["state"] == states.FALLEN:
            self._bodies.shake()

    def forget(self, node: int) -> None:
        if node in self.table.by_node:
            self.on_new_limbs(self.table.by_node[node], True)
            for table in self.tables().values():
                table.detach(node)
            self.riders.remove(node)
            self._bodies.shake()

    def restarted(self) -> None:
        """What is left of `restored` when the tables are the same ones."""
        for behaviour in self._behaviours:
            behaviour.restart(self.table.live())

    def restored(self) -> None:
        for table in self.tables().values():
            if not len(table.rows):  # A behaviour that the snapshot does not know starts with its defaults.
                rows = np.repeat(table.blank[None], len(self.table.rows))
                rows["alive"], rows["node"] = self.table.rows["alive"], self.table.rows["node"]
                table.replace(rows, {})
            if table.by_node != self.table.by_node or len(table.rows) != len(self.table.rows):
                raise ValueError("the tables of its characters do not match")
        whole: dict[tuple[Asset, int], tuple[Built, Built]] = {}  # It holds each stored spec, whose id is in its key.
        for row, built in self.table.specs.items():
            if (self.scene.actors.bone_rows(self.actor_of(row)) < 0).any():
                raise ValueError("a ragdoll lacks some of its bones")
            if (key := (self.asset_of(row), id(built))) not in whole:
                whole[key] = built, Built(spec=completed(key[0], built.spec, built.scale), scale=built.scale)
            self.table.specs[row] = whole[key][1]
            self._inform_actor(self.actor_of(row), self.table.specs[row].spec)
        self.riders.check()
        self.ragdolls.links.rebuild()

    def _inform_actor(self, actor: int, spec: RagdollSpec) -> None:
        assert spec.bodies and spec.get_up_clips
        borrowed = [Play(**dict(clip)) for clip in vars(spec.get_up_clips).values() if isinstance(clip, BorrowedClip)]
        self.scene.actors.keep_ready(actor, "get_up", borrowed)
        self.scene.actors.set_root(actor, int(spec.bodies[0].bone))

    def _edit(self, row: int) -> None:
        """Let the journal undo what kernels are about to do to a character."""
        for table in self.tables().values():
            table.edit(row)

    def _feel(self, blows: Array) -> None:
        for behaviour in self._behaviours:
            behaviour.feel(blows)

    def _attend(self, row: int, notices: int) -> None:
        for behaviour in self._behaviours:
            behaviour.attend(row, notices)

    def _report(self, row: int) -> list[Event]:
        character, actor_id, events = self.table[row], self._graph.id_of(self.actor_of(row)), []
        notices, character["notices"] = int(character["notices"]), 0
        if notices & states.STRUCK:
            impact = character["impact"]
            where = self.describe_limb(row, int(impact["limb"]) % int(character["count"]))
            impulse, point = impact["reported"].tolist(), impact["point"].tolist()
            events.append(Event(type="hit", **where, impulse=impulse, point=point))
        events += [event for behaviour in self._behaviours for event in behaviour.events(row)]
        events += [Event(type=name, node=actor_id, actor=actor_id) for bit, name in _EVENTS.items() if notices & bit]
        if notices & states.BLOCKED:
            events.append(Event(type="blocked", node=actor_id, actor=actor_id, by=None))
        self._attend(row, notices)
        return events

    def _free_bones(self, bones: Array) -> None:
        self._graph.nodes.edit_many(bones, authority=ANIMATION, in_ragdoll=False)
        self._graph.nodes.touch()

    def _rig(self, row: int) -> Rig:
        built = self.table.specs[row]
        return rig_of(self.asset_of(row), built.spec, built.scale)

    def _change(self, row: int, built: Built) -> None:
        old = self._rig(row)
        self._edit(row)
        self.table.set_spec(row, built)
        self._link(row)
        new, character, ragdoll = self._rig(row), self.table[row], self.ragdolls.table[row]
        if new.bones != old.bones or not np.array_equal(new.links["parent"], old.links["parent"]):
            # Other limbs: each takes the controls of the one that had its bone, and starts from the pose that shows.
            limbs, asset = character["limbs"], self.asset_of(row)
            limbs["controls"][: len(new.bones)] = limbs["controls"][[_limb_of(asset, old.bones, b) for b in new.bones]]
            limbs["touching"] = character["activation"]["in_solver"] = character["activation"]["located"] = False
            character["output"]["fading"], ragdoll["resting"] = True, False
            actor = self.actor_of(row)
            self.riders.remove(actor)
            self.riders.add(actor, self.scene.actors.bone_rows(actor), new.riders)
            self._graph.nodes.touch()
            self.on_new_limbs(row, False)
        if not np.array_equal(new.links, old.links):
            self._bodies.shake()

    def _link(self, row: int) -> Rig:
        """Fill in all that follows from a character's spec."""
        rig = self._configure(row)
        self._bind(row, rig, self.scene.actors.bone_rows(self.actor_of(row)))
        return rig

    def _bind(self, row: int, rig: Rig, bones: Array) -> None:
        """The part of that which is a character's own. `bones` are the rows of its actor's nodes."""
        self._bind_limbs(row, rig, bones)
        for behaviour in self._behaviours:
            behaviour.bind(row)

    def _bind_limbs(self, rows: int | Array, rig: Rig, bones: Array) -> None:
        columns, nodes = self.table.columns, bones.take(rig.bones, axis=-1)
        columns["limbs.node"][rows, : len(rig.bones)], columns["activation.hips"][rows] = nodes, nodes[..., 0]
        self.ragdolls.table.columns["links"][rows] = self.ragdolls.links.place(rig.links)

    def _configure(self, row: int) -> Rig:
        """The part that all of one asset, spec and scale have in common."""
        rig = self._rig(row)
        self._configure_limbs(np.array([row]), rig)
        for behaviour in self._behaviours:
            behaviour.configure(row, self.table.specs[row].spec)
        return rig

    def _configure_limbs(self, rows: Array, rig: Rig) -> None:
        built, links = self.table.specs[rows[0]], rig.links
        # A snake has next to no height, so its length has a say.
        height = max(figure_of(self.asset_of(rows[0])).height * built.scale, 0.5 * rig.reach)
        for name, values in (("bone", rig.bones), ("foot", rig.feet), ("loose", rig.loose)):
            self.table.columns[f"limbs.{name}"][rows, : len(links)] = values
        self.table.columns["activation.reach"][rows] = rig.reach
        self.table.write(rows, reports=built.spec.report_contacts, count=len(links), height=height)
        self.ragdolls.table.write(
            rows, links=self.ragdolls.links.place(links), count=len(links), width=links["width"].max(),
            mass=links["mass"].sum(), height=height, up=unit(scaled(self._world.gravity, -1.0), Y_AXIS),
            friction=built.spec.friction, group=built.spec.group, mask=built.spec.mask,
        )  # fmt: skip

    def _link_all(self) -> None:
        """As `_link` for each, by groups that have one asset, spec and scale."""
        groups: dict[tuple[Asset, int], list[int]] = {}
        for row, built in self.table.specs.items():
            groups.setdefault((self.asset_of(row), id(built)), []).append(row)
        for first, *others in groups.values():
            rig, spec = self._link(first), self.table.specs[first].spec
            for start in range(0, len(others), _LINKED_AT_ONCE):
                rows = np.array(others[start : start + _LINKED_AT_ONCE])
                bones = [self.scene.actors.bone_rows(actor) for actor in self.table.columns["node"][rows].tolist()]
                self._configure_limbs(rows, rig)
                self._bind_limbs(rows, rig, np.array(bones))
                for behaviour in self._behaviours:
                    behaviour.link_like(rows, first, spec)


def _limb_of(asset: Asset, bones: list[int], bone: int) -> int:
    """The limb that a bone rides on, given the bone of each limb."""
    return next((bones.index(each) for each in figure_of(asset).skeleton.tree.lineage(bone) if each in bones), 0)
