"""Measuring a walk from outside: from the bones as they are shown, the model's own soles, and rays."""

import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import PhysicsWorld, Recorder
from poseblend.commands.reads.balance import balance_view
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.retargeting.physique import physique_of
from tests.support.characters import worst_pop
from tests.support.levels import RISER, TREAD, stairs
from tests.support.rigs import CHARACTERS, rig
from tests.support.worlds import step_until

GHOST = {"group": 2}  # A ragdoll that these rays miss, since they look for group 1.
_PLANTED = 0.008  # Metres over the ground.
_BESIDE = np.array(
    [(x * far, 0, z * far) for far in (0.005, 0.01, 0.018) for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1))]
)


def walker(name="mannequin", world=None, **options):
    world = world or PhysicsWorld(ground=True)
    options = {"height": 1.75, "controller": {}, **options}
    return world, world.add_actor(rig(CHARACTERS.get(name, (name,))[0]), **options)


def down_the_stairs(name, seed):
    """Knocked over on its way up. Watched from when its limbs have left their lying pose, until it climbs again."""
    random, (world, hero) = np.random.default_rng(seed), walker(name, position=(0, 0, 1), ragdoll=GHOST)
    stairs(world)
    hero.move(to=(0, 0, 8), speed=1.4)
    height = random.uniform(6, 9.5) * RISER
    while hero.position[1] < height:
        world.step()
    hero.hit("chest", (random.uniform(-25, 25), 0, -random.uniform(30, 90)))
    hero.fall(protect=bool(random.random() < 0.7))
    step_until(world, "settled", 12)
    hero.get_up()
    world.step(20)
    watch = Watch(world, hero)
    watch.until("got_up", 8)
    watch.step(180)
    return watch


def over_the_stairs(name, is_down, speed, away, riser=RISER, tread=TREAD):
    """Ten of them, from `away` metres before the first. Gives the watch, and the stair of each footfall."""
    ends = [(0, 0, -away), (0, 0, 9 * tread + 2)] if not is_down else [(0, 10 * riser, 9 * tread + away), (0, 0, -2)]
    world, hero = walker(name, position=ends[0], ragdoll=GHOST)
    stairs(world, start=0, landing=away + 3, riser=riser, tread=tread)
    hero.move(to=ends[1], speed=speed)
    watch, treads, goals = Watch(world, hero), [], {}
    while "arrived" not in [event.type for event in watch.step().events]:
        swinging = {step["bone"]: step["position"][1] for step in balance_view(world, hero.id)["next_steps"]}
        treads += [round(height / riser) for bone, height in goals.items() if bone not in swinging]
        goals = swinging
        assert world.time < 30
    return watch, treads


def assert_sound(watch, steps=slice(None)):
    assert watch.depths()[steps].max() < 0.02, watch.summary()
    counted = set(np.arange(len(watch.states))[steps].tolist())
    assert max(slide for slide, step in watch.slides() if step in counted) < 0.03, watch.summary()


def sole_points(actor, side):
    """A foot's outline, as (bone, points in that bone's own axes)."""
    physique, skeleton = physique_of(actor.asset.upright), figure_of(actor.asset.upright).skeleton
    for bone in physique.parts(side, "foot", "toes"):
        standing = physique.outline(bone) @ physique.rig.alignment[bone]
        yield bone, standing @ np.linalg.inv(skeleton.rest_matrices[bone, :3, :3]).T


class Watch:
    """Steps a world, and keeps what one actor's feet did."""

    def __init__(self, world, actor):
        self.world, self.actor, self.recorder = world, actor, Recorder(world)
        self._soles = [list(sole_points(actor, side)) for side in ("left", "right")]
        self.points, self.heights, self.bones, self.events, self.states = [], [], [], [], []

    def step(self, steps=1):
        for _ in range(steps):
            result = self.recorder.step()
            self.events += result.events
            poses = self.actor.poses()
            points = [np.vstack([self._placed(poses[bone], own) for bone, own in sole]) for sole in self._soles]
            self.points.append(points)
            self.heights.append([self._over_ground(each) for each in points])
            self.bones.append(poses[list(self.actor.roles.values()), :3])
            self.states.append(self.actor.state)
        return result

    def until(self, kind, seconds):
        for _ in range(round(seconds / self.world.dt)):
            seen = len(self.events)
            self.step()
            if any(each.type == kind and each.actor == self.actor.id for each in self.events[seen:]):
                return
        raise AssertionError(f"no {kind} within {seconds} s; it is {self.actor.state} at {self.actor.position}")

    def depths(self):
        """Of its deeper foot in the ground, in each step."""
        return np.array([-min(each.min() for each in feet) for feet in self.heights])

    def slides(self, carried=None):
        """For each time that a foot was on the ground: how far its stillest point there went, and the last step."""
        found = [(0.0, 0)]
        for side in (0, 1):
            points, down = (np.array([each[side] for each in values]) for values in (self.points, self.heights))
            points = points if carried is None else points - carried[:, None]
            down, total = down < _PLANTED, np.zeros(2)
            for step, (move, touching) in enumerate(
                zip(np.diff(points[..., ::2], axis=0), down[1:] & down[:-1], strict=True)
            ):
                moves = move[touching] if self.states[step] == "animated" else []
                total = total + moves[np.linalg.norm(moves, axis=1).argmin()] if len(moves) else np.zeros(2)
                found.append((float(np.linalg.norm(total)), step))
        return found

    def pops(self):
        return worst_pop(np.array(self.bones))

    def summary(self):
        depths, pops, (slide, step) = self.depths(), self.pops(), max(self.slides())
        return (
            f"depth {depths.max():.3f}@{depths.argmax()} slide {slide:.3f}@{step} pop {pops.max():.3f}@{pops.argmax()}"
        )

    @staticmethod
    def _placed(pose, points):
        return pose[:3] + Rotation.from_quat(pose[3:7]).apply(points * pose[7:])

    def _over_ground(self, points):
        """A point that is just behind a riser is that far inside, and not as far as the tread is over it."""
        heights = self._straight_over(points)
        for at in np.flatnonzero(heights < -_BESIDE.max()):
            beside = np.minimum(self._straight_over(points[at] + _BESIDE), 0)
            heights[at] = max(heights[at], -np.hypot(np.linalg.norm(_BESIDE, axis=1), beside).min())
        return heights

    def _straight_over(self, points):
        rays = [
            {"origin": (x, y + 0.3, z), "direction": (0, -1, 0), "distance": 9, "mask": 1}
            for x, y, z in points.tolist()
        ]
        return np.array([hit.distance - 0.3 if hit else 9.0 for hit in self.world.raycast_many(rays)])
