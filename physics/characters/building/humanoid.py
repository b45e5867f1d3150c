"""A humanoid's bodies. Joint frames come from anatomy, so the limits do not depend on the rig's rest pose."""

import numpy as np

from poseblend.physics.characters.building.appendages import dangling_bones, tail_drafts
from poseblend.physics.characters.building.draft import (
    Capsule,
    Degrees,
    Draft,
    axes_along,
    capsule_between,
    fit_capsule,
    flesh_by_body,
)
from poseblend.physics.characters.building.heads import head_capsule
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.humanoid import Humanoid
from poseblend.scene.anatomy.posed_skeleton import unit
from poseblend.scene.anatomy.roles import ARM, LEG, SIDES, role_above
from poseblend.scene.kernel import Array

# Percent of body mass, and radius over height where there is no mesh. Hands and feet are a little heavy, for stability.
_BUILD = {
    "hips": (15.0, 0.058),
    "spine": (12.0, 0.056),
    "chest": (19.0, 0.062),
    "head": (7.4, 0.056),
    "upper_arm": (2.8, 0.026),
    "lower_arm": (1.7, 0.022),
    "hand": (0.8, 0.02),
    "upper_leg": (11.5, 0.04),
    "lower_leg": (4.8, 0.03),
    "foot": (1.7, 0.022),
}
# Flex, twist and side, for the left. Arms count from a T-pose, and everything else from standing straight.
_LIMITS: dict[str, tuple[Degrees, Degrees, Degrees]] = {
    "hips": ((0, 0), (0, 0), (0, 0)),
    "spine": ((-15, 35), (-15, 15), (-18, 18)),
    "chest": ((-15, 30), (-22, 22), (-18, 18)),
    "whole_spine": ((-25, 55), (-32, 32), (-30, 30)),
    "head": ((-40, 45), (-55, 55), (-30, 30)),
    "upper_arm": ((-40, 120), (-85, 85), (-110, 70)),
    "lower_arm": ((4, 142), (-50, 50), (-5, 5)),
    "hand": ((-35, 35), (-25, 25), (-40, 40)),
    "upper_leg": ((-115, 22), (-35, 35), (-42, 20)),
    "lower_leg": ((3, 142), (-12, 12), (-3, 3)),
    "foot": ((-25, 42), (-20, 20), (-18, 18)),
}
_SHORTEST_LIMB = 0.02  # In heights.
_WIDEST_SHOULDERS = 0.3  # In heights, between a person's shoulder joints.
_MOST_GIRTH = 3.0
_HALF_TURN_ABOUT_X = np.diag([1.0, -1.0, -1.0])


def standing_axes(figure: Figure, part: str = "upper_leg") -> Array:
    """Left, up and forward in the reference pose, as the hips or the shoulders have them."""
    humanoid, rest = figure.humanoid, figure.skeleton.rest
    assert humanoid is not None
    return axes_along(humanoid.trunk(rest[None])[0], humanoid.leftward(rest[None], part)[0])


