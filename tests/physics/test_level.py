import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import Collider, HeightField, PhysicsWorld, RigidBody
from poseblend.physics.level.ground import ground_below
from poseblend.physics.level.survey import Nearby


def test_a_height_fields_grid_gives_the_ground_that_rays_on_its_triangles_give():
    random, world = np.random.default_rng(0), PhysicsWorld()
    field = HeightField(heights=random.uniform(-1, 1, (7, 12)), size=(9, 5))
    node = world.scene.create_node("hills", position=(1, 2, 3), rotation=Rotation.from_euler("y", 0.7).as_quat())
    collider = Collider(shape=field, position=(0.5, -1, 0.2), rotation=Rotation.from_euler("y", -2).as_quat())
    node.add_component(RigidBody(type="static", colliders=[collider]))
    world.add_body(node)
    _, _, surfaces, data, _ = world._simulation.characters.level.as_it_is()
    near, hits = Nearby(surfaces.view(np.recarray), data, np.array([0])), 0
    assert surfaces["grid"][0] >= 0
    for x, z in random.uniform(-5, 5, (200, 2)) + np.array([1, 3]):
        (height, normal, row), hit = ground_below(near, (x, 9.0, z), 20.0), world.raycast((x, 9, z), (0, -1, 0))
        assert (row < 0) == (hit is None)
        if hit:
            np.testing.assert_allclose([height, *normal], [hit.point[1], *hit.normal], atol=1e-5)
            hits += 1
    assert hits > 50
