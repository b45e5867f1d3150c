"""Small ASCII FBX files, made from scratch, and what is shown of an asset."""

import base64
import io

import numpy as np
from PIL import Image

from poseblend.baking.writers.gltf.models import document_of, model_of
from poseblend.scene.assets.gltf.primitives import Primitives
from poseblend.scene.assets.gltf.skinning import surfaces
from tests.support.files import human_bones
from tests.support.judges import Glb

TICKS = 46186158000  # In a second.
LINEAR, CONSTANT, EASED = 0x4, 0x2, 0x408
SQUARE = [(0, 0, 0), (100, 0, 0), (100, 100, 0), (0, 100, 0)]
Z_UP = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}
_SETTINGS = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}


def _properties(values):
    """`Lcl_Scaling=` stands for the property `Lcl Scaling`."""
    rows = (
        f'P: "{name.replace("_", " ")}", "", "", "A",{",".join(map(str, np.ravel(value)))}\n'
        for name, value in values.items()
    )
    return f"Properties70: {{\n{''.join(rows)}}}\n"


def _array(name, values):
    return f"{name}: *{np.size(values)} {{\na: {','.join(map(str, np.ravel(values)))}\n}}\n"


def _layer(kind, mapping, name, values):
    reference = "IndexToDirect" if kind == "Material" else "Direct"
    header = f'MappingInformationType: "{mapping}"\nReferenceInformationType: "{reference}"\n'
    return "" if values is None else f"LayerElement{kind}: 0 {{\n{header}{_array(name, values)}}}\n"


def moved(position):
    matrix = np.eye(4)
    matrix[:3, 3] = position
    return matrix


class Fbx:
    """In centimetres with +Y up, unless the settings say otherwise. Methods give the id of what they add."""

    def __init__(self, **settings):
        self.settings, self.objects, self.links = _SETTINGS | {"UnitScaleFactor": 1.0} | settings, [], []

    def add(self, kind, name, subtype, body="", owner=None, slot=None):
        number = 1000 + len(self.objects)
        self.objects.append(f'{kind}: {number}, "{kind}::{name}", "{subtype}" {{\n{body}}}\n')
        if owner is not None:
            self.link(number, owner, slot)
        return number

    def link(self, part, owner, slot=None):
        self.links.append(f'C: "OP",{part},{owner}, "{slot}"\n' if slot else f'C: "OO",{part},{owner}\n')

    def node(self, name, parent=0, at=(0, 0, 0), kind="Null", **properties):
        usual = {"Lcl_Translation": at, "InheritType": 1, "RotationActive": 1}
        node = self.add("Model", name, kind, "Version: 232\n" + _properties(usual | properties), parent)
        if kind != "Mesh":
            self.add("NodeAttribute", name, kind, owner=node)
        return node

    def bone(self, name, parent=0, at=(0, 0, 0), **properties):
        return self.node(name, parent, at, "LimbNode", **properties)

    def mesh(self, node, vertices=SQUARE, polygons=((0, 1, 2, 3),), uv=None, colours=None, materials=None):
        corners = [corner for polygon in polygons for corner in (*polygon[:-1], ~polygon[-1])]
        body = _array("Vertices", np.array(vertices, float)) + _array("PolygonVertexIndex", corners)
        body += _layer("UV", "ByVertice", "UV", uv) + _layer("Color", "ByVertice", "Colors", colours)
        body += _layer("Material", "ByPolygon", "Materials", materials)
        return self.add("Geometry", "", "Mesh", body, node)

    def skin(self, mesh, *clusters, mesh_matrix=None):
        """Each cluster is a bone, its world matrix as it was bound, and weights by vertex."""
        skin = self.add("Deformer", "", "Skin", owner=mesh)
        for bone, bound, weights in clusters:
            to_bone = np.linalg.inv(bound) @ (np.eye(4) if mesh_matrix is None else mesh_matrix)
            body = _array("Indexes", list(weights)) + _array("Weights", list(weights.values())) if weights else ""
            body += _array("Transform", to_bone.T) + _array("TransformLink", bound.T)
            self.link(bone, self.add("Deformer", "", "Cluster", body, skin))

    def blend_channel(self, mesh, name, shapes, percent=0):
        """`shapes` has offsets by vertex, for each percentage at which a shape is reached."""
        body = _properties({"DeformPercent": percent}) + _array("FullWeights", list(shapes))
        channel = self.add(
            "Deformer", name, "BlendShapeChannel", body, self.add("Deformer", "", "BlendShape", "", mesh)
        )
        for full, offsets in shapes.items():
            body = _array("Indexes", list(offsets)) + _array("Vertices", list(offsets.values()))
            self.add("Geometry", str(full), "Shape", body, channel)
        return channel

    def material(self, node, name="skin", **properties):
        return self.add("Material", name, "", 'ShadingModel: "phong"\n' + _properties(properties), node)

    def texture(self, material, path, content=None, slot="DiffuseColor", **properties):
        names = f'FileName: "{path}"\nRelativeFilename: "{path}"\n'
        texture = self.add("Texture", "map", "", names + _properties(properties), material, slot)
        if content:
            self.add("Video", "map", "Clip", f'{names}Content: ,\n"{base64.b64encode(content).decode()}"\n', texture)
        return texture

    def take(self, name, *channels, span=None, how=LINEAR):
        """Each channel is an object, its property, times in seconds, and values."""
        ends = dict(zip(("LocalStart", "LocalStop"), (round(each * TICKS) for each in span or ()), strict=False))
        layer = self.add("AnimationLayer", "", "", owner=self.add("AnimationStack", name, "", _properties(ends)))
        for target, slot, times, values in channels:
            holder = self.add("AnimationCurveNode", slot, "", owner=layer)
            self.link(holder, target, slot)
            for axis, column in zip("XYZ" if np.ndim(values) > 1 else [slot], np.atleast_2d(np.transpose(values))):  # noqa: B905
                body = _array("KeyTime", [round(each * TICKS) for each in times]) + _array("KeyValueFloat", column)
                body += _array("KeyAttrFlags", [how]) + _array("KeyAttrDataFloat", [0, 0, 218434821, 0])
                self.add("AnimationCurve", "", "", body + _array("KeyAttrRefCount", [len(times)]), holder, f"d|{axis}")

    def bytes(self):
        return (
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n"
            f"GlobalSettings: {{\nVersion: 1000\n{_properties(self.settings)}}}\n"
            f"Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{''.join(self.links)}}}\n"
        ).encode()


