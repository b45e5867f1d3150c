"""Small glTF and BVH files, made from scratch."""

import base64
import json
import struct

import numpy as np

_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self, nodes):
        self.document = {"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": []}
        self.binary, self.more_buffers = b"", []

    def view(self, data, **fields):
        self.document["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        )
        self.binary += data + b"\0" * (-len(data) % 4)
        return len(self.document["bufferViews"]) - 1

    def accessor(self, values, dtype="float32", **fields):
        values = np.array(values, dtype).reshape(len(values), -1)
        described = {"componentType": _COMPONENTS[dtype], "count": len(values), "type": _TYPES[values.shape[1]]}
        self.document["accessors"].append({"bufferView": self.view(values.tobytes()), **described, **fields})
        return len(self.document["accessors"]) - 1

    def clip(self, name, *channels):
        """Each channel is a node, a path, times, then values or an accessor."""
        samplers = [
            {"input": self.accessor(times), "output": values if isinstance(values, int) else self.accessor(values)}
            for _, _, times, values in channels
        ]
        targets = [
            {"sampler": index, "target": {"node": each[0], "path": each[1]}} for index, each in enumerate(channels)
        ]
        self.document.setdefault("animations", []).append({"name": name, "samplers": samplers, "channels": targets})
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        buffers = [{"uri": uri, "byteLength": len(self.binary)}, *self.more_buffers]
        return json.dumps({**self.document, "buffers": buffers}).encode()

    def glb(self):
        buffers = {"buffers": [{"byteLength": len(self.binary)}, *self.more_buffers]} if self.binary else {}
        text = json.dumps({**self.document, **buffers}).encode()
        text += b" " * (-len(text) % 4)
        body = (
            struct.pack("<I4s", len(text), b"JSON")
            + text
            + struct.pack("<I4s", len(self.binary), b"BIN\0")
            + self.binary
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def slider():
    """One node that slides 2 m along X in 1 s."""
    return Gltf([{"name": "box"}]).clip("slide", (0, "translation", [0, 1], [[0, 0, 0], [2, 0, 0]]))


def human_bones(arms="t"):
    """Name, parent and offset of each bone of a plain humanoid that faces +Z, in metres."""
    bones = [
        ("pelvis", None, (0, 0.95, 0)),
        ("back", "pelvis", (0, 0.12, 0)),
        ("ribs", "back", (0, 0.18, 0)),
        ("neck", "ribs", (0, 0.24, 0)),
        ("skull", "neck", (0, 0.08, 0)),
        ("crown", "skull", (0, 0.18, 0)),
    ]
    for side, x in (("l", 1), ("r", -1)):
        out = np.array({"t": (x, 0, 0), "a": (0.6 * x, -0.8, 0), "down": (0.1 * x, -0.995, 0)}[arms])
        bones += [
            (f"collar_{side}", "ribs", (0.03 * x, 0.19, 0)),
            (f"arm_{side}", f"collar_{side}", (0.16 * x, 0, 0)),
            (f"forearm_{side}", f"arm_{side}", 0.29 * out),
            (f"palm_{side}", f"forearm_{side}", 0.26 * out),
            (f"fingers_{side}", f"palm_{side}", 0.16 * out),
            (f"thigh_{side}", "pelvis", (0.09 * x, -0.05, 0)),
            (f"shin_{side}", f"thigh_{side}", (0, -0.42, 0)),
            (f"ankle_{side}", f"shin_{side}", (0, -0.41, 0)),
            (f"toes_{side}", f"ankle_{side}", (0, -0.07, 0.17)),
        ]
    return bones


def skinned(bones, frame=None, mesh_space=None):
    """A small box around each joint, bound to it. `frame` is the armature's matrix, and `mesh_space` places the
    vertices; whatever they are, the figure stands in the world as `bones` say."""
    frame, mesh_space = (np.eye(4) if each is None else np.asarray(each) for each in (frame, mesh_space))
    file, names = skeleton(bones), [bone[0] for bone in bones]
    nodes, world = file.document["nodes"], np.tile(np.eye(4), (len(bones), 1, 1))
    for index, (_, parent, offset) in enumerate(bones):
        world[index, :3, 3] = np.add(offset, world[names.index(parent), :3, 3] if parent else 0)
    del nodes[0]["translation"], nodes[-1]["scale"]
    nodes[-1]["matrix"] = frame.T.ravel().tolist()
    nodes[0]["matrix"] = (np.linalg.inv(frame) @ world[0]).T.ravel().tolist()
    corners = 0.04 * np.array([(x, y, z) for x in (-1, 1) for y in (0, 1) for z in (-1, 1)])
    sizes = np.array([2 if name == "skull" else 1 for name in names])[:, None, None]
    points = (world[:, None, :3, 3] + sizes * corners).reshape(-1, 3)
    points = (points - mesh_space[:3, 3]) @ np.linalg.inv(mesh_space[:3, :3]).T
    faces = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3]
    points, owners = points.astype("f4"), np.arange(len(bones)).repeat(8)
    attributes = {
        "POSITION": file.accessor(points, min=points.min(axis=0).tolist(), max=points.max(axis=0).tolist()),
        "JOINTS_0": file.accessor(np.outer(owners, (1, 0, 0, 0)), "uint8"),
        "WEIGHTS_0": file.accessor(np.tile((1, 0, 0, 0), (len(points), 1))),
    }
    indices = file.accessor(np.add.outer(8 * np.arange(len(bones)), faces).ravel(), "uint16")
    file.document["meshes"] = [{"primitives": [{"attributes": attributes, "indices": indices}]}]
    binds = np.linalg.inv(world) @ mesh_space
    file.document["skins"][0]["inverseBindMatrices"] = file.accessor(binds.transpose(0, 2, 1))
    nodes.append({"name": "body", "mesh": 0, "skin": 0})
    file.document["scenes"] = [{"nodes": [len(bones), len(bones) + 1]}]
    return file


def skeleton(bones, unit=1.0):
    """A skinned glTF with no mesh. The bones are given in `unit` metres, under a last node of that scale."""
    names = [bone[0] for bone in bones]
    nodes = [
        {
            "name": name,
            "translation": (np.array(offset) / unit).tolist(),
            "children": [i for i, each in enumerate(bones) if each[1] == name],
        }
        for name, _, offset in bones
    ]
    file = Gltf([*nodes, {"name": "armature", "scale": [unit] * 3, "children": [0]}])
    file.document["skins"] = [{"joints": list(range(len(names)))}]
    return file


BVH = """HIERARCHY
ROOT Hip Bone
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Upper Spine
  {
    OFFSET 0 10 0
    CHANNELS 2 Yrotation Xrotation
    JOINT Tip
    {
      OFFSET 1 5 2
      CHANNELS 0
      End Site
      {
        OFFSET 0 3 0
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
1 2 3 10 20 30 40 50
2 2 3 15.5 25 35 45 55
"""
