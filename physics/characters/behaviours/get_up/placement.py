"""Laying a clip where a character is. All of it is in the actor's space."""

import math

import numpy as np

from poseblend.physics.characters.building.draft import bone_axes
from poseblend.physics.characters.building.humanoid import standing_axes
from poseblend.physics.characters.tables import CharacterTables
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.clips import ActorClip, carriers_of
from poseblend.scene.animation.playbacks import span_of
from poseblend.scene.animation.root_motion import laid_over
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.easing import wrapped
from poseblend.scene.maths.poses import NO_FRAME, ROTATION, Frame, chain, flat, frame, undone
from poseblend.scene.maths.quaternions import (
    Quat,
    about_y,
    arc,
    inverse,
    multiply,
    quat_at,
    rotate,
    to_turn,
    turn_between,
    unrotate,
    yaw_of,
)
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vec,
    add,
    clamp,
    dot,
    length,
    rejected,
    scaled,
    sub,
    unit,
    vec,
)
from poseblend.scene.retargeting.rotations import applied

_FLAT_ENOUGH = 0.85  # The sine of the slope under which an axis still has a heading.
_FAR_SWING = 1.7  # Radians.
_STEEP = 0.2  # The sine of a slope.
_ASKEW = 0.5  # Radians from straight uphill, at which a swivel stops.
_OTHER_FLOOR = 0.02  # In heights. A floor that is nearer than this to the clip's is the same one.
_DEEPEST_DIP = 0.15  # In heights. A clip that has a capsule further under its floor is lifted.
_UPRIGHT, _SAME_HEIGHT = 0.8, 0.15  # Between two poses of the hips: the cosine of the tilt, and heights.
_FLOOR_SAMPLES, _FLOOR_PERCENTILE = 7, 25
_STANCE = 0.1 * np.array([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)])  # In heights: room for feet, around the hips.
_ON_THE_WAY, _AT_THE_END = 0.01, 0.3  # How many heights of shift it is worth to give one point of the clip its room.


