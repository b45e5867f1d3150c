"""A primitive's vertices and indices, whether or not Draco compresses them."""

import numpy as np

from poseblend.scene.assets.gltf import schema
from poseblend.scene.assets.gltf.compression import damaged, decode_draco
from poseblend.scene.assets.gltf.document import WIDTHS, Document, item, malformed, normalised
from poseblend.scene.kernel import Array

_WORKING_COPIES = 4  # Decoding a mesh takes at most this many times the memory of its values as float64.


class Primitives:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._decoded: dict[tuple[int, str], Array] | None = None

    def attribute(self, primitive: schema.Primitive, name: str, kind: str | None = None) -> Array:
        """Finite float64 values, of shape (vertices, width)."""
        index, draco = primitive.attributes[name], self._compression_of(primitive)
        accessor = item(self._document.gltf.accessors, index, "accessor")
        kind = kind or accessor.type
        if draco is None or name not in draco.attributes:
            return self._document.array(index, kind)
        values = self._from_draco(draco, str(draco.attributes[name]))
        if accessor.type != kind or values.shape[1:] != (WIDTHS[kind],):
            raise malformed(f"the attribute {name} of a compressed mesh is not {kind}")
        self._document.spend(values.size * 8)
        return normalised(values, accessor, index)

    def indices(self, primitive: schema.Primitive) -> tuple[Array | None, int]:
        """With the mode to read them in. Draco gives a list of triangles, even for a strip."""
        draco = self._compression_of(primitive)
        if draco is not None and len(faces := self._from_draco(draco, "faces")):
            return faces.ravel().astype(int), schema.TRIANGLES
        if primitive.indices is None:
            return None, primitive.mode
        return self._document.array(primitive.indices, "SCALAR")[:, 0].astype(int), primitive.mode

    def _compression_of(self, primitive: schema.Primitive) -> schema.DracoMesh | None:
        return self._document.parsed(schema.DracoMesh, primitive, schema.DRACO)

    def _from_draco(self, draco: schema.DracoMesh, part: str) -> Array:
        if self._decoded is None:
            self._decoded = self._decode_all()
        if (draco.buffer_view, part) not in self._decoded:
            raise damaged(schema.DRACO, f"a mesh lacks its attribute {part}")
        return self._decoded[draco.buffer_view, part]

    def _decode_all(self) -> dict[tuple[int, str], Array]:
        """One process serves the whole file. What the accessors claim is checked against the limit first."""
        document, sizes = self._document, dict[int, int]()
        for primitive in (each for mesh in document.gltf.meshes for each in mesh.primitives):
            if draco := self._compression_of(primitive):
                used = [*primitive.attributes.values(), *([] if primitive.indices is None else [primitive.indices])]
                accessors = [item(document.gltf.accessors, index, "accessor") for index in used]
                size = sum(8 * accessor.count * WIDTHS[accessor.type] for accessor in accessors)
                sizes[draco.buffer_view] = max(size, sizes.get(draco.buffer_view, 0))
        most_bytes = sum(sizes.values()) + (_WORKING_COPIES - 1) * max(sizes.values())
        document.check_room(most_bytes)
        document.spend(sum(item(document.gltf.buffer_views, view, "buffer view").byte_length for view in sizes))
        decoded = decode_draco({view: bytes(document.view(view)) for view in sizes}, most_bytes)
        document.spend(sum(np.asarray(values).nbytes for values in decoded.values()))
        return decoded
