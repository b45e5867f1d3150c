"""The joints of a BVH file and their motion: a BVH input's own, or made from any other rig."""

import re
from dataclasses import dataclass, replace

import numpy as np

from poseblend.baking.footage import Performance
from poseblend.baking.packed_poses import NodePoses
from poseblend.baking.pose_arrays import inverted, multiplied, rotated, world_poses
from poseblend.baking.timeline import Timeline
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.bvh.parser import Bvh, Joint, parse_bvh
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.assets.loading import open_source
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.limits import NO_LIMITS
from poseblend.scene.maths.poses import POSITION, REST_VALUES, ROTATION, SCALE

POSITIONS = ["xposition", "yposition", "zposition"]


@dataclass(frozen=True)
class Motion:
    joints: list[Joint]  # Each is followed by all that are below it.
    local: NodePoses | list[Array]  # Each joint's poses, in the frames of the recording.
    adds: bool = False  # Position channels add to the OFFSET, instead of replacing it.
    source_frame: Array | None = None  # The input's own numbers at the start, which the angles stay near.


@per_asset
def _source_of(asset: Asset) -> Bvh:
    return parse_bvh(str(open_source(asset.source, NO_LIMITS, asset.options.encoding)), NO_LIMITS)


def own_motion(actor: Performance, timeline: Timeline) -> Motion:
    asset, local = actor.asset, actor.in_own_space()
    source = _source_of(asset)
    # A fall moves the hips. If only a joint above them has position channels, that joint can move for them.
    for bone in asset.tree.lineage(figure_of(asset.upright).roles["hips"]):
        parent = source.joints[bone].parent
        if parent < 0 or asset.tree.children[parent] != [bone] or set(POSITIONS) <= set(source.joints[bone].channels):
            break
        own, above = local[bone], local[parent] = local[bone].copy(), local[parent].copy()
        slide = (own[:, POSITION] - source.joints[bone].offset) * above[:, SCALE]
        above[:, POSITION] += rotated(above[:, ROTATION], slide)
        own[:, POSITION] = source.joints[bone].offset
    first = round(timeline.nearest(actor.clip_times)[0] / (source.frame_time or 1.0))
    start = source.frames[min(first, len(source.frames) - 1)] if len(source.frames) else None
    return Motion(source.joints, local, asset.inferred["position_channels"] == "add", start)


def made_motion(actor: Performance) -> Motion:
    """BVH joints have no rest rotation and no scale, so zero angles stand for the rig's rest pose."""
    asset = actor.asset
    nodes, parents = _hierarchy(asset)

    def of_joints(local: Array) -> Array:
        poses = world_poses(asset.tree, local)
        return np.concatenate([poses, np.tile(REST_VALUES, (len(poses), 1, 1))], axis=1)[:, nodes]

    rest, world = of_joints(asset.skeleton.rest[None])[0], of_joints(np.stack(list(actor.in_own_space()), axis=1))
    world[..., ROTATION], world[..., SCALE] = multiplied(world[..., ROTATION], inverted(rest[:, ROTATION])), 1.0
    local, above = world.copy(), inverted(world[:, parents[1:], ROTATION])
    local[:, 1:, POSITION] = rotated(above, world[:, 1:, POSITION] - world[:, parents[1:], POSITION])
    local[:, 1:, ROTATION] = multiplied(above, world[:, 1:, ROTATION])

    figure, tree = figure_of(asset), Tree(parents)
    # Readers disagree on whether a position replaces the OFFSET or adds to it. With an OFFSET of zero, both are right.
    carriers = {-1, nodes[0], *asset.tree.lineage(figure.roles.get("hips", -1))}
    joints, names = [], _names(asset, nodes)
    for index, (node, parent) in enumerate(zip(nodes, parents, strict=True)):
        here, children = rest[index, POSITION], tree.children[index]
        tip = rest[children, POSITION].mean(axis=0) if children else figure.skeleton.tips.get(node, here)
        # With the bone's own axis in the middle, only a quarter turn of twist comes near gimbal lock.
        order = "yzx" if node in carriers else ("zxy", "zyx", "yzx")[np.abs(tip - here).argmax()]
        offset = np.zeros(3) if node in carriers else here - rest[parent, POSITION]
        channels = (POSITIONS if node in carriers else []) + [f"{axis}rotation" for axis in order]
        joint = Joint(names[index], parent, tuple(offset), channels)
        joints.append(joint if children else replace(joint, end_site=tuple(tip - here)))
    return Motion(joints, list(local.swapaxes(0, 1)))


def _hierarchy(asset: Asset) -> tuple[list[int], list[int]]:
    """The asset's node for each joint, and that joint's parent. A node of -1 is a root that joins several tops."""
    wanted = asset.skeleton.joints or set(asset.skeleton.shown)
    below: dict[int, list[int]] = {}
    for node in sorted(wanted):
        below.setdefault(next((each for each in list(asset.tree.lineage(node))[1:] if each in wanted), -1), []).append(
            node
        )
    nodes: list[int] = []
    parents, pending = [], [(below[-1][0] if len(below[-1]) == 1 else -1, -1)]
    while pending:
        node, parent = pending.pop()
        pending += [(child, len(nodes)) for child in reversed(below.get(node, []))]
        nodes.append(node)
        parents.append(parent)
    return nodes, parents


def _names(asset: Asset, nodes: list[int]) -> list[str]:
    """Each is one word, and no two are the same."""
    roles, names = {bone: role for role, bone in figure_of(asset.upright).roles.items()}, dict[str, None]()
    for node in nodes:
        name = "root" if node < 0 else asset.names[node] or roles.get(node) or f"node_{node}"
        name = re.sub(r"[\s{}\x00-\x1f]", "_", name)
        while name in names:
            name += f"_{max(node, 0)}"
        names[name] = None
    return list(names)
