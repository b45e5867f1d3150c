"""Assets that are placed in a scene."""

from typing import TYPE_CHECKING, Any

import numpy as np

from poseblend.scene.anatomy.figure import figure_of, natural_scale
from poseblend.scene.animation.animator import Animator, Playable, flat
from poseblend.scene.animation.root_motion import RootPath
from poseblend.scene.animation.specs import Play
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.clip import Clip
from poseblend.scene.errors import Conflict, Invalid, NotFound, quoted, unknown
from poseblend.scene.events import Event
from poseblend.scene.graph.records import ANIMATION
from poseblend.scene.graph.transform import given_pose
from poseblend.scene.kernel import Array
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import NO_FRAME, Frame, frame
from poseblend.scene.storage.table import Attachments, record

if TYPE_CHECKING:
    from poseblend.scene.state import SceneState

ACTOR = record(node=int)


class _Layer(Play):
    pose: tuple[float, ...] | None = None  # Stands in for the clip.


class Actors:
    """An actor is a node that places and scales an asset, with that asset's nodes, `ACTOR.INDEX`, below it.

    Everything here names an actor by the row of that node.
    """

    def __init__(self, scene: "SceneState") -> None:
        self._scene, self._graph = scene, scene.graph
        self.assets: dict[str, Asset] = {}
        self.table: Attachments[str] = Attachments(scene.graph.journal, ACTOR, str)
        self.animator = Animator(scene.graph, _Layer, self._playable, self._bindings)
        self._unbound: dict[int, None] = {}

    def create(
        self,
        actor_id: str | None,
        asset: Asset,
        play: Play,
        position: Any,
        rotation: Any,
        height: float | None,
        parent: int = -1,
    ) -> int:
        graph, upright = self._graph, asset.upright
        actor_id = actor_id or self._scene.new_id("actor", graph.rows)
        if actor_id in graph.rows:
            raise Conflict("actor_exists", f"There is already an actor or node {quoted(actor_id)}. Choose another id.")
        if graph.limits:
            graph.limits.check("max_nodes", graph.nodes.count + len(asset.names) + 1)
        with graph.journal.transaction():
            actor = graph.add(actor_id, parent, given_pose(position, rotation, (scale_for(asset, height),) * 3, None))
            rows = {-1: actor}
            parents = upright.tree.parents.tolist()
            for index in upright.tree.order:
                rows[index] = graph.add(f"{actor_id}.{index}", rows[parents[index]], upright.skeleton.rest[index])
            graph.nodes.edit_many(np.array(list(rows.values())[1:]), authority=ANIMATION)
            graph.journal.put(self.assets, asset.id, asset)
            self.table.attach(actor, asset.id)
            space, scale = _carrier_space(upright)
            self.animator.add(actor, space=flat(space), space_scale=scale)
            self.play(actor, play)
            self.animator.show_now(actor)
            graph.nodes.edit_many(np.array(list(rows.values())), moved_at=-1)  # It was never at rest.
        return actor

    def find(self, actor_id: str) -> int:
        if self._graph.rows.get(actor_id) not in self.table.by_node:
            raise unknown("actor", actor_id, map(self._graph.id_of, sorted(self.table.by_node)))
        return self._graph.rows[actor_id]

    def owner_of(self, row: int) -> tuple[int, int] | None:
        """The actor that a node is a bone of, and the bone's index."""
        actor_id, _, index = self._graph.id_of(row).rpartition(".")
        actor = self._graph.rows.get(actor_id, -1)
        if (
            actor in self.table.by_node
            and index.isascii()
            and index.isdigit()
            and int(index) < len(self.asset_of(actor).names)
        ):
            return actor, int(index)
        return None

    def asset_of(self, actor: int) -> Asset:
        """The actor's asset, with +Y up."""
        return self.assets[self.table.specs[self.table.by_node[actor]]].upright

    def bone_rows(self, actor: int) -> Array:
        """By index in the asset. A bone that was removed has -1."""
        actor_id, rows = self._graph.id_of(actor), self._graph.rows
        return np.array([rows.get(f"{actor_id}.{index}", -1) for index in range(len(self.asset_of(actor).names))])

    def play(self, actor: int, spec: Play, travel: Frame | None = None, time: float | None = None) -> None:
        self.animator.play(actor, _Layer(**dict(self.resolved(actor, spec))), travel, time)

    def hold_pose(self, actor: int) -> None:
        """Play the pose that the bones have now, so that a clip can fade in from it."""
        pose = self._graph.nodes.rows["local"][self.bone_rows(actor)]
        self.animator.play(actor, _Layer(pose=pose.ravel().tolist()), NO_FRAME)
        self.animator.edit_player(actor)["jumped"] = False

    def playing(self, actor: int) -> Play:
        return Play.model_construct(**self.animator.current(actor)[0].model_dump(exclude={"pose"}))

    def resolved(self, actor: int, spec: Play) -> Play:
        """The same, with its clip given by index."""
        return (
            spec if spec.clip is None else spec.model_copy(update={"clip": self.asset_of(actor).clip_index(spec.clip)})
        )

    def clip_label(self, actor: int) -> str | int | None:
        """The name of the clip that is playing, or its index if it has none."""
        index = self.animator.current(actor)[0].clip
        return None if index is None else self.asset_of(actor).clips[int(index)].name or index

    def advance(self, dt: float) -> list[Event]:
        for actor in sorted(self._unbound.keys() & self.table.by_node.keys()):
            self.animator.rebind(actor)
        self._unbound.clear()
        ids = self._graph.id_of
        return [
            Event(type="clip_ended", node=ids(actor), actor=ids(actor), clip=self.clip_label(actor))
            for actor in self.animator.advance(dt)
            if self.clip_label(actor) is not None
        ]

    def forget(self, row: int) -> None:
        if row in self.table.by_node:
            asset_id = self.table.specs[self.table.by_node[row]]
            self.animator.remove(row)
            self.table.detach(row)
            if asset_id not in self.table.specs.values():
                self._graph.journal.pop(self.assets, asset_id)
        elif owner := self.owner_of(row):
            self._unbound[owner[0]] = None

    def restored(self) -> None:
        self.animator.restored()

    def _playable(self, actor: int, spec: _Layer) -> Playable:
        found = playable(self.asset_of(actor), spec.clip)
        if spec.pose is None:
            return found
        return Playable(Clip(None, 0.0, (), np.reshape(spec.pose, found.clip.rest.shape)), found.root)

    def _bindings(self, actor: int) -> tuple[Array, list[int]]:
        return self.bone_rows(actor), _carriers(self.asset_of(actor))


