"""From a ragdoll to its bones. Bones blend rotations against their parents, so no blend changes a length."""

import math

from physics.ragdolls.following import read_shown, read_targets
from physics.ragdolls.records import RISEN, WEIGHT, Links, Ragdolls, capsule
from scene.graph.records import Nodes
from scene.graph.world import set_local, world_to_local
from scene.kernel import Floats2, Ints, Row, inline, kernel
from scene.maths.poses import Frame, chain, frame, put_frame
from scene.maths.quaternions import from_turn, inverse, multiply, normalized, quat, slerp
from scene.maths.vectors import X_AXIS, add, lerp, progress, put, scaled, smoothstep, vec, vec_at


@inline
def _write_bones(nodes: Nodes, ragdoll: Row, links: Links, changed: int) -> None:
    """Give the bones the frames in `shown`. Those whose bit in `changed` is clear keep the clip's, bit for bit."""
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        node = nodes[limb.node]
        put_frame(limb.clip_local, frame(node.local))
        if changed >> index & 1 or (link.loose and changed):
            converted, local = world_to_local(nodes, limb.node, frame(limb.shown), vec_at(node.local, 7))
            if converted:
                set_local(
                    node, (local[0] if index == 0 or link.loose else vec(node.local), normalized(local[1]), local[2])
                )
    ragdoll.blended = changed != 0


@inline
def _hang(ragdoll: Row, link: Row, index: int, own: Frame) -> None:
    put_frame(ragdoll.limbs[index].shown, chain(frame(ragdoll.limbs[link.parent].shown), own) if index else own)


@inline
def _blend(ragdoll: Row, links: Links) -> int:
    changed = 0
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        weight = max(limb.controls[WEIGHT], ragdoll.override)
        position = vec(limb.offset) if index else lerp(vec(limb.target), vec(limb.frame), weight)
        rotation = (
            quat(limb.relative) if weight == 1.0 else slerp(quat(limb.target_relative), quat(limb.relative), weight)
        )
        _hang(ragdoll, links[ragdoll.links + index], index, (position, rotation))
        changed |= int(weight > 0.0) << index
    return changed


@inline
def _rise(ragdoll: Row, links: Links) -> int:
    """While a lying pose fades into the clip: keep it on the floor and, with no clip to do so, gather its legs."""
    t, lowest = progress(ragdoll.rise_time, ragdoll.rise_duration), math.inf
    tuck = smoothstep(t / 0.45) * smoothstep((1.0 - t) / 0.4) if ragdoll.unaided else 0.0
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        rotation = quat(limb.target_relative)
        if link.tuck != 0.0:
            tucked = multiply(
                multiply(quat(link.socket), from_turn(scaled(X_AXIS, link.tuck))), inverse(quat(link.plug))
            )
            rotation = slerp(rotation, tucked, tuck)
        position = vec(limb.offset) if index else vec(limb.target)
        if link.loose:  # A fade of local poses would part such a bone from its parent.
            position = lerp(vec(limb.lying_offset), position, smoothstep((t - 0.7) / 0.3))
        _hang(ragdoll, link, index, (position, rotation))
        start, end = capsule(link, frame(limb.shown))
        lowest = min(lowest, min(start[1], end[1]) - link.radius)
    lift = (ragdoll.floor - lowest) * smoothstep(t / 0.2) * smoothstep((1.0 - t) / 0.2)
    for index in range(ragdoll.count):
        put(ragdoll.limbs[index].shown, add(vec(ragdoll.limbs[index].shown), (0.0, lift, 0.0)))
    return (1 << int(ragdoll.count)) - 1


@kernel
def publish_ragdolls(nodes: Nodes, ragdolls: Ragdolls, rows: Ints, links: Links) -> None:
    for row in rows:
        ragdoll = ragdolls[row]
        ragdoll.blended = False
        if ragdoll.in_solver or ragdoll.rise_duration > 0.0:
            read_targets(nodes, ragdoll, links)  # A constraint may have changed them since the Animate stage.
            if ragdoll.stopped:
                for index in range(ragdoll.count):  # What the solver has may not even be finite.
                    put_frame(ragdoll.limbs[index].frame, frame(ragdoll.limbs[index].last_good))
                    put_frame(ragdoll.limbs[index].shown, frame(ragdoll.limbs[index].last_good))
                changed = (1 << ragdoll.count) - 1
            else:
                changed = _blend(ragdoll, links) if ragdoll.in_solver else _rise(ragdoll, links)
                for index in range(ragdoll.count):
                    put_frame(ragdoll.limbs[index].last_good, frame(ragdoll.limbs[index].shown))
            _write_bones(nodes, ragdoll, links, changed)


@kernel
def unpublish_ragdolls(nodes: Nodes, ragdolls: Ragdolls) -> None:
    """Put the clip's pose back on the bones."""
    for row in range(len(ragdolls)):
        ragdoll = ragdolls[row]
        for index in range(ragdoll.count if ragdoll.blended else 0):
            limb = ragdoll.limbs[index]
            position, rotation = frame(limb.clip_local)
            set_local(nodes[limb.node], (position, rotation, vec_at(nodes[limb.node].local, 7)))


@kernel
def collect_notices(ragdolls: Ragdolls, out: Ints) -> int:
    """At the end of a step. Lists the ragdolls that have something to report, and counts them."""
    count = 0
    for row in range(len(ragdolls)):
        ragdoll = ragdolls[row]
        if ragdoll.rise_duration > 0.0 and progress(ragdoll.rise_time, ragdoll.rise_duration) == 1.0:
            ragdoll.rise_duration, ragdoll.blended = 0.0, False
            ragdoll.notices |= RISEN
        if ragdoll.notices:
            out[count] = row
            count += 1
    return count


@kernel
def read_capsules(nodes: Nodes, ragdolls: Ragdolls, row: int, links: Links, out: Floats2) -> None:
    """Both ends and the radius of each capsule, as shown."""
    ragdoll = ragdolls[row]
    read_shown(nodes, ragdoll)
    for index in range(ragdoll.count):
        link = links[ragdoll.links + index]
        start, end = capsule(link, frame(ragdoll.limbs[index].shown))
        put(out[index], start)
        put(out[index, 3:], end)
        out[index, 6] = link.radius
