"""A humanoid's motion as a VRM animation, which plays on any VRM avatar.

Its skeleton is the actor's own, in metres, in a T-pose that faces +Z, with no rotation at rest.
"""

import numpy as np

from poseblend.baking.footage import Performance
from poseblend.baking.options import TakeOptions
from poseblend.baking.pose_arrays import blocks
from poseblend.baking.timeline import Timeline
from poseblend.baking.writers.gltf.animation import Animation
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import ROLES
from poseblend.scene.animation.sampling import ROTATION_PATH, TRANSLATION_PATH
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.gltf.file import GltfFile, pose_fields
from poseblend.scene.assets.tree import Tree
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, REST_VALUES, ROTATION
from poseblend.scene.retargeting.vrm_pose import VrmPose

_EXTENSION = "VRMC_vrm_animation"
_REACH = 0.1  # Metres: what a bone's turns are judged at, when keys are dropped.


def check_vrma(asset: Asset) -> None:
    figure = figure_of(asset.upright)
    if not figure.humanoid:
        missing = ", ".join(role for role in ROLES if role not in figure.roles)
        raise Invalid("not_a_humanoid", f"A .vrma holds a humanoid, and this skeleton has no {missing}. Write a .glb.")


def vrma_file(actor: Performance, timeline: Timeline, options: TakeOptions) -> GltfFile:
    check_vrma(actor.asset)
    pose = VrmPose(actor.asset.upright)
    rest = np.tile(REST_VALUES, (len(pose.names), 1))
    rest[:, POSITION] = pose.offsets * actor.scale
    rotations, hips = np.empty((len(actor.local), len(rest), 4)), np.empty((len(actor.local), 3))
    for block in blocks(len(hips)):
        rotations[block], hips[block] = pose.of(actor.from_its_start(block))

    def poses_of(node: int) -> Array:
        poses = np.tile(rest[node], (len(hips), 1))
        poses[:, ROTATION] = rotations[:, node]
        if node == 0:
            poses[:, POSITION] = hips * actor.scale
        return timeline.poses(poses)

    file, tree = GltfFile(), Tree(pose.parents)
    for name, own, children in zip(pose.names, rest, tree.children, strict=True):
        file.add("nodes", {"name": name, **pose_fields(own), **({"children": children} if children else {})})
    file.set_scene([0])
    bones = {name: {"node": node} for node, name in enumerate(pose.names)}
    file.raw["extensionsUsed"] = [_EXTENSION]
    file.raw["extensions"] = {_EXTENSION: {"specVersion": "1.0", "humanoid": {"humanBones": bones}}}
    animation, nodes = Animation(file, timeline.times, options.tolerance), range(len(pose.names))
    keyed = {(0, TRANSLATION_PATH), *((node, ROTATION_PATH) for node in nodes)}
    animation.add_tree(nodes, tree, rest, map(poses_of, nodes), np.full(len(rest), _REACH), always=keyed)
    animation.finish(options.name, 0, rest[0])
    return file
