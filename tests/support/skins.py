"""How far a character's mesh comes apart, measured on the vertices that a viewer would show."""

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from poseblend.baking.writers.gltf.models import document_of
from poseblend.scene.assets.gltf.primitives import Primitives
from poseblend.scene.assets.gltf.skinning import surfaces
from tests.support.worlds import of_type


class Skin:
    """Lengths are in the actor's heights, and count from the pose that it has when this is made."""

    def __init__(self, actor):
        self._actor, asset = actor, actor.asset
        document = document_of(asset)
        self._surfaces = [
            each for each in surfaces(document, Primitives(document), asset.skeleton.hidden) if len(each.vertices)
        ]
        edges, owners = [np.zeros((0, 2), int)], []
        for surface in self._surfaces:
            primitive, count = surface.primitive, len(surface.vertices)
            order = np.arange(count) if primitive.indices is None else document.array(primitive.indices, "SCALAR")
            triangles = order.ravel()[: order.size // 3 * 3].astype(int).reshape(-1, 3) + len(owners)
            if primitive.mode == 4:
                edges += [triangles[:, :2], triangles[:, 1:]]
            owners += surface.nodes[surface.influences[np.arange(count), surface.weights.argmax(axis=1)]].tolist()
        joints, tree = asset.skeleton.joints, asset.tree
        holders = (next((above for above in tree.lineage(each) if above in joints), None) for each in set(owners))
        parts = set(holders) - {None} or set(owners)
        between = {above for each in parts for above in tree.lineage(each) if not parts.isdisjoint(tree.lineage(above))}
        self._edges, self._parts = np.concatenate(edges), sorted(between)
        self._first, self._drift = self._measure(), 0.0
        self.stretch = 0.0  # The most that an edge has grown.

    @property
    def gap(self):
        """The most that a joint has left its place on another part, when the parts are joined in the best way."""
        return minimum_spanning_tree(self._drift + 1).max() - 1

    def watch(self):
        lengths, joints, units = self._measure()
        self.stretch = max(self.stretch, (lengths - self._first[0]).max(initial=0.0))
        self._drift = np.maximum(self._drift, np.linalg.norm(joints - self._first[1], axis=2) * units[:, None])

    def _measure(self):
        """The edges' lengths, every joint's place in every part's own space, and the size of a unit there."""
        actor = self._actor
        transforms = (actor.bone(index).transform for index in range(len(actor.asset.names)))
        local = np.array([[*each.position, *each.rotation, *each.scale] for each in transforms])
        world, size = actor.asset.tree.matrices(local), actor.height / actor.node.transform.scale[1]
        points, parts = np.concatenate([each.posed(world) for each in self._surfaces]), world[self._parts]
        joints = np.einsum("aij,bj->abi", np.linalg.pinv(parts), parts[:, :, 3])[..., :3]
        lengths = np.linalg.norm(points[self._edges[:, 0]] - points[self._edges[:, 1]], axis=1)
        return lengths / size, joints, np.linalg.norm(parts[:, :3, 0], axis=1) / size


def knock_over(world, actor, watch, way=(1, 0, -0.4), every=6):
    """Hit it, let it fall and get up, and call `watch` as it goes."""
    actor.hit(actor.roles.get("chest", "hips"), 3.5 * actor.ragdoll.mass * np.array(way))
    for goal in ("settled", "got_up"):
        for step in range(round(10 / world.dt)):
            is_done = of_type(world.step().events, goal)
            if is_done or step % every == 0:
                watch()
            if is_done:
                break
        else:
            raise AssertionError(f"no {goal} event within 10 s")
        if goal == "settled":
            actor.get_up()
    for _ in range(8):
        world.step(5)
        watch()
