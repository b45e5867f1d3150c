"""Getting up is an exclusive layer above the user's player, which waits under it.

The layer fades from the lying pose into a clip that is laid where the body lies. That is a get-up clip or, unaided, the
user's own. Then the user's clip is laid where the character stands, and the layer fades out.
"""

import math
from typing import Annotated

import numpy as np

from poseblend.physics.articulation.records import Links, Ragdolls
from poseblend.physics.characters.animated_pose import read_animated
from poseblend.physics.characters.behaviours.base import Behaviour, behaviour_record
from poseblend.physics.characters.behaviours.get_up.choice import clip_to_rise_by
from poseblend.physics.characters.behaviours.get_up.floor_clearance import (
    GET_UP_LIMB,
    branches_of,
    keep_on_floor,
    tucks_of,
)
from poseblend.physics.characters.behaviours.get_up.placement import Placement
from poseblend.physics.characters.output import write_bones
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.states import (
    FALLEN,
    GOT_UP,
    LEAVING_FLOOR,
    LEFT_FLOOR,
    STANDING,
    STARTED_UP,
    WANTS_ATTENTION,
    fire,
)
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.assets.options import STANDARD_HEIGHT
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Array, Ints, kernel
from poseblend.scene.maths.quaternions import NO_TURN, arc
from poseblend.scene.maths.vectors import Y_AXIS, ZERO, clamp, progress, put, unit, vec

# Seconds of fade for a figure of human height: into a get-up clip, into the user's unaided, and back to the user's.
_INTO_CLIP, _UNAIDED, _HAND_BACK = 0.85, 1.5, 0.4
_QUICKEST, _SLOWEST = 0.6, 2.0  # The first two scale with the square root of height, within these.
_WAIT_SECONDS = 0.85  # Of lying still, before it gets up by itself.

GET_UP = behaviour_record(
    automatic=bool,
    due=bool,  # It is to start by itself at the end of this step.
    unaided=bool,
    elapsed=float,
    fade_duration=float,  # Of the fade from the lying pose.
    duration=float,
    own_time=float,  # Where the user's clip was when it started.
    upright=4,  # The turn that takes the actor's +Y to the world's.
    floor=float,  # The height that it lay at, after that turn.
    swing_time=float,  # The `elapsed` that the limbs' `swing` is of.
    limbs=(GET_UP_LIMB, (MOST_LINKS,)),
)
GetUps = Annotated[Array, GET_UP]


@kernel
def _start(get_ups: GetUps, characters: Characters, ragdolls: Ragdolls, row: int) -> None:
    own, character, ragdoll = get_ups[row], characters[row], ragdolls[row]
    own.due, own.elapsed, own.swing_time = False, 0.0, 0.0
    character.output.override, character.output.adopts, ragdoll.stopped = 0.0, False, False
    for index in range(character.count):
        limb = ragdoll.limbs[index]
        put(own.limbs[index].lying_offset, vec(limb.offset))
        put(own.limbs[index].swing, ZERO)
        put(limb.impulse, ZERO)
        put(limb.angular_impulse, ZERO)
    fire(character, STARTED_UP)


@kernel
def _update(get_ups: GetUps, characters: Characters, active: Ints, dt: float) -> None:
    for row in active:
        own, character = get_ups[row], characters[row]
        own.due = own.automatic and character.state == FALLEN and character.senses.still_time > _WAIT_SECONDS
        own.due &= not character.senses.tethered
        if own.due:
            character.notices |= WANTS_ATTENTION
        own.elapsed += dt
        if progress(own.elapsed, own.fade_duration) == 1.0:
            fire(character, LEFT_FLOOR)
        if progress(own.elapsed, own.duration) == 1.0:
            fire(character, STANDING)


@kernel
def _pose(
    get_ups: GetUps, nodes: Nodes, characters: Characters, ragdolls: Ragdolls, rows: Ints, links: Links, tick: int
) -> None:
    for row in rows:
        character, ragdoll = characters[row], ragdolls[row]
        if character.state == LEAVING_FLOOR:
            read_animated(nodes, character, ragdoll, links)
            keep_on_floor(get_ups[row], character, ragdoll, links[ragdoll.links :])
            write_bones(nodes, character, get_ups[row].mask, tick)