class HumanoidDrafter:
    def __init__(self, figure: Figure, humanoid: Humanoid) -> None:
        self._skeleton, self._humanoid, self._height = figure.skeleton, humanoid, figure.height
        self._roles, self._at = humanoid.roles, figure.skeleton.rest
        self._figure, self._dangling = figure, dangling_bones(figure)
        self._flesh = flesh_by_body(self._skeleton, set(self._roles.values()), self._dangling)
        self._pelvis, self._shoulders = standing_axes(figure), standing_axes(figure, "upper_arm")

    def drafts(self) -> list[Draft]:
        limbs = [draft for side in SIDES for parts in (ARM, LEG) for draft in self._limb(side, parts)]
        return [*self._trunk(), *limbs, *tail_drafts(self._figure, self._pelvis)][:MOST_LINKS]

    def _trunk(self) -> list[Draft]:
        roles: list[str] = [role for role in ("hips", "spine", "chest", "head") if role in self._roles]
        missing = sum(_BUILD[role][0] for role in ("spine", "chest") if role not in roles)
        drafts: list[Draft] = []
        for role in roles:
            bone, axes = self._roles[role], self._shoulders if role in ("chest", "head") else self._pelvis
            share = _BUILD[role][0] + (0 if role == "head" else missing / (len(roles) - ("head" in roles)))
            capsule = self._fitted(bone, axes, None)
            if (
                capsule is None or capsule[2] < 0.6 * _BUILD[role][1] * self._height
            ):  # A coarse mesh has only a ring here.
                capsule = self._trunk_capsule(role, axes, roles)
            elif role == roles[-1]:  # The head, or a body that is also the head.
                floor = min((points @ axes[:, 1]).min() for points in self._flesh.values())
                capsule = head_capsule(capsule, self._flesh[bone], axes, floor, self._height)
            limits = _LIMITS["whole_spine" if role == "chest" and "spine" not in roles else role]
            parent = drafts[-1].bone if drafts else None
            drafts.append(
                Draft(bone, parent, share, capsule, self._pelvis if role in ("spine", "chest") else axes, axes, limits)
            )
        return drafts

    def _trunk_capsule(self, role: str, axes: Array, roles: list[str]) -> Capsule:
        size, rest = self._height * self._girth(), self._at[None]
        radius = _BUILD[role][1] * size
        hip_line, shoulder_line = self._humanoid.both(rest, "upper_leg")[0], self._humanoid.both(rest, "upper_arm")[0]
        if role == "head":
            bone = self._roles[role]
            top = ((self._skeleton.points_below(bone) - self._at[bone]) @ axes[:, 1]).max()
            rise = np.clip(top - radius, 0.5 * radius, 1.5 * radius)
            centre = self._at[bone] + axes[:, 1] * rise
            return centre - 0.2 * radius * axes[:, 1], centre, radius
        if role == "hips" and "chest" not in roles and "spine" not in roles:
            return capsule_between(hip_line, shoulder_line, 1.3 * radius)
        share = {"hips": 0.1, "spine": 0.45, "chest": 0.8 if "spine" in roles else 0.68}[role]
        centre, across = (
            hip_line + share * (shoulder_line - hip_line),
            axes[:, 0] * (0.035 if role == "chest" else 0.028) * size,
        )
        return centre - across, centre + across, radius

    def _girth(self) -> float:
        """How many times as stout as a person it is. With no mesh, only shoulders that are far apart show that."""
        span = self._skeleton.gap(*(self._roles[f"{side}_upper_arm"] for side in SIDES))
        return 1.0 if self._flesh else float(np.clip(span / (_WIDEST_SHOULDERS * self._height), 1.0, _MOST_GIRTH))

    def _limb(self, side: str, parts: tuple[str, ...]) -> list[Draft]:
        upper, lower, end = (self._roles.get(f"{side}_{part}", -1) for part in parts)
        is_arm, sign = parts == ARM, 1.0 if side == "left" else -1.0
        left, _, forward = (self._shoulders if is_arm else self._pelvis).T
        last = upper if lower < 0 else lower
        wrist = self._at[end] if end >= 0 else self._tip(last)
        neutral = (
            axes_along(sign * left, np.cross(sign * left, forward)) if is_arm else self._pelvis @ _HALF_TURN_ABOUT_X
        )

        def draft(part: str, bone: int, parent: int, capsule: Capsule, socket: Array, plug: Array) -> Draft:
            flex, twist, swing = _LIMITS[part]
            limits = (flex, twist, swing) if side == "left" else (flex, (-twist[1], -twist[0]), (-swing[1], -swing[0]))
            lacking = sum(_BUILD[each][0] for each in parts if f"{side}_{each}" not in self._roles)
            share = _BUILD[part][0] + (lacking if bone == last else 0.0)
            return Draft(
                bone,
                parent,
                share,
                capsule,
                socket,
                plug,
                limits,
                foot=not is_arm and bone == (end if end >= 0 else last),
            )

        def shaft(part: str, bone: int, axes: Array, far: Array) -> Capsule:
            fitted = self._fitted(bone, axes, 1)
            if fitted is None or np.linalg.norm(fitted[1] - fitted[0]) + 2 * fitted[2] < 0.8 * np.linalg.norm(
                far - self._at[bone]
            ):
                return capsule_between(self._at[bone], far, fitted[2] if fitted else _BUILD[part][1] * self._height)
            return fitted

        trunk = self._roles[role_above(f"{side}_{parts[0]}", self._roles) or "hips"]
        elbow = wrist if lower < 0 else self._at[lower]
        first = elbow - self._at[upper]
        if np.linalg.norm(first) < _SHORTEST_LIMB * self._height:  # A toy's may be a block around its joint.
            first = neutral[:, 1]
        hinge = np.cross(unit(first), forward) if is_arm else left
        upper_axes = lower_axes = axes_along(
            first, hinge if lower < 0 else self._hinge(upper, upper, lower, wrist, hinge)
        )
        drafts = [draft(parts[0], upper, trunk, shaft(parts[0], upper, upper_axes, elbow), neutral, upper_axes)]
        if lower >= 0:
            lower_axes = axes_along(wrist - elbow, self._hinge(lower, upper, lower, wrist, upper_axes[:, 0]))
            drafts.append(
                draft(parts[1], lower, upper, shaft(parts[1], lower, lower_axes, wrist), upper_axes, lower_axes)
            )
        if end >= 0:
            capsule = self._hand(end, lower_axes) if is_arm else self._foot(end)
            drafts.append(draft(parts[2], end, last, capsule, lower_axes, lower_axes))
        return drafts

    def _hinge(self, seen_from: int, upper: int, lower: int, wrist: Array, usual: Array) -> Array:
        """The axis that an elbow or a knee bends about, as the clips show it and as `seen_from` carries it."""
        skeleton = self._skeleton
        elbows = skeleton.frames[:, lower]
        bends = np.cross(unit(elbows - skeleton.frames[:, upper]), unit(skeleton.in_frames(lower, wrist) - elbows))
        bends *= np.linalg.norm(bends, axis=1, keepdims=True)  # A limb that is nearly straight says little.
        turns = unit(skeleton.frame_matrices[:, seen_from, :3, :3].transpose(0, 2, 1))
        rest = unit(skeleton.rest_matrices[seen_from, :3, :3].T).T
        return np.asarray(rest @ np.einsum("fij,fj->i", turns, bends) / len(bends) + 0.02 * unit(usual))

    def _hand(self, bone: int, forearm: Array) -> Capsule:
        way, radius = self._tip(bone) - self._at[bone], _BUILD["hand"][1] * self._height
        axes = axes_along(way, forearm[:, 0]) if np.linalg.norm(way) > radius else forearm
        return self._fitted(bone, axes, 1) or capsule_between(
            self._at[bone], self._at[bone] + axes[:, 1] * 0.08 * self._height, radius
        )

    def _foot(self, bone: int) -> Capsule:
        up, toes = self._pelvis[:, 1], self._tip(bone)
        if bone in self._flesh:  # It lies flat, with its underside on the sole.
            start, end, radius = fit_capsule(self._flesh[bone], self._pelvis, 2, self._radii())
            drop = up * (start @ up - radius - (self._flesh[bone] @ up).min())
            return start - drop, end - drop, radius
        radius, way = _BUILD["foot"][1] * self._height, toes - self._at[bone]
        if np.linalg.norm(way) < 2 * radius:
            way = (0.1 * self._pelvis[:, 2] - 0.03 * up) * self._height
        return capsule_between(
            self._at[bone] - 0.15 * way - 0.5 * radius * up, self._at[bone] + way + 0.7 * radius * up, radius
        )

    def _tip(self, bone: int) -> Array:
        """The far end of a hand, a foot or a limb that has neither, and not that of what it holds."""
        skeleton, last = self._skeleton, self._skeleton.chain(bone)[-1]
        if last in self._dangling and bone not in self._dangling:
            own = [each for each in skeleton.below(bone) if each not in self._dangling]
            last = max(own, key=lambda each: skeleton.gap(bone, each))
        return np.asarray(skeleton.tips.get(last, self._at[last]))

    def _radii(self) -> tuple[float, float]:
        return 0.012 * self._height, 0.25 * self._height

    def _fitted(self, bone: int, axes: Array, along: int | None) -> Capsule | None:
        return fit_capsule(self._flesh[bone], axes, along, self._radii()) if bone in self._flesh else None
