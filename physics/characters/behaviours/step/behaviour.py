"""Stepping to keep its balance.

While a character is off balance, its clip is laid where a pendulum has its mass, and its legs are bent to feet that
the reflex places. That is the animated pose, which the ragdoll follows as it does any other.
"""

import numpy as np

from poseblend.physics.articulation.ragdolls import NO_ROWS
from poseblend.physics.characters.behaviours.base import Behaviour
from poseblend.physics.characters.behaviours.step import senses
from poseblend.physics.characters.behaviours.step.balance import keep_balance
from poseblend.physics.characters.behaviours.step.carriage import carry_trunks
from poseblend.physics.characters.behaviours.step.feet import move_feet
from poseblend.physics.characters.behaviours.step.motors import set_stagger_targets
from poseblend.physics.characters.behaviours.step.onset import lose_balance
from poseblend.physics.characters.behaviours.step.posing import pose_staggers
from poseblend.physics.characters.behaviours.step.records import IDLE, SLIPPED, STEP, STEPPED, TRIPPED
from poseblend.physics.characters.behaviours.step.surroundings import look_around
from poseblend.physics.characters.controller.system import Controllers
from poseblend.physics.characters.footing.system import STEP_HEIGHT, Footings
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.specs import WorldSpec
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import ARM, LEG, SIDES
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import Derived

_EVENTS = {TRIPPED: "tripped", SLIPPED: "slipped", STEPPED: "stepped"}
_USUAL_FALL_SPEED = RagdollSpec().fall_speed
_LEG_ROOM = 2.3  # Radii of a shin, between the axes of two.
_WIDEST_LEGS = 0.16  # In heights.


