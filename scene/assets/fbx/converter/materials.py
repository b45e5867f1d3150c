"""Materials as glTF's metal and roughness. ufbx has already mapped each kind of shader to one set of properties."""

from dataclasses import dataclass

import numpy as np
import ufbx
from PIL import Image

from poseblend.scene.assets.fbx.converter.images import Images, Picture
from poseblend.scene.assets.fbx.converter.source import Array, Element
from poseblend.scene.assets.gltf.file import GltfFile, Json

Mapping = tuple[str, ufbx.Matrix | None]  # The name of a UV set, and a transform of it.

_GREY = (0.6, 0.6, 0.6)
_ROUGHNESS = 0.8  # Where the file gives none.
_LEAST_PHONG_ROUGHNESS = 0.4  # Phong's exponent is often high beside a highlight that is faint.
_CLAMP, _REPEAT = 33071, 10497
_CLASSIC = (ufbx.ShaderType.UNKNOWN, ufbx.ShaderType.FBX_LAMBERT, ufbx.ShaderType.FBX_PHONG)


@dataclass(frozen=True)
class Material:
    index: int
    mappings: list[Mapping]  # What each of a primitive's `TEXCOORD_n` must hold.
    has_colour_texture: bool


class Materials:
    def __init__(self, file: GltfFile, images: Images) -> None:
        self._file, self._images = file, images
        self._made: dict[int, Material] = {}
        self._mappings: list[Mapping] = []  # Of the one that is being made.

    def get(self, element: Element | None) -> Material:
        key = element.typed_id if element else -1
        if key not in self._made:
            self._mappings = []
            plain = {"pbrMetallicRoughness": {"baseColorFactor": [*_GREY, 1], "metallicFactor": 0}}
            fields = self._fields(element) if element else plain
            index = self._file.add("materials", {**fields, "doubleSided": True})  # As modelling programs show them.
            self._made[key] = Material(index, self._mappings, bool(element and _texture(element.pbr.base_color)))
        return self._made[key]

    def _fields(self, material: Element) -> Json:
        base, mode = self._base(material)
        fields = {"name": material.name, "pbrMetallicRoughness": base | self._finish(material), "alphaMode": mode}
        normals, glow = _texture(material.pbr.normal_map), _texture(material.pbr.emission_color)
        if picture := self._images.picture(normals):
            fields["normalTexture"] = self._reference(normals, picture)
        emission = _colour(material.pbr.emission_color, (0, 0, 0)) * (not glow)
        if picture := self._images.picture(glow):
            fields["emissiveTexture"], emission = self._reference(glow, picture), np.ones(3)
        if (emission := emission * _number(material.pbr.emission_factor, 1.0)).any():
            fields["emissiveFactor"] = emission.tolist()
        return fields

    def _base(self, material: Element) -> tuple[Json, str]:
        """Colour and opacity, which glTF keeps in one texture, and the alpha mode."""
        pbr, classic = material.pbr, material.fbx
        texture = _texture(pbr.base_color)
        cutout = _texture(pbr.opacity) or _texture(classic.transparency_color) or _texture(classic.transparency_factor)
        picture, mask = self._images.picture(texture), self._images.picture(cutout)
        colour, opacity = _colour(pbr.base_color, _GREY), 1.0 if cutout else _opacity(material)
        # A texture takes the place of the colour, which is then often left black.
        colour = np.ones(3) if picture else np.array(_GREY) if texture else colour * _number(pbr.base_factor, 1.0)
        mode = "BLEND" if opacity < 1 else "OPAQUE"
        if mask and (alpha := _alpha(mask, is_colour=mask is picture)):
            counts = alpha.histogram()
            # Blending sorts badly within a mesh, so it is kept for what is mostly translucent.
            mode = "BLEND" if sum(counts[26:230]) > sum(counts[230:]) else "MASK"
            if mask is not picture:
                pixels = picture.rgba() if picture else Image.new("RGBA", alpha.size, "white")
                pixels.putalpha(alpha.resize(pixels.size))
                picture = Picture((picture or mask).name, pixels)
        fields: Json = {"baseColorFactor": [*colour.tolist(), opacity]}
        return fields | ({"baseColorTexture": self._reference(texture or cutout, picture)} if picture else {}), mode

    def _finish(self, material: Element) -> Json:
        """Roughness and metalness, which glTF keeps in the green and the blue of one texture."""
        pbr = material.pbr
        roughness = _number(pbr.roughness, _ROUGHNESS)
        if material.shader_type in _CLASSIC:
            return {"metallicFactor": 0, "roughnessFactor": max(roughness, _LEAST_PHONG_ROUGHNESS)}
        textures = _texture(pbr.roughness), _texture(pbr.metalness)
        rough, metal = map(self._images.picture, textures)
        fields: Json = {
            "roughnessFactor": 1 if rough else roughness,
            "metallicFactor": 1 if metal else 0 if textures[1] else _number(pbr.metalness, 0.0),
        }
        if first := rough or metal:
            white = Image.new("L", first.pixels.size, 255)
            green = rough.rgba(white.size).getchannel("G") if rough else white
            blue = metal.rgba(white.size).getchannel("B") if metal else white
            packed = Picture(first.name, Image.merge("RGB", (white, green, blue)))
            fields["metallicRoughnessTexture"] = self._reference(textures[0 if rough else 1], packed)
        return fields

    def _reference(self, texture: Element, picture: Picture) -> Json:
        name = "" if texture.uv_set == "default" else texture.uv_set
        mapping = name, texture.texture_to_uv if texture.has_uv_transform else None
        if mapping not in self._mappings:
            self._mappings.append(mapping)
        wraps = {"wrapS": texture.wrap_u, "wrapT": texture.wrap_v}
        sampler = {axis: _CLAMP if wrap == ufbx.WrapMode.CLAMP else _REPEAT for axis, wrap in wraps.items()}
        fields = {"source": self._images.add(picture), "sampler": self._shared("samplers", sampler)}
        return {"index": self._shared("textures", fields), "texCoord": self._mappings.index(mapping)}

    def _shared(self, kind: str, part: Json) -> int:
        known = self._file.raw.get(kind, [])
        return known.index(part) if part in known else self._file.add(kind, part)


