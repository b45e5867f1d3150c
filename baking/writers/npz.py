"""A take as NumPy arrays: in the world, in metres, with +Y up."""

import io
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from poseblend.baking.contacts import contacts_of
from poseblend.baking.footage import Footage, Subject
from poseblend.baking.pose_arrays import rates, turns, without_flips
from poseblend.baking.timeline import Timeline
from poseblend.physics.characters.specs import STATES
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE

VERSION = 1
_BLOCK_POSES = 1 << 18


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

    parts = [actor.bones for actor in actors] + [prop.poses[:, None] for prop in props]
    poses = parts[0] if len(parts) == 1 else joined(parts, 10)
    nodes, cuts = _describe_nodes(footage), by_node(lambda subject: subject.cuts)
    local = joined(
        [actor.local[..., ROTATION] for actor in actors] + [prop.poses[:, None, ROTATION] for prop in props], 4
    )
    local[:, nodes["parent"] < 0] = poses[:, nodes["parent"] < 0, ROTATION]
    centres = joined([actor.centre_of_mass[:, None] for actor in actors], 3)
    contacts, idle = [contacts_of(actor, footage.world) for actor in actors], np.zeros((footage.frames, len(props), 3))
    forces = timeline.means(joined([*(each[1] for each in contacts), idle], 3))
    touching = timeline.nearest(joined([*(each[0] for each in contacts), idle[..., 0] != 0], dtype=bool))
    centre_cuts = joined([actor.cuts[:, None] for actor in actors], dtype=bool)

    def by_block(make: Callable[[slice], Array]) -> Array:
        """A few nodes at a time, since each needs several times its memory on the way."""
        size = max(_BLOCK_POSES // footage.frames, 1)
        starts = range(0, max(poses.shape[1], 1), size)
        return np.concatenate([make(slice(at, at + size)).astype(np.float32) for at in starts], axis=1)

    def moves(some: slice) -> Array:
        return np.asarray(np.diff(poses[:, some, POSITION], axis=0) / dt)

    def spins(some: slice) -> Array:
        return turns(poses[:-1, some, ROTATION], poses[1:, some, ROTATION]) / dt

    numbers = {
        "position": by_block(lambda some: timeline.numbers(poses[:, some, POSITION])),
        "rotation": by_block(lambda some: without_flips(timeline.rotations(poses[:, some, ROTATION]))),
        "scale": by_block(lambda some: timeline.numbers(poses[:, some, SCALE])),
        "local_rotation": by_block(lambda some: without_flips(timeline.rotations(local[:, some]))),
        "linear_velocity": by_block(lambda some: timeline.numbers(rates(moves(some), cuts[:, some]))),
        "angular_velocity": by_block(lambda some: timeline.numbers(rates(spins(some), cuts[:, some]))),
        "center_of_mass": timeline.numbers(centres),
        "center_of_mass_velocity": timeline.numbers(rates(np.diff(centres, axis=0) / dt, centre_cuts)),
        "contact_force": forces,
    }
    return {
        "version": np.array(VERSION),
        "fps": np.array(timeline.fps, float),
        "time": timeline.times,
        **nodes,
        **{name: values.astype(np.float32, copy=False) for name, values in numbers.items()},
        "present": timeline.nearest(by_node(lambda subject: subject.present)),
        "contact": touching | (np.abs(forces) > 0).any(axis=2),
        "actor": np.array([actor.id for actor in actors], str),
        "state": timeline.nearest(joined([actor.states[:, None] for actor in actors], dtype=np.int8)),
        "state_names": np.array(STATES),
        "events": np.array(json.dumps(_events(footage, timeline))),
    }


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
