"""Bodies for any other skeleton: a capsule on each bone that is long enough, free to bend a little from rest."""

import numpy as np

from poseblend.physics.characters.building.draft import (
    Capsule,
    Draft,
    axes_along,
    capsule_between,
    fit_capsule,
    flesh_by_body,
)
from poseblend.physics.geometry.solid import capsule_moments
from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.kernel import Array

_MOST_LINKS = 24


def generic_drafts(figure: Figure) -> list[Draft]:
    skeleton, hips = figure.skeleton, figure.roles["hips"]
    size = max(skeleton.reach.get(hips, 0.0), 0.5 * figure.height, 1e-6)
    shortest = 0.06 * size
    while len(parents := _choose(skeleton, hips, shortest)) > _MOST_LINKS:
        shortest *= 1.15
    flesh = flesh_by_body(skeleton, set(parents))
    floor = min(_far_end(skeleton, bone, parents)[1] for bone in parents)
    ground = min(each[:, 1].min() for each in (skeleton.rest[sorted(skeleton.bones)], *skeleton.flesh.values()))
    drafts = []
    for bone, parent in parents.items():
        start, end = skeleton.rest[bone], _far_end(skeleton, bone, parents)
        axes = axes_along(end - start, np.array([1.0, 0.0, 0.0]))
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
        foot = is_leaf and parent is not None and end[1] < floor + 0.1 * figure.height < skeleton.rest[hips][1]
        drafts.append(
            Draft(bone, parent, volume, capsule, axes, axes, ((-flex, flex), (-15, 15), (-side, side)), bool(foot))
        )
    heaviest = max(draft.mass_share for draft in drafts)
    return [Draft(**{**vars(draft), "mass_share": max(draft.mass_share / heaviest, 0.02)}) for draft in drafts]


def _raised(capsule: Capsule, ground: float) -> Capsule:
    """A capsule around a bare bone must not reach under the floor that the bone stands on."""
    start, end = (np.maximum(point, (-np.inf, ground + capsule[2], -np.inf)) for point in capsule[:2])
    return start, end, capsule[2]


def _choose(skeleton: PosedSkeleton, hips: int, shortest: float) -> dict[int, int | None]:
    """Each bone that gets a body, with the bone of the body above it."""
    parents: dict[int, int | None] = {hips: None}
    owners = {hips: hips}
    for bone in skeleton.below(hips)[1:]:
        above = owners[int(skeleton.tree.parents[bone])]
        own_length = skeleton.gap(bone, skeleton.heir[bone]) if bone in skeleton.heir else skeleton.reach[bone]
        is_branch = len(skeleton.children[int(skeleton.tree.parents[bone])]) > 1
        apart = is_branch or skeleton.gap(bone, above) >= shortest
        if apart and skeleton.reach[bone] >= shortest and own_length > 1e-3 * skeleton.reach[bone]:
            parents[bone] = above
        owners[bone] = bone if bone in parents else above
    return parents


def _far_end(skeleton: PosedSkeleton, bone: int, bodies: dict[int, int | None]) -> Array:
    chain = skeleton.chain(bone)
    following = next((each for each in chain[1:] if each in bodies), None)
    return np.asarray(
        skeleton.tips.get(chain[-1], skeleton.rest[bone]) if following is None else skeleton.rest[following]
    )
