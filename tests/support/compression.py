"""Changed copies of a .glb. Compressed ones are made with the libraries' encoders."""

import DracoPy
import meshopt
import numpy as np

from tests.support.files import Gltf
from tests.support.judges import Glb

DRACO = "KHR_draco_mesh_compression"
_DTYPES = {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def opened(data):
    glb, file = Glb(data), Gltf([])
    file.document, file.binary = glb.json, glb.binary
    return file


def values_of(file, index):
    accessor = file.document["accessors"][index]
    view, dtype = file.document["bufferViews"][accessor["bufferView"]], np.dtype(_DTYPES[accessor["componentType"]])
    start, width = view.get("byteOffset", 0) + accessor.get("byteOffset", 0), _WIDTHS[accessor["type"]]
    strides = view.get("byteStride", width * dtype.itemsize), dtype.itemsize
    return np.ndarray((accessor["count"], width), dtype, file.binary, start, strides).copy()


def require(file, extension):
    for listing in ("extensionsUsed", "extensionsRequired"):
        file.document.setdefault(listing, []).append(extension)
    return file


def with_draco(data):
    """Its vertices are quantised to 16 bits, and come out in another order."""
    file, packed = opened(data), set()
    for primitive in (each for mesh in file.document["meshes"] for each in mesh["primitives"]):
        others = {name: values_of(file, index) for name, index in primitive["attributes"].items()}
        points, ids = others.pop("POSITION"), {name: 10 + place for place, name in enumerate(others)}
        faces = values_of(file, primitive["indices"]).reshape(-1, 3)
        stream = DracoPy.encode(points, faces, 16, 7, generic_attributes={ids[name]: others[name] for name in ids})
        decoded = DracoPy.decode(stream)
        (ids["POSITION"],) = {each["unique_id"] for each in decoded.attributes} - set(ids.values())
        primitive["extensions"] = {DRACO: {"bufferView": file.view(stream), "attributes": ids}}
        packed |= {*primitive["attributes"].values(), primitive["indices"]}
    for index in packed:
        del file.document["accessors"][index]["bufferView"]
        file.document["accessors"][index].pop("byteOffset", None)
    return require(file, DRACO)


def with_meshopt(data, extension="EXT_meshopt_compression"):
    """Every accessor, the clips' too. Rotations get the quaternion filter, and other floats the exponential one."""
    file, size = opened(data), 0
    document = file.document
    indices = {each["indices"] for mesh in document.get("meshes", ()) for each in mesh["primitives"]}
    rotations = {
        animation["samplers"][channel["sampler"]]["output"]
        for animation in document.get("animations", ())
        for channel in animation["channels"]
        if channel["target"]["path"] == "rotation"
    }
    for index, accessor in enumerate(document["accessors"]):
        rows, mode, kind = values_of(file, index), "TRIANGLES" if index in indices else "ATTRIBUTES", "NONE"
        if index in rotations:
            rows, kind = meshopt.encode_filter_quat(rows, 8, 16), "QUATERNION"
            accessor |= {"componentType": 5122, "normalized": True}
        elif accessor["type"] == "VEC3":
            rows, kind = meshopt.encode_filter_exp(rows, 22, "Separate"), "EXPONENTIAL"
        stream = meshopt.encode_gltf_buffer(rows.ravel() if index in indices else rows, mode, int("KHR" in extension))
        view = document["bufferViews"][file.view(stream)]
        packed = view | {"byteStride": rows[0].nbytes, "count": len(rows), "mode": mode, "filter": kind}
        view |= {"buffer": 1, "byteOffset": size, "byteLength": rows.nbytes, "extensions": {extension: packed}}
        accessor |= {"bufferView": len(document["bufferViews"]) - 1, "byteOffset": 0}
        size += rows.nbytes + -rows.nbytes % 4
    file.more_buffers = [{"byteLength": size, "extensions": {extension: {"fallback": True}}}]
    return require(file, extension)


def with_second_scene(data):
    """It is not displayed, and has the first mesh at ten times its size."""
    file = opened(data)
    file.document["nodes"].append({"mesh": 0, "scale": [10] * 3})
    file.document["scenes"].append({"nodes": [len(file.document["nodes"]) - 1]})
    return file
