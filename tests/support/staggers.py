"""Measures of a stagger. They come from the bones' poses and the ragdoll's spec alone."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from tests.support.characters import capsules, masses, worst_pop
from tests.support.worlds import G

_WINDOW, _NEAR_FLOOR = 0.1, 0.15  # Seconds to each side, and metres.


class Stagger(NamedTuple):
    steps: int  # An ankle rose 2 cm, and landed 10 cm or more away.
    travel: float  # Of the hips.
    sink: float  # How far they came down.
    lean: float  # Degrees that the line from hips to head turned.
    slide: float  # The furthest that an ankle moved between two steps.
    off_support: float
    pop: float
    legs_apart: float  # The least distance between the axes of the two shins, in the sum of their radii.
    events: list

    @property
    def types(self):
        return [event.type for event in self.events]


def direction(degrees):
    """0 is the way that a figure faces, and 90 its left."""
    return np.array([np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees))])


def watch(actor, seconds, step=None):
    world, events, bones, bodies = actor.world, [], [actor.poses()[:, :3]], [capsules(actor)]
    for _ in range(round(seconds / world.dt)):
        events += (step or world.step)(1).events
        bones.append(actor.poses()[:, :3])
        bodies.append(capsules(actor))
    bones, roles = np.array(bones), actor.roles
    starts, ends, radii = (np.array(each) for each in zip(*bodies, strict=True))
    limbs = [body.bone for body in actor.ragdoll.bodies]
    trunk = bones[:, roles["head"]] - bones[:, roles["hips"]]
    trunk /= np.linalg.norm(trunk, axis=1, keepdims=True)
    feet = [_footsteps(bones[:, roles[f"{side}_foot"]]) for side in ("left", "right")]
    shins = [limbs.index(roles[f"{side}_lower_leg"]) for side in ("left", "right")]
    along = np.linspace(0, 1, 12)[:, None, None]
    left, right = (starts[:, shin] + along * (ends[:, shin] - starts[:, shin]) for shin in shins)
    centre = np.average((starts + ends) / 2, axis=1, weights=masses(actor))
    soles = [limbs.index(roles[f"{side}_foot"]) for side in ("left", "right")]
    return Stagger(
        steps=sum(count for count, _ in feet),
        travel=np.linalg.norm((bones[-1] - bones[0])[roles["hips"], ::2]),
        sink=bones[0, roles["hips"], 1] - bones[:, roles["hips"], 1].min(),
        lean=np.degrees(np.arccos(np.clip(trunk @ trunk[0], -1, 1)).max()),
        slide=max(slide for _, slide in feet),
        off_support=_off_support(centre, np.hstack([bones[:, limbs], starts[:, soles], ends[:, soles]]), world.dt),
        pop=worst_pop(bones[2:, limbs]).max(),  # After the impulse.
        legs_apart=np.linalg.norm(left[:, None] - right[None], axis=3).min() / radii[0, shins].sum(),
        events=events,
    )


def _footsteps(ankle):
    """On a level floor: how many steps it takes, and the most that it slides while it is down."""
    is_up = ankle[:, 1] > ankle[0, 1] + 0.02
    edges = np.flatnonzero(np.diff(is_up)) + 1
    spans = np.split(np.arange(len(ankle)), edges)
    flat = [ankle[span][ankle[span, 1] < ankle[0, 1] + 0.007][:, ::2] for span in spans if not is_up[span[0]]]
    flat = [each for each in flat if len(each)]
    count = sum(np.linalg.norm(after[0] - before[-1]) >= 0.1 for before, after in pairwise(flat))
    return int(count), max(np.linalg.norm(each - each[0], axis=1).max() for each in flat)


def _off_support(centre, points, dt):
    """How far the floor would have to push outside what is on it: the 95th percentile, while the body moves."""
    span, found = round(_WINDOW / dt), [0.0]
    for at in range(span + 1, len(centre) - span, max(span // 6, 1)):
        if np.linalg.norm(centre[at + span] - centre[at - span]) < 0.01:
            continue
        acceleration = (centre[at + span] - 2 * centre[at] + centre[at - span]) / (span * dt) ** 2
        pressure = (centre[at] - centre[at, 1] * acceleration / max(G + acceleration[1], 1e-3))[::2]
        low = points[at - span : at + span + 1].reshape(-1, 3)
        low = low[low[:, 1] < _NEAR_FLOOR][:, ::2]
        hull = ConvexHull(low, qhull_options="QJ")
        first, second = low[hull.simplices].transpose(1, 0, 2)
        edges = second - first
        shares = np.clip(((pressure - first) * edges).sum(axis=1) / ((edges**2).sum(axis=1) + 1e-12), 0, 1)
        is_outside = (hull.equations @ (*pressure, 1)).max() > 0
        found.append(is_outside * np.linalg.norm(first + shares[:, None] * edges - pressure, axis=1).min())
    return np.percentile(found, 95)
