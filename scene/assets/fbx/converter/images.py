"""The pictures behind textures: embedded, or in side files. glTF takes only PNG and JPEG."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np
from PIL import Image

from poseblend.scene.assets.fbx.converter.source import Element, Source
from poseblend.scene.assets.gltf.file import GltfFile
from poseblend.scene.errors import quoted

_FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "DDS", "PSD", "GIF", "WEBP", "TGA")  # TGA has no magic, so it is last.
_MIME_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "MPO": "image/jpeg"}
_PNG_EFFORT = 1  # Of 9. More takes several times as long, for a file about a tenth smaller.
_MOST_NAMED = 8
_FAULTS = (OSError, ValueError, SyntaxError, EOFError, NotImplementedError, Image.DecompressionBombError)


@dataclass(eq=False)
class Picture:
    name: str
    pixels: Image.Image
    data: bytes = b""  # Its file, unless it was made here.

    def rgba(self, size: tuple[int, int] | None = None) -> Image.Image:
        pixels = self.pixels
        if pixels.mode.startswith("I"):  # Pillow would clip 16 bits to 8.
            pixels = Image.fromarray((np.asarray(pixels) >> 8).astype(np.uint8))
        return pixels.convert("RGBA").resize(size or pixels.size)


class Images:
    def __init__(self, source: Source, file: GltfFile, find: Callable[[str], bytes]) -> None:
        self._source, self._file, self._find = source, file, find
        self._pictures: dict[object, Picture | None] = {}
        self._added: dict[Picture, int] = {}
        self._missing: dict[str, None] = {}
        # A picture that several textures use is embedded once, and not always where a texture points.
        self._embedded = {_path(video): video for video in source.scene.videos if video.content}

    def picture(self, texture: Element | None) -> Picture | None:
        """None if it is missing or is no picture."""
        if not texture:
            return None
        key = _path(texture) or texture.typed_id
        if key not in self._pictures:
            self._pictures[key] = self._read(texture)
        return self._pictures[key]

    def add(self, picture: Picture) -> int:
        if picture not in self._added:
            data, kind = picture.data, _MIME_TYPES.get(picture.pixels.format or "")
            if not kind:
                pixels, packed = picture.rgba(), io.BytesIO()
                is_opaque = pixels.getchannel("A").getextrema()[0] == 255
                pixels.info.clear()
                (pixels.convert("RGB") if is_opaque else pixels).save(packed, "PNG", compress_level=_PNG_EFFORT)
                data, kind = packed.getvalue(), _MIME_TYPES["PNG"]
            image = {"name": picture.name, "mimeType": kind, "bufferView": self._file.add_view(data)}
            self._added[picture] = self._file.add("images", image)
        return self._added[picture]

    def report_missing(self) -> None:
        if names := [quoted(name) for name in self._missing]:
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            self._source.warn(
                f"Textures are missing: {', '.join(names[:_MOST_NAMED])}{more}. "
                "Put them beside the file or in a .zip with it, or embed them."
            )

    def _read(self, texture: Element) -> Picture | None:
        path = _path(texture)
        name = PureWindowsPath(path).name or texture.name
        data = texture.content or (
            self._embedded[path].content if path in self._embedded else path and self._find(path)
        )
        if not data:
            if path:
                self._missing[name] = None
            return None
        try:
            pixels = Image.open(io.BytesIO(data), formats=_FORMATS)
            self._source.spend("max_unpacked_bytes", 4 * pixels.width * pixels.height)
            if pixels.format == "PNG":  # Much quicker than decoding it, but it closes the picture.
                Image.open(io.BytesIO(data), formats=_FORMATS).verify()
            else:
                pixels.load()
        except _FAULTS:
            self._source.warn(f"The texture {quoted(name)} is damaged or of an unknown kind. Save it as PNG.")
            return None
        return Picture(PureWindowsPath(name).stem, pixels, data)


def _path(element: Element) -> str:
    return str(element.relative_filename or element.absolute_filename or element.filename)
