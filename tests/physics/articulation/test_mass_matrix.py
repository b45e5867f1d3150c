"""The sparse, recursive mass matrix beside a dense one that is summed from each limb's Jacobian."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend.physics.articulation import mass_matrix
from poseblend.physics.articulation.equations import ENTRY, EQUATION, TALLY, UNKNOWN, System, begin
from poseblend.physics.articulation.jacobians import append_limb
from poseblend.physics.articulation.kinematics import place_limbs, spread_velocities
from poseblend.physics.articulation.records import LINK, RAGDOLL, WORK


def random_ragdoll(seed):
    """A tree of any shape. Wrapped records let the kernels' helpers run as plain Python."""
    rng = np.random.default_rng(seed)
    count = (1, 2, 32)[seed] if seed < 3 else int(rng.integers(3, 16))
    links, ragdoll = np.zeros(count, LINK).view(np.recarray), Fields(np.zeros(1, RAGDOLL))[0]
    for index, link in enumerate(links):
        link.parent = rng.integers(max(index - 3, 0), index) if index else -1
        above = links[link.parent].unknowns[: links[link.parent].width] if index else range(3)
        link.width = len(above) + 3
        link.unknowns[: link.width] = [*above, *range(3 + 3 * index, 6 + 3 * index)]
        link.mass, link.inertia_along, link.inertia_across = rng.uniform(0.2, 20), *rng.uniform(0.01, 0.3, 2)
        link.centre, link.axis = rng.normal(0, 0.2, 3), Rotation.random(random_state=rng).apply((0, 1, 0))
        limb = ragdoll.limbs[index]
        limb.offset[:], limb.relative[:] = rng.normal(0, 0.3, 3), Rotation.random(random_state=rng).as_quat()
    ragdoll.count, ragdoll.width = count, links.width.max()
    ragdoll.limbs[0].frame[:3] = rng.normal(0, 50, 3)
    place_limbs(ragdoll, links)
    return ragdoll, links, rng


class Fields:
    """A record whose fields, however nested, are attributes, as they are in a kernel."""

    def __init__(self, record):
        vars(self)["_record"] = record

    def __getattr__(self, name):
        value = self._record[name]
        return Fields(value) if value.dtype.names else value

    def __setattr__(self, name, value):
        self._record[name] = value

    def __getitem__(self, index):
        return Fields(self._record[index])


def jacobians(ragdoll, links, index, point):
    """From the unknowns to the velocity of a point of a limb, and to its spin."""
    linear, angular = np.zeros((2, 3, 3 + 3 * ragdoll.count))
    linear[:, :3] = np.eye(3)
    while index >= 0:
        columns = slice(3 + 3 * index, 6 + 3 * index)
        linear[:, columns] = np.cross(np.eye(3), point - ragdoll.limbs[index].frame[:3]).T
        angular[:, columns] = np.eye(3)
        index = links[index].parent
    return linear, angular


def dense(ragdoll, links):
    total = 0
    for index, link in enumerate(links):
        limb = ragdoll.limbs[index]
        linear, angular = jacobians(ragdoll, links, index, limb.centre)
        axis = Rotation.from_quat(limb.frame[3:]).apply(link.axis)
        inertia = link.inertia_across * np.eye(3) + (link.inertia_along - link.inertia_across) * np.outer(axis, axis)
        total += link.mass * linear.T @ linear + angular.T @ inertia @ angular
    return total


def packed(ragdoll, links):
    matrix = np.zeros((3 + 3 * ragdoll.count) * ragdoll.width)
    work = np.zeros(ragdoll.count, WORK).view(np.recarray)
    mass_matrix.weigh_limbs(ragdoll, links, work, tuple(ragdoll.limbs[0].frame[:3]))
    mass_matrix.fill_mass_matrix(ragdoll, links, work, matrix)
    return matrix


def lower_triangle(ragdoll, links, matrix):
    size = 3 + 3 * ragdoll.count
    lower = np.zeros((size, size))
    for unknown, row in enumerate(matrix.reshape(size, -1)):
        link = links[max(unknown // 3 - 1, 0)]
        columns = [each for each in link.unknowns[: link.width] if each <= unknown]
        lower[unknown, columns] = row[: len(columns)]
    return lower


@pytest.mark.parametrize("seed", range(10))
def test_the_mass_matrix_and_its_factors_agree_with_a_dense_one(seed):
    ragdoll, links, rng = random_ragdoll(seed)
    expected, matrix = dense(ragdoll, links), packed(ragdoll, links)
    assert_allclose(lower_triangle(ragdoll, links, matrix), np.tril(expected), atol=1e-9)

    mass_matrix.factor(ragdoll, links, matrix)
    stored = lower_triangle(ragdoll, links, matrix)
    lower, diagonal = np.tril(stored, -1) + np.eye(len(stored)), np.diag(stored) ** -2
    assert_allclose(lower.T @ np.diag(diagonal) @ lower, expected, atol=1e-8)

    momenta = rng.normal(size=len(expected))
    speeds = momenta.copy()
    mass_matrix.solve_speeds(ragdoll, links, matrix, speeds)
    assert_allclose(speeds, np.linalg.solve(expected, momenta), atol=1e-7)

    scaled = np.array([mass_matrix.scaled_speed(ragdoll, links, matrix, speeds, each) for each in range(len(speeds))])
    assert scaled @ scaled == pytest.approx(speeds @ expected @ speeds), "twice the kinetic energy"
    mass_matrix.to_speeds(ragdoll, links, matrix, scaled)
    assert_allclose(scaled, speeds, atol=1e-9)


@pytest.mark.parametrize("seed", range(3, 8))
def test_an_equation_on_a_limb_has_its_speed_and_its_effective_mass(seed):
    ragdoll, links, rng = random_ragdoll(seed)
    matrix, index = packed(ragdoll, links), int(rng.integers(ragdoll.count))
    mass_matrix.factor(ragdoll, links, matrix)
    point, direction = ragdoll.limbs[index].centre + rng.normal(0, 0.1, 3), rng.normal(size=3)
    row = direction @ jacobians(ragdoll, links, index, point)[0]
    system = System(
        *(Fields(np.zeros(200, kind)) for kind in (EQUATION, ENTRY, UNKNOWN)), None, None, Fields(np.zeros(1, TALLY))[0]
    )
    equation = begin(system)
    append_limb(system, equation, ragdoll, links, matrix, index, tuple(point), tuple(direction), (0.0, 0.0, 0.0))
    indices = (3 * system.entries.index[: equation.end, None] + range(3)).ravel()
    values = system.entries.value[: equation.end, :3].ravel()
    assert values @ values == pytest.approx(row @ np.linalg.solve(dense(ragdoll, links), row))

    speeds = rng.normal(size=len(row))
    scaled = [mass_matrix.scaled_speed(ragdoll, links, matrix, speeds, each) for each in indices]
    assert values @ scaled == pytest.approx(row @ speeds)
    spread_velocities(ragdoll, links, speeds)
    limb = ragdoll.limbs[index]
    assert direction @ (limb.linear + np.cross(limb.angular, point - limb.centre)) == pytest.approx(row @ speeds)
