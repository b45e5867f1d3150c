"""Measuring a borrowed clip against its source, from the bones of two actors that are both 1.75 m."""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import PhysicsWorld
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import LIMBS, SIDES
from tests.support.rigs import rig

CLIPS = {
    "mannequin": "walk",
    "AnimationLibrary_Godot_Standard.gltf": "Punch_Cross",
    "CesiumMan.glb": 0,
    "Knight.glb": "Cheer",
    "RiggedFigure.glb": 0,
    "RobotExpressive.glb": "Wave",
    "cmu_12_01_walk.bvh": 0,
    "fair_dab.bvh": 0,
    "rokoko_dance.bvh": 0,
    "ozz_pab_walk.fbx": 0,
    "maya_kenney.fbx": 0,
    "ue_mannequiny.glb": "idle",
    "kenney_soldier.glb": "walk",
    "hips_spine_twisting.vrma": 0,
    "three_vrm_test.vrma": 0,
    "makehuman_benchmark.bvh": 0,
}
HUMANOIDS = [
    *CLIPS, "godette_vrm0.vrm", "ue_zombie.glb", "max_biped_rocketbox.fbx", "maya_humanik_ascii.fbx",
    "blender_barbarian.fbx", "kenney_platformer.glb",
]  # fmt: skip
_PLANTED_SPEED, _PLANTED_HEIGHT = 0.1, 0.015  # m/s, and metres over the lowest that a sole gets.


class Comparison(NamedTuple):
    degrees: float  # The mean angle between limbs.
    slide: float  # The most that a planted foot moves beyond the source's, in metres.
    off_floor: float  # The furthest that its sole is from the floor meanwhile. 0 for a figure with no mesh.


def played(asset, seconds, **play):
    """World poses at each step, with the figure facing +Z."""
    half = -figure_of(asset.upright).heading / 2
    world = PhysicsWorld()
    actor = world.add_actor(asset, height=1.75, rotation=(0, math.sin(half), 0, math.cos(half)), loop=False, **play)
    poses = []
    for _ in range(max(round(seconds * 60), 2)):
        world.step()
        poses.append(actor.poses())
    return actor, np.array(poses)


def sole_heights(actor, poses, side):
    """Of the mesh below the knee, or else None."""
    asset, lows = actor.asset, []
    for bone in (
        set(asset.tree.subtree(actor.roles[f"{side}_lower_leg"])).union(asset.tree.subtree(actor.roles[f"{side}_foot"]))
        & asset.model.flesh.keys()
    ):
        ups = Rotation.from_quat(poses[:, bone, 3:7]).as_matrix()[:, 1] * poses[:, bone, 7:]
        lows.append(poses[:, bone, 1] + (ups @ asset.model.flesh[bone].T).min(axis=1))
    return np.min(lows, axis=0) if lows else None


@functools.cache
def _own(source, clip):
    seconds = min(rig(source).clips[rig(source).clip_index(clip)].duration, 4)
    return seconds, *played(rig(source), seconds, clip=clip)


def compare(source, clip, target):
    seconds, first, given = _own(source, clip)
    second, got = played(rig(target), seconds, clip=clip, clip_from=rig(source))
    shared = first.roles.keys() & second.roles.keys()
    angles = []
    for roles in (pair for limb in LIMBS for pair in itertools.pairwise(limb) if shared.issuperset(pair)):
        a, b = (
            np.diff(poses[:, [actor.roles[role] for role in roles], :3], axis=1)[:, 0]
            for actor, poses in ((first, given), (second, got))
        )
        angles.append(np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=1), (a * b).sum(axis=1))))
    slide = off_floor = 0.0
    lows = {}
    for side in (side for side in SIDES if f"{side}_foot" in shared):
        heights = sole_heights(first, given, side)
        below = first.asset.tree.subtree(first.roles[f"{side}_foot"])
        lows[side] = given[:, below, 1].min(axis=1) if heights is None else heights
    floor = np.percentile(np.min(list(lows.values()), axis=0), 10) if lows else 0.0
    for side, heights in lows.items():
        theirs, ours = given[:, first.roles[f"{side}_foot"], :3], got[:, second.roles[f"{side}_foot"], :3]
        soles = sole_heights(second, got, side)
        is_still = np.linalg.norm(np.gradient(theirs, axis=0), axis=1) * 60 < _PLANTED_SPEED
        planted = is_still & (heights < floor + _PLANTED_HEIGHT) & (heights < 0.2)
        for run in np.split(np.arange(len(planted)), np.flatnonzero(np.diff(planted)) + 1):
            if planted[run[0]]:
                moved = [np.linalg.norm(each[run, ::2] - each[run[0], ::2], axis=1).max() for each in (theirs, ours)]
                slide = max(slide, moved[1] - moved[0])
                off_floor = max(off_floor, 0.0 if soles is None else np.abs(soles[run]).max())
    return Comparison(float(np.mean(angles)) if angles else 0.0, slide, off_floor)
