"""How tall a figure stands, in its asset's units."""

import numpy as np

from poseblend.scene.anatomy.humanoid import Humanoid
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.anatomy.roles import LEG, SIDES
from poseblend.scene.assets.asset import axis_vector
from poseblend.scene.kernel import Array

_SAME_HEIGHT = 0.02  # As a share. The bounds of the rest mesh are exact, and flesh is a sample of its vertices.
_COVERS = 0.6  # A mesh that is lower than this share of its bones' height is a prop, and no body.
_FOLDED = 0.88  # Legs that reach down by less than this share of their length are measured as if straightened.
_UPRIGHT = 0.55  # The cosine between the trunk and the up axis, under which a figure lies.
_ANKLE = 0.07  # Its height, in lengths of the leg.
_SKULL = 0.12  # A head that has no top, in heights up to it.


def height_of(skeleton: PosedSkeleton, humanoid: Humanoid | None, hips: int | None) -> float:
    """Scenery that shares the file does not count, nor what a humanoid holds."""
    asset, tree = skeleton.asset, skeleton.tree
    up, bounds = axis_vector(asset.up_axis), asset.model.rest_bounds
    whole = None if bounds is None else float(np.ptp(bounds @ up))
    if hips is None and whole is not None:
        return whole
    nodes = set(asset.skeleton.shown if hips is None else tree.subtree(hips))
    if humanoid is None:
        bones = sorted(nodes & skeleton.bones)
        ends = [skeleton.tips[bone] for bone in bones if bone in skeleton.tips]
        measured = (
            _extent(_vertices(skeleton, nodes), up) or whole or _extent(np.array([*skeleton.rest[bones], *ends]), up)
        )
        measured = measured or max(skeleton.reach.values(), default=0.0)
    else:
        measured = _on_mesh(skeleton, humanoid, nodes, up) or _on_bones(skeleton, humanoid)
    is_rest = skeleton.local_rest is asset.skeleton.rest
    return whole if whole is not None and is_rest and abs(whole - measured) < _SAME_HEIGHT * whole else measured


def lies(skeleton: PosedSkeleton, humanoid: Humanoid) -> bool:
    """Whether even its standing pose is not along the up axis."""
    return bool(unit(humanoid.trunk(skeleton.rest[None])[0]) @ axis_vector(skeleton.asset.up_axis) < _UPRIGHT)


def _vertices(skeleton: PosedSkeleton, nodes: set[int]) -> Array:
    flesh = skeleton.asset.model.flesh
    return np.concatenate([np.zeros((0, 3)), *(skeleton.in_rest(node, flesh[node]) for node in nodes & flesh.keys())])


def _extent(points: Array, direction: Array) -> float:
    return float(np.ptp(points @ direction)) if len(points) else 0.0


def _on_mesh(skeleton: PosedSkeleton, humanoid: Humanoid, nodes: set[int], up: Array) -> float:
    """0 if it has no mesh to speak of."""
    rest, roles, tree = skeleton.rest[None], humanoid.roles, skeleton.tree
    up = unit(humanoid.trunk(rest)[0]) if lies(skeleton, humanoid) else up
    points = _vertices(skeleton, nodes.difference(*(tree.subtree(roles[f"{side}_upper_arm"]) for side in SIDES)))
    joints = skeleton.rest[[bone for role, bone in roles.items() if not role.endswith(("arm", "hand"))]]
    if _extent(points, up) < _COVERS * _extent(joints, up) or not len(points):
        return 0.0
    hip_line, leg = humanoid.both(rest, LEG[0])[0], humanoid.length(rest, *(f"left_{part}" for part in LEG))
    if humanoid.has("foot") and ((hip_line - humanoid.pair(rest, "foot")[0]) @ up).max() < _FOLDED * leg:
        ankle, foot = skeleton.rest[roles["left_foot"]], _vertices(skeleton, set(tree.subtree(roles["left_foot"])))
        sole = ((ankle - foot) @ up).max() if len(foot) else _ANKLE * leg
        return float(((points - hip_line) @ up).max() + leg + max(sole, 0.0))
    return _extent(points, up)


def _on_bones(skeleton: PosedSkeleton, humanoid: Humanoid) -> float:
    """Added up from lengths, because neither the rest pose nor any frame need be standing."""
    roles, frames = humanoid.roles, np.concatenate([skeleton.frames, skeleton.rest[None]])

    def longest(first: Array, second: Array) -> float:
        return float(np.percentile(np.linalg.norm(first - second, axis=-1), 90))

    bones = [roles[f"left_{part}"] for part in LEG if f"left_{part}" in roles]
    leg = sum(map(skeleton.gap, bones, bones[1:])) + (0.0 if "left_foot" in roles else skeleton.reach[bones[-1]])
    hip_line = humanoid.both(frames, "upper_leg")
    shoulders = longest(humanoid.both(frames, "upper_arm"), hip_line)
    if "head" not in roles:
        return (1.01 + _ANKLE) * leg + 1.6 * shoulders
    trunk, skull = longest(frames[:, roles["head"]], hip_line), _skull(skeleton, humanoid)
    top = trunk + (skull if skull > 0.02 * leg else _SKULL * (leg + trunk))
    return (1.0 + _ANKLE) * leg + max(top, 1.2 * shoulders)


def _skull(skeleton: PosedSkeleton, humanoid: Humanoid) -> float:
    """From the head's joint to the furthest point over it. A marker's own end is past the top."""
    head, names = humanoid.roles["head"], names_of(skeleton.asset)
    bones = skeleton.below(head)
    tips = [skeleton.tips[bone] for bone in bones if bone in skeleton.tips and (bone == head or not names[bone].is_end)]
    ways = np.array([*skeleton.rest[bones], *tips]) - skeleton.rest[head]
    if head not in skeleton.tips:
        ways = ways * (unit(ways) @ unit(humanoid.trunk(skeleton.rest[None])[0]) > _UPRIGHT)[:, None]
    return float(np.linalg.norm(ways, axis=1).max())
