"""A character with no controller, on ground that moves or that it has got up on.

Its node is its owner's, so its clips' travel moves instead. While the owner moves the node, that is left to carry it.
"""

from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.characters.footing.bones import can_bend, pose_legs
from poseblend.physics.characters.footing.feet import adopt, animated_treads, carry_feet, follow_clip, start_on_ground
from poseblend.physics.characters.footing.legs import Carriage
from poseblend.physics.characters.footing.records import Footings
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import ANIMATED, FALLEN, HAND_BACK, REACTING
from poseblend.physics.level.ground import Ground, ground_below
from poseblend.physics.level.survey import Nearby, Surfaces, carries, find_nearby
from poseblend.scene.animation.records import Bindings, Layers, Playbacks, Players
from poseblend.scene.animation.shifting import Playing, in_actor_space, shift_travel
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Floats, Ints, Ints2, Row, inline, kernel
from poseblend.scene.maths.easing import share_of_gap, spring_speed
from poseblend.scene.maths.poses import NO_FRAME, Frame, frame, put_frame, to_outer
from poseblend.scene.maths.quaternions import NO_TURN, about_y, quat_at, rotate, yaw_of
from poseblend.scene.maths.vectors import ZERO, Vec, distance, put, sub, vec

LEVEL_FREQUENCY = 9.0  # rad/s, of the spring by which a figure follows the ground.
_FASTEST_SUPPORT = 60.0  # m/s. What moves faster was put somewhere else, and takes no one along.
# In heights.
_UNDERFOOT = 0.05  # What moves within this of a character's floor picks it up.
_AROUND, _UNDER_HIPS = 0.9, 0.75  # How far from its hips a foot can be, and its ground.
_SAME = 1e-3
_SETTLE_SECONDS = 0.25  # The time constant with which feet go from where a get-up left them to the clip's places.


@inline
def ride(surfaces: Surfaces, support: int, place: Vec, dt: float) -> Frame:
    """The move that a support gives to one who stands upright at a place on it."""
    if not carries(surfaces, support):
        return NO_FRAME
    shift = surfaces[support].shift
    arrival, turn = to_outer(frame(shift), place), about_y(yaw_of(quat_at(shift, 3)))
    return (sub(arrival, rotate(turn, place)), turn) if distance(arrival, place) < _FASTEST_SUPPORT * dt else NO_FRAME


@inline
def ground_under_hips(near: Nearby, hips: Vec, height: float) -> Ground:
    return ground_below(near, hips, _UNDER_HIPS * height)


@inline
def _around(nodes: Nodes, tree: Floats, order: Ints, level: Nearby, own: Row, hips: Vec, height: float) -> Nearby:
    return find_nearby(nodes, tree, order, level, own, hips, (_AROUND * height, _AROUND * height, _AROUND * height))


@kernel
def floor_under(
    nodes: Nodes,
    characters: Characters,
    ragdolls: Ragdolls,
    row: int,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    rows: Ints,
) -> float:
    """In the air, that is where its feet would be if it stood."""
    hips, height = world_frame(nodes, characters[row].activation.hips)[0], characters[row].height
    near = _around(nodes, tree, order, Nearby(surfaces, data, rows), ragdolls[row], hips, height)
    return max(ground_under_hips(near, hips, height)[0], hips[1] - _UNDER_HIPS * height)


@kernel
def unevenness(
    nodes: Nodes,
    characters: Characters,
    ragdolls: Ragdolls,
    row: int,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    rows: Ints,
) -> float:
    """The most that the ground under its hips or a foot is above or below its actor's node. No ground counts as 0."""
    character, most = characters[row], 0.0
    hips = world_frame(nodes, character.activation.hips)[0]
    near = _around(nodes, tree, order, Nearby(surfaces, data, rows), ragdolls[row], hips, character.height)
    for index in range(character.count):
        if index == 0 or character.limbs[index].foot:
            x, _, z = world_frame(nodes, character.limbs[index].node)[0]
            ground, _, support = ground_under_hips(near, (x, hips[1], z), character.height)
            most = max(most, abs(ground - nodes[character.node].world[1])) if support >= 0 else most
    return most


@kernel
def find_riders(
    nodes: Nodes,
    characters: Characters,
    ragdolls: Ragdolls,
    players: Players,
    layers: Layers,
    playbacks: Playbacks,
    candidates: Ints2,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    rows: Ints,
    found: Ints,
) -> int:
    """Of characters with their players, list and count those that stand, or get up, on something that moves."""
    count = 0
    for at in range(len(candidates)):
        row = candidates[at, 0]
        character = characters[row]
        hips = world_frame(nodes, character.activation.hips)[0]
        near = _around(nodes, tree, order, Nearby(surfaces, data, rows), ragdolls[row], hips, character.height)
        ground, _, support = ground_under_hips(near, hips, character.height)
        if carries(surfaces, support) and character.state != FALLEN:
            actor, travel = (
                nodes[character.node].world,
                playbacks[layers[players[candidates[at, 1]].base].newest].travel,
            )
            is_underfoot = abs(actor[1] + travel[1] * actor[8] - ground) < _UNDERFOOT * character.height
            is_up = character.state == ANIMATED or character.state == REACTING
            found[count] = row
            count += (is_underfoot and not surfaces[support].loose) or not is_up
    return count


