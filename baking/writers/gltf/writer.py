"""A take as glTF: one actor in its own file, or a whole scene in a new one."""

import itertools
from collections.abc import Callable

import numpy as np

from poseblend.baking.footage import Footage, Performance, Prop, Subject
from poseblend.baking.options import TakeOptions
from poseblend.baking.packed_poses import NodePoses
from poseblend.baking.pose_arrays import blocks, composed, undone
from poseblend.baking.timeline import Timeline
from poseblend.baking.writers.gltf.animation import Animation
from poseblend.baking.writers.gltf.figure import figure_file, figure_rest
from poseblend.baking.writers.gltf.merging import Importer
from poseblend.baking.writers.gltf.models import document_of, model_of
from poseblend.baking.writers.gltf.morphs import morph_weights
from poseblend.baking.writers.gltf.shapes import Shell, add_material, add_primitive, box, shells_of
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.gltf.file import GltfFile, pose_fields
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, REST_VALUES, SCALE

_COLOURS = {"moving": (0.12, 0.33, 0.6), "fixed": (0.42, 0.44, 0.47), "ground": (0.3, 0.31, 0.33)}
_BARE_RADIUS = 0.1  # Metres: what the turns of a node that has no shape are judged at.


def actor_file(footage: Footage, timeline: Timeline, options: TakeOptions) -> GltfFile:
    actor = footage.actors[0]
    asset, file = actor.asset, model_of(actor.asset)
    animation = Animation(file, timeline.times, options.tolerance)
    local = map(timeline.poses, _on_the_bones(asset, actor.in_own_space()))
    # What the file's other clips key is keyed here too, or some engines would keep their last value.
    keyed = {(track.node, track.path) for clip in asset.clips for track in clip.tracks}
    rest = asset.skeleton.rest if asset.model.has_document else figure_rest(asset)
    animation.add_tree(range(len(asset.names)), asset.tree, rest, local, _radii(asset), actor.scale, keyed)
    for node, weights in morph_weights(actor).items():
        animation.add_weights(node, timeline.numbers(weights))
    spare = figure_of(asset.upright).roles.get("hips", 0)
    animation.finish(options.name, spare, rest[spare])
    return file


def scene_file(
    footage: Footage,
    timeline: Timeline,
    options: TakeOptions,
    as_figure: Callable[[Asset], bool] = lambda asset: False,
    with_ground: bool = True,
) -> GltfFile:
    """In metres, with +Y up. Its roots are the actors, then the other nodes, then the ground."""
    scene = _Scene(timeline, options)
    roots = [scene.add_actor(actor, as_figure(actor.asset)) for actor in footage.actors]
    roots += map(scene.add_prop, footage.props)
    subjects: tuple[Subject, ...] = footage.actors + footage.props
    if footage.world.ground and with_ground:
        roots.append(scene.add_ground(footage))
    scene.file.set_scene(roots)
    if subjects:
        scene.animation.finish(options.name, roots[0], scene.rests[roots[0]])
    return scene.file


