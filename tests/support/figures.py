"""glTF characters made from the layouts in `skeletons.py`, in any pose, facing and naming."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import load_asset
from tests.support.files import Gltf
from tests.support.skeletons import CREATURES, HUMANOIDS

_RADII = {"hips": 0.075, "spine": 0.07, "chest": 0.08, "head": 0.055, "upper_leg": 0.04, "lower_leg": 0.03}
# Turns in degrees about the world's axes, for the left side.
POSES = {
    "own": {},
    "lowered": {"upper_arm": (0, 0, -35)},
    "bent": {"upper_leg": (-30, 0, 8), "lower_leg": (55, 0, 0), "foot": (-25, 0, 0), "lower_arm": (0, -70, 0)},
    "seated": {"upper_leg": (-85, 0, 0), "lower_leg": (85, 0, 0), "upper_arm": (0, 0, -30)},
}
_STRIDE = {"upper_leg": (-25, 0, 0), "lower_leg": (40, 0, 0), "lower_arm": (0, -30, 0)}


@dataclass
class Bone:
    name: str
    parent: int
    place: np.ndarray
    role: str
    fleshed: bool


def parse(layout):
    bones = {}
    for line in filter(None, layout.splitlines()):
        for side, sign in (("Left", 1), ("Right", -1)):
            parent, *links = (link.split() for link in line.split(">"))
            parent = parent[0].replace("*", side)
            for label, *place in links:
                name, _, role = label.lstrip("!").replace("*", side).partition(":")
                place = np.array(place, float) * (sign if "*" in label else 1, 1, 1)
                role = f"{side.lower()}_{role}" if role and "*" in label else role
                name, _, count = name.partition("#")
                steps = np.linspace(bones[parent].place, place, int(count) + 1)[1:] if count else [place]
                for step, at in enumerate(steps, 1):
                    own = f"{name}{step}" if count else name
                    index = list(bones).index(parent) if parent in bones else -1
                    bones.setdefault(own, Bone(own, index, at, role, label[0] != "!"))
                    parent = own
    return list(bones.values())


def _posed(bones, pose, share=lambda role: 1):
    """Each bone's place and its turn from the layout, in the world."""
    places, turns = [], []
    for bone in bones:
        side, _, part = bone.role.partition("_")
        own = np.multiply(pose.get(part, (0, 0, 0)), (1, -1, -1) if side == "right" else 1) * share(bone.role)
        above = turns[bone.parent] if bone.parent >= 0 else Rotation.identity()
        turns.append(above * Rotation.from_rotvec(own, degrees=True) if own.any() else above)
        offset = bone.place - bones[bone.parent].place
        places.append(places[bone.parent] + above.apply(offset) if bone.parent >= 0 else bone.place)
    return np.array(places), Rotation.concatenate(turns)


def _flesh(bones, index, size):
    """Rings of points from a bone to its first child, or a little way on."""
    bone = bones[index]
    part = bone.role.removeprefix("left_").removeprefix("right_")
    children = [each for each in bones if each.parent == index]
    way = next((each for each in children if each.role), children[0] if children else bone).place - bone.place
    if part == "head" and not (children and not children[0].fleshed):
        way = np.array([0, 0.11 * size, 0])
    elif not way.any():
        way = bone.place - bones[bone.parent].place
        way = way * 0.03 * size / np.linalg.norm(way) if way.any() else np.array([0, 0.03 * size, 0])
    length = np.linalg.norm(way)
    on_trunk = bone.place[0] == 0 and bone.parent >= 0 and bones[bone.parent].role in ("hips", "spine")
    radius = _RADII.get("spine" if on_trunk and not part else part, min(0.025, 0.3 * length / size)) * size
    radius = max(radius, 0.4 * length) if part == "head" else radius
    turn, around = Rotation.align_vectors([way], [(0, 1, 0)])[0], np.arange(6) * np.pi / 3
    rings = [(radius * np.cos(a), t * length, radius * np.sin(a)) for t in (0, 0.5, 1) for a in around]
    return np.maximum(bone.place + turn.apply(rings), (-np.inf, 0, -np.inf))


def figure(kind, pose="own", facing=0, names="own", mesh=True, walk=False, seed=0):
    """Gives the asset, and the node that should have each role. The seed sets nodes' order and bones' own axes."""
    bones, rng = parse((HUMANOIDS | CREATURES)[kind]), np.random.default_rng(seed)
    count, parents = len(bones), np.array([bone.parent for bone in bones])
    axes, node_of = Rotation.random(count, random_state=seed), rng.permutation(count).tolist()
    heading = Rotation.from_euler("y", facing, degrees=True)

    def local(places, turns):
        """In centimetres, under a node that scales them."""
        worlds = turns * axes
        outer = Rotation.concatenate([worlds, Rotation.identity()])[parents].inv()
        return outer.apply(places - np.vstack([places, np.zeros(3)])[parents]) * 100, (outer * worlds).as_quat()

    labels = [bone.name for bone in bones]
    if names != "own":
        labels = [None] * count if names == "none" else rng.permutation(labels).tolist()
    nodes = [{}] * count
    for index, (translation, rotation) in enumerate(zip(*local(*_posed(bones, POSES[pose])), strict=True)):
        children = sorted(node_of[child] for child in np.flatnonzero(parents == index))
        pose_fields = {"translation": translation.tolist(), "rotation": rotation.tolist()}
        nodes[node_of[index]] = {"name": labels[index], "children": children, **pose_fields}
    file = Gltf([*nodes, {"scale": [0.01] * 3, "rotation": heading.as_quat().tolist(), "children": [node_of[0]]}])

    binds = np.tile(np.eye(4), (count, 1, 1))
    binds[:, :3, :3], binds[:, :3, 3] = axes.as_matrix() * 0.01, [bone.place for bone in bones]
    inverses = file.accessor(np.linalg.inv(binds).transpose(0, 2, 1))
    file.document["skins"] = [{"joints": node_of, "inverseBindMatrices": inverses}]
    if mesh:
        size = np.ptp([bone.place for bone in bones], axis=0)[1] or 1
        fleshed = [index for index, bone in enumerate(bones) if bone.fleshed]
        joints = np.repeat(fleshed, 18)[:, None] * (1, 0, 0, 0)
        attributes = {
            "POSITION": file.accessor(np.concatenate([_flesh(bones, index, size) for index in fleshed])),
            "JOINTS_0": file.accessor(joints, "uint16"),
            "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * len(joints)),
        }
        file.document["meshes"] = [{"primitives": [{"attributes": attributes}]}]
        file.document["nodes"].append({"mesh": 0, "skin": 0})
    if walk:
        shares = [lambda role, t=t: t if role.startswith("left") else 1 - t for t in (0, 1, 0)]
        keys = np.array([local(*_posed(bones, _STRIDE, share))[1] for share in shares])
        moved = [index for index, bone in enumerate(bones) if bone.role]
        file.clip("walk", *((node_of[index], "rotation", [0, 0.6, 1.2], keys[:, index]) for index in moved))
    return load_asset(file.glb()), {bone.role: node_of[index] for index, bone in enumerate(bones) if bone.role}
