"""Laying a clip where a character is. All of it is in the actor's space."""

import math

import numpy as np

from poseblend.physics.characters.building.draft import bone_axes
from poseblend.physics.characters.building.humanoid import standing_axes
from poseblend.physics.characters.tables import CharacterTables
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.clips import ActorClip
from poseblend.scene.animation.playbacks import span_of
from poseblend.scene.animation.root_motion import laid_over
from poseblend.scene.assets.asset import Asset
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import Frame, chain, frame
from poseblend.scene.maths.quaternions import Quat, about_y, inverse, multiply, rotate, unrotate, yaw_of
from poseblend.scene.maths.vectors import Y_AXIS, Vec, vec

_FLAT_ENOUGH = 0.85  # The sine of the slope under which an axis still has a heading.
_OTHER_FLOOR = 0.06  # In heights. A floor that is nearer than this to the clip's is the same one.
_DEEPEST_DIP = 0.15  # In heights. A clip that has a capsule further under its floor is lifted.
_UPRIGHT, _SAME_HEIGHT = 0.8, 0.15  # Between two poses of the hips: the cosine of the tilt, and heights.
_FLOOR_SAMPLES, _FLOOR_PERCENTILE = 7, 25


class Placement:
    def __init__(self, characters: CharacterTables, row: int) -> None:
        self._characters, self._row, self._actors = characters, row, characters.scene.actors
        self._actor, self._asset = characters.actor_of(row), characters.asset_of(row)
        self._hips, self._bones = int(characters.bones_of(row)[0]), self._actors.bone_rows(self._actor)
        self._to_actor = np.linalg.pinv(characters.scene.graph.world_matrix(self._actor))
        self._shown = self._actors.animator.shown(self._actor)

    def faces_up(self) -> bool:
        """The legs have as much say as the hips, since one who sits folded forward has to lie back."""
        legs = [bone for role, bone in figure_of(self._asset).roles.items() if role.endswith("_leg")]
        hips, *others = (
            rotate(self._bone_now(bone)[1], _body_axes(self._asset, bone)[1])[1] for bone in (self._hips, *legs)
        )
        return hips + sum(others) / max(len(legs), 1) > 0

    def where_it_lies(self, spec: ActorClip, time: float, is_lying_clip: bool) -> Frame:
        """The travel that puts a clip's hips over the body's, on the floor that it lies on."""
        lying, start = self._bone_now(self._hips), self._hips_in(spec, time)
        yaw = _yaw_between(start[1], lying[1], _body_axes(self._asset, self._hips)[0] if is_lying_clip else None)
        return laid_over(start[0], lying[0], about_y(yaw), self._level())

    def can_stand_into(self, spec: ActorClip, time: float) -> bool:
        """Whether a short fade can take the clip that shows to this one's pose, which it cannot in mid-somersault."""
        now, then = self._shown_hips(), self._hips_in(spec, time)
        up = rotate(then[1], unrotate(now[1], Y_AXIS))
        return up[1] > _UPRIGHT and abs(now[0][1] - then[0][1]) < _SAME_HEIGHT * figure_of(self._asset).height

    def where_it_stands(self, spec: ActorClip, time: float) -> Frame:
        """The travel that puts a clip's hips over those of the clip that shows, facing the same way."""
        travel, start = self._actors.animator.playbacks.travel_of(self._shown), self._hips_in(spec, time)
        now = chain(travel, self._shown_hips())
        yaw = _yaw_between(start[1], now[1], _body_axes(self._asset, self._hips)[1])
        return laid_over(start[0], now[0], about_y(yaw), travel[0][1])

    def _level(self) -> float:
        """The height to play at. It changes only if the body has fallen to another floor."""
        character, level = (
            self._characters.table[self._row],
            self._actors.animator.playbacks.travel_of(self._shown)[0][1],
        )
        if not (character["limbs"]["touching"].any() or character["senses"]["still_time"]):
            return level
        floor = float((self._to_actor @ [*character["senses"]["floor"], 1.0])[1])
        gap, leeway = floor - self._floor_of_own_clip(), _OTHER_FLOOR * figure_of(self._asset).height
        # On the floor that its file has, it goes back to its clip's height, though that may hover or dip.
        is_own_floor = abs(floor - level) < leeway and gap - level < _DEEPEST_DIP * figure_of(self._asset).height
        return gap if abs(gap - level) > leeway and not is_own_floor else level

    def _floor_of_own_clip(self) -> float:
        """Where the user's clip has its floor: at the lowest that a capsule usually gets."""
        animator, characters = self._actors.animator, self._characters
        spec, links = animator.playbacks.specs[animator.own(self._actor)], characters.ragdolls.links_at(self._row)
        clip, scale, lowest = self._actors.playable(self._actor, spec).clip, characters.table.specs[self._row].scale, []
        start, end = span_of(spec, clip)
        for time in np.linspace(start, end, _FLOOR_SAMPLES):
            matrices = self._asset.tree.matrices(clip.sample(time))[characters.bones_of(self._row)]
            ups = matrices[:, 1, :3] / np.maximum(np.linalg.norm(matrices[:, :3, :3], axis=1), 1e-30)
            ends = np.minimum((ups * links["start"]).sum(axis=1), (ups * links["end"]).sum(axis=1))
            lowest.append((matrices[:, 1, 3] + (ends - links["radius"]) / scale).min())
        return float(np.percentile(lowest, _FLOOR_PERCENTILE))

    def _shown_hips(self) -> Frame:
        """In the clip that shows, before its travel."""
        playbacks = self._actors.animator.playbacks
        return self._hips_in(playbacks.specs[self._shown], float(playbacks[self._shown]["time"]))

    def _bone_now(self, bone: int) -> Frame:
        matrix = self._to_actor @ self._characters.scene.graph.world_matrix(self._bones[bone])
        return frame(decompose(matrix)[0].tolist())

    def _hips_in(self, spec: ActorClip, time: float) -> Frame:
        local = self._actors.playable(self._actor, spec).clip.sample(time)
        return frame(decompose(self._asset.tree.matrices(local)[self._hips])[0].tolist())


def _body_axes(asset: Asset, bone: int) -> tuple[Vec, Vec]:
    """Toward the head and toward the face or belly, in a bone's own axes."""
    figure = figure_of(asset)
    along, front = standing_axes(figure).T[1:] if figure.humanoid else (figure.forward, -np.array(Y_AXIS))
    axes = bone_axes(figure.skeleton, bone)
    return vec((along @ axes).tolist()), vec((front @ axes).tolist())


def _yaw_between(start: Quat, end: Quat, axis: Vec | None) -> float:
    """The turn about Y that lines up one of the bone's axes, if that lies flat enough; else the nearest one."""
    nearest = yaw_of(multiply(end, inverse(start)))
    if axis is not None:
        (x0, y0, z0), (x1, y1, z1) = rotate(start, axis), rotate(end, axis)
        lined_up = math.atan2(x1, z1) - math.atan2(x0, z0)
        # One that is folded right over would line up the wrong way round.
        if max(abs(y0), abs(y1)) < _FLAT_ENOUGH and math.cos(lined_up - nearest) > 0:
            return lined_up
    return nearest
