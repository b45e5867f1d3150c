"""A random humanoid as a .glb: in some rest pose, facing and unit, with its nodes in any order and any bone axes."""

from dataclasses import dataclass
from typing import Any

import DracoPy
import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.humanoids.body import Body, Bone
from benchmarks.humanoids.conventions import TOOLS, plain_words
from poseblend.scene.assets.gltf.file import GltfFile

Pose = dict[str, tuple[float, float, float]]  # Turns in degrees about the world's axes, for the left side.
_POSES: dict[str, Pose] = {
    "T": {},
    "A": {"upper_arm": (0, 0, -45), "lower_arm": (0, -15, 0), "upper_leg": (0, 0, 5)},
    "arms down": {"upper_arm": (0, 0, -78)},
    "ready": {"upper_arm": (0, 0, -50), "lower_arm": (0, -70, 0), "upper_leg": (-25, 0, 8), "lower_leg": (45, 0, 0)},
    "mid-jump": {"upper_arm": (0, 0, 20), "upper_leg": (-60, 0, 0), "lower_leg": (120, 0, 0)},
}
_STRIDE: Pose = {"upper_leg": (-25, 0, 0), "lower_leg": (40, 0, 0), "upper_arm": (0, 0, -70), "lower_arm": (0, -30, 0)}
_AROUND = 6
_DRACO = "KHR_draco_mesh_compression"


@dataclass(frozen=True)
class Sample:
    data: bytes
    roles: dict[str, list[int]]  # The nodes that are right for each.
    height: float
    heading: float
    has_mesh: bool
    description: str


def humanoid(seed: int, is_named: bool = True) -> Sample:
    random = np.random.default_rng(seed)
    tool = str(random.choice([*TOOLS, *["plain"] * 5]))
    convention = TOOLS.get(tool) or plain_words(random)
    body, (prefix, suffix) = Body(random, convention), convention.affixes
    has_mesh, has_clip, is_packed = random.random(3) < (0.75, 0.5, 0.25)
    pose = str(random.choice(list(_POSES)[: None if has_mesh else -1]))
    height, unit = float(np.exp(random.uniform(np.log(0.6), np.log(8)))), float(random.choice([1, 0.01]))
    heading = float(random.choice([0, 0, np.pi, np.pi / 2, random.uniform(-3, 3)]))
    rig = _Rig(body, random, height / unit)

    nodes: list[dict[str, Any]] = [{} for _ in body.bones]
    for bone, node, place, turn in zip(body.bones, rig.nodes, *rig.local(_POSES[pose]), strict=True):
        nodes[node] = {"translation": place.tolist(), "rotation": turn.tolist(), "children": rig.children(bone)}
        nodes[node] |= {"name": f"{prefix}{bone.name}{suffix}".strip()} if is_named else {}
    turn = Rotation.from_rotvec((0, heading, 0))
    nodes.append({"rotation": turn.as_quat().tolist(), "scale": [unit] * 3, "children": rig.children(None)})
    file = GltfFile()
    file.raw["nodes"] = nodes
    binds = np.tile(np.eye(4), (len(body.bones), 1, 1))
    binds[:, :3, :3], binds[:, :3, 3] = rig.axes.as_matrix(), rig.places
    inverses = np.linalg.inv(binds).transpose(0, 2, 1).reshape(-1, 16)
    skin = file.add("skins", {"joints": rig.nodes, "inverseBindMatrices": file.add_accessor(inverses)})
    armature = len(nodes) - 1
    if has_mesh:
        mesh = _add_mesh(file, body, rig.scale, is_packed)
        nodes[armature]["children"].append(file.add("nodes", {"mesh": mesh, "skin": skin}))
    if has_clip:
        _add_walk(file, rig)
    file.set_scene([armature])
    roles = {role: [rig.nodes[body.bones.index(bone)] for bone in bones] for role, bones in body.roles.items()}
    description = f"{tool}, {pose}{', mesh' * int(has_mesh)}{', Draco' * int(has_mesh and is_packed)}"
    return Sample(file.to_glb(), roles, height, heading, bool(has_mesh), description + ", clip" * int(has_clip))


