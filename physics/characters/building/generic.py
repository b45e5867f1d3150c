"""Bodies for any other skeleton: a capsule on each long bone, free to bend a little, and as its clips do."""

import math

import numpy as np

from poseblend.physics.characters.building.draft import (
    WATER,
    Capsule,
    Degrees,
    Draft,
    axes_along,
    capsule_between,
    fit_capsule,
    flesh_by_body,
    frame_turns,
)
from poseblend.physics.characters.building.wings import wing_roots
from poseblend.physics.geometry.solid import capsule_moments
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.kernel import Array
from poseblend.scene.maths.quaternions import about_y, from_axes, multiply, to_turn, yaw_of
from poseblend.scene.maths.vectors import Y_AXIS

_MOST_LINKS = 24  # For one with up to four legs.
_ON_FLOOR = 0.1  # In heights.
_WIDEST = 130.0  # Degrees from the reference pose, that a clip can open a joint's range to.
_PLUMAGE, _WING = 400.0, 60.0  # kg/m³ of a winged creature's capsules, which hold feathers and air.
_BEND, _LEAST_BEND = 25.0, 10.0  # Degrees for a part of the trunk or a wing that is as long as it is thick; the least.
_MIDLINE = 0.02  # In sizes of the creature.


def generic_drafts(figure: Figure) -> list[Draft]:
    skeleton, hips = figure.skeleton, figure.roles["hips"]
    size = max(skeleton.reach.get(hips, 0.0), 0.5 * figure.height, 1e-6)
    shortest = 0.06 * size
    ends = np.array([skeleton.tips[bone][1] for bone in skeleton.below(hips) if bone in skeleton.tips])
    has_many_legs = (ends < ends.min() + _ON_FLOOR * figure.height).sum() > 4
    roots = wing_roots(figure)
    wings = {bone for root in roots for bone in skeleton.below(root)}
    # Feathers go with their wing. With bodies of their own they would tear its skin.
    feathers = wings.difference(*map(skeleton.chain, roots))
    while len(parents := _choose(skeleton, hips, shortest, feathers)) > (MOST_LINKS if has_many_legs else _MOST_LINKS):
        shortest *= 1.15
    flesh = flesh_by_body(skeleton, set(parents))
    floor = min(_far_end(skeleton, bone, parents)[1] for bone in parents)
    ground = min(each[:, 1].min() for each in (skeleton.rest[sorted(skeleton.bones)], *skeleton.flesh.values()))
    drafts, left = [], np.cross(Y_AXIS, figure.forward)
    for bone, parent in parents.items():
        start, end = skeleton.rest[bone], _far_end(skeleton, bone, parents)
        axes = axes_along(end - start, left)
        radius = float(np.clip(0.2 * np.linalg.norm(end - start), 0.03 * size, 0.08 * size))
        is_leaf = bone not in parents.values()
        along = None if is_leaf or parent is None else 1
        capsule = (
            fit_capsule(flesh[bone], axes, along, (0.015 * size, size))
            if bone in flesh
            else _raised(capsule_between(start, end, radius), min(ground, floor))
        )
        volume = capsule_moments(capsule[2], float(np.linalg.norm(capsule[1] - capsule[0])))[0]
        # A bone that others branch from is part of the trunk, and bends less.
        flex, side = (20, 20) if sum(above == bone for above in parents.values()) > 1 else (50, 28)
        foot = is_leaf and parent is not None and end[1] < floor + _ON_FLOOR * figure.height < skeleton.rest[hips][1]
        usual = np.array([flex, 15.0, side])
        is_central = np.abs((np.array([start, end]) - skeleton.rest[hips]) @ left).max() < _MIDLINE * size
        if bone in flesh and (is_central or bone in wings):
            supple = _suppleness(flesh[bone], axes, math.dist(start, end))
            usual = np.minimum(usual, supple.min() if wings else supple)  # Feathers are stiff, however thin.
        limits = _widened(skeleton, bone, parent, axes, usual)
        density = _WING if bone in wings else _PLUMAGE if wings else WATER
        drafts.append(Draft(bone, parent, volume * density, capsule, axes, axes, limits, bool(foot), density))
    heaviest = max(draft.mass_share for draft in drafts)
    return [Draft(**{**vars(draft), "mass_share": max(draft.mass_share / heaviest, 0.02)}) for draft in drafts]


def _suppleness(points: Array, axes: Array, length: float) -> Array:
    """The flex, twist and side in degrees that its skin bears. A short, thick part bends less than a slender one."""
    width, _, depth = np.maximum(np.ptp(points @ axes, axis=0), 1e-12)
    return np.asarray(np.maximum(_BEND * length / np.array([depth, max(width, depth), width]), _LEAST_BEND))


def _widened(
    skeleton: PosedSkeleton, bone: int, parent: int | None, axes: Array, usual: Array
) -> tuple[Degrees, Degrees, Degrees]:
    """The usual ranges, and what the clips mostly use. Else a wing that is folded would spring open in a fall."""
    low, high = -usual, usual
    if parent is not None:
        above, own = (frame_turns(skeleton, each) @ axes for each in (parent, bone))
        turns = np.array([_flex_twist_side(each) for each in above.transpose(0, 2, 1) @ own])
        least, most = np.percentile(np.degrees(turns), [5, 95], axis=0).clip(-_WIDEST, _WIDEST)
        low, high = np.minimum(low, least), np.maximum(high, most)
    flex, twist, side = zip(low.tolist(), high.tolist(), strict=True)
    return flex, twist, side


def _flex_twist_side(matrix: Array) -> tuple[float, float, float]:
    rotation = from_axes(*map(tuple, matrix.T.tolist()))
    twist = yaw_of(rotation)
    flex, _, side = to_turn(multiply(rotation, about_y(-twist)))
    return flex, math.remainder(twist, math.tau), side


def _raised(capsule: Capsule, ground: float) -> Capsule:
    """A capsule around a bare bone must not reach under the floor that the bone stands on."""
    start, end = (np.maximum(point, (-np.inf, ground + capsule[2], -np.inf)) for point in capsule[:2])
    return start, end, capsule[2]


def _choose(skeleton: PosedSkeleton, hips: int, shortest: float, left_out: set[int]) -> dict[int, int | None]:
    """Each bone that gets a body, with the bone of the body above it."""
    parents: dict[int, int | None] = {hips: None}
    owners, left_out = {hips: hips}, left_out.union(skeleton.asset.tree.lineage(hips))
    for bone in skeleton.below(hips)[1:]:
        above = owners[int(skeleton.tree.parents[bone])]
        own_length = skeleton.gap(bone, skeleton.heir[bone]) if bone in skeleton.heir else skeleton.reach[bone]
        is_branch = len(skeleton.children[int(skeleton.tree.parents[bone])]) > 1
        apart = is_branch or skeleton.gap(bone, above) >= shortest
        reach = skeleton.reach[bone]
        if is_branch and bone in skeleton.tips and bone in skeleton.flesh:  # A rigid part may be centred on its joint.
            own_length = reach = max(reach, 0.5 * float(np.ptp(skeleton.flesh[bone], axis=0).max()))
        if apart and reach >= shortest and own_length > 1e-3 * reach and bone not in left_out:
            parents[bone] = above
        owners[bone] = bone if bone in parents else above
    return parents


def _far_end(skeleton: PosedSkeleton, bone: int, bodies: dict[int, int | None]) -> Array:
    chain = skeleton.chain(bone)
    following = next((each for each in chain[1:] if each in bodies), None)
    return np.asarray(
        skeleton.tips.get(chain[-1], skeleton.rest[bone]) if following is None else skeleton.rest[following]
    )
