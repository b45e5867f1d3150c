"""The spring bones of a VRM 0.x or VRM 1.0 model. A part that is malformed is left out, with a warning."""

import itertools
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import ValidationError

from poseblend.scene.assets.gltf import schema
from poseblend.scene.assets.gltf import vrm_spring_schema as vrm
from poseblend.scene.assets.spring_chains import INSIDE, OUTSIDE, PLANE, SpringBone, SpringChain, SpringShape
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.limits import MOST_SPRING_BONES, MOST_SPRING_COLLIDERS
from poseblend.scene.maths.vectors import ZERO, Vec, add, clamp, scaled, unit, vec
from poseblend.scene.values import describe_faults

P = TypeVar("P", bound=schema.Part)

SPRING_BONE = "VRMC_springBone"  # To ignore it is to ignore the springs of VRM 0.x too.
_LEAF_LENGTH = 0.07  # Metres that VRM 0.x gives a bone with no child.
_MOST_WARNINGS = 3


class _TooManyError(Exception):
    pass


def has_springs(gltf: schema.Gltf) -> bool:
    return bool(schema.field(gltf.extensions, SPRING_BONE) or _secondary_animation(gltf))


def _secondary_animation(gltf: schema.Gltf) -> Any:
    return schema.field(gltf.extensions, "VRM", "secondaryAnimation")


def read_springs(gltf: schema.Gltf, tree: Tree, rest: Array) -> tuple[tuple[SpringChain, ...], list[str]]:
    """The chains, and warnings."""
    if not has_springs(gltf):
        return (), []
    reader, extension = _Reader(gltf, tree, rest), schema.field(gltf.extensions, SPRING_BONE)
    try:
        chains = reader.version_1(extension) if extension else reader.version_0(_secondary_animation(gltf))
        found = tuple(chain for chain in chains if chain.bones)
    except _TooManyError:
        most = f"{MOST_SPRING_BONES:,} spring bones or {MOST_SPRING_COLLIDERS} colliders"
        return (), [f"It has more than {most}, so its springs are left out. Export it with fewer."]
    faults = reader.faults[:_MOST_WARNINGS]
    return found, [f"Some of its spring bone data is malformed, and is left out. {each}" for each in faults]


