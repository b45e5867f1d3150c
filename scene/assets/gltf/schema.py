"""The parts of a glTF document that poseblend reads. The rest is left as it came."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from poseblend.scene.values import LARGEST

POINTER = "KHR_animation_pointer"
DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
FLOAT = 5126
TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = 4, 5, 6
_NODE_POINTER = re.compile(r"/nodes/([0-9]{1,9})/(translation|rotation|scale|weights)")

Whole = Annotated[int, Field(ge=0, lt=2**53)]
Real = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]


def field(value: Any, *path: str) -> Any:
    """What unchecked JSON has at a path of names, or None."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


class Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, coerce_numbers_to_str=True)

    extensions: dict[str, Any] | None = None

    def extension(self, *names: str) -> str | None:
        """The first of these extensions that this part uses."""
        return next((name for name in names if name in (self.extensions or ())), None)


class Buffer(Part):
    uri: str | None = None
    byte_length: Whole


class Image(Part):
    uri: str | None = None


class BufferView(Part):
    buffer: Whole
    byte_offset: Whole = 0
    byte_length: Whole
    byte_stride: Whole | None = None


class MeshoptView(BufferView):
    byte_stride: Whole
    count: Whole
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


class SparseValues(Part):
    buffer_view: Whole
    byte_offset: Whole = 0


class SparseIndices(SparseValues):
    component_type: Literal[5121, 5123, 5125]


class Sparse(Part):
    count: Whole
    indices: SparseIndices
    values: SparseValues


class Accessor(Part):
    buffer_view: Whole | None = None
    byte_offset: Whole = 0
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    normalized: bool = False
    count: Whole
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    sparse: Sparse | None = None


class Node(Part):
    name: str | None = None
    children: list[Whole] = Field(default_factory=list)
    translation: tuple[Real, Real, Real] = (0.0, 0.0, 0.0)
    rotation: tuple[Real, Real, Real, Real] = (0.0, 0.0, 0.0, 1.0)
    scale: tuple[Real, Real, Real] = (1.0, 1.0, 1.0)
    matrix: Annotated[list[Real], Field(min_length=16, max_length=16)] | None = None
    mesh: Whole | None = None
    skin: Whole | None = None


class Primitive(Part):
    attributes: dict[str, Whole] = Field(default_factory=dict)
    indices: Whole | None = None
    mode: Whole = TRIANGLES


class DracoMesh(Part):
    buffer_view: Whole
    attributes: dict[str, Whole]  # Their ids in the stream.


class Mesh(Part):
    primitives: list[Primitive] = Field(default_factory=list)


class Skin(Part):
    joints: list[Whole]
    inverse_bind_matrices: Whole | None = None


class Sampler(Part):
    input: Whole
    output: Whole
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"


class Target(Part):
    node: Whole | None = None
    path: str

    def node_and_path(self) -> tuple[int | None, str]:
        """What it animates, also where KHR_animation_pointer says so."""
        found = self.path == "pointer" and _NODE_POINTER.fullmatch(str(field(self.extensions, POINTER, "pointer")))
        return (int(found[1]), found[2]) if found else (self.node, self.path)


class Channel(Part):
    sampler: Whole
    target: Target


class Animation(Part):
    name: str | None = None
    samplers: list[Sampler] = Field(default_factory=list)
    channels: list[Channel] = Field(default_factory=list)


class About(Part):
    version: str


class Gltf(Part):
    asset: About
    scene: Any = None  # A fault in these two is no reason to refuse a file.
    scenes: Any = None
    buffers: list[Buffer] = Field(default_factory=list)
    images: list[Image] = Field(default_factory=list)
    buffer_views: list[BufferView] = Field(default_factory=list)
    accessors: list[Accessor] = Field(default_factory=list)
    nodes: list[Node] = Field(default_factory=list)
    meshes: list[Mesh] = Field(default_factory=list)
    skins: list[Skin] = Field(default_factory=list)
    animations: list[Animation] = Field(default_factory=list)
