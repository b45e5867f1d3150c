"""A world's ragdolls, by the row of their actor's node."""

import math
from typing import Any

import numpy as np

from poseblend.physics.bodies.proximity import update_bounds
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters import publishing, records, states
from poseblend.physics.characters.building.completion import completed
from poseblend.physics.characters.following import follow_clips
from poseblend.physics.characters.getting_up import GettingUp
from poseblend.physics.characters.model import links_of, reach_of
from poseblend.physics.characters.records import CONTROLS, FALLEN, GETTING_UP, LINK, RAGDOLL, STATES
from poseblend.physics.characters.specs import BoneBlend, Hit, RagdollSpec
from poseblend.physics.characters.watching import assign_slots, watch_ragdolls
from poseblend.physics.specs import WorldSpec
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.actors import find_bone, playable
from poseblend.scene.animation.animator import span_of
from poseblend.scene.animation.specs import Play, check_play
from poseblend.scene.errors import Conflict, Invalid, quoted
from poseblend.scene.events import Event
from poseblend.scene.graph.records import ANIMATION, BLENDED
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.poses import frame
from poseblend.scene.state import SceneState
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments
from poseblend.scene.values import Positive, Spec

_NO_ROWS: Array = np.zeros(0, np.int64)
_EVENTS = {
    records.FELL: "fell",
    records.RECOVERED: "recovered",
    records.SETTLED: "settled",
    records.STOPPED: "body_stopped",
}


class Built(Spec):
    """A completed spec, the actor's scale at the time, and what a fallen actor is to play once it is up."""

    spec: RagdollSpec
    scale: Positive
    resume: Play | None = None


