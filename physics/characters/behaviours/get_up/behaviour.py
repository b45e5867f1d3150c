"""Getting up is an exclusive layer above the user's player, which waits under it.

The layer fades from the lying pose into a clip that is laid where the body lies, and each step's pose is fitted to the
level. Then the user's clip is laid where the character stands, and the layer fades out.
"""

import math

import numpy as np

from poseblend.physics.articulation.ragdolls import NO_ROWS
from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.characters.behaviours.base import Behaviour
from poseblend.physics.characters.behaviours.get_up.choice import clip_to_rise_by
from poseblend.physics.characters.behaviours.get_up.corners import corners_of
from poseblend.physics.characters.behaviours.get_up.fitting import SHIFT_BY, fit_poses, release_poses
from poseblend.physics.characters.behaviours.get_up.nudging import MOST_NUDGES, NUDGE
from poseblend.physics.characters.behaviours.get_up.placement import Placement
from poseblend.physics.characters.behaviours.get_up.records import GET_UP, POSED, GetUps
from poseblend.physics.characters.behaviours.get_up.site import find_room, measure_ground
from poseblend.physics.characters.behaviours.get_up.stored_fade import branches_of, finish_fades
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.states import (
    FALLEN,
    GOT_UP,
    HAND_BACK,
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
from poseblend.scene.kernel import Array, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import flat
from poseblend.scene.maths.quaternions import NO_TURN, about_y, arc, from_turn, multiply, put_quat, rotate, to_turn
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    ZERO,
    add_scaled,
    clamp,
    cross,
    distance,
    length,
    progress,
    put,
    scaled,
    sub,
    vec,
)

_INTO_CLIP, _PER_RADIAN = 0.8, 0.15  # Seconds of fade for a figure of human height, and more for each radian of roll.
_BEAST_PER_RADIAN = 0.22  # A creature has no arms to roll with.
_FOR_FAR_ARMS = 0.2  # Seconds more.
_QUICKEST, _SLOWEST = 0.6, 2.0  # That scales with the square root of height, within these.
_WAIT_SECONDS = 0.85  # Of lying still, before it gets up by itself.
_LANDED_SECONDS, _LANDED_SPEED = 0.25, 0.2  # It has landed once it is slower for so long, in heights per second.
_GRIP = 0.5  # The share of a roll that carries the hips sideways. The rest slips, as the limbs push back.
_READY_BY = 0.75  # The share of the fade for which a clip waits, if it is joined midway or after a swivel.
# Nobody gets up with the head downhill. The legs swing round and down first, about a point so many heights up the back.
_SWIVEL_PER_RADIAN, _PIVOT = 0.42, 0.12
_ON_ITS_BACK = 0.9  # Radians. For a longer swivel it rolls onto its back, where it can draw its knees up.
_BANK = 0.25  # Radians for each of the swivel's, by which the knees fall to that side and lead it.
_MOMENTS = 5  # Of the clip, at which it needs room.


@inline
def _is_slow(character: Row) -> bool:
    senses = character.senses
    return bool(distance(vec(senses.velocity), vec(senses.floor_velocity)) < _LANDED_SPEED * character.height)


@inline
def _has_landed(own: Row, character: Row, ragdoll: Row) -> bool:
    return bool(ragdoll.resting or max(own.calm_time, character.senses.still_time) > _LANDED_SECONDS)


@kernel
def _ask(get_ups: GetUps, characters: Characters, ragdolls: Ragdolls, row: int) -> bool:
    """Gives whether it can start now. One that is slow on its feet alone has its fall still ahead."""
    character, is_lying = characters[row], False
    get_ups[row].asked = True
    for index in range(character.count):
        is_lying |= character.limbs[index].touching and not character.limbs[index].foot
    return (is_lying and _is_slow(character)) or _has_landed(get_ups[row], character, ragdolls[row])


@kernel
def _start(get_ups: GetUps, characters: Characters, ragdolls: Ragdolls, row: int) -> None:
    own, character, ragdoll = get_ups[row], characters[row], ragdolls[row]
    own.due = own.asked = False
    own.fitting = True
    own.elapsed = own.fit_time = own.release_time = own.calm_time = own.raised = 0.0
    character.output.override, character.output.adopts, ragdoll.stopped = 0.0, False, False
    put(own.offset, ZERO)
    put_quat(own.lean, multiply(from_turn(vec(own.slope)), about_y(own.swivel)))
    for index in range(character.count):
        put_quat(own.limbs[index].correction, NO_TURN)
        put(own.limbs[index].spin, ZERO)
        own.limbs[index].climbs[0] = own.limbs[index].climbs[1] = own.limbs[index].most_speed = 0.0
        put(ragdoll.limbs[index].impulse, ZERO)
        put(ragdoll.limbs[index].angular_impulse, ZERO)
    fire(character, STARTED_UP)