class _Rig:
    def __init__(self, body: Body, random: np.random.Generator, scale: float) -> None:
        self._bones, self.scale = body.bones, scale
        self._index = {bone: index for index, bone in enumerate(body.bones)} | {None: -1}
        self._roles = {bones[0]: role for role, bones in body.roles.items()}
        self.places = np.array([bone.place for bone in body.bones]) * scale
        self.nodes: list[int] = random.permutation(len(body.bones)).tolist()
        self.axes = Rotation.from_quat(random.normal(size=(len(body.bones), 4)))

    def children(self, parent: Bone | None) -> list[int]:
        return sorted(node for bone, node in zip(self._bones, self.nodes, strict=True) if bone.parent is parent)

    def local(self, pose: Pose, left_share: float = 1.0, right_share: float = 1.0) -> tuple[Any, Any]:
        """Each bone's translation and rotation."""
        places, turns = np.vstack([self.places, np.zeros(3)]), np.tile(np.eye(3), (len(self._bones) + 1, 1, 1))
        for index, bone in enumerate(self._bones):
            side, _, part = self._roles.get(bone, "").partition("_")
            above = self._index[bone.follows or bone.parent]
            turns[index] = turns[above]
            if part in pose:
                shares = left_share if side == "left" else right_share * np.array([1, -1, -1])
                turns[index] = turns[above] @ Rotation.from_rotvec(np.radians(pose[part]) * shares).as_matrix()
            if above >= 0:
                places[index] = places[above] + turns[above] @ (self.places[index] - self.places[above])
        turns[:-1] = turns[:-1] @ self.axes.as_matrix()
        parents = [self._index[bone.parent] for bone in self._bones]
        undone = turns[parents].transpose(0, 2, 1)
        offsets = np.einsum("nij,nj->ni", undone, places[:-1] - places[parents])
        return offsets, Rotation.from_matrix(undone @ turns[:-1]).as_quat()


def _add_mesh(file: GltfFile, body: Body, scale: float, is_packed: bool) -> int:
    """A tube around each bone that has skin, cut off at the floor and at the top of the head."""
    points, joints, faces = [], [], []
    angles, ring = np.arange(_AROUND) * 2 * np.pi / _AROUND, np.arange(_AROUND)
    for index, bone in enumerate(body.bones):
        if bone.tip is not None:
            across = np.linalg.svd((bone.tip - bone.place)[None])[2][1:]
            circle = bone.radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ across
            first, after = len(joints) + ring, len(joints) + (ring + 1) % _AROUND
            faces += [
                np.column_stack([first, after, first + _AROUND]),
                np.column_stack([after, after + _AROUND, first + _AROUND]),
            ]
            points += [bone.place + circle, bone.tip + circle]
            joints += [(index, 0, 0, 0)] * 2 * _AROUND
    vertices = np.concatenate(points)
    vertices[:, 1] = np.where(vertices[:, 1] < 0.02, 0, np.minimum(vertices[:, 1], 1))
    values = {
        "POSITION": (vertices * scale).astype("<f4"),
        "JOINTS_0": np.array(joints, "<u2"),
        "WEIGHTS_0": np.tile(np.array([1, 0, 0, 0], "<f4"), (len(joints), 1)),
    }
    triangles = np.concatenate(faces).astype("<u4")
    attributes = {name: file.add_accessor(each, dtype=each.dtype.str) for name, each in values.items()}
    indices = file.add_accessor(triangles.reshape(-1, 1), dtype="<u4")
    primitive: dict[str, Any] = {"attributes": attributes, "indices": indices}
    if is_packed:
        ids = {"JOINTS_0": 10, "WEIGHTS_0": 11}
        others = {number: values[name] for name, number in ids.items()}
        stream = DracoPy.encode(values["POSITION"], triangles, 14, generic_attributes=others)
        decoded = DracoPy.decode(stream)
        (ids["POSITION"],) = {each["unique_id"] for each in decoded.attributes} - set(others)
        primitive["extensions"] = {_DRACO: {"bufferView": file.add_view(stream), "attributes": ids}}
        for accessor in (*attributes.values(), indices):
            del file.raw["accessors"][accessor]["bufferView"]
            file.raw["accessors"][accessor]["count"] = (
                decoded.faces.size if accessor == indices else len(decoded.points)
            )
        file.raw["extensionsUsed"] = file.raw["extensionsRequired"] = [_DRACO]
    return file.add("meshes", {"primitives": [primitive]})


def _add_walk(file: GltfFile, rig: _Rig) -> None:
    keys = [rig.local(_STRIDE, share, 1 - share) for share in (0.0, 1.0, 0.0)]
    times, samplers, channels = file.add_accessor(np.array([[0.0], [0.6], [1.2]]), bounded=True), [], []
    for index, node in enumerate(rig.nodes):
        for kind, path in enumerate(("translation", "rotation")):
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": times, "output": file.add_accessor(np.array([key[kind][index] for key in keys]))})
    file.add("animations", {"name": "walk", "samplers": samplers, "channels": channels})
