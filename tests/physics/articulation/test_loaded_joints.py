"""Chains, bridges and welds hold under loads many times their own mass, at default settings."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from poseblend import Capsule, Collider, FixedJoint, HingeJoint, Motor, PhysicsWorld
from tests.support.worlds import DT, FLOATING, G, about, ball, body, box, trace

LINK = 0.2  # Metres.
CAPSULE = [Collider(shape=Capsule(radius=0.03, height=LINK), rotation=about("z", 90))]


def ends(links, length):
    """Both ends of each link, in order along the chain."""
    return np.array(
        [
            link.position + Rotation.from_quat(link.rotation).apply((x * length / 2, 0, 0))
            for link in links
            for x in (-1, 1)
        ]
    )


def gaps(links, length):
    points = ends(links, length)
    return np.linalg.norm(points[2::2] - points[1:-1:2], axis=1).sum()


@pytest.mark.parametrize(
    ("count", "last_mass", "colliders", "ground"),
    [(20, 1, CAPSULE, False), (10, 10, CAPSULE, False), (10, 100, ball(0.05), False), (20, 100, CAPSULE, True)],
    ids=["even", "weighted", "beads", "onto the ground"],
)
def test_a_chain_released_from_the_horizontal_keeps_its_length_and_gains_no_energy(count, last_mass, colliders, ground):
    world, top, links = PhysicsWorld(ground=ground), 2.0, []
    masses = np.array([1.0] * (count - 1) + [last_mass])
    for index, mass in enumerate(masses):
        links.append(body(world, f"link{index}", (LINK * (index + 0.5), top, 0), colliders=colliders, mass=mass)[1])
        before = f"link{index - 1}" if index else None
        world.add_joint({"type": "ball", "a": f"link{index}", "b": before, "anchor": (LINK * index, top, 0)})

    def measure():
        energy = masses @ [G * (each.position[1] - top) + np.square(each.linear_velocity).sum() / 2 for each in links]
        stretch = gaps(links, LINK) + np.linalg.norm(ends(links[:1], LINK)[0] - (0, top, 0))
        return stretch, energy, links[-1].position[1]

    stretch, energy, height = trace(world, 300, measure).T
    assert stretch.max() < 0.01 * count * LINK
    assert energy.max() <= 0
    assert height.min() < top - 0.9 * min(top, count * LINK)  # It did swing.


@pytest.mark.parametrize("last_mass", [1, 100])
@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_a_short_chain_with_no_damping_gains_no_energy_with_its_spin_counted(count, last_mass):
    world, radius, links = PhysicsWorld(), 0.05, []
    masses, undamped = np.array([1.0] * (count - 1) + [last_mass]), {"linear_damping": 0, "angular_damping": 0}
    for index, mass in enumerate(masses):
        place, before = (LINK * (index + 0.5), 0, 0), f"link{index - 1}" if index else None
        links.append(body(world, f"link{index}", place, colliders=ball(radius), mass=mass, **undamped)[1])
        world.add_joint({"type": "ball", "a": f"link{index}", "b": before, "anchor": (LINK * index, 0, 0)})
    states = trace(world, 300, lambda: [[x.position[1], *x.linear_velocity, *x.angular_velocity] for x in links])
    potential = G * states[..., 0] @ masses
    kinetic = (np.square(states[..., 1:4]).sum(2) + 0.4 * radius**2 * np.square(states[..., 4:]).sum(2)) @ masses / 2
    # A velocity is that over the last step, so it goes with the height halfway through that step.
    energy = kinetic[1:] + (potential[1:] + potential[:-1]) / 2
    assert energy.max() < -1e-4 * potential.min()
    assert potential.max() < masses.sum() * G * (G * DT**2 / 8)  # The fall of half a step, which the first one skips.


def bridge(world, sag, joints):
    """Twelve planks of 1 kg, whose ends slope by `sag` radians. Gives them, the middle, and one end's joints."""
    slopes = np.linspace(-sag, sag, 12)
    points = np.vstack([(0, 0, 0), np.cumsum(0.5 * np.c_[np.cos(slopes), np.sin(slopes), 0 * slopes], axis=0)])
    plank = {"colliders": box(0.45, 0.06, 1), "mass": 1}
    planks = [
        body(world, f"plank{i}", (a + b) / 2, rotation=about("z", math.degrees(slope)), **plank)[1]
        for i, (a, b, slope) in enumerate(zip(points[:-1], points[1:], slopes, strict=True))
    ]
    pairs = [("plank0", None), *((f"plank{i + 1}", f"plank{i}") for i in range(11)), ("plank11", None)]
    made = [
        world.add_joint({"a": a, "b": b, "anchor": np.add(point, (0, 0, z)), **kind})
        for (a, b), point in zip(pairs, points, strict=True)
        for z, kind in joints
    ]
    return planks, points[6], made[: len(joints)]