@inline
def _wait(own: Row, character: Row, ragdoll: Row, dt: float) -> None:
    senses, is_down = character.senses, False
    for index in range(character.count):
        is_down |= character.limbs[index].touching
    own.calm_time = own.calm_time + dt if is_down and _is_slow(character) else 0.0
    own.fitting = character.output.reshaped = False  # That lasted through the step of the fall, for its velocities.
    is_rested = own.automatic and senses.still_time > _WAIT_SECONDS and not senses.tethered
    own.due = is_rested or (own.asked and _has_landed(own, character, ragdoll))
    if own.due:
        character.notices |= WANTS_ATTENTION


@kernel
def _update(get_ups: GetUps, characters: Characters, ragdolls: Ragdolls, active: Ints, dt: float) -> None:
    for row in active:
        own, character = get_ups[row], characters[row]
        if character.state == FALLEN:
            _wait(own, character, ragdolls[row], dt)
        own.elapsed += dt
        if progress(own.elapsed, own.fade_duration) == 1.0:
            fire(character, LEFT_FLOOR)
        if progress(own.elapsed, own.duration) == 1.0:
            fire(character, STANDING)


@kernel
def _list_fitted(get_ups: GetUps, characters: Characters, released: bool, rows: Ints) -> int:
    count = 0
    for row in range(len(get_ups)):
        own = get_ups[row]
        if own.alive and (own.fitting or characters[row].state == LEAVING_FLOOR) and (own.release_time > 0) == released:
            rows[count] = row
            count += 1
    return count