class _Scene:
    def __init__(self, timeline: Timeline, options: TakeOptions) -> None:
        self.file, self._timeline = GltfFile(), timeline
        self.animation = Animation(self.file, timeline.times, options.tolerance)
        self.rests: dict[int, Array] = {}
        self._importers: dict[str, Importer] = {}
        self._meshes: dict[object, int] = {}
        self._materials: dict[str, int] = {}

    def add_actor(self, actor: Performance, as_figure: bool) -> int:
        asset, count = actor.asset, len(actor.asset.names)
        is_figure = as_figure or not asset.model.has_document
        if asset.id not in self._importers:
            self._importers[asset.id] = Importer(figure_file(asset) if is_figure else model_of(asset), self.file)
        first = self._importers[asset.id].add_nodes(asset.skeleton.hidden)
        tops = asset.skeleton.roots + ([count] if is_figure else [])
        root, place = self._add_root(
            actor, composed(actor.poses, actor.upright), children=[first + top for top in tops]
        )
        tree = Tree([*np.where(asset.tree.parents < 0, count, asset.tree.parents).tolist(), -1])
        bones = map(self._timeline.poses, _on_the_bones(asset, actor.in_own_space(placed=False)))
        local = itertools.chain(bones, [place])
        rest = np.vstack([figure_rest(asset) if is_figure else asset.skeleton.rest, self.rests[root]])
        radii = np.append(_radii(asset), _BARE_RADIUS / actor.scale)
        self.animation.add_tree([*range(first, first + count), root], tree, rest, local, radii)
        for node, weights in ({} if is_figure else morph_weights(actor)).items():
            if node not in asset.skeleton.hidden:
                self.animation.add_weights(first + node, self._timeline.numbers(weights))
        return root

    def add_prop(self, prop: Prop) -> int:
        shells = shells_of(prop.colliders)
        radius = max((np.linalg.norm(shell.vertices, axis=1).max() for shell in shells), default=_BARE_RADIUS)
        root, place = self._add_root(prop, prop.poses)
        nodes, local, rest = [root], [place], self.rests[root][None]
        if shells:
            look = "moving" if np.ptp(prop.poses, axis=0).max() > 1e-9 else "fixed"
            if (prop.colliders, look) not in self._meshes:
                self._meshes[prop.colliders, look] = self._add_mesh(shells, look)
            holder, scales = self.file.raw["nodes"][root], self._timeline.numbers(prop.poses[:, SCALE])
            if (scales != 1).any():  # Colliders are in metres, whatever the node's scale.
                inner = np.tile(REST_VALUES, (len(scales), 1))
                inner[:, SCALE] = 1 / np.where(np.abs(scales) < 1e-9, 1.0, scales)
                holder = {"name": f"{prop.id}_shape", **pose_fields(inner[0])}
                self.file.raw["nodes"][root]["children"] = [self.file.add("nodes", holder)]
                nodes, local, rest = [root, root + 1], [place, inner], np.vstack([rest, inner[0]])
            holder["mesh"] = self._meshes[prop.colliders, look]
        self.animation.add_tree(nodes, Tree([-1, 0][: len(nodes)]), rest, local, np.full(len(nodes), radius))
        return root

    def add_ground(self, footage: Footage) -> int:
        """As much of it as the action needs."""
        places = [np.zeros((1, 3)), *(prop.poses[:, POSITION] for prop in footage.props)]
        for actor, block in itertools.product(footage.actors, blocks(footage.frames)):
            bones = actor.bones(POSITION, block).reshape(-1, 3)
            places += [bones.min(axis=0, keepdims=True), bones.max(axis=0, keepdims=True)] if len(bones) else []
        low, high = np.concatenate(places).min(axis=0) - 2, np.concatenate(places).max(axis=0) + 2
        low[1], high[1] = -0.05, 0.0
        slab = box(high - low).placed((low + high) / 2, (0.0, 0.0, 0.0, 1.0))
        return self.file.add("nodes", {"name": "ground", "mesh": self._add_mesh([slab], "ground")})

    def _add_root(self, subject: Subject, poses: Array, **fields: object) -> tuple[int, Array]:
        """While it is absent, it has no scale."""
        place = self._timeline.poses(poses)
        root = self.file.add("nodes", {"name": subject.id, **pose_fields(place[0]), **fields})
        self.rests[root] = place[0].copy()
        place[~self._timeline.nearest(subject.present), SCALE] = 0.0
        return root, place

    def _add_mesh(self, shells: list[Shell], look: str) -> int:
        if look not in self._materials:
            self._materials[look] = add_material(self.file, look, _COLOURS[look])
        primitives = [add_primitive(self.file, shell, self._materials[look]) for shell in shells]
        return self.file.add("meshes", {"primitives": primitives})


def _on_the_bones(asset: Asset, local: NodePoses) -> NodePoses:
    """Root motion moves the top of a rig, which is often an armature object. Animators want it on the bones."""
    if not asset.model.has_document:
        return local
    nodes, tree = document_of(asset).gltf.nodes, asset.tree
    animated = {track.node for clip in asset.clips for track in clip.tracks if track.varies}
    holders = (
        {above for joint in asset.skeleton.joints for above in tree.lineage(joint)} - asset.skeleton.joints - animated
    )
    pending = list(tree.levels[0])
    for node in pending:
        rest, children = asset.skeleton.rest[node], tree.children[node]
        size = rest[SCALE][0]
        if nodes[node].skin is not None and not children and node not in animated:
            local[node] = np.broadcast_to(rest, local[node].shape)  # A skinned mesh goes by its joints alone.
        elif (
            node in holders
            and nodes[node].mesh is None
            and size > 0
            and np.allclose(local[node][:, SCALE], size, atol=0)
        ):
            moved = composed(undone(rest), local[node])
            for child in children:
                local[child] = composed(moved, local[child])
            local[node] = np.broadcast_to(rest, moved.shape)
            pending += children
    return local


def _radii(asset: Asset) -> Array:
    """How far from each node, in its own units, there is something to see."""
    sizes = np.linalg.norm(asset.tree.matrices(asset.skeleton.rest)[:, :3, :3], axis=1).max(axis=1)
    radii = (
        (0.02 if asset.model.has_mesh else 0.12) * (figure_of(asset.upright).height or 1.0) / np.maximum(sizes, 1e-9)
    )
    for node, points in asset.model.flesh.items():
        radii[node] = max(radii[node], np.linalg.norm(points, axis=1).max())
    return np.asarray(radii)