def scale_for(asset: Asset, height: float | None) -> float:
    if height is None:
        return natural_scale(asset)
    if not figure_of(asset.upright).height > 1e-9:
        raise Invalid("invalid_value", "The asset has no height to scale by. Leave height out.")
    return height / figure_of(asset.upright).height


def find_bone(asset: Asset, bone: int | str, roles: dict[str, int]) -> int:
    """The index of a bone that is given by index, else by role, else by name."""
    if isinstance(bone, int | np.integer):
        if not 0 <= bone < len(asset.names):
            raise NotFound("bone_not_found", f"There is no bone {bone}. The indices are 0 to {len(asset.names) - 1}.")
        return int(bone)
    if bone in roles:
        return roles[bone]
    named = [index for index, name in enumerate(asset.names) if name == bone]
    if not named:
        raise unknown("bone", bone, [*roles, *filter(None, asset.names)])
    joints = [index for index in named if index in asset.skeleton.joints] or named
    if len(joints) > 1:
        raise Invalid(
            "ambiguous_bone", f"Several bones are named {quoted(bone)}. Give one of these indices: {joints[:20]}."
        )
    return joints[0]


def playable(asset: Asset, clip_name: str | int | None) -> Playable:
    index = None if clip_name is None else asset.clip_index(clip_name)
    if (Playable, index) not in asset.derived:
        clip, figure = asset.skeleton.rest_clip if index is None else asset.clips[index], figure_of(asset)
        candidates = list(asset.tree.lineage(figure.roles["hips"]))[::-1] if figure.roles else _carriers(asset)
        asset.derived[Playable, index] = Playable(clip, RootPath(clip, asset.tree, candidates, figure.height))
    found: Playable = asset.derived[Playable, index]
    return found


def _carriers(asset: Asset) -> list[int]:
    """The nodes that root motion moves: the tops of a skeleton, or else the highest node that any clip moves."""
    if _carriers not in asset.derived:
        tree, roles = asset.tree, figure_of(asset).roles
        if roles:
            joints = asset.skeleton.joints | {roles["hips"]}
            carriers = [top for top in tree.levels[0] if not joints.isdisjoint(tree.subtree(top))]
        else:
            moved = {(track.path, track.node) for clip in asset.clips for track in clip.tracks if track.varies}
            ranked = [node for path in (0, 1) for node in tree.order if (path, node) in moved]
            carriers = (ranked or tree.order)[:1]
        asset.derived[_carriers] = carriers
    return list(asset.derived[_carriers])


def _carrier_space(asset: Asset) -> tuple[Frame, float]:
    parent = int(asset.tree.parents[_carriers(asset)[0]])
    values = decompose(asset.tree.matrices(asset.skeleton.rest)[parent] if parent >= 0 else np.eye(4))[0].tolist()
    return frame(values), values[8] or 1.0
