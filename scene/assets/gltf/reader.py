"""From a glTF document to an asset."""

from dataclasses import replace
from itertools import chain

import numpy as np

from poseblend.scene.animation.sampling import CUBIC, LINEAR, ROTATION_PATH, SCALE_PATH, STEP
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.clip import Clip, Track
from poseblend.scene.assets.gltf import schema
from poseblend.scene.assets.gltf.bind_pose import read_bind_pose
from poseblend.scene.assets.gltf.document import Document, item, malformed
from poseblend.scene.assets.gltf.extensions import unknown_extensions
from poseblend.scene.assets.gltf.hierarchy import hidden_nodes, read_tree
from poseblend.scene.assets.gltf.primitives import Primitives
from poseblend.scene.assets.gltf.skinning import read_flesh, surfaces, weighted_nodes
from poseblend.scene.assets.gltf.vrm import humanoid_bones
from poseblend.scene.assets.gltf.vrm_springs import SPRING_BONE, read_springs
from poseblend.scene.assets.model import Model
from poseblend.scene.assets.options import AssetOptions
from poseblend.scene.assets.packages import inside_path
from poseblend.scene.assets.skeleton import Skeleton
from poseblend.scene.assets.tree import Tree
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import ROTATION, SCALE

PATHS = ("translation", "rotation", "scale")
_INTERPOLATIONS = {"STEP": STEP, "LINEAR": LINEAR, "CUBICSPLINE": CUBIC}


def read_gltf(document: Document, options: AssetOptions, limits: Limits) -> Asset:
    unknown = ", ".join(map(quoted, unknown_extensions(document.raw, options.ignore_extensions or ())[:8]))
    notice = f"The file requires {unknown}, which poseblend does not know."
    try:
        asset = _read(document, options, limits)
    except Invalid as error:
        if not unknown or error.code != "invalid_asset":
            raise
        raise Invalid("unsupported_extension", f"{notice} Export it without that. As it is: {error}") from None
    warning = f"{notice} It was read without that, so its shape or its clips may be wrong."
    return replace(asset, warnings=(warning, *asset.warnings)) if unknown else asset


def _read(document: Document, options: AssetOptions, limits: Limits) -> Asset:
    gltf = document.gltf
    options.check_format("glTF")
    if not gltf.nodes:
        raise Invalid("invalid_asset", "The glTF file has no nodes. Export it with its scene.")
    spare = {buffer.uri for buffer in gltf.buffers if buffer.extension(*schema.MESHOPT)}
    missing = [uri for uri in chain(*document.side_file_uris()) if document.resource(uri) is None and uri not in spare]
    for index in range(len(gltf.buffers)):
        if document.has_bytes(index):
            document.buffer(index)
    for joint in (joint for skin in gltf.skins for joint in skin.joints):
        item(gltf.nodes, joint, "node")
    limits.check("max_asset_keys", sum(_key_count(gltf, animation) for animation in gltf.animations))

    tree = read_tree(gltf)
    rest = np.array([_rest_pose(node, index) for index, node in enumerate(gltf.nodes)])
    rest[:, SCALE] = _even_scales(rest[:, SCALE])
    if not (np.abs(tree.matrices(rest)) < 1e30).all():
        raise malformed("its scales multiply to more than any scene can hold")
    named = humanoid_bones(gltf)
    hidden = hidden_nodes(gltf, tree, named.values(), options.scene)
    ignored = set(options.ignore_extensions or ())
    has_meshes = ignored.isdisjoint((schema.DRACO, *schema.MESHOPT))
    shown = list(surfaces(document, Primitives(document), hidden)) if has_meshes else []
    flesh, bounds = read_flesh(shown, tree.matrices(rest))
    springs, about_springs = ((), []) if SPRING_BONE in ignored else read_springs(gltf, tree, rest)
    skeleton = Skeleton(
        names=tuple(node.name and node.name.encode(errors="replace").decode() for node in gltf.nodes),
        tree=tree,
        rest=rest,
        bind=read_bind_pose(shown, tree, rest),
        joints=frozenset(joint for skin in gltf.skins for joint in skin.joints) - hidden | _between(tree, named),
        hidden=hidden,
        named_roles=named,
        springs=springs,
        up_axis=options.up_axis or "y",
    )
    return Asset(
        format="gltf",
        skeleton=skeleton,
        clips=tuple(
            _read_clip(document, animation, rest, schema.POINTER not in ignored) for animation in gltf.animations
        ),
        model=Model(flesh, bounds, has_document=True, weighted=weighted_nodes(shown)),
        warnings=(*document.warnings, *map(_about_missing, missing), *_about_hidden(gltf, hidden), *about_springs),
    )


