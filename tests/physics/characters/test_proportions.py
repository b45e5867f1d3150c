"""Birds weigh what birds do and keep their shape, and a cartoon's head and hands lie on the floor."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from poseblend import PhysicsWorld
from poseblend.commands.migration import from_version_1
from poseblend.scene.anatomy.figure import figure_of
from tests.support.characters import capsules, masses
from tests.support.roles import sample
from tests.support.skins import Skin
from tests.support.worlds import step_until


def placed(asset):
    world = PhysicsWorld(ground=True)
    return world, world.add_actor(asset, ragdoll={})


def water_in(actor):
    starts, ends, radii = capsules(actor)
    return 1000 * (np.pi * radii**2 * (np.linalg.norm(ends - starts, axis=1) + 4 / 3 * radii)).sum()


@pytest.mark.parametrize("named", [True, False])
def test_a_gull_weighs_what_one_of_its_span_would_and_little_of_that_is_wing(named):
    asset = sample("m2m_bird.glb")
    stripped = replace(asset, skeleton=replace(asset.skeleton, names=(None,) * len(asset.names)))
    actor = placed(asset if named else stripped)[1]
    herring_gull = 1.1 * (np.ptp(asset.model.rest_bounds[:, 2]) / 0.6) ** 3  # 1.1 kg at a length of 0.6 m.
    assert 0.5 < actor.ragdoll.mass / herring_gull < 2
    names = np.array([asset.names[body.bone] for body in actor.ragdoll.bodies])
    assert masses(actor)[np.char.startswith(names, "wing")].sum() < 0.3 * actor.ragdoll.mass
    assert not any("feather" in name for name in names)


@pytest.mark.parametrize("name", ["floor_root_as_hips.glb", "control_quadruped.glb", "m2m_horse.glb"])
def test_legs_are_no_wings(name):
    actor = placed(sample(name))[1]
    assert actor.ragdoll.mass == pytest.approx(water_in(actor))


def test_a_bird_that_version_1_logged_stays_as_heavy_as_water():
    asset = sample("bird_tail_above_hips.glb")
    world, actor = placed(asset)
    then = {"height": actor.height, "inferred": {}, "roles": actor.roles}
    logged = {"op": "create_actor", "asset": asset.id, "ragdoll": {}}
    mass = from_version_1(logged, world, lambda _: asset, lambda _: then)["ragdoll"]["mass"]
    assert mass == pytest.approx(water_in(actor)) and actor.ragdoll.mass < mass / 2


def test_a_bird_that_is_knocked_over_stretches_its_skin_little_more_than_its_own_clips_do():
    stretches = []
    for impulse in (None, (0.5, 0, -4), (4, 0, 0), (0, 0, 4)):
        world, actor = placed(sample("m2m_bird.glb"))
        skin = Skin(actor)
        actor.hit("hips", actor.ragdoll.mass * np.array(impulse)) if impulse else actor.play("Walk")
        for _ in range(8):
            world.step(12)
            skin.watch()
        stretches.append(skin.stretch)
    assert max(stretches[1:]) < 1.6 * stretches[0]


@pytest.mark.parametrize("name", ["kenney_soldier.glb", "short_upper_arm.glb", "stubby_ik_feet.glb"])
@pytest.mark.parametrize("way", [(0, 0, -1), (1, 0, 0), (-0.7, 0, 0.7)])
def test_large_heads_and_long_fingers_lie_on_the_floor(name, way):
    world, actor = placed(sample(name))
    actor.hit(actor.roles.get("chest", "hips"), 4 * actor.ragdoll.mass * np.array(way))
    step_until(world, "settled", 8)
    skeleton, poses, lows = figure_of(actor.asset).skeleton, actor.poses(), {}
    for bone, points in skeleton.flesh.items():
        turned = Rotation.from_quat(poses[bone, 3:7]).apply(skeleton.to_local(bone, points) * poses[bone, 7:])
        lows[bone] = (turned[:, 1].min() + poses[bone, 1]) / actor.height
    assert min(lows.values()) > -0.075 and lows[actor.roles["head"]] < 0.075
