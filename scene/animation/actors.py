"""Assets that are placed in a scene."""

import functools
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from poseblend.scene.anatomy.bones import find_bone
from poseblend.scene.anatomy.figure import figure_of, natural_scale
from poseblend.scene.animation.animator import Animator, Binding, PlayerCopy
from poseblend.scene.animation.clips import ActorClip, carrier_space, carriers_of, first_moving, playable, root_path_of
from poseblend.scene.animation.named_layers import NamedLayers
from poseblend.scene.animation.playbacks import Playable
from poseblend.scene.animation.specs import LayerPlay, Play, Playback, StopLayer, check_play
from poseblend.scene.arguments import FilePath
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.assets.loading import as_asset
from poseblend.scene.assets.stored import beside
from poseblend.scene.errors import Conflict, Invalid, quoted, unknown
from poseblend.scene.events import Event
from poseblend.scene.graph.hierarchy import Branch
from poseblend.scene.graph.records import ANIMATION
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import flat
from poseblend.scene.maths.quaternions import Quat
from poseblend.scene.maths.vectors import Vec
from poseblend.scene.storage.table import Attachments, Derived, record
from poseblend.scene.values import check_number

if TYPE_CHECKING:
    from poseblend.scene.state import SceneState

ACTOR = record(node=int)

_PLAYBACK_FIELDS = tuple(Playback.model_fields)
_actor_clip = functools.lru_cache(maxsize=64)(ActorClip.model_construct)  # A crowd shares a few.
_play = functools.lru_cache(maxsize=64)(Play.model_construct)
_options_of = operator.attrgetter("clip", *_PLAYBACK_FIELDS)
_MOST_PROTOTYPES = 16


class _Prototype(NamedTuple):
    """A new actor, which the next of its asset and clip is copied from."""

    nodes: Branch
    player: PlayerCopy


