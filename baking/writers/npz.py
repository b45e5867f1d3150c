"""A take as NumPy arrays: in the world, in metres, with +Y up."""

import io
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from poseblend.baking.footage import Footage, Performance, Subject
from poseblend.baking.pose_arrays import rotated, turns, without_flips
from poseblend.baking.timeline import Timeline
from poseblend.physics.characters.specs import STATES
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE

VERSION = 1
_NEAR_GROUND = 0.012  # Of a figure's height. Clips do not put a foot exactly on the floor.


def write_npz(footage: Footage, timeline: Timeline) -> bytes:
    file = io.BytesIO()
    arrays: dict[str, Any] = arrays_of(footage, timeline)
    np.savez(file, **arrays)
    return file.getvalue()


def arrays_of(footage: Footage, timeline: Timeline) -> dict[str, Array]:
    actors, props, dt = footage.actors, footage.props, footage.world.dt

    def joined(parts: list[Array], *shape: int, dtype: Any = float) -> Array:
        return np.concatenate([np.zeros((footage.frames, 0, *shape), dtype), *parts], axis=1)

    def by_node(flags: Callable[[Subject], Array]) -> Array:
        bones = [flags(actor)[:, None].repeat(len(actor.asset.names), axis=1) for actor in actors]
        return joined(bones + [flags(prop)[:, None] for prop in props], dtype=bool)

    poses = joined([actor.bones for actor in actors] + [prop.poses[:, None] for prop in props], 10)
    nodes, cuts = _describe_nodes(footage), by_node(lambda subject: subject.cuts)
    local = joined(
        [actor.local[..., ROTATION] for actor in actors] + [prop.poses[:, None, ROTATION] for prop in props], 4
    )
    local[:, nodes["parent"] < 0] = poses[:, nodes["parent"] < 0, ROTATION]
    centres = joined([centre_of_mass(actor)[:, None] for actor in actors], 3)
    contacts = [_contacts(actor, footage.world.ground) for actor in actors]
    numbers = {
        "position": timeline.numbers(poses[..., POSITION]),
        "rotation": without_flips(timeline.rotations(poses[..., ROTATION])),
        "scale": timeline.numbers(poses[..., SCALE]),
        "local_rotation": without_flips(timeline.rotations(local)),
        "linear_velocity": timeline.numbers(_rates(np.diff(poses[..., POSITION], axis=0) / dt, cuts)),
        "angular_velocity": timeline.numbers(_rates(turns(poses[:-1, :, ROTATION], poses[1:, :, ROTATION]) / dt, cuts)),
        "center_of_mass": timeline.numbers(centres),
        "center_of_mass_velocity": timeline.numbers(
            _rates(np.diff(centres, axis=0) / dt, joined([actor.cuts[:, None] for actor in actors], dtype=bool))
        ),
    }
    return {
        "version": np.array(VERSION),
        "fps": np.array(timeline.fps, float),
        "time": timeline.times,
        **nodes,
        **{name: values.astype(np.float32) for name, values in numbers.items()},
        "present": timeline.nearest(by_node(lambda subject: subject.present)),
        "contact": timeline.nearest(joined([*contacts, np.zeros((footage.frames, len(props)), bool)], dtype=bool)),
        "actor": np.array([actor.id for actor in actors], str),
        "state": timeline.nearest(joined([actor.states[:, None] for actor in actors], dtype=np.int8)),
        "state_names": np.array(STATES),
        "events": np.array(json.dumps(_events(footage, timeline))),
    }


def centre_of_mass(actor: Performance) -> Array:
    """Of its ragdoll, as shown. Without one it is NaN."""
    if not actor.ragdoll:
        return np.full((len(actor.poses), 3), np.nan)
    starts, ends = _capsule_ends(actor)
    shares = np.array([body.mass_share for body in actor.ragdoll.bodies or ()])
    return np.asarray(np.average((starts + ends) / 2, axis=1, weights=shares))


def _capsule_ends(actor: Performance) -> tuple[Array, Array]:
    assert actor.ragdoll and actor.ragdoll.bodies
    bodies = actor.ragdoll.bodies
    bones = actor.bones[:, [int(body.bone) for body in bodies]]
    starts, ends = np.array([body.start for body in bodies]), np.array([body.end for body in bodies])
    position, rotation = bones[..., POSITION], bones[..., ROTATION]
    return position + rotated(rotation, starts), position + rotated(rotation, ends)


def _contacts(actor: Performance, has_ground: bool) -> Array:
    """The solver knows only of disturbed characters, so the ground is also judged by distance."""
    contacts = actor.touching.copy()
    if has_ground and actor.ragdoll and (bodies := actor.ragdoll.bodies):
        starts, ends = _capsule_ends(actor)
        gaps = np.minimum(starts[..., 1], ends[..., 1]) - [body.radius for body in bodies]
        near = _NEAR_GROUND * figure_of(actor.asset.upright).height * actor.scale
        contacts[:, [int(body.bone) for body in bodies]] |= gaps < near
    return np.asarray(contacts & actor.present[:, None])


def _rates(changes: Array, cuts: Array) -> Array:
    """That of the step into each frame. A cut keeps the rate from before it, and the first frame takes the second's."""
    if not len(changes):
        return np.zeros((1, *changes.shape[1:]))
    rates = np.concatenate([np.zeros_like(changes[:1]), changes])
    source = np.maximum.accumulate(np.where(cuts, 0, np.arange(len(rates))[:, None]), axis=0)
    source[0] = source[1]
    return np.take_along_axis(rates, source[..., None], axis=0)


def _describe_nodes(footage: Footage) -> dict[str, Array]:
    rows: list[tuple[str, str, str, int, int, float]] = []
    for number, actor in enumerate(footage.actors):
        roles = {bone: role for role, bone in figure_of(actor.asset.upright).roles.items()}
        shares = {body.bone: body.mass_share for body in (actor.ragdoll and actor.ragdoll.bodies) or ()}
        per_share = (actor.ragdoll.mass or 0.0) / sum(shares.values()) if actor.ragdoll else 0.0
        first = len(rows)
        for bone, (name, parent) in enumerate(zip(actor.asset.names, actor.asset.tree.parents.tolist(), strict=True)):
            above, mass = first + parent if parent >= 0 else -1, per_share * shares.get(bone, 0.0)
            rows.append((f"{actor.id}.{bone}", name or "", roles.get(bone, ""), above, number, mass))
    rows += [(prop.id, prop.id, "", -1, -1, 0.0) for prop in footage.props]
    kinds = {"node": str, "name": str, "role": str, "parent": np.int32, "owner": np.int32, "mass": np.float32}
    return {name: np.array([row[column] for row in rows], kind) for column, (name, kind) in enumerate(kinds.items())}


def _events(footage: Footage, timeline: Timeline) -> list[dict[str, Any]]:
    """Each has its time in the file, and the first frame that shows it."""
    events = []
    for event in footage.events:
        time = event["time"] - timeline.start
        if -1e-9 <= time <= timeline.times[-1] + 1e-9:
            events.append({**event, "time": round(time, 9), "frame": int(np.searchsorted(timeline.times, time - 1e-9))})
    return events
