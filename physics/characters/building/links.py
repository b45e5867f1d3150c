"""A completed `RagdollSpec` as the rows that kernels read."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from poseblend.physics.articulation.records import LINK
from poseblend.physics.characters.building.draft import bone_axes, frame_turns
from poseblend.physics.characters.specs import RagdollBody, RagdollSpec
from poseblend.physics.geometry.distance import between_segments
from poseblend.physics.geometry.solid import capsule_moments
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.quaternions import from_turn, multiply
from poseblend.scene.maths.vectors import Y_AXIS, sub, unit, vec

_STRETCH = 1.15  # How many times its rest length a clip may make a bone.
_NEARLY_TOUCHING = 0.25  # A gap, in radii.
_MOST_FRAMES = 8  # Of clips, that overlaps are looked for in.
_OVERLAP_ROOM = 0.002  # Metres beyond the overlap of the reference pose.


@dataclass(frozen=True)
class Rig:
    """The solver's links, and what ties each to the skeleton."""

    links: Array
    bones: list[int]
    feet: list[bool]
    loose: list[bool]  # Its bone does not hang from its parent's bone.
    riders: list[tuple[int, int, int]]  # As `Riders.add` takes them.
    reach: float  # How far from the hips any capsule can get.


@functools.lru_cache(maxsize=32)
def rig_of(asset: Asset, spec: RagdollSpec, scale: float) -> Rig:
    bodies = spec.bodies or ()
    bones, shares = [int(body.bone) for body in bodies], sum(body.mass_share for body in bodies)
    links, loose = np.zeros(len(bodies), LINK), []
    for index, (link, body) in enumerate(zip(links, bodies, strict=True)):
        link["parent"] = -1 if body.parent is None else bones.index(int(body.parent))
        _weigh(link, body, (spec.mass or 1.0) * body.mass_share / shares)
        ranges = np.array([body.joint.flex, body.joint.twist, body.joint.side])
        flex, twist, side = ranges.mean(axis=1).tolist()
        middle = multiply(from_turn((flex, 0.0, side)), from_turn((0.0, twist, 0.0)))
        link["socket"], link["plug"] = multiply(body.joint.socket, middle), body.joint.plug
        link["half_range"] = np.ptp(ranges, axis=1) / 2
        above = links[link["parent"]]["unknowns"][: links[link["parent"]]["width"]] if index else np.arange(3)
        link["width"] = len(above) + 3
        link["unknowns"][: link["width"]] = [*above, *range(3 + 3 * index, 6 + 3 * index)]
        carrier = next((each for each in list(asset.tree.lineage(bones[index]))[1:] if each in bones), None)
        loose.append(carrier != body.parent)
    _allow_overlaps(links, bones, asset, scale)
    riders = _riders(asset, bones, links["parent"].tolist(), loose)
    return Rig(links, bones, [body.foot for body in bodies], loose, riders, _reach(links, bones, asset, scale))


def _riders(asset: Asset, bones: list[int], parents: list[int], loose: list[bool]) -> list[tuple[int, int, int]]:
    """The bones that the file's own hierarchy would leave behind, or move with the wrong body."""
    skeleton, limbs = figure_of(asset).skeleton, {bone: limb for limb, bone in enumerate(bones)}
    belongs, follows, riders = {-1: -1}, {-1: -1}, []  # A limb for each node.
    for node in skeleton.tree.order:
        belongs[node] = limbs.get(node, belongs[int(skeleton.tree.parents[node])])
    below_rider = {-1: False}
    for node in asset.tree.order:
        parent = int(asset.tree.parents[node])
        follows[node], below_rider[node] = limbs.get(node, follows[parent]), below_rider[parent] and node not in limbs
        if node in limbs:
            if loose[limbs[node]] or below_rider[parent]:
                riders.append((node, max(parents[limbs[node]], 0), limbs[node]))
        elif belongs[node] not in (-1, follows[node]):
            follows[node], below_rider[node] = belongs[node], True
            riders.append((node, belongs[node], -1))
    return riders


def _reach(links: Array, bones: list[int], asset: Asset, scale: float) -> float:
    skeleton, distances = figure_of(asset).skeleton, [0.0]
    for bone, parent in zip(bones[1:], links["parent"][1:].tolist(), strict=True):
        distances.append(distances[parent] + _STRETCH * scale * skeleton.gap(bone, bones[parent]))
    return float((distances + links["span"]).max())


def _weigh(link: Row, body: RagdollBody, mass: float) -> None:
    _, along, across = capsule_moments(body.radius, math.dist(body.start, body.end))
    link["start"], link["end"], link["radius"] = body.start, body.end, body.radius
    link["span"] = max(math.hypot(*body.start), math.hypot(*body.end)) + body.radius
    link["mass"], link["centre"], link["axis"] = (
        mass,
        np.add(body.start, body.end) / 2,
        unit(sub(body.end, body.start), Y_AXIS),
    )
    link["inertia_along"], link["inertia_across"] = mass * along, mass * across


def _allow_overlaps(links: Array, bones: list[int], asset: Asset, scale: float) -> None:
    """Neighbours never meet. Others may stay as deep in each other as the reference pose has them.

    A creature's may also be as deep as in most of its clips, which fold wings and legs against the body.
    """
    figure = figure_of(asset)
    skeleton, radii, parents = figure.skeleton, links["radius"].tolist(), links["parent"].tolist()
    offsets = np.array(
        [
            [bone_axes(skeleton, bone) @ link[end] for end in ("start", "end")]
            for link, bone in zip(links, bones, strict=True)
        ]
    )
    poses = [skeleton.rest[bones, None] * scale + offsets]
    if asset.clips and not figure.humanoid:
        turns = np.array([frame_turns(skeleton, bone) for bone in bones])
        moving = skeleton.frames[:, bones, None] * scale + np.einsum("bfij,bej->fbei", turns, offsets)
        poses += list(moving[:: 1 + len(moving) // _MOST_FRAMES])
    ends = [[(vec(start), vec(end)) for start, end in pose.tolist()] for pose in poses]
    # Most pairs are too far apart to measure: the spheres around them do not come near.
    centres, spheres = (
        np.mean(poses, axis=2),
        np.linalg.norm(links["end"] - links["start"], axis=1) / 2 + 1.5 * links["radius"],
    )
    clearance = np.linalg.norm(centres[:, :, None] - centres[:, None], axis=3) - spheres - spheres[:, None]
    overlaps, may_meet = links["overlaps"], (clearance < _OVERLAP_ROOM).transpose(1, 2, 0).tolist()
    for index, parent in enumerate(parents):
        for other in range(index):
            gaps = [
                math.dist(*between_segments(*pose[index], *pose[other])) if is_near and other != parent else math.inf
                for pose, is_near in zip(ends, may_meet[index][other], strict=True)
            ]
            depth = radii[index] + radii[other] - min(gaps[0], sorted(gaps)[len(gaps) // 4])
            # A grandparent that it already touches is in effect a neighbour too.
            near = other == parents[parent] and depth > -_NEARLY_TOUCHING * min(radii[index], radii[other])
            allowed = math.inf if other == parent or near else max(depth + _OVERLAP_ROOM, 0.0)
            overlaps[index, other] = overlaps[other, index] = allowed