class Placement:
    def __init__(self, characters: CharacterTables, row: int) -> None:
        self._characters, self._row, self._actors = characters, row, characters.scene.actors
        self._actor, self._asset = characters.actor_of(row), characters.asset_of(row)
        self._hips, self._bones = int(characters.bones_of(row)[0]), self._actors.bone_rows(self._actor)
        self._to_actor = np.linalg.pinv(characters.scene.graph.world_matrix(self._actor))
        self._turn = frame(characters.scene.graph.fresh(self._actor)["world"].tolist())[1]
        self._scale = float(np.abs(characters.scene.graph.fresh(self._actor)["world"][7:]).mean())
        self._shown, self._levelling = self._actors.animator.shown(self._actor), NO_FRAME

    def level_out(self, normal: Vec) -> float:
        """From now on, see the body turned about its hips, so that ground with this normal in the world is level.

        A person on a steep slope is also seen swivelled, head uphill. Gives the angle from that to how it lies.
        """
        hips, rotation = self._bone_now(self._hips)
        normal = unit(vec((self._to_actor[:3, :3] @ normal).tolist()), Y_AXIS)
        turn, swivel = arc(normal, Y_AXIS), 0.0
        x, _, z = rotate(multiply(turn, rotation), _body_axes(self._asset, self._hips)[0])
        if figure_of(self._asset).humanoid and math.hypot(normal[0], normal[2]) * math.hypot(x, z) > _STEEP:
            swivel = wrapped(math.atan2(x, z) - math.atan2(-normal[0], -normal[2]))
            swivel -= clamp(swivel, -_ASKEW, _ASKEW)
        turn = multiply(about_y(-swivel), turn)
        self._levelling = sub(hips, rotate(turn, hips)), turn
        return swivel

    def on_stage(self, travel: Frame, way: Vec) -> Vec:
        """A direction that is given in the world."""
        return unrotate(multiply(self._turn, travel[1]), way)

    def faces_up(self) -> bool:
        """The legs have as much say as the hips, since one who sits folded forward has to lie back."""
        legs = [bone for role, bone in figure_of(self._asset).roles.items() if role.endswith("_leg")]
        hips, *others = (
            rotate(self._bone_now(bone)[1], _body_axes(self._asset, bone)[1])[1] for bone in (self._hips, *legs)
        )
        return hips + sum(others) / max(len(legs), 1) > 0

    def where_it_lies(self, spec: ActorClip, depth: float, floor: float, rolls_over: bool) -> Frame:
        """The travel that puts a clip's hips over the body's, and its `floor` so many metres under those."""
        lying, start = self._bone_now(self._hips), self._hips_in(spec, spec.start)
        yaw = _yaw_between(
            start[1], lying[1], _body_axes(self._asset, self._hips)[0], may_fold=not (spec.rises or rolls_over)
        )
        return laid_over(start[0], lying[0], about_y(yaw), lying[0][1] - depth / self._scale - floor)

    def roll_into(self, spec: ActorClip, travel: Frame) -> Vec:
        """On the stage: the turn about the clip's own length that the hips make, from how they lie into its start."""
        lying, start = multiply(inverse(travel[1]), self._bone_now(self._hips)[1]), self._hips_in(spec, spec.start)[1]
        along = self.lengthwise(spec)
        return scaled(along, dot(turn_between(lying, start), along))

    def far_arms(self, spec: ActorClip) -> dict[int, Quat]:
        """The upper arms that lie far from the clip's start, such as over the head, each with the turn from there."""
        start, graph = self._actors.playable(self._actor, spec).clip.sample(spec.start), self._characters.scene.graph
        turns = {}
        for role, bone in figure_of(self._asset).roles.items():
            if role.endswith("upper_arm") and bone in self._characters.bones_of(self._row):
                lying = quat_at(graph.nodes[self._bones[bone]]["local"].tolist(), 3)
                turns[bone] = multiply(inverse(quat_at(start[bone].tolist(), 3)), lying)
        return {bone: turn for bone, turn in turns.items() if length(to_turn(turn)) > _FAR_SWING}

    def pitch_kept(self, spec: ActorClip, slope: Vec) -> Vec:
        """The part of a turn on the stage that a body with feet at both ends keeps when it stands."""
        character = self._characters.table[self._row]
        has_ends = character["limbs"]["foot"][: character["count"]].sum() > 2
        return rejected(slope, self.lengthwise(spec)) if has_ends else ZERO

    def lying_pose(self, spec: ActorClip, travel: Frame, as_in_clip: list[int]) -> ActorClip:
        """The pose that shows, for a playback with this travel, but for some bones that are turned as in the clip.

        The nodes above the hips are turned as the clip has them. A fade of each would else tumble the hips on the way.
        """
        still, tree, skeleton = self._actors.still_pose(self._actor), self._asset.tree, figure_of(self._asset).skeleton
        pose, above = np.reshape(still.pose or (), (-1, 10)), list(tree.lineage(self._hips))[:0:-1]
        start, body = (
            self._actors.playable(self._actor, spec).clip.sample(spec.start),
            set(skeleton.tree.subtree(self._hips)),
        )
        old, new = tree.matrices(pose), np.eye(4)
        for parent in (-1, *above):
            for node in carriers_of(self._asset) if parent < 0 else tree.children[parent]:
                is_body = node not in above and not body.isdisjoint(tree.subtree(node))
                move = _matrix(chain(undone(travel), self._levelling if is_body else NO_FRAME))
                change = np.linalg.pinv(new) @ move @ (old[parent] if parent >= 0 else np.eye(4))
                pose[node, :7] = flat(chain(frame(decompose(change)[0].tolist()), frame(pose[node].tolist())))
            if following := [node for node in above if tree.parents[node] == parent]:
                pose[following, ROTATION] = start[following, ROTATION]
                new = tree.matrices(pose)[following[0]]
        pose[as_in_clip, ROTATION] = start[as_in_clip, ROTATION]
        return still.model_copy(update={"pose": tuple(pose.ravel().tolist())})

    def room_needed(self, spec: ActorClip, times: Array, floor: float) -> Array:
        """Rows of a point on the stage, a radius and a weight: the capsules' ends, and where it comes to stand."""
        spheres = np.concatenate([self._spheres(spec, time) for time in times])
        spheres[:, 1] -= floor
        (x, _, z), height = self._hips_in(spec, times[-1])[0], figure_of(self._asset).height
        stance = np.pad((x, 0.0, z) + height * _STANCE, ((0, 0), (0, 1)))
        weights = [_ON_THE_WAY] * len(spheres) + [_AT_THE_END] * len(stance)
        return np.column_stack([self._scale * np.concatenate([spheres, stance]), weights])

    def moved_by(self, offset: Vec) -> Frame:
        """The travel of the clip that shows, with an offset on its stage."""
        position, turn = self._actors.animator.playbacks.travel_of(self._shown)
        shift = self._to_actor[:3, :3] @ rotate(multiply(self._turn, turn), offset)
        return add(position, vec(shift.tolist())), turn

    def can_stand_into(self, spec: ActorClip, time: float) -> bool:
        """Whether a short fade can take the clip that shows to this one's pose, which it cannot in mid-somersault."""
        now, then = self._shown_hips(), self._hips_in(spec, time)
        up = rotate(then[1], unrotate(now[1], Y_AXIS))
        return up[1] > _UPRIGHT and abs(now[0][1] - then[0][1]) < _SAME_HEIGHT * figure_of(self._asset).height

    def where_it_stands(self, spec: ActorClip, time: float, floor: float) -> Frame:
        """The travel that puts a clip's hips over those of the clip that shows, which has this floor, facing alike."""
        travel, start = self._actors.animator.playbacks.travel_of(self._shown), self._hips_in(spec, time)
        now = chain(travel, self._shown_hips())
        yaw = _yaw_between(start[1], now[1], _body_axes(self._asset, self._hips)[1])
        return laid_over(start[0], now[0], about_y(yaw), self._level(spec, travel[0][1] + floor))

    def floor_of(self, spec: ActorClip) -> float:
        """Where a clip has its floor: at the lowest that a capsule usually gets."""
        times = np.linspace(*span_of(spec, self._actors.playable(self._actor, spec).clip), _FLOOR_SAMPLES)
        lowest = [(self._spheres(spec, time) @ (0, 1, 0, -1)).min() for time in times]
        return float(np.percentile(lowest, _FLOOR_PERCENTILE))

    def lengthwise(self, spec: ActorClip) -> Vec:
        """On the stage, toward the head as the clip starts."""
        x, _, z = rotate(self._hips_in(spec, spec.start)[1], _body_axes(self._asset, self._hips)[0])
        return unit((x, 0.0, z), ZERO)

    def _level(self, spec: ActorClip, floor: float) -> float:
        """The height to play the user's clip at. It changes only if the body has fallen to another floor."""
        animator, height = self._actors.animator, figure_of(self._asset).height
        level, gap = animator.playbacks.travel_of(animator.own(self._actor))[0][1], floor - self.floor_of(spec)
        # On the floor that its file has, it goes back to its clip's height, though that may hover or dip.
        is_own_floor = abs(floor - level) < _OTHER_FLOOR * height and gap - level < _DEEPEST_DIP * height
        return gap if abs(gap - level) > _OTHER_FLOOR * height and not is_own_floor else level

    def _spheres(self, spec: ActorClip, time: float) -> Array:
        """Rows of a centre and a radius, for the ends of the capsules in a clip."""
        links, scale = self._characters.ragdolls.links_at(self._row), self._characters.table.specs[self._row].scale
        local = self._actors.playable(self._actor, spec).clip.sample(time)
        matrices = self._asset.tree.matrices(local)[self._characters.bones_of(self._row)]
        axes = matrices[:, :3, :3] / np.maximum(np.linalg.norm(matrices[:, :3, :3], axis=1, keepdims=True), 1e-30)
        ends = [matrices[:, :3, 3] + applied(axes, links[end]) / scale for end in ("start", "end")]
        return np.column_stack([np.concatenate(ends), np.tile(links["radius"] / scale, 2)])

    def _shown_hips(self) -> Frame:
        """In the clip that shows, before its travel."""
        playbacks = self._actors.animator.playbacks
        return self._hips_in(playbacks.specs[self._shown], float(playbacks[self._shown]["time"]))

    def _bone_now(self, bone: int) -> Frame:
        matrix = self._to_actor @ self._characters.scene.graph.world_matrix(self._bones[bone])
        return chain(self._levelling, frame(decompose(matrix)[0].tolist()))

    def _hips_in(self, spec: ActorClip, time: float) -> Frame:
        local = self._actors.playable(self._actor, spec).clip.sample(time)
        return frame(decompose(self._asset.tree.matrices(local)[self._hips])[0].tolist())