class GetUp(Behaviour):
    name, record = "get_up", GET_UP

    def __init__(self, characters: CharacterTables) -> None:
        super().__init__(characters)
        blank = self.table.blank
        blank["support"], blank["lean"], blank["upright"] = -1, NO_TURN, NO_TURN
        blank["limbs"]["correction"] = blank["limbs"]["before"] = NO_TURN
        self._may_fit = False  # While this is false, no row is fitted.
        self._posed, self._nudges = np.zeros(MOST_LINKS, POSED), np.zeros(0, NUDGE)

    def configure(self, row: int, spec: RagdollSpec) -> None:
        own, mask = self.table[row], int(self.table[row]["mask"])
        super().configure(row, spec)
        own["automatic"] = spec.auto_get_up
        if mask and own["mask"] != mask:  # What it has kept is of other limbs.
            own["limbs"], own["fit_time"], own["corners"]["limb"] = self.table.blank["limbs"], 0.0, 0
            own["fitting"] &= own["release_time"] == 0.0
        branches = branches_of(tuple(self.ragdolls.links_at(row)["parent"].tolist()))
        own["limbs"]["branch"][: len(branches)] = branches

    def bind(self, row: int) -> None:
        shown = self.characters.scene.actors.animator.shown(self.characters.actor_of(row))
        self.table[row]["playback"], self._may_fit = shown, True

    def animate(self) -> Array:
        characters, get_ups, rows = self.characters, self.table.rows, self._fitted(released=False)
        self._may_fit = len(rows) > 0 or len(self.handing_back()) > 0
        if len(rows):
            graph, level, ragdolls = characters.scene.graph, characters.level, self.ragdolls
            self._nudges = self._nudges if len(self._nudges) else np.zeros(MOST_NUDGES, NUDGE)
            if not get_ups["fitting"][rows].all():
                tables = get_ups, characters.table.rows, ragdolls.table.rows, ragdolls.links.data
                finish_fades(graph.nodes.rows, *tables, rows, characters.dt, graph.tick)
            fit_poses(
                graph.nodes.rows, get_ups, characters.table.rows, ragdolls.table.rows, ragdolls.links.data, rows,
                characters.scene.actors.animator.playbacks.rows, level.body_rows(), *level.arrays(), self._posed,
                self._nudges, characters.dt, graph.tick,
            )  # fmt: skip
        return rows

    def handing_back(self) -> Array:
        """The rows of those that fade back into the user's clip."""
        return self._fitted(released=True)

    def hand_back(self, rows: Array) -> None:
        characters, ragdolls, graph = self.characters, self.ragdolls, self.characters.scene.graph
        tables = graph.nodes.rows, self.table.rows, characters.table.rows, ragdolls.table.rows, ragdolls.links.data
        release_poses(*tables, rows, characters.dt, graph.tick)

    def update(self, active: Array) -> None:
        _update(self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, active, self.characters.dt)

    def attend(self, row: int, notices: int) -> None:
        if notices & GOT_UP:
            self._uncover(row)
        elif notices & WANTS_ATTENTION and self.table[row]["due"]:
            self._start(row)

    def release(self, row: int) -> None:
        if self.characters.scene.actors.animator.is_covered(self.characters.actor_of(row)):
            self._uncover(row)

    def ask(self, row: int, is_weightless: bool) -> None:
        """The character must be fallen. One that is weightless would never land."""
        if _ask(self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, row) or is_weightless:
            self._start(row)

    def _fitted(self, released: bool) -> Array:
        if not self._may_fit:
            return NO_ROWS
        rows = np.empty(len(self.table.rows), np.int64)
        return rows[: _list_fitted(self.table.rows, self.characters.table.rows, released, rows)]

    def _start(self, row: int) -> None:
        characters, own, placement = self.characters, self.table.edit(row), Placement(self.characters, row)
        actors, actor, nodes = characters.scene.actors, characters.actor_of(row), characters.scene.graph.nodes.rows
        tables = nodes, self.table.rows, characters.table.rows, self.ragdolls.table.rows
        level = characters.level.body_rows(), *characters.level.as_it_is()
        *normal, depth = measure_ground(*tables, self.ragdolls.links.data, row, *level)
        swivel = placement.level_out(vec(normal))

        pace = clamp(math.sqrt(characters.table[row]["height"] / STANDARD_HEIGHT), _QUICKEST, _SLOWEST)
        rolls_over = abs(swivel) > _ON_ITS_BACK and not placement.faces_up()
        spec = clip_to_rise_by(actors, actor, characters.table.specs[row], rolls_over or placement.faces_up(), pace)
        own["corners"] = corners_of(characters.asset_of(row), characters.table.specs[row])
        own["corners"]["limb"] *= bool(spec.capsules)  # A user's clip may bend the toes.
        own["clip_floor"] = 0.0 if spec.capsules else placement.floor_of(spec)
        travel = placement.where_it_lies(spec, depth, float(own["clip_floor"]), rolls_over)
        roll = placement.roll_into(spec, travel)
        fade = pace * (_INTO_CLIP + (_BEAST_PER_RADIAN if spec.rises else _PER_RADIAN) * length(roll))
        arms = placement.far_arms(spec)
        late = pace * _FOR_FAR_ARMS * bool(arms)
        fade += max(pace * _SWIVEL_PER_RADIAN * abs(swivel), late)
        seconds = actors.playable(actor, spec).clip.duration - spec.start
        own["delay"] = _READY_BY * fade * (1.0 if spec.start else min(abs(swivel), 1.0)) + late
        own["fade_duration"], own["duration"] = fade, max(fade, own["delay"] + seconds / spec.speed)
        own["slope"] = to_turn(arc(Y_AXIS, placement.on_stage(travel, vec(normal))))
        own["stance"] = placement.pitch_kept(spec, vec(own["slope"].tolist()))
        along = placement.lengthwise(spec)
        own["roll"], own["swivel"], own["bank"] = roll, swivel, scaled(along, -_BANK * swivel)
        slid = scaled(sub(rotate(about_y(swivel), along), along), _PIVOT * characters.table[row]["height"])
        own["roll_shift"] = add_scaled(slid, rotate(about_y(0.5 * swivel), cross(roll, Y_AXIS)), _GRIP * depth)

        lying = placement.lying_pose(spec, travel, list(arms))
        actors.animator.cover(actor, lying, spec.model_copy(update={"fade": fade}), travel)
        own["playback"], self._may_fit = actors.animator.shown(actor), True
        _start(*tables[1:], row)
        # The fade's shortest arc could lead these through the floor. Fitting brings them round within their limits.
        for bone, turn in arms.items():
            own["limbs"]["correction"][characters.bones_of(row).tolist().index(bone)] = turn
        times = spec.start + np.linspace(SHIFT_BY, 1.0, _MOMENTS) * seconds
        points = placement.room_needed(spec, times, float(own["clip_floor"]))
        find_room(*tables, row, actors.animator.playbacks.rows, *level, points)

    def _uncover(self, row: int) -> None:
        actor, animator = self.characters.actor_of(row), self.characters.scene.actors.animator
        playbacks, own, placement = animator.playbacks, self.table.edit(row), Placement(self.characters, row)
        users, shown = animator.own(actor), animator.shown(actor)
        spec, time = playbacks.specs[users], float(playbacks[users]["time"])
        if own["fitting"]:
            playbacks.edit(shown)["travel"] = flat(placement.moved_by(vec(own["offset"].tolist())))
            own["release_time"], own["offset"] = HAND_BACK, ZERO
        if spec.loop and not placement.can_stand_into(spec, time):
            time = float(playbacks[users]["end" if spec.speed < 0 else "start"])
        animator.uncover(actor, time, placement.where_it_stands(spec, time, float(own["clip_floor"])), HAND_BACK)
