"""An outward push on all that is near a point."""

import numpy as np

from poseblend.physics.bodies.proximity import gap_to_capsule, update_bounds
from poseblend.physics.bodies.records import DYNAMIC, NEW_VELOCITY, Bodies
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters.system import CharacterSystem
from poseblend.physics.specs import Blast
from poseblend.scene.kernel import Array, Floats, Floats2, Ints, kernel
from poseblend.scene.maths.vectors import Y_AXIS, distance, put, scaled, sub, unit, vec


@kernel
def _find_kicks(
    bodies: Bodies,
    data: Floats,
    center: Floats,
    impulse: float,
    radius: float,
    max_speed: float,
    rows: Ints,
    kicks: Floats2,
) -> int:
    """List the dynamic bodies in reach, each with the velocity that it gains, and count them."""
    count, at = 0, vec(center)
    for row in range(len(bodies)):
        body = bodies[row]
        if body.alive and body.type == DYNAMIC:
            gap = min(gap_to_capsule(data, body, at, at, 0.0, radius), distance(vec(body.frame), at))
            if gap < radius:
                speed = min(impulse / body.mass, max_speed) * (1.0 - max(gap, 0.0) / radius)
                put(kicks[count], scaled(unit(sub(vec(body.frame), at), Y_AXIS), speed))
                rows[count] = row
                count += 1
    return count


def set_off(blast: Blast, bodies: BodySystem, characters: CharacterSystem) -> None:
    if blast.impulse:
        _push_bodies(blast, bodies)
        for row in _in_reach(blast, characters).tolist():
            _push_character(blast, characters, row)


def _push_bodies(blast: Blast, bodies: BodySystem) -> None:
    table = bodies.table
    rows, kicks = np.empty(len(table.rows), np.int64), np.empty((len(table.rows), 3))
    update_bounds(table.rows)
    reach = np.array(blast.center), blast.impulse, blast.radius, blast.max_speed
    count = _find_kicks(table.rows, bodies.geometry.data, *reach, rows, kicks)
    rows = rows[:count]
    linear, dirty = table.rows["linear"][rows] + kicks[:count], table.rows["dirty"][rows] | NEW_VELOCITY
    table.edit_many(rows, linear=linear, dirty=dirty, velocity_given=True)


def _in_reach(blast: Blast, characters: CharacterSystem) -> Array:
    live = characters.table.live()
    activation = characters.table.rows["activation"][live]
    hips = characters.scene.graph.world_poses(np.ascontiguousarray(activation["hips"]))[:, :3]
    return np.asarray(live[np.linalg.norm(hips - blast.center, axis=1) < blast.radius + activation["reach"]])


def _push_character(blast: Blast, characters: CharacterSystem, row: int) -> None:
    """The limbs share one impulse by their masses, and each is pushed from where it is."""
    capsules, masses = characters.capsules(row), characters.ragdolls.links_at(row)["mass"]
    centres = (capsules[:, :3] + capsules[:, 3:6]) / 2
    distances = np.linalg.norm(centres - blast.center, axis=1)
    fades = np.clip(1.0 - (distances - capsules[:, 6]) / blast.radius, 0.0, 1.0)
    if fades.any():
        outward = np.array([unit(sub(centre, blast.center), Y_AXIS) for centre in centres.tolist()])
        sizes = masses * fades * min(blast.impulse / masses.sum(), blast.max_speed)
        limb = int(sizes.argmax())
        impulses = sizes[:, None] * outward
        characters.strike(row, limb, centres[limb], impulses, np.zeros_like(impulses), sizes.sum() / masses.sum())