class RagdollSystem:
    def __init__(self, scene: SceneState, world: WorldSpec, bodies: BodySystem, queued: list[Event]) -> None:
        self.scene, self._world, self._bodies, self._queued = scene, world, bodies, queued
        self._graph = scene.graph
        self.table: Attachments[Built] = Attachments(
            scene.graph.journal, RAGDOLL, Built, since_hit=1e6, since_report=1e6
        )
        self.table.blank["limbs"]["controls"] = (0.0, 1.0, 1.0)
        self.links = Pool(LINK, self._link_all)
        self.getting_up = GettingUp(self)
        # For this step: those in the solver, those of them that move, and the room that they need.
        self.present = self.moving = _NO_ROWS
        self.unknown_count = self.factor_size = 0
        self.widest = 6

    def row_of(self, actor: int) -> int:
        if actor not in self.table.by_node:
            raise Conflict(
                "ragdoll_missing",
                f"Actor {quoted(self._graph.id_of(actor))} has no ragdoll. Give it one with `ragdoll: {{}}`.",
            )
        return self.table.by_node[actor]

    def built(self, actor: int) -> Built:
        return self.table.specs[self.row_of(actor)]

    def state_of(self, actor: int) -> str:
        return STATES[self.table[self.table.by_node[actor]]["state"] if actor in self.table.by_node else 0]

    def links_at(self, row: int) -> Array:
        ragdoll = self.table[row]
        return self.links.data[ragdoll["links"] :][: ragdoll["count"]]

    def capsules(self, row: int) -> Array:
        """Both ends and the radius of each capsule as it is shown, in rows of 7."""
        capsules = np.empty((self.table[row]["count"], 7))
        publishing.read_capsules(self._graph.nodes.rows, self.table.rows, row, self.links.data, capsules)
        return capsules

    def describe_limb(self, row: int, limb: int) -> dict[str, object]:
        """How events and queries name a part of a character."""
        actor, bone = int(self.table[row]["node"]), int(self.links_at(row)[limb]["bone"])
        asset, actor_id = self.scene.actors.asset_of(actor), self._graph.id_of(actor)
        role = next((role for role, index in figure_of(asset).roles.items() if index == bone), None)
        name = asset.names[bone]
        # Whatever stands in `bone` can be handed straight to `hit`.
        plain = name if name and asset.names.count(name) == 1 and name not in figure_of(asset).roles else bone
        return {"node": f"{actor_id}.{bone}", "actor": actor_id, "bone": role or plain, "bone_index": bone}

    def add(self, actor: int, spec: RagdollSpec) -> None:
        """Give an actor a ragdoll, or another one. It starts undisturbed."""
        graph, asset, bones = self._graph, self.scene.actors.asset_of(actor), self.scene.actors.bone_rows(actor)
        scale = float(np.abs(graph.fresh(actor)["world"][7:]).mean())
        if not 1e-9 < scale < 1e9:
            raise Invalid("invalid_value", "The actor's scale is too far from 1 for a ragdoll. Give it a height.")
        spec = completed(asset, spec, scale)
        parents = np.append(bones, actor)[asset.tree.parents]
        if (
            (bones < 0).any()
            or (graph.nodes.rows["parent"][bones] != parents).any()
            or self._bodies.table.by_node.keys() & bones.tolist()
        ):
            raise Conflict(
                "bones_changed",
                "Some of the actor's bones were removed, moved or given bodies. Create the actor again.",
            )
        if graph.limits:
            graph.limits.check("max_ragdolls", self.table.count + (actor not in self.table.by_node))
        self.remove(actor)
        self._link(self.table.attach(actor, Built(spec=spec, scale=scale)))
        graph.nodes.edit_many(bones, authority=BLENDED, in_ragdoll=True)
        graph.nodes.touch()

    def remove(self, actor: int) -> None:
        if actor in self.table.by_node:
            self.getting_up.abandon(actor)
            self.table.detach(actor)
            self._graph.nodes.edit_many(self.scene.actors.bone_rows(actor), authority=ANIMATION, in_ragdoll=False)
            self._graph.nodes.touch()
            self._bodies.shake()

    def release(self) -> None:
        """Give every bone back to its actor's clip, since the world is closing."""
        for actor, row in self.table.by_node.items():
            if self.table.specs[row].resume:
                self.getting_up.abandon(actor)
        nodes = self._graph.nodes
        nodes.edit_many(np.flatnonzero(nodes.rows["in_ragdoll"]), authority=ANIMATION, in_ragdoll=False)
        nodes.touch()

    def blend(self, actor: int, blend: BoneBlend) -> None:
        row, asset = self.row_of(actor), self.scene.actors.asset_of(actor)
        links = self.links_at(row)
        chosen = np.ones(len(links), bool)
        if blend.bone is not None:
            bone = find_bone(asset, blend.bone, figure_of(asset).roles)
            chosen = np.isin(links["bone"], asset.tree.subtree(bone))
            for index in range(1, len(links)):
                chosen[index] |= chosen[links[index]["parent"]]
            if not chosen.any():
                raise Invalid(
                    "bone_has_no_body",
                    f"There is no body at or below bone {quoted(blend.bone)}. Give a bone further up.",
                )
        ragdoll, limbs = self.table.edit(row), np.flatnonzero(chosen)
        state = ragdoll["limbs"]
        for control, name in enumerate(CONTROLS):
            if (value := getattr(blend, name)) is not None:
                state["fade_from"][limbs, control], state["fade_to"][limbs, control] = (
                    state["controls"][limbs, control],
                    value,
                )
                state["fade_time"][limbs, control], state["fade_duration"][limbs, control] = 0.0, blend.fade
                if not blend.fade:
                    state["controls"][limbs, control] = value
        ragdoll["fading"] = True

    def hit(self, actor: int, hit: Hit) -> None:
        row, asset = self.row_of(actor), self.scene.actors.asset_of(actor)
        bodies = self.links_at(row)["bone"].tolist()
        bone = find_bone(asset, hit.bone, figure_of(asset).roles if figure_of(asset).roles else {"hips": bodies[0]})
        index = next((bodies.index(each) for each in asset.tree.lineage(bone) if each in bodies), 0)
        centre = self.capsules(row)[index, :6].reshape(2, 3).mean(axis=0)
        point = centre if hit.point is None else np.array(hit.point)
        ragdoll = self.table.edit(row)
        speed = math.hypot(*hit.impulse) / ragdoll["mass"]
        if speed > 1e4:
            raise Invalid("invalid_value", "That would throw the character at over 10 km/s. Use a smaller impulse.")
        if (away := np.linalg.norm(point - centre)) > 2 * ragdoll["reach"]:
            raise Invalid("invalid_value", f"The point is {away:.3g} m from that bone. Give it in world space.")
        ragdoll["limbs"][index]["impulse"] += hit.impulse
        ragdoll["limbs"][index]["angular_impulse"] += np.cross(point - centre, hit.impulse)
        states.weaken(self.table.rows, row, self.links.data, index, speed)
        event = Event(type="hit", **self.describe_limb(row, index), impulse=list(hit.impulse), point=point.tolist())
        self._graph.journal.append(self._queued, event)

    def fall(self, actor: int) -> None:
        row = self.row_of(actor)
        self.table.edit(row)
        states.fall(self.table.rows, row)

    def play(self, actor: int, spec: Play) -> None:
        """A character that is down plays the clip once it is up again."""
        if self.state_of(actor) in (STATES[FALLEN], STATES[GETTING_UP]):
            self.getting_up.resume_with(actor, spec)
        else:
            self.scene.actors.play(actor, spec)

    def adjust_playback(self, actor: int, changes: dict[str, Any]) -> None:
        actors, built = self.scene.actors, self.table.spec_of(actor)
        spec = check_play({**dict((built and built.resume) or actors.playing(actor)), "fade": 0.0, **changes})
        if self.state_of(actor) in (STATES[FALLEN], STATES[GETTING_UP]):
            self.getting_up.resume_with(actor, spec)
        else:
            layer = actors.animator.current(actor)[1]
            start, end = span_of(spec, playable(actors.asset_of(actor), spec.clip).clip)
            actors.play(actor, spec, frame(layer["travel"].tolist()), min(max(float(layer["time"]), start), end))

    def watch(self) -> None:
        """Before animation: bring in those that are disturbed, and let the others go."""
        self.present = self.moving = _NO_ROWS
        self.unknown_count = self.factor_size = 0
        if not self.table.count:
            return
        self.links.tidy()
        rows, bodies = self.table.rows, self._bodies
        update_bounds(bodies.table.rows)
        cells, found = np.empty(2 << len(rows).bit_length(), np.int64), np.empty(len(rows), np.int64)
        count = watch_ragdolls(
            self._graph.nodes.rows,
            rows,
            self.links.data,
            bodies.table.rows,
            bodies.geometry.data,
            self._world.dt,
            cells,
            found,
        )
        self.present = found[:count]

    def follow(self) -> None:
        """After animation: take the clip's pose as the target."""
        if len(self.present):
            follow_clips(self._graph.nodes.rows, self.table.rows, self.present, self.links.data, self._world.dt)

    def prepare(self, shaken: bool) -> None:
        """Before solving: rouse those at rest if their floor may have gone, and make room for those that move."""
        if len(self.present):
            moving = np.empty_like(self.present)
            count, self.unknown_count, self.factor_size, widest = assign_slots(
                self.table.rows, self.present, shaken, moving
            )
            self.moving, self.widest = moving[:count], max(widest, 6)

    def feel(self, touches: Array) -> None:
        if len(self.present):
            states.feel_touches(self.table.rows, self.present, self.links.data, self._bodies.table.rows, touches)

    def update_states(self) -> None:
        if len(self.present):
            states.update_states(self.table.rows, self.present, self._world.dt, self._world.bounds)

    def publish(self, rows: Array) -> None:
        publishing.publish_ragdolls(self._graph.nodes.rows, self.table.rows, rows, self.links.data, self._graph.tick)

    def unpublish(self) -> None:
        publishing.unpublish_ragdolls(self._graph.nodes.rows, self.table.rows)

    def report(self, animated: list[Event]) -> list[Event]:
        """`animated` holds this step's events from clips, since a get-up ends with its clip."""
        if not self.table.count:
            return []
        found = np.empty(len(self.table.rows), np.int64)
        count = publishing.collect_notices(self.table.rows, found)
        events = [event for row in found[:count].tolist() for event in self._notices(row, self.table[row])]
        for event in animated:
            if "actor" in event and self.state_of(actor := self._graph.rows[event["actor"]]) == STATES[GETTING_UP]:
                events += self.getting_up.clip_ended(actor)
        return events

    def forget(self, node: int) -> None:
        if node in self.table.by_node:
            self.table.detach(node)
            self._bodies.shake()

    def restored(self) -> None:
        for row, built in self.table.specs.items():
            actor = int(self.table[row]["node"])
            if (self.scene.actors.bone_rows(actor) < 0).any():
                raise ValueError("a ragdoll lacks some of its bones")
            self.table.specs[row] = built.model_copy(
                update={"spec": completed(self.scene.actors.asset_of(actor), built.spec, built.scale)}
            )
        self.links.rebuild()

    def _notices(self, row: int, ragdoll: Row) -> list[Event]:
        notices, actor = int(ragdoll["notices"]), int(ragdoll["node"])
        ragdoll["notices"], actor_id, events = 0, self._graph.id_of(actor), []
        if notices & records.STRUCK:
            where = self.describe_limb(row, int(ragdoll["blow_limb"]))
            events.append(
                Event(type="hit", **where, impulse=ragdoll["blow"].tolist(), point=ragdoll["blow_point"].tolist())
            )
        events += [Event(type=name, node=actor_id, actor=actor_id) for bit, name in _EVENTS.items() if notices & bit]
        if notices & records.FELL and ragdoll["state"] == FALLEN:
            self.getting_up.fell(actor)
        elif notices & records.READY_TO_RISE:
            self.getting_up.start(actor)
        elif notices & records.RISEN:
            events += self.getting_up.risen(actor)
        return events

    def _link(self, row: int) -> None:
        ragdoll, built = self.table[row], self.table.specs[row]
        actor = int(ragdoll["node"])
        asset = self.scene.actors.asset_of(actor)
        links, spec = links_of(asset, built.spec, built.scale), built.spec
        nodes = self.scene.actors.bone_rows(actor)[links["bone"]]
        ragdoll["links"], ragdoll["count"], ragdoll["width"] = self.links.place(links), len(links), links["width"].max()
        ragdoll["limbs"]["node"][: len(links)], ragdoll["hips"] = nodes, nodes[0]
        ragdoll["reach"], ragdoll["mass"] = reach_of(links, asset, built.scale), links["mass"].sum()
        ragdoll["height"], ragdoll["reports"] = (
            max(figure_of(asset).height * built.scale, 0.5 * ragdoll["reach"]),
            spec.report_contacts,
        )
        for name in ("friction", "fall_speed", "fall_distance", "auto_get_up", "group", "mask"):
            ragdoll[name] = getattr(spec, name)

    def _link_all(self) -> None:
        for row in self.table.specs:
            self._link(row)
