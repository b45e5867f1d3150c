"""A take as NumPy arrays: in the world, in metres, with +Y up."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

import numpy as np

from poseblend.baking.contacts import contacts_of
from poseblend.baking.footage import Footage, Performance, Subject
from poseblend.baking.pose_arrays import multiplied, rates, turns, without_flips
from poseblend.baking.timeline import Timeline
from poseblend.physics.characters.specs import STATES
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE

VERSION = 1
_BLOCK_POSES = 1 << 16

_Block = tuple[Array, Array]  # Values of a few nodes in each frame of the recording, and their cuts.


def write_npz(file: IO[bytes], footage: Footage, timeline: Timeline) -> None:
    """As `np.savez`, which would need all the arrays at once."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, values in arrays_of(footage, timeline):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, values, allow_pickle=False)
            del values


def arrays_of(footage: Footage, timeline: Timeline) -> Iterator[tuple[str, Array]]:
    """Each is made when it is asked for."""
    actors, props, dt, nodes = footage.actors, footage.props, footage.world.dt, _describe_nodes(footage)

    def joined(parts: list[Array], *shape: int, dtype: Any = float) -> Array:
        return np.concatenate([np.zeros((footage.frames, 0, *shape), dtype), *parts], axis=1)

    def by_node(flags: Callable[[Subject], Array]) -> Array:
        bones = [flags(actor)[:, None].repeat(len(actor.asset.names), axis=1) for actor in actors]
        return joined(bones + [flags(prop)[:, None] for prop in props], dtype=bool)

    def with_props(of_actors: Iterable[_Block], part: slice) -> Iterator[_Block]:
        yield from of_actors
        if props:
            cuts = np.stack([prop.cuts for prop in props], axis=1)
            yield from _in_blocks(np.stack([prop.poses[:, part] for prop in props], axis=1), cuts)

    def in_world(part: slice) -> Iterator[_Block]:
        return with_props(
            (each for actor in actors for each in _in_blocks(actor.bones(part), actor.cuts[:, None])), part
        )

    def gathered(blocks: Iterable[_Block], width: int, make: Callable[[Array, Array], Array]) -> Array:
        result, start = np.empty((len(timeline), len(nodes["node"]), width), np.float32), 0
        for values, cuts in blocks:
            result[:, start : start + values.shape[1]] = make(values, cuts)
            start += values.shape[1]
        return result

    def numbers(values: Array, _: Array) -> Array:
        return timeline.numbers(values)

    def rotations(values: Array, _: Array) -> Array:
        return without_flips(timeline.rotations(values))

    def velocities(places: Array, cuts: Array) -> Array:
        return timeline.numbers(rates(np.diff(places, axis=0) / dt, cuts))

    def spins(values: Array, cuts: Array) -> Array:
        return timeline.numbers(rates(turns(values[:-1], values[1:]) / dt, cuts))

    yield from {"version": np.array(VERSION), "fps": np.array(timeline.fps, float), "time": timeline.times}.items()
    yield from nodes.items()
    yield "position", gathered(in_world(POSITION), 3, numbers)
    yield "rotation", gathered(in_world(ROTATION), 4, rotations)
    yield "scale", gathered(in_world(SCALE), 3, numbers)
    local = (each for actor in actors for each in _local_rotations(actor))
    yield "local_rotation", gathered(with_props(local, ROTATION), 4, rotations)
    yield "linear_velocity", gathered(in_world(POSITION), 3, velocities)
    yield "angular_velocity", gathered(in_world(ROTATION), 3, spins)
    centres = joined([actor.centre_of_mass[:, None] for actor in actors], 3)
    centre_cuts = joined([actor.cuts[:, None] for actor in actors], dtype=bool)
    yield "center_of_mass", timeline.numbers(centres).astype(np.float32)
    yield "center_of_mass_velocity", velocities(centres, centre_cuts).astype(np.float32)
    touching, forces = _contacts(footage, timeline, len(nodes["node"]))
    yield "contact_force", forces
    yield "present", timeline.nearest(by_node(lambda subject: subject.present))
    yield "contact", touching
    yield "actor", np.array([actor.id for actor in actors], str)
    yield "state", timeline.nearest(joined([actor.states[:, None] for actor in actors], dtype=np.int8))
    yield "state_names", np.array(STATES)
    yield "events", np.array(json.dumps(_events(footage, timeline)))


def _few_at_a_time(frames: int, nodes: int) -> list[slice]:
    """Of nodes, since each needs several times its memory on the way."""
    size = max(_BLOCK_POSES // frames, 1)
    return [slice(start, min(start + size, nodes)) for start in range(0, nodes, size)]


def _in_blocks(values: Array, cuts: Array) -> Iterator[_Block]:
    cuts = np.broadcast_to(cuts, values.shape[:2])
    return ((values[:, some].copy(), cuts[:, some]) for some in _few_at_a_time(*cuts.shape))


def _local_rotations(actor: Performance) -> Iterator[_Block]:
    """A root's is in the world."""
    for some in _few_at_a_time(*actor.local.shape[:2]):
        values, roots = actor.local.nodes(some)[:][..., ROTATION], actor.asset.tree.parents[some] < 0
        values[:, roots] = multiplied(actor.poses[:, None, ROTATION], values[:, roots])
        yield values, actor.cuts[:, None]


def _contacts(footage: Footage, timeline: Timeline, count: int) -> tuple[Array, Array]:
    """Flags and forces for every node. A prop has none."""
    flags, forces, start = np.zeros((len(timeline), count), bool), np.zeros((len(timeline), count, 3), np.float32), 0
    for actor in footage.actors:
        touching, by_bone = contacts_of(actor, footage.world)
        flags[:, start : start + touching.shape[1]] = timeline.nearest(touching)
        for bone, own in by_bone.items():
            forces[:, start + bone] = means = timeline.means(own)
            flags[:, start + bone] |= (np.abs(means) > 0).any(axis=1)
        start += touching.shape[1]
    return flags, forces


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