class Actors:
    """An actor is a node that places and scales an asset, with that asset's nodes, `ACTOR.INDEX`, below it.

    Everything here names an actor by the row of that node.
    """

    def __init__(self, scene: "SceneState") -> None:
        self._scene, self._graph = scene, scene.graph
        self.assets: dict[str, Asset] = {}
        self.table: Attachments[str] = Attachments(scene.graph.journal, ACTOR, str)
        self.animator = Animator(scene.graph, ActorClip, self.playable, self._binding)
        self.layers = NamedLayers(self.animator)
        self._unbound: dict[int, None] = {}
        self._ready: dict[int, dict[str, list[str]]] = {}
        self._may_shed = False  # Some asset may be in use no longer.
        self._roots: dict[int, int] = {}  # For actors whose root bone is not their hips.
        self._prototypes = Derived[dict[object, _Prototype]](lambda: self.animator.playbacks.clips.rebuilds, dict)
        self._bone_rows = Derived[dict[int, Array]](lambda: (scene.graph.removals, scene.graph.rewinds), dict)

    def create(
        self,
        actor_id: str | None,
        asset: Asset,
        play: Play,
        position: Vec,
        rotation: Quat,
        height: float | None,
    ) -> int:
        """Its arguments have been checked."""
        asset = beside(asset, self.assets.get(asset.id))
        graph, upright = self._graph, asset.upright
        actor_id = actor_id or self._scene.new_id("actor", graph.rows)
        if actor_id in graph.rows:
            raise Conflict("actor_exists", f"There is already an actor or node {quoted(actor_id)}. Choose another id.")
        if graph.limits:
            graph.limits.check("max_nodes", graph.nodes.count + len(asset.names) + 1)
        prototypes, key = self._prototypes.get(), (asset, self.assets.get(play.clip_from or ""), _options_of(play))
        like, scale = prototypes.get(key), check_number(scale_for(asset, height), "scale")
        with graph.journal.transaction():
            actor = graph.add(actor_id, -1, (*position, *rotation, scale, scale, scale))
            ids = [actor_id + suffix for suffix in _id_suffixes(upright)]
            rows = graph.add_below(actor, ids, like.nodes if like else _nodes_of(upright))
            bones = self._bone_rows.get()[actor] = rows[_places_of(upright)]
            graph.journal.put(self.assets, asset.id, asset)
            self.table.attach(actor, asset.id)
            if like:
                self.animator.add_copy(actor, like.player, bones)
            else:
                prototypes[key] = self._start(actor, play, rows)
                if len(prototypes) > _MOST_PROTOTYPES:
                    del prototypes[next(iter(prototypes))]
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
        """By index in the asset. A bone that was removed has -1. Callers must not change it."""
        known = self._bone_rows.get()
        if actor in known:
            return known[actor]
        actor_id, rows, asset = self._graph.id_of(actor), self._graph.rows, self.asset_of(actor)
        found = [rows.get(actor_id + suffix, -1) for suffix in _id_suffixes(asset)]
        bones: Array = np.array(found, np.int64)[_places_of(asset)]
        if -1 not in found:  # A new node may take a missing bone's id.
            known[actor] = bones
        return bones

    def lend(self, source: Asset | FilePath | bytes) -> str:
        """Let playbacks name an asset, for as long as any does. Gives the id that it goes by, which serves here too."""
        if isinstance(source, str) and source in self.assets:
            return source
        asset = as_asset(source)
        asset = beside(asset, self.assets.get(asset.id))
        if asset.id not in self.assets:
            self._graph.journal.put(self.assets, asset.id, asset)
            self._may_shed = True
        return asset.id

    def keep_ready(self, actor: int, purpose: str, clips: list[Play]) -> None:
        """Hold on to the assets of clips that are to be played later. Raises if one cannot be."""
        for clip in clips:
            self.playable(actor, self.clip_for(actor, clip))
        if clips or actor in self._ready:
            sources = {purpose: [str(clip.clip_from) for clip in clips]}
            self._graph.journal.put(self._ready, actor, self._ready.get(actor, {}) | sources)

    def clip_for(self, actor: int, spec: Play) -> ActorClip:
        """The same options, with the clip named by its source and its index. `clip_from` must have been lent."""
        source = spec.clip_from or self.table.specs[self.table.by_node[actor]]
        fields = {name: getattr(spec, name) for name in _PLAYBACK_FIELDS}
        if spec.clip is not None:
            fields["clip"] = self.assets[source].clip_index(spec.clip)
        elif spec.clip_from:
            fields["clip"] = first_moving(self.assets[source])
        if isinstance(spec, LayerPlay) and spec.layer is not None:
            fields |= {"layer": spec.layer, "additive": spec.additive, "mask": self._mask(actor, spec.mask)}
        return _actor_clip(**fields, source=source)

    def still_pose(self, actor: int) -> ActorClip:
        """The pose that the bones have now, without their springs, as something to play."""
        pose = self._scene.springs.unswung(self.bone_rows(actor))
        return self.clip_for(actor, Play()).model_copy(update={"pose": tuple(pose.ravel().tolist())})

    def play(self, actor: int, spec: LayerPlay) -> None:
        with self._graph.journal.transaction():
            if spec.layer is None:
                self.animator.play(actor, self.clip_for(actor, spec))
            else:
                self.layers.play(actor, self.clip_for(actor, spec), spec.weight)

    def adjust(self, actor: int, changes: dict[str, Any]) -> None:
        """Change some options of the user's clip, or of the layer that they name."""
        layer = check_play({"layer": changes.get("layer")}).layer
        now = self.playing(actor) if layer is None else self.playing_on(actor, self.layers.find(actor, layer))
        options = check_play({**dict(now), "fade": 0.0, **changes})
        with self._graph.journal.transaction():
            if layer is None:
                own, fields = self.animator.own(actor), options.model_dump(include=set(Playback.model_fields))
                self.animator.adjust(actor, self.animator.playbacks.specs[own].model_copy(update=fields))
            else:
                self.layers.adjust(actor, self.clip_for(actor, options), options.weight)

    def stop(self, actor: int, spec: StopLayer) -> None:
        self.layers.stop(actor, self.layers.find(actor, spec.layer), spec.fade)

    def set_root(self, actor: int, bone: int | None) -> None:
        """Choose the bone that fades keep on its path, such as a ragdoll's root. None is the hips."""
        bone = None if bone == figure_of(self.asset_of(actor)).roles.get("hips") else bone
        if bone != self._roots.get(actor):
            if bone is None:
                self._graph.journal.pop(self._roots, actor)
            else:
                self._graph.journal.put(self._roots, actor, bone)
            self.animator.rebind(actor)

    def playing(self, actor: int) -> Play:
        """What the user last asked for, whether or not it shows."""
        return _play(**self._as_given(actor, self.animator.playbacks.specs[self.animator.own(actor)]))

    def playing_on(self, actor: int, layer: int) -> LayerPlay:
        spec, weight = self.layers.spec_of(layer), float(self.animator.layers[layer]["weight"])
        own: dict[str, Any] = {"layer": spec.layer, "mask": spec.mask, "weight": weight, "additive": spec.additive}
        return LayerPlay.model_construct(**self._as_given(actor, spec) | own)

    def clip_label(self, actor: int) -> str | int | None:
        """The name of the clip that shows, or its index if it has none."""
        return self._label(self.animator.playbacks.specs[self.animator.shown(actor)])

    def clip_time(self, actor: int) -> float:
        return float(self.animator.playbacks.columns["time"][self.animator.shown(actor)])

    def playable(self, actor: int, spec: ActorClip) -> Playable:
        return playable(self.asset_of(actor), self.assets[spec.source].upright, spec)

    def advance(self, dt: float) -> list[Event]:
        for actor in sorted(self._unbound.keys() & self.table.by_node.keys()):
            self.animator.rebind(actor)
        self._unbound.clear()
        if self._may_shed:
            self._shed_assets()
        return [event for actor in self.animator.advance(dt) for event in self._endings(actor)]

    def forget(self, row: int) -> None:
        if row in self.table.by_node:
            self.animator.remove(row)
            self.table.detach(row)
            self._graph.journal.pop(self._roots, row)
            self._graph.journal.pop(self._ready, row)
            self._may_shed = True
        elif owner := self.owner_of(row):
            self._unbound[owner[0]] = None

    def assets_in_use(self) -> dict[str, Asset]:
        used = {*self.table.specs.values(), *(spec.source for spec in self.animator.playbacks.specs.values())}
        ready = [sources for purposes in self._ready.values() for sources in purposes.values()]
        return {name: self.assets[name] for name in sorted(used.union(*ready))}

    def restored(self) -> None:
        self._roots.clear()
        self._ready.clear()
        self.animator.restored()

    def _start(self, actor: int, play: Play, rows: Array) -> _Prototype:
        """Give a new actor its player and its first pose."""
        asset, nodes = self.asset_of(actor), self._graph.nodes
        space, scale = carrier_space(asset)
        self.animator.add(actor, self.clip_for(actor, play), space=flat(space), space_scale=scale)
        self.animator.show_now(actor)
        nodes.columns["moved_at"][rows] = -1  # It was never at rest.
        return _Prototype(_nodes_of(asset)._replace(contents=nodes.bytes_of(rows)), self.animator.copy_of(actor))

    def _shed_assets(self) -> None:
        self._prototypes.get().clear()
        self.assets, self._may_shed = self.assets_in_use(), False

    def _as_given(self, actor: int, spec: ActorClip) -> dict[str, Any]:
        is_own = spec.source == self.table.spec_of(actor)
        fields = {name: getattr(spec, name) for name in _PLAYBACK_FIELDS}
        return fields | {"clip": spec.clip, "clip_from": None if is_own else spec.source}

    def _mask(self, actor: int, mask: int | str | tuple[int | str, ...] | None) -> tuple[int, ...] | None:
        if mask is None:
            return None
        asset, bones = self.asset_of(actor), mask if isinstance(mask, tuple) else (mask,)
        return tuple(sorted({find_bone(asset, bone, figure_of(asset).roles) for bone in bones}))

    def _label(self, spec: ActorClip) -> str | int | None:
        return None if spec.clip is None else self.assets[spec.source].clips[spec.clip].name or spec.clip

    def _endings(self, actor: int) -> Iterator[Event]:
        name, layers = self._graph.id_of(actor), self.animator.layers
        for row in self.animator.layers_of(actor):
            spec = self.layers.spec_of(row)
            if layers[row]["just_ended"] and spec.clip is not None:
                where = {} if spec.layer is None else {"layer": spec.layer}
                yield Event(type="clip_ended", node=name, actor=name, clip=self._label(spec), **where)
            layers[row]["just_ended"] = False

    def _binding(self, actor: int) -> Binding:
        asset = self.asset_of(actor)
        path = list(asset.tree.lineage(self._roots[actor]))[::-1] if actor in self._roots else root_path_of(asset)
        return Binding(self.bone_rows(actor), carriers_of(asset), path)


@per_asset
def _id_suffixes(asset: Asset) -> list[str]:
    """In the order of its tree, in which its nodes are added."""
    return [f".{index}" for index in asset.tree.order]


@per_asset
def _places_of(asset: Asset) -> Array:
    """Where each node is in that order."""
    return np.argsort(asset.tree.order)


@per_asset
def _nodes_of(asset: Asset) -> Branch:
    tree = asset.tree
    parents = np.append(_places_of(asset), -1)[tree.parents[tree.order]]
    depths = np.array([depth for depth, level in enumerate(tree.levels, 1) for _ in level], np.int32)
    return Branch.of(parents, depths, authority=ANIMATION, local=asset.skeleton.rest[tree.order])


def scale_for(asset: Asset, height: float | None) -> float:
    if height is None:
        return natural_scale(asset)
    if not figure_of(asset.upright).height > 1e-9:
        raise Invalid("invalid_value", "The asset has no height to scale by. Leave height out.")
    return height / figure_of(asset.upright).height
