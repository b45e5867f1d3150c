"""Sleeping bodies are not read back from pybullet, and that changes nothing."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld
from poseblend.physics.bullet.client import Client
from poseblend.physics.bullet.sleepers import Sleepers
from tests.support.worlds import ball, body, box, trace


def yard(disturbance):
    """A row of crates that touch, and one far off. Gives their bodies, once they sleep and something sets out."""
    world, places = PhysicsWorld(ground=True), [(0.5 * at, 0.25, 0) for at in range(8)] + [(0, 0.25, 9)]
    crates = [body(world, f"crate {at}", each, colliders=box(0.5, 0.5, 0.5))[1] for at, each in enumerate(places)]
    world.step(200)
    kind, speed = {"rolled": ("dynamic", 6), "shot": ("dynamic", 90), "ram": ("kinematic-velocity", 2)}[disturbance]
    body(world, "striker", (-2, 0.25, 0), kind, colliders=ball(0.25), mass=2000)[1].linear_velocity = (speed, 0, 0)
    return world, crates


@pytest.mark.parametrize("disturbance", ["rolled", "shot", "ram"])
def test_a_sleeping_row_moves_as_if_every_body_were_read(disturbance, monkeypatch):
    def track():
        world, crates = yard(disturbance)
        return trace(world, 90, lambda: [each.position for each in crates])

    found = track()
    monkeypatch.setattr(Sleepers, "states", lambda self, bodies, dt, read: read(self._ids.tolist()))
    assert_allclose(found, track(), rtol=0, atol=1e-12)
    assert found[-1, -2, 0] > 3.55  # The blow reached the far end.


def test_a_sleeper_far_from_all_that_moves_is_not_read(monkeypatch):
    (world, crates), counts, states = yard("ram"), [], Client.states
    world.step(3)
    monkeypatch.setattr(Client, "states", lambda self, ids: counts.append(len(ids)) or states(self, ids))
    world.step(87)
    assert max(counts) == len(crates) - 1 and len(counts) < 87


@pytest.mark.parametrize("materials", [1, 2])
def test_a_static_body_that_is_moved_after_a_long_rest_holds_things_in_its_new_place(materials):
    world, colliders = PhysicsWorld(ground=True), box(2, 1, 2) + box(1, 0.5, 1, friction=0.9) * (materials - 1)
    table, _ = body(world, "table", (0, 0.5, 0), "static", "manual", colliders=colliders)
    body(world, "other", (-9, 0.5, 0))
    world.step(200)
    table.transform.position = (9, 0.5, 0)
    world.step(5)
    _, crate = body(world, "crate", (9, 1.3, 0), colliders=box(0.5, 0.5, 0.5), report_contacts=True)
    heights = trace(world, 60, lambda: crate.position[1])
    assert np.min(heights) > 1.24 and heights[-1] == pytest.approx(1.25, abs=1e-3)
