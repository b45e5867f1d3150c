"""From a ragdoll to its bones. Bones blend rotations against their parents, so no blend changes a length."""

from poseblend.physics.characters.following import read_shown, read_targets
from poseblend.physics.characters.records import RISEN, WEIGHT, Links, Ragdolls, capsule, hang
from poseblend.physics.characters.rising import rise
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import set_local, world_to_local
from poseblend.scene.kernel import Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, put_frame
from poseblend.scene.maths.quaternions import normalized, quat, slerp
from poseblend.scene.maths.vectors import lerp, progress, put, vec, vec_at


@inline
def _write_bones(nodes: Nodes, ragdoll: Row, links: Links, changed: int, tick: int) -> None:
    """Give the bones the frames in `shown`. Those whose bit in `changed` is clear keep the clip's, bit for bit."""
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        node = nodes[limb.node]
        put_frame(limb.clip_local, frame(node.local))
        if changed >> index & 1 or (link.loose and changed):
            converted, local = world_to_local(nodes, limb.node, frame(limb.shown), vec_at(node.local, 7))
            if converted:
                set_local(
                    node,
                    (local[0] if index == 0 or link.loose else vec(node.local), normalized(local[1]), local[2]),
                    tick,
                )
    ragdoll.blended = changed != 0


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
        hang(ragdoll, links[ragdoll.links + index], index, (position, rotation))
        changed |= int(weight > 0.0) << index
    return changed


@kernel
def publish_ragdolls(nodes: Nodes, ragdolls: Ragdolls, rows: Ints, links: Links, tick: int) -> None:
    for row in rows:
        ragdoll = ragdolls[row]
        ragdoll.blended = False
        if ragdoll.in_solver or ragdoll.rise_duration > 0.0:
            read_targets(nodes, ragdoll, links)  # A constraint may have changed them since the Animate stage.
            changed = (1 << ragdoll.count) - 1
            if ragdoll.stopped:
                for index in range(ragdoll.count):  # What the solver has may not even be finite.
                    put_frame(ragdoll.limbs[index].frame, frame(ragdoll.limbs[index].last_good))
                    put_frame(ragdoll.limbs[index].shown, frame(ragdoll.limbs[index].last_good))
            elif ragdoll.in_solver:
                changed = _blend(ragdoll, links)
            else:
                rise(ragdoll, links)
            for index in range(ragdoll.count):
                put_frame(ragdoll.limbs[index].last_good, frame(ragdoll.limbs[index].shown))
            _write_bones(nodes, ragdoll, links, changed, tick)


@kernel
def unpublish_ragdolls(nodes: Nodes, ragdolls: Ragdolls) -> None:
    """Put the clip's pose back on the bones."""
    for row in range(len(ragdolls)):
        ragdoll = ragdolls[row]
        for index in range(ragdoll.count if ragdoll.blended else 0):
            limb = ragdoll.limbs[index]
            put_frame(nodes[limb.node].local, frame(limb.clip_local))
            nodes[limb.node].version += 1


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
