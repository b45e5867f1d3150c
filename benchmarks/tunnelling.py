"""Random bodies are dropped and shot at every kind of floor and wall, and those that get through are counted."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import Box, Capsule, Collider, ConvexHull, Cylinder, HeightField, Mesh, PhysicsWorld, RigidBody, Sphere

Random = np.random.Generator
_SIDE = 2000.0  # Metres across a barrier, so that nothing goes around it.
_APART = 12.0  # Metres between the lanes of the bodies.
_QUAD = [(0, 1, 2), (0, 2, 3)]


def _size(random: Random, least: float, most: float) -> float:
    return float(np.exp(random.uniform(np.log(least), np.log(most))))


def _capsule(random: Random) -> Capsule:
    radius = _size(random, 0.01, 0.3)
    return Capsule(radius=radius, height=2 * radius + _size(random, 0.1, 2))


def _box(random: Random) -> Box:
    return Box(size=[_size(random, 0.01, 2) for _ in range(3)])


CONVEX: dict[str, Callable[[Random], Any]] = {
    "sphere": lambda random: Sphere(radius=_size(random, 0.01, 0.5)),
    "box": _box,
    "plank": lambda random: Box(size=(2, 0.05, 0.2)),
    "capsule": _capsule,
    "cylinder": lambda random: Cylinder(radius=_size(random, 0.01, 0.5), height=_size(random, 0.01, 2)),
    "hull": lambda random: ConvexHull(points=random.uniform(-0.5, 0.5, (12, 3)) * np.add(_box(random).size, 0.02)),
}
SHAPES = (*CONVEX, "compound", "mixed compound")


def random_colliders(random: Random, kind: str) -> list[Collider]:
    def material() -> dict[str, float]:
        return {"friction": random.uniform(0, 1.2), "restitution": random.choice([0, 0, random.uniform(0, 0.9)])}

    if kind in CONVEX:
        return [Collider(shape=CONVEX[kind](random), **material())]
    shared = material()
    return [
        Collider(
            shape=CONVEX[each](random),
            position=random.uniform(-0.4, 0.4, 3),
            rotation=Rotation.random(rng=random).as_quat(),
            **(material() if kind == "mixed compound" else shared),
        )
        for each in random.choice(list(CONVEX)[: None if kind == "mixed compound" else -1], random.integers(2, 5))
    ]


def _square(half: float) -> np.ndarray:
    return np.array([(-half, 0, -half), (-half, 0, half), (half, 0, half), (half, 0, -half)])


def _hills(random: Random) -> list[Collider]:
    """Rough where the bodies land, within a flat apron."""
    heights = np.pad(random.uniform(0, 0.6, (98, 98)), 1)
    return [Collider(shape=HeightField(heights=heights, size=(120, 120))), *_sheet(-0.0, hole=60)]


def _sheet(height: float, hole: float) -> list[Collider]:
    vertices = np.vstack([_square(hole), _square(_SIDE / 2)]) + np.array([0, height, 0])
    sides = [(side, (side + 1) % 4) for side in range(4)]
    triangles = [each for a, b in sides for each in ((a, a + 4, b + 4), (a, b + 4, b))]
    return [Collider(shape=Mesh(vertices=vertices, triangles=triangles))]


def _slab(thickness: float) -> list[Collider]:
    return [Collider(shape=Box(size=(_SIDE, thickness, _SIDE)), position=(0, -thickness / 2, 0), restitution=1)]


# Each has its surface at y = 0 or above. None stands for the world's own ground.
BARRIERS: dict[str, Callable[[Random], list[Collider] | None]] = {
    "ground": lambda random: None,
    "10 cm slab": lambda random: _slab(0.1),
    "2 cm slab": lambda random: _slab(0.02),
    "hull": lambda random: [Collider(shape=ConvexHull(points=[*_square(_SIDE / 2), (0, -0.05, 0)]))],
    "two triangles": lambda random: [Collider(shape=Mesh(vertices=_square(_SIDE / 2), triangles=_QUAD), restitution=1)],
    "flat height field": lambda random: [
        Collider(shape=HeightField(heights=np.zeros((100, 100)), size=(80, 80))),
        *_sheet(0, hole=40),
    ],
    "hills": _hills,
}


@dataclass
class Outcome:
    lost: list[str]
    deepest: float  # Metres by which any point of any body was ever under y = 0.
    steps: int


def _reach_against(collider: Collider, down: np.ndarray) -> np.ndarray:
    """How far a collider reaches from its body's origin along each of the (count, 3) directions."""
    shape, local = collider.shape, Rotation.from_quat(collider.rotation).inv().apply(down)
    if isinstance(shape, Box):
        reach = np.abs(local) @ shape.size / 2
    elif isinstance(shape, ConvexHull):
        reach = (local @ np.transpose(shape.points)).max(axis=1)
    elif isinstance(shape, Cylinder):
        reach = np.abs(local[:, 1]) * shape.height / 2 + np.hypot(local[:, 0], local[:, 2]) * shape.radius
    else:
        length = shape.height / 2 - shape.radius if isinstance(shape, Capsule) else 0.0
        reach = np.abs(local[:, 1]) * length + shape.radius
    return reach + down @ collider.position


