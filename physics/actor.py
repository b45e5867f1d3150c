"""The handle on one actor."""

from dataclasses import dataclass
from types import EllipsisType
from typing import TYPE_CHECKING, Any

from poseblend.physics.characters.building.completion import warnings_about
from poseblend.physics.characters.records import CONTROLS
from poseblend.physics.characters.specs import BoneBlend, Hit, RagdollSpec
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.actors import find_bone
from poseblend.scene.animation.specs import check_play
from poseblend.scene.assets.asset import Asset
from poseblend.scene.errors import NotFound
from poseblend.scene.graph.node import Node
from poseblend.scene.kernel import Array
from poseblend.scene.values import Checker

if TYPE_CHECKING:
    from poseblend.physics.world import PhysicsWorld

_check_blend = Checker[BoneBlend](BoneBlend)
_check_hit = Checker[Hit](Hit)
_check_ragdoll = Checker[RagdollSpec](RagdollSpec)


@dataclass(unsafe_hash=True)
class Actor:
    """An asset in a world. Made by `PhysicsWorld.add_actor`. `node` places it, and its bones hang below that."""

    world: "PhysicsWorld"
    node: Node

    @property
    def id(self) -> str:
        return self.node.id

    @property
    def asset(self) -> Asset:
        actors = self.world._simulation.scene.actors
        return actors.assets[str(actors.table.spec_of(self.node._row))]

    @property
    def state(self) -> str:
        """`animated`, `reacting`, `fallen` or `getting_up`."""
        return self.world._simulation.ragdolls.state_of(self.node._row)

    @property
    def clip(self) -> str | int | None:
        """The name of the clip that is playing, or its index if it has no name."""
        return self.world._simulation.scene.actors.clip_label(self.node._row)

    @property
    def time(self) -> float:
        """Seconds into that clip."""
        return float(self.world._simulation.scene.actors.animator.current(self.node._row)[1]["time"])

    @property
    def height(self) -> float:
        return figure_of(self.asset.upright).height * abs(float(self.node.transform.world_scale[1]))

    @property
    def roles(self) -> dict[str, int]:
        """The index of the bone that has each role."""
        return dict(figure_of(self.asset.upright).roles)

    @property
    def warnings(self) -> list[str]:
        return warnings_about(self.asset.upright, abs(float(self.node.transform.world_scale[1])))

    @property
    def ragdoll(self) -> RagdollSpec | None:
        """With every value filled in. Setting one builds the ragdoll anew."""
        built = self.world._simulation.ragdolls.table.spec_of(self.node._row)
        return built.spec if built else None

    @ragdoll.setter
    def ragdoll(self, spec: RagdollSpec | dict[str, Any] | None) -> None:
        if spec is None:
            self.world._simulation.ragdolls.remove(self.node._row)
        else:
            self.world._simulation.ragdolls.add(self.node._row, _check_ragdoll(spec, "ragdoll"))

    def bone(self, bone: int | str) -> Node:
        """By index, else by role, else by name."""
        index = find_bone(self.asset, bone, self.roles)
        if f"{self.id}.{index}" not in self.world.scene:
            raise NotFound("node_removed", f"Bone {index} of this actor was removed.")
        return self.world.scene.node(f"{self.id}.{index}")

    def poses(self) -> Array:
        """World position, rotation and scale of every bone that is left, by index, as a (bones, 10) array."""
        rows = self.world._simulation.scene.actors.bone_rows(self.node._row)
        return self.world._simulation.scene.graph.world_poses(rows[rows >= 0])

    def controls(self) -> dict[int, dict[str, float]]:
        """`physics_weight`, `strength` and `pin` as the user has set them, for each bone that has a body."""
        ragdolls = self.world._simulation.ragdolls
        if self.ragdoll is None:
            return {}
        row = ragdolls.row_of(self.node._row)
        pairs = zip(
            ragdolls.links_at(row)["bone"].tolist(), ragdolls.table[row]["limbs"]["controls"].tolist(), strict=False
        )
        return {bone: dict(zip(CONTROLS, values, strict=True)) for bone, values in pairs}

    def play(self, clip: str | int | EllipsisType | None = ..., **options: Any) -> None:
        """The options are `loop`, `speed`, `fade`, `root_motion`, `start` and `end`. None is the rest pose.

        With no clip given, the one that is playing goes on with these options changed.
        """
        if clip is ...:
            self.world._simulation.ragdolls.adjust_playback(self.node._row, options)
        else:
            self.world._simulation.ragdolls.play(self.node._row, check_play({"clip": clip, **options}))

    def blend(self, bone: int | str | None = None, **controls: Any) -> None:
        """Set `physics_weight`, `strength` or `pin`, over `fade` seconds, for a bone and all below it."""
        self.world._simulation.ragdolls.blend(self.node._row, _check_blend({"bone": bone, **controls}))

    def hit(self, bone: int | str, impulse: Any, point: Any = None) -> None:
        """An impulse in N·s. The character reacts, and then recovers or falls."""
        self.world._simulation.ragdolls.hit(
            self.node._row, _check_hit({"bone": bone, "impulse": impulse, "point": point})
        )

    def fall(self) -> None:
        self.world._simulation.ragdolls.fall(self.node._row)

    def get_up(self) -> None:
        self.world._simulation.ragdolls.getting_up.start(self.node._row)

    def remove(self) -> None:
        with self.world._simulation.scene.graph.journal.transaction():
            for row in self.world._simulation.scene.actors.bone_rows(self.node._row).tolist():
                graph = self.world._simulation.scene.graph
                if row >= 0 and graph.nodes[row]["alive"] and self.node._row not in graph.lineage(row):
                    self.world._simulation.scene.handle(row).remove()  # It was moved out from under the actor.
            self.node.remove()