def _texture(slot: Element) -> Element | None:
    """Of a layered texture or a shader graph, the first file."""
    return next(iter(slot.texture.file_textures), None) if slot.texture and slot.texture_enabled else None


def _number(slot: Element, default: float) -> float:
    return float(_in_range(slot.value_vec4.x)) if slot.has_value else default


def _colour(slot: Element, default: tuple[float, ...]) -> Array:
    return _in_range(slot.value_vec4[:3] if slot.has_value else default)


def _in_range(values: object) -> Array:
    return np.asarray(np.clip(np.nan_to_num(np.array(values, float)), 0, 1))


def _opacity(material: Element) -> float:
    """Programs disagree on what transparency's colour and factor mean, so `Opacity` comes first."""
    if material.pbr.opacity.has_value:
        return _number(material.pbr.opacity, 1.0)
    if stated := material.props.find_prop("Opacity"):
        return float(_in_range(stated.value_vec4.x))
    classic = material.fbx
    return 1 - _number(classic.transparency_factor, 0.0) * float(_colour(classic.transparency_color, (0, 0, 0)).mean())


def _alpha(mask: Picture, is_colour: bool) -> Image.Image | None:
    """Its alpha, or else its brightness, unless it is the colour texture too. None if all of it is opaque."""
    pixels = mask.rgba()
    choices = (pixels.getchannel("A"),) if is_colour else (pixels.getchannel("A"), pixels.convert("L"))
    return next((each for each in choices if each.getextrema()[0] != 255), None)