def lowest_points(colliders: list[Collider], poses: np.ndarray, up: Any = (0, 1, 0)) -> np.ndarray:
    """The height along `up` of a body's lowest point, at each of its poses."""
    down = Rotation.from_quat(poses[:, 3:7]).inv().apply(np.negative(up))
    return poses[:, :3] @ up - np.max([_reach_against(collider, down) for collider in colliders], axis=0)


def trial(seed: int, barrier: str, wall: bool, count: int = 24, steps: int = 150, **options: Any) -> Outcome:
    """Bodies of each shape in turn arrive at 3 to 100 m/s, at any angle and spin. A wall is a floor on its side."""
    random = np.random.default_rng(seed)
    floor = BARRIERS[barrier](random)
    turn = Rotation.from_euler("zy", (90, random.uniform(0, 360)), degrees=True) if wall else Rotation.identity()
    up, lanes = turn.apply((0, 1, 0)), int(np.ceil(np.sqrt(count)))
    with PhysicsWorld(ground=floor is None, **options) as world:

        def add(name: str, position: Any, rotation: Rotation, body: RigidBody) -> Any:
            node = world.scene.create_node(name, position=position, rotation=rotation.as_quat())
            node.add_component(body)
            node.transform_authority = "physics"
            world.add_body(node)
            return node

        if floor is not None:
            add("barrier", (0, 0, 0), turn, RigidBody("static", colliders=floor))
        nodes, shapes = [], [random_colliders(random, SHAPES[index % len(SHAPES)]) for index in range(count)]
        for index, colliders in enumerate(shapes):
            x, z = (np.array(divmod(index, lanes)) - (lanes - 1) / 2) * _APART + random.uniform(-1, 1, 2)
            aim = np.array([random.normal(0, 0.4), -1, random.normal(0, 0.4)]) * random.choice([(0, 1, 0), (1, 1, 1)])
            velocity = turn.apply(aim / np.linalg.norm(aim)) * random.choice([_size(random, 3, 100), 100])
            spin = random.normal(0, 1, 3) * random.choice([0, 3, 20])
            body = RigidBody(colliders=colliders, linear_velocity=velocity, angular_velocity=spin)
            start = turn.apply((x, random.uniform(3, 5), z))
            nodes.append(add(f"{SHAPES[index % len(SHAPES)]} {index}", start, Rotation.random(rng=random), body))
        poses = []
        for _ in range(steps):
            world.step()
            poses.append(world.scene.world_poses()[1][-count:])
    depths = [-lowest_points(each, track, up) for each, track in zip(shapes, np.stack(poses, axis=1), strict=True)]
    lost = [node.id for node, depth in zip(nodes, depths, strict=True) if depth[-1] > 0.03]
    return Outcome(lost, float(np.max(depths)), steps)


def main(scale: float) -> None:
    seeds = range(max(1, round(10 * scale)))
    print(f"{24 * len(seeds):,} random bodies at each barrier, at up to 100 m/s")
    trial(0, "ground", False, steps=10)  # Loads the kernels.
    for barrier in BARRIERS:
        for wall in (False, True)[: 1 if barrier == "ground" else 2]:
            started = time.process_time()
            outcomes = [trial(seed, barrier, wall) for seed in seeds]
            each = (time.process_time() - started) / sum(outcome.steps for outcome in outcomes)
            lost, deepest = sum(len(outcome.lost) for outcome in outcomes), max(each.deepest for each in outcomes)
            name = f"{barrier}, as a {'wall' if wall else 'floor'}"
            print(f"  {name:32}{each * 1e3:10.3f} ms   {lost} lost, at most {100 * deepest:.1f} cm deep", flush=True)
