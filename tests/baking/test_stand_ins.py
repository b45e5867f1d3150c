"""The figure that is drawn for a skeleton with no mesh."""

import numpy as np
import pytest

from poseblend import PhysicsWorld, Recorder
from poseblend.baking.options import TakeOptions
from poseblend.baking.previews.stage import Stage
from poseblend.baking.timeline import Timeline
from tests.support.characters import capsules
from tests.support.roles import sample


def crouching(name):
    """An actor halfway up from the floor, and its figure's triangles."""
    world = PhysicsWorld(ground=True)
    actor = world.add_actor(sample(name), clip="getup_faceup", clip_from="mannequin", ragdoll={})
    recorder = Recorder(world)
    recorder.step(120)
    footage = recorder.take().footage
    timeline = Timeline(footage.seconds, world.dt, TakeOptions(), np.array([footage.seconds]))
    return actor, Stage(footage, timeline).corners(0)


@pytest.mark.parametrize("name", ["bean.glb", "hips_spine_twisting.vrma"])
def test_no_strut_leads_out_of_the_body_to_a_marker_or_to_hips_on_the_floor(name):
    actor, corners = crouching(name)
    starts, ends, radii = capsules(actor)
    cores = np.linspace(starts, ends, 20)
    outside = (np.linalg.norm(corners.reshape(-1, 1, 1, 3) - cores, axis=-1) - radii).min(axis=(1, 2))
    assert outside.max() < 0.12 * actor.height


def test_a_stout_figure_whose_chest_does_not_hang_from_its_hips_has_one_thick_trunk():
    actor, corners = crouching("bean.glb")
    hips, chest = (actor.bone(role).transform.world_position for role in ("hips", "chest"))
    points = np.linspace(corners, np.roll(corners, 1, axis=1), 12).reshape(-1, 3)
    along = (points - hips) @ (chest - hips) / np.sum(np.square(chest - hips))
    for share in np.linspace(0, 1, 6):
        ring = points[np.abs(along - share) < 0.06]
        across = np.linalg.norm(ring - hips - share * (chest - hips), axis=1)
        assert ((across > 0.1 * actor.height) & (across < 0.3 * actor.height)).sum() > 10