def _about_hidden(gltf: schema.Gltf, hidden: frozenset[int]) -> list[str]:
    for kind, nodes in (
        ("skeleton", {joint for skin in gltf.skins for joint in skin.joints}),
        ("mesh", {index for index, node in enumerate(gltf.nodes) if node.mesh is not None}),
    ):
        if nodes and nodes <= hidden:
            return [f"Its only {kind} is outside the displayed scene, and does not count. To use it, give scene."]
    return []


def _about_missing(uri: str) -> str:
    why = "" if inside_path(uri) else " It is a URL or lies outside the model's folder: put it beside the model."
    return f"The side file {quoted(uri)} is missing.{why}"


def _between(tree: Tree, named: dict[str, int]) -> set[int]:
    """The named bones, and the nodes on the way from one to another, such as twist bones."""
    bones, inside = set(named.values()), set(named.values())
    for node in tree.order:
        if tree.parents[node] in inside:
            inside.add(node)
    for node in reversed(tree.order):
        if node in bones and tree.parents[node] in inside:
            bones.add(int(tree.parents[node]))
    return bones


def _rest_pose(node: schema.Node, index: int) -> Array:
    if node.matrix is not None:
        return decompose(np.reshape(node.matrix, (4, 4)).T)[0]
    values = np.array([*node.translation, *node.rotation, *node.scale])
    values[ROTATION] = _unit_rotations(values[None, ROTATION], f"node {index}")
    return values


def _unit_rotations(rotations: Array, where: str) -> Array:
    lengths = np.sqrt((rotations * rotations).sum(axis=1, keepdims=True))
    if lengths.min() < 1e-9:
        raise malformed(f"{where} has a zero quaternion, which is not a rotation")
    return np.asarray(rotations / lengths)


def _even_scales(scales: Array) -> Array:
    """Exporters write 1 as 0.9999999 on one axis. Left so, that would count as shear further down."""
    if np.abs(scales - 1.0).max() < 1e-6:  # Most scale keys, and files have thousands.
        return np.ones_like(scales)
    means = scales.mean(axis=1, keepdims=True)
    even = np.where(np.ptp(scales, axis=1, keepdims=True) < 4e-6 * np.abs(means), means, scales)
    return np.where(np.abs(even - 1.0) < 1e-6, 1.0, even)


def _key_count(gltf: schema.Gltf, animation: schema.Animation) -> int:
    samplers = (item(animation.samplers, channel.sampler, "sampler") for channel in animation.channels)
    return sum(item(gltf.accessors, sampler.input, "accessor").count for sampler in samplers)


def _read_clip(document: Document, animation: schema.Animation, rest: Array, with_pointers: bool) -> Clip:
    tracks, where = {}, f"clip {quoted(animation.name)}"
    inputs = sorted({animation.samplers[channel.sampler].input for channel in animation.channels})
    timelines = {index: _read_times(document, index, where) for index in inputs}
    duration = max([0.0, *(float(times[-1]) for times in timelines.values())])
    for channel in animation.channels:
        sampler, (node, name) = animation.samplers[channel.sampler], channel.target.node_and_path()
        times = timelines[sampler.input]
        if node is not None and name in PATHS and (with_pointers or channel.target.path != "pointer"):
            item(document.gltf.nodes, node, "node")
            path = PATHS.index(name)
            values = _read_keys(document, sampler, path, len(times), where)
            tracks[node, path] = Track(node, path, _INTERPOLATIONS[sampler.interpolation], times, values)
    title = animation.name and animation.name.encode(errors="replace").decode()
    return Clip(title or None, duration, tuple(tracks.values()), rest)


def _read_times(document: Document, accessor: int, where: str) -> Array:
    times = document.array(accessor, "SCALAR")[:, 0]
    if len(times) == 0 or (times[1:] < times[:-1]).any():
        raise malformed(f"{where} has a channel with no keys, or with times out of order")
    return times


def _read_keys(document: Document, sampler: schema.Sampler, path: int, count: int, where: str) -> Array:
    values = document.array(sampler.output, "VEC4" if path == ROTATION_PATH else "VEC3")
    cubic = sampler.interpolation == "CUBICSPLINE"
    if len(values) != count * (3 if cubic else 1):
        raise malformed(f"{where} has a channel with {count} times and {len(values)} values")
    keys = slice(1, None, 3) if cubic else slice(None)
    if path in (ROTATION_PATH, SCALE_PATH):
        values = values.copy()
        values[keys] = _unit_rotations(values[keys], where) if path == ROTATION_PATH else _even_scales(values[keys])
    return values
