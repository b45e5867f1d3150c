"""What there is to draw. It is read back from the take's own glTF, so a preview shows what a viewer would."""

import io
from typing import Any

import numpy as np
from PIL import Image

from poseblend.baking.footage import Footage, Prop
from poseblend.baking.options import TakeOptions
from poseblend.baking.timeline import Timeline
from poseblend.baking.writers.gltf.models import document_of
from poseblend.baking.writers.gltf.writer import scene_file
from poseblend.physics.geometry.specs import HeightField, Mesh
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.gltf.document import Document
from poseblend.scene.assets.gltf.primitives import Primitives
from poseblend.scene.assets.gltf.schema import TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES
from poseblend.scene.assets.gltf.skinning import Surface, surfaces
from poseblend.scene.assets.loading import load_asset
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.limits import NO_LIMITS

_MOST_VERTICES = 150_000  # A character with more is drawn as capsules.
_LEAST_OPACITY = 0.3  # Of a triangle that is drawn.


class Stage:
    def __init__(self, footage: Footage, timeline: Timeline) -> None:
        if not footage.actors and not any(prop.colliders for prop in footage.props):
            raise Invalid("nothing_to_draw", "The take has no actor and no body, so a preview would be empty.")
        file = scene_file(footage, timeline, TakeOptions(), _needs_capsules, with_ground=False)
        asset = load_asset(file.to_glb(), NO_LIMITS)
        document = document_of(asset)
        self._worlds = [asset.tree.matrices(asset.clips[0].sample(time)) for time in timeline.times.astype("f4")]
        primitives = Primitives(document)
        self._surfaces = list(surfaces(document, primitives, asset.skeleton.hidden))
        painter, triangles, colours, first = _Painter(document, primitives), [], [], 0
        for surface in self._surfaces:
            own = _triangles(primitives, surface)
            colour = painter.colours(surface, own)
            triangles.append(first + own)
            colours.append(colour)
            first += len(surface.vertices)
        rgba = np.concatenate(colours)
        drawn = rgba[:, 3] > _LEAST_OPACITY
        drawn |= not drawn.any()  # A model that is faint all over is drawn solid.
        self._triangles = np.concatenate(triangles)[drawn]
        self.colours: Array = rgba[drawn, :3]  # Linear, for each triangle.
        nodes_of_triangles = np.repeat([each.node for each in self._surfaces], list(map(len, triangles)))[drawn]

        roots = file.raw["scenes"][0]["nodes"]
        moving = [root for root, prop in zip(roots, footage.props, strict=False) if np.ptp(prop.poses, axis=0).any()]
        stars = roots[: len(footage.actors)] or moving
        nodes = [node for root in stars for node in asset.tree.subtree(root) if node in asset.model.flesh] or list(
            asset.model.flesh
        )
        points = [asset.model.flesh[node][:: 1 + len(asset.model.flesh[node]) // 60] for node in nodes]
        owners, local = np.repeat(nodes, list(map(len, points))), np.concatenate(points)
        # Points that the camera is to keep in view, (frames, points, 3).
        self.focus = np.array(
            [np.einsum("nij,nj->ni", world[owners, :3, :3], local) + world[owners, :3, 3] for world in self._worlds]
        )
        props = dict(zip(roots[len(footage.actors) :], footage.props, strict=True)) if stars else {}
        owned = [(prop, asset.tree.subtree(root)) for root, prop in props.items() if root not in stars]
        self._split_scenery(owned, nodes_of_triangles)

    def _split_scenery(self, props: list[tuple[Prop, list[int]]], nodes: Array) -> None:
        """A piece is what can be seen through by itself: a whole prop, or the faces of a mesh that lie in one plane."""
        self.pieces: Array = np.full(len(nodes), -1)  # For each triangle. The action's are -1.
        owners, widths, corners = list[int](), [], self.corners(0)
        for number, (prop, own) in enumerate(props):
            chosen, planes = np.flatnonzero(np.isin(nodes, own)), np.zeros((1, 1))
            if len(prop.colliders) > 1 or any(isinstance(each.shape, Mesh | HeightField) for each in prop.colliders):
                first, second, third = np.moveaxis(corners[chosen], 1, 0)
                normals = np.cross(second - first, third - first)
                normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
                planes = np.column_stack([normals, (normals * first).sum(axis=1)]).round(2) + 0.0
            kinds, which = np.unique(planes, axis=0, return_inverse=True)
            self.pieces[chosen] = len(owners) + which.ravel()
            owners += [number] * len(kinds)
            widths.append(_width(corners[chosen].reshape(-1, 3)))
        self.piece_props, self.prop_widths = np.array(owners, int), np.array(widths)
        self.props_move = np.array([np.ptp(prop.poses, axis=0).any() for prop, _ in props], bool)

    def scenery(self, frame: int) -> Array:
        """The corners of the triangles that are part of a piece."""
        return np.asarray(self.corners(frame)[self.pieces >= 0]) if len(self.piece_props) else np.zeros((0, 3, 3))

    def corners(self, frame: int) -> Array:
        """(triangles, 3, 3), in the world."""
        return np.asarray(np.concatenate([each.posed(self._worlds[frame]) for each in self._surfaces])[self._triangles])


def _width(points: Array) -> float:
    """Along the middle one of their principal axes. What has not yet appeared, and so has no size, counts as wide."""
    width = np.ptp(points @ np.linalg.eigh(np.cov(points.T))[1][:, 1]) if len(points) else 0.0
    return float(width) or np.inf


def _needs_capsules(asset: Asset) -> bool:
    if not asset.model.has_document or not asset.model.has_mesh:
        return True
    gltf = document_of(asset).gltf
    shown = {gltf.nodes[node].mesh for node in asset.skeleton.shown}
    meshes = [mesh for index, mesh in enumerate(gltf.meshes) if index in shown]
    positions = {primitive.attributes.get("POSITION") for mesh in meshes for primitive in mesh.primitives}
    return sum(each.count for index, each in enumerate(gltf.accessors) if index in positions) > _MOST_VERTICES


def _triangles(primitives: Primitives, surface: Surface) -> Array:
    (indices, mode), count = primitives.indices(surface.primitive), len(surface.vertices)
    order = np.arange(count) if indices is None else indices
    if mode == TRIANGLES:
        triangles = order[: len(order) // 3 * 3].reshape(-1, 3)
    elif mode in (TRIANGLE_STRIP, TRIANGLE_FAN) and len(order) > 2:
        apexes = order[:-2] if mode == TRIANGLE_STRIP else order[:1].repeat(len(order) - 2)
        triangles = np.column_stack([apexes, order[1:-1], order[2:]])
    else:
        return np.zeros((0, 3), int)
    return np.asarray(triangles[(triangles < count).all(axis=1)])


class _Painter:
    """Each triangle gets one colour: the base colour at its middle."""

    def __init__(self, document: Document, primitives: Primitives) -> None:
        self._document, self._raw, self._primitives = document, document.raw, primitives
        self._images: dict[int, Array] = {}
        self._materials = {
            id(primitive): raw.get("material")
            for mesh, raw_mesh in zip(document.gltf.meshes, self._raw["meshes"], strict=True)
            for primitive, raw in zip(mesh.primitives, raw_mesh.get("primitives", ()), strict=True)
        }

    def colours(self, surface: Surface, triangles: Array) -> Array:
        try:
            return self._colours(surface, triangles)
        except (LookupError, TypeError, ValueError, AttributeError, OSError, Image.DecompressionBombError):
            return np.tile([0.6, 0.6, 0.6, 1.0], (len(triangles), 1))  # No material, or one that cannot be read.

    def _colours(self, surface: Surface, triangles: Array) -> Array:
        def at_middles(attribute: str) -> Array:
            return np.asarray(self._primitives.attribute(surface.primitive, attribute)[triangles].mean(axis=1))

        material = self._raw["materials"][self._materials[id(surface.primitive)]]
        base = material.get("pbrMetallicRoughness", {})
        colours = np.ones((len(triangles), 4)) * base.get("baseColorFactor", 1.0)
        if "COLOR_0" in surface.primitive.attributes:
            colours[:, :3] *= at_middles("COLOR_0")[:, :3]
        if texture := base.get("baseColorTexture"):
            image = self._image(self._raw["textures"][texture["index"]])
            places = at_middles(f"TEXCOORD_{texture.get('texCoord', 0)}")
            moved = texture.get("extensions", {}).get("KHR_texture_transform", {})
            column, row = (
                ((places * moved.get("scale", 1) + moved.get("offset", 0)) % 1 * image.shape[1::-1]).astype(int).T
            )
            colours *= (image[row, column] / 255) ** (2.2, 2.2, 2.2, 1.0)
        if material.get("alphaMode", "OPAQUE") == "OPAQUE":
            colours[:, 3] = 1.0
        return np.asarray(colours)

    def _image(self, texture: dict[str, Any]) -> Array:
        index = texture["source"] if "source" in texture else texture["extensions"]["EXT_texture_webp"]["source"]
        if index not in self._images:
            image = self._raw["images"][index]
            if "bufferView" in image:
                data = bytes(self._document.view(image["bufferView"]))
            else:
                data = self._document.resource(image["uri"]) or b""
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
            picture.thumbnail((1024, 1024), Image.Resampling.NEAREST)
            self._images[index] = np.asarray(picture.convert("RGBA"))
        return self._images[index]