class _Reader:
    def __init__(self, gltf: schema.Gltf, tree: Tree, rest: Array) -> None:
        self._nodes, self._tree, self._rest = gltf.nodes, tree, rest
        self._bones_left = MOST_SPRING_BONES
        self.faults: list[str] = []

    def version_0(self, data: Any) -> Iterator[SpringChain]:
        """Each listed bone swings with all below it."""
        groups = [
            [each.shape(group.node) for each in group.colliders] if group and self._is_node(group.node, where) else []
            for where, group in self._parts(data, "colliderGroups", vrm.ColliderGroup0, MOST_SPRING_BONES)
        ]
        if sum(map(len, groups)) > MOST_SPRING_COLLIDERS:
            raise _TooManyError
        for where, group in self._parts(data, "boneGroups", vrm.BoneGroup0, MOST_SPRING_BONES):
            if group is None:
                continue
            shapes, center = self._chosen(groups, group.collider_groups, where), self._center(group.center, where)
            for top in group.bones:
                nodes = self._tree.subtree(top) if self._is_node(top, where) else []
                self._count(len(nodes))
                bones = (_bone(node, self._tip_0(node), group, group.gravity_dir.vector()) for node in nodes)
                yield SpringChain(tuple(bones), shapes, center)

    def version_1(self, data: Any) -> Iterator[SpringChain]:
        """Each listed joint but the last swings, and aims at the next."""
        colliders = [
            self._shapes_1(each, where) if each else []
            for where, each in self._parts(data, "colliders", vrm.Collider1, MOST_SPRING_COLLIDERS)
        ]
        groups = [
            list(self._chosen(colliders, group.colliders, where)) if group else []
            for where, group in self._parts(data, "colliderGroups", vrm.ColliderGroup1, MOST_SPRING_BONES)
        ]
        for where, spring in self._parts(data, "springs", vrm.Spring1, MOST_SPRING_BONES):
            if spring is None or not all(self._is_node(joint.node, where) for joint in spring.joints):
                continue
            self._count(max(len(spring.joints) - 1, 0))
            bones = [
                _bone(joint.node, tip, joint, joint.gravity_dir)
                for joint, following in itertools.pairwise(spring.joints)
                if (tip := self._place_in(joint.node, following.node, where))
            ]
            shapes = self._chosen(groups, spring.collider_groups, where)
            yield SpringChain(tuple(bones), shapes, self._center(spring.center, where))

    def _parts(self, data: Any, name: str, kind: type[P], most: int) -> Iterator[tuple[str, P | None]]:
        """Each entry of a list, with its place in the file. One that is malformed is None."""
        entries = schema.field(data, name) or []
        if not isinstance(data, dict) or not isinstance(entries, list):
            self.faults.append(f"{name}: it must be a list in an object.")
            return
        if len(entries) > most:
            raise _TooManyError
        for index, entry in enumerate(entries):
            try:
                part = kind.model_validate(entry)
            except ValidationError as error:
                self.faults.append(describe_faults(error.errors()[:1], f"{name}.{index}"))
                part = None
            yield f"{name}.{index}", part

    def _count(self, bones: int) -> None:
        self._bones_left -= bones
        if self._bones_left < 0:
            raise _TooManyError

    def _is_node(self, node: int, where: str) -> bool:
        if not 0 <= node < len(self._nodes):
            self.faults.append(f"{where}: there is no node {node}.")
        return 0 <= node < len(self._nodes)

    def _center(self, node: int, where: str) -> int | None:
        return node if node != -1 and self._is_node(node, where) else None

    def _chosen(self, groups: list[list[SpringShape]], indices: list[int], where: str) -> tuple[SpringShape, ...]:
        if wrong := [index for index in indices if not 0 <= index < len(groups)]:
            self.faults.append(f"{where}: there is no collider or group of them at index {wrong[0]}.")
        chosen = (groups[index] for index in dict.fromkeys(indices) if 0 <= index < len(groups))
        return tuple({id(shape): shape for group in chosen for shape in group}.values())

    def _tip_0(self, node: int) -> Vec:
        if children := self._nodes[node].children:
            return vec(self._rest[children[0]].tolist())
        return scaled(unit(vec(self._rest[node].tolist()), ZERO), _LEAF_LENGTH)

    def _place_in(self, above: int, node: int, where: str) -> Vec | None:
        """Where a node is in the space of one above it."""
        lineage = list(self._tree.lineage(node))
        if above not in lineage[1:]:
            self.faults.append(f"{where}: node {node} follows node {above}, but is not below it.")
            return None
        way = lineage[: lineage.index(above)][::-1]
        return vec(Tree(range(-1, len(way) - 1)).matrices(self._rest[way])[-1, :3, 3].tolist())

    def _shapes_1(self, collider: vrm.Collider1, where: str) -> list[SpringShape]:
        shape = collider.extended.shape if collider.extended else collider.shape
        if not self._is_node(collider.node, where):
            return []
        if round_shape := shape.sphere or shape.capsule:
            start, end = round_shape.offset, round_shape.offset if shape.sphere else round_shape.tail
            kind = INSIDE if round_shape.inside else OUTSIDE
            return [SpringShape(collider.node, start, end, round_shape.radius, kind)]
        if plane := shape.plane:
            return [SpringShape(collider.node, plane.offset, add(plane.offset, plane.normal), 0.0, PLANE)]
        self.faults.append(f"{where}: it is no sphere, capsule or plane.")
        return []


def _bone(node: int, tip: Vec, settings: vrm.Settings, down: Vec) -> SpringBone:
    gravity, drag = scaled(down, settings.gravity_power), clamp(settings.drag_force, 0.0, 1.0)
    return SpringBone(node, tip, max(settings.stiffness, 0.0), gravity, drag, settings.hit_radius)
