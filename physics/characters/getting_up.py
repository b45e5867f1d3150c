"""From lying on the floor back to the clip.

The lying pose becomes the oldest layer of the actor's player, so getting up is an ordinary crossfade: into a
get-up clip that is laid where the body lies, or else straight into the clip that it is to resume.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from poseblend.physics.characters.building.draft import bone_axes
from poseblend.physics.characters.building.humanoid import standing_axes
from poseblend.physics.characters.records import ANIMATED, FALLEN, GETTING_UP, REACTING
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.actors import playable
from poseblend.scene.animation.animator import span_of
from poseblend.scene.animation.specs import Play
from poseblend.scene.assets.asset import Asset
from poseblend.scene.errors import Conflict, quoted
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import Frame, frame
from poseblend.scene.maths.quaternions import Quat, about_y, inverse, multiply, rotate, yaw_of
from poseblend.scene.maths.vectors import Vec, sub, vec

if TYPE_CHECKING:
    from poseblend.physics.characters.system import RagdollSystem

_INTO_CLIP, _UNAIDED, _RESUME = 0.7, 1.5, 0.4  # Seconds of fade, for a figure of human height.


class GettingUp:
    def __init__(self, ragdolls: "RagdollSystem") -> None:
        self._ragdolls, self._actors, self._graph = ragdolls, ragdolls.scene.actors, ragdolls.scene.graph

    def fell(self, actor: int) -> None:
        """Hold the clip, and remember it."""
        self._actors.animator.edit_player(actor)["held"] = True
        if self._ragdolls.built(actor).resume is None:
            self._set_resume(actor, self._actors.playing(actor))

    def resume_with(self, actor: int, spec: Play) -> None:
        spec = self._actors.resolved(actor, spec)
        span_of(spec, playable(self._actors.asset_of(actor), spec.clip).clip)
        self._set_resume(actor, spec)

    def abandon(self, actor: int) -> None:
        """The ragdoll is going, so the actor must not be left on the floor."""
        self._actors.animator.edit_player(actor)["held"] = False
        if resume := self._ragdolls.built(actor).resume:
            self._actors.play(actor, resume)

    def start(self, actor: int) -> None:
        row, asset = self._ragdolls.row_of(actor), self._actors.asset_of(actor)
        if self._ragdolls.table[row]["state"] != FALLEN:
            raise Conflict(
                "not_fallen",
                f"Actor {quoted(self._graph.id_of(actor))} is {self._ragdolls.state_of(actor)}, "
                "and only a fallen one can get up.",
            )
        self.fell(actor)
        built, hips = self._ragdolls.built(actor), int(self._ragdolls.links_at(row)[0]["bone"])
        assert built.resume is not None and built.spec.get_up_clips is not None
        lying = self._in_actor_space(actor, self._actors.bone_rows(actor)[hips])
        along = _body_axes(asset, hips)[0]
        clips = built.spec.get_up_clips
        first, second = (clips.face_up, clips.face_down)[:: 1 if self._faces_up(actor, hips) else -1]
        clip = second if first is None else first

        ragdoll = self._ragdolls.table.edit(row)
        seconds = (_UNAIDED if clip is None else _INTO_CLIP) * min(max(math.sqrt(ragdoll["height"] / 1.75), 0.6), 2.0)
        spec = built.resume if clip is None else Play(clip=asset.clip_index(clip), loop=False)
        time = self._resume_time(actor, spec)
        pose = _hips_in_clip(asset, spec, time, hips)
        yaw = _yaw_between(pose[1], lying[1], along if clip is not None else None)
        travel = _laid_over(pose[0], lying[0], yaw, self._level(actor, row, built.resume))

        capsules = self._ragdolls.capsules(row)
        ragdoll["floor"] = (capsules[:, [1, 4]].min(axis=1) - capsules[:, 6]).min()
        ragdoll["limbs"]["lying_offset"] = ragdoll["limbs"]["offset"]
        ragdoll["limbs"]["impulse"] = ragdoll["limbs"]["angular_impulse"] = ragdoll["limbs"]["shock"] = 0.0
        ragdoll["state"], ragdoll["unaided"], ragdoll["rise_time"], ragdoll["rise_duration"] = (
            GETTING_UP,
            clip is None,
            0.0,
            seconds,
        )
        ragdoll["override"] = ragdoll["stagger"] = ragdoll["pin_shock"] = 0.0
        ragdoll["limbs"]["swing"] = ragdoll["swing_time"] = 0.0
        ragdoll["adopts"] = ragdoll["stopped"] = False
        self._actors.hold_pose(actor)
        self._actors.play(actor, spec.model_copy(update={"fade": seconds}), travel, time)
        self._actors.animator.edit_player(actor)["held"] = False

    def risen(self, actor: int) -> list[Event]:
        """The fade from the lying pose is over."""
        ragdoll = self._ragdolls.table[self._ragdolls.row_of(actor)]
        if ragdoll["state"] != GETTING_UP or not (
            ragdoll["unaided"] or self._actors.animator.current(actor)[1]["ended"]
        ):
            return []
        return self._resume(actor)

    def clip_ended(self, actor: int) -> list[Event]:
        ragdoll = self._ragdolls.table[self._ragdolls.row_of(actor)]
        return [] if ragdoll["unaided"] or ragdoll["rise_duration"] else self._resume(actor)

    def _resume(self, actor: int) -> list[Event]:
        row, asset, resume = (
            self._ragdolls.row_of(actor),
            self._actors.asset_of(actor),
            self._ragdolls.built(actor).resume,
        )
        assert resume is not None
        if not _is_same(resume, self._actors.playing(actor)):
            hips, layer = int(self._ragdolls.links_at(row)[0]["bone"]), self._actors.animator.current(actor)[1]
            travel = frame(layer["travel"].tolist())
            now = _hips_in_clip(asset, self._actors.playing(actor), float(layer["time"]), hips)
            first = _hips_in_clip(asset, resume, self._resume_time(actor, resume), hips)
            place = vec(np.add(travel[0], rotate(travel[1], now[0])).tolist())
            yaw = _yaw_between(first[1], multiply(travel[1], now[1]), _body_axes(asset, hips)[1])
            self._actors.play(
                actor, resume.model_copy(update={"fade": _RESUME}), _laid_over(first[0], place, yaw, travel[0][1])
            )
        self._set_resume(actor, None)
        ragdoll = self._ragdolls.table.edit(row)
        ragdoll["state"] = REACTING if ragdoll["override"] > 0 or ragdoll["adopts"] else ANIMATED
        return [Event(type="got_up", node=self._graph.id_of(actor), actor=self._graph.id_of(actor))]

    def _faces_up(self, actor: int, hips: int) -> bool:
        """The legs have as much say as the hips, since one who sits folded forward has to lie back."""
        asset, rows = self._actors.asset_of(actor), self._actors.bone_rows(actor)
        legs = [bone for role, bone in figure_of(asset).roles.items() if role.endswith("_leg")]
        ups = [
            rotate(self._in_actor_space(actor, rows[bone])[1], _body_axes(asset, bone)[1])[1] for bone in (hips, *legs)
        ]
        return ups[0] + sum(ups[1:]) / max(len(legs), 1) > 0

    def _resume_time(self, actor: int, spec: Play) -> float:
        """A clip that was interrupted goes on from there, and any other from its start."""
        if _is_same(spec, self._actors.playing(actor)) and spec is self._ragdolls.built(actor).resume:
            return float(self._actors.animator.current(actor)[1]["time"])
        return span_of(spec, playable(self._actors.asset_of(actor), spec.clip).clip)[spec.speed < 0]

    def _level(self, actor: int, row: int, resume: Play) -> float:
        """The height, in the actor's space, to play at. It changes only if the body has fallen to another floor."""
        ragdoll, asset = self._ragdolls.table[row], self._actors.asset_of(actor)
        level = float(self._actors.animator.current(actor)[1]["travel"][1])
        if not ragdoll["grounded_time"]:
            return level
        to_actor = np.linalg.pinv(self._graph.world_matrix(actor))
        floor = (to_actor @ [ragdoll["place"][0], ragdoll["floor"], ragdoll["place"][2], 1.0])[1]
        gap = floor - _floor_of(asset, resume, self._ragdolls.links_at(row), self._ragdolls.built(actor).scale)
        return float(gap) if abs(gap - level) > 0.06 * figure_of(asset).height else level

    def _in_actor_space(self, actor: int, node: int) -> Frame:
        return frame(
            decompose(np.linalg.pinv(self._graph.world_matrix(actor)) @ self._graph.world_matrix(node))[0].tolist()
        )

    def _set_resume(self, actor: int, resume: Play | None) -> None:
        built = self._ragdolls.built(actor).model_copy(update={"resume": resume})
        self._graph.journal.put(self._ragdolls.table.specs, self._ragdolls.row_of(actor), built)


