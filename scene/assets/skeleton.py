"""An asset's nodes at rest, free of any file format."""

from dataclasses import dataclass, field
from functools import cached_property

from poseblend.scene.assets.clip import Clip
from poseblend.scene.assets.options import UpAxis
from poseblend.scene.assets.spring_chains import SpringChain
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array


@dataclass(frozen=True, eq=False, repr=False)
class Skeleton:
    """In the file's own units and axes. Clips and models name a node by its index here."""

    names: tuple[str | None, ...]
    tree: Tree
    rest: Array  # Local poses, (nodes, 10).
    joints: frozenset[int] = frozenset()  # The nodes that are bones, where the file says. None of them is hidden.
    hidden: frozenset[int] = frozenset()  # Whole trees that are outside the displayed scene, and count for nothing.
    bind: Array | None = None  # Local poses that the meshes were skinned in, where those are not `rest`.
    tips: dict[int, Array] = field(default_factory=dict)  # Where leaf bones end, in their own space.
    named_roles: dict[str, int] = field(default_factory=dict)  # The file's own table, by the names of VRM 1.0.
    springs: tuple[SpringChain, ...] = ()
    up_axis: UpAxis = "y"
    floor: float = 0.0  # Where the floor is on that axis, in its clips.
    up_axis_known: bool = True  # Otherwise it is inferred from the figure.
    units_known: bool = True  # Lengths are metres.
    has_channels: bool = False  # Its file moves each joint by Euler angles, in an order that a writer can keep.

    @cached_property
    def shown(self) -> list[int]:
        """The nodes of the displayed scene, parents first."""
        return [node for node in self.tree.order if node not in self.hidden]

    @cached_property
    def roots(self) -> list[int]:
        """Those of the displayed scene."""
        return [node for node in self.tree.levels[0] if node not in self.hidden]

    @cached_property
    def rest_clip(self) -> Clip:
        return Clip(None, 0.0, (), self.rest)