def walker(with_skin=True, texture=None):
    """As Mixamo has it: centimetres, an empty first take, quads, and bones at the ends that move no vertex."""
    fbx, bones, places = Fbx(), {None: 0}, {None: np.zeros(3)}
    for name, parent, offset in human_bones():
        bones[name] = fbx.bone(f"mixamorig:{name}", bones[parent], np.multiply(offset, 100))
        places[name] = places[parent] + np.multiply(offset, 100)
    if with_skin:
        node, fleshed = fbx.node("Body", kind="Mesh"), [name for name in bones if name not in (None, "crown")]
        corners = [(x, y, z) for x in (-5, 5) for y in (-1, 5) for z in (-5, 5)]
        sides = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
        vertices = np.concatenate([places[name] + corners for name in fleshed])
        polygons = np.concatenate([sides + 8 * n for n in range(len(fleshed))])
        mesh = fbx.mesh(node, vertices, polygons, uv=vertices[:, :2] / 200)
        own = [dict.fromkeys(range(8 * n, 8 * n + 8), 0.9) for n in range(len(fleshed))]
        fbx.skin(mesh, *((bones[name], moved(places[name]), each) for name, each in zip(fleshed, own, strict=True)))
        if texture:
            fbx.texture(fbx.material(node), texture)
    fbx.take("Take 001", span=(0, 3))
    hips = bones["pelvis"], "Lcl Translation", (0, 1), [(0, 95, 0), (0, 95, 120)]
    fbx.take("mixamo.com", hips, (bones["arm_l"], "Lcl Rotation", (0, 1), [(0, 0, 0), (0, 0, -60)]), span=(0, 1))
    return fbx.bytes()


def picture(kind, *colours):
    """One row of pixels."""
    packed = io.BytesIO()
    Image.fromarray(np.array([colours], np.uint8)).save(packed, kind)
    return packed.getvalue()


def vertices_of(asset, clip=None, time=0.0):
    """In the world, without blend shapes."""
    world = asset.tree.matrices(asset.skeleton.rest if clip is None else asset.clips[clip].sample(time))
    return np.concatenate([each.posed(world) for each in surfaces_of(asset)])


def surfaces_of(asset):
    return surfaces(document_of(asset), Primitives(document_of(asset)), ())


def glb_of(asset):
    return Glb(model_of(asset).to_glb())


def pixels_of(glb, reference):
    image = glb.json["images"][glb.json["textures"][reference["index"]]["source"]]
    opened = Image.open(io.BytesIO(glb.view(image["bufferView"])))
    assert image["mimeType"] == opened.get_format_mimetype() and opened.format in ("PNG", "JPEG")
    return np.asarray(opened)[0].tolist()