def _matrix(move: Frame) -> Array:
    matrix = np.eye(4)
    matrix[:3] = np.transpose([*(rotate(move[1], axis) for axis in (X_AXIS, Y_AXIS, Z_AXIS)), move[0]])
    return matrix


def _body_axes(asset: Asset, bone: int) -> tuple[Vec, Vec]:
    """Toward the head and toward the face or belly, in a bone's own axes."""
    figure = figure_of(asset)
    along, front = standing_axes(figure).T[1:] if figure.humanoid else (figure.forward, -np.array(Y_AXIS))
    axes = bone_axes(figure.skeleton, bone)
    return vec((along @ axes).tolist()), vec((front @ axes).tolist())


def _yaw_between(start: Quat, end: Quat, axis: Vec | None, may_fold: bool = True) -> float:
    """The turn about Y that lines up one of the bone's axes, if that lies flat enough; else the nearest one."""
    nearest = yaw_of(multiply(end, inverse(start)))
    if axis is not None:
        (x0, y0, z0), (x1, y1, z1) = rotate(start, axis), rotate(end, axis)
        lined_up = math.atan2(x1, z1) - math.atan2(x0, z0)
        # A person who is folded right over would line up the wrong way round.
        if max(abs(y0), abs(y1)) < _FLAT_ENOUGH and (math.cos(lined_up - nearest) > 0 or not may_fold):
            return lined_up
    return nearest
