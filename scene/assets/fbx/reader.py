"""From an FBX file to an asset.

The asset keeps the converted .glb as its source, with its textures and options worked in. So stores, snapshots and
batch workers never convert again, and a world reopens the same whatever becomes of the converter.
"""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import StringConstraints, TypeAdapter, ValidationError

from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.fbx.messages import BINARY_MAGIC, NOTES
from poseblend.scene.assets.fbx.process import to_glb
from poseblend.scene.assets.fbx.side_files import TextureFinder
from poseblend.scene.assets.gltf.document import Document, malformed
from poseblend.scene.assets.gltf.reader import read_gltf
from poseblend.scene.assets.options import AssetOptions
from poseblend.scene.errors import Invalid
from poseblend.scene.limits import Limits

_TEXT_START = re.compile(rb"\s*;\s*FBX\s*\d|(?:\s|;[^\r\n]*)*+FBXHeaderExtension\s*:")
_HEAD_BYTES, _BYTE_ORDER_MARKS = 4096, b"\xef\xbb\xbf\xfe\xff"
_NOTES = TypeAdapter(list[Annotated[str, StringConstraints(max_length=1000)]])


def is_fbx(data: bytes) -> bool:
    head = data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS)  # The same in any encoding.
    return data.startswith(BINARY_MAGIC) or bool(_TEXT_START.match(head))


def convert(data: bytes, options: AssetOptions, textures: TextureFinder, limits: Limits) -> bytes:
    """A .glb in metres, with +Y up."""
    options.check_format("FBX")
    return to_glb(data, options, textures.find, limits)


def is_converted(document: Document) -> bool:
    return NOTES in document.raw


def read_converted(document: Document, options: AssetOptions, limits: Limits) -> Asset:
    """A skeleton with no mesh gets a figure of capsules in a bake, as one from BVH does."""
    try:
        notes = _NOTES.validate_python(document.raw[NOTES])
    except ValidationError:
        raise malformed(f"its {NOTES} is not a list of text") from None
    try:
        asset = read_gltf(document, options, limits)
    except Invalid as error:
        raise Invalid(error.code, error.message.replace("The glTF file", "The FBX file")) from None
    model = replace(asset.model, has_document=asset.model.has_mesh)
    return replace(asset, format="fbx", model=model, warnings=(*notes, *asset.warnings))
