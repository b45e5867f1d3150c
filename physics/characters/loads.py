"""The commands that put a joint or a force on a bone, and what becomes of joints when a ragdoll changes."""

import math
from typing import Any

import numpy as np

from poseblend.physics.articulation.limb_joints import MOST_HELD
from poseblend.physics.bodies.records import DYNAMIC
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters.behaviours.bear import Bear
from poseblend.physics.characters.system import CharacterSystem
from poseblend.physics.characters.tethers import Tethers
from poseblend.physics.geometry.solid import rotation_matrix
from poseblend.physics.joints.records import SPRING
from poseblend.physics.joints.system import JointSystem
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import Frame, chain, flat, frame, to_inner, undone
from poseblend.scene.maths.vectors import Vec, vec
from poseblend.scene.storage.table import Derived

_MOST_ACCELERATION = 1e5  # m/s² of a whole character.


class CharacterLoads:
    def __init__(self, characters: CharacterSystem, bodies: BodySystem) -> None:
        self._characters, self._graph, self._bear = characters, characters.scene.graph, characters.behaviour(Bear)
        self.joints = JointSystem(characters.scene, bodies, self._take_limb)
        self.tethers = Tethers(characters, self._bear, bodies, self.joints)
        self._bodies, characters.on_new_limbs = bodies, self._move_joints
        tables = self.joints.table, bodies.table, characters.table
        characters.level.held = Derived(lambda: [table.revision for table in tables], self._list_held).get

    def apply_force(
        self, actor: int, bone: int | str, force: Vec, point: Vec | None, torque: Vec, seconds: float
    ) -> None:
        row = self._characters.row_of(actor)
        limb = self._characters.limb_of(row, bone)
        ragdoll, place = self._characters.ragdolls.table[row], self._shown(self._limb_node(row, limb))
        if max(math.hypot(*force), math.hypot(*torque) / ragdoll["height"]) > _MOST_ACCELERATION * ragdoll["mass"]:
            raise Invalid("invalid_value", "That is over 10,000 times the character's weight. Use a smaller force.")
        local = to_inner(place, vec(self._characters.point_on(row, limb, point)[0].tolist()))
        self._bear.push(
            row, limb, np.array(force), np.array(local), np.array(torque), rotation_matrix(place[1]), seconds
        )

    def restored(self) -> None:
        """Raises ValueError for stored joints that point at nothing."""
        characters, joints = self._characters, self.joints.table.rows
        for joint in joints[joints["alive"]]:
            if joint["second"] < 0 and joint["limbs"][1]["ragdoll"] < 0:
                raise ValueError("a joint has no body")
            for body, end in zip((joint["first"], joint["second"]), joint["limbs"], strict=True):
                row, node = int(end["ragdoll"]), int(end["node"])
                end["yields"] = False
                if row < 0:
                    continue
                is_bone = body < 0 and node in characters.scene.actors.bone_rows(characters.actor_of(row))
                if not (row in characters.table.specs and is_bone and self._limb(node) == (row, end["limb"])):
                    raise ValueError("a joint is on a limb that is not there")
                if not characters.ragdolls.table[row]["loaded"]:
                    raise ValueError("a joint is on a ragdoll that bears none")
                end["limb_node"] = self._limb_node(row, int(end["limb"]))

    def _list_held(self) -> tuple[Array, Array]:
        """The light bodies that are joined to a limb, and the node of each one's actor."""
        joints = self.joints.table.rows[self.joints.on_limbs()]
        joints = joints[joints["kind"] != SPRING]
        rows = np.maximum(joints["first"], joints["second"])
        ragdolls = joints["limbs"]["ragdoll"].max(axis=1)[rows >= 0]
        rows, holders = rows[rows >= 0], self._characters.ragdolls.table.rows
        is_light = self._bodies.table.rows["mass"][rows] <= MOST_HELD * holders["mass"][ragdolls]
        is_held = is_light & (self._bodies.table.rows["type"][rows] == DYNAMIC)
        return rows[is_held], holders["node"][ragdolls[is_held]]

    def _take_limb(self, node: int) -> dict[str, Any]:
        row, limb = self._limb(node)
        self._bear.load(row)
        limb_node = self._limb_node(row, limb)
        place = flat(self._shown(limb_node))
        return {"ragdoll": row, "limb": limb, "node": node, "limb_node": limb_node, "frame": place, "last_frame": place}

    def _move_joints(self, row: int, are_gone: bool) -> None:
        """Each stays where it is on the figure, on the limb that its bone now goes with. Forces end."""
        table = self.joints.table
        self._bear.table.edit(row)["forces"]["time"] = 0.0
        for joint_row, side in np.argwhere(table.rows["limbs"]["ragdoll"] == row).tolist() if table.count else ():
            if not are_gone:
                joint, name = table.edit(joint_row), ("first_end", "second_end")[side]
                end = joint["limbs"][side]
                place = chain(self._shown(int(end["limb_node"])), frame(joint[name].tolist()))
                for field, value in self._take_limb(int(end["node"])).items():
                    end[field] = value
                joint[name] = flat(chain(undone(frame(end["frame"].tolist())), place))
            elif joint_row in table.specs:
                self.joints.remove(str(table.specs[joint_row].id))

    def _limb(self, node: int) -> tuple[int, int]:
        owner = self._characters.scene.actors.owner_of(node)
        assert owner is not None
        actor, bone = owner
        row = self._characters.row_of(actor)
        return row, self._characters.limb_of(row, bone)

    def _limb_node(self, row: int, limb: int) -> int:
        return int(self._characters.table[row]["limbs"][limb]["node"])

    def _shown(self, node: int) -> Frame:
        return frame(self._graph.fresh(node)["world"].tolist())