class GetUp(Behaviour):
    name, record = "get_up", GET_UP

    def __init__(self, characters: CharacterTables) -> None:
        super().__init__(characters)
        self.table.blank["upright"] = NO_TURN

    def configure(self, row: int, spec: RagdollSpec) -> None:
        super().configure(row, spec)
        own, count = self.table[row], len(spec.bodies or ())
        own["automatic"] = spec.auto_get_up
        if self.characters.table[row]["state"] != LEAVING_FLOOR:
            own["limbs"]["tuck"][:count] = tucks_of(self.characters.asset_of(row), spec)
        own["limbs"]["branch"][:count] = branches_of(tuple(self.ragdolls.links_at(row)["parent"].tolist()))

    def update(self, active: Array) -> None:
        _update(self.table.rows, self.characters.table.rows, active, self.characters.dt)

    def pose(self, rows: Array) -> None:
        characters, ragdolls, graph = self.characters.table.rows, self.ragdolls, self.characters.scene.graph
        _pose(self.table.rows, graph.nodes.rows, characters, ragdolls.table.rows, rows, ragdolls.links.data, graph.tick)

    def attend(self, row: int, notices: int) -> None:
        if notices & GOT_UP:
            self._hand_back(row)
        elif notices & WANTS_ATTENTION and self.table[row]["due"]:
            self.start(row)

    def release(self, row: int) -> None:
        if self.characters.scene.actors.animator.is_covered(self.characters.actor_of(row)):
            self._hand_back(row)

    def start(self, row: int) -> None:
        """The character must be fallen."""
        characters, actor, placement = self.characters, self.characters.actor_of(row), Placement(self.characters, row)
        actors, built = characters.scene.actors, characters.table.specs[row]
        clip, playbacks = clip_to_rise_by(actors, actor, built, placement.faces_up()), actors.animator.playbacks
        users = actors.animator.own(actor)
        own_time = float(playbacks[users]["time"])
        spec, time = (playbacks.specs[users], own_time) if clip is None else (clip, 0.0)
        pace = clamp(math.sqrt(characters.table[row]["height"] / STANDARD_HEIGHT), _QUICKEST, _SLOWEST)
        fade = pace * (_UNAIDED if clip is None else _INTO_CLIP)
        travel = placement.where_it_lies(spec, time, is_lying_clip=clip is not None)

        own, capsules = self.table.edit(row), characters.capsules(row)
        own["unaided"], own["own_time"], own["fade_duration"] = clip is None, own_time, fade
        own["duration"] = fade if clip is None else max(fade, actors.playable(actor, spec).clip.duration)
        up = unit(vec(characters.scene.graph.world_matrix(actor)[:3, 1]), Y_AXIS)
        own["upright"] = arc(up, Y_AXIS)
        own["floor"] = (np.minimum(capsules[:, :3] @ up, capsules[:, 3:6] @ up) - capsules[:, 6]).min()
        actors.animator.cover(actor, actors.still_pose(actor), spec.model_copy(update={"fade": fade}), time, travel)
        _start(self.table.rows, characters.table.rows, self.ragdolls.table.rows, row)

    def _hand_back(self, row: int) -> None:
        actor, animator = self.characters.actor_of(row), self.characters.scene.actors.animator
        playbacks, own, users, shown = animator.playbacks, self.table[row], animator.own(actor), animator.shown(actor)
        spec, time = playbacks.specs[users], float(playbacks[users]["time"])
        if own["unaided"] and time == own["own_time"] and spec.clip == playbacks.specs[shown].clip:
            time, travel = float(playbacks[shown]["time"]), playbacks.travel_of(shown)  # It has risen in this clip.
        else:
            placement = Placement(self.characters, row)
            if spec.loop and not placement.can_stand_into(spec, time):
                time = float(playbacks[users]["end" if spec.speed < 0 else "start"])
            travel = placement.where_it_stands(spec, time)
        animator.uncover(actor, time, travel, _HAND_BACK)