class Step(Behaviour):
    name, record = "step", STEP

    def __init__(self, characters: CharacterTables) -> None:
        super().__init__(characters)
        self.table.blank["strides"]["friction"] = 1.0
        self._unsteady = NO_ROWS  # In this step.

    def connect(self, footings: Footings, controllers: Controllers, world: WorldSpec) -> None:
        """To what else places a character and its feet."""
        self._footings, self._controllers, self._substeps = footings, controllers, world.substeps
        x, y, z = world.gravity
        self._gravity = 0.0 if x or z else max(-y, 0.0)
        tables = footings.table, self.characters.scene.actors.animator.players, controllers.table
        self._ties = Derived(
            lambda: [table.revision for table in (*tables, self.table)],
            lambda: np.column_stack([self._rows_in(table.rows) for table in tables]),
        )

    def configure(self, row: int, spec: RagdollSpec) -> None:
        super().configure(row, spec)
        characters, own = self.characters, self.table[row]
        body, roles = own["body"], figure_of(characters.asset_of(row)).roles
        limb_of = {bone: limb for limb, bone in enumerate(characters.bones_of(row).tolist())}
        links = self.ragdolls.links_at(row)

        def chain(side: str, parts: tuple[str, ...]) -> list[int]:
            """Its limbs, if each hangs from the one before."""
            limbs = [limb_of.get(roles.get(f"{side}_{part}", -1), -1) for part in parts]
            return limbs if min(limbs) > 0 and links["parent"][limbs[1:]].tolist() == limbs[:-1] else []

        legs = [chain(side, LEG) for side in SIDES]
        body["has_legs"], own["strides"]["limb"] = False, 0
        if all(legs) and limb_of.get(roles["hips"]) == 0:
            self._footings.describe(body, characters.actor_of(row))
            body["step_height"] = STEP_HEIGHT * characters.table[row]["height"]
            own["strides"]["limb"] = [leg[-1] for leg in legs]
            own["leg_width"] = min(
                _LEG_ROOM * links["radius"][legs[0][1]], _WIDEST_LEGS * characters.table[row]["height"]
            )
        for arm, side in zip(own["arms"], SIDES, strict=True):
            arm["upper"], arm["lower"] = chain(side, ARM[:2]) or (-1, -1)
        own["enabled"] = spec.reflexes.step and body["has_legs"] and self._gravity > 0.0
        own["sturdy"], own["fall_distance"] = spec.fall_speed > _USUAL_FALL_SPEED, spec.fall_distance

    def bind(self, row: int) -> None:
        if self.table.columns["strides.limb"][row, 0]:  # It has been described.
            body, actor = self.table.columns["body"][row], self.characters.actor_of(row)
            body["node"] = actor
            self._footings.locate(body, actor)

    def restart(self, rows: Array) -> None:
        """A ragdoll keeps its bones, so only the scale can have changed."""
        columns = self.table.columns
        rows = rows[columns["strides.limb"][rows, 0] != 0]
        columns["body.scale"][rows] = abs(self.characters.scene.graph.world_poses(columns["node"][rows])[:, 8])

    def begin(self, active: Array) -> None:
        """After the clips, and before footings and controllers."""
        self._unsteady = NO_ROWS
        if not len(active) or not self._gravity:
            return
        characters, ragdolls, found = self.characters, self.ragdolls, np.empty(len(active) + 1, np.int64)
        tables, level = (self.table.rows, characters.table.rows, ragdolls.table.rows), characters.level
        self._unsteady = found[: senses.list_unsteady(*tables, active, found)]
        if len(self._unsteady):
            lose_balance(
                characters.scene.graph.nodes.rows, *tables, ragdolls.links.data, self._footings.table.rows,
                self._controllers.table.rows, level.body_rows(), self._unsteady, self._ties.get(), *level.arrays(),
                self._gravity, characters.dt,
            )  # fmt: skip

    def move(self) -> None:
        """After those, and before constraints."""
        if not len(unsteady := self._unsteady):
            return
        scene, steps, characters = self.characters.scene, self.table.rows, self.characters.table.rows
        nodes, ragdolls, ties, dt = (
            scene.graph.nodes.rows,
            self.ragdolls.table.rows,
            self._ties.get(),
            self.characters.dt,
        )
        bodies, level = self.characters.level.body_rows(), self.characters.level.arrays()
        others = self._footings.table.rows, self._controllers.table.rows
        look_around(nodes, steps, ragdolls, *others, bodies, unsteady, ties, *level, dt)
        keep_balance(steps, characters, ragdolls, unsteady, self._gravity, dt)
        move_feet(nodes, steps, characters, ragdolls, bodies, unsteady, *level, dt)
        carry_trunks(steps, unsteady, dt)
        pose_staggers(
            nodes, steps, characters, *others, *scene.actors.animator.arrays(), unsteady, ties, dt, scene.graph.tick
        )

    def feel(self, blows: Array) -> None:
        senses.feel_blows(self.table.rows, blows)

    def touch(self, touches: Array) -> None:
        senses.note_touches(self.table.rows, self.ragdolls.table.rows, self.ragdolls.links.data, touches)

    def act(self, present: Array) -> None:
        if len(self._unsteady):
            ragdolls, dt = self.ragdolls, self.characters.dt / self._substeps
            tables = self.table.rows, self.characters.table.rows, ragdolls.table.rows
            set_stagger_targets(*tables, self._unsteady, ragdolls.links.data, ragdolls.motors, dt)

    def update(self, active: Array) -> None:
        characters = self.characters
        senses.watch_feet(self.table.rows, characters.table.rows, self.ragdolls.table.rows, active, characters.dt)

    def events(self, row: int) -> list[Event]:
        own, events = self.table[row], []
        for stride, foot in zip(own["strides"], own["body"]["feet"], strict=True):
            if news := int(stride["news"]):
                stride["news"], where = 0, self.characters.describe_limb(row, int(stride["limb"]))
                for bit, name in _EVENTS.items():
                    point = stride["snag"] if bit == TRIPPED else foot["now"]["place"]
                    events += [Event(type=name, **where, point=point.tolist())] if news & bit else []
        return events

    def attend(self, row: int, notices: int) -> None:
        if notices and self.table[row]["needs_footing"]:
            self.table[row]["needs_footing"] = False
            self._footings.got_up(self.characters.actor_of(row))

    def release(self, row: int) -> None:
        footings = self._footings.table
        if self.table[row]["mode"] != IDLE and (at := footings.by_node.get(self.characters.actor_of(row))) is not None:
            footings.edit(at)["lent"] = footings[at]["placed"] = False

    def _rows_in(self, rows: Array) -> Array:
        """For each character, its row in another table whose rows are on nodes, or -1."""
        found, live = np.full(len(self.characters.scene.graph.nodes.rows), -1), np.flatnonzero(rows["alive"])
        found[rows["node"][live]] = live
        return found[np.where(self.table.rows["alive"], self.table.rows["node"], 0)]