@kernel
def adopt_pose(nodes: Nodes, footings: Footings, row: int) -> None:
    """Go on from the pose that is shown."""
    footing = footings[row]
    if can_bend(nodes, footing):
        for side in range(2):
            adopt(footing.feet[side], animated_treads(nodes, footing)[side])
            leg = footing.legs[side]
            put(footing.feet[side].thigh, sub(world_frame(nodes, leg.lower)[0], world_frame(nodes, leg.upper)[0]))
        footing.adopted = footing.placed = True
        footing.handover = HAND_BACK
        footing.hips_height = world_frame(nodes, footing.hips)[0][1]


@inline
def _place_feet(nodes: Nodes, near: Nearby, footing: Row, playing: Playing, dt: float, tick: int) -> bool:
    """Gives whether that changes the pose."""
    treads = animated_treads(nodes, footing)
    change = abs(footing.drop)
    for side in range(2):
        leg, foot = footing.legs[side], footing.feet[side]
        if not footing.placed:
            start_on_ground(near, footing, leg, foot, treads[side])
        follow_clip(near, footing, leg, foot, treads[side], share_of_gap(_SETTLE_SECONDS, dt), dt)
        x, y, z = vec(foot.now.place)
        change += distance((x, y + foot.lift, z), treads[side][0]) + (1.0 - foot.now.normal[1])
    pose_legs(nodes, footing, playing, treads, Carriage(True, ZERO, 0.0, 0.0, 1.0, 0.0), dt, tick)
    return bool(change > _SAME * footing.stature * footing.scale)


@inline
def _stand(nodes: Nodes, near: Nearby, footing: Row, playing: Playing, ground: float, dt: float, tick: int) -> bool:
    """Gives whether it is anywhere but where its clips alone would have it."""
    gap = ground - footing.level if abs(ground - footing.level) < 2.0 * footing.step_height else 0.0
    footing.level_speed = spring_speed(gap, footing.level_speed, 0.0, LEVEL_FREQUENCY, dt)
    footing.level += footing.level_speed * dt
    shift_travel(
        nodes, playing, in_actor_space(nodes, footing.node, ((0.0, footing.level_speed * dt, 0.0), NO_TURN)), tick
    )
    is_off = abs(footing.level - nodes[footing.node].world[1]) + abs(gap) > _SAME * footing.stature * footing.scale
    return (can_bend(nodes, footing) and _place_feet(nodes, near, footing, playing, dt, tick)) or is_off


@kernel
def keep_footing(
    nodes: Nodes,
    footings: Footings,
    characters: Characters,
    players: Players,
    layers: Layers,
    playbacks: Playbacks,
    bindings: Bindings,
    own: Ints2,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    rows: Ints,
    dt: float,
    tick: int,
    done: Ints,
) -> int:
    """`own` has the rows of a footing, its player and its character. Lists the actors that need it no more."""
    count = 0
    for at in range(len(own)):
        footing, character = footings[own[at, 0]], characters[own[at, 2]]
        playing = Playing(players[own[at, 1]], layers, playbacks, bindings)
        node_frame, hips = world_frame(nodes, footing.node), world_frame(nodes, footing.hips)[0]
        done[count], footing.scale = footing.node, abs(nodes[footing.node].world[8])
        if character.state == FALLEN or nodes[footing.node].world_jumps != footing.node_jumps:
            count += 1
            continue
        near = _around(nodes, tree, order, Nearby(surfaces, data, rows), footing, hips, character.height)
        ground, _, footing.support = ground_under_hips(near, hips, character.height)
        footing.level += node_frame[0][1] - footing.node_frame[1]
        move = ride(surfaces, footing.support, (hips[0], footing.level, hips[2]), dt)
        if node_frame != frame(footing.node_frame):
            put_frame(footing.node_frame, node_frame)
        elif move != NO_FRAME:
            shift_travel(nodes, playing, in_actor_space(nodes, footing.node, move), tick)
            footing.level += move[0][1]
            footing.hips_height += move[0][1]
            carry_feet(near, footing)
            for side in range(2):
                foot = footing.feet[side]
                put(foot.seen, to_outer(move, vec(foot.seen)))
                foot.seen_yaw += yaw_of(move[1])
        if (character.state == ANIMATED or character.state == REACTING) and not footing.lent:
            is_off = _stand(nodes, near, footing, playing, ground, dt, tick)
            count += not is_off and (footing.support < 0 or surfaces[footing.support].fixed)
    return count
