"""What an asset looks like, free of any file format."""

from dataclasses import dataclass, field
from pathlib import Path

from poseblend.scene.kernel import Array


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A bare skeleton has an empty one."""

    flesh: dict[int, Array] = field(default_factory=dict)  # Vertices, local to the node that moves them most.
    rest_bounds: Array | None = None  # Of the rest mesh: the lowest corner, then the highest.
    has_document: bool = False  # `document_of` gives its meshes and materials, for writers to pass on untouched.
    side_files: tuple[Path, ...] = ()  # What was read from disk, which no output may overwrite.
    weighted: frozenset[int] = frozenset()  # The nodes that move any vertex, however little.

    @property
    def has_mesh(self) -> bool:
        return bool(self.flesh)
