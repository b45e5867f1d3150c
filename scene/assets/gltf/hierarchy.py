"""How a document's nodes hang together, and which of them are displayed."""

from collections.abc import Iterable

from poseblend.scene.assets.gltf import schema
from poseblend.scene.assets.gltf.document import item, malformed
from poseblend.scene.assets.options import SceneChoice
from poseblend.scene.assets.tree import Tree
from poseblend.scene.errors import Invalid


def read_tree(gltf: schema.Gltf) -> Tree:
    parents = [-1] * len(gltf.nodes)
    for index, node in enumerate(gltf.nodes):
        for child in node.children:
            if item(parents, child, "node") not in (-1, index):
                raise malformed(f"node {child} has two parents")
            parents[child] = index
    return Tree(parents)


def displayed_scene(gltf: schema.Gltf) -> int:
    return int(gltf.scene) if isinstance(gltf.scenes, list) and gltf.scene in range(len(gltf.scenes)) else 0


def hidden_nodes(gltf: schema.Gltf, tree: Tree, named: Iterable[int], chosen: SceneChoice | None) -> frozenset[int]:
    """The trees that are outside the displayed scene. A file with no scene, or an empty one, displays them all.

    Some exporters leave bones out of the scene, so a tree counts too if it has a `named` bone or a displayed skin's.
    """
    tops = list(range(len(gltf.nodes)))
    for node in tree.order:
        if tree.parents[node] >= 0:
            tops[node] = tops[tree.parents[node]]
    scenes = gltf.scenes if isinstance(gltf.scenes, list) and gltf.scenes else [None]
    if chosen == "all":
        return frozenset()
    if chosen is not None and chosen >= len(scenes):
        raise Invalid("invalid_value", f"scene: the file's scenes are 0 to {len(scenes) - 1} (got {chosen}).")
    listed = schema.field(scenes[displayed_scene(gltf) if chosen is None else chosen], "nodes")
    shown = {tops[int(node)] for node in (listed if isinstance(listed, list) else ()) if node in range(len(tops))}
    if not shown:
        return frozenset()
    skins = {node.skin for node, top in zip(gltf.nodes, tops, strict=True) if top in shown}
    shown |= {tops[joint] for index, skin in enumerate(gltf.skins) if index in skins for joint in skin.joints}
    shown |= {tops[node] for node in named}
    return frozenset(node for node, top in enumerate(tops) if top not in shown)