@pytest.mark.parametrize("sag", [0, 0.45], ids=["taut", "sagging"])
@pytest.mark.parametrize(
    "joints",
    [[(0, {"type": "hinge", "axis": (0, 0, 1)})], [(z, {"type": "ball"}) for z in (-0.4, 0.4)]],
    ids=["hinges", "two ropes"],
)
def test_a_bridge_of_light_planks_bears_a_heavy_crate(sag, joints):
    world = PhysicsWorld()
    planks, middle, held_by = bridge(world, sag, joints)
    _, crate = body(world, "crate", np.add(middle, (0.2, 0.8, 0)), colliders=box(0.5, 0.5, 0.5), mass=100)
    opening, height = trace(world, 240, lambda: (gaps(planks, 0.5), crate.position[1] - middle[1])).T
    assert opening.max() < 0.01 * 6
    assert height.min() > -0.25 and np.linalg.norm(crate.linear_velocity) < 0.5
    if sag:  # One end pulls along its plank, and bears its share of the weight.
        pulls = trace(world, 60, lambda: sum(world.joint(each).force for each in held_by))
        slope = Rotation.from_quat(planks[0].rotation).magnitude()
        assert pulls.mean() * math.sin(slope) == pytest.approx(112 * G / 2, rel=0.2)


def test_a_heavy_crate_keeps_its_place_on_a_swaying_bridge_and_the_sway_dies_down():
    world = PhysicsWorld()
    planks, middle, _ = bridge(world, 0.3, [(z, {"type": "ball"}) for z in (-0.4, 0.4)])
    _, crate = body(world, "crate", np.add(middle, (0.6, 0.6, 0.1)), colliders=box(0.7, 0.7, 0.7), mass=100)
    world.step(180)

    def measure():
        under = Rotation.from_quat(planks[7].rotation).inv().apply(crate.position - planks[7].position)
        return under[2], np.linalg.norm(crate.linear_velocity)

    across, speed = trace(world, 600, measure).T
    assert np.ptp(across) < 0.002
    assert speed[-180:].max() < 0.9 * speed[:180].max()


@pytest.mark.parametrize(("mass", "speed"), [(50, 10), (500, 30)])
@pytest.mark.parametrize("distance", [2, 2.07, 2.13])
def test_a_weld_does_not_give_under_a_blow(mass, speed, distance):
    world = PhysicsWorld(**FLOATING)
    _, door = body(world, "door", (0, 1, 0), colliders=box(1, 2, 0.05), mass=20)
    world.add_joint(FixedJoint(a="door", anchor=(-0.5, 1, 0)))
    _, shot = body(world, "ball", (0.2, 1.2, distance), colliders=ball(0.2), mass=mass, linear_velocity=(0, 0, -speed))
    corner = trace(world, 40, lambda: door.position + Rotation.from_quat(door.rotation).apply((0.5, 1, 0)))
    assert np.linalg.norm(corner - (0.5, 2, 0), axis=1).max() < 0.01
    assert shot.position[2] > 0.15 and shot.linear_velocity[2] > -0.01


@pytest.mark.parametrize("target", [4, 2 * math.pi, -15])
def test_a_hinge_counts_turns(target):
    world = PhysicsWorld(**FLOATING)
    _, wheel = body(world, "wheel", colliders=box(), mass=10)
    hinge = world.add_joint(HingeJoint(a="wheel", axis=(0, 1, 0), motor=Motor(speed=6, target=target, max_force=100)))
    spins = trace(world, 45, lambda: wheel.angular_velocity[1])
    world = PhysicsWorld.from_snapshot(world.snapshot())
    world.step(200)
    assert np.sign(spins[10]) == np.sign(target)
    assert world.joint(hinge).position == pytest.approx(target, abs=0.01)
