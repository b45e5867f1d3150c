"""From a ragdoll to its bones. Bones blend rotations against their parents, so no blend changes a length."""

from poseblend.physics.articulation.records import Links, Ragdolls, capsule
from poseblend.physics.characters.animated_pose import read_animated, read_shown
from poseblend.physics.characters.records import TRACKING_AT, WEIGHT, Characters
from poseblend.scene.compiler import prefetch
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import set_local, world_to_local
from poseblend.scene.kernel import Floats2, Ints, Row, inline, kernel, out_of_line
from poseblend.scene.maths.poses import Frame, chain, frame, put_frame
from poseblend.scene.maths.quaternions import normalized, quat, slerp
from poseblend.scene.maths.vectors import lerp, put, vec, vec_at

_ROWS_AHEAD = 8  # Most characters need only a look, so one that is this far on is prefetched.


@inline
def hang(character: Row, link: Row, index: int, own: Frame) -> None:
    """Set a limb's `shown` from its frame against its parent's."""
    put_frame(character.limbs[index].shown, chain(frame(character.limbs[link.parent].shown), own) if index else own)


@out_of_line
def put_in_world(nodes: Nodes, row: int, world: Frame, tick: int) -> None:
    converted, local = world_to_local(nodes, row, world, vec_at(nodes[row].local, 7))
    if converted:
        set_local(nodes[row], (local[0], normalized(local[1]), local[2]), tick)


@inline
def write_bones(nodes: Nodes, character: Row, changed: int, tick: int) -> None:
    """Give the bones the frames in `shown`. Those whose bit in `changed` is clear stay as animated, bit for bit."""
    for index in range(character.count):
        limb = character.limbs[index]
        node = nodes[limb.node]
        put_frame(limb.last_shown, frame(limb.shown))
        put_frame(limb.animated.local, frame(node.local))
        if changed >> index & 1 or (limb.loose and changed):
            converted, local = world_to_local(nodes, limb.node, frame(limb.shown), vec_at(node.local, 7))
            if converted:
                position = local[0] if index == 0 or limb.loose else vec(node.local)
                set_local(node, (position, normalized(local[1]), local[2]), tick)
    character.output.blended = changed != 0


@inline
def _blend(character: Row, ragdoll: Row, links: Links) -> int:
    """Gives a bit for each limb that shows some of the simulation."""
    changed = 0
    for index in range(character.count):
        limb, animated = ragdoll.limbs[index], character.limbs[index].animated
        weight = max(
            character.limbs[index].controls.value[WEIGHT], character.output.override, character.output.load_weight
        )
        position = vec(limb.offset) if index else lerp(vec(animated.end), vec(limb.frame), weight)
        rotation = quat(limb.relative)
        if weight < 1.0:
            rotation = slerp(quat(animated.end_relative), rotation, weight)
        hang(character, links[ragdoll.links + index], index, (position, rotation))
        changed |= int(weight > 0.0) << index
    return changed


@kernel
def publish_characters(
    nodes: Nodes, characters: Characters, ragdolls: Ragdolls, rows: Ints, links: Links, tick: int
) -> None:
    for row in rows:
        prefetch(characters[row + _ROWS_AHEAD], 0, TRACKING_AT)
        character, ragdoll = characters[row], ragdolls[row]
        character.output.blended = False
        if not character.activation.in_solver:
            continue
        read_animated(nodes, character, ragdoll, links)  # A constraint may have changed it since the Animate stage.
        changed = (1 << character.count) - 1
        if ragdoll.stopped:
            for index in range(character.count):  # What the solver has may not even be finite.
                limb = character.limbs[index]
                put_frame(ragdoll.limbs[index].frame, frame(limb.last_shown))
                put_frame(limb.shown, frame(limb.last_shown))
        else:
            changed = _blend(character, ragdoll, links)
        write_bones(nodes, character, changed, tick)


@kernel
def unpublish_characters(nodes: Nodes, characters: Characters) -> None:
    """Put the animated pose back on the bones."""
    for row in range(len(characters)):
        character = characters[row]
        for index in range(character.count if character.output.blended else 0):
            limb = character.limbs[index]
            put_frame(nodes[limb.node].local, frame(limb.animated.local))
            nodes[limb.node].version += 1


@kernel
def read_capsules(nodes: Nodes, characters: Characters, row: int, links: Links, out: Floats2) -> None:
    """Both ends and the radius of each capsule, as shown. `links` are this character's own."""
    character = characters[row]
    read_shown(nodes, character)
    for index in range(character.count):
        start, end = capsule(links[index], frame(character.limbs[index].shown))
        put(out[index], start)
        put(out[index, 3:], end)
        out[index, 6] = links[index].radius
