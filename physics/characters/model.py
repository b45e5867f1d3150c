"""A completed `RagdollSpec` as the rows that kernels read."""

import functools
import math

import numpy as np

from poseblend.physics.characters.building.draft import bone_axes
from poseblend.physics.characters.records import LINK
from poseblend.physics.characters.specs import RagdollBody, RagdollSpec
from poseblend.physics.geometry.distance import between_segments
from poseblend.physics.geometry.solid import capsule_moments
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.quaternions import from_turn, multiply
from poseblend.scene.maths.vectors import Y_AXIS, sub, unit, vec

# Degrees of flex in a crouch.
_TUCKS = {"spine": 20, "chest": 22, "upper_leg": -105, "lower_leg": 125, "foot": -20, "lower_arm": 50}


@functools.lru_cache(maxsize=32)
def links_of(asset: Asset, spec: RagdollSpec, scale: float) -> Array:
    bodies, figure = spec.bodies or (), figure_of(asset)
    places = {body.bone: index for index, body in enumerate(bodies)}
    parts = {bone: role.removeprefix("left_").removeprefix("right_") for role, bone in figure.roles.items()}
    links, shares = np.zeros(len(bodies), LINK), sum(body.mass_share for body in bodies)
    for index, (link, body) in enumerate(zip(links, bodies, strict=True)):
        link["bone"], link["parent"], link["foot"] = (
            body.bone,
            -1 if body.parent is None else places[body.parent],
            body.foot,
        )
        _weigh(link, body, (spec.mass or 1.0) * body.mass_share / shares)
        ranges = np.array([body.joint.flex, body.joint.twist, body.joint.side])
        flex, twist, side = ranges.mean(axis=1).tolist()
        link["socket"] = multiply(
            body.joint.socket, multiply(from_turn((flex, 0.0, side)), from_turn((0.0, twist, 0.0)))
        )
        link["plug"], link["half_range"] = body.joint.plug, np.ptp(ranges, axis=1) / 2
        if (part := parts.get(int(body.bone))) in _TUCKS:
            link["tuck"] = np.clip(math.radians(_TUCKS[part]), *body.joint.flex) - flex
        above = links[link["parent"]]["unknowns"][: links[link["parent"]]["width"]] if index else np.arange(3)
        link["width"] = len(above) + 3
        link["unknowns"][: link["width"]] = [*above, *range(3 + 3 * index, 6 + 3 * index)]
        carrier = next((each for each in list(asset.tree.lineage(int(body.bone)))[1:] if each in places), None)
        link["loose"] = carrier != body.parent
    links["branch"] = _branches(links["parent"].tolist())
    _relate(links, asset, scale)
    return links


def reach_of(links: Array, asset: Asset, scale: float) -> float:
    """How far from the hips any capsule can get."""
    skeleton, distances = figure_of(asset).skeleton, [0.0]
    for link in links[1:]:
        distances.append(
            distances[link["parent"]] + 1.15 * scale * skeleton.gap(link["bone"], links[link["parent"]]["bone"])
        )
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


def _branches(parents: list[int]) -> list[int]:
    """A branch is a chain with no forks, from a fork to an end."""
    branches = [-1] * len(parents)
    for end in set(range(len(parents))) - set(parents):
        chain = [end]
        while chain[-1] and parents.count(parents[chain[-1]]) == 1:
            chain.append(parents[chain[-1]])
        for index in chain if chain[-1] else ():
            branches[index] = chain[-1]
    return branches


def _relate(links: Array, asset: Asset, scale: float) -> None:
    """Neighbours never meet. Others may stay as deep in each other as the reference pose has them."""
    skeleton = figure_of(asset).skeleton
    ends = [
        [
            vec((skeleton.rest[link["bone"]] * scale + bone_axes(skeleton, int(link["bone"])) @ link[name]).tolist())
            for name in ("start", "end")
        ]
        for link in links
    ]
    hops, overlaps, radii = links["hops"], links["overlaps"], links["radius"].tolist()
    for index, parent in enumerate(links["parent"].tolist()):
        hops[index, :index] = hops[:index, index] = hops[parent, :index] + 1
        for other in range(index):
            depth = radii[index] + radii[other] - math.dist(*between_segments(*ends[index], *ends[other]))
            # Over one joint, bodies that already touch are in effect neighbours too.
            near = (
                depth > -0.25 * min(radii[index], radii[other])
                and hops[index, other] == 2
                and links[other]["parent"] != parent
            )
            overlaps[index, other] = overlaps[other, index] = (
                math.inf if other == parent or near else max(depth + 0.002, 0.0)
            )