def _is_same(first: Play, second: Play) -> bool:
    return {**dict(first), "fade": 0} == {**dict(second), "fade": 0}


def _body_axes(asset: Asset, bone: int) -> tuple[Vec, Vec]:
    """Toward the head and toward the face or belly, in a bone's own axes."""
    figure = figure_of(asset)
    _, along, front = standing_axes(figure).T if figure.humanoid else np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
    axes = bone_axes(figure.skeleton, bone)
    return vec((along @ axes).tolist()), vec((front @ axes).tolist())


def _hips_in_clip(asset: Asset, spec: Play, time: float, hips: int) -> Frame:
    return frame(decompose(asset.tree.matrices(playable(asset, spec.clip).clip.sample(time))[hips])[0].tolist())


def _yaw_between(start: Quat, end: Quat, axis: Vec | None) -> float:
    """The turn about Y that lines up one of the bone's axes, if that lies flat enough; else the nearest one."""
    nearest = yaw_of(multiply(end, inverse(start)))
    if axis is not None:
        (x0, y0, z0), (x1, y1, z1) = rotate(start, axis), rotate(end, axis)
        lined_up = math.atan2(x1, z1) - math.atan2(x0, z0)
        if max(abs(y0), abs(y1)) < 0.85 and math.cos(lined_up - nearest) > 0:  # Else it is folded right over.
            return lined_up
    return nearest


def _laid_over(point: Vec, place: Vec, yaw: float, level: float) -> Frame:
    offset = sub(place, rotate(about_y(yaw), point))
    return (offset[0], level, offset[2]), about_y(yaw)


def _floor_of(asset: Asset, spec: Play, links: Array, scale: float) -> float:
    """Where the clip has its floor: at the lowest that a capsule usually gets."""
    clip, lowest = playable(asset, spec.clip).clip, []
    for time in np.linspace(*span_of(spec, clip), 7):
        matrices = asset.tree.matrices(clip.sample(time))[links["bone"]]
        ups = matrices[:, 1, :3] / np.maximum(np.linalg.norm(matrices[:, :3, :3], axis=1), 1e-30)
        ends = np.minimum((ups * links["start"]).sum(axis=1), (ups * links["end"]).sum(axis=1))
        lowest.append((matrices[:, 1, 3] + (ends - links["radius"]) / scale).min())
    return float(np.percentile(lowest, 25))
