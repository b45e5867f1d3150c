"""A world's controllers: making them, their orders, and their part of a step."""

import math

import numpy as np

from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters.controller import crowd
from poseblend.physics.characters.controller.clips import chosen_clips, play_of, stride_for
from poseblend.physics.characters.controller.locomotion import match_legs
from poseblend.physics.characters.controller.movement import move_controllers
from poseblend.physics.characters.controller.records import ARRIVED, BLOCKED, CONTROLLER, LANDED
from poseblend.physics.characters.controller.specs import ControllerSpec, Jump, Move
from poseblend.physics.characters.controller.steering import give_order
from poseblend.physics.characters.footing.system import STEP_HEIGHT, Footings
from poseblend.physics.characters.specs import BorrowedClip
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.specs import WorldSpec
from poseblend.scene.anatomy.figure import Figure, figure_of
from poseblend.scene.animation.gait_layer import gait_layer, remove_gaits, set_gaits
from poseblend.scene.animation.specs import LayerPlay
from poseblend.scene.animation.strides import stance_of
from poseblend.scene.assets.options import STANDARD_HEIGHT, STANDARD_MASS
from poseblend.scene.errors import Conflict, Invalid, quoted
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.poses import NO_FRAME
from poseblend.scene.maths.quaternions import NO_TURN, about_y
from poseblend.scene.maths.vectors import ZERO
from poseblend.scene.row_lanes import ABREAST
from poseblend.scene.storage.table import Attachments, Derived

# In heights.
_FALL_HEIGHT, _JUMP_HEIGHT = 1.5, 0.3
_WIDEST_PERSON = 0.3  # A radius.
_OFF_CENTRE = 0.1  # A person's idle that has its hips further from the origin is moved over it.
_CREATURE_RADIUS = 0.6  # Of the furthest that its bones reach along the floor.
_INTO_IDLE = 0.25  # Seconds.
_IN_CACHE = 192  # So many are moved at a time, and get their legs while the processor still has their rows.
_SMALLEST, _LARGEST = 0.01, 1000.0  # Metres of height.


class Controllers:
    """Actors go by the row of their node."""

    def __init__(self, characters: CharacterTables, footings: Footings, bodies: BodySystem, world: WorldSpec) -> None:
        self._characters, self._footings, self._bodies, self._world = characters, footings, bodies, world
        self._scene, self._graph, self._actors = characters.scene, characters.scene.graph, characters.scene.actors
        self.table: Attachments[ControllerSpec] = Attachments(
            self._graph.journal, CONTROLLER, ControllerSpec, obstacle=-1
        )
        tables = self.table, footings.table, characters.table, self._actors.animator.players
        self._steered = Derived(lambda: [table.revision for table in tables], self._list_steered)
        self._others = Derived(lambda: [table.revision for table in tables], self._list_others)

    def spec_of(self, actor: int) -> ControllerSpec:
        if (spec := self.table.spec_of(actor)) is None:
            name = quoted(self._graph.id_of(actor))
            raise Conflict(
                "controller_missing", f"Actor {name} has no controller. Give it one with `controller: {{}}`."
            )
        return spec

    def set(self, actor: int, spec: ControllerSpec) -> None:
        """Give an actor a controller, or change the one that it has. Its order stays. Call it in a transaction."""
        figure, old = figure_of(self._actors.asset_of(actor)), self.table.spec_of(actor)
        size, names_idle = self._checked_size(actor, figure), spec.clips.idle is not None
        spec = spec.model_copy(
            update={
                "clips": chosen_clips(self._actors, actor, spec.clips),
                "step_height": STEP_HEIGHT * size if spec.step_height is None else spec.step_height,
                "radius": spec.radius or _radius_of(figure) * size,
                "fall_height": spec.fall_height or _FALL_HEIGHT * size,
            }
        )
        if old is None:
            self._take_node(actor)
            self._footings.add(actor, steered=True)
            self.table.attach(actor)
        self.table.set_spec(self.table.by_node[actor], spec)
        if spec.clips.walk is None:
            remove_gaits(self._actors.animator, actor)
        else:
            walk, run = (self._actors.clip_for(actor, play_of(each)) for each in (spec.clips.walk, spec.clips.run))
            set_gaits(self._actors.animator, actor, walk, run)
        if old is None or old.clips.idle != spec.clips.idle:
            self._stand(actor, spec, names_idle or old is not None)
        self.link(actor)

    def remove(self, actor: int) -> None:
        """Its node stays where it is, and `kinematic`."""
        if actor in self.table.by_node:
            remove_gaits(self._actors.animator, actor)
            self._actors.keep_ready(actor, "controller", [])
            self._footings.forget(actor)
            self.table.detach(actor)
            self.link(actor)

    def release(self) -> None:
        """Leave each actor to its base clip, since the world is closing."""
        for actor in self.table.by_node:
            remove_gaits(self._actors.animator, actor)

    def link(self, actor: int) -> None:
        """Fill in all that follows from the spec, the clips and the ragdoll."""
        characters, spec = self._characters, self.table.spec_of(actor)
        if (row := characters.table.by_node.get(actor)) is not None:
            characters.table.edit(row)["activation"]["steered"] = spec is not None
        if spec is None:
            return
        own, table = self.table.edit(self.table.by_node[actor]), self._footings.table
        footing, figure = table.edit(table.by_node[actor]), figure_of(self._actors.asset_of(actor))
        for name in ("turn_speed", "acceleration", "radius", "fall_height"):
            own[name] = getattr(spec, name)
        own["least_up"], own["most_grade"] = math.cos(spec.max_slope), math.tan(spec.max_slope)
        footing["step_height"], own["tilts"] = spec.step_height, not figure.humanoid
        own["mass"] = STANDARD_MASS * (figure.height * footing["scale"] / STANDARD_HEIGHT) ** 3
        if row is not None:
            own["mass"] = characters.ragdolls.table[row]["mass"]
        borrowed = [play_of(clip) for _, clip in spec.clips if isinstance(clip, BorrowedClip)]
        self._actors.keep_ready(actor, "controller", borrowed)
        self._link_gaits(actor, own)

    def move(self, actor: int, move: Move) -> None:
        row, footings = self._edit_order(actor), self._footings.table
        if move.to and max(map(abs, move.to)) > self._world.bounds:
            raise Invalid(
                "out_of_bounds", f"to: must be within the world's bounds, {self._world.bounds:g} m from the origin."
            )
        face = math.atan2(*move.face[::2]) if isinstance(move.face, tuple) else move.face or 0.0
        give_order(
            self.table.rows, row, footings.rows, footings.by_node[actor], move.to is not None,
            *(move.to or move.velocity or ZERO), move.speed or 0.0, move.face is not None, face,
        )  # fmt: skip

    def jump(self, actor: int, jump: Jump) -> None:
        own, footing = self.table[self._edit_order(actor)], self._footings.table[self._footings.table.by_node[actor]]
        height = _JUMP_HEIGHT * footing["stature"] * footing["scale"]
        own["order"]["jump"] = jump.speed or math.sqrt(-2.0 * self._world.gravity[1] * height)

    def step(self, active: Array) -> list[Event]:
        """After the clips and whatever moves platforms, and before constraints."""
        characters, nodes, arrays = self._characters, self._graph.nodes.rows, self._actors.animator.arrays()
        if not self.table.count and len(active) < 2:
            return []
        steered, own, footings, dt = self._steered.get(), self.table.rows, self._footings.table.rows, self._world.dt
        (unsteered, everyone), ragdolls = self._others.get(), characters.ragdolls.table.rows
        others = unsteered if len(steered) else everyone[active]
        figures, cells = (
            np.empty(count := len(steered) + len(others), crowd.FIGURE),
            np.empty(2 << count.bit_length(), np.int64),
        )
        crowd.part_crowd(
            nodes, own, footings, characters.table.rows, ragdolls, *arrays, steered, others, figures, cells, dt,
            self._graph.tick,
        )  # fmt: skip
        if not len(steered):
            return []
        level, bodies, tick = characters.level.arrays(), self._bodies.table.rows, self._graph.tick
        noticed, batch, count = np.empty(len(steered) + 1, np.int64), np.empty((steered.shape[1], ABREAST), np.int64), 0
        for first in range(0, len(steered), _IN_CACHE):
            some = steered[first : first + _IN_CACHE]
            count += move_controllers(
                nodes, own, footings, characters.table.rows, ragdolls, bodies, *arrays, some, *level,
                -self._world.gravity[1], self._world.bounds, dt, tick, noticed[count:],
            )  # fmt: skip
            match_legs(nodes, own, footings, bodies, *arrays, some, *level, batch, dt, tick)
        return [event for row in noticed[:count].tolist() for event in self._report(self.table[row])]

    def forget(self, node: int) -> None:
        self.table.detach(node)

    def restored(self) -> None:
        footings, animator = self._footings.table, self._actors.animator
        if set(footings.rows["node"][footings.rows["steered"]].tolist()) != self.table.by_node.keys():
            raise ValueError("its controllers and their footings do not match")
        for actor, row in self.table.by_node.items():
            spec, layer = self.table.specs[row], gait_layer(animator, actor)
            if None in (spec.radius, spec.step_height, spec.fall_height) or (layer and len(animator.stack(layer)) != 2):
                raise ValueError("a controller is incomplete")
            self.link(actor)

    def _checked_size(self, actor: int, figure: Figure) -> float:
        name, (x, y, z) = quoted(self._graph.id_of(actor)), self._world.gravity
        if not figure.roles:
            raise Invalid(
                "no_skeleton", f"Actor {name} has no skeleton to walk with. Move its node with a motion instead."
            )
        if x or z or y > 0:
            raise Invalid("invalid_value", "A controller needs gravity along -Y. Turn the level so that Y is up.")
        size = figure.height * abs(float(self._graph.fresh(actor)["world"][8]))
        if not _SMALLEST <= size <= _LARGEST:
            raise Invalid(
                "invalid_value",
                f"Actor {name} is {size:.3g} m tall, and a controller cannot move it. Give it a height.",
            )
        return size

    def _take_node(self, actor: int) -> None:
        """The node goes to where the figure is."""
        node, where = self._scene.handle(actor), self._scene.whereabouts(actor)
        if self._actors.animator.playbacks.travel_of(self._actors.animator.shown(actor)) != NO_FRAME:
            turn = about_y(where.heading() - figure_of(self._actors.asset_of(actor)).heading)
            node.teleport(where.position(), turn)
        node.set_authority("kinematic")

    def _stand(self, actor: int, spec: ControllerSpec, is_asked_for: bool) -> None:
        """Its idle replaces the rest pose or a gait. Any other clip is what the user wants it to stand with."""
        actors, asset, playbacks = self._actors, self._actors.asset_of(actor), self._actors.animator.playbacks
        figure, base = figure_of(asset), playbacks.specs[actors.animator.own(actor)]
        playable, is_new = (
            actors.playable(actor, base),
            self._graph.nodes[actor]["moved_at"] == -1 and not actors.clip_time(actor),
        )
        if is_asked_for or base.clip is None or (base.loop and playable.gait(0.0, playable.clip.duration)):
            idle = dict(play_of(spec.clips.idle)) | {"fade": 0.0 if is_new else _INTO_IDLE}
            actors.play(actor, LayerPlay(**idle))
            if is_new:
                self._graph.nodes.edit_many(np.array(self._graph.subtree(actor)), moved_at=-1)
                actors.animator.show_now(actor)
        own, playback = self.table.edit(self.table.by_node[actor]), actors.animator.own(actor)
        stance = stance_of(asset, actors.playable(actor, playbacks.specs[playback]))
        is_centred = not figure.humanoid or math.hypot(*stance.hips) < _OFF_CENTRE * figure.height
        own["hips_home"], own["raised"] = stance.hips if is_centred else 0.0, -stance.floor
        move = own["hips_home"] - stance.hips + (0.0, -stance.floor, 0.0) - playbacks.travel_of(playback)[0]
        if not actors.animator.is_covered(actor):
            self._scene.whereabouts(actor).shift((tuple(move.tolist()), NO_TURN))

    def _link_gaits(self, actor: int, own: Row) -> None:
        animator = self._actors.animator
        layer = gait_layer(animator, actor)
        own["has_gaits"] = layer is not None
        for gait, playback in zip(own["gaits"], () if layer is None else animator.stack(layer), strict=False):
            clip = animator.playbacks.specs[playback]
            if (stride := stride_for(self._actors, actor, clip)) is None:
                raise Invalid(
                    "not_a_gait", "The mannequin's gaits do not fit this figure. Name its own in controller.clips."
                )
            gait["cadence"], gait["ahead_at"], gait["turn"] = (
                stride.gait.cadence,
                stride.gait.ahead_at,
                about_y(stride.turn),
            )
            gait["duration"] = self._actors.playable(actor, clip).clip.duration
            for name in ("speed", "velocity", "centre", "lift", "span", "home", "lead"):
                gait[name] = getattr(stride, name)

    def _edit_order(self, actor: int) -> int:
        """Gives the row of its controller."""
        self.spec_of(actor)
        self.table.edit(row := self.table.by_node[actor])
        self._graph.journal.orders += 1
        return row

    def _report(self, own: Row) -> list[Event]:
        name, notices, obstacle, own["notices"] = (
            self._graph.id_of(int(own["node"])),
            own["notices"],
            own["obstacle"],
            0,
        )
        by = None if obstacle in (-1, own["node"]) else self._graph.id_of(int(obstacle))
        kinds: dict[int, dict[str, object]] = {
            LANDED: {"type": "landed", "speed": float(own["landing"])},
            BLOCKED: {"type": "blocked", "by": by},
        }
        kinds[ARRIVED] = {"type": "arrived"}
        return [Event(fields, node=name, actor=name) for bit, fields in kinds.items() if notices & bit]

    def _list_steered(self) -> Array:
        live = self.table.live()
        return np.column_stack([self._footings.links(self.table.rows["node"][live].tolist()), live])

    def _list_others(self) -> tuple[Array, Array]:
        """The links of the characters that have no controller, and those of every row of characters."""
        rows = self._characters.table.rows
        links = self._footings.links(rows["node"].tolist())
        return links[rows["alive"] & ~rows["activation"]["steered"]], links


def _radius_of(figure: Figure) -> float:
    """In heights."""
    places, roles = figure.skeleton.rest, figure.roles
    if figure.humanoid:
        shoulders = np.linalg.norm(places[roles["left_upper_arm"]] - places[roles["right_upper_arm"]]) / figure.height
        return float(np.clip(0.7 * shoulders, crowd.RADIUS, _WIDEST_PERSON))
    reach = np.linalg.norm(places[figure.skeleton.tree.subtree(roles["hips"])][:, ::2], axis=1).max() / figure.height
    return max(_CREATURE_RADIUS * float(reach), crowd.RADIUS)
